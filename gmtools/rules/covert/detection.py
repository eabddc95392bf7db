"""RC-51: counter-intelligence, and being caught."""

from gmtools.model.commands import Command
from gmtools.model.commands.covert import CounterIntelligence
from gmtools.model.events import Topic
from gmtools.model.game import Government
from gmtools.model.orders import Order, Status
from gmtools.model.records import Mood
from gmtools.model.rule_values.covert import CovertRules
from gmtools.rules.covert.funding import buy_steps
from gmtools.rules.state import Turn


def keep_watch(turn: Turn, order: Order[CounterIntelligence]) -> None:
    steps, paid = buy_steps(turn, order, turn.game.rules.covert.watch_price, "RC-51")
    if not turn.fails_by_ruling(order):
        turn.memo.bought[order.key] = steps
        story = f"{order.nation} steps up its counter-intelligence"
        turn.tell(Topic.COVERT, "RC-51", story, order.nation, order.audience)
        turn.settle(order, Status.DONE, f"{paid}. It lasts for this turn")


def chance(guarded: bool, watch: int, rules: CovertRules) -> int:
    base = rules.guarded_detection if guarded else rules.detection
    return max(0, min(base + watch * rules.per_watch, rules.most_detection))


def identity(order: Order[Command]) -> tuple[str, ...]:
    """What a covert order's dice streams are named for. A repeated order has a number too."""
    names = order.nation, str(order.command)
    return (*names, str(order.repeat + 1)) if order.repeat else names


def is_caught(turn: Turn, order: Order[Command], victim: str, guarded: bool, tries: int) -> bool:
    """No one is told the chance, which would betray what the victim spends."""
    dice = turn.dice.stream(
        "detection", *identity(order), secret=True, rerolls=order.ruling.rerolls
    )
    needed = chance(guarded, turn.bought(victim, CounterIntelligence), turn.game.rules.covert)
    return not order.secret or any(dice.roll(100) <= needed for _ in range(tries))


def remark(caught: bool) -> str:
    return " The agents were detected (RC-51)." if caught else " It went undetected."


def expose(turn: Turn, order: Order[Command], victim: str, deed: str) -> None:
    culprit = turn.game.nations[order.nation]
    story = (
        f"{victim} catches agents of {culprit.name} who were sent to {deed}"
        if order.secret
        else f"{culprit.name} openly sends agents to {deed}"
    )
    turn.tell(Topic.COVERT, "RC-51", story, culprit.name)
    if culprit.government is Government.DEMOCRACY:
        cause = f"the scandal of its agents in {victim}"
        turn.memo.moods.append(Mood(culprit.name, turn.game.rules.covert.caught, cause))
