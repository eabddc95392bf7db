"""The orders of combat by ratio, and the wordings of operations, moves and nuclear strikes."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from typing import Any

from gmtools import english
from gmtools.core.grammar import AT, THE, TO, WITH, Form, form
from gmtools.core.military import AIRBORNE, NUKES, Domain, Phase, RatedUnit
from gmtools.core.orders import Command, Stage
from gmtools.mechanics.diplomacy.wars import Hostility
from gmtools.problems import Unreadable

ALL_OF = {Domain.GROUND: "troops", Domain.AIR: "aircraft", Domain.SEA: "ships"}


class Task(StrEnum):
    """What an order gives units to do. With none, their traits decide."""

    NONE = ""
    ESCORT = "escort"
    STRIKE = "strike"
    DROP = "drop"
    BOMBARD = "bombard"
    REFUEL = "tankers"


class Tactic(StrEnum):
    BLITZKRIEG = "blitzkrieg"
    FLANKING = "flanking"
    BROAD_FRONT = "broad front"
    DISPERSED = "dispersed"
    SURPRISE = "surprise"
    TRAP = "trap them"
    SPARE_PLANES = "ASW planes against ships"
    BOMBS = "as bombs"
    BY_SEA = "by sea"
    BY_AIR = "by air"


class MissionKind(StrEnum):
    """The value is the start of its wording."""

    ATTACK = "attack"
    STRIKE = "airstrike"
    SWEEP = "sweep"
    BOMBING = "bomb industry in"
    NUKE = "nuke forces in"


@dataclass(frozen=True)
class Group:
    """So many of a unit, or with no `count` all.

    No `unit` is all of a `domain`, or of any; with a `count` it is whichever nukes there are.
    """

    unit: RatedUnit | None
    count: int | None = None
    task: Task = Task.NONE
    origin: str = ""
    domain: Domain | None = None

    @property
    def kind(self) -> Domain | None:
        """The domain of its units, whether or not it names them."""
        return self.unit.domain if self.unit else self.domain

    def __str__(self) -> str:
        if self.unit is None and self.count:
            units = english.count(self.count, "nuke")
        elif self.unit is None:
            units = f"all {ALL_OF[self.domain] if self.domain else 'forces'}"
        else:
            units = self.unit.counted(self.count) if self.count else f"all {self.unit.noun_plural}"
        return f"{self.task} {units}".strip() + (f" from {self.origin}" if self.origin else "")


@dataclass(frozen=True)
class Details:
    """All that follows an order's verb and target. `via` is the sea zone of a landing."""

    groups: tuple[Group, ...] = ()
    origins: tuple[str, ...] = ()
    tactics: frozenset[Tactic] = frozenset()
    phases: tuple[Phase, ...] = ()
    via: str = ""
    tricks: tuple[str, ...] = ()

    @property
    def likeness(self) -> Hashable:
        """TN-14: how and whence the units go, and their domains, which decide how they are read."""
        return replace(self, groups=()), frozenset((g.kind, not g.unit) for g in self.groups)

    def __add__(self, other: "Details") -> "Details":
        counts: dict[Group, int | None] = {}
        for group in (*self.groups, *other.groups):
            before = counts.get(kind := replace(group, count=None), 0)
            counts[kind] = None if before is None or group.count is None else before + group.count
        return replace(self, groups=tuple(replace(g, count=n) for g, n in counts.items()))

    def manner(self) -> list[str]:
        parts: list[str] = sorted(self.tactics)
        parts += [f"via {self.via}"] if self.via else []
        parts += [f"phases {' then '.join(self.phases)}"] if self.phases else []
        return parts + [f"trick: {trick}" for trick in self.tricks]

    def __str__(self) -> str:
        parts = [*map(str, self.groups), *self.manner()]
        origins = f"from {english.join(self.origins)} " if self.origins else ""
        return f"{origins}with {', '.join(parts)}"


class Operation(Hostility):
    """An airstrike may `aim` at one type of unit, or at one domain."""

    mission: MissionKind
    details: Details
    aim: RatedUnit | Domain | None = None

    amounts = ("details",)

    def __str__(self) -> str:
        if isinstance(self.aim, RatedUnit):
            aim = f" {self.aim.noun_plural} in"
        else:
            aim = f" {ALL_OF.get(self.aim, 'buildings')} in" if self.aim else ""
        return f"{self.mission}{aim} {self.territory} {self.details}"


