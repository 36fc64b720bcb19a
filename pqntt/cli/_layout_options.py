"""The options that describe files. Each takes VALUE for all files, or ROLE=VALUE for one."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import click

from pqntt._checks import show, unknown
from pqntt.cli._options import FILE, Command, together
from pqntt.errors import InputError
from pqntt.vectors import Layout
from pqntt.vectors.layouts.orders import NAMES
from pqntt.vectors.layouts.sources import FIELDS, PRESETS, Source, codecs_for, layouts_for
from pqntt.vectors.reading.loading import PortFiles, idle_notes, load_operand
from pqntt.vectors.reading.request import Told
from pqntt.vectors.roms import ARRANGEMENTS, FIRST_ENTRIES, INVERSES
from pqntt.vectors.tasks import OUTPUT, ROLES, Task

_LAYOUT_HELP = {
    "order": f"{', '.join(NAMES)}, or a position's index bits from the top, as in 6,5,4,3,2,1,0,7.",
    "banks": "How many files share the values.",
    "bank_by": "low-bits, high-bits, xor or digit-sum of the position.",
    "per_word": "Values in a word.",
    "first": "Where a word has its first value: low or high.",
    "lane_bits": "Bits that a value takes in a word.",
    "value_bits": "Of those, the bits of the number; the rest are 0.",
    "encoding": "unsigned, or signed: centred, in two's complement.",
    "scale": "A factor on every value, such as R, 1/R, n or -1.",
    "r_bits": "R is 2 to this power.",
    "packing": "words, or bytes: one stream of lanes, as ByteEncode and SimpleBitPack give.",
}
_READING_HELP = {
    "radix": "hex, bin, dec or oct, where a file does not show it; raw for a file of bytes.",
    "words": "START:STOP, to read only the words at these addresses.",
    "column": "The values in a table or log: NAME, a number, FIRST..LAST, A,B or all.",
    "address_column": "Their addresses: NAME, a number or none.",
    "valid_column": "Skip the rows in which this column is 0; or none.",
}


def _scoped(helps: dict[str, str]) -> list[Callable[[Any], Any]]:
    return [
        click.option(f"--{key.replace('_', '-')}", multiple=True, metavar="[ROLE=]VALUE", help=text)
        for key, text in helps.items()
    ]


def layout_options(reading: bool = True) -> Callable[[Command], Command]:
    """Hand the command's keyword arguments to `FileOptions.take`."""
    preset = click.option(
        "--layout", metavar="NAME|FILE", help=f"A TOML file, or a preset: {', '.join(PRESETS)}."
    )
    return together(preset, *_scoped(_LAYOUT_HELP | (_READING_HELP if reading else {})))


