"""`pqntt simulate`: its flags, and the choice among its four modes.

--sources       program.write_sources
--reordering    reordering.show
--elf alone     program.execute
anything else   operation.run
"""

from pathlib import Path
from typing import Any

import click

from pqntt import models, rings, soc
from pqntt._checks import integer
from pqntt.cli._layout_options import FileOptions, layout_options
from pqntt.cli._options import (
    FILE,
    checked_settings,
    format_option,
    given_flags,
    model_options,
    one_ring,
    refuse_beside,
    ring_options,
)
from pqntt.cli._pictures import RUN_PLOTS, plot_width_option, run_plot
from pqntt.cli._simulate import operation, program, reordering
from pqntt.cli._simulate.recording import Recording
from pqntt.cli._strict import StrictCommand
from pqntt.errors import InputError
from pqntt.riscv.machine import MAX_CYCLES


@click.command(cls=StrictCommand)
@ring_options("A named ring.  [default, for random operands only: the paper's first]")
@model_options
@click.option(
    "--op",
    metavar="NAME",
    help="One of the model's, such as ntt, pwm or polymul.  [default: its first]",
)
@click.option(
    "--input", "input_a", type=FILE, metavar="FILE", multiple=True, help="The first operand."
)
@click.option(
    "--input-b", type=FILE, metavar="FILE", multiple=True, help="The second; NTT values for pwm."
)
@click.option("--input-c", type=FILE, metavar="FILE", multiple=True, help="The third.")
@click.option("--seed", type=int, help="For random operands.  [default: 0]")
@click.option("--polynomials", type=int, help="How many random ones.  [default: 1]")
@click.option("--vcd", type=FILE, metavar="FILE", help="Write every signal as a waveform.")
@click.option("--plot", type=FILE, metavar="FILE", help="Draw the run: a .png, .svg or .pdf file.")
@click.option(
    "--plot-kind",
    type=click.Choice(list(RUN_PLOTS), case_sensitive=False),
    help="What to draw.  [default: occupancy, or with --reordering that]",
)
@click.option(
    "--plot-cycles", type=(int, int), metavar="START STOP", help="Draw these clocks only."
)
@plot_width_option
@click.option(
    "--reordering",
    "reordering_only",
    is_flag=True,
    help="Show the reordering unit alone, clock by clock; with no ring, the paper's 16 points.",
)
@program.program_options
@layout_options(reading=True)
@format_option
def simulate(
    model_name: str,
    settings: tuple[str, ...],
    op: str | None,
    input_a: tuple[Path, ...],
    input_b: tuple[Path, ...],
    input_c: tuple[Path, ...],
    seed: int | None,
    polynomials: int | None,
    vcd: Path | None,
    plot: Path | None,
    plot_kind: str | None,
    plot_cycles: tuple[int, int] | None,
    plot_width: float | None,
    reordering_only: bool,
    on_soc: bool,
    elf: Path | None,
    entry: str | None,
    call_arguments: tuple[str, ...],
    max_cycles: int | None,
    sources: Path | None,
    form: str,
    **arguments: Any,
) -> None:
    """Clock one operation through a model; show its result and where the cycles went.

    The result is verified against the library. A file holds one or more polynomials, as a list of
    numbers, a memory file, CSV, JSON, .npy, or a Python or C array. The layout options
    describe those files, all or with a= or b= one of them. With --elf, a processor model runs
    your own program, and shows its cycles, instruction mix and profile.

    \b
    Examples:
      pqntt simulate --ring ml-dsa --op polymul --seed 7 --vcd run.vcd
      pqntt simulate --ring ml-kem --op ntt --input a.hex --radix hex
      pqntt simulate --reordering
      pqntt simulate --model rantt --ring ml-dsa --op intt
      pqntt simulate --soc --op polymul
    """
    operands = operation.Operands(
        [input_a, input_b, input_c], FileOptions.take(arguments), seed, polynomials
    )
    _check_flags(operands)
    if sources:
        program.write_sources(sources)
        return
    recording = Recording(vcd, run_plot(plot, plot_kind, plot_cycles, plot_width))
    recording.check()
    op = None if op is None else op.lower()
    if reordering_only:
        ring = one_ring(arguments, reordering.EXAMPLE)
        reordering.show(model_name, ring, settings, op or "ntt", recording.picture, form)
        return

    usual = None if operands.from_files else rings.ring(models.usual_rings(model_name)[0])
    ring, kind = one_ring(arguments, usual), _kind(model_name, on_soc)
    options = checked_settings(kind, settings)
    model = kind(ring, **options)
    if elf:
        core = program.as_processor(model)
        limit = integer("--max-cycles", MAX_CYCLES if max_cycles is None else max_cycles, 1)
        program.note_unused(core, options, as_kernels=op is not None)
        if op is None:
            program.execute(core, program.Call(elf, entry, call_arguments, limit), recording, form)
            return
        model = core.with_kernels(elf, max_cycles=limit)
    operation.run(model, op or model.operations[0], operands, elf, recording, form)


def _check_flags(operands: operation.Operands) -> None:
    """Refuse a flag that would have no effect."""
    given = given_flags()
    refuse_beside("--sources", [flag for flag in given if flag != "--sources"])
    refuse_beside("--reordering", ["--soc", "--elf", "--plot-kind"])
    refuse_beside("--op", ["--entry", "--argument"])
    for flag in given:
        if flag in ("--entry", "--argument", "--max-cycles") and "--elf" not in given:
            raise InputError(f"{flag} is for your own program, so it needs --elf")
        gives_operands = flag.startswith(("--input", "--seed", "--polynomials"))
        if gives_operands and "--elf" in given and "--op" not in given:
            raise InputError(f"{flag} gives operands, so with --elf it needs --op")
        if "--reordering" in given and (gives_operands or flag == "--vcd"):
            raise InputError("--reordering moves indices, so it takes no operands and no --vcd")
    if operands.from_files and (operands.seed, operands.polynomials) != (None, None):
        raise InputError("--seed and --polynomials are for random operands; leave them out")
    if not operands.from_files and (operands.layout.source or any(operands.layout.given.values())):
        raise InputError("--radix and the layout options describe files, so they need --input")


def _kind(name: str, on_soc: bool) -> type[models.Model]:
    kind = models.kind(name)
    if on_soc and kind.name != "cru":
        raise InputError(f"--soc puts cru on the bus, not {name}; estimate --soc takes any model")
    return soc.System if on_soc else kind