class StrategicStrike(Command):
    """RC-46: `count` warheads at each of the `targets`, or in all at a `nation`."""

    count: int
    warhead: RatedUnit | None = None
    targets: tuple[str, ...] = ()
    nation: str = ""
    least: bool = False

    stage = Stage.BATTLES
    can_be_secret = False
    amounts = ("count",)

    def __str__(self) -> str:
        warheads = Group(self.warhead, self.count)
        if self.nation:
            aim = "least" if self.least else "most"
            return f"nuke {self.nation} with {warheads} for {aim} damage"
        each = " each" if len(self.targets) > 1 else ""
        return f"nuke {english.join(self.targets)} with {warheads}{each}"


class Redeploy(Command):
    territory: str
    details: Details

    stage = Stage.BATTLES
    amounts = ("details",)

    def __str__(self) -> str:
        units = ", ".join(map(str, self.details.groups))
        origins = f", from {english.join(self.details.origins)}" if self.details.origins else ""
        manner = "".join(f", {part}" for part in self.details.manner())
        return f"move {units} to {self.territory}{origins}{manner}"


@dataclass(frozen=True)
class Unclear:
    """Details that go on with units that cannot be read."""

    complaint: str


LAUNCH = "[launch|make|mount|fly|conduct] [a|an]"
_ATTACK = (
    "(attack|invade|assault|storm|conquer|take|seize|capture|engage|advance (into|on)"
    f"|{LAUNCH} ((attack|assault|offensive) (on|against)|invasion of))"
)
_FLEET_IN = (
    f"[({THE} [enemy]|{{_whose:nation}} ['s]) (fleet|fleets|ships|navy|submarines|subs) {AT}]"
)
_STRIKE = f"({LAUNCH} (airstrike|air strike|air raid) [on|against]|bomb|strike|raid)"
_INDUSTRY = "(industry|industries|factories|cities|infrastructure|economy)"
_BOMBING = (
    f"({_STRIKE} {THE} {_INDUSTRY} (in|of|at)|strategically bomb"
    f"|{LAUNCH} strategic (bombing|bomb) [raid] [of|on|against])"
)
_LANDING = f"(land {AT}|{LAUNCH} (amphibious (assault|invasion|landing)|landing) (on|of|in|at))"
_AIMS = {
    None: "(troops|forces|army|armies|ground forces|fleet|ships)",
    Domain.AIR: "(aircraft|planes|airfields)",
    Domain.BUILDING: "(buildings|installations|defences|defenses)",
}
_MOVE = "(move|redeploy|deploy|transfer|march|sail|rebase|station|relocate|shift|ferry)"
_MORE = "{more:details}"
NOTHING = Details()
_NUKE = "(nuke|[launch] [a] (nuclear|strategic|strategic nuclear) (strike|attack) (on|against|at))"
_TACTICAL = "(tactical nuke|tactically nuke|[launch] [a] tactical [nuclear] strike) [on|against|at]"
_FIRE = "(fire|launch|use|drop)"
_ON = "(at|on|against)"
_WARHEADS = (
    "{count:number} [x] {written:ahead} ([tactical|strategic] {warhead:rated}"
    " | [tactical|strategic] (nuke|nukes|warhead|warheads|nuclear (weapon|weapons)))"
)
_FORCES = f"{THE} [enemy] (forces|troops|army|armies|defenders|divisions|fleet|ships) {AT}"
_CITIES = f"[{THE} (cities|industry) (in|of)]"
_DAMAGE = (
    "[,] [for|to do|doing|with] [the] {aim:ahead} (most|maximum|max|least|minimum|minimal) damage"
)
_PLACES = "{targets:places} {seas}"
_EACH = "[{each:ahead} (each|apiece)]"


