"""RC-41 to RC-44: the battle for the air, the strikes that follow it, and a raid by itself."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from gmtools.core.military import Domain, Rating, Trait
from gmtools.mechanics.ratio_combat.battle import nukes
from gmtools.mechanics.ratio_combat.battle.fight import (
    Edges,
    Fight,
    TableResult,
    number,
    percent,
)
from gmtools.mechanics.ratio_combat.battle.forces import FLYING, BattleRole, Body, Party, total


@dataclass(frozen=True)
class Sky:
    """Who holds the air, if anyone does."""

    master: Party | None = None
    total: bool = False
    verdict: TableResult | None = None

    def __str__(self) -> str:
        if self.master is None:
            return "neither side has air superiority"
        return f"{self.master.name} has {'total' if self.total else 'partial'} air superiority"

    def allows(self, party: Party) -> bool:
        """RC-43: the side that lost the air does not strike."""
        return self.master in (None, party)


def may_strike(fight: Fight, sky: Sky, party: Party) -> bool:
    """Whether the sky allows it. If not, the working says so."""
    if not sky.allows(party):
        fight.note(f"Having lost the air, {party.name} does not strike (RC-43).")
    return sky.allows(party)


def contest(fight: Fight, decisive: bool = False) -> Sky:
    """RC-42. A sky that no one disputes belongs to whoever flies in it."""
    attacker, defender = fight.foes
    nukes.against_aircraft(fight)
    ours, theirs = (party.of(BattleRole.ESCORT, BattleRole.COVER) for party in fight.foes)
    flying = [party for party in fight.foes if party.of(*FLYING)]
    if len(flying) < 2:
        sky = Sky(flying[0], total=True) if flying else Sky()
        if flying:
            fight.note(f"In the air, unopposed, {sky} (RC-42).")
        return sky
    fight.note("Air battle (RC-42)")
    verdict = fight.match(ours, theirs, Rating.AAW, decisive)
    attack, defence = verdict.attack, verdict.defence
    fight.suffer(attacker, ours, verdict.attacker_share)
    fight.suffer(defender, theirs, verdict.defender_share)
    rules, sky = fight.rules.flight, Sky(verdict=verdict)
    for party, more, less in ((attacker, attack, defence), (defender, defence, attack)):
        if more > less and more >= less * rules.partial:
            sky = Sky(party, more > less * rules.total, verdict)
    fight.note(f"In the air, {sky} (RC-42).")
    if sky.master is defender:
        _drive_off(fight, attacker, verdict.attacker_share, defence)
    elif sky.master is attacker:
        _drive_off(fight, defender, verdict.defender_share, attack)
    return sky


def _drive_off(fight: Fight, party: Party, share: Fraction, enemy: Fraction) -> None:
    """RC-42: a strike whose escort loses the air takes that side's losses too."""
    if planes := party.of(BattleRole.STRIKE):
        fight.note(f"The strike of {party.name} shares the losses of its escort (RC-42).")
        fight.suffer(party, planes, share, int(enemy * fight.rules.flight.downed))


def by_ruling(fight: Fight, sky: Sky) -> Sky:
    """TN-06: a strike that is to succeed has the air."""
    if fight.ruling.forced and sky.master is not fight.attacker:
        sky = Sky(fight.attacker, total=True, verdict=sky.verdict)
        fight.note(f"By the GM's ruling {sky} (TN-06).")
    return sky


def strikers(party: Party) -> list[Body]:
    """RC-07: of defending aircraft, the bombers and attack planes."""
    return [
        body
        for body in party.of(BattleRole.STRIKE, BattleRole.COVER)
        if body.unit.rating(Rating.ASUW, attacking=True)
        and (body.role is BattleRole.STRIKE or not body.has(Trait.FIGHTER))
    ]


def strike_effect(fight: Fight, sky: Sky, at_sea: bool) -> Fraction:
    """RC-43: the share of a strike's points that counts."""
    rules = fight.rules.flight
    if sky.total:
        return Fraction(rules.ships_total if at_sea else rules.ground_total, 100)
    partial = Fraction(rules.ships_partial if at_sea else rules.ground_partial, 100)
    return partial if sky.master else partial * Fraction(rules.contested, 100)


