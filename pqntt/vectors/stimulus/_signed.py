"""Directed cases for a core that takes signed operands: their extremes, and sums that grow."""

import itertools
from collections.abc import Iterator

import numpy as np

from pqntt._checks import Int64Array
from pqntt.rings import Ring
from pqntt.rings.batches import residues
from pqntt.rings.engine import multiply_modulo
from pqntt.rings.numbers import dtype_for
from pqntt.vectors.stimulus.cases import Case
from pqntt.vectors.tasks import Task


def signed_cases(task: Task, scales: list[int]) -> list[Case]:
    """The extremes are those of the stored numbers, so each operand's scale is undone."""
    q, ports = task.ring.q, task.ports[:-1]
    inverses = [np.array([pow(scale, -1, q)]) for scale in scales]
    cases = []
    for label, rows in _patterns(task):
        values = [
            multiply_modulo(residues(row, q), x, q) for row, x in zip(rows, inverses, strict=True)
        ]
        cases.append(Case(label, [np.tile(row, (ports[0].items, 1)) for row in values]))
    return cases


def _patterns(task: Task) -> Iterator[tuple[str, list[Int64Array]]]:
    ring, count, size = task.ring, len(task.ports) - 1, task.ports[0].size
    top = np.full(size, (ring.q - 1) // 2)
    yield "all +(q - 1) / 2", [top] * count
    yield "all -(q - 1) / 2", [-top] * count
    for signs in itertools.product((1, -1), repeat=count):
        if len(set(signs)) > 1:
            marks = " ".join("+" if sign > 0 else "-" for sign in signs)
            yield f"extremes with the signs {marks}", [sign * top for sign in signs]
    if task.op not in ("ntt", "intt", "polymul", "matvec", "multiply", "muladd"):
        return
    # In the layer that pairs by this bit, every difference is extreme; in the others, every sum.
    for bit in range(size.bit_length() - 1):
        signs_by_bit = 1 - 2 * (np.arange(size) >> bit & 1)
        yield f"extremes with the sign of index bit {bit}", [signs_by_bit * top] * count
    if task.op != "intt" and ring.layers:
        for sign, way in (1, "up"), (-1, "down"):
            yield f"a sum that goes {way} in every layer", [sign * _growing(ring)] * count


def _growing(ring: Ring) -> Int64Array:
    """Each forward layer adds a product of (q - 1) / 2 to coefficient 0, which starts as that."""
    q, half, twiddles = ring.q, (ring.q - 1) // 2, ring.twiddles().tolist()
    a = np.zeros(ring.n, dtype=dtype_for(q))
    a[0] = half
    for layer in range(ring.layers):
        a[ring.n >> layer + 1] = half * pow(twiddles[1 << layer], -1, q) % q
    return a
