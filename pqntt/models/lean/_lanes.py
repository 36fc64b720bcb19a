"""The lanes' logic, on a word at a time. The core holds their registers.

    step                      s      v      x        y
    forward transform         2a     2b     u - t    u + t
    inverse transform         a + b  b - a  u        t
    product, sum, difference  2a     b      u - t

Here u = s / 2 and t = v w / R, both modulo q and near 0.
"""

from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pqntt.models.lean.numbers import HALVING_TOP_BITS, Numbers, Step

Word: TypeAlias = NDArray[Any]  # (lanes, runs); a factor may be (lanes, 1) or (1, 1)

_LARGEST_TABLE_BITS = 17  # that still fits a processor's cache
_INT64 = np.dtype(np.int64)


@cache
def _fixed(value: int) -> Word:
    """On a word of a few lanes, numpy takes longer to convert an integer than to compute."""
    return np.array(value, np.int64)


def wrapped(x: Word, bits: int) -> Word:
    """What a register of so many bits makes of x."""
    if x.dtype is _INT64:
        spare = _fixed(64 - bits)
        return (x << spare) >> spare
    sign = 1 << (bits - 1)
    kept: Word = (x + sign) & (2 * sign - 1)
    return kept - sign


class Lanes:
    """Values pass registers of the hardware's widths, so an overflow gives a wrong result."""

    def __init__(self, numbers: Numbers) -> None:
        self.numbers = numbers
        self.dtype: Any = np.int64 if numbers.widths[0] < 63 else object
        self._halving = np.array(numbers.halving, self.dtype)
        self._steps = [(step.shift, np.array(step.table, self.dtype)) for step in numbers.steps]

    def forward(self, a: Word, b: Word, w: Word) -> tuple[Word, Word]:
        u, t = self.reduced(a), self.times(b + b, w)
        return self.stored(u - t), self.stored(u + t)

    def inverse(self, a: Word, b: Word, w: Word) -> tuple[Word, Word]:
        return self.halved(a + b), self.times(b - a, w)

    def accumulate(self, a: Word | None, b: Word, w: Word) -> Word:
        t = self.times(b, w)
        return self.stored(-t if a is None else self.reduced(a) - t)

    def read_out(self, a: Word) -> Word:
        u = self.reduced(a)
        return np.where(u < 0, u + self.numbers.q, u)

    def reduced(self, a: Word) -> Word:
        return self.halved(a + a)

    def halved(self, s: Word) -> Word:
        n, one = self.numbers, _fixed(1)
        top = (s >> _fixed(n.bits + 1 - HALVING_TOP_BITS)) & _fixed((1 << HALVING_TOP_BITS) - 1)
        index = (top + top + (s & one)).astype(np.intp, copy=False)
        return wrapped((s >> one) + self._halving[index], n.u_bits)

    def times(self, v: Word, w: Word) -> Word:
        widths = self.numbers.widths
        x = wrapped(v * w, widths[0])
        for (shift, table), width in zip(self._steps, widths[1:], strict=True):
            low = (x & _fixed(len(table) - 1)).astype(np.intp, copy=False)
            x = wrapped((x >> _fixed(shift)) + table[low], width)
        return x

    def stored(self, x: Word) -> Word:
        return wrapped(x, self.numbers.bits)

    def prepared(self, x: Word) -> Word:
        return wrapped(x, self.numbers.factor_bits)


class BatchLanes(Lanes):
    """The same values in fewer passes over narrower arrays, which is all that a batch's time is.

    It relies on the proved bounds, and wraps nothing. Several steps of the reducer are one table.
    """

    def __init__(self, numbers: Numbers) -> None:
        super().__init__(numbers)
        self.dtype = np.int16 if numbers.bits < 16 else np.int32
        self._product_type = np.int32 if numbers.widths[0] <= 32 else np.int64
        self._halving = self._halving.astype(self.dtype)
        self._steps = [(bits, t.astype(self._product_type)) for bits, t in _joined(numbers.steps)]

    def reduced(self, a: Word) -> Word:
        top = a >> (self.numbers.bits - HALVING_TOP_BITS)
        top &= (1 << HALVING_TOP_BITS) - 1
        u: Word = self._halving[::2].take(top, mode="wrap")
        u += a
        return u

    def halved(self, s: Word) -> Word:
        index = s >> (self.numbers.bits - HALVING_TOP_BITS)
        index &= (2 << HALVING_TOP_BITS) - 2
        index += s & 1
        u: Word = self._halving.take(index, mode="wrap")
        u += s >> 1
        return u

    def times(self, v: Word, w: Word) -> Word:
        x = np.multiply(v, w, dtype=self._product_type)
        for shift, table in self._steps:
            worth = table.take(x & (len(table) - 1), mode="wrap")
            x >>= shift
            x += worth
        return x.astype(self.dtype)

    def stored(self, x: Word) -> Word:
        return x

    def prepared(self, x: Word) -> Word:
        return x


def lanes_for(numbers: Numbers, runs: int, traced: bool) -> Lanes:
    fits = numbers.widths[0] < 63 and numbers.bits < 32
    return _built(BatchLanes if runs > 1 and fits and not traced else Lanes, numbers)


@cache
def _built(kind: type[Lanes], numbers: Numbers) -> Lanes:
    return kind(numbers)


def _joined(steps: tuple[Step, ...]) -> list[tuple[int, Word]]:
    """Two steps act on the high bits as one shift, and on the low bits as one table."""
    joined: list[tuple[int, Word]] = []
    for step in steps:
        table = np.array(step.table)
        if joined and joined[-1][0] + step.shift <= _LARGEST_TABLE_BITS:
            shift, earlier = joined.pop()
            low = np.arange(len(earlier) * len(table))
            x = (low >> shift) + earlier[low % len(earlier)]
            joined.append((shift + step.shift, (x >> step.shift) + table[x % len(table)]))
        else:
            joined.append((step.shift, table))
    return joined
