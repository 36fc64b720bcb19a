"""Tables for people to read: as text, Markdown, LaTeX or, for Jupyter, HTML. Text stays text."""

from pqntt._tables.cells import number, options_text
from pqntt._tables.document import FORMATS, render
from pqntt._tables.table import Table

__all__ = ["FORMATS", "Table", "number", "options_text", "render"]
