"""The tables of `pqntt estimate`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from pqntt._tables.columns import Column, Row, chosen, column, of_columns
from pqntt.cli._output import Table, number, options_text
from pqntt.cost.workload_cost import TOTAL
from pqntt.models import Model
from pqntt.models.streaming import CAUSE_NAMES

# A row is a record of `pqntt.cost`, perhaps with figures derived from it.
Results: TypeAlias = list[tuple[Model, Sequence[Row]]]  # of one ring or workload


_COLUMNS = {
    "issue": Column("\nissue"),
    "paper_issue_cycles": Column("paper\nissue"),
    "cycles_alone": Column("\nalone"),
    "cycles": Column("total\nfor l"),
    "stall_cycles": Column("of which\nstalls"),
    "cycles_per_result": Column("\neach", 2),
    "paper_cycles": Column("paper\neach"),
    **{key: column(key) for key in ("clock_mhz", "time_us", "ens", "atp", "paper_atp", "atp_us")},
    "throughput_mbps": Column("\nMbit/s"),
    "equivalent_slices": Column("equiv.\nslices"),
    "throughput_per_slice": Column("kbit/s\na slice", 2),
}
_BUS_COLUMNS = {
    "cycles_per_result": Column("without\nthe bus"),
    "bus": Column("\nbus"),
    "soc_cycles_per_result": Column("with\nthe bus"),
    "bus_percent": Column("bus\n(%)"),
    "paper_soc_cycles": Column("paper\nSW/HW"),
    "miss_percent": Column("we differ\nby (%)", 1),
    "preload": Column("preload,\napart"),
}
_WORKLOAD_COLUMNS = {
    "calls": Column("\ncalls"),
    "polynomials": Column("\npolynomials"),
    "cycles": Column("\ncycles"),
    **{key: _COLUMNS[key] for key in ("stall_cycles", "clock_mhz", "time_us", "ens", "atp")},
    "bus_cycles": _BUS_COLUMNS["bus"],
    "soc_cycles": _BUS_COLUMNS["soc_cycles_per_result"],
    "bus_percent": _BUS_COLUMNS["bus_percent"],
}
_AMOUNTS = {"luts": "LUTs", "ffs": "FFs", "brams": "BRAMs", "dsps": "DSPs"}

# The columns that give way where a table is too wide, the first first
_SPARE = (
    "equivalent_slices",
    "throughput_per_slice",
    "paper_issue_cycles",
    "issue",
    "stall_cycles",
    "throughput_mbps",
    "atp",
)

LEGEND = [
    "Cycles are simulated on l random polynomials; every result is verified against the library.",
    "each: cycles per polynomial, or for dot and matvec per matrix row. Time and ATP are for each.",
    "ENS: area in equivalent slices. ATP: ENS x cycles. paper: as the model's paper prints it.",
]
FULL_LEGEND = [
    *LEGEND,
    "issue: of each, the cycles without pipeline fill and stalls. alone: the cycles when l = 1.",
    "`pqntt reproduce` cites the papers, and has their other figures.",
]
_CALIBRATED = "bus: operands in and results out, calibrated on one row of Dam et al. 2024, Table 5."
BUS_LEGEND = [_CALIBRATED, "preload: loading the second factor or the keys, which bus leaves out."]
WORKLOAD_LEGEND = [
    "One call of each operation and length is simulated, and verified against the library.",
    _CALIBRATED,
    "Every call moves all its operands and results. Time and ATP (ENS x cycles) leave out the bus.",
]
_UNLIKE = [
    "These areas are not alike: a published one is for its paper's circuit, device and memory.",
    "To rank by ENS or ATP, add --area estimated, which measures every datapath in one way.",
]


def bus_legend(rows: Sequence[Row]) -> list[str]:
    on_bus = [row for row in rows if "bus" in row]
    lines = []
    if any(row["bus_source"] == "simulated" for row in on_bus):
        lines += [
            "simulated: clocked through core and wrapper, and verified against the library.",
            "The host never keeps it waiting. Transfers during the computing are in no cause.",
        ]
    for bus in _distinct([row for row in on_bus if row["bus_source"] == "assumed"], "bus"):
        lines.append(f"assumed: {bus}; no wrapper in the area, no additions in the cycles.")
    return lines


@dataclass
class Tables:
    """Of one ring or workload."""

    results: Results
    comparing: bool  # several models, where otherwise one model's operations are shown
    area: str | None  # the source that was asked for
    details: bool  # without them, a comparison sums up the notes on its models

    def operations(self) -> Table:
        rows = [{**row, "issue": _each(row, "issue_cycles")} for row in self._by_operation()]
        count, skipped = rows[0]["polynomials"], []
        if count == 1:
            skipped += ["cycles", "cycles_alone"]
        if self.comparing:
            skipped += ["issue", "paper_issue_cycles", "paper_cycles", "paper_atp"]
        noted = self._noted(rows)
        labels = [f"{self._name(row)} *" if row in noted else self._name(row) for row in rows]
        title = f"{self._subject('ring')}, l = {count}"
        table = self._with_hardware(title, rows, labels, _COLUMNS, skipped)
        table.notes = [f"* {self._name(row)}: {row['note']}" for row in noted]
        table.notes += self._remarks()
        return table

    def of_columns(self, names: Sequence[str]) -> Table:
        """The user's choice, under a title that says where the areas and clocks come from."""
        rows = self._rows()
        table = of_columns(chosen(rows, names), names)
        one = self._is_one_circuit(rows)
        hardware = self._one_circuit(rows[0]) if one else self._several_circuits(rows)
        if "workload" in rows[0]:
            table.title = [f"{self._subject('workload')}: {hardware}"]
            table.notes = _workload_notes(rows)
        else:
            table.title = [f"{self._subject('ring')}, l = {rows[0]['polynomials']}: {hardware}"]
            table.notes = [f"{self._name(row)}: {row['note']}" for row in self._noted(rows)]
        if not self.comparing:
            table.title.append(options_text(rows[0].get("circuit_options", rows[0]["options"])))
        table.notes += self._remarks()
        return table

    def bus(self) -> Table:
        if not any(model.datapath for model, _ in self.results):
            return Table(["A processor computes on its own memory, so a bus adds nothing."], (), ())
        rows = []
        for row in self._by_operation():
            ours, paper = row["soc_cycles_per_result"], row["paper_soc_cycles"]
            derived = {
                "bus": _each(row, "bus_cycles"),
                "preload": _each(row, "preload_cycles"),
                "bus_percent": 100 * row["bus_share"],
                "miss_percent": 100 * (ours / paper - 1) if paper else None,
            }
            rows.append({**row, **derived})
        table = _table(rows, [self._name(row) for row in rows], _BUS_COLUMNS, ())
        table.title = [f"{self._subject('ring')}: cycles for each, with a bus (calibrated)"]
        return table

    def workload(self) -> Table:
        """Each operation on one model, or the totals of several."""
        rows = [
            {**row, "bus_percent": 100 * row["bus_share"]}
            for row in self._rows()
            if row["op"] == TOTAL or not self.comparing
        ]
        skipped = ["calls"] if self.comparing else []
        if not any(row["bus_cycles"] for row in rows):
            skipped.append("soc_cycles")
        title, labels = self._subject("workload"), [self._name(row) for row in rows]
        table = self._with_hardware(title, rows, labels, _WORKLOAD_COLUMNS, skipped)
        table.notes = [f"Note: {note}" for note in _parts(rows[-1]["note"])] + self._remarks()
        return table

    def on_bus(self, subject: str) -> Table:
        """With `--bus`: one job's time by cause, or the totals of several."""
        rows = [
            {
                "soc_cycles_per_result": row["soc_cycles"],
                "bus_percent": 100 * row["bus_share"],
                **row,
            }
            for row in self._by_operation()
        ]
        columns = {key: _BUS_COLUMNS[key] for key in ("soc_cycles_per_result", "bus_percent")}
        columns |= {key: _COLUMNS[key] for key in ("clock_mhz", "ens")}
        columns["soc_time_us"] = _COLUMNS["time_us"]
        sources = ", ".join(_distinct(rows, "bus_source")) or "none"
        title = f"{self._subject(subject)}, with the bus ({sources})"
        labels = [self._name(row) for row in rows]
        if len(_distinct(rows, "bus_source")) > 1:
            labels = [
                f"{x} ({row['bus_source'] or 'no bus'})"
                for x, row in zip(labels, rows, strict=True)
            ]
        table = self._with_hardware(title, rows, labels, columns, [])
        if len(rows) == 1:
            table.headers = ["cause", "cycles", "time (us)", "%"]
            table.rows, table.spare = _causes(rows[0]), ()
        if subject == "workload":
            table.notes = _workload_notes(rows) + self._remarks()
        return table

    def _rows(self) -> list[Row]:
        return [row for _, own in self.results for row in own]

    def _noted(self, rows: Sequence[Row]) -> list[Row]:
        """The operations whose difference from the paper is explained below the table."""
        return [row for row in rows if row["note"] and (self.details or not self.comparing)]

    def _by_operation(self) -> list[Row]:
        ops = _distinct(self._rows(), "op")
        return sorted(self._rows(), key=lambda row: ops.index(row["op"]))

    def _name(self, row: Row) -> str:
        return f"{row['op']} on {row['model']}" if self.comparing else str(row["op"])

    def _subject(self, key: str) -> str:
        first = self._rows()[0]
        return f"{first[key]} on {'each model' if self.comparing else first['model']}"

    def _is_one_circuit(self, rows: Sequence[Row]) -> bool:
        figures = {(row["ens"], row["clock_mhz"], row["device"]) for row in rows}
        return len(figures) == 1 and not self.comparing

    def _with_hardware(
        self,
        title: str,
        rows: Sequence[Row],
        labels: list[str],
        columns: dict[str, Column],
        skipped: list[str],
    ) -> Table:
        """What all rows share goes into the title. Where sources differ, each row has its own."""
        if self._is_one_circuit(rows):
            table = _table(rows, labels, columns, [*skipped, "ens", "clock_mhz"])
            table.title = [f"{title}: {self._one_circuit(rows[0])}"]
        else:
            table = _table(rows, labels, columns, skipped)
            table.title = [f"{title}: {self._several_circuits(rows)}"]
        if not self.comparing:
            table.title.append(options_text(rows[0].get("circuit_options", rows[0]["options"])))
        if served := rows[0].get("circuit_rings"):
            table.title.append(f"One circuit serves {served.replace('+', ' and ')}.")
        for heading, key in ("\narea", "area_source"), ("\nclock", "clock_source"):
            if len(_distinct(rows, key)) > 1:
                table.left = (*table.left, len(table.headers))
                table.headers = [*table.headers, heading]
                pairs = zip(table.rows, rows, strict=True)
                table.rows = [[*cells, row[key] or "-"] for cells, row in pairs]
        return table

    def _no_area(self, what: str) -> str:
        return f"no {what}: none is {self.area or 'published'} for this design point"

    def _one_circuit(self, row: Row) -> str:
        clock = f"at {number(row['clock_mhz'], 1)} MHz" if row["clock_mhz"] else "without a clock"
        if row["area_source"] is None:
            if row["clock_source"] is None:
                return self._no_area("area or clock")
            return f"{clock} ({row['clock_source']}); {self._no_area('area')}"
        area, origin = f"ENS {row['ens']:,.1f}", f"({row['area_source']}, {row['device']})"
        if row["clock_source"] in (None, row["area_source"]):
            return f"{area} {clock} {origin}"
        return f"{area} {origin} {clock} ({row['clock_source']})"

    def _several_circuits(self, rows: Sequence[Row]) -> str:
        parts, clocks = [], _distinct(rows, "clock_source")
        for source in _distinct(rows, "area_source"):
            devices = _distinct([row for row in rows if row["area_source"] == source], "device")
            what = "areas and clocks as" if source in clocks else "areas"
            parts.append(f"{what} {source} ({', '.join(devices)})")
        if not parts:
            parts.append(self._no_area("area" if clocks else "area or clock"))
        apart = [source for source in clocks if source not in _distinct(rows, "area_source")]
        return "; ".join(parts + [f"clocks {source}" for source in apart])

    def _remarks(self) -> list[str]:
        notes = self._summary() if self.comparing and not self.details else self._notes_by_model()
        sized = [row for row in self._rows() if row["area_source"]]
        sources, names = _distinct(sized, "area_source"), _distinct(sized, "model")
        if "published" in sources and (len(sources) > 1 or len(names) > 1):
            notes += _UNLIKE
        return notes

    def _summary(self) -> list[str]:
        rows = self._rows()
        doubts = {
            "Calibrated cycles": [row for row in rows if row["cycles_source"] == "calibrated"],
            "Approximate cycles": [row for row in rows if row["cycles_source"] == "approximate"],
            "Extrapolated": [r for r in rows if r["extrapolated"] or r["clock_extrapolated"]],
        }
        parts = [f"{k}: {', '.join(_distinct(own, 'model'))}." for k, own in doubts.items() if own]
        return [" ".join(parts)] if parts else []

    def _notes_by_model(self) -> list[str]:
        notes = []
        for model, own in self.results:
            remarks = [*model.notes, *(row["area_note"] for row in own)]
            if self._is_one_circuit(own) and own[0]["area_source"] not in (None, "published"):
                amounts = (f"{number(own[0][key], 1)} {name}" for key, name in _AMOUNTS.items())
                wrapper = " and the wrapper" * (own[0].get("bus_source") == "simulated")
                remarks.append(f"{', '.join(amounts)}, with the coefficient memory{wrapper}")
            for what, key in ("area", "extrapolated"), ("clock", "clock_extrapolated"):
                remarks += [f"extrapolated {what}: {why}" for r in own for why in _parts(r[key])]
            notes += [f"Note on {model.name}: {each}" for each in dict.fromkeys(remarks) if each]
        return notes


