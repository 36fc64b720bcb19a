"""What `Ring` asks of the code that computes its transforms and products."""

from abc import ABC, abstractmethod
from typing import TypeAlias

import numpy as np

from pqntt._checks import Int64Array
from pqntt.arith.circuits import INT64_BITS
from pqntt.arith.operands import MAX_MODULUS
from pqntt.rings._parameters import Parameters
from pqntt.rings.numbers import dtype_for

Out: TypeAlias = Int64Array | None


class Engine(ABC):
    """Works on one chunk: residues in [0, q), a polynomial a row. Arguments are left alone.

    Of two operands, either may be a single row that stands for all. `out` is where the caller
    wants the result: an engine that can save a copy writes there, and returns it.
    """

    chunk = 1 << 14  # coefficients; the temporaries of this many stay in the processor's cache

    def __init__(self, parameters: Parameters) -> None:
        self.parameters = parameters
        self.q = parameters.q

    @abstractmethod
    def ntt(self, a: Int64Array, out: Out = None) -> Int64Array: ...

    @abstractmethod
    def intt(self, a_hat: Int64Array, out: Out = None) -> Int64Array: ...

    @abstractmethod
    def pwm(self, a_hat: Int64Array, b_hat: Int64Array, out: Out = None) -> Int64Array: ...

    def dot(self, a_hat: Int64Array, b_hat: Int64Array, out: Out = None) -> Int64Array:
        """The sum of `pwm` over the middle axis of (rows, terms, n)."""
        total = self.pwm(a_hat[:, 0], b_hat[:, 0])
        for i in range(1, a_hat.shape[1]):
            total = lift(total + self.pwm(a_hat[:, i], b_hat[:, i]) - self.q, self.q)
        return total

    def multiply(self, a: Int64Array, b: Int64Array, out: Out = None) -> Int64Array:
        return self.intt(self.pwm(self.ntt(a), self.ntt(b)), out)


def modulo(x: Int64Array, q: int) -> Int64Array:
    """x mod q. numpy divides by a constant several times faster than it takes a remainder."""
    if q > MAX_MODULUS or x.dtype == object:
        return np.asarray(x.astype(object) % q, dtype=dtype_for(q))
    multiple: Int64Array = x // q
    multiple *= q  # may wrap for x near -2^63, and then the subtraction wraps back
    np.subtract(x, multiple, out=multiple)
    return multiple


def lift(x: Int64Array, q: int) -> Int64Array:
    """[-q, q) -> [0, q), in place."""
    if q > MAX_MODULUS:
        return np.remainder(x, q, out=x)
    x += (x >> 63) & q
    return x


def multiply_modulo(a: Int64Array, b: Int64Array, q: int) -> Int64Array:
    """a * b mod q, for a and b in [0, q)."""
    if q > MAX_MODULUS:
        return modulo(a.astype(object) * b.astype(object), q)
    if q.bit_length() <= INT64_BITS:
        return modulo(a * b, q)
    # Take b in two 31-bit halves. Each quotient is then below 2^32, and float64 finds it to within
    # 2^-18. The remainders are below 0.51 q in magnitude, so products that wrap modulo 2^64 still
    # give them exactly.
    high, low = b >> 31, b & 0x7FFFFFFF
    ratio = a * (1 / q)
    partial = a * high - np.rint(ratio * high).astype(np.int64) * q
    quotient = np.rint(partial * (2**31 / q) + ratio * low).astype(np.int64)
    return lift((partial << 31) + a * low - quotient * q, q)
