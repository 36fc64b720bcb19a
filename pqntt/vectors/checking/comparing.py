"""Compare a core's output with the library's, once the task and the layouts are known."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from pqntt._checks import flag
from pqntt.errors import InputError
from pqntt.vectors.checking._dumps import dump_findings
from pqntt.vectors.diagnosis.comparison import Comparison
from pqntt.vectors.diagnosis.findings import Finding, Report
from pqntt.vectors.layouts.codec import Codec, narrowed
from pqntt.vectors.layouts.sources import Source, codecs_for, table_layout, table_task
from pqntt.vectors.reading.loading import Files, PortFiles, idle_notes, load
from pqntt.vectors.reading.request import Told
from pqntt.vectors.tasks import OUTPUT, Array, Task, case_count

Operand = tuple[int, Callable[[range], Array]]  # its cases, and the values of a span of them


def compare_arrays(
    task: Task, arrays: list[Array], output: Array, layout: Source, congruent: bool
) -> Report:
    def operand(codec: Codec, array: Array) -> Operand:
        values = codec.values(codec.port.cases_of(array).reshape(-1, codec.port.size))
        return len(values), lambda cases: values[cases.start : cases.stop]

    def dump(cases: range) -> Array:
        return _exact(output.reshape(-1, codecs[-1].port.size)[cases.start : cases.stop])

    codecs = codecs_for(task, layout)
    comparison = _comparison(task, codecs, list(map(operand, codecs, arrays)), dump, congruent)
    if output.size != comparison.values:
        message = f"the output has {output.size} values, where {comparison.values} are due"
        flat = _exact(output).reshape(-1)
        slipped = comparison.slips(
            lambda span: (flat[span.start : span.stop], np.zeros(len(span), dtype=bool)), len(flat)
        )
        return Report(comparison.cases, comparison.values, (Finding("length", message), *slipped))
    return Report(comparison.cases, comparison.values, tuple(comparison.findings()))


def _exact(array: Array) -> Array:
    return narrowed(array.astype(object) if array.dtype == np.uint64 else array)


def compare_files(
    task: Task,
    operands: Sequence[Files],
    output: Files,
    layout: Source,
    congruent: bool,
    told: Mapping[str, Told],
    infer_terms: bool = False,
    labels: dict[int, str] | None = None,
) -> Report:
    """A file that could mean two things is refused, unless one of them fits nearly every value."""
    task.check_operand_count(len(operands))
    if task.rom:
        task, layout = table_task(task.ring, task.rom, table_layout(task.ring, layout))
    *codecs, result = codecs_for(task, layout)
    told = {port.role: told.get(port.role, Told()) for port in task.ports}
    inputs = [
        load(f, codec, told[codec.port.role]) for f, codec in zip(operands, codecs, strict=True)
    ]
    dump = load(output, result, told[OUTPUT], inputs[0].banks[0].hint if inputs else None)
    doubt = next(filter(None, (files.doubt() for files in (*inputs, dump))), None)
    try:
        if task.sums and infer_terms:
            count, results = inputs[0].items, dump.items
            terms = count // results if results and not count % results else count
            task = replace(task, terms=max(terms, 1))
        inputs = [_operand(files, task, dump.items) for files in inputs]
        each = [(files.items // files.codec.port.items, files.values) for files in inputs]
        codecs = [files.codec for files in (*inputs, dump)]
        comparison = _comparison(task, codecs, each, dump.stored, congruent)
    except InputError as error:
        raise doubt or error from None
    findings = dump_findings(replace(comparison, labels=labels or {}), dump, told[OUTPUT])
    if doubt and any(_may_be_misread(finding, comparison.values) for finding in findings):
        raise doubt
    notes = [note for files in (*inputs, dump) for note in files.notes]
    notes += idle_notes(told, [*inputs, dump])
    return Report(comparison.cases, comparison.values, tuple(findings), tuple(notes))


def _may_be_misread(finding: Finding, values: int) -> bool:
    if finding.kind in ("values", "unknown"):
        return bool(4 * finding.details["count"] >= values)
    return finding.kind in ("length", "order", "shift", "input", "stuck-bit")


def _operand(files: PortFiles, task: Task, cases: int) -> PortFiles:
    """A plain list beside a packed dump shows itself: a word for each value, and none wide."""
    layout, bits = files.codec.layout, files.codec.value_bits
    port = next(port for port in task.ports if port.role == files.codec.port.role)
    if (
        files.codec.packed
        and sum(map(len, files.banks)) == cases * port.items * port.size > 0
        and all(bank.words.store.most >> bits == 0 for bank in files.banks)
    ):
        layout = replace(layout, per_word=1, lane_bits=None, value_bits=bits, packing="words")
        note = f"{files.banks[0].path} has one value a word, and is read so"
        files = replace(files, notes=(*files.notes, note))
    return replace(files, codec=Codec(layout, task.ring, port)).as_operand()


def _comparison(
    task: Task,
    codecs: list[Codec],
    operands: Sequence[Operand],
    dump: Callable[[range], Array],
    congruent: bool,
) -> Comparison:
    def values(cases: range) -> list[Array]:
        arrays = [of(cases if count > 1 else range(1)) for count, of in operands]
        return [np.broadcast_to(array, (len(cases), *array.shape[1:])) for array in arrays]

    total = case_count([count for count, _ in operands])
    return Comparison(task, codecs, total, values, dump, congruent=flag("congruent", congruent))
