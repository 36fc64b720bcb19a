"""The polynomial arithmetic unit with its three data RAMs (kamel2025, Fig. 2)."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from pqntt._checks import Int64Array
from pqntt.arith.circuits import Value
from pqntt.models.banked._addresses import resolve, transform_schedule
from pqntt.models.banked._butterfly_unit import Mode, butterfly_unit
from pqntt.models.banked.host import RAMS, Command, Vector
from pqntt.models.data import counter_bits, numbered
from pqntt.rings import Ring
from pqntt.sim import Clock, DelayLine, Fifo, Ram, Rom, Trace

PAPER_DEPTH = 1024
CAUSES = ("issue", "fill", "hazard_stall")


@dataclass(frozen=True)
class Design:
    butterflies: int
    butterfly_latency: int  # from read to write: NTT, INTT and MAC
    mul_latency: int
    add_latency: int
    as_published: bool

    def depth(self, n: int) -> int:
        """Rows in a bank. RAM A must hold a polynomial and the base multiplication's scratch."""
        return max(PAPER_DEPTH, n // self.butterflies)

    def latency(self, mode: Mode) -> int:
        if mode in (Mode.ADD, Mode.SUB):
            return self.add_latency
        return self.mul_latency if mode is Mode.PWM else self.butterfly_latency


Place: TypeAlias = tuple[Ram[Value], int]  # a bank and a row
Twiddle: TypeAlias = tuple[int, bool]  # its ROM address, and whether it is taken from q


class Job(NamedTuple):
    """One butterfly's clock: where its inputs come from, and where its outputs go."""

    a0: Place | None
    a1: Place
    z0: Place | None
    twiddle: Twiddle | None  # in place of z0
    targets: list[Place]


class Unit:
    """Runs one command at a time, each to its last write."""

    def __init__(self, ring: Ring, design: Design, clock: Clock, trace: Trace | None) -> None:
        self.breakdown, self.commands = dict.fromkeys(CAUSES, 0), 0
        self._ring, self._design, self._clock, self._trace = ring, design, clock, trace
        # A bank has one read and one write port, so a bank conflict raises PortError.
        self._banks = [
            Ram[Value](clock, f"RAM {ram} bank {bank}", design.depth(ring.n))
            for ram in RAMS
            for bank in range(2 * design.butterflies)
        ]
        self._rom = Rom(clock, "the twiddle ROM", ring.twiddles().tolist(), design.butterflies)
        self._functions = butterfly_unit(ring.q, design.as_published)

    def load(self, ram: str, values: list[Value]) -> None:
        for (bank, row), value in zip(self._places(Vector(ram)), values, strict=True):
            bank.load(row, [value])

    def dump(self, ram: str) -> list[Value]:
        return [bank.dump([row])[0] for bank, row in self._places(Vector(ram))]

    def run(self, command: Command) -> None:
        mode = command.mode
        if mode in (Mode.NTT, Mode.INTT):
            self._execute(mode, self._butterflies(command.out.ram, inverse=mode is Mode.INTT))
        else:
            self._sweep(command)

    def _sweep(self, command: Command) -> None:
        """A coefficient-wise command."""
        mode, out, (a0, a1, z0) = command
        outs, lanes = self._places(out), self._design.butterflies
        count, half = len(outs), len(self._rom.words) // 2
        addends, factors = (self._places(v) if v else [None] * count for v in (a0, z0))
        # Gamma 2j is the last layer's twiddle j, and gamma 2j + 1 its negative.
        from_rom = command.takes_gammas
        gammas = [(half + i // 2, i % 2 == 1) if from_rom else None for i in range(count)]
        targets = [[place] for place in outs]
        jobs = list(map(Job, addends, self._places(a1), factors, gammas, targets))
        self._execute(mode, (jobs[i : i + lanes] for i in range(0, count, lanes)))

    def _places(self, vector: Vector) -> list[Place]:
        addresses = vector.start + np.arange(0, self._ring.n, vector.stride)
        return self._resolve(vector.ram, addresses)

    def _resolve(self, ram: str, addresses: Int64Array) -> list[Place]:
        count = 2 * self._design.butterflies
        banks, rows = resolve(addresses.reshape(-1), count)
        own = self._banks[RAMS.index(ram) * count :]
        return [(own[bank], row) for bank, row in zip(banks.tolist(), rows.tolist(), strict=True)]

    def _butterflies(self, ram: str, inverse: bool) -> Iterator[list[Job]]:
        ring, lanes = self._ring, self._design.butterflies
        for addresses, twiddles in transform_schedule(ring.n, ring.layers, lanes, inverse):
            places, entries = self._resolve(ram, addresses), twiddles.reshape(-1).tolist()
            jobs = [
                Job(upper, lower, None, twiddle=(entry, inverse), targets=[upper, lower])
                for upper, lower, entry in zip(places[0::2], places[1::2], entries, strict=True)
            ]
            yield from (jobs[i : i + lanes] for i in range(0, len(jobs), lanes))

    def _execute(self, mode: Mode, schedule: Iterator[list[Job]]) -> None:
        latency, function = self._design.latency(mode), self._functions[mode]
        pipeline: DelayLine[list[Value] | None] = DelayLine(latency, None)
        write_addresses: Fifo[list[Place]] = Fifo("the write-address ring")
        pending: set[Place] = set()  # the interlock's view; the RAMs keep their own
        jobs = next(schedule, None)
        self.commands += 1
        while jobs or pending:
            cause, results = "fill", None
            targets = [place for job in jobs for place in job.targets] if jobs else []
            if jobs and pending.isdisjoint(targets):
                cause, results = "issue", [y for job in jobs for y in function(*self._read(job))]
                write_addresses.push(targets)
                pending.update(targets)
                jobs = next(schedule, None)
            elif jobs:
                cause = "hazard_stall"

            written: list[Place] = []
            if leaving := pipeline.shift(results):
                written = write_addresses.pop()
                for (bank, row), value in zip(written, leaving, strict=True):
                    bank.write(row, value)
                pending.difference_update(written)
            if self._trace is not None:
                self._record(self._trace, mode, cause, targets if results else [], written, leaving)
            self.breakdown[cause] += 1
            self._clock.tick()

    def _read(self, job: Job) -> tuple[Value, Value, Value]:
        a0, a1, z0, twiddle, targets = job
        x = a0[0].read(a0[1], replace=a0 in targets) if a0 else None
        y = a1[0].read(a1[1], replace=a1 in targets)
        if twiddle:
            z = self._rom.read(twiddle[0])
            return x, y, self._ring.q - z if twiddle[1] else z
        return x, y, z0[0].read(z0[1]) if z0 else None

    def _record(
        self,
        trace: Trace,
        mode: Mode,
        cause: str,
        issued: list[Place],
        written: list[Place],
        data: list[Value] | None,
    ) -> None:
        count = 2 * self._design.butterflies
        values = {"control.mode": int(mode), "control.issue": int(cause == "issue")}
        values |= {
            "control.stall": int(cause == "hazard_stall"),
            "write.enable": int(bool(written)),
        }
        for side, places in ("read", issued), ("write", written):
            values |= numbered(f"{side}.bank", (self._banks.index(b) % count for b, _ in places))
            values |= numbered(f"{side}.row", (row for _, row in places))
        trace.record(values | numbered("write.data", data or ()))


def signal_widths(ring: Ring, design: Design) -> dict[str, int]:
    ports = 2 * design.butterflies
    widths = {"control.mode": 3, "control.issue": 1, "control.stall": 1, "write.enable": 1}
    for side in "read", "write":
        widths |= numbered(f"{side}.bank", [counter_bits(ports)] * ports)
        widths |= numbered(f"{side}.row", [counter_bits(design.depth(ring.n))] * ports)
    spare = 1 if design.as_published else 0  # that reducer may leave a value above q
    return widths | numbered("write.data", [ring.q.bit_length() + spare] * ports)
