"""A workbook as it would be after some edits, with nothing written."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from gmtools.cells import LAST_ROW, AddSheet, Edit, Grid, GrowTable, Host, SetCell, Value
from gmtools.problems import Problem

Rows = dict[int, dict[int, Value]]


@dataclass
class _EditedGrid:
    below: Grid | None
    edited: Rows
    filled: Rows = field(default_factory=dict)

    def __post_init__(self) -> None:
        old = self.below.filled if self.below else {}
        for number in sorted({*old, *self.edited}):
            cells = {**old.get(number, {}), **self.edited.get(number, {})}
            if any(value is not None for value in cells.values()):
                self.filled[number] = {c: value for c, value in cells.items() if value is not None}

    @property
    def totals_rows(self) -> frozenset[int]:
        return self.below.totals_rows if self.below else frozenset()

    def value(self, row: int, column: int) -> Value:
        if column in self.edited.get(row, {}):
            return self.edited[row][column]
        return self.below.value(row, column) if self.below else None

    def is_percent(self, row: int, column: int) -> bool:
        return bool(self.below and self.below.is_percent(row, column))


class Overlay:
    def __init__(self, host: Host, edits: Sequence[Edit]) -> None:
        self.warnings: list[Problem] = []
        self._host, self._old_sheets = host, host.sheet_names()
        self._edited: dict[str, Rows] = {}
        self.apply(edits)

    def saved_file(self) -> Path | None:
        return self._host.saved_file()

    def sheet_names(self) -> list[str]:
        return list(dict.fromkeys([*self._old_sheets, *self._edited]))

    def read(self, sheet: str, first_row: int = 1, last_row: int = LAST_ROW) -> Grid:
        below = self._host.read(sheet, first_row, last_row) if sheet in self._old_sheets else None
        rows = self._edited.get(sheet, {}).items()
        return _EditedGrid(below, {n: row for n, row in rows if first_row <= n <= last_row})

    def last_row(self, sheet: str) -> int:
        below = self._host.last_row(sheet) if sheet in self._old_sheets else 0
        return max(below, 0, *self._edited.get(sheet, ()))

    def obstacles(self, edits: Sequence[Edit]) -> list[Problem]:
        return self._host.obstacles([edit for edit in edits if edit.sheet in self._old_sheets])

    def apply(self, edits: Sequence[Edit]) -> None:
        for edit in edits:
            rows = self._edited.setdefault(edit.sheet, {})
            if isinstance(edit, AddSheet):
                rows[1] = dict(enumerate(edit.widths, 1))
            elif isinstance(edit, SetCell):
                rows.setdefault(edit.row, {})[edit.column] = edit.value


def merged(edits: Sequence[Edit]) -> list[Edit]:
    """Edits that follow one another, as one list with a single edit for each cell and table."""
    found: dict[tuple[object, ...], Edit] = {}
    for edit in edits:
        place = (type(edit), *edit[: 1 if isinstance(edit, AddSheet) else 3])
        if isinstance(edit, GrowTable) and isinstance(earlier := found.get(place), GrowTable):
            headers = {**earlier.new_headers, **edit.new_headers}
            edit = edit._replace(last_row=max(earlier.last_row, edit.last_row), new_headers=headers)
        found[place] = edit
    return list(found.values())
