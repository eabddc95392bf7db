"""Stops at a slip that would read as something else: a lost row or name, a note, a wrong Turn."""

from collections.abc import Callable, Mapping
from typing import Any

from gmtools import english
from gmtools.core.cell_kinds import Kind
from gmtools.core.columns import Column, Lookup, Sheet
from gmtools.core.game import Game, Standing
from gmtools.core.orders import Stage
from gmtools.core.rule_values import RULE_VALUES
from gmtools.mechanics.industry import IP
from gmtools.mechanics.ratio_combat import Reserves
from gmtools.mechanics.satisfaction import Satisfaction
from gmtools.names import fold, squeeze, tidy
from gmtools.posts.orders.vocabulary import Vocabulary
from gmtools.problems import Problem, Unreadable, quote
from gmtools.workbook import archive
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.history import states
from gmtools.workbook.history.hand_edits import in_words
from gmtools.workbook.history.states import UNKNOWN, HandEdit, Line, OldNames
from gmtools.workbook.rows import is_a_sentence
from gmtools.workbook.settings import rule_kind
from gmtools.workbook.sheets import rules as declared
from gmtools.workbook.sheets.logs import Archive
from gmtools.workbook.sheets.rules import RuleSheet, Settings
from gmtools.workbook.sheets.world import Nations, Orders, Territories
from gmtools.workbook.table import Row, Table

_SETTINGS = {
    squeeze(s.name): s.kind for s in declared.SETTINGS if s not in (declared.VERSION, declared.DATE)
}
_RULES = {squeeze(value.name): rule_kind(value) for value in RULE_VALUES}
_FIGURES: dict[type[Sheet], Column[Any]] = {
    IP: IP.bonus,
    Satisfaction: Satisfaction.satisfaction,
    Reserves: Reserves.reserves,
}
_NEVER_BLANK = (Satisfaction.title, declared.DEFCON.name)
"""Blank, these would read as their highest, which is not what clearing a cell suggests."""
_LONG_JUMP = 10


def check_settings(tables: GameTables) -> None:
    """A row that is gone from Settings or Rules would be read as the stock value."""
    _check_rows(tables, Settings, Settings.value, squeeze, _SETTINGS)
    _check_rows(tables, RuleSheet, RuleSheet.value, squeeze, _RULES)


def check_figures(tables: GameTables, names: Vocabulary) -> None:
    """The same for a nation's row on IP, Satisfaction or Reserves, while the nation is there."""

    def nation(text: str) -> str:
        return "".join(names.nations.named(text)[:1])

    for sheet, column in _FIGURES.items():
        if tables.layout.columns(sheet):
            kinds = dict.fromkeys(names.game.nations, column.kind)
            _check_rows(tables, sheet, column, nation, kinds)


def _check_rows(
    tables: GameTables,
    sheet: type[Sheet],
    column: Column[Any],
    key_of: Callable[[str], str],
    kinds: Mapping[str, Kind[Any]],
) -> None:
    """`kinds` has the kind of figure in each row that must not be lost, by its key."""
    table = tables[sheet]
    name = states.typed_columns(table)[0]
    present = {key_of(states.kept(row.current(name))): row for row in table.rows}
    # A row whose name is mistyped is reported as such.
    mistyped = any(
        problem.where.startswith(f"{table.title}!") for problem in table.findings.problems
    )
    for line in states.lines_in(tables.last_state, table.sheet.title) if table.readable else ():
        key, text = key_of(line[name.name]), line.get(column.name, "")
        row, label = present.get(key), line[name.name]
        is_cleared = (
            row and not row.is_filled(column) and {table.sheet.title, label} & {*_NEVER_BLANK}
        )
        kind = None if (row and not is_cleared) or mistyped else kinds.get(key)
        if kind is None or _is_as_blank(text, kind):
            continue
        is_told = not text.startswith(UNKNOWN) and label not in declared.DICE_NAMES
        if row:
            held = f" It was {in_words(text)}." if is_told else ""
            row.problem(column, f"this cell is blank. Type its figure.{held}")
        else:
            held = f", with {column.name} {in_words(text)}" if is_told else ""
            table.findings.problem(
                table.title, f"the row for {label} is gone. Type it in again{held}."
            )


def _is_as_blank(text: str, kind: Kind[Any]) -> bool:
    try:
        is_blank = not tidy(text) or kind.says_nothing(text)
        return is_blank or (text[0] != UNKNOWN and kind.read(text) == kind.blank)
    except Unreadable:
        return False


def removed_rows(typed: Mapping[Table, list[HandEdit]]) -> list[Problem]:
    """A fleet, a war or the like goes with its row. That is the GM's edit, and the GM is told."""
    found = []
    for table, edits in typed.items():
        if table.sheet not in (*_FIGURES, Settings, RuleSheet):
            names = [states.name_of(table, edit.was or {}) for edit in edits if edit.now is None]
            if names:
                few = "; ".join(english.shortened(names, 5))
                rows = english.count(len(names), "row")
                found.append(
                    Problem(table.title, f"you removed {rows}, now out of the game: {few}.")
                )
    return found


