"""Sets aside the orders that a stage will not carry out."""

from gmtools.core.events import GM_ONLY, Topic
from gmtools.core.orders import Command, Note, Order, Stage, Status
from gmtools.core.turn_context import Refused, Turn
from gmtools.mechanics.diplomacy.orders import Cede, Give
from gmtools.mechanics.players import conduct


def admit(turn: Turn, stage: Stage) -> None:
    for order in turn.open_orders(Command):
        due = stage if order.command.any_stage else order.command.stage
        if due.number > stage.number:
            continue
        if order.ruling.skip:
            turn.settle(order, Status.SKIPPED, "The GM ruled to skip it (TN-06)")
        elif isinstance(order.command, Note):
            _keep_as_note(turn, order)
        elif due is not stage:
            turn.refuse(order, Refused("TN-01", f"It came after this turn's {due} stage was over"))
        elif refusal := bar(turn, order):
            turn.refuse(order, refusal)


def bar(turn: Turn, order: Order[Command]) -> Refused | None:
    """Why the nation can give no orders, if it cannot."""
    if (system := order.command.needs) and not turn.game.switches.has(system):
        return Refused("TN-04", f"This game is played without {system.noun}")
    if order.command.any_stage:  # The GM's, and it may bring a nation back.
        return None
    if not turn.game.nations[order.nation].in_play:
        return Refused("TN-12", f"{order.nation} is out of the game")
    if order.ruling.allow or not order.author:
        return None
    if conduct.is_suspended(author := turn.game.nations[order.author], turn.game.turn):
        until = author.conduct.suspended_until
        return Refused("CW-04", f"{author.name} is suspended until the end of turn {until}")
    return _objection_to_demand(turn, order) if order.forced_by else None


def _objection_to_demand(turn: Turn, order: Order[Command]) -> Refused | None:
    """MG-22."""
    if order.forced_by == order.nation or turn.memo.leaders.get(order.nation) != order.forced_by:
        return Refused("MG-22", f"{order.nation} is not in a bloc that {order.forced_by} leads")
    if isinstance(order.command, Give | Cede):
        return Refused("MG-22", "A gift or a cession cannot be forced without the GM's allow")
    return None


def _keep_as_note(turn: Turn, order: Order[Command]) -> None:
    if not order.forced_by:
        turn.settle(order, Status.NOTE, "Kept as a note", briefly=("noted", ""))
    elif refusal := bar(turn, order):
        turn.refuse(order, refusal)
    else:
        turn.settle(order, Status.NOTE, "This demand is the GM's to settle (MG-22)")
        story = (
            f"{order.forced_by} makes a demand of {order.nation} that is yours to settle:"
            " see Orders"
        )
        turn.tell(Topic.ADVICE, "MG-22", story, order.nation, GM_ONLY)
