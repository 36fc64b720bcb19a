"""A butterfly's adder, subtractor, multiplier and memory word: right, and with the usual faults.

The faulty ones work on the very integers that hardware holds, since those decide when it fails.
"""

from dataclasses import dataclass

import numpy as np

from pqntt._checks import Int64Array
from pqntt.rings.engine import multiply_modulo

MOST_BITS = 28  # of q, for a faulty datapath: its products must fit int64


@dataclass(frozen=True)
class Datapath:
    """Right, on values in [0, q)."""

    q: int

    def load(self, x: Int64Array) -> Int64Array:
        return x

    def add(self, u: Int64Array, v: Int64Array) -> Int64Array:
        return (u + v) % self.q

    def subtract(self, u: Int64Array, v: Int64Array) -> Int64Array:
        return (u - v) % self.q

    def multiply(self, v: Int64Array, w: Int64Array) -> Int64Array:
        return v * w % self.q if self.q >> MOST_BITS == 0 else multiply_modulo(v, w, self.q)

    def halve(self, x: Int64Array) -> Int64Array:
        return (x + (x & 1) * self.q) >> 1

    def store(self, x: Int64Array, layers_done: int) -> Int64Array:
        return x


@dataclass(frozen=True)
class Words(Datapath):
    """Corrects once after each operation, and keeps `bits` bits of the result."""

    bits: int
    reduces_fully: bool  # whether a wrong word is brought into [0, q) before it is used again

    def cut(self, x: Int64Array) -> Int64Array:
        word = x & (1 << self.bits) - 1
        return word % self.q if self.reduces_fully else word

    def add(self, u: Int64Array, v: Int64Array) -> Int64Array:
        total = u + v
        return self.cut(np.where(total >= self.q, total - self.q, total))

    def subtract(self, u: Int64Array, v: Int64Array) -> Int64Array:
        return self.cut(np.where(u < v, u - v + self.q, u - v))


class DroppedCarry(Words):
    def add(self, u: Int64Array, v: Int64Array) -> Int64Array:
        total = (u + v) & (1 << self.bits) - 1
        return np.where(total >= self.q, total - self.q, total)


class UncorrectedSum(Words):
    def add(self, u: Int64Array, v: Int64Array) -> Int64Array:
        return self.cut(u + v)


class WrappingDifference(Words):
    def subtract(self, u: Int64Array, v: Int64Array) -> Int64Array:
        return self.cut(u - v)


@dataclass(frozen=True)
class UncorrectedBarrett(Words):
    shift: int  # the multiplier is floor(2^shift / q)
    dropped: int  # low bits of the product that the quotient's estimate leaves out

    def multiply(self, v: Int64Array, w: Int64Array) -> Int64Array:
        product, multiplier = v * w, (1 << self.shift) // self.q
        kept = product >> self.dropped
        if self.bits + self.shift - self.dropped > 62:
            kept = kept.astype(object)
        quotient = (kept * multiplier >> self.shift - self.dropped).astype(np.int64)
        return self.cut(product - quotient * self.q)


@dataclass(frozen=True)
class UncorrectedMontgomery(Words):
    r_bits: int

    def multiply(self, v: Int64Array, w: Int64Array) -> Int64Array:
        r = 1 << self.r_bits
        product = v * (w * (r % self.q) % self.q)
        m = product * pow(-self.q, -1, r) & r - 1  # int64 wraps, which keeps the low bits
        return self.cut((product + m * self.q) >> self.r_bits)


@dataclass(frozen=True)
class StuckMemoryBit(Words):
    bit: int
    value: int

    def store(self, x: Int64Array, layers_done: int) -> Int64Array:
        return self.cut(x | 1 << self.bit if self.value else x & ~(1 << self.bit))

    def load(self, x: Int64Array) -> Int64Array:
        return self.store(x, 0)


@dataclass(frozen=True)
class Lazy(Datapath):
    """Sums grow in a word of `bits` bits, and are reduced after every `period` layers."""

    bits: int
    signed: bool
    period: int
    products: str  # "positive" is [0, q); "centred" and "montgomery" are signed
    centred_input: bool
    offset: int = 0  # multiples of q that keep an unsigned difference positive

    def _wrap(self, x: Int64Array) -> Int64Array:
        half = self.signed << self.bits - 1
        return ((x + half) & (1 << self.bits) - 1) - half

    def _centred(self, x: Int64Array) -> Int64Array:
        return (x + self.q // 2) % self.q - self.q // 2

    def load(self, x: Int64Array) -> Int64Array:
        return self._centred(x) if self.centred_input else x

    def add(self, u: Int64Array, v: Int64Array) -> Int64Array:
        return self._wrap(u + v)

    def subtract(self, u: Int64Array, v: Int64Array) -> Int64Array:
        if self.signed or self.offset:
            return self._wrap(u - v + self.offset * self.q)
        return (u - v) % self.q

    def multiply(self, v: Int64Array, w: Int64Array) -> Int64Array:
        if self.products == "montgomery":  # as the reference C has it, with R = 2^bits
            product = v * self._centred(w * ((1 << self.bits) % self.q))
            m = self._wrap(self._wrap(product) * pow(self.q, -1, 1 << self.bits))
            return (product - m * self.q) >> self.bits
        product = super().multiply(v, w)
        return self._centred(product) if self.products == "centred" else product

    def store(self, x: Int64Array, layers_done: int) -> Int64Array:
        if layers_done % self.period:
            return x
        return x % self.q if self.products == "positive" else self._centred(x)
