"""A sweep's cycles or time against its area."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from pqntt._checks import flag
from pqntt._tables import number
from pqntt.errors import InputError
from pqntt.explore.plots import _sweeps
from pqntt.explore.plots._labels import Label, place_labels
from pqntt.explore.plots._sweeps import GIVEN_COLOUR, Plotted, is_extrapolated
from pqntt.explore.plots.axes import GREY, RED, Panel, wrap
from pqntt.explore.ranking import trust
from pqntt.explore.ranking.criteria import TIME, Measure
from pqntt.explore.ranking.names import ShortNames, models_of
from pqntt.explore.ranking.result import Sweep
from pqntt.explore.ranking.trust import Design
from pqntt.explore.sweeps.records import GIVEN, OK, OVER_LIMIT, Record, question_of
from pqntt.rings import Ring

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.lines import Line2D

MAX_FRONT_LABELS = 12
MAX_NAMED_POINTS = 8  # given ones; more would not fit into the legend
MAX_NAME = 32  # characters

_FRONT_TEXT = "#8C3D00"


def plot_pareto(
    sweep: Sweep,
    ring: str | Ring | None = None,
    *,
    literature: bool = True,
    ax: "Axes | None" = None,
    width: float | None = None,
) -> "Axes":
    """Cycles against area for one ring, with the front, the best point and the published designs.

    A sweep that is ranked in time shows time. Each model has its own marker, hollow where it is
    extrapolated; a point that its own model beats is a dot. The front's points are labelled with
    the options that set them apart, and the best has the worst error of the estimates as bars.
    Given points are triangles. Published figures are black, and numbered from the best on;
    `literature=False` leaves them out. `width` is in inches: 3.5 for a paper's column.
    """
    by = _sweeps.checked(sweep).criteria.measure
    records = [record for record in sweep.records(ring) if record[by.product]]
    if not records:
        raise InputError(f"there is nothing to plot: no point has {_sweeps.needed(by)}")
    designs = _one_each(sweep.literature(ring)) if flag("literature", literature) else []
    given = [record for record in records if record["status"] == GIVEN]
    front, best = sweep.front(ring), sweep.best(ring)
    plot = _Plot(Panel(ax, width), by)

    plot.our_points(records, _sweeps.looks(sweep))
    plot.mark(front, "Pareto front", "-", 0, c=RED, drawstyle="steps-post", lw=1, zorder=1)
    if best:
        label = f"lowest {by.label}: {number(best[by.product], 0)}"
        plot.mark([best], label, "*", 14, c=RED, mec="white", mew=0.5, zorder=4)
        plot.error_bars(best, sweep)
    plot.mark(given, "given", "^", 8, c=GIVEN_COLOUR)
    plot.mark([d for d in designs if d["coefficient_memory"]], "published", "D", 4.5, c="black")
    bare = [design for design in designs if not design["coefficient_memory"]]
    plot.mark(bare, "published, without memory", "x", 6, c="black", mew=1.2)
    plot.frame(best)

    names, named = ShortNames(front), _spread(front, by)
    # Values alone will do if they are one model's, and cannot be taken for a published number.
    ambiguous = [len(own) > 1 for own in names.options.values() if own] != [True]
    texts = [names.of(r) if ambiguous else names.values(r) or r["model"] for r in named]
    labels = [
        Label(text, plot.place(record), _FRONT_TEXT, leader=True)
        for text, record in zip(texts, named, strict=True)
    ]
    for i, point in enumerate(given[:MAX_NAMED_POINTS]):
        labels.append(plot.tag(chr(ord("A") + i), point, _given_name(point)))
    labels += [plot.tag(str(i), design, design["design"]) for i, design in enumerate(designs, 1)]

    panel, first = plot.panel, records[0]
    job = str(question_of(first))
    title = job.replace("+", " + ") if first["workload"] else f"{first['ring']}: {job}"
    title += _sweeps.sources(sweep.records(ring), by)
    key = f"on the front: {names.key(named)}" if names.key(named) else ""
    entries = len(panel.ax.get_legend_handles_labels()[0])
    panel.finish(
        title,
        "area (ENS, equivalent slices)",
        _unit(first, by),
        height=0.72 * panel.width if panel.narrow else max(4.6, 0.175 * entries + 0.4),
        title=wrap(key, panel.width - 0.2 if panel.narrow else 2.8, panel.font),
    )
    place_labels(panel.ax, labels, plot.marked, plot.solid_lines(), panel.font - 1)
    return panel.ax


class _Plot:
    def __init__(self, panel: Panel, by: Measure) -> None:
        self.panel, self.marked = panel, list[tuple[float, float]]()
        self._ax, self._by, self._scale = panel.ax, by, 0.75 if panel.narrow else 1
        self._ax.set(xscale="log", yscale="log")

    def place(self, point: Plotted) -> tuple[float, float]:
        return point["ens"] or 0, point[self._by.delay] or 0

    def mark(
        self, points: Sequence[Plotted], label: str, marker: str, size: float, **style: Any
    ) -> None:
        if points:
            places = list(map(self.place, points))
            self._ax.plot(*np.array(places).T, marker, ms=size * self._scale, label=label, **style)
            self.marked += places if marker not in ".-" else []  # a label may cover a dot

    def our_points(self, records: Sequence[Record], looks: dict[str, _sweeps.Look]) -> None:
        within, beaten = [record for record in records if record["status"] == OK], []
        for name in sorted(models_of(within)):
            colour, marker = looks[name]
            leading, rest = self._split([record for record in within if record["model"] == name])
            beaten += rest
            inside = [record for record in leading if not is_extrapolated(record, self._by)]
            outside = [record for record in leading if is_extrapolated(record, self._by)]
            self.mark(inside, f"{name}, estimated", marker, 5, c=colour, mew=0)
            self.mark(outside, f"{name}, extrapolated", marker, 5, c=colour, mfc="none", mew=0.8)
        self.mark(beaten, "beaten by its own model", ".", 4, c="0.55", mew=0, zorder=1)
        over = [record for record in records if record["status"] == OVER_LIMIT]
        self.mark(over, "over a limit", ".", 6, c="0.8", mfc="none", mew=0.5, zorder=1)
        papers = [record for record in records if record["paper_configuration"]]
        self.mark(papers, "paper's point, estimated", "o", 10, c="0.3", mfc="none", mew=0.8)

    def _split(self, records: Sequence[Record]) -> tuple[list[Record], list[Record]]:
        """Those on their own front, and the others."""
        leading, rest, shortest = [], [], math.inf
        for record in sorted(records, key=self.place):
            delay = self.place(record)[1]
            if delay < shortest or record["pareto"]:
                leading.append(record)
            else:
                rest.append(record)
            shortest = min(shortest, delay)
        return leading, rest

    def error_bars(self, best: Record, sweep: Sweep) -> None:
        """The worst that an estimate was off on a measured point which its fit had not seen."""
        errors, (ens, delay) = sweep.criteria.errors or trust.errors(), self.place(best)
        if not errors.area:
            return
        area = max(summary["worst"] for summary in errors.area.values())
        xs, ys = [ens * (1 - area), ens * (1 + area)], [delay, delay]
        label = f"worst error: area {area:.0%}"
        estimated = self._by == TIME and best["clock_source"] == "estimated"
        if estimated and best["model"] in errors.clock:
            clock = errors.clock[best["model"]]["worst"]
            xs, ys = (
                [*xs, math.nan, ens, ens],
                [*ys, math.nan, delay * (1 - clock), delay * (1 + clock)],
            )
            label += f",\nclock {clock:.0%}" if self.panel.narrow else f", clock {clock:.0%}"
        self._ax.plot(xs, ys, "-+", c="0.15", lw=0.7, ms=3.5, mew=0.7, zorder=3, label=label)
        self.marked += [(x, y) for x, y in zip(xs, ys, strict=True) if not math.isnan(x)]

    def solid_lines(self) -> list["Line2D"]:
        return [line for line in self._ax.lines if line.get_linestyle() == "-"]

    def tag(self, tag: str, point: Plotted, text: str) -> Label:
        """A number or a letter at the point, which the legend explains."""
        self._ax.plot([], [], " ", label=f"{tag}  {text}")
        return Label(tag, self.place(point), "black")

    def frame(self, best: Record | None) -> None:
        """The limits, with room for the front's labels; the ticks, and the line of equal ATP."""
        ax = self._ax
        ax.margins(0.07)
        (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
        ends = np.array([left / (right / left) ** (0.12 if self.panel.narrow else 0.05), right])
        ax.set(xlim=ends, ylim=(bottom / (top / bottom) ** 0.04, top))
        if best:
            label, product = f"the same {self._by.label}", best[self._by.product] or 0
            ax.plot(ends, product / ends, ":", c=GREY, lw=0.8, zorder=0, label=label)
        _plain_ticks(ax.xaxis, 40 if self.panel.narrow else 200)
        _plain_ticks(ax.yaxis, 200)
        ax.grid(color="0.93", zorder=0)
        ax.set_axisbelow(True)


def _spread(front: Sequence[Record], by: Measure) -> list[Record]:
    """The points that get a label: the best first, one for each place, and not too many."""
    places = {(r["ens"], r[by.delay]): r for r in sorted(front, key=lambda r: r["best"])}
    distinct = sorted(places.values(), key=lambda record: record["ens"] or 0)
    count = min(len(distinct), MAX_FRONT_LABELS)
    picked = set(np.linspace(0, len(distinct) - 1, count).round().astype(int).tolist())
    chosen = [record for i, record in enumerate(distinct) if i in picked or record["best"]]
    return sorted(chosen, key=lambda record: not record["best"])


def _one_each(designs: list[Design]) -> list[Design]:
    """Of a design that was built for two devices, the better. They come the best first."""
    first: dict[str, Design] = {}
    for design in designs:
        first.setdefault(design["design"], design)
    return list(first.values())


def _given_name(point: Record) -> str:
    name = point["model"] if len(point["model"]) <= MAX_NAME else point["model"][:MAX_NAME] + "..."
    return f"{name} (given, {point['device']})" if point["device"] else f"{name} (given)"


def _unit(record: Record, by: Measure) -> str:
    unit = "microseconds" if by == TIME else "clock cycles"
    if record["workload"]:
        return unit
    return f"{unit} per {'row' if record['op'] in ('dot', 'matvec') else 'polynomial'}"


def _plain_ticks(axis: Any, dense_up_to: float) -> None:
    """2,000 and not 2 x 10^3; at 1, 2 and 5 while the axis spans no more than that factor."""
    from matplotlib import ticker

    low, high = axis.get_view_interval()
    if high / low < 4:
        axis.set_major_locator(ticker.MaxNLocator(5))
    else:
        steps = (1, 2, 5) if high / low < dense_up_to else (1, 3) if high / low < 1000 else (1,)
        axis.set_major_locator(ticker.LogLocator(subs=steps))
    axis.set_major_formatter(ticker.StrMethodFormatter("{x:,.10g}"))
    axis.set_minor_formatter(ticker.NullFormatter())
