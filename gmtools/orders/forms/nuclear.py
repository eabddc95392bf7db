"""The wordings for nuclear strikes that are no part of an invasion."""

from functools import partial

from gmtools.model.catalogue import NUKES, Domain, RatedUnit
from gmtools.model.commands import Command
from gmtools.model.commands.ratio import Details, Group, Mission, Operation, StrategicStrike
from gmtools.orders.forms.words import AT, THE, WITH, form
from gmtools.problems import Unreadable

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
        return Operation(targets[0], Mission.NUKE, Details((group,)))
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


_PLACES = "{targets:places} {seas}"
_EACH = "[{each:ahead} (each|apiece)]"
FORMS = (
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
