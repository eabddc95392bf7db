"""Writes to a live sheet so that what lands is what was meant."""

from collections import Counter
from collections.abc import Callable, Sequence

import xlwings as xw

from gmtools.cells import address
from gmtools.hosts.excel.reading import ErrorCode, contents_in, span
from gmtools.hosts.runs import Run
from gmtools.problems import InputError, Problem

_LONGEST_IN_A_BLOCK = 8_100
"""Excel takes longer text only one cell at a time."""
_FEW_RUNS = 10
UNTOUCHABLE = object()
"""Stands for a cell that cannot be written back as it is, such as a formula or a date."""
_REFUSED = (
    "Excel would not let gmtools change this cell. If the sheet is protected, unprotect it; if you"
    " are typing in a cell, press Enter. Then try again."
)
_ALTERED = "Excel did not take the value for this cell. Clear its formatting and try again."


def joined(runs: Sequence[Run], held: Callable[[int, int], object]) -> list[Run]:
    """Join a column's runs by writing back what the cells between them hold, so that scattered
    changes take one call. Text is left alone where a few more calls can spare it, since writing it
    back would drop any formatting of single words.
    """
    pieces = Counter(run.column for run in runs)
    blocks: list[tuple[int, int, list[object]]] = []
    for run in runs:
        top, column, values = blocks[-1] if blocks else (0, 0, [])
        rows = range(top + len(values), run.top) if column == run.column else ()
        between = [held(row, column) for row in rows]
        spared = pieces[column] <= _FEW_RUNS and any(isinstance(cell, str) for cell in between)
        if between and not spared and UNTOUCHABLE not in between:
            values += [*between, *run.values]
        else:
            blocks.append((run.top, run.column, list(run.values)))
    return [Run(*block) for block in blocks]


def refusal(sheet: xw.Sheet, row: int, column: int) -> InputError:
    return InputError([Problem(address(sheet.name, row, column), _REFUSED)])


def write(sheet: xw.Sheet, run: Run) -> None:
    """A block that crosses filtered rows lands wrong without a word, so each is read back."""
    _write_block(sheet, run)
    mend(sheet, run)


def mend(sheet: xw.Sheet, run: Run) -> None:
    """Write, one by one, the cells that do not hold what the run says."""
    misses = _misses(sheet, run)
    for offset in misses:
        _write_block(sheet, run.part(offset, offset + 1))
    if misses and (misses := _misses(sheet, run)):
        where = address(sheet.name, run.top + misses[0], run.column)
        raise InputError([Problem(where, _ALTERED)])


def _same(wanted: object, found: object) -> bool:
    if wanted is None or found is None:
        return wanted is found
    # A Text-format cell turns a number into its digits, and a Mac may turn line ends.
    return wanted == found or str(wanted).splitlines() == str(found).splitlines()


def _misses(sheet: xw.Sheet, run: Run) -> list[int]:
    landed = (row[0] for row in contents_in(sheet, run.area))
    return [n for n, pair in enumerate(zip(run.values, landed, strict=True)) if not _same(*pair)]


def _as_typed(value: object, in_text_format: bool) -> object:
    """An apostrophe stops Excel reading text as a formula, number or date."""
    if isinstance(value, ErrorCode):
        return value.code
    if isinstance(value, str) and (not in_text_format or value.startswith("'")):
        return f"'{value}"
    return value


def _write_block(sheet: xw.Sheet, run: Run) -> None:
    cells = span(sheet, run.area)
    lengths = [len(value) for value in run.values if isinstance(value, str)]
    number_format: str | None = cells.number_format if lengths else "General"  # None if mixed.
    too_long = max(lengths, default=0) > _LONGEST_IN_A_BLOCK
    if half := (number_format is None or too_long) and len(run.values) // 2:
        _write_block(sheet, run.part(0, half))
        _write_block(sheet, run.part(half, len(run.values)))
        return
    block = [[_as_typed(value, number_format == "@")] for value in run.values]
    try:
        cells.value = block[0][0] if too_long else block
    except Exception as error:  # Each system's bridge to Excel has errors of its own.
        raise refusal(sheet, run.top, run.column) from error
