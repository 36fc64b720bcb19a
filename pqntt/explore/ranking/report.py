"""A sweep in words and tables: the winners, their standing, and how far to trust that."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from pqntt._tables import Table, number
from pqntt._tables.columns import chosen, column, of_columns
from pqntt.explore.ranking import trust
from pqntt.explore.ranking.criteria import CYCLES, TIME, Criteria, Measure
from pqntt.explore.ranking.names import ShortNames, models_of, point_name, unclocked
from pqntt.explore.sweeps.records import (
    FAILED,
    GIVEN,
    OK,
    OVER_LIMIT,
    UNBUILDABLE,
    Figure,
    Record,
    question_of,
)

MAX_REASONS, MAX_REASONS_IN_SHORT = 12, 3

_AREA: tuple[Figure, ...] = ("luts", "ffs", "brams", "dsps", "ens", "atp")
_TIME: tuple[Figure, ...] = ("clock_mhz", "time_us", "atp_us")
_TROUBLES = {FAILED: "failed", UNBUILDABLE: "cannot be built"}


@dataclass
class Report:
    """Of one ring. The records are ranked."""

    records: list[Record]
    criteria: Criteria
    everything: bool = False  # all points, and not just those of `shown`
    columns: Sequence[str] = ()  # the user's choice; "design" and the keys of `chosen`
    details: bool = False

    def tables(self) -> list[Table]:
        """The winners, our points, then the given ones. The caveats stand below the last."""
        names = ShortNames(self._with(OK, OVER_LIMIT))
        designs = [
            names.of(r) + (" ~" if r["extrapolated"] or r["clock_extrapolated"] else "")
            for r in self.shown
        ]
        ours = self._table(self.shown, designs, [self._remarks(r) for r in self.shown])
        ours.title, ours.answer = [self._title()], list(self._answer())
        if self.shown and not self.everything:
            ours.notes.append("Listed: the Pareto front, from the smallest on; then marked points.")
        if (key := names.key(self.shown)) and (not self.columns or "design" in self.columns):
            ours.notes.append(f"design: {key}.")
        tables = [ours]
        if given := self._with(GIVEN):
            theirs = self._table(given, [r["model"] for r in given], [r["reason"] for r in given])
            theirs.title = ["Given points: your figures, which pqntt has not checked"]
            theirs.notes = [f"{r['model']}: {r['note']}." for r in given if r["note"]]
            tables.append(theirs)
        tables[-1].notes += [*self._verdict(), *self._troubles()]
        return tables

    def _with(self, *statuses: str) -> list[Record]:
        return [record for record in self.records if record["status"] in statuses]

    @cached_property
    def shown(self) -> list[Record]:
        """The front, the winners, the papers' configurations and what has no area; or all."""
        ours, winners = self._with(OK, OVER_LIMIT), self._winners.values()
        if self.everything:
            return ours
        notable = (
            r
            for r in ours
            if r["pareto"] or r["paper_configuration"] or not r["ens"] or r in winners
        )
        return sorted(notable, key=lambda r: (not r["pareto"], r["ens"] or math.inf))

    def _table(
        self, records: Sequence[Record], designs: list[str], remarks: Sequence[str | None]
    ) -> Table:
        """Figures between a name and a remark. The clock's heading says where it comes from."""
        if self.columns:
            named = [{**r, "design": name} for r, name in zip(records, designs, strict=True)]
            return of_columns(chosen(named, self.columns), self.columns)
        clocks = ", ".join(dict.fromkeys(filter(None, (r["clock_source"] for r in records))))
        keys: list[Figure] = ["cycles_per_result", *_AREA, *(_TIME if clocks else ())]
        own = {"cycles_per_result": "\ncycles"}
        if not self._with(GIVEN):  # else both tables have the same headings, and share a float
            own["clock_mhz"] = f"{clocks}\nMHz"
        headers = ["\ndesign", *(own.get(key, column(key).heading) for key in keys), ""]
        cells = [
            [design, *(number(record[key], column(key).decimals) for key in keys), remark or ""]
            for design, record, remark in zip(designs, records, remarks, strict=True)
        ]
        other: Figure = "atp" if self.criteria.measure == TIME else "atp_us"
        least: list[Figure] = ["ffs", "luts", other, "brams", "dsps", "clock_mhz"]
        spare = [1 + keys.index(key) for key in least if key in keys]
        left = (0, len(headers) - 1)
        return Table([], headers if cells else [], cells, left=left, spare=spare if cells else ())

    def _title(self) -> str:
        first, run = self.records[0], self._with(OK, OVER_LIMIT)
        title = f"{first['ring']}: {question_of(first)}. Points simulated: {len(run):,}"
        if run:
            title += f" ({', '.join(models_of(run))})"
        if limits := self.criteria.limits:
            bounds = ", ".join(f"{name} <= {number(most)}" for name, most in limits.items())
            title += f"; within {bounds}: {len(self._with(OK)):,}"
        return f"{title}. Ranked in time" if self.criteria.measure == TIME else title

    def _remarks(self, record: Record) -> str:
        """Where only the front is listed, the points that are on it need no mark."""
        marks = ["best"] if record["best"] else []
        if record["pareto"] and not record["best"] and self.everything:
            marks.append("front")
        other, name = (TIME, "time") if self.criteria.measure == CYCLES else (CYCLES, "cycles")
        if record is self._winners.get(other):
            marks.append(f"best in {name}")
        if record["paper_configuration"]:
            marks.append("paper's")
        if record["reason"]:
            marks.append(record["reason"] if self.everything else "over a limit")
        return ", ".join(marks)

    @cached_property
    def _winners(self) -> dict[Measure, Record]:
        """For each measure that any point within the limits has, the point with the lowest."""
        winners = {}
        for by in CYCLES, TIME:
            products = [(own, i) for i, r in enumerate(self._with(OK)) if (own := r[by.product])]
            if products:
                winners[by] = self._with(OK)[min(products)[1]]
        return winners

    def _answer(self) -> Iterator[str]:
        """The winner by the sweep's own measure comes first."""
        if self._winners.get(CYCLES) is None:
            within = " is within the limits" if self.criteria.limits else ""
            yield f"No point with an area estimate{within}"
            return
        by = self.criteria.measure
        yield from self._announce(by)
        if best := self._winners.get(by):
            yield from self._jobs(best)
        yield from self._announce(TIME if by == CYCLES else CYCLES)

    def _verdict(self) -> Iterator[str]:
        if best := self._winners.get(self.criteria.measure):
            yield from self._caveats(best)
            yield from self._standing(best)
            yield from self._close_calls(best)
        by_time = self.criteria.measure == TIME or "time_us" in self.criteria.limits
        if (without := unclocked(self.records)) and (by_time or self._winners.get(TIME)):
            yield f"Without a clock, and so not ranked in time: {', '.join(without)}."

    def _announce(self, by: Measure) -> Iterator[str]:
        best = self._winners.get(by)
        if best and by == CYCLES:
            yield f"Best by ATP: {point_name(best)}, in {number(best['cycles_per_result'])} cycles"
        elif best:
            clock = f"{number(best['clock_mhz'], 0)} MHz ({best['clock_source']})"
            time = f"{number(best['time_us'])} us at {clock}"
            yield f"Best by ENS x us: {point_name(best)}, in {time}"

    def _jobs(self, best: Record) -> Iterator[str]:
        for name, cycles in (best["job_cycles"] or {}).items():
            time = f", {number(cycles / best['clock_mhz'])} us" if best["clock_mhz"] else ""
            yield f"  {name}: {number(cycles)} cycles{time}"

    def _caveats(self, best: Record) -> Iterator[str]:
        if best["extrapolated"]:
            yield f"Its area is extrapolated: {best['extrapolated']}."
        if best["clock_extrapolated"] and self.criteria.measure == TIME:
            yield f"Its clock is extrapolated: {best['clock_extrapolated']}."
        if best["note"]:
            yield f"Note on {best['model']}: {best['note']}."
        if best["options"].get("as_published"):
            yield "as_published keeps the paper's faults, which one random run may not show."

    def _standing(self, best: Record) -> Iterator[str]:
        """Against the papers' configurations, the published designs and the given points."""
        by = self.criteria.measure
        ours = best[by.product] or 0

        def against(theirs: float) -> str:
            change = ours / theirs - 1
            return f"Its {by.label} is {abs(change):.1%} {'above' if change > 0 else 'below'}"

        for point in [record for record in self._with(GIVEN) if record[by.product]][:1]:
            own, note = point[by.product] or 0, f" ({point['note']})" if point["note"] else ""
            yield f"{against(own)} the given {number(own, 0)} of {point['model']}{note}."
        if not self.details:
            return
        for paper in self.records:
            if paper["paper_configuration"] and paper is not best and (its := paper[by.product]):
                whose = f"the paper's configuration of {paper['model']}"
                yield f"{against(its)} that of {whose}, estimated alike."
        designs = trust.literature(best, by)
        if designs:
            ahead = sum(design[by.product] < ours for design in designs)
            yield f"Published results with a lower {by.label}: {ahead} of {len(designs)}."
        else:
            yield "No published design has figures for this ring and job."
        # The first, and the first that counts its memory, as the estimate does.
        alike = [design for design in designs if design["coefficient_memory"]]
        for design in {each["design"]: each for each in designs[:1] + alike[:1]}.values():
            own, note = design[by.product], f" ({design['note']})" if design["note"] else ""
            whose = f"{design['design']} on {design['device']}{note}"
            yield f"{against(own)} the published {number(own, 0)} of {whose}."

    def _close_calls(self, best: Record) -> Iterator[str]:
        """Points of one model err alike. Two models can err in opposite ways, each by the most."""
        by, errors = self.criteria.measure, self.criteria.errors or trust.errors()
        if not errors.area:
            return
        estimates = [errors.area]
        if by == TIME and best["clock_source"] == "estimated" and errors.clock:
            estimates.append(errors.clock)
        median = sum(max(each["median"] for each in own.values()) for own in estimates)
        worst = sum(max(each["worst"] for each in own.values()) for own in estimates)
        others = [r for r in self._with(OK) if r[by.product] and r is not best]
        for whose, margin, rivals in (
            ("the same model", median, [r for r in others if r["model"] == best["model"]]),
            ("another model", 2 * worst, [r for r in others if r["model"] != best["model"]]),
        ):
            bound = (best[by.product] or 0) * (1 + margin)
            close = [rival for rival in rivals if (rival[by.product] or 0) <= bound]
            if close or (rivals and self.details):
                within = f"{by.label} within {margin:.0%}"
                yield f"Too close to call ({whose}, {within}): {_census(close)}."

    def _troubles(self) -> Iterator[str]:
        if self.details:
            for reason in self.criteria.models_left_out.get(self.records[0]["ring"], ()):
                yield f"Left out: {reason}"
        troubled = [record for status in _TROUBLES for record in self._with(status)]
        most = MAX_REASONS if self.details else MAX_REASONS_IN_SHORT
        shown = troubled if self.everything else troubled[:most]
        yield from (f"{point_name(r)} {_TROUBLES[r['status']]}: {r['reason']}" for r in shown)
        if len(troubled) > len(shown):
            yield f"... and {len(troubled) - len(shown):,} more; each record has its reason."


def _census(records: Iterable[Record]) -> str:
    counts = Counter(record["model"] for record in records)
    parts = (f"{n} {'point' if n == 1 else 'points'} of {name}" for name, n in counts.items())
    return ", ".join(parts) or "none"
