"""Who defends a place. Nothing here needs an order, so a country with no player fights too."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from gmtools.core.game import Game, Territory
from gmtools.core.military import Domain, RatedUnit, Rating, Stance, Trait
from gmtools.core.relations import Bond
from gmtools.core.turn_context import grouped
from gmtools.mechanics.blocs.permissions import may_station
from gmtools.mechanics.ratio_combat import distances, guests, nuclear_strikes, transport
from gmtools.mechanics.ratio_combat.battle.forces import (
    AFLOAT,
    TROOPS,
    BattleRole,
    Body,
    remove,
    total,
)
from gmtools.mechanics.ratio_combat.battle_context import BattleContext
from gmtools.mechanics.ratio_combat.distances import MILE
from gmtools.mechanics.ratio_combat.orders import MissionKind

_RATINGS = {
    BattleRole.ESCORT: Rating.AAW,
    BattleRole.STRIKE: Rating.ASUW,
    BattleRole.FLEET: Rating.ASUW,
    BattleRole.BOMBARD: Rating.BOMBARDMENT,
}


class _Threat(NamedTuple):
    """An operation, which aircraft meet at the first of these `places` that they can reach.

    Its `raid` is its `points`, less those of the troops that march or land.
    """

    places: list[Territory]
    raid: Fraction
    points: Fraction
    on_the_surface: bool


def on_land(game: Game, land: Territory, attackers: Sequence[str]) -> list[str]:
    """The owner, whoever is stationed there, and its friends that are at war with the attacker."""
    enemies = {n for a in attackers for n in game.diplomacy.partners(a, Bond.WAR)}
    friends = {nation for nation in enemies if may_station(game, nation, land)}
    others = (guests.of(game, land, attackers) | friends) - {land.owner, *attackers}
    return [*filter(None, [land.owner]), *sorted(others)]


def at_sea(game: Game, places: Sequence[str], attackers: Sequence[str], allow: bool) -> list[str]:
    """The enemies that have ships there. With the GM's `allow`, any that is not an ally."""
    ships = (stack for place in places for stack in game.military.at(place, Domain.SEA))
    present = sorted({stack.nation for stack in ships} - {*attackers})
    enemies = [n for n in present if any(game.diplomacy.at_war(n, a) for a in attackers)]
    others = [n for n in present if not any(game.diplomacy.allied(n, a) for a in attackers)]
    return enemies or (others if allow else [])


def _points(body: Body) -> Fraction:
    """What a body of attackers is worth in the part that it plays."""
    kind = Rating.GROUND if body.role in TROOPS else _RATINGS.get(body.role)
    return (
        body.count * body.unit.rating(kind, attacking=True) * body.quality if kind else Fraction()
    )


def assign_cover(campaign: BattleContext) -> None:
    """RC-22, RC-42: idle aircraft are shared among the attacks in their reach, by their points.

    Fighters can do nothing to troops on the ground, so they count those only if there is no raid.
    """
    game, threats = campaign.turn.game, dict[str, list[_Threat]]()
    for plan in campaign.open_plans():
        attackers, ways = [plan.nation], dict[str, list[Territory]]()
        for nation in on_land(game, plan.target, attackers):
            ways[nation] = [plan.target]
        for nation in at_sea(game, [plan.zone], attackers, plan.order.ruling.allow):
            ways.setdefault(nation, []).append(game.territories[plan.zone])
        whole = sum(map(_points, plan.bodies), Fraction())
        afoot = sum(map(_points, plan.of(BattleRole.LINE, BattleRole.BEACH)))
        for nation, places in ways.items() if plan.mission is not MissionKind.NUKE else ():
            threat = _Threat(places, whole - afoot, whole, bool(plan.of(*TROOPS, *AFLOAT)))
            threats.setdefault(nation, []).append(threat)
    campaign.cover = {}
    for nation, attacks in sorted(threats.items()):
        owed = {fighters: defaultdict[str, Fraction](Fraction) for fighters in (False, True)}
        for base in campaign.muster.stations(nation, Domain.AIR):
            for body in campaign.muster.standing(nation, base, Domain.AIR, BattleRole.COVER):
                weights = _in_reach(game, body, attacks)
                for place, count in _share(body.count, weights, owed[body.has(Trait.FIGHTER)]):
                    campaign.cover.setdefault(place, []).append(replace(body, count=count))