def check_turn(tables: GameTables) -> None:
    """A turn that is resolved is never played on top of itself, nor a half-done one left behind."""
    last = archive.last_stage(tables.open(Archive, whole=False))
    settings, undone = tables.settings, tables.journal.notes.undone
    if last is None and (entry := tables.journal.last) and entry.stages:
        last = entry.turn, entry.stages[-1]
    if settings.is_blank(declared.TURN) and settings.has(declared.TURN):
        due = last[0] + (last[1] is Stage.EXPANSION) if last else last_setting(tables, "Turn")
        if due not in ("", "1"):
            message = f"the Turn is blank. Type {due}, the turn that is to be resolved next."
            tables.findings.problem(settings.where(declared.TURN), message)
        return
    if last is None or not settings.has(declared.TURN):
        return
    (turn, stage), typed = last, settings[declared.TURN]
    due = turn + (stage is Stage.EXPANSION)
    if typed == due:
        return
    rows = [r for r in tables[Orders].rows if r.text(Orders.turn) == str(typed)]
    is_played = any(row.saved(Orders.status) for row in rows)
    if typed < due and has_changed(tables, declared.GAME) and not is_played:
        return  # A new game, which is asked for a Dice Secret of its own.
    if typed < due:
        why = f"turn {typed} is resolved already. To play it again, use Correct or Undo"
    elif due == turn:
        why = f"turn {turn} is resolved only as far as its {stage} stage"
    elif undone:
        why = f"turn {due} was undone, and is yet to be resolved again"
    elif typed >= due + _LONG_JUMP and not rows:
        why = f"this skips {typed - due:,} turns. If you mean to, give an order the Turn {typed}"
    else:
        return
    tables.findings.problem(settings.where(declared.TURN), f"{why}. Type {due} here again.")


def last_setting(tables: GameTables, name: str) -> str | None:
    """What a setting's cell held in the last state. None if that is not on record."""
    return states.settings_in(tables.last_state).get(squeeze(name))


def has_changed(tables: GameTables, setting: Any) -> bool:
    """Whether the GM has changed a setting since the last resolve, as far as is known."""
    return last_setting(tables, setting.name) not in (None, tables.settings[setting])


def explain_unknown_nations(tables: GameTables, game: Game, old_names: OldNames) -> None:
    """Say what became of a name, or what a cell held, in place of a guess by spelling."""
    key = Nations.nation.name
    former = {fold(line[key]) for line in states.lines_in(tables.last_state, Nations.title)}
    problems, told = tables.findings.problems, set[str]()
    for table in (table for table in tables if table.unknown_nations):
        was: dict[int, Line | None] = {}
        if table.sheet in states.WATCHED:
            edits = [edit for edit, _ in states.since(table, tables.last_state, old_names)]
            gone = [edit.was for edit in edits if edit.now is None]
            # A short row is past knowing once its name changes, unless it alone has gone.
            was = {edit.number: edit.was or (gone[0] if len(gone) == 1 else None) for edit in edits}
        for row, column, text, problem in table.unknown_nations:
            before = (was.get(row.number) or {}).get(column.name, "")
            if fold(text) in former:
                advice = (
                    "Its row on Nations is gone or renamed. If you renamed it, add this name to"
                    " its Aliases. To put a nation out, keep its row and set its Status."
                )
            elif before in game.nations:
                advice = (
                    f"Did you mean {before}? This cell said so. To rename it, do so on Nations."
                )
            else:
                continue
            again = fold(text) in told and fold(text) in former
            at, better = problems.index(problem), f"no nation {quote(text)}. {advice}"
            problems[at : at + 1] = [] if again else [Problem(problem.where, better)]
            told.add(fold(text))


_AS_A_NOTE = 'If it is a note or a total, start this cell with "Note:".'


def check(
    tables: GameTables, game: Game, nations: Mapping[str, Row], lands: Mapping[str, Row]
) -> None:
    """Only one that nothing else in the game refers to, and that no turn has been played with."""
    holdings = game.holdings()
    bare = {name for name, row in nations.items() if not holdings[name] and _has_only_a_name(row)}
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
            is_a_sentence(name) or _is_a_total(row, lands)
        ):
            advice = f"If it is one, give it Borders or an Owner. {_AS_A_NOTE}"
            row.problem(
                Territories.territory, f"{quote(name)} does not look like a territory. {advice}"
            )


def _never_played(tables: GameTables, sheet: type[Sheet], rows: Mapping[str, Row]) -> list[str]:
    lines = states.lines_in(tables.last_state, sheet.title) if tables.journal.has_resolves else []
    played = {fold(line[sheet.columns[0].name]) for line in lines}
    return [name for name in rows if fold(name) not in played]


def _has_only_a_name(row: Row) -> bool:
    """Or figures too, as a total has."""
    others = (c for c in states.typed_columns(row.table) if c is not Nations.nation)
    return not any(isinstance(row.current(column), str) for column in others)


def _is_no_nation(row: Row, rows: Mapping[str, Row]) -> bool:
    if player := row[Nations.player]:
        return is_a_sentence(player) and " " in player
    return is_a_sentence(row[Nations.nation]) or _is_a_total(row, rows)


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
