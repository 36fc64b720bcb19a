"""`pqntt check`."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import click

from pqntt import rtl
from pqntt.cli._check_vcd import check_memory_writes, check_waveform
from pqntt.cli._layout_options import (
    FileOptions,
    files_option,
    given_operands,
    layout_options,
    note,
    operand_options,
    table_options,
    table_settings,
)
from pqntt.cli._options import (
    FILE,
    chosen_model,
    chosen_rings,
    format_option,
    one_ring,
    parse_settings,
    ring_options,
)
from pqntt.cli._output import Table, print_csv, print_tables
from pqntt.cli._statuses import MISMATCH
from pqntt.cli._strict import StrictCommand
from pqntt.errors import InputError
from pqntt.vectors import Layout, Report
from pqntt.vectors.checking.comparing import compare_files
from pqntt.vectors.instructions import INSTRUCTIONS
from pqntt.vectors.layouts.sources import layouts_for, table_layout
from pqntt.vectors.manifest import NAME, load_manifest
from pqntt.vectors.roms import TABLES, Rom
from pqntt.vectors.tasks import NAMES, OUTPUT, Task


@click.command(cls=StrictCommand)
@ring_options("A named ring.")
@click.option(
    "--op", metavar="NAME", help=f"{', '.join([*NAMES, *TABLES, *INSTRUCTIONS])}.  [default: ntt]"
)
@operand_options("The first operand; repeat it for banks.")
@click.option(
    "--manifest", type=FILE, metavar="FILE", help="In place of ring, operation and inputs."
)
@files_option("--output", help="The dump; repeat it for banks.")
@click.option(
    "--vcd",
    type=FILE,
    metavar="FILE",
    help="In place of --output: a waveform, for a model's signals or any core's writes.",
)
@click.option("--signals", type=FILE, metavar="FILE", help="For --vcd: the map of signal names.")
@click.option("--model", "model_name", metavar="NAME", help="For --vcd.  [default: cru]")
@click.option("--seed", type=int, help="For --vcd: the random operands of simulate and rtl emit.")
@click.option("--congruent", is_flag=True, help="Accept any value that is right modulo q.")
@click.option("--reference-code", is_flag=True, help="Accept only the reference C's integers.")
@click.option(
    "--polynomials",
    type=int,
    help="The length of dot and matvec; with --vcd, of a run, or the runs that [[writes]] follows.",
)
@click.option("--reducer", metavar="NAME", help="For --op reduce.")
@click.option(
    "--set", "settings", metavar="KEY=VALUE", multiple=True, help="For that reducer, or the model."
)
@click.option(
    "--after-layer", type=int, metavar="K", help="The dump holds the values after K layers."
)
@table_options
@layout_options(reading=True)
@format_option
def check(
    op: str | None,
    manifest: Path | None,
    output: tuple[Path, ...],
    vcd: Path | None,
    signals: Path | None,
    model_name: str | None,
    seed: int | None,
    congruent: bool,
    reference_code: bool,
    polynomials: int | None,
    reducer: str | None,
    settings: tuple[str, ...],
    after_layer: int | None,
    form: str,
    **arguments: Any,
) -> int:
    """Say whether a dump is right; if not, why, and which options would make it match.

    Exits with 0 for a match and 1 for a mismatch. A layout option holds for all files, or with a=,
    b=, c= or output= for one; beside --manifest, a plain one is for the dump. With --vcd and
    --signals, it names the first wrong write of any core, or the first signal that leaves a model.

    \b
    Examples:
      pqntt check --manifest ntt/manifest.json --output ntt/expected.hex
      pqntt check --ring ml-kem --op intt --input ntt/expected.hex --output ntt/a.hex
    """
    files, table = FileOptions.take(arguments), table_settings(arguments)
    inputs = [arguments.pop(key) for key in ("input_a", "input_b", "input_c")]
    if not manifest and [path.name for path in inputs[0]] == [NAME]:
        manifest, inputs[0] = inputs[0][0], ()
    if vcd:
        if output or reducer or reference_code or after_layer or table or not signals:
            raise InputError(
                "--vcd needs --signals, and takes no --output, --reducer, --reference-code, "
                "--after-layer or option of a table"
            )
        if manifest and any(inputs):
            raise InputError("give either --manifest or --input")
        stored = load_manifest(manifest) if manifest else None
        with_model = not rtl.maps_writes(signals)
        if stored:
            op = op or stored.task.op
            inputs = [*map(tuple, stored.operands), (), (), ()][:3]
            if files.source:
                note("--layout has no effect: the manifest has the operands' layouts")
            files = replace(files, source=stored.layouts)
            if with_model:
                polynomials = polynomials or stored.task.terms
            else:
                files, congruent = replace(files, unscoped=[OUTPUT]), congruent or stored.congruent
        elif with_model and not any(inputs) and (files.source or any(files.given.values())):
            note("--radix and the layout options have no effect: they describe files of operands")
        ring, op = one_ring(arguments, stored.task.ring if stored else None), (op or "ntt").lower()
        if with_model:
            if congruent:
                raise InputError("--vcd takes no --congruent beside a model; it is for [[writes]]")
            model = chosen_model(model_name or "cru", ring, settings)
            match = check_waveform(vcd, signals, model, op, inputs, files, seed, polynomials, form)
        elif model_name or settings:
            raise InputError("a signal map with [[writes]] needs no --model and no --set")
        else:
            job = Task(ring, op), inputs, files, seed, polynomials, congruent, form
            match = check_memory_writes(vcd, signals, *job)
        return 0 if match else MISMATCH
    if not output:
        raise InputError("give the dump as --output, or a waveform as --vcd")
    if signals or model_name or seed is not None:
        raise InputError("--signals, --model and --seed are for --vcd")
    if settings and not reducer:
        raise InputError("--set needs --reducer, to say whose option it is")
    changes: dict[str, Any] = {"op": op and op.lower(), "terms": polynomials, "reducer": reducer}
    changes["reducer_options"] = parse_settings(settings) if reducer else None
    changes["reference_code"] = reference_code or None
    changes["after_layer"] = after_layer
    changes = {key: value for key, value in changes.items() if value is not None}

    labels = None
    if manifest:
        if any(inputs):
            raise InputError("give either --manifest or --input")
        found = load_manifest(manifest)
        ring = one_ring(arguments) if chosen_rings(**arguments) else found.task.ring
        rom = _rom(changes.get("op", found.task.op), found.task.rom, table)
        task, operands, labels = (
            replace(found.task, ring=ring, rom=rom, **changes),
            found.operands,
            found.labels,
        )
        files, congruent = replace(files, unscoped=[OUTPUT]), congruent or found.congruent
        layouts = {port.role: found.layouts.get(port.role, Layout()) for port in task.ports}
        if files.source:
            layouts[OUTPUT] = _layouts(task, files)[OUTPUT]
    else:
        op = changes.pop("op", "ntt")
        task = Task(one_ring(arguments), op, rom=_rom(op, None, table), **changes)
        if task.rom and any(inputs):
            raise InputError(f"{op} takes no --input; give the ROM's file as --output")
        operands = given_operands([port.role for port in task.ports[:-1]], task.op, inputs)
        layouts = _layouts(task, files)
    layouts = files.changed(layouts)
    report = compare_files(
        task,
        operands,
        output,
        layouts,
        congruent,
        files.told,
        infer_terms=not manifest and polynomials is None,
        labels=labels,
    )
    files.note_idle(layouts)
    _print(form, report)
    return 0 if report.match else MISMATCH


def _rom(op: str, stored: Rom | None, settings: dict[str, Any]) -> Rom | None:
    if op in TABLES:
        return replace(stored or Rom(), table=op, **settings)
    if settings:
        raise InputError(f"--{next(iter(settings)).replace('_', '-')} does not go with {op}")
    return None


def _layouts(task: Task, files: FileOptions) -> dict[str, Layout]:
    if task.rom:
        return {OUTPUT: table_layout(task.ring, files.source)}
    return layouts_for(task, files.source)


def _print(form: str, report: Report) -> None:
    for text in report.notes:
        note(text)
    headers = ["kind", "message", "options"]
    rows = [[f.kind, f.message, " ".join(f.options)] for f in report.findings]
    if form == "json":
        click.echo(json.dumps({"match": report.match} | asdict(report), indent=2))
    elif form == "table":
        click.echo(report)
    elif form == "csv":
        print_csv(headers, rows)
    else:
        title = str(report).splitlines()[:1]
        print_tables(form, [Table(title, headers if rows else [], rows, left=(0, 1, 2))])
