"""Each paper's own results, simulated and computed again."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from pqntt import models
from pqntt._checks import unknown
from pqntt.cost import Resources, _published, estimate

Record = dict[str, Any]

_OPS = ("ntt", "intt", "polymul")
_DOUBTS = {
    ("Table 5", "falcon-1024 SW$"): "doubtful: 8 times Falcon-512's, for 2.2 times the butterflies",
    ("Table 6", "Derya.* 8 butterflies"): "its 64 BRAMs and 12 DSPs may be exchanged",
}


def reproduce(paper: str | None = None) -> list[Record]:
    """One record for each figure of dam2024, kamel2025 and kundi2022, or of one of them.

    `status` is "equal" (within the printed rounding), "calibrated" (equal, with latencies chosen
    for it), "different" (with the `reason`), or "published" (not reproduced; `ours` is None).
    """
    if paper is not None and paper not in _published.PAPERS:
        raise unknown("paper", paper, _published.PAPERS)
    records: list[Record] = []
    for key in _published.PAPERS if paper is None else [paper]:
        extra = {"dam2024": [_table_6, _software], "kundi2022": [_throughput]}.get(key, [])
        for part in _cycles, *extra:
            records += ({"paper": key} | record for record in part(_published.paper(key)))
    return records


def _record(
    table: str,
    item: str,
    quantity: str,
    published: float,
    ours: float | None,
    *,
    slack: float = 0,
    calibrated: bool = False,
    reason: str | None = None,
) -> Record:
    if ours is None:
        status = "published"
    elif abs(ours - published) > slack:
        status, reason = "different", reason or "unexplained"
    else:
        status = "calibrated" if calibrated else "equal"
    doubts = (
        text for (where, part), text in _DOUBTS.items() if where == table and re.search(part, item)
    )
    record = {"table": table, "item": item, "quantity": quantity, "published": published}
    reason = reason if status == "different" else next(doubts, None)
    return record | {"ours": ours, "status": status, "reason": reason}


@cache
def _row(model: str, ring: str, op: str, device: str | None = None) -> Record:
    return estimate(models.model(model, ring), op, device=device)[0]


def _cycles(data: dict[str, Any]) -> Iterator[Record]:
    for design in data["designs"]:
        model, ring = design["model"], design["ring"]
        ops = {*design.get("issue_cycles", ()), *design["cycles"], *design.get("reasons", ())}
        for op in (op for op in models.model(model, ring).operations if op in ops):
            row = _row(model, ring, op)
            how = {"calibrated": row["cycles_source"] == "calibrated", "reason": row["note"]}
            for quantity, published, ours in (
                ("issue cycles", row["paper_issue_cycles"], row["issue_cycles_per_polynomial"]),
                ("cycles", row["paper_cycles"], row["cycles_per_result"]),
            ):
                if published is not None:
                    yield _record(
                        "Cycles", f"{ring} {op} on {model}", quantity, published, ours, **how
                    )


def _table_6(data: dict[str, Any]) -> Iterator[Record]:
    """Other designs from their printed resources and cycles; the paper's own from our runs."""
    others = _published.table("dam2024-table6")
    for design in data["designs"]:
        ring = design["ring"]
        own = {a["device"]: _row("cru", ring, "ntt+intt", a["device"]) for a in data["areas"]}
        rows = []
        for row in (row for row in others if row["ring"] == ring):
            size = Resources(**{key: float(row[key]) for key in ("luts", "ffs", "brams", "dsps")})
            atp = size.atp(int(row["ntt"]) + int(row["intt"] or row["ntt"]))
            name = f"{row['design']}, {row['butterflies']} butterflies"
            printed = [int(row[key]) for key in ("ens", "atp", "gain_percent")]
            rows.append((name, row["device"], size.ens, atp, printed))
        for area in data["areas"]:
            ours, printed = own[area["device"]], [area["ens"], design["atp"][area["device"]], 0]
            rows.append(("Dam 2024", area["device"], ours["ens"], ours["atp"], printed))
        for name, device, ens, atp, printed in rows:
            gain = 100 * (1 - own["artix-7"]["atp"] / atp)  # the paper compares all with that
            figures = zip(("ENS", "ATP", "gain (%)"), printed, (ens, atp, gain), strict=True)
            item = f"{ring} {name}, {device}".replace("1 butterflies", "1 butterfly")
            yield from (_record("Table 6", item, *figure, slack=0.5) for figure in figures)


def _software(data: dict[str, Any]) -> Iterator[Record]:
    """Processors' cycle counts, which no model here gives."""
    own = _published.table("dam2024-table5")
    rows = [("Table 5", f"{row['ring']} {row['method']}", row) for row in own]
    for design in data["designs"]:
        for row in _published.table("dam2024-table7") + own:
            if row["ring"] == design["ring"] and (row["method"] == "SW/HW" or "design" in row):
                who = f"{row.get('design', 'Dam 2024')}, {row.get('platform', 'Rocket rv32imac')}"
                rows.append(("Table 7", f"{row['ring']} {who}, {row['method']}", row))
    for table, item, row in rows:
        yield from (_record(table, item, op, int(row[op]), None) for op in _OPS if row[op])


def _throughput(data: dict[str, Any]) -> Iterator[Record]:
    for area in data["areas"]:
        model = models.model(area["model"], "rlwe-256")
        for op, printed in area["printed"].items():
            row = _row(model.name, "rlwe-256", op, area["device"])
            item = f"{op} on {model.name}, {area['device']}"
            calibrated = model.cycles_source == "calibrated"
            dsps = model.multipliers(op)
            yield _record("Tables 3, 4", item, "DSPs", area["resources"]["dsps"], dsps)
            # Areas are printed to two or three digits, and the paper divides by those.
            slices = area["equivalent_slices"]
            rounding = _half_digit(slices)
            yield _record(
                "Tables 3, 4", item, "slices", slices, row["equivalent_slices"], slack=rounding
            )
            for quantity, key, ours in (
                ("us", "time_us", row["time_us"]),
                ("Mbit/s", "throughput", row["throughput_mbps"]),
                ("TPS", "tps", row["throughput_per_slice"]),
            ):
                slack = 0.5 if key == "throughput" else 0.005
                if key == "tps":
                    slack += ours * (rounding / slices + 0.5 / printed["throughput"])
                how = {"calibrated": calibrated, "reason": area.get("reasons", {}).get(key)}
                yield _record("Tables 3, 4", item, quantity, printed[key], ours, slack=slack, **how)


def _half_digit(number: int) -> float:
    """Half of the last digit that is not 0, in a figure of at least two digits."""
    digits = str(number)
    return float(10 ** (len(digits) - max(len(digits.rstrip("0")), 2)) / 2)
