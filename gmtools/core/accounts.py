"""TN-13: all that a nation gains or parts with goes through here."""

from gmtools import english
from gmtools.core.events import Entry, Flow
from gmtools.core.money import Money, Sum, exact
from gmtools.core.orders import Command, Order
from gmtools.core.records import Account
from gmtools.core.systems import System
from gmtools.core.turn_context import Refused, Turn, forbid


def funds(turn: Turn, nation: str) -> Money:
    """What a nation has left to spend this turn."""
    account = turn.memo.accounts.get(nation)
    return exact(account.balance) if account else 0


def balance(turn: Turn, nation: str) -> int:
    """The whole part of its funds, which is all that counts when prices are whole."""
    return int(funds(turn, nation))


def post(turn: Turn, nation: str, flow: Flow, amount: Money, rule: str, story: str) -> None:
    """Enter an amount in a nation's accounts, with the line that the Economy Log shows."""
    account = turn.memo.accounts.setdefault(nation, Account())
    account.flows[flow] = account.total(flow) + amount
    turn.events.append(
        Entry(
            rule=rule,
            story=english.sentence(story),
            audience=(nation,),
            nation=nation,
            flow=flow,
            amount=amount,
            balance=exact(account.balance),
        )
    )


def check_funds(turn: Turn, order: Order[Command], cost: Money, rule: str) -> None:
    """Refuse an order that the nation cannot pay for, unless the GM has ruled `allow`."""
    left, money = funds(turn, order.nation), turn.game.money
    if cost > left:
        reason = f"It takes {money(cost)}, and {order.nation} has {money(left)} left"
        forbid(order, rule, reason, private=True)


def cover(turn: Turn, order: Order[Command], cost: Money, rule: str) -> None:
    """Check that the nation can pay. If it cannot and the order is allowed, the GM makes it up."""
    check_funds(turn, order, cost, rule)
    if (short := cost - funds(turn, order.nation)) > 0:
        story = f'The GM waives {turn.game.money(short)} of the cost of "{order.command}"'
        post(turn, order.nation, Flow.RECEIVED, short, "TN-06", story)


def pay(turn: Turn, order: Order[Command], cost: Money, rule: str, what: str) -> None:
    """Charge an order's nation for `what`, or refuse the order if it cannot pay."""
    cover(turn, order, cost, rule)
    story = f"{order.nation} spends {turn.game.money(cost)} on {what}"
    post(
        turn, order.nation, Flow.SPENT, cost, rule, story + (", in secret" if order.secret else "")
    )


def within(budget: Sum, price: Money, rule: str) -> int:
    """How many at this price an order's own budget buys. A free thing is bought once."""
    if budget.amount < price:
        raise Refused(rule, f"It takes {Sum(price, budget.currency)}, which is more than {budget}")
    return int(budget.amount // price) if price else 1


def close(turn: Turn) -> None:
    """CW-10: IP cannot be saved. MG-01: shekels can."""
    game = turn.game
    for nation in list(turn.memo.accounts):
        left = funds(turn, nation)
        if game.switches.has(System.TREASURY):
            game.nations[nation].treasury = left
            post(turn, nation, Flow.CLOSING, left, "MG-01", f"{nation} keeps {game.money(left)}")
        elif left:
            post(turn, nation, Flow.LOST, left, "CW-10", f"{nation} loses {left} unspent IP")
