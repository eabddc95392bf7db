"""Who may fire a nuke, and which."""

from dataclasses import replace

from gmtools.model.catalogue import NUKES, Domain, RatedUnit, Trait
from gmtools.model.commands.ratio import Group
from gmtools.model.game import Game
from gmtools.model.military import Stance
from gmtools.rules import defcon
from gmtools.rules.ratio.battle.forces import Body, Role
from gmtools.rules.ratio.drafting import Draft, Want
from gmtools.rules.ratio.muster import Muster
from gmtools.rules.state import Refused

CITY_KILLERS = frozenset({Trait.FISSION, Trait.FUSION})


def usual(game: Game, nation: str, count: int) -> RatedUnit:
    """What a plain `nuke` is: the cheapest kind of which the nation has enough."""
    military = game.military
    kinds = [unit for unit in military.catalogue.values() if unit.traits & CITY_KILLERS]
    if not kinds:
        reason = "A warhead is used only on a missile: write, say, fire 1 SSM with Warhead X"
        raise Refused("MG-43", reason)
    return min(kinds, key=lambda u: (-min(count, military.count(nation, u.name)), u.cost, u.name))


def take(draft: Draft, warhead: RatedUnit | None, count: int | None) -> list[Body]:
    """Nukes reach any target from wherever they are kept."""
    defcon.check_nuke_firing(draft.game, draft.order)
    kind = warhead or usual(draft.game, draft.nation, count or 1)
    unit = draft.game.military.catalogue[kind.name]
    return draft.take(Want(unit, Group(unit, count)), Role.NUKE)


def arm(draft: Draft) -> None:
    for group in draft.details.groups:
        unit = group.unit
        if (unit.domain if unit else group.domain) is not Domain.MUNITION:
            continue
        ashore = not draft.target.is_sea and not draft.of(Role.BEACH)
        if unit and Trait.ASW_NUKE in unit.traits and ashore:
            raise Refused("RC-29", f"The {unit.noun} is of use only at sea")
        take(draft, unit, group.count)


def stockpile(muster: Muster, nation: str, place: str) -> list[Body]:
    """The nukes that standing orders release. At sea, only an order that names the zone does."""
    game, bodies = muster.game, []
    for stance, traits in (
        (Stance.NUKES, NUKES - {Trait.AIR_NUKE}),
        (Stance.AIR_NUKES, {Trait.AIR_NUKE}),
    ):
        order = game.military.stance(nation, stance, place)
        if not order or not defcon.may_fire_nukes(game):
            continue
        if stance is Stance.NUKES and game.territories[place].is_sea and not order.place:
            continue
        held = [
            body
            for store in muster.stations(nation, Domain.MUNITION)
            for body in muster.standing(nation, store, Domain.MUNITION, Role.STOCKPILE)
            if body.unit.traits & traits and order.warhead in ("", body.unit.name)
            if game.territories[place].is_sea or not body.has(Trait.ASW_NUKE)
        ]
        left = order.limit or sum(body.count for body in held)
        for body in sorted(held, key=lambda body: body.unit.cost):
            bodies.append(replace(body, count=min(left, body.count)))
            left -= bodies[-1].count
    return bodies
