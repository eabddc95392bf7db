"""Finds, on a sheet of the GM's, each table that may be one of the game's, and where it ends."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cache, cached_property
from itertools import islice

from gmtools.cells import LAST_ROW, Grid, Value
from gmtools.core.cell_kinds import is_nothing
from gmtools.core.columns import Role, Sheet
from gmtools.workbook.adoption import usual_names
from gmtools.workbook.adoption.matches import CORE, FIGURES, Match, Spellings, positions_in
from gmtools.workbook.headers import SEARCHED_ROWS
from gmtools.workbook.rows import is_blank
from gmtools.workbook.sheet_names import bare, spelling
from gmtools.workbook.sheets import TABLES
from gmtools.workbook.sheets.world import Nations
from gmtools.workbook.table_layout import NO_HEADER, TableLayout
from gmtools.workbook.table_search import (
    Head,
    TurnedGrid,
    header_texts,
    is_figure,
    runs_in,
    texts_of,
    widened,
)
from gmtools.workbook.table_view import TableView

_MOST_TRIES, _MOST_HEADERS, _SAMPLE = 20, 200, 8
_OF_OTHER_TABLES = {"date", "year", "turn", "event", "news", "item", "rule", "tech", "technology"}
Cells = Mapping[int, Value]


@cache
def _usual() -> list[tuple[set[str], list[set[str]]]]:
    """For each sheet: the usual names of its keys, and those of each of its columns."""
    found = []
    for sheet in (sheet for sheet in TABLES if sheet.title in usual_names.RECOGNISED):
        names = {column: set(usual_names.headers(sheet, column)) for column in sheet.columns}
        keys = (names[column] for column in names if column.role is Role.KEY)
        found.append((set[str]().union(*keys), list(names.values())))
    return found


def _is_header(texts: Iterable[str], needs_key: bool = True) -> bool:
    """Whether two of these texts name columns of one of the game's sheets."""
    keys = {bare(text) for text in texts}
    return len(keys) > 1 and any(
        (not needs_key or not keys.isdisjoint(of_keys))
        and sum(not keys.isdisjoint(names) for names in columns) > 1
        and sum(any(key in names for names in columns) for key in keys) > 1
        for of_keys, columns in _usual()
    )


