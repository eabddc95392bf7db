"""TN-13: every IP that a nation gains or parts with goes through here."""

from gmtools import english
from gmtools.model.commands import Command
from gmtools.model.events import Entry, Flow
from gmtools.model.orders import Order
from gmtools.model.records import Account
from gmtools.rules.state import Turn, forbid


def balance(turn: Turn, nation: str) -> int:
    account = turn.memo.accounts.get(nation)
    return account.balance if account else 0


def post(turn: Turn, nation: str, flow: Flow, amount: int, rule: str, story: str) -> None:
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
            balance=account.balance,
        )
    )


def cover(turn: Turn, order: Order[Command], cost: int, rule: str) -> None:
    """Refuse an order that the nation cannot pay for, unless the GM makes up the rest."""
    left = balance(turn, order.nation)
    if cost > left:
        forbid(order, rule, f"It takes {cost} IP, and {order.nation} has {left} left", private=True)
        story = f'The GM waives {cost - left} IP of the cost of "{order.command}"'
        post(turn, order.nation, Flow.RECEIVED, cost - left, "TN-06", story)


def pay(turn: Turn, order: Order[Command], cost: int, rule: str, what: str) -> None:
    cover(turn, order, cost, rule)
    story = f"{order.nation} spends {cost} IP on {what}" + (", in secret" if order.secret else "")
    post(turn, order.nation, Flow.SPENT, cost, rule, story)


def close(turn: Turn) -> None:
    """CW-10: IP cannot be saved."""
    for nation in list(turn.memo.accounts):
        if left := balance(turn, nation):
            post(turn, nation, Flow.LOST, left, "CW-10", f"{nation} loses {left} unspent IP")
