"""The layout of each operand and the result: from a preset, a TOML file, or `Layout`s."""

import os
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any, TypeAlias

from pqntt import models
from pqntt._checks import one_of, show, unknown
from pqntt._files import check_version, naming, read_text
from pqntt.errors import InputError, InputTypeError
from pqntt.rings import Ring
from pqntt.vectors.layouts.codec import Codec
from pqntt.vectors.layouts.layout import Layout
from pqntt.vectors.roms import Rom
from pqntt.vectors.tasks import OUTPUT, ROLES, Port, Task

# One layout for all, one for each role, or the name of a preset or a file.
Source: TypeAlias = Layout | Mapping[str, Layout] | str | os.PathLike[str] | None

FORMAT_VERSION = 1
FIELDS = [field.name for field in fields(Layout)]


def _cru(task: Task, port: Port) -> Layout:
    """RAM0 and RAM1 as two banks, and RAM2 as one, at the model's default design point."""
    places, lane_bits = models.model("cru", task.ring).memory_layout(task.op, port.role)
    flat = places.reshape(-1)
    order = [int(flat[1 << bit]).bit_length() - 1 for bit in range(len(flat).bit_length() - 1)]
    return Layout(
        order=",".join(map(str, reversed(order))),
        banks=len(places),
        bank_by="high-bits",
        per_word=places.shape[-1],
        lane_bits=lane_bits,
    )


def _kyber_polmul_hw(lanes: int) -> Callable[[Task, Port], Layout]:
    def ports(task: Task, port: Port) -> Layout:
        if lanes == 1:
            return Layout(order="standard" if port.layers is None else "7,6,5,4,3,2,0,1")
        if port.layers is not None:
            raise InputError("the order of NTT values at this core's ports is not known")
        if port.role == OUTPUT:
            return Layout(order="interleaved", per_word=lanes, first="high")
        return Layout(per_word=lanes, first="high")

    return ports


def _parametric_ntt(task: Task, port: Port) -> Layout:
    """Both directions take natural order and leave bit-reversed order."""
    return Layout(order="bit-reversed" if port.role == OUTPUT else "natural")


def _cfntt(task: Task, port: Port) -> Layout:
    order = "standard" if port.layers is None else "digit-reversed"
    return Layout(order=order, banks=4, bank_by="digit-sum")


PRESETS: dict[str, Callable[[Task, Port], Layout]] = {
    "cru": _cru,
    "adams-bridge": lambda task, port: Layout(per_word=4, lane_bits=24),
    "byte-encode": lambda task, port: Layout(packing="bytes"),
    "cfntt": _cfntt,
    "kyber-polmul-hw": lambda task, port: Layout(),
    "kyber-polmul-hw-pe1": _kyber_polmul_hw(1),
    "kyber-polmul-hw-pe4": _kyber_polmul_hw(4),
    "kyber-polmul-hw-pe16": _kyber_polmul_hw(16),
    "parametric-ntt": _parametric_ntt,
    "simple-bit-pack": lambda task, port: Layout(packing="bytes"),
}


def layouts_for(task: Task, source: Source) -> dict[str, Layout]:
    """A layout for each role of the task."""
    ports = task.ports
    if source is None or isinstance(source, Layout):
        return {port.role: source or Layout() for port in ports}
    if isinstance(source, str) and source.lower() in PRESETS:
        return {port.role: PRESETS[source.lower()](task, port) for port in ports}
    if isinstance(source, str | os.PathLike):
        path = Path(source)
        if not path.exists() and not path.suffix:
            raise unknown("layout", os.fspath(source), [*PRESETS, "a TOML file"])
        source = _load(path)
    if not isinstance(source, Mapping) or not all(isinstance(x, Layout) for x in source.values()):
        raise InputTypeError(f"layout must be a Layout, a dict of them or a name: {show(source)}")
    for role in source:
        one_of("role", role, ROLES)
    return {port.role: source.get(port.role, Layout()) for port in ports}


def table_layout(ring: Ring, source: Source) -> Layout:
    """A twiddle ROM counts as the output. Presets describe a core's data, not its ROMs."""
    if isinstance(source, str) and source.lower() in PRESETS:
        raise InputError(f"the preset {source} has no layout for tables")
    return layouts_for(Task(ring, "modmul"), source)[OUTPUT]


def table_task(ring: Ring, rom: Rom, layout: Layout) -> tuple[Task, Layout]:
    """Without its entry 0 a table has no index bits, so it is put in order first."""
    if rom.first_entry == "drop":
        if layout.banks * layout.per_word > 1 or layout.packing == "bytes":
            raise InputError(
                "entry 0 can be dropped only where it is a word by itself, in one bank"
            )
        rom, layout = replace(rom, order=layout.order), replace(layout, order="standard")
    return Task(ring, rom.table, rom=rom), layout


def codecs_for(task: Task, source: Source) -> list[Codec]:
    layouts = layouts_for(task, source)
    return [Codec(layouts[port.role], task.ring, port) for port in task.ports]


def with_keys(layout: Layout, keys: Any) -> Layout:
    """`layout`, changed by a table from a file."""
    if not isinstance(keys, dict):
        raise InputError(f"a layout must be a table of keys, not {show(keys)}")
    for key in keys:
        if key.replace("-", "_") not in FIELDS:
            raise unknown("layout key", key, FIELDS)
    return replace(layout, **{key.replace("-", "_"): value for key, value in keys.items()})


def _load(path: Path) -> dict[str, Layout]:
    with naming(path):
        try:
            table = tomllib.loads(read_text(path))
        except (ValueError, RecursionError) as error:
            raise InputError(f"this is not TOML: {error}") from None
        if not table:
            raise InputError("it is empty; for the default layout, write format_version = 1")
        check_version(table.pop("format_version", 1), FORMAT_VERSION)  # none stated means 1
        own = {role: table.pop(role, {}) for role in ROLES}
        common = with_keys(Layout(), table)
        return {role: with_keys(common, keys) for role, keys in own.items()}
