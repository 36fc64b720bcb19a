"""The float64 path where it is closest to losing a bit."""

import numpy as np
import oracles
import pytest

import pqntt
from pqntt.rings import _matrix
from pqntt.rings._integer import IntegerEngine
from pqntt.rings._matrix import MatrixEngine
from pqntt.rings.engine import multiply_modulo
from pqntt.rings.numbers import next_prime

NAMED = [pqntt.ring(name) for name in pqntt.rings.names() if name != "saber"]
# Moduli around each width at which a reduction or a step is added, or the path changes.
EDGES = [
    pqntt.Ring(n, next_prime(int(2**bits), 2 * n), layers=n.bit_length() - 1 - short)
    for bits in (15.5, 16, 16.5, 17, 23.9, 24.5, 25, 25.5, 25.95, 26)
    for n, short in ((16, 0), (256, 0), (256, 1), (1024, 0))
]


def worst_cases(ring, inverse):
    """Inputs whose values at each step have the signs of its matrix's heaviest row."""
    rows = [oracles.extremes(ring), oracles.random(ring, 2)]
    engine = ring._engine
    if not isinstance(engine, MatrixEngine):
        return np.concatenate(rows)
    steps = engine.inverse if inverse else engine.forward
    undo = engine.forward if inverse else engine.inverse
    unreduced = np.eye(ring.n)  # all steps as one matrix, as when no reduction comes between
    for step in steps:
        unreduced = step(unreduced)
    heavy = unreduced[:, np.argsort(np.abs(unreduced).sum(axis=0))[-4:]].T
    rows += [(heavy > 0) * (ring.q - 1), (heavy < 0) * (ring.q - 1)]
    for position, step in enumerate(steps):
        matrices = step.matrices.swapaxes(1, 2) if step.width == 1 else step.matrices
        heaviest = matrices[np.arange(step.groups), np.abs(matrices).sum(axis=2).argmax(axis=1)]
        signs = np.repeat(np.sign(heaviest).astype(int).reshape(-1), step.width)
        patterns = [signs, -signs] if position else [signs > 0, signs < 0]
        wanted = np.array(patterns) * (ring.q // 2 if position else ring.q - 1) % ring.q
        earlier = undo[len(undo) - position :]
        rows.append(engine._store(engine._run(earlier, engine._load(wanted))))
    return np.concatenate(rows)


@pytest.mark.parametrize("ring", NAMED + EDGES, ids=lambda ring: ring.name)
def test_equal_to_the_textbook_on_worst_cases(ring):
    a, a_hat = worst_cases(ring, inverse=False), worst_cases(ring, inverse=True)
    assert np.array_equal(ring.ntt(a), ring.ntt_layers(a)[-1])
    assert np.array_equal(ring.intt(a_hat), ring.intt_layers(a_hat, halve=True)[-1])
    integer = IntegerEngine(ring._parameters)
    halves = ring.intt(np.full((1, ring.n), ring.q // 2))  # the largest point-wise products
    for x, y in (
        (a, a),
        (a, halves),
        (halves, halves),
        (ring.intt(a_hat), np.eye(1, ring.n, dtype=int)),
    ):
        assert np.array_equal(ring.multiply(x, y), integer.multiply(x, y))


def test_the_worst_cases_would_show_a_bound_that_is_too_loose(monkeypatch):
    ring = pqntt.Ring(1024, next_prime(2**16 + 2**14, 2048))
    a = worst_cases(ring, inverse=False)
    monkeypatch.setattr(_matrix, "LIMIT", 2**58)
    assert not np.array_equal(ring.ntt(a), ring.ntt_layers(a)[-1])


@pytest.mark.parametrize("q", [5, 17, 257, 3329, 65537, 8380417, 2**25 + 41])
def test_the_last_reduction_at_the_ends_of_its_range(q):
    engine = pqntt.Ring(2, q)._engine
    for bound in q, _matrix.FRACTION_LIMIT - 1, _matrix.LIMIT:
        quotients = bound // q - np.arange(1, min(bound // q + 1, 5000))
        x = np.outer([1, -1], quotients[:, None] * q + [0, 1, q // 2, q - 1])
        assert np.array_equal(engine._store((x.astype(float), bound)), x % q)


@pytest.mark.parametrize("name", oracles.STANDARDS)
def test_the_standards_take_the_fast_path(name):
    assert isinstance(pqntt.ring(name)._engine, MatrixEngine)


@pytest.mark.parametrize("q", [2**31 - 1, 2**31 + 11, 2**53 + 5, 2**61 + 1, 2**62 - 1])
def test_wide_products(q):
    ends = [0, 1, 2**31 - 2, q // 2, q // 2 + 1, q - 2**31 + 1, q - 2, q - 1]
    values = np.r_[ends, np.random.default_rng(0).integers(0, q, 300)]
    exact = values.astype(object)
    assert np.array_equal(multiply_modulo(values[:, None], values, q), np.outer(exact, exact) % q)
