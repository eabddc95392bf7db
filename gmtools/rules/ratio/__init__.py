"""Combat by ratio, as a turn calls on it."""

from gmtools.model.commands.recruiting import Recruit
from gmtools.rules.combat import Combat
from gmtools.rules.ratio import census, recruiting
from gmtools.rules.ratio.missiles import strikes
from gmtools.rules.state import Turn


def _nothing(turn: Turn) -> None:
    """Units come at once, and cost no upkeep."""


def stand_down(turn: Turn) -> None:
    for stack in turn.game.military.stacks.rows:
        stack.new = 0


COMBAT = Combat(
    deliver=_nothing,
    maintain=_nothing,
    regulate=_nothing,
    sellers={Recruit: recruiting.build},
    fight=strikes.fire,
    desert=census.desert,
    stand_down=stand_down,
    strength=census.strength,
    fleets=census.fleets,
)
