"""MG-12, MG-14: propaganda at home, and influence abroad."""

from collections import Counter
from collections.abc import Iterable
from functools import partial
from itertools import islice

from gmtools.core import accounts
from gmtools.core.events import Flow, Topic
from gmtools.core.game import Game, Nation
from gmtools.core.grammar import OTHER, REST, SPEND, form, incomplete
from gmtools.core.money import Sum
from gmtools.core.order_kinds import OrderKind, Step, only
from gmtools.core.orders import Order, Purchase, Status
from gmtools.core.records import Mood
from gmtools.core.rule_values.economy import SatisfactionRules
from gmtools.core.senses import TO_GET, TO_PAY, Sense
from gmtools.core.systems import System
from gmtools.core.turn_context import Refused, Turn, forbid
from gmtools.mechanics.blocs.permissions import too_small
from gmtools.mechanics.diplomacy.treaties import check_counterpart


class Propaganda(Purchase):
    budget: Sum | None = None

    needs = System.SATISFACTION

    def __str__(self) -> str:
        if self.budget:
            return f"spend {self.budget} on propaganda"
        return "rest on propaganda" if self.last else "propaganda"


class Influence(Purchase):
    other: str
    points: int | None = None
    openly: bool = False
    budget: Sum | None = None

    needs = System.SATISFACTION

    @property
    def rest(self) -> bool:
        return self.points is None and self.budget is None

    @property
    def secret_by_default(self) -> bool:
        return not self.openly

    def __str__(self) -> str:
        if self.budget:
            return f"spend {self.budget} on influence in {self.other}"
        if self.points is None:
            return f"rest on influence in {self.other}"
        return f"influence {self.other} by {self.points}" + (" openly" if self.openly else "")


_INFLUENCE = (
    "((influence|destabilize|destabilise|undermine) | [use|exert] [foreign] influence"
    f" (in|on|against|:)) {OTHER}"
)
POINTS = "{points:number} [%|points|point]"
MOOD = "(satisfaction|satisfactory|morale)"
LOWER = "(lower|reduce|decrease|cut)"


def _propaganda_effect(satisfaction: int, rules: SatisfactionRules) -> int:
    if satisfaction >= rules.propaganda_high:
        return rules.propaganda_good
    return rules.propaganda_fair if satisfaction >= rules.propaganda_low else rules.propaganda_bad


def _propaganda_price(game: Game) -> int:
    rules = game.rules.satisfaction
    return rules.propaganda_cost if game.switches.has(System.TREASURY) else rules.propaganda_ip


def _check_propaganda(turn: Turn, order: Order[Propaganda]) -> None:
    if turn.bought(order.nation, Propaganda):
        forbid(order, "MG-12", "Propaganda works only once a turn", private=True)
    if order.command.budget:
        accounts.within(order.command.budget, _propaganda_price(turn.game), "MG-12")


def _run_propaganda(turn: Turn, order: Order[Propaganda]) -> None:
    game, rules, nation = turn.game, turn.game.rules.satisfaction, turn.game.nations[order.nation]
    cost = _propaganda_price(game)
    accounts.pay(turn, order, cost, "MG-12", "propaganda")
    if turn.fails_by_ruling(order):
        return
    turn.memo.bought[order.key] = 1
    at_the_start = turn.memo.own.satisfaction.get(nation.name, nation.satisfaction)
    points = _propaganda_effect(at_the_start, rules)
    if order.ruling.forced:
        points = max(points, rules.propaganda_fair)
    points += order.ruling.modifier
    cause = "propaganda that backfires" if points < 0 else "propaganda"
    turn.memo.moods.append(Mood(nation.name, points, cause, order.audience))
    story = f"{nation.name} runs a propaganda campaign"
    turn.tell(Topic.INDUSTRY, "MG-12", story, nation.name, order.audience)
    result = f"Paid {game.money(cost)}: satisfaction {points:+}"
    if points < 0:
        turn.settle(order, Status.FAILED, f"{result}, since it backfires (MG-12)")
    else:
        turn.settle(order, Status.DONE, result)


def _step_price(game: Game) -> int:
    rules = game.rules.satisfaction
    return rules.influence_cost if game.switches.has(System.TREASURY) else rules.influence_ip


