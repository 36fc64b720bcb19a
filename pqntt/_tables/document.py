"""Several tables as one text."""

from collections.abc import Iterable

from pqntt._tables import latex
from pqntt._tables.table import Table

FORMATS = ("table", "markdown", "latex")


def render(tables: Iterable[Table], form: str, caption: str | None = None) -> str:
    """`caption` is for LaTeX."""
    if form == "latex":
        return latex.floats(tables, caption)
    return "\n\n".join(table.render(form) for table in tables)
