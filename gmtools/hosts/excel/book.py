"""An open workbook as a host. Excel has no undo for our writes, so we copy it first."""

import io
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from datetime import datetime
from functools import cache, cached_property
from itertools import product
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

import xlwings as xw

from gmtools.cells import (
    LAST_ROW,
    AddSheet,
    Area,
    Edit,
    Grid,
    GrowTable,
    OfferChoices,
    ScrollPosition,
    SetLink,
    address,
)
from gmtools.hosts import cell_rules, files
from gmtools.hosts.cell_rules import Cells, by_sheet
from gmtools.hosts.excel import drop_exit_handlers, write_cells
from gmtools.hosts.excel.sheet import (
    Bridge,
    ErrorCode,
    FormulaGrid,
    LiveGrid,
    LiveSheet,
    LiveTable,
    is_formula,
)
from gmtools.new_cells import write_value
from gmtools.problems import InputError, Problem, damaged_cache


def whole_copy(bridge: Bridge) -> bytes | None:
    """Excel for Mac does this only for a macro, and only into its own sandbox."""
    name = f"gmtools-{uuid4().hex}{Path(bridge.name).suffix or '.xlsx'}"
    with suppress(Exception), tempfile.TemporaryDirectory() as folder:
        copy = Path(bridge.macro("SaveCopy", name)) if bridge.is_mac else Path(folder, name)
        try:
            if not bridge.is_mac:
                bridge.book.api.SaveCopyAs(str(copy))
            return copy.read_bytes()
        finally:
            copy.unlink()
    return None


def copy_of_cells(sheets: Iterable[LiveSheet]) -> bytes:
    """An .xlsx with every value and formula, but no formatting."""
    import xlsxwriter

    options = {"in_memory": True, "remove_timezone": True, "default_date_format": "yyyy-mm-dd"}
    with xlsxwriter.Workbook(output := io.BytesIO(), options) as book:
        for sheet in sheets:
            page = book.add_worksheet(sheet.name)
            for row, cells in enumerate(zip(*sheet.contents(sheet.used), strict=True)):
                for column, (value, formula) in enumerate(zip(*cells, strict=True)):
                    shown = value.code if isinstance(value, ErrorCode) else value
                    if is_formula(formula, value):
                        is_known = shown is not None and not isinstance(shown, datetime)
                        page.write_formula(row, column, formula, None, shown if is_known else "")
                    elif shown is not None:
                        write_value(page, row, column, shown)
    return output.getvalue()


_QUIET = {
    "screen_updating": False,
    "display_alerts": False,
    "enable_events": False,
    "calculation": "manual",
}
"""Excel's settings during a write. xlwings puts the GM's own back afterwards."""
_CELLS_ONLY = (
    "Excel would not copy this workbook, so its backup is an .xlsx with every value and formula but"
    " no formatting. For whole backups on a Mac, close the .xlsm and run gmtools setup on it."
)


class HalfWritten(SystemExit):
    """Some edits were made, and Excel would not let them be taken back. Nothing may go on."""

    def __init__(self) -> None:
        super().__init__(
            "Excel stopped gmtools halfway, and the workbook is only partly changed. Do not play on"
            f" in it: close it without saving, or open the newest file in {files.BACKUP_FOLDER}."
        )


class _Change(NamedTuple):
    """The cells to be set on one sheet, and what they hold now."""

    wanted: Cells
    held: Cells
    formulas: Cells


