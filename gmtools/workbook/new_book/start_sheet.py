"""Start: a banner, the steps of a turn, and below them the report, standings and sheets.

Nothing is merged, so that every host can write the panels in blocks.
"""

from typing import Any

from gmtools import limits
from gmtools.cells import Area, column_letters, reference
from gmtools.core.columns import Column
from gmtools.workbook.buttons import NOW_AND_THEN, STEPS, Button, Step
from gmtools.workbook.new_book import tables
from gmtools.workbook.new_book.tables import Styles, colour_words, format_where
from gmtools.workbook.sheets.panels import ReportPanel, StandingsPanel, TurnPanel
from gmtools.workbook.sheets.tabs import GROUPS, TabsPanel

# Rows and columns count from 0 here, as XlsxWriter's do.
_NUMBER, _WHERE, _MESSAGE, _GAP = range(1, 5)
_RANK, _NATION, _ORDERS, _BLOC, _LAND, _INCOME, _FORCES = range(5, 12)
_SECOND_GAP, _TAB, _SHEET, _GROUP = range(12, 16)
_BANNER, _STEPS, _BUTTONS, _HINTS, _TOOLS, _TITLES, _HEADERS = 0, 3, 4, 6, 8, 9, 10
_HEIGHTS = (20, 34, 8, 22, 28, 26, 13, 17, 30, 20, 20)
_STEP_COLUMNS = ((_NUMBER, _WHERE), (_MESSAGE, _MESSAGE), (_RANK, _BLOC), (_LAND, _FORCES))
_PLACES: dict[Column[Any], int] = {
    **dict(zip(ReportPanel.columns, (_NUMBER, _WHERE, _MESSAGE), strict=True)),
    **{column: index for index, column in enumerate(StandingsPanel.columns, _RANK)},
    **{column: index for index, column in enumerate(TabsPanel.columns, _TAB)},
}
_WIDTHS = {0: 1, _GAP: 1, _SECOND_GAP: 1, **{index: c.width for c, index in _PLACES.items()}}
_BANNER_PLACES = (_NUMBER, _RANK, _NATION, _ORDERS, _BLOC, _LAND)
_DEFCON_COLOURS = {5: "#2F6DB5", 4: "#3C8A4B", 3: "#B8860B", 2: "#C8561E", 1: "#B3201A"}
_NO_BUTTONS = (
    "The buttons are on the gmtools toolbar in LibreOffice Calc, once you have run gmtools setup."
    " In Excel they need an .xlsm. Each is also a terminal command: see Help."
)
_HINT = {"font_size": 9, "font_color": "#4A586B"}
_CARD = {"bg_color": tables.MIST, "align": "left", "indent": 1}
_BUTTON_HEIGHT, _TOOL_WIDTH, _MARGIN, _MOST_TABS = 30, 96, 8, 120
_ZOOM = 85
"""So that the last buttons and the links to the sheets show on a small laptop."""


def add_start(page: Any, styles: Styles, buttons: bool) -> None:
    page.hide_gridlines(2)
    page.set_zoom(_ZOOM)
    page.set_landscape()
    page.fit_to_pages(1, 0)
    for row, height in enumerate(_HEIGHTS):
        page.set_row(row, height)
    for index, width in _WIDTHS.items():
        page.set_column(index, index, width)
    _banner(page, styles)
    for number, (step, columns) in enumerate(zip(STEPS, _STEP_COLUMNS, strict=True), 1):
        _step(page, styles, number, step, columns)
        _toolbar_names(page, styles, step, columns[0])
        if buttons:
            _buttons(page, step, columns)
    if not buttons:
        page.write_string(_STEPS - 1, _NUMBER, _NO_BUTTONS, styles(**_HINT, valign="vcenter"))
        page.set_row(_STEPS - 1, 20)
    _tools(page, styles, buttons)
    _panels(page, styles)
    _tabs(page, styles)


def add_button(page: Any, button: Button, row: int, column: int, **place: int) -> None:
    options = {
        "macro": f"GMTools.{button.verb.macro}",
        "caption": button.caption,
        "description": button.does,
    }
    page.insert_button(row, column, {**options, "height": _BUTTON_HEIGHT, **place})


def _banner(page: Any, styles: Styles) -> None:
    navy = {"bg_color": tables.NAVY}
    for row in (_BANNER, _BANNER + 1):
        page.write_row(row, 0, [""] * (_GROUP + 1), styles(**navy))
    for column, index in zip(TurnPanel.columns, _BANNER_PLACES, strict=True):
        is_figure = column in (TurnPanel.turn, TurnPanel.defcon)
        place = {"align": "center" if is_figure else "left", "indent": int(not is_figure), **navy}
        label = styles(font_size=9, font_color="#B9C7DA", **place)
        page.write_string(_BANNER, index, column.name, label)
        size = {TurnPanel.game: 20, TurnPanel.waiting: 10}.get(column, 16)
        figure = styles(
            bold=size > 10, font_size=size, font_color="white", valign="vcenter", **place
        )
        page.write_blank(_BANNER + 1, index, None, figure)
    defcon = Area(_BANNER + 1, _ORDERS + 1, _BANNER + 2, _ORDERS + 1)
    level = f"=${column_letters(defcon.left)}${defcon.bottom}"
    for number, colour in _DEFCON_COLOURS.items():
        format_where(page, defcon, f"{level}={number}", styles(bg_color=colour, font_color="white"))
    format_where(page, defcon, f'{level}=""', styles(font_color=tables.NAVY))


