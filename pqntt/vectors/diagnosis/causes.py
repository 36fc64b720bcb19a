"""Choose the cause of a mismatch among all that are proposed.

A cause must predict the dump, but for a few values. It must also be shorter to state, in bits,
than a list of the wrong values: one with enough parameters fits anything, and says nothing.
"""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from pqntt._checks import Int64Array
from pqntt.vectors.diagnosis import _arithmetic, _inputs, _outputs, _stages, _tables
from pqntt.vectors.diagnosis._conventions import Conventions, as_equal
from pqntt.vectors.diagnosis._fitting import Fit
from pqntt.vectors.diagnosis._machine import Machine
from pqntt.vectors.diagnosis._modular import times
from pqntt.vectors.diagnosis.cases import PLAIN, Cases, Cause, Fault, bits_to_choose, few_of
from pqntt.vectors.diagnosis.findings import Finding
from pqntt.vectors.layouts.codec import Codec
from pqntt.vectors.tasks import Task

# The number of values in the whole dump that a cause leaves unexplained; None if more than a few.
Verifier: TypeAlias = Callable[[Cause], int | None]
_Family: TypeAlias = Callable[[Machine, list[Codec], list[Int64Array]], Iterator[Fault]]

MAX_WIDE_SEARCH_N = 2048  # beyond, only faults that can be solved for, in the given layout
_MARGIN = 5  # bits that a cause must save
_NEAR = 12  # a cause that is longer than the best by more bits is not called its equal
_LONG = 256  # bits; a longer cause has too many fitted values to be allowed any stray
_MOST_EQUALS, _MOST_VERIFIED, _MOST_SCALES = 2, 24, 7


class _Rated(NamedTuple):
    bits: float
    strays: int
    cause: Cause


class Search:
    """For one check. Its dump may be read in several ways, which share the faulty runs."""

    def __init__(self) -> None:
        self._runs: dict[object, list[tuple[Fault, Int64Array]]] = {}

    def convention(self, cases: Cases, verify: Verifier) -> Cause | None:
        """Another convention, under which every residue is right."""
        conventions = Conventions(cases)
        tried = itertools.islice(conventions.exact(), _MOST_VERIFIED)
        cause = next((cause for cause in tried if verify(cause) == 0), None)
        if cause and any(_may_be_a_fault(cases.task, finding) for finding in cause.findings):
            rated = _rate(cases, self._usual(conventions, conventions.views(1)[:1], _structure))
            twins = (each.cause for each in rated if each.bits < PLAIN + _NEAR and not each.strays)
            return _with_equals(cause, twins, verify, 0)
        return cause

    def fault(self, cases: Cases, verify: Verifier, thorough: bool) -> Cause | None:
        """The simplest cause that leaves few values unexplained, or none."""
        conventions = Conventions(cases)
        views = conventions.views(_MOST_SCALES)
        if not thorough or cases.task.ring.n > MAX_WIDE_SEARCH_N:
            views = views[:1]
        rounds = [
            itertools.chain(
                _outputs.stuck_bits(cases),
                _outputs.shuffles(conventions),
                _solved(conventions, views[:1], cases.telling, patient=False),
            ),
            itertools.chain(conventions.rough(), self._usual(conventions, views, _structure)),
            itertools.chain(
                _solved(conventions, views[:1], cases.telling, patient=True),
                _solved(conventions, views[: len(cases.telling) > 1], cases.telling[-1:], True),
                _solved(conventions, views[1:], cases.telling, patient=False),
            ),
            self._usual(conventions, views, _datapath),
        ]
        rated: list[_Rated] = []
        for number, causes in enumerate(rounds):
            rated = sorted(rated + _rate(cases, causes), key=lambda each: each.bits)
            if rated and _is_settled(rated[0], int(cases.wrong.sum()), number):
                break
        for place, best in enumerate(rated[:_MOST_VERIFIED]):
            if (strays := verify(best.cause)) is not None:
                alike = (each for each in rated[place + 1 :] if each.strays == best.strays)
                near = (each.cause for each in alike if each.bits <= best.bits + _NEAR)
                twins = (cause for cause in near if cause.free <= best.cause.free)
                return _with_equals(best.cause, twins, verify, strays)
        return None

    def _usual(
        self, conventions: Conventions, views: list[Fit], family: _Family
    ) -> Iterator[Cause]:
        """Those of a family of faults that fit one case, under any of these views."""
        cases = conventions.cases
        machine, probe = Machine.right(cases.task), cases.take(cases.telling[:1])
        if not machine or cases.task.ring.n > MAX_WIDE_SEARCH_N:
            return
        operands = [operand[:, 0] for operand in probe.operands]
        seen = np.concatenate([_seen(probe, view) for view in views])
        if (key := (family, *(tuple(x[0].tolist()) for x in operands))) not in self._runs:
            faults = family(machine, cases.codecs, operands)
            self._runs[key] = [(fault, fault.run(operands, seen[:1])) for fault in faults]
        for fault, results in self._runs[key]:
            misses = (results != seen).sum(axis=1)
            if misses.min() <= _most_misses(cases):
                yield _under(conventions, views[int(misses.argmin())], fault)


def _is_settled(best: _Rated, wrong: int, last_round: int) -> bool:
    """Whether a longer search is in vain. A solved cause may yet have a rule, or an equal."""
    if best.cause.findings[0].kind in ("stuck-bit", "order") and best.bits <= 2 * PLAIN:
        return not best.strays
    # One fitted value can stand in for a rare fault of the arithmetic, which comes last.
    safe = not best.cause.free and (wrong >= 8 + best.strays or best.bits < 3 * PLAIN)
    return last_round > (best.strays > 0) and safe and best.bits - 40 * best.strays < 6 * PLAIN


