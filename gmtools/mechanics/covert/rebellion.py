"""RC-52, RC-53, MG-13: rebellions, and what counters them."""

from collections import Counter
from dataclasses import replace

from gmtools import english
from gmtools.core.adjusted import Adjusted, adjust
from gmtools.core.events import GM_ONLY, Means, News, Topic
from gmtools.core.game import NEUTRAL, Game, Territory
from gmtools.core.grammar import REST, THE, WITH, form, incomplete
from gmtools.core.military import Domain
from gmtools.core.order_kinds import OrderKind, Step
from gmtools.core.orders import Order, Status
from gmtools.core.own_state import Adjustable
from gmtools.core.relations import Bond
from gmtools.core.senses import TO_GIVE, TO_PAY, Sense
from gmtools.core.systems import System
from gmtools.core.territory import hand_over
from gmtools.core.turn_context import Refused, Turn, forbid, grouped
from gmtools.core.units import Arm
from gmtools.mechanics.covert import detection
from gmtools.mechanics.covert.detection import (
    SPEND,
    SUM,
    CounterIntelligence,
    Funding,
    buy_steps,
    whole_steps,
)
from gmtools.mechanics.satisfaction import unrest
from gmtools.mechanics.satisfaction.propaganda_and_influence import Propaganda


class FundRebels(Funding):
    bought, secret_by_default, rolls_dice = "rebels", True, True


class Invest(Funding):
    bought, needs = "investment", System.REBELS


REBELS = "[the|a] (rebels|rebellion|revolt|insurgents|insurgency|guerrillas|uprising)"
BACK = "(fund|support|arm|aid|supply|back|feed|start|incite|stir up|foment)"


class RebelsRise(News):
    owner: str
    territory: str
    strength: int

    topic, rule, weight = Topic.COVERT, "RC-52", 45
    title = "Rebels rise {against}in {territory}"
    wording = title + ", at a strength of {strength}"

    @property
    def against(self) -> str:
        return "" if self.owner == self.territory else f"against {self.owner} "


def _check_funding(turn: Turn, order: Order[FundRebels]) -> None:
    game, land = turn.game, turn.game.territories[order.command.territory]
    if land.owner in (NEUTRAL, order.nation):
        raise Refused("RC-52", f"{land.name} is not held by another nation")
    if not any(order.nation in game.neighbours(held) for held in game.holdings()[land.owner]):
        forbid(order, "RC-52", f"{land.owner} does not border {order.nation} by land")
    detection.check_sum(turn, order, game.rules.covert.try_price, "RC-52")


def _fund(turn: Turn, order: Order[FundRebels]) -> None:
    price = turn.game.rules.covert.try_price
    turn.memo.bought[order.key], paid = buy_steps(turn, order, price, "RC-52")
    turn.settle(order, None, f"{paid}; what comes of it is seen in the expansion stage")


def _investment_price(game: Game) -> int:
    rules = game.rules.rebels
    return rules.investment_ip if game.switches.has(System.IP) else rules.investment_price


def _check_investment(turn: Turn, order: Order[Invest]) -> None:
    """With covert action, it may be against the rebels that a sponsor raises in this same turn."""
    game, land = turn.game, turn.game.territories[order.command.territory]
    if land.owner != order.nation:
        forbid(order, "RC-53", f"{order.nation} does not hold {land.name}")
    if not land.rebels and not game.switches.has(System.COVERT):
        forbid(order, "RC-53", f"Investment only wins rebels over, and {land.name} has none")
    detection.check_sum(turn, order, _investment_price(game), "RC-53")


def _invest(turn: Turn, order: Order[Invest]) -> None:
    land = turn.game.territories[order.command.territory]
    steps, paid = buy_steps(turn, order, _investment_price(turn.game), "RC-53")
    if not turn.fails_by_ruling(order):
        turn.memo.bought[order.key] = steps
        where = "at home" if land.name == order.nation else f"in {land.name}"
        story = f"{order.nation} invests {where}"
        result = f"{paid}: {steps} off the rebels there, as this turn ends"
        turn.complete(order, Topic.INDUSTRY, "RC-53", story, result)


def _try_chance(turn: Turn, sponsor: str, land: Territory) -> Adjusted:
    game, rules = turn.game, turn.game.rules.covert
    war = game.diplomacy.find(land.owner, sponsor, Bond.WAR)
    confronted = war is not None and land.owner in (war.declared_by or (war.nation,))
    base = (
        rules.rebellion
        - game.nations[land.owner].satisfaction
        + rules.sympathy * (sponsor in land.sympathy)
        + rules.watch_cut * turn.bought(land.owner, CounterIntelligence)
        + rules.confronted * confronted
    )
    return adjust(game, Adjustable.COVERT_CHANCE, sponsor, base, target=land.owner, place=land.name)


