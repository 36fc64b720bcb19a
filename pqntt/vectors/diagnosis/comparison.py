"""Compare a dump with what is due, a batch of cases at a time, so that memory stays flat."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pqntt._checks import show
from pqntt.rings.batches import residues
from pqntt.vectors.diagnosis import _directed
from pqntt.vectors.diagnosis.cases import Cases, Cause, few_of
from pqntt.vectors.diagnosis.causes import Search
from pqntt.vectors.diagnosis.findings import Finding
from pqntt.vectors.diagnosis.shifts import Streams
from pqntt.vectors.layouts.codec import Codec, twos_complement
from pqntt.vectors.reading.loading import batches
from pqntt.vectors.tasks import OUTPUT, Array, Task

_SHOWN = 5  # places in a message
_LISTED = 16  # places in a finding's details


class _Batch(NamedTuple):
    span: range
    cases: Cases


class _Mark(NamedTuple):
    case: int
    position: int
    value: int
    due: int


@dataclass
class _Marks:
    """How many values have some property, and the first few of them."""

    values: int = 0
    cases: int = 0
    first: list[_Mark] = field(default_factory=list)

    def add(self, batch: _Batch, marked: NDArray[np.bool_], due: Array | None = None) -> None:
        if not marked.any():
            return
        self.values += int(marked.sum())
        self.cases += int(marked.any(axis=1).sum())
        numbers, due = batch.cases.numbers, batch.cases.due if due is None else due
        for case, at in np.argwhere(marked)[: _LISTED - len(self.first)].tolist():
            self.first.append(
                _Mark(batch.span[case], at, int(numbers[case, at]), int(due[case, at]))
            )


def flat_span(span: range, size: int) -> tuple[range, slice]:
    """The rows of `size` values that hold a span of a flat list, and its place among them."""
    rows = range(span.start // size, -(-span.stop // size))
    return rows, slice(span.start % size, span.start % size + len(span))


@dataclass(frozen=True)
class Comparison:
    """The functions take a span of cases."""

    task: Task
    codecs: list[Codec]
    cases: int
    operands: Callable[[range], list[Array]]
    dump: Callable[[range], Array]
    unknown: Callable[[range], NDArray[np.bool_] | None] = lambda cases: None
    congruent: bool = False  # whether any representative will do
    labels: dict[int, str] = field(default_factory=dict)
    place: Callable[[int, int], str] | None = None  # (case, position) -> file and line

    @property
    def codec(self) -> Codec:
        return self.codecs[-1]

    @property
    def values(self) -> int:
        return self.cases * self.codec.port.size

    def first_batch(self) -> "Comparison":
        return replace(self, cases=len(self._spans[0]))

    def matches(self) -> bool:
        """Stops at the first batch that does not."""
        for batch in self._batches(self._spans):
            unknown = self.unknown(batch.span)
            if self._wrong(batch).any() or (unknown is not None and unknown.any()):
                return False
        return True

    def findings(self) -> list[Finding]:
        wrong, unknown, least, most = _Marks(), _Marks(), 0, 0
        failing: set[int] = set()  # of the directed cases
        for batch in self._batches(self._spans):
            marked, numbers = self._wrong(batch), batch.cases.numbers
            if (missing := self.unknown(batch.span)) is not None:
                unknown.add(batch, missing)
                marked &= ~missing
            wrong.add(batch, marked)
            failing |= (
                self.labels.keys()
                & (batch.span.start + np.flatnonzero(marked.any(axis=1))).tolist()
            )
            least, most = min(least, int(numbers.min())), max(most, int(numbers.max()))
        evidence = _directed.evidence(self.labels, failing)
        differing = [self._differing(wrong, evidence)] if wrong.values else []
        if unknown.values:
            places = "; ".join(map(self._where, unknown.first[:_SHOWN]))
            message = f"{unknown.values} of {self.values} values are x or z, first at {places}"
            rest = differing and (self.slips(self._flat_dump, self.values) or differing)
            return [Finding("unknown", message, details=self._details(unknown)), *rest]
        if not differing:
            return []
        # The numbers as they are, then as two's complement of the width that they show.
        patterns = least >= 0 and most.bit_length() >= self.codec.least_bits
        found = self._causes([None, most.bit_length()][: 1 + patterns], wrong.first[0].case)
        if found is None:
            return [*_directed.suspicion(self.labels, failing, wrong.cases, self.cases), *differing]
        if found[0].kind == "arithmetic":
            found[0] = replace(found[0], message=found[0].message + evidence)
        return found

    def slips(
        self, dump: Callable[[range], tuple[Array, NDArray[np.bool_]]], length: int
    ) -> list[Finding]:
        """For a dump of any length, as a flat list of stored numbers with its unknowns."""
        q, size = self.task.ring.q, self.codec.port.size

        def compared(numbers: Array) -> Array:
            return residues(numbers, q) if self.congruent else numbers

        def theirs(span: range) -> tuple[Array, NDArray[np.bool_]]:
            numbers, unknown = dump(span)
            return compared(numbers), unknown

        def ours(span: range) -> Array:
            cases, part = flat_span(span, size)
            due = self.codec.stored(self.task.expected(self.operands(cases))[:, 0])
            return compared(due.reshape(-1)[part])

        return Streams(
            theirs, ours, length, self.values, size, self.codec.layout.per_word
        ).findings()

    def _flat_dump(self, span: range) -> tuple[Array, NDArray[np.bool_]]:
        cases, part = flat_span(span, self.codec.port.size)
        numbers, unknown = self.dump(cases), self.unknown(cases)
        mask = np.zeros(numbers.shape, dtype=bool) if unknown is None else unknown
        return numbers.reshape(-1)[part], mask.reshape(-1)[part]

    @cached_property
    def _spans(self) -> list[range]:
        return list(batches(self.cases, max(p.items * p.size for p in self.task.ports)))

    def _batches(self, spans: Sequence[range], bits: int | None = None) -> Iterator[_Batch]:
        for span in spans:
            operands, dump = self.operands(span), self.dump(span)
            expected = self.task.expected(operands)[:, 0]
            numbers = twos_complement(dump, bits) if bits else dump
            yield _Batch(span, Cases(self.task, self.codecs, operands, expected, numbers))

    def _wrong(self, batch: _Batch) -> NDArray[np.bool_]:
        cases = batch.cases
        wrong: NDArray[np.bool_] = cases.wrong if self.congruent else cases.numbers != cases.due
        return wrong.copy()

    def _causes(self, widths: list[int | None], suspect: int) -> list[Finding] | None:
        """Sought in the first batch with a wrong residue, from that of case `suspect` on."""
        spans, witnesses = sorted(self._spans, key=lambda span: suspect not in span), {}
        search = Search()
        exact = bool(self.codec.port.span)  # integers, which have no conventions
        for bits in widths:
            wrong = (b.cases for b in self._batches(spans, bits) if b.cases.wrong.any())
            if (witness := next(wrong, None)) is None:
                return self._representatives(bits)
            witnesses[bits] = witness
            if not exact and (cause := search.convention(witness, self._verifier(bits))):
                return self._report(cause, bits)
        if slipped := self.slips(self._flat_dump, self.values):
            return slipped
        for bits, witness in () if exact else witnesses.items():
            if cause := search.fault(witness, self._verifier(bits), thorough=bits is None):
                return self._report(cause, bits)
        return None

    def _verifier(self, bits: int | None) -> Callable[[Cause], int | None]:
        def verify(cause: Cause) -> int | None:
            strays = self._strays(cause, bits)
            return strays.values if strays.values <= few_of(self.values) else None

        return verify

    def _strays(self, cause: Cause, bits: int | None) -> _Marks:
        """The values that the cause does not predict, as far as they are few."""
        strays = _Marks()
        for batch in self._batches(self._spans, bits):
            predicted = cause.predict(batch.cases)
            strays.add(batch, predicted != batch.cases.dump, predicted)
            if strays.values > few_of(self.values):
                break
        return strays

    def _report(self, cause: Cause, bits: int | None) -> list[Finding]:
        findings, strays = list(cause.findings), self._strays(cause, bits)
        if strays.values:
            finding = self._differing(strays)
            return [*findings, replace(finding, message=f"besides, {finding.message}")]
        return (
            findings if cause.unreduced and not bits else [*findings, *self._representatives(bits)]
        )

    def _representatives(self, bits: int | None) -> list[Finding]:
        """What remains once the residues are explained."""
        codec, q, (low, high) = self.codec, self.task.ring.q, self.codec.span
        outside, ends = _Marks(), []
        for batch in self._batches(self._spans, bits):
            dump, due = batch.cases.numbers, batch.cases.due
            outside.add(batch, dump != due if codec.port.span else (dump < low) | (dump > high))
            ends += [int(dump.min()), int(dump.max())]
        if bits is None and (self.congruent or not outside.values):
            return []
        least, most = min(ends), max(ends)
        options = [f"--value-bits {OUTPUT}={bits}"] if bits else []
        if bits and codec.word_bits != codec.value_bits:  # else the lane follows
            options.append(f"--lane-bits {OUTPUT}={max(bits, codec.lane_bits)}")
        centred = -(q // 2) <= least and most <= (q - 1) // 2 and not codec.port.span
        if bits or (centred and not codec.signed):
            options.append(f"--encoding {OUTPUT}=signed")
        elif codec.signed and least >= 0 and most < q:
            options.append(f"--encoding {OUTPUT}=unsigned")
        if not options or (bits and not centred):
            options.append("--congruent")
        kind = f"signed, in {bits}-bit two's complement" if bits else "signed"
        message = f"the values are right modulo q, but {kind if least < 0 else 'not reduced'}: "
        message += f"they lie in [{show(least)}, {show(most)}]"
        if least >= 0 and q <= most < 2 * q and not codec.port.span:
            why = "compares with > in place of >=" if most == q else "is missing"
            message += f", as when a last correction {why}"
        if outside.values:
            message += f", first amiss at {self._where(outside.first[0])}"
        return [Finding("unreduced", message, tuple(options), self._details(outside))]

    def _differing(self, wrong: _Marks, evidence: str = "") -> Finding:
        shown = "; ".join(
            f"{self._where(mark)} is {show(mark.value)}, not {show(mark.due)}"
            for mark in wrong.first[:_SHOWN]
        )
        cases = f" in {wrong.cases} of {self.cases} cases" * (self.cases > 1)
        message = f"{wrong.values} of {self.values} values differ{cases}: {shown}{evidence}"
        return Finding("values", message, details=self._details(wrong))

    def _where(self, mark: _Mark) -> str:
        parts = [f"case {mark.case}"] * (self.cases > 1)
        parts += [f"index {self.codec.order[mark.position]}"] * (
            self.codec.port.size > 1 or not parts
        )
        remarks = [self.labels.get(mark.case), self.place and self.place(mark.case, mark.position)]
        remark = ", ".join(filter(None, remarks))
        return " ".join(parts) + f" ({remark})" * bool(remark)

    def _details(self, marks: _Marks) -> dict[str, object]:
        first = [[mark.case, int(self.codec.order[mark.position])] for mark in marks.first]
        return {"count": marks.values, "first": first}
