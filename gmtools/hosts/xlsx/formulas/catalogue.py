"""Every formula of a workbook, the plain ranges that it reads, and which depend on which."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from gmtools.cells import LAST_COLUMN, LAST_ROW, Area
from gmtools.hosts.xlsx import row_window, xml
from gmtools.hosts.xlsx.formulas import syntax
from gmtools.hosts.xlsx.formulas.syntax import (
    Call,
    Constants,
    Edge,
    Literal,
    Name,
    Reference,
    moved,
)
from gmtools.hosts.xlsx.package import reading
from gmtools.hosts.xlsx.read_cells import FORMULA, VALUE, tick_in
from gmtools.hosts.xlsx.structure import Structure, TablePart
from gmtools.hosts.xlsx.xml import WHOLE_SHEET, Cell, Range

_SHEET_AND_COLUMN = re.compile(r"([^!]+)!\$?[A-Z]{1,2}\$?(\d+(:[$A-Z\d]*)?)?")
_ITEM = re.compile(r"\[((?:'.|[^]'])*)\]")


Node: TypeAlias = "Literal | Constants | Range | Call[Node]"
"""A formula whose references and names have been resolved to plain ranges."""
UNKNOWN: Call[Node] = Call(syntax.UNKNOWN.name)
ANYWHERE = Range("", WHOLE_SHEET)
"""What a formula reads if that cannot be told from its text."""


class Resolver:
    def __init__(self, book: Structure) -> None:
        self._book = book
        self._titles = {title.casefold(): title for title in book.sheets}
        scopes = {str(place): title for place, title in enumerate(book.titles)}
        self._names = {
            (scopes.get(name.get("localSheetId", ""), ""), name.get("name", "").casefold()): text
            for name in book.root.iter(xml.tag("definedName"))
            if (text := name.text)
        }

    @cached_property
    def _tables(self) -> dict[str, TablePart]:
        tables = (table for title in self._book.sheets for table in self._book.tables(title))
        return {table.root.get("displayName", "").casefold(): table for table in tables}

    def resolve(self, formula: str, home: Cell, shift: tuple[int, int]) -> Node:
        """`shift` is how far down and right of where the formula was written it now stands."""
        try:
            return self._resolve(syntax.parse(formula), home, shift)
        except RecursionError:  # A name that is defined by itself.
            return UNKNOWN

    def _resolve(self, tree: syntax.Tree, home: Cell, shift: tuple[int, int]) -> Node:
        if isinstance(tree, Call):
            arguments = [self._resolve(argument, home, shift) for argument in tree.arguments]
            call = Call(tree.name, tuple(arguments), tree.spelling)
            return self._indirect(call, home) if call.name == "INDIRECT" else call
        if isinstance(tree, Reference):
            if any(edge.number > LAST_COLUMN for edge in tree.columns):  # Such as the name Zip1.
                return UNKNOWN
            top, bottom = _span(tree.rows, shift[0], LAST_ROW)
            left, right = _span(tree.columns, shift[1], LAST_COLUMN)
            return self._on_sheets(tree.sheet or home.sheet, Area(top, left, bottom, right))
        return self._named(tree, home) if isinstance(tree, Name) else tree

    def _indirect(self, call: Call[Node], home: Cell) -> Node:
        """One that starts with a sheet and a column reaches no further than an OFFSET there."""
        start = call.arguments[0] if len(call.arguments) == 1 else None
        while isinstance(start, Call) and start.name == "&":
            start = start.arguments[0]
        text = start.value if isinstance(start, Literal) else None
        if isinstance(text, str) and (found := _SHEET_AND_COLUMN.fullmatch(text)):
            corner = self.resolve(f"{found[1]}!A1", home, (0, 0))
            return Call("OFFSET", (corner, *call.arguments), call.spelling)
        return call

    def _on_sheets(self, sheets: str, area: Area) -> Node:
        if title := self._titles.get(sheets.casefold()):
            return Range(title, area)
        ends = [self._titles.get(end.casefold(), "") for end in sheets.split(":")]
        if not all(ends):
            return UNKNOWN
        titles = list(self._book.sheets)
        places = sorted(map(titles.index, ends))
        return Call(",", tuple(Range(title, area) for title in titles[places[0] : places[-1] + 1]))

    def _named(self, name: Name, home: Cell) -> Node:
        key, scope = name.name.casefold(), self._titles.get(name.sheet.casefold(), home.sheet)
        formula = self._names.get((scope, key)) or self._names.get(("", key))
        if formula and not name.part:  # A name's references are written as seen from A1.
            return self._resolve(syntax.parse(formula), home, (home.row - 1, home.column - 1))
        around = (
            table
            for table in self._tables.values()
            if table.sheet == home.sheet and table.area.holds(home.row, home.column)
        )
        table = self._tables.get(key) if key else next(around, None)
        return _part_of(table, name.part[1:-1], home.row) if table else UNKNOWN


def _span(edges: tuple[Edge, ...], shift: int, last: int) -> tuple[int, int]:
    """A reference that is moved off one edge of the sheet comes back at the other."""
    numbers = [n if fixed else (n + shift - 1) % last + 1 for n, fixed in edges]
    return min(numbers, default=1), max(numbers, default=last)


def _part_of(table: TablePart, part: str, row: int) -> Node:
    """What `Table[part]` stands for, in a formula in that row."""
    top, left, bottom, right = table.area
    first, last = top + (table.root.get("headerRowCount") != "0"), bottom - table.has_totals
    bands = {"#all": (top, bottom), "#data": (first, last), "#this row": (row, row)}
    bands |= {"#headers": (top, first - 1), "#totals": (last + 1, bottom)}
    rows, columns = [(row, row)] if part.startswith("@") else [], []
    part = part.casefold().removeprefix("@")
    for item in _ITEM.findall(part) if part.lstrip().startswith("[") else filter(None, [part]):
        if item in bands:
            rows.append(bands[item])
        elif (column := re.sub("'(.)", r"\1", item)) in table.columns:
            columns.append(left + table.columns.index(column))
        else:
            return UNKNOWN
    rows = rows or [(first, last)]
    area = Area(min(rows)[0], min(columns or [left]), max(rows)[1], max(columns or [right]))
    is_outside = (row, row) in rows and not first <= row <= last
    return UNKNOWN if is_outside or area.top > area.bottom else Range(table.sheet, area)


def calls_in(node: Node) -> Iterator[Call[Node]]:
    """Every call of a function or an operator in a formula, however deeply nested."""
    waiting = [node]
    while waiting:
        if isinstance(call := waiting.pop(), Call):
            yield call
            waiting += call.arguments


def ranges_read(node: Node) -> set[Range]:
    """It may give too many cells, and never too few."""
    found = {node} if isinstance(node, Range) else set()
    for call in calls_in(node):
        is_newer = call.spelling.startswith(syntax.NEWER)
        if call.name not in syntax.READ_THEIR_ARGUMENTS and not is_newer:
            return {ANYWHERE}
        found.update(argument for argument in call.arguments if isinstance(argument, Range))
        for start in _starting_points(call):
            inside = [start, *(a for inner in calls_in(start) for a in inner.arguments)]
            if Call(syntax.LOCAL.name) in inside:
                return {ANYWHERE}
            found.update(Range(r.sheet, WHOLE_SHEET) for r in inside if isinstance(r, Range))
    return found


def _starting_points(call: Call[Node]) -> tuple[Node, ...]:
    """The arguments from which a call may reach to other cells of the same sheet."""
    match call.name, call.arguments:
        case ":", both:
            return both
        case "OFFSET", (start, *_):
            return (start,)
        case ("SUMIF" | "AVERAGEIF", (model, _, start)) | ("LOOKUP", (_, model, start)):
            fits = isinstance(start, Range) and _shapes(model) | {(1, 1)} == {start.shape, (1, 1)}
            return () if fits else (start,)
    return ()


def _shapes(node: Node) -> set[tuple[int, int] | None]:
    """Of the ranges in a sum or a comparison. None is a shape that cannot be told."""
    if isinstance(node, Call) and node.name in syntax.ARITHMETIC:
        return set().union(*map(_shapes, node.arguments))
    return {
        node.shape if isinstance(node, Range) else (1, 1) if isinstance(node, Literal) else None
    }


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


class FormulaCatalogue:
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
    if not row_window.may_have_formulas(data):
        return
    for row, line in row_window.rows_in(xml.plain(data), 1, LAST_ROW):
        for column, cell in row_window.cells_of(line):
            for element in cell.iterchildren(FORMULA):
                if tick_in(element) is None:
                    yield row, column, cell, element
