"""A core with a program in its memory: fetch, execute, and charge the clocks."""

from collections import Counter
from collections.abc import Sequence
from typing import Protocol

from pqntt.errors import InputError
from pqntt.riscv._decode import NOWHERE, Extension, Instruction, decode
from pqntt.riscv._elf import Program
from pqntt.riscv._errors import Fault, Misprediction, ProgramError, TrapError
from pqntt.riscv._execute import Hart, bind
from pqntt.riscv._memory import CONSOLE, HALT, MEBIBYTE, PAGE, PAGE_BITS, STACK, Console, Device
from pqntt.riscv._recorder import Recorder
from pqntt.sim._run import FunctionProfile, Profile

RA, SP, GP, A0 = 1, 2, 3, 10
ARGUMENTS = 8  # a0 to a7
MAX_CYCLES = 20_000_000


class Timing(Protocol):
    """A core's pipeline, seen from outside."""

    xlen: int
    stalls: dict[str, int]  # all clocks so far that were not `issue`, by cause
    waits_first: tuple[str, ...]  # the causes whose clocks come before an instruction's issue

    def clocks(self, i: Instruction, target: int | None) -> int:
        """From this instruction's start to the next one's. `target` is where it has jumped."""


class Machine(Hart):
    def __init__(self, program: Program, timing: Timing, extension: Extension | None = None):
        super().__init__(timing.xlen)
        if program.xlen != self.xlen:
            abi = "ilp32" if self.xlen == 32 else "lp64"
            raise InputError(
                f"{program.name} is a {program.xlen}-bit program, and the core has {self.xlen} "
                f"bits; compile with -march=rv{self.xlen}im -mabi={abi}"
            )
        self.program, self.timing, self._extension = program, timing, extension
        self.max_cycles = MAX_CYCLES  # for each call
        self.recorder: Recorder | None = None
        self.last: Instruction | None = None  # the one that ran last
        self._calls: Counter[int] = Counter()  # the host's
        for address, data, size in program.segments:
            # Start-up code often puts the stack past the segments, so RAM comes in whole MiB.
            # Page 0 is left out unless it is used, to catch null pointers.
            start = address - address % MEBIBYTE or PAGE * (address >= PAGE)
            self.memory.ram.append(range(start, address + size + -(address + size) % MEBIBYTE))
            self.memory.write(address, data)
        self.console = Console()
        if not any(CONSOLE in region for region in self.memory.ram):
            self.attach(CONSOLE, self.console)

    def attach(self, address: int, device: Device) -> None:
        if any(address in region for region in self.memory.ram):
            raise InputError(f"{self.program.name} is linked over the device at {address:#x}")
        self.memory.devices[address >> PAGE_BITS] = device

    def record(self) -> Recorder:
        """Keep the signals of every clock from now on."""
        self.recorder = Recorder(self.xlen, self.timing.stalls, self.timing.waits_first)
        return self.recorder

    def holds(self, register: int) -> bool:
        """Whether the register has the value that the program gave it."""
        return True

    def call(self, pc: int, arguments: Sequence[int] = ()) -> None:
        """Run from `pc` until it returns, or to an ecall or ebreak."""
        x, pointer = self.x, self.program.symbols.get("__global_pointer$")
        x[RA], x[SP], x[GP] = HALT, STACK.stop, pointer.address if pointer else 0
        x[A0 : A0 + len(arguments)] = [value & self.mask for value in arguments]
        self._calls[pc] += 1
        limit, step = self.cycle + self.max_cycles, self.step
        try:
            while pc != HALT:
                following = step(pc)
                if self.cycle > limit:
                    raise Fault(f"the program is past the cycle limit of {self.max_cycles}")
                pc = following
        except Fault as fault:
            raise self._located(fault, pc) from None

    def step(self, pc: int) -> int:
        """Run one instruction, and return the address of the next."""
        i = self.decoded.get(pc) or self.fetch(pc)
        if self.recorder:
            self.recorder.before(i, self)
        target = i.execute()
        clocks = self.timing.clocks(i, target)
        self.cycle += clocks
        i.cycles += clocks
        i.count += 1
        self.last = i
        if self.recorder:
            self.recorder.after(i, self, clocks)
        return pc + 4 if target is None else target

    def fetch(self, pc: int) -> Instruction:
        if pc % 4:
            raise Fault(f"misaligned instruction (compile with -march=rv{self.xlen}im)")
        page = self.memory.page(pc, "jump to")
        word = int.from_bytes(page[pc % PAGE : pc % PAGE + 4], "little")
        i = decode(pc, word, self.xlen, self._extension)
        i.execute = bind(i, self)
        self.decoded[pc] = i
        return i

    def _located(self, fault: Fault, pc: int) -> ProgramError:
        place = self._place(pc)
        if pc not in self.decoded and self.last and self.last.pc + 4 != pc:
            place += f", reached from {self._place(self.last.pc)}"
        kind = TrapError if isinstance(fault, Misprediction) else ProgramError
        error = kind(f"{self.program.name} stops at {place}, in cycle {self.cycle}: {fault}")
        error.pc = pc
        return error

    def _place(self, pc: int) -> str:
        function = self.program.function_at(pc)
        return f"pc {pc:#010x}" + (
            f" ({function.name}+{pc - function.address})" if function else ""
        )

    @property
    def breakdown(self) -> dict[str, int]:
        return {"issue": self.cycle - sum(self.timing.stalls.values()), **self.timing.stalls}

    def profile(self) -> Profile:
        def owner(pc: int) -> str:
            function = self.program.function_at(pc)
            return function.name if function else "(no symbol)"

        mix, instructions, cycles, calls = (Counter[str]() for _ in range(4))
        for i in self.decoded.values():
            mix[i.mnemonic] += i.count
            instructions[owner(i.pc)] += i.count
            cycles[owner(i.pc)] += i.cycles
        for pc, count in self._calls.items():
            calls[owner(pc)] += count
        for (i, target), count in self.jumps.items():
            function = self.program.function_at(target)
            tail_call = function and function.address == target and function.name != owner(i.pc)
            if i.rd != NOWHERE or (tail_call and i.rs1 != RA):
                calls[owner(target)] += count
        return Profile(
            instructions=mix.total(),
            mix=dict((+mix).most_common()),
            functions={
                name: FunctionProfile(calls[name], instructions[name], count)
                for name, count in cycles.most_common()
            },
        )
