"""AP-03: puts the autopilot's orders on Orders before the resolve, for the GM to rule on."""

from dataclasses import dataclass
from pathlib import Path

from gmtools import english
from gmtools.actions.open_book import Book, OpenBook
from gmtools.core.orders import Stage
from gmtools.core.systems import System
from gmtools.problems import InputError, Problem
from gmtools.workbook import game_over
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.sheets.rules import AUTOPILOT
from gmtools.workbook.sheets.world import Orders


@dataclass(frozen=True)
class AutopilotOrder:
    row: int
    nation: str
    order: str
    reason: str


@dataclass(frozen=True)
class Planned:
    summary: str
    orders: tuple[AutopilotOrder, ...]
    warnings: tuple[Problem, ...]
    backup: Path | None


def plan_autopilot(book: Book, *, dry_run: bool = False) -> Planned:
    """Add the rows that this turn's resolve would add. Those that are there already stay."""
    opened = OpenBook(book, to_change=not dry_run)
    loaded = GameBook(opened.host)
    game_over.stop_if_over(loaded.settings)
    if not loaded.game.switches.has(System.AUTOPILOT):
        advice = (
            f"the autopilot is off. Set {AUTOPILOT.name} to yes, in a new row if there is none."
        )
        raise InputError([Problem(loaded.settings.where(AUTOPILOT), advice)])
    rows = loaded.with_autopilot().orders.autopilot
    assert rows
    orders = tuple(
        AutopilotOrder(row.number, row[Orders.nation], row[Orders.order], row[Orders.reason])
        for row in rows.live
    )
    rows.write(is_played=False)
    if loaded.next_stage is Stage.ECONOMY:
        loaded.lay_out()
    edits = loaded.tables.edits()
    backup = opened.commit(edits, "the autopilot's orders") if edits and not dry_run else None
    summary = f"The autopilot has {english.some(len(orders), 'order')} for turn {loaded.game.turn}."
    summary += " They are on Orders, where you can rule on them." * bool(orders and not dry_run)
    return Planned(summary, orders, tuple(opened.warnings()), backup)
