"""CW-14, CW-15: keeping ships at sea, and mending them."""

from gmtools.model.commands.sea import Move, Repair, Transfer
from gmtools.model.events import Flow, Topic
from gmtools.model.fleets import Fleet, describe
from gmtools.model.game import Game
from gmtools.model.orders import Order, Status
from gmtools.names import fold
from gmtools.rules import accounts
from gmtools.rules.dice_combat.sea.ships import fleet_afloat
from gmtools.rules.state import Refused, Turn, forbid


def due(game: Game, nation: str) -> int:
    return sum(game.stats(nation, s.unit).upkeep for f in game.afloat(nation) for s in f.ships)


def pay(turn: Turn) -> None:
    """Fleets are paid by name, and the soundest ships first. The rest sit the turn out."""
    game = turn.game
    for nation in sorted({fleet.nation for fleet in game.afloat()}):
        left, paid, unpaid = accounts.balance(turn, nation), [], []
        for fleet in game.afloat(nation):
            for ship in sorted(fleet.ships, key=lambda ship: (ship.hidden, ship.damage, ship.unit)):
                cost = game.stats(nation, ship.unit).upkeep
                ship.unpaid = cost > left
                if ship.unpaid:
                    unpaid.append(ship.unit)
                elif cost:
                    left -= cost
                    paid.append(ship.unit)
        if cost := accounts.balance(turn, nation) - left:
            story = f"{nation} pays {game.money(cost)} to keep {describe(paid)} at sea"
            accounts.post(turn, nation, Flow.UPKEEP, cost, "CW-14", story)
        if unpaid:
            idle = describe(unpaid)
            story = f"{nation} cannot pay for {idle}, which will not scout or fight this turn"
            turn.tell(Topic.FLEETS, "CW-14", story, nation, (nation,))


def end_of_turn(turn: Turn) -> None:
    for fleet in turn.game.fleets:
        for ship in fleet.ships:
            ship.unpaid = False


def book_repair(turn: Turn, order: Order[Repair]) -> None:
    """Paid now; done in the battles stage, once damaged ships have been transferred in."""
    name = order.command.fleet
    own = [o.command for o in turn.orders if o.nation == order.nation and not o.ruling.skip]
    if not any(isinstance(c, Transfer) and fold(c.target) == fold(name) for c in own):
        fleet = fleet_afloat(turn.game, order.nation, name, "CW-15")
        if not any(ship.damage for ship in fleet.ships):
            raise Refused("CW-15", f"{name} has no damage to repair")
    if any(
        isinstance(c, Move) and fold(c.fleet) == fold(name) and not _stays(turn, order, c)
        for c in own
    ):
        reason = f"{name} is ordered to move, and a fleet under repair must stay"
        forbid(order, "CW-15", reason, private=True)
    if order.repeat and any(
        key.startswith(order.key.rpartition("|")[0] + "|") for key in turn.memo.repairs
    ):
        raise Refused("CW-15", f"The repair of {name} is already paid for")
    cost = turn.game.rules.fleets.repair_cost
    accounts.pay(turn, order, cost, "CW-15", f"repairs to {name}")
    if not turn.fails_by_ruling(order):
        turn.memo.repairs.append(order.key)
        result = f"Paid {turn.game.money(cost)}; the work is done in the battles stage"
        turn.settle(order, None, result)


def _stays(turn: Turn, order: Order[Repair], move: Move) -> bool:
    """Whether an order to move is plainly going nowhere."""
    fleet = turn.game.fleet(order.nation, move.fleet)
    return not turn.game.territories[move.zone].is_sea or bool(fleet and fleet.zone == move.zone)


def repair(turn: Turn, moved: set[Fleet]) -> None:
    for order in turn.orders:
        if not isinstance(order.command, Repair) or order.key not in turn.memo.repairs:
            continue
        name = order.command.fleet
        fleet = turn.game.fleet(order.nation, name)
        if order.ruling.skip:
            turn.settle(order, Status.SKIPPED, "The GM ruled to skip it, once paid for (TN-06)")
        elif fleet is None or not any(ship.damage for ship in fleet.ships):
            result = f"After the transfers, {name} had nothing to repair (CW-15)"
            turn.settle(order, Status.FAILED, result)
        elif fleet in moved and not order.ruling.allow:
            turn.settle(order, Status.FAILED, f"{name} moved, and so was not repaired (CW-15)")
        else:
            mended = sum(ship.damage for ship in fleet.ships)
            for ship in fleet.ships:
                ship.damage = 0
            story = f"{fleet.title} is repaired"
            audience = (order.nation,) if fleet.unseen else order.audience
            turn.tell(Topic.FLEETS, "CW-15", story, order.nation, audience)
            turn.settle(order, Status.DONE, f"Repaired {mended} HP")
