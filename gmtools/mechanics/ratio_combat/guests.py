"""TN-15: the third nations whose forces stand on land that is attacked."""

from collections.abc import Collection, Sequence

from gmtools.core.game import Game, Territory
from gmtools.core.military import Domain
from gmtools.core.turn_context import Turn
from gmtools.mechanics.diplomacy import wars


def of(game: Game, land: Territory, attackers: Sequence[str]) -> set[str]:
    """Those with troops or aircraft there, but for any that stand aside."""
    stacks = (s for d in (Domain.GROUND, Domain.AIR) for s in game.military.at(land.name, d))
    others = set() if land.is_sea else {stack.nation for stack in stacks} - {land.owner, *attackers}
    return {n for n in others if not wars.stands_aside(game, n, attackers, land)}


def draw_in(
    turn: Turn,
    attackers: Sequence[str],
    land: Territory,
    fighting: Collection[str] = (),
    arrived: bool = True,
) -> None:
    """Start a war with each guest that is `fighting`, or is known to stand where the attack has
    `arrived`. An attack that the GM has allowed with no war on the owner starts none.
    """
    game = turn.game
    if land.owner and not any(game.diplomacy.at_war(a, land.owner) for a in attackers):
        return
    troops = game.military.at(land.name, Domain.GROUND) if arrived else ()
    met = {*fighting, *(stack.nation for stack in troops if stack.count > stack.hidden)}
    wars.draw_in(turn, attackers, met & of(game, land, attackers), land)
