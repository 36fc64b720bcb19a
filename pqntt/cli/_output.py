"""Results as a table, JSON, CSV, Markdown or LaTeX."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

import click

from pqntt._progress import progress_bar as progress_bar
from pqntt._tables import Table as Table
from pqntt._tables import number as number
from pqntt._tables import options_text as options_text
from pqntt._tables import render

FORMATS = ("table", "json", "csv", "markdown", "latex")

T = TypeVar("T")


def print_records(form: str, records: Sequence[Mapping[str, Any]], tables: Iterable[Table]) -> None:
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
        if isinstance(value, list | tuple):
            return " ".join(map(str, value))
        return no_formula(value) if isinstance(value, str) else value

    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(headers)
    writer.writerows(map(cell, row) for row in rows)
    click.echo(text.getvalue(), nl=False)


def no_formula(text: str) -> str:
    """For a user's text in CSV. A spreadsheet would run a cell that starts like a formula."""
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@")) else text


def print_tables(form: str, tables: Iterable[Table], caption: str | None = None) -> None:
    click.echo(render(tables, form, caption))


def with_progress(items: Sequence[T], label: str) -> Iterator[T]:
    with progress_bar(label) as advance:
        for done, item in enumerate(items):
            advance(done, len(items))
            yield item
