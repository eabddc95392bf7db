"""Ratio combat's forces: a catalogue of units, and stacks of them on the map."""

from dataclasses import dataclass, field
from enum import StrEnum


class Domain(StrEnum):
    GROUND = "Ground"
    AIR = "Air"
    SEA = "Sea"
    BUILDING = "Building"
    MUNITION = "Munition"
    COVERT = "Covert"


@dataclass(frozen=True, slots=True)
class RatedUnit:
    name: str
    domain: Domain
    cost: int


@dataclass(slots=True, eq=False)
class Stack:
    """One row of Forces. `hidden` is the part of `count` that was built in secret."""

    nation: str
    unit: str
    count: int
    location: str
    hidden: int = 0


@dataclass(slots=True)
class Military:
    """`stacks` keeps its order and never shrinks, like the rows that it stands for."""

    catalogue: dict[str, RatedUnit] = field(default_factory=dict)
    stacks: list[Stack] = field(default_factory=list)

    def of(self, nation: str, domain: Domain, location: str | None = None) -> list[Stack]:
        """A nation's stacks that have anything in them, by unit and place."""
        found = (
            s
            for s in self.stacks
            if s.nation == nation and s.count and location in (None, s.location)
        )
        wanted = (s for s in found if self.catalogue[s.unit].domain is domain)
        return sorted(wanted, key=lambda stack: (stack.unit, stack.location))

    def disband(self, nation: str) -> None:
        """TN-12: a nation that is out of the game loses its forces."""
        for stack in self.stacks:
            if stack.nation == nation:
                stack.count = stack.hidden = 0
