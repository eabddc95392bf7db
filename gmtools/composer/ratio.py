"""Guides to the forces on the map, in a game of battles by ratio."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import chain

from gmtools import english
from gmtools.composer.choices import NAME, Choice, Guide, Odds, Planner, Use
from gmtools.composer.spending import IN_THE_BLOC, STRATEGIC, Kind, arsenal, each_with, stock
from gmtools.core import publishing
from gmtools.core.combat import Build
from gmtools.core.game import Territory
from gmtools.core.military import Domain, RatedUnit
from gmtools.core.orders import Order
from gmtools.core.own_state import Adjustable
from gmtools.core.publishing import FLEETS, FORCES, SHIPS
from gmtools.core.turn_context import Refused, Turn, grouped
from gmtools.mechanics.blocs.permissions import may_station
from gmtools.mechanics.ratio_combat import operations
from gmtools.mechanics.ratio_combat.battle import fight
from gmtools.mechanics.ratio_combat.battle.forces import FLYING, BattleRole, Body
from gmtools.mechanics.ratio_combat.missiles import Fire, UpgradeTier
from gmtools.mechanics.ratio_combat.orders import (
    ALL_OF,
    Details,
    Group,
    MissionKind,
    Operation,
    Redeploy,
    StrategicStrike,
    Task,
)
from gmtools.mechanics.ratio_combat.purchases import heading
from gmtools.mechanics.ratio_combat.standing_orders import SetStance
from gmtools.mechanics.ratio_combat.typed_sides import RatioSide, play
from gmtools.mechanics.ratio_combat.unit_selection import Muster

_TASKS = {BattleRole.ESCORT: Task.ESCORT, BattleRole.STRIKE: Task.STRIKE}


def _uses(planner: Planner, groups: Sequence[Group], dials: bool = True) -> list[Use]:
    """RC-52: rebels hold some of the troops in a place, of whichever types."""
    uses, muster = list[Use](), Muster(planner.game)
    for number, group in enumerate(groups):
        assert group.unit and group.count
        has = planner.game.military.count(planner.name, group.unit.name, group.origin)
        found = [stock(group.unit, group.origin, has, number)]
        tied = group.kind is Domain.GROUND and muster.tied_down(planner.name, group.origin)
        if tied:
            troops = sum(muster.idle(planner.name, group.origin, Domain.GROUND).values())
            found.append(
                Use(f"troops free of the rebels in {group.origin}", troops - tied, 1, number)
            )
        uses += found if dials else (use._replace(each=group.count, dial=None) for use in found)
    return uses


def _as_a_guest(planner: Planner, places: Iterable[str]) -> dict[str, str]:
    """The sides of an order that uses other nations' land."""
    hosts = {planner.game.territories[place].owner for place in places} - {planner.name, ""}
    sides = {f"relations with {host}": "peace" for host in sorted(hosts)}
    return sides and sides | IN_THE_BLOC


def _idle(planner: Planner, place: str, domain: Domain) -> list[Group]:
    idle = Muster(planner.game).idle(planner.name, place, domain)
    return [Group(unit, count, origin=place) for unit, count in idle.items()]


def _builds(planner: Planner, kind: Kind) -> Iterator[Choice]:
    """Land with the same buildings and the same access to the sea can build the same things."""
    game = planner.game

    def sort(land: Territory) -> object:
        works = game.military.of(planner.name, Domain.BUILDING, land.name)
        built = frozenset(stack.unit for stack in works if game.military.working(stack))
        return built, bool(game.coasts(land)), game.modifies(Adjustable.PRICE) and land.name

    sites = grouped(sorted(planner.land, key=lambda land: land.name), sort)
    trials = {lands[0].name: lands for lands in sites.values()}
    for unit in (build.unit for build in planner.choices(kind)):
        for choice in planner.lawful(Build(unit, unit.batch, place=name) for name in trials):
            names = sorted(land.name for name in choice.names for land in trials[name])
            yield replace(choice, names=names)


def _moves(planner: Planner, kind: Kind) -> Iterator[Choice]:
    """Troops and aircraft to the land next door, and ships as far as they sail in a turn."""
    game, name = planner.game, planner.name
    for place in sorted({stack.location for stack in game.military.of(name)}):
        ashore = [_idle(planner, place, domain) for domain in (Domain.GROUND, Domain.AIR)]
        if game.territories[place].is_sea:
            yield from _sailings(planner, place, [*chain(*ashore)])
            continue
        lands = (game.territories[goal] for goal in sorted(game.territories[place].borders))
        goals = [t.name for t in lands if not t.is_sea and may_station(game, name, t)]
        for groups in filter(None, ashore):
            for choice in _moved(planner, goals, groups):
                sides = _as_a_guest(planner, [place, choice.names[0]])
                yield replace(choice, uses=_uses(planner, groups), sides=sides)


