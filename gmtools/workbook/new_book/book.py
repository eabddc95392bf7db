"""Assembles a new workbook, and writes its Update and Help sheets."""

import io
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import xlsxwriter

from gmtools.cells import LAST_ROW, Area
from gmtools.core.columns import Column, Sheet
from gmtools.problems import InputError
from gmtools.workbook import help_sheet, rule_packs
from gmtools.workbook.buttons import ADD_RULES, COPY_POST, DISPUTE, ODDS, ROLL, TRY, Button
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.new_book import macros, start_sheet, tables
from gmtools.workbook.new_book.content import Content, Record
from gmtools.workbook.new_book.start_sheet import add_button
from gmtools.workbook.new_book.tables import (
    FADED,
    FONT,
    LINE,
    NAVY,
    SLATE,
    Page,
    Styles,
    format_where,
)
from gmtools.workbook.sheets import tabs
from gmtools.workbook.sheets.logs import BattleLog
from gmtools.workbook.sheets.panels import (
    DESK_SHEETS,
    START,
    DisputeSheet,
    HelpSheet,
    OddsSheet,
    PacksSheet,
    RollsSheet,
    TrySheet,
    UpdatePanel,
)

_OPTIONS = {"in_memory": True, "default_format_properties": FONT}
_BUTTON_ON: dict[type[Sheet], tuple[Button, Column[Any] | None]] = {
    OddsSheet: (ODDS, None),
    TrySheet: (TRY, TrySheet.formula),
    PacksSheet: (ADD_RULES, PacksSheet.about),
    RollsSheet: (ROLL, RollsSheet.result),
    DisputeSheet: (DISPUTE, DisputeSheet.text),
    BattleLog: (DISPUTE, BattleLog.story),
}
"""With the header that it lies in."""


def add_update(page: Any, styles: Styles, buttons: bool) -> None:
    page.set_column(0, 0, UpdatePanel.line.width, styles(align="center", font_color=SLATE))
    page.set_column(1, 1, UpdatePanel.text.width)
    for index, column in enumerate(UpdatePanel.columns):
        page.write_string(0, index, column.name, styles.header(column))
    page.write_comment(0, 1, UpdatePanel.text.help, {"width": 260, "font_size": 10})
    page.set_row(0, 27 if buttons else 24)
    if buttons:  # In the frozen row, so that it is in view beside any post.
        add_button(page, COPY_POST, 0, 1, x_offset=60, y_offset=3, width=110)
    page.freeze_panes(1, 0)
    page.set_landscape()
    page.fit_to_pages(1, 0)
    page.repeat_rows(0)


def _desk_rows(content: Content) -> dict[type[Sheet], list[Record]]:
    """Help is written for the game as it starts, whatever may be wrong with that."""
    rows: dict[type[Sheet], list[Record]] = {PacksSheet: rule_packs.listing()}
    with suppress(InputError):
        game = GameBook(content.in_memory(), with_orders=False, lenient=True)
        names = [column.name for column in HelpSheet.columns]
        rows[HelpSheet] = [dict(zip(names, x.cells, strict=True)) for x in help_sheet.lines(game)]
    return rows


def _mark_topics(page: Any, styles: Styles) -> None:
    """On Help, a line stands above each topic, whose name then fades."""
    page.hide_gridlines(2)
    starts, goes_on = '=AND($A2<>"",$A2<>$A1)', '=$A2<>""'
    rule, term = {"top": 1, "top_color": NAVY}, {"bold": True, "font_color": NAVY}
    looks: list[tuple[dict[str, Any], dict[str, Any]]] = [
        ({"bold": True, "font_color": "white", "bg_color": NAVY}, {"font_color": FADED}),
        (term | rule, term),
        (rule, {}),
        ({"font_color": LINE}, {"font_color": LINE}),
    ]
    for column, (first, later) in enumerate(looks, 1):
        for test, look in ((starts, first), (goes_on, later)):
            if look:
                format_where(page, Area(2, column, LAST_ROW, column), test, styles(**look))


def make_workbook(content: Content, *, buttons: bool) -> bytes:
    desk = _desk_rows(content)
    plain = _write(content, desk, buttons, None)
    return _write(content, desk, buttons, macros.vba_project(plain)) if buttons else plain


def one_sheet(
    sheet: type[Sheet], columns: Sequence[Column[Any]], rows: Sequence[Record] = ()
) -> bytes:
    """A workbook to copy that sheet from, as a new workbook has it but with only these rows."""
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, _OPTIONS) as book:
        book.add_worksheet(START)  # The first sheet cannot be hidden.
        _add_table(book, Styles(book), sheet, columns, list(rows))
        tables.define_lookups(book)
    return output.getvalue()


def _add_table(
    book: Any,
    styles: Styles,
    sheet: type[Sheet],
    columns: Sequence[Column[Any]],
    rows: list[Record],
) -> Any:
    page = _add_sheet(book, sheet.title, tabs.group_of(sheet).colour)
    tables.add_table(page, styles, sheet, columns, rows)
    if sheet is HelpSheet:
        _mark_topics(page, styles)
    if sheet.is_hidden:
        page.hide()
    return page


def _write(
    content: Content, desk: Mapping[type[Sheet], list[Record]], buttons: bool, project: bytes | None
) -> bytes:
    output = io.BytesIO()
    book = xlsxwriter.Workbook(output, _OPTIONS)
    styles = Styles(book)
    start_sheet.add_start(_add_sheet(book, START, tabs.TURN.colour), styles, buttons)
    others: tuple[type[Sheet], ...] = (*DESK_SHEETS, HelpSheet, UpdatePanel)
    sheets = content.sheets() | {sheet: sheet.columns for sheet in others}
    for sheet in sorted(sheets, key=tabs.place_of):
        if sheet is UpdatePanel:
            add_update(_add_sheet(book, sheet.title, tabs.TURN.colour), styles, buttons)
            continue
        page = _add_table(book, styles, sheet, sheets[sheet], desk.get(sheet, content.rows(sheet)))
        if buttons and sheet in _BUTTON_ON:
            _add_own_button(page, sheet)
    tables.define_lookups(book)
    book.set_tab_ratio(90)
    book.set_size(1400, 800)  # Excel for Mac opens its window at the size that the file gives.
    if buttons:
        book.set_vba_name("ThisWorkbook")
        for number, page in enumerate(book.worksheets(), 1):
            page.set_vba_name(f"Sheet{number}")
    if project:
        book.add_vba_project(io.BytesIO(project), is_stream=True)
    book.close()
    return output.getvalue()


def _add_own_button(page: Any, sheet: type[Sheet]) -> None:
    """In the frozen row: to the right of the table, or in a wide header that is always in view."""
    button, column = _BUTTON_ON[sheet]
    if column is None:
        add_button(page, button, 0, len(sheet.columns), x_offset=8, width=96)
    else:
        place = {"x_offset": 110, "y_offset": 3, "width": 110}
        page.set_row(0, 27)
        add_button(page, button, 0, sheet.columns.index(column), **place)


def _add_sheet(book: Any, title: str, tab_colour: str) -> Any:
    page = book.add_worksheet(title, Page)
    page.set_tab_color(tab_colour)
    return page
