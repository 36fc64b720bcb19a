"""What the pictures of a sweep share: each model's look, and the words on their sources."""

from collections.abc import Sequence
from itertools import cycle
from typing import NamedTuple, TypeAlias

from pqntt import models
from pqntt._checks import show
from pqntt._tables import number
from pqntt.errors import InputTypeError
from pqntt.explore.plots.axes import BLUE, GREEN, ORANGE, PINK, SKY
from pqntt.explore.ranking.criteria import TIME, Measure
from pqntt.explore.ranking.names import unclocked
from pqntt.explore.ranking.result import Sweep
from pqntt.explore.ranking.trust import Design
from pqntt.explore.sweeps.records import GIVEN, OK, OVER_LIMIT, Record

GIVEN_COLOUR = "#AA3377"

Plotted: TypeAlias = Record | Design


class Look(NamedTuple):
    colour: str
    marker: str  # which tells models apart in greyscale


# The later colours are of Paul Tol's schemes.
_COLOURS = (BLUE, ORANGE, SKY, "#999933", PINK, GREEN, "#882255", "#332288", "#44AA99", "#663333")
_LOOKS = list(map(Look, _COLOURS, "svh<>oPp8d"))


def checked(sweep: Sweep) -> Sweep:
    if not isinstance(sweep, Sweep):
        raise InputTypeError(f"sweep must come from pqntt.explore.sweep(), not be {show(sweep)}")
    return sweep


def looks(sweep: Sweep) -> dict[str, Look]:
    """For each model that ran. The first that pqntt knows look the same in every plot."""
    fixed = dict(zip(models.names()[:7], _LOOKS, strict=False))
    names = sorted({record["model"] for record in sweep if record["status"] in (OK, OVER_LIMIT)})
    spare = cycle(_LOOKS[7:])
    return {name: fixed.get(name) or next(spare) for name in names}


def is_extrapolated(point: Plotted, by: Measure) -> bool:
    return bool(point.get("extrapolated") or (by == TIME and point.get("clock_extrapolated")))


def needed(by: Measure) -> str:
    return "an area estimate and a clock" if by == TIME else "an area estimate"


def sources(records: Sequence[Record], by: Measure) -> str:
    """Further lines of the title, which say what our points' transfers and clocks rest on."""
    drawn = [record for record in records if record[by.product]]
    assumed = dict.fromkeys(r["model"] for r in drawn if r["cycles_source"] == "assumed")
    transfers = f"\nthe transfers of {', '.join(assumed)} are assumed" if assumed else ""
    return transfers + _clock_source(records, by)


def _clock_source(records: Sequence[Record], by: Measure) -> str:
    ours = next((r for r in records if r["clock_mhz"] and r["status"] != GIVEN), None)
    if by != TIME or ours is None:
        return ""
    if ours["clock_source"] == GIVEN:
        return f"\nour points at {number(ours['clock_mhz'], 1)} MHz (given)"
    without = f"; no clock for {', '.join(names)}" if (names := unclocked(records)) else ""
    return f"\nour clocks are {ours['clock_source']}{without}"
