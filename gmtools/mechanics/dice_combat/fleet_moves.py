"""CW-40 to CW-42: moving fleets, all at once, by open ways, into zones of limited room."""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass

from gmtools import english
from gmtools.core import accounts, canals
from gmtools.core.canals import Leg
from gmtools.core.events import Topic
from gmtools.core.game import Awaited, Game, Nation, Pending
from gmtools.core.order_kinds import OrderKind, Step
from gmtools.core.orders import Command, Order, Status
from gmtools.core.senses import TO_MOVE, Sense
from gmtools.core.turn_context import Refused, Turn, of_kind
from gmtools.core.units import Canal, Fleet
from gmtools.mechanics.dice_combat.fleets import book_repair, check_repair, fleet_afloat, repair
from gmtools.mechanics.dice_combat.orders import HOLDS, MOVES, REPAIRS, Hold, Move, Repair, Transfer
from gmtools.names import fold


def _open_route(game: Game, nation: str, start: str, goal: str) -> list[Leg] | None:
    def price(canal: Canal) -> int | None:
        return canals.toll(game, canal, nation) if canals.is_open(game, canal, nation) else None

    return canals.shortest(game, start, goal, price)


def _tolled(game: Game, nation: str, route: list[Leg]) -> dict[str, int]:
    """The canals on this turn's part of a route that charge the nation, with their tolls."""
    passed = (game.canals[leg.canal] for leg in route[: game.rules.fleets.speed] if leg.canal)
    return {c.name: toll for c in passed if (toll := canals.toll(game, c, nation))}


def _tolls_price(game: Game, nation: Nation, move: Move) -> int:
    fleet = game.fleet(nation.name, move.fleet)
    route = _open_route(game, nation.name, fleet.zone, move.zone) if fleet and fleet.ships else None
    return sum(_tolled(game, nation.name, route or []).values())


def _pay_tolls(turn: Turn, order: Order[Move], route: list[Leg]) -> None:
    """All of them or none. Each canal's owner has its toll next turn."""
    game, tolls = turn.game, _tolled(turn.game, order.nation, route)
    if not tolls or sum(tolls.values()) > accounts.balance(turn, order.nation):
        return
    turn.memo.tolls[order.key] = list(tolls)
    fleet = game.fleet(order.nation, order.command.fleet)
    secret = order.secret or bool(fleet and fleet.ships and fleet.unseen)
    for name, toll in tolls.items():
        accounts.pay(turn, order, toll, "CW-42", f"the toll for {order.command.fleet} at {name}")
        owner = canals.owner_of(game, game.canals[name])
        game.pending.append(
            Pending(game.turn + 1, owner, Awaited.TOLL, name, order.nation, secret, toll)
        )


def _course(turn: Turn, order: Order[Move], fleet: Fleet) -> tuple[list[Leg], str]:
    """As much of the way as the fleet sails this turn, and why it goes round, if it does."""
    game, goal = turn.game, order.command.zone
    any_way = canals.shortest(game, fleet.zone, goal, lambda canal: 0)
    if order.ruling.allow:
        return any_way or [Leg(goal)], ""
    if any_way is None:
        raise Refused("CW-41", f"There is no way by sea from {fleet.zone} to {goal}")
    route = _open_route(game, order.nation, fleet.zone, goal)
    paid = turn.memo.tolls.get(order.key, [])
    closed = canals.in_the_way(game, order.nation, fleet.zone, goal)
    if route is None:
        raise Refused("CW-42", f"{closed}, and there is no way round")
    unpaid = {n: toll for n, toll in _tolled(game, order.nation, route).items() if n not in paid}
    # A toll that it can still afford is as good as paid. Once spending is over, it can afford none.
    if sum(unpaid.values()) <= accounts.balance(turn, order.nation):
        return route[: game.rules.fleets.speed], closed

    def free(canal: Canal) -> int | None:
        costs = canals.toll(game, canal, order.nation) and canal.name not in paid
        return None if costs or not canals.is_open(game, canal, order.nation) else 0

    toll = f"toll at {english.join(unpaid)} was not paid (it is {game.money(sum(unpaid.values()))})"
    if detour := canals.shortest(game, fleet.zone, goal, free):
        return detour[: game.rules.fleets.speed], f"the {toll}"
    raise Refused("CW-42", f"The {toll}, and there is no way round", private=True)


