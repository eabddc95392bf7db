"""Picks a game's economy and its combat, so that no rule need ask which is in play."""

from collections.abc import Callable

from gmtools.model.game import Game
from gmtools.model.systems import System
from gmtools.rules import dice_combat, industry, ratio
from gmtools.rules.combat import Combat
from gmtools.rules.society import treasury
from gmtools.rules.state import Turn


def combat(game: Game) -> Combat:
    return ratio.COMBAT if game.switches.has(System.RATIO) else dice_combat.COMBAT


def paymaster(game: Game) -> Callable[[Turn], None]:
    return treasury.pay_income if game.switches.has(System.TREASURY) else industry.pay_income
