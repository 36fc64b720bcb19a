"""A sweep's lowest area-time products, by ring and model."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from pqntt._checks import flag
from pqntt.errors import InputError
from pqntt.explore.plots import _sweeps
from pqntt.explore.plots._sweeps import GIVEN_COLOUR, Plotted
from pqntt.explore.plots.axes import Panel
from pqntt.explore.ranking.criteria import TIME
from pqntt.explore.ranking.result import Sweep
from pqntt.explore.sweeps.records import GIVEN, OK, question_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_UNLIKE = " *"  # marks a bar whose area is not our estimate


class _Series(NamedTuple):
    label: str
    style: dict[str, Any]
    points: list[Plotted | None]  # for each ring


def plot_atp(
    sweep: Sweep, *, literature: bool = True, ax: "Axes | None" = None, width: float | None = None
) -> "Axes":
    """For each ring, the lowest ATP of each model, beside that of its paper's configuration.

    Those are estimates. The hatched and starred bars have areas from other tools: the lowest given
    ATP, and the lowest published one that counts the memory. A sweep that is ranked in time shows
    ENS x microseconds. `width` is in inches.
    """
    from matplotlib.patches import Patch

    by, rings = _sweeps.checked(sweep).criteria.measure, sweep.ring_names()
    series = [each for each in _our_series(sweep) if any(each.points)]
    if not series:
        raise InputError(
            f"there is nothing to plot: no point within the limits has {_sweeps.needed(by)}"
        )
    others = [s for s in _other_series(sweep, flag("literature", literature)) if any(s.points)]
    series += others
    panel = Panel(ax, width)
    ax = panel.ax
    scale, unit = (
        (1e3, "thousands of ENS x us") if by == TIME else (1e6, "millions of ENS x cycles")
    )

    rows: list[tuple[int, str | None]] = []  # a ring's name, and then its bars
    for k in range(len(rings)):
        rows += [(k, None), *((k, each.label) for each in series if each.points[k])]
    for label, style, points in series:
        own = {rows.index((k, label)): point for k, point in enumerate(points) if point}
        lengths = [(point[by.product] or 0) / scale for point in own.values()]
        drawn = ax.barh(list(own), lengths, 0.78, label=label, **style)
        marks = ["~" if _sweeps.is_extrapolated(point, by) else "" for point in own.values()]
        texts = [f"{mark}{length:,.2f}" for mark, length in zip(marks, lengths, strict=True)]
        ax.bar_label(drawn, texts, padding=2, fontsize=panel.font)
    ax.set_yticks(range(len(rows)), [label or rings[k] for k, label in rows], parse_math=False)
    for tick, (_, name) in zip(ax.get_yticklabels(), rows, strict=True):
        tick.set_fontweight("normal" if name else "bold")
    ax.tick_params(axis="y", length=0)
    ax.set_ylim(len(rows) - 0.4, -0.6)
    ax.margins(x=0.25 if panel.narrow else 0.1)

    key = [Patch(facecolor="0.6", label="estimated area (~ extrapolated)")]
    if others:
        hatched: dict[str, Any] = {"facecolor": "white", "edgecolor": "black", "hatch": "////"}
        key.append(Patch(label="* with its own area, from other tools", **hatched))
    title = f"{by.label}: {question_of(sweep[0])}{_sweeps.sources(sweep, by)}"
    return panel.finish(title, unit, height=panel.rows(0.68 * len(rows)), handles=key)


def _our_series(sweep: Sweep) -> Iterator[_Series]:
    for name, (colour, _) in sorted(_sweeps.looks(sweep).items()):
        own = [record for record in sweep if record["model"] == name]
        best = _lowest(sweep, [record for record in own if record["status"] == OK])
        yield _Series(f"{name}, best", {"color": colour, "alpha": 1}, best)
        papers = _lowest(sweep, [record for record in own if record["paper_configuration"]])
        yield _Series(f"{name}, paper's", {"color": colour, "alpha": 0.45}, papers)


def _other_series(sweep: Sweep, literature: bool) -> Iterator[_Series]:
    style = {"facecolor": "white", "hatch": "////", "linewidth": 0.6}
    given = _lowest(sweep, [record for record in sweep if record["status"] == GIVEN])
    yield _Series(f"best given{_UNLIKE}", style | {"edgecolor": GIVEN_COLOUR}, given)
    if literature:
        designs = [design for name in sweep.ring_names() for design in sweep.literature(name)]
        published = _lowest(sweep, [design for design in designs if design["coefficient_memory"]])
        yield _Series(f"best published{_UNLIKE}", style | {"edgecolor": "black"}, published)


def _lowest(sweep: Sweep, points: Sequence[Plotted]) -> list[Plotted | None]:
    """For each ring of the sweep, the best of these points."""
    key = sweep.criteria.measure.product
    ranked = sorted((point for point in points if point[key]), key=lambda point: point[key] or 0)
    return [next((p for p in ranked if p["ring"] == name), None) for name in sweep.ring_names()]
