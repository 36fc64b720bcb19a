"""Find a factor and an order that turn expected values into a dump's.

Both are (cases, size) in [0, q). The search works on one case, and each result is then verified on
all of them.
"""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pqntt._checks import Int64Array
from pqntt.rings.engine import multiply_modulo
from pqntt.vectors.diagnosis._modular import places_in, times
from pqntt.vectors.layouts.orders import Bits, indices

_MOST_SCALES, _MOST_ORDERS, _MOST_STEPS = 16, 32, 2000  # only very regular data comes near these


class Fit(NamedTuple):
    """dump[:, position] = scale * expected[:, order[position]]."""

    scale: int
    bits: Bits | None  # None: the order is no permutation of index bits
    order: Int64Array


def scales(expected: Int64Array, dump: Int64Array, q: int, likely: list[int]) -> list[int]:
    """The factors that make one case's two multisets equal; those in `likely` first."""
    found = list(likely)
    pivot = next((x for x in dump.tolist() if math.gcd(x, q) == 1), None)
    if pivot is not None and np.count_nonzero(dump) > 1:  # any one value is some multiple
        # Some expected value became the pivot. Sums do not depend on order, and weed out the rest.
        inverses = powers = np.unique(times(expected, pow(pivot, -1, q), q))
        ours, theirs = expected, dump
        for _ in range(3):
            keep = times(powers, sum(theirs.tolist()) % q, q) == sum(ours.tolist()) % q
            inverses, powers = inverses[keep], multiply_modulo(powers[keep], inverses[keep], q)
            ours, theirs = multiply_modulo(ours, expected, q), multiply_modulo(theirs, dump, q)
        found += [pow(x, -1, q) for x in inverses[:_MOST_SCALES].tolist() if math.gcd(x, q) == 1]
        for x, y in itertools.islice(zip(expected[dump != 0], dump[dump != 0], strict=True), 1):
            found += [int(y) * pow(int(x), -1, q) % q] if math.gcd(x, q) == 1 else []
    wanted = np.sort(dump)
    usable = (scale for scale in dict.fromkeys(found) if math.gcd(scale, q) == 1)
    return [s for s in usable if np.array_equal(np.sort(times(expected, s, q)), wanted)]


def fit_bits(
    expected: Int64Array,
    dump: Int64Array,
    q: int,
    probe: int,
    factors: list[int],
    likely: dict[Bits, Int64Array],
) -> Fit | None:
    """The first fit with one of `factors`: in a `likely` order, or else any order of index bits."""
    rows = {scale: times(expected[probe], scale, q) for scale in factors}
    known = ((scale, bits) for bits in likely for scale in factors)
    searched = (
        (scale, bits)
        for scale in (factors if len(dump[probe]).bit_count() == 1 else ())
        for bits in itertools.islice(_bit_orders(rows[scale], dump[probe]), _MOST_ORDERS)
    )
    for scale, bits in itertools.chain(known, searched):
        order = likely[bits] if bits in likely else indices(bits)
        if np.array_equal(rows[scale][order], dump[probe]) and np.array_equal(
            times(expected[:, order], scale, q), dump
        ):
            return Fit(scale, bits, order)
    return None


def fit_roughly(expected: Int64Array, dump: Int64Array, q: int, factors: list[int]) -> Fit | None:
    """For one case: the order of index bits on which most of its values agree."""
    for scale in factors:
        if (bits := voted_bits(places_in(times(expected, scale, q), dump))) is not None:
            return Fit(scale, bits, indices(bits))
    return None


def voted_bits(found: Int64Array, quorum: float = 0.5) -> Bits | None:
    """`found` has the index of the value at each position, or -1."""
    positions, width = np.flatnonzero(found >= 0), len(found).bit_length() - 1
    if not width or len(positions) < quorum * len(found):
        return None
    theirs, ours = (
        2 * (x[:, None] >> np.arange(width) & 1) - 1 for x in (positions, found[positions])
    )
    agreement = theirs.T @ ours  # [position bit, index bit]; negative where inverted
    chosen = np.abs(agreement).argmax(axis=1).tolist()
    if len(set(chosen)) < width:
        return None
    return tuple((bit, bool(agreement[at, bit] < 0)) for at, bit in enumerate(chosen))


def fit_any_order(
    expected: Int64Array, dump: Int64Array, q: int, factors: list[int], usual: Int64Array
) -> Fit | None:
    """A fit with any one order for all cases. Values that are in their `usual` place stay there."""
    for scale in factors:
        scaled = times(expected[:, usual], scale, q)
        moved = np.flatnonzero((scaled != dump).any(axis=0))
        order = np.arange(len(usual))
        order[moved[np.lexsort(dump[:, moved])]] = moved[np.lexsort(scaled[:, moved])]
        if np.array_equal(scaled[:, order], dump):
            return Fit(scale, None, usual[order])
    return None


def _bit_orders(expected: Int64Array, dump: Int64Array) -> Iterator[Bits]:
    """Settle the index at position 0, then the index bit behind each position bit in turn."""
    width, steps = len(dump).bit_length() - 1, itertools.count()

    def extend(order: Int64Array, chosen: list[int]) -> Iterator[list[int]]:
        if len(chosen) == width:
            yield chosen
        for bit in range(width):
            if bit in chosen or next(steps) > _MOST_STEPS:
                continue
            more = order ^ (1 << bit)
            if np.array_equal(expected[more], dump[len(order) : 2 * len(order)]):
                yield from extend(np.concatenate([order, more]), [*chosen, bit])

    for first in np.flatnonzero(expected == dump[0]).tolist()[:_MOST_STEPS]:
        for chosen in extend(np.array([first]), []):
            yield tuple((bit, bool(first >> bit & 1)) for bit in chosen)
