"""Guides to diplomacy: which of its orders contradict each other, or upset the others."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from gmtools.composer.choices import Choice, Guide, Planner, Section
from gmtools.composer.spending import IN_THE_BLOC, RELATIONS, Kind, adding, each_with
from gmtools.core import canals
from gmtools.core.game import Awaited
from gmtools.core.relations import Bond
from gmtools.mechanics.blocs import membership, permissions
from gmtools.mechanics.conditions.orders import Cancel
from gmtools.mechanics.diplomacy import named_treaties, promises, treaties
from gmtools.mechanics.diplomacy.declining import Decline
from gmtools.mechanics.diplomacy.wars import DeclareWar
from gmtools.mechanics.nations import puppets, secession, unions
from gmtools.mechanics.treasury.trade import Trade

_PEACE, _BREAK = {RELATIONS: "peace"}, {RELATIONS: "war"}
_FREE = {"your independence": "kept"}
_ALL_BUT_DIPLOMACY = [section for section in Section if section is not Section.DIPLOMACY]
"""Land takes its share of income and forces with it, before any of them are used."""


def _unless_bound(bond: Bond, sides: dict[str, str]) -> Guide:
    """For an order that would only repeat what two nations have already."""

    def guide(planner: Planner, kind: Kind) -> Iterator[Choice]:
        bound = planner.game.diplomacy.partners(planner.name, bond)
        commands = (c for c in planner.choices(kind) if c.other not in bound)
        return (replace(each, sides=sides) for each in planner.lawful(commands))

    return guide


def _wars(planner: Planner, kind: Kind) -> Iterator[Choice]:
    """Where only some wars are open, it may be for the sake of an ally."""
    if names := sorted(planner.wars_open):
        enemies = planner.game.diplomacy.partners(planner.name, Bond.WAR)
        is_any_open = len(names) + len(enemies) + 1 == len(planner.game.nations_in_play())
        allies = {} if is_any_open else {"your alliances": "kept"}
        yield Choice(DeclareWar(names[0]), names, sides=_BREAK | _FREE | allies)


def _cessions(planner: Planner, kind: Kind) -> Iterator[Choice]:
    asked = {row.subject for row in planner.game.waiting(Awaited.ACCEPTANCE)}
    for choice in planner.simplest(kind):
        land = choice.command.territory
        bars = _ALL_BUT_DIPLOMACY if land in asked else []
        yield replace(choice, sides={land: ""}, places=[land], bars=bars)


def _release(planner: Planner, command: secession.Release) -> dict[str, Any]:
    lands = command.charter.lands
    sides = _FREE | {"your land": ""} | dict.fromkeys(lands, "")
    return {"sides": sides, "places": lands, "bars": _ALL_BUT_DIPLOMACY}


def _cancel(planner: Planner, kind: Kind) -> Iterator[Choice]:
    for each in planner.game.ongoing:
        if each.in_force and not each.carried:
            yield Choice(Cancel(each.wording), title="cancel a standing order", goes_first=True)


def _settling(matter: str, **terms: Any) -> Guide:
    """For orders of which no two can be given on one `matter`, which may name a field in braces."""
    return adding(lambda _, command: {"sides": {matter.format_map(vars(command)): ""}, **terms})


GUIDES: dict[type, Guide] = {
    DeclareWar: _wars,
    treaties.MakePeace: each_with(sides=_PEACE),
    treaties.Ally: _unless_bound(Bond.ALLIANCE, _PEACE | _FREE),
    treaties.LeaveAlliance: each_with(sides=_BREAK | {"your alliances": "fewer"}),
    treaties.Cede: _cessions,
    Trade: _unless_bound(Bond.TRADE, _PEACE | IN_THE_BLOC),
    promises.SignPact: each_with(sides=_PEACE),
    promises.Guarantee: each_with(sides=_PEACE),
    Decline: each_with(sides={RELATIONS: "declined"}),
    named_treaties.FoundTreaty: adding(lambda _, command: {"typed": command.treaty}),
    named_treaties.LeaveTreaty: _settling("the treaty {treaty}"),
    named_treaties.RevealTreaty: _settling("the treaty {treaty}"),
    named_treaties.InviteToTreaty: _settling("the treaty {treaty}"),
    membership.FoundBloc: adding(lambda _, c: {"typed": c.bloc, "sides": {"your bloc": ""}}),
    membership.JoinBloc: _settling("your bloc", title="join a bloc"),
    membership.LeaveBloc: _settling("your bloc"),
    membership.PassLeadership: _settling("your bloc"),
    membership.RotateLeadership: each_with(sides=IN_THE_BLOC, title="rotate leadership"),
    membership.Admit: each_with(sides=_PEACE | IN_THE_BLOC),
    membership.Expel: each_with(sides=_BREAK | {"your bloc": "smaller"}),
    permissions.Permit: each_with(sides=_PEACE | IN_THE_BLOC),
    puppets.MakePuppet: each_with(sides=_FREE, title="make a puppet"),
    puppets.Submit: _settling("your independence"),
    unions.Unite: _settling("your independence"),
    unions.Surrender: each_with(bars=list(Section)),
    secession.Release: adding(_release),
    canals.CanalOrder: _settling("the {canal} canal", title="close or open a canal"),
    Cancel: _cancel,
}
