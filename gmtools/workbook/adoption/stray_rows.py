"""Tells the section titles, totals and notes in a table of the GM's from its rows of data.

That is settled once, while adopting, since a total that was typed soon stops adding up.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

from gmtools import english
from gmtools.cells import Value
from gmtools.core.cell_kinds import NAMES, read_number
from gmtools.core.columns import Column, Lookup, Sheet
from gmtools.names import fold
from gmtools.problems import Problem, Unreadable, quote
from gmtools.workbook.adoption.matches import Match, Matches
from gmtools.workbook.rows import is_a_heading, is_a_remark, is_a_sentence, is_blank
from gmtools.workbook.sheets import LOOKUPS
from gmtools.workbook.sheets.rules import Settings
from gmtools.workbook.sheets.world import Orders, Territories
from gmtools.workbook.table_search import is_figure, texts_of, words_in

_OF_A_TOTAL = re.compile(
    r"(?i)(?:the )?(?:world|all|everyone|overall|global|combined)(?: \w+s)?|.*\b(?:sub)?totals?\b.*"
)
_MOST_TOLD = 8


def named_elsewhere(sheet: type[Sheet], matches: Matches) -> set[str]:
    """The folded names of this sheet's that the game's other cells refer to."""

    def refers(found: Match, column: Column[Any]) -> bool:
        lookup = Lookup.TERRITORIES if column is Territories.borders else column.refers_to
        is_own_name = column is found.keys[0] and found.sheet.one_row_a_name
        return bool(lookup and LOOKUPS.get(lookup) is sheet) and not is_own_name

    return {
        fold(name)
        for found in matches.values()
        for column in found.positions
        if refers(found, column)
        for text in found.values(column).values()
        for name in (text, *NAMES.read(text))
    }


def without_strays(found: Match, in_use: Collection[str] = ()) -> Match:
    """The same table, with its strays passed over. A name that is `in_use` is never one."""
    if found.sheet in (Orders, Settings):
        return found
    labels = dict.fromkeys(_Strays(found, in_use).labels())
    return found.laid_out(replace(found.view.layout, passed_over=tuple(labels)))


def told(found: Match) -> list[Problem]:
    """What was passed over, so that the GM can see if it should not have been."""
    labels = [label for label in found.view.layout.passed_over if not is_a_remark(label)]
    if not labels:
        return []
    listed = english.join(english.shortened([quote(label, 30) for label in labels], _MOST_TOLD))
    are = (
        "is taken for a title, a total or a note"
        if len(labels) == 1
        else "are taken for titles, totals or notes"
    )
    message = f"{listed} {are}, and not read as {found.sheet.title}."
    return [Problem(found.address(min(found.view.totals_rows), found.view.key), message)]


def _number(cell: Value) -> float | None:
    try:
        return read_number(cell) if isinstance(cell, str | int | float) else None
    except Unreadable:
        return None


class _Strays:
    def __init__(self, found: Match, in_use: Collection[str]) -> None:
        view = self._view = found.view
        self._in_use, self._is_named = in_use, found.sheet.one_row_a_name
        rows = ((n, cells.items()) for n, cells in view.filled.items() if n != found.row)
        self._rows = {
            n: kept for n, cells in rows if (kept := {p: v for p, v in cells if not is_blank(v)})
        }
        self._lone = {n for n, cells in self._rows.items() if len(cells) == 1}
        self._full = [n for n in self._rows if n not in self._lone]
        names = [str(self._rows[n].get(view.key, "")) for n in self._full]
        self._is_in_capitals = 2 * sum(map(str.isupper, names)) > len(names)
        self._is_rich = 2 * len(self._full) > len(self._lone)
        self._has_sections = min(self._rows, default=0) in self._lone
        self._full_names = set(map(fold, names))
        self._has_left_off = False
        """Whether there have been only notes since a gap."""
        self._typed = {
            place
            for place in view.head.span
            if 2 * sum(view.is_formula(n, place) for n in self._full) <= len(self._full)
        }
        """The columns that are not formulas all the way down."""

    def labels(self) -> Iterator[str]:
        view, above, section = self._view, list[int](), list[int]()
        for row, cells in self._rows.items():
            first, label = next(iter(texts_of(cells).items()), (0, ""))
            name = str(cells.get(view.key, ""))
            is_repeat = name == view.head.texts[view.key]
            if label and not is_repeat and self._is_stray(row, first, label, (section, above)):
                section, self._has_sections = [], True
                self._has_left_off = self._follows_a_gap(row) or self._has_left_off
                yield label
            elif row not in self._lone and name and not is_repeat:
                self._has_left_off = False
                above.append(row)
                section.append(row)

    def _is_stray(self, row: int, first: int, label: str, pools: Sequence[list[int]]) -> bool:
        view, cells = self._view, self._rows[row]
        words = words_in(view, row).keys() - {first}
        if view.key not in cells:  # It may be the upper half of the header over again.
            above = view.sheet_grid.filled.get(view.head.row - 1, {})
            return (not words and not is_figure(label)) or all(
                above.get(place) == cell for place, cell in cells.items()
            )
        if (
            words
            or first != view.key
            or (
                self._is_named
                and fold(label) in self._in_use
                and not self._heads_its_namesake(row, label)
            )
        ):
            return False
        if row in self._lone:
            return not self._is_named or self._is_a_title(row, label)
        return is_a_remark(label) or bool(_OF_A_TOTAL.fullmatch(label)) or self._adds_up(row, pools)

    def _heads_its_namesake(self, row: int, label: str) -> bool:
        """As Brazil does in a list of provinces by country, one of which is Brazil."""
        return row in self._lone and fold(label) in self._full_names

    def _is_a_title(self, row: int, label: str) -> bool:
        if is_a_heading(label) or is_a_remark(label) or is_a_sentence(label):
            return True
        stands_out = label.isupper() and not self._is_in_capitals
        heads_rows = any(row + n in self._rows and row + n not in self._lone for n in (1, 2))
        is_a_section = heads_rows and (stands_out or self._has_sections)
        is_apart = self._follows_a_gap(row) or (self._has_left_off and row - 1 in self._lone)
        return self._is_rich and (is_apart or is_a_section)

    def _follows_a_gap(self, row: int) -> bool:
        return row - 1 not in self._rows and row - 1 != self._view.head.row

    def _adds_up(self, row: int, pools: Sequence[list[int]]) -> bool:
        """Whether most of its figures are the sums or means of other rows, or stray formulas."""
        figures = {p: v for p, cell in self._rows[row].items() if (v := _number(cell)) is not None}
        typed = self._typed.intersection(figures)
        if 2 * sum(self._view.is_formula(row, place) for place in typed) > len(typed):
            return True
        is_last = row + 1 not in self._rows or row + 1 in self._lone or row + 2 not in self._rows
        if row == self._full[0]:
            pools, is_last = [self._full[1:]], True

        # One figure may well be the sum of two others by chance.
        fewest = 2 if len(figures) > 1 or self._follows_a_gap(row) else 3

        def fits(place: int, pool: list[int]) -> bool:
            parts = [v for n in pool if (v := _number(self._rows[n].get(place)))]
            wanted = (sum(parts), sum(parts) / len(parts)) if len(parts) >= fewest else ()
            is_a_sum = [abs(each - figures[place]) < 0.01 for each in wanted]
            return any(is_a_sum[:1]) or (any(is_a_sum) and len(set(parts)) > 1 and len(figures) > 1)

        return is_last and any(
            2 * sum(fits(place, pool) for place in figures) > len(figures) for pool in pools
        )
