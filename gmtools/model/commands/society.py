"""Commands about the treasury, satisfaction and blocs."""

from dataclasses import dataclass
from enum import StrEnum

from gmtools.model.commands import Command, Note, Purchase
from gmtools.model.commands.diplomacy import Diplomatic
from gmtools.model.money import Sum
from gmtools.model.stages import Stage
from gmtools.model.systems import System


@dataclass(frozen=True)
class UpgradeEconomy(Purchase):
    """So many `times`, or as many as `budget` buys, or with neither as many as the rest buys."""

    times: int | None = 1
    budget: Sum | None = None

    needs = System.TREASURY

    @property
    def rest(self) -> bool:
        return self.times is None

    def __str__(self) -> str:
        if self.budget:
            return f"spend {self.budget} on economy"
        if self.times is None:
            return "rest on economy"
        return "upgrade economy" + (f" {self.times:,} times" if self.times > 1 else "")


class Trade(Diplomatic):
    wording = "trade with"
    needs = System.TREASURY


@dataclass(frozen=True)
class Propaganda(Purchase):
    last: bool = False
    budget: Sum | None = None

    needs = System.SATISFACTION

    @property
    def rest(self) -> bool:
        return self.last

    def __str__(self) -> str:
        if self.budget:
            return f"spend {self.budget} on propaganda"
        return "rest on propaganda" if self.last else "propaganda"


@dataclass(frozen=True)
class Influence(Purchase):
    other: str
    points: int | None = None
    openly: bool = False
    budget: Sum | None = None

    needs = System.SATISFACTION

    @property
    def rest(self) -> bool:
        return self.points is None and self.budget is None

    @property
    def secret_by_default(self) -> bool:
        return not self.openly

    def __str__(self) -> str:
        if self.budget:
            return f"spend {self.budget} on influence in {self.other}"
        if self.points is None:
            return f"rest on influence in {self.other}"
        return f"influence {self.other} by {self.points}" + (" openly" if self.openly else "")


@dataclass(frozen=True)
class HistoricalEvent(Command):
    """MG-11: the GM's, so it is no sign of the player and no suspension stops it."""

    title: str
    points: int

    stage = Stage.EXPANSION
    needs = System.SATISFACTION
    from_the_gm = True

    def __str__(self) -> str:
        return f"event: {self.title}, satisfaction {self.points:+}"


@dataclass(frozen=True)
class Demand(Note):
    """MG-22: what a leader wants of a member, if it is no order that the rules know."""

    words: str

    def __str__(self) -> str:
        return self.words


@dataclass(frozen=True)
class BlocOrder(Command):
    needs = System.BLOCS
    can_be_secret = False


@dataclass(frozen=True)
class FoundBloc(BlocOrder):
    bloc: str

    def __str__(self) -> str:
        return f"found bloc {self.bloc}"


@dataclass(frozen=True)
class JoinBloc(BlocOrder):
    """The bloc of that name, or else that of the `other` nation."""

    bloc: str = ""
    other: str = ""

    def __str__(self) -> str:
        return f"join {self.bloc or f'the bloc of {self.other}'}"


@dataclass(frozen=True)
class LeaveBloc(BlocOrder):
    def __str__(self) -> str:
        return "leave bloc"


@dataclass(frozen=True)
class Admit(BlocOrder):
    other: str

    def __str__(self) -> str:
        return f"admit {self.other}"


@dataclass(frozen=True)
class Expel(BlocOrder):
    other: str

    def __str__(self) -> str:
        return f"expel {self.other}"


@dataclass(frozen=True)
class PassLeadership(BlocOrder):
    other: str

    def __str__(self) -> str:
        return f"pass leadership to {self.other}"


@dataclass(frozen=True)
class RotateLeadership(BlocOrder):
    turns: int = 0

    @property
    def interval(self) -> str:
        return "every turn" if self.turns == 1 else f"every {self.turns} turns"

    def __str__(self) -> str:
        return f"rotate leadership {self.interval}" if self.turns else "stop rotating leadership"


class Act(StrEnum):
    """What a member needs its leader's permission for."""

    LEAVE = "leave the bloc"
    TRADE = "trade with"
    GO_NUCLEAR = "upgrade nuclear tier"


@dataclass(frozen=True)
class Permit(BlocOrder):
    other: str
    act: Act
    partner: str = ""

    can_be_secret = True

    def __str__(self) -> str:
        return f"permit {self.other} to {self.act} {self.partner}".strip()
