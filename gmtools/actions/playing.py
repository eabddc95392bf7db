"""Plays stages of a turn with the workbook's own dice."""

from gmtools.dice import keyed_source
from gmtools.model.records import StageRecord
from gmtools.model.stages import Stage
from gmtools.rules.turn import resolve_stage
from gmtools.workbook.gamebook import GameBook


def play(book: GameBook, until: Stage) -> list[StageRecord]:
    dice = keyed_source(book.dice_secret, book.game.turn)
    stages = list(Stage)[book.next_stage.number : until.number + 1]
    return [resolve_stage(book.game, book.orders.orders, s, book.memo, dice) for s in stages]
