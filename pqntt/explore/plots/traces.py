"""Pictures of one run: the pipeline, the memories and the reordering unit, clock by clock."""

from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np

from pqntt._checks import integer, show
from pqntt.errors import InputError, InputTypeError
from pqntt.explore.plots import _activity
from pqntt.explore.plots._activity import Traced
from pqntt.explore.plots.axes import BLUE, GREEN, GREY, ORANGE, PINK, RED, SKY, WIDTH, Panel
from pqntt.models import Model
from pqntt.models.cru import reordering_view
from pqntt.sim import Run, Trace, Work, activity

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_BAR_CLOCKS, BINS = 3000, 100
ROW = 0.76  # the height of a row, where rows are 1 apart
WAVEFORM_DIGITS = 110  # as many as fit across the figure
MAX_WAVEFORM_CLOCKS = 64
MAX_REGISTER_ROWS = 4  # of each line

_COLOURS = {
    activity.NTT: BLUE,
    activity.INTT: GREEN,
    activity.PRODUCT: ORANGE,
    activity.SUM: PINK,
    activity.DATA: GREY,
    activity.STALL: RED,
}
_HATCHES = {activity.INTT: "////", activity.PRODUCT: "....", activity.SUM: "xxxx"}  # for greyscale


def fill(kind: str) -> dict[str, Any]:
    """How a bar of this kind of work looks."""
    colour = _COLOURS.get(kind, SKY)
    return {"facecolor": colour, "edgecolor": "white", "hatch": _HATCHES.get(kind), "linewidth": 0}


def plot_occupancy(
    run: Traced,
    *,
    cycles: tuple[int, int] | None = None,
    ax: "Axes | None" = None,
    width: float | None = None,
) -> "Axes":
    """The clocks in which each block of the pipeline puts out data, and their share of all.

    A processor has a row for each cause instead. `run` needs `trace=True`. `cycles` is the window
    (start, stop); by default the whole run.
    """
    from matplotlib.patches import Patch

    trace = _activity.trace_of(run)
    rows, window = trace.activity().blocks, _window(cycles, len(trace))
    if not rows:
        raise InputError(f"a trace of {trace.scope} has no signals of pipeline stages")
    panel = Panel(ax, width)
    ax = panel.ax
    labels, draw = [], _bars if len(window) <= MAX_BAR_CLOCKS else _shares
    for y, (name, row) in enumerate(rows.items()):
        draw(ax, name, y, row, window)
        labels.append(f"{name}  {sum(bool(row[clock]) for clock in window) / len(window):.0%}")
    kinds = dict.fromkeys(work[0] for row in rows.values() for c in window if (work := row[c]))
    ax.set_yticks(range(len(rows)), labels)
    ax.set(xlim=(window.start, window.stop), ylim=(len(rows) - 0.5, -0.5))
    ax.locator_params(axis="x", integer=True)
    handles = [Patch(label=kind, **fill(kind)) for kind in kinds]
    title = f"Pipeline occupancy of {trace.scope}, {len(trace):,} cycles"
    title += "\nheight: share of the clocks" * (draw is _shares)
    return panel.finish(title, "clock cycle", height=panel.rows(len(rows)), handles=handles)


def _bars(ax: "Axes", name: str, y: int, row: list[Work | None], window: range) -> None:
    spans: dict[Work, list[tuple[int, int]]] = {}
    for work, clocks in groupby(window, key=row.__getitem__):
        if work:
            first, *rest = clocks
            spans.setdefault(Work(work.kind, work.stage % 2), []).append((first, 1 + len(rest)))
    for (kind, odd), bars in spans.items():
        style: dict[str, Any] = fill(kind) | {"alpha": 0.75 if odd else 1}
        ax.broken_barh(bars, (y - ROW / 2, ROW), gid=name, snap=False, **style)


def _shares(ax: "Axes", name: str, y: int, row: list[Work | None], window: range) -> None:
    """Bars far thinner than a pixel would alias, so the clocks are counted in bins."""
    edges = np.linspace(window.start, window.stop, BINS + 1).round()
    clocks: dict[str, list[int]] = {}
    for clock in window:
        if work := row[clock]:
            clocks.setdefault(work[0], []).append(clock)
    base = np.full(BINS, y + ROW / 2)
    for kind, own in clocks.items():
        top = base - ROW * np.histogram(own, edges)[0] / np.diff(edges)  # y runs downwards
        ax.stairs(top, edges, baseline=base, fill=True, gid=name, **fill(kind))
        base = top


