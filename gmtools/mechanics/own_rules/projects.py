"""OR-13: projects, which any nation can pay towards, and which take effect once they
are paid for.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from gmtools import english
from gmtools.core.events import EVERYONE, GM_ONLY, Audience, Topic
from gmtools.core.game import Game, Nation
from gmtools.core.grammar import REST, form
from gmtools.core.money import Money, exact
from gmtools.core.order_kinds import OrderKind
from gmtools.core.orders import Command, Order, Purchase, Status
from gmtools.core.own_state import Of
from gmtools.core.record_sheets import Cells
from gmtools.core.senses import TO_PAY, Sense
from gmtools.core.turn_context import Refused, Turn
from gmtools.formulas import values
from gmtools.formulas.values import ZERO
from gmtools.mechanics.own_rules import costs, effects, stories, telling
from gmtools.mechanics.own_rules.action_step import ActionStep
from gmtools.mechanics.own_rules.actions import paid_in
from gmtools.mechanics.own_rules.cells import RowCompiler
from gmtools.mechanics.own_rules.changes import to_places
from gmtools.mechanics.own_rules.compiled import Cause, Compiled, Formula, Name
from gmtools.mechanics.own_rules.context import Context
from gmtools.mechanics.own_rules.costs import Cost
from gmtools.mechanics.own_rules.dictionary import Dictionary
from gmtools.mechanics.own_rules.formulas import Scope
from gmtools.mechanics.own_rules.news import INVESTMENT
from gmtools.mechanics.own_rules.sheets import Funding, Project, Projects
from gmtools.mechanics.own_rules.step import RuleStep
from gmtools.mechanics.own_rules.stories import Template
from gmtools.mechanics.own_rules.trials import Effects, Trial

_VERBS = "invest|contribute|put|spend|donate|pay|commit|allocate"
_LINKS = "in|into|on|to|towards|toward|for"
NEW = re.compile(
    rf"(?i)(?:{_VERBS}) \S*[0-9]\S* ?(?P<unit>(?:\S+ ){{0,2}}?\S*?) (?:{_LINKS}) (?:the |our"
    rf" |an? )?(?P<name>[^;]{{2,80}}?)[.!]?"
)
"""An order that would pay towards a project, if there were one of that name."""


@dataclass(frozen=True, eq=False)
class ProjectRule(Compiled):
    paid_in: Name | None
    cost: Formula | None = None
    effects: Effects | None = None
    story: Template | None = None


class Invest(Purchase):
    """`unit` is the stat that the order names, if any."""

    project: str
    amount: Decimal | None = None
    unit: str = ""

    def __str__(self) -> str:
        if self.amount is None:
            return f"rest on {self.project}"
        return (
            f"invest {' '.join(filter(None, (values.shown(self.amount), self.unit)))} in"
            f" {self.project}"
        )


def read(row: Cells, project: Project, dictionary: Dictionary) -> ProjectRule:
    cells, scope = RowCompiler(row, dictionary), Scope(Of.NATION if project.nation else Of.WORLD)
    if not isinstance(paid := values.from_cell(project.paid) or ZERO, Decimal) or paid < 0:
        row.problem(Projects.paid, "this is no sum. Write it in digits, such as 3.")
    done = effects.read(cells, Projects.effects, scope)
    return ProjectRule(
        paid_in(row, Projects.paid_in, project.paid_in, dictionary),
        cells.formula(Projects.cost, scope),
        done,
        stories.story(cells, Projects.story, done.scope, public=not project.secret),
    )


def _paid(project: Project) -> Decimal:
    return values.number(values.from_cell(project.paid))


def _audience(project: Project, *others: str) -> Audience:
    return (
        tuple(dict.fromkeys(filter(None, (project.nation, *others))))
        if project.secret
        else EVERYONE
    )


def _context(step: RuleStep, project: Project) -> Context:
    cause = Cause(project.name, _audience(project), project.nation if project.secret else "")
    return Context(
        step, project.nation, cause, identity=tuple(filter(None, (project.name, project.nation)))
    )


def _cost(step: RuleStep, project: Project) -> Decimal | None:
    rule: ProjectRule = project.rule
    if not (rule.cost and rule.paid_in):
        return None
    return costs.rounded_up(_context(step, project).number(rule.cost), rule.paid_in)


def _named(game: Game, name: str) -> Project:
    found: Project = next(project for project in game.own.projects if project.name == name)
    return found


def _sum(project: Project, amount: Decimal) -> Cost:
    return Cost(project.rule.paid_in, amount, project.rule.cost or Formula(Projects.title))


def _check(turn: Turn, order: Order[Invest]) -> None:
    project, unit = _named(turn.game, order.command.project), order.command.unit
    if project.state is not Funding.UNDER_WAY:
        raise Refused(
            "OR-13",
            f"{project.name} is"
            f" {'dropped' if project.state is Funding.DROPPED else 'paid for already'}",
        )
    if (name := project.rule.paid_in) is None:
        raise Refused("OR-18", "This game has no money")
    if unit and turn.game.own.rulebook.units().get(unit) is not name:
        raise Refused("OR-13", f"{project.name} is not paid for in {unit}")


def _invest(turn: Turn, order: Order[Invest]) -> None:
    """It sees what was paid before this turn, and by its own nation since."""
    step, wanted = turn.game.own.step, order.command.amount
    project = _named(turn.game, order.command.project)
    cause = Cause(project.name, order.audience or _audience(project, order.nation), order.nation)
    context = Context(step, order.nation, cause, draft=step.drafts[order.nation])
    spare, cost = costs.spare(context, _sum(project, ZERO)), _cost(step, project)
    amount = wanted if wanted and order.ruling.allow else min(wanted or spare, spare)
    if cost is not None:
        own = sum(n for other, n in step.invested[project.name] if other.nation == order.nation)
        if (left := cost - _paid(project) - own) <= 0:
            raise Refused("OR-13", f"{project.name} is paid for already")
        amount = min(amount, left)
    if (amount := to_places(amount, project.rule.paid_in)) <= 0:
        costs.check(order, context, [_sum(project, wanted or values.ONE)], "OR-13")
        raise Refused("OR-13", f"{project.rule.paid_in.label} is paid only in whole numbers")
    costs.pay(step, context, _sum(project, amount))
    if not turn.fails_by_ruling(order):
        step.invested[project.name].append((order, amount))
        turn.settle(order, None, "Paid")


def share_out(step: ActionStep) -> None:
    """As the step ends.

    If more is paid than it costs, its own nation is first, and the others draw.
    """
    turn = step.turn
    for name, sums in sorted(step.invested.items()):
        project = _named(turn.game, name)
        cost, others = _cost(step, project), {order.nation for order, _ in sums} - {project.nation}
        left = Decimal("Infinity") if cost is None else cost - _paid(project)
        queue = sorted(others)
        if sum(amount for _, amount in sums) > left:
            secret = project.secret or any(order.secret for order, _ in sums)
            queue = turn.dice.drawn_order(others, name, secret=secret)
        for order, amount in sorted(
            sums, key=lambda each: [project.nation, *queue].index(each[0].nation)
        ):
            left -= (taken := min(amount, left))
            project.paid = values.to_cell(_paid(project) + taken)
            audience = order.audience or _audience(project, order.nation)
            if taken < amount:
                context = Context(step, order.nation, Cause(name, audience, order.nation))
                costs.give_back(step, context, _sum(project, amount - taken))
            _settle(turn, order, project, taken, audience)


def _settle(
    turn: Turn, order: Order[Command], project: Project, taken: Decimal, audience: Audience
) -> None:
    assert isinstance(order.command, Invest)
    words, wanted = _sum(project, taken).in_words(turn), order.command.amount or taken
    if taken:
        story = f"{order.nation} invests {words} in {project.name}."
        news = telling.news(Topic.PROJECT, Cause(INVESTMENT, audience), story, order.nation)
        telling.announce(turn, news, target=project.name)
    if taken and order.secret and not project.secret:
        key = PAID_IN_SECRET
        hidden = turn.game.own.secrets.get(key, {}).get(project.name)
        turn.game.own.keep_secret(
            key, project.name, taken + (hidden if isinstance(hidden, Decimal) else 0)
        )
    if taken == wanted and taken:
        turn.settle(order, Status.DONE, f"Invested {words}")
    else:
        why = "There was no more to pay with, or no more was needed (OR-13)"
        turn.settle(order, Status.PARTIAL if taken else Status.FAILED, f"Invested {words}. {why}")


def complete(step: RuleStep) -> None:
    """Announce those that are paid for. Effects that the GM fills in later are applied then."""
    turn = step.turn
    for project in sorted(turn.game.own.projects, key=lambda project: project.name):
        rule: ProjectRule = project.rule
        is_out = project.nation and not turn.game.nations[project.nation].in_play
        if project.state in (Funding.DONE, Funding.DROPPED) or is_out:
            continue
        is_new = project.state is Funding.UNDER_WAY
        if is_new and ((cost := _cost(step, project)) is None or _paid(project) < cost):
            continue
        trial = Trial(step, _context(step, project), project.name)
        project.state = Funding.DONE if rule.effects else Funding.PAID
        if rule.effects:
            rule.effects.run(trial)
        elif is_new:
            advice = (
                f"{project.name} is paid for. If it is to have Effects, fill them in on Projects"
            )
            turn.tell(Topic.ADVICE, "OR-13", advice, project.nation, GM_ONLY)
        if is_new or rule.effects:
            words = (
                f"{project.nation} completes {project.name}"
                if project.nation
                else f"{project.name} is complete"
            )
            words = words if is_new else f"{project.name} takes effect"
            news = telling.news(Topic.PROJECT, trial.context.cause, words, project.nation)
            telling.tell(trial, replace(news, headline_text=words * is_new), rule.story)


def progress(step: RuleStep, nation: str) -> Iterator[str]:
    """For a briefing: the projects under way that a nation knows of."""
    turn = step.turn
    for project in sorted(turn.game.own.projects, key=lambda project: project.name):
        is_own = project.nation == nation
        if (
            project.state is Funding.UNDER_WAY
            and project.rule.paid_in
            and (is_own or not project.secret)
        ):
            hidden = turn.game.own.secrets.get(PAID_IN_SECRET, {}).get(project.name)
            paid = _paid(project) - (hidden if isinstance(hidden, Decimal) and not is_own else 0)
            cost = None if project.rule.cost and project.rule.cost.hidden else _cost(step, project)
            goal = (
                f" of {_sum(project, cost).in_words(turn)}"
                if cost is not None
                else ", and no cost is set yet"
            )
            sofar = values.shown(paid) if cost is not None else _sum(project, paid).in_words(turn)
            whose = "" if is_own or not project.nation else f" of {project.nation}"
            yield english.sentence(f"{project.name}{whose} has {sofar}{goal}")


PAID_IN_SECRET = "Project.Paid"
"""The key among the game's secrets of what was paid towards open projects in secret."""


def _price(game: Game, nation: Nation, invest: Invest) -> Money | None:
    rule = _named(game, invest.project).rule
    name = rule and rule.paid_in
    return invest.amount and (exact(invest.amount) if name and name.is_money else 0)


_SUM = "{amount} [{unit:paid_in}]"
INVEST = OrderKind(
    Invest,
    senses=(
        Sense("invest {sum} in {project}", f"{TO_PAY}|contribute|donate", bare=True),
        Sense("{rest} on {project}", TO_PAY, bare=True),
    ),
    wordings=(
        form(f"({_VERBS}) {_SUM} ({_LINKS}) {{project}}", Invest),
        form(f"(fund|finance) {{project}} [with|:] {_SUM}", Invest),
        form(f"{REST} {{project}}", lambda project: Invest(project, last=True)),
    ),
    examples={
        "invest 3 in the Aswan Dam": "Towards any project on Projects. A new name is asked about."
    },
    choices=lambda game, nation: (
        Invest(p.name, values.ONE)
        for p in game.own.projects
        if p.nation == nation.name or not p.secret
    ),
    check=_check,
    price=_price,
    needs_money=False,
    buy=_invest,
)
