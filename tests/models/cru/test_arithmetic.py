"""The lanes' operators against Python's integers."""

import numpy as np
import pytest
from sympy import nextprime, prevprime

from pqntt.models.cru._arithmetic import arithmetic_for

# Barrett's estimate is at its worst at either end of a width, and the arrays' type changes at some.
WIDTHS = (3, 13, 14, 15, 16, 23, 29, 30, 31, 32)
MODULI = [3, *(q for k in WIDTHS for q in (nextprime(1 << k - 1), prevprime(1 << k)))]


@pytest.mark.parametrize("traced", [False, True])
@pytest.mark.parametrize("q", MODULI)
def test_a_batch_of_operands(q, traced):
    rng = np.random.default_rng(q)
    edges = [0, 1, 2, q // 2, q // 2 + 1, q - 2, q - 1]
    large = q - 1 - rng.integers(0, q // 8 + 1, (2000, 2))
    pairs = np.array(
        [*((x, y) for x in edges for y in edges), *large, *rng.integers(0, q, (500, 2))]
    )
    m = arithmetic_for(q, len(pairs), traced)
    a, b = m.to_lanes(pairs)
    results = [m.add(a, b), m.subtract(a, b), m.multiply(a, b), m.multiply(a, q - 1), m.halve(a)]
    got = np.empty((len(pairs), 7), np.int64)
    m.from_lanes([a, b, *results], got)
    assert got.tolist() == [
        [z % q for z in (x, y, x + y, x - y, x * y, -x, x * pow(2, -1, q))]
        for x, y in pairs.tolist()
    ]


@pytest.mark.parametrize("q", [3329, 7681, 12289])
def test_every_product_of_a_batch(q):
    m, values = arithmetic_for(q, q, traced=False), np.arange(q)
    [a] = m.to_lanes(values[:, None])
    assert all(np.array_equal(m.multiply(a[b:], b), values[b:] * b % q) for b in range(q))
