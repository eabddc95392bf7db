"""RC-08, RC-40: how far aircraft reach, and the tankers and transports that they need."""

from dataclasses import replace
from fractions import Fraction

from gmtools import english
from gmtools.model.catalogue import Domain, RatedUnit, Rating, Trait
from gmtools.model.commands.ratio import Mission, Task
from gmtools.model.game import Game, Territory
from gmtools.rules.ratio import distances, holds
from gmtools.rules.ratio.battle.forces import AFLOAT, TROOPS, Body, Role, total
from gmtools.rules.ratio.drafting import Check, Draft, Want, anywhere
from gmtools.rules.state import Refused


def too_far(
    rule: str, base: Territory, target: Territory, reach: Fraction | int, what: str
) -> Refused | None:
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


def has_carrier(game: Game, nation: str, zone: str) -> bool:
    ships = game.military.of(nation, Domain.SEA, zone)
    return any(Trait.CARRIER in game.military.catalogue[stack.unit].traits for stack in ships)


def _carried_there(draft: Draft, base: Territory) -> bool:
    """Its carrier sails with the operation, or brings it to a coast."""
    if any(body.place == base.name and body.has(Trait.CARRIER) for body in draft.bodies):
        return True
    if (
        not base.is_sea
        or draft.target.is_sea
        or not has_carrier(draft.game, draft.nation, base.name)
    ):
        return False
    steps = draft.chart.steps(base.name, draft.target.name)
    most = draft.game.rules.ratio.flight.carrier_zones
    return steps is not None and (not most or steps <= most)


def in_range(draft: Draft, unit: RatedUnit, refuelled: bool = False) -> Check:
    def check(base: Territory) -> Refused | None:
        if (refuelled and Trait.STRATEGIC in unit.traits) or _carried_there(draft, base):
            return None
        reach = unit.radius * (draft.game.rules.ratio.flight.refuelled if refuelled else 1)
        what = (
            f"refuelled {unit.noun_plural}" if refuelled else f"without tankers {unit.noun_plural}"
        )
        return too_far("RC-40", base, draft.target, reach, what)

    return check


def _role(want: Want, mission: Mission, fighters_alone: bool) -> Role:
    """RC-42: with no split ordered, fighters escort and the rest strike."""
    unit, task = want.unit, want.group.task
    strikes = bool(unit.rating(Rating.ASUW, attacking=True) or Trait.SUB_HUNTER in unit.traits)
    if task is Task.STRIKE and not strikes and not want.optional:
        raise Refused("MG-32", f"The {unit.noun} has no ASuW, and fights only in the air")
    if mission is Mission.SWEEP or task is Task.ESCORT or not strikes:
        return Role.ESCORT
    escorts = Trait.FIGHTER in unit.traits and task is not Task.STRIKE and not fighters_alone
    return Role.ESCORT if escorts else Role.STRIKE


def take_off(draft: Draft, mission: Mission, everything: bool) -> None:
    """Transports that the order names carry its paratroops, or else they refuel."""
    wants = draft.wants(Domain.AIR, is_combatant if everything else None)
    transports = [w for w in wants if Trait.TRANSPORT in w.unit.traits and not w.optional]
    planes = [want for want in wants if Trait.TRANSPORT not in want.unit.traits]
    paratroops = [body for body in draft.of(Role.DROP) if not body.has(Trait.AIRMOBILE)]
    lift = [w for w in transports if paratroops and w.group.task is not Task.REFUEL]
    airlift(draft, paratroops, lift, dropped=True)
    tankers = total(
        body for want in transports if want not in lift for body in draft.take(want, Role.SUPPORT)
    )
    alone = mission in (Mission.STRIKE, Mission.BOMBING) and all(
        Trait.FIGHTER in want.unit.traits and not want.group.task for want in planes
    )
    far, bases = [], () if draft.of(*TROOPS, *AFLOAT) else draft.details.origins
    for want in (replace(want, origins=want.origins or bases) for want in planes):
        check = in_range(draft, want.unit, refuelled=bool(tankers) and not want.optional)
        for body in draft.take(want, _role(want, mission, alone), check):
            if in_range(draft, body.unit)(draft.game.territories[body.place]):
                far.append(body)
    if (needed := -(-total(far) // draft.game.rules.ratio.flight.tanker)) > tankers:
        draft.forbid(
            "RC-40",
            f"It takes {english.count(needed, 'tanker')} to bring"
            f" {english.count(total(far), 'squadron')} so far, and the order has {tankers:,}",
        )


def airlift(draft: Draft, troops: list[Body], named: list[Want], dropped: bool = False) -> None:
    """RC-08, MG-33. With none named, the transports that it takes are found."""
    each, cargo = draft.game.rules.ratio.ground.drop_transports, holds.tally(troops)

    def suffice(planes: holds.Counts) -> bool:
        plain = sum(n for unit, n in planes.items() if dropped or not unit.carries)
        left = cargo if dropped else holds.left_over(cargo, planes)
        return plain // each >= sum(left.values())

    def check(unit: RatedUnit) -> Check:
        return anywhere if draft.order.ruling.allow else in_range(draft, unit)

    planes = [body for w in named for body in draft.take(w, Role.SUPPORT, check(w.unit))]
    for unit in () if named else draft.bearers(Domain.AIR):
        count = holds.fewest(holds.tally(planes), unit, draft.available(unit, check(unit)), suffice)
        planes += draft.some(unit, count, Role.SUPPORT, check(unit))
    if suffice(found := holds.tally(planes)):
        return
    has = "the order has" if named else f"within range {draft.nation} has"
    if dropped or not any(unit.carries for unit in draft.bearers(Domain.AIR)):
        needed = english.count(total(troops) * each, "transport squadron")
        what = f"{'drop' if dropped else 'fly'} {english.count(total(troops), 'division')}"
        draft.forbid("RC-08", f"It takes {needed} to {what}, and {has} {total(planes):,} free")
    else:
        draft.forbid("MG-33", holds.no_room(cargo, found, f"{has} air transports"))
