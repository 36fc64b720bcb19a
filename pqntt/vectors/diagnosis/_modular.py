"""Solving for a factor, on arrays of residues."""

import math

import numpy as np

from pqntt._checks import Int64Array
from pqntt.rings.engine import multiply_modulo


def times(values: Int64Array, scale: int, q: int) -> Int64Array:
    if scale == 1:
        return values
    return multiply_modulo(values, np.array([scale % q], dtype=values.dtype), q)


def inverses(values: Int64Array, q: int) -> Int64Array:
    """0 stands for a value that has none."""
    flat = [pow(x, -1, q) if math.gcd(x, q) == 1 else 0 for x in values.reshape(-1).tolist()]
    return np.array(flat, dtype=values.dtype).reshape(values.shape)


def quotients(products: Int64Array, factors: Int64Array, default: Int64Array, q: int) -> Int64Array:
    """For each column, w with product = w factor, from its first row whose factor is not 0."""
    rows, columns = (factors != 0).argmax(axis=0), np.arange(factors.shape[1])
    inverted = inverses(factors[rows, columns], q)
    return np.where(inverted != 0, multiply_modulo(products[rows, columns], inverted, q), default)


def commonest(values: Int64Array) -> tuple[int, int]:
    """The value that is there most often, and how often; (0, 0) for no values."""
    if not values.size:
        return 0, 0
    distinct, counts = np.unique(values, return_counts=True)
    return int(distinct[counts.argmax()]), int(counts.max())


def common_ratio(products: Int64Array, factors: Int64Array, q: int) -> tuple[int, int]:
    """The commonest product / factor other than 0, and how often it is there."""
    ratios = multiply_modulo(products, inverses(factors, q), q)
    return commonest(ratios[ratios != 0])


def places_in(table: Int64Array, values: Int64Array) -> Int64Array:
    """Where each value is in the table; -1 if it is not there, or more than once."""
    distinct, first, counts = np.unique(table, return_index=True, return_counts=True)
    nearest = np.searchsorted(distinct, values).clip(max=len(distinct) - 1)
    return np.where((distinct[nearest] == values) & (counts[nearest] == 1), first[nearest], -1)
