"""CW-30, CW-31: one land battle, from forces and dice alone. Air wings use its rolls too."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from gmtools import english
from gmtools.core.dice import Roller, RollWording
from gmtools.core.rule_values.dice_combat import LandRules

ROUNDS_KEPT = 200
"""A battle of thousands is told up to here, and then only summed up."""
battle_step = partial(RollWording, streams=("battle", "air", "sweep"), in_sequence=True)
_ROUND = battle_step("Round {number}: {roll} against {other}, {result}.")
Modifier = tuple[str, int]
"""Its cause, and what it adds to the roll."""


@dataclass(frozen=True, slots=True)
class OpposedSide:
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

    def in_words(self) -> dict[str, str]:
        """The two rolls, under the names that a `RollWording` gives them."""
        rolls = (self.attack_die, self.attack_bonus), (self.defence_die, self.defence_bonus)
        roll, other = (f"{die}{plus:+}={die + plus}" if plus else str(die) for die, plus in rolls)
        return {"roll": roll, "other": other}


@dataclass(frozen=True, slots=True)
class Melee:
    attackers_left: int
    defenders_left: int
    rounds: tuple[Round, ...] = ()
    round_count: int = 0

    def lines(self) -> Iterator[str]:
        for number, clash in enumerate(self.rounds, 1):
            loser = "a defender falls" if clash.margin > 0 else "an attacker falls"
            yield _ROUND(
                number=number, result=loser if clash.margin else "a tie", **clash.in_words()
            )
        if untold := self.round_count - len(self.rounds):
            yield f"The battle goes on for {english.count(untold, 'more round')}."


def opposed_rolls(attacker: OpposedSide, defender: OpposedSide, die: int, dice: Roller) -> Melee:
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


@dataclass(frozen=True, slots=True)
class Army:
    """CW-80: each of the `helicopters` gives one army `support`, and falls with it."""

    armies: int
    modifiers: tuple[Modifier, ...] = ()
    helicopters: int = 0
    support: int = 0

    def with_morale(self, morale: int) -> OpposedSide:
        bonus = morale + sum(amount for _, amount in self.modifiers)
        return OpposedSide(self.armies, bonus, self.helicopters, self.support)

    def helicopters_lost(self, armies_left: int) -> int:
        return min(self.helicopters, self.armies - armies_left)


@dataclass(frozen=True, slots=True)
class LandResult:
    """`morale` holds the attacker's and the defender's die, unless no dice were rolled."""

    attacker_wins: bool
    melee: Melee
    morale: tuple[int, int] | None = None


def fight(attacker: Army, defender: Army, rules: LandRules, dice: Roller) -> LandResult:
    """Roll each side's morale, and then opposed rolls until one side has no armies."""
    if not defender.armies:
        return walkover(attacker, defender, attacker_wins=True)
    faces = dice.roll(len(rules.morale)), dice.roll(len(rules.morale))
    attack, defence = (rules.morale[face - 1] for face in faces)
    melee = opposed_rolls(
        attacker.with_morale(attack), defender.with_morale(defence), rules.die, dice
    )
    return LandResult(melee.defenders_left == 0, melee, faces)


def walkover(attacker: Army, defender: Army, attacker_wins: bool) -> LandResult:
    """The loser loses all, and the winner nothing."""
    left = (attacker.armies, 0) if attacker_wins else (0, defender.armies)
    return LandResult(attacker_wins, Melee(*left))
