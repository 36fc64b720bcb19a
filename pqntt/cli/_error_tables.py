"""The tables of `pqntt estimate --area-errors` and `--clock-errors`."""

from collections.abc import Sequence
from statistics import median

from pqntt._tables.columns import Row
from pqntt.cli._output import Table, number

_MEASURES = {"luts": "LUTs", "ffs": "FFs", "brams": "BRAMs", "dsps": "DSPs", "ens": "ENS"}


def area_tables(records: Sequence[Row]) -> list[Table]:
    return [_area_errors(source, own) for source, own in _by(records, "area_source").items()]


def clock_tables(records: Sequence[Row]) -> list[Table]:
    return [_clock_errors(name, own) for name, own in _by(records, "model").items()]


def _by(records: Sequence[Row], key: str) -> dict[str, list[Row]]:
    groups: dict[str, list[Row]] = {}
    for record in records:
        groups.setdefault(record[key], []).append(record)
    return groups


def _area_errors(source: str, records: list[Row]) -> Table:
    measures, errors = _MEASURES, {"error": "point", "family_error": "family"}
    title = [f"Area at {len(records)} {source} points: measured / estimated"]
    with_options = source == "synthesized"  # a paper has one setting for each ring
    if with_options:
        names = dict.fromkeys(", ".join(record["options"]) for record in records)
        title.append(f"Behind the ring: {'; or '.join(names)}")

    def cells(record: Row) -> list[str]:
        design = [record["model"], record["ring"]]
        design += map(str, record["options"].values()) if with_options else []
        design += [record["op"]] if record["op"] else []
        pairs = []
        for key in measures:
            both, decimals = (record[key], record[f"estimated_{key}"]), 1 if key == "brams" else 0
            pairs.append(" / ".join(number(amount, decimals) for amount in both))
        return [" ".join(design), *pairs, *(f"{100 * record[key]:+.1f}" for key in errors)]

    headers, notes = ["\ndesign", *(f"\n{name}" for name in measures.values())], []
    for key, part in errors.items():
        sizes = [abs(record[key]) for record in records]
        headers.append(f"error (%),\n{part} out")
        notes.append(
            f"With the {part} left out of the fit, the ENS error's median is {median(sizes):.1%} "
            f"and its worst {max(sizes):.1%}."
        )
    return Table(title, headers, [cells(record) for record in records], notes)


def _clock_errors(name: str, records: list[Row]) -> Table:
    title = [f"The clock at {len(records)} points of {name}"]
    title.append(f"Behind the ring: {', '.join(records[0]['options'])}")
    headers = ["\ndesign", "timed\nMHz", "estimated\nMHz", "error (%),\npoint out"]
    rows = [
        [
            " ".join(map(str, (record["ring"], *record["options"].values()))),
            number(record["clock_mhz"], 0),
            number(record["estimated_clock_mhz"], 0),
            f"{100 * record['error']:+.1f}",
        ]
        for record in records
    ]
    sizes = [abs(record["error"]) for record in records]
    note = f"The error's median is {median(sizes):.1%} and its worst {max(sizes):.1%}."
    return Table(title, headers, rows, [note])
