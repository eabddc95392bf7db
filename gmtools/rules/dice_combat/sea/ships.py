"""What the sea rules share: a nation's fleet by name, a ship's HP, and sinking."""

from collections import Counter
from collections.abc import Sequence

from gmtools import english
from gmtools.model.events import Topic
from gmtools.model.fleets import Fleet, Ship
from gmtools.model.game import Game
from gmtools.model.stats import NUKES
from gmtools.model.units import Arm
from gmtools.rules.state import Refused, Turn


def fleet_afloat(game: Game, nation: str, name: str, rule: str) -> Fleet:
    fleet = game.fleet(nation, name)
    if fleet is None:
        raise Refused(rule, f"{nation} has no fleet called {name}", private=True)
    if not fleet.ships:
        raise Refused(rule, f"{fleet.name} has no ships", private=True)
    return fleet


def hp_of(game: Game, fleet: Fleet, ship: Ship) -> int:
    return game.stats(fleet.nation, ship.unit).hp - ship.damage


def nukes_aboard(game: Game, nation: str) -> dict[Ship, int]:
    """CW-72: a nation's nukes go to sea as far as there is room, fleet by fleet."""
    ashore, aboard = game.nations[nation].forces[Arm.NUKE], {}
    for fleet in game.afloat(nation):
        for ship in sorted(fleet.ships, key=lambda ship: (ship.unit, ship.damage, ship.hidden)):
            if carried := min(ashore, game.stats(nation, ship.unit).nukes_carried):
                aboard[ship] = carried
                ashore -= carried
    return aboard


def sink(turn: Turn, ships: Sequence[tuple[Fleet, Ship]]) -> None:
    game, lost = turn.game, Counter[str]()
    for fleet, ship in ships:
        lost[fleet.nation] += nukes_aboard(game, fleet.nation).get(ship, 0)
    for fleet, ship in ships:
        fleet.ships.remove(ship)
    for name, nukes in (+lost).items():
        nation = game.nations[name]
        audience = (name,) if nation.hidden[Arm.NUKE] else None
        nation.forces[Arm.NUKE] -= nukes
        story = f"{name} loses {english.count(nukes, 'nuke')} at sea"
        turn.tell(Topic.WAR, "CW-72", story, name, audience, reveals=NUKES)
