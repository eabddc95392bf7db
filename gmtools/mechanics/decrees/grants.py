"""TN-06: the GM grants or takes money, stats, forces and upgrades."""

from collections import Counter
from dataclasses import dataclass, replace
from decimal import Decimal

from gmtools import english, limits
from gmtools.core import accounts, secret_advances
from gmtools.core.events import EVERYONE, Audience, Flow
from gmtools.core.game import Game, Nation, Territory
from gmtools.core.military import Domain, RatedUnit
from gmtools.core.money import Money, exact
from gmtools.core.publishing import INCOME, NO_STAT, POSITIONS, SATISFACTION
from gmtools.core.records import Mood
from gmtools.core.systems import System
from gmtools.core.turn_context import Refused, Turn
from gmtools.core.units import Arm, Fleet, Ship
from gmtools.mechanics.blocs.permissions import may_station
from gmtools.mechanics.decrees import orders as c
from gmtools.mechanics.decrees.orders import Figure, Grant
from gmtools.mechanics.dice_combat.purchases import add_fleet, cap_damage, unused_names
from gmtools.mechanics.own_rules import gm_orders
from gmtools.mechanics.own_rules.compiled import Cause
from gmtools.mechanics.satisfaction.unrest import HIGHEST

_STATS = {Figure.INCOME: INCOME, Figure.SATISFACTION: SATISFACTION}


@dataclass(frozen=True)
class Lot:
    """So many of a thing, of which the public knows all but `hidden`.

    `berth` says where they were put, and `shortfall` why they are fewer than were ordered.
    """

    count: Money
    hidden: Money = 0
    ships: tuple[Ship, ...] = ()
    berth: str = ""
    shortfall: str = ""

    def in_secret(self) -> "Lot":
        ships = tuple(replace(ship, hidden=True) for ship in self.ships)
        return replace(self, hidden=self.count, ships=ships)


@dataclass(frozen=True)
class Terms:
    """With `strict` nothing may fall short. `source` is the taking, if this is half of a move."""

    secret: bool
    strict: bool
    source: Grant | None = None

    def share(self, count: Money, known: Money, hidden: Money) -> Lot:
        """TN-10: an open order takes what is known first, and a secret one what is hidden."""
        return Lot(count, min(count, hidden) if self.secret else max(0, count - known))

    def fall_short(self, possible: Money, reason: str) -> str:
        """Refuse, unless the order may stop at a limit and has something to do before it."""
        if self.strict or possible <= 0:
            raise Refused("TN-06", reason)
        return reason


_SYSTEMS = {
    Figure.SATISFACTION: System.SATISFACTION,
    Figure.INCOME: System.TREASURY,
    Figure.MISSILE_TIER: System.RATIO,
    Figure.NUCLEAR_TIER: System.RATIO,
    Figure.COVERT_SKILL: System.COVERT,
    Figure.SHIPYARD: System.DICE,
}
_LEVELS = {
    Figure.MISSILE_TIER: ("missile_tier", 0, 5),
    Figure.NUCLEAR_TIER: ("nuclear_tier", 0, 5),
    Figure.COVERT_SKILL: ("covert_skill", -10, 10),
    Figure.SHIPYARD: ("shipyard", 0, limits.COUNT),
}
"""The attribute that holds each, and its lowest and highest value."""


def money(turn: Turn, grant: c.GrantMoney, terms: Terms, story: str) -> Lot:
    """Grant or take money. Like the others here, it returns what really changed hands."""
    lot, flow = Lot(grant.quantity), Flow.RECEIVED
    if not turn.game.currency:
        raise Refused("OR-18", "This game has no money. Name one of your stats")
    if grant.taking:
        flow, funds = Flow.GIVEN if terms.source else Flow.LOST, accounts.funds(turn, grant.nation)
        if funds < lot.count:
            reason = f"{grant.nation} has only {grant.so_many(funds)} to pay with"
            lot = Lot(funds, shortfall=terms.fall_short(funds, reason))
    accounts.post(turn, grant.nation, flow, lot.count, "TN-06", story, lot.count * terms.secret)
    return lot


def stat(turn: Turn, grant: c.GrantStat, lot: Lot, terms: Terms) -> Lot:
    """OR-17: raise or lower one of the GM's own stats, as far as its Min and Max allow."""
    sign = -1 if grant.taking else 1
    possible = gm_orders.room(turn, grant.stat, grant.nation, sign * Decimal(lot.count))
    if abs(possible) < lot.count:
        reason = f"{grant.stat} of {grant.nation} stops at its {'Min' if grant.taking else 'Max'}"
        lot = Lot(exact(abs(possible)), shortfall=terms.fall_short(abs(possible), reason))
    audience = (grant.nation,) if terms.secret else EVERYONE
    cause = Cause(grant.reason or "the GM's ruling", audience, grant.nation * terms.secret)
    gm_orders.change(turn, grant.stat, grant.nation, possible, cause)
    return lot


def knowers(turn: Turn, grant: c.Grant) -> Audience:
    """Who may hear of a grant that is no secret: all, unless it is of a hidden stat (OR-15)."""
    if isinstance(grant, c.GrantStat):
        return gm_orders.audience(turn, grant.stat, grant.nation)
    is_own_money = isinstance(grant, c.GrantMoney) and turn.game.own.money
    return gm_orders.audience(turn, turn.game.own.money, grant.nation) if is_own_money else EVERYONE