def _starting_zone(turn: Turn, order: Order[Move]) -> str | None:
    """Where the fleet is, or will be once a transfer has founded it."""
    sources = (
        other.command.source
        for other in turn.open_orders(Transfer)
        if other.nation == order.nation and fold(other.command.target) == fold(order.command.fleet)
    )
    fleets = (turn.game.fleet(order.nation, name) for name in (order.command.fleet, *sources))
    return next((fleet.zone for fleet in fleets if fleet and fleet.ships), None)


def _set_toll_aside(turn: Turn, order: Order[Move]) -> None:
    """In the economy stage. A fleet whose toll cannot be paid will look for a free way round."""
    start = _starting_zone(turn, order)
    if start is None or order.ruling.allow:
        return
    for move in (move for move in turn.open_orders(Move) if move.nation == order.nation):
        same_fleet = fold(move.command.fleet) == fold(order.command.fleet)
        if not same_fleet or move.ruling.skip or move.ruling.forced is False:
            continue
        route = _open_route(turn.game, move.nation, start, move.command.zone)
        if route and move is order:
            _pay_tolls(turn, order, route)
        if route or move.ruling.allow:
            return  # A fleet obeys only the first order that can move it.


@dataclass
class Voyage:
    """`legs` shrinks when the fleet is turned away from a full zone."""

    order: Order[Move]
    fleet: Fleet
    legs: list[Leg]
    goes_round: str = ""
    turned_away_from: str = ""

    @property
    def end(self) -> str:
        return self.legs[-1].zone if self.legs else self.fleet.zone


def _check_move(turn: Turn, order: Order[Move], sailing: Container[Fleet] = ()) -> Voyage:
    fleet, goal = _fleet(turn, order), order.command.zone
    if not turn.game.territories[goal].is_sea:
        raise Refused("CW-41", f"{goal} is land, and a fleet needs a sea zone")
    if fleet in sailing:
        raise Refused("CW-41", f"{fleet.name} already has an order to move")
    legs, goes_round = ([], "") if fleet.zone == goal else _course(turn, order, fleet)
    return Voyage(order, fleet, legs, goes_round)


def _fleet(turn: Turn, order: Order[Move | Hold]) -> Fleet:
    return fleet_afloat(turn.game, order.nation, order.command.fleet, "CW-41")


def _sail_and_repair(turn: Turn, orders: Sequence[Order[Command]]) -> None:
    voyages: dict[Fleet, Voyage] = {}
    for order in of_kind(orders, Move):
        with turn.judging(order):
            voyage = _check_move(turn, order, voyages)
            if voyage.fleet.zone == order.command.zone:
                turn.settle(order, Status.DONE, f"{voyage.fleet.name} is already in {voyage.end}")
            elif voyage.legs and not turn.fails_by_ruling(order):
                voyages[voyage.fleet] = voyage
    while _turn_away_the_excess(turn, voyages):
        pass
    for voyage in voyages.values():
        _arrive(turn, voyage)
    for hold in turn.lawful(of_kind(orders, Hold), _fleet):
        fleet = _fleet(turn, hold)
        turn.settle(hold, Status.DONE, f"{fleet.name} is in {fleet.zone}")
    repair(turn, of_kind(orders, Repair), {fleet for fleet, v in voyages.items() if v.legs})


