"""Copies an open workbook as it is on screen, without saving it."""

import io
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from uuid import uuid4

from gmtools.hosts.excel.bridge import Bridge
from gmtools.hosts.excel.sheet import ErrorCode, LiveSheet, is_formula


def whole_copy(bridge: Bridge) -> bytes | None:
    """Excel for Mac does this only for a macro, and only into its own sandbox."""
    name = f"gmtools-{uuid4().hex}{Path(bridge.name).suffix or '.xlsx'}"
    with suppress(Exception), tempfile.TemporaryDirectory() as folder:
        copy = Path(bridge.macro("SaveCopy", name)) if bridge.is_mac else Path(folder, name)
        try:
            if not bridge.is_mac:
                bridge.book.api.SaveCopyAs(str(copy))
            return copy.read_bytes()
        finally:
            copy.unlink()
    return None


def copy_of_cells(sheets: Iterable[LiveSheet]) -> bytes:
    """An .xlsx with every value and formula, but no formatting."""
    import xlsxwriter

    options = {"in_memory": True, "remove_timezone": True, "default_date_format": "yyyy-mm-dd"}
    with xlsxwriter.Workbook(output := io.BytesIO(), options) as book:
        for sheet in sheets:
            page = book.add_worksheet(sheet.name)
            for row, cells in enumerate(zip(*sheet.contents(sheet.used), strict=True)):
                for column, (value, formula) in enumerate(zip(*cells, strict=True)):
                    shown = value.code if isinstance(value, ErrorCode) else value
                    if is_formula(formula, value):
                        is_known = shown is not None and not isinstance(shown, datetime)
                        page.write_formula(row, column, formula, None, shown if is_known else "")
                    elif isinstance(shown, str):
                        page.write_string(row, column, shown)
                    elif shown is not None:
                        page.write(row, column, shown)
    return output.getvalue()
