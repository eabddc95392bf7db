"""Adds the columns and rows that the GM's own sheets lack. No cell of theirs is changed."""

from gmtools.cells import Edit, GrowTable, Host
from gmtools.problems import Findings, Problem
from gmtools.workbook.adopting import implied
from gmtools.workbook.adopting.matching import Match
from gmtools.workbook.adopting.plan import Plan
from gmtools.workbook.naming import spelling
from gmtools.workbook.sheets.rules import Settings
from gmtools.workbook.sheets.world import Blocs, Nations, Territories
from gmtools.workbook.state.binding import Tables
from gmtools.workbook.table import Table


class Completion:
    """What is wrong in the workbook is not reported here, but by a full reading afterwards."""

    def __init__(self, host: Host, plan: Plan) -> None:
        self._plan, self._tables = plan, Tables(host, Findings())
        self._tables.layout = plan.content.layout()
        self.notes: list[Problem] = []
        self.columns: dict[str, list[str]] = {}
        """The headers that are added, by sheet."""
        short = (Nations, Blocs, *plan.matches)
        self._opened = [self._tables.open(s, whole=s in short) for s in plan.content.sheets()]
        for table in self._opened:
            self._add_columns(table)
        self._add_rows()

    def edits(self) -> list[Edit]:
        """A table of the GM's that only gains columns keeps its rows."""
        longer = {t.title for t in self._opened if any(n >= t.first_free_row for n in t.changes)}
        return [
            edit._replace(last_row=0)
            if isinstance(edit, GrowTable) and edit.sheet not in longer
            else edit
            for edit in self._tables.edits()
        ]

    def _add_columns(self, table: Table) -> None:
        found = self._plan.matches.get(table.sheet)
        lacking = [column for column in table.columns if column not in table.positions]
        if lacking and table.readable:
            first = min([table.position(column) for column in lacking])
            labels = self._tables.naming.labels(table.sheet)
            if found and table.title not in self.columns:
                self._warn_of_a_gap(found, first)
            self.columns.setdefault(table.title, []).extend(labels.get(c, c.name) for c in lacking)

    def _warn_of_a_gap(self, found: Match, first_added: int) -> None:
        beside = range(min(found.positions.values()), first_added)
        if any(position not in found.grid.filled[found.row] for position in beside):
            message = (
                "the added columns stand apart from your table, beyond other things. Move them"
                " next to it, or a sort would leave them behind."
            )
            self.notes.append(Problem(found.title, message))

    def _add_rows(self) -> None:
        matches, tables = self._plan.matches, self._tables
        if Territories in matches:
            owners = matches[Territories].values(Territories.owner)
            self.notes += implied.add_nations(tables[Nations], owners.values())
        if Nations in matches and Blocs not in matches:
            blocs = {row[Nations.nation]: row[Nations.bloc] for row in tables[Nations].rows}
            self.notes += implied.add_blocs(tables[Blocs], blocs)
        if Settings in matches:
            self._add_settings(matches[Settings])

    def _add_settings(self, found: Match) -> None:
        table, theirs = (
            self._tables[Settings],
            set(map(spelling, found.values(Settings.setting).values())),
        )
        for record in self._plan.content.rows(Settings):
            if spelling(str(record[Settings.setting.name])) not in theirs:
                number = table.append({})
                for column in Settings.columns:
                    table.set_cell(number, column, record[column.name])
