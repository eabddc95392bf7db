"""Asks about a new row on Nations or Territories that may be a note or a total."""

import re
from collections.abc import Mapping

from gmtools.core.game import Game, Standing
from gmtools.names import fold
from gmtools.problems import quote
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.history import states
from gmtools.workbook.row import Row
from gmtools.workbook.schema import Lookup, Sheet
from gmtools.workbook.sheets.world import Nations, Territories

_PROSE = re.compile(r"(\S+ ){3,}\S+|.*[:!?].*|.*\w{4}\.|\W+( .*)?|\(.*\)")
_AS_A_NOTE = 'If it is a note or a total, start this cell with "Note:".'


def check(
    tables: GameTables, game: Game, nations: Mapping[str, Row], lands: Mapping[str, Row]
) -> None:
    """Only one that nothing else in the game refers to, and that no turn has been played with."""
    holdings = game.holdings()
    bare = {name for name, row in nations.items() if not holdings[name] and not row[Nations.player]}
    # A game may begin as a list of names, and a nation may be named after its land.
    odd = bare - lands.keys() if 2 * len(bare) < len(nations) else set()
    for name in _never_played(tables, Nations, nations):
        nation, row = game.nations[name], nations[name]
        if nation.standing is not Standing.NEW or holdings[name] or nation.claims:
            continue
        if (name in odd or _is_no_nation(row, nations)) and not _is_referred_to(tables, name):
            advice = f"If it is one, give it Claims or land. {_AS_A_NOTE}"
            row.problem(Nations.nation, f"{quote(name)} does not look like a nation. {advice}")
    for name in _never_played(tables, Territories, lands):
        land, row = game.territories[name], lands[name]
        if not (land.borders or land.owner or land.is_sea) and (
            _PROSE.fullmatch(name) or _is_a_total(row, lands)
        ):
            advice = f"If it is one, give it Borders or an Owner. {_AS_A_NOTE}"
            row.problem(
                Territories.territory, f"{quote(name)} does not look like a territory. {advice}"
            )


def _never_played(tables: GameTables, sheet: type[Sheet], rows: Mapping[str, Row]) -> list[str]:
    lines = states.lines_in(tables.last_state, sheet.title) if tables.journal.has_resolves else []
    played = {fold(line[sheet.columns[0].name]) for line in lines}
    return [name for name in rows if fold(name) not in played]


def _is_no_nation(row: Row, rows: Mapping[str, Row]) -> bool:
    if player := row[Nations.player]:
        return bool(_PROSE.fullmatch(player)) and " " in player
    return bool(_PROSE.fullmatch(row[Nations.nation])) or _is_a_total(row, rows)


def _is_a_total(row: Row, rows: Mapping[str, Row]) -> bool:
    for column in row.table.columns:
        if isinstance(total := row.current(column), int | float) and total:
            others = (other.current(column) for other in rows.values() if other is not row)
            figures = [figure for figure in others if isinstance(figure, int | float) and figure]
            if len(figures) > 1 and abs(sum(figures) - total) < 0.01:
                return True
    return False


def _is_referred_to(tables: GameTables, nation: str) -> bool:
    return any(
        fold(states.kept(row.current(column))) == fold(nation)
        for table in tables
        for column in table.columns
        if column.lookup is Lookup.NATIONS
        for row in table.rows
    )
