"""The orders from one nation to another, and their wordings."""

from dataclasses import dataclass
from typing import ClassVar

from gmtools.core.money import Money, Sum
from gmtools.core.orders import Command
from gmtools.core.wordings import OTHER, THE, TO, WITH, form


@dataclass(frozen=True)
class Give(Command):
    other: str
    gift: Sum

    @property
    def amount(self) -> Money:
        return self.gift.amount

    def __str__(self) -> str:
        return f"give {self.gift} to {self.other}"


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


PROPOSE = "[form|sign|propose|accept|offer|make|join|agree to|conclude] [a|an|the]"
END = f"(leave|end|break|cancel|quit|dissolve|stop) {THE}"

DIPLOMACY_FORMS = (
    form(
        f"(give|gift|send|donate|pay|transfer) {{gift:money}} {TO} {OTHER} [as (a gift|aid)]",
        Give,
    ),
    form(f"(give|gift|send|pay) {OTHER} {{gift:money}}", Give),
    form(
        f"(declare war|war (on|against)|declaration of war|dow|go to war) [on|against|with|upon"
        f"|vs|:|->] {OTHER}",
        DeclareWar,
    ),
    form(f"(ally [ourselves] | {PROPOSE} alliance) [{WITH}|to|from] {OTHER}", Ally),
    form(f"({PROPOSE}|sue for) (peace [treaty]|ceasefire) ({WITH}|to|from) {OTHER}", MakePeace),
    form(f"accept {OTHER} [(offer|proposal) of] alliance [offer|proposal]", Ally),
    form(f"accept {OTHER} [(offer|proposal) of] peace [offer|proposal]", MakePeace),
    form(f"(end|stop) {THE} war (with|against) {OTHER}", MakePeace),
    form(f"{END} alliance with {OTHER}", LeaveAlliance),
    form(f"{END} (trade|trading) [deal|agreement] with {OTHER}", EndTrade),
    form(f"(cede|give|hand over|hand|surrender|transfer) {{territory}} {TO} {OTHER}", Cede),
    form(f"accept [[the] cession of] {{territory}} [from {OTHER}]", AcceptCession),
)
