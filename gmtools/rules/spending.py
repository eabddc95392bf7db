"""TN-02, TN-09: each nation's purchases, in its own sequence, with "the rest" last."""

from typing import cast

from gmtools.model.commands import Command, Purchase
from gmtools.model.commands.industry import Offer
from gmtools.model.commands.missiles import UpgradeTier
from gmtools.model.commands.sea import Move
from gmtools.model.commands.society import Influence, Propaganda, UpgradeEconomy
from gmtools.model.orders import Order
from gmtools.model.stages import Stage
from gmtools.names import fold
from gmtools.rules import admission, offers
from gmtools.rules.combat import Sellers
from gmtools.rules.dice_combat.sea import movement
from gmtools.rules.ratio.missiles import tiers
from gmtools.rules.society import persuasion, treasury
from gmtools.rules.state import Turn

_SELLERS: Sellers = {
    Offer: offers.pledge,
    UpgradeEconomy: treasury.upgrade_economy,
    Propaganda: persuasion.propaganda,
    Influence: persuasion.buy_influence,
    UpgradeTier: tiers.upgrade,
}


def spend(turn: Turn, combat_sellers: Sellers) -> None:
    sellers = {**_SELLERS, **combat_sellers}

    def priority(order: Order[Command]) -> tuple[str, bool]:
        # The toll for a fleet that is yet to be built has to wait for the building.
        move = cast(Order[Move], order) if isinstance(order.command, Move) else None
        unbuilt = move is not None and not movement.starting_zone(turn, move)
        return fold(order.nation), unbuilt

    orders = sorted(turn.open_orders(*sellers), key=priority)
    for rest in (False, True):
        for order in orders:
            is_rest = isinstance(order.command, Purchase) and order.command.rest
            if is_rest is rest and not order.ruling.skip:
                _sell(turn, order, sellers)
        persuasion.share_out_influence(turn)
    tiers.take_effect(turn)


def _sell(turn: Turn, order: Order[Command], sellers: Sellers) -> None:
    """A nation may have left the game since its orders were admitted, by ceding all its land."""
    if not (refusal := admission.bar(turn, order)):
        with turn.judging(order):
            sellers[type(order.command)](turn, order)
    elif order.command.stage is Stage.ECONOMY:
        turn.refuse(order, refusal)
