"""What each nation alone is told as a turn ends, kept for its briefing."""

from collections import defaultdict
from collections.abc import Iterator

from gmtools import english
from gmtools.core import military
from gmtools.core.adjusted import Adjusted, next_turn
from gmtools.core.game import Awaited, Game, Nation, Pending, Territory
from gmtools.core.money import Money, exact
from gmtools.core.orders import Command, Order, Outcome, Status, Via
from gmtools.core.records import Dossier, OrderReport, Station
from gmtools.core.systems import System
from gmtools.core.turn_context import Turn
from gmtools.core.units import STOCKS, describe
from gmtools.core.upkeep import upkeep_of
from gmtools.mechanics.conditions.orders import SameAsLastTurn
from gmtools.mechanics.industry import deals, income_and_shipyards
from gmtools.mechanics.satisfaction import unrest
from gmtools.mechanics.treasury import income
from gmtools.names import alphabetical
from gmtools.turn import ongoing_orders

_ARRIVALS = {
    Awaited.SHIPYARD: "The larger shipyard at {subject} opens on turn {due}",
    Awaited.UPGRADE: "{subject} is ready on turn {due}",
}
_PROPOSALS = {
    Awaited.ALLIANCE: "{nation} has proposed an alliance",
    Awaited.PEACE: "{nation} has offered peace",
    Awaited.PACT: "{nation} has proposed a non-aggression pact",
    Awaited.TRADE: "{nation} has proposed trade",
    Awaited.CESSION: "{nation} has offered to cede {subject}",
    Awaited.ACCEPTANCE: "{nation} has asked for {subject}",
    Awaited.UNION: "{nation} has proposed a union",
    Awaited.OVERLORDSHIP: "{nation} has called on you to submit as its puppet",
    Awaited.SUBMISSION: "{nation} has offered to become your puppet",
    Awaited.APPLICATION: "{nation} has asked to join your bloc",
    Awaited.INVITATION: "{nation} has invited you into its bloc",
}
_NO_INCOME = ("In hand", "Canal tolls", "Upkeep")
"""How those lines of a budget begin on which no tribute is due."""


def compile_all(turn: Turn) -> dict[str, Dossier]:
    """The facts for each nation's briefing, by nation."""
    game, orders, awaited = turn.game, _orders(turn), defaultdict(list)
    tolls: dict[str, int] = defaultdict(int)
    proposed = defaultdict(list)
    for nation_name, offer in deals.reminders(game, own=True):
        proposed[nation_name].append(offer)
    for pending in game.waiting(*Awaited):
        if pending.kind in _PROPOSALS and pending.due > game.turn:
            what = pending.kind.lower() + f" ({pending.subject})" * bool(pending.subject)
            words = f"Your {'secret ' * pending.secret}{what} awaits the answer of {pending.other}"
            proposed[pending.nation].append(f"{words} until turn {pending.due}.")
        tolls[pending.nation] += pending.amount if pending.kind is Awaited.TOLL else 0
        for reader, story in _reminders(game, pending):
            awaited[reader].append(english.sentence(story))
    for reader, story in (
        *deals.reminders(game),
        *_invitations(game),
        *ongoing_orders.reminders(game),
    ):
        awaited[reader].append(english.sentence(story))
    holdings = game.holdings()
    with next_turn(game):
        budgets = {
            n.name: tuple(_budget(game, n, holdings[n.name], tolls[n.name]))
            for n in game.nations_in_play()
        }
    for puppet in (nation for nation in game.nations_in_play() if nation.overlord):
        earned = sum(sum_ for what, sum_ in budgets[puppet.name] if not what.startswith(_NO_INCOME))
        if due := game.tribute(puppet, earned):
            budgets[puppet.name] += ((f"Tribute to {puppet.overlord}", -due),)
            budgets[puppet.overlord] = (
                *budgets.get(puppet.overlord, ()),
                (f"Tribute from {puppet.name}", due),
            )
    return {
        name: Dossier(
            orders=tuple(orders[name]),
            budget=budgets.get(name, ()),
            stations=tuple(_stations(game, nation)),
            assets=tuple(_assets(game, nation, land)),
            awaited=tuple(awaited[name]),
            proposed=tuple(proposed[name]),
        )
        for name, land in holdings.items()
        if (nation := game.nations[name]).in_play or orders[name]
    }


def _orders(turn: Turn) -> dict[str, list[OrderReport]]:
    """The GM's own orders are no nation's. A result can tell what the nation has left, so a
    leader seldom learns more than the status of an order that it forced. One that was skipped or
    refused is the leader's plan, of which the member hears nothing (TN-06)."""
    reports, chosen = defaultdict(list), turn.memo.chosen
    for order in (order for order in turn.orders if order.author):
        outcome = turn.memo.outcomes.get(order.key, Outcome(None, ""))
        wording = order.wording + f" (by {order.by_rule})" * bool(order.by_rule)
        wording += " (by the autopilot)" * bool(order.reason)
        wording, again = wording + f" ({order.via})" * bool(order.via), _again(order)
        if order.forced_by:
            result = outcome.result if outcome.for_the_leader else ""
            reports[order.author].append(
                OrderReport(wording, outcome.status, result, order.secret, None, order.words, again)
            )
            if outcome.status in (Status.SKIPPED, Status.REFUSED):
                continue
            wording, again = f"{order.command} (forced by {order.forced_by})", ""
        # The orders that it gives have lines of their own.
        result = outcome.briefly[1] if outcome.briefly and order.key in chosen else outcome.result
        told = outcome.status, result, order.secret, outcome.briefly
        words = "" if order.forced_by else order.words
        reports[order.nation].append(OrderReport(wording, *told, words, again))
    return reports


