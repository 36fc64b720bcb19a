"""`pqntt estimate`."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import click

from pqntt import cost, devices, models, rings
from pqntt._checks import one_of
from pqntt.cli import _error_tables as error_tables
from pqntt.cli import _estimate_tables as tables
from pqntt.cli._options import (
    FILE,
    bus_option,
    chosen_circuit,
    chosen_rings,
    given_flags,
    model_options,
    refuse_beside,
    ring_options,
    unified_option,
)
from pqntt.cli._output import Table, print_records, with_progress
from pqntt.cli._pictures import check_picture, plot_width_option, write_picture
from pqntt.cli._strict import StrictCommand
from pqntt.cli._view import View, view_options
from pqntt.cost.arguments import operations_of
from pqntt.cost.sources import SOURCES
from pqntt.cost.transfers import bus_of
from pqntt.cost.workload_cost import check_support
from pqntt.errors import InputError
from pqntt.explore import plot_timeline
from pqntt.models import Model
from pqntt.models.streaming import AXI


@click.command(cls=StrictCommand)
@ring_options("A named ring; may be repeated.  [default: those of the model's paper]")
@model_options
@click.option(
    "--op",
    "ops",
    metavar="NAME",
    multiple=True,
    help="One of the model's, or ntt+intt; may be repeated.  [default: all]",
)
@click.option(
    "--workload",
    "workloads",
    metavar="NAME",
    multiple=True,
    help="A scheme's transforms and products, in place of --ring and --op; may be repeated. "
    "ml-kem-{512,768,1024}-{keygen,encaps,decaps}, "
    "ml-dsa-{44,65,87}-{keygen,sign-setup,sign,verify}, falcon-{512,1024}-verify, "
    "or your own FILE.toml.",
)
@click.option(
    "--polynomials",
    type=int,
    help="How many go through one after another.  [default: 1; for cru, a full memory]",
)
@click.option(
    "--device",
    metavar="NAME",
    help=f"One of {', '.join(devices.names())}.  [default: the paper's first]",
)
@click.option(
    "--area",
    type=click.Choice(SOURCES, case_sensitive=False),
    help="The source of area.  [default: published where there is one, else estimated]",
)
@click.option(
    "--clock",
    "clock_mhz",
    type=float,
    metavar="MHZ",
    help="Your own clock.  [default: the one that comes with the area]",
)
@click.option("--soc", is_flag=True, help="Add the cycles of a processor's bus (calibrated).")
@bus_option
@unified_option
@click.option(
    "--area-errors", is_flag=True, help="Show the area estimate's leave-one-out errors instead."
)
@click.option("--clock-errors", is_flag=True, help="The same for the clock estimate.")
@click.option(
    "--plot",
    type=FILE,
    help="With --bus axi and one --workload, draw its timeline: a .png, .svg or .pdf file.",
)
@plot_width_option
@view_options
def estimate(
    model_name: str,
    settings: tuple[str, ...],
    ops: tuple[str, ...],
    workloads: tuple[str, ...],
    polynomials: int | None,
    device: str | None,
    area: str | None,
    clock_mhz: float | None,
    soc: bool,
    bus: str | None,
    unified: bool,
    area_errors: bool,
    clock_errors: bool,
    plot: Path | None,
    plot_width: float | None,
    **arguments: Any,
) -> None:
    """Clock real polynomials through a model, and show cycles, time, area and ATP.

    The paper's figures stand beside ours. Away from its design point the area is estimated, and so
    is the clock of a model that has RTL.

    \b
    Examples:
      pqntt estimate
      pqntt estimate --ring ml-kem --set pwm_multipliers=8
      pqntt estimate --n 512 --q 18433 --set butterflies=8 --format json
      pqntt estimate --model all --ring rlwe-256 --op ntt --op encrypt --area estimated
      pqntt estimate --ring ml-dsa --soc
      pqntt estimate --workload ml-kem-768-encaps
      pqntt estimate --workload ml-kem-768-encaps --model lean --bus axi
    """
    view = View.take(arguments)
    if area_errors:
        others = [flag for flag in given_flags() if flag not in ("--area-errors", "--format")]
        refuse_beside("--area-errors", others)
        errors = cost.area_errors()
        print_records(view.form, errors, error_tables.area_tables(errors))
        return
    if clock_errors:
        others = [flag for flag in given_flags() if flag not in ("--clock-errors", "--format")]
        refuse_beside("--clock-errors", others)
        timed = cost.clock_errors()
        print_records(view.form, timed, error_tables.clock_tables(timed))
        return
    everything = model_name.lower() == "all"
    if everything and settings:
        raise InputError("--set needs one --model, to say whose option it is")
    chosen = chosen_rings(**arguments)
    refuse_beside("--bus", ["--soc"])
    how = {"device": device, "area": area, "clock_mhz": clock_mhz, "bus": bus_of(bus)}
    circuits = _Circuits(model_name, settings)
    check_picture(plot, plot_width)
    if plot and (len(workloads) != 1 or how["bus"] != AXI or everything):
        raise InputError("--plot draws one --workload on one --model, with --bus axi")
    if workloads:
        refuse_beside("--workload", ["--op", "--polynomials"])
        jobs = [cost.workload(each) for each in workloads]
        if unified:
            circuits = circuits.serving([*(job.ring for job in jobs), *chosen])
        groups = _run_workloads(jobs, [] if unified else chosen, circuits, **how)
        if plot:
            [[(model, [row])]] = groups
            draw = partial(plot_timeline, model, jobs[0], clock_mhz=row["clock_mhz"])
            write_picture(plot, plot_width, [lambda ax: draw(ax=ax)])
        legend = [] if bus else tables.WORKLOAD_LEGEND
    else:
        if everything and polynomials is None:
            polynomials = 1  # alike for all
        how |= {"polynomials": polynomials, "soc": soc}
        usual = models.usual_rings("cru" if everything else model_name) if not chosen else []
        chosen = chosen or [rings.ring(name) for name in usual]
        circuits = circuits.serving(chosen) if unified else circuits
        groups = _run_operations([op.lower() for op in ops], chosen, circuits, **how)
        legend = tables.FULL_LEGEND if view.details else tables.LEGEND
        legend = legend + tables.BUS_LEGEND if soc else legend
    records = [row for group in groups for _, rows in group for row in rows]
    legend = [*legend, *tables.bus_legend(records)]

    def shown() -> Iterator[Table]:
        for group in groups:
            own = tables.Tables(group, everything, area, view.details)
            if view.columns:
                yield own.of_columns(view.columns)
            elif workloads:
                yield own.on_bus("workload") if bus else own.workload()
            else:
                yield own.operations()
                if soc:
                    yield own.bus()
                if bus:
                    yield own.on_bus("ring")
        yield Table([], (), (), legend)

    view.show(records, shown)


class _Circuits(NamedTuple):
    """What --model, --set and --unified choose."""

    name: str
    settings: tuple[str, ...]
    served: tuple[rings.Ring, ...] = ()  # by one circuit

    @property
    def everything(self) -> bool:
        return self.name.lower() == "all"

    def serving(self, served: list[rings.Ring]) -> "_Circuits":
        return self._replace(served=tuple(dict.fromkeys(served)))

    def models_for(self, ring: rings.Ring) -> list[Model]:
        served = self.served or (ring,)
        place = next(k for k, each in enumerate(served) if each == ring)
        if not self.everything:
            return [chosen_circuit(self.name, served, self.settings)[place]]
        found = []
        for alone in models.takers(ring):
            with suppress(InputError):
                found.append(models.unified(type(alone), served)[place])
        if not found:
            raise InputError("no model has one circuit for these rings; name a model to see why")
        return found


def _run_operations(
    ops: list[str], chosen: list[rings.Ring], circuits: _Circuits, **how: Any
) -> list[tables.Results]:
    """The results for each ring."""
    jobs = []
    for place, ring in enumerate(chosen):
        found = circuits.models_for(ring)
        own_ops = _supporting(found, ops) if circuits.everything else [(found[0], ops)]
        jobs += [(place, model, own) for model, own in own_ops]
    groups: list[tables.Results] = [[] for _ in chosen]
    for place, model, own in with_progress(jobs, "simulating"):
        groups[place].append((model, cost.estimate(model, own or None, **how)))
    return groups


def _run_workloads(
    workloads: list[cost.Workload], chosen: list[rings.Ring], circuits: _Circuits, **how: Any
) -> list[tables.Results]:
    """The results for each workload. A ring that is given must be the workload's own."""
    if len(chosen) > 1:
        raise InputError("a workload has its own ring; leave out --ring")
    jobs = []
    for place, job in enumerate(workloads):
        ring, refusals = chosen[0] if chosen else job.ring, []
        takers = circuits.models_for(ring)
        for model in takers:
            try:
                check_support(model, job)
                jobs.append((place, model, job))
            except InputError as refusal:
                refusals.append(refusal)
        if len(refusals) == len(takers):
            raise refusals[0]
    groups: list[tables.Results] = [[] for _ in workloads]
    for place, model, workload in with_progress(jobs, "simulating"):
        groups[place].append((model, cost.estimate_workload(model, workload, **how)))
    return groups


def _supporting(takers: list[Model], ops: list[str]) -> list[tuple[Model, list[str]]]:
    """Each model, with those of the operations that it has."""
    known = {model: operations_of(model, None) for model in takers}
    offered = dict.fromkeys(op for own in known.values() for op in own)
    for op in ops:
        one_of(f"operation for {takers[0].ring.name}", op, offered)
    jobs = [(model, [op for op in own if op in (ops or own)]) for model, own in known.items()]
    return [job for job in jobs if job[1]]
