"""MG-33, MG-35: ships, how far they sail, and what goes with them."""

from collections import Counter
from collections.abc import Iterable, Sequence

from gmtools.model.catalogue import Domain, RatedUnit, Trait
from gmtools.model.game import Territory
from gmtools.rules.ratio import charts, holds
from gmtools.rules.ratio.battle.forces import Body, Role
from gmtools.rules.ratio.drafting import Check, Draft
from gmtools.rules.ratio.muster import Muster
from gmtools.rules.state import Refused


def can_sail(draft: Draft, goal: str, calls: Iterable[str] = ()) -> Check:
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


def approach(draft: Draft, troops: Sequence[Body]) -> str:
    """The zone off the target that the order names, or else the nearest to the troops."""
    zones, via = charts.waters(draft.game, draft.target.name), draft.details.via
    if via and via not in zones:
        raise Refused("MG-35", f"{via} is not a sea zone off {draft.target.name}")

    def nearness(zone: str) -> tuple[float, bool, str]:
        steps = (draft.chart.steps(body.place, zone) for body in troops)
        ours = draft.game.military.of(draft.nation, Domain.SEA, zone)
        return max(float("inf") if n is None else n for n in steps), not ours, zone

    return via or min(zones, key=nearness)


def _left_behind(draft: Draft, ships: Iterable[Body]) -> Counter[RatedUnit]:
    """Troops already at sea that will have to come along, since their ships are leaving."""
    left = Counter[RatedUnit]()
    for zone in {ship.place for ship in ships if draft.game.territories[ship.place].is_sea}:
        left += holds.overboard(draft.muster.idle(draft.nation, zone))
    return Counter({unit: n for unit, n in left.items() if unit.domain is Domain.GROUND})


def sealift(draft: Draft, troops: Sequence[Body], zone: str) -> None:
    """With no transports named, those that it takes are found."""
    cargo, check = holds.tally(troops), can_sail(draft, zone, (body.place for body in troops))
    ships = [body for body in draft.of(Role.FLEET) if body.has(Trait.TRANSPORT)]
    named = bool(ships)

    def load() -> Counter[RatedUnit]:
        return cargo + _left_behind(draft, ships)

    for unit in () if named else draft.bearers(Domain.SEA):
        while holds.left_over(load(), holds.tally(ships)) and draft.available(unit, check):
            ships += draft.some(unit, _more(draft, unit, load(), ships, check), Role.FLEET, check)
    if holds.left_over(load(), found := holds.tally(ships)):
        has = "the order has" if named else f"within reach {draft.nation} has"
        draft.forbid(
            "MG-33",
            holds.no_room(load(), found, f"{has} {'' if named else 'idle '}transport ships"),
        )


def _more(
    draft: Draft, unit: RatedUnit, cargo: holds.Counts, ships: list[Body], check: Check
) -> int:
    have = holds.tally(ships)

    def suffice(extra: holds.Counts) -> bool:
        return not holds.left_over(cargo, have + Counter(extra))

    return holds.fewest({}, unit, draft.available(unit, check), suffice)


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
            for unit, count in holds.overboard(muster.idle(nation, left)).items():
                muster.game.military.move(nation, unit.name, (left, zone), count, secretly)