def _sailings(planner: Planner, zone: str, aboard: Sequence[Group]) -> Iterator[Choice]:
    """Ships that carry anything sail all together."""
    ships, is_seen = _idle(planner, zone, Domain.SEA), not planner.hides(FORCES, FLEETS, SHIPS)
    sent = [Group(None, origin=zone, domain=Domain.SEA)] if aboard else ships
    uses = _uses(planner, [*ships, *aboard], dials=not aboard)
    for goals, sides in (
        planner.voyages(zone, planner.game.rules.ratio.naval.speed) if ships else ()
    ):
        for choice in _moved(planner, goals, sent):
            yield replace(choice, uses=uses, sides=sides, is_open=is_seen)


def _moved(planner: Planner, goals: Sequence[str], sent: Sequence[Group]) -> Iterator[Choice]:
    """A choice for the open goals of each owner. Only for aircraft does it matter what is there."""
    first, lands = sent[0], planner.game.territories
    is_by_air = first.kind is Domain.AIR
    trial = sent if is_by_air or not first.count else [replace(first, count=1)]
    move = partial(Redeploy, details=Details(tuple(trial)))
    found = planner.among(move, goals, lambda goal: is_by_air and goal)
    label = f"move {ALL_OF[first.kind or Domain.SEA]} from {first.origin} to {NAME}"
    for alike in grouped(
        (n for each in found for n in each.names), lambda n: lands[n].owner
    ).values():
        command = Redeploy(alike[0], Details(tuple(sent)))
        yield Choice(command, alike, label=label, places=[first.origin])


def _sent(planner: Planner, turn: Turn, command: Operation) -> list[Body]:
    """The units that the rules would send on it, if it is lawful."""
    order = Order(planner.name, command)
    try:
        return operations.plan(turn, Muster(turn.game), order).bodies
    except Refused:
        return []


def _groups(bodies: Iterable[Body]) -> list[Group]:
    counts = Counter[Group]()
    for body in bodies:
        counts[Group(body.unit, None, _TASKS.get(body.role, Task.NONE), body.place)] += body.count
    return [replace(group, count=count) for group, count in counts.items() if count]


def _aircraft(planner: Planner, turn: Turn, land: str, mission: MissionKind) -> list[Group]:
    """Those on land that reach it with no tankers."""
    if not planner.game.military.of(planner.name, Domain.AIR):
        return []
    everything = Details((Group(None, domain=Domain.AIR),))
    bodies = _sent(planner, turn, Operation(land, mission, everything))
    if any(body.role is BattleRole.SUPPORT for body in bodies):
        return []
    ashore = (body for body in bodies if not planner.game.territories[body.place].is_sea)
    return _groups(body for body in ashore if body.role in FLYING)


def _operations(planner: Planner, kind: Kind) -> Iterator[Choice]:
    game, name = planner.game, planner.name
    posts = {stack.location for stack in game.military.of(name)}
    near = {goal for place in posts for goal in game.territories[place].borders} | planner.beside
    for land in (game.territories[place] for place in sorted(near)):
        if not land.is_sea and land.owner != name:
            found = [*_invasion(planner, land), *_raids(planner, land)]
            yield from (planner.hostile(choice, land.owner) for choice in found)
    ships = (
        s for s in game.military.stacks if game.military.catalogue[s.unit].domain is Domain.SEA
    )
    for zone in sorted({s.location for s in ships if game.diplomacy.at_war(name, s.nation)}):
        yield from _with_everything(planner, planner.known.turn, zone, "They may have sailed on.")


def _with_everything(planner: Planner, turn: Turn, place: str, note: str) -> Iterator[Choice]:
    """At sea and in a landing, how many can go depends on what else does."""
    command = Operation(place, MissionKind.ATTACK, Details((Group(None),)))
    if (groups := _groups(_sent(planner, turn, command))) and planner.allows(command, turn):
        sent = english.join(str(replace(group, task=Task.NONE)) for group in groups)
        uses = _uses(planner, groups, dials=False)
        yield Choice(command, [place], uses=uses, note=f"That is {sent}. {note}".strip())


