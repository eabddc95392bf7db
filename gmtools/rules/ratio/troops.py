"""RC-08, RC-27: how ground units come to an attack: overland, from the air or from the sea."""

from dataclasses import replace

from gmtools.model.catalogue import Domain, RatedUnit, Trait
from gmtools.model.commands.ratio import Tactic, Task
from gmtools.model.game import Territory
from gmtools.rules.ratio import flights, shipping
from gmtools.rules.ratio.battle.forces import Role
from gmtools.rules.ratio.drafting import Check, Draft, Want
from gmtools.rules.state import Refused

_AIRBORNE = frozenset({Trait.PARATROOP, Trait.AIRMOBILE})


def overland(draft: Draft) -> Check:
    def check(place: Territory) -> Refused | None:
        if place.is_sea or draft.target.name not in place.borders:
            return Refused("MG-35", f"{place.name} does not border {draft.target.name}")
        return None

    return check


def by_sea(draft: Draft) -> Check:
    game, target = draft.game, draft.target

    def check(place: Territory) -> Refused | None:
        for land in (place, target):
            if not land.is_sea and not game.coasts(land):
                border = overland(draft)(place)
                reason = f"{land.name} has no coast"
                return Refused("MG-35", f"{border.reason}, and {reason}" if border else reason)
        return shipping.can_sail(draft, target.name)(place)

    return check


def _from_the_air(draft: Draft, unit: RatedUnit) -> Check:
    rules = draft.game.rules.ratio.ground
    reach = rules.airmobile_miles if Trait.AIRMOBILE in unit.traits else rules.drop_miles

    def check(place: Territory) -> Refused | None:
        if place.is_sea and Trait.AIRMOBILE not in unit.traits:
            return Refused("RC-08", f"{unit.noun_plural} cannot take off from ships")
        return flights.too_far("RC-08", place, draft.target, reach, unit.noun_plural)

    return check


def _ways(draft: Draft, want: Want) -> dict[Role, Check]:
    """Those open to a group, the likeliest first."""
    unit, details = want.unit, draft.details
    airborne = {Role.DROP: _from_the_air(draft, unit)} if unit.traits & _AIRBORNE else {}
    if want.group.task is Task.DROP or (Tactic.BY_AIR in details.tactics and not want.optional):
        if not airborne:
            raise Refused("RC-08", f"Only airborne troops can drop, and not {unit.noun_plural}")
        return airborne
    if Tactic.BY_SEA in details.tactics or details.via:
        return {Role.BEACH: by_sea(draft)}
    marching = {Role.LINE: overland(draft)}
    game, groups = draft.game, details.groups
    ships = any(group.unit and group.unit.domain is Domain.SEA for group in groups)
    if ships and not any(game.territories[name].is_sea for name in want.origins):
        return {Role.BEACH: by_sea(draft), **marching, **airborne}
    bordering = any(game.territories[name].owner == draft.nation for name in draft.target.borders)
    if not want.origins and (bordering or want.optional):
        return marching if want.optional else {**marching, **airborne}
    return {**marching, **airborne, Role.BEACH: by_sea(draft)}


def muster(draft: Draft) -> None:
    territories = draft.game.territories
    lands = tuple(name for name in draft.details.origins if not territories[name].is_sea)
    for want in draft.wants(Domain.GROUND, lambda unit: True):
        if not want.origins and want.group.task is not Task.DROP:
            want = replace(want, origins=lands or draft.details.origins)
        _take(draft, want, _ways(draft, want))


def _take(draft: Draft, want: Want, ways: dict[Role, Check]) -> None:
    def objection(place: Territory) -> Refused | None:
        objections = {role: check(place) for role, check in ways.items()}
        telling = (
            objections.get(Role.DROP) or objections.get(Role.BEACH) or objections.get(Role.LINE)
        )
        return telling if all(objections.values()) else None

    first = next(iter(ways))
    for body in draft.take(want, first, objection):
        place = draft.game.territories[body.place]
        by_ruling = Role.LINE if Role.LINE in ways or not draft.game.coasts(draft.target) else first
        body.role = next((role for role, check in ways.items() if not check(place)), by_ruling)
