"""MG-01 to MG-04: a treasury, the income that fills it, and the upgrades that raise that."""

from bisect import bisect_right
from functools import partial

from gmtools import english, limits
from gmtools.core import accounts
from gmtools.core.adjusted import Adjusted, adjust, log_in_full
from gmtools.core.events import GM_ONLY, Flow, Topic
from gmtools.core.game import Game, Nation
from gmtools.core.grammar import REST, SPEND, THE, form
from gmtools.core.money import Money, Sum, percent_of
from gmtools.core.order_kinds import OrderKind, only
from gmtools.core.orders import Order, Purchase, Status
from gmtools.core.own_state import Adjustable
from gmtools.core.publishing import INCOME
from gmtools.core.relations import Bond
from gmtools.core.senses import TO_RAISE, Sense
from gmtools.core.systems import System
from gmtools.core.turn_context import Turn, forbid
from gmtools.mechanics.satisfaction import unrest


class UpgradeEconomy(Purchase):
    """So many `times`, or as many as `budget` buys, or with neither as many as the rest buys."""

    times: int | None = 1
    budget: Sum | None = None

    needs = System.TREASURY

    @property
    def rest(self) -> bool:
        return self.times is None

    def __str__(self) -> str:
        if self.budget:
            return f"spend {self.budget} on economy"
        if self.times is None:
            return "rest on economy"
        return "upgrade economy" + (f" {self.times:,} times" if self.times > 1 else "")


ECONOMY = f"(upgrade|improve|grow|invest in) {THE} economy"
UPGRADES = "(economy|economic) (upgrade|upgrades)"


def trade_income(game: Game, nation: str) -> dict[str, Money]:
    """MG-04: from each partner, of its income before trade and unrest."""
    share = game.rules.treasury.trade_share
    return {
        p: percent_of(game.nations[p].income, share)
        for p in game.diplomacy.partners(nation, Bond.TRADE)
    }


def modified_income(game: Game, nation: Nation, forecast: bool = True) -> Adjusted:
    """MG-02, OR-11: a nation's Income with the GM's modifiers, before trade and unrest."""
    name = nation.name if nation.in_play else ""
    return adjust(game, Adjustable.INCOME, name, nation.income, forecast=forecast)


def published_income(game: Game, nation: Nation) -> Money:
    """TN-10: the same, by only what everyone knows."""
    name, known = nation.name * nation.in_play, max(0, nation.income - nation.hidden_income)
    return adjust(game, Adjustable.INCOME, name, known, forecast=True).published


def _seen_share(game: Game, partner: str) -> Money:
    """TN-10: what a partner would bring in if it had only the income that everyone knows of."""
    nation = game.nations[partner]
    return percent_of(max(0, nation.income - nation.hidden_income), game.rules.treasury.trade_share)


def pay_income(turn: Turn) -> None:
    """Deals are made after this, so each first pays on the next turn."""
    nations = turn.earners()
    incomes = [modified_income(turn.game, n, forecast=n.treasury is None) for n in nations]
    for nation, earned in zip(nations, incomes, strict=True):
        _open_books(turn, nation, earned)


def _open_books(turn: Turn, nation: Nation, earned: Adjusted) -> None:
    game, name, money = turn.game, nation.name, turn.game.money
    post = partial(accounts.post, turn, name)
    if nation.treasury is None:
        start = game.rules.treasury.starting
        post(Flow.INCOME, start, "MG-01", f"{name} starts with {money(start)}")
        return
    post(Flow.OPENING, nation.treasury, "MG-01", f"{name} has {money(nation.treasury)} in hand")
    causes = earned.as_told_to(name).after(", with ")
    post(Flow.INCOME, earned.value, "MG-02", f"{name} earns {money(earned.value)}{causes}")
    log_in_full(turn, name, earned, Topic.INDUSTRY)
    trade = trade_income(game, nation.name)
    unseen = {partner: amount - _seen_share(game, partner) for partner, amount in trade.items()}
    for partner, amount in trade.items():
        seen = amount - unseen[partner]
        post(Flow.INCOME, seen, "MG-04", f"{name} gains {money(seen)} from trade with {partner}")
    if partners := [partner for partner, amount in unseen.items() if amount]:
        secret, whose = sum(unseen.values()), english.join(partners)
        post(Flow.INCOME, secret, "MG-04", f"{name} gains {money(secret)} from causes unknown")
        story = (
            f"What {name} gains from causes unknown is its share of the secret income of {whose}"
        )
        turn.tell(Topic.INDUSTRY, "MG-04", story, name, GM_ONLY)
    unrest.cut_income(turn, nation, earned.value + sum(trade.values()))


def _check_upgrade(turn: Turn, order: Order[UpgradeEconomy]) -> int:
    """Returns how many more upgrades the nation may buy this turn."""
    game, rules, nation = turn.game, turn.game.rules.treasury, turn.game.nations[order.nation]
    room = rules.upgrades_a_turn - turn.bought(nation.name, UpgradeEconomy)
    if room <= 0:
        most = english.count(rules.upgrades_a_turn, "economy upgrade")
        forbid(order, "MG-03", f"No more than {most} can be bought in a turn", private=True)
    if order.command.budget:
        accounts.within(order.command.budget, _price(game, nation, 1), "MG-03")
    return room


