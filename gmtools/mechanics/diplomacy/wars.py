"""TN-07, CW-87: declaring war."""

from gmtools import english
from gmtools.core.events import Topic
from gmtools.core.orders import Order, Status
from gmtools.core.relations import Bond
from gmtools.core.turn_context import Turn
from gmtools.mechanics.defcon import limits
from gmtools.mechanics.diplomacy.orders import DeclareWar
from gmtools.mechanics.diplomacy.treaties import check_counterpart

Declaration = tuple[str, str]
"""Who declared, and on whom."""


def acknowledge_standing_wars(turn: Turn) -> None:
    """Declaring a war that is already on changes nothing, even if peace is made this turn."""
    for order in turn.open_orders(DeclareWar):
        if turn.game.diplomacy.at_war(order.nation, order.command.other):
            turn.settle(order, Status.DONE, f"The war with {order.command.other} was already on")


def declare(turn: Turn) -> None:
    orders = []
    for order in turn.open_orders(DeclareWar):
        with turn.judging(order):
            check_counterpart(turn, order.nation, order.command.other)
            orders.append(order)
    grounds = _grounds(turn, orders)
    for order in orders:
        ground = grounds.get((order.nation, order.command.other))
        with turn.judging(order):
            if ground is None:
                only = limits.may_defend_allies(turn, order.nation)
                act = "declare war, except in defence of an ally," if only else "declare war"
                limits.object_to(turn, order, act)
            if not turn.fails_by_ruling(order):
                _begin(turn, order, ground or "")


def _grounds(turn: Turn, orders: list[Order[DeclareWar]]) -> dict[Declaration, str]:
    """The lawful declarations, each with its excuse. One can make another lawful, in a chain."""
    diplomacy = turn.game.diplomacy
    made: set[Declaration] = {
        (declarer, war.other if declarer == war.nation else war.nation)
        for war in diplomacy.relations
        if war.bond is Bond.WAR
        for declarer in war.declared_by or (war.nation,)
    }

    def ground(order: Order[DeclareWar]) -> str | None:
        nation, other = order.nation, order.command.other
        if limits.may_declare_war(turn, nation) or order.ruling.allow:
            return ""
        if (other, nation) in made:
            return ""
        victims = [a for a in diplomacy.partners(nation, Bond.ALLIANCE) if (other, a) in made]
        if victims and limits.may_defend_allies(turn, nation):
            return f" in defence of {english.join(victims)}"
        return None

    grounds: dict[Declaration, str] = {}
    while True:
        found = [
            (order, why)
            for order in orders
            if (order.nation, order.command.other) not in grounds
            and (why := ground(order)) is not None
        ]
        if not found:
            return grounds
        for order, why in found:
            grounds[order.nation, order.command.other] = why
            if order.ruling.forced is not False:
                made.add((order.nation, order.command.other))


def _begin(turn: Turn, order: Order[DeclareWar], ground: str) -> None:
    diplomacy, now = turn.game.diplomacy, turn.game.turn
    nation, other = order.nation, order.command.other
    turn.settle(order, Status.DONE, f"At war with {other}")
    story = f"{nation} declares war on {other}{ground}"
    if war := diplomacy.find(nation, other, Bond.WAR):
        if nation in war.declared_by:
            return
        war.declared_by += (nation,)
    else:
        bonds = (Bond.ALLIANCE, Bond.TRADE)
        if ended := [bond.lower() for bond in bonds if diplomacy.end(nation, other, bond, now)]:
            story += f", which ends their {english.join(ended)}"
        diplomacy.end(nation, other, Bond.PEACE, now)
        diplomacy.begin(nation, other, Bond.WAR, now, declared_by=(nation,))
    turn.memo.tension.declarations += 1
    turn.tell(Topic.DIPLOMACY, "TN-07", story, nation)
