"""What is bought in whole steps: counter-intelligence, tries at rebellion and investment."""

from gmtools.model.commands.covert import Funding
from gmtools.model.orders import Order
from gmtools.rules import accounts
from gmtools.rules.state import Refused, Turn


def buy_steps(turn: Turn, order: Order[Funding], price: int, rule: str) -> tuple[int, str]:
    """The steps paid for, and a word on the payment. What makes no whole step is kept."""
    command, money = order.command, turn.game.money
    offered = command.amount.amount if command.amount else accounts.funds(turn, order.nation)
    steps = int(offered // price)
    if not steps and command.amount:
        raise Refused(rule, f"It takes at least {money(price)}")
    steps = max(1, steps)
    accounts.pay(turn, order, steps * price, rule, command.purpose)
    paid = f"Paid {money(steps * price)}"
    if command.amount and offered > steps * price:
        paid += f", since it goes in steps of {money(price)}"
    return steps, paid
