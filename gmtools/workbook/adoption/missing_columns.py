"""Adds the columns that the GM's sheets lack, and the rows that theirs imply."""

from collections.abc import Iterable, Mapping
from itertools import takewhile

from gmtools import english
from gmtools.cells import Edit, Host, SetCell, address
from gmtools.core.columns import Role
from gmtools.mechanics.blocs import Blocs, BlocsOnNations
from gmtools.names import fold, squeeze
from gmtools.problems import Findings, Problem
from gmtools.workbook.adoption.matches import GUESTS, Match
from gmtools.workbook.adoption.plan import AdoptionPlan, is_needed
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.sheet_names import spelling
from gmtools.workbook.sheets.rules import Settings
from gmtools.workbook.sheets.world import Nations, Orders, Territories
from gmtools.workbook.table import Table, Tables

_NOBODY = {"", "none", "nobody", "neutral", "unclaimed", "npc", "nonaligned", "unaligned"}


def add_nations(table: Table, owners: Iterable[str]) -> list[Problem]:
    """Only to an empty sheet. Once there are nations, an unknown owner is more likely a slip."""
    if table.rows:
        return []
    names: dict[str, str] = {}
    for owner in owners:
        if squeeze(owner) not in _NOBODY:
            names.setdefault(fold(owner), owner)
    for name in names.values():
        table.append({Nations.nation: name})
    message = f"the territories' owners were entered as {english.count(len(names), 'nation')}."
    return [Problem(table.title, message)] if names else []


def add_blocs(table: Table, blocs: Mapping[str, str]) -> list[Problem]:
    """`blocs` is by nation. A bloc must have a leader, and gets its first member."""
    if not table.columns:
        return []
    known = {fold(name) for row in table.rows for name in (row[Blocs.bloc], *row[Blocs.aliases])}
    notes = []
    for nation, bloc in blocs.items():
        if fold(bloc) not in known and squeeze(bloc) not in _NOBODY:
            known.add(fold(bloc))
            table.append({Blocs.bloc: bloc, Blocs.leader: nation})
            message = f"{bloc} was entered with {nation}, its first member, as its Leader."
            notes.append(Problem(table.title, message))
    return notes


_WIDEST_MERGE = 60


class Completion:
    """What is wrong in the workbook is not reported here, but by a full reading afterwards."""

    def __init__(self, host: Host, plan: AdoptionPlan, is_game: bool) -> None:
        """A game remembers its columns, so that one which is lost is not put back empty."""
        self._plan, self._tables = plan, GameTables(host) if is_game else Tables(host, Findings())
        self._tables.layout = plan.content.layout()
        self.notes: list[Problem] = []
        self.columns: dict[str, list[str]] = {}
        """The headers that are added, by sheet."""
        short = (Nations, Blocs, *plan.matches)
        for sheet in plan.content.sheets():
            self._add_columns(self._tables.open(sheet, whole=sheet in short))
        self._add_rows()

    def edits(self) -> list[Edit]:
        return self._tables.edits()

    def _add_columns(self, table: Table) -> None:
        lacking = [c for c in table.columns if c not in table.positions and c not in table.lost]
        if table.view and not table.view.annex:
            lacking = list(filter(is_needed, lacking))
        if found := self._plan.matches.get(table.sheet):
            self._warn_of_blanks(found, table)
        if not lacking or not table.readable:
            return
        if table.view and not table.view.annex:
            self._pass_merged_header(table, table.view.last_column)
        labels = self._tables.naming.labels(table.sheet)
        for column in lacking:
            table.position(column)
            added = self.columns.setdefault(table.where_kept(column), [])
            added.append(labels.get(column, column.name))

    def _warn_of_blanks(self, found: Match, table: Table) -> None:
        """A nation can do without a capital or armies, but not a map without borders."""
        needed = [c for c in table.columns if c.role is Role.NEEDED and c not in found.positions]
        if needed and found.sheet not in (Nations, Orders, *GUESTS):
            names = english.join(column.name for column in needed)
            title = table.where_kept(needed[0])
            message = f"no column was found for {names}. Fill in what is added on {title}."
            self.notes.append(Problem(found.title, message))

    def _pass_merged_header(self, table: Table, last: int) -> None:
        probes = [
            SetCell(table.title, table.header_row, last + n, None) for n in range(1, _WIDEST_MERGE)
        ]
        merged = {problem.where for problem in self._tables.host.obstacles(probes)}
        for _ in takewhile(lambda probe: address(*probe[:3]) in merged, probes):
            table.skip_column()

    def _add_rows(self) -> None:
        matches, tables = self._plan.matches, self._tables
        if Territories in matches:
            owners = matches[Territories].values(Territories.owner)
            self.notes += add_nations(tables[Nations], owners.values())
        if Nations in matches and Blocs not in matches:
            blocs = {row[Nations.nation]: row[BlocsOnNations.bloc] for row in tables[Nations].rows}
            self.notes += add_blocs(tables[Blocs], blocs)
        if Settings in matches:
            self._add_settings(matches[Settings])

    def _add_settings(self, found: Match) -> None:
        theirs = set(map(spelling, found.values(Settings.setting).values()))
        for record in self._plan.content.rows(Settings):
            if spelling(str(record[Settings.setting.name])) not in theirs:
                self._tables[Settings].append_cells({c: record[c.name] for c in Settings.columns})
