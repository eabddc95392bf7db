"""A workbook that is only a dictionary of cells, for when no file is wanted."""

from collections.abc import Sequence
from dataclasses import dataclass

from gmtools.cells import LAST_ROW, AddSheet, Edit, Grid, SetCell, Value
from gmtools.problems import Problem
from gmtools.workbook.making.content import Content

Rows = dict[int, dict[int, Value]]


@dataclass
class MemoryGrid:
    filled: Rows
    totals_rows: frozenset[int] = frozenset()

    def value(self, row: int, column: int) -> Value:
        return self.filled.get(row, {}).get(column)

    def is_percent(self, row: int, column: int) -> bool:
        return False


class MemoryBook:
    def __init__(self, content: Content) -> None:
        self.warnings: list[Problem] = []
        self.sheets: dict[str, Rows] = {}
        for sheet, columns in content.sheets().items():
            headers = [column.name for column in columns]
            rows: list[Sequence[Value]] = [headers]
            rows += ([record.get(header) for header in headers] for record in content.rows(sheet))
            self.sheets[sheet.title] = {
                number: {c: value for c, value in enumerate(row, 1) if value not in (None, "")}
                for number, row in enumerate(rows, 1)
            }

    def saved_file(self) -> None:
        return None

    def sheet_names(self) -> list[str]:
        return list(self.sheets)

    def last_row(self, sheet: str) -> int:
        return max(self.sheets[sheet])

    def read(self, sheet: str, first_row: int = 1, last_row: int = LAST_ROW) -> Grid:
        rows = self.sheets[sheet].items()
        return MemoryGrid({n: dict(row) for n, row in rows if row and first_row <= n <= last_row})

    def obstacles(self, edits: Sequence[Edit]) -> list[Problem]:
        return []

    def apply(self, edits: Sequence[Edit]) -> None:
        for edit in edits:
            if isinstance(edit, AddSheet):
                self.sheets[edit.sheet] = {1: dict(enumerate(edit.widths, 1))}
            elif isinstance(edit, SetCell):
                row = self.sheets[edit.sheet].setdefault(edit.row, {})
                row[edit.column] = edit.value
                if edit.value is None:
                    del row[edit.column]
