"""TN-19: disbanding units and ships, in either combat system."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from gmtools import english
from gmtools.core.events import Topic
from gmtools.core.game import Game, Nation
from gmtools.core.grammar import AT, THE, form
from gmtools.core.military import RatedUnit
from gmtools.core.order_kinds import OrderKind, Step
from gmtools.core.orders import Command, Order, Status
from gmtools.core.senses import Sense
from gmtools.core.systems import System
from gmtools.core.turn_context import Refused, Turn, forbid
from gmtools.core.units import Arm, Ship, UnitType
from gmtools.mechanics.ratio_combat import cargo, purchases

_DISBAND = f"(disband|scrap|scuttle|decommission) ({{count:number}} [x] | all [of]) {THE}"


class Disband(Command):
    """With no `count`, all of them. `place` is a fleet, or under combat by ratio a territory."""

    unit: UnitType | RatedUnit
    count: int | None = None
    place: str = ""

    def __str__(self) -> str:
        units = self.unit.counted(self.count) if self.count else f"all {self.unit.noun_plural}"
        return f"disband {units}" + (f" in {self.place}" if self.place else "")


class UnitGroup(NamedTuple):
    """So many of a nation's units that are in one place, and all `hidden` or all known."""

    hidden: bool
    place: str
    number: int


def groups_of(game: Game, nation: Nation, unit: UnitType | RatedUnit) -> list[UnitGroup]:
    """The known units first, and then by the name of their place."""
    counts = Counter[tuple[bool, str]]()
    if isinstance(unit, RatedUnit):
        for stack in game.military.of_unit(nation.name, unit.name):
            counts[False, stack.location] += stack.count - stack.hidden
            counts[True, stack.location] += stack.hidden
    elif unit.arm is Arm.SHIP:
        for fleet in game.afloat(nation.name):
            counts.update((s.hidden, fleet.name) for s in fleet.ships if s.unit == unit.name)
    else:
        counts[False, ""] = (nation.forces - nation.hidden)[unit.arm]
        counts[True, ""] = (nation.forces & nation.hidden)[unit.arm]
    return sorted(UnitGroup(*key, number) for key, number in counts.items() if number)


def chosen(turn: Turn, order: Order[Disband]) -> list[UnitGroup]:
    """Returns the units that would go. A secret order takes no known ones, which would show."""
    game, command, unit = turn.game, order.command, order.command.unit
    groups = [
        group
        for group in groups_of(game, game.nations[order.nation], unit)
        if command.place in ("", group.place) and (group.hidden or not order.secret)
    ]
    held = sum(group.number for group in groups)
    reason = f"{order.nation} has {unit.counted(held) if held else f'no {unit.noun_plural}'}"
    reason += f" in {command.place}" * bool(command.place) + " built in secret" * order.secret
    if not held:
        raise Refused("TN-19", reason, private=True)
    if (left := command.count or held) > held:
        forbid(order, "TN-19", f"{reason}, not {left:,}", private=True)
    going = []
    for group in groups:
        going.append(group._replace(number=min(left, group.number)))
        left -= going[-1].number
    if isinstance(unit, RatedUnit):
        _check_cargo(game, order.nation, unit, going)
    return [group for group in going if group.number]


def _check_cargo(game: Game, nation: str, unit: RatedUnit, going: list[UnitGroup]) -> None:
    """MG-33: no troops or aircraft may be left at sea with nothing to carry them."""
    for zone in sorted({group.place for group in going if game.territories[group.place].is_sea}):
        afloat = Counter[RatedUnit]()
        for stack in game.military.of(nation, location=zone):
            afloat[game.military.catalogue[stack.unit]] += stack.count
        gone = Counter({unit: sum(group.number for group in going if group.place == zone)})
        if cargo.overboard(afloat - gone).total() > cargo.overboard(afloat).total():
            reason = f"What they carry in {zone} would have no room. Disband or move that first"
            raise Refused("TN-19", reason, private=True)


def remove(game: Game, nation: Nation, unit: UnitType | RatedUnit, group: UnitGroup) -> list[Ship]:
    """Take these units from the nation. Returns those that are ships of a fleet."""
    ships: list[Ship] = []
    if isinstance(unit, RatedUnit):
        game.military.take(nation.name, unit.name, group.place, group.number, group.hidden)
    elif fleet := game.fleet(nation.name, group.place):
        alike = (s for s in fleet.ships if (s.unit, s.hidden) == (unit.name, group.hidden))
        ships = sorted(alike, key=lambda s: (-s.damage, not s.unpaid))[: group.number]
        for ship in ships:
            fleet.ships.remove(ship)
    else:
        nation.forces[unit.arm] -= group.number
        nation.hidden[unit.arm] -= group.number if group.hidden else 0
    return ships


def stat_of(unit: UnitType | RatedUnit) -> str:
    """The column of the standings that counts it."""
    return purchases.heading(unit) if isinstance(unit, RatedUnit) else english.plural(unit.arm)


def all_units(game: Game) -> list[UnitType | RatedUnit]:
    return [*game.unit_types.values(), *game.military.catalogue.values()]


def _disband(turn: Turn, order: Order[Disband]) -> None:
    """TN-10: only their owner hears of units that were built in secret."""
    nation, unit, going = order.nation, order.command.unit, chosen(turn, order)
    if any(group.hidden for group in going):
        turn.unseen.add(order.key)
    if turn.fails_by_ruling(order):
        return
    for group in going:
        remove(turn.game, turn.game.nations[nation], unit, group)
        story = f"{nation} disbands {unit.counted(group.number)}"
        story += f" in {group.place}" if group.place else ""
        audience = (nation,) if group.hidden else order.audience
        turn.tell(Topic.INDUSTRY, "TN-19", story, nation, audience, reveals=stat_of(unit))
    number = sum(group.number for group in going)
    status = Status.PARTIAL if number < (order.command.count or 0) else Status.DONE
    turn.settle(order, status, f"Disbanded {unit.counted(number)}")


def choices(game: Game, nation: Nation) -> Iterator[Disband]:
    for unit in all_units(game):
        for place in sorted({group.place for group in groups_of(game, nation, unit)}):
            yield Disband(unit, 1, place)


_TO_DISBAND = (
    "disband|scrap|scuttle|decommission|demobilise|demobilize|dissolve|dismiss|retire|stand down"
    "|mothball|get rid|demob|write off|discharge|disarm|send home|let go|break up|sack"
)
DISBAND_BY_DICE = OrderKind(
    Disband,
    senses=(Sense("disband {units}[ in {fleet}]", _TO_DISBAND),),
    wordings=(form(f"{_DISBAND} {{unit}} [(in|from|of) {THE} {{place:fleet}}]", Disband),),
    examples={"disband 2 armies": "Or: disband 1 frigate in Red Fleet. Nothing is paid back."},
    needs=System.DICE,
    choices=choices,
    check=chosen,
    step=Step.BEFORE_SPENDING,
    carry_out_each=_disband,
)
DISBAND_BY_RATIO = replace(
    DISBAND_BY_DICE,
    senses=(Sense("disband {units}[ in {site}][ in {origin}]", _TO_DISBAND),),
    wordings=(form(f"{_DISBAND} {{unit:rated}} [({AT}|from) {THE} {{place:territory}}]", Disband),),
    examples={"disband 2 infantry in Poland": "Or: disband all infantry. Nothing is paid back."},
    needs=System.RATIO,
)