def joined(first: Details | Unclear, more: Details | Unclear) -> Details:
    """The details before the target's name, and after it."""
    if isinstance(first, Unclear):
        raise Unreadable(first.complaint)
    if isinstance(more, Unclear):
        raise Unreadable(more.complaint)
    return Details(
        groups=first.groups + more.groups,
        origins=tuple(dict.fromkeys(first.origins + more.origins)),
        tactics=first.tactics | more.tactics,
        phases=first.phases or more.phases,
        via=first.via or more.via,
        tricks=first.tricks + more.tricks,
    )


def _only_missiles(details: Details) -> bool:
    """They are fired by an order of their own (MG-44)."""
    units = [group.unit for group in details.groups]
    return all(u and u.domain is Domain.MUNITION and NUKES.isdisjoint(u.traits) for u in units)


def _operation(
    mission: MissionKind,
    territory: str,
    first: Details | Unclear = NOTHING,
    more: Details | Unclear = NOTHING,
    aim: RatedUnit | Domain | None = None,
    tactic: Tactic | None = None,
    task: Task = Task.NONE,
) -> Operation | None:
    details = joined(first, more)
    if not details.groups:
        raise Unreadable(
            f"this does not say which units go. Write {mission} {territory} with, and then each"
            " number and unit, or with everything."
        )
    if _only_missiles(details):
        return None
    groups = tuple(
        replace(g, task=g.task or task) if g.unit and g.unit.traits & AIRBORNE else g
        for g in details.groups
    )
    tactics = details.tactics | ({tactic} if tactic else set())
    return Operation(territory, mission, replace(details, groups=groups, tactics=tactics), aim)


def _units_first(mission: MissionKind, first: Details | Unclear, **others: Any) -> Operation | None:
    """`land 3 marines at Cuba`. With no units before the target it is another form's."""
    if isinstance(first, Unclear) or not first.groups:
        return None
    domains = {group.unit.domain for group in first.groups if group.unit}
    if mission is MissionKind.STRIKE and domains == {Domain.GROUND}:  # "10 armor strike Hungary"
        mission = MissionKind.ATTACK
    return _operation(mission, first=first, **others)


def _move(
    territory: str,
    first: Details | Unclear = NOTHING,
    more: Details | Unclear = NOTHING,
    tactic: Tactic | None = None,
) -> Redeploy | None:
    details = joined(first, more)
    if not details.groups:
        return None
    tactics = details.tactics | ({tactic} if tactic else set())
    return Redeploy(territory, replace(details, tactics=tactics))


def _nowhere(first: Details | Unclear) -> None:
    if joined(first, NOTHING).groups:
        raise Unreadable("this does not say where they go. Add, say, to Poland.")


def _against(verb: str, mission: MissionKind, **meaning: Any) -> Form:
    return form(f"{verb} {{territory}} {_MORE}", partial(_operation, mission, **meaning))


def _sending(verb: str, link: str, mission: MissionKind, **meaning: Any) -> Form:
    source = f"{verb} {{first:details}} {link} {{territory}} {_MORE}"
    return form(source, partial(_units_first, mission, **meaning))


