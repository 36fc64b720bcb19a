"""A constant-geometry NTT, after Pease (1968): every stage has the same wiring.

    RAM -> butterflies -> pipeline registers -> RAM

Butterfly j of each stage takes positions j and j + n / 2 of one buffer, and puts its results at
2j and 2j + 1 of the other. The inverse transform is the mirror image. A word holds a coefficient
for each butterfly, so each clock reads two words and writes two.
"""

import numpy as np

from pqntt.errors import InputError
from pqntt.models import Array, Inventory, Model, Option, from_values, require_transform, to_values
from pqntt.sim import Clock, DelayLine, Ram, Rom, Run, Trace


class Pease(Model):
    name = "pease"
    operations = ("ntt", "intt")
    default_rings = ("ml-kem", "ml-dsa")
    declared_options = (
        Option(
            "butterflies",
            "butterflies side by side",
            2,
            high=lambda model: min(16, model.ring.n // 4),
            power_of_two=True,
            sweep=(1, 2, 4, 8, 16),
        ),
        Option("latency", "clocks from a word's read to its write", 6, high=32, sweep=(6, 8)),
    )

    def check_ring(self) -> None:
        require_transform(self.name, self.ring, layers_short=1)
        if self.ring.n < 8:
            raise InputError(f"pease takes an n of at least 8, not {self.ring.n}")

    def simulate(self, op: str, operands: list[np.ndarray], trace: bool) -> Run:
        """The host: load each polynomial, run the core, and read the result."""
        runs, count, n = operands[0].shape
        core = Core(self, inverse=op == "intt", runs=runs, trace=trace)
        # Each stage rotates a position's bits, so a transform a layer short ends one rotation off.
        natural = np.arange(n)
        transformed = natural.reshape(-1, self.ring.base_degree).T.reshape(n)
        before, after = (natural, transformed) if op == "ntt" else (transformed, natural)
        output = np.empty_like(operands[0])
        for i in range(count):
            core.load(to_values(operands[0][:, i, before], self.ring.q))
            core.transform()
            output[:, i, after] = from_values(core.unload())
        return Run(
            output=output,
            polynomials=count,
            executions=count,
            cycles=core.clock.cycle,
            breakdown=core.breakdown,
            trace=core.trace,
        )

    def inventory(self, op: str) -> Inventory:
        lanes, latency = self.options["butterflies"], self.options["latency"]
        parts, words = Inventory(self.ring.q), self.ring.n // lanes
        parts.coefficient_rams.append(Array(words, lanes * parts.bits, copies=2))
        parts.roms.append(Array(1 << self.ring.layers, parts.bits, copies=lanes))
        parts.modular_multipliers(lanes)
        parts.modular_adders(lanes)
        parts.modular_subtractors(lanes)
        parts.adder_bits += 3 * lanes * parts.bits  # two halvings, and q - twiddle
        parts.select(2, 4 * lanes)  # a butterfly's two forms
        parts.select(4, 4 * lanes)  # either bank and either direction, in and out
        parts.register_bits += latency * 2 * (lanes * parts.bits + words.bit_length())
        parts.counter(words.bit_length() + self.ring.layers.bit_length())
        return parts


class Core:
    """The hardware. Addresses from 0 are one buffer's words, and from `words` on the other's."""

    def __init__(self, model: Pease, inverse: bool, runs: int, trace: bool) -> None:
        self.ring, self.inverse, self.lanes = model.ring, inverse, model.options["butterflies"]
        self.words = self.ring.n // self.lanes
        self.clock = Clock()
        self.banks = [Ram(self.clock, f"bank {i}", self.words) for i in (0, 1)]
        self.twiddles = Rom(self.clock, "twiddles", self.ring.twiddles().tolist(), self.lanes)
        self.pipeline = DelayLine(model.options["latency"], {})  # each stage: {address: word}
        self.breakdown = {"issue": 0, "fill": 0, "hazard_stall": 0}
        widths = {f"bank{i}.{x}addr": self.words.bit_length() for i in (0, 1) for x in "rw"}
        widths["butterflies.out0"] = self.ring.q.bit_length()
        self.trace = Trace(model.name, widths, runs) if trace else None

    def place(self, address: int) -> tuple[int, int]:
        """Bank and row. A step's two words differ in their top or their low bit, so in bank."""
        top = address % self.words >= self.words // 2
        return (address & 1) ^ top, address >> 1

    def load(self, values: list) -> None:
        for address in range(self.words):
            bank, row = self.place(address)
            self.banks[bank].load(row, [values[address * self.lanes :][: self.lanes]])

    def unload(self) -> list:
        first = self.ring.layers % 2 * self.words
        places = [self.place(first + address) for address in range(self.words)]
        return [value for bank, row in places for value in self.banks[bank].dump([row])[0]]

    def transform(self) -> None:
        """The control unit. A step waits while a word that it reads is still in the pipeline."""
        for stage in range(self.ring.layers):
            source, target = (self.words, 0) if stage % 2 else (0, self.words)
            layer = self.ring.layers - 1 - stage if self.inverse else stage
            for step in range(self.words // 2):
                apart, adjacent = (step, step + self.words // 2), (2 * step, 2 * step + 1)
                reads, writes = (adjacent, apart) if self.inverse else (apart, adjacent)
                reads, writes = [source + x for x in reads], [target + x for x in writes]
                while any(x in results for results in self.in_flight() for x in reads):
                    self.tick("hazard_stall", {}, {})
                words, signals = [], {}
                for bank, row in map(self.place, reads):
                    words += self.banks[bank].read(row, replace=True)
                    signals[f"bank{bank}.raddr"] = row
                results = self.butterflies(words, layer, step)
                self.tick("issue", dict(zip(writes, results, strict=True)), signals)
        while any(self.in_flight()):
            self.tick("fill", {}, {})

    def in_flight(self) -> list[dict]:
        return list(self.pipeline)[:-1]  # the last stage was written in the clock before

    def butterflies(self, x: list, layer: int, step: int) -> tuple[list, list]:
        """Two words in and two out: Cooley-Tukey forward, Gentleman-Sande with halving back."""
        q, lanes, groups, y = self.ring.q, self.lanes, 1 << layer, list(x)
        for lane in range(lanes):
            group = (step * lanes + lane) % groups
            if self.inverse:  # a twiddle's inverse is minus the one at the layer's other end
                u, v, w = x[2 * lane], x[2 * lane + 1], self.twiddles.read(2 * groups - 1 - group)
                y[lane], y[lanes + lane] = halve((u + v) % q, q), halve((v - u) % q * w % q, q)
            else:
                u, t = x[lane], x[lanes + lane] * self.twiddles.read(groups + group) % q
                y[2 * lane], y[2 * lane + 1] = (u + t) % q, (u - t) % q
        return y[:lanes], y[lanes:]

    def tick(self, cause: str, results: dict, signals: dict) -> None:
        """One clock: results enter the pipeline, and those that leave it are written."""
        for address, word in self.pipeline.shift(results).items():
            bank, row = self.place(address)
            self.banks[bank].write(row, word)
            signals[f"bank{bank}.waddr"] = row
            signals.setdefault("butterflies.out0", word[0])
        if self.trace is not None:
            self.trace.record(signals)
        self.breakdown[cause] += 1
        self.clock.tick()


def halve(x, q: int):
    """x / 2 mod q: an odd x takes q first."""
    return (x + (x & 1) * q) >> 1
