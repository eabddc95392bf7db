"""CW-20, CW-33, CW-87: which attacks are lawful, and the armies that go with each."""

from collections import Counter
from dataclasses import dataclass, field

from gmtools import english
from gmtools.model.commands import Attack
from gmtools.model.game import Territory
from gmtools.model.orders import Order, Ruling, Status
from gmtools.model.units import Arm
from gmtools.rules import defcon
from gmtools.rules.state import Refused, Turn, forbid


@dataclass
class Contingent:
    """The armies that one nation sends against one territory."""

    nation: str
    armies: int = 0
    orders: list[Order[Attack]] = field(default_factory=list)

    @property
    def ruling(self) -> Ruling:
        return sum((order.ruling for order in self.orders), Ruling())

    def settle(self, turn: Turn, status: Status, result: str) -> None:
        for order in self.orders:
            turn.settle(order, status, result)


@dataclass
class Front:
    """An attacked territory. `neighbours` are as at the start of the land phase."""

    land: Territory
    neighbours: set[str]
    garrison: int
    defenders: int = 0
    contingents: dict[str, Contingent] = field(default_factory=dict)

    @property
    def attackers(self) -> int:
        return sum(contingent.armies for contingent in self.contingents.values())


def open_fronts(turn: Turn) -> list[Front]:
    game = turn.game
    fronts: dict[str, Front] = {}
    committed: Counter[str] = Counter()
    for order in turn.open_orders(Attack):
        land = game.territories[order.command.territory]
        with turn.judging(order):
            _check_target(turn, order, land)
            free = game.nations[order.nation].forces[Arm.ARMY] - committed[order.nation]
            armies = _armies_sent(order, free)
            committed[order.nation] += armies
            if land.name not in fronts:
                garrison = game.rules.expansion.garrison if land.garrison is None else land.garrison
                fronts[land.name] = Front(
                    land, game.neighbours(land), 0 if land.owner else garrison
                )
            contingents = fronts[land.name].contingents
            contingent = contingents.setdefault(order.nation, Contingent(order.nation))
            contingent.armies += armies
            contingent.orders.append(order)
    return [fronts[name] for name in sorted(fronts)]


def _check_target(turn: Turn, order: Order[Attack], land: Territory) -> None:
    game, nation = turn.game, order.nation
    if land.is_sea:
        raise Refused("CW-33", f"{land.name} is a sea zone, which armies cannot take")
    if land.owner == nation:
        raise Refused("CW-33", f"{nation} already holds {land.name}")
    if nation not in game.neighbours(land):
        forbid(order, "CW-33", f"{land.name} does not border {nation}")
    if land.owner:
        if not game.diplomacy.at_war(nation, land.owner):
            reason = f"{land.owner} holds {land.name}, and {nation} is not at war with it"
            forbid(order, "CW-33", reason)
    elif not game.switches.expansion:
        forbid(order, "CW-20", "This game has no expansion into neutral land")
    elif not defcon.may_invade_neutrals(turn, nation):
        defcon.object_to(turn, order, "invade a neutral")


def _armies_sent(order: Order[Attack], free: int) -> int:
    """Not even `allow` can send armies that do not exist: it sends those that do."""
    wanted = order.command.armies or free
    reason = f"{order.nation} has {english.some(free, 'army')} free to attack"
    if not free:
        raise Refused("CW-31", reason, private=True)
    if wanted > free:
        forbid(order, "CW-31", f"{reason}, not {wanted:,}", private=True)
    return min(wanted, free)
