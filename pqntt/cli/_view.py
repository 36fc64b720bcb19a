"""How much of a result is shown: --format, --columns, --caption and --details."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Self

import click

from pqntt._tables.columns import check_columns, chosen, column_names, keys_of
from pqntt.cli._options import format_option, together
from pqntt.cli._output import Table, print_records, print_tables
from pqntt.errors import InputError

VIEW_FLAGS = ("--format", "--columns", "--caption", "--details")

view_options = together(
    format_option,
    click.option(
        "--columns",
        metavar="KEY,KEY",
        help="Show these alone: keys of the JSON records, or options of the models.",
    ),
    click.option("--caption", metavar="TEXT", help="For the table of --format latex."),
    click.option("--details", is_flag=True, help="Print every note, not just the main ones."),
)


class View(NamedTuple):
    form: str
    columns: list[str] | None
    caption: str | None
    details: bool

    @classmethod
    def take(cls, arguments: dict[str, Any]) -> Self:
        """Removes the arguments of `view_options`."""
        form, columns, caption, details = (arguments.pop(key) for key in cls._fields)
        view = cls(form, None if columns is None else column_names(columns), caption, details)
        if caption is not None and form != "latex":
            raise InputError("--caption needs --format latex")
        if details and view.is_data:
            raise InputError(f"--details is for tables; {form} has every record whole")
        return view

    @property
    def is_data(self) -> bool:
        return self.form in ("json", "csv")

    def show(
        self, records: Sequence[Mapping[str, Any]], tables: Callable[[], Iterable[Table]]
    ) -> None:
        check_columns(self.columns or (), keys_of(records))
        if self.is_data:
            print_records(self.form, chosen(records, self.columns) if self.columns else records, [])
            return
        shown = list(tables())
        if self.form == "table" and not self.details:
            shown[-1].notes.append("For more, add --details; to choose the columns, --columns.")
        print_tables(self.form, shown, self.caption)
