"""Who has sent orders for the turn, going by the rows on Orders, readable or not."""

from enum import StrEnum

from gmtools.core.game import Game
from gmtools.mechanics.players import conduct
from gmtools.posts.orders.vocabulary import Vocabulary
from gmtools.workbook.row import is_blank
from gmtools.workbook.sheets.world import Orders
from gmtools.workbook.table import Table


class Sent(StrEnum):
    SENT = "sent"
    WAITING = "waiting"
    SUSPENDED = "suspended"


def senders(orders: Table, game: Game, blank_turn: int) -> dict[str, Sent]:
    """Each nation that has sent orders or has a player. A row with no Turn is for `blank_turn`."""
    written = {
        row[Orders.nation]
        for row in orders.rows
        if (blank_turn if row[Orders.turn] is None else row[Orders.turn]) == game.turn
        and not is_blank(row.saved(Orders.order))
    }
    names = Vocabulary(game).nations if written else None
    present = {found[0] for text in written if names and len(found := names.named(text)) == 1}
    played = conduct.played(game)
    states = {}
    for nation in game.nations_in_play():
        if conduct.is_suspended(nation, game.turn):
            states[nation.name] = Sent.SUSPENDED
        elif nation.name in present:
            states[nation.name] = Sent.SENT
        elif nation.name in played:
            states[nation.name] = Sent.WAITING
    return states
