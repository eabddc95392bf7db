"""A side of a battle by the dice that was typed, for its odds or for a battle of the GM's."""

from collections import Counter
from copy import copy
from dataclasses import dataclass, replace

from gmtools.core.adjusted import Adjusted, adjust
from gmtools.core.combat import battlefield
from gmtools.core.game import Game, Nation
from gmtools.core.own_state import Adjustable
from gmtools.core.units import Arm, Ship, Stats
from gmtools.mechanics.dice_combat import land_battle
from gmtools.mechanics.dice_combat.air_raids import wing_bonus
from gmtools.mechanics.dice_combat.land_battle import Army, with_own_modifiers

SIDE = "side"


@dataclass(frozen=True)
class DiceSide:
    """`game` has one nation, which holds the side's upgrades.

    `nation` is one that the side names.
    """

    game: Game
    ships: list[Ship]
    modifier: int
    nation: str = ""
    place: str = ""
    title: str = ""

    def count(self, arm: Arm) -> int:
        return self.game.nations[SIDE].forces[arm]

    def stats(self, unit: str | Arm) -> Stats:
        return self.game.stats(SIDE, unit)

    def army(self, attacking: bool) -> Army:
        ships = (self.stats(ship.unit) for ship in self.ships)
        added = land_battle.modifiers(self.game, SIDE, attacking, ships, self.modifier)
        support = self.stats(Arm.AIR_WING).army_support
        return Army(
            self.count(Arm.ARMY), added, self.count(Arm.AIR_WING) if support else 0, support
        )


def side_of(game: Game, nation: str, place: str, armies: int, wings: int = 0) -> DiceSide:
    """So many of a nation's armies, with its upgrades. With no nation they are a garrison."""
    forces, alone = Counter({Arm.ARMY: armies, Arm.AIR_WING: wings}), copy(game)
    upgrades = game.nations[nation].upgrades if nation else ()
    alone.nations = {SIDE: Nation(SIDE, forces=forces, upgrades=upgrades)}
    return DiceSide(alone, [], 0, nation, place)


class Modifiers:
    """OR-11: those of the nations that the sides name. `named` tells of all that were asked for."""

    def __init__(self, game: Game, attack: DiceSide, defence: DiceSide) -> None:
        self._game, self._attack, self._defence = game, attack, defence
        self._place, self._used = battlefield(attack.place, defence.place), list[Adjusted]()

    @property
    def named(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, (each.in_a_sentence() for each in self._used))))

    def _target(self, side: DiceSide) -> str:
        return (self._defence if side is self._attack else self._attack).nation

    def army(self, side: DiceSide) -> Army:
        attacking, target = side is self._attack, self._target(side)
        army = side.army(attacking)
        if army.units:
            army = with_own_modifiers(self._game, army, side.nation, attacking, target, self._place)
            self._used.append(army.own)
        return army

    def _bonus(self, side: DiceSide, number: Adjustable, base: int) -> int:
        target = self._target(side)
        bonus = adjust(self._game, number, side.nation, base, target=target, place=self._place)
        self._used.append(bonus)
        return int(bonus.value)

    def wings(self, side: DiceSide, prey: Arm) -> int:
        return self._bonus(side, Adjustable.AIR, wing_bonus(side.game, SIDE, prey))

    def ship(self, side: DiceSide, unit: str) -> Stats:
        stats = side.stats(unit)
        return replace(stats, to_hit=self._bonus(side, Adjustable.SEA, stats.to_hit))
