"""`pqntt estimate`."""

from typing import Any

import click

from pqntt import cost, rings
from pqntt.cli._options import (
    chosen_model,
    chosen_rings,
    format_option,
    model_options,
    ring_options,
)
from pqntt.cli._output import Table, number, options_text, print_records, with_progress
from pqntt.cost._published import published_rings
from pqntt.models import Model

_LEGEND = [
    "Cycles are simulated on l random polynomials; every result is verified against the library.",
    "each: cycles per polynomial, or for dot and matvec per matrix row. Time and ATP are for each.",
    "issue: of each, the cycles without pipeline fill and stalls. alone: the cycles when l = 1.",
    "ATP: ENS x cycles. paper: as printed by Dam et al., IEEE Access 2024.",
]


@click.command(short_help="Cycles, time, area and ATP of a design point.")
@ring_options("A named ring; may be repeated.  [default: ML-KEM, ML-DSA and both Falcons]")
@model_options
@click.option(
    "--op",
    "ops",
    metavar="NAME",
    multiple=True,
    help="ntt, intt, ntt+intt, pwm, dot, polymul or matvec; may be repeated.  [default: all]",
)
@click.option(
    "--polynomials",
    type=int,
    help="How many go through one after another.  [default: a full memory]",
)
@click.option(
    "--device",
    metavar="NAME",
    default="artix-7",
    show_default=True,
    help="Whose published area and clock to use: artix-7 or virtex-7.",
)
@format_option
def estimate(
    model_name: str,
    settings: tuple[str, ...],
    ops: tuple[str, ...],
    polynomials: int | None,
    device: str,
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
    """
    chosen = chosen_rings(**ring_choice) or [rings.ring(name) for name in published_rings()]
    models = [chosen_model(model_name, ring, settings) for ring in chosen]
    results = [
        cost.estimate(
            model, [op.lower() for op in ops] or None, polynomials=polynomials, device=device
        )
        for model in with_progress(models, "simulating")
    ]
    tables = [_table(model, rows) for model, rows in zip(models, results, strict=True)]
    records = [row for rows in results for row in rows]
    print_records(form, records, [*tables, Table(_LEGEND, (), ())])


def _table(model: Model, rows: list[dict[str, Any]]) -> Table:
    """One design point. Columns with nothing to show are left out."""
    rows = [
        row | {"issue": row["issue_cycles"] * row["cycles_per_result"] / row["cycles"]}
        for row in rows
    ]
    first = rows[0]
    columns = {
        "issue": ("\nissue", 0),
        "paper_issue_cycles": ("paper\nissue", 0),
        "cycles_alone": ("\nalone", 0),
        "cycles": ("total\nfor l", 0),
        "stall_cycles": ("of which\nstalls", 0),
        "cycles_per_result": ("\neach", 2),
        "paper_cycles": ("paper\neach", 0),
        "time_us": ("time\n(us)", 2),
        "atp": ("\nATP", 0),
        "paper_atp": ("paper\nATP", 0),
        "atp_us": ("ENS\nx us", 0),
    }
    shown = {key: column for key, column in columns.items() if any(row[key] for row in rows)}
    area = (
        f"ENS {first['ens']:,.1f} at {first['clock_mhz']} MHz "
        f"({first['area_source']}, {first['device']})"
        if first["ens"]
        else "no area or clock: none is published for this design point"
    )
    return Table(
        title=[
            f"{first['ring']} on {first['model']}, l = {first['polynomials']}: {area}",
            options_text(first["options"]),
        ],
        headers=["\nop", *(heading for heading, _ in shown.values())],
        rows=[
            [
                row["op"] + " *" * bool(row["note"]),
                *(number(row[key], decimals) for key, (_, decimals) in shown.items()),
            ]
            for row in rows
        ],
        notes=[
            *(f"* {row['op']}: {row['note']}" for row in rows if row["note"]),
            *(f"Note: {note}" for note in model.notes),
        ],
    )
