"""CW-10, CW-12: the income from land, and shipyards."""

from collections.abc import Sequence
from functools import partial
from typing import Self

from gmtools import english
from gmtools.core import accounts
from gmtools.core.adjusted import Adjusted, adjust, log_in_full
from gmtools.core.events import EVERYONE, Flow, News, Topic
from gmtools.core.game import Awaited, Game, Nation, Pending, Progress, Territory
from gmtools.core.grammar import AT, REST, THE, TO, form
from gmtools.core.order_kinds import OrderKind, each_territory
from gmtools.core.orders import Order, Purchase
from gmtools.core.own_state import Adjustable
from gmtools.core.senses import TO_RAISE, Sense
from gmtools.core.systems import System
from gmtools.core.turn_context import Refused, Turn, forbid
from gmtools.mechanics.satisfaction import unrest
from gmtools.names import alphabetical

SHIPYARD = (
    f"({THE} (shipyard|yard|dockyard) [{AT} ({{territory}} | {THE} capital)]"
    f" | {THE} ({{territory}}|capital) (shipyard|yard))"
)
_LEVEL = "(level|lvl|lv) {level:number}"
_ENLARGE = "(upgrade|improve|expand|enlarge)"


class ShipyardOpened(News):
    territory: str

    topic, rule, merged_from = Topic.INDUSTRY, "CW-12", 2
    wording = "The larger shipyard at {territory} opens"

    def told_together(self, alike: Sequence[Self], nations: str) -> str:
        places = alphabetical(each.territory for each in alike)
        return f"Larger shipyards open at {english.join(places)}."


class UpgradeShipyard(Purchase):
    """With no territory named, the capital's. `level` is the one that the order expects."""

    territory: str | None = None
    level: int | None = None

    @property
    def is_once_only(self) -> bool:
        return self.level is not None

    def __str__(self) -> str:
        verb = "rest on" if self.last else "upgrade"
        level = f" to level {self.level}" if self.level else ""
        return f"{verb} shipyard at {self.territory or 'capital'}{level}"


def income(game: Game, nation: Nation, land: Sequence[Territory], as_known: bool = False) -> int:
    """CW-10: what the land yields, with the GM's bonus. A penalty stops at nothing."""
    rules = game.rules.yields
    yielded = sum(rules.per_wasteland if t.wasteland else rules.per_territory for t in land)
    return max(0, yielded + nation.bonus - nation.hidden_bonus * as_known) if nation.in_play else 0


def modified_income(
    game: Game, nation: Nation, land: Sequence[Territory], forecast: bool = True
) -> Adjusted:
    """OR-11: the same, with the GM's modifiers."""
    name, base = nation.name if nation.in_play else "", income(game, nation, land)
    return adjust(game, Adjustable.INCOME, name, base, forecast=forecast)


def published_income(game: Game, nation: Nation, land: Sequence[Territory]) -> int:
    """TN-10: the same, by only what everyone knows."""
    name, known = nation.name * nation.in_play, income(game, nation, land, as_known=True)
    return int(adjust(game, Adjustable.INCOME, name, known, forecast=True).published)


def pay_income(turn: Turn) -> None:
    """TN-02: all are worked out before any is paid."""
    game, holdings, nations = turn.game, turn.game.holdings(), turn.earners()
    incomes = [modified_income(game, n, holdings[n.name], forecast=False) for n in nations]
    for nation, earned in zip(nations, incomes, strict=True):
        land, amount = holdings[nation.name], earned.value
        story = f"{nation.name} draws {amount} IP from {english.some(len(land), 'territory')}"
        if waste := sum(territory.wasteland for territory in land):
            story += f" ({waste} laid waste)"
        if nation.bonus:
            story += f", with the GM's {nation.bonus:+}"
        story += earned.as_told_to(nation.name).after(", " if nation.bonus else ", with ")
        accounts.post(turn, nation.name, Flow.INCOME, amount, "CW-10", story)
        log_in_full(turn, nation.name, earned, Topic.INDUSTRY)
        unrest.cut_income(turn, nation, amount)


