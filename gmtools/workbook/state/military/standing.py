"""Standing Orders."""

from gmtools import english
from gmtools.core.game import Game
from gmtools.core.military import Phase, StandingOrder
from gmtools.mechanics.ratio_combat.wordings import catalogue_index
from gmtools.names import fold
from gmtools.posts.orders.vocabulary import Vocabulary
from gmtools.problems import quote
from gmtools.workbook.row import Row
from gmtools.workbook.schema import Values
from gmtools.workbook.sheets.military import StandingOrders
from gmtools.workbook.state.binding import Tables, paired


class StandingRows:
    def __init__(self, tables: Tables, game: Game, names: Vocabulary) -> None:
        self._table, self._orders = tables[StandingOrders], game.military.standing
        units = catalogue_index(game.military.catalogue)
        rows: dict[tuple[str, str, str], Row] = {}
        for row in self._table.complete_rows():
            order = StandingOrder(
                nation=row.name(StandingOrders.nation, names.nations),
                stance=row[StandingOrders.stance],
                place=row.name(StandingOrders.place, names.territories),
                in_force=row[StandingOrders.in_force],
                limit=row[StandingOrders.limit],
                warhead=row.name(StandingOrders.warhead, units),
                phases=_phases(row),
            )
            first = rows.setdefault((order.nation, order.stance, order.place), row)
            if first is row:
                self._orders.append(order)
            elif order.nation:
                message = f"this order is also in row {first.number}. Keep one of the two."
                row.problem(StandingOrders.stance, message)
        self._rows = list(rows.values())

    def write(self) -> None:
        for row, order in paired(self._rows, self._orders):
            cells: Values = {
                StandingOrders.nation: order.nation,
                StandingOrders.stance: order.stance,
                StandingOrders.place: order.place,
                StandingOrders.in_force: order.in_force,
                StandingOrders.limit: order.limit,
                StandingOrders.warhead: order.warhead,
                StandingOrders.phases: order.phases,
            }
            if not order.limit and not (row and row[StandingOrders.limit]):
                del cells[StandingOrders.limit]
            self._table.store(row, cells)


def _phases(row: Row) -> tuple[Phase, ...]:
    known = {phase.value: phase for phase in Phase}
    for text in row[StandingOrders.phases]:
        if fold(text) not in known:
            message = f"no phase {quote(text)}. Use {english.join(known, 'or')}."
            row.problem(StandingOrders.phases, message)
    phases = tuple(filter(None, (known.get(fold(text)) for text in row[StandingOrders.phases])))
    row.understand(StandingOrders.phases, phases)
    return phases
