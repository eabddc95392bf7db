"""CW-03, CW-85, CW-87: a nation's class, and what each class may do at each DEFCON."""

from collections.abc import Sequence
from typing import Self

from gmtools import english
from gmtools.core.events import Headline, News, Topic
from gmtools.core.game import Game, Power
from gmtools.core.orders import Command, Order
from gmtools.core.rule_values.nations import PowerRules
from gmtools.core.turn_context import Turn, forbid


class ClassChanged(News):
    power: Power
    territories: int
    grew: bool

    topic, rule, merged_from = Topic.NATIONS, "CW-03", 4
    wording = "{nation} {change}, and is now a {power}"

    @property
    def change(self) -> str:
        land = english.count(self.territories, "territory")
        return f"{'grows' if self.grew else 'shrinks'} to {land}"

    def headline(self) -> Headline | None:
        if self.power is not Power.SUPERPOWER:
            return None
        text = f"{self.nation} becomes a Superpower"
        return Headline(34, text, (self.nation,), "become Superpowers")

    def told_together(self, alike: Sequence[Self], nations: str) -> str:
        return f"Each of {nations} {'rises' if self.grew else 'falls'} to the rank of {self.power}."


def power_of(territories: int, rules: PowerRules) -> Power:
    """The class of a nation that holds so many territories."""
    if territories >= rules.superpower:
        return Power.SUPERPOWER
    return Power.MAJOR if territories >= rules.major else Power.REGIONAL


def fix_classes(turn: Turn) -> None:
    """Class follows the count at the start of the turn, and holds until its end."""
    rules = turn.game.rules.powers
    turn.memo.powers = {
        name: power_of(len(land), rules) for name, land in turn.game.holdings().items()
    }


def class_this_turn(turn: Turn, nation: str) -> Power:
    """A nation that the GM added between two stages has no class yet, and is a small one."""
    return turn.memo.powers.get(nation, Power.REGIONAL)


def announce_changes(turn: Turn) -> None:
    """Tell of each nation whose class has changed in this turn."""
    holdings, ladder = turn.game.holdings(), list(Power)
    for nation in turn.game.nations_in_play():
        size = len(holdings[nation.name])
        before, after = class_this_turn(turn, nation.name), power_of(size, turn.game.rules.powers)
        if after is not before:
            grew = ladder.index(after) > ladder.index(before)
            turn.announce(
                ClassChanged(nation=nation.name, power=after, territories=size, grew=grew)
            )


def _permits(turn: Turn, nation: str, levels: tuple[int, int, int]) -> bool:
    """`levels` holds the calmest DEFCON that allows an act, for each class from small to large."""
    level = levels[list(Power).index(class_this_turn(turn, nation))]
    return not turn.game.switches.defcon or turn.game.defcon <= level


def may_invade_neutrals(turn: Turn, nation: str) -> bool:
    r = turn.game.rules.defcon
    return _permits(turn, nation, (r.regional_invades, r.major_invades, r.superpower_invades))


def may_declare_war(turn: Turn, nation: str) -> bool:
    r = turn.game.rules.defcon
    return _permits(turn, nation, (r.regional_declares, r.major_declares, r.superpower_declares))


def may_defend_allies(turn: Turn, nation: str) -> bool:
    r = turn.game.rules.defcon
    return _permits(turn, nation, (r.regional_defends, r.major_defends, r.superpower_defends))


def may_build_nukes(game: Game) -> bool:
    return not game.switches.defcon or game.defcon <= game.rules.defcon.nukes_built


def may_fire_nukes(game: Game) -> bool:
    return not game.switches.defcon or game.defcon <= game.rules.defcon.nukes_fired


def check_nuke_firing(game: Game, order: Order[Command]) -> None:
    if not may_fire_nukes(game):
        forbid(order, "CW-85", f"No nuke may be fired at DEFCON {game.defcon}")


def check_nuke_building(game: Game, order: Order[Command]) -> None:
    if not may_build_nukes(game):
        forbid(order, "CW-85", f"No nuke may be built at DEFCON {game.defcon}")


def forbid_by_defcon(turn: Turn, order: Order[Command], act: str) -> None:
    """Refuse an act that the nation's class may not do at this DEFCON, unless the GM allows it."""
    power = class_this_turn(turn, order.nation)
    forbid(order, "CW-87", f"A {power} may not {act} at DEFCON {turn.game.defcon}")
