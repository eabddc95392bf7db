"""An open workbook as a host. Excel has no undo for our writes, so a failed set is taken back."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from itertools import product
from pathlib import Path

import xlwings as xw

from gmtools.cells import LAST_ROW, AddSheet, Area, Edit, Grid, GrowTable, SetCell, SetLink, address
from gmtools.hosts import files, obstacles
from gmtools.hosts.excel import linking, unlocking, writing
from gmtools.hosts.excel.reading import (
    LiveGrid,
    area_of,
    contents_in,
    formulas_in,
    is_formula,
    merges_in,
    span,
    values_in,
)
from gmtools.hosts.runs import Run, by_sheet, runs
from gmtools.problems import InputError, Problem

_QUIET = {
    "screen_updating": False,
    "display_alerts": False,
    "enable_events": False,
    "calculation": "manual",
}
"""Excel's settings during a write. xlwings puts the GM's own back afterwards."""


class HalfWritten(SystemExit):
    """Some edits were made, and Excel would not let them be taken back. Nothing may go on."""

    def __init__(self) -> None:
        super().__init__(
            "Excel stopped gmtools halfway, and the workbook is only partly changed. Do not play on"
            f" in it: close it without saving, or open the newest file in {files.BACKUP_FOLDER}."
        )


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

    def snapshot(self) -> bytes | None:
        """Only Excel for Windows can save a copy and leave the workbook as it is."""
        with suppress(Exception), tempfile.TemporaryDirectory() as folder:
            copy = Path(folder, f"copy{Path(self._book.name).suffix}")
            self._book.api.SaveCopyAs(str(copy))
            return copy.read_bytes()
        return None

    def recalculate(self) -> None:
        """The GM may have set calculation to manual."""
        self._book.app.calculate()

    def sheet_names(self) -> list[str]:
        return self._names

    def last_row(self, sheet: str) -> int:
        return area_of(self._book.sheets[sheet].used_range).bottom

    def read(self, sheet: str, first_row: int = 1, last_row: int = LAST_ROW) -> Grid:
        live = self._book.sheets[sheet]
        used = area_of(live.used_range)
        return LiveGrid(live, Area(first_row, 1, min(last_row, used.bottom), used.right))

    def obstacles(self, edits: Sequence[Edit]) -> list[Problem]:
        """Where a table cannot grow, the cells in its way are only the symptom."""
        found: dict[str, list[Problem]] = {name: [] for name in self._names}
        for edit in edits:
            if isinstance(edit, GrowTable) and edit.sheet in found:
                found[edit.sheet] += _tables_in_the_way(self._book.sheets[edit.sheet], edit)
        for name, cells in by_sheet(edits).items():
            if name in found and not found[name]:
                found[name] += _cells_in_the_way(self._book.sheets[name], cells)
        return [problem for problems in found.values() for problem in problems]

    def apply(self, edits: Sequence[Edit]) -> None:
        if problems := self.obstacles(edits):
            raise InputError(problems)
        with ExitStack() as settings:
            settings.enter_context(self._book.app.properties(**_QUIET))
            for name in dict.fromkeys(edit.sheet for edit in edits if edit.sheet in self._names):
                settings.enter_context(unlocking.unprotected(self._book.sheets[name]))
                settings.enter_context(unlocking.unfiltered(self._book.sheets[name]))
            undo = ExitStack()
            try:
                self._make(edits, undo)
            except BaseException:
                _roll_back(undo)
                raise

    def _make(self, edits: Sequence[Edit], undo: ExitStack) -> None:
        for edit in edits:
            if isinstance(edit, AddSheet):
                self._add_sheet(edit, undo)
        sheets = [(self._book.sheets[name], cells) for name, cells in by_sheet(edits).items()]
        # Before any table grows, since that fills some cells itself.
        blocks = [(sheet, run) for sheet, cells in sheets for run in _plan(sheet, cells, undo)]
        for edit in edits:
            if isinstance(edit, GrowTable):
                _grow(self._book.sheets[edit.sheet], edit, undo)
        for sheet, run in blocks:
            writing.write(sheet, run)
        linking.set_links(self._book, [edit for edit in edits if isinstance(edit, SetLink)])

    def _add_sheet(self, new: AddSheet, undo: ExitStack) -> None:
        in_view = self._book.sheets.active
        try:
            sheet = self._book.sheets.add(new.sheet, after=self._book.sheets[-1])
        except Exception as error:  # Each system's bridge to Excel has errors of its own.
            message = "Excel would not let gmtools add this sheet. Unprotect the workbook."
            raise InputError([Problem(new.sheet, message)]) from error
        undo.callback(sheet.delete)
        self._names.append(new.sheet)
        undo.callback(self._names.remove, new.sheet)
        for column, (header, width) in enumerate(new.widths.items(), 1):
            writing.write(sheet, Run(1, column, [header]))
            sheet.range((1, column)).column_width = width
        sheet.tables.add(span(sheet, Area(1, 1, 2, len(new.widths))))
        in_view.impl.activate()  # xlwings would raise the window too, and may fail at that.
        sheet.visible = not new.hidden


def _around(cells: Sequence[SetCell]) -> Area:
    rows, columns = [cell.row for cell in cells], [cell.column for cell in cells]
    return Area(min(rows), min(columns), max(rows), max(columns))


def _cells_in_the_way(sheet: xw.Sheet, cells: Sequence[SetCell]) -> Iterator[Problem]:
    area = _around(cells)
    values, formulas = values_in(sheet, area), formulas_in(sheet, area)
    merged = merges_in(sheet, area)
    for name, row, column, _ in cells:
        value, formula = (block[row - area.top][column - area.left] for block in (values, formulas))
        if is_formula(formula, value):
            yield Problem(address(name, row, column), obstacles.FORMULA)
        elif value is not None and formula == "":
            yield Problem(address(name, row, column), obstacles.SPILL)
        elif any(obstacles.merge_is_in_the_way(merge, row, column) for merge in merged):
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
        for merge in merges_in(sheet, old.grown(growth))[:1]:
            yield Problem(address(growth.sheet, *merge[:2]), obstacles.UNFIT_FOR_A_TABLE)


def _grow(sheet: xw.Sheet, growth: GrowTable, undo: ExitStack) -> None:
    table = _table_for(sheet, growth)
    if table is None or (new := (old := area_of(table.range)).grown(growth)) == old:
        return
    below = old._replace(top=old.bottom + 1, bottom=new.bottom)
    before = formulas_in(sheet, below) if new.bottom > old.bottom else []
    try:
        table.resize(span(sheet, new))
    except Exception as error:  # Each system's bridge to Excel has errors of its own.
        raise writing.refusal(sheet, growth.header_row, growth.header_column) from error

    @undo.callback
    def shrink() -> None:
        """The GM's calculated columns were filled down, and would stay so."""
        table.resize(span(sheet, old))
        after = formulas_in(sheet, below) if before else []
        for row, column in product(range(len(before)), range(old.right - old.left + 1)):
            if before[row][column] == "" and str(after[row][column]).startswith("="):
                sheet.range((below.top + row, below.left + column)).value = None


def _plan(sheet: xw.Sheet, cells: Sequence[SetCell], undo: ExitStack) -> list[Run]:
    """The blocks to write, each with the way back noted."""
    area = _around(cells)
    before, formulas = contents_in(sheet, area), formulas_in(sheet, area)
    merged = merges_in(sheet, area)

    def held(row: int, column: int) -> object:
        value, formula = (block[row - area.top][column - area.left] for block in (before, formulas))
        is_constant = not is_formula(formula, value) and (value is None) == (formula == "")
        is_plain = value is None or type(value) in (str, float)
        alone = not any(merge.holds(row, column) for merge in merged)
        return value if is_constant and is_plain and alone else writing.UNTOUCHABLE

    blocks = writing.joined(list(runs(cells)), held)
    for run in blocks:
        rows = before[run.top - area.top : run.area.bottom - area.top + 1]
        old = [row[run.column - area.left] for row in rows]
        undo.callback(writing.mend, sheet, Run(run.top, run.column, old))
    return blocks


def _roll_back(undo: ExitStack) -> None:
    try:
        undo.close()
    except Exception as error:
        raise HalfWritten from error
