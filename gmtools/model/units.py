"""The kinds of unit that a nation can build."""

from dataclasses import dataclass
from enum import StrEnum

from gmtools import english


class Arm(StrEnum):
    """What a unit is to the rules."""

    ARMY = "Army"
    AIR_WING = "Air Wing"

    @property
    def noun(self) -> str:
        return self.lower()


@dataclass(frozen=True, slots=True)
class UnitType:
    name: str
    arm: Arm
    cost: int
    aliases: tuple[str, ...] = ()

    @property
    def noun(self) -> str:
        """The name inside a sentence: `air wing`, but `SSGN`."""
        return self.name.lower() if self.name.istitle() else self.name

    @property
    def noun_plural(self) -> str:
        return english.plural(self.noun)

    def plurals(self) -> list[str]:
        return [english.plural(name) for name in (self.name, *self.aliases)]

    def spellings(self) -> list[str]:
        return [self.name, *self.aliases, *self.plurals()]
