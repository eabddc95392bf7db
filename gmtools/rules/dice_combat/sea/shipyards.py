"""CW-13, CW-40: where a new ship is built, and which fleet it joins."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from gmtools import english
from gmtools.model.commands.industry import Build
from gmtools.model.fleets import Fleet, Ship
from gmtools.model.game import Game, Territory
from gmtools.model.orders import Order
from gmtools.rules.state import Refused, Turn, forbid


@dataclass
class Slipway:
    """Where one order's ships go: each berth is a fleet, perhaps a new one, and its room."""

    yard: Territory
    berths: list[tuple[Fleet, int]]

    @property
    def room(self) -> int:
        return sum(room for _, room in self.berths)


def prepare(turn: Turn, order: Order[Build], wanted: int) -> Slipway:
    game, name = turn.game, order.command.fleet
    named = game.fleet(order.nation, name) if name else None
    afloat = named if named and named.ships else None
    yard = _yard(turn, order, afloat)
    limit = (
        wanted + len(named.ships if named else ())
        if order.ruling.allow
        else game.rules.fleets.ships
    )
    if afloat:
        berths = [(afloat, max(0, limit - len(afloat.ships)))]
        problem = f"{afloat.name} is full, at {english.count(len(afloat.ships), 'ship')}"
    else:
        berths = list(_new_berths(turn, order, yard, wanted, limit))
        problem = f"The sea beside {yard.name} has no room for another fleet"
    slipway = Slipway(yard, berths)
    if not slipway.room:
        raise Refused("CW-40", problem, private=True)
    return slipway


def _yard(turn: Turn, order: Order[Build], fleet: Fleet | None) -> Territory:
    game, unit, nation = turn.game, order.command.unit, turn.game.nations[order.nation]
    if order.command.place:
        yard = game.territories[order.command.place]
    else:
        yards = [land for land in game.holdings()[nation.name] if game.coasts(land)]
        if not yards:
            raise Refused("CW-13", f"{nation.name} has no coast")
        yard = max(
            yards,
            key=lambda land: (
                fleet is None or fleet.zone in land.borders,
                land.name == nation.capital and land.shipyard >= unit.shipyard,
                land.shipyard,
            ),
        )
    if not game.coasts(yard) or yard.is_sea:
        raise Refused("CW-13", f"{yard.name} has no shipyard on a coast")
    if yard.owner != nation.name:
        forbid(order, "CW-13", f"{nation.name} does not hold {yard.name}")
    if fleet and fleet.zone not in yard.borders:
        yards_meant = yard.name if order.command.place else f"any shipyard of {nation.name}"
        reason = f"{fleet.name} is in {fleet.zone}, which is not beside {yards_meant}"
        forbid(order, "CW-13", reason)
    if yard.shipyard < unit.shipyard:
        needs = f"{unit.noun_plural.capitalize()} need a level {unit.shipyard} shipyard"
        forbid(order, "CW-13", f"{needs}, and {yard.name} has level {yard.shipyard}", private=True)
    return yard


def _new_berths(
    turn: Turn, order: Order[Build], yard: Territory, wanted: int, limit: int
) -> Iterator[tuple[Fleet, int]]:
    """With no fleet named: those begun here this turn, then new ones, then any that has room."""
    game, nation, named = turn.game, order.nation, order.command.fleet
    zones = game.coasts(yard)
    own = (
        []
        if named
        else [f for f in game.afloat(nation) if f.zone in zones and len(f.ships) < limit]
    )
    fresh = [
        f for f in own if (nation, f.name) in turn.memo.new_fleets and f.unseen == order.secret
    ]
    yield from ((fleet, limit - len(fleet.ships)) for fleet in fresh)
    names = iter([named]) if named else unused_names(game, nation, order.secret)
    for zone in zones:
        free = (
            1 if order.ruling.allow else game.rules.fleets.in_a_zone - len(game.afloat(zone=zone))
        )
        for _, name in zip(range(min(free, -(-wanted // limit))), names, strict=False):
            yield Fleet(name, nation, zone), limit
    yield from ((fleet, limit - len(fleet.ships)) for fleet in own if fleet not in fresh)


def unused_names(game: Game, nation: str, secret: bool) -> Iterator[str]:
    """TN-10: secret fleets are numbered apart, or a gap among the others would betray one."""
    noun = "Task Force" if secret else "Fleet"
    names = (f"{english.ordinal(number)} {noun}" for number in count(1))
    return (name for name in names if not game.fleet(nation, name))


def found(game: Game, fleet: Fleet) -> Fleet:
    """Put a new fleet in the game, in the place of an emptied one of that name if there is one."""
    if existing := game.fleet(fleet.nation, fleet.name):
        existing.zone = existing.zone if existing.ships else fleet.zone
        return existing
    game.fleets.append(fleet)
    return fleet


def launch(turn: Turn, order: Order[Build], slipway: Slipway, number: int) -> str:
    """Put the ships in their fleets, and say where."""
    joined = []
    for berth, room in slipway.berths:
        if taken := min(number, room):
            fleet = found(turn.game, berth)
            if not fleet.ships and not order.command.fleet:
                turn.memo.new_fleets.append((fleet.nation, fleet.name))
            fleet.ships += [
                Ship(order.command.unit.name, hidden=order.secret) for _ in range(taken)
            ]
            joined.append(f"{fleet.name} in {fleet.zone}")
            number -= taken
    return f" at {slipway.yard.name}, for {english.join(joined)}"
