"""Values as a table shows them."""

import json
from decimal import ROUND_HALF_UP, Decimal
from typing import Any


def number(value: float | None, decimals: int = 2) -> str:
    """With thousands marks, and without decimals where it is whole."""
    if value is None:
        return "-"
    step = Decimal(10) ** -(0 if value == int(value) else decimals)
    return f"{Decimal(value).quantize(step, ROUND_HALF_UP):,}"  # as the papers round


def options_text(options: dict[str, Any]) -> str:
    return " ".join(f"{key}={json.dumps(value)}" for key, value in options.items())


def cell(value: object, decimals: int = 2) -> str:
    """Any value of a record."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float | None):
        return number(value, decimals)
    return options_text(value) if isinstance(value, dict) else str(value)
