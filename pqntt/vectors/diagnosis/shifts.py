"""A right stream of results that is early, late or rotated, or has lost or gained a word."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pqntt._checks import Int64Array
from pqntt.vectors.diagnosis.cases import few_of, listed
from pqntt.vectors.diagnosis.findings import Finding
from pqntt.vectors.reading.loading import BATCH
from pqntt.vectors.tasks import Array

_FARTHEST = 64  # values by which a stream of the right length is taken to have slipped
_WINDOW = 32  # values from which the slip is guessed


class Slip(NamedTuple):
    """From position `at` on, the values come `by` places later; if negative, earlier."""

    at: int
    by: int
    period: int | None = None  # the dump's values a case, if it happens in every case
    filling: str = "anything"  # of the gap: or "rotated", or "doubled"


@dataclass(frozen=True)
class Streams:
    """The dump and what is due as flat lists, of which the functions give a span."""

    dump: Callable[[range], tuple[Array, NDArray[np.bool_]]]  # with a mask of its unknowns
    due: Callable[[range], Array]
    length: int
    total: int
    size: int  # values in a case
    per_word: int

    def findings(self) -> list[Finding]:
        """The slip that explains most, and the few values that it does not; or nothing."""
        fits = []
        for slip in dict.fromkeys(s for at in self._first_differences() for s in self._guesses(at)):
            if (strays := self._strays(slip)) is not None:
                fits.append((strays, slip))
                if not strays:
                    break
        if not fits:
            return []
        strays, slip = min(fits, key=lambda fit: len(fit[0]))
        if not strays:
            return [self._describe(slip)]
        message = f"besides, {len(strays)} of the dump's values are wrong, at {listed(strays)}"
        details = {"count": len(strays), "first": [list(divmod(x, self.size)) for x in strays[:16]]}
        return [self._describe(slip), Finding("values", message, details=details)]

    def _spans(self, length: int) -> Iterator[range]:
        return (range(start, min(start + BATCH, length)) for start in range(0, length, BATCH))

    def _first_differences(self) -> list[int]:
        """The first of all, and the first of three in a row, which is no stray value."""
        for span in self._spans(min(self.length, self.total)):
            values, unknown = self.dump(span)
            if (differs := (values != self.due(span)) | unknown).any():
                dense = differs[:-2] & differs[1:-1] & differs[2:]
                return [span[int(marks.argmax())] for marks in (differs, dense) if marks.any()]
        return []

    def _guesses(self, first: int) -> Iterator[Slip]:
        cases, extra = self.total // self.size, self.length - self.total
        start, within = first - first % self.size, first % self.size
        if extra:
            each, odd = divmod(extra, cases)
            slips = [Slip(first, extra), Slip(0, extra)]
            if cases > 1 and not odd and abs(each) < self.size:
                slips += [Slip(at, each, self.size + each) for at in (within, 0)]
        else:
            case = range(start, start + self.size)
            values, due = self.dump(case)[0], self.due(case)
            turns = [
                int(k - at)
                for k in range(min(3, self.size))
                for at in np.flatnonzero(due == values[k])[:8]
            ]
            half = self.size // 2
            turns = list(dict.fromkeys((by + half - 1) % self.size - half + 1 for by in turns))
            turns = [by for by in turns if by and (np.roll(due, by) == values).mean() > 0.75]
            slips = [Slip(0, by, self.size, "rotated") for by in turns if self.size > 2]
            for by in self._likely_steps(first):
                if abs(by) < self.size // 2:
                    slips += [Slip(at, by, self.size) for at in (within, 0)]
                slips += [Slip(first, by), Slip(0, by)]
        for slip in dict.fromkeys(slips):
            if slip.filling == "anything" and slip.at >= slip.by == self.per_word:
                yield slip._replace(filling="doubled")
            yield slip

    def _likely_steps(self, first: int) -> list[int]:
        span = range(first, min(first + _FARTHEST + _WINDOW, self.total))
        values, due, scores = self.dump(span)[0], self.due(span), {}
        for by in sorted(range(-_FARTHEST, _FARTHEST + 1), key=abs)[1:]:
            count = min(len(span) - abs(by), _WINDOW)
            theirs, ours = values[max(by, 0) :][:count], due[max(-by, 0) :][:count]
            if count > 1 and 2 * (same := int((theirs == ours).sum())) > count:
                scores[by] = same
        return sorted(scores, key=scores.__getitem__, reverse=True)[:3]

    def _sources(self, slip: Slip, positions: Int64Array) -> Int64Array:
        """The due value that each position should hold; -1 where anything may stand."""
        case, place = divmod(positions, slip.period or self.length)
        sources = np.where(place < slip.at, place, place - slip.by)
        if slip.filling == "rotated":
            return np.asarray(case * self.size + sources % self.size)
        free = sources >= (self.size if slip.period else self.total)
        if slip.filling == "anything":
            free |= (place >= slip.at) & (sources < slip.at)
        return np.where(free, -1, case * self.size + sources)

    def _strays(self, slip: Slip) -> list[int] | None:
        """The positions that contradict the slip; None if many, or if little speaks for it."""
        strays: list[int] = []
        evidence: set[int] = set()
        for span in self._spans(self.length):
            positions = np.arange(span.start, span.stop)
            sources = self._sources(slip, positions)
            if not (bound := sources >= 0).any():
                continue
            low = int(sources[bound].min())
            values, unknown = self.dump(span)
            due = self.due(range(low, int(sources.max()) + 1))[(sources - low).clip(min=0)]
            wrong = bound & ((values != due) | unknown)
            strays += positions[wrong][: few_of(self.total) + 1].tolist()
            if len(strays) > few_of(self.total):
                return None
            if len(evidence) < 1024:
                evidence.update(values[bound & ~wrong & (sources != positions)].tolist())
        needed = 4 * len(strays) + (3 if self.length == self.total else 1)
        return strays if len(evidence) >= needed else None

    def _describe(self, slip: Slip) -> Finding:
        whole = slip.by % self.per_word == 0
        unit, noun = (self.per_word, "word") if whole else (1, "value")
        at, by = slip.at // unit, slip.by // unit
        count = f"{abs(by)} {noun}{'s' * (abs(by) > 1)}"
        every = " in every case" * (slip.period is not None and self.total > self.size)
        details = {"at": at}
        if slip.filling == "rotated":
            message = f"the values are rotated by {count}{every}: position i holds what is due at "
            message, details = f"{message}i {'-' if by > 0 else '+'} {abs(slip.by)}", {"by": by}
        elif slip.filling == "doubled":
            message, details = (
                f"{noun} {at - 1} is doubled{every}, and the rest come late",
                {"at": at - 1},
            )
            if at == 1:
                message, details = f"{message}: the output is one clock late", {"at": 0, "by": 1}
        elif at == 0:
            message = f"the output is {count} {'late' if by > 0 else 'early'}{every}: "
            message += "the data lag their valid signal" if by > 0 else "its start is lost"
            details = {"by": by} | ({} if self.length == self.total else details)
        elif by < 0:
            lost = f"{noun} {at} is" if by == -1 else f"{noun}s {at} to {at - by - 1} are"
            message = f"{lost} lost{every}, and the rest come early"
        else:
            message = f"{count} too many at {noun} {at}{every}, and the rest come late"
        return Finding("shift", message, details=details)
