"""MG-24, MG-33, MG-35: moving units between friendly places."""

from collections import Counter
from dataclasses import replace
from functools import partial
from typing import Self

from gmtools import english
from gmtools.core.events import News, Topic
from gmtools.core.game import Territory
from gmtools.core.military import Domain, RatedUnit, Trait
from gmtools.core.orders import Command, Order, Status
from gmtools.core.publishing import FLEETS, POSITIONS
from gmtools.core.turn_context import Refused, Turn, forbid
from gmtools.mechanics.blocs.permissions import may_station
from gmtools.mechanics.ratio_combat import purchases, transport
from gmtools.mechanics.ratio_combat.battle.forces import BattleRole, Body, listed, named
from gmtools.mechanics.ratio_combat.cargo import no_room, overboard, tally
from gmtools.mechanics.ratio_combat.orders import Redeploy, Tactic
from gmtools.mechanics.ratio_combat.unit_selection import (
    Check,
    Muster,
    UnitSelection,
    Want,
    anywhere,
)


class ForcesOrdered(News):
    """A move or a standing order. A sentence that lists several says their `verb` once."""

    verb: str
    details: str

    topic, reveals = Topic.WAR, POSITIONS
    wording = "{nation} {verb} {details}"

    @classmethod
    def of(
        cls, order: Order[Command], rule: str, verb: str, details: str, names: tuple[str, ...]
    ) -> Self:
        news = cls(rule=rule, nation=order.nation, verb=verb, details=details, names=names)
        return replace(news, audience=order.audience)

    def clause(self) -> tuple[str, str]:
        return self.verb, self.details


def plan_move(muster: Muster, order: Order[Redeploy]) -> UnitSelection:
    """LINE are the units that move, and FLEET the ships."""
    game, goal = muster.game, muster.game.territories[order.command.territory]
    if not goal.is_sea and not may_station(game, order.nation, goal):
        holder = f"{goal.owner} holds {goal.name}" if goal.owner else f"{goal.name} is neutral"
        forbid(order, "MG-24", f"{holder}, and {order.nation} may not station forces there")
    for group in order.command.details.groups:
        if group.kind is Domain.BUILDING:
            raise Refused("MG-34", "A building stays where it stands")
    draft = UnitSelection(muster, order, goal, order.command.details)
    with draft.tentatively():
        lifts = _move_troops(draft)
        _move_others(draft, lifts)
        if not draft.bodies:
            reason = f"{order.nation} has nothing free that can move to {goal.name}"
            raise Refused("MG-35", reason, private=True)
        if goal.is_sea:
            _check_room(draft)
        else:
            muster.arrivals[order.nation, goal.name].update(tally(draft.of(BattleRole.LINE)))
    return draft


def _take(draft: UnitSelection, want: Want, role: BattleRole, check: Check) -> list[Body]:
    def elsewhere(place: Territory) -> Refused | None:
        there = Refused("MG-35", f"those in {place.name} are there already")
        return there if place is draft.target else check(place)

    return draft.take(replace(want, origins=want.origins or draft.details.origins), role, elsewhere)


def _transports(draft: UnitSelection, domain: Domain) -> list[Want]:
    wants = draft.wants(domain, None)
    return [want for want in wants if Trait.TRANSPORT in want.unit.traits and not want.optional]


def _move_troops(draft: UnitSelection) -> list[Want]:
    """Gives the transports that the order names, if they carry the troops."""
    goal, tactics = draft.target, draft.details.tactics
    ships, planes = _transports(draft, Domain.SEA), _transports(draft, Domain.AIR)
    carried = bool(ships or planes) or not tactics.isdisjoint({Tactic.BY_SEA, Tactic.BY_AIR})
    bodies = []
    for want in draft.wants(Domain.GROUND, lambda unit: True):
        near = want.optional and not want.origins and not carried
        check: Check = partial(transport.overland, draft) if near else anywhere
        if goal.is_sea and want.optional and not want.group.domain:
            check = _afloat
        bodies += _take(draft, want, BattleRole.LINE, check)
    places = draft.game.territories
    far = [
        body
        for body in bodies
        if (carried and not goal.is_sea and not places[body.place].is_sea)
        or goal.name not in places[body.place].borders
        or (goal.is_sea and places[body.place].is_sea)
    ]
    if not far or (draft.order.ruling.allow and not carried):
        return []
    if planes or Tactic.BY_AIR in tactics:
        _fly(draft, far, planes)
        return planes
    try:
        with draft.tentatively():
            _ship(draft, far, ships)
    except Refused as by_sea:
        if carried or goal.is_sea:
            raise
        _fly_instead(draft, far, by_sea)
    return ships


def _afloat(place: Territory) -> Refused | None:
    return None if place.is_sea else Refused("MG-33", "they are ashore")


def _ship(draft: UnitSelection, far: list[Body], ships: list[Want]) -> None:
    for body in far:
        if objection := transport.by_sea(draft, draft.game.territories[body.place]):
            raise Refused(objection.rule, f"The troops cannot go: {objection.reason}", private=True)
    zone = transport.approach(draft, far)
    for want in ships:
        draft.take(want, BattleRole.FLEET, transport.can_sail(draft, zone, (b.place for b in far)))
    transport.sealift(draft, far, zone)
    draft.details = replace(draft.details, via=zone)


def _fly(draft: UnitSelection, far: list[Body], planes: list[Want]) -> None:
    reach = max((unit.radius for unit in draft.bearers(Domain.AIR)), default=0)
    for body in far:
        base = draft.game.territories[body.place]
        if base.is_sea or draft.target.is_sea:
            raise Refused("MG-33", "Troops cannot be flown to or from ships")
        refusal = transport.too_far("RC-40", base, draft.target, reach, "transports")
        if base.centre and refusal:
            draft.forbid(refusal.rule, refusal.reason)
    transport.airlift(draft, far, planes)


