"""Where the nations stand: the table, their bonds, the race to victory and the turns so far."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from gmtools import english
from gmtools.core.events import Battle, Handover, Side, Topic
from gmtools.core.game import Standing
from gmtools.core.money import Money, exact
from gmtools.core.own_state import PAIRED, WORLD, Of
from gmtools.core.publishing import NUKES
from gmtools.core.records import Goal, Race, Snapshot
from gmtools.core.relations import TREATY, Accord, Bond
from gmtools.core.turn_context import grouped
from gmtools.names import alphabetical
from gmtools.reports.digest import MANY, nation_list
from gmtools.reports.lookalikes import inert, inert_cell
from gmtools.reports.own_stats import StatView, of_subject
from gmtools.reports.privacy import Privacy
from gmtools.reports.view import PUBLIC, NationView, TurnView, nation_view, stats_seen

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
    return built_in(nation, with_class) | nation.stats


def built_in(nation: NationView, with_class: bool) -> dict[str, Any]:
    """The same without the GM's own stats."""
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
    """These nations' built-in figures, without columns that are private or nothing for all."""
    change: Counter[str] = Counter()
    for handover in view.of_kind(Handover):
        change[handover.new_owner] += 1
        change[handover.old_owner] -= 1
    rows = [built_in(nation, view.has_classes) for nation in nations]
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


def pairs_in_words(
    pairs: Sequence[tuple[str, str]], word: str, minors: Collection[str] = ()
) -> str:
    """Each pair once, under whichever of the two has more partners."""
    degree = Counter(name for pair in pairs for name in pair)
    partners = defaultdict(list)
    for pair in pairs:
        first, second = sorted(pair, key=lambda name: -degree[name])
        partners[first].append(second)
    hubs = alphabetical(partners)
    return "; ".join(f"{hub} {word} {nation_list(partners[hub], minors)}" for hub in hubs)


def relations(view: TurnView) -> Iterator[tuple[str, str]]:
    """A label and a sentence for each bloc and each kind of bond."""
    for bloc in alphabetical(view.bloc_leaders):
        leader = view.bloc_leaders[bloc]
        members = [n.name for n in view.nations if n.bloc == bloc and n.name != leader]
        rest = f", with {nation_list(members, view.minors)}" if members else ""
        yield bloc, english.sentence(f"led by {leader}{rest}")
    bound = [(nation.overlord, nation.name) for nation in view.nations if nation.overlord]
    if ruled := grouped(sorted(bound), itemgetter(0)):
        lists = (f"{english.join(p for _, p in ps)} under {lord}" for lord, ps in ruled.items())
        yield "Puppets", english.sentence("; ".join(lists))
    unequal = set(map(frozenset, bound))
    for label, pairs, word in (
        ("At war", view.wars, "against"),
        ("Allied", [pair for pair in view.alliances if frozenset(pair) not in unequal], "with"),
        ("Trading", view.trade, "with"),
    ):
        if shown := [pair for pair in pairs if word == "against" or not view.minors >= set(pair)]:
            yield (
                label,
                english.sentence(
                    pairs_in_words(shown, word, view.minors if word != "against" else ())
                ),
            )
    for secret in (False, True):
        yield from _accords([accord for accord in view.accords if accord.secret is secret], secret)


def _accords(accords: Sequence[Accord], secret: bool) -> Iterator[tuple[str, str]]:
    """TN-18."""
    mark, guaranteed = " (secret)" * secret, defaultdict(list)
    if pacts := [(a.parties[0], a.parties[1]) for a in accords if a.kind == Bond.PACT]:
        yield f"Non-aggression{mark}", english.sentence(pairs_in_words(pacts, "with"))
    for accord in (accord for accord in accords if accord.kind == Bond.GUARANTEE):
        guaranteed[accord.subject].append(accord.parties[0])
    if lines := [
        f"{name} by {english.join(guaranteed[name])}" for name in alphabetical(guaranteed)
    ]:
        yield f"Guaranteed{mark}", english.sentence("; ".join(lines))
    for treaty in (accord for accord in accords if accord.kind == TREATY):
        text = f' "{inert(treaty.text)}"' if treaty.text else ""
        members = english.sentence(nation_list(treaty.parties))
        yield inert_cell(treaty.name) + mark, members + text


def defcon_mood(view: TurnView) -> str:
    """A sentence on what the DEFCON level means, if the game has one."""
    return english.sentence(_DEFCON[view.defcon]) if view.defcon else ""


def progress(view: TurnView) -> list[str]:
    """A sentence on who leads each race to victory, unless the game is won or its stat private."""
    if view.ending or any(news.audience is None for news in view.news(Topic.VICTORY)):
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


_MUNITIONS = ("Missiles", "Nukes")
"""Some come by the hundred, and would dwarf the rest."""


@dataclass(frozen=True)
class Series:
    """One stat over the turns. `values` is by nation and then by turn."""

    key: str
    title: str
    values: dict[str, dict[int, float]]
    has_decimals: bool = False
    """Whether they matter where its values are small."""


