"""One side of a battle by ratio, as it is typed for the odds calculator."""

import re
from dataclasses import dataclass, field, replace
from fractions import Fraction

from gmtools.core.grammar import Phrase
from gmtools.core.military import Domain, Feature, Rating, Trait
from gmtools.mechanics.ratio_combat.battle.forces import BattleRole, Body, Party
from gmtools.mechanics.ratio_combat.operation_details import Unclear, details
from gmtools.mechanics.ratio_combat.orders import Details, Group, Tactic, Task
from gmtools.names import fold, tidy, tokens
from gmtools.posts.orders.vocabulary import Vocabulary
from gmtools.problems import Unreadable, quote

_QUALITY = re.compile(r"(?:(?:at|with|of) )?quality:? ?(\d{1,6}(?:\.\d{1,6})?)", re.IGNORECASE)
_MODIFIER = re.compile(r"([+-]\d{1,3})(%?)")
_FLAGS = {
    **dict.fromkeys(("dig in", "dug in", "entrenched"), "dug in"),
    **dict.fromkeys(("withdraw", "withdrawing", "withdraw from a superior force"), "withdraws"),
    **{word: word for word in ("trapped", "attacking", *Feature)},
    **{f"in a {feature}": feature for feature in Feature},
}
_LONGEST = 1_000


@dataclass
class Side:
    """`flags` are the standing orders and the circumstances that it names."""

    details: Details = field(default_factory=Details)
    quality: Fraction = Fraction(1)
    bonus: int = 0
    scale: Fraction = Fraction(1)
    flags: set[str] = field(default_factory=set)

    def has(self, domain: Domain) -> bool:
        return any(group.unit and group.unit.domain is domain for group in self.details.groups)

    def party(self, attacker: bool, landing: bool = False) -> Party:
        attacking = attacker or "attacking" in self.flags
        bodies = [
            Body(
                nation="",
                unit=group.unit,
                count=group.count or 0,
                role=_role(group, attacking, landing),
                quality=self.quality,
                bonus=self.bonus,
                scale=self.scale,
                dug_in="dug in" in self.flags and Trait.DIGS_IN in group.unit.traits,
                withdraws="withdraws" in self.flags,
            )
            for group in self.details.groups
            if group.unit
        ]
        name = "Attacker" if attacker else "Defender"
        return Party(name, bodies, attacking, self.details.tactics, self.details.phases)

    def reinforced(self, at: int, more: int) -> "Side":
        groups = list(self.details.groups)
        groups[at] = replace(groups[at], count=(groups[at].count or 0) + more)
        return replace(self, details=replace(self.details, groups=tuple(groups)))


def _role(group: Group, attacking: bool, landing: bool) -> BattleRole:
    assert group.unit
    unit, task = group.unit, group.task
    if unit.domain is Domain.GROUND and task is Task.DROP:
        return BattleRole.DROP
    if unit.domain is Domain.GROUND:
        return BattleRole.BEACH if landing else BattleRole.LINE
    if unit.domain is Domain.SEA:
        return BattleRole.BOMBARD if task is Task.BOMBARD else BattleRole.FLEET
    if unit.domain is not Domain.AIR:
        return BattleRole.NUKE if unit.domain is Domain.MUNITION else BattleRole.FORT
    if Trait.TRANSPORT in unit.traits:
        return BattleRole.SUPPORT
    if not attacking:
        return BattleRole.COVER
    fighter = Trait.FIGHTER in unit.traits or not unit.rating(Rating.ASUW, attacking=True)
    return BattleRole.ESCORT if task is Task.ESCORT or (fighter and not task) else BattleRole.STRIKE


def _details(text: str, names: Vocabulary) -> Details | Unclear | None:
    phrase = Phrase(text, tokens(text), names.slots())
    whole = [found for end, found in details(phrase, 0) if end == len(phrase.tokens)]
    return next((found for found in whole if isinstance(found, Details | Unclear)), None)


def _counted(part: str, names: Vocabulary) -> str:
    """A unit with no number is one."""
    for text in (part, f"1 {part}"):
        if isinstance(_details(text, names), Details):
            return text
    return part


def read_side(text: str, names: Vocabulary) -> Side:
    if len(text) > _LONGEST:
        raise Unreadable("this is too long for one side.")
    side, parts = Side(), []
    if quality := _QUALITY.search(text := tidy(text)):
        side.quality, text = Fraction(quality[1]), text.replace(quality[0], "")
    for part in filter(None, (p.strip(" .") for p in re.split(r",(?!\d{3})|;", text))):
        if modifier := _MODIFIER.fullmatch(part):
            amount = int(modifier[1])
            if modifier[2]:
                side.scale *= Fraction(max(0, 100 + amount), 100)
            else:
                side.bonus += amount
        elif flag := _FLAGS.get(fold(part)):
            side.flags.add(flag)
        else:
            parts.append(_counted(part, names))
    read = _details(", ".join(parts), names)
    if isinstance(read, Unclear):
        raise Unreadable(read.complaint)
    if not read or not read.groups or not all(group.count and group.unit for group in read.groups):
        raise Unreadable(
            f"{quote(text)} is not a list of forces. Write each number and unit, between commas."
        )
    side.details = read
    return side


def is_landing(side: Side) -> bool:
    by_sea = side.has(Domain.SEA) or Tactic.BY_SEA in side.details.tactics
    return side.has(Domain.GROUND) and by_sea
