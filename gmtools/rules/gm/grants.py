"""TN-06: what the GM can grant or take, besides money and land. Each gives its story."""

from gmtools import english, limits
from gmtools.model.catalogue import Domain
from gmtools.model.commands import decrees as c
from gmtools.model.commands.decrees import Figure
from gmtools.model.fleets import Fleet, Ship
from gmtools.model.game import Game, Nation, Territory
from gmtools.model.orders import Order
from gmtools.model.records import Mood
from gmtools.model.systems import System
from gmtools.model.units import Arm
from gmtools.rules.dice_combat import upgrades
from gmtools.rules.dice_combat.sea import shipyards
from gmtools.rules.state import Refused, Turn

_HIGHEST_TIER, _HIGHEST_SKILL = 5, 10
_SYSTEMS = {
    Figure.SATISFACTION: System.SATISFACTION,
    Figure.INCOME: System.TREASURY,
    Figure.MISSILE_TIER: System.RATIO,
    Figure.NUCLEAR_TIER: System.RATIO,
    Figure.COVERT_SKILL: System.COVERT,
    Figure.SHIPYARD: System.DICE,
}


def story_of(grant: c.Grant, what: str) -> str:
    if grant.taking:
        return f"The GM takes {what} from {grant.nation}"
    return f"The GM grants {what} to {grant.nation}"


def _nation(turn: Turn, grant: c.Grant) -> Nation:
    nation = turn.game.nations[grant.nation]
    if not nation.in_play:
        raise Refused("TN-12", f"{nation.name} is out of the game. Hand it some land first")
    return nation


def _check_count(grant: c.GrantUnits | c.GrantForces, has: int, most: int = limits.COUNT) -> None:
    if grant.taking and has < grant.count:
        raise Refused("TN-06", f"{grant.nation} has only {has:,} of them")
    if not grant.taking and has + grant.count > most:
        raise Refused("TN-06", f"That would be more than {most:,}")


def _shore(game: Game, nation: Nation, place: str) -> str:
    """The sea zone meant by a place, or by none: the capital's, or else the first there is."""
    lands = [game.territories[place or nation.capital], *game.holdings()[nation.name] * (not place)]
    zones = (z for land in lands for z in ([land.name] if land.is_sea else game.coasts(land)))
    if zone := next(zones, ""):
        return zone
    raise Refused("TN-06", f"{place or nation.name} has no coast. Name a sea zone")


def units(turn: Turn, order: Order[c.GrantUnits]) -> str:
    grant, nation = order.command, _nation(turn, order.command)
    if (arm := grant.unit.arm) is Arm.SHIP:
        return _take_ships(turn.game, grant) if grant.taking else _grant_ships(turn.game, order)
    _check_count(grant, nation.forces[arm])
    nation.forces[arm] += -grant.count if grant.taking else grant.count
    nation.hidden[arm] += grant.count if order.secret and not grant.taking else 0
    nation.hidden &= nation.forces
    return story_of(grant, english.count(grant.count, grant.unit.noun))


def _grant_ships(game: Game, order: Order[c.GrantUnits]) -> str:
    grant, nation = order.command, game.nations[order.command.nation]
    fleet = game.fleet(nation.name, grant.fleet)
    _check_count(grant, len(fleet.ships) if fleet else 0, limits.SHIPS_IN_A_FLEET)
    if not (fleet and fleet.ships):
        name = grant.fleet or next(shipyards.unused_names(game, nation.name))
        fleet = shipyards.found(game, Fleet(name, nation.name, _shore(game, nation, grant.zone)))
    fleet.ships += [Ship(grant.unit.name, hidden=order.secret) for _ in range(grant.count)]
    ships = english.count(grant.count, grant.unit.noun)
    return f"{story_of(grant, ships)}, for {fleet.name} in {fleet.zone}"


def _take_ships(game: Game, grant: c.GrantUnits) -> str:
    fleets = game.afloat(grant.nation, grant.zone or None)
    ships = [
        (fleet, ship)
        for fleet in fleets
        for ship in sorted(fleet.ships, key=lambda ship: (ship.hidden, -ship.damage))
        if ship.unit == grant.unit.name and grant.fleet in ("", fleet.name)
    ]
    _check_count(grant, len(ships))
    for fleet, ship in ships[: grant.count]:
        fleet.ships.remove(ship)
    return story_of(grant, grant.what)


def forces(turn: Turn, order: Order[c.GrantForces]) -> str:
    game, grant, nation = turn.game, order.command, _nation(turn, order.command)
    unit, left = grant.unit, grant.count
    stacks = [
        s for s in game.military.of(nation.name, None, grant.place or None) if s.unit == unit.name
    ]
    _check_count(grant, sum(stack.count for stack in stacks))
    if grant.taking:
        for stack in stacks:
            gone = min(left, stack.count)
            stack.shrink(gone)
            left -= gone
        return story_of(grant, grant.what)
    is_ship = unit.domain is Domain.SEA
    place = _shore(game, nation, grant.place) if is_ship else grant.place or nation.capital
    if unit.domain is Domain.BUILDING and game.territories[place].is_sea:
        raise Refused("MG-34", f"{place} is a sea zone, where nothing can be built")
    game.military.add(nation.name, unit.name, place, left, left * order.secret)
    return f"{story_of(grant, unit.counted(left))}, in {place}"


def upgrade(turn: Turn, order: Order[c.GrantUpgrade]) -> str:
    grant, nation = order.command, _nation(turn, order.command)
    if grant.taking is not (grant.upgrade in nation.upgrades):
        has = "does not have" if grant.taking else "already has"
        raise Refused("CW-16", f"{nation.name} {has} {grant.upgrade}")
    unit = turn.game.upgrades[grant.upgrade].unit
    others = (name for name in nation.upgrades if turn.game.upgrades[name].unit != unit)
    nation.upgrades = (*others, *[grant.upgrade] * (not grant.taking))
    upgrades.keep_afloat(turn, nation.name)
    return story_of(grant, grant.upgrade)


def figure(turn: Turn, order: Order[c.GrantFigure]) -> str:
    game, grant, nation = turn.game, order.command, _nation(turn, order.command)
    if not game.switches.has(system := _SYSTEMS[grant.figure]):
        raise Refused("TN-04", f"This game is played without {system.noun}")
    change = -grant.count if grant.taking else grant.count
    match grant.figure:
        case Figure.SATISFACTION:
            cause = grant.reason or "the GM's ruling"
            turn.memo.moods.append(Mood(nation.name, change, cause, order.audience))
        case Figure.INCOME:
            nation.income = max(0, nation.income + change)
            nation.hidden_income += max(0, change) * order.secret
        case Figure.MISSILE_TIER:
            nation.missile_tier = max(0, min(nation.missile_tier + change, _HIGHEST_TIER))
        case Figure.NUCLEAR_TIER:
            nation.nuclear_tier = max(0, min(nation.nuclear_tier + change, _HIGHEST_TIER))
        case Figure.COVERT_SKILL:
            skill = min(nation.covert_skill + change, _HIGHEST_SKILL)
            nation.covert_skill = max(-_HIGHEST_SKILL, skill)
        case Figure.SHIPYARD:
            _change_shipyard(game, game.territories[grant.place or nation.capital], change)
    return story_of(grant, grant.what)


def _change_shipyard(game: Game, land: Territory, levels: int) -> None:
    if land.is_sea or not game.coasts(land):
        raise Refused("CW-12", f"{land.name} has no shipyard on a coast")
    land.shipyard = max(0, min(land.shipyard + levels, limits.COUNT))
