"""`pqntt rtl`."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from pqntt import cost, models, rings, rtl
from pqntt.cli._options import (
    FILE,
    chosen_circuit,
    chosen_rings,
    format_option,
    ring_options,
    together,
)
from pqntt.cli._output import Table, number, print_csv, print_tables
from pqntt.cli._statuses import BAD_INPUT, MISMATCH
from pqntt.cli._strict import StrictCommand
from pqntt.errors import InputError, ToolError
from pqntt.models import Model
from pqntt.models.streaming import AXI
from pqntt.rtl._cores import CORES, without_rtl
from pqntt.rtl._flow._verify import SIMULATORS

design_options = together(
    ring_options(
        "A circuit for this ring; repeat it for several, chosen at run time.  "
        "[default: the workloads', for cru its paper's four, or else ml-kem]"
    ),
    click.option(
        "--model",
        "model_name",
        metavar="NAME",
        default="cru",
        help="cru (the default), lean or banked.",
    ),
    click.option(
        "--set",
        "settings",
        metavar="KEY=VALUE",
        multiple=True,
        help="With a ring; may be repeated. `pqntt models NAME` lists the options.",
    ),
    click.option(
        "--bus", type=click.Choice([AXI], case_sensitive=False), help="In its wrapper for AXI."
    ),
)
_case_options = together(
    click.option(
        "--op",
        "ops",
        metavar="NAME",
        multiple=True,
        help="To test; may be repeated.  [default: all]",
    ),
    click.option(
        "--workload",
        "workloads",
        metavar="NAME",
        multiple=True,
        help="In place of --op, for lean with --bus axi; may be repeated.",
    ),
    click.option("--polynomials", type=int, help="In each run.  [default: 1, then several]"),
    click.option("--seed", type=int, default=0, show_default=True, help="For the operands."),
)
timeout_option = click.option(
    "--timeout", type=float, default=1800, show_default=True, help="Seconds for each tool."
)


@click.group("rtl")
def rtl_commands() -> None:
    """The cru, lean and banked cores as Verilog. cru needs the extra pqntt[rtl].

    \b
    Examples:
      pqntt rtl emit --ring ml-kem --op ntt --out core
      pqntt rtl emit --model lean --ring ml-dsa --name dsa_core --out dsa
    """


@rtl_commands.command(
    cls=StrictCommand, short_help="Write Verilog, vectors and a self-checking testbench."
)
@design_options
@_case_options
@click.option(
    "--out", type=FILE, metavar="DIR", default="rtl", show_default=True, help="The folder."
)
@click.option("--force", is_flag=True, help="Replace files of the same names.")
@click.option("--name", help="Of the top module; it starts every other's.  [default: pqntt_MODEL]")
def emit(
    ops: tuple[str, ...],
    polynomials: int | None,
    seed: int,
    out: Path,
    force: bool,
    name: str | None,
    bus: str | None,
    workloads: tuple[str, ...],
    **design: Any,
) -> None:
    """Write a folder that works without Python: `make` there runs the testbench.

    The circuit always has all operations; --op, --polynomials and --seed choose the vectors.

    \b
    Examples:
      pqntt rtl emit --out configurable
      pqntt rtl emit --ring ml-dsa --set butterflies=4 --op polymul --out wide
    """
    model = design_model(workloads=workloads, **design)
    with running_tools():
        files = rtl.emit(
            model,
            out,
            _lower(ops),
            polynomials=polynomials,
            seed=seed,
            force=force,
            name=name,
            bus=bus,
            workloads=workloads,
        )
    click.echo("\n".join(map(str, files)))


@rtl_commands.command(
    cls=StrictCommand, short_help="Compare the Verilog with the model on every clock."
)
@design_options
@_case_options
@click.option(
    "--simulator",
    type=click.Choice(SIMULATORS, case_sensitive=False),
    help="[default: icarus if it is installed]",
)
@timeout_option
@format_option
def verify(
    ops: tuple[str, ...],
    polynomials: int | None,
    seed: int,
    simulator: str | None,
    timeout: float,
    form: str,
    bus: str | None,
    workloads: tuple[str, ...],
    **design: Any,
) -> int:
    """Simulate the Verilog in lockstep with the model, and name the first differing signal.

    Exits with 0 for a match and 1 for a mismatch. All operations on all four rings take a minute.

    \b
    Examples:
      pqntt rtl verify --op ntt --polynomials 1
      pqntt rtl verify --ring ml-kem --set butterflies=8 --op polymul --format json
    """
    model = design_model(workloads=workloads, **design)
    with running_tools():
        result = rtl.verify(
            model,
            _lower(ops),
            polynomials=polynomials,
            seed=seed,
            simulator=simulator,
            timeout=timeout,
            bus=bus,
            workloads=workloads,
        )
    print_verification(form, result, "RTL\ncycles")
    return 0 if result.match else MISMATCH


def print_verification(form: str, result: rtl.Verification, counted: str, **more: Any) -> None:
    if form == "json":
        totals = {key: getattr(result, key) for key in ("match", "model_cycles", "rtl_cycles")}
        click.echo(json.dumps(totals | asdict(result) | more, indent=2))
    elif form == "csv":
        click.echo(result, err=True)
        print_csv(result.runs[0], (run.values() for run in result.runs))
    else:
        rows = [
            [
                run["ring"],
                run["op"],
                *(number(run[key]) for key in ("polynomials", "model_cycles", "rtl_cycles")),
                "same" if run["match"] else "DIFFERENT",
            ]
            for run in result.runs
        ]
        headers = ["\nring", "\nop", "\nl", "model\ncycles", counted, "\nsignals"]
        print_tables(form, [Table([], headers, rows, str(result).splitlines(), left=(0, 1, 5))])


def design_model(
    model_name: str, settings: tuple[str, ...], workloads: tuple[str, ...] = (), **ring_choice: Any
) -> Model | None:
    """None is the configurable design of cru."""
    name = model_name.lower()
    if name not in CORES:
        raise without_rtl(repr(model_name))
    served = chosen_rings(**ring_choice) or [cost.workload(each).ring for each in workloads]
    if name != "cru" or served:
        usual = rings.ring(models.usual_rings(name)[0])
        return chosen_circuit(name, served or [usual], settings)[0]
    if settings:
        raise InputError("--set needs a ring: the configurable design is the paper's point alone")
    return None


def _lower(ops: tuple[str, ...]) -> list[str] | None:
    return [op.lower() for op in ops] or None


@contextmanager
def running_tools() -> Iterator[None]:
    """The end of a log keeps its lines, unlike other errors."""
    try:
        yield
    except ToolError as error:
        click.echo(f"error: {error}", err=True)
        raise click.exceptions.Exit(BAD_INPUT) from None
