"""Barrett reduction."""

from typing import Any

from pqntt.arith import _circuits
from pqntt.arith._circuits import Value
from pqntt.arith._operands import evaluate, in_range, modulus


def barrett_constants(q: int) -> tuple[int, int]:
    """(k, mu) of `barrett_reduce`: k = ceil(log2 q) and mu = floor(4^k / q).

    >>> barrett_constants(3329)
    (12, 5039)
    """
    return _circuits.barrett_constants(modulus(q))


def barrett_reduce(x: Any, q: int) -> Value:
    """x mod q by dam2024, Algorithm 1: [0, q^2) -> [0, q).

    >>> barrett_reduce(2833 * 3282, 3329)
    9
    """
    q = modulus(q)
    k, _ = _circuits.barrett_constants(q)
    return evaluate(_circuits.barrett(q), 2 * k + 1, x=in_range("x", x, 0, q * q - 1))
