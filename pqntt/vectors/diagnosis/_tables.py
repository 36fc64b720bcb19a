"""Faults of the twiddles and the gammas: in one entry, in one layer, or in the whole table."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from pqntt._checks import Int64Array
from pqntt.rings import Ring
from pqntt.rings.engine import multiply_modulo
from pqntt.rings.numbers import bit_reversal
from pqntt.vectors.diagnosis._machine import Machine, Product, Transform
from pqntt.vectors.diagnosis._modular import (
    common_ratio,
    commonest,
    inverses,
    places_in,
    quotients,
    times,
)
from pqntt.vectors.diagnosis.cases import PLAIN, Fault, bits_to_choose, listed
from pqntt.vectors.layouts.scales import default_r_bits, scale_name

_LAGS = (1, 2, 3, 4, 6, 8, 16, -1, -2, -4)  # in butterflies: clocks times lanes


class Change(NamedTuple):
    """A rule that turns the right table into a wrong one."""

    text: str
    table: Int64Array
    details: dict[str, Any]
    bits: float = PLAIN


def usual_faults(machine: Machine) -> Iterator[Fault]:
    """Those that need no solving, so that stray values cannot hide them."""
    for part in machine.transforms:
        tried: set[tuple[int, ...]] = set()
        for change in _usual_changes(part):
            yield from _whole_or_one_layer(machine, part, change, tried)
        yield from _stale_registers(machine, part)
    if machine.forward and machine.inverse:  # one ROM often serves both directions
        yield from _shared_table(machine, machine.forward, machine.inverse)
    if machine.product and machine.product.ring.base_degree > 1:
        for change in _usual_gammas(machine.product):
            yield _gamma_fault(machine, machine.product, change)


def solved_faults(
    machine: Machine, operands: list[Int64Array], results: Int64Array, patient: bool
) -> Iterator[Fault]:
    """Finds the table that gives these results; if `patient`, also beside a stray value."""
    wrong_values = int((machine(operands) != results).sum())
    for part in machine.transforms:
        ends = machine.ends_of(part, operands, results)
        if ends and (used := _solve_twiddles(part, *ends)) is not None:
            yield from _described_twiddles(machine, part, used, wrong_values)
        for voted in _voted_twiddles(part, *ends) if ends and patient else ():
            yield from _described_twiddles(machine, part, voted, wrong_values)
    if machine.product and machine.product.ring.base_degree > 1:
        yield from _solved_gammas(machine, machine.product, operands, results)


# Rules


def _scaled(ring: Ring, table: Int64Array, factor: int, noun: str, bits: float = PLAIN) -> Change:
    q, r_bits = ring.q, default_r_bits(ring.q)
    name, details = scale_name(factor, ring.n, q, r_bits, ring.layers), {"scale": factor}
    if name == "-1":
        text = f"every {noun} has the wrong sign"
    else:
        named = "" if name == str(factor) else f"{name} = "
        text = f"every {noun} is times {named}{factor}" + f" (R = 2^{r_bits})" * ("R" in name)
    return Change(text, times(table, factor, q), details | {"name": name}, bits)


def _usual_factors(q: int) -> list[int]:
    r = (1 << default_r_bits(q)) % q
    return [q - 1, r, pow(r, -1, q), 2, (q + 1) // 2]


def _mirror(layers: int) -> Int64Array:
    """Each layer's entries in reverse. Inverse entry k is minus forward entry mirror[k]."""
    return np.concatenate(
        [[0], *(np.arange((2 << s) - 1, (1 << s) - 1, -1) for s in range(layers))]
    )


