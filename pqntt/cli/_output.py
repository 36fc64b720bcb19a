"""Results as a table, JSON, CSV, Markdown or LaTeX."""

import csv
import io
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal
from typing import Any, TypeVar

import click
from tabulate import LATEX_ESCAPE_RULES, tabulate

FORMATS = ("table", "json", "csv", "markdown", "latex")

T = TypeVar("T")


@dataclass
class Table:
    """Text for people to read. `left` lists the columns that are words, not numbers."""

    title: list[str]
    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: list[str] = field(default_factory=list)
    left: Sequence[int] = (0,)


def number(value: float | None, decimals: int = 2) -> str:
    """With thousands marks, and without decimals where it is whole."""
    if value is None:
        return "-"
    step = Decimal(10) ** -(0 if value == int(value) else decimals)
    return f"{Decimal(value).quantize(step, ROUND_HALF_UP):,}"  # as the papers round


def options_text(options: dict[str, Any]) -> str:
    return " ".join(f"{key}={json.dumps(value)}" for key, value in options.items())


def print_records(form: str, records: list[dict[str, Any]], tables: Iterable[Table]) -> None:
    """JSON and CSV carry the records, unrounded; the other formats show the tables."""
    if form == "json":
        click.echo(json.dumps(records, indent=2))
    elif form == "csv":
        print_csv(records[0], (record.values() for record in records))
    else:
        print_tables(form, tables)


def print_csv(headers: Iterable[str], rows: Iterable[Iterable[Any]]) -> None:
    def cell(value: Any) -> Any:
        if isinstance(value, dict):
            return options_text(value)
        return " ".join(map(str, value)) if isinstance(value, list | tuple) else value

    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(headers)
    writer.writerows(map(cell, row) for row in rows)
    click.echo(text.getvalue(), nl=False)


def print_tables(form: str, tables: Iterable[Table]) -> None:
    click.echo("\n\n".join(_render(form, table) for table in tables))


def _render(form: str, table: Table) -> str:
    def escape(text: str) -> str:
        return text if form == "table" else (_latex if form == "latex" else _markdown)(text)

    # Only plain text can break a heading over two lines.
    headers = [escape(h if form == "table" else h.replace("\n", " ")) for h in table.headers]
    body = tabulate(
        [[escape(cell) for cell in row] for row in table.rows],
        headers,
        tablefmt={"table": "simple", "markdown": "pipe", "latex": "latex_raw"}[form],
        colalign=["left" if i in table.left else "right" for i in range(len(headers))],
        disable_numparse=True,
    )
    parts = [*map(escape, table.title), *([body] if headers else []), *map(escape, table.notes)]
    text = ("\n" if form == "table" else "\n\n").join(parts)
    return "\n".join(line.rstrip() for line in text.split("\n"))


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*|<>\[\]]", r"\\\g<0>", text)


def _latex(text: str) -> str:
    # A row that starts with [ would be read as the argument of the line break before it.
    rules = {**LATEX_ESCAPE_RULES, "[": "{[}", "]": "{]}"}
    return "".join(rules.get(character, character) for character in text)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """A function of the work done and the total. It draws on stderr, if that is a terminal."""
    with ExitStack() as stack:
        bars: list[Any] = []

        def advance(done: int, total: int) -> None:
            if not bars and done < total and sys.stderr.isatty():
                bar = click.progressbar(length=total, label=label, file=sys.stderr)
                bars.append(stack.enter_context(bar))
            for each in bars:
                each.update(done - each.pos)

        yield advance


def with_progress(items: Sequence[T], label: str) -> Iterator[T]:
    with progress_bar(label) as advance:
        for done, item in enumerate(items, 1):
            yield item
            advance(done, len(items))
