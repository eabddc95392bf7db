"""What an order can ask for. A command's text is the wording shown under Read As."""

from dataclasses import dataclass
from typing import ClassVar

from gmtools import english
from gmtools.model.stages import Stage
from gmtools.model.units import UnitType


@dataclass(frozen=True)
class Command:
    stage: ClassVar[Stage] = Stage.ECONOMY
    """The stage in which the command is first acted on."""
    can_be_secret: ClassVar[bool] = True
    rolls_dice: ClassVar[bool] = False


@dataclass(frozen=True)
class Note(Command):
    """Words for the GM, or an order that the GM has ruled to skip unread."""

    def __str__(self) -> str:
        return "note"


@dataclass(frozen=True)
class Purchase(Command):
    """A command that is paid for. With `rest`, it takes what the others leave (TN-09)."""

    @property
    def rest(self) -> bool:
        return False


@dataclass(frozen=True)
class Build(Purchase):
    """So many units, or as many as `budget` buys, or with neither as many as the rest buys."""

    unit: UnitType
    count: int | None = None
    budget: int | None = None

    @property
    def rest(self) -> bool:
        return self.count is None and self.budget is None

    def __str__(self) -> str:
        if self.count is not None:
            return f"build {english.count(self.count, self.unit.noun)}"
        amount = "rest" if self.budget is None else f"spend {self.budget} IP"
        return f"{amount} on {self.unit.noun_plural}"


@dataclass(frozen=True)
class UpgradeShipyard(Purchase):
    """With no territory named, the capital's."""

    territory: str | None = None
    last: bool = False

    @property
    def rest(self) -> bool:
        return self.last

    def __str__(self) -> str:
        return f"{'rest on' if self.last else 'upgrade'} shipyard at {self.territory or 'capital'}"


@dataclass(frozen=True)
class Offer(Purchase):
    territory: str
    ip: int | None = None

    rolls_dice = True

    @property
    def rest(self) -> bool:
        return self.ip is None

    def __str__(self) -> str:
        amount = "rest on offer" if self.ip is None else f"offer {self.ip} IP"
        return f"{amount} to {self.territory}"


@dataclass(frozen=True)
class Give(Command):
    other: str
    amount: int

    def __str__(self) -> str:
        return f"give {self.amount} IP to {self.other}"


@dataclass(frozen=True)
class Diplomatic(Command):
    other: str

    can_be_secret = False
    wording: ClassVar[str]

    def __str__(self) -> str:
        return f"{self.wording} {self.other}"


class DeclareWar(Diplomatic):
    wording = "declare war on"


class Ally(Diplomatic):
    wording = "ally with"


class MakePeace(Diplomatic):
    wording = "make peace with"


class LeaveAlliance(Diplomatic):
    wording = "leave alliance with"


class EndTrade(Diplomatic):
    wording = "end trade with"


@dataclass(frozen=True)
class Cede(Command):
    territory: str
    other: str

    can_be_secret = False

    def __str__(self) -> str:
        return f"cede {self.territory} to {self.other}"


@dataclass(frozen=True)
class AcceptCession(Command):
    """With no nation named, from whoever holds the territory."""

    territory: str
    other: str | None = None

    can_be_secret = False

    def __str__(self) -> str:
        return f"accept {self.territory}" + (f" from {self.other}" if self.other else "")


@dataclass(frozen=True)
class Attack(Command):
    """`armies` of None sends all that are not yet committed."""

    territory: str
    armies: int | None

    stage = Stage.BATTLES
    can_be_secret = False
    rolls_dice = True

    def __str__(self) -> str:
        armies = "all armies" if self.armies is None else english.count(self.armies, "army")
        return f"attack {self.territory} with {armies}"
