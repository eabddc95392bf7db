"""OR-04: the groups that a formula can count or sum, and an effect can go through."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

from gmtools.core.own_state import PAIRED, Of, SeenBy
from gmtools.core.relations import TREATY, Accord, Bond
from gmtools.formulas import values
from gmtools.mechanics.own_rules.compiled import Name
from gmtools.mechanics.own_rules.context import Context
from gmtools.mechanics.players import conduct
from gmtools.names import alphabetical, fold


class Group(NamedTuple):
    """`kind` is what its members are. `members` is given the subject whose group it is."""

    kind: Any
    meaning: str
    members: Callable[[Context, str], Sequence[str]]


def nations(context: Context, subject: str = "") -> Sequence[str]:
    return context.view.subjects(Of.NATION)


def _all_land(context: Context, subject: str) -> Sequence[str]:
    return context.view.subjects(Of.TERRITORY)


def _land_beside(context: Context, land: Iterable[str]) -> list[str]:
    territories, own = context.game.territories, set(land)
    context.spend(len(own))
    beside = {name for each in own for name in territories[each].borders} - own
    return alphabetical(name for name in beside if not territories[name].is_sea)


def _frontier(context: Context, nation: str) -> list[str]:
    return _land_beside(context, context.land(nation))


def _neighbours(context: Context, nation: str) -> list[str]:
    return alphabetical(set(map(context.owner, _frontier(context, nation))) - {""})


def _partners(bond: Bond, context: Context, nation: str) -> list[str]:
    return context.game.diplomacy.partners(nation, bond)


def public_accords(context: Context, nation: str, kind: str) -> list[Accord]:
    """TN-18. No formula sees a secret one, since what came of it would give it away."""
    accords = context.game.diplomacy.accords(nation)
    context.spend(len(accords))
    return [accord for accord in accords if accord.kind == kind and not accord.secret]


def _parties(kind: str, which: slice, context: Context, nation: str) -> list[str]:
    accords = public_accords(context, nation, kind)
    return alphabetical({name for accord in accords for name in accord.parties[which]} - {nation})


_EVERY = slice(None)
BY_ACCORD = {
    "pact partners": partial(_parties, Bond.PACT, _EVERY),
    "treaty partners": partial(_parties, TREATY, _EVERY),
    "guarantors": partial(_parties, Bond.GUARANTEE, slice(1)),
    "guaranteed": partial(_parties, Bond.GUARANTEE, slice(1, None)),
}


def bound_by(label: str) -> Callable[[Context, str, str], bool] | None:
    """For RELATED: a test for `Pact`, `Guarantee`, `Treaty` or `Treaty: Lima Accord`."""
    kind, _, name = (fold(part) if part.strip() else "" for part in label.partition(":"))
    if kind == "treaty" and name:
        return lambda c, one, other: (
            bool(one)
            and any(
                fold(a.name) == name and other in a.parties for a in public_accords(c, one, TREATY)
            )
        )
    groups = {"guarantee": "guaranteed", "treaty": "treaty partners"}
    group = "pact partners" if kind in ("pact", "non aggression") else groups.get(kind)
    return (
        (lambda c, one, other: bool(one) and other in BY_ACCORD[group](c, one)) if group else None
    )


def _bloc(context: Context, nation: str) -> list[str]:
    everyone = context.game.nations
    bloc = everyone[nation].bloc
    return [name for name in nations(context) if bloc and everyone[name].bloc == bloc]


def _puppets(context: Context, nation: str) -> list[str]:
    context.spend(len(context.game.nations))
    return context.game.puppets_of(nation)


def _players(context: Context, subject: str) -> list[str]:
    played = conduct.played(context.game)
    return [name for name in nations(context) if name in played]


def related(name: Name, outward: bool) -> Group:
    """Those on whom the subject has a relation, or else those who have it on the subject."""

    def members(context: Context, nation: str) -> list[str]:
        others = nations(context)
        context.spend(len(others))
        first, last = (nation + PAIRED, "") if outward else ("", PAIRED + nation)
        if not (
            name.start or name.equals or context.draft.true or name.seen_by is not SeenBy.EVERYONE
        ):
            held = context.game.own.values[name.key]  # Then any other pair has a blank.
            others = [other for other in others if first + other + last in held]
        return [o for o in others if o != nation and _is_set(context.read(name, first + o + last))]

    return Group(Of.NATION, "", members)


def _is_set(value: values.Scalar) -> bool:
    return bool(values.items(value)) if isinstance(value, str) else bool(value)


OF_THE_WORLD = {
    "nations": Group(Of.NATION, "Every nation in play, the subject too.", nations),
    "players": Group(Of.NATION, "The nations that are Played.", _players),
    "all territories": Group(Of.TERRITORY, "All the land in the world.", _all_land),
}
OF_A_NATION = {
    "territories": Group(Of.TERRITORY, "The nation's land.", Context.land),
    "neighbours": Group(
        Of.NATION, "The nations that border it, or a territory's land.", _neighbours
    ),
    "frontier": Group(Of.TERRITORY, "The land that borders it, whoever holds that.", _frontier),
    "allies": Group(Of.NATION, "Its allies.", partial(_partners, Bond.ALLIANCE)),
    "enemies": Group(Of.NATION, "Those at war with it.", partial(_partners, Bond.WAR)),
    "trade partners": Group(Of.NATION, "Those it trades with.", partial(_partners, Bond.TRADE)),
    "puppets": Group(Of.NATION, "Those whose Overlord it is.", _puppets),
    **{
        name: Group(Of.NATION, meaning, BY_ACCORD[name])
        for name, meaning in {
            "pact partners": "Those with whom it has a public non-aggression pact.",
            "treaty partners": "The other members of its public named treaties.",
            "guarantors": "Those that publicly guarantee it.",
            "guaranteed": "The nations that it publicly guarantees.",
        }.items()
    },
    "bloc": Group(Of.NATION, "The members of its bloc, itself too.", _bloc),
    "others": Group(
        Of.NATION, "Every nation but it.", lambda c, n: [o for o in nations(c) if o != n]
    ),
}
BY_SUBJECT: dict[Of, dict[str, Group]] = {
    Of.NATION: OF_A_NATION,
    Of.TERRITORY: {"neighbours": Group(Of.TERRITORY, "", lambda c, t: _land_beside(c, [t]))},
    Of.WORLD: {"territories": OF_THE_WORLD["all territories"]},
}
