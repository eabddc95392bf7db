"""New workbooks of plain values."""

import io
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

import xlsxwriter

from gmtools.cells import LAST_ROW, Plain
from gmtools.limits import LONGEST_TEXT
from gmtools.new_cells import write_value

Rows = Sequence[Mapping[str, Plain]]
_MADE = datetime(2000, 1, 1)
"""So that the same tables give the same bytes."""


def values_workbook(title: str, sheets: Mapping[str, Rows]) -> bytes:
    """Each row is by header. A sheet with more rows than Excel takes keeps its last."""
    with xlsxwriter.Workbook(data := io.BytesIO(), {"in_memory": True}) as book:
        book.set_properties({"title": title, "author": "gmtools", "created": _MADE})
        heading = book.add_format({"bold": True, "bottom": 1})
        for name, rows in sheets.items():
            _fill(book.add_worksheet(name), rows[1 - LAST_ROW :], heading)
    return data.getvalue()


def _fill(page: Any, rows: Rows, heading: Any) -> None:
    filled = (header for row in rows for header, value in row.items() if value not in (None, ""))
    headers = list(dict.fromkeys(filled))
    page.freeze_panes(1, 0)
    for column, header in enumerate(headers):
        widest = max(len(header) + 3, *(len(str(row.get(header, ""))) for row in rows))
        page.set_column(column, column, min(widest + 2, 60))
        write_value(page, 0, column, header, heading)
        for number, row in enumerate(rows, 1):
            if (value := row.get(header)) not in (None, ""):
                write_value(page, number, column, _cut(value) if isinstance(value, str) else value)
    if headers:
        page.autofilter(0, 0, len(rows), len(headers) - 1)


def _cut(text: str) -> str:
    units = text.encode("utf-16-le", "surrogatepass")[: 2 * LONGEST_TEXT]
    return units.decode("utf-16-le", "ignore")
