"""What every host needs: number formats, reasons not to write a cell, and cells in blocks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gmtools.cells import Area, Edit, Faulty, SetCell

DATE = Faulty("holds a date, or is formatted as one")
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|General', re.IGNORECASE)


def shows_percent(code: str) -> bool:
    return "%" in _LITERAL.sub("", code)


def shows_date(code: str) -> bool:
    return bool(re.search("[dmyhs]", _LITERAL.sub("", code), re.IGNORECASE))


def number(value: float) -> int | float:
    """A spreadsheet has only floats."""
    return int(value) if value.is_integer() and abs(value) < 1e15 else value


FORMULA = (
    "gmtools has to change this cell, and it holds a formula. Put a plain value here, and"
    " keep the formula in a column of your own."
)
SPILL = "gmtools has to change this cell, and an array formula fills it. Move that formula."
MERGED = "gmtools has to change this cell, and it is merged with another. Unmerge them."
TOTALS = "gmtools has to add rows, and the table ends in a totals row. Turn off its Total Row."
CROWDED = "gmtools has to add rows to the table above, and this one is in the way. Move it."
PASSWORD = "gmtools has to change this sheet, and a password protects it. Unprotect the sheet."
UNFIT_FOR_A_TABLE = (
    "gmtools has to stretch the table over this cell, and a table cannot hold merged cells or an"
    " array formula. Move what is here."
)


def merge_is_in_the_way(merged: Area, row: int, column: int) -> bool:
    """Only a merge's first cell shows a value, and it speaks for all the rows merged with it."""
    return merged.holds(row, column) and (column != merged.left or merged.bottom > merged.top)


_ESCAPES = str.maketrans({"%": "%25", "\t": "%09", "\n": "%0A", "\r": "%0D"})


@dataclass(frozen=True)
class Run:
    """Cells that follow each other down one column."""

    top: int
    column: int
    values: Sequence[object]


def fields(*parts: object) -> str:
    """One line for a macro to take apart at its tabs."""
    return "\t".join(str(part).translate(_ESCAPES) for part in parts)


def by_sheet(edits: Sequence[Edit]) -> dict[str, list[SetCell]]:
    """The edits that set a cell, by the title of their sheet."""
    cells: dict[str, list[SetCell]] = {}
    for edit in edits:
        if isinstance(edit, SetCell):
            cells.setdefault(edit.sheet, []).append(edit)
    return cells


def runs(cells: Sequence[SetCell]) -> Iterator[Run]:
    """The cells in unbroken runs down a column, each of which can be written at once."""
    top, column, values = 0, 0, list[object]()
    for place, value in sorted({(cell.column, cell.row): cell.value for cell in cells}.items()):
        if place != (column, top + len(values)):
            if values:
                yield Run(top, column, values)
            (column, top), values = place, []
        values.append(None if value == "" else value)
    if values:
        yield Run(top, column, values)