def plot_memory(
    run: Traced,
    *,
    cycles: tuple[int, int] | None = None,
    ax: "Axes | None" = None,
    width: float | None = None,
) -> "Axes":
    """The address of every read and write against time, in one band for each RAM, bank or region.

    `run` needs `trace=True`. `cycles` is the window (start, stop); by default the whole run.
    """
    trace = _activity.trace_of(run)
    found, window = trace.activity(), _window(cycles, len(trace))
    if not (memories := found.memories):
        raise InputError(f"this trace of {trace.scope} has no memory addresses")
    panel = Panel(ax, width)
    ax = panel.ax
    size = float(np.clip(400 / len(window), 1.7, 4)) * (0.6 if panel.narrow else 1)
    ticks: dict[float, str] = {}
    for band, (name, both) in enumerate(memories.items()):
        last = max(address for side in both for _, address in side)
        bottom, height = -band, 0.7  # a band is 1 high, with its gap
        ax.axhspan(bottom - 0.06, bottom + height + 0.06, color="0.95", linewidth=0, zorder=0)
        for events, label, colour in (both.reads, "read", BLUE), (both.writes, "write", ORANGE):
            shown = [(clock, address) for clock, address in events if clock in window]
            x, y = np.reshape(shown, (-1, 2)).T
            label = label if band == 0 else f"_{label}"
            # A write that follows its read closely must not hide it.
            own = size * (1.8 if colour == BLUE and len(window) > MAX_BAR_CLOCKS else 1)
            style: dict[str, Any] = {"color": colour, "markersize": own, "markeredgewidth": 0}
            ax.plot(x, bottom + height * y / max(last, 1), "s", label=label, gid=name, **style)
        ticks[bottom + height / 2] = f"{name}     "
        if len(memories) <= 16:
            ticks |= {bottom: "0"} | ({bottom + height: str(last)} if last else {})
    ax.set_yticks(list(ticks), list(ticks.values()))
    ax.tick_params(axis="y", length=0)
    ax.set(xlim=(window.start - 1, window.stop), ylim=(0.88 - len(memories), 0.82))
    ax.locator_params(axis="x", integer=True)
    title = f"Memory accesses of {trace.scope}, {len(trace):,} cycles"
    if not found.every_read:
        title += " (reads are traced in transforms only)"
    unit = "byte address" if "memory.address" in trace.signals else "word address"
    height = min(3 * panel.rows(len(memories)), 12)
    return panel.finish(title, "clock cycle", unit, height=height, markerscale=6 / size)