def _fly_instead(draft: UnitSelection, far: list[Body], by_sea: Refused) -> None:
    try:
        _fly(draft, far, [])
    except Refused as by_air:
        owned = (draft.game.military.count(draft.nation, u.name) for u in draft.bearers(Domain.AIR))
        air = f". By air: {by_air.reason}" if any(owned) else ""
        apart = f"{far[0].place} does not border {draft.target.name}"
        reason = by_sea.reason if apart in by_sea.reason else f"{apart}. {by_sea.reason}"
        raise Refused(by_sea.rule, reason + air, private=True) from None


def _move_others(draft: UnitSelection, lifts: list[Want]) -> None:
    goal, game = draft.target, draft.game
    coastal = goal.is_sea or bool(game.coasts(goal))
    for want in draft.wants(Domain.SEA, (lambda unit: True) if goal.is_sea else None):
        if not coastal:
            raise Refused("MG-31", f"{goal.name} has no coast")
        if want not in lifts:
            check = transport.can_sail(draft, draft.details.via or goal.name)
            _take(draft, replace(want, origins=want.origins or draft.seas), BattleRole.FLEET, check)
    for want in draft.wants(Domain.AIR, None if goal.is_sea else lambda unit: True):
        if want not in lifts:
            _take(draft, want, BattleRole.LINE, _can_base(draft, want.unit))
    for domain in (Domain.MUNITION, Domain.COVERT):
        for want in draft.wants(domain, None):
            if goal.is_sea:
                raise Refused("MG-35", f"The {want.unit.noun} is kept on land")
            _take(draft, want, BattleRole.LINE, anywhere)


def _can_base(draft: UnitSelection, unit: RatedUnit) -> Check:
    """RC-40: any land will do, unless the unit needs a building (MG-32)."""
    goal, objection = draft.target, None
    if goal.is_sea and Trait.NAVAL not in unit.traits:
        objection = Refused("MG-33", f"{unit.noun_plural} cannot fly from a carrier")
    lacking = purchases.lacking(draft.game, draft.nation, unit, goal.name)
    if not goal.is_sea and (needs := [n.noun for n in lacking if n.domain is Domain.BUILDING]):
        objection = Refused("MG-32", f"{goal.name} has no {english.join(needs, 'or')}")
    return lambda place: objection


def _check_room(draft: UnitSelection) -> None:
    """MG-33: with the ships that are there and stay, and those that come with this order."""
    there = Counter(draft.muster.idle(draft.nation, draft.target.name))
    expected = draft.muster.arrivals[draft.nation, draft.target.name]
    coming = tally(draft.of(BattleRole.LINE, BattleRole.FLEET))
    afloat = there + (coming + expected)
    if over := overboard(afloat) - overboard(there):
        domain = next(iter(over)).domain
        trait = Trait.CARRIER if domain is Domain.AIR else Trait.TRANSPORT
        ships = {u: n for u, n in afloat.items() if u.domain is Domain.SEA and trait in u.traits}
        cargo = {unit: n for unit, n in afloat.items() if unit.domain is domain}
        having = f"in {draft.target.name} {draft.nation} has {trait}s"
        draft.forbid("MG-33", no_room(cargo, ships, having))
    expected.update(coming)
    draft.arriving = coming


def carry_out(turn: Turn, draft: UnitSelection) -> None:
    """The public is told only of the units that it knows about (TN-10)."""
    muster, order, goal = draft.muster, draft.order, draft.target
    moving, ships = draft.of(BattleRole.LINE), draft.of(BattleRole.FLEET)
    if any(muster.known(body) < body.count for body in draft.bodies):
        turn.unseen.update(part.key for part in order.given)
    if turn.fails_by_ruling(order):
        muster.release(draft.bodies)
        return
    shown = moving if moving and not goal.is_sea else [*moving, *ships]
    everything, known = named(shown), listed((b.unit, muster.known(b)) for b in shown)
    origins = english.join(sorted({body.place for body in shown}))
    seen = sorted({body.place for body in shown if order.secret or muster.known(body)})
    before = _known_ships(draft)
    closed = {draft.chart.closures(ship.place, draft.details.via or goal.name) for ship in ships}
    for body in moving:
        muster.relocate(body, goal.name, order.secret)
    transport.sail(muster, ships, draft.details.via or goal.name, order.secret)
    if told := everything if order.secret else known:
        details = f"{told} from {english.join(seen)} to {goal.name}"
        news = ForcesOrdered.of(order, "MG-35", "moves", details, (*seen, goal.name))
        turn.announce(replace(news, topic=Topic.FLEETS, reveals=FLEETS) if goal.is_sea else news)
    lift = named([*(ships if shown is moving else ()), *draft.of(BattleRole.SUPPORT)])
    result = f"Moved {everything} from {origins} to {goal.name}"
    if lift:
        result += f", with {lift}"
    if (detours := sorted(closed - {""})) and not order.ruling.allow:
        result += f"; the ships went round, since {english.join(detours)} (CW-42)"
    status = Status.PARTIAL if draft.shortfalls else Status.DONE
    result = "; ".join((result, *draft.shortfalls))
    turn.settle(order, status, result, known_ships=_known_ships(draft) != before)


def _known_ships(draft: UnitSelection) -> Counter[tuple[str, str]]:
    """By place and unit."""
    known = Counter[tuple[str, str]]()
    for stack in draft.game.military.of(draft.nation, Domain.SEA):
        known[stack.location, stack.unit] += stack.count - stack.hidden
    return known
