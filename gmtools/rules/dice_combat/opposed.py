"""CW-31, CW-36: opposed rolls until one side has no units. Armies and air wings both fight so."""

from collections.abc import Iterator
from dataclasses import dataclass

from gmtools import english
from gmtools.dice import Roller

ROUNDS_KEPT = 200
"""A battle of thousands is told up to here, and then only summed up."""


@dataclass(frozen=True, slots=True)
class Side:
    """CW-80: the first `supported` units to fight have `support` on top of the bonus."""

    units: int
    bonus: int = 0
    supported: int = 0
    support: int = 0

    def bonus_with(self, left: int) -> int:
        return self.bonus + (self.support if self.units - left < self.supported else 0)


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

    def __str__(self) -> str:
        rolls = (self.attack_die, self.attack_bonus), (self.defence_die, self.defence_bonus)
        return " against ".join(
            f"{die}{plus:+}={die + plus}" if plus else str(die) for die, plus in rolls
        )


@dataclass(frozen=True, slots=True)
class Melee:
    attackers_left: int
    defenders_left: int
    rounds: tuple[Round, ...] = ()
    round_count: int = 0

    def lines(self) -> Iterator[str]:
        for number, clash in enumerate(self.rounds, 1):
            loser = "a defender falls" if clash.margin > 0 else "an attacker falls"
            yield f"Round {number}: {clash}, {loser if clash.margin else 'a tie'}."
        if untold := self.round_count - len(self.rounds):
            yield f"The battle goes on for {english.count(untold, 'more round')}."


def fight(attacker: Side, defender: Side, die: int, dice: Roller) -> Melee:
    """The lower roll loses a unit, and a tie is rolled again."""
    attackers, defenders = attacker.units, defender.units
    rounds: list[Round] = []
    count = 0
    while attackers and defenders:
        bonuses = attacker.bonus_with(attackers), defender.bonus_with(defenders)
        clash = Round(dice.roll(die), bonuses[0], dice.roll(die), bonuses[1])
        count += 1
        if count <= ROUNDS_KEPT:
            rounds.append(clash)
        if clash.margin > 0:
            defenders -= 1
        elif clash.margin < 0:
            attackers -= 1
    return Melee(attackers, defenders, tuple(rounds), count)