def figure(turn: Turn, grant: c.GrantFigure, lot: Lot, terms: Terms) -> Lot:
    """Raise or lower satisfaction, income, a tier, covert skill or a shipyard's level."""
    game, nation = turn.game, turn.game.nations[grant.nation]
    if not game.switches.has(system := _SYSTEMS[grant.figure]):
        raise Refused("TN-04", f"This game is played without {system.noun}")
    if grant.figure is Figure.SATISFACTION:
        return _satisfaction(turn, grant, lot, terms)
    if grant.figure is Figure.INCOME:
        return _income(nation, grant, lot, terms)
    holder = _shipyard(game, grant) if grant.figure is Figure.SHIPYARD else nation
    attribute, lowest, highest = _LEVELS[grant.figure]
    level = getattr(holder, attribute)
    lot = _within(grant, lot, terms, level, lowest if grant.taking else highest)
    setattr(holder, attribute, level + (-lot.count if grant.taking else lot.count))
    is_a_tier = grant.figure in (Figure.MISSILE_TIER, Figure.NUCLEAR_TIER)
    return _keep_secret_tiers(game, grant, lot, terms, level) if is_a_tier else lot


def _keep_secret_tiers(game: Game, grant: c.GrantFigure, lot: Lot, terms: Terms, tier: int) -> Lot:
    """`tier` is the nation's before the change."""
    hidden = min(tier, secret_advances.hidden(game, grant.nation, grant.figure.value))
    if grant.taking:
        lot = replace(lot, hidden=terms.share(lot.count, tier - hidden, hidden).hidden)
    hidden += int(-lot.hidden if grant.taking else lot.hidden)
    secret_advances.record(game, grant.nation, grant.figure.value, hidden)
    return lot


def _within(grant: c.GrantFigure, lot: Lot, terms: Terms, level: Money, limit: int) -> Lot:
    room = level - limit if grant.taking else limit - level
    if lot.count <= room:
        return lot
    way = "below" if grant.taking else "above"
    reason = f"The {grant.figure} of {grant.nation} is {level:,}, and cannot go {way} {limit:,}"
    return Lot(room, min(room, lot.hidden), shortfall=terms.fall_short(room, reason))


def _satisfaction(turn: Turn, grant: c.GrantFigure, lot: Lot, terms: Terms) -> Lot:
    """MG-11 sums a turn's changes and only then clamps them, but a move must lose no points."""
    if terms.source:
        so_far = sum(mood.points for mood in turn.memo.moods if mood.nation == grant.nation)
        level = turn.game.nations[grant.nation].satisfaction + so_far
        _within(grant, lot, terms, level, 0 if grant.taking else HIGHEST)
    points, cause = -grant.count if grant.taking else grant.count, grant.reason or "the GM's ruling"
    audience = (grant.nation,) if terms.secret else EVERYONE
    turn.memo.moods.append(Mood(grant.nation, points, cause, audience))
    return lot


def _income(nation: Nation, grant: c.GrantFigure, lot: Lot, terms: Terms) -> Lot:
    if not grant.taking:
        nation.income += lot.count
        nation.hidden_income += lot.hidden
        return lot
    lot, hidden = _within(grant, lot, terms, nation.income, 0), nation.hidden_income
    taken = terms.share(lot.count, max(0, nation.income - hidden), hidden)
    nation.income -= taken.count
    nation.hidden_income -= taken.hidden
    return replace(taken, shortfall=lot.shortfall)


def _shipyard(game: Game, grant: c.GrantFigure) -> Territory:
    land = game.territories.get(grant.place or game.nations[grant.nation].capital)
    if land is None or land.owner != grant.nation:
        raise Refused("CW-12", f"{grant.nation} does not hold {grant.place or 'a capital'}")
    if not game.coasts(land):
        raise Refused("CW-12", f"{land.name} has no shipyard on a coast")
    return land


def stat_of(grant: c.Grant) -> str:
    """The stat that news of a grant gives away, should the GM keep it private."""
    match grant:
        case c.GrantMoney():
            return INCOME
        case c.GrantUnits():
            return english.plural(grant.unit.arm)
        case c.GrantForces():
            from gmtools.mechanics.ratio_combat import purchases  # Loaded only in a game by ratio.

            return purchases.heading(grant.unit) or POSITIONS
        case c.GrantFigure():
            return _STATS.get(grant.figure, NO_STAT)
        case c.GrantStat():
            return grant.stat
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
    """Grant or take the armies, air wings, nukes or ships of combat by the dice."""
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
        for fleet in game.afloat(grant.nation, grant.place or None)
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
        names = unused_names(game, grant.nation, secret=lot.hidden == lot.count)
        zone = _shore(game, grant.nation, grant.place)
        fleet = add_fleet(game, Fleet(grant.fleet or next(names), grant.nation, zone))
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
    """Grant or take the units of combat by ratio."""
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
    from gmtools.mechanics.ratio_combat import cargo  # Loaded only in a game by ratio.

    for zone in (place for place in changes if game.territories[place].is_sea):
        afloat = Counter[RatedUnit]()
        for stack in game.military.of(grant.nation, None, zone):
            afloat[game.military.catalogue[stack.unit]] += stack.count
        before = cargo.overboard(afloat)
        afloat[grant.unit] += changes[zone]
        if adrift := cargo.overboard(+afloat) - before:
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
    cap_damage(turn, nation.name)
    if grant.taking:
        lot = Lot(1, min(1, secret_advances.hidden(game, nation.name, grant.upgrade)))
    else:
        secret_advances.record(game, nation.name, grant.upgrade, int(lot.hidden))
    if old:
        secret_advances.record(game, nation.name, old.name, 0)
    return lot
