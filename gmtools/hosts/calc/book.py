"""Calc's copy of its document as a host, whose edits become lines for the extension's Basic.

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

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from gmtools.cells import (
    LAST_ROW,
    AddSheet,
    Area,
    Edit,
    Grid,
    GrowTable,
    ScrollPosition,
    SetCell,
    SetLink,
)
from gmtools.hosts import cell_rules
from gmtools.hosts.cell_rules import by_sheet, runs
from gmtools.hosts.cell_rules import fields as line
from gmtools.hosts.xlsx import tables
from gmtools.hosts.xlsx.book import XlsxBook
from gmtools.problems import InputError, Problem


def new_sheet(new: AddSheet) -> Iterator[str]:
    """The script's lines that add a sheet with its headers."""
    yield line("sheet", new.sheet, "hidden" if new.hidden else "shown", *new.widths.values())
    for column, header in enumerate(new.widths):
        yield line("cells", new.sheet, 0, column, _field(header))


def table(sheet: str, area: Area) -> str:
    """The script's line that stretches a table over an area."""
    return line("table", sheet, *(edge - 1 for edge in area))


def cells(edits: Sequence[SetCell]) -> Iterator[str]:
    """The script's lines that set cells, a run of one column to a line."""
    for sheet, its_cells in by_sheet(edits).items():
        for run in runs(its_cells):
            yield line("cells", sheet, run.top - 1, run.column - 1, *map(_field, run.values))


def link(new: SetLink) -> str:
    """Calc puts a dot between the sheet and the cell. Setting a cell removes its link."""
    sheet, _, cell = str(new.target).rpartition("!")
    url = new.target.as_uri() if isinstance(new.target, Path) else f"#{sheet}.{cell}"
    return line("link", new.sheet, new.row - 1, new.column - 1, new.text, url)


def view(shown: ScrollPosition) -> str:
    """The script's line that goes to a sheet and scrolls it."""
    return line("view", shown.sheet, *(edge - 1 for edge in (shown.top, *shown.selected)))


def copy(text: str) -> str:
    """The script's line that puts text on the clipboard."""
    return line("copy", text)


def _field(value: object) -> str:
    """To Calc, TRUE is the number 1."""
    return f"#{float(value)!r}" if isinstance(value, int | float) else f"'{value or ''}"


_PASSWORD = re.compile(rb"<sheetProtection [^>]*\b(password|hashValue)=")


class _Copy(XlsxBook):
    def has_password(self, sheet: str) -> bool:
        return sheet in self.sheet_names() and bool(_PASSWORD.search(self._bytes_of(sheet)))

    def table_areas(self, sheet: str) -> list[Area]:
        return [t.area for t in tables.tables_on(self._package, self._structure.sheets[sheet])]


class CalcBook:
    """`is_fresh` says that Calc worked out every formula anew before it saved the copy."""

    def __init__(
        self,
        copy: bytes,
        document: Path | None,
        is_fresh: bool = False,
        cursor: tuple[str, int] | None = None,
    ) -> None:
        self._original, self._document, self._cursor = copy, document, cursor
        self._copy = _Copy(copy, is_fresh=is_fresh)
        self.warnings = self._copy.warnings
        self.lines: list[str] = []

    def saved_file(self) -> Path | None:
        return self._document if self._document and self._document.is_file() else None

    def snapshot(self) -> tuple[str, bytes]:
        """The copy is an .xlsx, whatever the document is."""
        document = self._document or Path("Untitled.xlsx")
        is_plain = document.suffix.casefold() == ".xlsx"
        return document.name if is_plain else f"{document.name}.xlsx", self._original

    def cursor(self) -> tuple[str, int] | None:
        return self._cursor

    def show(self, views: Sequence[ScrollPosition]) -> None:
        self.lines += map(view, views)

    def copy_text(self, text: str) -> None:
        self.lines.append(copy(text))

    def sheet_names(self) -> list[str]:
        return self._copy.sheet_names()

    def last_row(self, sheet: str) -> int:
        return self._copy.last_row(sheet)

    def read(self, sheet: str, first_row: int = 1, last_row: int = LAST_ROW) -> Grid:
        return self._copy.read(sheet, first_row, last_row)

    def obstacles(self, edits: Sequence[Edit]) -> list[Problem]:
        sheets = dict.fromkeys(edit.sheet for edit in edits)
        locked = [Problem(s, cell_rules.PASSWORD) for s in sheets if self._copy.has_password(s)]
        return locked or self._copy.obstacles(edits)

    def apply(self, edits: Sequence[Edit]) -> None:
        if problems := self.obstacles(edits):
            raise InputError(problems)
        self._copy.apply(edits)
        for edit in edits:
            if isinstance(edit, AddSheet):
                self.lines += new_sheet(edit)
        for sheet in dict.fromkeys(e.sheet for e in edits if isinstance(e, GrowTable)):
            self.lines += (table(sheet, area) for area in self._copy.table_areas(sheet))
        self.lines += cells([edit for edit in edits if isinstance(edit, SetCell)])
        self.lines += (link(e) for e in edits if isinstance(e, SetLink) and e.target)
