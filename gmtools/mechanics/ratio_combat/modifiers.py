"""OR-11: what the GM's modifiers make of each side's points."""

from gmtools.core.adjusted import adjust
from gmtools.core.game import Game
from gmtools.core.military import Domain
from gmtools.core.own_state import Adjustable
from gmtools.mechanics.ratio_combat.battle.fight import Fight, arm_of

_ALL = 100
_NUMBERS = {Domain.SEA: Adjustable.SEA, Domain.AIR: Adjustable.AIR}


def apply(game: Game, fight: Fight) -> None:
    """Each nation's units have its own. `[Target]` is the nation that leads the other side."""
    for party, enemy in fight.foes.items() if game.own.rulebook else ():
        on_land = Adjustable.ATTACK if party.attacking else Adjustable.DEFENCE
        target = next(iter(enemy.nations), "")
        for nation, arm in dict.fromkeys((b.nation, arm_of(b.unit)) for b in party.bodies):
            number = _NUMBERS.get(arm, on_land)
            percent = adjust(game, number, nation, _ALL, target=target, place=fight.place)
            if str(percent):
                party.modifiers[nation, arm] = percent
