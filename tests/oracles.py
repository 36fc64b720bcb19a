"""Expected values from definitions and peer libraries. Nothing here calls pqntt's arithmetic."""

import numpy as np
from dilithium_py.polynomials.polynomials import PolynomialRing as DilithiumRing
from hypothesis import strategies as st
from kyber_py.polynomials.polynomials import PolynomialRing as KyberRing

STANDARDS = ["ml-kem", "ml-dsa", "falcon-512", "falcon-1024"]
PEERS = {"ml-kem": KyberRing(), "ml-dsa": DilithiumRing()}


def plain(a):
    return [int(x) for x in a]


def reverse_bits(i, bits):
    return int(format(i, f"0{bits}b")[::-1], 2)


def schoolbook(a, b, q, wrap=-1):
    """a * b modulo x^n - wrap."""
    n = len(a)
    dtype = np.int64 if n * q * q < 2**63 else object
    full = np.convolve(*(np.array([x % q for x in plain(v)], dtype=dtype) for v in (a, b)))
    full = [*plain(full), 0]
    return [(full[i] + wrap * full[n + i]) % q for i in range(n)]


def block_roots(ring):
    exponents = [reverse_bits(i, ring.layers) for i in range(2**ring.layers)]
    return [pow(ring.root, e if ring.cyclic else 2 * e + 1, ring.q) for e in exponents]


def evaluate(a, ring):
    """The NTT by its definition: a modulo each x^d - gamma, by Horner's rule."""
    d, q = ring.n >> ring.layers, ring.q
    dtype = np.int64 if q < 2**31 else object
    gammas = np.array(block_roots(ring), dtype=dtype)[:, None]
    total = np.zeros((len(gammas), d), dtype=dtype)
    for chunk in np.array([x % q for x in plain(a)], dtype=dtype).reshape(-1, d)[::-1]:
        total = (total * gammas + chunk) % q
    return plain(total.reshape(-1))


def blockwise(a_hat, b_hat, ring):
    """The product in the NTT domain by its definition."""
    d = ring.n >> ring.layers
    return [
        x
        for i, gamma in enumerate(block_roots(ring))
        for x in schoolbook(a_hat[i * d : i * d + d], b_hat[i * d : i * d + d], ring.q, gamma)
    ]


def peer(name, a, is_ntt=False):
    """A polynomial of kyber-py or dilithium-py, on a copy, since they overwrite their input."""
    return PEERS[name](plain(a), is_ntt=is_ntt)


def coefficients(polynomial):
    return [x % polynomial.parent.q for x in polynomial.coeffs]


def random(ring, *shape, seed=0):
    return np.random.default_rng(seed).integers(0, ring.q, (*shape, ring.n))


def extremes(ring):
    n, q = ring.n, ring.q
    unit = np.eye(1, n, dtype=np.int64)[0]
    rows = [0 * unit, [q - 1] * n, unit, unit[::-1] * (q - 1), [0, q - 1] * (n // 2), [q // 2] * n]
    return np.array(rows, dtype=np.int64)


def polynomials(ring, *shape):
    """Random polynomials, with some coefficients forced to the ends of their range."""

    def build(seed, share):
        rng = np.random.default_rng(seed)
        values = rng.integers(0, ring.q, (*shape, ring.n))
        ends = rng.choice([0, 1, ring.q // 2, ring.q - 1], values.shape)
        return np.where(rng.random(values.shape) < share, ends, values)

    return st.builds(build, st.integers(0, 2**32), st.sampled_from([0, 0.3, 1]))


def check_all_operations(model, a, b):
    """A model's transforms and products. `a` and `b` are (l, n), in coefficient form."""
    ring = model.ring
    a_hat, b_hat = ([evaluate(row, ring) for row in x] for x in (a, b))
    products = [schoolbook(x, y, ring.q) for x, y in zip(a, b, strict=True)]
    total = (np.sum(products, axis=0) % ring.q).tolist()
    assert model.run("ntt", a).output.tolist() == a_hat
    assert model.run("intt", a_hat).output.tolist() == a.tolist()
    transformed = [evaluate(row, ring) for row in products]
    assert model.run("pwm", a_hat, b_hat).output.tolist() == transformed
    assert model.run("dot", a_hat, b_hat).output.tolist() == evaluate(total, ring)
    assert model.run("polymul", a, b_hat).output.tolist() == products
    assert model.run("matvec", a, b_hat).output.tolist() == total
