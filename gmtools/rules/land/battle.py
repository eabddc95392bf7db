"""CW-30, CW-31: one land battle. It knows only the forces and the dice, not the game."""

from dataclasses import dataclass

from gmtools.dice import Roller
from gmtools.model.rule_values import LandRules

ROUNDS_KEPT = 200
"""A battle of thousands is told up to here, and then only summed up."""

Modifier = tuple[str, int]
"""Its cause, and what it adds to the roll."""


@dataclass(frozen=True, slots=True)
class Force:
    armies: int
    modifiers: tuple[Modifier, ...] = ()

    @property
    def bonus(self) -> int:
        return sum(amount for _, amount in self.modifiers)


@dataclass(frozen=True, slots=True)
class Round:
    """Each side's die, and all that was added to it."""

    attack_die: int
    attack_bonus: int
    defence_die: int
    defence_bonus: int

    @property
    def margin(self) -> int:
        return self.attack_die + self.attack_bonus - self.defence_die - self.defence_bonus


@dataclass(frozen=True, slots=True)
class Result:
    """`morale` holds the attacker's and the defender's die, unless no dice were rolled."""

    attackers_left: int
    defenders_left: int
    morale: tuple[int, int] | None = None
    rounds: tuple[Round, ...] = ()
    round_count: int = 0

    @property
    def attacker_wins(self) -> bool:
        return self.defenders_left == 0


def fight(attacker: Force, defender: Force, rules: LandRules, dice: Roller) -> Result:
    """Opposed rolls until one side has no armies. The lower loses one; a tie costs nothing."""
    attackers, defenders = attacker.armies, defender.armies
    if not defenders:
        return Result(attackers, 0)
    morale = dice.roll(len(rules.morale)), dice.roll(len(rules.morale))
    attack_bonus = rules.morale[morale[0] - 1] + attacker.bonus
    defence_bonus = rules.morale[morale[1] - 1] + defender.bonus
    rounds: list[Round] = []
    count = 0
    while attackers and defenders:
        clash = Round(dice.roll(rules.die), attack_bonus, dice.roll(rules.die), defence_bonus)
        count += 1
        if count <= ROUNDS_KEPT:
            rounds.append(clash)
        if clash.margin > 0:
            defenders -= 1
        elif clash.margin < 0:
            attackers -= 1
    return Result(attackers, defenders, morale, tuple(rounds), count)
