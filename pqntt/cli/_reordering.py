"""`pqntt simulate --reordering`."""

from typing import Any

from pqntt.cli._output import Table, print_records
from pqntt.models import Model
from pqntt.models.cru import reordering_view

_LEGEND = [
    "Values are coefficient indices. R0 and R1 are shown as the clock begins, from depth 1 on.",
    "Mi: R1 feeds back from depth 2^i. sw = 1: that value enters R0, and in0 takes its place.",
    "Load and butterflies take no time in this view; leave out --reordering for a cycle count.",
]


def print_reordering(form: str, model: Model, op: str) -> None:
    rows = reordering_view(model, op)
    width = len(str(model.ring.n - 1))

    def cell(key: str, value: Any) -> str:
        if isinstance(value, list):
            return " ".join(cell(key, item).rjust(width) for item in value)
        if key == "tap":
            return f"M{value.bit_length() - 1}" if value else "."
        return "." if value is None else str(value)

    table = Table(
        title=[
            f"The reordering unit of lane 0 in a {model.ring.n}-point {op.upper()}, "
            f"butterflies={model.options['butterflies']}"
        ],
        headers=[key.upper() if key in ("r0", "r1") else key for key in rows[0]],
        rows=[[cell(key, value) for key, value in row.items()] for row in rows],
        notes=_LEGEND,
        left=(),
    )
    print_records(form, rows, [table])
