"""The stats workbook: values only, and only those that the public may know."""

import io
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

import xlsxwriter

from gmtools import english
from gmtools.cells import LAST_ROW
from gmtools.model.events import Battle, Side
from gmtools.reports.sections.standings import stats
from gmtools.reports.view import NationView, View

Rows = list[dict[str, Any]]
_MADE = datetime(2000, 1, 1)
"""So that the same turn gives the same bytes."""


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
    yield "History", [{"Turn": turn, **row(n)} for turn in figures for n in figures[turn]]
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


def stats_workbook(view: View, figures: Mapping[int, list[NationView]]) -> bytes:
    """Made from nothing, so no hidden sheet, formula or note of the GM's can come with it."""
    data = io.BytesIO()
    book = xlsxwriter.Workbook(data, {"in_memory": True})
    book.set_properties({"title": f"{view.title} turn {view.turn}".strip(), "created": _MADE})
    header = book.add_format({"bold": True, "bottom": 1})
    for title, rows in _sheets(view, figures):
        if rows or title == "Standings":
            _fill(book.add_worksheet(title), rows[1 - LAST_ROW :], header)
    book.close()
    return data.getvalue()


def _fill(sheet: Any, rows: Sequence[Mapping[str, Any]], header: Any) -> None:
    headers = dict.fromkeys(
        h for row in rows for h, value in row.items() if value not in (None, "")
    )
    for column, name in enumerate(headers):
        values = [row.get(name) for row in rows]
        widest = max(len(name) + 3, *(len(str(value)) for value in values))
        sheet.set_column(column, column, min(widest + 1, 60))
        sheet.write_string(0, column, name, header)
        for number, value in enumerate(values, 1):
            if value not in (None, ""):
                write = sheet.write_string if isinstance(value, str) else sheet.write_number
                write(number, column, value)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(rows), max(0, len(headers) - 1))
