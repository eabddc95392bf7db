"""Picks a game's economy and its combat, so that no rule need ask which is in play."""

from collections.abc import Callable

from gmtools.core.combat import CombatSystem
from gmtools.core.game import Game
from gmtools.core.systems import System
from gmtools.core.turn_context import Turn
from gmtools.mechanics.industry import income_and_shipyards
from gmtools.mechanics.treasury import income


def combat(game: Game) -> CombatSystem:
    """Each is large, so only the one in play is loaded."""
    if game.switches.has(System.RATIO):
        from gmtools.mechanics.ratio_combat.sequence import COMBAT
    else:
        from gmtools.mechanics.dice_combat.sequence import COMBAT
    return COMBAT


def income_rule(game: Game) -> Callable[[Turn], None]:
    return (
        income.pay_income if game.switches.has(System.TREASURY) else income_and_shipyards.pay_income
    )
