"""Tables for people to read: as text, Markdown, LaTeX or, for Jupyter, HTML. Text stays text."""

import html
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from typing import Any


@dataclass
class Table:
    """`left` lists the columns that are words, not numbers."""

    title: list[str]
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: list[str] = field(default_factory=list)
    left: Sequence[int] = (0,)

    def render(self, form: str) -> str:
        """As "table", which is plain text, or as "markdown" or "latex"."""
        from tabulate import tabulate

        escape = {"markdown": _markdown, "latex": _latex}.get(form, lambda text: text)
        # Only plain text can break a heading over two lines.
        headers = [escape(h if form == "table" else h.replace("\n", " ")) for h in self.headers]
        body = tabulate(
            [[escape(cell) for cell in row] for row in self.rows],
            headers,
            tablefmt={"table": "simple", "markdown": "pipe", "latex": "latex_raw"}[form],
            colalign=["left" if i in self.left else "right" for i in range(len(headers))],
            disable_numparse=True,
        )
        parts = [*map(escape, self.title), *([body] if headers else []), *map(escape, self.notes)]
        text = ("\n" if form == "table" else "\n\n").join(parts)
        return "\n".join(line.rstrip() for line in text.split("\n"))

    def html(self) -> str:
        def row(tag: str, cells: Sequence[str]) -> str:
            left = ' style="text-align:left"'
            inner = (
                f"<{tag}{left * (i in self.left)}>{html.escape(cell.strip())}</{tag}>"
                for i, cell in enumerate(cells)
            )
            return f"<tr>{''.join(inner)}</tr>"

        parts = [f"<p><b>{html.escape(line)}</b></p>" for line in self.title]
        if self.headers:
            parts += ["<table>", f"<thead>{row('th', self.headers)}</thead>", "<tbody>"]
            parts += [*(row("td", cells) for cells in self.rows), "</tbody>", "</table>"]
        parts += [f"<p>{html.escape(line)}</p>" for line in self.notes]
        # The classes keep MathJax, old and new, from reading dollar signs as formulas.
        return "\n".join(['<div class="tex2jax_ignore mathjax_ignore">', *parts, "</div>"])


def number(value: float | None, decimals: int = 2) -> str:
    """With thousands marks, and without decimals where it is whole."""
    if value is None:
        return "-"
    step = Decimal(10) ** -(0 if value == int(value) else decimals)
    return f"{Decimal(value).quantize(step, ROUND_HALF_UP):,}"  # as the papers round


def options_text(options: dict[str, Any]) -> str:
    return " ".join(f"{key}={json.dumps(value)}" for key, value in options.items())


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*|<>\[\]]", r"\\\g<0>", text)


def _latex(text: str) -> str:
    from tabulate import LATEX_ESCAPE_RULES

    # A row that starts with [ would be read as the argument of the line break before it.
    rules = {**LATEX_ESCAPE_RULES, "[": "{[}", "]": "{]}"}
    return "".join(rules.get(character, character) for character in text)