def _wanted(game: Game, nation: Nation, command: UpgradeEconomy) -> int | None:
    """None is as many as the rest buys. A budget buys a free upgrade once."""
    if not command.budget:
        return command.times
    most = limits.COUNT if game.rules.treasury.upgrade_cost else 1
    return _affordable(game, nation, command.budget.amount, most)


def _upgrade_economy(turn: Turn, order: Order[UpgradeEconomy]) -> None:
    """MG-03. This turn's income is already paid, so the gain first counts on the next."""
    game, rules, nation = turn.game, turn.game.rules.treasury, turn.game.nations[order.nation]
    room, wanted = _check_upgrade(turn, order), _wanted(game, nation, order.command)
    funds, most = accounts.funds(turn, nation.name), min(wanted or room, room)
    number = wanted if wanted and order.ruling.allow else _affordable(game, nation, funds, most)
    cost, what = _price(game, nation, number), english.count(number, "economy upgrade")
    accounts.pay(turn, order, cost, "MG-03", what)
    turn.memo.bought[order.key] = number
    if turn.fails_by_ruling(order):
        return
    gain = number * rules.upgrade_gain
    nation.income += gain
    nation.hidden_income += gain if order.secret else 0
    _use_cheap_upgrades(game, nation, UpgradeEconomy(number))
    story = f"{nation.name} raises its income by {game.money(gain)}"
    turn.tell(Topic.INDUSTRY, "MG-03", story, nation.name, order.audience, reveals=INCOME)
    result = (
        f"Paid {game.money(cost)} for {what}: income is {game.money(nation.income)} from next turn"
    ) + ", before modifiers" * game.modifies(Adjustable.INCOME)
    if number >= (wanted or 0):
        turn.settle(order, Status.DONE, result)
    elif number == room:
        turn.settle(order, Status.PARTIAL, f"{result}; no more are allowed in a turn (MG-03)")
    else:
        turn.settle(order, Status.PARTIAL, f"{result}; there was no money for more (TN-04)")


def _use_cheap_upgrades(game: Game, nation: Nation, command: UpgradeEconomy) -> None:
    nation.bombed = max(0, nation.bombed - (_wanted(game, nation, command) or 0))


def _affordable(game: Game, nation: Nation, funds: Money, most: int) -> int:
    """At least one, so that a nation with too little is refused with the price."""
    return max(1, bisect_right(range(1, most + 1), funds, key=partial(_price, game, nation)))


def _price(game: Game, nation: Nation, number: int) -> Money:
    """RC-44: what bombing destroyed is rebuilt cheaply."""
    rules, rebuilt = game.rules.treasury, min(number, nation.bombed)
    rebuilding = percent_of(rules.upgrade_cost * rebuilt, rules.rebuilding)
    return rebuilding + rules.upgrade_cost * (number - rebuilt)


_TO_GROW = f"{TO_RAISE}|industrialise|industrialize"
_ECONOMY_WORDS = (
    "economy|economic|eco|econ|industrialise|industrialize|industrialisation|industrialization"
    "|industry"
)
UPGRADE_ECONOMY = OrderKind(
    UpgradeEconomy,
    senses=(
        Sense("upgrade economy[ {times} times]", _TO_GROW, _ECONOMY_WORDS, bare=True),
        Sense("spend {sum} on economy", _TO_GROW, _ECONOMY_WORDS, bare=True),
        Sense("{rest} on economy", _TO_GROW, _ECONOMY_WORDS, bare=True),
    ),
    wordings=(
        form(f"{ECONOMY} [{{times:number}} (times|x)|x {{times:number}}]", UpgradeEconomy),
        form(f"(rebuild|repair) {THE} (economy|industry)", UpgradeEconomy),
        form(f"{ECONOMY} twice", partial(UpgradeEconomy, 2)),
        form(f"[buy|build] [{{times:number}} [x]] {UPGRADES}", UpgradeEconomy),
        form(f"{UPGRADES} x {{times:number}}", UpgradeEconomy),
        form(f"{SPEND} ({THE} economy|{UPGRADES})", UpgradeEconomy),
        form(f"{REST} ({THE} economy|{UPGRADES})", partial(UpgradeEconomy, None)),
    ),
    examples={
        "upgrade economy": "Or: upgrade economy 3 times. Raises Income from next turn.",
        "rest on economy": "As many upgrades as the other orders leave money for.",
    },
    choices=only(UpgradeEconomy()),
    check=_check_upgrade,
    price=lambda game, nation, command: (
        (n := _wanted(game, nation, command)) and _price(game, nation, n)
    ),
    after_buying=_use_cheap_upgrades,
    buy=_upgrade_economy,
)
