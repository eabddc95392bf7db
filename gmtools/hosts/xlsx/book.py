"""A workbook file's bytes as a host."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial

from lxml import etree

from gmtools.cells import LAST_ROW, AddSheet, Edit, Grid, GrowTable, SetCell, Value
from gmtools.hosts.xlsx import macros, tables, window, xml
from gmtools.hosts.xlsx.formulas import Calculator
from gmtools.hosts.xlsx.heights import fit_rows
from gmtools.hosts.xlsx.links import set_links
from gmtools.hosts.xlsx.package import Package, damaged
from gmtools.hosts.xlsx.patching import SheetPatch
from gmtools.hosts.xlsx.reading import NEVER_CALCULATED, FileGrid, Shared
from gmtools.hosts.xlsx.structure import Structure
from gmtools.hosts.xlsx.transplant import Transplant
from gmtools.problems import InputError, Problem

Models = Callable[[AddSheet], tuple[bytes, str] | None]


@contextmanager
def _reading(sheet: str) -> Iterator[None]:
    try:
        yield
    except (etree.XMLSyntaxError, ValueError, IndexError):
        raise damaged(f"the sheet {sheet} cannot be read") from None


class XlsxBook:
    """Applying edits replaces `data`, and touches no file.

    `models` gives a workbook in which a sheet that is to be added looks as it should, and its
    title there.
    """

    def __init__(self, data: bytes, models: Models = lambda _: None) -> None:
        self._models = models
        self.warnings: list[Problem] = []
        self._load(data)

    def _load(self, data: bytes) -> None:
        self.data = data
        self._package = Package(data)
        self._structure = Structure(self._package)
        self._shared = Shared(self._package, self._structure.part)
        self._calculator = Calculator(data, self.warnings)
        self._parts: dict[str, bytes] = {}
        self._rehearsed: tuple[Sequence[Edit], Package, list[Problem]] | None = None

    def _bytes_of(self, sheet: str) -> bytes:
        if sheet not in self._parts:
            self._parts[sheet] = xml.plain(self._package.read(self._structure.sheets[sheet]))
        return self._parts[sheet]

    def saved_file(self) -> None:
        return None

    def sheet_names(self) -> list[str]:
        return list(self._structure.sheets)

    def tab_names(self) -> list[str]:
        """With those of charts, which no new sheet may take."""
        return self._structure.titles

    def take_sheets(
        self,
        donor: bytes,
        wanted: Sequence[str],
        titles: Mapping[str, str],
        names: Mapping[str, str] | None,
    ) -> None:
        """Add sheets from a workbook that gmtools made. See `Transplant` for `titles`, `names`."""
        structure = Structure(Package(self.data))
        transplant = Transplant(Structure(Package(donor)), structure, titles, names)
        for title in wanted:
            transplant.copy(title)
        structure.recalculate_on_load()
        self._load(structure.package.to_bytes())

    def take_macros(self, donor: bytes) -> list[Problem]:
        """Become an .xlsm with the donor's modules beside any of the workbook's own."""
        structure = Structure(Package(self.data))
        warnings = macros.add(structure, Structure(Package(donor)))
        self._load(structure.package.to_bytes())
        return warnings

    def last_row(self, sheet: str) -> int:
        with _reading(sheet):
            return window.last_row(self._bytes_of(sheet))

    def read(self, sheet: str, first_row: int = 1, last_row: int = LAST_ROW) -> Grid:
        with _reading(sheet):
            found = tables.tables_on(self._package, self._structure.sheets[sheet])
            totals = frozenset(table.area.bottom for table in found if table.has_totals)
            data = self._bytes_of(sheet)
            grid = FileGrid(self._shared, partial(self._current, sheet), totals)
            frame = window.Window(data, 1, 0)
            grid.merged, grid.column_styles = frame.merged(), frame.column_styles()
            grid.load(window.rows_in(data, first_row, last_row))
        return grid

    def _current(self, sheet: str, row: int, column: int, saved: Value) -> Value:
        if self._structure.freshly_calculated and saved is not NEVER_CALCULATED:
            return saved
        return self._calculator.current(sheet, row, column, saved)

    def obstacles(self, edits: Sequence[Edit]) -> list[Problem]:
        return self._rehearse(edits)[1]

    def apply(self, edits: Sequence[Edit]) -> None:
        patched, problems = self._rehearse(edits)
        if problems:
            raise InputError(problems)
        if edits:
            self._load(patched.to_bytes())

    def _rehearse(self, edits: Sequence[Edit]) -> tuple[Package, list[Problem]]:
        """Make the edits on a copy, once however often the same list is asked about."""
        if self._rehearsed is None or self._rehearsed[0] != tuple(edits):
            structure = Structure(Package(self.data))
            by_sheet: dict[str, list[Edit]] = {}
            for edit in edits:
                by_sheet.setdefault(edit.sheet, []).append(edit)
            problems = []
            for sheet, its_edits in by_sheet.items():
                with _reading(sheet):
                    problems += self._patch(structure, sheet, its_edits)
            structure.recalculate_on_load()
            self._rehearsed = (tuple(edits), structure.package, problems)
        return self._rehearsed[1:]

    def _add_sheet(self, structure: Structure, new: AddSheet) -> None:
        if model := self._models(new):
            donor, title = model
            Transplant(Structure(Package(donor)), structure, {title: new.sheet}).copy(title)
        else:
            structure.add_sheet(new)

    def _patch(self, structure: Structure, sheet: str, edits: list[Edit]) -> list[Problem]:
        for edit in edits:
            if isinstance(edit, AddSheet):
                self._add_sheet(structure, edit)
        package, part = structure.package, structure.sheets[sheet]
        cells = [edit for edit in edits if isinstance(edit, SetCell)]
        growths = [edit for edit in edits if isinstance(edit, GrowTable)]
        # A growing table may take in rows that were typed below it, to fill its formulas there.
        table_ends = [t.area.bottom for t in tables.tables_on(package, part)] if growths else []
        first_row = min([cell.row for cell in cells] + table_ends, default=1) - 1
        patch = SheetPatch(self._parts.pop(sheet, b"") or xml.plain(package.read(part)), first_row)
        in_cells = patch.obstacles(cells)
        in_tables = [p for growth in growths for p in tables.grow(package, part, patch, growth)]
        for _, row, column, value in cells:
            patch.set_value(row, column, value)
        set_links(patch.window.root, edits)
        fit_rows(patch.window, cells, package, self._shared)
        package.write(part, patch.to_bytes())
        return in_tables or in_cells  # Where a table cannot grow, the cells are only the symptom.
