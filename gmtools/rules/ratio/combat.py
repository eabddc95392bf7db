"""Combat by ratio, as a turn calls on it."""

from gmtools.model.commands.recruiting import Recruit
from gmtools.rules.combat import Combat
from gmtools.rules.dice_combat.sea import canals
from gmtools.rules.ratio import aftermath, battles, census, recruiting
from gmtools.rules.state import Turn


def _nothing(turn: Turn) -> None:
    """Units come at once, and cost no upkeep."""


def regulate(turn: Turn) -> None:
    aftermath.change_hands(turn)
    aftermath.leave_enemy_land(turn)
    canals.regulate(turn)


def stand_down(turn: Turn) -> None:
    aftermath.change_hands(turn)
    for stack in turn.game.military.stacks.rows:
        stack.new = 0


COMBAT = Combat(
    deliver=_nothing,
    maintain=_nothing,
    regulate=regulate,
    sellers={Recruit: recruiting.build},
    fight=battles.fight,
    desert=census.desert,
    stand_down=stand_down,
    strength=census.strength,
    fleets=census.fleets,
)
