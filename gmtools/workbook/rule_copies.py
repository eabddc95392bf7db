"""Copies a set of rules into a game, beside what the GM has. No filled cell is ever written."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from gmtools import english, limits
from gmtools.cells import AddSheet, Area, Edit, Host, Plain, SetCell
from gmtools.core.cell_kinds import text_of
from gmtools.core.columns import Column, Sheet
from gmtools.core.own_state import WORLD, Of
from gmtools.core.systems import System
from gmtools.mechanics.own_rules import sheets
from gmtools.mechanics.own_rules.compiled import key_of
from gmtools.mechanics.own_rules.sheets import Actions, Events, Stats
from gmtools.problems import Findings, Problem
from gmtools.workbook.added_sheet import new_sheet
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.gm_cells import SHEETS, tables_in
from gmtools.workbook.memory_book import MemoryBook, MemoryGrid
from gmtools.workbook.new_book.content import Record, own_list
from gmtools.workbook.rule_packs import RULE_COLUMNS, Cells, RuleSet, listing, pack_named
from gmtools.workbook.settings import setting_row
from gmtools.workbook.sheet_names import among
from gmtools.workbook.sheets import rules as declared
from gmtools.workbook.sheets.panels import RULE_DESKS, PacksSheet
from gmtools.workbook.sheets.rules import Settings
from gmtools.workbook.table import Row, Table, Tables


def missing_sheets(host: Host) -> list[Edit]:
    """The sheets for rules, and their rows on Settings, that an older or adopted workbook lacks."""
    tables = GameTables(host)
    for table in (tables[sheet] for sheet in sheets.RULE_SHEETS):
        for column in () if table.exists else table.columns:
            table.set_cell(table.header_row, column, column.name)
    for setting in declared.SETTINGS:
        if setting.is_late and not tables.settings.has(setting):
            tables.settings.table.append_cells(setting_row(setting))
    return tables.edits()


def desk_sheets(host: Host, added: Mapping[str, str]) -> list[Edit]:
    """Adds Try, and lists the packs on Rule Packs. `added` is what came of each that was chosen."""
    tables = Tables(host, Findings())
    table, listed = tables[PacksSheet], set()
    for row in table.rows:
        pack = pack_named(row[PacksSheet.pack])
        listed.add(pack and pack.name)
        if result := added.get(row[PacksSheet.pack]):
            table.store(row, {PacksSheet.add: False, PacksSheet.result: result})
    for record in listing() if table.readable else ():
        if record[PacksSheet.pack.name] not in listed:
            table.append_cells({c: record[c.name] for c in table.columns if c.name in record})
    desks = (tables[sheet] for sheet in RULE_DESKS)
    new = [new_sheet(t.title, t.columns) for t in desks if not t.exists and not t.changes]
    return [*table.edits(), *new]


class RuleCopy:
    """The workbook has its sheets for rules by now."""

    def __init__(self, host: Host, rules: RuleSet) -> None:
        self._host, self._rules = host, rules
        self._book = GameBook(host, with_orders=False, lenient=True)
        self._tables, self._dictionary = self._book.tables, self._book.own_rules.dictionary
        self.added = Counter[str]()
        """How many there are of each kind of thing, such as a stat or a list."""
        self.passed_over = 0
        self.clashes: list[Problem] = []
        self.notes = list(rules.notes)
        self.origins: dict[str, str] = {}
        """What each new cell of a rule is, by its address."""
        self.edits: list[Edit] = []
        for sheet, columns in RULE_COLUMNS.items():
            self._add_rules(self._tables[sheet], columns, rules.rows[sheet])
        for (of, label), cells in rules.columns.items():
            self._add_column(of, label, cells)
        for title, grid in rules.lists.items():
            self._add_list(title, grid)
        self._add_money()
        self.edits += self._tables.edits()

    def _clash(self, where: str, what: str) -> None:
        message = f"your {what} differs from that of {self._rules.name}, and is kept as it is."
        self.clashes.append(Problem(where, message))

    def _is_new(self, new: Row, namesakes: Sequence[Row], columns: Iterable[Column[Any]]) -> bool:
        """If it is not, it is passed over or named as a clash."""
        ours = {column: _as_compared(new, column) for column in columns}
        alike = (row for row in namesakes if row.table.sheet is new.table.sheet)
        if any(all(_as_compared(row, c) == cell for c, cell in ours.items()) for row in alike):
            self.passed_over += 1
        elif namesakes:
            row, name = namesakes[0], namesakes[0].table.sheet.columns[0]
            self._clash(row.where(name), f"{name.name.lower()} {row.text(name)}")
        return not namesakes

    def _add_rules(
        self, table: Table, columns: Sequence[Column[Any]], records: Sequence[Record]
    ) -> None:
        """An action and an event cannot share a name, though stats of two kinds can."""
        kin = (Actions, Events) if table.sheet in (Actions, Events) else (table.sheet,)
        present = _by_name(row for sheet in kin for row in self._tables[sheet].rows)
        for record in records:
            new, noun = _unwritten(table.sheet, record), columns[0].name.lower()
            if not self._is_new(new, present.get(_name_of(new), ()), columns):
                continue
            number = table.append_cells({c: record[c.name] for c in columns if c.name in record})
            self.added[noun] += 1
            for column, place in table.positions.items():
                origin = f"{self._rules.name}, {noun} {new.text(columns[0])}, {column.name}"
                self.origins[table.address(number, place)] = origin
            if table.sheet is Stats:
                self._note_column_in_use(new[Stats.of], new[Stats.stat])

    def _note_column_in_use(self, of: Of, label: str) -> None:
        table = self._tables[SHEETS[of]] if of in SHEETS else None
        if table and (place := table.place_of(label)) and place in table.own_headers().values():
            message = f"your column {label} now holds the stat of that name, which rules change."
            self.notes.append(Problem(table.address(table.header_row, place), message))

    def _add_column(self, of: Of, label: str, cells: Mapping[str, Plain]) -> None:
        if of is Of.WORLD:
            return self._add_setting(label, cells.get(WORLD))
        table, index = self._tables[SHEETS[of]], self._dictionary.indexes[of]
        rows = self._book.nation_rows if of is Of.NATION else self._book.territory_rows
        wanted = {rows[name].number: x for n, x in cells.items() if (name := index.sole(n))}
        if (place := table.place_of(label)) and table.grid:
            if any(table.grid.value(row, place) != cell for row, cell in wanted.items()):
                self._clash(table.address(table.header_row, place), f"column {label}")
            return None
        column = table.own_column(label)
        for row, cell in wanted.items():
            table.set_cell(row, column, cell)
        self.added["column"] += 1
        if not wanted:
            where = table.address(table.header_row, table.position(column))
            self.notes.append(Problem(where, f"the new column {label} is yours to fill in."))
        return None

    def _add_setting(self, label: str, cell: Plain) -> None:
        table = self._tables[Settings]
        found = [row for row in table.rows if key_of(row[Settings.setting]) == key_of(label)]
        if not found:
            cells = (label, cell, declared.A_STAT)
            table.append_cells(dict(zip(Settings.columns, cells, strict=True)))
            self.added["setting"] += 1
        elif cell is not None and found[0].current(Settings.value) != cell:
            self._clash(found[0].where(Settings.value), f"setting {label}")

    def _add_list(self, title: str, cells: Cells) -> None:
        """A list of the game's with the same first header is that list, whatever its sheet."""
        records = _records_in(cells)
        known = self._dictionary.own_list(str(cells[1][1])) if records else None
        if known and key_of(known.name) == key_of(str(cells[1][1])):
            title = known.sheet
        found = among(self._host.sheet_names(), [title])
        if found is None and records is None:
            self.added["list"] += 1
            self.edits.append(AddSheet(title, {}, hidden=False))
            self.edits += (SetCell(title, r, c, x) for r in cells for c, x in cells[r].items())
        elif records and (found is None or (known and self._is_alone_on(known.sheet, found))):
            sheet = own_list(found or title, [dict.fromkeys(map(str, cells[1].values())), *records])
            self._extend_list(Tables(self._host, Findings())[sheet], records)
        elif found and self._host.read(found, 1, limits.ROWS_IN_A_LIST).filled != cells:
            self._clash(found, f"sheet {found}")

    def _is_alone_on(self, sheet: str, title: str) -> bool:
        grid = self._host.read(title, 1, limits.ROWS_IN_A_LIST)
        return sheet == title and len(list(tables_in(grid))) == 1

    def _extend_list(self, table: Table, records: Sequence[Record]) -> None:
        present, old = _by_name(table.rows), [c for c in table.columns if c in table.positions]
        fresh = [column for column in table.columns if column not in old]
        for record in records:
            new = _unwritten(table.sheet, record)
            namesakes = present.get(_name_of(new), [])
            if self._is_new(new, namesakes, old):
                table.append_cells({c: record[c.name] for c in table.columns if c.name in record})
                self.added["list row"] += table.exists
            for column in (c for c in fresh if namesakes and c.name in record):
                table.set_cell(namesakes[0].number, column, record[column.name])
        self.added["list"] += not table.exists
        self.added["column"] += len(fresh)
        self.edits += table.edits()

    def _add_money(self) -> None:
        """A Cost with no Paid In is in the game's money."""
        game, theirs, settings = self._book.game, self._rules.money, self._tables.settings
        if theirs and game.switches.has(System.OWN_MONEY) and settings.is_blank(declared.MONEY):
            settings.put(declared.MONEY, theirs)
            self.notes.append(Problem(settings.where(declared.MONEY), f"the money is {theirs}."))
        elif theirs and key_of(theirs) != key_of(game.own.money):
            message = (
                f"The money of {self._rules.name} is {theirs}. Here a Cost with no Paid In is paid"
                " in this game's money."
            )
            self.notes.append(Problem("", message))

    @property
    def summary(self) -> str:
        counts = [english.count(n, noun) for noun, n in self.added.items() if n]
        told = [f"From {self._rules.name}: added {english.join(counts) or 'nothing'}."]
        if self.passed_over:
            told.append(f"The game already had {english.count(self.passed_over, 'row')}.")
        if self.clashes:
            told.append(f"Where names clash ({len(self.clashes):,}), yours are kept.")
        return " ".join(told)