def plot_reordering(
    source: Model | Run | Trace,
    *,
    op: str | None = None,
    cycles: tuple[int, int] | None = None,
    ax: "Axes | None" = None,
    width: float | None = None,
) -> "Axes":
    """The waveform of lane 0 of the reordering unit of cru. Equal values have equal colours.

    For a model, the values are coefficient indices in `op`, "ntt" or "intt", as in
    `reordering_view`. For a traced run they are its data; of a batch, the first run's. `cycles` is
    the window (start, stop), of up to 64 clocks; by default those around the first output.
    """
    from matplotlib import colormaps

    if isinstance(source, Model):
        title, rows = _index_rows(source, op or "ntt")
    elif op is not None:
        raise InputError("op goes with a model; a run shows the operation that it ran")
    else:
        title, rows = _data_rows(_activity.trace_of(source))
    data = [name for name in rows if name.startswith(("in", "out", "R"))]
    greatest = max((x for name in data for x in rows[name] if x is not None), default=0)
    digits = max(len(str(greatest)), 2) + 1
    panel = Panel(ax, width)
    room = WAVEFORM_DIGITS * panel.width / WIDTH  # digits, at a size of 8 points
    fitting = min(int(room // digits), MAX_WAVEFORM_CLOCKS)
    output = next((clock for clock, x in enumerate(rows.get("out0", ())) if x is not None), 0)
    start = max(output - fitting // 2, 0)
    window = _window((start, start + fitting) if cycles is None else cycles, len(rows["sw"]))
    if len(window) > MAX_WAVEFORM_CLOCKS:
        raise InputError(
            f"a waveform shows up to {MAX_WAVEFORM_CLOCKS} clocks, not {len(window)}; "
            "narrow cycles, or write a VCD file"
        )
    ax = panel.ax
    size, palette = min(panel.font, 8 * room / (digits * len(window))), colormaps["turbo"]
    for y, (name, row) in enumerate(rows.items()):
        if name == "sw":
            levels = [y + 0.3 - 0.6 * bool(row[clock]) for clock in window]
            ax.stairs(levels, [*window, window.stop], baseline=None, color="black", gid=name)
            continue
        ax.hlines(y, window.start, window.stop, color="0.8", linewidth=0.8, zorder=0)
        # A control signal's cell lasts as long as its value; data is new in every clock.
        for (value, _), clocks in groupby(window, key=lambda c: (row[c], c * (name in data))):
            span = list(clocks)
            if value is not None:
                tint = palette(0.1 + 0.8 * value / max(greatest, 1)) if name in data else [0.8] * 3
                colour = tuple(0.55 + 0.45 * part for part in tint[:3])
                _cell(ax, span[0], span[-1] + 1, y, colour)
                middle = (span[0] + span[-1] + 1) / 2
                ax.text(middle, y, str(value), ha="center", va="center", size=size, gid=name)
    ax.set_yticks(range(len(rows)), list(rows))
    marked = window[:: 1 if len(window) <= room / 3 and window.stop <= 100 else 4]
    ax.set_xticks([clock + 0.5 for clock in marked], map(str, marked))
    ax.tick_params(length=0)
    ax.set(xlim=(window.start, window.stop), ylim=(len(rows) - 0.4, -0.6))
    return panel.finish(title, "clock cycle", height=panel.rows(len(rows)))


def _cell(ax: "Axes", start: int, stop: int, y: int, colour: tuple[float, ...]) -> None:
    """A bus's value, with the slanted ends of a timing diagram."""
    xs = [start, start + 0.1, stop - 0.1, stop, stop - 0.1, start + 0.1]
    ys = [y + 0.38 * side for side in (0, 1, 1, 0, -1, -1)]
    ax.fill(xs, ys, facecolor=colour, edgecolor="0.35", linewidth=0.5)


def _index_rows(model: Model, op: str) -> tuple[str, dict[str, list[Any]]]:
    view = reordering_view(model, op)
    rows = {key: [row[key] for row in view] for key in ("stage", "tap", "sw", "in0", "in1")}
    if len(view[0]["r0"]) <= MAX_REGISTER_ROWS:
        for line in "r0", "r1":
            for i in range(len(view[0][line])):
                rows[f"{line.upper()}[{i + 1}]"] = [row[line][i] for row in view]
    rows |= {key: [row[key] for row in view] for key in ("out0", "out1", "address")}
    rows["tap"] = [_tap(depth) for depth in rows["tap"]]
    transform = f"{model.ring.n}-point {op.upper()}"
    return f"Reordering unit, lane 0: coefficient indices in a {transform}", rows


def _data_rows(trace: Trace) -> tuple[str, dict[str, list[Any]]]:
    if "cru.sw" not in trace.signals:
        raise InputError(f"only cru has a reordering unit; this is a trace of {trace.scope}")
    signals = {"sw": "cru.sw", "in0": "cpe.upper0", "in1": "cpe.lower0", "product": "cpe.product0"}
    signals |= {"out0": "cru.upper0", "out1": "cru.lower0", "address": "ram0.waddr"}
    rows: dict[str, list[Any]] = {"tap": [_tap(depth) for depth in trace["cru.m"]]}
    for name, signal in signals.items():
        values = [x[0] if isinstance(x, np.ndarray) else x for x in trace[signal]]
        if any(value is not None for value in values):
            rows["in (product)" if name == "product" else name] = values
    return "Reordering unit, lane 0: data", rows


def _tap(depth: int | None) -> str | None:
    return f"M{depth.bit_length() - 1}" if depth else None


def _window(cycles: tuple[int, int] | None, length: int) -> range:
    """A stop past the end is the end, as in a slice."""
    if cycles is None:
        return range(length)
    if not isinstance(cycles, tuple | list) or len(cycles) != 2:
        raise InputTypeError(f"cycles must be (start, stop), not {show(cycles)}")
    start = integer("the start of cycles", cycles[0], 0, length - 1)
    return range(start, min(integer("the stop of cycles", cycles[1], start + 1), length))