OPERATIONS = (
    _against(f"{_ATTACK} {_FLEET_IN}", MissionKind.ATTACK),
    _against(_LANDING, MissionKind.ATTACK, tactic=Tactic.BY_SEA),
    _against("(blitz|blitzkrieg) [into]", MissionKind.ATTACK, tactic=Tactic.BLITZKRIEG),
    _against("(flank|outflank)", MissionKind.ATTACK, tactic=Tactic.FLANKING),
    _against(f"ambush {_FLEET_IN} [in]", MissionKind.ATTACK, tactic=Tactic.SURPRISE),
    _against("(bombard|shell)", MissionKind.ATTACK),
    _against(f"{LAUNCH} airborne (assault on|invasion of)", MissionKind.ATTACK, task=Task.DROP),
    _sending("land", AT, MissionKind.ATTACK, tactic=Tactic.BY_SEA),
    _sending("(drop|airdrop|paradrop)", f"({AT}|into|over)", MissionKind.ATTACK, task=Task.DROP),
    _sending("[send|march|use]", f"(against|[{TO}] (attack|invade|assault))", MissionKind.ATTACK),
    _sending("[send|use]", "[to] (strike|bomb|airstrike)", MissionKind.STRIKE),
    _against(_STRIKE, MissionKind.STRIKE),
    *(
        _against(f"{_STRIKE} {THE} {words} {AT}", MissionKind.STRIKE, aim=a)
        for a, words in _AIMS.items()
    ),
    _against(f"{_STRIKE} {THE} {{aim:rated}} {AT}", MissionKind.STRIKE),
    _against(_BOMBING, MissionKind.BOMBING),
    form(f"{_STRIKE} {{territory}} {_INDUSTRY} {_MORE}", partial(_operation, MissionKind.BOMBING)),
    _against(f"{LAUNCH} [fighter] sweep [over|of]", MissionKind.SWEEP),
)
MOVES = (
    form(f"({_MOVE}|send|fly|withdraw) {{first:details}} ({TO}|into) {{territory}} {_MORE}", _move),
    form(f"(station|base|deploy) {{first:details}} {AT} {{territory}} {_MORE}", _move),
    form(f"(embark|load|disembark|unload) {{first:details}} ({AT}|{TO}) {{territory}}", _move),
    *(
        form(f"{verb} {{first:details}} {TO} {{territory}} {_MORE}", partial(_move, tactic=tactic))
        for verb, tactic in (("airlift", Tactic.BY_AIR), ("(ship|sealift)", Tactic.BY_SEA))
    ),
    form("(reinforce|garrison) {territory} {more:details}", _move),
    form("move {first:details}", _nowhere),
)


def _chosen(warhead: RatedUnit | None, written: str) -> RatedUnit | None:
    """A plain `nuke` is whichever the nation has, though the catalogue may know it as an alias."""
    words = written.removeprefix("tactical ").removeprefix("strategic ").split()
    plain = words and words[0] in ("nuke", "nukes", "warhead", "warheads")
    return None if plain and warhead and not NUKES.isdisjoint(warhead.traits) else warhead


def _at_places(
    targets: tuple[str, ...],
    seas: frozenset[str],
    count: int = 1,
    warhead: RatedUnit | None = None,
    written: str = "",
    tactical: bool = False,
    each: str = "",
) -> Command | None:
    warhead = _chosen(warhead, written)
    if warhead and NUKES.isdisjoint(warhead.traits):
        return None
    if tactical or written.startswith("tactical") or not seas.isdisjoint(targets):
        if len(targets) > 1:
            raise Unreadable("a strike on troops or ships has one target. Give each its own order.")
        group = Group(warhead, count, domain=None if warhead else Domain.MUNITION)
        return Operation(targets[0], MissionKind.NUKE, Details((group,)))
    if len(targets) > 1 and count > 1 and not each:
        if count % len(targets):
            raise Unreadable(f"this does not say how {count:,} are shared. Write how many each.")
        count //= len(targets)
    return StrategicStrike(count, warhead, targets)


def _at_nation(
    nation: str, count: int = 1, warhead: RatedUnit | None = None, written: str = "", aim: str = ""
) -> Command | None:
    warhead = _chosen(warhead, written)
    if warhead and NUKES.isdisjoint(warhead.traits):
        return None
    return StrategicStrike(count, warhead, (), nation, aim.startswith(("least", "min")))


NUCLEAR_STRIKES = (
    form(f"{_NUKE} {_CITIES} {_PLACES} [{WITH} {_WARHEADS} {_EACH}]", _at_places),
    form(f"{_FIRE} {_WARHEADS} {_EACH} {_ON} {_CITIES} {_PLACES}", _at_places),
    form(
        f"({_NUKE} {_FORCES}|{_TACTICAL} [{_FORCES}]) {_PLACES} [{WITH} {_WARHEADS}]",
        partial(_at_places, tactical=True),
    ),
    form(f"{_FIRE} {_WARHEADS} {_ON} {_FORCES} {_PLACES}", partial(_at_places, tactical=True)),
    form(f"{_NUKE} ({{nation}} [{WITH} {_WARHEADS}] {_DAMAGE})", _at_nation),
    form(f"{_NUKE} {{nation:no_place}} [{WITH} {_WARHEADS}]", _at_nation),
    form(f"{_FIRE} {_WARHEADS} {_ON} ({{nation}} {_DAMAGE}|{{nation:no_place}})", _at_nation),
)
