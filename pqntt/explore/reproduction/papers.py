"""Each paper's own results, simulated and computed again."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from pqntt import models
from pqntt._checks import one_of
from pqntt.cost import Resources, estimate, published
from pqntt.cost.records import OperationCost
from pqntt.explore.reproduction import cores, processors
from pqntt.explore.reproduction.figures import Comparison, Figure, record

SOURCES = (*published.PAPERS, cores.KEY)


def reproduce(paper: str | None = None) -> list[Figure]:
    """One record for each figure of the five papers, or of one of them.

    The cycles that public cores take in their own RTL follow, under the name "public-cores".

    `status` is "equal" (within the printed rounding), "calibrated" (equal, with a parameter chosen
    for it), "different" (with the `reason`), or "published" (not reproduced; `ours` is None).
    `ratio` is ours over the paper's.
    """
    if paper is not None:
        one_of("paper", paper, SOURCES)
    parts = {
        "dam2024": [_cycles, _table_6, processors.table_5, _table_7],
        "kamel2025": [_cycles],
        "kundi2022": [_cycles, _throughput],
        "karabulut2020": [processors.table_i],
        "nannipieri2021": [processors.tables_8_9],
        cores.KEY: [cores.cycles],
    }
    records: list[Figure] = []
    for key in SOURCES if paper is None else [paper]:
        for part in parts[key]:
            records += ({"paper": key, **figure} for figure in part(published.paper(key)))
    return records


@cache
def _row(model: str, ring: str, op: str, device: str | None = None) -> OperationCost:
    return estimate(models.model(model, ring), op, device=device)[0]


def _cycles(data: dict[str, Any]) -> Iterator[Comparison]:
    for design in data["designs"]:
        model, ring = design["model"], design["ring"]
        ops = {*design.get("issue_cycles", ()), *design["cycles"], *design.get("reasons", ())}
        for op in (op for op in models.model(model, ring).operations if op in ops):
            row = _row(model, ring, op)
            how: dict[str, Any] = {
                "calibrated": row["cycles_source"] == "calibrated",
                "reason": row["note"],
            }
            for quantity, printed, ours in (
                ("issue cycles", row["paper_issue_cycles"], row["issue_cycles_per_polynomial"]),
                ("cycles", row["paper_cycles"], row["cycles_per_result"]),
            ):
                if printed is not None:
                    yield record(
                        "Cycles", f"{ring} {op} on {model}", quantity, printed, ours, **how
                    )


def _table_6(data: dict[str, Any]) -> Iterator[Comparison]:
    """Other designs from their printed resources and cycles; the paper's own from our runs."""
    others = published.table("dam2024-table6")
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
            rows.append(
                ("Dam 2024", area["device"], _known(ours["ens"]), _known(ours["atp"]), printed)
            )
        for name, device, ens, atp, printed in rows:
            gain = 100 * (1 - _known(own["artix-7"]["atp"]) / atp)  # the paper's yardstick
            figures = zip(("ENS", "ATP", "gain (%)"), printed, (ens, atp, gain), strict=True)
            item = f"{ring} {name}, {device}".replace("1 butterflies", "1 butterfly")
            yield from (record("Table 6", item, *figure, slack=0.5) for figure in figures)


def _table_7(data: dict[str, Any]) -> Iterator[Comparison]:
    """Other processors' cycle counts, which no model here gives."""
    rows = published.table("dam2024-table7") + published.table("dam2024-table5")
    for design in data["designs"]:
        for row in rows:
            if row["ring"] == design["ring"] and (row["method"] == "SW/HW" or "design" in row):
                who = f"{row.get('design', 'Dam 2024')}, {row.get('platform', 'Rocket rv32imac')}"
                item, given = (
                    f"{row['ring']} {who}, {row['method']}",
                    filter(row.get, processors.OPS),
                )
                yield from (record("Table 7", item, op, int(row[op]), None) for op in given)


def _throughput(data: dict[str, Any]) -> Iterator[Comparison]:
    for area in data["areas"]:
        model = models.model(area["model"], "rlwe-256")
        for op, printed in area["printed"].items():
            row = _row(model.name, "rlwe-256", op, area["device"])
            item = f"{op} on {model.name}, {area['device']}"
            calibrated = model.cycles_source == "calibrated"
            dsps = model.multipliers(op)
            yield record("Tables 3, 4", item, "DSPs", area["resources"]["dsps"], dsps)
            # Areas are printed to two or three digits, and the paper divides by those.
            slices = area["equivalent_slices"]
            rounding = _half_digit(slices)
            yield record(
                "Tables 3, 4", item, "slices", slices, row["equivalent_slices"], slack=rounding
            )
            for quantity, key, ours in (
                ("us", "time_us", row["time_us"]),
                ("Mbit/s", "throughput", row["throughput_mbps"]),
                ("TPS", "tps", row["throughput_per_slice"]),
            ):
                slack = 0.5 if key == "throughput" else 0.005
                if key == "tps":
                    slack += _known(ours) * (rounding / slices + 0.5 / printed["throughput"])
                how = {"calibrated": calibrated, "reason": area.get("reasons", {}).get(key)}
                yield record("Tables 3, 4", item, quantity, printed[key], ours, slack=slack, **how)


def _known(figure: float | None) -> float:
    """A paper's own design point has an area and a clock."""
    assert figure is not None
    return figure


def _half_digit(number: int) -> float:
    """Half of the last digit that is not 0, in a figure of at least two digits."""
    digits = str(number)
    return float(10 ** (len(digits) - max(len(digits.rstrip("0")), 2)) / 2)
