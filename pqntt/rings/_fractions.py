"""From x / q as a float to x mod q, with no division and no cast, which are slower."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from pqntt._checks import Int64Array

FRACTION_MARGIN = 3 / 16  # by how much x may miss its integer
FRACTION_LIMIT = 1 << 48  # of |x|


class Fractions:
    """x mod q is q times the fraction of (x + 1/2) / q, rounded down.

    The half leaves a margin of 1 / 2q on each side. Rounding x / q costs at most 1 / 16q of it, and
    rounding the half and the sum to the fixed point 1 / 8q each.
    """

    def __init__(self, q: int) -> None:
        # Constants are 0-d arrays: numpy converts a Python number anew in each call, which takes
        # longer than the arithmetic on one polynomial.
        bits = q.bit_length() + 2
        self._q, self._bits = np.array(q, dtype=np.int64), np.array(bits, dtype=np.int64)
        self._mask = np.array((1 << bits) - 1, dtype=np.int64)
        # Adding 1.5 * 2^(52 - f) leaves a float's first f binary places in its lowest f bits.
        self._to_fixed_point = np.array((1.5 * 2**52 + round(2**bits / (2 * q))) / 2**bits)

    @staticmethod
    @lru_cache(maxsize=64)
    def of(q: int) -> "Fractions":
        return Fractions(q)

    def scaled(self, quotients: NDArray[np.float64]) -> Int64Array:
        """In place: the residues, in fixed point."""
        quotients += self._to_fixed_point
        fixed = quotients.view(np.int64)
        fixed &= self._mask
        fixed *= self._q
        return fixed

    def residues(self, scaled: Int64Array, out: Int64Array) -> Int64Array:
        return np.right_shift(scaled, self._bits, out)
