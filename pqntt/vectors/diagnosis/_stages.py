"""Faults of one layer's addresses and butterflies."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from pqntt._checks import Int64Array
from pqntt.rings.engine import multiply_modulo
from pqntt.vectors.diagnosis._machine import Machine, Route, Transform, pairs
from pqntt.vectors.diagnosis._modular import commonest, inverses, places_in, quotients, times
from pqntt.vectors.diagnosis.cases import PLAIN, Fault, bits_to_choose, listed

_LATENCIES = (0, 1, 3, 8)  # butterflies that are issued before the first one's results are written


def usual_faults(machine: Machine) -> Iterator[Fault]:
    for part in machine.transforms:
        n = part.ring.n
        for layer in part.layers:
            right, distance = pairs(n, layer), n >> layer + 1
            faults = {
                "every butterfly is skipped": _skipping(n, layer, np.arange(n // 2)),
                "the upper and the lower results are swapped": _plain_route(right, right[::-1]),
                "the upper and the lower operands are swapped": _plain_route(right[::-1], right),
                "upper and lower change places, as operands and as results": _plain_route(
                    right[::-1], right[::-1]
                ),
            }
            for other in {layer - 1, layer + 1} & set(range(n.bit_length() - 1)):
                text = f"the partners lie {n >> other + 1} apart, as in layer {other}"
                faults[text] = _plain_route(pairs(n, other), pairs(n, other))
            for text, route in faults.items():
                yield from _routed(machine, part, layer, route, text)
            for by in {1, -1} - {-distance}:
                yield from _other_partners(machine, part, layer, by)
            twice = tuple(s for s in part.layers for _ in range(1 + (s == layer)))
            message = f"{part.layer_name(layer)} is run twice"
            yield machine.fault(
                replace(part, layers=twice), "stage", message, PLAIN + 4, layer=layer
            )


def solved_faults(
    machine: Machine, operands: list[Int64Array], results: Int64Array, patient: bool
) -> Iterator[Fault]:
    """Runs forward from the input and backward from the results, to the layer where they part."""
    for part in machine.transforms:
        if not (ends := machine.ends_of(part, operands, results)):
            continue
        right, implied = part.states(ends[0]), part.states_before(ends[1])
        differing = [
            np.flatnonzero(2 * (x != y).sum(axis=0) > len(x))
            for x, y in zip(right, implied, strict=True)
        ]
        for step, layer in enumerate(part.layers if patient else ()):
            yield from _other_products(machine, part, layer, right[step], implied[step + 1])
            for kept in _unchanged(part, layer, right[step][0], implied[step + 1][0]):
                yield from _some_butterflies(machine, part, step, kept, 0, 1)
        # The layers before and after a fault spread it, so it is where the fewest values differ.
        counts = [len(each) for each in differing]
        for step, count in enumerate(counts[1:]):
            if 0 < count == min(counts) <= part.ring.n // 2:
                yield from _some_butterflies(
                    machine, part, step, differing[step + 1], counts[-1], len(results)
                )


def _unchanged(
    part: Transform, layer: int, before: Int64Array, after: Int64Array
) -> Iterator[Int64Array]:
    """The indices of butterflies that leave a value as it is, which a stray seldom hides."""
    same = (before == after) | (before == times(after, 2, part.ring.q)) & part.inverse
    right = pairs(part.ring.n, layer)
    for butterfly in np.flatnonzero(same[right].any(axis=0))[:2]:
        yield right[:, butterfly]


def _routed(
    machine: Machine, part: Transform, layer: int, route: Route, text: str, **details: object
) -> Iterator[Fault]:
    """What an inverse leaves untouched depends on where it halves."""
    message = f"in {part.layer_name(layer)}, {text}"
    for halving in ("results", "end")[: 1 + (part.inverse and route.memory.min() < part.ring.n)]:
        faulty = replace(part, routes={layer: route}, halving=halving)
        yield machine.fault(faulty, "stage", message, PLAIN + 3, layer=layer, **details)


def _plain_route(reads: Int64Array, writes: Int64Array) -> Route:
    """All butterflies read before any writes; of two writes to an address, the later holds."""
    n = reads.size
    memory = np.arange(n)
    memory[writes.T.reshape(-1)] = n + np.arange(n).reshape(2, -1).T.reshape(-1)
    return Route(reads, memory, 1)


def _skipping(n: int, layer: int, butterflies: Int64Array) -> Route:
    route, untouched = (
        _plain_route(pairs(n, layer), pairs(n, layer)),
        pairs(n, layer)[:, butterflies],
    )
    route.memory[untouched] = untouched
    return route


def _moved(n: int, layer: int, by: int) -> Int64Array:
    upper, lower = pairs(n, layer)
    return np.stack([upper, (lower + by) % n])


@lru_cache(maxsize=256)
def _in_place(n: int, layer: int, by: int, latency: int) -> Route:
    """The butterflies run one after another in one memory, with the lower address off by `by`."""
    addresses = _moved(n, layer, by).T.tolist()
    memory, depths, sources = list(range(n)), [0] * (2 * n), []
    for now in range(n // 2 + latency):
        if now < n // 2:
            sources.append([memory[address] for address in addresses[now]])
            depths[n + now] = depths[n + n // 2 + now] = 1 + max(depths[x] for x in sources[-1])
        if (done := now - latency) >= 0:
            upper, lower = addresses[done]
            memory[upper], memory[lower] = n + done, n + n // 2 + done
    return Route(np.array(sources).T, np.array(memory), max(depths))


def _other_partners(machine: Machine, part: Transform, layer: int, by: int) -> Iterator[Fault]:
    n, right = part.ring.n, pairs(part.ring.n, layer)
    distance = n >> layer + 1
    moved = _moved(n, layer, by)
    wrapped = np.stack([right[0], right[1] - right[1] % distance + (right[1] + by) % distance])
    how = f"{abs(by)} too {'far' if by > 0 else 'near'}: at i + {distance + by}, not i + {distance}"
    routes = [
        (f"the partner of index i is read {how}", _plain_route(x, right)) for x in (moved, wrapped)
    ]
    routes.append((f"the lower result of index i is written {how}", _plain_route(right, moved)))
    both = [_plain_route(moved, moved), _plain_route(wrapped, wrapped)]
    both += [_in_place(n, layer, by, latency) for latency in _LATENCIES if abs(by) <= 2]
    routes += [(f"the partner of index i is {how}", route) for route in both]
    for text, route in routes:
        yield from _routed(machine, part, layer, route, text, partner=distance + by)


def _other_products(
    machine: Machine, part: Transform, layer: int, before: Int64Array, after: Int64Array
) -> Iterator[Fault]:
    """Solves each butterfly for the partner, and for the twiddle, that give its results."""
    q, n, right = part.ring.q, part.ring.n, pairs(part.ring.n, layer)
    (u, v), (x, y) = before[:, right].swapaxes(0, 1), after[:, right].swapaxes(0, 1)
    w = part.twiddles_of(layer)
    if part.inverse:
        partners, factors, products = (2 * x[0] - u[0]) % q, (u - v) % q, times(y, 2, q)
        sums_fit = times(x, 2, q) == (u + v) % q
    else:
        partners = multiply_modulo((x[0] - u[0]) % q, inverses(w, q), q)
        factors, products, sums_fit = v, (x - u) % q, (x + y) % q == times(u, 2, q)
    found = places_in(before[0], partners)
    by, count = commonest((found - right[1])[found >= 0])
    if by and count > max(n // 16, 2):
        yield from _other_partners(machine, part, layer, by)
    if not sums_fit.all():
        return
    used = quotients(products, factors, w, q)
    wrong = np.flatnonzero(used != w)
    if len(wrong) < 2:
        return
    entries = places_in(part.table, used[wrong])
    which = f"{len(wrong)} butterflies, those of the indices {listed(right[0, wrong].tolist())},"
    if (entries >= 0).all():
        text, each = (
            f"{which} use the entries {listed(entries.tolist())}",
            math.log2(len(part.table)),
        )
    elif len(before) > 1:
        text, each = f"{which} use the twiddles {listed(used[wrong].tolist())}", math.log2(q)
    elif part.inverse:
        return  # in one case, any wrong lower result fits some twiddle
    else:
        text, each = f"{which} add and subtract rightly, but a wrong product", math.log2(q)
    bits = PLAIN + bits_to_choose(len(wrong), n // 2) + each * len(wrong)
    faulty, message = replace(part, twiddles={layer: used}), f"in {part.layer_name(layer)}, {text}"
    yield machine.fault(faulty, "stage", message, bits, layer=layer)


@dataclass(frozen=True)
class _Spoiled:
    """A transform in which some results of one layer may be anything."""

    machine: Machine
    part: Transform
    step: int
    places: Int64Array

    def __call__(self, operands: list[Int64Array], results: Int64Array) -> Int64Array:
        ends = self.machine.ends_of(self.part, operands, results)
        assert ends
        state = self.part.states(ends[0])[self.step + 1]
        state[:, self.places] = self.part.states_before(ends[1])[self.step + 1][:, self.places]
        return self.machine.from_output_of(self.part, self.part(state, self.step + 1), operands)


def _some_butterflies(
    machine: Machine,
    part: Transform,
    step: int,
    places: Int64Array,
    wrong_results: int,
    cases: int,
) -> Iterator[Fault]:
    n, layer = part.ring.n, part.layers[step]
    right = pairs(n, layer)
    butterflies = np.flatnonzero(np.isin(right, places).any(axis=0))
    where, bits = f"in {part.layer_name(layer)}", bits_to_choose(len(butterflies), n // 2)
    skipping = _skipping(n, layer, butterflies)
    skips = [replace(part, routes={layer: skipping}, halving=h) for h in ("results", "end")]
    if len(butterflies) == 1:
        upper, lower = right[:, butterflies[0]].tolist()
        entry = (1 << layer) + upper // (2 * (lower - upper))
        which = f"that of indices {upper} and {lower}, with {part.entry_name(entry)}"
        kind, details = "twiddle", {"layer": layer, "entry": entry, "butterfly": [upper, lower]}
        side = "the upper output" if upper in places else "the lower output"
        skipped = f"{where}, one butterfly is skipped: {which}"
        outputs = "both outputs" if len(places) == 2 else side
        spoiled = f"{where}, one butterfly gets {outputs} wrong: {which}"
        telling = wrong_results > 1  # one wrong result may have any cause
    else:
        which = f"those of the indices {listed(right[0, butterflies].tolist())}"
        kind, details = "stage", {"layer": layer, "indices": places.tolist()}
        skipped = f"{where}, {len(butterflies)} butterflies are skipped: {which}"
        spoiled = (
            f"the runs from the input and from the dump come closest {where}, where "
            f"{len(butterflies)} butterflies are wrong: {which}"
        )
        # Run backward, a stray result spoils one output of many butterflies, in one case.
        no_stray = cases > 1 or len(places) == 2 * len(butterflies)
        telling, bits = no_stray and 2 * len(places) <= wrong_results, bits + PLAIN
    for faulty in skips[: 1 + part.inverse]:
        yield machine.fault(faulty, kind, skipped, bits + 4, **details)
    if telling:
        finding = machine.finding([part], kind, spoiled, **details)
        yield Fault(finding, _Spoiled(machine, part, step, places), bits + 2, free=len(places))
