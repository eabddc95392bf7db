"""RC-41 to RC-44: the battle for the air, the strikes that follow it, and a raid by itself."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from gmtools.core.military import Domain, Rating, Trait
from gmtools.mechanics.ratio_combat.battle import nukes, table
from gmtools.mechanics.ratio_combat.battle.fight import Edges, Fight, number, percent, ratio
from gmtools.mechanics.ratio_combat.battle.forces import FLYING, BattleRole, Body, Party, total
from gmtools.mechanics.ratio_combat.battle.table import TableResult

Flak = Callable[[Fraction], tuple[Fraction, str]]
"""MG-44: given a raid's points, the points of the SAMs fired at it, and their working."""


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


def contest(fight: Fight, attacker: Party, defender: Party, decisive: bool = False) -> Sky:
    """RC-42. A sky that no one disputes belongs to whoever flies in it."""
    sides = attacker, defender
    nukes.against_aircraft(fight, attacker, defender)
    ours, theirs = (party.of(BattleRole.ESCORT, BattleRole.COVER) for party in sides)
    flying = [party for party in sides if party.of(*FLYING)]
    if len(flying) < 2:
        sky = Sky(flying[0], total=True) if flying else Sky()
        if flying:
            fight.note(f"In the air, unopposed, {sky} (RC-42).")
        return sky
    fight.note("Air battle (RC-42)")
    attack = fight.score(attacker, ours, Rating.AAW)
    defence = fight.score(defender, theirs, Rating.AAW)
    verdict = fight.compare(attack, defence, decisive)
    fight.suffer(attacker, ours, verdict.attacker_share)
    fight.suffer(defender, theirs, verdict.defender_share)
    rules, sky = fight.rules.flight, Sky(verdict=verdict)
    for party, more, less in ((attacker, attack, defence), (defender, defence, attack)):
        if more > less and more >= less * rules.partial:
            sky = Sky(party, more > less * rules.total, verdict)
    fight.note(f"In the air, {sky} (RC-42).")
    return sky


def by_ruling(fight: Fight, sky: Sky, attacker: Party) -> Sky:
    """TN-06: a strike that is to succeed has the air."""
    if fight.ruling.forced and sky.master is not attacker:
        sky = Sky(attacker, total=True, verdict=sky.verdict)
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


@dataclass
class Strike:
    """Aircraft, submarines or shore guns, against `guards` that fire back and `victims`."""

    party: Party
    bodies: Sequence[Body]
    enemy: Party
    guards: Sequence[Body]
    victims: Sequence[Body]
    defence: Rating = Rating.AAW
    effect: Fraction = Fraction(1)
    edges: Edges = lambda body: ()
    flak: Flak | None = None
    exposed: bool = True
    """Whether the strikers can be lost."""


def strike(fight: Fight, raid: Strike) -> TableResult:
    """Its own losses follow the ratio before RC-43, and the enemy's the ratio after."""
    points = fight.score(raid.party, raid.bodies, Rating.ASUW, raid.edges, attacking=True)
    defence = fight.score(raid.enemy, raid.guards, raid.defence, attacking=False)
    if raid.flak and (fired := raid.flak(points))[0]:
        defence += fired[0]
        fight.note(fired[1])
    counted, rules = points * raid.effect, fight.rules
    before = fight.compare(points, defence)
    if raid.exposed:
        fight.suffer(raid.party, raid.bodies, before.attacker_share)
    after = table.judge(counted, defence, rules.table)
    if not total(raid.victims) or not points:
        return after
    if raid.effect != 1:
        fight.note(
            f"{percent(raid.effect)} of {number(points)} counts (RC-43): {number(counted)} to"
            f" {number(defence)} is {ratio(counted, defence)}: {after.band}."
        )
    most = int(counted / rules.flight.per_kill)
    if most < total(raid.victims) and after.defender_share:
        each = number(rules.flight.per_kill)
        fight.note(f"At {each} points a unit, it can destroy {most:,} at most.")
    fight.suffer(raid.enemy, raid.victims, after.defender_share, most)
    return after


def _break_through(fight: Fight, attacker: Party, defender: Party) -> tuple[Sky, list[Body]]:
    """The sky, and the strike aircraft that go on."""
    sky = by_ruling(fight, contest(fight, attacker, defender), attacker)
    if fight.ruling.forced is False:
        fight.note("By the GM's ruling the strike fails (TN-06).")
    elif not sky.allows(attacker):
        fight.note(f"Having lost the air, {attacker.name} does not strike (RC-43).")
    else:
        return sky, strikers(attacker)
    return sky, []


def airstrike(
    fight: Fight,
    attacker: Party,
    defender: Party,
    aimed_at: Callable[[Body], bool],
    flak: Flak | None,
) -> tuple[Sky, TableResult | None]:
    """Everything on the ground fires back, and only what is aimed at is hit."""
    sky, planes = _break_through(fight, attacker, defender)
    victims = [body for body in defender.bodies if body.count and aimed_at(body)]
    if planes and victims:
        fight.note(f"Air strike by {attacker.name} (RC-41)")
        guards = [
            b
            for b in defender.of(BattleRole.LINE, BattleRole.FORT)
            if b.unit.domain is not Domain.AIR
        ]
        effect = strike_effect(fight, sky, at_sea=False)
        raid = Strike(attacker, planes, defender, guards, victims, effect=effect, flak=flak)
        return sky, strike(fight, raid)
    if planes:
        fight.note("The strike finds nothing to hit.")
    return sky, None


def bomb(
    fight: Fight, attacker: Party, defender: Party, in_a_city: bool, flak: Flak | None
) -> tuple[Sky, int]:
    """The sky, and the cash points destroyed."""
    sky, planes = _break_through(fight, attacker, defender)
    if not planes:
        return sky, 0
    fight.note("The bombers against the cities' defences (RC-44)")
    standing = defender.of(BattleRole.LINE, BattleRole.FORT)
    guards = [
        b for b in standing if b.has(Trait.AIR_DEFENCE) or (in_a_city and b.role is BattleRole.LINE)
    ]
    strike(fight, Strike(attacker, planes, defender, guards, (), flak=flak))
    fight.note("Those that get through")
    points = fight.score(attacker, strikers(attacker), Rating.ASUW)
    each = fight.rules.flight.per_cash_point
    fight.note(f"{number(points)} / {each:,} = {number(Fraction(points, each), 2)} (RC-44).")
    return sky, max(int(points / each), bool(fight.ruling.forced))
