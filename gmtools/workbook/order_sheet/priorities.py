"""TN-02: the Priority column holds the sequence of the orders, so that sorting changes nothing."""

from collections.abc import Callable, Iterable, Sequence

from gmtools.names import fold
from gmtools.workbook.row import Row
from gmtools.workbook.sheets.world import Orders


def numbered(now: Sequence[Row], later: Sequence[Row]) -> dict[Row, int]:
    """Each row's priority. Those with none follow the others of their turn, as they stand."""
    turns: dict[int | None, list[Row]] = {None: list(now)}
    for row in later:
        turns.setdefault(row[Orders.turn], []).append(row)
    found: dict[Row, int] = {}
    for rows in turns.values():
        given = {row: number for row in rows if (number := row[Orders.priority]) is not None}
        blank = (row for row in rows if row not in given)
        found |= given | {r: n for n, r in enumerate(blank, max(given.values(), default=0) + 1)}
    return found


def in_sequence(rows: Iterable[Row], priorities: dict[Row, int]) -> list[Row]:
    return sorted(rows, key=lambda row: (priorities[row], fold(row[Orders.nation])))


def report_ties(rows: Iterable[Row], nation_of: Callable[[Row], str]) -> None:
    """Only the sheet's order could decide between two of a nation's rows with one number."""
    first: dict[tuple[str, int], Row] = {}
    for row in rows:
        if (priority := row[Orders.priority]) is None:
            continue
        if (other := first.setdefault((nation_of(row), priority), row)) is not row:
            row.problem(
                Orders.priority,
                f"this order and that of row {other.number} both have Priority {priority}. Give one"
                " of them another number, or clear this cell to put this one last.",
            )
