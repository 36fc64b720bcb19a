"""`--plot FILE`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from pqntt.cli._options import given_flags
from pqntt.errors import InputError
from pqntt.explore import plot_memory, plot_occupancy, plot_reordering, save_plot
from pqntt.explore.plots.axes import WIDTH, checked_width, new_figure
from pqntt.explore.plots.files import check_picture_path

if TYPE_CHECKING:
    from matplotlib.axes import Axes

RUN_PLOTS: dict[str, Callable[..., "Axes"]] = {
    "occupancy": plot_occupancy,
    "memory": plot_memory,
    "reordering": plot_reordering,
}

plot_width_option = click.option(
    "--plot-width",
    type=float,
    metavar="INCHES",
    help=f"3.5 for a paper's column.  [default: {WIDTH}]",
)


class RunPlot(NamedTuple):
    path: Path
    kind: str
    cycles: tuple[int, int] | None
    width: float | None

    def write(self, source: object, **keywords: Any) -> None:
        def draw(ax: "Axes") -> None:
            RUN_PLOTS[self.kind](source, cycles=self.cycles, ax=ax, **keywords)

        write_picture(self.path, self.width, [draw])


def run_plot(
    path: Path | None, kind: str | None, cycles: tuple[int, int] | None, width: float | None
) -> RunPlot | None:
    """What `pqntt simulate` is to draw, checked before it runs."""
    check_picture(path, width)
    return RunPlot(path, kind or "occupancy", cycles, width) if path else None


def check_picture(path: Path | None, width: float | None) -> None:
    """Before the job runs."""
    if path:
        check_picture_path(path)
        checked_width(width)
    elif idle := [flag for flag in given_flags() if flag.startswith("--plot-")]:
        raise InputError(f"{idle[0]} needs --plot FILE")


def write_picture(
    path: Path, width: float | None, panels: Sequence[Callable[["Axes"], object]]
) -> None:
    """One panel below the other."""
    from matplotlib.figure import Figure

    figure = new_figure(Figure, width, len(panels))
    for ax, draw in zip(figure.axes, panels, strict=True):
        draw(ax)
    save_plot(figure, path)
