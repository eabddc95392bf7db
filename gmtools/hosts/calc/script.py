"""Edits as the lines that the extension's Basic carries out.

Fields are set apart by tabs, rows and columns count from 0, and the second field is the sheet.

    sheet  NAME  shown|hidden  WIDTH...
    table  NAME  TOP  LEFT  BOTTOM  RIGHT      the new extent of the table that starts there
    cells  NAME  TOP  COLUMN  VALUE...         down the column: #NUMBER or 'TEXT
    link   NAME  ROW  COLUMN  TEXT  URL
    view   NAME  SCROLL  TOP  LEFT  BOTTOM  RIGHT   the first row in view, and the cells to select
    copy   TEXT                                for the clipboard

The last line is done, failed, tell or ask, with a message. After done's comes "waits" if the turn
waits for the GM. A reply without that line was cut short.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

from gmtools.cells import AddSheet, Area, SetCell, SetLink, View
from gmtools.hosts.runs import by_sheet, runs
from gmtools.hosts.runs import fields as line


def new_sheet(new: AddSheet) -> Iterator[str]:
    yield line("sheet", new.sheet, "hidden" if new.hidden else "shown", *new.widths.values())
    for column, header in enumerate(new.widths):
        yield line("cells", new.sheet, 0, column, _field(header))


def table(sheet: str, area: Area) -> str:
    return line("table", sheet, *(edge - 1 for edge in area))


def cells(edits: Sequence[SetCell]) -> Iterator[str]:
    for sheet, its_cells in by_sheet(edits).items():
        for run in runs(its_cells):
            yield line("cells", sheet, run.top - 1, run.column - 1, *map(_field, run.values))


def link(new: SetLink) -> str:
    """Calc puts a dot between the sheet and the cell. Setting a cell removes its link."""
    sheet, _, cell = str(new.target).rpartition("!")
    url = new.target.as_uri() if isinstance(new.target, Path) else f"#{sheet}.{cell}"
    return line("link", new.sheet, new.row - 1, new.column - 1, new.text, url)


def view(shown: View) -> str:
    return line("view", shown.sheet, *(edge - 1 for edge in (shown.top, *shown.selected)))


def copy(text: str) -> str:
    return line("copy", text)


def _field(value: object) -> str:
    """To Calc, TRUE is the number 1."""
    return f"#{float(value)!r}" if isinstance(value, int | float) else f"'{value or ''}"