def garrison(game: Game, land: Territory) -> int:
    """The owner's ground units there, and those of whoever it lets stay.

    Armies have no place on the map, so they are shared evenly among its lands that have rebels.
    """
    if game.switches.has(System.DICE):
        restless = sum(t.owner == land.owner and t.rebels > 0 for t in game.territories.values())
        return game.nations[land.owner].forces[Arm.ARMY] // max(1, restless)
    stacks = game.military.at(land.name, Domain.GROUND)
    return sum(s.count for s in stacks if not game.diplomacy.at_war(s.nation, land.owner))


def _rise(turn: Turn, orders: list[Order[FundRebels]]) -> None:
    """The sponsors' tries come first, then the counters, and then any secession."""
    game = turn.game
    before = {land.name: land.rebels for land in game.territories.values() if land.rebels}
    funded = [order for order in orders if order.key in turn.memo.bought]
    in_turn = sorted(funded, key=lambda order: order.command.territory)
    for pool in grouped(in_turn, lambda o: (o.command.territory, *detection.terms(o))).values():
        status, result = _feed(turn, pool)
        for order in pool:
            turn.settle(order, status, result)
    invested = Counter[str]()
    for investment in turn.all_orders(Invest):
        invested[investment.command.territory] += turn.memo.bought.get(investment.key, 0)
    guards = {t.name: garrison(game, t) for t in game.territories.values() if t.rebels and t.owner}
    for name, troops in sorted(guards.items()):
        _counter(turn, land := game.territories[name], troops, invested[name])
        if land.rebels >= troops + game.rules.rebels.secession:
            _secede(turn, land)
        else:
            _report(turn, land, before.get(name, 0))


def stir_up(turn: Turn) -> None:
    """MG-13: armed turmoil. These rebels are countered, or secede, from the next turn on."""
    game, holdings = turn.game, turn.game.holdings()
    for nation in game.nations_in_play():
        added = unrest.rebels_added(nation.satisfaction, game.rules.satisfaction)
        if added and (lands := holdings[nation.name]):
            dice = turn.dice.stream("turmoil", nation.name)
            land = lands[dice.roll(len(lands)) - 1 if lands[1:] else 0]
            land.rebels += added
            _report(turn, land, land.rebels - added)


def _feed(turn: Turn, pool: list[Order[FundRebels]]) -> tuple[Status, str]:
    """TN-14: a nation's orders for one territory are one order for all that they paid."""
    game, order, ruling = turn.game, pool[0], pool[0].ruling
    land, tries = (
        game.territories[order.command.territory],
        sum(turn.memo.bought[o.key] for o in pool),
    )
    if pool[1:]:
        paid = game.money(tries * game.rules.covert.try_price)
        order = replace(order, command=FundRebels(paid, land.name))
    if ruling.skip:
        return Status.SKIPPED, "The GM ruled to skip it, once paid for (TN-06)"
    if land.owner in (NEUTRAL, order.nation):
        return Status.FAILED, f"It lapses, since {land.name} has changed hands"
    identity = detection.identity(order)
    chance, causes = _try_chance(turn, order.nation, land), ""
    needed = max(0, min(100, int(chance.value) + ruling.modifier))
    if ruling.forced is None:
        dice = turn.dice.stream("rebels", *identity, secret=True, rerolls=ruling.rerolls)
        gained = sum(dice.roll(100) <= needed for _ in range(tries))
        # The chance would tell the sponsor what the victim spends on counter-intelligence.
        story = f"Each try of {order.nation} in {land.name} needs {needed} or less on d100"
        turn.tell(Topic.COVERT, "RC-52", story + chance.after(", with "), order.nation, GM_ONLY)
        if chance.parts:  # So would their amounts, or which of them add nothing.
            causes = f", as modified by {english.join(p.name for p in chance.parts)}"
    else:
        gained = tries * ruling.forced
    land.rebels += gained
    caught = detection.caught(turn, order, land.owner, guarded=False, tries=1)
    result = f"{english.count(tries, 'try')} at rebellion in {land.name}{causes}: "
    result += f"rebel strength {gained:+}.{detection.detection_note(caught > 0)}"
    story = f"{order.nation} pays for {result}"
    turn.tell(Topic.COVERT, "RC-52", story, order.nation, (order.nation,))
    if caught:
        detection.expose(turn, order, land.owner, f"arm rebels in {land.name}")
    return Status.DONE if gained else Status.FAILED, result


