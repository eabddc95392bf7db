"""TN-02: the Priority column holds the sequence of the orders, so that sorting changes nothing."""

from collections.abc import Callable, Iterable, Sequence

from gmtools.names import fold
from gmtools.workbook.sheets.world import Orders
from gmtools.workbook.table import Row


def numbered(rows: Sequence[Row]) -> dict[Row, int]:
    """Each row's priority. Those with none follow all the others, as they stand on the sheet."""
    found = {row: given for row in rows if (given := row[Orders.priority]) is not None}
    blank = (row for row in rows if row[Orders.priority] is None)
    return found | {row: n for n, row in enumerate(blank, max(found.values(), default=0) + 1)}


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
