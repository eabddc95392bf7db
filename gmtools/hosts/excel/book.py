"""An open workbook as a host. Excel has no undo for our writes, so a failed set is taken back."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

import xlwings as xw

from gmtools.cells import LAST_ROW, AddSheet, Area, Edit, Faulty, Grid, GrowTable, SetCell, address
from gmtools.hosts import obstacles
from gmtools.hosts.excel import writing
from gmtools.hosts.excel.reading import LiveGrid, area_of, formulas_in, is_formula, span, values_in
from gmtools.problems import InputError, Problem


class ExcelBook:
    def __init__(self, book: xw.Book) -> None:
        self._book = book
        self._names = [sheet.name for sheet in book.sheets]
        self.warnings: list[Problem] = []

    def saved_file(self) -> Path | None:
        try:
            path = Path(self._book.fullname)
        except xw.XlwingsError:  # A OneDrive address with no folder on this computer.
            return None
        return path if path.is_absolute() and path.is_file() else None

    def sheet_names(self) -> list[str]:
        return self._names

    def last_row(self, sheet: str) -> int:
        return area_of(self._book.sheets[sheet].used_range).bottom

    def read(self, sheet: str, first_row: int = 1, last_row: int = LAST_ROW) -> Grid:
        live = self._book.sheets[sheet]
        used = area_of(live.used_range)
        return LiveGrid(live, Area(first_row, 1, min(last_row, used.bottom), used.right))

    def obstacles(self, edits: Sequence[Edit]) -> list[Problem]:
        found: list[Problem] = []
        for name, cells in _cells_by_sheet(edits).items():
            if name in self._names:
                found += _cells_in_the_way(self._book.sheets[name], cells)
        for edit in edits:
            if isinstance(edit, GrowTable) and edit.sheet in self._names:
                found += _tables_in_the_way(self._book.sheets[edit.sheet], edit)
        return found

    def apply(self, edits: Sequence[Edit]) -> None:
        if problems := self.obstacles(edits):
            raise InputError(problems)
        quietly = self._book.app.properties(screen_updating=False, display_alerts=False)
        with quietly, ExitStack() as undo:
            for edit in edits:
                if isinstance(edit, AddSheet):
                    self._add_sheet(edit, undo)
                elif isinstance(edit, GrowTable):
                    _grow(self._book.sheets[edit.sheet], edit, undo)
            for name, cells in _cells_by_sheet(edits).items():
                _set_cells(self._book.sheets[name], cells, undo)
            undo.pop_all()

    def _add_sheet(self, new: AddSheet, undo: ExitStack) -> None:
        in_view = self._book.sheets.active
        sheet = self._book.sheets.add(new.sheet, after=self._book.sheets[-1])
        undo.callback(sheet.delete)
        self._names.append(new.sheet)
        undo.callback(self._names.remove, new.sheet)
        for column, (header, width) in enumerate(new.widths.items(), 1):
            writing.write(sheet, writing.Run(1, column, [header]))
            sheet.range((1, column)).column_width = width
        sheet.tables.add(span(sheet, Area(1, 1, 2, len(new.widths))))
        in_view.activate()
        sheet.visible = not new.hidden


def _cells_by_sheet(edits: Sequence[Edit]) -> dict[str, list[SetCell]]:
    cells: dict[str, list[SetCell]] = {}
    for edit in edits:
        if isinstance(edit, SetCell):
            cells.setdefault(edit.sheet, []).append(edit)
    return cells


def _around(cells: Sequence[SetCell]) -> Area:
    rows, columns = [cell.row for cell in cells], [cell.column for cell in cells]
    return Area(min(rows), min(columns), max(rows), max(columns))


def _cells_in_the_way(sheet: xw.Sheet, cells: Sequence[SetCell]) -> Iterator[Problem]:
    area = _around(cells)
    values, formulas = values_in(sheet, area), formulas_in(sheet, area)
    some_merged = span(sheet, area).merge_cells is not False  # None if only some are.
    for name, row, column, _ in cells:
        value, formula = (block[row - area.top][column - area.left] for block in (values, formulas))
        if is_formula(formula, value):
            yield Problem(address(name, row, column), obstacles.FORMULA)
        elif value is not None and formula == "":
            yield Problem(address(name, row, column), obstacles.SPILL)
        elif some_merged and area_of(sheet.range((row, column)).merge_area)[:2] != (row, column):
            yield Problem(address(name, row, column), obstacles.MERGED)


def _table_for(sheet: xw.Sheet, growth: GrowTable) -> "xw.main.Table | None":
    at = growth.header_row, growth.header_column
    return next((table for table in sheet.tables if area_of(table.range).holds(*at)), None)


def _tables_in_the_way(sheet: xw.Sheet, growth: GrowTable) -> Iterator[Problem]:
    if table := _table_for(sheet, growth):
        old = area_of(table.range)
        if table.show_totals and growth.last_row >= old.bottom:
            yield Problem(address(growth.sheet, old.bottom, old.left), obstacles.TOTALS)
        for other in (area_of(other.range) for other in sheet.tables):
            if other != old and other.overlaps(old.grown(growth)):
                yield Problem(address(growth.sheet, *other[:2]), obstacles.CROWDED)


def _grow(sheet: xw.Sheet, growth: GrowTable, undo: ExitStack) -> None:
    if table := _table_for(sheet, growth):
        old = area_of(table.range)
        if old.grown(growth) != old:
            table.resize(span(sheet, old.grown(growth)))
            undo.callback(table.resize, span(sheet, old))


def _set_cells(sheet: xw.Sheet, cells: Sequence[SetCell], undo: ExitStack) -> None:
    area = _around(cells)
    before = values_in(sheet, area)
    for run in writing.runs(cells):
        rows = before[run.top - area.top :][: len(run.values)]
        old = [None if isinstance(v := row[run.column - area.left], Faulty) else v for row in rows]
        undo.callback(writing.write, sheet, writing.Run(run.top, run.column, old))
        writing.write(sheet, run)
