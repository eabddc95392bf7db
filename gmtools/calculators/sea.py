"""The odds of a sea battle, from fighting it many times with the game's own battle code."""

import math
import random
from collections import Counter
from collections.abc import Callable

from gmtools.calculators.forces import Forces
from gmtools.calculators.result import Odds
from gmtools.core.rule_values.dice_combat import SeaRules
from gmtools.core.units import STOCKS
from gmtools.mechanics.dice_combat.sea_battle import Squadron, Vessel, fight
from gmtools.problems import InputError

_Z_95 = 1.96


class QuickDice:
    """Seeded, so that the same question always gets the same answer."""

    def __init__(self) -> None:
        self._random = random.Random(0).random

    def roll(self, sides: int) -> int:
        return int(self._random() * sides) + 1


def sea_odds(
    attack: Forces, defence: Forces, rules: SeaRules, runs: int, advance: Callable[[], None]
) -> Odds:
    """Given that the fleets meet, and that neither has Tactical Advantage."""
    sides = attack, defence
    if not all(side.ships for side in sides) or any(
        side.count(arm) for side in sides for arm in STOCKS
    ):
        raise InputError('At sea each side is a list of ships, such as "Cruiser, 2 Frigate".')
    plans = [
        [(s.unit, stats := side.stats(s.unit), stats.hp - s.damage) for s in side.ships]
        for side in sides
    ]
    dice, results = QuickDice(), Counter[tuple[bool, bool]]()
    losses = Counter[str](), Counter[str]()
    for _ in range(runs):
        first, second = ([Vessel(*ship) for ship in plan] for plan in plans)
        squadrons = (
            Squadron(first, False, attack.modifier),
            Squadron(second, False, defence.modifier),
        )
        results[fight(*squadrons, rules, dice, dice, logged=False).defeated] += 1
        for lost, vessels, plan in zip(losses, (first, second), plans, strict=True):
            lost["ships"] += sum([not vessel.hp for vessel in vessels])
            lost["HP"] += sum(
                [ship[2] - vessel.hp for ship, vessel in zip(plan, vessels, strict=True)]
            )
        advance()
    won, beaten = results[False, True] / runs, results[True, False] / runs
    draw = (results[True, True] + results[False, False]) / runs
    ours, theirs = ({name: total / runs for name, total in lost.items()} for lost in losses)
    return Odds(
        won, beaten, draw, ours, theirs, runs, max(_margin(p, runs) for p in (won, beaten, draw))
    )


def _margin(share: float, runs: int) -> float:
    """Wilson's interval, which does not shrink to nothing when one side always wins."""
    spread = math.sqrt(share * (1 - share) / runs + (_Z_95 / runs / 2) ** 2)
    return _Z_95 * spread / (1 + _Z_95**2 / runs)
