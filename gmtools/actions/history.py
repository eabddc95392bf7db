"""History: a game's sheets, and what each turn left, as pandas DataFrames."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from typing import Any

import pandas as pd

from gmtools import english
from gmtools.actions import past_turns
from gmtools.actions.open_book import Book, OpenBook
from gmtools.cells import Faulty
from gmtools.core.events import Battle, Entry, Handover, News
from gmtools.reports.privacy import Privacy
from gmtools.reports.standings import later_names, pair_rows, stats, territory_rows, world_row
from gmtools.reports.view import PUBLIC, THE_GM, PastTurn, TurnView
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.sheets import TABLES
from gmtools.workbook.sheets.rules import Settings
from gmtools.workbook.table import Table, Tables

COLUMNS = {
    "nations": ("Turn", "Nation", "Player", "Class", "Bloc", "Territories"),
    "territories": ("Turn", "Territory", "Owner"),
    "handovers": ("Turn", "Territory", "From", "To", "Means"),
    "battles": (
        *("Turn", "Place", "Theatre", "Attacker", "Defender", "Winner"),
        *("Attacker Losses", "Defender Losses", "Story"),
    ),
    "accounts": ("Turn", "Nation", "Entry", "Amount", "Story"),
    "orders": ("Turn", "Nation", "Order", "Status", "Result", "Secret"),
    "events": ("Turn", "Topic", "Nation", "Story", "Secret"),
    "world": ("Turn", "DEFCON", "Nations", "Wars", "Alliances"),
    "pairs": ("Turn", "Nation", "Other", "Stat", "Value"),
    "changes": ("Turn", "Nation", "Stat", "Change", "Cause"),
}
_NATION_COLUMNS = {"Nation", "Other", "Owner", "From", "To", "Attacker", "Defender"}


@dataclass(frozen=True)
class History:
    """`tables` holds the sheets as they are now. Each of the rest has a Turn column."""

    tables: dict[str, pd.DataFrame]
    nations: pd.DataFrame
    territories: pd.DataFrame
    handovers: pd.DataFrame
    battles: pd.DataFrame
    accounts: pd.DataFrame
    orders: pd.DataFrame
    events: pd.DataFrame
    world: pd.DataFrame
    pairs: pd.DataFrame
    changes: pd.DataFrame


def history(book: Book, *, public: bool = False) -> History:
    """All that the GM knows. With `public`, only what any player may, and so no `tables`."""
    tables = GameTables(OpenBook(book).host)
    tables.findings.stop_on_problems()
    records = [rows.unpack() for _, rows in sorted(past_turns.finished_turns(tables).items())]
    worlds = [record.snapshot for record in records if record.snapshot]
    private = past_turns.privacy(tables, *worlds) if public and worlds else Privacy()
    found: dict[str, list[dict[str, Any]]] = {name: [] for name in COLUMNS}
    for record in records:
        view = TurnView(PastTurn(record, None, private), PUBLIC if public else THE_GM)
        for nation in view.nations:
            known = {h: v for h, v in stats(nation, view.has_classes).items() if v is not None}
            who = {"Turn": view.turn, "Nation": nation.name, "Player": nation.player}
            found["nations"].append(who | {h: _plain(value) for h, value in known.items()})
        for name, values in _rows(view):
            row = map(_plain, (view.turn, *values))
            found[name].append(dict(zip(COLUMNS[name], row, strict=True)))
        found["world"][-1] |= world_row(view.date, view.stats)
        for name, rows in (("territories", territory_rows(view)), ("pairs", pair_rows(view))):
            found[name] += ({"Turn": view.turn} | row for row in rows)
    frames = {
        name: pd.DataFrame(rows or None, columns=None if rows else COLUMNS[name])
        for name, rows in found.items()
    }
    names = later_names(worlds) if worlds else {}
    for frame in frames.values():
        for column in _NATION_COLUMNS.intersection(frame.columns):
            frame[column] = frame[column].replace(names)
    return History({} if public else _sheets(tables), **frames)


def _rows(view: TurnView) -> Iterator[tuple[str, tuple[Any, ...]]]:
    yield "world", (view.defcon, len(view.nations), len(view.wars), len(view.alliances))
    for h in view.of_kind(Handover):
        yield "handovers", (h.territory, h.old_owner, h.new_owner, h.means)
    for b in view.of_kind(Battle):
        sides = english.join(b.attacker.nations), english.join(b.defender.nations)
        losses = b.attacker.losses, b.defender.losses
        yield "battles", (b.place, b.theatre, *sides, b.victor, *losses, b.story)
    for entry in view.of_kind(Entry):
        yield "accounts", (entry.nation, entry.flow, entry.flow.sign * entry.amount, entry.story)
    for nation, dossier in sorted(view.dossiers.items()):
        for o in dossier.orders:
            yield "orders", (nation, o.wording, o.status, o.result, o.secret)
        yield from (("changes", (nation, c.stat, c.change, c.cause)) for c in dossier.changes)
    for news in view.of_kind(News):
        yield "events", (news.topic, news.nation, news.story, news.audience is not None)


def _plain(value: Any) -> Any:
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, Decimal | Fraction):
        return float(value)
    return None if isinstance(value, Faulty) else value


def _sheets(tables: Tables) -> dict[str, pd.DataFrame]:
    """Not Settings, which holds the dice secret, nor what is hidden."""
    wanted = (tables[sheet] for sheet in TABLES if sheet is not Settings and not sheet.is_hidden)
    return {t.sheet.title: _frame(tables, t) for t in wanted if t.exists and t.readable}


def _frame(tables: Tables, table: Table) -> pd.DataFrame:
    """Each cell as it stands, with the GM's own columns too. Ours go by their usual names."""
    grid = table.grid or tables.host.read(table.title)
    headers = {place: str(text) for place, text in grid.filled.get(table.header_row, {}).items()}
    headers |= {place: column.name for column, place in table.positions.items()}
    below = [number for number in sorted(grid.filled) if number > table.header_row]
    numbers = below if table.is_log else [row.number for row in table.rows]
    rows = [[_plain(grid.value(number, place)) for place in sorted(headers)] for number in numbers]
    return pd.DataFrame(rows, columns=[headers[place] for place in sorted(headers)])
