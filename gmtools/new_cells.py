"""How a value is given to XlsxWriter, which makes new workbooks, so that text stays text."""

from typing import Any

from gmtools.cells import Plain


def write_value(page: Any, row: int, column: int, value: Plain, style: Any = None) -> None:
    """Left to itself, XlsxWriter takes some text for a formula, a link or its own markup."""
    if not isinstance(value, str):
        page.write(row, column, value, style)
    elif value.startswith("<r>") and value.endswith("</r>"):
        page.write_rich_string(row, column, "<", "r", value[2:], *filter(None, [style]))
    else:
        page.write_string(row, column, value, style)
