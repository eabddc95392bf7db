"""Groups the cells to be set into blocks, for the hosts where each call is dear."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gmtools.cells import Area, Edit, SetCell


@dataclass(frozen=True)
class Run:
    """Cells that follow each other down one column."""

    top: int
    column: int
    values: Sequence[object]

    @property
    def area(self) -> Area:
        return Area(self.top, self.column, self.top + len(self.values) - 1, self.column)

    def part(self, start: int, end: int) -> "Run":
        return Run(self.top + start, self.column, self.values[start:end])


def by_sheet(edits: Sequence[Edit]) -> dict[str, list[SetCell]]:
    cells: dict[str, list[SetCell]] = {}
    for edit in edits:
        if isinstance(edit, SetCell):
            cells.setdefault(edit.sheet, []).append(edit)
    return cells


def runs(cells: Sequence[SetCell]) -> Iterator[Run]:
    top, column, values = 0, 0, list[object]()
    for place, value in sorted({(cell.column, cell.row): cell.value for cell in cells}.items()):
        if place != (column, top + len(values)):
            if values:
                yield Run(top, column, values)
            (column, top), values = place, []
        values.append(None if value == "" else value)
    if values:
        yield Run(top, column, values)