def _step(page: Any, styles: Styles, number: int, step: Step, columns: tuple[int, int]) -> None:
    """A card, set off from its neighbour by a white edge."""
    first, last = columns
    title = {"bold": True, "font_size": 12, "font_color": tables.NAVY}
    lines = {
        _STEPS: (f"{number}  {step.title}", title),
        **{row: (text, {**_HINT, "valign": "top"}) for row, text in enumerate(step.hints, _HINTS)},
    }
    for row in range(_STEPS, _HINTS + len(step.hints)):
        text, font = lines.get(row, ("", {}))
        top = {"top": 2, "top_color": tables.NAVY} if row == _STEPS else {}
        for index in range(first, last + 1):
            edge = {"right": 5, "right_color": "white"} if index in (_WHERE, _BLOC) else {}
            page.write(
                row, index, text if index == first else "", styles(**_CARD, **font, **top, **edge)
            )


def _buttons(page: Any, step: Step, columns: tuple[int, int]) -> None:
    pixels = sum(7 * _WIDTHS[index] + 5 for index in range(columns[0], columns[1] + 1))
    for row, buttons in enumerate(step.rows, _BUTTONS):
        pitch = (pixels - 2 * _MARGIN) // len(buttons)
        for number, button in enumerate(buttons):
            place = {"x_offset": _MARGIN + number * pitch, "y_offset": 3, "width": pitch}
            add_button(page, button, row, columns[0], **place)


def _toolbar_names(page: Any, styles: Styles, step: Step, column: int) -> None:
    """For Calc and for a plain workbook. In Excel the buttons cover these."""
    for row, buttons in enumerate(step.rows, _BUTTONS):
        captions = "   ·   ".join(button.caption for button in buttons)
        page.write_string(row, column, captions, styles(bold=True, valign="vcenter", **_CARD))


def _tools(page: Any, styles: Styles, buttons: bool) -> None:
    """A row of their own, so that the cards hold only what a turn needs."""
    look = {"valign": "vcenter", "align": "left", "indent": 1}
    page.write_string(_TOOLS, _NUMBER, "Now and then", styles(**_HINT, **look))
    captions = "   ·   ".join(button.caption for button in NOW_AND_THEN)
    page.write_string(_TOOLS, _MESSAGE, captions, styles(**look))
    for number, button in enumerate(NOW_AND_THEN if buttons else ()):
        place = {"x_offset": _MARGIN + number * _TOOL_WIDTH, "y_offset": 6, "width": _TOOL_WIDTH}
        add_button(page, button, _TOOLS, _MESSAGE, **place)


def _tabs(page: Any, styles: Styles) -> None:
    top, title = _HEADERS + 2, styles(bold=True, font_size=12, font_color=tables.NAVY)
    page.write_string(_TITLES, _TAB, "Sheets", title)
    numbers, names, groups = (
        Area(top, c + 1, top + _MOST_TABS, c + 1) for c in (_TAB, _SHEET, _GROUP)
    )
    group = f"${reference(top, _GROUP + 1)}"
    format_where(page, names, f'={group}<>""', styles(font_color=tables.LINK, underline=1))
    for each in GROUPS:
        look = styles(bg_color=each.colour, font_color="white")
        for area in (numbers, groups):
            format_where(page, area, f'={group}="{each.name}"', look)


def _panels(page: Any, styles: Styles) -> None:
    top, title = _HEADERS + 2, styles(bold=True, font_size=12, font_color=tables.NAVY)
    page.write_string(_TITLES, _NUMBER, "Report", title)
    page.write_string(_TITLES, _RANK, "Standings", title)
    for column, index in _PLACES.items():
        page.set_column(index, index, column.width, styles.cell(column))
        page.write_string(_HEADERS, index, column.name, styles.header(column))
    where = reference(top, _WHERE + 1)
    is_link = f'=AND({where}<>"",MID({where},3,1)<>"-")'  # Not a rule, such as CW-22.
    link = styles(font_color=tables.LINK, underline=1, bottom=1, bottom_color=tables.LINE)
    headline = Area(top, _NUMBER + 1, top, _MESSAGE + 1)
    stopped = f'=ISNUMBER(SEARCH("nothing was changed",${reference(top, _MESSAGE + 1)}))'
    format_where(page, headline, stopped, styles(bold=True, bg_color=tables.PINK))
    for words in ("waits for your answers", "and send again"):
        waits = stopped.replace("nothing was changed", words)
        format_where(page, headline, waits, styles(bold=True, bg_color=tables.YELLOW))
    format_where(page, headline, "=TRUE", styles(bold=True, bg_color=tables.GREEN))
    bottom = top + limits.NATIONS
    format_where(page, Area(top, _WHERE + 1, bottom, _WHERE + 1), is_link, link)
    colour_words(page, styles, StandingsPanel.orders, Area(top, _ORDERS + 1, bottom, _ORDERS + 1))
    for first, last in ((_NUMBER, _MESSAGE), (_RANK, _FORCES)):
        in_use = f'=${reference(top, first + 1)}<>""'
        rule = styles(bottom=1, bottom_color=tables.LINE)
        format_where(page, Area(top, first + 1, bottom, last + 1), in_use, rule)
