"""`pqntt explore`."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from pqntt import cost
from pqntt._checks import show
from pqntt._tables.columns import check_columns
from pqntt.cli._options import (
    FILE,
    bus_option,
    chosen_rings,
    given_flags,
    parse_settings,
    refuse_beside,
    ring_options,
    together,
    unified_option,
)
from pqntt.cli._pictures import check_picture, plot_width_option, write_picture
from pqntt.cli._statuses import BAD_INPUT, INTERRUPTED, MISMATCH
from pqntt.cli._strict import StrictCommand
from pqntt.cli._view import VIEW_FLAGS, View, view_options
from pqntt.cost.workload_cost import check_ring
from pqntt.errors import InputError
from pqntt.explore import Sweep, load, plot_atp, plot_pareto, sweep
from pqntt.explore.ranking.criteria import LIMITS, MEASURES, TIME, checked_limits
from pqntt.explore.ranking.names import point_name, unclocked
from pqntt.explore.sweeps.records import FAILED, Record
from pqntt.explore.sweeps.running import save_interrupted
from pqntt.explore.sweeps.space import MAX_POINTS
from pqntt.models import kinds

_BOUNDED = {
    "cycles": "cycles for each result",
    "time_us": "microseconds for each result",
    "luts": "LUTs",
    "ffs": "flip-flops",
    "brams": "36-kbit block RAMs",
    "dsps": "DSPs",
    "ens": "equivalent slices",
}
_LIMIT_FLAGS = {key: f"--max-{key.replace('_', '-')}" for key in LIMITS}
_WITH_LOAD = ["--load", "--rank", "--clock", "--points", *_LIMIT_FLAGS.values()]
_WITH_LOAD += ["--all", "--plot", "--plot-kind", "--plot-width", *VIEW_FLAGS]

_limit_options = together(
    *(
        click.option(flag, key, type=float, metavar="N", help=f"At most N {_BOUNDED[key]}.")
        for key, flag in _LIMIT_FLAGS.items()
    )
)


@click.command(cls=StrictCommand)
@ring_options("A named ring; may be repeated.  [default: the workload's, or ml-kem]")
@click.option(
    "--op",
    "ops",
    metavar="NAME",
    multiple=True,
    help="What each point runs; may be repeated.  [default: ntt+intt]",
)
@click.option("--polynomials", type=int, help="How many, the same for all points.  [default: 1]")
@click.option(
    "--workload",
    "workloads",
    metavar="NAME",
    multiple=True,
    help="In place of --op, such as ml-kem-768-encaps or your own FILE.toml; may be repeated.",
)
@click.option("--soc", is_flag=True, help="Count the calibrated cost of a processor's bus too.")
@bus_option
@unified_option
@click.option(
    "--model",
    "models",
    metavar="NAME",
    multiple=True,
    help="May be repeated.  [default: every datapath that can do the job]",
)
@click.option(
    "--set",
    "settings",
    metavar="KEY=VALUES",
    multiple=True,
    help="Values to try, such as butterflies=2,4 or cru.butterfly_latency=3..6; may be repeated. "
    "Other options then keep their defaults.  [default: a grid of about 100 points]",
)
@_limit_options
@click.option(
    "--rank",
    type=click.Choice(list(MEASURES), case_sensitive=False),
    default="cycles",
    show_default=True,
    help="Rank by ENS x cycles, or by ENS x microseconds.",
)
@click.option(
    "--clock",
    "clock_mhz",
    type=float,
    metavar="MHZ",
    help="Your own clock, for all points.  [default: estimated, for a model that has RTL]",
)
@click.option(
    "--points",
    type=FILE,
    multiple=True,
    help="Your own points, shown as given: CSV or JSON with design, cycles, luts, ffs, brams, dsps "
    "and perhaps clock_mhz; may be repeated.",
)
@click.option("--workers", type=int, help="Processes.  [default: one for each core]")
@click.option(
    "--save", type=FILE, help="Keep each finished point in this file, and resume from it."
)
@click.option("--load", "source", type=FILE, help="Rank the points of a saved sweep; run none.")
@click.option("--all", "everything", is_flag=True, help="List every point, not just the front.")
@click.option("--plot", type=FILE, help="Draw the result: a .png, .svg or .pdf file.")
@click.option(
    "--plot-kind",
    type=click.Choice(["pareto", "atp"], case_sensitive=False),
    help="Cycles or time against area, or ATP by ring.  [default: pareto]",
)
@plot_width_option
@view_options
def explore(
    rank: str,
    clock_mhz: float | None,
    points: tuple[Path, ...],
    source: Path | None,
    everything: bool,
    plot: Path | None,
    plot_kind: str | None,
    plot_width: float | None,
    **arguments: Any,
) -> None:
    """Simulate models x rings x options, and rank the points by estimated area and cycles or time.

    The report has the best point in cycles and in time, the Pareto front, and how far to trust
    them. --details adds the standing against published designs. JSON and CSV have every point.

    \b
    Examples:
      pqntt explore --ring ml-kem --max-dsps 8 --max-cycles 500 --plot pareto.png
      pqntt explore --workload ml-dsa-44-verify --model cru --set butterflies=1,2,4 --format csv
      pqntt explore --model cru --set butterfly_latency=3..8 --rank time --max-time-us 5
    """
    limits = checked_limits({key: arguments.pop(key) for key in LIMITS})
    view = View.take(arguments)
    check_picture(plot, plot_width)
    if plot and arguments["save"] and arguments["save"].resolve() == plot.resolve():
        raise InputError("--save and --plot name the same file")
    if source:
        if others := [flag for flag in given_flags() if flag not in _WITH_LOAD]:
            raise InputError(f"--load runs nothing, so it takes no {others[0]}")
        loaded = load(source).within(**limits).ranked_by(rank)
        loaded = loaded.with_points(points) if points else loaded
        results = [loaded if clock_mhz is None else loaded.at_clock(clock_mhz)]
    else:
        if view.columns:  # before a long sweep
            options = [name for kind in kinds().values() for name in kind.option_names]
            check_columns(view.columns, ["design", *Record.__annotations__, *options])
        judging = {"limits": limits, "rank": rank, "clock_mhz": clock_mhz, "points": points or None}
        results = _run(judging, **arguments)

    records = [record for result in results for record in result]
    how: dict[str, Any] = {"columns": view.columns, "details": view.details}
    view.show(
        _with_designs(results) if view.columns else records,
        lambda: [table for each in results for table in each.tables(everything, **how)],
    )
    if view.is_data:
        for note in dict.fromkeys(note for result in results for note in _omissions(result)):
            click.echo(f"note: {note}", err=True)
    if plot:
        _plot(results, plot, plot_kind, plot_width)
    if failed := [record for record in records if record["status"] == FAILED]:
        wrong = [record for record in failed if record["mismatch"]]
        reason = (wrong or failed)[0]["reason"]
        click.echo(f"error: {len(failed)} of {len(records)} points failed; one: {reason}", err=True)
        click.get_current_context().exit(MISMATCH if wrong else BAD_INPUT)


def _run(
    judging: dict[str, Any],
    ops: tuple[str, ...],
    workloads: tuple[str, ...],
    polynomials: int | None,
    soc: bool,
    bus: str | None,
    unified: bool,
    models: tuple[str, ...],
    settings: tuple[str, ...],
    workers: int | None,
    save: Path | None,
    **ring_choice: Any,
) -> list[Sweep]:
    """One sweep for each operation or workload."""
    refuse_beside("--workload", ["--op", "--polynomials"])
    refuse_beside("--bus", ["--soc"])
    rings = chosen_rings(**ring_choice)
    jobs: list[dict[str, Any]] = [{"op": op} for op in dict.fromkeys(ops)]
    named = list(dict.fromkeys(map(cost.workload, workloads)))
    if unified and named:
        jobs.append({"workload": named})
    for job in () if unified else named:
        for ring in rings:
            check_ring(ring, job)
        jobs.append({"workload": job})
    if len(jobs) > 1 and (save or judging["points"]):
        flag = "--save" if save else "--points"
        raise InputError(f"{flag} is for one --op or --workload, not for {len(jobs)}")
    run = partial(
        sweep,
        rings or None,
        models=None if [name.lower() for name in models] in ([], ["all"]) else models,
        options=_grid(settings),
        polynomials=polynomials,
        soc=soc,
        bus=bus,
        unified=unified,
        workers=workers,
        save=save,
        **judging,
    )
    results = []
    try:
        for each in jobs or [{}]:
            results.append(run(**each))
    except KeyboardInterrupt:
        kept, hint = save or save_interrupted(), ""
        if kept and len(jobs) > 1:
            hint = f"; to resume job {len(results) + 1}, run that one alone with --save {kept}"
        elif kept:
            hint = f"; to resume, run it again with --save {kept}"
        click.echo(f"error: interrupted{hint}", err=True)
        click.get_current_context().exit(INTERRUPTED)
    return results


def _with_designs(results: Sequence[Sweep]) -> list[dict[str, Any]]:
    """The records, and in `design` each one's full name."""
    return [{**record, "design": point_name(record)} for result in results for record in result]