class ExcelBook:
    """What has been read is kept until the next write. `tell` hears what is being done."""

    def __init__(self, book: xw.Book, tell: Callable[[str], None] = lambda doing: None) -> None:
        self.bridge, self.tell, self._sheets = Bridge(book), tell, book.sheets
        self._names = [sheet.name for sheet in self._sheets]
        self._named = cache(self._sheets.__call__)
        self._sheet, self._used = cache(self._new_sheet), cache(self._used_areas)
        self._grid = cache(self._new_grid)
        self.warnings: list[Problem] = []

    def _new_sheet(self, name: str) -> LiveSheet:
        return LiveSheet(self.bridge, self._named(name), name, self._used().get(name))

    def _used_areas(self) -> dict[str, Area]:
        """Of all sheets in one call, if the workbook has the macro."""
        told = str(self.bridge.macro("UsedAreas") or "")
        found = (entry.split(":") for entry in told.split("/") if entry)
        return {name: Area(1, 1, int(bottom), int(right)) for name, bottom, right in found}

    def _new_grid(self, sheet: str, area: Area) -> Grid:
        return LiveGrid(self._sheet(sheet), area)

    @cached_property
    def _file(self) -> Path | None:
        """xlwings fails in several ways on a OneDrive or SharePoint address with no folder here."""
        with suppress(Exception):
            path = Path(self.bridge.book.fullname)
            return path if path.is_absolute() and path.is_file() else None
        return None

    def saved_file(self) -> Path | None:
        return self._file

    def snapshot(self) -> tuple[str, bytes]:
        self.tell("making a backup")
        name = Path(self.bridge.name)
        if data := whole_copy(self.bridge):
            return f"{name.stem}{name.suffix or '.xlsx'}", data
        self.warnings.append(Problem("", _CELLS_ONLY))
        return f"{name.stem} (cells).xlsx", copy_of_cells(map(self._sheet, self._names))

    def recalculate(self) -> None:
        """The GM may have set calculation to manual."""
        self.bridge.app.calculate()

    def cursor(self) -> tuple[str, int] | None:
        cells = self.bridge.app.selection
        return None if cells is None else (cells.sheet.name, cells.row)

    def show(self, views: Sequence[ScrollPosition]) -> None:
        with suppress(Exception), self.bridge.app.properties(screen_updating=False):
            for view in views:
                with suppress(Exception):
                    sheet = self._sheet(view.sheet)
                    self.bridge.go_to(sheet.cell(view.top, 1), scroll=True)
                    self.bridge.go_to(sheet.cells(view.selected), scroll=False)

    def copy_text(self, text: str) -> None:
        try:
            self.bridge.copy_text(text)
        except Exception as error:
            raise InputError("The clipboard is busy or cannot be reached. Try again.") from error

    def sheet_names(self) -> list[str]:
        return self._names

    def last_row(self, sheet: str) -> int:
        return self._sheet(sheet).used.bottom

    def read(self, sheet: str, first_row: int = 1, last_row: int = LAST_ROW) -> Grid:
        used = self._sheet(sheet).used
        return self._grid(sheet, used._replace(top=first_row, bottom=min(last_row, used.bottom)))

    def _changes(self, edits: Sequence[Edit]) -> dict[str, _Change]:
        """Read afresh, and before any table grows, since that fills some cells itself."""
        changes = {}
        for name, wanted in by_sheet(edits).items():
            if name in self._names:
                area = Area.around(*wanted)
                blocks = self._sheet(name).contents(area)
                changes[name] = _Change(wanted, *(write_cells.at(b, area, wanted) for b in blocks))
            else:
                changes[name] = _Change(wanted, dict.fromkeys(wanted), {})
        return changes

    def obstacles(self, edits: Sequence[Edit]) -> list[Problem]:
        return self._obstacles(edits, self._changes(edits))

    def _obstacles(self, edits: Sequence[Edit], changes: dict[str, _Change]) -> list[Problem]:
        """Where a table cannot grow, the cells in its way are only the symptom."""
        found: dict[str, list[Problem]] = {name: [] for name in self._names}
        for edit in edits:
            if isinstance(edit, GrowTable) and edit.sheet in found:
                found[edit.sheet] += _tables_in_the_way(self._sheet(edit.sheet), edit)
        for name, change in changes.items():
            if name in found and not found[name]:
                found[name] += _cells_in_the_way(self._sheet(name), change)
        return [problem for problems in found.values() for problem in problems]

    def apply(self, edits: Sequence[Edit]) -> None:
        if not edits:
            return
        changes = self._changes(edits)
        if problems := self._obstacles(edits, changes):
            raise InputError(problems)
        with ExitStack() as settings:
            settings.callback(self._forget)
            settings.enter_context(self.bridge.app.properties(**_QUIET))
            for name in dict.fromkeys(edit.sheet for edit in edits if edit.sheet in self._names):
                settings.enter_context(write_cells.unprotected(self._sheet(name)))
                settings.enter_context(write_cells.unfiltered(self._sheet(name)))
            undo = ExitStack()
            try:
                self._make(edits, changes, undo)
            except BaseException:
                try:
                    undo.close()
                except Exception as error:
                    raise HalfWritten from error
                raise

    def _forget(self) -> None:
        self._sheet.cache_clear()
        self._used.cache_clear()
        self._grid.cache_clear()
        with suppress(Exception):  # The edits are made, and must not be reported as failed.
            self.recalculate()

    def _make(self, edits: Sequence[Edit], changes: dict[str, _Change], undo: ExitStack) -> None:
        for edit in edits:
            if isinstance(edit, AddSheet):
                self._add_sheet(edit, undo)
        growths = [edit for edit in edits if isinstance(edit, GrowTable)]
        for number, (name, change) in enumerate(changes.items(), 1):
            self.tell(f"writing {name} ({number} of {len(changes)})")
            undo.callback(write_cells.restore, self._sheet(name), change.held)
            for growth in (growth for growth in growths if growth.sheet == name):
                _grow(self._sheet(name), growth, undo)
            write_cells.write(self._sheet(name), change.wanted, change.held)
        for growth in (growth for growth in growths if growth.sheet not in changes):
            _grow(self._sheet(growth.sheet), growth, undo)
        for offer in (edit for edit in edits if isinstance(edit, OfferChoices)):
            write_cells.offer_choices(self._sheet(offer.sheet), offer)
        links = [edit for edit in edits if isinstance(edit, SetLink)]
        for name in dict.fromkeys(link.sheet for link in links):
            write_cells.set_links(self._sheet(name), [link for link in links if link.sheet == name])

    def _add_sheet(self, new: AddSheet, undo: ExitStack) -> None:
        in_view = self._sheets.active
        try:
            added = self._sheets.add(new.sheet, after=self._sheets[-1])
        except Exception as error:
            message = "Excel would not let gmtools add this sheet. Unprotect the workbook."
            raise InputError([Problem(new.sheet, message)]) from error
        undo.callback(self._named.cache_clear)
        undo.callback(added.delete)
        self._names.append(new.sheet)
        undo.callback(self._names.remove, new.sheet)
        sheet = self._sheet(new.sheet)
        headers = {(1, column): header for column, header in enumerate(new.widths, 1)}
        write_cells.write(sheet, headers, dict.fromkeys(headers))
        write_cells.lay_out(sheet, new.looks)
        for column, width in enumerate(new.widths.values(), 1):
            sheet.cell(1, column).column_width = width
        if new.widths:
            added.tables.add(sheet.cells(Area(1, 1, 2, len(new.widths))))
        in_view.impl.activate()  # xlwings would raise the window too, and may fail at that.
        added.visible = not new.hidden


