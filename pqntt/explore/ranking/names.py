"""What points are called: in full, or by the values that set them apart."""

from collections.abc import Iterable, Sequence

from pqntt._tables import options_text
from pqntt.explore.sweeps.records import OK, OVER_LIMIT, Record


def point_name(record: Record) -> str:
    return f"{record['model']} {options_text(record['options'])}".strip()


def models_of(records: Iterable[Record]) -> list[str]:
    return list(dict.fromkeys(record["model"] for record in records))


def unclocked(records: Iterable[Record]) -> list[str]:
    """The models of ours that ran, but have no clock."""
    return models_of(r for r in records if r["status"] in (OK, OVER_LIMIT) and not r["clock_mhz"])


class ShortNames:
    """A model's name and the values of the options that differ among its points: "lean 4/lut"."""

    def __init__(self, records: Sequence[Record]) -> None:
        self.options = {
            name: _varied([record for record in records if record["model"] == name])
            for name in models_of(records)
        }

    def values(self, record: Record) -> str:
        own = (record["options"].get(key, "-") for key in self.options[record["model"]])
        return "/".join(str(x).lower() if isinstance(x, bool) else str(x) for x in own)

    def of(self, record: Record) -> str:
        return f"{record['model']} {self.values(record)}".strip()

    def key(self, shown: Iterable[Record]) -> str:
        """What the values in the names of these points are."""
        names = [name for name in models_of(shown) if self.options[name]]
        return "; ".join(f"{name} {'/'.join(self.options[name])}" for name in names)


def _varied(records: Sequence[Record]) -> list[str]:
    """The options that tell these points apart, but for one that only repeats another."""
    columns: dict[tuple[str, ...], str] = {}
    for key in records[0]["options"]:
        column = tuple(repr(record["options"].get(key)) for record in records)
        if len(set(column)) > 1:
            columns.setdefault(column, key)
    return list(columns.values())
