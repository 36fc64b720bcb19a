"""`pqntt estimate`."""

from contextlib import suppress
from typing import Any

import click

from pqntt import cost, models, rings
from pqntt._checks import unknown
from pqntt.cli._options import (
    chosen_model,
    chosen_rings,
    default_rings,
    format_option,
    model_options,
    ring_options,
)
from pqntt.cli._output import Table, number, options_text, print_records, with_progress
from pqntt.cost._estimate import operations_of
from pqntt.errors import InputError
from pqntt.models import Model

# key -> heading, decimals
_COLUMNS = {
    "issue": ("\nissue", 0),
    "paper_issue_cycles": ("paper\nissue", 0),
    "cycles_alone": ("\nalone", 0),
    "cycles": ("total\nfor l", 0),
    "stall_cycles": ("of which\nstalls", 0),
    "cycles_per_result": ("\neach", 2),
    "paper_cycles": ("paper\neach", 0),
    "clock_mhz": ("\nMHz", 0),
    "time_us": ("time\n(us)", 2),
    "ens": ("\nENS", 0),
    "atp": ("\nATP", 0),
    "paper_atp": ("paper\nATP", 0),
    "atp_us": ("ENS\nx us", 0),
    "throughput_mbps": ("\nMbit/s", 0),
    "equivalent_slices": ("equiv.\nslices", 0),
    "throughput_per_slice": ("kbit/s\na slice", 2),
}
_LEGEND = [
    "Cycles are simulated on l random polynomials; every result is verified against the library.",
    "each: cycles per polynomial, or for dot and matvec per matrix row. Time and ATP are for each.",
    "issue: of each, the cycles without pipeline fill and stalls. alone: the cycles when l = 1.",
    "ATP: ENS x cycles. paper: as printed in the model's paper; `pqntt reproduce` cites it.",
]


@click.command(short_help="Cycles, time, area and ATP of a design point.")
@ring_options("A named ring; may be repeated.  [default: those of the model's paper]")
@model_options
@click.option(
    "--op",
    "ops",
    metavar="NAME",
    multiple=True,
    help="One of the model's, or ntt+intt; may be repeated.  [default: all]",
)
@click.option(
    "--polynomials",
    type=int,
    help="How many go through one after another.  [default: 1; for cru, a full memory]",
)
@click.option(
    "--device",
    metavar="NAME",
    help="Whose published area and clock to use.  [default: the paper's first]",
)
@click.option("--soc", is_flag=True, help="Add the cycles of a processor's bus (calibrated).")
@format_option
def estimate(
    model_name: str,
    settings: tuple[str, ...],
    ops: tuple[str, ...],
    polynomials: int | None,
    device: str | None,
    soc: bool,
    form: str,
    **ring_choice: Any,
) -> None:
    """Clock real polynomials through a model, and show cycles, time, area and ATP.

    The paper's figures stand beside ours. Area and clock are known for its design point only.

    \b
    Examples:
      pqntt estimate
      pqntt estimate --ring ml-kem --set pwm_multipliers=8
      pqntt estimate --n 512 --q 18433 --set butterflies=8 --format json
      pqntt estimate --model all --ring rlwe-256 --op ntt --op encrypt
    """
    everything, wanted = model_name.lower() == "all", [op.lower() for op in ops]
    chosen = chosen_rings(**ring_choice)
    chosen = chosen or [rings.ring(k) for k in default_rings("cru" if everything else model_name)]
    if everything and settings:
        raise InputError("--set needs one --model, to say whose option it is")
    if everything:
        jobs = [job for ring in chosen for job in _supporting(ring, wanted)]
        polynomials = 1 if polynomials is None else polynomials  # alike for all
    else:
        jobs = [(chosen_model(model_name, ring, settings), wanted) for ring in chosen]
    results = [
        (model, cost.estimate(model, own or None, polynomials=polynomials, device=device, soc=soc))
        for model, own in with_progress(jobs, "simulating")
    ]
    groups = [[result] for result in results]
    if everything:
        groups = [[each for each in results if each[0].ring is ring] for ring in chosen]
    tables = [_table(group, everything) for group in groups]
    records = [row for _, rows in results for row in rows]
    print_records(form, records, [*tables, Table(_LEGEND, (), ())])


def _supporting(ring: rings.Ring, ops: list[str]) -> list[tuple[Model, list[str]]]:
    """Each model that takes this ring, with those of the operations that it has."""
    candidates = []
    for name in models.names():
        with suppress(InputError):
            candidates.append(models.model(name, ring))
    if not candidates:
        raise InputError(f"no model takes {ring.name}; --model NAME says why")
    known = {model: operations_of(model, None) for model in candidates}
    offered = dict.fromkeys(op for own in known.values() for op in own)
    for op in ops:
        if op not in offered:
            raise unknown(f"operation for {ring.name}", op, offered)
    jobs = [(model, [op for op in own if op in (ops or own)]) for model, own in known.items()]
    return [job for job in jobs if job[1]]


def _table(results: list[tuple[Model, list[dict[str, Any]]]], comparing: bool) -> Table:
    """One ring, on one model or several. Columns with nothing to show are left out."""
    rows = [
        row | {"issue": row["issue_cycles"] * row["cycles_per_result"] / row["cycles"]}
        for _, own in results
        for row in own
    ]
    ops = list(dict.fromkeys(row["op"] for row in rows))
    rows.sort(key=lambda row: ops.index(row["op"]))
    first, areas = rows[0], {(row["ens"], row["clock_mhz"], row["device"]) for row in rows}
    skipped = ["cycles", "cycles_alone"] * (first["polynomials"] == 1)
    skipped += ["ens", "clock_mhz"] * (len(areas) == 1 and not comparing)
    skipped += ["issue", "paper_issue_cycles", "paper_cycles", "paper_atp"] * comparing
    shown = {k: c for k, c in _COLUMNS.items() if k not in skipped and any(row[k] for row in rows)}

    title = f"{first['ring']} on {'each model' if comparing else first['model']}"
    title += f", l = {first['polynomials']}: "
    devices = ", ".join(dict.fromkeys(row["device"] for row in rows if row["device"]))
    if not devices:
        title += "no area or clock: none is published for this design point"
    elif "ens" in skipped:
        title += f"ENS {first['ens']:,.1f} at {first['clock_mhz']} MHz (published, {devices})"
    else:
        title += f"areas and clocks as published ({devices})"

    def name(row: dict[str, Any]) -> str:
        return f"{row['op']} on {row['model']}" if comparing else str(row["op"])

    notes = [f"* {name(row)}: {row['note']}" for row in rows if row["note"]]
    for model, own in results:
        remarks = dict.fromkeys([*model.notes, *(row["area_note"] for row in own)])
        notes += [f"Note on {model.name}: {remark}" for remark in remarks if remark]
    return Table(
        title=[title, *([] if comparing else [options_text(first["options"])])],
        headers=["\nop", *(heading for heading, _ in shown.values())],
        rows=[
            [
                name(row) + " *" * bool(row["note"]),
                *(number(row[key], decimals) for key, (_, decimals) in shown.items()),
            ]
            for row in rows
        ],
        notes=notes,
    )
