"""Commitment and luck: what a GM can post, apart from updates, so that the dice are trusted."""

from gmtools.actions.books import Book, OpenBook
from gmtools.actions.past import finished_turn
from gmtools.dice import commitment_to, turn_key
from gmtools.problems import InputError, Problem
from gmtools.reports.dice.lines import Commitment
from gmtools.reports.dice.luck import LUCK_COLUMNS, luck_rows
from gmtools.workbook import archive
from gmtools.workbook.gamebook import open_settings
from gmtools.workbook.sheets.logs import Archive
from gmtools.workbook.sheets.rules import DICE_SECRET, TURN


def commitment(book: Book) -> str:
    """The line to post before orders close on a turn that no update has committed to."""
    tables, settings = open_settings(OpenBook(book).host)
    tables.findings.stop_on_problems()
    if not settings[DICE_SECRET]:
        message = "the Dice Secret is missing. Give that setting a long phrase of your own."
        raise InputError([Problem(settings.where(DICE_SECRET), message)])
    turn = settings[TURN]
    return str(Commitment(turn, commitment_to(turn_key(settings[DICE_SECRET], turn))))


def luck(book: Book, *, turn: int | None = None) -> list[dict[str, str]]:
    """The luck table, a row a nation, of one turn or else of the whole game."""
    tables, _ = open_settings(OpenBook(book).host)
    if turn is None:
        turns = archive.finished_turns(tables.open(Archive, whole=False))
        events = (event for _, rows in turns for event in rows.unpack().events)
        rows = luck_rows(events)
    else:
        rows = luck_rows(finished_turn(tables, turn).events)
    return [dict(zip(LUCK_COLUMNS, row, strict=True)) for row in rows]
