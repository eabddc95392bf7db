"""A table of nations or territories from a CSV file, and how its rows are entered in a game."""

import re
from collections.abc import Mapping
from itertools import product
from typing import Any, NamedTuple

from gmtools import english, limits
from gmtools.cells import Edit, Host, Plain
from gmtools.core.cell_kinds import NUMERIC, PROSE, Kind, Typed, fit
from gmtools.core.columns import Column, Lookup, Role, Values
from gmtools.mechanics.blocs import Blocs, BlocsOnNations
from gmtools.names import fold, squeeze, tidy
from gmtools.problems import Findings, InputError, Problem, Unreadable, quote
from gmtools.workbook.adoption import game_so_far, matches, missing_columns, stray_rows, usual_names
from gmtools.workbook.adoption.find_tables import Side
from gmtools.workbook.adoption.game_so_far import index_of
from gmtools.workbook.adoption.matches import (
    CORE,
    GUESTS,
    Match,
    Taken,
    likelihood,
    spellings_of,
    unmet,
)
from gmtools.workbook.adoption.recogniser import guest_of
from gmtools.workbook.adoption.usual_names import read_wishes
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.memory_book import MemoryGrid
from gmtools.workbook.new_book.content import Content
from gmtools.workbook.sheet_names import key, spelling
from gmtools.workbook.sheets.world import Nations, Territories
from gmtools.workbook.table import Row, Table, Tables

_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d{1,2}|\.\d{4,9}|,\d{1,2})?")


class _AsTyped(Kind[Plain]):
    """For a column that gmtools only carries across."""

    blank = None

    def read(self, value: Typed) -> Plain:
        if isinstance(value, str) and (number := _PLAIN_NUMBER.fullmatch(value.strip())):
            return float(number[0].replace(",", ".")) if number[2] else int(value)
        return fit(PROSE.read(value)) if isinstance(value, str) else value

    def write(self, value: Plain) -> Plain:
        return value


def misfits(tables: Tables, found: Match) -> list[Column[Any]]:
    """The columns that only share a name with ours, to judge by what is in them."""
    places = index_of(tables, Territories)

    def reads(column: Column[Any], text: str) -> bool:
        if column.lookup is Lookup.TERRITORIES and tables[Territories].rows:
            return bool(places.named(text))
        try:
            column.kind.read(text)
        except Unreadable:
            return False
        return True

    def fits(column: Column[Any]) -> bool:
        texts = found.values(column).values()
        if isinstance(column.kind, NUMERIC):  # A figure that cannot be read stops the import.
            return 2 * sum(bool(re.search(r"\d", text)) for text in texts) >= len(texts)
        slips = len(texts) // 2 if usual_names.is_usual(found.sheet, column) else 0
        return sum(not reads(column, text) for text in texts) <= slips

    return [
        column for column in found.positions if column.role is not Role.KEY and not fits(column)
    ]


def _line(found: Match, number: int) -> str:
    return f"column {number}" if found.view.layout.across else f"line {number}"