def _omissions(result: Sweep) -> Iterator[str]:
    """What was asked for and is missing from the records. A table's notes say the same."""
    yield from result.criteria.unused
    if result.criteria.measure == TIME and (names := unclocked(result)):
        yield f"without a clock, and so not ranked: {', '.join(names)}; --clock MHZ gives one"


def _grid(settings: Sequence[str]) -> dict[str, list[Any]]:
    """Each KEY=VALUES of --set: a list with commas, in which LOW..HIGH includes both ends."""
    grid: dict[str, list[Any]] = {}
    for setting in settings:
        key, equals, values = setting.partition("=")
        if not equals:
            raise InputError(f"--set takes KEY=VALUES, not {show(setting)}")
        for text in values.split(","):
            [(name, value)] = parse_settings([f"{key}={text}"]).items()
            found = [value]
            if ends := re.fullmatch(r"\s*(\d{1,9})\.\.(\d{1,9})\s*", text):
                low, high = map(int, ends.groups())
                if not low <= high < low + MAX_POINTS:
                    raise InputError(
                        f"{text} must be a rising range of up to {MAX_POINTS:,} values"
                    )
                found = list(range(low, high + 1))
            grid.setdefault(name, []).extend(found)
    return grid


def _plot(results: list[Sweep], path: Path, kind: str | None, width: float | None) -> None:
    if kind == "atp":
        write_picture(path, width, [_panel(plot_atp, result) for result in results])
        return
    panels = []
    for result in results:
        product, names = result.criteria.measure.product, result.ring_names()
        drawable = [name for name in names if any(r[product] for r in result.records(name))]
        panels += [_panel(plot_pareto, result, name) for name in drawable or names]
    write_picture(path, width, panels)


def _panel(plot: Callable[..., object], *arguments: object) -> Callable[[Any], object]:
    return lambda ax: plot(*arguments, ax=ax)
