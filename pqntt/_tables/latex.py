"""Tables as LaTeX floats, which need the package booktabs alone."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

from pqntt._tables.table import Table, heading_rows

# In characters, at \footnotesize: what fits a page of two columns, and one of those columns.
PAGE_WIDTH, COLUMN_WIDTH = 110, 56

Group: TypeAlias = list[Table]  # of one float


def floats(tables: Iterable[Table], caption: str | None) -> str:
    """Tables with like columns share a float. Lines without a table join the notes before them."""
    groups: list[Group] = []
    for table in tables:
        if groups and (not table.headers or _alike(_widest(groups[-1]), table)):
            groups[-1].append(table)
        else:
            groups.append([table])
    return "\n\n".join("\n".join(_float(group, caption)) for group in groups)


def _widest(group: Group) -> Table:
    return max(group, key=lambda table: len(table.headers))


def _alike(one: Table, other: Table) -> bool:
    """One has the other's headings, and each of them once."""
    fewer, more = sorted((one.headers, other.headers), key=len)
    return fewer == more or (set(fewer) <= set(more) and len(set(more)) == len(more))


def _float(group: Group, caption: str | None) -> Iterator[str]:
    parts, widest = [table for table in group if table.headers], _widest(group)
    in_caption = parts[0] if len(parts) == 1 and not caption else None
    notes = []
    for table in group:  # a title may name the sources of the figures, so none is dropped
        notes += [] if table is in_caption else [_sentences(table.title)]
        notes += table.notes if table.headers else table.answer + table.notes
    if not parts:
        yield from (f"{escaped(line)}\\par" for line in notes if line)
        return
    rows = [row for part in parts for row in _rows_under(widest.headers, part)]
    whole = Table([], widest.headers, rows, left=widest.left, spare=widest.spare)
    whole = whole.fitted(PAGE_WIDTH)
    titles = [_sentences(part.title) for part in parts]
    name = "table*" if whole.width() > COLUMN_WIDTH else "table"
    sides = "".join("l" if i in whole.left else "r" for i in range(len(whole.headers)))

    yield rf"\begin{{{name}}} % \usepackage{{booktabs}}"
    yield r"\centering\footnotesize\setlength{\tabcolsep}{4pt}"
    yield rf"\caption{{{escaped(caption or _common_caption(titles))}}}\smallskip"
    yield rf"\begin{{tabular}}{{@{{}}{sides}@{{}}}}"
    yield r"\toprule"
    yield from map(_row, heading_rows(whole.headers))
    remaining = iter(whole.rows)
    for number, part in enumerate(parts):
        yield r"\midrule"
        if len(parts) > 1:
            subject = escaped(_subject(titles[number]))
            yield rf"\multicolumn{{{len(sides)}}}{{@{{}}l}}{{\emph{{{subject}}}}} \\"
        yield from (_row(next(remaining)) for _ in part.rows)
    yield r"\bottomrule"
    yield r"\end{tabular}"
    if any(notes):
        yield r"\par\smallskip\begin{minipage}{\linewidth}\scriptsize"
        yield from (escaped(_sentences([note])) for note in dict.fromkeys(notes) if note)
        yield r"\end{minipage}"
    yield rf"\end{{{name}}}"


def _rows_under(headers: Sequence[str], table: Table) -> Sequence[Sequence[str]]:
    if table.headers == headers:
        return table.rows
    cells = (dict(zip(table.headers, row, strict=True)) for row in table.rows)
    return [[row.get(heading, "") for heading in headers] for row in cells]


def _sentences(lines: Iterable[str]) -> str:
    return " ".join(f"{line.strip().rstrip('.')}." for line in lines)


def _subject(title: str) -> str:
    return re.split(r"[:.] ", title)[0].rstrip(".")


def _common_caption(titles: Sequence[str]) -> str:
    """The fewer the parts, the more of each title."""
    if len(titles) == 1:
        return titles[0]
    if len(titles) == 2:
        return _sentences(title.partition(". ")[0] for title in titles)
    return _sentences(["; ".join(dict.fromkeys(map(_subject, titles)))])


def _row(cells: Sequence[str]) -> str:
    return " & ".join(map(escaped, cells)) + r" \\"


def escaped(text: str) -> str:
    from tabulate import LATEX_ESCAPE_RULES

    # A row that starts with [ or * would be read as an argument of the line break before it.
    rules = {**LATEX_ESCAPE_RULES, "[": "{[}", "]": "{]}", "*": "{*}", "\n": " "}
    # Symbols come from the fonts of formulas, as those of text may be bitmaps.
    rules |= {"|": "$|$", "~": r"$\sim$", '"': r"\texttt{\char34}"}
    plain = "".join(rules.get(character, character) for character in text)
    plain = re.sub(r"\bx(?= (us|cycles)\b)", r"$\\times$", plain)
    return re.sub(r"((?<=[\d$] )|(?<=\())us\b", r"$\\mu$s", plain)