def _shifted(part: Transform, by: int, beyond: Int64Array) -> Iterator[Change]:
    """`beyond` has the twiddle of each entry whose address then lies outside the table."""
    ring, entries = part.ring, np.arange(len(part.table))
    step = f"{'+' if by > 0 else '-'} {abs(by)}"
    amount = f"{abs(by)} too {'high' if by > 0 else 'low'}"
    text, details = f"group k uses entry k {step}: the index is {amount}", {"by": by}
    outside = (entries + by < 1) | (entries + by >= len(entries))
    yield Change(text, np.where(outside, beyond, np.roll(part.table, -by)), details)
    layer_start = 1 << np.log2(entries.clip(min=1)).astype(np.int64)
    wrapped = layer_start + (entries + by) % layer_start
    yield Change(f"{text}, and wraps within a layer", part.table[wrapped], details, PLAIN + 1)
    if part.inverse and not ring.cyclic:
        addresses = _mirror(ring.layers) + by
        outside = (addresses < 1) | (addresses >= len(entries))
        table = np.where(outside, beyond, -ring.twiddles()[addresses % len(entries)] % ring.q)
        text = f"the index into the forward table, which is read downward, is {amount}"
        yield Change(text, table, details)


def _usual_changes(part: Transform) -> Iterator[Change]:
    ring, table = part.ring, part.table
    for factor in _usual_factors(ring.q):
        yield _scaled(ring, table, factor, "twiddle")
    for by in 1, -1:
        for entry_0 in (1, 0, ring.q - 1)[: 2 + part.inverse]:
            yield from _shifted(part, by, np.full_like(table, entry_0))
    reversal, mirror = bit_reversal(ring.layers), _mirror(ring.layers)
    within = np.concatenate([[0], *((1 << s) + bit_reversal(s) for s in range(ring.layers))])
    forward = ring.twiddles()
    orders = {
        "the table is in natural order: entry k is the root to the power of k": table[reversal],
        "the groups of a layer take their twiddles in bit-reversed order": table[within],
        "the groups of a layer take their twiddles in reverse order": table[mirror],
        "the twiddles are those of the other direction": ring.twiddles(inverse=not part.inverse),
        "the table is read from its other end": np.roll(table[::-1], 1),
        "the table, with its entry 0, is in reverse": table[::-1],
    }
    if part.inverse:
        natural = -forward[reversal][mirror] % ring.q
        orders["the forward table, which is read downward, is in natural order"] = natural
        orders["the twiddles are minus the forward ones, but read upward"] = -forward % ring.q
    for text, reordered in orders.items():
        yield Change(text, reordered, {})
    first = np.concatenate([[0], *(np.full(1 << s, 1 << s) for s in range(ring.layers))])
    for stuck in first, mirror[first]:
        yield Change(
            "the index does not count: the groups of a layer share a twiddle", table[stuck], {}
        )
    odd = np.arange(len(table)) % 2 == 1
    yield Change(
        "every second twiddle has the wrong sign", np.where(odd, -table % ring.q, table), {}
    )


def _whole_or_one_layer(
    machine: Machine, part: Transform, change: Change, tried: set[tuple[int, ...]] | None = None
) -> Iterator[Fault]:
    """Tables that are among those `tried` are left out, and the others added to them."""
    tried = set() if tried is None else tried
    differing = [s for s in part.layers if (change.table != part.table)[1 << s : 2 << s].any()]
    for layer in [None] * (len(differing) > 1) + differing:
        table, span = (
            part.table.copy(),
            slice(1, None) if layer is None else slice(1 << layer, 2 << layer),
        )
        table[span] = change.table[span]
        if (key := tuple(table.tolist())) in tried:
            continue
        tried.add(key)
        faulty = replace(part, table=table)
        if layer is None:
            yield machine.fault(faulty, "table", change.text, change.bits, **change.details)
            continue
        if np.count_nonzero(table != part.table) == 1:
            yield _one_entry(machine, part, table)
        if layer or change.details:  # the first layer has one twiddle, which no order describes
            message, bits = f"in {part.layer_name(layer)}, {change.text}", change.bits + 3
            yield machine.fault(faulty, "stage", message, bits, layer=layer, **change.details)


