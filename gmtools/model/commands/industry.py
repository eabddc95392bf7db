"""Commands to build, adopt and offer."""

from dataclasses import dataclass

from gmtools import english
from gmtools.model.commands import Purchase
from gmtools.model.commands.quoting import Quoted
from gmtools.model.units import UnitType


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
class UpgradeShipyard(Purchase):
    """With no territory named, the capital's. `level` is the one that the order expects."""

    territory: str | None = None
    last: bool = False
    level: int | None = None

    @property
    def rest(self) -> bool:
        return self.last

    def __str__(self) -> str:
        verb = "rest on" if self.last else "upgrade"
        level = f" to level {self.level}" if self.level else ""
        return f"{verb} shipyard at {self.territory or 'capital'}{level}"


@dataclass(frozen=True)
class Offer(Purchase, Quoted):
    territory: str
    ip: int | None = None

    rolls_dice = True

    @property
    def rest(self) -> bool:
        return self.ip is None

    def __str__(self) -> str:
        amount = "rest on offer" if self.ip is None else f"offer {self.quote(self.ip)}"
        return f"{amount} to {self.territory}"


@dataclass(frozen=True)
class Adopt(Purchase):
    upgrade: str
    last: bool = False

    @property
    def rest(self) -> bool:
        return self.last

    def __str__(self) -> str:
        return f"{'rest on' if self.last else 'adopt'} {self.upgrade}"
