"""A workbook that is only a dictionary of cells."""

from dataclasses import dataclass

from gmtools.cells import LAST_ROW, AddSheet, SetCell
from gmtools.workbook.sheets import TABLES


@dataclass
class MemoryGrid:
    filled: dict
    totals_rows: frozenset = frozenset()

    def value(self, row, column):
        return self.filled.get(row, {}).get(column)

    def is_percent(self, row, column):
        return False


class MemoryBook:
    def __init__(self, content):
        self.warnings = []
        self.sheets = {}
        for sheet in TABLES:
            headers = [column.name for column in sheet.columns]
            rows = [headers, *([r.get(h) for h in headers] for r in content.rows(sheet))]
            self.sheets[sheet.title] = {
                number: {c: value for c, value in enumerate(row, 1) if value not in (None, "")}
                for number, row in enumerate(rows, 1)
            }

    def saved_file(self):
        return None

    def sheet_names(self):
        return list(self.sheets)

    def last_row(self, sheet):
        return max(self.sheets[sheet])

    def read(self, sheet, first_row=1, last_row=LAST_ROW):
        rows = self.sheets[sheet].items()
        return MemoryGrid({n: dict(row) for n, row in rows if row and first_row <= n <= last_row})

    def obstacles(self, edits):
        return []

    def apply(self, edits):
        for edit in edits:
            if isinstance(edit, AddSheet):
                self.sheets[edit.sheet] = {1: dict(enumerate(edit.widths, 1))}
            elif isinstance(edit, SetCell):
                row = self.sheets[edit.sheet].setdefault(edit.row, {})
                row[edit.column] = edit.value
                if edit.value is None:
                    del row[edit.column]
