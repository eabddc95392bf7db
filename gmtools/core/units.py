"""The units of combat by the dice: their kinds and upgrades, and ships, fleets and canals."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from gmtools import english


class Arm(StrEnum):
    """What a unit is to the rules."""

    ARMY = "Army"
    AIR_WING = "Air Wing"
    NUKE = "Nuke"
    SHIP = "Ship"

    @property
    def noun(self) -> str:
        return self.lower()


STOCKS = (Arm.ARMY, Arm.AIR_WING, Arm.NUKE)
"""The arms that have no place on the map, and are only counted."""


@dataclass(frozen=True, slots=True)
class Stats:
    """All that the dice rules ask of a unit. None of them looks at a unit's name."""

    batch: int = 1
    upkeep: int = 0
    hp: int = 1
    damage: int = 1
    damage_to: tuple[tuple[str, int], ...] = ()
    to_hit: int = 0
    support: int = 0
    reach: int = 1
    submarine_reach: int = 1
    scouting: int = 0
    airbase: int = 0
    bombardment: int = 0
    nukes_carried: int = 0
    attack: int = 0
    defence: int = 0
    against_air: int = 0
    against_ground: int = 0
    army_support: int = 0
    carrier: bool = False
    paired_as_carrier: bool = False
    submerged: bool = False
    anti_submarine: bool = False


@dataclass(frozen=True, slots=True)
class Effect:
    """Sets one of the stats, or adds to it. `target` is the unit that `damage_to` is about."""

    stat: str
    amount: int
    adds: bool = False
    target: str = ""


def _new_value(stats: Stats, effect: Effect) -> Any:
    old = getattr(stats, effect.stat)
    if effect.target:
        base = dict(old).get(effect.target, stats.damage) if effect.adds else 0
        return tuple({**dict(old), effect.target: base + effect.amount}.items())
    new = old + effect.amount if effect.adds else effect.amount
    return bool(new) if isinstance(old, bool) else new


def affected(stats: Stats, effects: Iterable[Effect]) -> Stats:
    """The stats with these effects applied in order."""
    for effect in effects:
        stats = replace(stats, **{effect.stat: _new_value(stats, effect)})
    return replace(
        stats, hp=max(1, stats.hp), batch=max(1, stats.batch), upkeep=max(0, stats.upkeep)
    )


@dataclass(frozen=True, slots=True)
class UnitType:
    name: str
    arm: Arm
    cost: int
    aliases: tuple[str, ...] = ()
    shipyard: int = 0
    stats: Stats = Stats()

    @property
    def noun(self) -> str:
        """The name inside a sentence: `air wing`, but `SSGN`."""
        return self.name.lower() if self.name.istitle() else self.name

    @property
    def noun_plural(self) -> str:
        return english.plural(self.noun)

    def counted(self, number: int) -> str:
        return english.count(number, self.noun)

    def plurals(self) -> list[str]:
        return [english.plural(name) for name in (self.name, *self.aliases)]

    def spellings(self) -> list[str]:
        return [self.name, *self.aliases, *self.plurals()]


@dataclass(frozen=True, slots=True)
class Upgrade:
    """A `cost` of None is the rules' own."""

    name: str
    unit: str
    effects: tuple[Effect, ...]
    cost: int | None = None
    aliases: tuple[str, ...] = ()


@dataclass(slots=True, eq=False)
class Ship:
    """`hidden` was built in secret and has not been seen. `unpaid` lasts until the turn's end."""

    unit: str
    damage: int = 0
    hidden: bool = False
    unpaid: bool = False


@dataclass(slots=True, eq=False)
class Fleet:
    """A fleet with no ships keeps its name, and is nowhere."""

    name: str
    nation: str
    zone: str
    ships: list[Ship] = field(default_factory=list)

    @property
    def title(self) -> str:
        return self.name if self.nation in self.name else f"{self.name} of {self.nation}"

    @property
    def unseen(self) -> bool:
        return all(ship.hidden for ship in self.ships)

    def active_ships(self) -> list[Ship]:
        """CW-14: those that can scout, fight and support, however their cell lists them."""
        paid = (ship for ship in self.ships if not ship.unpaid)
        return sorted(paid, key=lambda ship: (ship.unit, ship.damage, ship.hidden))


def describe(units: Iterable[str]) -> str:
    """`2 Frigates and 1 Cruiser`; empty for none."""
    return english.join(english.count(n, unit) for unit, n in sorted(Counter(units).items()))


@dataclass(slots=True)
class Canal:
    """The only way between two seas. `open_to` names enemies that may pass all the same."""

    name: str
    territory: str
    seas: tuple[str, ...]
    closed_to: tuple[str, ...] = ()
    open_to: tuple[str, ...] = ()
    toll: int = 0
    special_tolls: dict[str, int] = field(default_factory=dict)

    def reset(self) -> None:
        """A new owner starts afresh."""
        self.closed_to, self.open_to, self.toll, self.special_tolls = (), (), 0, {}
