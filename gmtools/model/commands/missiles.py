"""Commands to raise a tier and to fire missiles."""

from dataclasses import dataclass
from enum import StrEnum

from gmtools.model.catalogue import RatedUnit
from gmtools.model.commands import Command, Purchase
from gmtools.model.stages import Stage


class Track(StrEnum):
    MISSILE = "missile"
    NUCLEAR = "nuclear"


@dataclass(frozen=True)
class UpgradeTier(Purchase):
    """`to` is the tier that the player expects to reach, if the order says."""

    track: Track
    to: int | None = None
    last: bool = False

    @property
    def rest(self) -> bool:
        return self.last

    def __str__(self) -> str:
        goal = f" to {self.to}" if self.to else ""
        return f"{'rest on' if self.last else 'upgrade'} {self.track} tier{goal}"


@dataclass(frozen=True)
class Fire(Command):
    """A `count` of None is all that there are. With no number of `warheads`, each has one."""

    target: str
    missile: RatedUnit
    count: int | None = None
    warhead: RatedUnit | None = None
    warheads: int | None = None
    source: str = ""

    stage = Stage.BATTLES
    can_be_secret = False
    rolls_dice = True

    def __str__(self) -> str:
        missile, warhead = self.missile, self.warhead
        fired = missile.counted(self.count) if self.count else f"all {missile.noun_plural}"
        words = ["fire", fired, "at", self.target]
        if self.source:
            words += ["from", self.source]
        if warhead:
            words += ["with", warhead.counted(self.warheads) if self.warheads else warhead.noun]
        return " ".join(words)
