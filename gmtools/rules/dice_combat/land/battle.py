"""CW-30, CW-31: one land battle. It knows only the forces and the dice, not the game."""

from dataclasses import dataclass

from gmtools.dice import Roller
from gmtools.model.rule_values.war import LandRules
from gmtools.rules.dice_combat import opposed

Modifier = tuple[str, int]
"""Its cause, and what it adds to the roll."""


@dataclass(frozen=True, slots=True)
class Force:
    """CW-80: each of the `helicopters` gives one army `support`, and falls with it."""

    armies: int
    modifiers: tuple[Modifier, ...] = ()
    helicopters: int = 0
    support: int = 0

    def with_morale(self, morale: int) -> opposed.Side:
        bonus = morale + sum(amount for _, amount in self.modifiers)
        return opposed.Side(self.armies, bonus, self.helicopters, self.support)

    def helicopters_lost(self, armies_left: int) -> int:
        return min(self.helicopters, self.armies - armies_left)


@dataclass(frozen=True, slots=True)
class Result:
    """`morale` holds the attacker's and the defender's die, unless no dice were rolled."""

    attacker_wins: bool
    melee: opposed.Melee
    morale: tuple[int, int] | None = None


def fight(attacker: Force, defender: Force, rules: LandRules, dice: Roller) -> Result:
    if not defender.armies:
        return walkover(attacker, defender, attacker_wins=True)
    faces = dice.roll(len(rules.morale)), dice.roll(len(rules.morale))
    attack, defence = (rules.morale[face - 1] for face in faces)
    melee = opposed.fight(
        attacker.with_morale(attack), defender.with_morale(defence), rules.die, dice
    )
    return Result(melee.defenders_left == 0, melee, faces)


def walkover(attacker: Force, defender: Force, attacker_wins: bool) -> Result:
    """The loser loses all, and the winner nothing."""
    left = (attacker.armies, 0) if attacker_wins else (0, defender.armies)
    return Result(attacker_wins, opposed.Melee(*left))
