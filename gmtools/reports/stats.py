"""The sheets of stats.xlsx: values only, and only those that the public may know."""

from collections.abc import Iterator, Mapping
from typing import Any

from gmtools import english
from gmtools.core.events import Battle, Side
from gmtools.reports.sections.standings import stats
from gmtools.reports.view import NationView, View

Rows = list[dict[str, Any]]


def _battle(battle: Battle) -> dict[str, str]:
    def side(role: str, of: Side) -> dict[str, str]:
        nations = english.join(of.nations) or "Neutral"
        return {role: nations, f"{role} Forces": of.forces, f"{role} Losses": of.losses}

    where = {"Place": battle.place, "Theatre": battle.theatre, "Winner": battle.victor.value}
    return where | side("Attacker", battle.attacker) | side("Defender", battle.defender)


def _sheets(view: View, figures: Mapping[int, list[NationView]]) -> Iterator[tuple[str, Rows]]:
    def row(nation: NationView) -> dict[str, Any]:
        return {"Nation": nation.name, "Player": nation.player, **stats(nation, view.has_classes)}

    bonds = {"War": view.wars, "Alliance": view.alliances, "Trade": view.trade}
    yield "Standings", [row(nation) for nation in view.nations]
    yield "By Turn", [{"Turn": turn, **row(n)} for turn in figures for n in figures[turn]]
    yield "Territories", [{"Territory": t, "Owner": view.owners[t]} for t in sorted(view.owners)]
    yield (
        "Fleets",
        [
            {"Nation": f.nation, "Fleet": f.name, "Zone": f.zone, "Ships": f.ships}
            for f in view.fleets
        ],
    )
    yield (
        "Diplomacy",
        [
            {"Nation": one, "Other": other, "Relation": bond}
            for bond, pairs in bonds.items()
            for one, other in pairs
        ],
    )
    yield "Battles", [_battle(battle) for battle in view.of_kind(Battle)]


def stats_sheets(view: View, figures: Mapping[int, list[NationView]]) -> dict[str, Rows]:
    """The rows of stats.xlsx by sheet, without empty sheets. Excel reserves the title History."""
    return {title: rows for title, rows in _sheets(view, figures) if rows or title == "Standings"}