def _shared_table(machine: Machine, forward: Transform, inverse: Transform) -> Iterator[Fault]:
    """The inverse reads the faulty forward table downward, or has a table with the same fault."""
    ring = forward.ring
    theirs = [(change.text, change.table) for change in _usual_changes(inverse)]
    for change in _usual_changes(forward):
        tables = [table for text, table in theirs if text == change.text]
        for table in -change.table[_mirror(ring.layers)] % ring.q, *tables:
            parts = replace(forward, table=change.table), replace(inverse, table=table)
            finding = machine.finding([*parts], "table", change.text, **change.details)
            yield Fault(finding, _Runs([machine.having(*parts)]))


@dataclass(frozen=True)
class _Runs:
    """Of several machines, the one that fits each case best."""

    machines: list[Machine]

    def __call__(self, operands: list[Int64Array], results: Int64Array) -> Int64Array:
        runs = np.stack([machine(operands) for machine in self.machines])
        best: Int64Array = runs[(runs != results).sum(axis=2).argmin(axis=0), range(len(results))]
        return best


def _stale_registers(machine: Machine, part: Transform) -> Iterator[Fault]:
    """Butterflies run one after another, group by group, and get the twiddle of another."""
    right = np.stack([part.twiddles_of(layer) for layer in part.layers])
    for lag in (lag for lag in _LAGS if abs(lag) < right.shape[1]):
        whose = f"the butterfly {abs(lag)} {'before' if lag > 0 else 'after'} it"
        state = "stale" if lag > 0 else "loaded too early"
        text = f"the twiddle register is {state}: each butterfly gets the twiddle of {whose}"
        carried = np.roll(right, lag)
        # At the start it holds the end of the last run, or what a reset left there.
        starts = [carried.copy() for _ in range(3)] if lag > 0 else []
        for used, value in zip(starts, (right[0, 0], 0, 1), strict=False):
            used[0, :lag] = value
        places = (np.arange(right.shape[1]) - lag).clip(0, right.shape[1] - 1)
        for variants in [carried, *starts], [right[:, places]]:
            parts = [
                replace(part, twiddles=dict(zip(part.layers, w, strict=True))) for w in variants
            ]
            finding = machine.finding([part], "table", text, stale=lag)
            yield Fault(finding, _Runs([machine.having(each) for each in parts]), PLAIN + 1)
        for step, layer in enumerate(part.layers if abs(lag) == 1 else ()):
            for used in carried[step], right[step, places]:
                faulty, message = (
                    replace(part, twiddles={layer: used}),
                    f"in {part.layer_name(layer)}, {text}",
                )
                yield machine.fault(faulty, "stage", message, PLAIN + 5, layer=layer, stale=lag)


# Solving


def _solve_twiddles(part: Transform, before: Int64Array, after: Int64Array) -> Int64Array | None:
    """Whatever the twiddles, the results of a group average to its first values.

    So the mean of each half of a group gives away the group's twiddle, from the first layer down.
    An inverse is solved as the forward transform that undoes it.
    """
    ring, q = part.ring, part.ring.q
    forward = replace(Transform.right(ring, inverse=False), table=ring.twiddles())
    layers, state, means = sorted(part.layers), after if part.inverse else before, {}
    halving = replace(Transform.right(ring, inverse=True), table=np.zeros_like(part.table))
    values = before if part.inverse else after
    for layer in reversed(layers):
        means[layer], values = values, halving.apply(values, layer)
    width = ring.n >> layers[-1] + 1
    for layer in layers:
        shape = (len(state), 1 << layer, 2, -1)
        u, v = state.reshape(shape)[..., :width].transpose(2, 0, 3, 1).reshape(2, -1, 1 << layer)
        upper = means[layer].reshape(shape)[:, :, 0, :width].swapaxes(1, 2).reshape(u.shape)
        span = slice(1 << layer, 2 << layer)
        forward.table[span] = quotients((upper - u) % q, v, forward.table[span], q)
        state = forward.apply(state, layer)
    used = inverses(forward.table, q) if part.inverse else forward.table
    return used if (used != part.table).any() else None


