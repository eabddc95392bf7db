"""Picks a game's economy and its combat, so that no rule need ask which is in play."""

from collections.abc import Callable

from gmtools.model.game import Game
from gmtools.model.systems import System
from gmtools.rules import industry
from gmtools.rules.combat import Combat
from gmtools.rules.society import treasury
from gmtools.rules.state import Turn


def combat(game: Game) -> Combat:
    """Each is large, so only the one in play is loaded."""
    if game.switches.has(System.RATIO):
        from gmtools.rules.ratio.combat import COMBAT
    else:
        from gmtools.rules.dice_combat.combat import COMBAT
    return COMBAT


def paymaster(game: Game) -> Callable[[Turn], None]:
    return treasury.pay_income if game.switches.has(System.TREASURY) else industry.pay_income
