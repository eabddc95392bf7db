"""Assembles a new workbook."""

import io
from typing import Any

import xlsxwriter

from gmtools.workbook.buttons import ODDS
from gmtools.workbook.new_book import macros, pages, start_sheet, tables
from gmtools.workbook.new_book.content import Content
from gmtools.workbook.new_book.tables import FONT, GOLD, NAVY, RED, SLATE, Page, Styles
from gmtools.workbook.sheets import GAME_SHEETS, RULE_SHEETS
from gmtools.workbook.sheets.panels import DESK_SHEETS, START, OddsSheet, UpdatePanel


def make_workbook(content: Content, *, buttons: bool) -> bytes:
    plain = _write(content, buttons, None)
    return _write(content, buttons, macros.vba_project(plain)) if buttons else plain


def _write(content: Content, buttons: bool, project: bytes | None) -> bytes:
    output = io.BytesIO()
    book = xlsxwriter.Workbook(output, {"in_memory": True, "default_format_properties": FONT})
    styles = Styles(book)
    start_sheet.add_start(_add_sheet(book, START, RED), styles, buttons)
    for sheet, columns in content.sheets().items():
        colour = NAVY if sheet in GAME_SHEETS else GOLD if sheet in RULE_SHEETS else SLATE
        page = _add_sheet(book, sheet.title, colour)
        tables.add_table(page, styles, sheet, columns, content.rows(sheet))
        if sheet.is_hidden:
            page.hide()
    pages.add_update(_add_sheet(book, UpdatePanel.title, RED), styles, buttons)
    for sheet in DESK_SHEETS:
        page = _add_sheet(book, sheet.title, RED)
        tables.add_table(page, styles, sheet, sheet.columns, [])
        if buttons and sheet is OddsSheet:
            start_sheet.add_button(page, ODDS, 0, len(sheet.columns), x_offset=8, width=96)
    pages.add_help(_add_sheet(book, pages.HELP, RED), styles, content)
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


def _add_sheet(book: Any, title: str, tab_colour: str) -> Any:
    page = book.add_worksheet(title, Page)
    page.set_tab_color(tab_colour)
    return page