def _table(
    rows: Sequence[Row], labels: list[str], columns: dict[str, Column], skipped: Sequence[str]
) -> Table:
    """Columns with nothing to show are left out."""
    shown = [key for key in columns if key not in skipped and any(row[key] for row in rows)]
    cells = [
        [label, *(number(row[key], columns[key].decimals) for key in shown)]
        for label, row in zip(labels, rows, strict=True)
    ]
    spare = [1 + shown.index(key) for key in _SPARE if key in shown]
    return Table([], ["\nop", *(columns[key].heading for key in shown)], cells, spare=spare)


def _workload_notes(rows: Sequence[Row]) -> list[str]:
    parts = (part for note in _distinct(rows, "note") for part in _parts(note))
    return [f"Note: {part}" for part in dict.fromkeys(parts)]


def _causes(row: Row) -> list[list[str]]:
    total, mhz = row["soc_cycles"], row["clock_mhz"]
    counts = [(CAUSE_NAMES.get(cause, cause), n) for cause, n in row["soc_breakdown"].items() if n]
    return [
        [cause, number(n), number(n / mhz if mhz else None), number(100 * n / total, 0)]
        for cause, n in (*counts, ("total", total))
    ]


def _each(row: Row, key: str) -> float:
    return float(row[key] * row["cycles_per_result"] / row["cycles"])


def _distinct(rows: Sequence[Row], key: str) -> list[str]:
    return list(dict.fromkeys(row[key] for row in rows if row[key]))


def _parts(reasons: str | None) -> list[str]:
    return reasons.split("; ") if reasons else []
