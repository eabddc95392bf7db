"""Commitment and luck: what a GM can post, apart from updates, so that the dice are trusted."""

from gmtools.actions.books import Book, OpenBook
from gmtools.actions.dice_secrets import dice_secrets
from gmtools.actions.past import finished_turn, finished_turns
from gmtools.core.dice import commitment_to, next_fresh, turn_key
from gmtools.problems import InputError
from gmtools.reports.dice.lines import Commitment
from gmtools.reports.dice.luck import LUCK_COLUMNS, luck_rows
from gmtools.reports.series import later_names
from gmtools.workbook import hand_renames, losses
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.sheets.rules import TURN


def commitment(book: Book) -> str:
    """The line to post before orders close on a turn that no update has committed to.

    After an undo a second line follows, for the key on which new and changed orders will roll.
    """
    opened = OpenBook(book)
    tables = GameTables(opened.host)
    losses.check_turn(tables)
    tables.findings.stop_on_problems()
    turn, secret = tables.settings[TURN], dice_secrets(tables, opened.origin).now
    lines = str(Commitment(turn, commitment_to(turn_key(secret, turn)))), fresh_commitment(tables)
    return "\n".join(filter(None, lines))


def fresh_commitment(tables: GameTables) -> str:
    """Empty unless the turn to be resolved had ended once, and its key may have been posted."""
    turn = tables.settings[TURN]
    if not (earlier := tables.journal.notes.playings.get(str(turn))):
        return ""
    try:
        secret, number = dice_secrets(tables, None).next, next_fresh(earlier)
    except InputError:
        return ""
    return str(Commitment(turn, commitment_to(turn_key(secret, turn, fresh=number)), number))


def luck(book: Book, *, turn: int | None = None) -> list[dict[str, str]]:
    """The luck table, a row a nation, of one turn or else of the whole game."""
    tables = GameTables(OpenBook(book).host)
    if turn is not None:
        rows = luck_rows(finished_turn(tables, turn).events)
    else:
        records = [rows.unpack() for _, rows in sorted(finished_turns(tables).items())]
        worlds = [record.snapshot for record in records if record.snapshot]
        names = later_names(worlds) if worlds else {}
        typed = {rename.old: rename.new for rename in hand_renames.find(tables, tables.last_state)}
        names = typed | {old: typed.get(new, new) for old, new in names.items()}
        rows = luck_rows((event for record in records for event in record.events), names)
    return [dict(zip(LUCK_COLUMNS, row, strict=True)) for row in rows]
