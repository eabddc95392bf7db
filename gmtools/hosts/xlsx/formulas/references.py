"""Turns a formula's references, names and tables into plain ranges, and says what it reads."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from gmtools.cells import LAST_ROW, Area
from gmtools.hosts.xlsx import xml
from gmtools.hosts.xlsx.formulas import functions, syntax
from gmtools.hosts.xlsx.formulas.syntax import Constants, Edge, Literal, Name, Reference
from gmtools.hosts.xlsx.places import LAST_COLUMN, WHOLE_SHEET, Cell, Range
from gmtools.hosts.xlsx.structure import Structure
from gmtools.hosts.xlsx.tables import tables_on

_SHEET_AND_COLUMN = re.compile(r"([^!]+)!\$?[A-Z]{1,2}\$?(\d+(:[$A-Z\d]*)?)?")
_ITEM = re.compile(r"\[((?:'.|[^]'])*)\]")


@dataclass(frozen=True, slots=True)
class Call:
    """As `syntax.Call`, over resolved arguments."""

    name: str
    arguments: tuple["Node", ...] = ()
    spelling: str = ""


Node = Literal | Constants | Range | Call
UNKNOWN = Call(syntax.UNKNOWN.name)
ANYWHERE = Range("", WHOLE_SHEET)
"""What a formula reads if that cannot be told from its text."""


class _Table(NamedTuple):
    sheet: str
    area: Area
    headers: int
    totals: int
    columns: list[str]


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
    def _tables(self) -> dict[str, _Table]:
        return {
            table.root.get("displayName", "").casefold(): _Table(
                title,
                table.area,
                int(table.root.get("headerRowCount") != "0"),
                int(table.has_totals),
                [
                    xml.unescape(column.get("name", "")).casefold()
                    for column in table.root.iter(xml.tag("tableColumn"))
                ],
            )
            for title, part in self._book.sheets.items()
            for table in tables_on(self._book.package, part)
        }

    def resolve(self, formula: str, home: Cell, shift: tuple[int, int]) -> Node:
        """`shift` is how far down and right of where the formula was written it now stands."""
        try:
            return self._resolve(syntax.parse(formula), home, shift)
        except RecursionError:  # A name that is defined by itself.
            return UNKNOWN

    def _resolve(self, tree: syntax.Tree, home: Cell, shift: tuple[int, int]) -> Node:
        if isinstance(tree, syntax.Call):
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

    def _indirect(self, call: Call, home: Cell) -> Node:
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


def _part_of(table: _Table, part: str, row: int) -> Node:
    """What `Table[part]` stands for, in a formula in that row."""
    top, left, bottom, right = table.area
    first, last = top + table.headers, bottom - table.totals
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


def calls_in(node: Node) -> Iterator[Call]:
    waiting = [node]
    while waiting:
        if isinstance(call := waiting.pop(), Call):
            yield call
            waiting += call.arguments


def ranges_read(node: Node) -> set[Range]:
    """It may give too many cells, and never too few."""
    found = {node} if isinstance(node, Range) else set()
    for call in calls_in(node):
        is_newer = call.spelling.startswith(functions.NEWER)
        if call.name not in functions.READ_THEIR_ARGUMENTS and not is_newer:
            return {ANYWHERE}
        found.update(argument for argument in call.arguments if isinstance(argument, Range))
        for start in _starting_points(call):
            inside = [start, *(a for inner in calls_in(start) for a in inner.arguments)]
            if Call(syntax.LOCAL.name) in inside:
                return {ANYWHERE}
            found.update(Range(r.sheet, WHOLE_SHEET) for r in inside if isinstance(r, Range))
    return found


def _starting_points(call: Call) -> tuple[Node, ...]:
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
    if isinstance(node, Call) and node.name in functions.ARITHMETIC:
        return set().union(*map(_shapes, node.arguments))
    return {
        node.shape if isinstance(node, Range) else (1, 1) if isinstance(node, Literal) else None
    }
