"""A table of nations or territories that was read from a CSV file."""

from collections.abc import Mapping
from typing import NamedTuple

from gmtools import english, limits
from gmtools.cells import Edit, Host
from gmtools.names import squeeze, tidy
from gmtools.problems import Findings, InputError, Problem, quote
from gmtools.workbook.adopting import crowding, starting
from gmtools.workbook.adopting.matching import Match, Taken, match, unmet
from gmtools.workbook.adopting.merging import Merger, misfits
from gmtools.workbook.adopting.recognising import CORE, GUESTS, likelihood
from gmtools.workbook.adopting.wishes import read_wishes
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.making.content import Content
from gmtools.workbook.naming import key, spelling
from gmtools.workbook.overlay import MemoryGrid
from gmtools.workbook.sheets.world import Nations
from gmtools.workbook.state.binding import Tables

MOST_LINES = 5 * limits.TERRITORIES


class Entry(NamedTuple):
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
        found = (match(s, name, self._grid, self._wishes) for s in sheets)
        rivals = [table for table in found if table and table.has_keys]
        if not rivals:
            keys = english.join((s.columns[0].name for s in sheets), "or")
            advice = f'Add one, or name the column: --map "{sheets[0].columns[0].name}=HEADER".'
            raise InputError(f"The file has no header row with a {keys} column. {advice}")
        self._found = max(rivals, key=likelihood)
        self._check()

    def _check(self) -> None:
        found = self._found
        if problems := unmet(found, self._wishes) + crowding.excess(found):
            raise InputError(problems)
        spelt = list(map(spelling, found.texts.values()))
        if twice := next((t for t in found.texts.values() if spelt.count(spelling(t)) > 1), None):
            message = f"two columns are called {quote(twice)}. Rename one."
            raise InputError([Problem(f"line {found.row}", message)])

    def new_game(self, preset: str, game: str) -> Content:
        found = self._found
        return starting.starting_content(preset, game, {found.sheet: found}, {found.sheet})

    def _guests(self, tables: Tables) -> list[Match]:
        """A column of morale, say, which belongs on another sheet."""
        sheets = [s for s in GUESTS if self._found.sheet is Nations and tables[s].columns]
        guests = []
        for sheet in sheets:
            names = {key(sheet.title, Nations.nation.name): self._found.label(Nations.nation)}
            guest = match(sheet, self._found.title, self._grid, {**self._wishes, **names})
            if guest and guest.has_keys and len(guest.positions) > 1:
                guests.append(guest)
        return guests

    def enter(self, host: Host) -> Entry:
        """Raises InputError with every problem in the file."""
        tables = GameTables(host)
        main, findings, notes = self._found, Findings(), []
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
        return Entry(summary, tuple(p.taken(tables.layout) for p in parts), tables.edits(), notes)

    def _set_aside(self, part: Match, tables: Tables) -> list[Problem]:
        """A column that the game cannot use comes along as one of the GM's own."""
        in_play = tables[part.sheet].columns
        unfit = [
            c for c in misfits(tables, part) if key(part.sheet.title, c.name) not in self._wishes
        ]
        notes = [
            Problem(
                f"line {part.row}",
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