def _again(order: Order[Command]) -> str | None:
    """TN-17: only what the player gave for this turn can be given again."""
    if order.via is Via.LAST_TURN:
        return order.wording
    is_its_own = not (order.via or order.by_rule or order.reason)
    return None if is_its_own and not isinstance(order.command, SameAsLastTurn) else ""


def _budget(
    game: Game, nation: Nation, land: list[Territory], tolls: int
) -> Iterator[tuple[str, Money]]:
    """As the next economy stage will work it out, unless the GM changes something first."""
    if game.switches.has(System.IP):
        earned = income_and_shipyards.modified_income(game, nation, land)
        yield from _earnings(game, nation, earned, 0)
    elif game.switches.has(System.TREASURY) and nation.treasury is None:
        yield "Starting money", game.rules.treasury.starting
    elif game.switches.has(System.TREASURY):
        yield "In hand", nation.treasury or 0
        trade = sum(income.trade_income(game, nation.name).values())
        yield from _earnings(game, nation, income.modified_income(game, nation), trade)
    upkeep = upkeep_of(game, nation.name, forecast=True)
    yield from _if_any({"Canal tolls": tolls, "Upkeep": -upkeep.base})
    yield from ((f"Upkeep: {what}", -amount) for what, amount in upkeep.foretold_to(nation.name))


def _earnings(
    game: Game, nation: Nation, earned: Adjusted, trade: Money
) -> Iterator[tuple[str, Money]]:
    yield "Income", exact(earned.base)
    yield from earned.foretold_to(nation.name)
    lost = unrest.income_lost(game, nation, earned.as_told_to(nation.name).value + trade)
    yield from _if_any({"Trade": trade, "Lost to unrest": -lost})


def _if_any(lines: dict[str, Money]) -> Iterator[tuple[str, Money]]:
    return ((what, exact(amount)) for what, amount in lines.items() if amount)


def _stations(game: Game, nation: Nation) -> Iterator[Station]:
    stocks = [english.count(nation.forces[arm], arm.noun) for arm in STOCKS if nation.forces[arm]]
    if stocks:
        yield Station("", english.join(stocks))
    by_place = defaultdict(list)
    for stack in game.military.of(nation.name):
        by_place[stack.location].append((stack.unit, stack.count))
    for place in alphabetical(by_place):
        yield Station(place, military.describe(by_place[place], game.military.catalogue))
    for fleet in game.afloat(nation.name):
        ships = describe(ship.unit for ship in fleet.ships)
        damaged = sum(1 for ship in fleet.ships if ship.damage)
        state = f", of which {damaged:,} damaged" if damaged else ""
        yield Station(fleet.zone, f"{fleet.name}: {ships}{state}")


def _assets(game: Game, nation: Nation, land: list[Territory]) -> Iterator[str]:
    if nation.upgrades:
        yield f"Upgrades: {english.join(sorted(nation.upgrades))}"
    yards = [f"{t.name} (level {t.shipyard})" for t in land if t.shipyard > 1]
    if yards and game.switches.has(System.DICE):
        yield f"Larger shipyards: {english.join(yards)}"
    tiers = {"missile": nation.missile_tier, "nuclear": nation.nuclear_tier}
    if known := [f"{track} tier {tier}" for track, tier in tiers.items() if tier]:
        yield f"Technology: {english.join(known)}"
    standing = (o for o in game.military.standing if o.in_force and o.nation == nation.name)
    if orders := sorted(f"{o.stance} ({o.place})" if o.place else o.stance for o in standing):
        yield f"Standing orders: {english.join(orders)}"
    for accord in game.diplomacy.accords(nation.name):
        yield f"You are a party to {accord}{accord.terms}"


def _invitations(game: Game) -> Iterator[tuple[str, str]]:
    for treaty in sorted(game.diplomacy.treaties, key=lambda t: (t.name, t.members)):
        for guest in set(treaty.invited) - set(treaty.members) if treaty.members else ():
            yield guest, f"You are invited to join {treaty.accord}{treaty.accord.terms}"


def _reminders(game: Game, pending: Pending) -> Iterator[tuple[str, str]]:
    """Who is reminded of something that is still to come, and in what words."""
    words = {"nation": pending.nation, "subject": pending.subject, "due": pending.due}
    if pending.kind in _ARRIVALS:
        yield pending.nation, _ARRIVALS[pending.kind].format(**words)
    elif pending.kind in _PROPOSALS and pending.due > game.turn:
        story = _PROPOSALS[pending.kind].format(**words) + ", in secret" * pending.secret
        yield pending.other, f"{story}. You have until turn {pending.due} to agree"
