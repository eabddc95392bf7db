"""A workbook file's bytes as a host."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from gmtools.cells import (
    LAST_ROW,
    AddSheet,
    Area,
    Edit,
    Grid,
    GrowTable,
    OfferChoices,
    OldRows,
    Plain,
    SetCell,
)
from gmtools.hosts.xlsx import macros, row_window
from gmtools.hosts.xlsx.copy_sheets import Transplant
from gmtools.hosts.xlsx.dropdowns import offer_choices
from gmtools.hosts.xlsx.new_rows import append_rows
from gmtools.hosts.xlsx.old_rows import old_rows
from gmtools.hosts.xlsx.package import Package, reading
from gmtools.hosts.xlsx.read_cells import FileGrid, Shared
from gmtools.hosts.xlsx.structure import Structure
from gmtools.hosts.xlsx.write_cells import (
    SheetPatch,
    add_plain_sheet,
    fit_rows,
    grow,
    set_links,
    taken_in,
)
from gmtools.hosts.xlsx.xml import WHOLE_SHEET, Cell, Range
from gmtools.problems import InputError, Problem

if TYPE_CHECKING:
    from gmtools.hosts.xlsx.formulas.values import Formulas

Models = Callable[[AddSheet], tuple[bytes, str] | None]


class _Rehearsal(NamedTuple):
    edits: Sequence[Edit]
    book: Structure
    problems: list[Problem]


def _formulas_of(book: Structure, is_fresh: bool, warnings: list[Problem]) -> "Formulas":
    from gmtools.hosts.xlsx.formulas.values import Formulas  # Most workbooks have none.

    return Formulas(book, is_fresh, warnings)


class XlsxBook:
    """Applying edits replaces `data`, and touches no file.

    `models` gives a workbook in which a sheet that is to be added looks as it should, and its
    title there. `is_fresh` says that a program has just worked out every formula.
    """

    def __init__(
        self, data: bytes, models: Models = lambda _: None, *, is_fresh: bool = False
    ) -> None:
        self._models, self._is_fresh = models, is_fresh
        self.warnings: list[Problem] = []
        self._load(Package(data))

    @property
    def data(self) -> bytes:
        """Zipped only when it is asked for, and not after each of several changes."""
        return self._zipped()

    def _load(self, package: Package) -> None:
        self._zipped, self._structure = cache(package.to_bytes), Structure(package)
        self._shared = Shared(self._structure)
        self._formulas = cache(
            partial(_formulas_of, self._structure, self._is_fresh, self.warnings)
        )
        self._parts: dict[str, bytes] = {}
        self._rehearsed: _Rehearsal | None = None

    def _replace(self, edited: Structure, edits: Sequence[Edit] = ()) -> None:
        """Every change to the workbook ends here, so that none leaves a stale value behind."""
        edited.recalculate_on_load()
        if any(map(row_window.may_have_formulas, map(edited.package.read, edited.sheets.values()))):
            self._formulas().carry_over(edited, self._changed(edited, edits))
        self._load(edited.package)

    def _bytes_of(self, sheet: str) -> bytes:
        if sheet not in self._parts:
            self._parts[sheet] = self._structure.sheet_bytes(sheet)
        return self._parts[sheet]

    def saved_file(self) -> Path | None:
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
        structure = Structure(self._structure.package.copy())
        transplant = Transplant(Structure(Package(donor)), structure, titles, names)
        for title in wanted:
            transplant.copy(title)
        self._replace(structure)

    def take_macros(self, donor: bytes) -> list[Problem]:
        """Become an .xlsm with the donor's modules beside any of the workbook's own."""
        structure = Structure(self._structure.package.copy())
        warnings = macros.add(structure, Structure(Package(donor)))
        self._replace(structure)
        return warnings

    def last_row(self, sheet: str) -> int:
        with reading(sheet):
            return row_window.last_row(self._bytes_of(sheet))

    def read(self, sheet: str, first_row: int = 1, last_row: int = LAST_ROW) -> Grid:
        return self._read(sheet, [(first_row, last_row)])

    def read_without(self, sheet: str, old: OldRows) -> Grid:
        with reading(sheet):
            rows = old_rows(self._bytes_of(sheet), old)
        runs = [(1, rows.start - 1), (rows.stop, LAST_ROW)] if rows else [(1, LAST_ROW)]
        return self._read(sheet, runs, rows)

    def _read(self, sheet: str, runs: list[tuple[int, int]], left_out: Iterable[int] = ()) -> Grid:
        with reading(sheet):
            found = self._structure.tables(sheet)
            totals = frozenset(table.area.bottom for table in found if table.has_totals)
            data, formulas = self._bytes_of(sheet), self._formulas
            return FileGrid(
                data,
                runs,
                self._shared,
                totals.union(left_out),
                current=lambda row, column: formulas().value(Cell(sheet, row, column)),
                refusal=lambda row, column: formulas().refusal(Cell(sheet, row, column)),
            )

    def obstacles(self, edits: Sequence[Edit]) -> list[Problem]:
        return self._rehearse(edits).problems

    def apply(self, edits: Sequence[Edit]) -> None:
        if problems := self.obstacles(edits):
            raise InputError(problems)
        if edits:
            edited, self._rehearsed = self._rehearse(edits).book, None
            self._replace(edited, edits)

    def _changed(self, edited: Structure, edits: Sequence[Edit]) -> list[Range]:
        """The cells that were set, those that a table has taken in, and whole new sheets."""
        old = self._structure.sheets
        found = [Range(title, WHOLE_SHEET) for title in edited.sheets if title not in old]
        cells = (edit for edit in edits if isinstance(edit, SetCell) and edit.sheet in old)
        found += (Range(sheet, Area(row, column, row, column)) for sheet, row, column, _ in cells)
        for sheet in {edit.sheet for edit in edits if isinstance(edit, GrowTable)} & old.keys():
            for table, grown in zip(
                self._structure.tables(sheet), edited.tables(sheet), strict=True
            ):
                found += (Range(sheet, area) for area in taken_in(table, grown))
        return found

    def _rehearse(self, edits: Sequence[Edit]) -> _Rehearsal:
        """Make the edits on a copy, once however often the same list is asked about."""
        if self._rehearsed is None or self._rehearsed.edits != tuple(edits):
            structure = Structure(self._structure.package.copy())
            by_sheet: dict[str, list[Edit]] = {}
            for edit in edits:
                by_sheet.setdefault(edit.sheet, []).append(edit)
            problems = []
            for sheet, its_edits in by_sheet.items():
                with reading(sheet):
                    problems += self._patch(structure, sheet, its_edits)
            self._rehearsed = _Rehearsal(tuple(edits), structure, problems)
        return self._rehearsed

    def _add_sheet(self, structure: Structure, new: AddSheet) -> None:
        if model := self._models(new):
            donor, title = model
            Transplant(Structure(Package(donor)), structure, {title: new.sheet}).copy(title)
        else:
            add_plain_sheet(structure, new)

    def _patch(self, structure: Structure, sheet: str, edits: list[Edit]) -> list[Problem]:
        is_old = sheet in self._structure.sheets  # A new one brings styles of its own.
        for edit in edits:
            if isinstance(edit, AddSheet):
                self._add_sheet(structure, edit)
        cells = [edit for edit in edits if isinstance(edit, SetCell)]
        growths = [edit for edit in edits if isinstance(edit, GrowTable)]
        # A growing table may take in rows that were typed below it, to fill its formulas there.
        table_ends = [t.area.bottom for t in structure.tables(sheet)] if growths else []
        unchanged = LAST_ROW if all(isinstance(edit, OfferChoices) for edit in edits) else 1
        first_row = min([cell.row for cell in cells] + table_ends, default=unchanged) - 1
        patch = SheetPatch(self._parts.pop(sheet, b"") or structure.sheet_bytes(sheet), first_row)
        in_cells = patch.obstacles(cells)
        in_tables = [p for growth in growths for p in grow(structure, patch, growth)]
        last, below = patch.last_row, dict[int, dict[int, Plain]]()
        for _, row, column, value in cells:
            if row > last:
                below.setdefault(row, {})[column] = value
            else:
                patch.set_value(row, column, value)
        for offer in (edit for edit in edits if isinstance(edit, OfferChoices)):
            offer_choices(structure, patch, offer)
        set_links(patch.window.root, edits)
        shared = self._shared if is_old else Shared(structure)
        fit_rows(patch, [cell for cell in cells if cell.row <= last], shared)
        if below:
            append_rows(patch, below, shared)
        structure.package.write(structure.sheets[sheet], patch.to_bytes())
        return in_tables or in_cells  # Where a table cannot grow, the cells are only the symptom.