def _wanted(game: Game, order: Order[Influence]) -> int:
    """In points; 0 for as many as the rest buys."""
    if budget := order.command.budget:
        steps = accounts.within(budget, _step_price(game), "MG-14")
        return steps * game.rules.satisfaction.influence_step
    return order.command.points or 0


def _influence_price(game: Game, nation: Nation, command: Influence) -> int | None:
    step = game.rules.satisfaction.influence_step
    return command.points and command.points // step * _step_price(game)


def _check_influence(turn: Turn, order: Order[Influence]) -> int:
    """Returns how many steps the order is to pay for."""
    game, rules, target = turn.game, turn.game.rules.satisfaction, order.command.other
    check_counterpart(turn, order.nation, target)
    if game.leader_of(order.nation) != order.nation:
        reason = f"Only a bloc's leader can use influence, and {order.nation} leads none"
        forbid(order, "MG-14", reason)
    elif game.ruler_of(order.nation) != order.nation:
        forbid(order, "MG-23", too_small(game, order.nation))
    elif game.leader_of(target) == order.nation:
        forbid(order, "MG-14", f"{target} is in the bloc that {order.nation} leads")
    price, points = _step_price(game), _wanted(game, order)
    steps = (points or rules.influence_cap) // rules.influence_step
    if not steps:
        raise Refused("MG-14", f"Influence comes in steps of {rules.influence_step} points")
    if not (order.ruling.allow and points):
        affordable = accounts.balance(turn, order.nation) // price if price else steps
        steps = max(1, min(steps, _own_room(turn, order), affordable))
    return steps


def _buy_influence(turn: Turn, order: Order[Influence]) -> None:
    """Pays for the steps. Those that rivals crowd out are paid back when all have had their say."""
    steps, what = _check_influence(turn, order), f"influence in {order.command.other}"
    accounts.pay(turn, order, steps * _step_price(turn.game), "MG-14", what)
    if not turn.fails_by_ruling(order):
        turn.memo.bought[order.key] = steps


def _own_room(turn: Turn, order: Order[Influence]) -> int:
    """The steps that a leader's earlier orders against the same target leave under the cap."""
    rules, target = turn.game.rules.satisfaction, order.command.other
    own = turn.orders_of(order.nation, Influence)
    used = _steps(turn, (o for o in own if o.command.other == target and not o.ruling.allow))
    room = rules.influence_cap // rules.influence_step - used
    if room <= 0 and not order.ruling.allow:
        raise _over_the_cap(rules)
    return room


def _steps(turn: Turn, orders: Iterable[Order[Influence]]) -> int:
    return sum(turn.memo.bought.get(order.key, 0) for order in orders)


def _over_the_cap(rules: SatisfactionRules) -> Refused:
    reason = f"No country loses more than {rules.influence_cap} to influence in a turn"
    return Refused("MG-14", reason, private=True)


def _share_out_influence(turn: Turn, orders: list[Order[Influence]]) -> None:
    """The cap is on the target, so leaders that together go over it take steps by turns."""
    paid = [order for order in turn.all_orders(Influence) if order.key in turn.memo.bought]
    for target in dict.fromkeys(o.command.other for o in orders if o.key in turn.memo.bought):
        _share_out(turn, target, [order for order in paid if order.command.other == target])


def _share_out(turn: Turn, target: str, paid: list[Order[Influence]]) -> None:
    """What the GM allows stands outside the cap."""
    rules, bought = turn.game.rules.satisfaction, turn.memo.bought
    capped = [order for order in paid if not order.ruling.allow]
    room = rules.influence_cap // rules.influence_step
    room -= _steps(turn, (order for order in capped if order.key in turn.memo.outcomes))
    wanted = Counter[str]()
    for order in capped:
        wanted[order.nation] += 0 if order.key in turn.memo.outcomes else bought[order.key]
    full, granted = wanted.total() >= room, _by_turns(turn, target, +wanted, room)
    for order in (order for order in paid if order.key not in turn.memo.outcomes):
        steps = bought[order.key]
        if not order.ruling.allow:
            steps = min(steps, granted[order.nation])
            granted[order.nation] -= steps
        _exert(turn, order, steps, full)


