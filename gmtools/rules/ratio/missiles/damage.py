"""MG-44: what the missiles that land do."""

from collections import Counter
from collections.abc import Sequence

from gmtools.model.catalogue import Domain
from gmtools.model.game import Game, Territory
from gmtools.model.military import Stack
from gmtools.model.money import percent_of
from gmtools.model.systems import System
from gmtools.rules.society import treasury

_FIGHTING = (Domain.GROUND, Domain.AIR, Domain.SEA)


def destroy_units(game: Game, place: str, victims: Sequence[str], defence: int) -> Counter[str]:
    """The weakest go first. Those with no defence value count as 1, and go last."""
    catalogue, destroyed = game.military.catalogue, Counter[str]()

    def sequence(stack: Stack) -> tuple[bool, int, int]:
        unit = catalogue[stack.unit]
        return not unit.defence, unit.defence, unit.cost

    exposed = (
        stack
        for stack in game.military.at(place)
        if stack.nation in victims and catalogue[stack.unit].domain in _FIGHTING
    )
    for stack in sorted(exposed, key=sequence):
        each = catalogue[stack.unit].defence or 1
        number = min(stack.count, defence // each)
        stack.shrink(number)
        destroyed[stack.unit] += number
        defence -= number * each
        if stack.count:
            break
    return +destroyed


def destroy_buildings(game: Game, place: str) -> Counter[str]:
    destroyed = Counter[str]()
    for stack in game.military.at(place, Domain.BUILDING):
        destroyed[stack.unit] += stack.count
        stack.shrink(stack.count)
    return destroyed


def ruin(game: Game, land: Territory) -> str:
    """Take away the territory's share of income, and say so. Empty if there was none to lose."""
    if land.is_sea:
        return ""
    if not game.switches.has(System.TREASURY):
        fresh, land.wasteland = not land.wasteland, True
        return f"{land.name} is left a wasteland" if fresh else ""
    share = percent_of(treasury.share(game, land), game.rules.missiles.nuclear_ruin)
    if not share:
        return ""
    owner = game.nations[land.owner]
    known = owner.income - owner.hidden_income
    treasury.ruin(game, land, share)
    seen = known - (owner.income - owner.hidden_income)
    return f"{owner.name} loses {game.money(seen)} of its income for good"
