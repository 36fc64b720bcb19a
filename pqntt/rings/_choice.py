"""Which engine serves which ring."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from pqntt._checks import Int64Array
from pqntt.rings._fourier import FourierProduct
from pqntt.rings._integer import Convolution, IntegerEngine
from pqntt.rings._matrix import MAX_BITS, MatrixEngine
from pqntt.rings._parameters import Parameters
from pqntt.rings._residues import ResidueEngine
from pqntt.rings.engine import Engine
from pqntt.rings.numbers import next_prime, smallest_root

SCHOOLBOOK_DEGREE = 16  # longer blocks multiply faster through helper primes
_LEAST_FOURIER_N = 64


@lru_cache(maxsize=32)
def engine_for(parameters: Parameters) -> Engine:
    """The fastest engine that is exact for these parameters."""
    q, root, d = parameters.q, parameters.root, parameters.base_degree
    if root is not None and len(parameters.primes) > 1:
        parts = [engine_for(replace(parameters, q=p, root=root % p)) for p in parameters.primes]
        return ResidueEngine(parameters, parts)
    integer = IntegerEngine(parameters, _convolution(d, q) if d > SCHOOLBOOK_DEGREE else None)
    return (root is not None and MatrixEngine.fitting(parameters, integer)) or integer


@lru_cache(maxsize=32)
def fourier_product_for(parameters: Parameters) -> FourierProduct | None:
    """None where the engine's own product is the faster: the matrices beat several limbs."""
    if parameters.cyclic or parameters.n < _LEAST_FOURIER_N:
        return None
    product = FourierProduct.fitting(parameters.n, parameters.q)
    by_matrices = parameters.base_degree <= 2 and parameters.primes[0].bit_length() <= MAX_BITS
    return None if product.limbs > 1 and by_matrices else product


def _convolution(d: int, q: int) -> Convolution:
    """The plain product of two blocks, over the integers: cyclic, at twice the length."""
    layers = d.bit_length()
    helpers: list[Engine] = []
    prime, product = 1 << 23, 1  # primes from here on still take the fast path
    while product <= d * (q - 1) ** 2:
        prime = next_prime(prime + 1, 2 * d)
        product *= prime
        root = smallest_root(2 * d, prime)
        helpers.append(engine_for(Parameters(2 * d, prime, root, layers, cyclic=True)))
    engine = ResidueEngine(Parameters(2 * d, q, None, 0, cyclic=True), helpers)

    def padded(x: Int64Array) -> Int64Array:
        return np.concatenate([x, np.zeros_like(x)], axis=1)

    return lambda a, b: engine.multiply(padded(a), padded(b))
