"""Assembles a new workbook."""

import io

import xlsxwriter

from gmtools.workbook.making import macros, pages, tables
from gmtools.workbook.making.content import Content
from gmtools.workbook.making.style import NAVY, RED, SLATE, Styles
from gmtools.workbook.sheets import GAME_SHEETS, LOG_SHEETS
from gmtools.workbook.sheets.panels import START, UpdatePanel


def make_workbook(content: Content, *, buttons: bool) -> bytes:
    plain = _write(content, buttons, None)
    return _write(content, buttons, macros.vba_project(plain)) if buttons else plain


def _write(content: Content, buttons: bool, project: bytes | None) -> bytes:
    output = io.BytesIO()
    book = xlsxwriter.Workbook(output, {"in_memory": True})
    styles = Styles(book)
    start = book.add_worksheet(START)
    start.set_tab_color(RED)
    pages.add_start(start, styles, buttons)
    for sheet, columns in content.sheets().items():
        page = book.add_worksheet(sheet.title)
        tables.add_table(page, styles, sheet, columns, content.rows(sheet))
        if sheet in GAME_SHEETS or sheet in LOG_SHEETS:
            page.set_tab_color(NAVY if sheet in GAME_SHEETS else SLATE)
        if sheet.is_hidden:
            page.hide()
    if buttons:
        pages.add_update(book.add_worksheet(UpdatePanel.title), styles)
    pages.add_help(book.add_worksheet(pages.HELP), styles, content)
    tables.define_lookups(book)
    book.set_tab_ratio(90)
    if buttons:
        book.set_vba_name("ThisWorkbook")
        for number, page in enumerate(book.worksheets(), 1):
            page.set_vba_name(f"Sheet{number}")
    if project:
        book.add_vba_project(io.BytesIO(project), is_stream=True)
    book.close()
    return output.getvalue()
