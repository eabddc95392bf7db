"""Every formula of a workbook, and which of them depend on which cells."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from gmtools.cells import LAST_ROW, Area
from gmtools.hosts.xlsx import window, xml
from gmtools.hosts.xlsx.formulas.references import (
    ANYWHERE,
    Node,
    Resolver,
    calls_in,
    ranges_read,
)
from gmtools.hosts.xlsx.formulas.syntax import moved
from gmtools.hosts.xlsx.package import reading
from gmtools.hosts.xlsx.places import Cell, Range
from gmtools.hosts.xlsx.reading import FORMULA, VALUE, tick_in
from gmtools.hosts.xlsx.structure import Structure

_FEW = 16


@dataclass(eq=False)
class Formula:
    """`fills` is more than its cell if it is an array formula. One that `spills` may grow."""

    cell: Cell
    fills: Range
    text: str
    shift: tuple[int, int]
    is_array: bool
    spills: bool
    has_value: bool
    resolver: Resolver

    @cached_property
    def tree(self) -> Node:
        return self.resolver.resolve(self.text, self.cell, self.shift)

    @cached_property
    def reads(self) -> set[Range]:
        return ranges_read(self.tree)

    def uses(self, names: frozenset[str]) -> bool:
        return any(call.name in names for call in calls_in(self.tree))


class Catalogue:
    def __init__(self, book: Structure) -> None:
        self.book = book
        self.formulas: dict[Cell, Formula] = {}
        resolver = Resolver(book)
        for title, part in book.sheets.items():
            with reading(title):
                found = _formulas_on(title, book.package.read(part), resolver)
                self.formulas.update((formula.cell, formula) for formula in found)
        self._arrays = [f for f in self.formulas.values() if f.fills.shape != (1, 1)]

    def filling(self, cell: Cell) -> Formula | None:
        """The formula that gives a cell its value."""
        arrays = (f for f in self._arrays if f.cell.sheet == cell.sheet)
        around = (f for f in arrays if f.fills.area.holds(cell.row, cell.column))
        return self.formulas.get(cell) or next(around, None)

    @cached_property
    def _readers(self) -> dict[Range, list[Formula]]:
        found = defaultdict(list)
        for formula in self.formulas.values():
            for cells in formula.reads:
                found[cells].append(formula)
        return found

    def reached_from(self, changed: Iterable[Range]) -> set[Formula]:
        """The formulas that read these cells, or read a formula that does, and so on."""
        found: set[Formula] = set()
        if not (waiting := list(changed)):
            return found
        unread = _RangeIndex(self._readers)
        while waiting:
            for cells in unread.take(waiting.pop()):
                for formula in self._readers[cells]:
                    if formula not in found:
                        found.add(formula)
                        waiting.append(formula.fills)
        return found

    def with_dependents(self, formulas: Iterable[Formula]) -> set[Formula]:
        found = set(formulas)
        if len(found) == len(self.formulas):
            return found
        return found | self.reached_from(formula.fills for formula in found)


class _RangeIndex:
    """Files each range under its few rows, else its few columns, else just its sheet."""

    def __init__(self, ranges: Iterable[Range]) -> None:
        self._left = set(ranges)
        self._filed: dict[tuple[str, int, int], list[Range]] = defaultdict(list)
        for cells in self._left:
            sheet, (top, left, bottom, right) = cells
            if bottom - top < _FEW:
                keys = [(sheet, row, 0) for row in range(top, bottom + 1)]
            elif right - left < _FEW:
                keys = [(sheet, 0, column) for column in range(left, right + 1)]
            else:
                keys = [(sheet, 0, 0)]
            for key in keys:
                self._filed[key].append(cells)

    def take(self, changed: Range) -> set[Range]:
        """Those that overlap it, and have not been taken before."""
        sheet, area = changed
        if changed.shape == (1, 1):
            keys = [(sheet, area.top, 0), (sheet, 0, area.left), (sheet, 0, 0)]
        else:
            keys = [key for key in self._filed if key[0] == sheet]
        found = {ANYWHERE} & self._left
        for key in keys:
            if filed := self._filed.get(key):
                found.update(r for r in filed if r.area.overlaps(area) and r in self._left)
                filed[:] = [cells for cells in filed if cells not in found]
        self._left -= found
        return found


def _formulas_on(sheet: str, data: bytes, resolver: Resolver) -> Iterator[Formula]:
    """One that was filled down is given the text of the first, which is then parsed only once."""
    shared: dict[str | None, tuple[str, int, int]] = {}
    above: dict[int, tuple[str, int, int]] = {}
    for row, column, cell, element in _formula_cells(data):
        kind, text = element.get("t"), xml.unescape(element.text or "")
        origin = ("" if kind == "dataTable" else text, row, column)
        if kind == "shared":
            origin = origin if text else shared.get(element.get("si"), origin)
            shared[element.get("si")] = origin
        elif (first := above.get(column)) and moved(first[0], row - first[1], 0) == text:
            origin = first
        else:
            above[column] = origin
        ref = element.get("ref") if kind in ("array", "dataTable") else None
        value = cell.findtext(VALUE)
        yield Formula(
            Cell(sheet, row, column),
            Range(sheet, Area.parse(ref) if ref else Area(row, column, row, column)),
            text=origin[0],
            shift=(row - origin[1], column - origin[2]),
            is_array=kind == "array",
            spills=kind == "array" and "cm" in cell.attrib,
            has_value=bool(value) or (value == "" and cell.get("t") == "str"),
            resolver=resolver,
        )


def _formula_cells(data: bytes) -> Iterator[tuple[int, int, xml.Element, xml.Element]]:
    if not window.may_have_formulas(data):
        return
    for row, line in window.rows_in(xml.plain(data), 1, LAST_ROW):
        for column, cell in window.cells_of(line):
            for element in cell.iterchildren(FORMULA):
                if tick_in(element) is None:
                    yield row, column, cell, element
