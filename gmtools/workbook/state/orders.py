"""Orders: this turn's rows as orders, and their outcomes as cells."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress

from gmtools import limits
from gmtools.model.commands import Command, Note
from gmtools.model.game import Game
from gmtools.model.orders import Order, Outcome, Ruling, Status
from gmtools.orders.reader import OrderReader, without_secrecy
from gmtools.orders.rulings import read_ruling
from gmtools.orders.vocabulary import Vocabulary
from gmtools.problems import Problem, Unreadable
from gmtools.workbook.sheets.world import Orders
from gmtools.workbook.state.binding import Tables
from gmtools.workbook.table import Row, is_blank


class OrderRows:
    def __init__(self, tables: Tables, game: Game, names: Vocabulary, wanted: bool) -> None:
        self._turn, self._names, self._reader = game.turn, names, OrderReader(names)
        self._repeats: Counter[tuple[str, str]] = Counter()
        table = tables[Orders]
        rows = [row for row in table.rows if wanted and self._is_current(row)]
        if len(rows) > limits.ORDERS_IN_A_TURN:
            message = (
                f"{len(rows):,} orders in a turn are over the limit of {limits.ORDERS_IN_A_TURN:,}."
            )
            tables.findings.problem(table.title, message)
            tables.findings.stop_on_problems()
        self._learn_new_fleets(rows)
        self._rows = [(row, self._read(row)) for row in rows]
        self.orders = [order for _, orders in self._rows for order in orders]

    def _is_current(self, row: Row) -> bool:
        turn = row[Orders.turn]
        if turn is None or turn == self._turn:
            return bool(row[Orders.order])
        unsettled = is_blank(row.saved(Orders.status)) and not is_blank(row.saved(Orders.order))
        if turn < self._turn and unsettled:
            advice = f"If it is for turn {self._turn}, change its Turn; if not, give it a Status."
            row.warn(Orders.turn, f"this order for turn {turn} was never carried out. {advice}")
        return False

    def _learn_new_fleets(self, rows: list[Row]) -> None:
        """An order may name a fleet that another, on any row, is to found."""
        founded: set[str] = set()
        for row in rows:
            with suppress(Unreadable):
                founded.update(
                    c.founds for c in self._reader.read(without_secrecy(row[Orders.order])[0])
                )
        if founded - {""}:
            self._reader = OrderReader(self._names, founded - {""})

    def _read(self, row: Row) -> list[Order[Command]]:
        try:
            ruling = read_ruling(row[Orders.ruling])
        except Unreadable as error:
            row.problem(Orders.ruling, str(error))
            ruling = Ruling()
        text, marked = without_secrecy(row[Orders.order])
        try:
            commands = self._reader.read(text)
        except Unreadable as error:
            commands = (Note(),)
            if not ruling.skip:
                row.problem(Orders.order, str(error))
        nation, secret = self._nation(row, ruling), marked or row[Orders.secret]
        orders = []
        for command in commands:
            orders.append(
                Order(nation, command, secret, ruling, self._repeats[nation, str(command)])
            )
            self._repeats[nation, str(command)] += 1
        return orders

    def _nation(self, row: Row, ruling: Ruling) -> str:
        written = row[Orders.nation]
        if ruling.skip and len(self._names.nations.named(written)) != 1:
            return written or "no nation"
        if not written:
            row.problem(Orders.nation, "this order has no Nation. Fill it in.")
        return row.name(Orders.nation, self._names.nations)

    def refusals(self, outcomes: Mapping[str, Outcome]) -> list[Problem]:
        return [
            Problem(row.where(Orders.order), f"refused: {outcome.result}")
            for row, orders in self._rows
            for order in orders
            if (outcome := outcomes.get(order.key)) and outcome.status is Status.REFUSED
        ]

    def write(self, outcomes: Mapping[str, Outcome]) -> None:
        for row, orders in self._rows:
            parts = [outcomes.get(order.key, Outcome(None, "")) for order in orders]
            unread = orders[0].ruling.skip and isinstance(orders[0].command, Note)
            row.put(Orders.turn, self._turn)
            row.put(Orders.read_as, "" if unread else "; ".join(str(o.command) for o in orders))
            row.put(Orders.status, _status({part.status for part in parts}))
            row.put(Orders.result, " ".join(dict.fromkeys(p.result for p in parts if p.result)))


def _status(statuses: set[Status | None]) -> str:
    """One status for a row, which may hold several orders. Blank until all are settled."""
    if None in statuses:
        return ""
    if statuses == {Status.FAILED, Status.REFUSED}:
        return Status.FAILED.value
    return str(statuses.pop() if len(statuses) == 1 else Status.PARTIAL)
