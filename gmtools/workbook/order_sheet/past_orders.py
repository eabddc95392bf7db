"""What the GM has changed on Orders in turns that are resolved already."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain
from typing import Any

from gmtools.cells import Plain
from gmtools.core.cell_kinds import text_of
from gmtools.core.columns import Column
from gmtools.core.orders import Stage, Status
from gmtools.core.records import StageRecord
from gmtools.names import fold
from gmtools.posts.orders import order_cell
from gmtools.posts.orders.answers import read_answer
from gmtools.problems import Problem
from gmtools.workbook import archive, renames
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.history.journal import JournalEntry
from gmtools.workbook.history.states import digest
from gmtools.workbook.order_sheet.quotes import is_only_quoted
from gmtools.workbook.sheets.logs import Archive
from gmtools.workbook.sheets.world import Nations, Orders
from gmtools.workbook.table import Row, Table

UNTOLD = (Status.SKIPPED, Status.REFUSED, Status.NOTE)
"""The public hears nothing of an order that ends so."""
_UNTICKED = ("", "no", "n", "false", "0", "public")


def by_turn(orders: Table, blank_turn: int) -> dict[int, list[Row]]:
    """The rows that hold an order, by turn. One with no Turn counts for `blank_turn`."""
    turns: dict[int, list[Row]] = {}
    for row in orders.rows:
        turn = row.text(Orders.turn) or str(blank_turn)
        if turn.isdecimal() and row.saved(Orders.order) is not None:
            turns.setdefault(int(turn), []).append(row)
    return turns


def order_digest(row: Row) -> int:
    """A digest of who gives an order, and of its words."""
    return digest([row.current(Orders.nation), row.current(Orders.order)])


def as_played(
    rows: Iterable[Row], written: Mapping[int, Mapping[Column[Any], Plain]]
) -> list[tuple[str, int]]:
    """Each row's nation, and a digest of the rest that the GM might mend."""
    columns: tuple[Column[Any], ...] = Orders.order, Orders.secret, Orders.ruling
    return [
        (
            row.text(Orders.nation),
            digest(written.get(row.number, {}).get(c, row.current(c)) for c in columns),
        )
        for row in rows
    ]


def mended_since(tables: GameTables, entry: JournalEntry, rows: list[Row]) -> list[Row]:
    """The turn's rows that are new or changed since that resolve. To clear one is to tidy."""
    if entry.orders is None:  # Format 1 kept only the names of the rows that it wrote to.
        written = {c.names[Orders.order.name] for c in entry.changed.get(Orders.title, [])}
        is_whole = len(entry.stages) == len(Stage)
        return [r for r in rows if is_whole and r.text(Orders.order) not in written]
    names = {
        fold(name): row.number
        for row in tables[Nations].rows
        for name in (row[Nations.nation], *row[Nations.aliases])
    }
    names |= {
        fold(r.old): r.row.number for r in renames.find_hand_renames(tables, tables.last_state)
    }
    played = Counter((names.get(fold(nation)), rest) for nation, rest in entry.orders)
    mended = []
    for row, (nation, rest) in zip(rows, as_played(rows, {}), strict=True):
        played[key := (names.get(fold(nation)), rest)] -= 1
        mended += [row] * (played[key] < 0 and not is_only_quoted(row))
    return mended


def first_mended_turn(tables: GameTables, blank_turn: int) -> int | None:
    """The earliest resolved turn whose orders are not as they were played."""
    rows, seen = by_turn(tables[Orders], blank_turn), set[int]()
    mended = [turn for turn, _ in _late_secrets(tables, blank_turn)]
    for entry in (entry for entry in tables.journal.entries() if entry.stages):
        if entry.turn not in seen and mended_since(tables, entry, rows.get(entry.turn, [])):
            mended.append(entry.turn)
        seen.add(entry.turn)
    return min(mended, default=None)


def is_marked_secret(row: Row) -> bool:
    cell = row.current
    return _is_marked(cell(Orders.order), cell(Orders.secret), cell(Orders.ruling))


@lru_cache(maxsize=4096, typed=True)
def _is_marked(order: Plain, secret: Plain, ruling: Plain) -> bool:
    """Every old order is looked at, and most are worded as many others are."""
    answer = read_answer(text_of(ruling))
    if order_cell.is_marked_secret(answer.reading) or answer.secret is not None:
        return answer.secret is not False or order_cell.is_marked_secret(answer.reading)
    ticked = fold(text_of(secret)) not in _UNTICKED
    return ticked or order_cell.is_marked_secret(text_of(order))


def late_secrets(tables: GameTables, blank_turn: int, up_to: int | None = None) -> list[Problem]:
    """TN-10: orders that were carried out in the open, and have since been marked secret."""
    return [
        Problem(
            row.where(Orders.secret),
            f"this order is marked secret, but turn {turn} was resolved with it in the open. Press"
            f" Correct, or run gmtools correct --turn {turn}, to play it again as a secret, with"
            " the secret dice. Or take the mark off.",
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
        if last
        and tables.first_turn <= turn <= last[0]
        and marks_digest(rows) not in (0, marks.get(str(turn)))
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
        late = _marked_since(doubted.pop(turn, []), played_openly(record))
        yield from ((turn, row) for row in late)
        if not late:
            marks[str(turn)] = marks_digest(turns.get(turn, []))
        if not doubted:
            return


def marks_digest(rows: Iterable[Row]) -> int:
    """A digest of which of these orders are marked secret."""
    return digest(map(str, sorted(order_digest(row) for row in rows if is_marked_secret(row))))


def played_openly(record: StageRecord) -> list[tuple[str, str]]:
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


def _marked_since(rows: list[Row], open_orders: list[tuple[str, str]]) -> list[Row]:
    """The Nation cell may hold an alias, or GM, so the wordings are counted across nations."""

    def wordings(row: Row) -> list[str]:
        return row.text(Orders.read_as).split("; ")

    told = [row for row in rows if row.text(Orders.status) not in UNTOLD]
    unexplained = Counter(wording for _, wording in open_orders)
    unexplained -= Counter(w for row in told if not is_marked_secret(row) for w in wordings(row))
    late = [r for r in told if is_marked_secret(r) and any(unexplained[w] for w in wordings(r))]
    openly = set(open_orders)
    surely = [
        row for row in late if any((row.text(Orders.nation), w) in openly for w in wordings(row))
    ]
    return surely or late
