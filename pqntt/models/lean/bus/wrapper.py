"""The wrapper clock by clock, with a host that never keeps it waiting.

    host -> receiver (two packets) -> core -> sender (one packet) -> host
    host -> queue -> sequencer

Each block is clocked once in a cycle. What it hands on is stamped with the first clock in which
the next block's registers can show it.
"""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pqntt._checks import Int64Array
from pqntt.errors import SimulationError
from pqntt.models.data import numbered
from pqntt.models.dataflow import Dataflow, Value
from pqntt.models.lean._core import Core
from pqntt.models.lean.bus.programs import program
from pqntt.models.lean.bus.registers import STREAM, Instruction, Move, beats, coefficient_bits
from pqntt.models.lean.design import Design
from pqntt.models.lean.host import Command, Start
from pqntt.models.streaming import FlowRun
from pqntt.sim import Trace

WRITE_CLOCKS = 5  # from one write on AXI4-Lite to the next
TO_QUEUE_HEAD = 6  # from the start of a command's write
CHECK_CLOCKS = 4  # from a packet's last beat until it is on offer; the input pauses meanwhile
HALF_FREE_CLOCKS = 2  # from the end of the command that took a packet until its half takes beats
MOVE_CLOCKS = 2  # from a word's turn in LOAD or STORE to the core's port
SEND_CLOCKS = 2  # from the last word in the output buffer to the first beat
_PATIENCE = 1000  # clocks without a beat or a command

_WORK = {Command.NTT: "ntt", Command.INTT: "intt", Command.ADD: "sums", Command.SUB: "sums"}
WORK_CAUSES = ("ntt", "products", "sums", "intt")
CAUSES = (*WORK_CAUSES, "load", "store", "dispatch", "input_stall", "output_stall")
FLAGS = ("s_axis.beat", "sequencer.go", "core.busy", "m_axis.beat", "m_axis.last", "status.done")


class _Stamped(NamedTuple):
    due: int
    data: Int64Array


class Receiver:
    def __init__(self, design: Design) -> None:
        self.packets: deque[_Stamped] = deque()  # whole, and not yet claimed
        self._beats = beats(design.ring)
        self._free_halves = deque([0, 0])  # from which clock
        self._taken: list[Int64Array] = []
        self._pause_ends = 0

    def clock(self, now: int, offered: Int64Array | None) -> tuple[bool, bool]:
        """Whether it takes a beat of this packet, and whether that is the last."""
        has_room = self._free_halves and now >= max(self._free_halves[0], self._pause_ends)
        if offered is None or not has_room:
            return False, False
        self._taken.append(offered.reshape(self._beats, -1)[len(self._taken)])
        if len(self._taken) < self._beats:
            return True, False
        self.packets.append(_Stamped(now + CHECK_CLOCKS, np.concatenate(self._taken)))
        self._free_halves.popleft()
        self._taken, self._pause_ends = [], now + CHECK_CLOCKS + 1
        return True, True

    def offers(self, now: int) -> bool:
        return bool(self.packets) and self.packets[0].due <= now

    def release(self, now: int) -> None:
        self._free_halves.append(now + HALF_FREE_CLOCKS)


class Sender:
    def __init__(self, design: Design) -> None:
        self.reserved = False
        self._beats = beats(design.ring)
        self._packet: _Stamped | None = None

    def fill(self, last_write: int, values: Int64Array) -> None:
        self._packet = _Stamped(last_write + SEND_CLOCKS, values.reshape(self._beats, -1))

    def clock(self, now: int) -> tuple[Int64Array | None, bool]:
        """This clock's beat, and whether it is the last. With that, the buffer is free."""
        if self._packet is None or now < self._packet.due:
            return None, False
        number, data = now - self._packet.due, self._packet.data
        if number == self._beats - 1:
            self._packet, self.reserved = None, False
        return data[number], self._packet is None