def _may_be_a_fault(task: Task, finding: Finding) -> bool:
    """A skipped last layer, wrong signs in it, and wrong gammas all look like conventions."""
    if finding.kind == "root":
        return task.op == "pwm" or -finding.details["root"] % task.ring.q == task.ring.root
    return finding.kind == "layers" or "~" in finding.details.get("order", "")


def _with_equals(best: Cause, twins: Iterable[Cause], verify: Verifier, strays: int) -> Cause:
    def subject(finding: Finding) -> tuple[object, ...]:
        return finding.kind, *(finding.details.get(key) for key in ("layer", "role"))

    findings, most = list(best.findings), len(best.findings) + _MOST_EQUALS
    for twin in itertools.islice(twins, _MOST_VERIFIED):
        new = subject(twin.findings[0]) not in map(subject, findings)
        if (
            new
            and len(findings) < most
            and len(twin.findings) <= len(best.findings)
            and verify(twin) == strays
        ):
            findings.append(as_equal(twin.findings[0]))
    return best._replace(findings=tuple(findings))


def _rate(cases: Cases, causes: Iterable[Cause]) -> list[_Rated]:
    """Those that these cases bear out, the shortest first."""
    values, wrong = cases.dump.size, int(cases.wrong.sum())
    value_bits = math.log2(cases.task.ring.q)
    failing, rated = int(cases.wrong.any(axis=1).sum()), []

    def listing(count: int) -> float:
        return min(count * value_bits + bits_to_choose(count, values), values * value_bits)

    for cause in causes:
        missed = cause.predict(cases) != cases.dump
        strays = int(missed.sum())
        bits = cause.bits + cause.free * failing * value_bits + listing(strays)
        # Equal values, as in the transform of an impulse, are evidence only once.
        distinct = len(np.unique(cases.dump[cases.wrong & ~missed]))
        few = strays <= few_of(values) * (cause.bits < _LONG) and 4 * strays < wrong
        if few and distinct >= min(2, wrong) and bits + _MARGIN <= listing(wrong):
            rated.append(_Rated(bits, strays, cause))
    return sorted(rated, key=lambda each: each.bits)


def _most_misses(cases: Cases) -> int:
    return min(few_of(cases.dump.size), cases.task.ring.n // 4)


def _solved(
    conventions: Conventions, views: list[Fit], rows: list[int], patient: bool
) -> Iterator[Cause]:
    """Faults whose parameters are worked out from these cases."""
    cases = conventions.cases
    if not (machine := Machine.right(cases.task)):
        return
    sample = cases.take(rows)
    operands = [operand[:, 0] for operand in sample.operands]
    first = [operand[:1] for operand in operands]
    for view in views:
        results = _seen(sample, view)
        faults = itertools.chain(
            _inputs.solved_faults(machine, cases.codecs, operands, results),
            _tables.solved_faults(machine, operands, results, patient),
            _stages.solved_faults(machine, operands, results, patient),
        )
        for fault in faults:
            if (fault.run(first, results[:1]) != results[:1]).sum() <= _most_misses(cases):
                yield _under(conventions, view, fault)


def _structure(machine: Machine, codecs: list[Codec], first: list[Int64Array]) -> Iterator[Fault]:
    yield from _idle(machine)
    yield from _inputs.usual_faults(machine, codecs, first)
    yield from _tables.usual_faults(machine)
    yield from _stages.usual_faults(machine)


def _datapath(machine: Machine, codecs: list[Codec], first: list[Int64Array]) -> Iterator[Fault]:
    return _arithmetic.usual_faults(machine, codecs[0].scale)


def _idle(machine: Machine) -> Iterator[Fault]:
    """A whole part of the operation is left out."""
    task = machine.task
    for number, port in enumerate(task.ports[:-1]):
        finding = Finding("operation", f"the output is operand {port.role}: nothing was computed")
        yield Fault(finding, lambda operands, _, at=number: operands[at])  # type: ignore[misc]
    if machine.product and machine.inverse:
        message = "the inverse transform is left out: the product is still in the NTT domain"
        hat = Machine(task, machine.forward, machine.product)
        yield Fault(Finding("operation", message), lambda operands, _: hat(operands))
        message = "the forward transform is left out: the operands are multiplied as they are"
        plain = Machine(task, None, machine.product, machine.inverse)
        yield Fault(Finding("operation", message), lambda operands, _: plain(operands))
    if machine.product and task.ring.base_degree > 1 and machine.inverse:
        message = "the values are multiplied one by one, where base multiplication was due"
        one_by_one = machine.product.datapath.multiply
        yield Fault(
            machine.finding([machine.product], "coefficient-wise", message),
            lambda operands, _: machine.after_product(one_by_one(*machine.factors(operands))),
        )


def _seen(cases: Cases, view: Fit) -> Int64Array:
    """The dump as results in the library's convention."""
    q = cases.task.ring.q
    return times(cases.dump[:, np.argsort(view.order)], pow(view.scale, -1, q), q)


def _under(conventions: Conventions, view: Fit, fault: Fault) -> Cause:
    def predict(cases: Cases) -> Int64Array:
        results = fault.run([operand[:, 0] for operand in cases.operands], _seen(cases, view))
        return times(results[:, view.order], view.scale, cases.task.ring.q)

    others = conventions.describe(conventions.cases.task, view)
    bits = fault.bits + PLAIN * len(others)
    return Cause((fault.finding, *others), predict, bits, fault.free, fault.unreduced)
