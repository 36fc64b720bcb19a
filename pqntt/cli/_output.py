"""Results as a table, JSON, CSV, Markdown or LaTeX."""

import csv
import io
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

import click

from pqntt._tables import Table as Table
from pqntt._tables import number as number
from pqntt._tables import options_text as options_text

FORMATS = ("table", "json", "csv", "markdown", "latex")

T = TypeVar("T")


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


def no_formula(text: str) -> str:
    """For a user's text in CSV. A spreadsheet would run a cell that starts like a formula."""
    return f"'{text}" if text.lstrip().startswith(tuple("=+-@")) else text


def print_tables(form: str, tables: Iterable[Table]) -> None:
    click.echo("\n\n".join(table.render(form) for table in tables))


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
