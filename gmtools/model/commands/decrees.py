"""TN-06: the GM's own orders. Each is carried out for the nation that it is about."""

from dataclasses import dataclass, field
from enum import StrEnum

from gmtools import english
from gmtools.model.catalogue import RatedUnit
from gmtools.model.commands import Command
from gmtools.model.money import Sum
from gmtools.model.systems import System
from gmtools.model.units import UnitType


@dataclass(frozen=True)
class Decree(Command):
    """`nation` is empty where the land concerned tells whose it is."""

    nation: str
    reason: str = field(default="", kw_only=True)

    from_the_gm = True
    any_stage = True

    @property
    def deed(self) -> str:
        raise NotImplementedError

    def __str__(self) -> str:
        return f"GM: {self.deed}" + (f" ({self.reason})" if self.reason else "")


@dataclass(frozen=True)
class Grant(Decree):
    taking: bool = field(default=False, kw_only=True)

    @property
    def what(self) -> str:
        raise NotImplementedError

    @property
    def deed(self) -> str:
        if self.taking:
            return f"take {self.what} from {self.nation}"
        return f"grant {self.what} to {self.nation}"


@dataclass(frozen=True)
class GrantMoney(Grant):
    amount: Sum

    any_stage = False

    @property
    def what(self) -> str:
        return str(self.amount)


@dataclass(frozen=True)
class GrantUnits(Grant):
    """Ships go to, or come from, a `fleet` or a `zone`."""

    count: int
    unit: UnitType
    fleet: str = ""
    zone: str = ""

    needs = System.DICE

    @property
    def what(self) -> str:
        place = self.fleet or self.zone
        return english.count(self.count, self.unit.noun) + (f" in {place}" if place else "")


@dataclass(frozen=True)
class GrantForces(Grant):
    count: int
    unit: RatedUnit
    place: str = ""

    needs = System.RATIO

    @property
    def what(self) -> str:
        return self.unit.counted(self.count) + (f" in {self.place}" if self.place else "")


@dataclass(frozen=True)
class GrantUpgrade(Grant):
    upgrade: str

    needs = System.DICE

    @property
    def what(self) -> str:
        return self.upgrade


class Figure(StrEnum):
    SATISFACTION = "satisfaction"
    INCOME = "income"
    MISSILE_TIER = "missile tier"
    NUCLEAR_TIER = "nuclear tier"
    COVERT_SKILL = "covert skill"
    SHIPYARD = "shipyard level"


@dataclass(frozen=True)
class GrantFigure(Grant):
    """`place` is for a shipyard."""

    count: int
    figure: Figure
    place: str = ""

    @property
    def what(self) -> str:
        countable = self.figure in (Figure.MISSILE_TIER, Figure.NUCLEAR_TIER, Figure.SHIPYARD)
        amount = f"{self.count:,} {self.figure}"
        if countable:
            amount = english.count(self.count, self.figure)
        return f"{amount} in {self.place}" if self.place else amount


@dataclass(frozen=True)
class HandOver(Decree):
    """To no `nation` is to make it neutral."""

    territory: str

    can_be_secret = False

    @property
    def deed(self) -> str:
        if self.nation:
            return f"hand {self.territory} to {self.nation}"
        return f"make {self.territory} neutral"


@dataclass(frozen=True)
class Rename(Decree):
    name: str

    can_be_secret = False

    @property
    def deed(self) -> str:
        return f"rename {self.nation} to {self.name}"


@dataclass(frozen=True)
class ReplacePlayer(Decree):
    player: str

    can_be_secret = False

    @property
    def deed(self) -> str:
        return f"replace the player of {self.nation} with {self.player}"