@dataclass(frozen=True)
class FileOptions:
    source: Source
    given: dict[str, Sequence[str]]
    unscoped: Sequence[str] = ROLES  # the roles that a plain VALUE is for

    @classmethod
    def take(cls, arguments: dict[str, Any]) -> "FileOptions":
        """Removes its own keys from `arguments`."""
        given = {key: arguments.pop(key, ()) for key in (*FIELDS, *_READING_HELP)}
        return cls(arguments.pop("layout"), given)

    def by_role(self, key: str) -> dict[str, str]:
        """ROLE=VALUE wins over a plain VALUE, wherever it stands."""
        values: dict[str, str] = {}
        for setting in sorted(self.given[key], key=lambda text: "=" in text):
            role, _, value = setting.rpartition("=")
            role = OUTPUT if role == "expected" else role
            if role and role not in ROLES:
                raise unknown("role", role, ROLES)
            values |= dict.fromkeys([role] if role else self.unscoped, value)
        return values

    def changed(self, layouts: dict[str, Layout]) -> dict[str, Layout]:
        """These layouts, with the flags applied."""
        flags = {key: self.by_role(key) for key in FIELDS}
        result = {}
        for role, layout in layouts.items():
            changes: dict[str, Any] = {k: _typed(k, v[role]) for k, v in flags.items() if role in v}
            if (
                changes.keys() & {"lane_bits", "value_bits"}
                and layout.lane_bits == layout.value_bits
            ):
                changes = {
                    "lane_bits": None,
                    "value_bits": None,
                } | changes  # they still go together
            result[role] = replace(layout, **changes)
        return result

    def note_idle(self, layouts: Mapping[str, Layout]) -> None:
        """Say which flags come to nothing for the files of these layouts."""
        for key, settings in self.given.items():
            for setting in settings:
                alone = replace(self, given={key: [setting]}).by_role(key)
                roles = [r for r in layouts if r in alone and alone[r] == self.by_role(key)[r]]
                needs = {"bank_by": "banks", "first": "per_word"}.get(key)
                if not roles:
                    why = "another holds" if alone.keys() & layouts else "there is no such file"
                elif needs and all(getattr(layouts[role], needs) == 1 for role in roles):
                    why = f"{needs} is 1"
                else:
                    continue
                note(f"--{key.replace('_', '-')} {setting} has no effect: {why}")

    @property
    def told(self) -> dict[str, Told]:
        """What the reading options say of each role's files."""
        keys: dict[str, dict[str, Any]] = {role: {} for role in ROLES}
        for key in _READING_HELP:
            for role, text in self.by_role(key).items():
                keys[role][key] = _PARSERS.get(key, str)(text)
        return {role: Told(**own) for role, own in keys.items()}

    def read_operands(
        self, task: Task, files: Sequence[Sequence[Path]], all_apply: bool = False
    ) -> list[PortFiles]:
        """For a command that reads no dump. With `all_apply`, it still uses the dump's layout."""
        layouts, told = self.changed(layouts_for(task, self.source)), self.told
        pairs = zip(files, codecs_for(task, layouts), strict=False)
        loaded = [load_operand(paths, codec, told[codec.port.role]) for paths, codec in pairs]
        for text in *(text for each in loaded for text in each.notes), *idle_notes(told, loaded):
            note(text)
        ports = task.ports if all_apply else task.ports[:-1]
        self.note_idle({port.role: layouts[port.role] for port in ports})
        return loaded


def note(text: str) -> None:
    click.echo(f"note: {text}", err=True)


def operand_options(first_help: str) -> Callable[[Command], Command]:
    return together(
        files_option("--input", "input_a", help=first_help),
        files_option("--input-b", help="The second operand."),
        files_option("--input-c", help="The third operand."),
    )


TABLE_KEYS = ("inverse", "first_entry", "arrangement", "lanes")
table_options = together(
    click.option(
        "--inverse", type=click.Choice([*INVERSES, "none"]), help="For a table: this in place of w."
    ),
    click.option("--first-entry", type=click.Choice(FIRST_ENTRIES), help="For a table: entry 0."),
    click.option(
        "--arrangement", type=click.Choice(ARRANGEMENTS), help="Of twiddles.  [default: entries]"
    ),
    click.option("--lanes", type=int, help="For a table by stages: its butterflies side by side."),
)


def table_settings(arguments: dict[str, Any]) -> dict[str, Any]:
    """Removes `table_options` from `arguments`, and returns those that are given."""
    given = {key: value for key in TABLE_KEYS if (value := arguments.pop(key)) is not None}
    return {key: None if value == "none" else value for key, value in given.items()}


def files_option(*names: str, help: str) -> Callable[[Command], Command]:
    return click.option(*names, type=FILE, metavar="FILE", multiple=True, help=help)


def given_operands(roles: Iterable[str], op: str, files: Sequence[Sequence[Any]]) -> list[Any]:
    """The files of --input, --input-b and --input-c, if they are just those that `op` takes."""
    flags = [
        ("--input", "--input-b", "--input-c")[i] + f" ({name})" for i, name in enumerate(roles)
    ]
    if [bool(each) for each in files] != [i < len(flags) for i in range(len(files))]:
        raise InputError(f"{op} takes {' and '.join(flags)}{' alone' * (len(flags) == 1)}")
    return list(files[: len(flags)])


def _typed(key: str, text: str) -> int | str:
    return int(text) if key != "order" and re.fullmatch(r"-?[0-9]{1,19}", text) else text


def _span(text: str) -> range:
    if not re.fullmatch(r"[0-9]{1,10}:[0-9]{1,10}", text):
        raise InputError(f"--words takes START:STOP, as in 128:192, not {show(text)}")
    return range(*map(int, text.split(":")))


_PARSERS: dict[str, Callable[[str], object]] = {"radix": str.lower, "words": _span}
