"""Faults on the way in: the core computed rightly, but on other operands than it was given."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from pqntt._checks import Int64Array
from pqntt.vectors.diagnosis._machine import Machine
from pqntt.vectors.diagnosis.cases import PLAIN, Fault, bits_to_choose, listed
from pqntt.vectors.diagnosis.findings import Finding
from pqntt.vectors.layouts.codec import Codec

_MOST_WORDS = 4  # wrong words of an operand that are named as such
_WIDTHS = (8, 16, 32)


@dataclass(frozen=True)
class _Operand:
    machine: Machine
    number: int
    codec: Codec

    def words(self, values: Int64Array) -> Int64Array:
        """As the core gets them, by position, in [0, q)."""
        return self.codec.stored(values) % self.codec.ring.q

    def implied(self, operands: list[Int64Array], results: Int64Array) -> Int64Array | None:
        values = self.machine.implied_operand(self.number, operands, results)
        return None if values is None else self.words(values)

    def fault(
        self,
        finding: Finding,
        alter: Callable[[Int64Array], Int64Array],
        bits: float = PLAIN,
        anything_at: Int64Array | None = None,
    ) -> Fault:
        def run(operands: list[Int64Array], results: Int64Array) -> Int64Array:
            words, altered = alter(self.words(operands[self.number])), list(operands)
            if anything_at is not None and (implied := self.implied(operands, results)) is not None:
                words[:, anything_at] = implied[:, anything_at]
            altered[self.number] = self.codec.values(words)[:, 0]
            return self.machine(altered)

        return Fault(finding, run, bits, 0 if anything_at is None else len(anything_at))

    def finding(self, message: str, kind: str = "input", **details: object) -> Finding:
        role = self.codec.port.role
        return Finding(kind, f"in operand {role}, {message}", details={"role": role} | details)


def usual_faults(machine: Machine, codecs: list[Codec], first: list[Int64Array]) -> Iterator[Fault]:
    """`first` has the operands of a failing case."""
    q = machine.task.ring.q
    for number, codec in enumerate(codecs[:-1]):
        operand = _Operand(machine, number, codec)
        negative = codec.order[operand.words(first[number])[0] > q // 2].tolist()
        for bits in sorted({*range(3, q.bit_length() + 3), *_WIDTHS}) if negative else ():
            text = f"negative values are cut to {bits} bits, so that -1 acts as {(1 << bits) - 1}"
            finding = operand.finding(f"{text}; add q to them first", index=negative[0], bits=bits)
            yield operand.fault(finding, _above(q // 2, pow(2, bits, q)))
        bits = q.bit_length()
        text = (
            f"words of {bits} bits are taken as signed, so that {q - 1} acts as {q - 1 - 2**bits}"
        )
        yield operand.fault(
            operand.finding(text, bits=bits), _above(2 ** (bits - 1) - 1, -(2**bits))
        )
        for bit in range(bits):
            for value in 0, 1:
                text = f"bit {bit} is stuck at {value}"
                finding = operand.finding(text, "stuck-bit", bit=bit, value=value)
                yield operand.fault(finding, _stuck(bit, value), PLAIN + 2)


def _above(limit: int, added: int) -> Callable[[Int64Array], Int64Array]:
    return lambda words: np.where(words > limit, words + added, words)


def _stuck(bit: int, value: int) -> Callable[[Int64Array], Int64Array]:
    return lambda words: words | 1 << bit if value else words & ~(1 << bit)


def _taken(sources: Int64Array) -> Callable[[Int64Array], Int64Array]:
    """A source of -1 gives 0."""
    return lambda words: np.where(sources < 0, 0, words[:, sources])


def solved_faults(
    machine: Machine, codecs: list[Codec], operands: list[Int64Array], results: Int64Array
) -> Iterator[Fault]:
    wrong_results = int((machine(operands) != results).any(axis=0).sum())
    for number, codec in enumerate(codecs[:-1]):
        operand = _Operand(machine, number, codec)
        if (implied := operand.implied(operands, results)) is None:
            continue
        given = operand.words(operands[number])
        wrong = np.flatnonzero((given != implied).any(axis=0))
        if 0 < len(wrong) <= _MOST_WORDS:
            yield from _wrong_words(operand, wrong, given, implied, wrong_results)
        if len(wrong) > 2:
            yield from _slips(operand, int(wrong[0]), given[0], implied[0])


def _wrong_words(
    operand: _Operand, wrong: Int64Array, given: Int64Array, implied: Int64Array, wrong_results: int
) -> Iterator[Fault]:
    n, indices = given.shape[1], operand.codec.order[wrong].tolist()
    bits, sources = 2 + bits_to_choose(len(wrong), n), np.arange(n)
    which = f"input {indices[0]} was" if len(wrong) == 1 else f"the inputs {listed(indices)} were"
    details = {"index": indices[0]} | ({"indices": indices} if len(wrong) > 1 else {})
    lost = operand.finding(f"{which} never loaded: 0 stands there", **details)
    yield operand.fault(lost, _taken(np.where(np.isin(sources, wrong), -1, sources)), bits)
    if len(wrong) == 2:
        sources[wrong] = wrong[::-1]
        yield operand.fault(operand.finding(f"{which} swapped", **details), _taken(sources), bits)
    if 2 * len(wrong) <= wrong_results:
        case = int((given != implied).any(axis=1).argmax())
        taken, due = (listed(words[case, wrong].tolist()) for words in (implied, given))
        text = f"{which} loaded wrongly or not at all: in one case the core took {taken} for {due}"
        yield operand.fault(operand.finding(text, **details), np.copy, bits, anything_at=wrong)


def _slips(operand: _Operand, at: int, given: Int64Array, implied: Int64Array) -> Iterator[Fault]:
    n, places = len(given), np.arange(len(given))
    for by in 1, -1, 2, -2:
        sources = np.where(places < at, places, places - by)
        outside = ((places >= at) & (sources < at)) | (sources >= n)
        if (given[sources % n] != implied)[~outside].any():
            continue
        count = f"{abs(by)} word{'s' * (abs(by) > 1)}"
        if at == 0:
            text = f"the words are loaded {count} too {'late' if by > 0 else 'early'}"
            rotated = operand.finding(f"the words are rotated by {by}", "shift", by=by)
            yield operand.fault(rotated, _taken(sources % n))
            finding = operand.finding(text, "shift", by=by)
        else:
            what = "too many" if by > 0 else "too few"
            text = f"{count} {what} came in at position {at}, and the rest have moved"
            finding = operand.finding(text, index=int(operand.codec.order[at]))
        bits = PLAIN + math.log2(at + 1)
        yield operand.fault(finding, _taken(sources % n), bits, np.flatnonzero(outside))
