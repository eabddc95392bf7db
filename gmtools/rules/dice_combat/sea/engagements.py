"""The sea battles of a turn: who meets whom in each zone, and what it does to their fleets."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations

from gmtools import english
from gmtools.dice import Stream
from gmtools.model.commands.sea import Hold, Move
from gmtools.model.events import EVERYONE, GM_ONLY, Topic
from gmtools.model.fleets import Fleet, Ship
from gmtools.model.orders import Order, Ruling
from gmtools.model.stats import FLEETS
from gmtools.names import fold
from gmtools.rules import coalitions
from gmtools.rules.dice_combat.sea import battle, telling
from gmtools.rules.dice_combat.sea.battle import Result, Squadron, Vessel
from gmtools.rules.dice_combat.sea.contact import Navy, Search, open_moves
from gmtools.rules.dice_combat.sea.ships import hp_of, sink
from gmtools.rules.state import Turn


def fight(turn: Turn) -> set[Fleet]:
    """Gives the fleets that were defeated."""
    beaten: set[Fleet] = set()
    for zone in sorted({fleet.zone for fleet in turn.game.afloat()}):
        for one, other in _hostile_pairs(turn, zone):
            sides = _at_war(turn, one, other), _at_war(turn, other, one)
            if all(sides):
                beaten.update(_meet(turn, zone, *sides))
    return beaten


def _orders_to(turn: Turn, nation: str, fleets: Sequence[Fleet]) -> list[Order[Move | Hold]]:
    names = {fold(fleet.name) for fleet in fleets}
    orders: list[Order[Move | Hold]] = [
        *turn.orders_of(nation, Move),
        *turn.orders_of(nation, Hold),
    ]
    return [o for o in orders if fold(o.command.fleet) in names and not o.ruling.skip]


def _hostile_pairs(turn: Turn, zone: str) -> list[tuple[list[Navy], list[Navy]]]:
    """CW-45: allies that have an enemy here form sides, and the sides fight in drawn order."""
    diplomacy = turn.game.diplomacy
    fleets: dict[str, list[Fleet]] = {}
    for fleet in turn.game.afloat(zone=zone):
        if fleet.active_ships():
            fleets.setdefault(fleet.nation, []).append(fleet)
    navies = {
        nation: Navy(nation, its_fleets, _orders_to(turn, nation, its_fleets))
        for nation, its_fleets in fleets.items()
        if any(diplomacy.at_war(nation, other) for other in fleets)
    }
    largest_first = sorted(navies, key=lambda nation: -len(navies[nation].ships()))
    sides = sorted(coalitions.group(diplomacy, largest_first), key=lambda side: fold(side[0]))
    pairs = {
        f"{one[0]} {other[0]}": ([navies[n] for n in one], [navies[n] for n in other])
        for one, other in combinations(sides, 2)
        if any(diplomacy.at_war(a, b) for a in one for b in other)
    }
    secret = any(navy.unseen for navy in navies.values())
    return [pairs[name] for name in turn.dice.drawn_order(pairs, "sea", zone, secret=secret)]


def _at_war(turn: Turn, side: list[Navy], enemy: list[Navy]) -> list[Navy]:
    """Those of a side that still have ships, and a war with someone on the other."""
    at_war = turn.game.diplomacy.at_war
    return [
        n for n in side if n.ships() and any(at_war(n.nation, e.nation) for e in enemy if e.ships())
    ]


def _meet(turn: Turn, zone: str, one: list[Navy], other: list[Navy]) -> Iterator[Fleet]:
    contact = Search(turn, zone, one, other).run()
    if not contact.attackers:
        names = english.join(navy.nation for navy in (*one, *other))
        unseen = any(navy.unseen for navy in (*one, *other))
        story = f"The fleets of {names} pass each other unseen in {zone}"
        turn.tell(
            Topic.WAR, "CW-43", story, audience=GM_ONLY if unseen else EVERYONE, reveals=FLEETS
        )
        return
    sides = contact.attackers, contact.defenders
    rulings = [sum((navy.ruling for navy in side), Ruling()) for side in sides]
    crews = [_man(turn, side) for side in sides]
    first = Squadron(list(crews[0]), contact.advantage, rulings[0].modifier)
    second = Squadron(list(crews[1]), False, rulings[1].modifier)
    verdict = rulings[0] + Ruling(
        forced=None if rulings[1].forced is None else not rulings[1].forced
    )
    if verdict.forced is None:
        identity = (contact.namesake(one), contact.namesake(other), zone)
        rerolls = rulings[0].rerolls + rulings[1].rerolls
        dice, lines = (
            turn.dice.stream(kind, *identity, rerolls=rerolls, orders=open_moves([*one, *other]))
            for kind in ("sea", "lines")
        )
        result = battle.fight(first, second, turn.game.rules.sea, dice, lines)
        _credit(dice, result, turn.game.rules.sea.die)
    else:
        result = Result((not verdict.forced, verdict.forced), 0)
    turn.events.append(
        telling.report(zone, contact, first, second, result, verdict.forced is not None)
    )
    turn.memo.tension.battles += 1
    for side, crew, defeated in zip(sides, crews, result.defeated, strict=True):
        _take_damage(turn, crew)
        yield from (fleet for navy in side for fleet in navy.fleets if defeated)


def _credit(dice: Stream, result: Result, die: int) -> None:
    """Each ship's rolls count towards the luck of its own nation."""
    for exchange in (exchange for hour in result.hours for exchange in hour.exchanges):
        dice.credit(exchange.duel.first.nation, die, exchange.dice[0])
        dice.credit(exchange.duel.second.nation, die, exchange.dice[1])


def _man(turn: Turn, side: Sequence[Navy]) -> dict[Vessel, tuple[Fleet, Ship]]:
    """The side's ships as vessels, numbered within each type."""
    ships = [
        (fleet, ship) for navy in side for fleet in navy.fleets for ship in fleet.active_ships()
    ]
    totals, seen = Counter(ship.unit for _, ship in ships), Counter[str]()
    crew = {}
    for fleet, ship in ships:
        seen[ship.unit] += 1
        label = f"{ship.unit} {seen[ship.unit]}" if totals[ship.unit] > 1 else ship.unit
        stats = turn.game.stats(fleet.nation, ship.unit)
        vessel = Vessel(ship.unit, stats, hp_of(turn.game, fleet, ship), label, fleet.nation)
        crew[vessel] = fleet, ship
    return crew


def _take_damage(turn: Turn, crew: dict[Vessel, tuple[Fleet, Ship]]) -> None:
    sink(turn, [place for vessel, place in crew.items() if not vessel.hp])
    for vessel, (_, ship) in crew.items():
        ship.damage, ship.hidden = vessel.stats.hp - vessel.hp, False