def _counter(turn: Turn, land: Territory, troops: int, invested: int) -> None:
    rules = turn.game.rules.rebels
    cuts = {
        "its garrison": int(troops >= rules.garrison_times * land.rebels),
        "propaganda": rules.propaganda_cut * bool(turn.bought(land.owner, Propaganda)),
        "investment": invested,
    }
    land.rebels = max(0, land.rebels - sum(cuts.values()))
    if causes := english.join(f"{cut} by {cause}" for cause, cut in cuts.items() if cut):
        story = f"{land.owner} weakens the rebels in {land.name}: {causes}"
        turn.tell(_topic(turn.game), "RC-53", story, land.owner, (land.owner,))


def _topic(game: Game) -> Topic:
    return Topic.COVERT if game.switches.has(System.COVERT) else Topic.UNREST


def _secede(turn: Turn, land: Territory) -> None:
    owner, strength = land.owner, land.rebels
    story = f"Rebels, at a strength of {strength}, take {land.name}, which secedes from {owner}"
    hand_over(turn, land, NEUTRAL, Means.SECESSION, "RC-52", story)
    land.rebels = strength
    if turn.game.nations[owner].capital == land.name:
        advice = f"{owner} has lost its capital to rebels. Whether it is civil war is up to you"
        turn.tell(Topic.ADVICE, "RC-52", advice, owner, GM_ONLY)


def _report(turn: Turn, land: Territory, before: int) -> None:
    owner, strength, topic = land.owner, land.rebels, _topic(turn.game)
    if strength and not before:
        news = RebelsRise(nation=owner, owner=owner, territory=land.name, strength=strength)
        turn.announce(replace(news, topic=topic))
    elif strength != before:
        trend = "grows" if strength > before else "shrinks"
        change = f"{trend} from a strength of {before} to {strength}" if strength else "is put down"
        story = f"The rebellion in {land.name} {change}"
        turn.tell(topic, "RC-52", story, owner, names=(land.name,))


_TO_BACK = (
    "fund|support|arm|supply|back|funnel|channel|smuggle|bankroll|budget|incite|foment|stir"
    f"|{TO_PAY}|{TO_GIVE}"
)
_REBEL_WORDS = (
    "rebel|trouble|unrest|dissident|rebellion|revolt|insurgent|insurgency|guerrilla|uprising"
    "|partisan|resistance|separatist"
)
FUND_REBELS = OrderKind(
    FundRebels,
    senses=(
        Sense("fund rebels in {land} with {sum}", _TO_BACK, _REBEL_WORDS, bare=True),
        Sense("{rest} on rebels in {land}", _TO_BACK, _REBEL_WORDS, bare=True),
    ),
    wordings=(
        form(f"{BACK} {REBELS} in {{territory}} [{WITH}|for|:|,] {SUM}", FundRebels),
        form(f"(({SPEND}|{REST}) {REBELS} | send {SUM} to {REBELS}) in {{territory}}", FundRebels),
        incomplete(
            f"{BACK} {REBELS} in {{territory}}",
            "this names no sum. Write, say, fund rebels in {territory} with 40.",
        ),
    ),
    examples={
        "fund rebels in Bavaria with 60": (
            "In a neighbouring nation. Each 20 is a try for a point of rebel strength."
        )
    },
    choices=lambda game, nation: (
        FundRebels(game.money(game.rules.covert.try_price), name)
        for name in sorted(game.territories)
    ),
    check=_check_funding,
    price=lambda game, nation, command: whole_steps(command, game.rules.covert.try_price),
    buy=_fund,
    step=Step.COVERT,
    carry_out=_rise,
)
INVEST = OrderKind(
    Invest,
    senses=(Sense("invest {sum} in {home}", "invest|investment"),),
    wordings=(
        form(f"invest {SUM} in {{territory:held}}", Invest),
        form(f"({SPEND}|{REST}) [local] investment in {{territory}}", Invest),
        form(f"invest in {THE} {{territory:held}} [{WITH}|:|,] {SUM}", Invest),
    ),
    examples={"invest 30 in Bavaria": "Each 30, or each IP, takes a point off the rebels there."},
    choices=lambda game, nation: (
        Invest(game.money(_investment_price(game)), land.name)
        for land in game.holdings()[nation.name]
    ),
    check=_check_investment,
    price=lambda game, nation, command: whole_steps(command, _investment_price(game)),
    buy=_invest,
)
