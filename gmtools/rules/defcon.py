"""CW-85, CW-87: what each class of nation may do at each DEFCON."""

from gmtools.model.commands import Command
from gmtools.model.game import Game, Power
from gmtools.model.orders import Order
from gmtools.rules import powers
from gmtools.rules.state import Turn, forbid


def _permits(turn: Turn, nation: str, levels: tuple[int, int, int]) -> bool:
    """`levels` holds the calmest DEFCON that allows an act, for each class from small to large."""
    level = levels[list(Power).index(powers.current(turn, nation))]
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


def may_fire_nukes(game: Game) -> bool:
    return not game.switches.defcon or game.defcon <= game.rules.defcon.nukes_fired


def check_nuke_firing(game: Game, order: Order[Command]) -> None:
    if not may_fire_nukes(game):
        forbid(order, "CW-85", f"No nuke may be fired at DEFCON {game.defcon}")


def check_nuke_building(game: Game, order: Order[Command]) -> None:
    if game.switches.defcon and game.defcon > game.rules.defcon.nukes_built:
        forbid(order, "CW-85", f"No nuke may be built at DEFCON {game.defcon}")


def object_to(turn: Turn, order: Order[Command], act: str) -> None:
    power = powers.current(turn, order.nation)
    forbid(order, "CW-87", f"A {power} may not {act} at DEFCON {turn.game.defcon}")
