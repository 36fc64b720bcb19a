"""A workload behind its bus: when data moves, and when the core computes."""

import os
from collections.abc import Iterable
from itertools import groupby
from typing import TYPE_CHECKING

from pqntt import cost
from pqntt.cost.arguments import check_model, checked_clock
from pqntt.cost.on_bus import streamed, wrapped
from pqntt.cost.workload_cost import check_support
from pqntt.errors import InputError
from pqntt.explore.plots.axes import BLUE, GREEN, GREY, ORANGE, PINK, RED, Panel
from pqntt.explore.plots.traces import ROW
from pqntt.models import Model
from pqntt.models.streaming import AXI, CAUSE_NAMES

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_COLOURS = {"ntt": BLUE, "intt": GREEN, "products": ORANGE, "sums": PINK}
_COLOURS |= {"input_stall": RED, "output_stall": RED}


def plot_timeline(
    model: Model,
    workload: "str | os.PathLike[str] | cost.Workload",
    *,
    clock_mhz: float | None = None,
    ax: "Axes | None" = None,
    width: float | None = None,
) -> "Axes":
    """The beats on both streams, and between them what the core does, with each row's share.

    The workload is clocked through the model's wrapper, as by `cost.estimate_workload` with
    `bus="axi"`. With `clock_mhz`, a second axis gives the time. `width` is in inches.
    """
    check_model(model)
    job, mhz = cost.workload(workload), checked_clock(clock_mhz)
    check_support(model, job)
    run = streamed(wrapped(model, AXI), job, trace=True)
    if run is None or run.trace is None:
        raise InputError(
            f"a timeline needs a wrapper with streams, as lean has; {model.name} has none"
        )
    rows = {"input stream": (_spans(run.trace["s_axis.beat"]), "black")}
    for cause, name in CAUSE_NAMES.items():
        if spans := _spans(each == cause for each in run.causes):
            rows[name] = spans, _COLOURS.get(cause, GREY)
    rows["output stream"] = _spans(run.trace["m_axis.beat"]), "black"

    panel, labels = Panel(ax, width), []
    ax = panel.ax
    for y, (name, (spans, colour)) in enumerate(rows.items()):
        ax.broken_barh(spans, (y - ROW / 2, ROW), fc=colour, lw=0, snap=False, gid=name)
        labels.append(f"{name}  {sum(length for _, length in spans) / run.cycles:.0%}")
    for border in 0.5, len(rows) - 1.5:
        ax.axhline(border, color="0.8", linewidth=0.6)
    ax.set_yticks(range(len(rows)), labels)
    ax.set(xlim=(0, run.cycles), ylim=(len(rows) - 0.5, -0.5))
    ax.locator_params(axis="x", nbins=4 if panel.narrow else 8)
    if mhz:
        top = ax.secondary_xaxis("top", (lambda x: x / mhz, lambda x: x * mhz))  # type: ignore[operator]
        top.set_xlabel(f"microseconds at {mhz:.0f} MHz", fontsize=panel.font + 1)
        top.tick_params(labelsize=panel.font)
    title = f"{job.name} on {model.name}, {run.cycles:,} cycles"
    return panel.finish(title, "clock cycle", height=panel.rows(0.8 * len(rows)))


def _spans(flags: Iterable[object]) -> list[tuple[int, int]]:
    """(first clock, length) of each stretch in which the flag is true."""
    spans, clock = [], 0
    for on, clocks in groupby(flags, key=bool):
        length = len(list(clocks))
        if on:
            spans.append((clock, length))
        clock += length
    return spans
