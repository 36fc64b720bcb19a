"""The blocks of an MDC pipeline (kundi2022, Figs. 7, 8, 10 and 12).

Each takes one word a clock, a value for each stream, and gives one; None is a clock without data.
A block computes as a word enters, and the result then crosses its registers.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from pqntt.arith import circuits
from pqntt.arith.circuits import Value
from pqntt.models.data import counter_bits
from pqntt.models.inventory import Array, Inventory
from pqntt.sim import Clock, DelayLine, Rom

Word: TypeAlias = list[Value]


@dataclass(frozen=True)
class Design:
    multiplier_latency: int  # with its reduction
    adder_latency: int
    io_latency: int
    as_published: bool


class Arithmetic:
    """Hands out the modular operators, and counts the multipliers."""

    def __init__(self, q: int, design: Design) -> None:
        self.q, self.design, self.clock, self.multipliers = q, design, Clock(), 0

    def multiplier(self) -> Callable[[Value, Value], Value]:
        self.multipliers += 1
        reduce = circuits.barrett(self.q)
        return lambda a, b: reduce(a * b)

    def sum_and_difference(self, a: Value, b: Value) -> tuple[Value, Value]:
        q, total = self.q, a + b
        if self.design.as_published:  # Fig. 8 compares with >, and so lets q through
            return total - q * (total > q), a - b + q * (a <= b)
        return total - q * (total >= q), a - b + q * (a < b)


class Block:
    def __init__(self, name: str, latency: int) -> None:
        self.name, self._latency = name, latency
        self._registers: DelayLine[Word | None] = DelayLine(latency, None)

    def clock(self, word: Word | None) -> Word | None:
        return self._registers.shift(None if word is None else self._compute(word))

    def _compute(self, word: Word) -> Word:
        return word

    def list_parts(self, parts: Inventory, streams: int) -> None:
        """Enter this block's hardware, for an area estimate."""
        parts.register_bits += streams * self._latency * parts.bits


class Scaler(Block):
    """A multiplier on each stream from `first` on, fed from a ROM by a counter of the words."""

    def __init__(self, name: str, parts: Arithmetic, table: list[list[int]], first: int) -> None:
        super().__init__(name, parts.design.multiplier_latency)
        self._rom, self._first, self._count = Rom(parts.clock, f"{name}'s ROM", table), first, 0
        self._multipliers = list(enumerate((parts.multiplier() for _ in table[0]), first))

    def _compute(self, word: Word) -> Word:
        factors, scaled = self._rom.read(self._count), word[: self._first]
        self._count = (self._count + 1) % len(self._rom.words)
        for stream, multiply in self._multipliers:
            scaled.append(multiply(word[stream], factors[stream - self._first]))
        return scaled

    def list_parts(self, parts: Inventory, streams: int) -> None:
        scaled, words = streams - self._first, len(self._rom.words)
        super().list_parts(parts, scaled)
        parts.delay_lines.append(Array(self._latency, parts.bits, self._first))
        parts.modular_multipliers(scaled)
        parts.roms.append(Array(words, parts.bits, scaled))
        parts.counter(counter_bits(words))


class Bf2(Block):
    """The adder and subtractor of BF2, twice for four streams. Its multiplier is a `Scaler`."""

    def __init__(self, name: str, parts: Arithmetic) -> None:
        super().__init__(name, parts.design.adder_latency)
        self._both = parts.sum_and_difference

    def _compute(self, word: Word) -> Word:
        half = len(word) // 2
        sums, differences = zip(*map(self._both, word[:half], word[half:]), strict=True)
        return [*sums, *differences]

    def list_parts(self, parts: Inventory, streams: int) -> None:
        super().list_parts(parts, streams)
        parts.modular_adders(streams // 2)
        parts.modular_subtractors(streams // 2)


class Halver(Block):
    """Divides each stream by two, once for each layer of its stage, in an adder each time."""

    def __init__(self, name: str, parts: Arithmetic, times: int) -> None:
        super().__init__(name, times * parts.design.adder_latency)
        self._q, self._times = parts.q, times

    def _compute(self, word: Word) -> Word:
        for _ in range(self._times):
            word = [circuits.halve(value, self._q) for value in word]
        return word

    def list_parts(self, parts: Inventory, streams: int) -> None:
        super().list_parts(parts, streams)
        parts.adder_bits += self._times * streams * parts.bits


class Bf4(Block):
    """BF4*: eight adders around one multiplication by w1, a fourth root of unity.

    Its other three multipliers are the stage's `Scaler`. The middle streams cross, which makes the
    order bit-reversed, as with radix 2.
    """

    def __init__(self, name: str, parts: Arithmetic, w1: int, inverse: bool) -> None:
        super().__init__(name, 2 * parts.design.adder_latency + parts.design.multiplier_latency)
        self._both, self._multiply = parts.sum_and_difference, parts.multiplier()
        self._w1, self._inverse, self._wait = w1, inverse, parts.design.multiplier_latency

    def _compute(self, word: Word) -> Word:
        both, (x0, x1, x2, x3) = self._both, word
        if self._inverse:
            x1, x2 = x2, x1
        (u0, v0), (u1, v1) = both(x0, x2), both(x1, x3)
        (y0, y1), (y2, y3) = both(u0, u1), both(v0, self._multiply(v1, self._w1))
        return [y0, y2, y1, y3] if self._inverse else [y0, y1, y2, y3]

    def list_parts(self, parts: Inventory, streams: int) -> None:
        super().list_parts(parts, 1)
        parts.modular_adders(4)
        parts.modular_subtractors(4)
        parts.modular_multipliers(1)
        # The other streams have the adders' registers, and wait for the product between them.
        parts.register_bits += 3 * (self._latency - self._wait) * parts.bits
        parts.delay_lines.append(Array(self._wait, parts.bits, 3))


class Commutator(Block):
    """Delay units, a switch, and delay units again: run b of stream j becomes run j of stream b.

    A run is `length` words. The latency is (streams - 1) * length.
    """

    def __init__(self, name: str, streams: int, length: int) -> None:
        super().__init__(name, 0)
        self._before = [DelayLine[Value](j * length, None) for j in range(streams)]
        self._after = [DelayLine[Value](j * length, None) for j in reversed(range(streams))]
        self._length, self._count, self._held = length, 0, 0
        self._nothing = [None] * streams

    def clock(self, word: Word | None) -> Word | None:
        if word is None and not self._held:
            return None
        before, streams = self._before, len(self._before)
        for line, value in zip(before, word or self._nothing, strict=True):
            line.push(value)
        phase, out = self._count // self._length, []
        for stream, line in enumerate(self._after):
            line.push(before[(phase - stream) % streams][-1])
            out.append(line[-1])
        self._count += 1
        self._held += (word is not None) - (out[0] is not None)
        return None if out[0] is None else out

    def list_parts(self, parts: Inventory, streams: int) -> None:
        parts.delay_lines += [Array(j * self._length, parts.bits, 2) for j in range(1, streams)]
        parts.select(streams, streams)
        parts.counter(counter_bits(streams * self._length))
