"""RC-50 to RC-53: commands of the covert war."""

from dataclasses import dataclass
from enum import StrEnum

from gmtools import english
from gmtools.model.commands import Command, Purchase
from gmtools.model.money import Sum
from gmtools.model.stages import Stage
from gmtools.model.systems import System


class Aim(StrEnum):
    INCOME = "industry"
    FACILITY = "facility"
    MILITARY = "military sites"
    LEADER = "leader"


@dataclass(frozen=True)
class Mission(Command):
    """`target` is a territory, or a nation, which stands for its capital. Each team has a try."""

    target: str
    aim: Aim
    teams: int = 1
    facility: str = ""

    stage = Stage.EXPANSION
    needs = System.COVERT
    rolls_dice = True

    @property
    def secret_by_default(self) -> bool:
        return True

    @property
    def deed(self) -> str:
        if self.aim is Aim.LEADER:
            return f"assassinate the leader of {self.target}"
        return f"sabotage {self.facility or self.aim} in {self.target}"

    def __str__(self) -> str:
        return self.deed + (f" with {english.count(self.teams, 'team')}" if self.teams > 1 else "")


@dataclass(frozen=True)
class Funding(Purchase):
    """With no `amount`, it takes what is left."""

    amount: Sum | None = None

    needs = System.COVERT

    @property
    def rest(self) -> bool:
        return self.amount is None

    @property
    def purpose(self) -> str:
        raise NotImplementedError

    def __str__(self) -> str:
        return (
            f"spend {self.amount} on {self.purpose}" if self.amount else f"rest on {self.purpose}"
        )


@dataclass(frozen=True)
class CounterIntelligence(Funding):
    @property
    def secret_by_default(self) -> bool:
        return True

    @property
    def purpose(self) -> str:
        return "counter-intelligence"


@dataclass(frozen=True)
class FundRebels(Funding):
    territory: str = ""

    rolls_dice = True

    @property
    def secret_by_default(self) -> bool:
        return True

    @property
    def purpose(self) -> str:
        return f"rebels in {self.territory}"


@dataclass(frozen=True)
class Invest(Funding):
    territory: str = ""

    @property
    def purpose(self) -> str:
        return f"investment in {self.territory}"