class Sequencer:
    """Starts the queue's next command in the last clock of the one before, if all is ready."""

    def __init__(
        self, design: Design, queue: list[Instruction], receiver: Receiver, sender: Sender
    ) -> None:
        self.core = Core(design, None, 1)
        self.go = self.core_busy = False
        self._design, self._receiver, self._sender = design, receiver, sender
        self._queue = deque((TO_QUEUE_HEAD + k * WRITE_CLOCKS, x) for k, x in enumerate(queue))
        self._running: Iterator[tuple[str, bool]] | None = None
        self._holds_packet = False

    def clock(self, now: int) -> str:
        """What this clock is spent on."""
        cause, self.go = None, False
        if self._running:
            cause, ending = next(self._running)
            self.core_busy = cause in WORK_CAUSES and not ending
            if not ending:
                return cause
            self._running = None
            if self._holds_packet:
                self._receiver.release(now)
        obstacle = self._obstacle(now)
        if not obstacle:
            self._start(now, self._queue.popleft()[1])
        return cause or obstacle or "dispatch"

    def _obstacle(self, now: int) -> str | None:
        if not self._queue:
            return "output_stall"
        arrival, head = self._queue[0]
        if head.takes_packet and not self._receiver.offers(now):
            return "input_stall"
        if head.command is Move.STORE and self._sender.reserved:
            return "output_stall"
        return "dispatch" if now < arrival else None

    def _start(self, now: int, instruction: Instruction) -> None:
        d, (command, target, source) = self._design, instruction
        self.go, self._holds_packet = True, instruction.takes_packet
        words = None
        if instruction.takes_packet:
            packet = self._receiver.packets.popleft().data
            words = packet.astype(self.core.lanes.dtype).reshape(d.words, -1, 1)
        if isinstance(command, Command):
            start = Start(command, target, None if source == STREAM else source)
            self._running = self._compute(start, words)
            return
        self._running = self._move(command.name.lower())
        if words is not None:
            self.core.load(target, words)
        else:
            self._sender.reserved = True
            last_write = now + d.words + MOVE_CLOCKS + d.readout_latency
            self._sender.fill(last_write, np.array(self.core.unload(target), np.int64))

    def _compute(self, start: Start, words: Int64Array | None) -> Iterator[tuple[str, bool]]:
        yield "dispatch", False  # the core takes the command
        for done in self.core.clocks(start, words):
            yield _WORK.get(start.command, "products"), done

    def _move(self, cause: str) -> Iterator[tuple[str, bool]]:
        yield from ((cause, False) for _ in range(self._design.words))
        yield "dispatch", True


def run_flow(design: Design, flow: Dataflow, inputs: Int64Array, traced: bool) -> FlowRun:
    instructions, sent, received = program(flow, design.slots)
    receiver, sender = Receiver(design), Sender(design)
    sequencer = Sequencer(design, instructions, receiver, sender)
    trace = Trace("lean_axi", _widths(design)) if traced else None
    known = dict(zip(flow.inputs, inputs, strict=True))
    to_send, arriving, causes = deque(sent), [], list[str]()
    results: list[Int64Array] = []

    def next_packet() -> Int64Array | None:
        """One that went out to make room comes back once the host has it."""
        if not to_send:
            return None
        if isinstance(to_send[0], Value):
            return np.asarray(known[to_send[0]])
        return results[to_send[0]] if to_send[0] < len(results) else None

    now = idle = 0
    while len(results) < len(received):
        taken, whole = receiver.clock(now, next_packet())
        if whole:
            to_send.popleft()
        beat, last = sender.clock(now)
        if beat is not None:
            arriving.append(beat)
        if last:
            results.append(np.concatenate(arriving))
            arriving.clear()
        cause = sequencer.clock(now)
        causes.append(cause)
        if trace is not None:
            done = len(results) == len(received)
            flags = taken, sequencer.go, sequencer.core_busy, beat is not None, last, done
            data = {} if beat is None else numbered("m_axis.data", beat.tolist())
            trace.record(dict(zip(FLAGS, map(int, flags), strict=True)) | data)
        now, idle = (
            now + 1,
            idle + 1 if cause.endswith("_stall") and not taken and beat is None else 0,
        )
        if idle > _PATIENCE:
            raise SimulationError(f"the program for {flow.name} waits forever in cycle {now}")

    delivered = dict(zip(received, results, strict=True))
    return FlowRun(
        output=np.array([delivered[value] for value in flow.outputs.values()]),
        polynomials=len(sent),
        executions=len(instructions),
        cycles=now,
        breakdown={cause: causes.count(cause) for cause in CAUSES},
        trace=trace,
        core=sequencer.core.breakdown,
        causes=tuple(causes) if traced else (),
    )


def _widths(design: Design) -> dict[str, int]:
    bits = coefficient_bits(design.ring)
    in_beat = design.ring.n // beats(design.ring)
    return dict.fromkeys(FLAGS, 1) | numbered("m_axis.data", [bits] * in_beat)
