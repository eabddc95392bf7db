"""OR-09, OR-14: the step in which nations pay for and carry out the GM's actions."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

from gmtools import english, limits
from gmtools.core.dice import Stream
from gmtools.core.events import Topic
from gmtools.core.game import Awaited
from gmtools.core.money import Money, exact
from gmtools.core.orders import Command, Order, Status
from gmtools.core.own_state import Of
from gmtools.core.turn_context import Refused, Turn, forbid
from gmtools.formulas import values
from gmtools.formulas.values import ZERO, Value
from gmtools.mechanics.own_rules import chances, costs, plain_words, telling, under_way
from gmtools.mechanics.own_rules.actions import Act
from gmtools.mechanics.own_rules.cells import turns_in
from gmtools.mechanics.own_rules.changes import whose
from gmtools.mechanics.own_rules.compiled import Cause
from gmtools.mechanics.own_rules.context import Cell, Context
from gmtools.mechanics.own_rules.costs import Cost
from gmtools.mechanics.own_rules.functions import answer_key
from gmtools.mechanics.own_rules.news import RuleNews
from gmtools.mechanics.own_rules.step import RuleStep
from gmtools.mechanics.own_rules.trials import Trial
from gmtools.mechanics.own_rules.wordings import AMOUNT, CHOSEN, NUMBER, TEXT

_FIRST = "Another nation's order for the same thing came first, by the die, so the cost comes back"


@dataclass
class Foresight:
    """What a rehearsal of the step has shown: the trials that lose a draw, and orders that cannot
    be.
    """

    lost: set[str] = field(default_factory=set)
    refused: dict[str, Refused] = field(default_factory=dict)
    draws: dict[Cell, list[str]] = field(default_factory=dict)
    """For each value, the nations in the order in which they were drawn."""


class ActionStep(RuleStep):
    def __init__(self, turn: Turn, foresight: Foresight | None = None) -> None:
        super().__init__(turn, after_spending=True)
        self.foresight = foresight or Foresight()
        self.partners: dict[str, Order[Act]] = {}
        """The other nation's order, for each that is agreed."""
        self.orders: dict[str, Order[Act]] = {}
        """The order of each trial."""
        self.invested: dict[str, list[tuple[Order[Command], Decimal]]] = defaultdict(list)
        self._used = defaultdict[tuple[str, str], Decimal](Decimal)
        self._shared: dict[frozenset[str], dict[tuple[str, bool], Stream]] = defaultdict(dict)

    def context(self, order: Order[Act], amount: Decimal | None = None) -> Context:
        act, nation, partner = order.command, order.nation, self.partners.get(order.key)
        variables: dict[str, Value] = {AMOUNT: amount or act.amount}
        variables |= {
            k: values.from_cell(x) if k.endswith((AMOUNT, NUMBER)) else x for k, x in act.given
        }
        variables |= {
            answer_key(n): values.from_cell(x) for n, x in enumerate(order.ruling.answers)
        }
        audience = order.audience
        if partner and (order.secret or partner.secret):
            audience = tuple(sorted((nation, partner.nation)))
        names = (nation, *(value for key, value in act.given if key != TEXT))
        context = Context(
            self, nation, Cause(act.action.name, audience, nation), variables, self.drafts[nation]
        )
        context.identity = act.action.name, *(sorted(names) if partner else names)
        context.orders, context.rerolls = [order, *filter(None, [partner])], order.ruling.rerolls
        if partner:  # The two roll as one.
            context.streams = self._shared[frozenset((order.key, partner.key))]
        return context

    def check_limit(self, order: Order[Act], context: Context) -> None:
        action, amount = order.command.action, context.variables[AMOUNT]
        used = self._used[order.nation, action.name] + values.number(amount or values.ONE)
        if action.limit and used > (limit := values.rounded(context.number(action.limit))):
            is_told = context.is_known_to(order.nation)
            most = f" of {values.shown(max(limit, ZERO))}" * is_told
            forbid(
                order, "OR-09", f"{action.name} is past its limit{most} for a turn", private=True
            )

    def check_needs(self, order: Order[Act], context: Context) -> None:
        act, game = order.command, self.turn.game
        for key, name in act.given:
            kind = act.action.slots[key].kind
            if kind is Of.NATION and not game.nations[name].in_play:
                raise Refused("TN-12", f"{name} is out of the game")
            if kind is Of.NATION and name == order.nation and not act.action.may_name_itself(key):
                forbid(order, "OR-09", f"{name} names itself")
            is_sea = kind is Of.TERRITORY and game.territories[name].is_sea
            if is_sea and not act.action.reaches_the_sea:
                forbid(order, "OR-09", f"{name} is a sea zone")
        if (needs := act.action.needs) and not context.holds(needs):
            reason = f"{act.action.name} is not open to {order.nation} now"
            if context.is_known_to(order.nation):
                reason = f"{act.action.name} needs {context.in_words(needs)}"
            if act.action.refusal:
                reason = act.action.refusal.fill(context).removesuffix(".")
            forbid(order, "OR-09", reason, private=True)
        if there := self.has_already(order, context):
            forbid(order, "OR-09", there, private=True)

    def has_already(self, order: Order[Act], context: Context) -> str:
        """Words that say so, if the nation may know that the action would give it nothing new."""
        action, row = order.command.action, dict(order.command.given).get(CHOSEN)
        if not (row and action.only_adds_to):
            return ""
        name, find = action.only_adds_to
        context.seen_by, context.met_a_secret = context.may_know, False
        with context.blaming(action.success.changes[0].formula):
            is_there = values.has(context.read(name, subject := find(context)), row)
        if not is_there:
            return ""
        is_own = context.nation_of(name, subject) == order.nation
        may_know = context.is_known_to(order.nation)
        is_told = may_know and (is_own or not context.met_a_secret)
        return f"{row} is already in {whose(name, subject)}" * is_told

    def _objection(
        self, order: Order[Act], amount: Decimal | None, with_needs: bool = True
    ) -> Refused | None:
        context = self.context(order, amount)
        try:
            if with_needs:
                self.check_needs(order, context)
            self.check_limit(order, context)
            costs.check(order, context, costs.of(order, context), "OR-09")
        except Refused as refusal:
            return refusal
        return None

    def _possible(self, order: Order[Act]) -> tuple[Decimal | None, Refused | None]:
        """TN-04: the largest amount that can be done, and what stands in the way of more."""
        act = order.command
        wanted = Decimal(limits.COUNT) if act.last and AMOUNT in act.action.slots else act.amount
        order = replace(order, ruling=replace(order.ruling, allow=False)) if act.last else order
        if wanted and wanted % 1 and act.action.wants_a_whole_amount:
            whole = Refused("OR-01", f"{act.action.name} takes a whole number")
            if wanted < 1 or act.action.is_agreed:
                raise whole
            most, objection = self._possible(
                replace(order, command=replace(act, amount=wanted // 1))
            )
            return most, objection or whole
        if not (objection := self._objection(order, wanted)):
            if act.last and wanted:
                raise Refused(
                    "TN-09", f"There is no end to what {act.action.name} would take: name a number"
                )
            return wanted, None
        if wanted is None or act.action.is_agreed:
            raise objection
        unit = values.ONE if wanted % 1 == 0 else Decimal("0.01")
        for with_needs in (False, True):
            counts = range(1, int(wanted / unit) + 1)
            fits = bisect_left(
                counts, True, key=lambda n: bool(self._objection(order, n * unit, with_needs))
            )
            if fits and not self._objection(order, fits * unit):
                return fits * unit, self._objection(order, (fits + 1) * unit)
            wanted = fits * unit
        raise self._objection(order, unit) if act.last else objection  # type: ignore[misc]

    def _attempt(self, order: Order[Act], key: str) -> tuple[Status, str]:
        """Pay for one time of an action, and carry it out or set it going. Raises Refused."""
        amount, objection = self._possible(order)
        act = replace(order.command, amount=amount, times=1, last=False)
        context, turn = self.context(order, amount), self.turn
        paid = [costs.pay(self, context, cost) for cost in costs.of(order, context)]
        self._used[order.nation, act.action.name] += amount or 1
        said = [f"Paid {english.join(cost.in_words(turn) for cost in paid)}"] if paid else []
        self.orders[key] = order
        if wait := turns_in(context, act.action.takes):
            due = turn.game.turn + wait
            waiting = replace(order, command=act, marked_secret=context.cause.audience is not None)
            sums = {cost.name.label: cost.amount for cost in paid}
            under_way.record(turn.game, Awaited.ACTION, waiting, due, sums)
            self.note(context)
            words = f"{order.nation} sets out to {to_do(act)}, which is due on turn {due}."
            telling.announce(turn, _news(context, words))
            status, said = Status.DONE, [*said, f"It is due on turn {due}"]
        else:
            status, result = self.finish(replace(order, command=act), context, key, paid)
            said.append(result)
        if objection and not order.command.last:
            said.append(
                f"Only {values.shown(amount)} could be done. {objection.reason} ({objection.rule})"
            )
            status = Status.PARTIAL if status is Status.DONE else status
        elif order.command.last and amount:
            said.insert(0, f"The rest came to {values.shown(amount)}")
        return status, " ".join(map(english.sentence, filter(None, said)))

    def finish(
        self, order: Order[Act], context: Context, key: str, paid: Sequence[Cost]
    ) -> tuple[Status, str]:
        """Roll for an action that is paid for, and do what comes of it."""
        act, trial = order.command, Trial(self, context, key)
        action, self.orders[key] = act.action, order
        if key in self.foresight.lost:
            for cost in paid:
                costs.give_back(self, context, cost)
            words = f"{order.nation} tries to {to_do(act)}, but another comes first."
            telling.announce(self.turn, _news(context, words))
            return Status.FAILED, f"{_FIRST} (OR-14)"
        if action.is_an_answer:
            return Status.DONE, f"Agreed with {act.target}."
        luck = chances.try_chance(trial, action.chance, order.ruling)
        if not action.takes:
            self.note(context)
        (action.success if luck.succeeds else action.failure).run(trial)
        words = plain_words.does(to_do(act)) if luck.succeeds else f"fails to {to_do(act)}"
        telling.tell(
            trial,
            replace(_news(context, f"{order.nation} {words}"), roll=luck.told, target=act.target),
            action.story if luck.succeeds else action.failure_story,
            [action.chance] if luck.told else [],
            action.is_a_headline and luck.succeeds,
        )
        verdict = f"{luck.private}: it {'succeeds' if luck.succeeds else 'fails'}" * bool(
            luck.private
        )
        changed = plain_words.changes_in_words(trial, order.nation)
        said = [verdict or "It fails" * (not luck.succeeds), changed[:1].upper() + changed[1:]]
        status = Status.DONE if luck.succeeds else Status.FAILED
        return status, " ".join(map(english.sentence, filter(None, said)))

    def _joined(self, order: Order[Act]) -> list[Order[Act]]:
        """TN-14: the order, and the nation's later ones that only add to its amount."""

        def likeness(each: Order[Act]) -> object:
            act, answers = each.command, each.ruling.answers
            return act.action, act.given, each.secret, each.forced_by, answers, bool(act.amount)

        if not order.command.amount or order.command.action.is_agreed or order.by_rule:
            return [order]
        own = self.turn.orders_of(order.nation, Act)
        return [
            o
            for o in own
            if o.key not in self.turn.memo.outcomes and likeness(o) == likeness(order)
        ]

    def carry_out(self, first: Order[Act]) -> None:
        """Raises Refused if none of it can be done."""
        if refusal := self.foresight.refused.get(first.key):
            raise refusal
        orders = self._joined(first)
        amount = sum((o.command.amount or ZERO for o in orders), ZERO) or None
        ruling = replace(
            sum((o.ruling for o in orders[1:]), first.ruling), answers=first.ruling.answers
        )
        order = (
            replace(first, command=replace(first.command, amount=amount), ruling=ruling)
            if orders[1:]
            else first
        )
        try:
            status, result = self._repeat(order)
        except Refused as refusal:
            for other in orders[1:]:
                self.turn.refuse(other, refusal)
            raise
        for each in orders:
            self.turn.settle(each, status, result)

    def _repeat(self, order: Order[Act]) -> tuple[Status, str]:
        act, results, short = order.command, list[tuple[Status, str]](), ""
        goes_on = act.last and AMOUNT not in act.action.slots
        for number in range(limits.REPEATS if goes_on else act.times):
            try:
                results.append(self._attempt(order, f"{order.key}|{number}"))
            except Refused as refusal:
                if not results:
                    raise
                short = (
                    "" if goes_on else f" No more could be done. {refusal.reason} ({refusal.rule})"
                )
                break
        statuses, told = {status for status, _ in results}, Counter(result for _, result in results)
        said = " ".join(result + f" ({n} times.)" * (n > 1) for result, n in told.items())
        is_mixed = len(statuses) > 1 or (short and Status.DONE in statuses)
        return Status.PARTIAL if is_mixed else statuses.pop(), (said + short).strip()


def to_do(act: Act) -> str:
    """A player's own text is always in quotes."""
    return plain_words.to_do(str(act), TEXT in dict(act.given) or act.last)


def _news(context: Context, words: str) -> RuleNews:
    return telling.news(Topic.ACTION, context.cause, words, context.subject)


def money_cost(step: ActionStep, order: Order[Act]) -> Money:
    """What an order takes of the game's money, as things stand."""
    found = costs.of(order, step.context(order))
    return (
        exact(sum((cost.amount for cost in found if cost.name.is_money), ZERO))
        * order.command.times
    )
