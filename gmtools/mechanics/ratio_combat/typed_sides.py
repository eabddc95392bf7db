"""A battle by ratio between sides that were typed, for its odds or for the GM to fight."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from fractions import Fraction

from gmtools.core.combat import Fought, battlefield
from gmtools.core.dice import Roller, Stream
from gmtools.core.game import Game
from gmtools.core.military import Domain, Feature, RatedUnit, Rating, Trait
from gmtools.core.orders import ModeratorCall, Ruling
from gmtools.core.turn_context import Refused
from gmtools.mechanics.ratio_combat import modifiers
from gmtools.mechanics.ratio_combat.battle import air, land
from gmtools.mechanics.ratio_combat.battle.fight import (
    Fight,
    TableResult,
    judge,
)
from gmtools.mechanics.ratio_combat.battle.forces import FLYING, TROOPS, BattleRole, Body, Party
from gmtools.mechanics.ratio_combat.battle.sea import SeaBattle
from gmtools.mechanics.ratio_combat.orders import Details, Tactic, Task
from gmtools.problems import InputError


@dataclass
class RatioSide:
    """`flags` are the standing orders and the circumstances that it names."""

    details: Details = field(default_factory=Details)
    quality: Fraction = Fraction(1)
    bonus: int = 0
    scale: Fraction = Fraction(1)
    flags: set[str] = field(default_factory=set)
    nation: str = ""
    place: str = ""
    title: str = ""

    def has(self, domain: Domain) -> bool:
        return any(group.unit and group.unit.domain is domain for group in self.details.groups)

    def party(self, attacker: bool) -> Party:
        landing = attacker and (self.has(Domain.SEA) or Tactic.BY_SEA in self.details.tactics)
        attacking = attacker or "attacking" in self.flags
        bodies = [
            Body(
                nation=self.nation,
                unit=group.unit,
                count=group.count or 0,
                role=_role(group.unit, group.task, attacking, landing),
                quality=self.quality,
                bonus=self.bonus,
                scale=self.scale,
                dug_in="dug in" in self.flags and Trait.DIGS_IN in group.unit.traits,
                withdraws="withdraws" in self.flags,
            )
            for group in self.details.groups
            if group.unit
        ]
        name = self.title or ("Attacker" if attacker else "Defender")
        nations, tactics = [self.nation] if self.nation else [], self.details.tactics
        return Party(name, bodies, attacking, tactics, self.details.phases, nations)

    def reinforced(self, at: int, more: int) -> "RatioSide":
        groups = list(self.details.groups)
        groups[at] = replace(groups[at], count=(groups[at].count or 0) + more)
        return replace(self, details=replace(self.details, groups=tuple(groups)))


def _role(unit: RatedUnit, task: Task, attacking: bool, landing: bool) -> BattleRole:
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


def _decide(fight: Fight, is_trapped: bool, game: Game) -> TableResult | None:
    """The result of the deciding phase, if there is one."""
    attacker, defender = fight.foes
    troops = attacker.of(*TROOPS)
    only_ships = all(body.role is BattleRole.FLEET for body in defender.bodies)
    if defender.of(BattleRole.FLEET) and (attacker.of(BattleRole.BEACH) or not troops):
        battle = SeaBattle(fight, [defender] if is_trapped else [])
        if battle.play() is attacker or not troops or only_ships:
            return battle.verdict or battle.last
        attacker.surprise = defender.surprise = False
    if defender.attacking and attacker.of(BattleRole.LINE) and defender.of(BattleRole.LINE):
        return land.meet_head_on(fight)
    if troops and not only_ships:
        wiped_out = judge(Fraction(0), Fraction(1), fight.rules.table)
        return land.invade(fight, bool(game.military.with_trait(Trait.MARINE))).verdict or wiped_out
    if attacker.of(BattleRole.STRIKE) and defender.of(BattleRole.LINE):
        sky, verdict = air.airstrike(fight, lambda body: body.role is BattleRole.LINE)
        return verdict or sky.verdict
    return air.contest(fight).verdict if defender.of(*FLYING) else None


def play(
    attack: RatioSide,
    defend: RatioSide,
    game: Game,
    dice: Roller | None = None,
    forced: bool | None = None,
) -> tuple[Fight, TableResult]:
    """With no `dice` it is a forecast. Raises InputError if the sides cannot fight each other."""
    claimed, flags = Tactic.SURPRISE in attack.details.tactics, attack.flags | defend.flags
    ruling = Ruling(forced=forced, calls=frozenset({ModeratorCall.SURPRISE} if claimed else ()))
    place = battlefield(attack.place, defend.place)
    fight = Fight(game.rules.ratio, attack.party(True), defend.party(False), ruling, place)
    flags |= {game.military.terrain.get(place) or ""}
    fight.terrain = {feature for feature in Feature if feature in flags}
    fight.dice = (lambda nation: dice) if dice else None
    modifiers.apply(game, fight)
    verdict = _decide(fight, "trapped" in flags, game)
    if verdict is None:
        ashore = attack.has(Domain.SEA) and not defend.has(Domain.SEA)
        navies = "ships fight only other navies, and bombard only in a landing"
        why = navies if ashore else "neither can get at the other"
        raise InputError(f"These forces have no battle to fight: {why}.")
    return fight, verdict


def fight_once(
    game: Game,
    attack: RatioSide,
    defend: RatioSide,
    ruling: Ruling,
    stream: Callable[[str], Stream],
) -> Fought:
    """TN-06: a one-off battle. `stream` gives the dice whose name starts so."""
    if attack.has(Domain.MUNITION) or defend.has(Domain.MUNITION):
        raise Refused("TN-06", "Nukes and missiles are no part of a one-off battle")
    if ruling.percent:
        attack = replace(attack, scale=attack.scale * Fraction(max(0, 100 + ruling.modifier), 100))
    else:
        attack = replace(attack, bonus=attack.bonus + ruling.modifier)
    theatre = "Land" if attack.has(Domain.GROUND) else "Sea" if attack.has(Domain.SEA) else "Air"
    dice = stream(theatre.lower())
    try:
        play(attack, defend, game)
    except InputError as error:
        raise Refused("TN-06", str(error).removesuffix(".")) from None
    fight, verdict = play(attack, defend, game, dice, ruling.forced)
    fight.stream, losses = dice.label, (Counter[str](), Counter[str]())
    for party, lost in zip(fight.foes, losses, strict=True):
        for body, count in party.start.items():
            lost[body.unit.name] += count - body.count
    return Fought(
        theatre,
        verdict.band.victor,
        (fight.attacker.forces(), fight.defender.forces()),
        losses,
        fight.public_working,
        fight.working,
        fight.modified,
        fight.prospects(),
    )
