"""CW-20, CW-33, CW-87: whom a nation may attack, in either combat system."""

from dataclasses import dataclass

from gmtools.core.game import Game, Territory
from gmtools.core.orders import Command, Order, Stage
from gmtools.core.turn_context import Turn, forbid
from gmtools.mechanics.defcon import limits


@dataclass(frozen=True)
class Hostility(Command):
    territory: str

    stage = Stage.BATTLES
    can_be_secret = False
    rolls_dice = True


def check_at_war(game: Game, order: Order[Command], land: Territory) -> None:
    if not game.diplomacy.at_war(order.nation, land.owner):
        reason = f"{land.owner} holds {land.name}, and {order.nation} is not at war with it"
        forbid(order, "CW-33", reason)


def check_land_target(turn: Turn, order: Order[Hostility], land: Territory) -> None:
    """CW-20, CW-33, CW-87: a nation needs a war, and a neutral the right DEFCON.

    RC-52: land that rebels have taken can be fought for even in a game with no expansion.
    """
    game, nation = turn.game, order.nation
    if land.owner:
        check_at_war(game, order, land)
    elif not (game.switches.expansion or land.rebels):
        forbid(order, "CW-20", "This game has no expansion into neutral land")
    elif not limits.may_invade_neutrals(turn, nation):
        limits.object_to(turn, order, "invade a neutral")
