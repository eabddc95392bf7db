"""TN-06: the GM grants or takes forces and upgrades. Each returns the lot that changed hands."""

from collections import Counter
from dataclasses import replace

from gmtools import english, limits
from gmtools.model.catalogue import Domain, RatedUnit
from gmtools.model.commands import decrees as c
from gmtools.model.commands.decrees import Figure
from gmtools.model.fleets import Fleet, Ship
from gmtools.model.game import Game
from gmtools.model.stats import INCOME, POSITIONS, SATISFACTION
from gmtools.model.units import Arm
from gmtools.rules import secret_advances
from gmtools.rules.dice_combat import upgrades
from gmtools.rules.dice_combat.sea import shipyards
from gmtools.rules.gm.lots import Lot, Terms
from gmtools.rules.rulings import NO_STAT
from gmtools.rules.society.permissions import may_station
from gmtools.rules.state import Refused, Turn

_STATS = {Figure.INCOME: INCOME, Figure.SATISFACTION: SATISFACTION}


def stat_of(grant: c.Grant) -> str:
    """The stat that news of a grant gives away, should the GM keep it private."""
    match grant:
        case c.GrantMoney():
            return INCOME
        case c.GrantUnits():
            return english.plural(grant.unit.arm)
        case c.GrantForces():
            from gmtools.rules.ratio import census  # Loaded only in a game by ratio.

            return census.heading(grant.unit) or POSITIONS
        case c.GrantFigure():
            return _STATS.get(grant.figure, NO_STAT)
    return NO_STAT


def _check_count(grant: c.CountedGrant, has: int, most: int = limits.COUNT) -> None:
    if grant.taking and has < grant.count:
        where = f" in {grant.where}" if grant.where else ""
        few = f"only {grant.so_many(has)}" if has else "no" + grant.so_many(0).removeprefix("0")
        raise Refused("TN-06", f"{grant.nation} has {few}{where}")
    if not grant.taking and has + grant.count > most:
        raise Refused("TN-06", f"That would be more than {most:,}")


def _shore(game: Game, nation: str, place: str) -> str:
    """The sea zone meant by a place, or by none: the capital's, or else the first there is."""
    capital = game.territories.get(game.nations[nation].capital)
    lands = [game.territories[place]] if place else [capital, *game.holdings()[nation]]
    for land in filter(None, lands):
        if zones := [land.name] if land.is_sea else game.coasts(land):
            return zones[0]
    raise Refused("TN-06", f"{place or nation} has no coast. Name a sea zone")


def units(game: Game, grant: c.GrantUnits, lot: Lot, terms: Terms) -> Lot:
    nation, arm = game.nations[grant.nation], grant.unit.arm
    if arm is Arm.SHIP:
        return _take_ships(game, grant, terms) if grant.taking else _give_ships(game, grant, lot)
    _check_count(grant, nation.forces[arm])
    if grant.taking:
        lot = terms.share(grant.count, (nation.forces - nation.hidden)[arm], nation.hidden[arm])
    sign = -1 if grant.taking else 1
    nation.forces[arm] += sign * grant.count
    nation.hidden[arm] += sign * int(lot.hidden)
    return lot


def _take_ships(game: Game, grant: c.GrantUnits, terms: Terms) -> Lot:
    """TN-10 decides between known and hidden ships. Within a fleet, the most damaged go first."""
    found = [
        (fleet, ship)
        for fleet in game.afloat(grant.nation, grant.zone or None)
        for ship in sorted(fleet.ships, key=lambda ship: (-ship.damage, ship.unpaid))
        if ship.unit == grant.unit.name and grant.fleet in ("", fleet.name)
    ]
    _check_count(grant, len(found))
    taken = sorted(found, key=lambda pair: pair[1].hidden != terms.secret)[: grant.count]
    for fleet, ship in taken:
        fleet.ships.remove(ship)
    ships = tuple(ship for _, ship in taken)
    return Lot(grant.count, sum(ship.hidden for ship in ships), ships)


def _give_ships(game: Game, grant: c.GrantUnits, lot: Lot) -> Lot:
    """Ships that join a secret fleet are secret too, or they would give it away."""
    fleet = game.fleet(grant.nation, grant.fleet)
    _check_count(grant, len(fleet.ships) if fleet else 0, limits.SHIPS_IN_A_FLEET)
    if not (fleet and fleet.ships):
        names = shipyards.unused_names(game, grant.nation, secret=lot.hidden == lot.count)
        zone = _shore(game, grant.nation, grant.zone)
        fleet = shipyards.found(game, Fleet(grant.fleet or next(names), grant.nation, zone))
    elif fleet.unseen:
        lot = lot.in_secret()
    ships = lot.ships or [
        Ship(grant.unit.name, hidden=bool(lot.hidden)) for _ in range(grant.count)
    ]
    fleet.ships += ships
    for ship in ships:  # Its new owner may lack the upgrade that kept it afloat.
        ship.damage = min(ship.damage, game.stats(grant.nation, ship.unit).hp - 1)
    return replace(lot, berth=f", for {fleet.name} in {fleet.zone}")


