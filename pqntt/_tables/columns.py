"""Tables whose columns the user chooses: the keys of records, and the options of their models."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from pqntt._checks import one_of, show
from pqntt._tables.cells import cell
from pqntt._tables.table import Table
from pqntt.errors import InputError, InputTypeError

Row: TypeAlias = Mapping[str, Any]


class Column(NamedTuple):
    heading: str
    decimals: int = 0


_KNOWN = {
    "cycles_per_result": Column("cycles\neach", 2),
    "luts": Column("\nLUTs"),
    "ffs": Column("\nFFs"),
    "brams": Column("\nBRAMs", 1),
    "dsps": Column("\nDSPs"),
    "ens": Column("\nENS"),
    "atp": Column("\nATP"),
    "paper_atp": Column("paper\nATP"),
    "clock_mhz": Column("\nMHz"),
    "time_us": Column("time\n(us)", 2),
    "atp_us": Column("ENS\nx us"),
}


def column(key: str) -> Column:
    first, _, rest = key.partition("_")
    heading = f"{first}\n{rest.replace('_', ' ')}" if rest else f"\n{first}"
    return _KNOWN.get(key, Column(heading, 2))


def column_names(columns: object) -> list[str]:
    """From a sequence of names, or a text with commas between them."""
    names = columns.split(",") if isinstance(columns, str) else columns
    if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
        raise InputTypeError(f"columns must be a list of names, not {show(columns)}")
    cleaned = dict.fromkeys(name.strip().lower().replace("-", "_") for name in names)
    if not any(cleaned):
        raise InputError("columns must name at least one, as in model,cycles,ens")
    return list(filter(None, cleaned))


def keys_of(records: Iterable[Row]) -> list[str]:
    return list(dict.fromkeys(key for record in records for key in (*record, *record["options"])))


def check_columns(names: Iterable[str], known: Sequence[str]) -> None:
    for name in names:
        one_of("column", name, known)


def chosen(records: Iterable[Row], names: Sequence[str]) -> list[dict[str, Any]]:
    """The records with these keys alone. An option is null for a model that lacks it."""
    flat = ({**record["options"], **record} for record in records)
    return [{name: record.get(name) for name in names} for record in flat]


def of_columns(rows: Iterable[Row], names: Sequence[str]) -> Table:
    """`rows` come from `chosen`."""
    values = [[row[name] for name in names] for row in rows]
    cells = [
        [cell(x, column(k).decimals) for k, x in zip(names, row, strict=True)] for row in values
    ]
    words = [i for i in range(len(names)) if any(isinstance(r[i], str | dict) for r in values)]
    return Table([], [column(name).heading for name in names] if cells else [], cells, left=words)
