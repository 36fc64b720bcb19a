"""The control unit, the pipeline and the three memories.

RAM A and RAM B hold the operands, and RAM C the product. Each serves a clock's values through as
many ports: which banks or words would do that is left open, and only the inventory assumes some.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pqntt.arith.circuits import Value, add
from pqntt.models.data import counter_bits, numbered
from pqntt.models.iterative._butterflies import Unit, base_product
from pqntt.models.iterative._design import PRODUCTS_A_PAIR, Design
from pqntt.rings import Ring
from pqntt.sim import Clock, Ram, Rom, Trace
from pqntt.sim.activity import INTT, NTT, PRODUCT

RAMS = "ABC"
CAUSES = ("issue", "interval", "pause", "hazard_stall", "fill", "handshake")
WORKS = (NTT, INTT, PRODUCT)


class Core:
    """Runs one command at a time, from its start to its done."""

    def __init__(self, ring: Ring, design: Design, trace: Trace | None) -> None:
        self.clock, self.breakdown, self.commands = Clock(), dict.fromkeys(CAUSES, 0), 0
        self._ring, self._design, self._trace = ring, design, trace
        self._ports = ports(ring, design)
        depth = ring.n * (2 if design.memory == "ping-pong" else 1)
        self._rams = {
            name: Ram[Value](self.clock, f"RAM {name}", depth, self._ports, self._ports)
            for name in RAMS
        }
        self._base = dict.fromkeys(RAMS, 0)  # of the buffer that has each RAM's polynomial
        self._target = self._rams["A"]
        self._writes: dict[int, list[tuple[int, Value]]] = defaultdict(list)  # by their clock
        self._in_flight: set[int] = set()  # the addresses among them
        self._busy = 0  # clocks for which the butterflies are still taken
        self._signals: dict[str, Any] = {}

    def load(self, ram: str, values: list[Value]) -> None:
        self._base[ram] = 0
        self._rams[ram].load(0, values)

    def dump(self, ram: str) -> list[Value]:
        return self._rams[ram].dump(range(self._base[ram], self._base[ram] + self._ring.n))

    def transform(self, ram: str, inverse: bool) -> None:
        design, layers = self._design, self._ring.layers
        unit, step = Unit(self._ring, design, self.clock, inverse), design.layers_a_pass
        spans = [range(first, min(first + step, layers)) for first in range(0, layers, step)]
        self._start(ram, INTT if inverse else NTT)
        for number, span in enumerate(spans[::-1] if inverse else spans):
            if number:
                self._between_passes(design.pause_after(number - 1, inverse))
            self._signals["control.pass"] = number
            self._pass(ram, span, unit, inverse)
        last_pause = design.pause_after(len(spans) - 1, inverse) if design.wait != "listed" else 0
        if inverse and design.scaling == "pass":
            self._between_passes(last_pause)
            self._scale(ram)
        self._finish(last_pause if design.wait == "drain" else 0)

    def product(self, accumulate: bool) -> None:
        """C = A * B in the NTT domain, or C += A * B."""
        ring, design, q = self._ring, self._design, self._ring.q
        d, way = ring.base_degree, design.base_multiplication
        lanes = design.own_units if d > 1 and design.own_units else design.butterflies
        clocks = PRODUCTS_A_PAIR[way] if d > 1 and not design.own_units else 1
        gammas = Rom(self.clock, "the gamma ROM", ring.gammas().tolist(), lanes)

        def read(ram: str, indices: Sequence[int]) -> list[Value]:
            return [self._rams[ram].read(self._base[ram] + i) for i in indices]

        def compute(indices: Sequence[int]) -> list[Value]:
            a, b = read("A", indices), read("B", indices)
            if d == 1:
                c = [x * y % q for x, y in zip(a, b, strict=True)]
            else:
                c = []
                for k in range(0, len(a), 2):
                    gamma = gammas.read(indices[k] // 2)
                    c += base_product(q, way, a[k : k + 2], b[k : k + 2], gamma)
            if accumulate:
                c = [add(x, y, q) for x, y in zip(c, read("C", indices), strict=True)]
            return c

        self._start("C", PRODUCT)
        if not accumulate:
            self._base["C"] = 0
        # A pair's products follow one another on one multiplier; its results wait for the last.
        delay = design.latency + (clocks - 1) * design.interval
        for indices in np.arange(ring.n).reshape(-1, lanes * d).tolist():
            targets = [self._base["C"] + i for i in indices]
            self._issue(indices, [], targets, [delay] * len(targets), compute)
            for _ in range(clocks - 1):
                self._free_butterflies()
                self._busy = design.interval
                self._tick("issue")
        self._finish(0)

    def _pass(self, ram: str, span: range, unit: Unit, inverse: bool) -> None:
        """Units take the groups of the pass's first layer in order, and each group in order."""
        design, n, size = self._design, self._ring.n, 1 << len(span)
        distance, function = n >> span.stop, unit.single if size == 2 else unit.merged
        shift, read = counter_bits(n) - span.start, self._target.read
        source, target = self._buffers(ram)
        latency = design.inverse_latency if inverse else design.latency
        late = np.arange(design.values_a_clock) % size * design.staggers(inverse, distance)
        delays, in_place = (latency + late).tolist(), source == target

        def compute(indices: Sequence[int]) -> list[Value]:
            x, results = [read(source + i, replace=in_place) for i in indices], []
            for k in range(0, len(x), size):
                results += function(x[k : k + size], (1 << span.start) + (indices[k] >> shift))
            return results

        order = np.arange(n).reshape(-1, size, distance).swapaxes(1, 2)
        rows = order.reshape(-1, design.values_a_clock)
        schedule = rows.tolist(), (source + rows).tolist(), (target + rows).tolist()
        for indices, sources, targets in zip(*schedule, strict=True):
            self._issue(indices, sources, targets, delays, compute)

    def _scale(self, ram: str) -> None:
        """The last pass of an inverse that does not halve: a product on each multiplier."""
        design, q = self._design, self._ring.q
        (source, target), factor = self._buffers(ram), pow(2, -self._ring.layers, q)
        delays = [design.inverse_latency] * design.butterflies

        def compute(indices: Sequence[int]) -> list[Value]:
            return [self._target.read(source + i) * factor % q for i in indices]

        self._signals["control.pass"] += 1
        for row in np.arange(self._ring.n).reshape(-1, design.butterflies):
            self._issue(
                row.tolist(), (source + row).tolist(), (target + row).tolist(), delays, compute
            )

    def _buffers(self, ram: str) -> tuple[int, int]:
        """Where the next pass reads, and where it writes."""
        source = self._base[ram]
        if self._design.memory == "ping-pong":
            self._base[ram] = self._ring.n - source
        return source, self._base[ram]

    def _issue(
        self,
        indices: list[int],
        sources: list[int],
        targets: list[int],
        delays: list[int],
        compute: Callable[[Sequence[int]], list[Value]],
    ) -> None:
        """Waits for operands that are still in the pipeline, and for a write port."""
        self._free_butterflies()
        while not self._in_flight.isdisjoint(sources) or not self._ports_are_free(delays):
            self._tick("hazard_stall")
        now = self.clock.cycle
        for address, delay, value in zip(targets, delays, compute(indices), strict=True):
            self._writes[now + delay].append((address, value))
        self._in_flight.update(targets)
        self._busy = self._design.interval
        self._tick("issue", sources)

    def _ports_are_free(self, delays: list[int]) -> bool:
        now, writes = self.clock.cycle, self._writes
        return all(
            len(writes.get(now + delay, ())) + delays.count(delay) <= self._ports
            for delay in set(delays)
        )

    def _free_butterflies(self) -> None:
        while self._busy:
            self._tick("interval")

    def _start(self, ram: str, work: str) -> None:
        self.commands += 1
        self._target, self._busy = self._rams[ram], 0
        self._signals = {"control.work": WORKS.index(work), "control.pass": 0}
        self._idle("handshake", self._design.start_latency)

    def _between_passes(self, pause: int) -> None:
        if self._design.wait == "drain":
            self._drain()
        self._free_butterflies()
        self._idle("pause", pause)

    def _finish(self, pause: int) -> None:
        self._drain()
        self._idle("pause", pause)
        self._idle("handshake", self._design.done_latency)

    def _drain(self) -> None:
        while self._writes:
            self._tick("fill")

    def _idle(self, cause: str, clocks: int) -> None:
        for _ in range(clocks):
            self._tick(cause)

    def _tick(self, cause: str, sources: Sequence[int] = ()) -> None:
        written = self._writes.pop(self.clock.cycle, ())
        for address, value in written:
            self._target.write(address, value)
            self._in_flight.discard(address)
        if self._trace is not None:
            signals = self._signals | {"control.state": CAUSES.index(cause)}
            signals |= numbered("memory.raddr", sources)
            signals |= numbered("memory.waddr", (address for address, _ in written))
            self._trace.record(signals | numbered("memory.wdata", (x for _, x in written)))
        self._busy -= self._busy > 0
        self.breakdown[cause] += 1
        self.clock.tick()


def ports(ring: Ring, design: Design) -> int:
    """Of each RAM, for reading and for writing. A base multiplication takes whole pairs."""
    pairs = (design.own_units or design.butterflies) * (ring.base_degree > 1)
    return max(design.values_a_clock, 2 * pairs)


def signal_widths(ring: Ring, design: Design) -> dict[str, int]:
    count, address = ports(ring, design), counter_bits(2 * ring.n)
    widths = {"control.state": 3, "control.work": 2, "control.pass": counter_bits(ring.layers + 1)}
    widths |= numbered("memory.raddr", [address] * count)
    widths |= numbered("memory.waddr", [address] * count)
    return widths | numbered("memory.wdata", [ring.q.bit_length()] * count)