def _voted_twiddles(part: Transform, before: Int64Array, after: Int64Array) -> Iterator[Int64Array]:
    """For each layer, the twiddles on which most results of a group agree."""
    q, right, implied = part.ring.q, part.states(before[:1]), part.states_before(after[:1])
    for step, layer in enumerate(part.layers):
        (u, v), (x, y) = (
            state.reshape(1 << layer, 2, -1).swapaxes(0, 1)
            for state in (right[step], implied[step + 1])
        )
        if part.inverse:
            votes = multiply_modulo(times(y, 2, q), inverses((u - v) % q, q), q)
        else:
            votes = multiply_modulo(np.hstack([x - u, u - y]) % q, np.tile(inverses(v, q), 2), q)
        votes = np.sort(votes, axis=1)
        half = votes.shape[1] // 2  # a value that is there so often shows at this distance
        agreed = votes[:, : votes.shape[1] - max(half - 1, 1)] == votes[:, max(half - 1, 1) :]
        groups, table = np.flatnonzero(agreed.any(axis=1)), part.table.copy()
        if len(groups):
            table[(1 << layer) + groups] = votes[groups, agreed[groups].argmax(axis=1)]
        if (table != part.table).any():
            yield table


def _described_twiddles(
    machine: Machine, part: Transform, used: Int64Array, wrong_values: int
) -> Iterator[Fault]:
    ring, wrong = part.ring, np.flatnonzero(used != part.table)
    # A stray value spoils the entries on its path. One real fault is then among the first few.
    for entry in wrong[: 3 * (2 * len(wrong) < len(used))].tolist() if len(used) > 2 else [1]:
        table = part.table.copy()
        table[entry] = used[entry]
        yield _one_entry(machine, part, table)
    if len(wrong) == 1:
        return
    factor, count = common_ratio(used[wrong], part.table[wrong], ring.q)
    if count > 1 and 8 * count > len(wrong):
        bits = PLAIN + math.log2(ring.q) / 2
        yield from _whole_or_one_layer(
            machine, part, _scaled(ring, part.table, factor, "twiddle", bits)
        )
    sources = places_in(part.table, used[wrong])
    by, count = commonest((sources - wrong)[sources >= 0])
    if count > 1 and 2 * count > len(wrong):
        for step in {by, -by}:
            for change in _shifted(part, step, used):
                yield from _whole_or_one_layer(machine, part, change._replace(bits=change.bits + 4))
    known = np.isin(used[wrong], [part.table, -part.table % ring.q])
    if 2 * np.count_nonzero(~known) <= wrong_values:  # else any dump would fit
        text, bits = _entry_by_entry(part.table, used, ring.q)
        faulty, details = replace(part, table=used), _entries(part.table, used)
        first, last = (int(entry).bit_length() - 1 for entry in (wrong[0], wrong[-1]))
        if first == last:
            message = f"in {part.layer_name(first)}, {text}"
            yield machine.fault(faulty, "stage", message, bits, layer=first, **details)
        else:
            yield machine.fault(faulty, "table", text, bits, **details)


def _one_entry(machine: Machine, part: Transform, table: Int64Array) -> Fault:
    entry = int(np.flatnonzero(table != part.table)[0])
    layer, value, due = entry.bit_length() - 1, int(table[entry]), int(part.table[entry])
    message = f"in {part.layer_name(layer)}, {part.entry_name(entry)} acts as {value}, not {due}"
    same, bits = np.flatnonzero(part.table == value), math.log2(len(table))
    if value == part.ring.q - due:
        message, bits = f"{message}: its negative", bits + 2
    elif len(same):
        message, bits = f"{message}: that is entry {same[-1]}", 2 * bits
    else:
        bits += math.log2(part.ring.q)
    faulty = replace(part, table=table)
    return machine.fault(faulty, "twiddle", message, bits, layer=layer, entry=entry, value=value)


