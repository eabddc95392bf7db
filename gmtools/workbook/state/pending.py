"""Pending. Rows that are done or lapsed are history, and are not read."""

from gmtools.core.game import Awaited, Game, Pending, Progress
from gmtools.core.systems import System
from gmtools.posts.orders.vocabulary import Vocabulary
from gmtools.workbook.row import Row
from gmtools.workbook.sheets.world import PendingSheet as Sheet
from gmtools.workbook.state.binding import Tables, paired

_ABOUT_LAND = (Awaited.SHIPYARD, Awaited.CESSION, Awaited.ACCEPTANCE)


class PendingRows:
    def __init__(self, tables: Tables, game: Game, names: Vocabulary) -> None:
        self._table, self._game = tables[Sheet], game
        self._rows = [
            r for r in self._table.complete_rows() if r[Sheet.progress] is Progress.WAITING
        ]
        game.pending = [
            Pending(
                due=row[Sheet.due],
                nation=row.name(Sheet.nation, names.nations),
                kind=row[Sheet.kind],
                subject=_subject(row, names),
                other=row.name(Sheet.other, names.nations),
                secret=row[Sheet.secret],
                amount=row[Sheet.amount],
            )
            for row in self._rows
        ]

    def write(self) -> None:
        for row, pending in paired(self._rows, self._game.pending):
            self._table.store(
                row,
                {
                    Sheet.due: pending.due,
                    Sheet.nation: pending.nation,
                    Sheet.kind: pending.kind,
                    Sheet.subject: pending.subject,
                    Sheet.other: pending.other,
                    Sheet.secret: pending.secret,
                    Sheet.amount: pending.amount,
                    Sheet.progress: pending.progress,
                },
            )


def _subject(row: Row, names: Vocabulary) -> str:
    indexes = {
        **dict.fromkeys(_ABOUT_LAND, names.territories),
        Awaited.UPGRADE: names.upgrades,
        Awaited.MAY_TRADE: names.nations,
    }
    if not names.switches.has(System.DICE):
        del indexes[Awaited.UPGRADE]
    index = indexes.get(row[Sheet.kind])
    if index and not row[Sheet.subject]:
        row.problem(Sheet.subject, f"this row names no {index.noun}. Fill it in.")
    return row.name(Sheet.subject, index) if index else row[Sheet.subject]
