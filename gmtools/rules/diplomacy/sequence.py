"""TN-07: the order in which a turn's diplomacy takes effect, and the one-sided endings."""

from gmtools.model.commands.diplomacy import EndTrade, LeaveAlliance
from gmtools.model.diplomacy import Bond
from gmtools.model.events import Topic
from gmtools.model.orders import Status
from gmtools.rules.diplomacy import treaties, wars
from gmtools.rules.diplomacy.talks import let_proposals_lapse
from gmtools.rules.society import blocs, trade
from gmtools.rules.state import Refused, Turn


def conduct(turn: Turn) -> None:
    """Treaties come before wars, so that a new ally can be defended at once."""
    _end(turn, LeaveAlliance, Bond.ALLIANCE, "alliance")
    _end(turn, EndTrade, Bond.TRADE, "trade")
    wars.acknowledge_standing_wars(turn)
    treaties.make_peace(turn)
    treaties.form_alliances(turn)
    blocs.conduct(turn)
    trade.make_deals(turn)
    treaties.cede_land(turn)
    wars.declare(turn)
    let_proposals_lapse(turn)


def _end(turn: Turn, kind: type[LeaveAlliance | EndTrade], bond: Bond, noun: str) -> None:
    diplomacy = turn.game.diplomacy
    standing = diplomacy.pairs(bond)
    for order in turn.open_orders(kind):
        nation, other = order.nation, order.command.other
        with turn.judging(order):
            if (nation, other) not in standing and (other, nation) not in standing:
                raise Refused("TN-07", f"{nation} has no {noun} with {other}")
            if not turn.fails_by_ruling(order):
                if diplomacy.end(nation, other, bond, turn.game.turn):
                    story = f"{nation} ends its {noun} with {other}"
                    turn.tell(Topic.DIPLOMACY, "TN-07", story, nation)
                turn.settle(order, Status.DONE, f"The {noun} with {other} is over")
