"""The number theory that a ring needs. sympy has all of it, but takes most of a second to load."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from pqntt._checks import Int64Array
from pqntt.arith.circuits import Value
from pqntt.arith.operands import MAX_MODULUS

# These bases make Miller-Rabin exact below 2^64 (Sorenson and Webster, Math. Comp. 86, 2017).
_WITNESSES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)


def dtype_for(q: int) -> Any:
    """Past `MAX_MODULUS` a sum of two residues outgrows int64, so they are Python integers."""
    return np.int64 if q <= MAX_MODULUS else object


def two_adicity(x: int) -> int:
    """The largest k for which 2^k divides x > 0."""
    return (x & -x).bit_length() - 1


def is_prime(q: int) -> bool:
    """Whether q is prime, for q below 2^64."""
    if q < 2 or any(q % base == 0 for base in _WITNESSES):
        return q in _WITNESSES
    twos = two_adicity(q - 1)
    odd = (q - 1) >> twos
    return all(
        pow(base, odd, q) == 1 or any(pow(base, odd << i, q) == q - 1 for i in range(twos))
        for base in _WITNESSES
    )


def next_prime(start: int, step: int) -> int:
    """The smallest prime from `start` on that is 1 modulo `step`."""
    q = start + (1 - start) % step
    while not is_prime(q):
        q += step
    return q


def powers(base: int, count: int, q: int) -> list[int]:
    """base^0 ... base^(count - 1) mod q."""
    values = [1] * count
    for i in range(1, count):
        values[i] = values[i - 1] * base % q
    return values


def smallest_root(order: int, q: int) -> int:
    """The smallest root of unity of exactly this order, a power of two that divides q - 1."""
    non_residue = next(x for x in range(2, q) if pow(x, (q - 1) // 2, q) == q - 1)
    root = pow(non_residue, (q - 1) // order, q)
    return min(powers(root, order, q)[1::2])  # the odd powers are all the roots of this order


def chinese_remainder(residues: Sequence[Value], primes: Sequence[int]) -> Value:
    """The least value with these residues. Arrays must have dtype object."""
    q = math.prod(primes)
    weights = (q // p * pow(q // p, -1, p) for p in primes)
    return sum(x * weight for x, weight in zip(residues, weights, strict=True)) % q


def bit_reversal(bits: int) -> Int64Array:
    """Entry i is i with its `bits` bits in reverse order."""
    order = np.zeros(1, dtype=np.int64)
    for _ in range(bits):
        order = np.concatenate([2 * order, 2 * order + 1])
    return order
