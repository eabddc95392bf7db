"""What the rest of a turn asks about a nation's forces."""

from gmtools.model.catalogue import Domain, RatedUnit, Trait, describe
from gmtools.model.game import Game, Nation
from gmtools.model.military import Stack
from gmtools.model.records import FleetFigures
from gmtools.model.stats import NUKES, SHIPS

_HEADINGS = {Domain.GROUND: "Ground", Domain.AIR: "Aircraft", Domain.SEA: SHIPS}
_MISSILES = "Missiles"


def desert(game: Game, nation: Nation, percent: int) -> tuple[str, str]:
    """MG-13: of all its ground units, rounded down, shared among the stacks by their size."""
    stacks = game.military.of(nation.name, Domain.GROUND)
    whole = sum(stack.count for stack in stacks) * percent // 100
    known = _shares([stack.count - stack.hidden for stack in stacks], percent)
    for stack, number in zip(stacks, known, strict=True):
        stack.shrink(number)
    unseen, secret = whole - sum(known), []
    for stack in sorted(stacks, key=lambda stack: -stack.hidden):
        number = min(unseen, stack.hidden)
        stack.hidden -= number
        stack.shrink(number)
        secret.append((stack.unit, number))
        unseen -= number
    gone = ((stack.unit, number) for stack, number in zip(stacks, known, strict=True))
    return describe(gone, game.military.catalogue), describe(secret, game.military.catalogue)


def _shares(counts: list[int], percent: int) -> list[int]:
    """The largest remainders take what rounding down leaves."""
    shares = [count * percent // 100 for count in counts]
    by_remainder = sorted(range(len(counts)), key=lambda at: -(counts[at] * percent % 100))
    for at in by_remainder[: sum(counts) * percent // 100 - sum(shares)]:
        shares[at] += 1
    return shares


def _totals(stacks: list[Stack]) -> tuple[int, int]:
    return sum(s.count for s in stacks), sum(s.count - s.hidden for s in stacks)


def heading(unit: RatedUnit) -> str:
    """The column of the standings that counts it. A building has none."""
    if unit.domain is Domain.MUNITION:
        return NUKES if unit.is_nuclear else _MISSILES
    return _HEADINGS.get(unit.domain, "")


def strength(game: Game, nation: Nation) -> dict[str, tuple[int, int]]:
    military, catalogue = game.military, game.military.catalogue
    counts = {name: _totals(military.of(nation.name, d)) for d, name in _HEADINGS.items()}
    munitions = military.of(nation.name, Domain.MUNITION)
    if military.with_trait(Trait.MISSILE):
        counts[_MISSILES] = _totals([s for s in munitions if not catalogue[s.unit].is_nuclear])
    return {**counts, NUKES: _totals([s for s in munitions if catalogue[s.unit].is_nuclear])}


def fleets(game: Game) -> list[FleetFigures]:
    """A nation's ships in one place are a fleet."""
    catalogue, figures = game.military.catalogue, []
    for nation in game.nations_in_play():
        ships = game.military.of(nation.name, Domain.SEA)
        for zone in sorted({stack.location for stack in ships}):
            there = [stack for stack in ships if stack.location == zone]
            figures.append(
                FleetFigures(
                    name=f"{zone} Fleet",
                    nation=nation.name,
                    zone=zone,
                    ships=describe(((s.unit, s.count) for s in there), catalogue),
                    known_ships=describe(((s.unit, s.count - s.hidden) for s in there), catalogue),
                )
            )
    return figures
