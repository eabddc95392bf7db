"""OR-02, OR-05, OR-07: the cells of the GM's own that rules read: columns, settings and lists."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cache, cached_property, partial
from itertools import count, takewhile

from gmtools import limits
from gmtools.cells import Area, Faulty, Grid, address, position
from gmtools.core.cell_kinds import COUNT, read_number
from gmtools.core.columns import Sheet
from gmtools.core.orders import Command, Note
from gmtools.core.own_state import WORLD, Of, OwnScratch
from gmtools.core.records import StageRecord
from gmtools.formulas import values
from gmtools.formulas.values import Cells, Fault, OverLimit, Scalar
from gmtools.mechanics.own_rules.compiled import Name, key_of
from gmtools.mechanics.own_rules.dictionary import OwnList
from gmtools.names import closest, tidy
from gmtools.posts.orders.reader import OrderReader
from gmtools.posts.orders.vocabulary import Vocabulary
from gmtools.problems import Unreadable, quote
from gmtools.workbook import archive
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.headers import texts_in
from gmtools.workbook.history import lists, states
from gmtools.workbook.history.lists import ListSheet
from gmtools.workbook.sheet_names import among
from gmtools.workbook.sheets import ALL_SHEETS
from gmtools.workbook.sheets.logs import Archive
from gmtools.workbook.sheets.panels import HelpSheet, MappingSheet
from gmtools.workbook.sheets.rules import SETTINGS, TURN, Settings
from gmtools.workbook.sheets.world import Nations, Territories
from gmtools.workbook.table import Row, Table

SHEETS: dict[Of, type[Sheet]] = {Of.NATION: Nations, Of.TERRITORY: Territories}
_TITLE_ROWS = 3
_AREA = re.compile(r"\$?([A-Z]{1,3})(?:\$?([0-9]{1,7}))?(?::\$?([A-Z]{1,3})(?:\$?([0-9]{1,7}))?)?")


class WorkbookCells:
    """`rows` are those of Nations and Territories, by name. `scratch` is the turn's so far."""

    def __init__(
        self,
        tables: GameTables,
        rows: Mapping[Of, Mapping[str, Row]],
        names: Vocabulary,
        scratch: OwnScratch,
    ) -> None:
        self._tables, self._rows, self._names, self._scratch = tables, rows, names, scratch
        self._grid, self._read_order = cache(self._read_sheet), cache(self._read_as_order)
        self._past: dict[int, StageRecord | None] = {}

    def headers(self, of: Of) -> dict[str, bool]:
        if of is Of.WORLD:
            own = {row[Settings.setting]: True for row in self._tables.settings.strangers}
            return own | {setting.name: False for setting in SETTINGS if setting.name != "Money"}
        if of is Of.PAIR:
            return {}
        table = self._tables[SHEETS[of]]
        return dict.fromkeys(table.own_headers(), True) | {c.name: False for c in table.declared}

    def world_row(self, label: str) -> Row | None:
        """The row of Settings for a stat of the world."""
        rows = [
            r
            for r in self._tables.settings.strangers
            if key_of(r[Settings.setting]) == key_of(label)
        ]
        for row in rows[1:]:
            row.problem(
                Settings.setting, f"{label} is also in row {rows[0].number}. Keep one of the two."
            )
        return rows[0] if rows else None

    def column(self, name: Name) -> tuple[dict[str, Scalar], frozenset[str]]:
        if name.of is Of.PAIR:
            return {}, frozenset()
        if name.of is Of.WORLD:
            table, row = self._tables[Settings], self.world_row(name.label)
            if not row and not name.is_stat:
                raise Fault(f"no rule can read the setting {name.label}")
            rows, place = {WORLD: row} if row else {}, row and table.positions.get(Settings.value)
            self._tables.settings.claim(row)
        else:
            table, rows = self._tables[SHEETS[name.of]], dict(self._rows[name.of])
            place = table.place_of(name.label)
            _check_is_alone(table, name.label)
        if not place or not table.grid:
            self._check_was_never_there(name)
            return {}, frozenset()
        grid, read, formulas = table.grid, dict[str, Scalar](), set[str]()
        for subject, row in rows.items():
            if grid.is_formula(row.number, place):
                formulas.add(subject)
            elif type(cell := grid.value(row.number, place)) is int:
                read[subject] = Decimal(cell)
                continue
            value = self._value(
                grid, table.address, row.number, place, f"{name.key}|{subject}", name
            )
            if value is not None:
                read[subject] = value
        return read, frozenset(formulas)

    def _check_was_never_there(self, name: Name) -> None:
        """Taken for blanks, a lost column would start the stat afresh."""
        title = SHEETS.get(name.of, Settings).title
        lines = states.lines_in(self._tables.last_state, title)
        if name.of is Of.WORLD:
            held = (
                x[Settings.value.name]
                for x in lines
                if key_of(x[Settings.setting.name]) == key_of(name.label)
            )
        else:
            held = (
                text
                for x in lines
                for label, text in x.items()
                if key_of(label) == key_of(name.label)
            )
        if any(held):
            part = "row" if name.of is Of.WORLD else "column"
            self._tables.findings.problem(
                self._tables[SHEETS.get(name.of, Settings)].title,
                f"no {name.label} {part} any more. Rename it back, or rename the stat on Stats too."
                f" To start the stat afresh, add an empty {part} of that name.",
            )

    def _value(
        self,
        grid: Grid,
        where_is: Callable[[int, int], str],
        row: int,
        column: int,
        key: str = "",
        name: Name | None = None,
    ) -> Scalar:
        """An Excel formula gives what it gave as the turn began, in every stage."""
        cell, is_formula = grid.value(row, column), grid.is_formula(row, column)
        if (cell is None or type(cell) is int) and not is_formula:
            return None if cell is None else Decimal(cell)
        where = where_is(row, column)
        if isinstance(cell, Faulty):
            self._tables.findings.problem(
                where, f"this cell {cell.why}. Mend it, or type a plain value."
            )
            return None
        if is_formula:
            cell = self._scratch.formula_cells.setdefault(key or where, cell)
        if name and name.is_a_number and COUNT.says_nothing(cell):
            return Decimal(0)
        value = values.from_cell(cell)
        if isinstance(value, str) and value != values.EMPTY_LIST:
            try:
                return values.from_cell(read_number(value))
            except Unreadable as error:
                if name and name.is_a_number:
                    self._tables.findings.problem(where, str(error))
                    return None
        return value

    @cached_property
    def _old_lists(self) -> dict[str, ListSheet]:
        """TN-20: those that an undone turn reads as they were, unless they are changed again."""
        tables, undone = self._tables, self._tables.journal.notes.undone
        kept = undone[-1].old_lists if undone and undone[-1].turn == tables.settings[TURN] else {}
        return {t: old for t, old in kept.items() if old.mark == lists.mark_of(tables.host, t)}

    def _read_sheet(self, title: str) -> Grid:
        old = self._old_lists.get(title)
        return old.grid() if old else lists.read(self._tables.host, title)

    def as_read(self, titles: Iterable[str]) -> dict[str, ListSheet]:
        """For the Journal. Each title is as a rule spells it."""
        found = filter(None, (among(self._own_titles, [title]) for title in titles))
        return {title: ListSheet.of(self._grid(title)) for title in found}

    @cached_property
    def _own_titles(self) -> list[str]:
        ours = {self._tables.naming.find(sheet) for sheet in (*ALL_SHEETS, MappingSheet)}
        ours.update(self._tables.naming.annexes())
        titles = dict.fromkeys((*self._tables.host.sheet_names(), *self._old_lists))
        return [title for title in titles if title not in ours and title != HelpSheet.title]

    def lists(self) -> Sequence[OwnList]:
        return self._lists

    @cached_property
    def _lists(self) -> list[OwnList]:
        found = []
        for title in sorted(self._own_titles):
            grid = self._grid(title)
            for area in tables_in(grid):
                places = {
                    tidy(str(grid.filled[area.top][c])): c
                    for c in range(area.right, area.left - 1, -1)
                }
                column = cache(partial(self._below, title, area, places))
                found.append(OwnList(title, sorted(places, key=places.__getitem__), column))
        return found

    def _below(
        self, title: str, area: Area, places: Mapping[str, int], header: str
    ) -> list[Scalar]:
        rows = range(area.top + 1, area.bottom + 1)
        return [self._cell(title, row, places[header]) for row in rows]

    def _cell(self, title: str, row: int, column: int) -> Scalar:
        value = self._value(self._grid(title), partial(address, title), row, column)
        return None if value == values.EMPTY_LIST else value

    def area(self, sheet: str, area: str) -> Cells:
        if (title := among(self._own_titles, [sheet])) is None:
            if among(self._tables.host.sheet_names(), [sheet]):
                raise Fault(
                    f"{sheet} changes as the turn goes on. Name its values in brackets, as"
                    " in [Target.Armies]"
                )
            near = closest(sheet, self._own_titles, whole=True)
            raise Fault(f"no sheet {quote(sheet)}" + (f". Did you mean {near}?" if near else ""))
        match = _AREA.fullmatch(area.upper())
        if not match or (not match[2] if not match[3] else bool(match[2]) != bool(match[4])):
            raise Fault(f"{quote(area)} is no range. Write, say, A2:C9 or A:C")
        last = max(self._grid(title).filled, default=1)
        top, bottom = sorted((int(match[2] or 1), int(match[4] or match[2] or last)))
        left, right = sorted(
            position(f"{letters}1")[1] for letters in (match[1], match[3] or match[1])
        )
        rows = range(max(top, 1), max(top, min(bottom, last + limits.ROWS_IN_A_LIST // 20)) + 1)
        if top > limits.ROWS_IN_A_LIST or len(rows) * (right - left + 1) > limits.CELLS_IN_A_RANGE:
            most = f"{limits.CELLS_IN_A_RANGE:,} cells in the first {limits.ROWS_IN_A_LIST:,} rows"
            raise OverLimit(f"this range is over the limit of {most}")
        return Cells(
            tuple(tuple(self._cell(title, r, c) for c in range(left, right + 1)) for r in rows)
        )

    @cached_property
    def _reader(self) -> OrderReader:
        return OrderReader(self._names, built_in_only=True)

    def read_order(self, text: str) -> Sequence[Command]:
        return self._read_order(text)

    def _read_as_order(self, text: str) -> Sequence[Command]:
        try:
            commands = self._reader.read(text)
        except Unreadable as error:
            raise Fault(str(error).replace(', start it with "note:", or rule skip', "")) from None
        if any(isinstance(command, Note) for command in commands):
            raise Fault(f"{quote(text)} is no built-in order")
        return commands

    def past(self, turn: int) -> StageRecord | None:
        if turn not in self._past:
            finished = archive.finished_turns(self._tables.open(Archive, whole=False))
            found = next(((number, rows) for number, rows in finished if number <= turn), None)
            self._past[turn] = found[1].unpack() if found and found[0] == turn else None
        return self._past[turn]


def _check_is_alone(table: Table, label: str) -> None:
    headers = texts_in(table.grid, table.header_row) if table.grid else {}
    for place in [p for p, text in headers.items() if key_of(text) == key_of(label)][1:]:
        table.findings.problem(
            table.address(table.header_row, place),
            f"a second {label} column. Rename the one that your rules should ignore.",
        )


def tables_in(grid: Grid) -> Iterator[Area]:
    """Each run of headers with cells below its first. It ends where that column does.

    Any row that may be a title over a wider table is given as well as that table.
    """
    filled, taken = grid.filled, dict[int, int]()

    def run(row: int, left: int) -> list[object]:
        cells = filled.get(row, {})
        return [cells[column] for column in takewhile(cells.__contains__, count(left))]

    def may_be_headers(cells: list[object]) -> bool:
        return all(isinstance(cell, str) for cell in cells)

    for top in sorted(filled):
        for left in sorted(filled[top]):
            if left - 1 in filled[top] or taken.get(left, 0) >= top:
                continue
            width, bottom = len(headers := run(top, left)), top
            below = (run(row, left) for row in range(top + 1, top + 1 + _TITLE_ROWS))
            is_a_title = any(len(cells) > width and may_be_headers(cells) for cells in below)
            while isinstance(headers[0], str):
                if left in filled.get(bottom + 1, ()):
                    bottom += 1
                elif (cells := run(bottom + 2, left)) and not is_a_title and _go_on(cells, width):
                    bottom += 2
                else:
                    break
            if bottom > top:
                taken |= {} if is_a_title else dict.fromkeys(range(left, left + width), bottom)
                yield Area(top, left, bottom, left + width - 1)


def _go_on(cells: list[object], width: int) -> bool:
    """Whether a row after a blank one is more of a table. Another table would begin with texts."""
    return width > 1 and any(not isinstance(cell, str) for cell in cells[:width])
