"""A search for NTT-friendly primes that are cheap to multiply by."""

from collections.abc import Iterator
from dataclasses import dataclass

from pqntt._checks import flag, integer, power_of_two
from pqntt.arith import ShiftAdd, barrett_constants
from pqntt.rings._parameters import MAX_N, root_order

MAX_COUNT = 1000


@dataclass(frozen=True, kw_only=True)
class Prime:
    """A modulus, with the adders of the two constant multipliers in its Barrett reducer."""

    q: int
    form: str  # as a sum of powers of two
    q_adders: int
    mu_adders: int


def find_primes(
    bits: int, n: int, *, layers: int | None = None, cyclic: bool = False, count: int = 10
) -> list[Prime]:
    """Up to `count` primes of exactly `bits` bits that allow the transform, by default a full one.

    The fewest adders for a multiplication by q come first; then the fewest for mu, then the
    smallest q.

    >>> find_primes(23, 256, count=1)
    [Prime(q=8380417, form='2^23 - 2^13 + 1', q_adders=2, mu_adders=3)]
    """
    from sympy import isprime  # slow to import

    bits, count = integer("bits", bits, 2, 62), integer("count", count, 1, MAX_COUNT)
    full = power_of_two("n", n, 2, MAX_N).bit_length() - 1
    layers = full if layers is None else integer("layers", layers, 1, full)
    lowest = root_order(layers, flag("cyclic", cyclic)).bit_length() - 1
    found: list[Prime] = []
    for terms in range(1, bits // 2 + 2):
        candidates = (
            1 + (1 << top) + rest
            for top in range(max(bits - 1, lowest), bits + 1)
            for rest in _signed_digits(terms - 1, lowest, top - 2)
        )
        found += [_describe(q) for q in candidates if q.bit_length() == bits and isprime(q)]
        # A term at 2^1 can merge with the final 1, so the next round may still hold a tie.
        if sum(prime.q_adders <= terms - (lowest == 1) for prime in found) >= count:
            break
    return sorted(found, key=lambda p: (p.q_adders, p.mu_adders, p.q))[:count]


def _signed_digits(terms: int, low: int, high: int) -> Iterator[int]:
    """Every sum of so many terms +-2^i with i in [low, high], no two of them neighbours."""
    if not terms:
        yield 0
        return
    for top in range(low, high + 1):
        for rest in _signed_digits(terms - 1, low, top - 2):
            yield rest + (1 << top)
            yield rest - (1 << top)


def _describe(q: int) -> Prime:
    times_q, times_mu = ShiftAdd(q), ShiftAdd(barrett_constants(q)[1])
    form = " ".join(
        f"{'+' if sign > 0 else '-'} {f'2^{shift}' if shift else 1}"
        for sign, shift in times_q.terms
    )
    return Prime(q=q, form=form[2:], q_adders=times_q.adders, mu_adders=times_mu.adders)
