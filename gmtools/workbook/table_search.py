"""Finds the header and the edges of a table that shares its sheet with other things.

A sheet whose table runs across is turned first, so all of this can speak of rows and columns.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from gmtools.cells import LAST_ROW, Grid, Value
from gmtools.core.cell_kinds import is_nothing
from gmtools.names import tidy
from gmtools.workbook.sheet_names import spelling

_SAMPLED_ROWS = 3
_FIGURE = re.compile(r"[-+~₪$€£ ]*\d[\d.,' ]*\s?[^\d\s]{0,8}")


class TurnedGrid:
    """A sheet with its rows as columns."""

    totals_rows = frozenset[int]()

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        turned: dict[int, dict[int, Value]] = {}
        for row in sorted(grid.filled):
            for column, value in grid.filled[row].items():
                turned.setdefault(column, {})[row] = value
        self.filled = dict(sorted(turned.items()))

    def value(self, row: int, column: int) -> Value:
        return self._grid.value(column, row)

    def is_percent(self, row: int, column: int) -> bool:
        return self._grid.is_percent(column, row)

    def is_formula(self, row: int, column: int) -> bool:
        return self._grid.is_formula(column, row)


def texts_of(cells: Mapping[int, Value]) -> dict[int, str]:
    """Those of a row's cells that hold text, tidied, from left to right."""
    texts = ((place, tidy(cell)) for place, cell in cells.items() if isinstance(cell, str))
    return {place: text for place, text in sorted(texts) if text}


def is_figure(cell: Value) -> bool:
    """Whether it is a number, even one that is typed as text or with its unit."""
    return not isinstance(cell, str) or bool(_FIGURE.fullmatch(cell.strip()))


def words_in(grid: Grid, row: int) -> dict[int, str]:
    """The cells of a row that are typed words, and neither figures, dashes nor formulas."""
    return {
        place: text
        for place, text in texts_of(grid.filled[row]).items()
        if not (is_figure(text) or is_nothing(text) or grid.is_formula(row, place))
    }


def header_texts(grid: Grid, row: int, two_rows: bool, known: Collection[str]) -> dict[int, str]:
    """A header of two rows as one: Military over Army is Army, and Air over Wings is Air Wings.

    The two are joined if that makes a `known` spelling, or if the lower says too little alone.
    """
    lower = texts_of(grid.filled.get(row, {}))
    upper = texts_of(grid.filled.get(row - 1, {})) if two_rows else {}
    if not upper:
        return lower
    uses = Counter(map(spelling, lower.values()))
    texts, group = {}, ""
    for place in sorted({*lower, *upper}):
        group = upper.get(place, group if place - 1 in texts else "")
        text = lower.get(place, "")
        joined = f"{group} {text}".strip()
        is_vague = not text[:1].isalnum() or uses[spelling(text)] > 1
        texts[place] = joined if is_vague or spelling(joined) in known else text
    return texts


def runs_in(grid: Grid, row: int, texts: Iterable[int]) -> list[range]:
    """The stretches of columns between those that are empty in a header and just below it."""
    used = {*texts, *grid.filled.get(row, ())}
    for below in range(row + 1, row + 1 + _SAMPLED_ROWS):
        if below not in grid.filled:
            break
        used.update(grid.filled[below])
    starts = sorted(place for place in used if place - 1 not in used)
    ends = sorted(place for place in used if place + 1 not in used)
    return [range(start, end + 1) for start, end in zip(starts, ends, strict=True)]


def widened(runs: list[range], seed: range, belongs: Callable[[range, range], bool]) -> range:
    """A run with its neighbours, as far as each `belongs` to the columns that are taken so far."""
    span, at = seed, runs.index(seed)
    for side in (runs[at + 1 :], runs[:at][::-1]):
        for run in side:
            if not belongs(run, span):
                break
            span = range(min(span.start, run.start), max(span.stop, run.stop))
    return span


@dataclass(frozen=True)
class Head:
    """A table's header: its last row, its columns, and the text of each."""

    row: int
    span: range
    texts: Mapping[int, str]

    @classmethod
    def of(cls, row: int, span: range, texts: Mapping[int, str]) -> "Head":
        return cls(row, span, {place: text for place, text in texts.items() if place in span})

    def cells(self, grid: Grid, row: int) -> dict[int, Value]:
        """What a row holds in the table's columns, from left to right."""
        cells = grid.filled.get(row, {})
        return {place: cells[place] for place in sorted(cells) if place in self.span}

    def names_column(self, grid: Grid) -> int | None:
        """The first column that has mostly text below it."""
        rows = [grid.filled.get(self.row + n, {}) for n in range(1, 2 * _SAMPLED_ROWS)]
        rows = [cells for cells in rows if sum(place in self.span for place in cells) > 1]
        for place in self.span:
            if rows and 2 * sum(isinstance(cells.get(place), str) for cells in rows) > len(rows):
                return place
        return None


def find_head(grid: Grid, two_rows: bool, known: Collection[str]) -> Head | None:
    """The run of headers that has the most of the `known` spellings, and the fewest others."""
    best: tuple[tuple[int, int], int, range] | None = None
    for row in sorted(grid.filled):
        texts = header_texts(grid, row, two_rows, known)
        hits = {place: key for place, text in texts.items() if (key := spelling(text)) in known}
        if not hits or (best and len(hits) < best[0][0]):
            continue
        for run in runs_in(grid, row, texts):
            named = len({key for place, key in hits.items() if place in run})
            score = named, -sum(place in run for place in texts)
            # Units such as % under the headers change no spelling, and yet are their second row.
            is_lower = two_rows and best == (score, row - 1, run) and len(grid.filled[row]) > 1
            if named and (best is None or score > best[0] or is_lower):
                best = score, row, run
    if best is None:
        return None
    _, row, seed = best
    texts = header_texts(grid, row, two_rows, known)

    def belongs(run: range, span: range) -> bool:
        had = {spelling(text) for place, text in texts.items() if place in span}
        its = [spelling(text) for place, text in texts.items() if place in run]
        return 2 * sum(key in known and key not in had for key in its) >= len(its)

    runs = [run for run in runs_in(grid, row, texts) if any(place in run for place in texts)]
    return Head.of(row, widened(runs, seed, belongs), texts)


@lru_cache(maxsize=1 << 12)
def wording(text: str) -> str:
    """The key of a title, which stays the same when the turn or the year in it changes."""
    return re.sub(r"\d", "", spelling(text))


def find_end(grid: Grid, head: Head, words: tuple[str, ...]) -> int | None:
    """The first row below that begins with the first of these words, and has the others too."""
    if not words:
        return LAST_ROW + 1
    wanted = [wording(word) for word in words]
    for row in sorted(row for row in grid.filled if row > head.row):
        texts = [wording(text) for text in texts_of(head.cells(grid, row)).values()]
        if texts[:1] == wanted[:1] and set(wanted) <= set(texts):
            return row
    return None
