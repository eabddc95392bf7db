"""Guides to armies, air wings, nukes and fleets, in a game of battles by the dice."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from copy import copy
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice

from gmtools import english, limits
from gmtools.calculators.dice_odds import chances_by_size
from gmtools.composer.choices import NAME, Choice, Guide, Odds, Planner, Use
from gmtools.composer.spending import THE_REST, Kind, stock
from gmtools.core import canals
from gmtools.core.combat import Build
from gmtools.core.game import Territory
from gmtools.core.orders import Command
from gmtools.core.own_state import Adjustable
from gmtools.core.publishing import FLEETS, FORCES, SHIPS
from gmtools.core.relations import Bond
from gmtools.core.turn_context import Turn, grouped
from gmtools.core.units import STOCKS, Arm, Fleet
from gmtools.mechanics.dice_combat.committed_forces import CommittedForces, whole_garrison
from gmtools.mechanics.dice_combat.orders import (
    Adopt,
    Airstrike,
    Attack,
    Defend,
    Hold,
    Move,
    Nuke,
    Repair,
    Transfer,
)
from gmtools.mechanics.dice_combat.typed_sides import Modifiers, side_of

_SURE, _MOST_ODDS = 0.995, 500
_MOST_WITH_AIR = 30
"""Against more armies, the odds with their helicopters would take too long."""


class Forces:
    """A nation's forces as they could be when the battles come, and where they could reach."""

    def __init__(self, planner: Planner) -> None:
        self.planner, self.game = planner, planner.game
        self.fleets = self.game.afloat(planner.name)
        self.most = {arm: planner.nation.forces[arm] + self._affordable(arm) for arm in STOCKS}
        self._odds: dict[Hashable, Odds | None] = {}
        self._tied_down = sum(land.rebels for land in planner.land)

    @classmethod
    def of(cls, planner: Planner) -> "Forces":
        if cls not in planner.kept:
            planner.kept[cls] = cls(planner)
        forces: Forces = planner.kept[cls]
        return forces

    def _affordable(self, arm: Arm) -> int:
        unit = self.game.unit_of(arm)
        if unit.name not in self.game.unit_types or self.planner.refusal(Build(unit, 1)):
            return 0
        price, room = self.planner.price(Build(unit, 1)), limits.COUNT // 2
        return min(int(self.planner.known.funds // price), room) if price else room

    def use(self, arm: Arm, dial: int = 0) -> Use:
        held = self.planner.nation.forces[arm] - (self._tied_down if arm is Arm.ARMY else 0)
        return stock(self.game.unit_of(arm), "", held, dial)

    def is_seen(self, fleet: Fleet) -> bool:
        """TN-10: whether the update lists it, and so would show a secret move."""
        is_known = not all(ship.hidden for ship in fleet.ships)
        return is_known and not self.planner.hides(FORCES, FLEETS, SHIPS)

    @cached_property
    def moves(self) -> list[Choice]:
        """Each fleet to each zone that it reaches in this turn. Only a toll sets zones apart."""
        game, planner, found = self.game, self.planner, list[Choice]()
        tolled = [c.seas for c in game.canals.values() if canals.toll(game, c, planner.name)]
        for fleet in self.fleets:
            move, is_open = partial(Move, fleet.name), self.is_seen(fleet)
            voyages = list(planner.voyages(fleet.zone, game.rules.fleets.speed))
            reach = {fleet.zone}.union(*(zones for zones, _ in voyages))
            is_free = not any(map(reach.issuperset, tolled))
            for zones, sides in voyages:
                tolls = {zone: 0 if is_free else planner.price(move(zone)) for zone in zones}
                for choice in planner.among(move, zones, tolls.get):
                    choice.sides, choice.places = {fleet.name: NAME, **sides}, [fleet.zone]
                    found.append(replace(choice, is_open=is_open))
        return found

    @cached_property
    def _landings(self) -> dict[str, list[str]]:
        """The moves that bring a fleet off each coast."""
        found: dict[str, list[str]] = {}
        paid = {fleet.name for fleet in self.fleets if fleet.active_ships()}
        for choice in self.moves:
            move = choice.command
            for zone in choice.names if move.fleet in paid else ():
                words = str(Move(move.fleet, zone))
                for coast in self.game.territories[zone].borders:
                    found.setdefault(coast, []).append(words)
        return found

    def armed(self, enemies: Iterable[str]) -> Turn:
        """The forecast with these wars declared, and all that it can afford built."""
        turn, nation = self.planner.at_war_with(enemies), self.planner.nation
        built = replace(nation, forces=Counter(self.most))
        turn.game.nations = turn.game.nations | {nation.name: built}
        return turn

    @cached_property
    def at_war(self) -> Turn:
        return self.armed(self.planner.others)

    def _landed(self, turn: Turn) -> Turn:
        """With a fleet in every zone that one could reach."""
        game, zones = copy(turn.game), {zone for move in self.moves for zone in move.names}
        ships = [ship for fleet in self.fleets for ship in fleet.active_ships()][:1]
        game.fleets = [Fleet(zone, self.planner.name, zone, ships) for zone in sorted(zones)]
        return replace(turn, game=game)

    def reached(
        self,
        make: Callable[[str], Command],
        names: Iterable[str],
        sort: Callable[[str], Hashable],
        ready: Turn,
    ) -> Iterator[Choice]:
        """The orders that send armies to these lands, each with what gets them there."""
        planner, lands = self.planner, self.game.territories
        offshore = {n: f for f in self.fleets if f.active_ships() for n in lands[f.zone].borders}

        def way(name: str) -> Fleet | bool | None:
            """True is overland, and False is from a fleet that has yet to sail there."""
            if name in planner.beside or lands[name].owner == planner.name:
                return True
            return offshore.get(name, False if name in self._landings else None)

        for route, alike in grouped(names, way).items():
            turn = self._landed(ready) if route is False else ready
            for choice in planner.among(make, alike, sort, turn) if route is not None else ():
                choice.uses = [self.use(Arm.ARMY)]
                if isinstance(route, Fleet):
                    choice.sides = {route.name: route.zone}
                    choice.note = f"They land from {route.name}, unless it loses a battle first."
                elif not route:
                    choice.ways = {name: self._landings[name] for name in choice.names}
                    choice.note = "They land from the fleet, unless it is stopped or beaten."
                yield choice

    @cached_property
    def in_range(self) -> set[str]:
        """Of its airbases. Carriers may sail, so they do not count."""
        return CommittedForces(self.planner.known.turn, set()).in_range_of_airbases(
            self.planner.name
        )

    def defence(self, land: Territory) -> Hashable:
        """Lands that give the same for this are alike to an attacker."""
        game = self.game
        is_modified = game.modifies(Adjustable.ATTACK) or game.modifies(Adjustable.DEFENCE)
        garrison = not land.owner and (whole_garrison(game, land), bool(land.rebels))
        return land.owner, garrison, is_modified and land.name

    def odds(self, land: Territory) -> Odds | None:
        if (key := self.defence(land)) not in self._odds:
            is_unknown = land.owner and self.planner.hides(FORCES, english.plural(Arm.ARMY))
            self._odds[key] = None if is_unknown else self._calculated(land)
        return self._odds[key]

    def _calculated(self, land: Territory) -> Odds:
        planner, game = self.planner, self.planner.for_odds
        theirs = game.nations[land.owner].forces if land.owner else Counter[Arm]()
        guards = theirs[Arm.ARMY] if land.owner else whole_garrison(game, land)
        wings, left_out = min(theirs[Arm.AIR_WING], guards), "Air raids"
        wings, left_out = (wings, left_out) if guards <= _MOST_WITH_AIR else (0, "Aircraft")
        attack = side_of(self.game, planner.name, land.name, 1)
        defence = side_of(self.game, land.owner, land.name, guards, wings)
        ours, guard = map(Modifiers(game, attack, defence).army, (attack, defence))
        key = ours.bonus, guard.units, guard.bonus, guard.helicopters, guard.support
        if key not in planner.answers:
            planner.answers[key] = _steps(chances_by_size(ours, guard, game.rules.land))
        armies = english.some(guards, "army")
        against = f"If all that you know of defend: {armies}" if land.owner else f"Against {armies}"
        note = f"{against}. {left_out} and ships are left out."
        return Odds(f"attack {NAME}", [1, 0], planner.answers[key], note)


def _steps(chances: Iterable[float]) -> list[tuple[float, str]]:
    """A step wherever one more army changes the words."""
    steps: dict[str, float] = {}
    for armies, chance in enumerate(islice(chances, _MOST_ODDS), 1):
        steps.setdefault(words := f"{_percent(chance)} to win", armies)
        if chance >= _SURE:
            break
    else:
        steps[f"No worse than {words[0].lower()}{words[1:]}"] = _MOST_ODDS + 1
    return [(armies, words) for words, armies in steps.items()]


def _percent(chance: float) -> str:
    return "Over 99%" if chance >= _SURE else "Under 1%" if chance < 0.005 else f"{chance:.0%}"


def _builds(planner: Planner, kind: Kind) -> Iterator[Choice]:
    game, forces, limit = planner.game, Forces.of(planner), planner.game.rules.fleets.ships
    yards = sorted(land.name for land in planner.land if land.shipyard)
    for unit in (build.unit for build in planner.choices(kind)):
        if unit.arm is not Arm.SHIP:
            for choice in planner.lawful([Build(unit, 1)]):
                yield replace(choice, uses=[forces.use(unit.arm)._replace(each=-1)])
                if price := planner.price(choice.command):
                    label = f"spend what is left on {unit.noun_plural}"
                    yield Choice(Build(unit), uses=[THE_REST], label=label, least_price=price)
            continue
        able = (name for name in yards if game.territories[name].shipyard >= unit.shipyard)
        for choice in planner.lawful(Build(unit, 1, place=name) for name in able):
            yield replace(choice, most=[limit], uses=[Use(f"new ships at {NAME}", limit, dial=0)])
        for fleet in forces.fleets:
            room = limit - len(fleet.ships)
            for choice in planner.lawful([Build(unit, 1, fleet=fleet.name)]):
                uses = [Use(f"places in {fleet.name}", room, dial=0)]
                yield replace(choice, most=[room], uses=uses, places=[fleet.zone])


def _attacks(planner: Planner, kind: Kind) -> Iterator[Choice]:
    lands, forces = planner.game.territories, Forces.of(planner)
    foreign = (name for name, t in lands.items() if not (t.is_sea or t.owner == planner.name))

    def sort(name: str) -> Hashable:
        return forces.defence(lands[name]), name in forces.in_range

    for choice in forces.reached(partial(Attack, armies=1), sorted(foreign), sort, forces.at_war):
        land = lands[choice.names[0]]
        wings = forces.most[Arm.AIR_WING] * (land.name in forces.in_range)
        choice.most, choice.odds = [forces.most[Arm.ARMY], wings], forces.odds(land)
        choice.uses = [*choice.uses, forces.use(Arm.AIR_WING, 1)]
        yield planner.hostile(choice, land.owner)


def _defences(planner: Planner, kind: Kind) -> Iterator[Choice]:
    forces, lands = Forces.of(planner), planner.game.territories
    friends = {planner.name, *planner.game.diplomacy.partners(planner.name, Bond.ALLIANCE)}
    names = sorted(name for name, land in lands.items() if land.owner in friends)
    defend, at_peace = partial(Defend, armies=1), forces.armed(())
    for choice in forces.reached(defend, names, lambda name: lands[name].owner, at_peace):
        owner = lands[choice.names[0]].owner
        sides = {**choice.sides, f"relations with {owner}": "peace"}
        yield replace(choice, most=[forces.most[Arm.ARMY]], sides=sides)


def _strikes(
    planner: Planner, make: Callable[[str], Command], arm: Arm, names: Iterable[str]
) -> Iterator[Choice]:
    lands, forces = planner.game.territories, Forces.of(planner)

    def sort(name: str) -> Hashable:
        return lands[name].owner, lands[name].is_sea, bool(lands[name].rebels)

    foreign = sorted(name for name in names if lands[name].owner != planner.name)
    for choice in planner.among(make, foreign, sort, forces.at_war) if forces.most[arm] else ():
        choice.most, choice.uses = [forces.most[arm]], [forces.use(arm)]
        yield planner.hostile(choice, lands[choice.names[0]].owner)


def _airstrikes(planner: Planner, kind: Kind) -> Iterator[Choice]:
    """At sea, only where an enemy's fleet was last seen."""
    game, reach = planner.game, Forces.of(planner).in_range
    enemies = game.diplomacy.partners(planner.name, Bond.WAR)
    hostile = {fleet.zone for fleet in game.fleets if fleet.nation in enemies and fleet.ships}
    names = (name for name in reach if name in hostile or not game.territories[name].is_sea)
    return _strikes(planner, partial(Airstrike, wings=1), Arm.AIR_WING, names)


def _nukes(planner: Planner, kind: Kind) -> Iterator[Choice]:
    names = (name for name, land in planner.game.territories.items() if not land.is_sea)
    return _strikes(planner, Nuke, Arm.NUKE, names)


def _in_port(planner: Planner, kind: Kind) -> Iterator[Choice]:
    zones = {fleet.name: fleet.zone for fleet in Forces.of(planner).fleets}
    for command in planner.choices(kind):
        if planner.allows(command):
            zone = zones[command.fleet]
            yield Choice(command, sides={command.fleet: zone}, places=[zone])


def _transfers(planner: Planner, kind: Kind) -> Iterator[Choice]:
    """The fleet that gives up its ships can get no new ones, and do nothing else."""
    forces, limit = Forces.of(planner), planner.game.rules.fleets.ships
    fleets = {fleet.name: fleet for fleet in forces.fleets}
    for command in planner.choices(kind):
        source, target = fleets[command.source], fleets[command.target]
        room = Use(f"places in {target.name}", limit - len(target.ships), len(source.ships))
        if room.each <= room.has and planner.allows(command):
            free = limit - len(source.ships)
            choice = Choice(command, uses=[room, Use(f"places in {source.name}", free, free)])
            choice.sides = {source.name: "", f"the ships of {source.name}": ""}
            choice.sides = {**choice.sides, f"the ships of {target.name}": "kept"}
            yield replace(choice, places=[source.zone], is_open=forces.is_seen(source))


def _upgrades(planner: Planner, kind: Kind) -> Iterator[Choice]:
    for choice in planner.simplest(kind):
        unit = planner.game.upgrades[choice.command.upgrade].unit
        yield replace(choice, sides={f"the upgrade of your {unit}": ""}, note=f"For your {unit}.")


GUIDES: dict[type, Guide] = {
    Build: _builds,
    Adopt: _upgrades,
    Attack: _attacks,
    Defend: _defences,
    Airstrike: _airstrikes,
    Nuke: _nukes,
    Move: lambda planner, kind: Forces.of(planner).moves,
    Hold: lambda planner, kind: (),  # It does nothing but give the GM a row for a ruling.
    Repair: _in_port,
    Transfer: _transfers,
}
