"""The wordings for operations and moves in combat by ratio."""

from dataclasses import replace
from functools import partial
from typing import Any

from gmtools.model.catalogue import NUKES, Domain, RatedUnit, Trait
from gmtools.model.commands.ratio import (
    Details,
    Mission,
    Operation,
    Redeploy,
    SpecialMission,
    Tactic,
    Task,
)
from gmtools.orders.details import Unclear
from gmtools.orders.forms.words import AT, THE, TO, Form, form
from gmtools.problems import Unreadable

_LAUNCH = "[launch|make|mount|fly|conduct] [a|an]"
_ATTACK = (
    "(attack|invade|assault|storm|conquer|take|seize|capture|engage|advance (into|on)"
    f"|{_LAUNCH} ((attack|assault|offensive) (on|against)|invasion of))"
)
_FLEET_IN = (
    f"[({THE} [enemy]|{{whose:nation}} ['s]) (fleet|fleets|ships|navy|submarines|subs) {AT}]"
)
_STRIKE = f"({_LAUNCH} (airstrike|air strike|air raid) [on|against]|bomb|strike|raid)"
_INDUSTRY = "(industry|industries|factories|cities|infrastructure|economy)"
_BOMBING = (
    f"({_STRIKE} {THE} {_INDUSTRY} (in|of|at)|strategically bomb"
    f"|{_LAUNCH} strategic (bombing|bomb) [raid] [of|on|against])"
)
_LANDING = f"(land {AT}|{_LAUNCH} (amphibious (assault|invasion|landing)|landing) (on|of|in|at))"
_AIMS = {
    None: "(troops|forces|army|armies|ground forces|fleet|ships)",
    Domain.AIR: "(aircraft|planes|airfields)",
    Domain.BUILDING: "(buildings|installations|defences|defenses)",
}
_MOVE = "(move|redeploy|deploy|transfer|march|sail|rebase|station|relocate|shift|ferry)"
_MORE = "{more:details}"
NOTHING = Details()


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
    mission: Mission,
    territory: str,
    first: Details | Unclear = NOTHING,
    more: Details | Unclear = NOTHING,
    aim: RatedUnit | Domain | None = None,
    tactic: Tactic | None = None,
    task: Task = Task.NONE,
    whose: str = "",
) -> Operation | None:
    """Naming whose fleet it is adds nothing: every enemy in the zone fights."""
    details = joined(first, more)
    if not details.groups:
        raise Unreadable(
            f"this does not say which units go. Write {mission} {territory} with, and then each"
            " number and unit, or with everything."
        )
    if _only_missiles(details):
        return None
    airborne = {Trait.PARATROOP, Trait.AIRMOBILE}
    groups = tuple(
        replace(g, task=g.task or task) if g.unit and g.unit.traits & airborne else g
        for g in details.groups
    )
    tactics = details.tactics | ({tactic} if tactic else set())
    return Operation(territory, mission, replace(details, groups=groups, tactics=tactics), aim)


def _units_first(mission: Mission, first: Details | Unclear, **others: Any) -> Operation | None:
    """`land 3 marines at Cuba`. With no units before the target it is another form's."""
    if isinstance(first, Unclear) or not first.groups:
        return None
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


def _against(verb: str, mission: Mission, **meaning: Any) -> Form:
    return form(f"{verb} {{territory}} {_MORE}", partial(_operation, mission, **meaning))


def _sending(verb: str, link: str, mission: Mission, **meaning: Any) -> Form:
    source = f"{verb} {{first:details}} {link} {{territory}} {_MORE}"
    return form(source, partial(_units_first, mission, **meaning))


FORMS = (
    _against(f"{_ATTACK} {_FLEET_IN}", Mission.ATTACK),
    _against(_LANDING, Mission.ATTACK, tactic=Tactic.BY_SEA),
    _against("(blitz|blitzkrieg) [into]", Mission.ATTACK, tactic=Tactic.BLITZKRIEG),
    _against("(flank|outflank)", Mission.ATTACK, tactic=Tactic.FLANKING),
    _against(f"ambush {_FLEET_IN} [in]", Mission.ATTACK, tactic=Tactic.SURPRISE),
    _against("(bombard|shell)", Mission.ATTACK),
    _against(f"{_LAUNCH} airborne (assault on|invasion of)", Mission.ATTACK, task=Task.DROP),
    _sending("land", AT, Mission.ATTACK, tactic=Tactic.BY_SEA),
    _sending("(drop|airdrop|paradrop)", f"({AT}|into|over)", Mission.ATTACK, task=Task.DROP),
    _sending("[send|march|use]", f"(against|[{TO}] (attack|invade|assault))", Mission.ATTACK),
    _sending("[send|use]", "[to] (strike|bomb|airstrike)", Mission.STRIKE),
    _against(_STRIKE, Mission.STRIKE),
    *(
        _against(f"{_STRIKE} {THE} {words} {AT}", Mission.STRIKE, aim=a)
        for a, words in _AIMS.items()
    ),
    _against(f"{_STRIKE} {THE} {{aim:rated}} {AT}", Mission.STRIKE),
    _against(_BOMBING, Mission.BOMBING),
    form(f"{_STRIKE} {{territory}} {_INDUSTRY} {_MORE}", partial(_operation, Mission.BOMBING)),
    _against(f"{_LAUNCH} [fighter] sweep [over|of]", Mission.SWEEP),
    form(f"({_MOVE}|send|fly|withdraw) {{first:details}} ({TO}|into) {{territory}} {_MORE}", _move),
    form(f"(station|base|deploy) {{first:details}} {AT} {{territory}} {_MORE}", _move),
    form(f"(embark|load|disembark|unload) {{first:details}} ({AT}|{TO}) {{territory}}", _move),
    *(
        form(f"{verb} {{first:details}} {TO} {{territory}} {_MORE}", partial(_move, tactic=tactic))
        for verb, tactic in (("airlift", Tactic.BY_AIR), ("(ship|sealift)", Tactic.BY_SEA))
    ),
    form("(reinforce|garrison) {territory} {more:details}", _move),
    form("move {first:details}", _nowhere),
    form(
        f"{_LAUNCH} ([asw] barrier [patrol]|patrol|harass|harassment|interdict"
        "|interdiction|blockade) {words:anything}",
        SpecialMission,
    ),
)