def _entries(right: Int64Array, used: Int64Array) -> dict[str, Any]:
    wrong = np.flatnonzero(used != right)
    return {"entries": wrong.tolist(), "values": used[wrong].tolist()}


def _entry_by_entry(right: Int64Array, used: Int64Array, q: int) -> tuple[str, float]:
    """A list of the wrong entries, and its length in bits."""
    wrong = np.flatnonzero(used != right)
    sources = places_in(right, used[wrong])
    bits = PLAIN + bits_to_choose(len(wrong), len(right))
    if (sources >= 0).all():
        text = f"the entries {listed(wrong.tolist())} act as the entries {listed(sources.tolist())}"
        return text, bits + len(wrong) * math.log2(len(right))
    if (used[wrong] == -right[wrong] % q).all():
        return f"the entries {listed(wrong.tolist())} have the wrong sign", bits
    text = f"the entries {listed(wrong.tolist())} act as {listed(used[wrong].tolist())}"
    return f"{text}, not {listed(right[wrong].tolist())}", bits + len(wrong) * math.log2(q)


# Gammas


def _gamma_fault(machine: Machine, part: Product, change: Change) -> Fault:
    faulty = replace(part, table=change.table)
    return machine.fault(
        faulty, "table", change.text, change.bits, table="gammas", **change.details
    )


def _shifted_gammas(gammas: Int64Array, by: int, bits: float = PLAIN) -> Change:
    text = f"block k uses the gamma of block k {'+' if by > 0 else '-'} {abs(by)}"
    return Change(text, np.roll(gammas, -by), {"by": by}, bits)


def _usual_gammas(part: Product) -> Iterator[Change]:
    ring, gammas = part.ring, part.table
    for factor in _usual_factors(ring.q):
        yield _scaled(ring, gammas, factor, "gamma")
    yield from (_shifted_gammas(gammas, by) for by in (1, -1, 2, -2))
    rules = {
        "every second gamma has the wrong sign: the odd blocks need -gamma": gammas[::2].repeat(2),
        "every second gamma has the wrong sign, that of the even blocks": gammas[1::2].repeat(2),
        "the gammas are in natural order": gammas[bit_reversal(ring.layers)],
        "the gammas are in reverse order": gammas[::-1],
        "the twiddle table is used in place of the gammas": ring.twiddles(),
        "no gamma is applied: every one acts as 1": np.ones_like(gammas),
        "the term with gamma is missing": np.zeros_like(gammas),
    }
    yield from (Change(text, table, {}) for text, table in rules.items())


def _solved_gammas(
    machine: Machine, part: Product, operands: list[Int64Array], results: Int64Array
) -> Iterator[Fault]:
    ring, q = part.ring, part.ring.q
    low, high = part.sums(*machine.factors(operands))
    first = machine.before_inverse(results)[:, :: ring.base_degree]
    used = quotients((first - low[0]) % q, high[0], part.table, q)
    wrong = np.flatnonzero(used != part.table)
    if not len(wrong):
        return
    factor, count = common_ratio(used, part.table, q)
    if count > 2:
        bits = PLAIN + math.log2(q) / 2
        yield _gamma_fault(machine, part, _scaled(ring, part.table, factor, "gamma", bits))
    sources = places_in(part.table, used)
    by, count = commonest((sources - np.arange(len(used)))[sources >= 0])
    if by and count > 2:
        yield _gamma_fault(machine, part, _shifted_gammas(part.table, by, PLAIN + 4))
    # In one case of pwm, any wrong first coefficient fits some gamma.
    if len(results) > 1 or (sources >= 0).all() or (machine.inverse and len(wrong) > 1):
        text, bits = _entry_by_entry(part.table, used, q)
        change = Change(
            f"of the gammas, {text}", used, _entries(part.table, used), bits - PLAIN / 2
        )
        yield _gamma_fault(machine, part, change)
