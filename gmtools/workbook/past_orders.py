"""What the GM has changed on Orders in turns that are resolved already."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from gmtools.core.orders import Stage, Status
from gmtools.core.records import StageRecord
from gmtools.names import fold
from gmtools.problems import Problem
from gmtools.workbook import archive
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.history.prints import digest, text_of
from gmtools.workbook.row import Row
from gmtools.workbook.schema import Column
from gmtools.workbook.sheets.logs import Archive
from gmtools.workbook.sheets.world import Orders
from gmtools.workbook.table import Table

UNTOLD = (Status.SKIPPED, Status.REFUSED, Status.NOTE)
"""The public hears nothing of an order that ends so."""


def by_turn(orders: Table, blank_turn: int) -> dict[int, list[Row]]:
    turns: dict[int, list[Row]] = {}
    for row in orders.rows:
        turn = text_of(row.current(Orders.turn)) or str(blank_turn)
        if turn.isdecimal() and row.saved(Orders.order) is not None:
            turns.setdefault(int(turn), []).append(row)
    return turns


def order_digest(row: Row) -> int:
    return digest([row.current(Orders.nation), row.current(Orders.order)])


def turn_digest(rows: Iterable[Row]) -> int:
    """Of what the GM would mend. It is the same however the rows are sorted."""
    columns: tuple[Column[Any], ...] = Orders.order, Orders.secret, Orders.ruling
    return digest(map(str, sorted(digest(row.current(c) for c in columns) for row in rows)))


def first_mended_turn(tables: GameTables, blank_turn: int) -> int | None:
    """The earliest resolved turn whose orders are not as they were played."""
    rows, seen = by_turn(tables[Orders], blank_turn), set[int]()
    mended = [turn for turn, _ in _late_secrets(tables, blank_turn)]
    for entry in tables.journal.entries():
        # A turn whose rows have all been cleared away is not one to play again.
        is_known = entry.turn not in seen and entry.orders is not None and entry.turn in rows
        if is_known and entry.orders != turn_digest(rows[entry.turn]):
            mended.append(entry.turn)
        seen.add(entry.turn)
    return min(mended, default=None)


def is_marked_secret(row: Row) -> bool:
    ticked = fold(text_of(row.current(Orders.secret))) not in (
        "",
        "no",
        "n",
        "false",
        "0",
        "public",
    )
    return ticked or "secret" in text_of(row.current(Orders.order)).casefold()


def late_secrets(tables: GameTables, blank_turn: int, up_to: int | None = None) -> list[Problem]:
    """TN-10: orders that were carried out in the open, and have since been marked secret."""
    return [
        Problem(
            row.where(Orders.secret),
            f"this order is marked secret, but turn {turn} was resolved with it in the open. Press"
            f" Correct, or run gmtools correct --turn {turn}, to play it again as a secret. Or"
            " take the mark off.",
        )
        for turn, row in _late_secrets(tables, blank_turn)
        if up_to is None or turn <= up_to
    ]


def _late_secrets(tables: GameTables, blank_turn: int) -> Iterator[tuple[int, Row]]:
    """A turn's record is unpacked only if its marks are not those that it was played with."""
    table, marks = tables.open(Archive, whole=False), tables.journal.notes.secret_marks
    last = archive.last_stage(table)
    turns = by_turn(tables[Orders], blank_turn) if last else {}
    doubted = {
        turn: rows
        for turn, rows in turns.items()
        if last and turn <= last[0] and marks_digest(rows) not in (0, marks.get(str(turn)))
    }
    if not last or not doubted:
        return
    begun = (
        [(last[0], archive.joined(archive.begun(table, last[0])))]
        if last[1] is not Stage.EXPANSION
        else []
    )
    ended = ((n, rows.unpack()) for n, rows in archive.finished_turns(table) if n in doubted)
    for turn, record in chain(begun, ended):
        late = _marked_since(doubted.pop(turn, []), _played_openly(record))
        yield from ((turn, row) for row in late)
        if not late:
            marks[str(turn)] = marks_digest(turns.get(turn, []))
        if not doubted:
            return


def marks_digest(rows: Iterable[Row]) -> int:
    return digest(map(str, sorted(order_digest(row) for row in rows if is_marked_secret(row))))


def _played_openly(record: StageRecord) -> list[tuple[str, str]]:
    """A record of format 1 has them only in the nations' briefings."""
    if record.open_orders is not None:
        return list(record.open_orders)
    return [
        (nation, order.wording)
        for nation, dossier in record.dossiers.items()
        for order in dossier.orders
        if not order.secret
        and order.status not in UNTOLD
        and "cannot be secret" not in order.result
    ]


def _marked_since(rows: list[Row], played_openly: list[tuple[str, str]]) -> list[Row]:
    """The Nation cell may hold an alias, or GM, so the wordings are counted across nations."""

    def wordings(row: Row) -> list[str]:
        return text_of(row.current(Orders.read_as)).split("; ")

    told = [row for row in rows if text_of(row.current(Orders.status)) not in UNTOLD]
    unexplained = Counter(wording for _, wording in played_openly)
    unexplained -= Counter(w for row in told if not is_marked_secret(row) for w in wordings(row))
    late = [r for r in told if is_marked_secret(r) and any(unexplained[w] for w in wordings(r))]
    openly = set(played_openly)
    surely = [
        row
        for row in late
        if any((text_of(row.current(Orders.nation)), w) in openly for w in wordings(row))
    ]
    return surely or late