def later_names(worlds: Iterable[Snapshot]) -> dict[str, str]:
    """The last name of each nation that was renamed, and so has its old one among its aliases."""
    *earlier, last = worlds
    gone = {n.name for world in earlier for n in world.nations} - {n.name for n in last.nations}
    return {alias: n.name for n in last.nations for alias in n.aliases if alias in gone}


def public_figures(worlds: Mapping[int, Snapshot], private: Privacy) -> dict[int, list[NationView]]:
    """The nations' public figures by turn. One that goes out has one more turn, with nothing."""
    figures: dict[int, list[NationView]] = {}
    playing: set[str] = set()
    for turn in sorted(worlds):
        nations = worlds[turn].nations
        active = {nation.name for nation in nations if nation.standing is Standing.ACTIVE}
        shown = sorted((n for n in nations if n.name in active | playing), key=lambda n: n.name)
        own = stats_seen(worlds[turn], PUBLIC, private)
        figures[turn] = [nation_view(nation, PUBLIC, private, own) for nation in shown]
        playing = active
    return figures


def all_series(figures: Mapping[int, list[NationView]], currency: str) -> list[Series]:
    """A series for each stat, but those that are private, not in play or always nothing."""
    titles = {
        "territory": "Territories held",
        "income": f"Income, in {'IP' if currency == 'IP' else 'shekels'} a turn",
        "forces": "Known forces, without missiles and nukes",
        "satisfaction": "Satisfaction",
    }
    found = [Series(key, title, {}) for key, title in titles.items()]
    for turn, nations in figures.items():
        for nation in nations:
            units = [n for kind, n in nation.forces.items() if kind not in _MUNITIONS]
            forces = sum(units) if units else None
            mood = nation.satisfaction if nation.territories else None
            values = (nation.territories, nation.income, forces, mood)
            for series, value in zip(found, values, strict=True):
                if value is not None:
                    series.values.setdefault(nation.name, {})[turn] = float(value)
    return [s for s in found if any(any(line.values()) for line in s.values.values())]


Rows = list[dict[str, Any]]


def _battle(battle: Battle) -> dict[str, str]:
    def side(role: str, of: Side) -> dict[str, str]:
        nations = english.join(of.nations) or "Neutral"
        return {role: nations, f"{role} Forces": of.forces, f"{role} Losses": of.losses}

    where = {"Place": battle.place, "Theatre": battle.theatre, "Winner": battle.victor.value}
    return where | side("Attacker", battle.attacker) | side("Defender", battle.defender)


def territory_rows(view: TurnView) -> Rows:
    """The land that has an owner, or a stat that the reader may know."""
    own = [stat for stat in view.stats if stat.of is Of.TERRITORY]
    return [
        {"Territory": land, "Owner": view.owners.get(land, "")}
        | of_subject(own, Of.TERRITORY, land)
        for land in sorted({*view.owners, *(land for stat in own for land in stat.values)})
    ]


def pair_rows(view: TurnView) -> Rows:
    """A row for each value of a stat of pairs that is not the usual one."""
    return [
        dict(
            zip(("Nation", "Other", "Stat", "Value"), (*pair.split(PAIRED), s.name, x), strict=True)
        )
        for s in view.stats
        for pair, x in (s.values.items() if s.of is Of.PAIR else ())
    ]


def world_row(date: str, own: Sequence[StatView]) -> dict[str, Any]:
    """The game's date, if it has one, and the stats of the world."""
    return ({"Date": date} if date else {}) | of_subject(own, Of.WORLD, WORLD)


def stats_sheets(
    view: TurnView, figures: Mapping[int, list[NationView]], worlds: Mapping[int, dict[str, Any]]
) -> dict[str, Rows]:
    """The rows of stats.xlsx by sheet, without empty sheets. Excel reserves the title History.

    `worlds` has each turn's `world_row`.
    """

    def row(nation: NationView) -> dict[str, Any]:
        return {"Nation": nation.name, "Player": nation.player, **stats(nation, view.has_classes)}

    bonds = {"War": view.wars, "Alliance": view.alliances, "Trade": view.trade}
    pairs = ((one, other, bond) for bond in bonds for one, other in bonds[bond])
    sheets: dict[str, Rows] = {
        "Standings": [row(nation) for nation in view.nations],
        "By Turn": [{"Turn": turn, **row(n)} for turn in figures for n in figures[turn]],
        "Territories": territory_rows(view),
        "Pairs": pair_rows(view),
        "World": [{"Turn": turn} | row for turn, row in worlds.items() if row],
        "Fleets": [
            {"Nation": f.nation, "Fleet": f.name, "Zone": f.zone, "Ships": f.ships}
            for f in view.fleets
        ],
        "Diplomacy": [{"Nation": a, "Other": b, "Relation": bond} for a, b, bond in pairs],
        "Battles": [_battle(battle) for battle in view.of_kind(Battle)],
    }
    sheets["Diplomacy"] += (
        {"Nation": n.name, "Other": n.overlord, "Relation": "Puppet of"}
        for n in view.nations
        if n.overlord
    )
    return {title: rows for title, rows in sheets.items() if rows or title == "Standings"}
