"""RC-08, RC-27, RC-40, MG-33, MG-35: how ships, aircraft and troops reach a place."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction

from gmtools import english
from gmtools.core.game import Game, Territory
from gmtools.core.military import Domain, RatedUnit, Rating, Trait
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
from gmtools.mechanics.ratio_combat.orders import MissionKind, Tactic, Task
from gmtools.mechanics.ratio_combat.unit_selection import (
    Check,
    Muster,
    UnitSelection,
    Want,
    anywhere,
)

_AIRBORNE = frozenset({Trait.PARATROOP, Trait.AIRMOBILE})


def can_sail(draft: UnitSelection, goal: str, calls: Iterable[str] = ()) -> Check:
    """`calls` are the places where troops are to be taken aboard."""
    speed, stops = draft.game.rules.ratio.naval.speed, sorted(set(calls)) or [""]

    def check(place: Territory) -> Refused | None:
        for stop in stops:
            steps = draft.chart.steps(place.name, goal, stop)
            by = f" by way of {stop}" if stop and stop != place.name else ""
            if steps is None:
                return Refused("CW-42", f"there is no open way from {place.name} to {goal}{by}")
            if steps > speed:
                return Refused(
                    "MG-35",
                    f"{goal} is {steps} zones from {place.name}{by}, and ships sail {speed} a turn",
                )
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
        while left_over(load(), tally(ships)) and draft.available(unit, check):
            ships += draft.some(
                unit, _more(draft, unit, load(), ships, check), BattleRole.FLEET, check
            )
    if left_over(load(), found := tally(ships)):
        has = "the order has" if named else f"within reach {draft.nation} has"
        draft.forbid(
            "MG-33",
            no_room(load(), found, f"{has} {'' if named else 'idle '}transport ships"),
        )


def _more(
    draft: UnitSelection, unit: RatedUnit, cargo: Counts, ships: list[Body], check: Check
) -> int:
    have = tally(ships)

    def suffice(extra: Counts) -> bool:
        return not left_over(cargo, have + Counter(extra))

    return fewest({}, unit, draft.available(unit, check), suffice)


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
    if distances.within_miles(base, target, float(reach)):
        return None
    if (miles := distances.miles(base, target)) is None:
        unknown = base if base.centre is None else target
        return Refused(
            rule,
            f"{base.name} does not border {target.name}, and {unknown.name} has no Latitude and"
            " Longitude to measure a range by",
        )
    reason = f"{target.name} is {miles:,} miles from {base.name}, and {what} reach {int(reach):,}"
    return Refused(rule, reason)


def is_combatant(unit: RatedUnit) -> bool:
    return any(unit.rating(kind, attacking=True) for kind in (Rating.AAW, Rating.ASUW, Rating.ASW))


def _has_carrier(game: Game, nation: str, zone: str) -> bool:
    ships = game.military.of(nation, Domain.SEA, zone)
    return any(Trait.CARRIER in game.military.catalogue[stack.unit].traits for stack in ships)


def _carried_there(draft: UnitSelection, base: Territory) -> bool:
    """Its carrier sails with the operation, or brings it to a coast."""
    if any(body.place == base.name and body.has(Trait.CARRIER) for body in draft.bodies):
        return True
    if (
        not base.is_sea
        or draft.target.is_sea
        or not _has_carrier(draft.game, draft.nation, base.name)
    ):
        return False
    steps = draft.chart.steps(base.name, draft.target.name)
    most = draft.game.rules.ratio.flight.carrier_zones
    return steps is not None and (not most or steps <= most)


def _in_range(draft: UnitSelection, unit: RatedUnit, refuelled: bool = False) -> Check:
    def check(base: Territory) -> Refused | None:
        if (refuelled and Trait.STRATEGIC in unit.traits) or _carried_there(draft, base):
            return None
        reach = unit.radius * (draft.game.rules.ratio.flight.refuelled if refuelled else 1)
        what = (
            f"refuelled {unit.noun_plural}" if refuelled else f"without tankers {unit.noun_plural}"
        )
        return too_far("RC-40", base, draft.target, reach, what)

    return check


def _role(want: Want, mission: MissionKind, fighters_alone: bool) -> BattleRole:
    """RC-42: with no split ordered, fighters escort and the rest strike."""
    unit, task = want.unit, want.group.task
    strikes = bool(unit.rating(Rating.ASUW, attacking=True) or Trait.SUB_HUNTER in unit.traits)
    if task is Task.STRIKE and not strikes and not want.optional:
        raise Refused("MG-32", f"The {unit.noun} has no ASuW, and fights only in the air")
    if mission is MissionKind.SWEEP or task is Task.ESCORT or not strikes:
        return BattleRole.ESCORT
    escorts = Trait.FIGHTER in unit.traits and task is not Task.STRIKE and not fighters_alone
    return BattleRole.ESCORT if escorts else BattleRole.STRIKE


def take_off(draft: UnitSelection, mission: MissionKind, everything: bool) -> None:
    """Transports that the order names carry its paratroops, or else they refuel."""
    wants = draft.wants(Domain.AIR, is_combatant if everything else None)
    transports = [w for w in wants if Trait.TRANSPORT in w.unit.traits and not w.optional]
    planes = [want for want in wants if Trait.TRANSPORT not in want.unit.traits]
    paratroops = [body for body in draft.of(BattleRole.DROP) if not body.has(Trait.AIRMOBILE)]
    lift = [w for w in transports if paratroops and w.group.task is not Task.REFUEL]
    airlift(draft, paratroops, lift, dropped=True)
    tankers = total(
        body
        for want in transports
        if want not in lift
        for body in draft.take(want, BattleRole.SUPPORT)
    )
    alone = mission in (MissionKind.STRIKE, MissionKind.BOMBING) and all(
        Trait.FIGHTER in want.unit.traits and not want.group.task for want in planes
    )
    far, bases = [], () if draft.of(*TROOPS, *AFLOAT) else draft.details.origins
    for want in (replace(want, origins=want.origins or bases) for want in planes):
        check = _in_range(draft, want.unit, refuelled=bool(tankers) and not want.optional)
        for body in draft.take(want, _role(want, mission, alone), check):
            if _in_range(draft, body.unit)(draft.game.territories[body.place]):
                far.append(body)
    if (needed := -(-total(far) // draft.game.rules.ratio.flight.tanker)) > tankers:
        draft.forbid(
            "RC-40",
            f"It takes {english.count(needed, 'tanker')} to bring"
            f" {english.count(total(far), 'squadron')} so far, and the order has {tankers:,}",
        )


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
        return anywhere if draft.order.ruling.allow else _in_range(draft, unit)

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


def overland(draft: UnitSelection) -> Check:
    """A check that troops in a place can march to the target."""

    def check(place: Territory) -> Refused | None:
        if place.is_sea or draft.target.name not in place.borders:
            return Refused("MG-35", f"{place.name} does not border {draft.target.name}")
        return None

    return check


def by_sea(draft: UnitSelection) -> Check:
    """A check that troops in a place can be shipped to the target."""
    game, target = draft.game, draft.target

    def check(place: Territory) -> Refused | None:
        for land in (place, target):
            if not land.is_sea and not game.coasts(land):
                border = overland(draft)(place)
                reason = f"{land.name} has no coast"
                return Refused("MG-35", f"{border.reason}, and {reason}" if border else reason)
        return can_sail(draft, target.name)(place)

    return check


def _from_the_air(draft: UnitSelection, unit: RatedUnit) -> Check:
    rules = draft.game.rules.ratio.ground
    reach = rules.airmobile_miles if Trait.AIRMOBILE in unit.traits else rules.drop_miles

    def check(place: Territory) -> Refused | None:
        if place.is_sea and Trait.AIRMOBILE not in unit.traits:
            return Refused("RC-08", f"{unit.noun_plural} cannot take off from ships")
        return too_far("RC-08", place, draft.target, reach, unit.noun_plural)

    return check


def _ways(draft: UnitSelection, want: Want) -> dict[BattleRole, Check]:
    """Those open to a group, the likeliest first."""
    unit, details = want.unit, draft.details
    airborne = {BattleRole.DROP: _from_the_air(draft, unit)} if unit.traits & _AIRBORNE else {}
    if want.group.task is Task.DROP or (Tactic.BY_AIR in details.tactics and not want.optional):
        if not airborne:
            raise Refused("RC-08", f"Only airborne troops can drop, and not {unit.noun_plural}")
        return airborne
    if Tactic.BY_SEA in details.tactics or details.via:
        return {BattleRole.BEACH: by_sea(draft)}
    marching = {BattleRole.LINE: overland(draft)}
    game, groups = draft.game, details.groups
    ships = any(group.unit and group.unit.domain is Domain.SEA for group in groups)
    if ships and not any(game.territories[name].is_sea for name in want.origins):
        return {BattleRole.BEACH: by_sea(draft), **marching, **airborne}
    bordering = any(game.territories[name].owner == draft.nation for name in draft.target.borders)
    if not want.origins and (bordering or want.optional):
        return marching if want.optional else {**marching, **airborne}
    return {**marching, **airborne, BattleRole.BEACH: by_sea(draft)}


def muster(draft: UnitSelection) -> None:
    """Pick the troops that an attack names, each with its way to the target."""
    territories = draft.game.territories
    lands = tuple(name for name in draft.details.origins if not territories[name].is_sea)
    for want in draft.wants(Domain.GROUND, lambda unit: True):
        if not want.origins and want.group.task is not Task.DROP:
            want = replace(want, origins=lands or draft.details.origins)
        _take(draft, want, _ways(draft, want))


def _take(draft: UnitSelection, want: Want, ways: dict[BattleRole, Check]) -> None:
    def objection(place: Territory) -> Refused | None:
        objections = {role: check(place) for role, check in ways.items()}
        telling = (
            objections.get(BattleRole.DROP)
            or objections.get(BattleRole.BEACH)
            or objections.get(BattleRole.LINE)
        )
        return telling if all(objections.values()) else None

    first = next(iter(ways))
    for body in draft.take(want, first, objection):
        place = draft.game.territories[body.place]
        by_ruling = (
            BattleRole.LINE
            if BattleRole.LINE in ways or not draft.game.coasts(draft.target)
            else first
        )
        body.role = next((role for role, check in ways.items() if not check(place)), by_ruling)
