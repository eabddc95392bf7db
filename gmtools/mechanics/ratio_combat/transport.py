"""RC-08, RC-27, RC-40, MG-33, MG-35: how ships, aircraft and troops reach a place."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from gmtools import english
from gmtools.core.game import Territory
from gmtools.core.military import AIRBORNE, Domain, RatedUnit, Rating, Trait
from gmtools.core.turn_context import Refused
from gmtools.mechanics.ratio_combat import distances
from gmtools.mechanics.ratio_combat.battle.forces import AFLOAT, TROOPS, BattleRole, Body, total
from gmtools.mechanics.ratio_combat.cargo import (
    Counts,
    fewest,
    left_over,
    no_room,
    overboard,
    tally,
)
from gmtools.mechanics.ratio_combat.distances import MILE
from gmtools.mechanics.ratio_combat.orders import MissionKind, Tactic, Task
from gmtools.mechanics.ratio_combat.unit_selection import (
    Check,
    Muster,
    UnitSelection,
    Want,
    anywhere,
)


def can_sail(draft: UnitSelection, goal: str, calls: Iterable[str] = ()) -> Check:
    """`calls` are the places where troops are to be taken aboard."""
    speed, stops = draft.game.rules.ratio.naval.speed, sorted(set(calls)) or [""]

    def check(place: Territory) -> Refused | None:
        for stop in stops:
            steps = draft.chart.steps(place.name, goal, stop)
            by = f" by way of {stop}" if stop and stop != place.name else ""
            if steps is not None and steps <= speed:
                continue
            legs = ((place.name, stop), (stop, goal)) if by else ((place.name, goal),)
            closed = next(filter(None, (draft.chart.closures(*leg) for leg in legs)), "")
            since = f", since {closed}" if closed else ""
            if steps is None:
                way = f"there is no open way from {place.name} to {goal}{by}"
                return Refused("CW-42", way + since)
            far = f"{goal} is {steps} zones from {place.name}{by}{since}"
            return Refused("MG-35", f"{far}, and ships sail {speed} a turn")
        return None

    return check


def approach(draft: UnitSelection, troops: Sequence[Body]) -> str:
    """The zone off the target that the order names, or else the nearest to the troops."""
    zones, via = distances.waters(draft.game, draft.target.name), draft.details.via
    if via and via not in zones:
        raise Refused("MG-35", f"{via} is not a sea zone off {draft.target.name}")

    def nearness(zone: str) -> tuple[float, bool, str]:
        steps = (draft.chart.steps(body.place, zone) for body in troops)
        ours = draft.game.military.of(draft.nation, Domain.SEA, zone)
        return max(float("inf") if n is None else n for n in steps), not ours, zone

    return via or min(zones, key=nearness)


def _left_behind(draft: UnitSelection, ships: Iterable[Body]) -> Counter[RatedUnit]:
    """Troops already at sea that will have to come along, since their ships are leaving."""
    left = Counter[RatedUnit]()
    for zone in {ship.place for ship in ships if draft.game.territories[ship.place].is_sea}:
        left += overboard(draft.muster.idle(draft.nation, zone))
    return Counter({unit: n for unit, n in left.items() if unit.domain is Domain.GROUND})


def sealift(draft: UnitSelection, troops: Sequence[Body], zone: str) -> None:
    """With no transports named, those that it takes are found."""
    cargo, check = tally(troops), can_sail(draft, zone, (body.place for body in troops))
    ships = [body for body in draft.of(BattleRole.FLEET) if body.has(Trait.TRANSPORT)]
    named = bool(ships)

    def load() -> Counter[RatedUnit]:
        return cargo + _left_behind(draft, ships)

    for unit in () if named else draft.bearers(Domain.SEA):
        while left_over(load(), tally(ships)) and (most := draft.available(unit, check)):
            more = fewest(tally(ships), unit, most, lambda holds: not left_over(load(), holds))
            ships += draft.some(unit, more, BattleRole.FLEET, check)
    if left_over(load(), found := tally(ships)):
        has = "the order has" if named else f"within reach {draft.nation} has idle"
        draft.forbid("MG-33", no_room(load(), found, f"{has} transport ships"))


def sail(muster: Muster, bodies: Sequence[Body], zone: str, secretly: bool = False) -> None:
    """Move ships, and all that is aboard."""
    territories = muster.game.territories
    ships = [b for b in bodies if b.unit.domain is Domain.SEA and b.count and b.place != zone]
    berths = {(ship.nation, ship.place) for ship in ships if territories[ship.place].is_sea}
    decks = {(ship.nation, ship.place) for ship in ships if ship.has(Trait.CARRIER)} & berths
    for body in bodies:
        bearers = {Domain.GROUND: berths, Domain.AIR: decks}.get(body.unit.domain, set())
        if body in ships or (body.nation, body.place) in bearers:
            muster.relocate(body, zone, secretly)
    for nation, left in sorted(berths):
        if any(s.has(Trait.CARRIER) or s.has(Trait.TRANSPORT) for s in ships if s.nation == nation):
            for unit, count in overboard(muster.idle(nation, left)).items():
                muster.game.military.move(nation, unit.name, (left, zone), count, secretly)


def too_far(
    rule: str, base: Territory, target: Territory, reach: Fraction | int, what: str
) -> Refused | None:
    """The refusal for a target that is more than `reach` miles away, or None."""
    if distances.within(base, target, float(reach), MILE):
        return None
    if (miles := distances.between(base, target, MILE)) is None:
        unknown = base if base.centre is None else target
        lack = f"{unknown.name} has no Latitude and Longitude to measure a range by"
        return Refused(rule, f"{base.name} does not border {target.name}, and {lack}")
    reason = f"{target.name} is {miles:,} miles from {base.name}, and {what} reach {int(reach):,}"
    return Refused(rule, reason)


def is_combatant(unit: RatedUnit) -> bool:
    return any(unit.rating(kind, attacking=True) for kind in (Rating.AAW, Rating.ASUW, Rating.ASW))


def _carried_there(draft: UnitSelection, base: Territory) -> bool:
    """Its carrier sails with the operation, or brings it to a coast."""
    if any(body.place == base.name and body.has(Trait.CARRIER) for body in draft.bodies):
        return True
    military = draft.game.military
    ships = (military.catalogue[s.unit] for s in military.of(draft.nation, Domain.SEA, base.name))
    if not base.is_sea or draft.target.is_sea or not any(Trait.CARRIER in s.traits for s in ships):
        return False
    steps = draft.chart.steps(base.name, draft.target.name)
    most = draft.game.rules.ratio.flight.carrier_zones
    return steps is not None and (not most or steps <= most)


def _in_range(
    draft: UnitSelection, unit: RatedUnit, base: Territory, refuelled: bool = False
) -> Refused | None:
    if (refuelled and Trait.STRATEGIC in unit.traits) or _carried_there(draft, base):
        return None
    reach = unit.radius * (draft.game.rules.ratio.flight.refuelled if refuelled else 1)
    what = f"{'refuelled' if refuelled else 'without tankers'} {unit.noun_plural}"
    return too_far("RC-40", base, draft.target, reach, what)


def _role(want: Want, mission: MissionKind) -> BattleRole:
    """RC-42: with no split ordered, fighters escort and the rest strike."""
    unit, task = want.unit, want.group.task
    strikes = bool(unit.rating(Rating.ASUW, attacking=True) or Trait.SUB_HUNTER in unit.traits)
    if task is Task.STRIKE and not strikes and not want.optional:
        raise Refused("MG-32", f"The {unit.noun} has no ASuW, and fights only in the air")
    if mission is MissionKind.SWEEP or task is Task.ESCORT or not strikes:
        return BattleRole.ESCORT
    escorts = Trait.FIGHTER in unit.traits and task is not Task.STRIKE
    return BattleRole.ESCORT if escorts else BattleRole.STRIKE


def take_off(draft: UnitSelection, mission: MissionKind) -> None:
    """Transports that the order names carry its paratroops, or else they refuel."""
    wants = draft.wants(Domain.AIR, None if mission is MissionKind.NUKE else is_combatant)
    transports = [w for w in wants if Trait.TRANSPORT in w.unit.traits and not w.optional]
    planes = [want for want in wants if Trait.TRANSPORT not in want.unit.traits]
    paratroops = [body for body in draft.of(BattleRole.DROP) if not body.has(Trait.AIRMOBILE)]
    lift = [w for w in transports if paratroops and w.group.task is not Task.REFUEL]
    airlift(draft, paratroops, lift, dropped=True)
    tankers = sum(total(draft.take(w, BattleRole.SUPPORT)) for w in transports if w not in lift)
    far, bases = [], () if draft.of(*TROOPS, *AFLOAT) else draft.details.origins
    for want in (replace(want, origins=want.origins or bases) for want in planes):
        check = partial(_in_range, draft, want.unit, refuelled=bool(tankers) and not want.optional)
        for body in draft.take(want, _role(want, mission), check):
            if _in_range(draft, body.unit, draft.game.territories[body.place]):
                far.append(body)
    if (needed := -(-total(far) // draft.game.rules.ratio.flight.tanker)) > tankers:
        takes, brought = english.count(needed, "tanker"), english.count(total(far), "squadron")
        reason = f"It takes {takes} to bring {brought} so far, and the order has {tankers:,}"
        draft.forbid("RC-40", reason)


def airlift(
    draft: UnitSelection, troops: list[Body], named: list[Want], dropped: bool = False
) -> None:
    """RC-08, MG-33. With none named, the transports that it takes are found."""
    each, cargo = draft.game.rules.ratio.ground.drop_transports, tally(troops)

    def suffice(planes: Counts) -> bool:
        plain = sum(n for unit, n in planes.items() if dropped or not unit.carries)
        left = cargo if dropped else left_over(cargo, planes)
        return plain // each >= sum(left.values())

    def check(unit: RatedUnit) -> Check:
        return anywhere if draft.order.ruling.allow else partial(_in_range, draft, unit)

    planes = [body for w in named for body in draft.take(w, BattleRole.SUPPORT, check(w.unit))]
    for unit in () if named else draft.bearers(Domain.AIR):
        count = fewest(tally(planes), unit, draft.available(unit, check(unit)), suffice)
        planes += draft.some(unit, count, BattleRole.SUPPORT, check(unit))
    if suffice(found := tally(planes)):
        return
    has = "the order has" if named else f"within range {draft.nation} has"
    if dropped or not any(unit.carries for unit in draft.bearers(Domain.AIR)):
        needed = english.count(total(troops) * each, "transport squadron")
        what = f"{'drop' if dropped else 'fly'} {english.count(total(troops), 'division')}"
        draft.forbid("RC-08", f"It takes {needed} to {what}, and {has} {total(planes):,} free")
    else:
        draft.forbid("MG-33", no_room(cargo, found, f"{has} air transports"))


def overland(draft: UnitSelection, place: Territory) -> Refused | None:
    """Why troops in a place cannot march to the target, if they cannot."""
    if place.is_sea or draft.target.name not in place.borders:
        return Refused("MG-35", f"{place.name} does not border {draft.target.name}")
    return None


def by_sea(draft: UnitSelection, place: Territory) -> Refused | None:
    """Why troops in a place cannot be shipped to the target, if they cannot."""
    for land in (place, draft.target):
        if not land.is_sea and not draft.game.coasts(land):
            border, reason = overland(draft, place), f"{land.name} has no coast"
            return Refused("MG-35", f"{border.reason}, and {reason}" if border else reason)
    return can_sail(draft, draft.target.name)(place)


def _from_the_air(draft: UnitSelection, unit: RatedUnit, place: Territory) -> Refused | None:
    rules, is_airmobile = draft.game.rules.ratio.ground, Trait.AIRMOBILE in unit.traits
    if place.is_sea and not is_airmobile:
        return Refused("RC-08", f"{unit.noun_plural} cannot take off from ships")
    reach = rules.airmobile_miles if is_airmobile else rules.drop_miles
    return too_far("RC-08", place, draft.target, reach, unit.noun_plural)


def _ways(draft: UnitSelection, want: Want) -> list[BattleRole]:
    """Those open to a group, the likeliest first."""
    unit, details, game = want.unit, draft.details, draft.game
    airborne = [BattleRole.DROP] if unit.traits & AIRBORNE else []
    if want.group.task is Task.DROP or (Tactic.BY_AIR in details.tactics and not want.optional):
        if not airborne:
            raise Refused("RC-08", f"Only airborne troops can drop, and not {unit.noun_plural}")
        return airborne
    if Tactic.BY_SEA in details.tactics or details.via:
        return [BattleRole.BEACH]
    ships = any(group.unit and group.unit.domain is Domain.SEA for group in details.groups)
    if ships and not any(game.territories[name].is_sea for name in want.origins):
        return [BattleRole.BEACH, BattleRole.LINE, *airborne]
    bordering = any(game.territories[name].owner == draft.nation for name in draft.target.borders)
    if not want.origins and (bordering or want.optional):
        return [BattleRole.LINE] if want.optional else [BattleRole.LINE, *airborne]
    return [BattleRole.LINE, *airborne, BattleRole.BEACH]


def muster(draft: UnitSelection) -> None:
    """Pick the troops that an attack names, each with its way to the target."""
    lands = tuple(name for name in draft.details.origins if name not in draft.seas)
    for want in draft.wants(Domain.GROUND, lambda unit: True):
        if not want.origins and want.group.task is not Task.DROP:
            want = replace(want, origins=lands or draft.details.origins)
        _take(draft, want, _ways(draft, want))


def _take(draft: UnitSelection, want: Want, ways: list[BattleRole]) -> None:
    checks: dict[BattleRole, Check] = {  # The objection that tells a player most comes first.
        BattleRole.DROP: partial(_from_the_air, draft, want.unit),
        BattleRole.BEACH: partial(by_sea, draft),
        BattleRole.LINE: partial(overland, draft),
    }

    def objection(place: Territory) -> Refused | None:
        objections = [check(place) for role, check in checks.items() if role in ways]
        return objections[0] if all(objections) else None

    marches = BattleRole.LINE in ways or not draft.game.coasts(draft.target)
    by_ruling = BattleRole.LINE if marches else ways[0]
    for body in draft.take(want, ways[0], objection):
        place = draft.game.territories[body.place]
        body.role = next((role for role in ways if not checks[role](place)), by_ruling)
