"""Operands: seeded random ones, and directed ones that drive the arithmetic to its edges."""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from pqntt._checks import Int64Array
from pqntt.arith import auditing, barrett
from pqntt.arith.operands import MAX_MODULUS
from pqntt.arith.reducer import Reducer
from pqntt.models.operations import OPERATIONS
from pqntt.rings import Ring, textbook
from pqntt.rings.engine import multiply_modulo
from pqntt.rings.numbers import dtype_for
from pqntt.rings.randomness import random_residues
from pqntt.vectors.instructions import INSTRUCTIONS, directed_operands
from pqntt.vectors.layouts.codec import narrowed, widened
from pqntt.vectors.tasks import Array, Port, Task

BLOCK = 1 << 16  # values of one operand that are drawn at once
_SEARCH = 1 << 18  # products tried for the worst operands of one layer

_Named: TypeAlias = tuple[str, list[Int64Array]]  # a label, and the first operands


class Case(NamedTuple):
    label: str
    operands: list[Array]  # each (items, size)


def random_blocks(task: Task, seed: int) -> Iterator[list[Array]]:
    """Endless random cases. A case depends on the seed and its number, and not on the count."""
    first = task.ports[0]
    shape = (max(BLOCK // (first.items * first.size), 1), first.items, first.size)
    for block in itertools.count():
        yield [_random(task, seed, port, f"{port.role}/{block}", shape) for port in task.ports[:-1]]


def _random(task: Task, seed: int, port: Port, label: str, shape: tuple[int, ...]) -> Array:
    if port.span is None:
        return random_residues(seed, label, shape, task.ring.q)
    low, high = port.span
    limbs = range((high - low).bit_length() // 60 + 2)
    parts = (random_residues(seed, f"{label}/{i}", shape, 1 << 60) for i in limbs)
    number = sum(part.astype(object) << 60 * i for i, part in enumerate(parts))
    return narrowed(np.asarray(number) % (high - low + 1) + low)


def directed_cases(task: Task) -> list[Case]:
    """The same for any seed. Those most likely to find a fault come first."""
    if task.op == "reduce":
        inputs = _reducer_inputs(task.circuit)
        return [Case(k, [narrowed(np.array([[x]], dtype=object))]) for x, k in inputs.items()]
    if task.op not in OPERATIONS:
        if task.op in INSTRUCTIONS:
            units = directed_operands(task.op)
        else:
            units = _unit_cases(task.op, task.ring.q, len(task.ports) - 1)
        return [
            Case(label, [narrowed(np.array([[x]], dtype=object)) for x in row])
            for row, label in units.items()
        ]
    ring, ports = task.ring, task.ports[:-1]
    cases = []
    for label, rows in _polynomial_cases(task):
        filler = [random_residues(0, f"{label}/{p.role}", (ring.n,), ring.q) for p in ports]
        rows = [*rows, *filler[len(rows) :]]
        cases.append(Case(label, [np.tile(row, (task.terms, 1)) for row in rows]))
    if task.terms > 1:
        a, b = (random_residues(0, role, (task.terms, ring.n), ring.q) for role in "ab")
        a[1::2], b[1::2] = -a[:-1:2] % ring.q, b[:-1:2]
        cases.insert(0, Case("terms that cancel", [a, b]))
    return cases


def _polynomial_cases(task: Task) -> Iterator[_Named]:
    """The first operands of each case; any others are left to chance."""
    ring, op, count = task.ring, task.op, len(task.ports) - 1
    n, q = ring.n, ring.q
    one, top = np.eye(1, n, dtype=dtype_for(q))[0], np.full(n, q - 1, dtype=dtype_for(q))
    x = random_residues(0, "sums", (n,), q - 1) + 1

    def entering(hats: list[Int64Array]) -> list[Int64Array]:
        """The operands that reach the point-wise multiplication as these."""
        pairs = zip(task.ports, hats, strict=False)
        return [ring.intt(hat) if port.layers is None else hat for port, hat in pairs]

    transforms = bool(ring.layers) and op not in ("add", "sub", "mul", "mac")
    if op in ("add", "sub"):
        yield "sums equal q", [x, q - x]
        yield "equal operands", [x, x]
    elif count > 1:
        d = ring.base_degree if transforms else 1
        if worst := _worst_pairs(q):
            pairs = np.resize(np.repeat(worst, d, axis=0), (n, 2)).T
            yield "worst remainders", entering(list(pairs)) if transforms else list(pairs)
        if worst and op in ("multiply", "muladd"):  # a schoolbook array has no transform
            small, large = np.array(auditing.worst_products(barrett.axmr(q))).T
            yield "worst remainders, small factor", [np.resize(large, n), one * small[0] % q]
        if count == 3:
            yield "sums equal q", [x, one if op == "muladd" else x**0, q - x]
        elif transforms and d > 1:
            yield "sums equal q", entering([np.where(np.arange(n) % 2, q - x[0], x[0]), x**0])
    yield "all q - 1", [top] * count
    yield "zeros", [0 * one] * count
    yield "impulse at 0", [one]
    yield "impulse at n - 1", [one[::-1] * (q - 1)] * count
    if transforms and op not in ("pwm", "dot"):
        yield from _layer_cases(ring, inverse=op == "intt")


def _layer_cases(ring: Ring, inverse: bool) -> Iterator[_Named]:
    """Inputs that arrive at one layer's butterflies as chosen. The last layer hides the least."""
    q, twiddles, inverses = ring.q, ring.twiddles(), ring.twiddles(inverse=True)

    def worst_remainders(w: Int64Array, zero: Int64Array, layer: int) -> Iterator[_Named]:
        worst, name = _worst_factors(barrett.truncated_barrett(q), w) + zero, f"layer {layer}"
        if inverse:  # the standards multiply v - u by w, and do not halve on the way
            # An unreduced product shows in the next layer's subtractor, if its partner there is 0.
            if zero.shape[1] > 1:
                worst *= np.indices(zero.shape).sum(axis=0) % 2
            unhalved = np.array([pow(2, layer + 1 - ring.layers, q)])
            scaled = multiply_modulo(worst, unhalved, q)
            yield f"worst remainders in {name}", rewind(zero, scaled, layer)
            yield f"worst remainders in {name}, when halving", rewind(zero, worst, layer)
        else:  # an unreduced product gets past the adder only beside q - 1, or beside 0
            yield f"worst remainders in {name}, added to q - 1", rewind(zero + q - 1, worst, layer)
            yield f"worst remainders in {name}, taken from 0", rewind(zero, worst, layer)

    def rewind(u: Int64Array, v: Int64Array, layer: int) -> list[Int64Array]:
        state = np.stack(np.broadcast_arrays(u, v), axis=1).reshape(1, ring.n)
        for s in range(layer + 1, ring.layers) if inverse else reversed(range(layer)):
            if inverse:
                state = textbook.ntt_layer(state, s, twiddles, q)
            else:
                state = textbook.intt_layer(state, s, inverses, q, halved=True)
        return [state[0]]

    for layer in range(ring.layers) if inverse else reversed(range(ring.layers)):
        shape = (1 << layer, ring.n >> layer + 1)
        zero, name = np.zeros(shape, dtype=dtype_for(q)), f"layer {layer}"
        x = random_residues(0, name, shape, q - 1) + 1
        w = (q - inverses if inverse else twiddles)[1 << layer : 2 << layer, None]
        if q <= MAX_MODULUS:
            yield from worst_remainders(w, zero, layer)
        t = x if inverse else multiply_modulo(x, w, q)
        alternate = np.arange(x.size).reshape(shape) % 2
        yield f"sums equal q in {name}", rewind(np.where(alternate, t, q - t), x, layer)


def _worst_factors(reducer: Reducer, twiddles: Int64Array) -> Int64Array:
    """For each twiddle, the value near q whose product with it leaves the greatest remainder."""
    budget = _SEARCH if reducer.bits <= 63 else _SEARCH >> 6
    tried = reducer.q - 1 - np.arange(min(max(budget // len(twiddles), 1), reducer.q))
    remainders = reducer.remainder(widened(twiddles, reducer.bits - 1) * tried)
    worst: Int64Array = tried[remainders.argmax(axis=1)][:, None]
    return worst


def _worst_pairs(q: int) -> list[tuple[int, int]]:
    """Factors that strain each kind of reducer, in both orders. None past the reducers' limit."""
    if q > MAX_MODULUS:
        return []
    reducers = barrett.truncated_barrett(q), barrett.axmr(q), barrett.barrett(q)
    pairs = [
        pair for rank in zip(*map(auditing.worst_products, reducers), strict=True) for pair in rank
    ]
    return [(a % q, b % q) for pair in pairs for a, b in (pair[::-1], pair)]


def _unit_cases(op: str, q: int, count: int) -> dict[tuple[int, ...], str]:
    cases: dict[tuple[int, ...], str] = {}
    for x, y in _worst_pairs(q) if op not in ("modadd", "modsub") else ():
        rows: dict[str, list[tuple[int, ...]]] = {"modmul": [(x, y)]}
        rows["butterfly-ct"] = [(q - 1, x, y), (0, x, y)]
        cases |= dict.fromkeys(rows.get(op, [(x, 0, y), (0, x, y)]), "worst remainder")
    for x in 1, q // 3, q - 1:
        cases[(x, -x % q, 1)[:count]] = "sum equals q"
        cases[(x, x, 1)[:count]] = "equal operands"
    for row in itertools.product(sorted({0, 1, q // 2, q - 1}), repeat=count):
        cases.setdefault(row, "edges")
    return cases


def _reducer_inputs(circuit: Reducer) -> dict[int, str]:
    q, (low, high) = circuit.q, circuit.inputs
    inputs = dict.fromkeys(map(math.prod, auditing.worst_products(circuit)), "worst product")
    inputs |= dict.fromkeys(circuit.extremes(low, high)[::-1], "worst remainder")
    multiples = [
        m * q + step for m in (0, 1, -1, 2, low // q + 1, high // q) for step in (0, -1, 1)
    ]
    for x in low, high, (q - 1) ** 2, *multiples:
        inputs.setdefault(x, "edges")
    return {x: label for x, label in inputs.items() if low <= x <= high}