def forces(game: Game, grant: c.GrantForces, lot: Lot, terms: Terms) -> Lot:
    stacks = game.military.of_unit(grant.nation, grant.unit.name, grant.place or None)
    _check_count(grant, sum(stack.count for stack in stacks))
    if grant.taking:
        return _take_forces(game, grant, terms)
    place = _destination(game, grant, terms)
    if terms.source:
        _check_holds(game, grant, {place: grant.count})
    game.military.add(grant.nation, grant.unit.name, place, grant.count, int(lot.hidden))
    return replace(lot, berth=f", in {place}")


def _take_forces(game: Game, grant: c.GrantForces, terms: Terms) -> Lot:
    military, unit, left, taken = game.military, grant.unit.name, grant.count, Counter[str]()
    for hidden in (terms.secret, not terms.secret):
        for stack in military.of_unit(grant.nation, unit, grant.place or None):
            number = min(left, stack.hidden if hidden else stack.count - stack.hidden)
            taken[stack.location] += number
            left -= number
    if terms.source:
        _check_holds(game, grant, {place: -number for place, number in taken.items()})
    unseen = (military.take(grant.nation, unit, *each, terms.secret) for each in (+taken).items())
    return Lot(grant.count, sum(unseen))


def _destination(game: Game, grant: c.GrantForces, terms: Terms) -> str:
    if grant.unit.domain is Domain.SEA:
        return _shore(game, grant.nation, grant.place)
    home = game.territories.get(game.nations[grant.nation].capital)
    land = game.territories.get(grant.place, home)
    # In "move 2 infantry in Chile from Andes to Brazil", Chile is only where they come from.
    if land and terms.source and terms.source.where == land.name:
        land = land if may_station(game, grant.nation, land) else home
    if land is None:
        raise Refused("TN-12", f"{grant.nation} has no capital. Name a place")
    if grant.unit.domain is Domain.BUILDING and land.is_sea:
        raise Refused("MG-34", f"{land.name} is a sea zone, where nothing can be built")
    return land.name


def _check_holds(game: Game, grant: c.GrantForces, changes: dict[str, int]) -> None:
    """MG-33: a move leaves no troops or aircraft at sea without a ship under them."""
    from gmtools.rules.ratio import holds  # Loaded only in a game by ratio.

    for zone in (place for place in changes if game.territories[place].is_sea):
        afloat = Counter[RatedUnit]()
        for stack in game.military.of(grant.nation, None, zone):
            afloat[game.military.catalogue[stack.unit]] += stack.count
        before = holds.overboard(afloat)
        afloat[grant.unit] += changes[zone]
        if adrift := holds.overboard(+afloat) - before:
            units = english.join(unit.counted(number) for unit, number in adrift.items())
            raise Refused("MG-33", f"{grant.nation} would have no ship for {units} in {zone}")


def upgrade(turn: Turn, grant: c.GrantUpgrade, lot: Lot, terms: Terms) -> Lot:
    game, nation = turn.game, turn.game.nations[grant.nation]
    if grant.taking is not (grant.upgrade in nation.upgrades):
        has = "does not have" if grant.taking else "already has"
        raise Refused("CW-16", f"{nation.name} {has} {grant.upgrade}")
    unit = game.upgrades[grant.upgrade].unit
    old = game.upgrade_of(nation.name, unit)
    if terms.source and not grant.taking and old:
        reason = f"{nation.name} would lose {old.name}, since a unit type has one upgrade at most"
        raise Refused("CW-16", f"{reason}. Take that from it first")
    others = (name for name in nation.upgrades if game.upgrades[name].unit != unit)
    nation.upgrades = (*others, *[grant.upgrade] * (not grant.taking))
    upgrades.keep_afloat(turn, nation.name)
    if grant.taking:
        lot = Lot(1, min(1, secret_advances.hidden(game, nation.name, grant.upgrade)))
    else:
        secret_advances.record(game, nation.name, grant.upgrade, int(lot.hidden))
    if old:
        secret_advances.record(game, nation.name, old.name, 0)
    return lot
