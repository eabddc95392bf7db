"""Finds a sheet, and its columns by name, whatever their order or spelling."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Protocol

from gmtools import english
from gmtools.cells import Faulty, Grid, Host, address
from gmtools.core.cell_kinds import text_of
from gmtools.core.columns import Column, Layout, Role, Sheet
from gmtools.names import closest
from gmtools.problems import Findings, InputError, quote
from gmtools.workbook.sheet_names import Labels, Naming, apart, spelling
from gmtools.workbook.sheets import ALL_SHEETS
from gmtools.workbook.sheets.panels import MappingSheet
from gmtools.workbook.table_layout import TableLayout
from gmtools.workbook.table_view import TableView, check_annex, open_view

SEARCHED_ROWS = 50
"""How far down a header is looked for."""
_A_SLIP_APART = 80


@dataclass(frozen=True)
class Header:
    row: int
    positions: dict[Column[Any], int]


@dataclass(frozen=True)
class Remembered:
    """A sheet's header as gmtools last saw it.

    `columns` are ours, from left to right, and `renamed` gives the GM's headers for any of them.
    `own` are the GM's own headers. They are None where the header was never seen, only assumed.
    """

    columns: list[str]
    own: list[str] | None
    renamed: dict[str, str] = field(default_factory=dict)
    is_apart: bool = False
    """Whether the plain title belongs to a sheet of the GM's."""


def texts_in(grid: Grid, row: int) -> dict[int, str]:
    """The cells of a row that hold text, by position."""
    return {c: text for c, text in sorted(grid.filled[row].items()) if isinstance(text, str)}


@lru_cache(maxsize=1 << 12)
def _usual_spellings(column: Column[Any]) -> tuple[str, ...]:
    return tuple(map(spelling, (column.name, *column.aliases)))


def _spellings(column: Column[Any], labels: Labels) -> Sequence[str]:
    """A column of the GM's may since have been given our name, but not one set apart."""
    own = [labels[column]] if column in labels else []
    usual = () if own == [apart(column.name)] else _usual_spellings(column)
    taken = set(map(spelling, labels.values()))
    return [*map(spelling, own), *(key for key in usual if key not in taken)]


def locate(
    grid: Grid,
    columns: Sequence[Column[Any]],
    labels: Labels | None = None,
    had: Remembered | None = None,
) -> Header | None:
    """The first row that names the most of the columns. A name outranks an alias."""
    spellings = {c: _spellings(c, labels) if labels else _usual_spellings(c) for c in columns}
    if had and (had.own or had.renamed):
        own = set(map(spelling, had.own or ())) - set(map(spelling, (labels or {}).values()))
        for column in (column for column in columns if column.name in had.columns):
            renamed = [spelling(had.renamed[column.name])] if column.name in had.renamed else []
            # A column of the GM's own does not become ours because ours has gone.
            spellings[column] = [key for key in spellings[column] if key not in own] + renamed
    return best_row(grid, spellings)


def strangers_in(grid: Grid, header: Header) -> dict[int, str]:
    """The headers that are none of ours, by position."""
    texts, ours = texts_in(grid, header.row), set(header.positions.values())
    return {p: text for p, text in texts.items() if p not in ours}


def best_row(grid: Grid, spellings: Mapping[Column[Any], Sequence[str]]) -> Header | None:
    """Each column takes the first of its spellings that a row has."""
    best: Header | None = None
    for row in sorted(r for r in grid.filled if r <= SEARCHED_ROWS) or list(grid.filled)[:1]:
        found: dict[str, int] = {}
        for position, label in texts_in(grid, row).items():
            found.setdefault(spelling(label), position)
        positions = {}
        for column, keys in spellings.items():
            for key in keys:
                if key in found:
                    positions[column] = found.pop(key)
                    break
        if len(positions) > (len(best.positions) if best else 0):
            best = Header(row, positions)
        if len(positions) == len(spellings):
            break
    return best


class Workbook(Protocol):
    """What a table needs to know of the workbook that it is in. See `Tables`."""

    host: Host
    layout: Layout
    naming: Naming

    def read(self, sheet: type[Sheet], title: str, last: int) -> Grid: ...

    def remembered(self, sheet: type[Sheet]) -> Remembered | None: ...

    def last_values(self, sheet: type[Sheet], column: Column[Any]) -> list[str] | None: ...

    def depends_on(self, sheet: type[Sheet], column: Column[Any]) -> bool: ...


