"""CW-41, CW-42: the way that one fleet takes, given the canals open to it and the tolls paid."""

from gmtools import english
from gmtools.model.commands.sea import Move
from gmtools.model.fleets import Canal, Fleet
from gmtools.model.game import Awaited, Game, Pending
from gmtools.model.orders import Order
from gmtools.rules import accounts
from gmtools.rules.dice_combat.sea import canals, routes
from gmtools.rules.dice_combat.sea.routes import Leg
from gmtools.rules.state import Refused, Turn


def open_route(game: Game, nation: str, start: str, goal: str) -> list[Leg] | None:
    def price(canal: Canal) -> int | None:
        return canals.toll(game, canal, nation) if canals.is_open(game, canal, nation) else None

    return routes.shortest(game, start, goal, price)


def _tolled(game: Game, nation: str, route: list[Leg]) -> dict[str, int]:
    """The canals on this turn's part of a route that charge the nation, with their tolls."""
    passed = (game.canals[leg.canal] for leg in route[: game.rules.fleets.speed] if leg.canal)
    return {c.name: toll for c in passed if (toll := canals.toll(game, c, nation))}


def pay_tolls(turn: Turn, order: Order[Move], route: list[Leg]) -> None:
    """All of them or none. Each canal's owner has its toll next turn."""
    game, tolls = turn.game, _tolled(turn.game, order.nation, route)
    if not tolls or sum(tolls.values()) > accounts.balance(turn, order.nation):
        return
    turn.memo.tolls[order.key] = list(tolls)
    fleet = game.fleet(order.nation, order.command.fleet)
    secret = order.secret or bool(fleet and fleet.ships and fleet.unseen)
    for name, toll in tolls.items():
        accounts.pay(turn, order, toll, "CW-42", f"the toll for {order.command.fleet} at {name}")
        owner = canals.keeper(game, game.canals[name])
        game.pending.append(
            Pending(game.turn + 1, owner, Awaited.TOLL, name, order.nation, secret, toll)
        )


def course(turn: Turn, order: Order[Move], fleet: Fleet) -> list[Leg]:
    """As much of the way as the fleet sails this turn."""
    game, goal = turn.game, order.command.zone
    any_way = routes.shortest(game, fleet.zone, goal, lambda canal: 0)
    if order.ruling.allow:
        return any_way or [Leg(goal)]
    if any_way is None:
        raise Refused("CW-41", f"There is no way by sea from {fleet.zone} to {goal}")
    route = open_route(game, order.nation, fleet.zone, goal)
    paid = turn.memo.tolls.get(order.key, [])
    if route is None:
        passed = (game.canals[leg.canal] for leg in any_way if leg.canal)
        closed = [canal.name for canal in passed if not canals.is_open(game, canal, order.nation)]
        reason = f"{english.join(closed)} is closed to {order.nation}, and there is no way round"
        raise Refused("CW-42", reason)
    unpaid = [name for name in _tolled(game, order.nation, route) if name not in paid]
    if not unpaid:
        return route[: game.rules.fleets.speed]

    def free(canal: Canal) -> int | None:
        costs = canals.toll(game, canal, order.nation) and canal.name not in paid
        return None if costs or not canals.is_open(game, canal, order.nation) else 0

    if detour := routes.shortest(game, fleet.zone, goal, free):
        return detour[: game.rules.fleets.speed]
    reason = f"The toll at {english.join(unpaid)} was not paid, and there is no way round"
    raise Refused("CW-42", reason, private=True)
