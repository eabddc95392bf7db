"""Commands to fleets and about canals."""

from dataclasses import dataclass

from gmtools import english
from gmtools.model.commands import Command, Purchase
from gmtools.model.commands.quoting import Quoted
from gmtools.model.stages import Stage
from gmtools.model.units import UnitType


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


@dataclass(frozen=True)
class CanalOrder(Command):
    """With no `other`, it is about every nation."""

    canal: str
    other: str | None = None

    can_be_secret = False


class CloseCanal(CanalOrder):
    def __str__(self) -> str:
        return f"close {self.canal} to {self.other or 'all'}"


class OpenCanal(CanalOrder):
    def __str__(self) -> str:
        return f"open {self.canal} to {self.other or 'all'}"


@dataclass(frozen=True)
class SetToll(CanalOrder, Quoted):
    toll: int = 0

    def __str__(self) -> str:
        return f"charge {self.other or 'all'} {self.quote(self.toll)} for {self.canal}"