def _check_shipyard(turn: Turn, order: Order[UpgradeShipyard]) -> tuple[Territory, int]:
    """CW-12. Returns where the shipyard is, and the level that it would reach."""
    game, rules = turn.game, turn.game.rules.industry
    yard = game.territories.get(order.command.territory or game.nations[order.nation].capital)
    if yard is None or yard.owner != order.nation:
        raise Refused("CW-12", f"{order.nation} does not hold {yard.name if yard else 'a capital'}")
    if not yard.shipyard and not game.coasts(yard):
        forbid(order, "CW-12", f"{yard.name} has no coast, and so no shipyard")
    under_way = sum(
        (work.nation, work.subject) == (order.nation, yard.name)
        for work in game.waiting(Awaited.SHIPYARD)
    )
    level = yard.shipyard + under_way + 1
    if order.command.level not in (None, level):
        reason = f"The next level at {yard.name} is {level}, and an order buys one level"
        forbid(order, "CW-12", reason, private=True)
    if level > rules.top_shipyard:
        reason = f"The shipyard at {yard.name} cannot go above level {rules.top_shipyard}"
        reason += ", which the work under way will reach" * bool(under_way)
        forbid(order, "CW-12", reason, private=True)
    return yard, level


def _upgrade_shipyard(turn: Turn, order: Order[UpgradeShipyard]) -> None:
    game, rules, (yard, level) = turn.game, turn.game.rules.industry, _check_shipyard(turn, order)
    work = f"a level {level} shipyard at {yard.name}"
    accounts.pay(turn, order, rules.shipyard_cost, "CW-12", work)
    if turn.fails_by_ruling(order):
        return
    due = game.turn + rules.shipyard_wait
    game.pending.append(
        Pending(due, order.nation, Awaited.SHIPYARD, yard.name, secret=order.secret)
    )
    story = f"{order.nation} starts work on the shipyard at {yard.name}"
    result = f"Paid {game.money(rules.shipyard_cost)} for {work}, due on turn {due}"
    turn.complete(order, Topic.INDUSTRY, "CW-12", story, result)


def deliver_shipyards(turn: Turn) -> None:
    """CW-12. The work goes with the land, should that change hands in the meantime."""
    for work in turn.game.due(Awaited.SHIPYARD):
        yard = turn.game.territories[work.subject]
        yard.shipyard += 1
        work.progress = Progress.DONE
        audience = (yard.owner,) if work.secret else EVERYONE
        turn.announce(ShipyardOpened(nation=yard.owner, territory=yard.name, audience=audience))


_YARD_WORDS = "shipyard|yard|dockyard|ship yard|yards in|yards at|yards of"
UPGRADE_SHIPYARD = OrderKind(
    UpgradeShipyard,
    senses=(
        Sense("upgrade shipyard[ at {site}][ to level {level}]", TO_RAISE, _YARD_WORDS),
        Sense("{rest} on shipyard[ at {site}]", TO_RAISE, _YARD_WORDS),
    ),
    wordings=(
        form(f"{_ENLARGE} {SHIPYARD} [{TO} {_LEVEL}]", UpgradeShipyard),
        form(f"{_ENLARGE} {THE} shipyard {TO} {_LEVEL} {AT} {{territory}}", UpgradeShipyard),
        form(f"{_ENLARGE} {{territory}} {TO} [a] {_LEVEL} [shipyard]", UpgradeShipyard),
        form(f"(build|buy) [a] {_LEVEL} shipyard {AT} {{territory}}", UpgradeShipyard),
        form(f"shipyard upgrade [{AT} {{territory}}]", UpgradeShipyard),
        form(f"{REST} [a] {SHIPYARD}", partial(UpgradeShipyard, last=True)),
    ),
    examples={
        "upgrade shipyard at Cuba": (
            "One more level, from next turn. With no place named, at the capital."
        )
    },
    needs=System.DICE,
    choices=each_territory(UpgradeShipyard, own=True),
    check=_check_shipyard,
    price=lambda game, nation, command: game.rules.industry.shipyard_cost,
    buy=_upgrade_shipyard,
)