def _turn_away_the_excess(turn: Turn, voyages: dict[Fleet, Voyage]) -> bool:
    """In one zone that would be over its limit, the dice pick who stops a zone short."""
    crowds = Counter(voyages[f].end if f in voyages else f.zone for f in turn.game.afloat())
    for zone in sorted(crowds):
        entering = {
            f"{v.fleet.nation} {v.fleet.name}": v
            for v in voyages.values()
            if v.legs and v.end == zone and not (v.order.ruling.allow or v.order.ruling.forced)
        }
        excess = min(crowds[zone] - turn.game.rules.fleets.in_a_zone, len(entering))
        if excess > 0:
            secret = any(v.fleet.unseen or v.order.secret for v in entering.values())
            drawn = list(entering)
            if excess < len(drawn):
                drawn = turn.dice.drawn_order(drawn, "entry", zone, secret=secret)
            for name in drawn[-excess:]:
                entering[name].turned_away_from = entering[name].legs.pop().zone
            return True
    return False


def _arrive(turn: Turn, voyage: Voyage) -> None:
    order, fleet, goal = voyage.order, voyage.fleet, voyage.order.command.zone
    used = [leg.canal for leg in voyage.legs if leg.canal]
    way = f" by way of {english.join(used)}" if used else ""
    what = f"sails from {fleet.zone} to {voyage.end}{way}"
    what = what if voyage.legs else f"stays in {fleet.zone}"
    why = "" if voyage.end == goal else f", as far as it can get toward {goal} in a turn (CW-41)"
    if voyage.turned_away_from:
        why = f", since {voyage.turned_away_from} is full (CW-40)"
    if voyage.goes_round:
        why += f". It goes round, since {voyage.goes_round} (CW-42)"
    audience = (order.nation,) if fleet.unseen else order.audience
    story = f"{fleet.title} {what}"
    turn.tell(Topic.FLEETS, "CW-41", story, order.nation, audience, names=(fleet.name,))
    status = Status.DONE if voyage.end == goal else Status.PARTIAL if voyage.legs else Status.FAILED
    known_ships = bool(voyage.legs) and not fleet.unseen
    turn.settle(order, status, f"{fleet.name} {what}{why}", known_ships)
    fleet.zone = voyage.end


MOVE = OrderKind(
    Move,
    senses=(
        Sense("move {fleet} to {sea}[{_origin}]", TO_MOVE, bare=True),
        Sense("move {fleet}{_site} to {goal}", TO_MOVE, bare=True),
    ),
    wordings=MOVES,
    examples={
        "move Red Fleet to Caribbean Sea": (
            "By the shortest open route, as far as it can get in a turn. Enemies meet where they "
            "end."
        )
    },
    choices=lambda game, nation: (
        Move(fleet.name, leg.zone)
        for fleet in game.afloat(nation.name)
        for leg in canals.exits(game, fleet.zone)
    ),
    check=_check_move,
    price=_tolls_price,
    needs_money=False,
    buy=_set_toll_aside,
    # The toll for a fleet that is yet to be built has to wait for the building.
    buys_late=lambda turn, order: not _starting_zone(turn, order),
    step=Step.POSITIONS,
    carry_out=_sail_and_repair,
)
HOLD = OrderKind(
    Hold,
    wordings=HOLDS,
    examples={
        "hold Red Fleet": (
            "Does nothing itself. A ruling on this row is a ruling on the fleet's battles."
        )
    },
    choices=lambda game, nation: (Hold(fleet.name) for fleet in game.afloat(nation.name)),
    check=_fleet,
    step=Step.POSITIONS,
    carry_out=_sail_and_repair,
)
REPAIR = OrderKind(
    Repair,
    senses=(Sense("repair {fleet}[{_site}]", "repair|refit|fix|patch|mend|overhaul"),),
    wordings=REPAIRS,
    examples={"repair Red Fleet": "The fleet must not move this turn."},
    choices=lambda game, nation: (Repair(fleet.name) for fleet in game.afloat(nation.name)),
    check=check_repair,
    price=lambda game, nation, command: game.rules.fleets.repair_cost,
    needs_money=False,
    buy=book_repair,
    step=Step.POSITIONS,
    carry_out=_sail_and_repair,
)