def strike(
    fight: Fight,
    party: Party,
    bodies: Sequence[Body],
    guards: Sequence[Body],
    victims: Sequence[Body],
    effect: Fraction = Fraction(1),
    guarding: Rating = Rating.AAW,
    edges: Edges = lambda body: (),
) -> TableResult:
    """Aircraft, submarines or shore guns, against `guards` that fire back and `victims`.

    RC-43: only the `effect` of their points counts, for the ratio and so for both sides' losses.
    """
    enemy, rules = fight.foes[party], fight.rules
    points = fight.score(party, bodies, Rating.ASUW, edges, attacking=True)
    counted = _what_counts(fight, points, effect)
    defence = fight.score(enemy, guards, guarding, attacking=False)
    needed = max(math.floor(counted * rules.table.counter) + 1, math.ceil(points))
    if fight.flak and party is fight.attacker and (fired := fight.flak(needed))[0]:
        defence += fired[0]
        fight.note(fired[1], "SAMs are fired at the raid (MG-44).")
    verdict = fight.compare(counted, defence)
    share = verdict.attacker_share
    if guarding is Rating.AAW:
        if share * points > defence:
            limit = f"The strike loses no more than the {number(defence)} points that fired at it"
            fight.note(f"{limit} (RC-43).", "")
            share = defence / points
        fight.suffer(party, bodies, share, defence, in_points=True)
    elif guarding is not Rating.BOMBARDMENT:  # Ships that answer shore guns destroy none (RC-28).
        fight.suffer(party, bodies, share)
    if total(victims) and counted:
        most = int(counted / rules.flight.per_kill)
        if most < total(victims) and verdict.defender_share:
            each = number(rules.flight.per_kill)
            fight.note(f"At {each} points a unit, it can destroy {most:,} at most.", "")
        fight.suffer(enemy, victims, verdict.defender_share, most)
    return verdict


def _what_counts(fight: Fight, points: Fraction, effect: Fraction) -> Fraction:
    if effect != 1:
        line = f"{percent(effect)} of {number(points)} counts: {number(points * effect)} (RC-43)."
        fight.note(line, f"{percent(effect)} of the points count (RC-43).")
    return points * effect


def _break_through(fight: Fight) -> tuple[Sky, list[Body]]:
    """The sky, and the strike aircraft that go on."""
    sky = by_ruling(fight, contest(fight))
    if fight.ruling.forced is False:
        fight.note("By the GM's ruling the strike fails (TN-06).")
        return sky, []
    return sky, strikers(fight.attacker) if may_strike(fight, sky, fight.attacker) else []


def airstrike(fight: Fight, aimed_at: Callable[[Body], bool]) -> tuple[Sky, TableResult | None]:
    """Everything on the ground fires back, and only what is aimed at is hit."""
    (attacker, defender), (sky, planes) = fight.foes, _break_through(fight)
    victims = [body for body in defender.bodies if body.count and aimed_at(body)]
    if planes and victims:
        fight.note(f"Air strike by {attacker.name} (RC-41)")
        standing = defender.of(BattleRole.LINE, BattleRole.FORT)
        guards = [body for body in standing if body.unit.domain is not Domain.AIR]
        effect = strike_effect(fight, sky, at_sea=False)
        return sky, strike(fight, attacker, planes, guards, victims, effect)
    if planes:
        fight.note("The strike finds nothing to hit.")
    return sky, None


def bomb(fight: Fight, in_a_city: bool) -> tuple[Sky, int]:
    """The sky, and the cash points destroyed."""
    (attacker, defender), (sky, planes) = fight.foes, _break_through(fight)
    if not planes:
        return sky, 0
    fight.note("The bombers against the cities' defences (RC-44)")
    standing = defender.of(BattleRole.LINE, BattleRole.FORT)
    troops = defender.of(BattleRole.LINE) if in_a_city else []
    guards = [body for body in standing if body.has(Trait.AIR_DEFENCE) or body in troops]
    effect = strike_effect(fight, sky, at_sea=False)
    strike(fight, attacker, planes, guards, (), effect)
    fight.note("Those that get through")
    points = _what_counts(fight, fight.score(attacker, strikers(attacker), Rating.ASUW), effect)
    each = fight.rules.flight.per_cash_point
    destroyed, how, die = fight.rounded(points / each, next(iter(defender.nations), ""))
    sum_ = f"{number(points)} / {each:,} = {number(points / each, 2)}"
    fight.note(f"Cash points (RC-44): {sum_}{how}.", die and f"Cash points (RC-44){die}.")
    return sky, max(destroyed, bool(fight.ruling.forced))
