"""The orders of combat by the dice: to build, to attack, and to fleets."""

from dataclasses import dataclass

from gmtools import english
from gmtools.core.orders import Command, Purchase, Quoted, Stage
from gmtools.core.units import UnitType
from gmtools.mechanics.diplomacy.wars import Hostility


@dataclass(frozen=True)
class Build(Purchase, Quoted):
    """So many units, or as many as `budget` buys, or with neither as many as the rest buys."""

    unit: UnitType
    count: int | None = None
    budget: int | None = None
    place: str = ""
    fleet: str = ""

    @property
    def founds(self) -> str:
        return self.fleet

    @property
    def rest(self) -> bool:
        return self.count is None and self.budget is None

    def __str__(self) -> str:
        where = f" at {self.place}" if self.place else ""
        where += f" for {self.fleet}" if self.fleet else ""
        if self.count is not None:
            return f"build {english.count(self.count, self.unit.noun)}{where}"
        amount = "rest" if self.budget is None else f"spend {self.quote(self.budget)}"
        return f"{amount} on {self.unit.noun_plural}{where}"


@dataclass(frozen=True)
class Adopt(Purchase):
    upgrade: str
    last: bool = False

    @property
    def rest(self) -> bool:
        return self.last

    def __str__(self) -> str:
        return f"{'rest on' if self.last else 'adopt'} {self.upgrade}"


def _so_many(number: int | None, noun: str) -> str:
    """None is all that are not yet committed."""
    return f"all {english.plural(noun)}" if number is None else english.count(number, noun)


@dataclass(frozen=True)
class Attack(Hostility):
    armies: int | None
    wings: int | None = 0

    def __str__(self) -> str:
        wings = "" if self.wings == 0 else f" and {_so_many(self.wings, 'air wing')}"
        return f"attack {self.territory} with {_so_many(self.armies, 'army')}{wings}"


@dataclass(frozen=True)
class Airstrike(Hostility):
    """A `sweep` only seeks out the air wings that defend the place."""

    wings: int | None
    sweep: bool = False

    def __str__(self) -> str:
        verb = "sweep" if self.sweep else "airstrike"
        return f"{verb} {self.territory} with {_so_many(self.wings, 'air wing')}"


@dataclass(frozen=True)
class Nuke(Hostility):
    count: int = 1

    def __str__(self) -> str:
        return f"nuke {self.territory}" + (f" with {self.count:,} nukes" if self.count > 1 else "")


@dataclass(frozen=True)
class Move(Command):
    fleet: str
    zone: str

    stage = Stage.BATTLES
    rolls_dice = True

    def __str__(self) -> str:
        return f"move {self.fleet} to {self.zone}"


@dataclass(frozen=True)
class Hold(Command):
    """Changes nothing, but gives a ruling on the fleet's battles a row to stand in."""

    fleet: str

    stage = Stage.BATTLES
    rolls_dice = True

    def __str__(self) -> str:
        return f"hold {self.fleet}"


@dataclass(frozen=True)
class Repair(Purchase):
    fleet: str

    def __str__(self) -> str:
        return f"repair {self.fleet}"


@dataclass(frozen=True)
class Transfer(Command):
    """With no `unit`, ships of any type; with no `count`, all of them."""

    source: str
    target: str
    unit: UnitType | None = None
    count: int | None = None
    damaged: bool = False

    stage = Stage.BATTLES

    @property
    def founds(self) -> str:
        return self.target

    def __str__(self) -> str:
        noun = ("damaged " if self.damaged else "") + (self.unit.noun if self.unit else "ship")
        ships = english.count(self.count, noun) if self.count else f"all {english.plural(noun)}"
        return f"transfer {ships} from {self.source} to {self.target}"