def _in_reach(game: Game, body: Body, attacks: Sequence[_Threat]) -> dict[str, Fraction]:
    """The attacked places that some aircraft can reach, each with the points that draw them."""
    raids, points = (defaultdict[str, Fraction](Fraction) for _ in range(2))
    base = game.territories[body.place]
    for attack in attacks if transport.is_combatant(body.unit) else ():
        # No sweep lures heavy bombers from afar, to where they have nothing to bomb.
        radius = body.unit.radius * (attack.on_the_surface or not body.has(Trait.STRATEGIC))
        if place := next(
            (p for p in attack.places if distances.within(base, p, radius, MILE)), None
        ):
            raids[place.name] += attack.raid
            points[place.name] += attack.points
    if body.has(Trait.FIGHTER) and any(raids.values()):
        return raids
    return points if any(points.values()) else dict.fromkeys(points, Fraction(1))


def _share(
    count: int, weights: Mapping[str, Fraction], owed: dict[str, Fraction]
) -> Iterator[tuple[str, int]]:
    """In proportion. What rounding leaves a place `owed` is made up from the next aircraft."""
    whole, parts = sum(weights.values()), dict[str, int]()
    for place in sorted(place for place in weights if weights[place]):
        parts[place], short = divmod(count * weights[place] / whole, 1)
        owed[place] += short
    for place in sorted(parts, key=lambda place: -owed[place])[: count - sum(parts.values())]:
        parts[place] += 1
        owed[place] -= 1
    return ((place, part) for place, part in parts.items() if part)


def aircraft(campaign: BattleContext, nations: Sequence[str], places: Sequence[str]) -> list[Body]:
    """These nations' aircraft that cover these places, and have not been lost in the meantime."""
    bodies = [b for place in places for b in campaign.cover.get(place, ()) if b.nation in nations]
    for (nation, base, unit), alike in grouped(
        bodies, lambda b: (b.nation, b.place, b.unit)
    ).items():
        there = campaign.muster.idle(nation, base, Domain.AIR).get(unit, 0)
        remove(alike, max(0, total(alike) - there))
    return [body for body in bodies if body.count]


def nukes(campaign: BattleContext, nations: Sequence[str], place: str) -> list[Body]:
    """The nukes that these nations' standing orders release for the defence of a place."""
    return [body for n in nations for body in nuclear_strikes.stockpile(campaign.muster, n, place)]


def of_territory(campaign: BattleContext, land: Territory, nations: Sequence[str]) -> list[Body]:
    """Its troops and buildings, with the aircraft that cover it."""
    bodies = [] if land.owner else _garrison(campaign, land)
    bodies += aircraft(campaign, nations, [land.name])
    for nation in nations:
        bodies += troops(campaign, nation, land)
        bodies += campaign.muster.standing(nation, land.name, Domain.BUILDING, BattleRole.FORT)
    return bodies


def troops(campaign: BattleContext, nation: str, land: Territory) -> list[Body]:
    """RC-11, RC-52. It is the weakest that are left to hold the rebels down."""
    muster, military, bodies = campaign.muster, campaign.turn.game.military, []
    tied = muster.tied_down(nation, land.name)
    idle = muster.standing(nation, land.name, Domain.GROUND, BattleRole.LINE)
    for body in sorted(idle, key=lambda b: b.unit.rating(Rating.GROUND, attacking=False)):
        body.count, tied = max(0, body.count - tied), max(0, tied - body.count)
        body.withdraws = bool(military.stance(nation, Stance.WITHDRAW, land.name))
        if body.has(Trait.DIGS_IN) and military.stance(nation, Stance.DIG_IN, land.name):
            stacks = military.of_unit(nation, body.unit.name, land.name)
            settled = sum(stack.count - stack.new for stack in stacks)
            bodies.append(replace(body, count=min(settled, body.count), dug_in=True))
            body.count -= bodies[-1].count
        bodies.append(body)
    return [body for body in bodies if body.count]


def _militia(game: Game) -> RatedUnit | None:
    """The cheapest infantry, or failing that the cheapest troops that can fight."""
    units = (u for u in game.military.catalogue.values() if u.domain is Domain.GROUND)
    able = [unit for unit in units if unit.rating(Rating.GROUND, attacking=False)]
    return min(able, key=lambda u: (Trait.INFANTRY not in u.traits, u.cost, u.name), default=None)


def whole_garrison(game: Game, land: Territory) -> int:
    """CW-20, RC-52."""
    stock = game.rules.expansion.garrison if game.switches.expansion else 0
    return land.rebels or (stock if land.garrison is None else land.garrison)


def _garrison(campaign: BattleContext, land: Territory) -> list[Body]:
    game = campaign.turn.game
    count = campaign.garrisons.get(land.name, whole_garrison(game, land))
    unit = _militia(game)
    return [Body("", unit, count, BattleRole.LINE, land.name)] if unit and count else []


def taking_part(land: Territory, nations: Sequence[str], bodies: Sequence[Body]) -> list[str]:
    """The owner, and those others that have anything in the battle."""
    fighting = {body.nation for body in bodies if body.role is not BattleRole.STOCKPILE}
    return [nation for nation in nations if nation == land.owner or nation in fighting]
