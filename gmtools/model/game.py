"""The state of a game. Things refer to each other by name."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum

from gmtools.model.diplomacy import Diplomacy
from gmtools.model.rule_values import Rules
from gmtools.model.units import Arm, UnitType
from gmtools.names import alphabetical

NEUTRAL = ""
"""The owner of land that no nation holds."""


class Power(StrEnum):
    REGIONAL = "Regional Power"
    MAJOR = "Major Power"
    SUPERPOWER = "Superpower"


class Standing(StrEnum):
    NEW = "New"
    ACTIVE = "Active"
    ELIMINATED = "Eliminated"


@dataclass(frozen=True, slots=True)
class Switches:
    """The rule systems that are in play."""

    defcon: bool = True
    expansion: bool = True
    satisfaction: bool = False


@dataclass(slots=True)
class Nation:
    """`hidden` is the part of `forces` that was built in secret and has not yet been seen."""

    name: str
    player: str = ""
    colour: str = ""
    capital: str = ""
    aliases: tuple[str, ...] = ()
    standing: Standing = Standing.ACTIVE
    forces: Counter[Arm] = field(default_factory=Counter)
    hidden: Counter[Arm] = field(default_factory=Counter)
    bonus: int = 0
    satisfaction: int = 100

    @property
    def in_play(self) -> bool:
        return self.standing in (Standing.NEW, Standing.ACTIVE)


@dataclass(slots=True)
class Territory:
    """Land or a sea zone. A `garrison` of None is the rules' default."""

    name: str
    is_sea: bool = False
    owner: str = NEUTRAL
    borders: frozenset[str] = frozenset()
    shipyard: int = 0
    garrison: int | None = None
    wasteland: bool = False
    aliases: tuple[str, ...] = ()


class Awaited(StrEnum):
    SHIPYARD = "Shipyard"
    ALLIANCE = "Alliance proposal"
    PEACE = "Peace proposal"
    CESSION = "Cession proposal"
    ACCEPTANCE = "Cession acceptance"


class Progress(StrEnum):
    WAITING = "waiting"
    DONE = "done"
    LAPSED = "lapsed"


@dataclass(slots=True)
class Pending:
    """Something that arrives on turn `due`, or a proposal that stands until then."""

    due: int
    nation: str
    kind: Awaited
    subject: str = ""
    other: str = ""
    secret: bool = False
    progress: Progress = Progress.WAITING


@dataclass(slots=True)
class Game:
    """Nothing is ever removed from a game, just as no row is removed from its workbook."""

    title: str = ""
    turn: int = 1
    defcon: int = 5
    switches: Switches = field(default_factory=Switches)
    rules: Rules = field(default_factory=Rules)
    unit_types: dict[str, UnitType] = field(default_factory=dict)
    nations: dict[str, Nation] = field(default_factory=dict)
    territories: dict[str, Territory] = field(default_factory=dict)
    diplomacy: Diplomacy = field(default_factory=Diplomacy)
    pending: list[Pending] = field(default_factory=list)

    def nations_in_play(self) -> list[Nation]:
        """By name, so that the order of rows never matters (TN-02)."""
        return [n for name in alphabetical(self.nations) if (n := self.nations[name]).in_play]

    def holdings(self) -> dict[str, list[Territory]]:
        """Each nation's land, by name."""
        held: dict[str, list[Territory]] = {name: [] for name in self.nations}
        for name in alphabetical(t.name for t in self.territories.values() if t.owner):
            held[self.territories[name].owner].append(self.territories[name])
        return held

    def neighbours(self, territory: Territory) -> set[str]:
        """The nations whose land borders a territory."""
        return {self.territories[name].owner for name in territory.borders} - {NEUTRAL}

    def coasts(self, territory: Territory) -> list[str]:
        """The sea zones that border a territory."""
        return alphabetical(name for name in territory.borders if self.territories[name].is_sea)

    def starting_shipyard(self, territory: Territory) -> int:
        """CW-12: the level that a blank Shipyard cell stands for."""
        if territory.is_sea or not self.coasts(territory):
            return 0
        is_capital = territory.owner and self.nations[territory.owner].capital == territory.name
        rules = self.rules.industry
        return rules.capital_shipyard if is_capital else rules.coastal_shipyard

    def waiting(self, *kinds: Awaited) -> list[Pending]:
        found = (p for p in self.pending if p.progress is Progress.WAITING and p.kind in kinds)
        return sorted(found, key=lambda p: (p.due, p.nation, p.kind, p.subject, p.other))