class Merger:
    """Problems name the file's lines, and go to `findings`."""

    def __init__(self, tables: Tables, found: Match, findings: Findings) -> None:
        self._tables, self._found, self._findings = tables, found, findings
        self._index = index_of(tables, Nations if found.sheet is Nations else Territories)
        self._names = self._read_names()
        self.added = self.updated = 0

    def _problem(self, line: int, message: str) -> None:
        self._findings.problem(_line(self._found, line), message)

    def _read_names(self) -> dict[int, str]:
        found, key = self._found, self._found.keys[0]
        typed, names, lines = found.values(key), {}, dict[str, int]()
        for line in found.rows:
            text = typed.get(line, "")
            name = names[line] = self._index.sole(text) or text
            if not text:
                message = f"this row has no {found.label(key)}. Fill it in, or remove it."
                self._problem(line, message)
            elif (first := lines.setdefault(fold(name), line)) != line:
                self._problem(
                    line, f"{name} is also on {_line(found, first)}. Keep one of the two."
                )
            elif max(found.view.sheet_grid.filled[line]) > max(
                found.view.sheet_grid.filled[found.row]
            ):
                message = "more values than headers. Put quotation marks around any list."
                self._problem(line, message)
        return names

    def merge(self, found: Match, extras: dict[int, str]) -> None:
        """`found` is the table as one of our sheets, and `extras` its other columns' headers."""
        table, key = self._tables[found.sheet], found.keys[0]
        positions = {
            c: p for c, p in found.positions.items() if c in table.columns and c is not key
        }
        positions |= {self._own_column(table, header): p for p, header in extras.items()}
        cells = {column: found.cells(position) for column, position in positions.items()}
        rows = {fold(row[key]): row for row in table.rows}
        for line, name in self._names.items():
            typed = {c: by_line[line] for c, by_line in cells.items() if line in by_line}
            values = self._read(line, typed)
            row = rows.get(fold(name))
            if found is self._found:
                self._count(row, values)
            table.store(row, values if row else {key: name, **values})

    def _count(self, row: Row | None, values: Values) -> None:
        self.added += row is None
        self.updated += row is not None and any(row[c] != value for c, value in values.items())

    def _read(self, line: int, typed: dict[Column[Any], Typed]) -> Values:
        values = {}
        for column, value in typed.items():
            try:
                values[column] = column.kind.read(value)
            except Unreadable as error:
                self._problem(line, f"{column.name}: {error}")
        return values

    def _own_column(self, table: Table, header: str) -> Column[Plain]:
        """The column of that name on the sheet, which is added unless it is the GM's already."""
        texts = table.grid.filled[table.header_row].items() if table.grid else ()
        there = {spelling(text): position for position, text in texts if isinstance(text, str)}
        ours = (spelling(name) for c in table.sheet.columns for name in (c.name, *c.aliases))
        taken = {table.positions.get(column, 0) for column in table.sheet.columns}
        if spelling(header) in ours or there.get(spelling(header)) in taken:
            header = f"{header} (imported)"
        column = Column(header, _AsTyped(), "")
        table.columns += (column,)
        if position := there.get(spelling(header)):
            table.positions[column] = position
        return column

    def add_implied_rows(self) -> list[Problem]:
        found, tables = self._found, self._tables
        if found.sheet is Territories:
            return missing_columns.add_nations(
                tables[Nations], found.values(Territories.owner).values()
            )
        blocs = found.values(BlocsOnNations.bloc)
        by_nation = {name: blocs.get(line, "") for line, name in self._names.items()}
        return missing_columns.add_blocs(tables[Blocs], by_nation)


MOST_LINES = 5 * limits.TERRITORIES


class CsvEntry(NamedTuple):
    summary: str
    taken: tuple[Taken, ...]
    edits: list[Edit]
    notes: list[Problem]