def _by_turns(turn: Turn, target: str, wanted: Counter[str], room: int) -> Counter[str]:
    if wanted.total() <= room:
        return wanted
    leaders = turn.dice.drawn_order(wanted, "influence", target, secret=True)
    rounds = range(max(wanted.values(), default=0))
    steps = (leader for taken in rounds for leader in leaders if taken < wanted[leader])
    return Counter(islice(steps, max(0, room)))


def _exert(turn: Turn, order: Order[Influence], steps: int, full: bool) -> None:
    game, rules, target = turn.game, turn.game.rules.satisfaction, order.command.other
    if refund := (turn.memo.bought[order.key] - steps) * _step_price(game):
        kept = game.money(refund)
        story = f"{order.nation} keeps {kept} that it could not spend on influence in {target}"
        accounts.post(turn, order.nation, Flow.SPENT, -refund, "MG-14", story)
    turn.memo.bought[order.key] = steps
    if not steps:
        turn.refuse(order, _over_the_cap(rules))
        return
    points, cause = steps * rules.influence_step, f"the influence of {order.nation}"
    turn.memo.moods.append(Mood(target, -points, cause, order.audience, order.nation))
    result = f"Paid {game.money(steps * _step_price(game))}: satisfaction in {target} -{points}"
    if points < _wanted(game, order):
        turn.settle(order, Status.PARTIAL, f"{result}; {_shortfall(game, order, points, full)}")
    else:
        turn.settle(order, Status.DONE, result)


def _shortfall(game: Game, order: Order[Influence], points: int, full: bool) -> str:
    rules = game.rules.satisfaction
    if points + rules.influence_step > _wanted(game, order):
        return f"it comes in whole steps of {rules.influence_step} (MG-14)"
    if full:
        return f"no country loses more than {rules.influence_cap} to it in a turn (MG-14)"
    return f"there was no {game.funds_noun} for more (TN-04)"


_TO_RUN = (
    "launch|spread|start|begin|conduct|hold|mount|broadcast|campaign|drive|offensive|blitz|push"
    f"|run|{TO_GET}|{TO_PAY}"
)
PROPAGANDA = OrderKind(
    Propaganda,
    senses=(
        Sense("propaganda", f"propaganda|{_TO_RUN}", "propaganda", bare=True),
        Sense("spend {sum} on propaganda", _TO_RUN, "propaganda", bare=True),
        Sense("{rest} on propaganda", _TO_RUN, "propaganda", bare=True),
    ),
    wordings=(
        form("[run|buy|use|launch|spread] [a] propaganda [campaign|upgrade]", Propaganda),
        form(f"{SPEND} propaganda", Propaganda),
        form(f"{REST} propaganda", partial(Propaganda, last=True)),
    ),
    examples={"propaganda": "Raises satisfaction, and backfires where it is already low."},
    choices=only(Propaganda()),
    check=_check_propaganda,
    price=lambda game, nation, command: _propaganda_price(game),
    buy=_run_propaganda,
)
INFLUENCE = OrderKind(
    Influence,
    senses=(
        Sense("influence {nation} by {number}", "influence|destabilise|destabilize|undermine"),
        Sense(
            "influence {nation} by {number} openly",
            "influence|destabilise|destabilize|undermine",
            "openly|publicly",
        ),
    ),
    wordings=(
        form(f"{_INFLUENCE} [by|with|:] {POINTS}", Influence),
        form(f"{LOWER} [the] {MOOD} (in|of) {OTHER} by {POINTS}", Influence),
        form(f"{LOWER} {OTHER} ['s] {MOOD} by {POINTS}", Influence),
        form(f"{SPEND} [foreign] (influence (in|on|against)|influencing) {OTHER}", Influence),
        form(
            f"(openly {_INFLUENCE} by {POINTS} | {_INFLUENCE} by {POINTS} openly)",
            partial(Influence, openly=True),
        ),
        form(f"{REST} influence [in|on] {OTHER}", Influence),
        incomplete(
            _INFLUENCE, "this does not say by how much. Write, say, influence {other} by 10."
        ),
    ),
    examples={"influence Brazil by 10": "For a bloc leader. Secret unless it ends: openly."},
    choices=lambda game, nation: (
        Influence(other, game.rules.satisfaction.influence_step) for other in sorted(game.nations)
    ),
    check=_check_influence,
    price=_influence_price,
    buy=_buy_influence,
    step=Step.SHARING,
    carry_out=_share_out_influence,
)
