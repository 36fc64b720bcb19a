"""The controller (karabulut2020, IV-B): it switches between the core and the optimizer."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pqntt.models.rantt._body import CORE, LOWER, MAX_BODY, TWIDDLE, Body, Executed, Marks, plan
from pqntt.models.rantt._optimizer import clock_through
from pqntt.models.rantt._tracker import ITERATIONS, Access, Pattern, Tracker
from pqntt.models.rantt._walk import Walk
from pqntt.riscv._decode import NOWHERE, STORE, Instruction
from pqntt.riscv._elf import Program
from pqntt.riscv._errors import Misprediction
from pqntt.riscv._machine import SP, Machine
from pqntt.riscv._memory import RESERVED, TWIDDLES
from pqntt.riscv._picorv32 import Options, PicoRV32
from pqntt.sim._run import Profile

OPTIMIZER_STALL = "optimizer_stall"  # the core waits while the optimizer has the port
TWIDDLE_STALL = "twiddle_stall"  # the twiddle that was loaded ahead is not the one in use


class Controller(Machine):
    """PicoRV32 under observation. A lock holds until the tracker recognises another loop."""

    def __init__(self, program: Program, options: Options) -> None:
        super().__init__(program, PicoRV32(options))
        self.timing.stalls |= {OPTIMIZER_STALL: 0, TWIDDLE_STALL: 0}
        self.tracker = Tracker()
        self._wait: int = options.memory_wait
        self._history: deque[Executed] = deque(maxlen=2 * ITERATIONS * MAX_BODY)
        self._time = 0  # instructions in the history so far
        self._lock: tuple[Pattern, Body] | None = None
        self._entry: int | None = None  # of the locked body
        self._transforms: list[tuple[Pattern, int]] = []  # with the butterflies left to the core
        self._stale = Marks()
        self._twiddle_address = self._twiddle_step = 0

    def call(self, pc: int, arguments: Sequence[int] = ()) -> None:
        self._stale = Marks()
        super().call(pc, arguments)

    def holds(self, register: int) -> bool:
        return register not in self._stale.registers

    def step(self, pc: int) -> int:
        if pc == self._entry:
            return self._take_over()
        i, x = self.decoded.get(pc) or self.fetch(pc), self.x
        step = Executed(i, x[i.rs1] + (i.imm or 0) & self.mask, x[SP])
        if self._stale.used_by(step):
            raise Misprediction(f"RANTT traps: {i.mnemonic} needs a value that it has bypassed")
        following = Machine.step(self, pc)
        self._history.append(step)
        self._time += 1
        if i.size and step.address in RESERVED:
            store = i.kind is STORE
            access = Access(self._time - 1, pc, step.address, x[i.rs2 if store else i.rd], store)
            if pattern := self.tracker.access(access):
                self._try_lock(pattern)
        elif following <= pc and i.rd == NOWHERE and i.mnemonic != "jalr":
            self.tracker.jump(pc, following)
        return following

    def _try_lock(self, pattern: Pattern) -> None:
        start = self._time - len(self._history)
        if body := plan(list(self._history), start, pattern.iterations):
            assert self.tracker.twiddle
            self._lock, self._entry = (pattern, body), body.first.pc
            self._twiddle_address = self.tracker.twiddle.address
            self._twiddle_step = pattern.twiddle_step
            self._transforms.append((pattern, ITERATIONS))
            self.tracker.forget()

    def _take_over(self) -> int:
        """One butterfly. Nothing is stored until its addresses have proved to be as predicted."""
        assert self._lock
        assert self.tracker.twiddle
        (pattern, body), x, w = self._lock, self.x, self.tracker.twiddle.value
        addresses: tuple[set[int], set[int]] = set(), set()
        for index, (i, role) in enumerate(body.steps):
            if role is CORE:
                following = Machine.step(self, i.pc)
                if following != body.following.get(index, following):
                    raise Misprediction(f"RANTT traps: the body takes another way at {i.pc:#x}")
            elif role is TWIDDLE:
                w = self._load_twiddle(body.first, x[i.rs1] + (i.imm or 0) & self.mask)
            else:
                addresses[role is LOWER].add(x[i.rs1] + (i.imm or 0) & self.mask)
        upper, lower = self._confirm(pattern, *addresses)
        clock_through(pattern.butterfly.schedule(upper, lower, w), self._optimizer_port)
        self._stale.registers = self._stale.registers - body.written | body.marked
        self._stale.words.update(x[SP] // 4 + word for word in body.marked_words)
        return body.resume

    def _confirm(self, pattern: Pattern, uppers: set[int], lowers: set[int]) -> tuple[int, int]:
        """After any layer, the loop may start on another transform."""
        walk, upper, lower = self._transforms[-1][0].walk, min(uppers), min(lowers)
        if len(uppers) == len(lowers) == 1:
            if walk.advance(upper, lower):
                return upper, lower
            fresh = Walk(upper, lower, walk.n)
            if walk.between_layers and fresh.advance(upper, lower):
                self._transforms.append((pattern._replace(walk=fresh), 0))
                return upper, lower
        predicted = " and ".join(map(hex, walk.predicted or ())) or "the transform's end"
        found = " and ".join(map(hex, sorted(uppers) + sorted(lowers)))
        raise Misprediction(f"RANTT traps: it predicted {predicted}, but the loop takes {found}")

    def _load_twiddle(self, i: Instruction, address: int) -> int:
        """The next one is loaded while the core is at the loop's branch. A miss costs an access."""
        if address not in TWIDDLES:
            raise Misprediction(f"RANTT traps: the loop takes its twiddle from {address:#x}")
        step, self._twiddle_address = address - self._twiddle_address, address
        if step == self._twiddle_step:
            return self.memory.load(address, 4, self.cycle)
        self._twiddle_step = step
        return self._access(i, TWIDDLE_STALL, address, None)

    def _optimizer_port(self, address: int, value: int | None) -> int:
        assert self._lock
        return self._access(self._lock[1].first, OPTIMIZER_STALL, address, value)

    def _access(self, i: Instruction, cause: str, address: int, value: int | None) -> int:
        """One clock on the memory port, and the memory's wait. The profile charges them to `i`."""
        store, stalls = value is not None, self.timing.stalls
        if value is None:
            value = self.memory.load(address, 4, self.cycle)
        else:
            self.memory.store(address, 4, value, self.cycle)
        for name, clocks in (cause, 1), ("memory_stall", self._wait):
            stalls[name] += clocks
            i.cycles += clocks
            self.cycle += clocks
            if self.recorder and clocks:
                port = {"memory.address": address, "memory.write": int(store), "memory.data": value}
                core = {"core.pc": i.pc, "core.cause": list(stalls).index(name) + 1}
                self.recorder.add(clocks, core | port)
        return value

    def profile(self) -> Profile:
        records = [_record(pattern, learning) for pattern, learning in self._transforms]
        return replace(super().profile(), transforms=records)


def _record(pattern: Pattern, learning: int) -> dict[str, Any]:
    return {
        "loop": list(pattern.loop),
        "butterfly": "gentleman-sande" if pattern.butterfly.gentleman_sande else "cooley-tukey",
        "twiddle": "innermost" if pattern.twiddle_inside else "second",
        "n": pattern.walk.n,
        "r_bits": pattern.butterfly.r_bits,
        "on_core": learning,
        "on_optimizer": pattern.walk.count - learning,
    }
