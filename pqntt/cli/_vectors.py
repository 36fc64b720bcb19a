"""`pqntt vectors`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from pqntt import rings
from pqntt import vectors as library
from pqntt._checks import one_of
from pqntt.cli._layout_options import (
    TABLE_KEYS,
    FileOptions,
    given_operands,
    layout_options,
    note,
    operand_options,
    table_options,
    table_settings,
)
from pqntt.cli._options import (
    chosen_model,
    format_option,
    one_ring,
    parse_settings,
    ring_options,
)
from pqntt.cli._output import Table, print_records, progress_bar
from pqntt.cli._strict import StrictCommand
from pqntt.errors import InputError
from pqntt.vectors import Layout
from pqntt.vectors.instructions import INSTRUCTIONS
from pqntt.vectors.layouts.sources import FIELDS, layouts_for, table_layout
from pqntt.vectors.roms import TABLES
from pqntt.vectors.stimulus.plans import STIMULI
from pqntt.vectors.tasks import NAMES, OUTPUT, Array, Task
from pqntt.vectors.writing.formats import EXTENSIONS

_OPS = (*NAMES, *TABLES, *INSTRUCTIONS)
_FOR_CASES = (
    *("count", "seed", "stimulus", "polynomials", "reducer"),
    *("after_layers", "signals", "set", "testbench", "congruent", "reference_code"),
    *("input_a", "input_b", "input_c", "input_layout"),
)


@click.command(cls=StrictCommand)
@ring_options("A named ring.")
@click.option("--op", metavar="NAME", default="ntt", show_default=True, help=f"{', '.join(_OPS)}.")
@click.option("--out", required=True, type=click.Path(path_type=Path), metavar="DIR")
@click.option("--count", type=int, help="Cases.  [default: all directed ones, and some random]")
@click.option("--seed", type=int, help="Of the random cases.  [default: 0]")
@click.option("--stimulus", type=click.Choice(STIMULI), help="[default: mixed]")
@operand_options("Your own first operand, in place of any stimulus; repeat it for banks.")
@click.option("--input-layout", metavar="NAME|FILE", help="Of those files.  [default: plain]")
@click.option("--polynomials", type=int, help="The length of dot and matvec.  [default: 2]")
@click.option("--reducer", metavar="NAME", help="For --op reduce; see `pqntt reducers`.")
@click.option("--after-layers", is_flag=True, help="Also write the values after each layer.")
@click.option("--signals", metavar="MODEL", help="Also write this model's signals in each clock.")
@click.option("--set", metavar="KEY=VALUE", multiple=True, help="For that reducer or model.")
@click.option("--testbench", is_flag=True, help="Also write a SystemVerilog testbench.")
@click.option("--congruent", is_flag=True, help="Let any result pass that is right modulo q.")
@click.option("--reference-code", is_flag=True, help="Expect the reference C's own integers.")
@table_options
@click.option(
    "--file-format", type=click.Choice(list(EXTENSIONS)), default="hex", show_default=True
)
@click.option("--name", help="Starts names in HDL and C.  [default: pqntt]")
@click.option("--force", is_flag=True, help="Replace files that exist, and the old set.")
@layout_options()
@format_option
def vectors(op: str, out: Path, form: str, **arguments: Any) -> None:
    """Write operands, expected results and a manifest, in your core's layout.

    A layout option holds for all files, or with a=, b=, c= or output= for one.

    \b
    Examples:
      pqntt vectors --ring ml-kem --op ntt --count 100 --seed 1 --out ntt --testbench
      pqntt vectors --ring ml-dsa --op pwm --per-word 4 --lane-bits 24 --scale output=1/R --out pwm
      pqntt vectors --ring ml-kem --op twiddles --scale R --file-format coe --out rom
    """
    files, op = FileOptions.take(arguments), op.lower()
    one_of("operation", op, _OPS)
    common = {key: arguments.pop(key) for key in ("file_format", "name", "force")}
    if common["name"] is None:
        del common["name"]
    optional = {key: arguments.pop(key) for key in _FOR_CASES}
    given = {k: v for k, v in optional.items() if v is not None and v is not False and v != ()}
    given |= table_settings(arguments)
    ring = one_ring(arguments, rings.ring(INSTRUCTIONS[op][1].ring) if op in INSTRUCTIONS else None)
    if stray := [key for key in given if key not in (TABLE_KEYS if op in TABLES else _FOR_CASES)]:
        flag = stray[0].removesuffix("_a").replace("_", "-")
        raise InputError(f"--{flag} does not go with {op}")
    inputs = [given.pop(key, ()) for key in ("input_a", "input_b", "input_c")]
    reading = FileOptions(given.pop("input_layout", None), files.given | dict.fromkeys(FIELDS, ()))
    files = replace(files, given={key: files.given[key] for key in FIELDS})
    if not any(inputs) and (reading.source or any(reading.given.values())):
        raise InputError("--input-layout, --radix, --words and the columns describe --input")
    if any(inputs) and given.keys() & {"count", "seed", "stimulus"}:
        raise InputError("--count, --seed and --stimulus do not go with --input")

    if op in TABLES:
        layout = files.changed({OUTPUT: table_layout(ring, files.source)})
        manifest = library.write_twiddles(out, ring, table=op, layout=layout, **given, **common)
    else:
        settings = given.pop("set", ())
        if "signals" in given:
            given["signals"] = chosen_model(given["signals"], ring, settings)
        elif "reducer" in given:
            given["reducer_options"] = parse_settings(settings)
        elif settings:
            raise InputError("--set needs --reducer or --signals, to say whose option it is")
        task = Task(ring, op, 1, given.get("reducer"), given.get("reducer_options", {}))
        task = replace(task, reference_code=given.get("reference_code", False))
        layout = files.changed(layouts_for(task, files.source))
        if any(inputs):
            given["operands"] = _own_operands(task, inputs, reading, layout)
            if task.sums:  # as in check, the files are one sum unless told otherwise
                given.setdefault("polynomials", len(given["operands"][0]))
        with progress_bar("writing") as progress:
            manifest = library.write(
                out, ring, op, layout=layout, progress=progress, **given, **common
            )
    files.note_idle(layout)
    _note_traps(common, given)
    _print(form, out, ring.name, manifest)


def _own_operands(
    task: Task, inputs: list[Any], reading: FileOptions, layouts: dict[str, Layout]
) -> list[Array]:
    paths = given_operands([port.role for port in task.ports[:-1]], task.op, inputs)
    loaded = reading.read_operands(task, paths)
    for each in loaded:
        words, codec = each.banks[0].words, each.codec
        signed_set = layouts[codec.port.role].encoding == "signed" and not codec.signed
        if signed_set and words.form in ("hex", "bin") and words.store.most > codec.span[1]:
            raise InputError(
                f"{each.banks[0].path} has words of q and more, which may be two's complement; "
                'if so, give --input-layout a file with encoding = "signed"'
            )
    return [each.values(range(each.items)) for each in loaded]


def _note_traps(common: dict[str, Any], given: dict[str, Any]) -> None:
    if common["file_format"] == "bin":
        note("these .mem files are for $readmemb; Xilinx's tools read hex: --file-format mem")
    named = common["file_format"] in ("sv", "vhdl", "c") or "testbench" in given
    if "name" in common and not named:
        note("--name has no effect: it is for a testbench, and for sv, vhdl and c files")
    if "seed" in given and given.get("stimulus") == "directed":
        note("--seed has no effect: directed cases are the same for any seed")


def _print(form: str, out: Path, ring: str, manifest: dict[str, Any]) -> None:
    keys = ("role", "bank", "words", "word_bits", "sha256")
    records = [
        {"file": name} | {k: e.get(k) for k in keys} for name, e in manifest["files"].items()
    ]
    cases = ""
    if "count" in manifest:
        count = manifest["count"]
        cases = f": {count} case{'s' * (count != 1)}, {len(manifest['directed'])} of them directed"
    table = Table(
        title=[f"{manifest['op']} of {ring}{cases}, in {out} with manifest.json"],
        headers=["file", "words", "bits"],
        rows=[[r["file"], str(r["words"] or "-"), str(r["word_bits"] or "-")] for r in records],
    )
    print_records(form, records, [table])
