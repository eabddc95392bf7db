"""Guides to diplomacy: which of its orders contradict each other, or upset the others."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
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


def _towards(others: Callable[[Planner], Iterable[str]], **terms: Any) -> Guide:
    """For an order that makes sense only with some nations, which are all that are tried."""

    def guide(planner: Planner, kind: Kind) -> Iterator[Choice]:
        commands = map(kind.command, sorted(others(planner)))
        return (replace(choice, **terms) for choice in planner.lawful(commands))

    return guide


def _bound(bond: Bond, planner: Planner) -> Iterable[str]:
    return planner.game.diplomacy.partners(planner.name, bond)


def _unbound(bond: Bond, planner: Planner) -> Iterable[str]:
    return set(planner.others).difference(_bound(bond, planner))


def _for_a_leader(guide: Guide) -> Guide:
    return lambda planner, kind: (
        guide(planner, kind) if planner.game.leader_of(planner.name) == planner.name else ()
    )


def _wars(planner: Planner, kind: Kind) -> Iterator[Choice]:
    """Where only some wars are open, it may be for the sake of an ally."""
    if names := sorted(planner.wars_open):
        enemies = planner.game.diplomacy.partners(planner.name, Bond.WAR)
        is_any_open = len(names) + len(enemies) == len(planner.others)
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
    treaties.MakePeace: _towards(partial(_bound, Bond.WAR), sides=_PEACE),
    treaties.Ally: _towards(partial(_unbound, Bond.ALLIANCE), sides=_PEACE | _FREE),
    treaties.LeaveAlliance: _towards(
        partial(_bound, Bond.ALLIANCE), sides=_BREAK | {"your alliances": "fewer"}
    ),
    treaties.EndTrade: _towards(partial(_bound, Bond.TRADE)),
    treaties.Cede: _cessions,
    Trade: _towards(partial(_unbound, Bond.TRADE), sides=_PEACE | IN_THE_BLOC),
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
    membership.PassLeadership: _for_a_leader(_settling("your bloc")),
    membership.RotateLeadership: each_with(sides=IN_THE_BLOC, title="rotate leadership"),
    membership.Admit: _for_a_leader(each_with(sides=_PEACE | IN_THE_BLOC)),
    membership.Expel: _for_a_leader(each_with(sides=_BREAK | {"your bloc": "smaller"})),
    permissions.Permit: _for_a_leader(each_with(sides=_PEACE | IN_THE_BLOC)),
    puppets.MakePuppet: each_with(sides=_FREE, title="make a puppet"),
    puppets.Free: _towards(lambda planner: planner.game.puppets_of(planner.name)),
    puppets.Submit: _settling("your independence"),
    unions.Unite: _settling("your independence"),
    unions.Surrender: _towards(partial(_bound, Bond.WAR), bars=list(Section)),
    secession.Release: adding(_release),
    canals.CanalOrder: _settling("the {canal} canal", title="close or open a canal"),
    Cancel: _cancel,
}
