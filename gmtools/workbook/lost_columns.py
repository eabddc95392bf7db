"""Finds what has become of a column that a sheet had: it is renamed, or it is gone."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from gmtools.cells import Faulty, Grid
from gmtools.workbook.headers import Header, Remembered, strangers_in
from gmtools.workbook.history.prints import text_of
from gmtools.workbook.naming import spelling
from gmtools.workbook.schema import Column


def trace(
    grid: Grid,
    header: Header,
    missing: Sequence[Column[Any]],
    had: Remembered,
    last_values: Callable[[Column[Any]], list[str] | None],
) -> dict[Column[Any], int]:
    """Gives each column that is lost, with the position of its likely self, or 0.

    One is surely renamed, and joins the header's positions instead, if a single new column holds
    just what it held.
    """
    known = set(map(spelling, had.own or ()))
    new = [p for p, text in strangers_in(grid, header).items() if spelling(text) not in known]
    held = {column: _filled(last_values(column) or ()) for column in missing}
    holds = {position: _filled(_values(grid, header, position)) for position in new}
    lost = {}
    for column in missing:
        same = [position for position in new if held[column] and holds[position] == held[column]]
        is_unique = len(same) == 1 and list(held.values()).count(held[column]) == 1
        if is_unique and had.own is not None:
            header.positions[column] = same[0]
        elif had.own is None and not new and last_values(column) and not held[column]:
            continue  # Format 1 let a GM delete a column that was not in use.
        else:
            lost[column] = (same or _in_its_place(column, header, had, new))[0]
    return lost


def _filled(texts: Any) -> Counter[str]:
    return Counter(filter(None, map(text_of, texts)))


def _values(grid: Grid, header: Header, position: int) -> list[str]:
    ours = set(header.positions.values())
    rows = (n for n, cells in grid.filled.items() if n > header.row and not ours.isdisjoint(cells))
    values = (grid.value(row, position) for row in rows)
    return [text_of(value) for value in values if not isinstance(value, Faulty)]


def _in_its_place(
    column: Column[Any], header: Header, had: Remembered, new: list[int]
) -> list[int]:
    """The new column next to where it stood, or else the only new one, or else 0."""
    names, places = had.columns, {c.name: p for c, p in header.positions.items()}
    at = names.index(column.name)
    beside = [places.get(names[at - 1], -1) + 1] if at else [1]
    beside += [places.get(name, 0) - 1 for name in names[at + 1 : at + 2]]
    only = new if len(new) == 1 and had.own is not None else []
    return [*(position for position in beside if position in new), *only, 0]