def _cells_in_the_way(sheet: LiveSheet, change: _Change) -> Iterator[Problem]:
    merged = sheet.merges(Area.around(*change.wanted))
    for place, value in change.held.items():
        if is_formula(change.formulas[place], value):
            yield Problem(address(sheet.name, *place), cell_rules.FORMULA)
        elif value is not None and change.formulas[place] == "":
            yield Problem(address(sheet.name, *place), cell_rules.SPILL)
        elif any(cell_rules.merge_is_in_the_way(merge, *place) for merge in merged):
            yield Problem(address(sheet.name, *place), cell_rules.MERGED)


def _table_for(sheet: LiveSheet, growth: GrowTable) -> LiveTable | None:
    at = growth.header_row, growth.header_column
    return next((table for table in sheet.tables if table.area.holds(*at)), None)


def _tables_in_the_way(sheet: LiveSheet, growth: GrowTable) -> Iterator[Problem]:
    if table := _table_for(sheet, growth):
        tables, merges = (other.area for other in sheet.tables), sheet.all_merges
        yield from cell_rules.table_obstacles(growth, table.area, table.has_totals, tables, merges)


def _grow(sheet: LiveSheet, growth: GrowTable, undo: ExitStack) -> None:
    found = _table_for(sheet, growth)
    if found is None or (new := (old := found.area).grown(growth)) == old:
        return
    below = old._replace(top=old.bottom + 1, bottom=new.bottom)
    before = sheet.formulas(below) if new.bottom > old.bottom else []
    try:
        found.table.resize(sheet.cells(new))
    except Exception as error:
        raise write_cells.refusal(sheet, growth.header_row, growth.header_column) from error
    sheet.tables[sheet.tables.index(found)] = found._replace(area=new)

    @undo.callback
    def shrink() -> None:
        """The GM's calculated columns were filled down, and would stay so."""
        found.table.resize(sheet.cells(old))
        after = sheet.formulas(below) if before else []
        for row, column in product(range(len(before)), range(old.right - old.left + 1)):
            if before[row][column] == "" and str(after[row][column]).startswith("="):
                sheet.cell(below.top + row, below.left + column).raw_value = ""


def open_in_excel(path: Path) -> ExcelBook | None:
    """The workbook of that path if Excel has it open, and otherwise None."""
    drop_exit_handlers()
    try:
        for app in xw.apps:
            for book in app.books:
                host = ExcelBook(book) if book.name.casefold() == path.name.casefold() else None
                if host and (saved := host.saved_file()) and saved.samefile(path):
                    host.recalculate()
                    return host
    except Exception as error:  # Mostly, there is no Excel on this system or it does not answer.
        if advice := damaged_cache(error):
            raise InputError([advice]) from None
    return None


class CalculatingBook(ExcelBook):
    """A workbook as a worksheet function may read it."""

    def __init__(self, book: xw.Book) -> None:
        super().__init__(book)
        self.consulted: dict[str, list[str]] = {}
        """The sheets that were read, each with the formulas whose values were asked for."""

    def _used_areas(self) -> dict[str, Area]:
        """No macro is run while Excel calculates."""
        return {}

    def _new_grid(self, sheet: str, area: Area) -> Grid:
        return FormulaGrid(self._sheet(sheet), area, self.consulted.setdefault(sheet, []))
