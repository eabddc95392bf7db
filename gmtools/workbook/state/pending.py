"""Pending. Rows that are done or lapsed are history, and are not read."""

from gmtools.model.game import Awaited, Game, Pending, Progress
from gmtools.orders.slots import Vocabulary
from gmtools.workbook.sheets.world import PendingSheet as Sheet
from gmtools.workbook.state.binding import Tables, paired
from gmtools.workbook.table import Row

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
                    Sheet.progress: pending.progress,
                },
            )


def _subject(row: Row, names: Vocabulary) -> str:
    if row[Sheet.kind] not in _ABOUT_LAND:
        return row[Sheet.subject]
    if not row[Sheet.subject]:
        row.problem(Sheet.subject, "this row needs a territory. Name one.")
    return row.name(Sheet.subject, names.territories)