class Side:
    """A sheet as it stands, or turned if `across`."""

    def __init__(self, title: str, grid: Grid, across: bool) -> None:
        self._title, self._across = title, across
        self._grid = TurnedGrid(grid) if across else grid

    @cached_property
    def _rows_with(self) -> dict[str, set[int]]:
        """The rows in which a spelling stands, alone or joined to the text above it."""
        found: dict[str, set[int]] = {}
        above: dict[int, str] = {}
        for row, cells in sorted(self._grid.filled.items()):
            texts = texts_of(cells)
            for place, text in texts.items():
                found.setdefault(bare(text), set()).add(row)
                found.setdefault(spelling(text), set()).add(row)
                if row <= SEARCHED_ROWS and place in above:
                    found.setdefault(spelling(above[place] + text), set()).add(row)
            above = texts
        return found

    def tables(self, sheet: type[Sheet], spellings: Spellings) -> list[Match]:
        """The rows that name the most columns are tried first, and none that lies in a table."""
        known = {key for keys in spellings.values() for key in keys}
        known.update(FIGURES if sheet is Nations else ())
        hits: dict[int, int] = {}
        for row in (row for key in known for row in self._rows_with.get(key, ())):
            hits[row] = hits.get(row, 0) + 1
        rows = (row for row in hits if hits[row] > 1 or self._may_start(row))
        found: list[Match] = []
        for row in sorted(rows, key=lambda row: (-hits[row], row))[: 10 * _MOST_TRIES]:
            for head, two_rows in self._heads(row, known):
                is_inside = any(
                    other.row - 1 <= head.row < other.view.end
                    and head.span.start in other.view.head.span
                    for other in found
                )
                if not is_inside and len(found) < _MOST_TRIES:
                    found += self._match(sheet, spellings, head, two_rows, known)
        return found

    def _may_start(self, row: int) -> bool:
        return row <= SEARCHED_ROWS or any(row - n not in self._grid.filled for n in (1, 2, 3))

    def _heads(self, row: int, known: set[str]) -> Iterator[tuple[Head, bool]]:
        """Each run of this row with a known header, and the other row of that header, if any."""
        grid = self._grid
        for seed in runs_in(grid, row, ()):
            if not any(
                _is_in(t, known) for p, t in texts_of(grid.filled[row]).items() if p in seed
            ):
                continue
            last = self._last_row(row, seed, known)
            texts = header_texts(grid, last or row, bool(last), known)
            runs = [
                run for run in runs_in(grid, last or row, texts) if not texts.keys().isdisjoint(run)
            ]
            if start := next((run for run in runs if not set(run).isdisjoint(seed)), None):
                whole = Head(last or row, range(runs[0].start, runs[-1].stop), texts)
                span = widened(runs, start, lambda run, span, h=whole: self._goes_on(h, run, span))  # type: ignore[misc]
                yield Head.of(whole.row, span, texts), bool(last)

    def _last_row(self, row: int, run: range, known: set[str]) -> int:
        """The lower row, if this is one of a header's two. Otherwise 0."""
        head, grid = Head(row, run, {}), self._grid

        def named(row: int, two_rows: bool) -> int:
            texts = header_texts(grid, row, two_rows, known)
            return sum(place in run and _is_in(text, known) for place, text in texts.items())

        upper, own, lower = (head.cells(grid, row + n) for n in (-1, 0, 1))
        is_all_text = len(lower) > 1 and not any(map(is_figure, lower.values()))
        if is_all_text and named(row + 1, True) > named(row, False) - (min(own) not in lower):
            return row + 1
        twice = len(set(own.values())) < len(own)
        fills_a_gap = len(upper) > 1 and not upper.keys() <= own.keys()
        more = named(row, True) - named(row, False)
        return row if upper and more >= 0 and (more or twice or fills_a_gap) else 0

    def _goes_on(self, head: Head, run: range, span: range) -> bool:
        """Whether the columns past an empty one are more of a table, and not another."""
        ours, theirs = Head.of(head.row, span, head.texts), Head.of(head.row, run, head.texts)
        below = range(head.row + 1, head.row + 1 + _SAMPLE)
        rows = [(ours.cells(self._grid, n), theirs.cells(self._grid, n)) for n in below]
        first = [
            text for p in run[:1] for text in (head.texts.get(p), *(r.get(p) for _, r in rows))
        ]
        starts = {spelling(text) for text in islice(ours.texts.values(), 1)}
        return not (
            _is_header(theirs.texts.values())
            or _is_header(text for text in first if isinstance(text, str))
            or starts.intersection(map(spelling, theirs.texts.values()))
            or any(its and not own for own, its in rows)
            or not any(its for _, its in rows)
            or any(map(is_figure, theirs.cells(self._grid, head.row).values()))
        )

    def _match(
        self, sheet: type[Sheet], spellings: Spellings, head: Head, two_rows: bool, known: set[str]
    ) -> list[Match]:
        positions = positions_in(head.texts, spellings)
        keys = [column for column in sheet.columns if column.role is Role.KEY]
        named = [place for place, text in head.texts.items() if _is_in(text, known)]
        is_telling = len(named) > 1 or spelling(self._title) in usual_names.titles(sheet)
        if sheet in CORE and keys[0] not in positions and named and is_telling:
            place = head.names_column(self._grid)
            if place and place < min(named) and len(spellings.get(keys[0], ())) > 1:
                corner = head.texts.get(place, "")
                label = corner if corner.isalpha() and not self._across else NO_HEADER
                head = replace(head, texts=dict(sorted({**head.texts, place: label}.items())))
                positions[keys[0]] = place
        if not keys or not all(column in positions for column in keys):
            return []
        key, spelt = positions[keys[0]], [spelling(text) for text in head.texts.values()]
        if spelt.count(spelling(head.texts[key])) > 2 or (self._across and not is_telling):
            return []
        end, words = self._end(head, key)
        headers = (text for text in head.texts.values() if text != NO_HEADER)
        layout = TableLayout(tuple(islice(headers, _MOST_HEADERS)), self._across, two_rows, words)
        view = TableView(self._title, self._grid, layout, head, key, end)
        return [Match(sheet, view, positions)]

    def _end(self, head: Head, key: int) -> tuple[int, tuple[str, ...]]:
        """The row where something else begins, with its titles, and the words that mark it."""
        numbers = (n for n in sorted(self._grid.filled) if n > head.row)
        filled = ((n, head.cells(self._grid, n).items()) for n in numbers)
        rows = {
            n: own for n, cells in filled if (own := {p: v for p, v in cells if not is_blank(v)})
        }
        figures: dict[int, set[bool]] = {}
        """Whether the cells so far are figures or words, by column."""
        start, last = 0, head.row
        for row, cells in rows.items():
            start = start or (row if row > last + 1 else 0)
            if len(cells) > 1 and not self._is_repeat(head, cells):
                if self._is_foreign(rows, row, key, figures if start else None):
                    texts = list(texts_of(rows[start or row]).values())
                    new = [text for text in texts[1:] if text not in head.texts.values()]
                    if texts:
                        return start or row, (texts[0], *new[:1])
                if key in cells or any(map(is_figure, cells.values())):
                    start = 0
                    for place, cell in cells.items():
                        if not is_nothing(cell):
                            figures.setdefault(place, set()).add(is_figure(cell))
            elif len(cells) > 1:
                start = 0
            last = row
        return LAST_ROW + 1, ()

    def _is_repeat(self, head: Head, cells: Cells) -> bool:
        """Whether this is the header over again, as under the title of a section."""
        rows = (self._grid.filled.get(row, {}) for row in (head.row, head.row - 1))
        return any(all(row.get(place) == cell for place, cell in cells.items()) for row in rows)

    @staticmethod
    def _is_foreign(
        rows: Mapping[int, Cells], row: int, key: int, figures: Mapping[int, set[bool]] | None
    ) -> bool:
        """Whether another table begins in this row. `figures` is None unless a gap comes before."""
        cells, below = rows[row], rows.get(row + 1, {})
        is_text = all(isinstance(cell, str) for cell in cells.values())
        if figures is None:
            first = bare(str(cells[min(cells)]))
            is_named = is_text and any(first in keys for keys, _ in _usual())
            return is_named and _is_header(texts_of(cells).values())
        texts = [
            *texts_of(cells).values(),
            *(() if min(cells) in below else texts_of(below).values()),
        ]
        down = (
            texts_of(rows.get(row + n, {})).get(min(below or cells), "") for n in range(_SAMPLE)
        )
        if is_text and (_is_header(texts, needs_key=False) or _is_header(down, needs_key=False)):
            return True
        if is_text and below and bare(str(cells[min(cells)])) in _OF_OTHER_TABLES:
            return True
        clashes = [
            is_figure(cell) not in figures[place]
            for line in (cells, below)
            for place, cell in line.items()
            if place != key and place in figures and not is_nothing(cell)
        ]
        is_unlike = bool(is_text and below) and 2 * sum(clashes) >= len(clashes)
        return any(clashes) and (all(clashes) or is_unlike)


def _is_in(text: str, known: set[str]) -> bool:
    return spelling(text) in known or bare(text) in known
