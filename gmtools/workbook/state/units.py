"""Unit Types and Upgrades."""

from dataclasses import replace

from gmtools.core.game import Game
from gmtools.core.units import Arm, Effect, Stats, UnitType, Upgrade, affected
from gmtools.names import NameIndex, fold
from gmtools.posts.orders.ships_and_effects import read_effect
from gmtools.posts.orders.vocabulary import unit_index
from gmtools.problems import Unreadable
from gmtools.workbook.row import Row
from gmtools.workbook.schema import Column
from gmtools.workbook.sheets.rules import UnitTypes, Upgrades
from gmtools.workbook.state.binding import Tables, named_rows

_NAMESAKES = {fold(arm): arm for arm in Arm}
"""A blank Kind is a ship, but not beside the name Army."""


def read_unit_types(tables: Tables, game: Game) -> None:
    rows = named_rows(tables[UnitTypes], UnitTypes.unit)
    for name, row in rows.items():
        arm = _NAMESAKES.get(fold(name)) or row[UnitTypes.arm]
        if arm is not Arm.SHIP and (twin := game.unit_of(arm).name) in game.unit_types:
            row.problem(
                UnitTypes.arm,
                f"{twin} is already the game's {arm}. Only ships come in several types.",
            )
        game.unit_types[name] = UnitType(
            name, arm, row[UnitTypes.cost], row[UnitTypes.aliases], row[UnitTypes.shipyard]
        )
    units = unit_index(game.unit_types.values())
    for name, row in rows.items():
        basics = Stats(
            upkeep=row[UnitTypes.upkeep],
            hp=row[UnitTypes.hp],
            damage=row[UnitTypes.damage],
            support=row[UnitTypes.support],
        )
        stats = affected(basics, _effects(row, UnitTypes.effects, units))
        game.unit_types[name] = replace(game.unit_types[name], stats=stats)
    for name, row in named_rows(tables[Upgrades], Upgrades.upgrade).items():
        game.upgrades[name] = Upgrade(
            name,
            row.name(Upgrades.unit, units),
            _effects(row, Upgrades.effects, units),
            row[Upgrades.cost],
            row[Upgrades.aliases],
        )


def _effects(row: Row, column: Column[tuple[str, ...]], units: NameIndex) -> tuple[Effect, ...]:
    effects = []
    for text in row[column]:
        try:
            effects.append(read_effect(text, units))
        except Unreadable as error:
            row.problem(column, str(error))
    return tuple(effects)
