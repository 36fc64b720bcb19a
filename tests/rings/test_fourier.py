"""The FFT's products where its rounding error is largest, against exact integers."""

import numpy as np
import oracles
import pytest

import pqntt
from pqntt.rings import _fourier
from pqntt.rings._choice import fourier_product_for
from pqntt.rings._fourier import FourierProduct


def widest(n, limbs):
    """The largest modulus that takes so many limbs."""
    low, high = 2, 2**64
    while high - low > 1:
        middle = (low + high) // 2
        fits = FourierProduct(n, middle, limbs).error < _fourier.FRACTION_MARGIN
        low, high = (middle, high) if fits else (low, middle)
    return low


def worst_operands(n, q):
    """The greatest norm; all energy at one frequency, for several; and the ends at random."""
    angles = np.pi / n * np.outer([1, 3, n // 2 + 1, n - 1], np.arange(n))
    marks = [np.ones(n), *(np.cos(angles) > 0), *(np.sin(angles) > 0), np.arange(n) % 2]
    marks += list(np.random.default_rng(0).integers(0, 2, (3, n)))
    return np.array(marks).astype(int).astype(object) * (q - 1)


def over_the_integers(a, b):
    """By Kronecker substitution, in Python's integers."""
    n, size = len(a), 20
    x, y = (int.from_bytes(b"".join(int(c).to_bytes(size) for c in v)) for v in (a, b))
    raw = (x * y).to_bytes(size * (2 * n - 1))
    full = [int.from_bytes(raw[i : i + size]) for i in range(0, len(raw), size)] + [0]
    return np.array(full[:n], dtype=object) - np.array(full[n:], dtype=object)


NAMES = ["ml-kem", "falcon-512", "falcon-1024", "saber", "hawk-512-p1", "hawk-1024-p2"]
RINGS = [pqntt.ring(name) for name in NAMES]
RINGS += [pqntt.Ring(n, widest(n, k), layers=0) for n in (64, 1024) for k in (1, 2, 3)]
RINGS += [pqntt.Ring(256, q, layers=0) for q in (2, 2**62 - 1, 2**62, 2**64 - 1)]


@pytest.mark.parametrize("ring", RINGS, ids=lambda ring: ring.name)
def test_exact_on_the_worst_inputs(ring):
    assert fourier_product_for(ring._parameters)
    rows = worst_operands(ring.n, ring.q)
    for a, b in (rows, rows), (rows, rows[:1]):
        due = [
            over_the_integers(x, y) % ring.q
            for x, y in zip(*np.broadcast_arrays(a, b), strict=True)
        ]
        assert np.array_equal(ring.multiply(a, b), due)


@pytest.mark.parametrize("n", [64, 1024, pytest.param(2**16, marks=pytest.mark.slow)])
def test_the_error_is_within_its_bound_and_the_inputs_come_near_it(n):
    q = widest(n, 1)
    product, rows = FourierProduct.fitting(n, q), worst_operands(n, q)[:4]
    errors = [
        product.unrounded(x[None].astype(int), x[None].astype(int))[0] - over_the_integers(x, x)
        for x in rows
    ]
    assert product.error / 300 < np.abs(errors).max() < product.error


def test_the_worst_inputs_would_show_a_limb_too_few():
    n, q = 1024, 2**22
    rows = worst_operands(n, q).astype(int)
    due = [over_the_integers(x, x) % q for x in rows]
    assert not np.array_equal(FourierProduct(n, q, limbs=1)(rows, rows), due)


def test_numpys_roots_and_our_weights_are_as_good_as_the_bound_takes_them():
    import mpmath

    n = 1024
    with mpmath.workprec(100):
        exact = [mpmath.expjpi(mpmath.mpf(j) / n) for j in range(n // 2)]
        roots = np.fft.fft(np.eye(1, 2 * n, 1)[0])[: n // 2].conj()
        for values in FourierProduct(n, 3, 1)._weights[0], roots:
            errors = [abs(x - complex(y)) for x, y in zip(exact, values, strict=True)]
            assert max(errors) < _fourier._ROOT_ERROR


@pytest.mark.parametrize("name", oracles.STANDARDS)
def test_a_long_sum_of_the_largest_products(name):
    ring = pqntt.ring(name)
    top = np.full((64, ring.n), ring.q - 1)
    due = np.array(oracles.blockwise(top[0], top[0], ring)) * 64 % ring.q
    assert np.array_equal(ring.dot(top, top), due)
