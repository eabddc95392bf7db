"""RC-41 to RC-43: the battle for the air, and the strikes that follow it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from gmtools.model.catalogue import Rating, Trait
from gmtools.rules.ratio.battle import figures, nukes, table
from gmtools.rules.ratio.battle.fight import Edges, Fight
from gmtools.rules.ratio.battle.figures import number, percent
from gmtools.rules.ratio.battle.forces import FLYING, Body, Party, Role, total
from gmtools.rules.ratio.battle.table import Verdict

Flak = Callable[[Fraction], tuple[Fraction, str]]
"""MG-44: given a raid's points, the points of the SAMs fired at it, and their working."""


@dataclass(frozen=True)
class Sky:
    """Who holds the air, if anyone does."""

    master: Party | None = None
    total: bool = False
    verdict: Verdict | None = None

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
    ours, theirs = (party.of(Role.ESCORT, Role.COVER) for party in sides)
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
        for body in party.of(Role.STRIKE, Role.COVER)
        if body.unit.rating(Rating.ASUW, attacking=True)
        and (body.role is Role.STRIKE or not body.has(Trait.FIGHTER))
    ]


def effect(fight: Fight, sky: Sky, at_sea: bool) -> Fraction:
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


def strike(fight: Fight, raid: Strike) -> Verdict:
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
            f" {number(defence)} is {figures.ratio(counted, defence)}: {after.band}."
        )
    most = int(counted / rules.flight.per_kill)
    if most < total(raid.victims) and after.defender_share:
        each = number(rules.flight.per_kill)
        fight.note(f"At {each} points a unit, it can destroy {most:,} at most.")
    fight.suffer(raid.enemy, raid.victims, after.defender_share, most)
    return after
