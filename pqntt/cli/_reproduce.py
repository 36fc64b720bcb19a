"""`pqntt reproduce`."""

from collections.abc import Iterable
from itertools import groupby, product

import click

from pqntt import explore
from pqntt.cli._options import format_option
from pqntt.cli._output import Table, number, print_records, with_progress
from pqntt.cli._strict import StrictCommand
from pqntt.cost import published
from pqntt.explore.reproduction.figures import Figure
from pqntt.explore.reproduction.papers import SOURCES
from pqntt.explore.reproduction.processors import WITH_RATIOS

_WORST_FIRST = ("different", "calibrated", "equal", "published")
_LEGEND = [
    "equal: within the rounding of printed figures. calibrated: equal, with a parameter chosen so.",
    "published: as printed, not reproduced. slices: equivalent slices. TPS: kbit/s for each.",
    "ratio: ours over the paper's.",
]


@click.command(cls=StrictCommand)
@click.option(
    "--paper",
    "named",
    type=click.Choice(SOURCES),
    multiple=True,
    help="May be repeated.  [default: all]",
)
@format_option
def reproduce(named: tuple[str, ...], form: str) -> None:
    """Simulate each paper's own design points, compute its tables again, and predict public cores.

    A difference is a result, with its reason, so the exit status is still 0.

    \b
    Examples:
      pqntt reproduce --paper kundi2022
    """
    papers = list(dict.fromkeys(named or SOURCES))
    records = [r for key in with_progress(papers, "simulating") for r in explore.reproduce(key)]
    groups = groupby(records, key=lambda record: f"{record['paper']}: {record['table']}")
    tables = [_table(title, group) for title, group in groups]
    citations = [f"{key}: {published.paper(key)['citation']}" for key in papers]
    print_records(form, records, [*tables, Table([*_LEGEND, *citations], (), ())])


def _table(title: str, group: Iterable[Figure]) -> Table:
    """A row for each item, with the paper's figure and ours for each quantity."""
    figures = list(group)
    sides = ["paper", "ours", "ratio"] if figures[0]["table"] in WITH_RATIOS else ["paper", "ours"]
    filled = {(f["quantity"], side) for f in figures for side in sides if _of(f, side) is not None}
    quantities = dict.fromkeys(figure["quantity"] for figure in figures)
    columns = [column for column in product(quantities, sides) if column in filled]
    reasons = list(dict.fromkeys(figure["reason"] for figure in figures if figure["reason"]))
    rows = []
    for item, own in groupby(figures, key=lambda figure: figure["item"]):
        found = {figure["quantity"]: figure for figure in own}
        statuses = {figure["status"] for figure in found.values()}
        status = min(statuses, key=_WORST_FIRST.index)
        if statuses >= {"calibrated", "different"} and "ratio" in sides:
            fitted = ", ".join(k for k, f in found.items() if f["status"] == "calibrated")
            status = f"{fitted} calibrated; {status}"
        marks = sorted({reasons.index(f["reason"]) + 1 for f in found.values() if f["reason"]})
        cells = [_cell(_of(found.get(quantity), side), side) for quantity, side in columns]
        rows.append([item, *cells, status + "".join(f" ({mark})" for mark in marks)])
    names = {} if figures[0]["paper"] in published.PAPERS else {"paper": "core"}
    return Table(
        title=[title],
        headers=["", *(f"{quantity}\n{names.get(side, side)}" for quantity, side in columns), ""],
        rows=rows,
        notes=[f"({mark}) {reason}" for mark, reason in enumerate(reasons, 1)],
        left=(0, len(columns) + 1),
    )


def _of(figure: Figure | None, side: str) -> float | None:
    if figure is None:
        return None
    return {"paper": figure["published"], "ours": figure["ours"], "ratio": figure["ratio"]}[side]


def _cell(value: float | None, side: str) -> str:
    if value is not None and side == "ratio":
        return f"{value:.2f}"
    return number(value, 0 if value and value > 999 else 2)
