"""RC-51: paying for covert work in whole steps, counter-intelligence, and being caught."""

from typing import ClassVar

from gmtools.core import accounts
from gmtools.core.events import News, Topic
from gmtools.core.game import Government
from gmtools.core.grammar import REST, WITH, form, incomplete
from gmtools.core.money import Sum
from gmtools.core.order_kinds import OrderKind
from gmtools.core.orders import Command, Order, Purchase
from gmtools.core.records import Mood
from gmtools.core.senses import TO_GET, TO_PAY, Sense
from gmtools.core.systems import System
from gmtools.core.turn_context import Refused, Turn


class Funding(Purchase):
    """With no `amount`, it takes what is left."""

    amount: Sum | None = None
    territory: str = ""

    needs = System.COVERT
    bought: ClassVar[str]
    """What the money goes on."""

    @property
    def rest(self) -> bool:
        return self.amount is None

    @property
    def purpose(self) -> str:
        return self.bought + (f" in {self.territory}" if self.territory else "")

    def __str__(self) -> str:
        return (f"spend {self.amount}" if self.amount else "rest") + f" on {self.purpose}"


class CounterIntelligence(Funding):
    bought, secret_by_default = "counter-intelligence", True


WATCH = "(counter intelligence|counterintelligence|counter espionage|counter intel|counterintel)"
SUM = "{amount:money}"
SPEND = f"[spend|put] {SUM} (on|into|for|to)"


def check_sum(turn: Turn, order: Order[Funding], price: int, rule: str) -> None:
    """Refuse a sum that is less than the `price` of one step."""
    if order.command.amount and order.command.amount.amount < price:
        raise Refused(rule, f"It takes at least {turn.game.money(price)}")


def whole_steps(command: Funding, price: int) -> int | None:
    """The part of an order's sum that makes whole steps at this price, and so is paid."""
    return int(command.amount.amount // price) * price if command.amount else None


class AgentsCaught(News):
    victim: str
    culprit: str
    deed: str

    topic, rule, weight = Topic.COVERT, "RC-51", 58
    title = "{victim} catches agents of {culprit}"
    wording = title + " who were sent to {deed}"


def buy_steps(turn: Turn, order: Order[Funding], price: int, rule: str) -> tuple[int, str]:
    """Pay for whole steps. Returns how many, and a word on the payment."""
    command, money = order.command, turn.game.money
    offered = command.amount.amount if command.amount else accounts.funds(turn, order.nation)
    steps = max(1, int(offered // price))
    accounts.pay(turn, order, steps * price, rule, command.purpose)
    paid = f"Paid {money(steps * price)}"
    if command.amount and offered > steps * price:
        paid += f", since it goes in steps of {money(price)}"
    return steps, paid


def _keep_watch(turn: Turn, order: Order[CounterIntelligence]) -> None:
    steps, paid = buy_steps(turn, order, turn.game.rules.covert.watch_price, "RC-51")
    if not turn.fails_by_ruling(order):
        turn.memo.bought[order.key] = steps
        story = f"{order.nation} steps up its counter-intelligence"
        turn.complete(order, Topic.COVERT, "RC-51", story, f"{paid}. It lasts for this turn")


def identity(order: Order[Command]) -> tuple[str, ...]:
    """What a covert order's dice streams are named for. A repeated order has a number too."""
    names = order.nation, str(order.command)
    return (*names, str(order.repeat + 1)) if order.repeat else names


def terms(order: Order[Command]) -> tuple[object, ...]:
    """TN-14: orders for one deed are pooled if they are alike in this."""
    return order.nation, order.secret, order.ruling, order.forced_by


def caught(turn: Turn, order: Order[Command], victim: str, guarded: bool, tries: int) -> int:
    """How many are detected. No one is told the chance, which betrays the victim's spending."""
    dice = turn.dice.stream(
        "detection", *identity(order), secret=True, rerolls=order.ruling.rerolls
    )
    rules, watch = turn.game.rules.covert, turn.bought(victim, CounterIntelligence)
    base = rules.guarded_detection if guarded else rules.detection
    needed = min(base + watch * rules.per_watch, rules.most_detection)
    return sum(dice.roll(100) <= needed for _ in range(tries)) if order.secret else tries


def detection_note(caught: bool) -> str:
    return " The agents were detected (RC-51)." if caught else " It went undetected."


def expose(turn: Turn, order: Order[Command], victim: str, deed: str) -> None:
    """Tell everyone who sent the agents. A democracy pays for it, once a turn for each victim."""
    culprit = turn.game.nations[order.nation]
    name = culprit.name
    if order.secret:
        turn.announce(AgentsCaught(nation=name, victim=victim, culprit=name, deed=deed))
    else:
        story = f"{name} openly sends agents to {deed}"
        turn.tell(Topic.COVERT, "RC-51", story, name, names=(name, victim))
    if culprit.government is Government.DEMOCRACY:
        cause = f"the scandal of its agents in {victim}"
        mood = Mood(name, turn.game.rules.covert.caught, cause, about=victim)
        turn.memo.moods += [mood] * (mood not in turn.memo.moods)


_COUNTER_WORDS = (
    "counter intelligence|counterintelligence|counter espionage|counter intel|counterintel|ci"
)
COUNTER_INTELLIGENCE = OrderKind(
    CounterIntelligence,
    senses=(
        Sense(
            "spend {sum} on counter-intelligence",
            f"{TO_GET}|{TO_PAY}|budget",
            _COUNTER_WORDS,
            bare=True,
        ),
        Sense(
            "{rest} on counter-intelligence", f"{TO_GET}|{TO_PAY}|budget", _COUNTER_WORDS, bare=True
        ),
    ),
    wordings=(
        form(f"({SPEND} {WATCH} | [fund|buy] {WATCH} [:|{WITH}|for] {SUM})", CounterIntelligence),
        form(f"{REST} {WATCH}", CounterIntelligence),
        incomplete(
            f"[fund|buy] {WATCH}", "this names no sum. Write spend 20 on counter-intelligence."
        ),
    ),
    examples={
        "spend 20 on counter-intelligence": (
            "For this turn: agents are caught more often, and rebels rise less."
        )
    },
    choices=lambda game, nation: [CounterIntelligence(game.money(game.rules.covert.watch_price))],
    check=lambda turn, order: check_sum(turn, order, turn.game.rules.covert.watch_price, "RC-51"),
    price=lambda game, nation, command: whole_steps(command, game.rules.covert.watch_price),
    buy=_keep_watch,
)
