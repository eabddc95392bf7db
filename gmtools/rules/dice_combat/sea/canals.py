"""CW-42: closing canals, and what it costs to pass."""

from gmtools.model.commands.sea import CanalOrder, CloseCanal, SetToll
from gmtools.model.events import Flow, Topic
from gmtools.model.fleets import Canal
from gmtools.model.game import Awaited, Game, Progress
from gmtools.model.orders import Order, Status
from gmtools.names import alphabetical
from gmtools.rules import accounts
from gmtools.rules.state import Refused, Turn, forbid


def keeper(game: Game, canal: Canal) -> str:
    return game.territories[canal.territory].owner


def is_open(game: Game, canal: Canal, nation: str) -> bool:
    owner = keeper(game, canal)
    if not owner or owner == nation:
        return True
    enemy = game.rules.fleets.closed_to_enemies and game.diplomacy.at_war(owner, nation)
    return nation not in canal.closed_to and (not enemy or nation in canal.open_to)


def toll(game: Game, canal: Canal, nation: str) -> int:
    return 0 if keeper(game, canal) in ("", nation) else canal.special_tolls.get(nation, canal.toll)


def regulate(turn: Turn) -> None:
    for order in turn.open_orders(CanalOrder):
        canal, other = turn.game.canals[order.command.canal], order.command.other
        with turn.judging(order):
            if keeper(turn.game, canal) != order.nation:
                forbid(order, "CW-42", f"{order.nation} does not hold {canal.territory}")
            if other == keeper(turn.game, canal):
                raise Refused("CW-42", f"{other} always has the free use of its own canal")
            if not turn.fails_by_ruling(order):
                story = f"{order.nation} {_change(turn.game, canal, order)}"
                turn.tell(Topic.DIPLOMACY, "CW-42", story, order.nation)
                turn.settle(order, Status.DONE, story)


def _change(game: Game, canal: Canal, order: Order[CanalOrder]) -> str:
    command, other = order.command, order.command.other
    whom, others = other or "all nations", {other} if other else set(game.nations) - {order.nation}
    if isinstance(command, SetToll):
        if other:
            canal.special_tolls[other] = command.toll
        else:
            canal.toll = command.toll
        return f"charges {whom} {game.money(command.toll)} a fleet to pass {canal.name}"
    closed, opened = set(canal.closed_to) - others, set(canal.open_to) - others
    if isinstance(command, CloseCanal):
        closed |= others
    else:  # Opened to a friend today, it should still close by itself if they go to war.
        opened |= {nation for nation in others if game.diplomacy.at_war(order.nation, nation)}
    canal.closed_to, canal.open_to = tuple(alphabetical(closed)), tuple(alphabetical(opened))
    return f"{'closes' if isinstance(command, CloseCanal) else 'opens'} {canal.name} to {whom}"


def deliver_tolls(turn: Turn) -> None:
    for pending in turn.game.waiting(Awaited.TOLL):
        if pending.due <= turn.game.turn:
            in_play = turn.game.nations[pending.nation].in_play
            pending.progress = Progress.DONE if in_play else Progress.LAPSED
            if in_play:
                payer = "an unnamed fleet" if pending.secret or not pending.other else pending.other
                paid = turn.game.money(pending.amount)
                story = (
                    f"{pending.nation} receives {paid} from {payer}, for passing {pending.subject}"
                )
                accounts.post(turn, pending.nation, Flow.RECEIVED, pending.amount, "CW-42", story)


def tolls_due(game: Game, nation: str) -> int:
    return sum(
        p.amount for p in game.waiting(Awaited.TOLL) if p.nation == nation and p.due <= game.turn
    )
