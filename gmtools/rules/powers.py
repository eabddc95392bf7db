"""CW-03: a nation's class."""

from gmtools import english
from gmtools.model.events import Topic
from gmtools.model.game import Power
from gmtools.model.rule_values.nations import PowerRules
from gmtools.rules.state import Turn


def power_of(territories: int, rules: PowerRules) -> Power:
    if territories >= rules.superpower:
        return Power.SUPERPOWER
    return Power.MAJOR if territories >= rules.major else Power.REGIONAL


def rank(turn: Turn) -> None:
    """Class follows the count at the start of the turn, and holds until its end."""
    rules = turn.game.rules.powers
    turn.memo.powers = {
        name: power_of(len(land), rules) for name, land in turn.game.holdings().items()
    }


def current(turn: Turn, nation: str) -> Power:
    """A nation that the GM added between two stages has no class yet, and is a small one."""
    return turn.memo.powers.get(nation, Power.REGIONAL)


def announce_changes(turn: Turn) -> None:
    holdings, ladder = turn.game.holdings(), list(Power)
    for nation in turn.game.nations_in_play():
        size = len(holdings[nation.name])
        before, after = current(turn, nation.name), power_of(size, turn.game.rules.powers)
        if after is not before:
            verb = "grows" if ladder.index(after) > ladder.index(before) else "shrinks"
            land = english.count(size, "territory")
            story = f"{nation.name} {verb} to {land}, and is now a {after}"
            turn.tell(Topic.NATIONS, "CW-03", story, nation.name)
