"""Lays out one declared sheet: a table with a frozen header, help and dropdowns."""

from collections.abc import Sequence
from typing import Any

from gmtools.cells import LAST_ROW, Area, Plain, column_letters
from gmtools.workbook.kinds import Whole
from gmtools.workbook.making.content import Record
from gmtools.workbook.making.style import FADED, YELLOW, Styles, colour_words, format_where
from gmtools.workbook.schema import Column, Role, Sheet
from gmtools.workbook.sheets import LOOKUPS
from gmtools.workbook.sheets.rules import SETTINGS, RuleSheet, Settings
from gmtools.workbook.sheets.world import Orders, Satisfaction

_WIDEST_FOR_A_NAME, _SCREEN = 32, 175


def write_cell(page: Any, row: int, column: int, value: Plain, style: Any) -> None:
    """XlsxWriter's own `write` would turn some text into formulas and links."""
    if isinstance(value, str):
        page.write_string(row, column, value, style)
    else:
        page.write(row, column, value, style)


def add_table(
    page: Any,
    styles: Styles,
    sheet: type[Sheet],
    columns: Sequence[Column[Any]],
    records: Sequence[Record],
) -> None:
    widths = _widths(columns, records)
    has_input = any(column.role is not Role.SHOWN for column in columns)
    for index, column in enumerate(columns):
        style = styles.cell(
            column,
            shaded=has_input and column.role is Role.SHOWN,
            mixed=column in (Settings.value, RuleSheet.value),
            wrapped=not sheet.is_hidden,
        )
        page.set_column(index, index, widths[column.name], style)
        colour_words(page, styles, column, Area(2, index + 1, LAST_ROW, index + 1))
        page.write_comment(0, index, column.help, {"width": 260, "height": 80, "font_size": 10})
        for row, record in enumerate(records, 1):
            if (value := record.get(column.name)) is not None:
                write_cell(page, row, index, value, style)
        if validation := _validation(column):
            page.data_validation(1, index, LAST_ROW - 1, index, validation)
    for row, record in enumerate(records, 1):
        page.fit_row(row, ((str(record.get(name, "")), width) for name, width in widths.items()))
    headers = [{"header": c.name, "header_format": styles.header(c)} for c in columns]
    options = {"name": f"{sheet.title.replace(' ', '')}Table", "style": None}
    page.add_table(0, 0, max(len(records), 1), len(columns) - 1, {**options, "columns": headers})
    page.set_row(0, 24)
    page.freeze_panes(1, 1 if sheet.one_row_a_name else 0)
    page.set_landscape()
    page.fit_to_pages(1, 0)  # No print titles: they make Calc draw page breaks on every sheet.
    if sheet is Settings:
        for row, setting in enumerate(SETTINGS, 1):
            if choices := setting.suggestions or setting.kind.choices():
                page.data_validation(row, 1, row, 1, {"validate": "list", "source": list(choices)})
    if sheet is Orders:
        _mark_rows(page, styles, columns)
    if sheet is Satisfaction:
        figure, state = (columns.index(c) + 1 for c in (sheet.satisfaction, sheet.state))
        colour_words(page, styles, sheet.state, Area(2, figure, LAST_ROW, figure), state)


def _mark_rows(page: Any, styles: Styles, columns: Sequence[Column[Any]]) -> None:
    """An order that waits for the GM's answer stands out, and one that was replaced fades."""
    rows = Area(2, 1, LAST_ROW, len(columns))
    ruling, read_as = (
        f"${column_letters(columns.index(c) + 1)}2" for c in (Orders.ruling, Orders.read_as)
    )
    asks = f'=OR(LEFT({ruling},3)="ask",LEFT({read_as},2)="? ")'
    format_where(page, rows, asks, styles(bg_color=YELLOW))
    format_where(page, rows, f'=LEFT({ruling},8)="replaced"', styles(font_color=FADED))


def _widths(columns: Sequence[Column[Any]], records: Sequence[Record]) -> dict[str, int]:
    """On a sheet that is wider than a screen, the columns of long text give up a third."""
    widths = {column.name: _width(column, records) for column in columns}
    if sum(widths.values()) <= _SCREEN:
        return widths
    return {name: min(w, max(w * 2 // 3, _WIDEST_FOR_A_NAME)) for name, w in widths.items()}


def _width(column: Column[Any], records: Sequence[Record]) -> int:
    """Room for the header with its filter arrow, and for names. Longer text wraps."""
    longest = max((len(str(record.get(column.name, ""))) for record in records), default=0)
    return max(column.width + 2, len(column.name) + 5, min(longest + 1, _WIDEST_FOR_A_NAME))


def _validation(column: Column[Any]) -> dict[str, Any] | None:
    if column.role is Role.SHOWN:
        return None
    if column.lookup or column.suggestions:
        source = f"={column.lookup.value}" if column.lookup else list(column.suggestions)
        return {"validate": "list", "source": source, "show_error": False}
    if choices := column.kind.choices():
        return {"validate": "list", "source": list(choices), "error_type": "warning"}
    if isinstance(column.kind, Whole) and not column.kind.percent:
        low, high = column.kind.low, column.kind.high
        return {
            "validate": "integer",
            "criteria": "between",
            "minimum": low,
            "maximum": high,
            "error_type": "warning",
            "error_message": f"{column.name} takes a whole number from {low:,} to {high:,}.",
        }
    return None


def define_lookups(book: Any) -> None:
    """Each list runs to the last name on its sheet, however many the GM adds."""
    for lookup, sheet in LOOKUPS.items():
        names = f"{sheet.title}!${column_letters(1)}:${column_letters(1)}"
        last = f"INDEX({names},MAX(2,COUNTA({names})))"
        book.define_name(lookup.value, f"={sheet.title}!$A$2:{last}")
