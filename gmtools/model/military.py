"""Ratio combat's state: a catalogue of units, stacks of them on the map, and standing orders."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction

from gmtools.model.catalogue import Domain as Domain
from gmtools.model.catalogue import RatedUnit as RatedUnit
from gmtools.model.catalogue import Trait


@dataclass(slots=True, eq=False)
class Stack:
    """One row of Forces. Of its `count`, `hidden` were built in secret and `new` came this turn."""

    nation: str
    unit: str
    count: int
    location: str
    hidden: int = 0
    new: int = 0

    def shrink(self, number: int) -> None:
        """Those that everyone knows of go first (TN-10)."""
        self.count -= number
        self.hidden, self.new = min(self.hidden, self.count), min(self.new, self.count)


class Stance(StrEnum):
    DIG_IN = "dig in"
    WITHDRAW = "withdraw"
    DISPERSE = "disperse"
    NUKES = "tactical nukes"
    AIR_NUKES = "anti-aircraft nukes"
    SPARE_PLANES = "ASW planes against ships"
    SEQUENCE = "sea phases"
    HOLD_FIRE = "hold fire"


class Phase(StrEnum):
    """RC-25, in the rulebook's sequence."""

    AIR = "air"
    STRIKE = "strike"
    SUBMARINES = "submarines"
    TORPEDOES = "torpedoes"
    SURFACE = "surface"


@dataclass(slots=True)
class StandingOrder:
    """With no `place` it holds everywhere. `limit` and `warhead` are for nukes: 0 is no limit."""

    nation: str
    stance: Stance
    place: str = ""
    in_force: bool = True
    limit: int = 0
    warhead: str = ""
    phases: tuple[Phase, ...] = ()


class Feature(StrEnum):
    """What the lie of a place does to a battle (RC-10, RC-21, RC-44)."""

    PASS = "pass"
    PENINSULA = "peninsula"
    CITY = "city"
    NARROWS = "narrow waters"


class Stacks:
    """Keeps its order and never shrinks, like the rows that it stands for."""

    def __init__(self) -> None:
        self.rows: list[Stack] = []
        self.by_nation: dict[str, list[Stack]] = {}
        self.by_place: dict[str, list[Stack]] = {}

    def append(self, stack: Stack) -> None:
        self.rows.append(stack)
        self.by_nation.setdefault(stack.nation, []).append(stack)
        self.by_place.setdefault(stack.location, []).append(stack)


def _filled(stacks: Iterable[Stack]) -> list[Stack]:
    filled = (stack for stack in stacks if stack.count)
    return sorted(filled, key=lambda s: (s.nation, s.unit, s.location, _rank(s)))


def _rank(stack: Stack) -> tuple[int, int, int]:
    """TN-02: of two rows for the same units, what they hold says which comes first."""
    return -stack.count, stack.hidden, stack.new


@dataclass(slots=True)
class Military:
    """`reserves` are by nation, in units and parts of a unit (RC-06)."""

    catalogue: dict[str, RatedUnit] = field(default_factory=dict)
    stacks: Stacks = field(default_factory=Stacks)
    standing: list[StandingOrder] = field(default_factory=list)
    reserves: dict[str, Fraction] = field(default_factory=dict)
    terrain: dict[str, Feature] = field(default_factory=dict)

    def of(
        self, nation: str, domain: Domain | None = None, location: str | None = None
    ) -> list[Stack]:
        """A nation's stacks that have anything in them, by unit and place."""
        if location is not None:
            return [stack for stack in self.at(location, domain) if stack.nation == nation]
        return self._within(domain, self.stacks.by_nation.get(nation, ()))

    def at(self, location: str, domain: Domain | None = None) -> list[Stack]:
        """Everyone's stacks in one place, by nation and unit."""
        return self._within(domain, self.stacks.by_place.get(location, ()))

    def _within(self, domain: Domain | None, stacks: Iterable[Stack]) -> list[Stack]:
        return _filled(s for s in stacks if domain in (None, self.catalogue[s.unit].domain))

    def with_trait(self, trait: Trait) -> list[RatedUnit]:
        return [unit for _, unit in sorted(self.catalogue.items()) if trait in unit.traits]

    def of_unit(self, nation: str, unit: str, location: str | None = None) -> list[Stack]:
        return [stack for stack in self.of(nation, None, location) if stack.unit == unit]

    def count(self, nation: str, unit: str, location: str | None = None) -> int:
        return sum(stack.count for stack in self.of_unit(nation, unit, location))

    def working(self, stack: Stack) -> int:
        """MG-34: a building works from the turn after it is built."""
        is_building = self.catalogue[stack.unit].domain is Domain.BUILDING
        return stack.count - stack.new if is_building else stack.count

    def add(self, nation: str, unit: str, location: str, count: int, hidden: int = 0) -> None:
        """Put new arrivals in the row that stands for them, or else in a row of their own."""
        there = self.stacks.by_place.get(location, ())
        same = (stack for stack in there if (stack.nation, stack.unit) == (nation, unit))
        stack = min(same, key=_rank, default=None)
        if stack is None and count:
            self.stacks.append(stack := Stack(nation, unit, 0, location))
        if stack:
            stack.count += count
            stack.new += count
            stack.hidden += hidden

    def take(
        self, nation: str, unit: str, location: str, count: int, secretly: bool = False
    ) -> int:
        """Take units away, the newest first, and give how many of them were hidden.

        Hidden units go last, or with `secretly` first.
        """
        rows = self.of_unit(nation, unit, location)
        whole, hidden = sum(s.count for s in rows), sum(s.hidden for s in rows)
        unseen = min(count, hidden) if secretly else max(0, count - (whole - hidden))
        left, hidden, new = whole - count, hidden - unseen, max(0, sum(s.new for s in rows) - count)
        for stack in rows:
            stack.count = min(stack.count, left)
            stack.hidden, stack.new = min(stack.count, hidden), min(stack.count, new)
            left, hidden, new = left - stack.count, hidden - stack.hidden, new - stack.new
        return unseen

    def move(
        self, nation: str, unit: str, way: tuple[str, str], count: int, secretly: bool = False
    ) -> int:
        """Move units from one place to another, and give how many of them were hidden."""
        unseen = self.take(nation, unit, way[0], count, secretly)
        self.add(nation, unit, way[1], count, unseen)
        return unseen

    def reveal(self, nation: str, unit: str, location: str, seen: int) -> None:
        """TN-10: units that fight are no longer hidden."""
        rows = self.of_unit(nation, unit, location)
        hidden = min(sum(s.hidden for s in rows), max(0, sum(s.count for s in rows) - seen))
        for stack in rows:
            stack.hidden = min(stack.count, hidden)
            hidden -= stack.hidden

    def disband(self, nation: str) -> None:
        """TN-12: a nation that is out of the game loses its forces."""
        for stack in self.of(nation):
            stack.shrink(stack.count)

    def stance(self, nation: str, stance: Stance, place: str) -> StandingOrder | None:
        """The order in force in a place. One that names the place outranks one for everywhere."""
        given = [o for o in self.standing if (o.nation, o.stance) == (nation, stance)]
        found = next((o for where in (place, "") for o in given if o.place == where), None)
        return found if found and found.in_force else None
