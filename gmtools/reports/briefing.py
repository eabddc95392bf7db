"""What one nation is told in private."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from gmtools import english
from gmtools.core.events import OF_NATIONS, Bid, Entry, Event, Flow, Handover, Means, News, Topic
from gmtools.core.money import Money, Sum
from gmtools.core.orders import Status
from gmtools.core.own_state import Of, StatChange
from gmtools.core.records import Dossier, OpenAction, OrderReport, Station
from gmtools.core.relations import Bond
from gmtools.formulas import values
from gmtools.mechanics.diplomacy.obligations import AccordInvoked
from gmtools.mechanics.own_rules.news import INVESTMENT, RuleNews
from gmtools.mechanics.ratio_combat.moves import ForcesOrdered
from gmtools.names import alphabetical
from gmtools.reports import own_news, players_words, stat_tables
from gmtools.reports.own_stats import in_words
from gmtools.reports.standings import ReportTable, built_in, figure
from gmtools.reports.view import PUBLIC, NationView, TurnView, without_ids

_IN_ITS_ORDERS = (Topic.REFUSAL, Topic.INDUSTRY, Topic.FLEETS)
_VERDICTS = {Status.PARTIAL: "done in part", Status.NOTE: "noted", None: "not settled"}


@dataclass(frozen=True)
class OrderView:
    """`words` are the player's own, where they are not those of `order`."""

    order: str
    status: str
    result: str
    secret: bool
    words: str
    is_talk: bool


@dataclass(frozen=True)
class Briefing:
    nation: NationView
    figures: ReportTable
    land: list[str]
    orders: list[OrderView]
    talk: list[str]
    accounts: ReportTable
    stations: tuple[Station, ...]
    assets: list[str]
    funds: str
    budget: ReportTable
    awaited: tuple[str, ...]
    proposed: tuple[str, ...]
    changes: list[str]
    territories: ReportTable
    pairs: ReportTable
    actions: ReportTable
    closed_actions: list[str]


def _order(report: OrderReport, view: TurnView) -> OrderView:
    words, status = report.wording, _VERDICTS.get(report.status, str(report.status))
    if players_words.is_a_pass(report):
        words = "pass"
    elif words == "note":
        unread = report.status is Status.SKIPPED
        words = "an order that could not be read" if unread else "a note to the GM"
    status, result = report.briefly or (status, report.result)
    result = without_ids(result)
    return OrderView(
        words[:1].upper() + words[1:],
        status,
        view.names.with_the(result),
        report.secret,
        players_words.beside(report, words),
        players_words.is_talk(report),
    )


def _accounts(entries: list[Entry], nation: str, view: TurnView) -> ReportTable:
    rows = []
    for entry in entries:
        deed = entry.story.removesuffix(".").removeprefix(f"{nation} ")
        words = view.names.with_the(deed)
        amount = entry.flow.sign * entry.amount
        if entry.flow is Flow.CLOSING:
            rows.append([words, "", figure(entry.amount)])
        else:
            rows.append([words, f"{'+' * (amount > 0)}{figure(amount)}", figure(entry.balance)])
    return ReportTable([nation, "Amount", "Balance"], rows).evened()


def _figures(view: TurnView, name: str) -> ReportTable:
    """The nation's stats, beside what the public is told of them where that differs."""
    own, public = view.nation(name), view.as_seen_by(PUBLIC).nation(name)
    true, known = built_in(own, view.has_classes), built_in(public, view.has_classes)

    def shown(value: str | Money | None) -> str:
        return "private" if value is None else value if isinstance(value, str) else figure(value)

    rows = [[h, shown(v), shown(known.get(h))] for h, v in true.items() if v]
    writers = {stat.name: stat.written for stat in view.stats if stat.of is Of.NATION}
    for stat, value in own.stats.items():
        written = writers[stat]
        nothing = False if type(value) is bool else None if isinstance(value, str | None) else 0
        told = written(public.stats[stat] or nothing) if stat in public.stats else "private"
        rows.append([stat + " (hidden)" * (told == "private"), written(value), told])
    if all(told in (truth, "private") for _, truth, told in rows):
        return ReportTable([name, "Now"], [row[:2] for row in rows])
    return ReportTable([name, "In truth", "As published"], rows)


def _grouped(stations: Sequence[Station]) -> tuple[Station, ...]:
    """Garrisons that are alike share a line."""
    places = defaultdict(list)
    for station in stations:
        places[station.forces, bool(station.place)].append(station.place)
    return tuple(
        Station(english.join(there), forces + " in each" * (len(there) > 1))
        for (forces, _), there in places.items()
    )


