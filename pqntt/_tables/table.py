"""One table, with the lines above and below it."""

import html
import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

WIDTH = 100  # characters, on a terminal


@dataclass
class Table:
    """`left` lists the columns that are words, not numbers.

    `answer` stands between the title and the rows. `spare` lists the columns that are left out,
    in that order, while the table is wider than a terminal.
    """

    title: list[str]
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: list[str] = field(default_factory=list)
    left: Sequence[int] = (0,)
    answer: list[str] = field(default_factory=list)
    spare: Sequence[int] = ()

    def render(self, form: str) -> str:
        """As "table", which is plain text, or as "markdown" or "latex"."""
        if form == "latex":
            from pqntt._tables.latex import floats  # which imports this module

            return floats([self], None)
        return self.markdown() if form == "markdown" else self.text()

    def width(self) -> int:
        """With no more than two spaces between columns."""
        lines = [*heading_rows(self.headers), *self.rows]
        return sum(max(map(len, column)) + 2 for column in zip(*lines, strict=False)) - 2

    def fitted(self, width: int = WIDTH) -> Self:
        """Without as many spare columns as it takes."""
        table = self
        for count in range(1, len(self.spare) + 1):
            if table.width() > width:
                table = self._without(self.spare[:count])
        return table

    def _without(self, columns: Sequence[int]) -> Self:
        kept = [i for i in range(len(self.headers)) if i not in columns]
        return replace(
            self,
            headers=[self.headers[i] for i in kept],
            rows=[[row[i] for i in kept] for row in self.rows],
            left=[place for place, i in enumerate(kept) if i in self.left],
            spare=(),
        )

    def text(self) -> str:
        table = self.fitted()
        # A title without a table may be a program's output, which must stay as it is.
        title = wrapped(table.title) if table.headers or table.answer else table.title
        answer = [*wrapped(table.answer), ""] if table.answer and table.headers else table.answer
        body = table._text_body() if table.headers else []
        return "\n".join(line.rstrip() for line in (*title, *answer, *body, *wrapped(table.notes)))

    def _text_body(self) -> list[str]:
        headings = heading_rows(self.headers)
        headers = headings[0] if len(headings) == 1 else self.headers
        roomy = self._tabulated(self.rows, headers, "simple").split("\n")
        if max(map(len, roomy)) <= WIDTH:
            return roomy
        # tabulate pads each heading by two, but no row.
        rule, *lines, _ = self._tabulated([*headings, *self.rows], (), "simple").split("\n")
        return [*lines[: len(headings)], rule, *lines[len(headings) :]]

    def markdown(self) -> str:
        headers = [_markdown(heading.replace("\n", " ")) for heading in self.headers]
        rows = [[_markdown(cell) for cell in row] for row in self.rows]
        body = [self._tabulated(rows, headers, "pipe")] if headers else []
        above, below = map(_markdown, [*self.title, *self.answer]), map(_markdown, self.notes)
        return "\n\n".join([*above, *body, *below])

    def _tabulated(self, rows: Sequence[Sequence[str]], headers: Sequence[str], form: str) -> str:
        from tabulate import tabulate

        sides = ["left" if i in self.left else "right" for i in range(len(self.headers))]
        return tabulate(rows, headers, form, colalign=sides, disable_numparse=True)

    def html(self) -> str:
        def row(tag: str, cells: Sequence[str]) -> str:
            left = ' style="text-align:left"'
            inner = (
                f"<{tag}{left * (i in self.left)}>{html.escape(cell.strip())}</{tag}>"
                for i, cell in enumerate(cells)
            )
            return f"<tr>{''.join(inner)}</tr>"

        parts = [f"<p><b>{html.escape(line)}</b></p>" for line in self.title]
        parts += [f"<p>{html.escape(line)}</p>" for line in self.answer]
        if self.headers:
            parts += ["<table>", f"<thead>{row('th', self.headers)}</thead>", "<tbody>"]
            parts += [*(row("td", cells) for cells in self.rows), "</tbody>", "</table>"]
        parts += [f"<p>{html.escape(line)}</p>" for line in self.notes]
        # The classes keep MathJax, old and new, from reading dollar signs as formulas.
        return "\n".join(['<div class="tex2jax_ignore mathjax_ignore">', *parts, "</div>"])


def heading_rows(headers: Sequence[str]) -> list[list[str]]:
    """The lines of the headings, as rows. A line that is empty throughout is left out."""
    split = [heading.split("\n") for heading in headers]
    height = max(map(len, split), default=0)
    rows = zip(*([""] * (height - len(lines)) + lines for lines in split), strict=True)
    return [list(row) for row in rows if any(row)]


def wrapped(lines: Iterable[str]) -> list[str]:
    wrapper = textwrap.TextWrapper(
        WIDTH, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )
    return [part for line in lines for part in wrapper.wrap(line) or [""]]


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*|<>\[\]]", r"\\\g<0>", text)
