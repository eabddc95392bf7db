"""OR-17: the GM's own orders reach the GM's own stats."""

import re
from decimal import Decimal

from gmtools import english
from gmtools.core.events import GM_ONLY, Audience, Topic
from gmtools.core.game import Game
from gmtools.core.order_kinds import OrderKind, Step
from gmtools.core.orders import Command, Order, Stage, Status
from gmtools.core.own_state import Of
from gmtools.core.turn_context import Refused, Turn
from gmtools.formulas import values
from gmtools.mechanics.own_rules import telling
from gmtools.mechanics.own_rules.changes import Change, Op
from gmtools.mechanics.own_rules.compiled import Cause, Formula, Name, key_of
from gmtools.mechanics.own_rules.context import Context, both
from gmtools.mechanics.own_rules.step import RuleStep

_SIGNED = r"[-+−–] ?[0-9]{1,9}(?:\.[0-9]{1,4})?"


def stats_of_nations(game: Game) -> list[Name]:
    """Those on Stats, the money among them."""
    names = game.own.rulebook.published if game.own.rulebook else ()
    return [name for name in names if name.of is Of.NATION]


def _named(game: Game, label: str) -> Name:
    return next(name for name in stats_of_nations(game) if key_of(name.label) == key_of(label))


def audience(turn: Turn, stat: str, nation: str) -> Audience:
    """Who may hear that a nation's stat has changed."""
    return Context(RuleStep(turn), nation).audience_of(_named(turn.game, stat), nation)


def room(turn: Turn, stat: str, nation: str, wanted: Decimal) -> Decimal:
    """As much of an addition as the stat's Min and Max allow.

    Refuses one that cannot be added to.
    """
    name, context = _named(turn.game, stat), Context(RuleStep(turn), nation)
    old = context.value(Formula("Stats", "", lambda context: context.read(name, nation)))
    if why := name.why_read_only() or (isinstance(old, str | bool) and "It holds no number"):
        raise Refused("OR-17", f"{name.label} cannot be changed. {why}")
    if nation in name.formula_cells:
        raise Refused("OR-17", f"{name.label} of {nation} is an Excel formula of yours")
    new = values.number(context.held(name, nation, values.add(old, wanted)))
    return max(values.add(new, -values.number(old)) * wanted, values.ZERO) / wanted


def change(turn: Turn, stat: str, nation: str, amount: Decimal, cause: Cause) -> None:
    """At once."""
    step, formula = RuleStep(turn), Formula("Orders")
    made = Change(_named(turn.game, stat), nation, Op.ADD, amount, cause, formula)
    step.make(Context(step, nation, cause), made, at_the_end=True)
    step.settle()


class StatEvent(Command):
    """Like an event that moves satisfaction, it befalls the nation in the order's Nation cell."""

    title: str
    stat: str
    amount: Decimal

    stage = Stage.EXPANSION
    from_the_gm = True

    def __str__(self) -> str:
        return (
            f"event: {self.title}, {self.stat} {'+' * (self.amount > 0)}{values.text(self.amount)}"
        )


def changes_in(text: str, game: Game) -> tuple[str, list[tuple[str, Decimal]]]:
    """An event's words without its changes to the GM's stats, and those changes."""
    found = []
    for name in sorted(stats_of_nations(game), key=lambda name: -len(name.label)):
        label = re.escape(name.label)
        effect = rf"(?:{label}:? ?(?P<after>{_SIGNED})%?|(?P<before>{_SIGNED})%? {label})"
        pattern = rf"(?i)(?: ?[,;(]| -| and|(?<!event):)+ ?{effect}(?: ?\))?(?= ?[,;.]| and |$)"
        while match := re.search(pattern, text):
            number = re.sub("[−–]", "-", match["after"] or match["before"]).replace(" ", "")
            found.append((name.label, Decimal(number)))
            text = text[: match.start()] + text[match.end() :]
    return text.removesuffix("."), found


def _befall(turn: Turn, order: Order[StatEvent]) -> None:
    event, nation = order.command, order.nation
    amount = event.amount and room(turn, event.stat, nation, event.amount)
    if not turn.fails_by_ruling(order):
        cause = Cause(event.title, order.audience, nation * order.secret)
        change(turn, event.stat, nation, amount, cause)
        effect = f"{event.stat} {'+' * (event.amount > 0)}{values.shown(event.amount)}"
        story = f"{event.title} in {nation}"
        knowers = both(order.audience, audience(turn, event.stat, nation))
        told = {order.audience: story, knowers: f"{story}: {effect}"}
        for readers, words in told.items():
            news = telling.news(
                Topic.EVENT, Cause("OR-17", readers), english.sentence(words), nation
            )
            tells = (_named(turn.game, event.stat).key,) * (readers == knowers != GM_ONLY)
            telling.announce(turn, news, discreetly=english.sentence(story), tells=tells)
        turn.settle(order, Status.DONE, effect)


STAT_EVENT = OrderKind(StatEvent, step=Step.EVENTS, carry_out_each=_befall)
