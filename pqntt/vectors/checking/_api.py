"""The functions that users call to read files and to check a dump."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from numpy.typing import ArrayLike

from pqntt import rings
from pqntt._checks import flag, integers, one_of, path_of
from pqntt.vectors.checking.comparing import compare_arrays, compare_files
from pqntt.vectors.diagnosis.findings import Report
from pqntt.vectors.layouts.codec import Codec
from pqntt.vectors.layouts.layout import Layout
from pqntt.vectors.layouts.sources import Source
from pqntt.vectors.manifest import load_manifest
from pqntt.vectors.reading.loading import Files, load_operand
from pqntt.vectors.reading.request import Told
from pqntt.vectors.roms import Rom
from pqntt.vectors.tasks import OUTPUT, ROLES, Array, Port, Task


def check(
    ring: str | rings.Ring,
    op: str,
    *operands: ArrayLike,
    output: ArrayLike,
    layout: Source = None,
    congruent: bool = False,
    reducer: str | None = None,
    reducer_options: dict[str, Any] | None = None,
    reference_code: bool = False,
    after_layer: int | None = None,
) -> Report:
    """Say whether `output` is the result of `op` on the operands, and if not, why.

    Arrays hold one number for each value, case after case; for dot and matvec, an operand's last
    axes are (l, n). A layout's order, scale and encoding apply. With `congruent`, any
    representative modulo q matches; with `reference_code`, only those of `ReferenceCode`.
    With `after_layer`, the output is the values after so many layers of ntt or intt.

    >>> ring, a = rings.ring("ml-kem"), range(256)
    >>> report = check(ring, "ntt", a, output=ring.ntt(a, order="natural") * 2285 % 3329)
    >>> [(finding.kind, *finding.options) for finding in report.findings]
    [('order', '--order output=natural'), ('scale', '--scale output=R')]
    """
    task = Task(rings.ring(ring), op, 1, reducer, dict(reducer_options or {}), reference_code)
    task = replace(task, after_layer=after_layer)
    task.check_operand_count(len(operands))
    arrays = [integers(port.role, x) for port, x in zip(task.ports, operands, strict=False)]
    if task.sums and arrays[0].ndim > 1:
        task = replace(task, terms=arrays[0].shape[-2])
    return compare_arrays(task, arrays, integers("output", output), layout, congruent)


def check_files(
    ring: str | rings.Ring,
    op: str,
    *operands: Files,
    output: Files,
    layout: Source = None,
    congruent: bool = False,
    radix: str | Mapping[str, str] | None = None,
    words: range | Mapping[str, range] | None = None,
    polynomials: int | None = None,
    reducer: str | None = None,
    reducer_options: dict[str, Any] | None = None,
    reference_code: bool = False,
    column: str | Mapping[str, str] | None = None,
    address_column: str | Mapping[str, str] | None = None,
    valid_column: str | Mapping[str, str] | None = None,
    after_layer: int | None = None,
) -> Report:
    """`check` on files: a path for each operand and the dump, or a list of them for banks.

    `radix`, `words` and the columns are as for `read`; they hold for all or are given by role.
    `polynomials`, the length of dot and matvec, by default follows from the files' lengths.
    """
    task = Task(rings.ring(ring), op, 1, reducer, dict(reducer_options or {}), reference_code)
    task = replace(task, terms=1 if polynomials is None else polynomials, after_layer=after_layer)
    told = _by_role(
        radix=radix,
        words=words,
        column=column,
        address_column=address_column,
        valid_column=valid_column,
    )
    return compare_files(task, operands, output, layout, congruent, told, polynomials is None)


def check_manifest(
    manifest: str | os.PathLike[str],
    output: Files,
    *,
    layout: Layout | None = None,
    congruent: bool = False,
    radix: str | None = None,
    words: range | None = None,
    column: str | None = None,
    address_column: str | None = None,
    valid_column: str | None = None,
    after_layer: int | None = None,
) -> Report:
    """`check` a dump against a set that `write` made. The other arguments are the dump's."""
    found = load_manifest(path_of("manifest", manifest))
    told = Told(
        radix=radix,
        words=words,
        column=column,
        address_column=address_column,
        valid_column=valid_column,
    )
    return compare_files(
        replace(found.task, after_layer=after_layer),
        found.operands,
        output,
        found.layouts | ({OUTPUT: layout} if layout else {}),
        flag("congruent", congruent) or found.congruent,
        {OUTPUT: told},
        labels=found.labels,
    )


def check_twiddles(
    output: Files,
    ring: str | rings.Ring,
    *,
    table: str = "twiddles",
    inverse: str | None = None,
    first_entry: str = "keep",
    arrangement: str = "entries",
    lanes: int = 1,
    layout: Source = None,
    congruent: bool = False,
    radix: str | None = None,
    words: range | None = None,
    column: str | None = None,
) -> Report:
    """`check` a ROM's file against the table that `write_twiddles` gives for these arguments."""
    task = Task(rings.ring(ring), table, rom=Rom(table, inverse, first_entry, arrangement, lanes))
    told = {OUTPUT: Told(radix=radix, words=words, column=column)}
    return compare_files(task, [], output, layout, congruent, told)


def read(
    files: Files,
    ring: str | rings.Ring,
    *,
    layout: Layout | None = None,
    transformed: bool = False,
    radix: str | None = None,
    words: range | None = None,
    column: str | None = None,
    address_column: str | None = None,
    valid_column: str | None = None,
) -> Array:
    """The polynomials in a file, or in one for each bank, as (count, n) in [0, q).

    `transformed` says that they are NTT values, which changes what a named order means. `words`
    is the span of addresses to read. In a table or a log, `column` names the values,
    `address_column` their addresses, and `valid_column` a flag without which a row is skipped.
    """
    ring = rings.ring(ring)
    port = Port("a", ring.n, layers=ring.layers if flag("transformed", transformed) else None)
    told = Told(
        radix=radix,
        words=words,
        column=column,
        address_column=address_column,
        valid_column=valid_column,
    )
    loaded = load_operand(files, Codec(layout or Layout(), ring, port), told)
    return loaded.values(range(loaded.items))[:, 0]


def _by_role(**settings: Any) -> dict[str, Told]:
    chosen: dict[str, dict[str, Any]] = {role: {} for role in ROLES}
    for name, setting in settings.items():
        scoped = setting if isinstance(setting, Mapping) else dict.fromkeys(ROLES, setting)
        for role, value in scoped.items():
            chosen[one_of("role", role, ROLES)][name] = value
    return {role: Told(**keys) for role, keys in chosen.items()}
