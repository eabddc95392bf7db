"""Sets aside the orders that a stage will not carry out, and logs the GM's rulings."""

from gmtools.model.commands import Command, Note
from gmtools.model.events import Topic
from gmtools.model.orders import Order, Status
from gmtools.model.stages import Stage
from gmtools.rules.players import conduct
from gmtools.rules.state import Refused, Turn


def admit(turn: Turn, stage: Stage) -> None:
    for order in turn.open_orders(Command):
        due = order.command.stage
        if due.number > stage.number:
            continue
        log_ruling(turn, order)
        if order.ruling.skip:
            turn.settle(order, Status.SKIPPED, "The GM ruled to skip it (TN-06)")
        elif isinstance(order.command, Note):
            turn.settle(order, Status.NOTE, "Kept as a note")
        elif due is not stage:
            turn.refuse(order, Refused("TN-01", f"It came after this turn's {due} stage was over"))
        elif refusal := bar(turn, order):
            turn.refuse(order, refusal)


def bar(turn: Turn, order: Order[Command]) -> Refused | None:
    """Why the nation can give no orders, if it cannot."""
    nation = turn.game.nations[order.nation]
    if not nation.in_play:
        return Refused("TN-12", f"{nation.name} is out of the game")
    if conduct.is_suspended(nation, turn.game.turn) and not order.ruling.allow:
        until = nation.conduct.suspended_until
        return Refused("CW-04", f"{nation.name} is suspended until the end of turn {until}")
    return None


def log_ruling(turn: Turn, order: Order[Command]) -> None:
    """TN-06."""
    if not str(order.ruling):
        return
    what = "an order" if isinstance(order.command, Note) else f'the order to "{order.command}"'
    story = f'The GM rules "{order.ruling}" on {what} from {order.nation}'
    if (order.ruling.modifier or order.ruling.rerolls) and not order.command.rolls_dice:
        story += ", which rolls no dice"
    turn.tell(Topic.RULING, "TN-06", story, order.nation, order.audience)
