"""`Sweep`: the records of a sweep, with its limits, Pareto front and best point."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any, Self

from pqntt import rings
from pqntt._checks import flag, one_of, show
from pqntt._tables import FORMATS, Table, number, render
from pqntt._tables.columns import check_columns, column_names, keys_of
from pqntt.cost.arguments import checked_clock
from pqntt.errors import InputError, InputTypeError
from pqntt.explore.ranking import given, legend, trust
from pqntt.explore.ranking.criteria import (
    LIMITS,
    Criteria,
    Limits,
    Measure,
    checked_limits,
    measure,
)
from pqntt.explore.ranking.report import Report
from pqntt.explore.sweeps.records import (
    GIVEN,
    OK,
    OVER_LIMIT,
    STATUSES,
    Key,
    Record,
    clocked,
    key_of,
    question_of,
    ring_of,
)


class Sweep(list[Record]):
    """A list of plain records, one for each point: ring by ring, the best first.

    It goes into `pandas.DataFrame`, `json.dump` or `csv.DictWriter` as it is, and prints as a
    report. Where a method takes a ring, that may be left out of a sweep of one. A method that
    returns a `Sweep` runs nothing, and leaves this one as it is.
    """

    criteria = Criteria()

    @classmethod
    def of(cls, records: Iterable[Record], criteria: Criteria) -> Self:
        """Copies of the records, judged and put in order."""
        self, by_ring = cls(), dict[str, list[Record]]()
        self.criteria = criteria
        for record in records:
            by_ring.setdefault(record["ring"], []).append(_judged(record, criteria.limits))
        for own in by_ring.values():
            own.sort(key=lambda record: _rank(record, criteria.measure))
            _mark(own, criteria.measure)
            self.extend(own)
        return self

    def within(self, **limits: float | None) -> Self:
        """The same points, ranked under these limits in place of the earlier ones.

        They are upper bounds on `cycles` and `time_us` (for each result), `luts`, `ffs`, `brams`,
        `dsps` and `ens`. A point past one stays in the list, with the status "over-limit" and the
        reason.
        """
        return self.of(self, replace(self.criteria, limits=checked_limits(limits)))

    def ranked_by(self, rank: str) -> Self:
        """The same points, with the front and the best point in "cycles" or in "time".

        In time, a point without a clock is not ranked.
        """
        return self.of(self, replace(self.criteria, measure=measure(rank)))

    def at_clock(self, clock_mhz: float) -> Self:
        """The same points at your own clock. A given point that states its clock keeps that."""
        mhz = checked_clock(clock_mhz)
        if mhz is None:
            raise InputTypeError("a clock must be a number of MHz, not None")
        records = (
            r if r["status"] == GIVEN and r["clock_mhz"] else clocked(r, mhz, GIVEN) for r in self
        )
        return self.of(records, self.criteria)

    def with_points(self, points: given.Source) -> Self:
        """The same points, and your own beside them: records, or a CSV or JSON file of such.

        Each has `design`, `cycles`, `luts`, `ffs`, `brams` and `dsps`, and perhaps `clock_mhz`,
        `ring` and `op`. It gets the status "given", and is compared with ours but never ranked.
        """
        places = list(dict.fromkeys(map(ring_of, self)))
        own = given.place(points, places, question_of(self.records(places[0].name)[0]))
        unused = [*self.criteria.unused, *own.left_out]
        return self.of([*self, *own.records], replace(self.criteria, unused=unused))

    def best(self, ring: str | rings.Ring | None = None) -> Record | None:
        """The point within the limits that has the lowest `atp`, or in time `atp_us`; or None."""
        return next((record for record in self.records(ring) if record["best"]), None)

    def front(self, ring: str | rings.Ring | None = None) -> list[Record]:
        """The points that no other beats in both ENS and cycles, or time, from the smallest on."""
        return sorted((r for r in self.records(ring) if r["pareto"]), key=lambda r: r["ens"] or 0)

    def literature(self, ring: str | rings.Ring | None = None) -> list[trust.Design]:
        """Published designs for the same ring and operation, as printed, the best first."""
        return trust.literature(self.records(ring)[0], self.criteria.measure)

    def ring_names(self) -> list[str]:
        return list(dict.fromkeys(record["ring"] for record in self))

    def records(self, ring: str | rings.Ring | None = None) -> list[Record]:
        """Those of one ring."""
        names = self.ring_names()
        if ring is None:
            if len(names) != 1:
                raise InputError(f"say which ring; the sweep has {', '.join(names) or 'none'}")
            return list(self)
        name = ring if ring in names else rings.ring(ring).name
        one_of("ring of this sweep", name, names)
        return [record for record in self if record["ring"] == name]

    def tables(
        self,
        everything: bool = False,
        *,
        columns: str | Sequence[str] | None = None,
        details: bool = False,
    ) -> list[Table]:
        """The parts of `report`."""
        names = () if columns is None else column_names(columns)
        check_columns(names, ["design", *keys_of(self)])
        reports = [
            Report(self.records(ring), self.criteria, everything, names, flag("details", details))
            for ring in self.ring_names()
        ]
        lines = [f"Note: {reason}" for reason in self.criteria.unused]
        if details:
            ours = [record for record in self if record["status"] in (OK, OVER_LIMIT)]
            lines += legend.in_full(ours, self.criteria)
        else:
            lines += legend.in_short([r for each in reports for r in each.shown], self.criteria)
        return [*(table for each in reports for table in each.tables()), Table([], (), (), lines)]

    def report(
        self,
        format: str = "table",
        *,
        everything: bool = False,
        columns: str | Sequence[str] | None = None,
        details: bool = False,
        caption: str | None = None,
    ) -> str:
        """The winners, a table and its caveats: as a plain "table", "markdown" or "latex".

        The table lists the front and the papers' configurations, or `everything`. `columns` are
        keys of the records, options of the models, and "design" for a point's short name.
        `details` adds the standing against published designs, and the errors of each estimate.
        `caption` is for LaTeX.
        """
        form = one_of("format", format, FORMATS)
        if not isinstance(caption, str | None):
            raise InputTypeError(f"caption must be text, not {show(caption)}")
        if caption and form != "latex":
            raise InputError('a caption needs the format "latex"')
        return render(self.tables(everything, columns=columns, details=details), form, caption)

    def __str__(self) -> str:
        return self.report()

    def _repr_html_(self) -> str:
        return "\n".join(table.html() for table in self.tables())

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """IPython would print every record of a list."""
        printer.text(str(self))


def _judged(record: Record, limits: Limits) -> Record:
    """A copy, with its status under these limits."""
    record = {**record, "options": dict(record["options"]), "pareto": False, "best": False}
    if record["status"] not in (OK, OVER_LIMIT, GIVEN):
        return record
    reasons = []
    for name, most in limits.items():
        value = record[LIMITS[name]]
        if value and name in ("cycles", "time_us") and (jobs := record["job_cycles"]):
            value = value * max(jobs.values()) / sum(jobs.values())  # the longest job's
        if value is None:
            reasons.append("no clock" if name == "time_us" else f"no estimate of {name}")
        elif value > most:
            reasons.append(f"{name} {number(value)} > {number(most)}")
    record["reason"] = "; ".join(reasons) or None
    if record["status"] != GIVEN:
        record["status"] = OVER_LIMIT if reasons else OK
    return record


def _rank(record: Record, by: Measure) -> tuple[int, list[float], Key]:
    """No two points tie, so the order does not depend on which finished first."""
    figures = record[by.product], record[by.delay], record["atp"], record["cycles_per_result"]
    return STATUSES.index(record["status"]), [x or math.inf for x in figures], key_of(record)


def _mark(ranked: list[Record], by: Measure) -> None:
    """Points with the same delay and area are on the front together."""

    def place(record: Record) -> tuple[float, float]:
        return record["ens"] or 0, record[by.delay] or 0

    candidates = [record for record in ranked if record["status"] == OK and record[by.product]]
    shortest = math.inf
    for (_, delay), twins in groupby(sorted(candidates, key=place), key=place):
        for record in twins:
            record["pareto"] = delay < shortest
        shortest = min(shortest, delay)
    if candidates:
        candidates[0]["best"] = True
