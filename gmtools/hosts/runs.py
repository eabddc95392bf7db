"""Groups the cells to be set into blocks, for the hosts where each call is dear."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gmtools.cells import Edit, SetCell

_ESCAPES = str.maketrans({"%": "%25", "\t": "%09", "\n": "%0A", "\r": "%0D"})


@dataclass(frozen=True)
class Run:
    """Cells that follow each other down one column."""

    top: int
    column: int
    values: Sequence[object]


def fields(*parts: object) -> str:
    """One line for a macro to take apart at its tabs."""
    return "\t".join(str(part).translate(_ESCAPES) for part in parts)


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
