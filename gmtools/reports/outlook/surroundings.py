"""The land that borders a nation, with what is known to defend it, and the seas in its reach."""

from collections.abc import Iterable, Iterator

from gmtools import english
from gmtools.core import canals, military
from gmtools.core.game import Game, Territory
from gmtools.core.military import Domain
from gmtools.core.orders import Order
from gmtools.core.relations import Bond
from gmtools.core.turn_context import Refused, grouped
from gmtools.core.units import STOCKS
from gmtools.mechanics.diplomacy.wars import Hostility, check_land_target
from gmtools.names import alphabetical
from gmtools.reports.outlook.orders import Line
from gmtools.reports.outlook.position import few
from gmtools.turn import systems
from gmtools.turn.options import NationOptions

_MOST_HOLDERS, _MOST_FLEETS, _SEAS_IN_ALL = 20, 10, 60
_TIES = {Bond.WAR: "at war with you", Bond.ALLIANCE: "your ally", Bond.PACT: "in a pact with you"}


def _held(known: NationOptions) -> list[str]:
    return [t.name for t in known.game.territories.values() if t.owner == known.nation.name]


def _foreign_land_beside(known: NationOptions, places: Iterable[str]) -> list[Territory]:
    territories = known.game.territories
    beside = alphabetical({name for place in places for name in territories[place].borders})
    found = (territories[name] for name in beside)
    return [land for land in found if not land.is_sea and land.owner != known.nation.name]


def _facing(known: NationOptions) -> list[Territory]:
    """The land beside its own, and that beside its troops abroad which is no ally's."""
    game, name = known.game, known.nation.name
    posts = {stack.location for stack in game.military.of(name, Domain.GROUND)}
    abroad = _foreign_land_beside(known, (p for p in posts if not game.territories[p].is_sea))
    found = {land.name for land in abroad if not game.diplomacy.allied(name, land.owner)}
    found |= {land.name for land in _foreign_land_beside(known, _held(known))}
    return [game.territories[land] for land in alphabetical(found)]


def near(known: NationOptions) -> list[str]:
    """Its own land, the capital first, and then the land that it faces."""
    held = sorted(alphabetical(_held(known)), key=lambda name: name != known.nation.capital)
    return [*held, *(land.name for land in _facing(known))]


def _may_attack(known: NationOptions, land: Territory) -> bool:
    """By the wars and DEFCON, whatever forces it has today, since it may build more."""
    try:
        check_land_target(known.turn, Order(known.nation.name, Hostility(land.name)), land)
    except Refused:
        return False
    return True


def borders(known: NationOptions) -> Iterator[Line]:
    """A line for each holder: enemies first, then neutral land, and allies last."""
    game, name = known.game, known.nation.name
    lands, diplomacy = _facing(known), game.diplomacy
    by_holder = grouped(lands, lambda land: land.owner)
    holders = sorted(
        alphabetical(by_holder),
        key=lambda n: (not diplomacy.at_war(name, n), bool(n), diplomacy.allied(name, n)),
    )
    for holder in holders[:_MOST_HOLDERS]:
        forces = {land.name: "; ".join(_defenders(known, land)) for land in by_holder[holder]}
        about = list(_about(known, holder)) if holder else []
        if len(forces) > 1 and len(alike := set(forces.values())) == 1 and "" not in alike:
            forces, about = dict.fromkeys(forces, ""), [*about, f"{alike.pop()} in each"]
        places = [land + _in_brackets(words) for land, words in forces.items()]
        yield Line(holder or "Neutral", f"{_in_brackets('; '.join(about))}: {few(places, 24)}.")
    if others := holders[_MOST_HOLDERS:]:
        yield Line("Others", f": {few(others)}.")
    afar = _foreign_land_beside(known, _fleets_by_zone(known))
    if coasts := [t.name for t in afar if t not in lands and _may_attack(known, t)]:
        yield Line("Open to a landing from your ships", f": {few(coasts, 16)}.")


