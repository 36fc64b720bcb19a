"""Faults on the way out: right results with a stuck bit, or in the wrong places."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pqntt._checks import Int64Array
from pqntt.rings.batches import residues
from pqntt.vectors.diagnosis._conventions import Conventions
from pqntt.vectors.diagnosis._fitting import Fit, fit_any_order
from pqntt.vectors.diagnosis._modular import commonest
from pqntt.vectors.diagnosis.cases import PLAIN, Cases, Cause, bits_to_choose
from pqntt.vectors.diagnosis.findings import Finding
from pqntt.vectors.layouts.codec import Codec, widened
from pqntt.vectors.layouts.layout import CHOICES
from pqntt.vectors.tasks import OUTPUT, Array

_SHOWN = 5
_MOST_LANES = 16


def stuck_bits(cases: Cases) -> Iterator[Cause]:
    """In all values, or in those of one lane."""
    codec = cases.codec
    flips = _patterns(cases.numbers, codec) ^ _patterns(cases.due, codec)
    single = (flips != 0) & (flips & flips - 1 == 0)
    flip, count = commonest(flips[single])
    if count < 2:
        return
    bit, hit = flip.bit_length() - 1, flips == flip
    value = commonest(_patterns(cases.numbers, codec)[hit] >> bit & 1)[0]
    positions, lanes = np.argwhere(hit)[:, 1], 1
    while lanes <= min(_MOST_LANES, codec.port.size):
        lane = commonest(positions % lanes)[0]
        yield _stuck(bit, value, lane, lanes)
        lanes *= 2


def _patterns(numbers: Array, codec: Codec) -> Array:
    if not codec.signed:
        return numbers
    patterns: Array = widened(numbers, codec.value_bits) & (1 << codec.value_bits) - 1
    return patterns


def _stuck(bit: int, value: int, lane: int, lanes: int) -> Cause:
    def predict(cases: Cases) -> Int64Array:
        words = widened(_patterns(cases.due, cases.codec), bit + 1).copy()
        chosen = words[:, lane::lanes]
        chosen[...] = chosen | 1 << bit if value else chosen & ~(1 << bit)
        return residues(cases.codec.numbers(words), cases.task.ring.q)

    message, details = f"bit {bit} of the output is stuck at {value}", {"bit": bit, "value": value}
    if lanes > 1:
        message += f" in one lane: at the positions {lane}, {lane + lanes}, {lane + 2 * lanes} ..."
        details |= {"lane": lane, "lanes": lanes}
    finding = Finding("stuck-bit", message, details=details)
    return Cause((finding,), predict, PLAIN + 2 * math.log2(lanes), unreduced=True)


def shuffles(conventions: Conventions) -> Iterator[Cause]:
    """Orders that are no permutation of index bits."""
    cases = conventions.cases
    codec, q, size = cases.codec, cases.task.ring.q, cases.codec.port.size
    probe = cases.telling[0]
    factors = conventions.factors(cases.expected[probe], cases.dump[probe])
    for message, options, order in _known_shuffles(codec):
        finding = Finding("order", message, options, {"indices": order.tolist()})
        for scale in factors[:2] or [codec.scale]:
            yield conventions.shuffled(Fit(scale, None, order), finding, PLAIN)
    if cases.wrong[probe].sum() == 2:
        yield _swap(cases, *np.flatnonzero(cases.wrong[probe]).tolist())
    if fit := fit_any_order(cases.expected, cases.dump, q, factors, codec.order):
        moved = np.flatnonzero(fit.order != codec.order)
        some = ", ".join(f"{p} has index {fit.order[p]}" for p in moved[:_SHOWN])
        message = f"right values, {len(moved)} of them in other places: position {some}"
        if len(moved) == 2:
            message = "outputs {} and {} are swapped".format(*sorted(codec.order[moved].tolist()))
        finding = Finding("order", message, details={"indices": fit.order.tolist()})
        bits = 1 + bits_to_choose(len(moved), size) + math.lgamma(len(moved) + 1) / math.log(2)
        if len(moved):
            # That the values are right is the more modest claim, beside a long list of twiddles.
            yield conventions.shuffled(fit, finding, min(bits, 12 * PLAIN))


def _swap(cases: Cases, first: int, second: int) -> Cause:
    """In any of the cases; it may well be in one alone."""

    def predict(cases: Cases) -> Int64Array:
        due = residues(cases.due, cases.task.ring.q).copy()
        rows = np.flatnonzero(cases.wrong[:, first])[:, None]
        due[rows, [first, second]] = due[rows, [second, first]]
        return due

    order = cases.codec.order.copy()
    order[[first, second]] = order[[second, first]]
    message = "outputs {} and {} are swapped".format(*sorted(order[[first, second]].tolist()))
    finding = Finding("order", f"{message} in some cases", details={"indices": order.tolist()})
    if len(cases.expected) == 1:
        finding = replace(finding, message=message)
    return Cause((finding,), predict, 3 + bits_to_choose(2, len(order)))


def _known_shuffles(codec: Codec) -> Iterator[tuple[str, tuple[str, ...], Int64Array]]:
    size, layout = codec.port.size, codec.layout
    if size < 8 or size & size - 1 or codec.as_bytes:
        return
    gray = np.arange(size) ^ np.arange(size) >> 1
    yield "right values in Gray code: position i holds index i ^ (i >> 1)", (), codec.order[gray]
    message = "right values in Gray code: index i is at position i ^ (i >> 1)"
    yield message, (), codec.order[np.argsort(gray)]
    counts = [layout.banks] if layout.banks > 1 else [2, 4, 8, 16]
    for banks in (count for count in counts if count * layout.per_word <= size):
        for bank_by in CHOICES["bank_by"]:
            other = Codec(replace(layout, banks=banks, bank_by=bank_by), codec.ring, codec.port)
            order = np.empty_like(codec.order)
            order[codec.places.reshape(-1)] = codec.order[other.places.reshape(-1)]
            if layout.banks > 1:
                message = f"right values, but a position's bank is chosen by {bank_by}"
                yield message, (f"--bank-by {OUTPUT}={bank_by}",), order
            else:
                message = f"right values, as {banks} banks by {bank_by}, one after another"
                yield f"{message}; each bank needs a file of its own", (), order
