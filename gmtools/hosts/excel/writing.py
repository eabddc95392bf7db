"""Writes to a live sheet so that what lands is what was meant, and no other cell is touched.

The workbook's own macro takes any number of scattered cells in one call. Without it each rectangle
takes two. Either way the cells are read back, and those that missed are tried a surer way.
"""

from collections.abc import Iterable, Iterator, Mapping

from gmtools.cells import Area, address
from gmtools.hosts.excel.sheet import Block, ErrorCode, LiveSheet
from gmtools.hosts.runs import fields
from gmtools.problems import InputError, Problem

Place = tuple[int, int]
Cells = Mapping[Place, object]
_LONGEST_IN_A_BLOCK = 8_100
"""Excel takes longer text only one cell at a time. It counts in UTF-16 units."""
_REFUSED = (
    "Excel would not let gmtools change this cell. If the sheet is protected, unprotect it; if you"
    " are typing in a cell, press Enter. Then try again."
)
_ALTERED = "Excel did not take the value for this cell. Clear its formatting and try again."


def refusal(sheet: LiveSheet, row: int, column: int) -> InputError:
    return InputError([Problem(address(sheet.name, row, column), _REFUSED)])


def around(places: Iterable[Place]) -> Area:
    rows, columns = zip(*places, strict=True)
    return Area(min(rows), min(columns), max(rows), max(columns))


def at(block: Block, area: Area, places: Iterable[Place]) -> dict[Place, object]:
    return {(row, column): block[row - area.top][column - area.left] for row, column in places}


def differs(new: object, old: object) -> bool:
    return new != old or isinstance(new, bool) != isinstance(old, bool)


def write(sheet: LiveSheet, wanted: Cells, held: Cells) -> None:
    """A block that crosses filtered rows lands wrong without a word, so single cells come next."""
    pending: Cells = {
        place: value for place, value in wanted.items() if differs(value, held[place])
    }
    for send in (_columns_by_macro, _singles_by_macro, _rectangles, _singles):
        if pending and send(sheet, pending):
            pending = _misses(sheet, wanted)
    if pending:
        raise InputError([Problem(address(sheet.name, *min(pending)), _ALTERED)])


def restore(sheet: LiveSheet, old: Cells) -> None:
    area = around(old)
    write(sheet, old, at(sheet.contents(area)[0], area, old))


def _same(wanted: object, found: object) -> bool:
    if wanted is None or found is None:
        return wanted is found
    # A Text-format cell turns a number into its digits, and a Mac may turn line ends.
    return wanted == found or str(wanted).splitlines() == str(found).splitlines()


def _misses(sheet: LiveSheet, wanted: Cells) -> Cells:
    area, has_errors = around(wanted), any(isinstance(v, ErrorCode) for v in wanted.values())
    landed = at(sheet.contents(area)[0] if has_errors else sheet.values(area), area, wanted)
    return {place: value for place, value in wanted.items() if not _same(value, landed[place])}


def _is_long(value: object) -> bool:
    return (
        isinstance(value, str) and len(value.encode("utf-16", "replace")) > 2 * _LONGEST_IN_A_BLOCK
    )


def stretches(cells: Cells) -> list[Area]:
    """The cells that follow each other down a column. A very long text stands alone."""
    found: list[Area] = []
    for column, row in sorted((column, row) for row, column in cells):
        above = row - 1, column
        if above in cells and not _is_long(cells[above]) and not _is_long(cells[row, column]):
            found[-1] = found[-1]._replace(bottom=row)
        else:
            found.append(Area(row, column, row, column))
    return found


def _field(value: object) -> str:
    if isinstance(value, bool):
        return f"?{int(value)}"
    return "" if value is None else f"'{value}" if isinstance(value, str) else f"#{value!r}"


def _by_macro(sheet: LiveSheet, cells: Cells, areas: Iterable[Area]) -> bool:
    """macros/GMToolsCells.bas describes the fields."""
    if not all(value is None or isinstance(value, str | int | float) for value in cells.values()):
        return False  # A date or an error of the GM's, which is being put back.

    def parts() -> Iterator[object]:
        for area in areas:
            yield area
            yield from (_field(cells[row, area.left]) for row in range(area.top, area.bottom + 1))

    return sheet.bridge.macro("WriteCells", sheet.name, fields(*parts())) is not None


def _columns_by_macro(sheet: LiveSheet, cells: Cells) -> bool:
    return _by_macro(sheet, cells, stretches(cells))


def _singles_by_macro(sheet: LiveSheet, cells: Cells) -> bool:
    return _by_macro(sheet, cells, (Area(*place, *place) for place in cells))


def _as_typed(value: object, in_text_format: bool = False) -> object:
    """An apostrophe stops Excel reading text as a formula, number or date."""
    if isinstance(value, ErrorCode):
        return value.code
    if isinstance(value, str) and (not in_text_format or value.startswith("'")):
        return f"'{value}"
    return "" if value is None else float(value) if type(value) is int else value


def _set(sheet: LiveSheet, area: Area, block: Block) -> None:
    try:
        sheet.cells(area).raw_value = block[0][0] if area[:2] == area[2:] else block
    except Exception as error:
        raise refusal(sheet, area.top, area.left) from error


def _rectangles(sheet: LiveSheet, cells: Cells) -> bool:
    joined: list[Area] = []
    for area in sorted(stretches(cells), key=lambda area: (area.top, area.bottom, area.left)):
        last = joined[-1] if joined else None
        adjoins = last and (last.top, last.bottom, last.right + 1) == (area.top, *area[2:])
        if last and adjoins and not any(_is_long(cells[corner[:2]]) for corner in (last, area)):
            joined[-1] = last._replace(right=area.right)
        else:
            joined.append(area)
    for area in joined:
        rows, columns = range(area.top, area.bottom + 1), range(area.left, area.right + 1)
        _set(sheet, area, [[_as_typed(cells[row, column]) for column in columns] for row in rows])
    return True


def _singles(sheet: LiveSheet, cells: Cells) -> bool:
    for place, value in cells.items():
        in_text_format = isinstance(value, str) and sheet.cell(*place).number_format == "@"
        _set(sheet, Area(*place, *place), [[_as_typed(value, in_text_format)]])
    return True
