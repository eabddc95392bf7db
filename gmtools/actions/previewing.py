"""Preview."""

from dataclasses import dataclass

from gmtools import english
from gmtools.actions.books import Book, OpenBook
from gmtools.actions.resolving import last_stage
from gmtools.actions.trying import try_turn
from gmtools.problems import InputError, Problem
from gmtools.workbook import preview as sheet_of
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.preview import Line


@dataclass(frozen=True)
class Previewed:
    """`lines` tell of the orders, the events and the cells, secrets included."""

    turn: int
    summary: str
    lines: tuple[Line, ...]
    warnings: tuple[Problem, ...]


def preview(book: Book, *, until: str | None = None, sheet: bool | None = None) -> Previewed:
    """All that resolving would do, with the real dice.

    It is written to the Preview sheet, and nowhere else, if `sheet` is true. That is the default
    for a workbook that is open in a program.
    """
    opened = OpenBook(book, to_change=bool(sheet))
    loaded = GameBook(opened.host)
    turn, trial = loaded.game.turn, try_turn(loaded, last_stage(loaded, until))
    if problems := opened.host.obstacles(trial.edits):
        raise InputError(problems)
    lines = (
        *sheet_of.order_lines(loaded.orders, loaded.memo.outcomes),
        *sheet_of.event_lines(trial.events),
        *sheet_of.change_lines(trial.entry),
    )
    summary = f"A preview of turn {turn}, with {english.some(len(loaded.orders.orders), 'order')}."
    warnings = (*opened.warnings(), *trial.notes)
    if opened.path is None if sheet is None else sheet:
        opened.commit(sheet_of.show(opened.host, turn, lines), "a preview")
        summary += " It is on the Preview sheet."
    return Previewed(turn, f"{summary} The game has not changed.", lines, warnings)
