"""Takes orders through a turn by their records: admits them, takes payment, carries them out."""

from contextlib import nullcontext
from typing import Any

from gmtools.core import accounts
from gmtools.core.events import GM_ONLY, Topic
from gmtools.core.order_kinds import OrderKind, Step
from gmtools.core.orders import Command, Note, Order, Stage, Status
from gmtools.core.turn_context import Refused, Turn
from gmtools.mechanics.blocs import permissions
from gmtools.mechanics.diplomacy.gifts import Give
from gmtools.mechanics.diplomacy.treaties import Cede
from gmtools.mechanics.diplomacy.wars import DeclareWar
from gmtools.mechanics.industry.deals import AcceptDeal, UnitTerms
from gmtools.mechanics.nations import puppets
from gmtools.mechanics.players import conduct
from gmtools.names import fold
from gmtools.turn.systems import kind_of, order_kinds


def admit(turn: Turn, stage: Stage) -> None:
    """Settle the orders that a stage will not carry out: skipped, late or barred, or mere notes."""
    for order in turn.open_orders(Command):
        due = stage if order.command.any_stage else order.command.stage
        if due.number > stage.number:
            continue
        if order.ruling.skip:
            skip(turn, order)
        elif isinstance(order.command, Note):
            _keep_as_note(turn, order)
        elif due is not stage:
            turn.refuse(order, Refused("TN-01", f"It came after this turn's {due} stage was over"))
        elif refusal := bar(turn, order):
            turn.refuse(order, refusal)


def skip(turn: Turn, order: Order[Command]) -> None:
    turn.settle(order, Status.SKIPPED, "The GM ruled to skip it (TN-06)")


def bar(turn: Turn, order: Order[Command]) -> Refused | None:
    """Why the nation can give no orders, if it cannot."""
    if (system := order.command.needs) and not turn.game.switches.has(system):
        return Refused("TN-04", f"This game is played without {system.noun}")
    if order.command.any_stage:  # The GM's, and it may bring a nation back.
        return None
    if not turn.game.nations[order.nation].in_play:
        return Refused("TN-12", f"{order.nation} is out of the game")
    if order.ruling.allow or order.by_rule or not order.author:
        return None
    if (off := turn.game.own.orders_off) and _kind(turn, order).command in off:
        return Refused("OR-18", "This game is played without that order")
    if conduct.is_suspended(author := turn.game.nations[order.author], turn.game.turn):
        until = author.conduct.suspended_until
        return Refused("CW-04", f"{author.name} is suspended until the end of turn {until}")
    demand = _objection_to_demand(turn, order) if order.forced_by else None
    return demand or puppets.objection(turn, order)


def _objection_to_demand(turn: Turn, order: Order[Command]) -> Refused | None:
    """MG-22."""
    game, member, leader = turn.game, order.nation, order.forced_by
    if game.diplomacy.at_war(member, leader):
        return Refused("MG-22", permissions.no_force_in_war(order))
    if leader == member:
        return Refused("MG-22", f"{leader} names itself")
    if turn.memo.leaders.get(member) != leader:
        if game.leader_of(member) != leader:
            return Refused("MG-22", f"{member} is not in a bloc that {leader} leads")
        if not game.ruler_of(member):
            return Refused("MG-23", permissions.too_small(game, member))
        return Refused("MG-22", f"{leader} had no power over {member} as this turn began")
    if isinstance(order.command, DeclareWar) and order.command.other == leader:
        return Refused("MG-22", f"{leader} cannot force a war on itself")
    if isinstance(order.command, Give | Cede | UnitTerms | AcceptDeal):
        return Refused(
            "MG-22", "A gift, a sale or a cession cannot be forced without the GM's allow"
        )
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


def carry_out(turn: Turn, *steps: Step) -> None:
    """Carry out the unsettled orders of each step in turn, kind by kind as the kinds are listed."""
    for step in steps:
        kinds = [kind for kind in order_kinds(turn.game.switches) if kind.step is step]
        rules: dict[object, list[OrderKind[Any]]] = {}
        for kind in kinds:
            rules.setdefault(kind.carry_out or kind.carry_out_each, []).append(kind)
        for sharing in rules.values():
            orders = turn.unsettled_orders(*(kind.command for kind in sharing))
            if sharing[0].carry_out:
                sharing[0].carry_out(turn, orders)
            elif rule := sharing[0].carry_out_each:
                for order in turn.lawful(orders, check):
                    rule(turn, order)


def check(turn: Turn, order: Order[Command]) -> None:
    """Raise Refused if the order fails the check of its kind."""
    _kind(turn, order).check(turn, order)


def spend(turn: Turn) -> None:
    """TN-02, TN-09: each nation pays for its orders in its own sequence, with "the rest" last."""
    orders = turn.open_orders(*(k.command for k in order_kinds(turn.game.switches) if k.buy))
    orders.sort(key=lambda order: (fold(order.nation), _kind(turn, order).buys_late(turn, order)))
    for rest in (False, True):
        for order in orders:
            if order.command.rest is rest and not order.ruling.skip:
                _buy(turn, order)
        carry_out(turn, Step.SHARING)


def _buy(turn: Turn, order: Order[Command]) -> None:
    """An order of a later stage pays now, and is judged then.

    A nation may have left the game since its orders were admitted, by ceding all its land.
    """
    kind, is_due = _kind(turn, order), order.command.stage is Stage.ECONOMY
    buy, refusal, game = kind.buy, bar(turn, order), turn.game
    price = (
        order.by_rule and kind.price and kind.price(game, game.nations[order.nation], order.command)
    )
    with turn.judging(order), accounts.paid_for(turn, order, price) if price else nullcontext():
        if is_due:
            if refusal:
                raise refusal
            check(turn, order)
        if buy and not refusal:
            buy(turn, order)


def _kind(turn: Turn, order: Order[Command]) -> OrderKind[Any]:
    return kind_of(turn.game.switches, order.command)