def _in_brackets(words: str) -> str:
    return f" ({words})" if words else ""


def _about(known: NationOptions, holder: str) -> Iterator[str]:
    diplomacy, forces = known.game.diplomacy, known.game.nations[holder].forces
    yield from (
        tie for bond, tie in _TIES.items() if diplomacy.find(known.nation.name, holder, bond)
    )
    if stocks := [english.count(forces[arm], arm.noun) for arm in STOCKS if forces[arm]]:
        yield f"known to have {english.join(stocks)} in all"


def _defenders(known: NationOptions, land: Territory) -> Iterator[str]:
    game = known.game
    is_open = not land.owner and (game.switches.expansion or land.rebels)
    if is_open and (garrison := systems.combat(game.switches).garrison(game, land)):
        yield f"{'rebels' if land.rebels else 'garrison'} {garrison:,}"
    catalogue = game.military.catalogue
    stacks = game.military.at(land.name, Domain.GROUND)
    by_nation = grouped(stacks, lambda stack: stack.nation)
    for nation in sorted(alphabetical(by_nation), key=lambda nation: nation != land.owner):
        whose = "yours" if nation == known.nation.name else nation
        words = military.describe(((s.unit, s.count) for s in by_nation[nation]), catalogue)
        yield words if nation == land.owner else f"{whose}: {words}"
    pledges = (r for r in game.diplomacy if r.bond is Bond.GUARANTEE and r.territory == land.name)
    if guarantors := alphabetical(row.nation for row in pledges):
        yield f"guaranteed by {few(guarantors, 3)}"


def _fleets_by_zone(known: NationOptions) -> dict[str, list[str]]:
    """Their names, where the game's fleets have names."""
    game, nation = known.game, known.nation.name
    zones = {s.location: list[str]() for s in game.military.of(nation)}
    zones = {zone: names for zone, names in zones.items() if game.territories[zone].is_sea}
    for fleet in game.afloat(nation):
        zones.setdefault(fleet.zone, []).append(fleet.name)
    return {zone: zones[zone] for zone in alphabetical(zones)}


def _hostile_zones(game: Game, nation: str) -> set[str]:
    enemies = game.diplomacy.partners(nation, Bond.WAR)
    zones = {fleet.zone for enemy in enemies for fleet in game.afloat(enemy)}
    return zones | {stack.location for enemy in enemies for stack in game.military.of(enemy)}


def seas(known: NationOptions) -> Iterator[Line]:
    """The nearest first. With many fleets, each has only the nearest of its seas named."""
    game, nation = known.game, known.nation.name
    speed, zones = systems.combat(game.switches).speed(game), _fleets_by_zone(known)
    hostile, reached = _hostile_zones(game, nation) if zones else set(), set[str]()
    most = max(6, _SEAS_IN_ALL // max(len(zones), 1))
    for zone, fleets in list(zones.items())[:_MOST_FLEETS]:
        steps = canals.steps_from(game, nation, zone, speed)
        reached |= {sea for sea, far in steps.items() if far < speed}
        nearest = sorted(alphabetical(steps.keys() - {zone}), key=lambda sea: steps[sea])
        names = [sea + " (enemy ships)" * (sea in hostile) for sea in nearest]
        reach = f"can reach {few(names, most)}" if names else "can reach no other sea"
        yield Line(few(fleets, 4) or "Your ships", f" in {zone} {reach}.")
    if rest := list(zones)[_MOST_FLEETS:]:
        yield Line("You also have ships", f" in {few(rest)}.")
    for canal in (game.canals[name] for name in alphabetical(game.canals)):
        if reached.isdisjoint(canal.seas):
            continue
        if not canals.is_open(game, canal, nation):
            yield Line(canal.name, " is closed to you.")
        elif toll := canals.toll(game, canal, nation):
            yield Line(canal.name, f" charges you {game.money(toll)} for each fleet.")
