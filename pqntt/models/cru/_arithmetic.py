"""The modular operators of one lane. All values are in [0, q).

They are those of `arith._circuits`, written for batches: a sign is spread by a shift, where a
comparison would change the array's type, and a temporary array is reused while it is in the cache.
"""

import numpy as np

from pqntt._checks import Int64Array
from pqntt.arith._circuits import INT64_BITS, Value, barrett_constants, dsp_multiplier
from pqntt.models._data import to_values

INT32_BITS = 15  # nothing below has more than 2k + 1 bits, for a q of k
_TILE = 16  # rows that are transposed together; more of them evict each other from the cache


def to_lanes(polynomial: Int64Array, q: int, traced: bool) -> list[Value]:
    """(batch, n) -> n Python integers, or for a batch n arrays in which nothing overflows.

    A trace hands these arrays to the user, who may shift or multiply them further.
    """
    if traced or len(polynomial) == 1 or q.bit_length() > INT64_BITS:
        return to_values(polynomial, q)
    narrowest = np.int32 if q.bit_length() <= INT32_BITS else np.int64
    values = np.empty(polynomial.shape[::-1], narrowest)
    for run in range(0, len(polynomial), _TILE):
        values[:, run : run + _TILE] = polynomial[run : run + _TILE].T
    return list(values)


def from_lanes(values: list[Value], into: Int64Array) -> None:
    for i in range(0, len(values), _TILE):
        into[:, i : i + _TILE] = np.array(values[i : i + _TILE]).T


class Arithmetic:
    def __init__(self, q: int) -> None:
        self._q, self._half, self._product = q, (q + 1) // 2, dsp_multiplier(q.bit_length())
        self._k, self._mu = barrett_constants(q)

    def add(self, a: Value, b: Value) -> Value:
        total = a + b
        total -= self._q
        return self._correct(total)

    def subtract(self, a: Value, b: Value) -> Value:
        return self._correct(a - b)

    def halve(self, x: Value) -> Value:
        """Shift, and add (q + 1) / 2 if a one fell out."""
        half = x & 1
        half *= self._half
        half += x >> 1
        return half

    def multiply(self, a: Value, b: Value) -> Value:
        """The DSPs, then Barrett's reduction (dam2024, Algorithm 1), with c mu in two halves."""
        c, k, mu = self._product(a, b), self._k, self._mu
        high, low = c >> k, c & (1 << k) - 1
        low *= mu
        low >>= k
        high *= mu
        high += low
        high >>= k  # the quotient, or one less
        high *= self._q
        c -= high
        c -= self._q
        return self._correct(c)

    def _correct(self, x: Value) -> Value:
        """[-q, q) -> [0, q), in place."""
        sign = x >> self._k
        sign &= self._q
        x += sign
        return x