class SheetHeader:
    """Finds a sheet and its columns, and reports any that is missing, misspelt or doubled."""

    def __init__(self, book: Workbook, sheet: type[Sheet], findings: Findings, last: int) -> None:
        """The sheet is read as far as the row `last`."""
        self._book, self.sheet, self.findings = book, sheet, findings
        self.columns = self.declared = book.layout.columns(sheet)
        """A table adds to `columns` those of the GM's that rules write to."""
        is_new = book.layout.is_new(sheet.needs)
        self._had = None if is_new else book.remembered(sheet)
        renamed = self._had.renamed if self._had else {}
        self._set_apart = {name: label for name, label in renamed.items() if label == apart(name)}
        self._labels = {c: apart(c.name) for c in sheet.columns if c.name in self._set_apart}
        self._labels |= book.naming.labels(sheet)
        self.lost: dict[Column[Any], int] = {}
        """The columns that it once had, each with the position of its likely self, or 0."""
        self.header_row, self.positions = 1, {c: n for n, c in enumerate(self.columns, 1)}
        self.grid: Grid | None = None
        """Its cells, if it is there and can be read."""
        self.view: TableView | None = None
        """The same grid, if it is a table that the GM has laid out."""
        self.sheet_grids: dict[str, Grid] = {}
        """The sheets as they were read, by title."""
        title = book.naming.find(sheet) if self.columns else None
        self.title, self.exists = title or book.naming.new_title(sheet), title is not None
        self.readable = True
        if title and (layout := book.naming.table_layout(sheet)):
            self._read_view(layout)
        elif title:
            self.sheet_grids = {title: book.read(sheet, title, last)}
            self._read_header(self.sheet_grids[title])
        elif self.columns and not is_new and (sheet.essential or self._is_missed()):
            self.readable = False
            self._report_absence()

    def address(self, row: int, position: int) -> str:
        """Where a cell of the table is in the workbook, such as Nations!C4."""
        return self.view.address(row, position) if self.view else address(self.title, row, position)

    def line(self, row: int) -> str:
        """What the GM would call a row of the table, which may run across its sheet."""
        return self.view.line(row) if self.view else f"row {row}"

    def where_kept(self, column: Column[Any]) -> str:
        """The title of the sheet that has one of the columns, which may be the table's annex."""
        place = self.positions.get(column)
        return self.view.cell(self.header_row, place)[0] if self.view and place else self.title

    def _read_view(self, layout: TableLayout) -> None:
        try:
            opened = open_view(self._book.host, self.title, self.sheet, layout, self._labels)
        except InputError as error:
            self.findings.problems += error.problems
            self.readable = False
            return
        self.view, self.sheet_grids = opened
        self._read_header(self.view)
        if self.grid:
            shown = {place for c, place in self.positions.items() if c.role is Role.SHOWN}
            typed = self.view.filled[self.header_row].keys() - shown
            self.readable = check_annex(self.view, typed, self.findings)
        else:
            self.view = None

    def _is_missed(self) -> bool:
        """Whether a sheet that a game can do without was there, and is renamed or had rows."""
        return self._had is not None and bool(
            self._likely_title() or self._book.last_values(self.sheet, self.columns[0])
        )

    def _likely_title(self) -> str | None:
        """Another sheet with a name like this one's, or else with all its headers."""
        ours = {self._book.naming.find(sheet) for sheet in ALL_SHEETS}
        others = [title for title in self._book.host.sheet_names() if title not in ours]
        if near := closest(self.title, others, 75, whole=True):
            return near
        for title in others if self._had else ():
            header = locate(self._book.host.read(title, 1, 1), self.columns, self._labels)
            if header and len(header.positions) == len(self.columns):
                return title
        return None

    def _report_absence(self) -> None:
        near = self._likely_title()
        advice = f"If {quote(near)} is it, rename it." if near else "Put it back from a backup."
        if self.title != self.sheet.title:
            advice += f" If you renamed it, type its new name on {MappingSheet.title}."
        self.findings.problem(self.title, f"the workbook has no such sheet. {advice}")

    def _read_header(self, grid: Grid) -> None:
        header = locate(grid, self.columns, self._labels, self._had)
        expected = [c for c in self.columns if not self._book.layout.is_new(c.needs)]
        if header is None:
            listed = english.join(self._labels.get(column, column.name) for column in expected[:4])
            message = f"no header row. Add one with the columns {listed}."
            self.findings.problem(f"{self.title}!A1", message)
            self.readable = False
            return
        if self._had:
            self._trace(grid, header, expected, self._had)
        missing = [column for column in expected if column not in header.positions]
        self._check(grid, header, missing)
        self.readable = not any(column.role is Role.KEY for column in missing)
        if self.readable:
            self.grid, self.header_row, self.positions = grid, header.row, header.positions

    def _trace(
        self, grid: Grid, header: Header, expected: list[Column[Any]], had: Remembered
    ) -> None:
        """A column that is gone was surely renamed if a single new one holds just what it held."""
        gone = (c for c in expected if c.name in had.columns and c not in header.positions)
        last = {
            c: self._book.last_values(self.sheet, c)
            for c in gone
            if self._book.depends_on(self.sheet, c)
        }
        if not last:
            return
        known, strangers = set(map(spelling, had.own or ())), strangers_in(grid, header)
        new = [position for position, text in strangers.items() if spelling(text) not in known]
        held = {column: _filled(values or ()) for column, values in last.items()}
        holds = {position: _filled(_values(grid, header, position)) for position in new}
        for column, values in held.items():
            same = [position for position in new if values and holds[position] == values]
            if len(same) == 1 and list(held.values()).count(values) == 1 and had.own is not None:
                header.positions[column] = same[0]
                self.findings.warn(
                    self.address(header.row, same[0]),
                    f"you renamed {column.name} to {quote(strangers[same[0]])}, and gmtools reads"
                    " it under that name.",
                )
            elif had.own is None and not new and last[column] and not values:
                continue  # Format 1 let a GM delete a column that was not in use.
            else:
                self.lost[column] = (same or _in_its_place(column, header, had, new))[0]

    def _check(self, grid: Grid, header: Header, missing: list[Column[Any]]) -> None:
        texts, strangers = texts_in(grid, header.row), strangers_in(grid, header)
        for column, position in header.positions.items():
            for other, text in strangers.items():
                if spelling(text) == spelling(texts[position]) and column.role is not Role.SHOWN:
                    self.findings.problem(
                        self.address(header.row, other),
                        f"a second {column.name} column. Rename the one that gmtools should"
                        " ignore.",
                    )
        end = self.view.head.span[-1] if self.view else max(texts)
        for column in missing:
            name = self._labels.get(column, column.name)
            position, message = _absence(column, name, strangers, self.lost.get(column))
            where = self.address(header.row, position or end + 1)
            if column in self.lost or column.role is Role.KEY:
                self.findings.problem(where, message)
            elif column.role is Role.SHOWN or name == apart(column.name):
                continue
            elif column.role is Role.NEEDED or name != column.name:
                self.findings.problem(where, message)
            elif position and not self._had:
                advice = f"If it is not, add an empty {column.name} column."
                self.findings.problem(where, f"{message} {advice}")

    def to_remember(self) -> dict[str, Remembered]:
        """Its headers once it is written, by its title. Those of a system that is off are kept."""
        if self.lost or not self.readable:
            return {}
        positions = {c: place for c, place in self.positions.items() if c in self.declared}
        texts = texts_in(self.grid, self.header_row) if self.grid else {}
        usual = locate(self.grid, self.declared, self._labels) if self.grid else None
        had, here = (
            self._had or Remembered([], []),
            sorted(positions, key=positions.__getitem__),
        )
        dormant = [name for name in had.columns if all(name != c.name for c in self.declared)]
        renamed = self._set_apart | {n: label for n, label in had.renamed.items() if n in dormant}
        for column, place in positions.items():
            if usual and place in texts and usual.positions.get(column) != place:
                renamed[column.name] = texts[place]
        ours = {spelling(renamed.get(name, name)) for name in dormant}
        others = (text for place, text in texts.items() if place not in positions.values())
        own = [text for text in others if spelling(text) not in ours]
        names, is_apart = [c.name for c in here] + dormant, self.title == apart(self.sheet.title)
        return {self.sheet.title: Remembered(names, own, renamed, is_apart)}


