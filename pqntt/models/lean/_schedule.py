"""The control unit: the steps of each command, clock by clock, and the waits between them."""

from collections.abc import Iterator
from dataclasses import replace
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pqntt._checks import Int64Array
from pqntt.models.lean.design import Design
from pqntt.models.lean.factors import Factors
from pqntt.models.lean.host import Command, Start


class Place(NamedTuple):
    """Of one word in the banks."""

    bank: int
    row: int


class Kind(Enum):
    FORWARD = auto()
    INVERSE = auto()
    ACCUMULATE = auto()  # a product, a sum or a difference
    PREPARE = auto()


class Step(NamedTuple):
    kind: Kind
    layer: int  # or, outside a transform, the pass
    a: Place | None  # None: the lanes' a is 0
    b: Place | int  # or the number of a word that the host supplies
    x: Place | None  # None: to the operand RAM
    y: Place | None
    w: Int64Array | None  # a column, or None for the operand RAM's word
    operand: int | None = None  # the address there
    in_word: bool = False
    partners: tuple[int, ...] = ()  # the lane of b's word that each lane takes, if not its own


def place(design: Design, slot: int, word: int) -> Place:
    """A word's bank is its parity, inverted in an odd slot. The words of one pair share a bank."""
    counted = word >> 1 if design.pairs and design.butterflies == 1 else word
    return Place((counted.bit_count() + slot) % 2, slot * design.rows + word % design.rows)


@lru_cache(maxsize=512)
def schedule(design: Design, start: Start) -> list[Step | None]:
    """One entry for each clock up to the last issue. None is a stall.

    A pass starts as soon as it can run through without reading a word that is still in a lane.
    """
    clocks: list[Step | None] = []
    readable: dict[Place | int | None, int] = {}  # the first clock in which a word may be read
    # The kinds of multiplier and memory change the waits alone, so a sweep's points share steps.
    for steps in _passes(replace(design, multiplier="lut", memory="lut"), start):
        needs = (readable.get(word, 0) - k for k, s in enumerate(steps) for word in (s.a, s.b))
        clocks += [None] * (max(needs) - len(clocks))
        for step in steps:
            for word in filter(None, (step.x, step.y)):
                readable[word] = len(clocks) + design.write_latency
            clocks.append(step)
    return clocks


@lru_cache(maxsize=512)
def _passes(design: Design, start: Start) -> list[list[Step]]:
    return list(_Passes(design).of(start))


class _Passes:
    def __init__(self, design: Design) -> None:
        self._design, self._factors = design, Factors(design)

    def of(self, start: Start) -> Iterator[list[Step]]:
        d = self._design
        if start.command in (Command.NTT, Command.INTT):
            inverse = start.command == Command.INTT
            for layer in range(d.ring.layers)[:: -1 if inverse else 1]:
                step = self._between_words if layer < d.word_layers else self._in_words
                yield [step(start.target, layer, t, inverse) for t in range(d.steps)]
        else:
            rounds = 1 if start.command in (Command.ADD, Command.SUB) else d.rounds
            for turn in range(rounds):
                yield [self._linear(start, turn, word) for word in range(d.words)]

    def _twiddles(self, layer: int, groups: list[int], inverse: bool) -> Int64Array:
        """The inverse of a group's twiddle is that of its mirror image, negated."""
        first, last = 1 << layer, (2 << layer) - 1
        return _column([self._factors.twiddles[last - g if inverse else first + g] for g in groups])

    def _between_words(self, slot: int, layer: int, t: int, inverse: bool) -> Step:
        distance = self._design.steps >> layer
        group, offset = divmod(t, distance)
        lower = 2 * distance * group + offset
        first, second = (place(self._design, slot, word) for word in (lower, lower + distance))
        w = self._twiddles(layer, [group], inverse)
        if inverse:  # its twiddle's sign is made up by taking the words the other way round
            return Step(Kind.INVERSE, layer, a=second, b=first, x=first, y=second, w=w)
        return Step(Kind.FORWARD, layer, a=first, b=second, x=first, y=second, w=w)

    def _in_words(self, slot: int, layer: int, t: int, inverse: bool) -> Step:
        """Each half of the lanes takes one bank's word."""
        d = self._design
        words = sorted((2 * t, 2 * t + 1), key=lambda word: place(d, slot, word))
        in_word = 1 << (layer - d.word_layers)  # groups
        units = range(d.butterflies // 2 // d.rounds)[:: -1 if inverse else 1]
        groups = [word * in_word + unit % in_word for word in words for unit in units]
        w = self._twiddles(layer, [g for g in groups for _ in range(d.rounds)], inverse)
        bank0, bank1 = (place(d, slot, word) for word in words)
        kind = Kind.INVERSE if inverse else Kind.FORWARD
        return Step(kind, layer, a=bank0, b=bank1, x=bank0, y=bank1, w=w, in_word=True)

    def _linear(self, start: Start, turn: int, word: int) -> Step:
        """Pairs take two rounds: (a0, a1) times (b0, b0), then (a1, a0) times (gamma b1, b1)."""
        d, command = self._design, start.command
        own = range(word * d.butterflies, (word + 1) * d.butterflies)
        taken = [i ^ turn for i in own]  # the coefficients of the source
        if command == Command.PREPARE and d.pairs:
            taken = [i - i % 2 + turn for i in own]
        target, lanes = place(d, start.target, word), tuple(i % d.butterflies for i in taken)
        source = taken[0] // d.butterflies
        step = Step(
            Kind.ACCUMULATE,
            layer=2 * turn + word // d.steps,
            a=target,
            b=source if start.source is None else place(d, start.source, source),
            x=target,
            y=None,
            w=None,
            operand=turn * d.words + word,
            partners=lanes if lanes != tuple(range(d.butterflies)) else (),
        )
        if command == Command.PREPARE:
            w = [self._factors.second_round[i] for i in own] if turn else [self._factors.r_squared]
            return step._replace(kind=Kind.PREPARE, a=None, x=None, w=_column(w))
        if command in (Command.ADD, Command.SUB):
            r = self._factors.r
            return step._replace(w=_column([r if command == Command.SUB else -r]), operand=None)
        return step._replace(a=None) if command == Command.MUL and not turn else step


def _column(values: list[int]) -> Int64Array:
    return np.array(values, np.int64)[:, None]
