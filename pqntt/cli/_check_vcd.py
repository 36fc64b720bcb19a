"""`pqntt check --vcd`."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from pqntt import rtl
from pqntt._checks import integer
from pqntt.cli._layout_options import FileOptions, given_operands, note
from pqntt.cli._operands import read_operands
from pqntt.cli._output import Table, print_records
from pqntt.cli._rtl import print_verification
from pqntt.errors import InputError
from pqntt.models import Model
from pqntt.models.operations import OPERATIONS
from pqntt.vectors import Finding
from pqntt.vectors.layouts.sources import layouts_for
from pqntt.vectors.tasks import Task


def check_waveform(
    vcd: Path,
    signals: Path,
    model: Model,
    op: str,
    inputs: list[tuple[Path, ...]],
    files: FileOptions,
    seed: int | None,
    polynomials: int | None,
    form: str,
) -> bool:
    """The polynomials of the files go through in runs of `polynomials`; a sum takes them all."""
    operation = model.operation(op)
    length = None if polynomials is None else integer("--polynomials", polynomials, 1)
    if any(inputs) == (seed is not None):
        raise InputError("--vcd needs its operands: give one of --input, --manifest and --seed")
    if seed is not None:
        model.check_size((length or 1, model.ring.n), trace=True)
        operands = operation.random_operands(model.ring, length or 1, seed)
    else:
        operands = read_operands(model, op, inputs, files)[0]
        length = length or (len(operands[0]) if operation.sums else 1)
        for operand in operands:
            if len(operand) % length:
                raise InputError(f"{len(operand)} polynomials do not make runs of {length}")
        operands = [operand.reshape(-1, length, model.ring.n) for operand in operands]
    result = rtl.check_vcd(vcd, signals, model, op, *operands)
    findings = [Finding("length", fault) for fault in result.faults]
    if result.difference:
        findings.append(Finding("signal", str(result.difference), (), asdict(result.difference)))
    print_verification(form, result, "cycles\ncompared", findings=list(map(asdict, findings)))
    return result.match


def check_memory_writes(
    vcd: Path,
    signals: Path,
    task: Task,
    inputs: list[tuple[Path, ...]],
    files: FileOptions,
    seed: int | None,
    runs: int | None,
    congruent: bool,
    form: str,
) -> bool:
    """For a map with [[writes]]. Each polynomial of the files is a run; `runs` takes the first."""
    if any(inputs) == (seed is not None) or task.op not in OPERATIONS:
        raise InputError("--vcd needs its operands: give one of --input, --manifest and --seed")
    runs = None if runs is None else integer("--polynomials", runs, 1, 1 << 20)
    if seed is not None:
        operands = OPERATIONS[task.op].random_operands(task.ring, runs or 1, seed)
    else:
        paths = given_operands([port.role for port in task.ports[:-1]], task.op, inputs)
        loaded = files.read_operands(task, paths, all_apply=True)
        operands = [
            each.values(range(min(each.items, runs or each.items)))[:, 0] for each in loaded
        ]
    layouts = files.changed(layouts_for(task, files.source))
    report = rtl.check_writes(
        vcd, signals, task.ring, task.op, *operands, layout=layouts, congruent=congruent
    )
    for text in report.notes:
        note(text)
    if form == "json":
        click.echo(json.dumps({"match": report.match} | asdict(report), indent=2))
        return report.match
    keys = ("stage", "first_clock", "last_clock", "cycles", "scale")
    rows = [[str(stage[key]) for key in keys] for stage in report.stages]
    if len(rows) > 1 and report.match:
        first, last = report.stages[0]["first_clock"], report.stages[-1]["last_clock"]
        rows.append(["all", str(first), str(last), str(last - first + 1), ""])
    headers = ["stage", "first write", "last write", "cycles", "values times"]
    table = Table(str(report).splitlines(), headers if rows else [], rows, left=(0, 4))
    if form == "csv" and not report.match:
        click.echo(report, err=True)
    print_records(form, list(report.stages), [table])
    return report.match