def _invasion(planner: Planner, land: Territory) -> Iterator[Choice]:
    game, turn, name = planner.game, planner.at_war_with([land.owner]), planner.name
    bases = [base for base in sorted(land.borders) if not game.territories[base].is_sea]
    bases = [base for base in bases if may_station(turn.game, name, game.territories[base])]
    troops = [group for base in bases for group in _idle(planner, base, Domain.GROUND)]
    if not troops:
        if game.diplomacy.at_war(name, land.owner):
            yield from _with_everything(planner, turn, land.name, "")
        return
    if any(game.territories[base].rebels for base in bases):
        trial = Details((Group(None, domain=Domain.GROUND),), tuple(bases))
        bodies = _sent(planner, turn, Operation(land.name, MissionKind.ATTACK, trial))
        troops = _groups(body for body in bodies if body.role is BattleRole.LINE)
    command = Operation(land.name, MissionKind.ATTACK, Details(tuple(troops)))
    if troops and planner.allows(command, turn, [land.name]):
        groups = [*troops, *_aircraft(planner, turn, land.name, MissionKind.STRIKE)]
        choice = Choice(replace(command, details=Details(tuple(groups))), [land.name])
        choice.uses, choice.odds = _uses(planner, groups), _odds(planner, land, troops)
        choice.sides = _as_a_guest(planner, (group.origin for group in groups))
        yield replace(choice, support_from=len(troops), label=f"attack {NAME}")


def _raids(planner: Planner, land: Territory) -> Iterator[Choice]:
    is_enemy = planner.game.diplomacy.at_war(planner.name, land.owner)
    for mission in (MissionKind.STRIKE, MissionKind.BOMBING, MissionKind.SWEEP) if is_enemy else ():
        groups = _aircraft(planner, planner.known.turn, land.name, mission)
        groups.sort(key=lambda group: group.task is Task.ESCORT)
        leading = sum(group.task is not Task.ESCORT for group in groups)
        command = Operation(land.name, mission, Details(tuple(groups)))
        if groups and (leading or mission is MissionKind.SWEEP) and planner.allows(command):
            title, uses = mission.removesuffix(" in"), _uses(planner, groups)
            sides = _as_a_guest(planner, (group.origin for group in groups))
            choice = Choice(command, [land.name], title, uses=uses, sides=sides)
            yield replace(choice, support_from=leading, label=f"{mission} {NAME}")


def _odds(planner: Planner, land: Territory, troops: Sequence[Group]) -> Odds | None:
    """The points of each type come from the calculator, and so do the bands."""
    game, guards = planner.for_odds, Counter[RatedUnit]()
    ashore = (u for u in game.military.catalogue.values() if u.domain is not Domain.SEA)
    on_land = set(map(heading, ashore)) - {publishing.NUKES}  # Any of them hides all positions.
    if not land.owner or planner.hides(FORCES, *on_land):
        return None
    for stack in game.military.at(land.name, Domain.GROUND):
        guards[game.military.catalogue[stack.unit]] += stack.count
    if not guards:
        return Odds("", [], [(0, "No troops are known to be there")])
    known = tuple(Group(unit, count) for unit, count in guards.items())
    defence = RatioSide(
        Details(known), game.quality(land.owner), nation=land.owner, place=land.name
    )
    verdicts = {}
    for unit in dict.fromkeys(group.unit for group in troops):
        one = Details((Group(unit, 1),))
        attack = RatioSide(one, game.quality(planner.name), nation=planner.name)
        verdicts[unit] = play(attack, defence, game)[1]
    against, table = max(verdict.defence for verdict in verdicts.values()), game.rules.ratio.table
    verdict = fight.judge(Fraction(0), against, table)
    steps = [(0.0, verdict.band.capitalize())]
    while above := fight.next_band(verdict, table):
        points = above[1] + Fraction(above[2], 10**6)
        verdict = replace(verdict, band=above[0])
        steps.append((float(points), verdict.band.capitalize()))
    weights = [float(verdicts[group.unit].attack) for group in troops]
    note = f"Against {english.join(map(str, known))}. Aircraft and digging in are left out."
    return Odds(f"attack {NAME}", weights, steps, note, float(against))


def _nukes(planner: Planner, kind: Kind) -> Iterator[Choice]:
    military = planner.game.military
    types = [unit for trait in sorted(STRATEGIC) for unit in military.with_trait(trait)]
    if types and (nukes := arsenal(planner, types[0])).has:
        for choice in planner.simplest(kind):
            for name in choice.names:
                yield planner.hostile(replace(choice, names=[name], uses=[nukes]), name)


def _missiles(planner: Planner, kind: Kind) -> Iterator[Choice]:
    game = planner.game
    commands = (replace(fire, count=1) for fire in planner.choices(kind))
    for choice in planner.lawful(commands, apart=lambda fire: game.territories[fire.target].owner):
        fire = choice.command
        choice.uses = [arsenal(planner, fire.missile)]
        yield planner.hostile(choice, game.territories[fire.target].owner)


def _stances(planner: Planner, kind: Kind) -> Iterator[Choice]:
    for choice in planner.simplest(kind):
        yield replace(choice, title="stance", goes_first=choice.command.stance is None)


GUIDES: dict[type, Guide] = {
    Build: _builds,
    Redeploy: _moves,
    Operation: _operations,
    StrategicStrike: _nukes,
    Fire: _missiles,
    SetStance: _stances,
    UpgradeTier: each_with(sides=IN_THE_BLOC, title="upgrade a tier"),
}