class CsvTable:
    """`rows` are by line. With no `sheet`, the file's name and columns tell which it is."""

    def __init__(
        self,
        name: str,
        rows: Mapping[int, list[str]],
        sheet: str | None,
        mapping: Mapping[str, str],
    ) -> None:
        filled = ((n, {c: v for c, v in enumerate(row, 1) if tidy(v)}) for n, row in rows.items())
        self._grid = MemoryGrid({number: dict(cells) for number, cells in filled if cells})
        sheets = [s for s in CORE if sheet is None or squeeze(sheet) == squeeze(s.title)]
        if not sheets:
            raise InputError(
                f"No sheet {quote(sheet or '')} to import to. Use Nations or Territories."
            )
        self._wishes = read_wishes(mapping, [s.title for s in (*sheets, *GUESTS)])
        sides = [Side(name, self._grid, across) for across in (False, True)]
        rivals = [
            table
            for side, sheet_ in product(sides, sheets)
            for table in side.tables(sheet_, spellings_of(sheet_, self._wishes))
        ]
        if not rivals:
            keys = english.join((s.columns[0].name for s in sheets), "or")
            advice = f'Add one, or name the column: --map "{sheets[0].columns[0].name}=HEADER".'
            raise InputError(f"The file has no header row with a {keys} column. {advice}")
        self._found = stray_rows.without_strays(max(rivals, key=likelihood))
        self._check()

    def _check(self) -> None:
        found = self._found
        if problems := unmet(found, self._wishes) + matches.excess(found):
            raise InputError(problems)
        spelt = list(map(spelling, found.texts.values()))
        if twice := next((t for t in found.texts.values() if spelt.count(spelling(t)) > 1), None):
            message = f"two columns are called {quote(twice)}. Rename one."
            raise InputError([Problem(_line(found, found.row), message)])

    def new_game(self, preset: str, game: str) -> Content:
        found = self._found
        content = game_so_far.starting_content(preset, game, self._matches, {found.sheet})
        game_so_far.take_turn(content, self._matches, {found.title: self._grid})
        return content

    @property
    def _matches(self) -> matches.Matches:
        return {self._found.sheet: self._found}

    def settle_land(self, host: Host) -> list[Problem]:
        """In a game that was started from the file, once its rows are entered."""
        tables = GameTables(host)
        land = game_so_far.Land(tables, self._matches)
        host.apply(tables.edits())
        return land.notes

    def _guests(self, tables: Tables) -> list[Match]:
        """A column of morale, say, which belongs on another sheet."""
        sheets = [s for s in GUESTS if self._found.sheet is Nations and tables[s].columns]
        return [g for sheet in sheets if (g := guest_of(self._found, sheet, self._wishes))]

    def _left_out(self) -> list[Problem]:
        """What the file holds besides the table."""
        view = self._found.view
        notes = [Problem("", note.message) for note in stray_rows.told(self._found)]
        beside = [
            p for p in view.sheet_grid.filled.get(view.head.row, ()) if p not in view.head.span
        ]
        what = f"The file holds more than the table of {self._found.sheet.title}"
        if view.layout.ends_at:
            notes.append(
                Problem(_line(self._found, view.end), f"{what}, and is not read from here on.")
            )
        elif beside:
            notes.append(
                Problem(
                    _line(self._found, view.head.row),
                    f"{what}, and what is beside that is not read.",
                )
            )
        return notes

    def enter(self, host: Host) -> CsvEntry:
        """Raises InputError with every problem in the file."""
        tables = GameTables(host)
        main, findings, notes = self._found, Findings(), self._left_out()
        title = tables[main.sheet].title
        tables.findings.stop_on_problems()
        parts = [main, *self._guests(tables)]
        for part in parts:
            notes += self._set_aside(part, tables)
        used = {position for part in parts for position in part.positions.values()}
        merger = Merger(tables, main, findings)
        merger.merge(main, {p: text for p, text in main.texts.items() if p not in used})
        for guest in (part for part in parts[1:] if len(part.positions) > 1):
            merger.merge(guest, {})
        findings.stop_on_problems()
        notes += merger.add_implied_rows()
        added = english.some(merger.added, "row")
        summary = f"{title}: {added} added and {merger.updated:,} changed."
        return CsvEntry(
            summary, tuple(p.taken(tables.layout) for p in parts), tables.edits(), notes
        )

    def _set_aside(self, part: Match, tables: Tables) -> list[Problem]:
        """A column that the game cannot use comes along as one of the GM's own."""
        in_play = tables[part.sheet].columns
        unfit = [
            c for c in misfits(tables, part) if key(part.sheet.title, c.name) not in self._wishes
        ]
        notes = [
            Problem(
                _line(part, part.row),
                f"{quote(part.label(column))} does not read as {column.name}, and is kept"
                f' as your own. To use it anyway: --map "{column.name}={part.label(column)}".',
            )
            for column in unfit
            if column in in_play
        ]
        part.positions = {
            c: p for c, p in part.positions.items() if c in in_play and c not in unfit
        }
        return notes