def _changes(changes: Sequence[StatChange]) -> list[str]:
    """A line for each stat: `Stability: +1 (each turn), -3 (Riot).`"""
    by_stat: dict[str, Counter[str]] = defaultdict(Counter)
    for change in changes:
        words = change.change
        if (amount := values.numeral(words)) is not None and not words.endswith("%"):
            words = "+" * (amount > 0) + in_words(values.to_cell(amount))
        by_stat[change.stat][f"{words} ({change.cause}"] += 1
    return [
        f"{stat}: {', '.join(x + f', {n} times' * (n > 1) + ')' for x, n in told.items())}."
        for stat, told in by_stat.items()
    ]


def _actions(actions: Sequence[OpenAction]) -> ReportTable:
    rows = [[each.wording, each.cost or "free"] for each in actions if each.is_open]
    return ReportTable(["Write", "Cost"], rows)


def _briefing(view: TurnView, name: str, dossier: Dossier, entries: list[Entry]) -> Briefing:
    funds = max(0, sum(amount for _, amount in dossier.budget))
    lines = dossier.budget if len(dossier.budget) > 1 else ()
    return Briefing(
        nation=view.nation(name),
        figures=_figures(view, name),
        land=alphabetical(land for land, owner in view.owners.items() if owner == name),
        orders=[_order(report, view) for report in dossier.orders],
        talk=players_words.talk(view, name),
        accounts=_accounts(entries, name, view),
        stations=_grouped(dossier.stations),
        assets=[english.sentence(asset) for asset in dossier.assets],
        funds=str(Sum(funds, view.currency)) if dossier.budget else "",
        budget=ReportTable(
            ["From", "Amount"], [[what, figure(amount)] for what, amount in lines]
        ).evened(),
        awaited=tuple(view.told(dossier.awaited)),
        proposed=tuple(view.told(dossier.proposed)),
        changes=_changes(dossier.changes),
        territories=stat_tables.of_territories(view, name),
        pairs=stat_tables.of_pairs(view, name),
        actions=_actions(dossier.actions),
        closed_actions=[each.wording for each in dossier.actions if not each.is_open],
    )


def briefings(view: TurnView) -> list[Briefing]:
    """The briefings that the reader may see: all, its own, or none."""
    entries = defaultdict(list)
    for entry in (event for event in view.private_events if isinstance(event, Entry)):
        entries[entry.nation].append(entry)
    names = alphabetical(view.dossiers)
    return [_briefing(view, name, view.dossiers[name], entries[name]) for name in names]


def calls_to_arms(view: TurnView) -> list[str]:
    """AP-06: a sentence for each ally of the reader's on which war was made in this turn."""
    attackers = defaultdict(list)
    for call in () if view.ending else view.of_kind(AccordInvoked):
        if call.accord.kind == Bond.ALLIANCE and view.reader.nation in call.called:
            attackers[call.victim].append(call.nation)
    return [
        f"Your ally {victim} is attacked by {english.join(english.shortened(names, 5))}, and looks"
        " to you for help."
        for victim, names in sorted(attackers.items())
    ]


def secrets(view: TurnView) -> list[str]:
    """What the reader knows and the public does not, besides accounts and refused orders."""
    unknown = (e for e in view.private_events if not isinstance(e, Entry))
    nation = view.reader.nation or ""
    unknown = (e for e in unknown if not _is_its_own_deed(e, nation, only_plain=True))
    return [e.story for e in unknown if not (isinstance(e, News) and e.topic is Topic.REFUSAL)]


def _is_its_own_deed(event: Event, nation: str, only_plain: bool = False) -> bool:
    """An action or an investment. A GM's Story may say more than the order's result does."""
    if not isinstance(event, RuleNews) or event.nation != nation:
        return False
    is_an_order = event.topic is Topic.ACTION or event.rule == INVESTMENT
    return is_an_order and (event.is_plain or not only_plain)


def _is_in_its_orders(event: Event, nation: str) -> bool:
    if _is_its_own_deed(event, nation):
        return True
    if isinstance(event, News):
        is_routine = event.topic in _IN_ITS_ORDERS or isinstance(event, ForcesOrdered)
        is_routine |= event.topic is Topic.DIPLOMACY and event.rule == "TN-08"  # A gift.
        return is_routine and event.nation == nation
    means = event.means if isinstance(event, Bid | Handover) else None
    return means is Means.OFFER or (means is Means.INVASION and isinstance(event, Handover))


def mentions(view: TurnView) -> list[str]:
    """The public news of the reader's nation, but for what its own orders already say."""
    nation = view.reader.nation
    if not nation:
        return []
    results = " ".join(without_ids(order.result) for order in view.dossiers[nation].orders)

    in_stories = own_news.told_handovers(view)

    def is_new(event: Event) -> bool:
        if isinstance(event, Handover) and (event in in_stories or event.means in OF_NATIONS):
            return False
        if isinstance(event, Handover) and event.means in (Means.RULING, Means.DISBANDING):
            event = replace(event, old_owner="")  # Its story does not say who had the land.
        is_known = _is_in_its_orders(event, nation) or event.story in results
        return not is_known and event.concerns(nation)

    return [event.story for event in view.public_events_naming(nation) if is_new(event)]
