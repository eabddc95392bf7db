"""What one workbook calls gmtools' sheets and columns. Only an adopted one has names of its own."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from gmtools.cells import Grid, Host
from gmtools.core.cell_kinds import as_text
from gmtools.core.columns import Column, Role, Sheet
from gmtools.names import squeeze, tidy
from gmtools.workbook.sheets.panels import MappingSheet
from gmtools.workbook.table_layout import ANNEX, PASSED_OVER, TableLayout, listed

Key = tuple[str, str]
"""Our names for a sheet and a column, squeezed. The column is empty for the sheet itself."""
Labels = Mapping[Column[Any], str]
"""The headers of those columns that go by another name."""
NONE = "none"
_SAMPLED_ROWS, _ENOUGH_HEADERS = 100, 7
_REMARK = re.compile(r"(?<=.)\s*[(\[].*")


def key(sheet: str, column: str = "") -> Key:
    """How a sheet or one of its columns is looked up, whatever its case and spacing."""
    return squeeze(sheet), squeeze(column)


@lru_cache(maxsize=1 << 14)
def spelling(name: str) -> str:
    """The key under which two names are the same. One such as `₪` has only its signs."""
    return squeeze(name) or tidy(name)


@lru_cache(maxsize=1 << 14)
def bare(header: str) -> str:
    """The spelling of a header such as `Morale (0-100)` without the remark in brackets."""
    return spelling(_REMARK.sub("", header))


def apart(name: str) -> str:
    """Our name for a sheet or column, where the plain one is the GM's."""
    return f"{name} (gmtools)"


@lru_cache(maxsize=16)
def _by_spelling(titles: tuple[str, ...]) -> Mapping[str, list[str]]:
    found: dict[str, list[str]] = {}
    for title in titles:
        found.setdefault(spelling(title), []).append(title)
    return found


def among(titles: Iterable[str], wanted: Iterable[str]) -> str | None:
    """The title that is the first of `wanted`, in any letter case or spacing."""
    by_spelling = _by_spelling(tuple(titles))
    for name in wanted:
        if alike := by_spelling.get(spelling(name)):
            return name if name in alike else alike[0]
    return None


def _rows(host: Host) -> Iterator[tuple[str, ...]]:
    """Read apart from any table, since every table is found by way of these rows."""
    title = among(host.sheet_names(), [MappingSheet.title])
    wanted = [squeeze(column.name) for column in MappingSheet.columns[:3]]
    positions: list[int] = []
    for _, row in sorted(host.read(title).filled.items()) if title else ():
        texts = {p: tidy(as_text(v)) for p, v in row.items() if isinstance(v, str | int | float)}
        labels = {squeeze(text): position for position, text in texts.items()}
        if positions:
            yield tuple(texts.get(position, "") for position in positions)
        elif labels.keys() >= set(wanted):
            positions = [labels[name] for name in wanted]


def _holds_rules(grid: Grid, sheet: type[Sheet]) -> bool:
    """Whether it has most of our headers, or our first and a name in brackets under another."""
    ours = [squeeze(column.name) for column in sheet.columns]
    for number, cells in sorted(grid.filled.items()):
        places = {squeeze(text): place for place, text in cells.items() if isinstance(text, str)}
        if ours[0] in places:
            found = [places[name] for name in ours if name in places]
            below = (
                row.get(place) for n, row in grid.filled.items() if n > number for place in found
            )
            has_a_name = any(
                isinstance(text, str) and re.search(r"\[[^][]+\]|\{\w+\}", text) for text in below
            )
            return has_a_name or len(found) >= min(len(ours), _ENOUGH_HEADERS)
    return False


class Naming:
    def __init__(self, host: Host) -> None:
        self._host = host
        self.known: set[str] = set()
        """Our titles of the sheets that gmtools has seen in this workbook before."""
        self._theirs: dict[str, bool] = {}
        self._last_columns: dict[str, int] = {}
        self.entries = {key(sheet, column): yours for sheet, column, yours in _rows(host) if yours}

    def _yours(self, sheet: str, column: str = "") -> str:
        yours = self.entries.get(key(sheet, column), column or sheet)
        return apart(column or sheet) if squeeze(yours) == NONE else yours

    def title(self, ours: str) -> str:
        """What a sheet is called here, or will be when it is added."""
        return self._yours(ours)

    def new_title(self, sheet: type[Sheet]) -> str:
        """The same, but for a sheet that gives way to one of the GM's."""
        title, titles = self.title(sheet.title), self._host.sheet_names() if sheet.gives_way else []
        if title != sheet.title or not sheet.gives_way:
            return title
        if among(titles, [apart(title)]):
            return apart(title)
        if (
            title not in self._theirs
            and title not in self.known
            and (found := among(titles, [title]))
        ):
            self._theirs[title] = not _holds_rules(self._host.read(found, 1, _SAMPLED_ROWS), sheet)
        return apart(title) if self._theirs.get(title) and title not in self.known else title

    def find(self, sheet: type[Sheet]) -> str | None:
        """A sheet of the GM's may since have been given our name, but not one set apart."""
        title = self.new_title(sheet)
        usual = () if title == apart(sheet.title) else (sheet.title, *sheet.other_titles)
        return among(self._host.sheet_names(), (title, *usual))

    def _label(self, sheet: type[Sheet], column: Column[Any]) -> str:
        """On a sheet of the GM's, gmtools fills in no column that it was not given."""
        is_theirs = self.title(sheet.title) not in (sheet.title, apart(sheet.title))
        if (
            is_theirs
            and column.role is Role.SHOWN
            and key(sheet.title, column.name) not in self.entries
        ):
            return apart(column.name)
        return self._yours(sheet.title, column.name)

    def labels(self, sheet: type[Sheet]) -> Labels:
        if not self.entries:
            return {}
        names = {column: self._label(sheet, column) for column in sheet.columns}
        own = {c: name for c, name in names.items() if spelling(name) != spelling(c.name)}
        taken = set(map(spelling, own.values()))
        return {c: apart(c.name) for c in names if spelling(c.name) in taken} | own

    def table_layout(self, sheet: type[Sheet]) -> TableLayout | None:
        """What is passed over in one table is passed over in any other on the same sheet."""
        if not self.entries:
            return None
        layout = TableLayout.read(lambda name: self.entries.get(key(sheet.title, name), ""))
        title, wanted = self.entries.get(key(sheet.title)), squeeze(PASSED_OVER)
        cells = (
            text
            for (ours, name), text in self.entries.items()
            if name == wanted and self.entries.get((ours, "")) == title
        )
        return layout and replace(layout, passed_over=listed("|".join(cells)))

    def annexes(self) -> list[str]:
        """The sheets that hold the columns which tables of the GM's lack."""
        return [title for (_, name), title in self.entries.items() if name == squeeze(ANNEX)]

    def new_column(self, title: str, last: int) -> int:
        """A free column to the right of `last`. Two tables may share a sheet."""
        self._last_columns[title] = max(last, self._last_columns.get(title, 0)) + 1
        return self._last_columns[title]
