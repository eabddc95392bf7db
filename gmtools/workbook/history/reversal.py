"""Takes back what a resolve wrote on Orders, on News and in the logs, wherever the rows now are."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise

from gmtools import english
from gmtools.problems import quote
from gmtools.workbook.history.journal import Entry, RowChange
from gmtools.workbook.history.prints import digest, text_of
from gmtools.workbook.history.states import OldNames, kept, naming_columns
from gmtools.workbook.past_orders import UNTOLD
from gmtools.workbook.row import Row
from gmtools.workbook.schema import Role, Sheet
from gmtools.workbook.sheets import TABLES
from gmtools.workbook.sheets.world import Orders
from gmtools.workbook.state.binding import Tables
from gmtools.workbook.table import Table


def reverse(tables: Tables, entry: Entry, old_names: OldNames) -> list[str]:
    """What the GM has typed there since stays, for it is how an order is mended.

    Gives the orders that the resolve carried out, and whose rows are gone.
    """
    gone: list[RowChange] = []
    for title in (title for title in entry.changed if title not in entry.state):
        found = sorted(
            _find_rows(tables[_sheet(title)], entry.changed[title]), key=lambda pair: pair[1].number
        )
        if title == Orders.title:
            still_there = {change.number for change, _ in found}
            gone = [change for change in entry.changed[title] if change.number not in still_there]
        # Once the rows are sorted, only Priority can tell what their sequence was (TN-02).
        is_sorted_since = any(a.number > b.number for (a, _), (b, _) in pairwise(found))
        for change, row in found:
            _restore(row, change, but=Orders.priority.name if is_sorted_since else "")
    for title, digests in entry.logged.items():
        _clear_log(tables.open(_sheet(title), whole=False), entry.turn, digests, old_names)
    return [
        f"{quote(change.names[Orders.order.name])} of {change.names[Orders.nation.name]}"
        for change in gone
        if change.cells.get(Orders.status.name, ("", ""))[1] not in ("", None, *UNTOLD)
    ]


def _sheet(title: str) -> type[Sheet]:
    return next(sheet for sheet in TABLES if sheet.title == title)


def _find_rows(table: Table, changes: list[RowChange]) -> Iterator[tuple[RowChange, Row]]:
    """By the cells that name a row, and failing that (a mended order, say) by those we wrote."""
    columns = {column.name: column for column in table.columns}
    naming = naming_columns(table)
    by_name: dict[tuple[str, ...], list[Row]] = {}
    for row in table.rows:
        by_name.setdefault(tuple(text_of(row.current(c)) for c in naming), []).append(row)

    def intact(change: RowChange, row: Row) -> int:
        written = ((columns.get(name), new) for name, (_, new) in change.cells.items())
        return sum(text_of(row.current(c)) == text_of(new) for c, new in written if c)

    def fit(change: RowChange, row: Row) -> tuple[int, bool]:
        return intact(change, row), row.number == change.number

    lost = []
    for change in changes:
        if rows := by_name.get(tuple(change.names.get(column.name, "") for column in naming)):
            rows.remove(best := max(rows, key=lambda row: fit(change, row)))
            yield change, best
        else:
            lost.append(change)
    turns = {change.names.get(Orders.turn.name) for change in lost}
    # A row that still has its Status, and is for another turn, may have been moved there.
    moved = {tuple(change.names.get(c.name, "") for c in naming[1:]) for change in lost}
    spare = [
        row
        for key, rows in by_name.items()
        for row in rows
        if key[0] in turns or (key[1:] in moved and _is_later(key[0], turns))
    ]
    for change in lost:
        best_fit = max(spare, key=lambda row: fit(change, row), default=None)
        # A name that was replaced all over may have changed all but two of the cells.
        if best_fit and sum(fit(change, best_fit)) >= 2:
            spare.remove(best_fit)
            yield change, best_fit


def _is_later(turn: str, turns: set[str | None]) -> bool:
    numbers = [int(text) for text in turns if text and text.isdecimal()]
    return not turn or (turn.isdecimal() and int(turn) > max(numbers, default=0))


def _restore(row: Row, change: RowChange, but: str) -> None:
    for column in (c for c in row.table.columns if c.name in change.cells and c.name != but):
        old, new = change.cells[column.name]
        if column.role is Role.SHOWN or text_of(row.current(column)) == text_of(new):
            row.table.set_cell(row.number, column, old)


def _clear_log(table: Table, turn: int, digests: list[int], old_names: OldNames) -> None:
    """The rows are the last ones, unless the GM has sorted the log."""
    wanted, rows = Counter(digests), table.backwards()
    found: list[Row] = []
    strangers: list[Row] = []
    while len(found) < len(digests) and (row := next(rows, None)):
        text = before = "".join(kept(row.current(column)) for column in table.columns)
        for new, old in old_names.items():
            before = before.replace(new, old)
        if matches := [print_ for print_ in (digest([text]), digest([before])) if wanted[print_]]:
            wanted[matches[0]] -= 1
            found.append(row)
        elif text_of(row.current(table.columns[0])) == str(turn):
            strangers.append(row)
    if len(table.positions) < len(table.columns):  # With a column gone, no digest can fit.
        found, strangers = [*found, *strangers][: len(digests)], []
    table.clear(found)
    if changed := list(islice(strangers, len(digests) - len(found))):
        rest = english.count(len(changed), "row")
        message = (
            f"you changed {rest} of this log, the first here, and Undo leaves what you changed."
        )
        min(changed, key=lambda row: row.number).warn(table.columns[0], message)


def hold_orders(rows: Iterable[Row], turn: int) -> None:
    """Orders typed with no Turn were meant for `turn`, and must not fall into the one before."""
    typed = [row for row in rows if not text_of(row.current(Orders.turn)) and row[Orders.order]]
    for row in typed:
        row.table.set_cell(row.number, Orders.turn, turn)
    if typed:
        typed[0].warn(
            Orders.turn,
            f"{english.count(len(typed), 'order')} with no Turn, from here down, will wait for"
            f" turn {turn}. For one that belongs to turn {turn - 1}, change its Turn.",
        )
