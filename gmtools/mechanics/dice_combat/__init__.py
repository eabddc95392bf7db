"""The 1960 game's forces: building them, and their battles on land, at sea and in the air."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from gmtools import english
from gmtools.core.cell_kinds import (
    COUNT,
    NAMES,
    OPTIONAL_COUNT,
    PROSE,
    TEXT,
    Choice,
    Whole,
    is_nothing,
)
from gmtools.core.columns import (
    Column,
    Lookup,
    Role,
    Values,
    aliases_column,
    nation_column,
    shown,
    territory_column,
)
from gmtools.core.game import Game, Nation
from gmtools.core.record_sheets import (
    Cells,
    ColumnGroup,
    Indexes,
    RecordSheet,
    Rows,
    Snapshot,
    repeats,
)
from gmtools.core.systems import System
from gmtools.core.units import Arm, Fleet, Stats, UnitType, Upgrade, affected
from gmtools.mechanics.dice_combat.ships_and_effects import read_effect, read_ships, write_ships
from gmtools.names import fold
from gmtools.problems import Unreadable, quote

_EFFECTS = "Between commas, such as: to hit +2, reach 5, anti-submarine. Help lists them all."
_NAMESAKES = {fold(arm): arm for arm in Arm}
"""A blank Kind is a ship, but not beside the name Army."""


class UnitTypes(RecordSheet[UnitType]):
    title = "Unit Types"
    needs = System.DICE
    purpose = "What can be built, and at what price. Add a row to make a new ship."
    one_row_a_name = True
    record, kept_in = UnitType, "unit_types"
    read_only = True

    unit = Column("Unit", TEXT, "Its name in orders.", 18, Role.KEY)
    arm = Column("Kind", Choice(Arm.SHIP), "What it is to the rules.", 12, Role.KEY)
    cost = Column("Cost", COUNT, "In IP.", 9, Role.NEEDED)
    upkeep = Column("Upkeep", COUNT, "For a ship: IP each turn.", 10)
    shipyard = Column("Shipyard", COUNT, "For a ship: the level that it needs.", 11)
    hp = Column("HP", Whole(1, 1, 1000), "For a ship: the damage that sinks it.", 7)
    damage = Column("Damage", Whole(1), "For a ship: dealt by each hit. 1 if blank.", 11)
    support = Column(
        "Support", COUNT, "For a ship: added to a partner's roll when it is spare.", 11
    )
    effects = Column("Effects", NAMES, _EFFECTS, 40)
    aliases = aliases_column()
    source = shown("Source", PROSE, "The rules that the figures come from.", 50)

    @classmethod
    def read(cls, row: Cells, **others: Any) -> UnitType | None:
        arm = _NAMESAKES.get(fold(row[cls.unit])) or row[cls.arm]
        basics = Stats(
            upkeep=row[cls.upkeep], hp=row[cls.hp], damage=row[cls.damage], support=row[cls.support]
        )
        return super().read(row, arm=arm, stats=basics, **others)

    @classmethod
    def complete(cls, rows: Rows[UnitType], game: Game, names: Indexes) -> None:
        for row, unit in rows:
            if unit.arm is not Arm.SHIP and (twin := game.unit_of(unit.arm).name) != unit.name:
                message = f"{twin} is already the game's {unit.arm}."
                row.problem(cls.arm, f"{message} Only ships come in several types.")
            effects = row.each(cls.effects, partial(read_effect, units=names[Lookup.UNITS]))
            game.unit_types[unit.name] = replace(unit, stats=affected(unit.stats, effects))


class Upgrades(RecordSheet[Upgrade]):
    title = "Upgrades"
    needs = System.DICE
    purpose = "What a nation can adopt. Add a row to make a new upgrade."
    one_row_a_name = True
    essential = False
    record, kept_in = Upgrade, "upgrades"
    read_only = True

    upgrade = Column("Upgrade", TEXT, "Its name in orders.", 26, Role.KEY)
    unit = Column("Unit", TEXT, "A name from Unit Types.", 14, Role.KEY, refers_to=Lookup.UNITS)
    effects = Column("Effects", NAMES, _EFFECTS, 48, Role.NEEDED, bound=False)
    cost = Column("Cost", OPTIONAL_COUNT, "In IP. Blank is as on Rules.", 9)
    aliases = aliases_column()
    source = shown("Source", TEXT, "The rule that the figures come from.", 22)
    meaning = shown("Meaning", PROSE, "What it does, in words.", 60)

    @classmethod
    def read(cls, row: Cells, **others: Any) -> Upgrade | None:
        return super().read(row, effects=(), **others)

    @classmethod
    def complete(cls, rows: Rows[Upgrade], game: Game, names: Indexes) -> None:
        for row, upgrade in rows:
            effects = row.each(cls.effects, partial(read_effect, units=names[Lookup.UNITS]))
            game.upgrades[upgrade.name] = replace(upgrade, effects=effects)


class Fleets(RecordSheet[Fleet]):
    title = "Fleets"
    needs = System.DICE
    purpose = "One row a fleet."
    record, kept_in = Fleet, "fleets"

    name = Column("Fleet", TEXT, "Its name.", 24, Role.KEY)
    nation = nation_column("Whose it is.")
    zone = territory_column("Zone", "The sea zone that it is in.", Role.NEEDED)
    ships = Column(
        "Ships",
        PROSE,
        "Such as: 2 Frigate, Destroyer, Cruiser (5 HP).",
        60,
        Role.NEEDED,
        bound=False,
    )

    @classmethod
    def complete(cls, rows: Rows[Fleet], game: Game, names: Indexes) -> None:
        """The GM may have meant a fleet or a zone that is overfull, so that stands."""
        rules, crowds = game.rules.fleets, Counter[str]()
        for row, fleet in rows:
            full_hp = _full_hp(game, fleet)
            try:
                fleet.ships = read_ships(
                    "" if is_nothing(row[cls.ships]) else row[cls.ships],
                    names[Lookup.UNITS],
                    game.unit_types,
                    full_hp,
                )
            except Unreadable as error:
                row.problem(cls.ships, str(error))
            if bare := re.search(r"\((\d+)\)", row[cls.ships]):
                advice = f"Write {bare[1]} HP there, or for so many ships put {bare[1]} first."
                row.warn(cls.ships, f"{bare[0]} is read as the HP that is left. {advice}")
            row.understand(cls.ships, write_ships(fleet.ships, full_hp))
            if fleet.zone and not game.territories[fleet.zone].is_sea:
                row.problem(cls.zone, f"{fleet.zone} is land. Name a sea zone.")
            elif fleet.ships and not row.is_filled(cls.zone):
                row.problem(cls.zone, "this fleet has ships and no Zone. Name a sea zone.")
            crowds[fleet.zone] += bool(fleet.ships)
            if len(fleet.ships) > rules.ships:
                row.warn(cls.ships, f"a fleet holds {rules.ships} ships at most (CW-40).")
            if fleet.ships and crowds[fleet.zone] == rules.in_a_zone + 1:
                row.warn(cls.zone, f"a zone holds {rules.in_a_zone} fleets at most (CW-40).")
        for row, fleet, first in repeats(rows, lambda fleet: (fleet.nation, fold(fleet.name))):
            if fleet.nation:
                message = f"{fleet.nation} also has {fleet.name} in row {first}. Rename one."
                row.problem(cls.name, message)

    @classmethod
    def cells(cls, fleet: Fleet, row: Cells | None, now: Snapshot) -> Values:
        ships = write_ships(fleet.ships, _full_hp(now.game, fleet))
        return super().cells(fleet, row, now) | {cls.ships: ships}


def _full_hp(game: Game, fleet: Fleet) -> Callable[[str], int]:
    return lambda unit: game.stats(fleet.nation, unit).hp


class DiceOnNations(ColumnGroup[Nation]):
    record, needs = Nation, System.DICE

    armies = Column(
        "Armies", COUNT, "Armies have no place on the map.", 10, Role.NEEDED, after="Covert Skill"
    )
    air_wings = Column("Air Wings", COUNT, "Air wings have no place on the map.")
    nukes = Column("Nukes", COUNT, "Those that submarines can carry are counted as aboard.", 9)
    upgrades = Column(
        "Upgrades",
        NAMES,
        "One for each unit type at most. A new nation has three free.",
        40,
        refers_to=Lookup.UPGRADES,
    )
    hidden = Column(
        "Hidden",
        NAMES,
        "The part of its forces that was built in secret, and is left out of public figures.",
        16,
        bound=False,
    )

    @classmethod
    def complete(cls, rows: Rows[Nation], game: Game, names: Indexes) -> None:
        for row, nation in rows:
            nation.forces = Counter({arm: row[column] for arm, column in _FORCES.items()})
            nation.hidden = sum(row.each(cls.hidden, _read_count), Counter[Arm]()) & nation.forces
            held: dict[str, str] = {}
            for name in nation.upgrades:
                unit = game.upgrades[name].unit
                if held.setdefault(unit, name) != name:
                    message = f"{held[unit]} and {name} are both for the {unit} (CW-16). Keep one."
                    row.problem(cls.upgrades, message)

    @classmethod
    def cells(cls, nation: Nation, row: Cells | None, now: Snapshot) -> Values:
        hidden = nation.hidden & nation.forces
        counts = ((hidden[arm], arm.noun) for arm in _FORCES if hidden[arm])
        return {
            **super().cells(nation, row, now),
            **{column: nation.forces[arm] for arm, column in _FORCES.items()},
            cls.hidden: tuple(
                f"{n} {noun if n == 1 else english.plural(noun)}" for n, noun in counts
            ),
        }


COLUMNS = (DiceOnNations,)
_FORCES = {
    Arm.ARMY: DiceOnNations.armies,
    Arm.AIR_WING: DiceOnNations.air_wings,
    Arm.NUKE: DiceOnNations.nukes,
}
_ARMS = {fold(word): arm for arm in _FORCES for word in (arm, english.plural(arm))}


def _read_count(entry: str) -> Counter[Arm]:
    match = re.fullmatch(r"(\d{1,9}) (.+)", fold(entry))
    if not match or match[2] not in _ARMS:
        raise Unreadable(f"{quote(entry)} is not a count of forces. Write, say, 2 armies.")
    return Counter({_ARMS[match[2]]: int(match[1])})
