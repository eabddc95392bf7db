"""Warns of cells that can be read, but most likely not as the GM meant them."""

from collections.abc import Iterator

from gmtools.core.columns import Sheet
from gmtools.core.game import Game
from gmtools.mechanics.blocs import Blocs
from gmtools.mechanics.dice_combat import UnitTypes
from gmtools.mechanics.diplomacy import NamedTreaties
from gmtools.mechanics.industry import IP, shown_income
from gmtools.mechanics.industry.income_and_shipyards import income
from gmtools.mechanics.own_rules.sheets import Actions, Events, Projects, Stats, Votes
from gmtools.mechanics.ratio_combat import Catalogue
from gmtools.problems import Problem, quote
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.history import states
from gmtools.workbook.rows import is_a_heading, is_a_sentence
from gmtools.workbook.sheets.panels import MessagesSheet, NewsSheet
from gmtools.workbook.sheets.world import Territories

_NEED_MORE: tuple[type[Sheet], ...] = (UnitTypes, Catalogue, Actions, Events)
"""A row of these is of no use with only a name."""
_SHORT_NAMES: tuple[type[Sheet], ...] = (Territories, Blocs, Stats)
_LONG_NAMES: tuple[type[Sheet], ...] = (NamedTreaties, Votes, Projects)
_LONGEST_ACRONYM, _FURTHEST_TURN = 5, 200


def lone_names(tables: GameTables, game: Game) -> Iterator[Problem]:
    """A title or a note becomes a unit, a stat or the like. It is told until a turn is played."""
    is_mapped = 2 * sum(bool(t.borders) for t in game.territories.values()) > len(game.territories)
    in_use = {t.name for t in game.territories.values() if t.borders}
    in_use |= {nation.bloc for nation in game.nations.values()}
    for sheet in (*_NEED_MORE, *_SHORT_NAMES, *_LONG_NAMES):
        table, key = tables[sheet], sheet.columns[0]
        places = set(table.positions.values())
        filled = table.grid.filled if table.grid else {}
        for row in table.rows:
            name = row[key]
            if name in in_use or len(places.intersection(filled.get(row.number, ()))) != 1:
                continue
            is_a_title = is_a_heading(name) or (name.isupper() and len(name) > _LONGEST_ACRONYM)
            is_a_note = sheet in _SHORT_NAMES and is_a_sentence(name)
            is_idle = sheet in _NEED_MORE or (sheet is Territories and is_mapped)
            if (
                name
                and (is_a_title or is_a_note or is_idle)
                and not _was_played(tables, sheet, name)
            ):
                yield Problem(
                    row.where(key),
                    f"{quote(name)} has only a name, and is read as one of the {sheet.title}. If"
                    " it is a title or a note, move it to a column of your own.",
                )


def _was_played(tables: GameTables, sheet: type[Sheet], name: str) -> bool:
    rows = tables.last_state.get(sheet.title, ()) if tables.journal.has_resolves else ()
    return any(row[0] == name for row in rows)


def typed_incomes(tables: GameTables, game: Game) -> Iterator[Problem]:
    """Income on IP is only shown. If it is wrong while nothing has changed, it was typed over."""
    table, holdings = tables[IP], game.holdings()
    for row in table.rows:
        nation, saved = game.nations.get(row[IP.nation]), row.saved(IP.income)
        if not nation or saved in (None, income(game, nation, holdings[nation.name])):
            continue
        due = int(shown_income(game, nation, holdings[nation.name]))
        if isinstance(saved, int) and saved != due:
            if not any(states.edits_since(tables, tables.last_state, {}).values()):
                yield Problem(
                    row.where(IP.income),
                    f"gmtools fills in this cell, and {nation.name} will get {due:,}. To change"
                    f" that by {saved - due:+,}, set its Bonus to {nation.bonus + saved - due:,}.",
                )
            return


def far_turns(tables: GameTables, turn: int) -> Iterator[Problem]:
    """A year under Turn would keep news or an answer waiting for ever."""
    for sheet in (NewsSheet, MessagesSheet):
        for row in tables.apart(sheet).rows:
            typed = row.text(sheet.turn)
            if typed.isdecimal() and int(typed) > turn + _FURTHEST_TURN:
                message = f"this waits for turn {typed}. For the turn at hand, leave it blank."
                yield Problem(row.where(sheet.turn), message)