def _unwritten(sheet: type[Sheet], record: Record) -> Row:
    """A record as a row of that sheet, so that it is read as the GM's rows are."""
    headers = dict(enumerate((column.name for column in sheet.columns), 1))
    table = Tables(MemoryBook({sheet.title: {1: {**headers}}}), Findings())[sheet]
    return Row(table, MemoryGrid({2: {c: record.get(name) for c, name in headers.items()}}), 2)


def _name_of(row: Row) -> tuple[str, str]:
    sheet = row.table.sheet
    return key_of(row.text(sheet.columns[0])), row[Stats.of] if sheet is Stats else ""


def _by_name(rows: Iterable[Row]) -> dict[tuple[str, str], list[Row]]:
    found: dict[tuple[str, str], list[Row]] = {}
    for row in rows:
        found.setdefault(_name_of(row), []).append(row)
    return found


def _as_compared(row: Row, column: Column[Any]) -> object:
    """Spacing makes no difference to a rule, nor does the letter case of its name."""
    cell = row[column]
    if column is row.table.sheet.columns[0]:
        return key_of(text_of(cell))
    return [line.split() for line in cell.splitlines()] if isinstance(cell, str) else cell


def _records_in(cells: Cells) -> list[Record] | None:
    """None unless the sheet is one table that starts at A1, with a header of its own for each."""
    grid = MemoryGrid({number: {**row} for number, row in cells.items()})
    whole = Area.around((1, 1), *((row, column) for row in cells for column in cells[row]))
    headers = cells.get(1, {})
    names = {key_of(header) for header in headers.values() if isinstance(header, str)}
    if list(tables_in(grid)) != [whole] or len(names) != whole.right:
        return None
    return [{str(headers[c]): x for c, x in cells[row].items()} for row in sorted(cells)[1:]]
