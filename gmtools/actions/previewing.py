"""Preview."""

from dataclasses import dataclass

from gmtools import english
from gmtools.actions.books import Book, OpenBook
from gmtools.actions.resolving import last_stage
from gmtools.actions.trying import try_turn
from gmtools.problems import Problem
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.preview import Line, change_lines, event_lines, order_lines, show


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
    turn, trial = loaded.game.turn, try_turn(loaded, last_stage(loaded, until), opened.origin)
    opened.stop_on_obstacles(trial.edits)
    lines = (
        *order_lines(trial.book.orders, trial.book.memo.outcomes),
        *event_lines(trial.events),
        *(line for entry in trial.entries for line in change_lines(entry)),
    )
    summary = f"A preview of turn {turn}, with {english.some(len(loaded.orders.orders), 'order')}."
    warnings = (*opened.warnings(), *trial.questions, *trial.notes)
    if sheet or (sheet is None and opened.is_live):
        opened.commit(show(opened.host, turn, lines), "a preview")
        summary += " It is on the Preview sheet."
    return Previewed(turn, f"{summary} The game has not changed.", lines, warnings)
