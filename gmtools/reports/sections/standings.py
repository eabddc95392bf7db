"""Where the nations stand: the table, their wars and treaties, and the race to victory."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from gmtools import english
from gmtools.core.events import Handover, Topic
from gmtools.core.money import Money, exact
from gmtools.core.publishing import NUKES
from gmtools.core.records import Goal, Race
from gmtools.names import alphabetical
from gmtools.reports.sections.digest import MANY, nation_list
from gmtools.reports.view import NationView, TurnView

_DEFCON = {
    5: "Tension is low",
    4: "The great powers are wary",
    3: "Tension is high",
    2: "Nuclear war is one step away",
    1: "Nuclear weapons may be fired",
}


@dataclass(frozen=True)
class ReportTable:
    """The headers and rows of a table, all as text."""

    headers: list[str]
    rows: list[list[str]]

    def evened(self) -> "ReportTable":
        """Where one sum in a column has decimals, all do."""
        columns = [list(column) for column in zip(*self.rows, strict=True)]
        for column in columns[1:]:
            if any(re.fullmatch(r"[-+]?[\d,]+\.\d\d", cell) for cell in column):
                column[:] = (re.sub(r"^[-+]?[\d,]+$", r"\g<0>.00", cell) for cell in column)
        return ReportTable(self.headers, [list(row) for row in zip(*columns, strict=True)])


def figure(number: Money) -> str:
    """A number as the tables show it: `1,200.50`."""
    return f"{exact(number):,}"


def stats(nation: NationView, with_class: bool) -> dict[str, Any]:
    """A nation's figures by heading. None or "" is one that the reader may not know."""
    return {
        "Class": nation.power if with_class else "",
        "Bloc": nation.bloc,
        "Territories": nation.territories,
        "Income": nation.income,
        "Treasury": nation.treasury,
        "Satisfaction": nation.satisfaction,
        **nation.forces,
    }


def table(view: TurnView, nations: Sequence[NationView]) -> ReportTable:
    """The standings of these nations, without columns that are private or nothing for all."""
    change: Counter[str] = Counter()
    for handover in view.of_kind(Handover):
        change[handover.new_owner] += 1
        change[handover.old_owner] -= 1
    rows = [stats(nation, view.has_classes) for nation in nations]
    headers = [
        header
        for header in (rows[0] if rows else ())
        if any(row.get(header) for row in rows) and all(row.get(header) is not None for row in rows)
    ]
    headers.sort(key=lambda header: header in ("Class", "Bloc"))  # A phone then shows figures.
    if "Territories" in headers and any(change[nation.name] for nation in nations):
        headers.insert(headers.index("Territories") + 1, "Change")
    for nation, row in zip(nations, rows, strict=True):
        row.update({h: figure(n) for h, n in row.items() if not isinstance(n, str | None)})
        row["Change"] = f"{change[nation.name]:+}" if change[nation.name] else "–"
    cells = [[n.name, *(row[h] for h in headers)] for n, row in zip(nations, rows, strict=True)]
    return ReportTable(["Nation", *headers], cells).evened()


def fleets(view: TurnView) -> ReportTable:
    """The players' fleets. One that is only a nation's ships in a zone needs no name."""
    rows = [[f.nation, f.name, f.zone, f.ships] for f in view.fleets if f.nation not in view.minors]
    if all(name == f"{zone} Fleet" for _, name, zone, _ in rows):
        return ReportTable(["Nation", "Zone", "Ships"], [[row[0], *row[2:]] for row in rows])
    return ReportTable(["Nation", "Fleet", "Zone", "Ships"], rows)


def _pairs(pairs: Sequence[tuple[str, str]], word: str) -> str:
    """Each pair once, under whichever of the two has more partners."""
    degree = Counter(name for pair in pairs for name in pair)
    partners = defaultdict(list)
    for pair in pairs:
        first, second = sorted(pair, key=lambda name: -degree[name])
        partners[first].append(second)
    hubs = alphabetical(partners)
    return "; ".join(f"{hub} {word} {english.join(alphabetical(partners[hub]))}" for hub in hubs)


def relations(view: TurnView) -> Iterator[tuple[str, str]]:
    """A label and a sentence for each bloc and each kind of bond."""
    for bloc in alphabetical(view.bloc_leaders):
        leader = view.bloc_leaders[bloc]
        members = [n.name for n in view.nations if n.bloc == bloc and n.name != leader]
        rest = f", with {nation_list(members, view.minors)}" if members else ""
        yield bloc, english.sentence(f"led by {leader}{rest}")
    for label, pairs, word in (
        ("At war", view.wars, "against"),
        ("Allied", view.alliances, "with"),
        ("Trading", view.trade, "with"),
    ):
        if shown := [pair for pair in pairs if word == "against" or not view.minors >= set(pair)]:
            yield label, english.sentence(_pairs(shown, word))


def defcon_mood(view: TurnView) -> str:
    """A sentence on what the DEFCON level means, if the game has one."""
    return english.sentence(_DEFCON[view.defcon]) if view.defcon else ""


def progress(view: TurnView) -> list[str]:
    """A sentence on who leads each race to victory, unless the game is won or its stat private."""
    if any(news.audience is None for news in view.news(Topic.VICTORY)):
        return []
    hidden = {Goal.ARSENAL: view.private.income, Goal.OBLITERATION: view.private.hides(NUKES)}
    return [
        f"{race.goal}: {_how_near(race, view)}."
        for race in view.races
        if view.reader.gm or not hidden.get(race.goal)
    ]


def _how_near(race: Race, view: TurnView) -> str:
    names, one = race.nations, len(race.nations) == 1
    who = english.join(names) if len(names) < MANY else english.count(len(names), "nation")
    if race.goal is Goal.REVOLUTION:
        allied = any(name in pair for pair in view.alliances for name in names)
        holds = f"{'holds' if one else 'each hold'}{', with allies,' if allied else ''}"
        return f"{who} {holds} {race.score:,} of the world's {race.needed:,} territories"
    lead = f"{race.score:,} IP a turn" if race.goal is Goal.ARSENAL else f"{race.score:,}"
    unit = "" if race.goal is Goal.ARSENAL else " in nukes"
    leads = "leads its nearest rival" if one else "each lead their nearest rival"
    return f"{who} {leads}{unit} by {lead}, where {race.needed:,} would be enough"
