"""The transforms layer by layer, next to the FIPS algorithms that they follow.

Slow and plain: the fast path builds its matrices from these layers, and is tested against them.
Arrays hold one polynomial a row, in [0, q). `twiddles[2^s + g]` serves group g of layer s.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pqntt._checks import Int64Array
from pqntt.arith.circuits import INT64_BITS, halve
from pqntt.rings.numbers import dtype_for


def _pairs(a: Int64Array, layer: int, q: int) -> NDArray[Any]:
    """A copy of `a` as (row, group, upper or lower, offset), in which no product overflows."""
    count, n = a.shape
    exact = a.astype(np.int64 if q.bit_length() <= INT64_BITS else object, order="C")
    return exact.reshape(count, 1 << layer, 2, n >> layer + 1)


def ntt_layer(a: Int64Array, layer: int, twiddles: Int64Array, q: int) -> Int64Array:
    """One layer of Cooley-Tukey butterflies: FIPS 203 Algorithm 9, FIPS 204 Algorithm 41."""
    f = _pairs(a, layer, q)
    upper, lower = f[:, :, 0], f[:, :, 1]
    t = twiddles[1 << layer : 2 << layer, None] * lower % q
    lower[...] = (upper - t) % q
    upper[...] = (upper + t) % q
    return f.reshape(a.shape).astype(dtype_for(q))


def intt_layer(
    a: Int64Array, layer: int, inverse_twiddles: Int64Array, q: int, halved: bool
) -> Int64Array:
    """One layer of Gentleman-Sande butterflies: FIPS 203 Algorithm 10, FIPS 204 Algorithm 42.

    The standards scale once, at the end. If `halved`, this layer exactly undoes `ntt_layer`.
    """
    f = _pairs(a, layer, q)
    upper, lower = f[:, :, 0], f[:, :, 1]
    t = upper - lower
    upper[...] = (upper + lower) % q
    lower[...] = inverse_twiddles[1 << layer : 2 << layer, None] * t % q
    result = f.reshape(a.shape).astype(dtype_for(q))
    return halve(result, q) if halved else result
