"""Calc's copy of its document as a host, which notes each edit for Calc to make in turn."""

import re
from collections.abc import Sequence
from pathlib import Path

from gmtools.cells import LAST_ROW, AddSheet, Area, Edit, Grid, GrowTable, SetCell, SetLink, View
from gmtools.hosts import obstacles
from gmtools.hosts.calc import script
from gmtools.hosts.xlsx import tables
from gmtools.hosts.xlsx.book import XlsxBook
from gmtools.problems import InputError, Problem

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

    def show(self, views: Sequence[View]) -> None:
        self.lines += map(script.view, views)

    def copy_text(self, text: str) -> None:
        self.lines.append(script.copy(text))

    def sheet_names(self) -> list[str]:
        return self._copy.sheet_names()

    def last_row(self, sheet: str) -> int:
        return self._copy.last_row(sheet)

    def read(self, sheet: str, first_row: int = 1, last_row: int = LAST_ROW) -> Grid:
        return self._copy.read(sheet, first_row, last_row)

    def obstacles(self, edits: Sequence[Edit]) -> list[Problem]:
        sheets = dict.fromkeys(edit.sheet for edit in edits)
        locked = [Problem(s, obstacles.PASSWORD) for s in sheets if self._copy.has_password(s)]
        return locked or self._copy.obstacles(edits)

    def apply(self, edits: Sequence[Edit]) -> None:
        if problems := self.obstacles(edits):
            raise InputError(problems)
        self._copy.apply(edits)
        for edit in edits:
            if isinstance(edit, AddSheet):
                self.lines += script.new_sheet(edit)
        for sheet in dict.fromkeys(e.sheet for e in edits if isinstance(e, GrowTable)):
            self.lines += (script.table(sheet, area) for area in self._copy.table_areas(sheet))
        self.lines += script.cells([edit for edit in edits if isinstance(edit, SetCell)])
        self.lines += (script.link(e) for e in edits if isinstance(e, SetLink) and e.target)