def _absence(
    column: Column[Any], name: str, strangers: Mapping[int, str], likely: int | None
) -> tuple[int, str]:
    """What to say of a missing column, and the position of one that looks like it, or 0."""
    near = closest(name, strangers.values(), _A_SLIP_APART, whole=True)
    position = likely or next((p for p, text in strangers.items() if text == near), 0)
    advice = "Add one with that header"
    if position:
        advice = f"If {quote(strangers[position])} is it, rename it {name}"
    elif likely is not None:
        advice = "Copy it from a backup, or add an empty one with that header, which you may hide"
    if name != column.name:
        advice += f", or correct {column.name} on the sheet {MappingSheet.title}"
    return position, f"no {name} column{'' if likely is None else ' any more'}. {advice}."


def _filled(texts: Any) -> Counter[str]:
    return Counter(filter(None, map(text_of, texts)))


def _values(grid: Grid, header: Header, position: int) -> list[str]:
    ours = set(header.positions.values())
    rows = (n for n, cells in grid.filled.items() if n > header.row and not ours.isdisjoint(cells))
    values = (grid.value(row, position) for row in rows)
    return [text_of(value) for value in values if not isinstance(value, Faulty)]


def _in_its_place(
    column: Column[Any], header: Header, had: Remembered, new: list[int]
) -> list[int]:
    """The new column next to where it stood, or else the only new one, or else 0."""
    names, places = had.columns, {c.name: p for c, p in header.positions.items()}
    at = names.index(column.name)
    beside = [places.get(names[at - 1], -1) + 1] if at else [1]
    beside += [places.get(name, 0) - 1 for name in names[at + 1 : at + 2]]
    only = new if len(new) == 1 and had.own is not None else []
    return [*(position for position in beside if position in new), *only, 0]
