"""The sheets that are not tables: Start, Update and Help."""

import csv
from typing import Any

from gmtools import resources
from gmtools.model.systems import Switches, System
from gmtools.orders.effects import NUMBERS, TRAITS
from gmtools.workbook.making.content import Content
from gmtools.workbook.making.macros import BUTTONS
from gmtools.workbook.making.style import NAVY, RED, SLATE, Styles
from gmtools.workbook.schema import Sheet
from gmtools.workbook.sheets.panels import ReportPanel, StandingsPanel, TurnPanel, UpdatePanel

HELP = "Help"
_BUTTON_WIDTH, _BUTTON_HEIGHT = 132, 34
_STEPS = "1. Type the players' orders on the Orders sheet, one to a row."
_STEPS_WITH_BUTTONS = (
    _STEPS,
    "2. Press Check and mend what the report lists, then press Resolve Turn.",
    "3. Press Export Update, and copy the post from the Update sheet to your forum.",
    "If the buttons cannot find Python, run this once in a terminal:  gmtools setup",
)
_STEPS_IN_A_TERMINAL = (
    _STEPS,
    "2. Save and close this workbook. In a terminal, run:  gmtools resolve <this file>",
    "3. For the post to paste into your forum, run:  gmtools export <this file>",
    "For buttons in Excel, start a game whose name ends in .xlsm.",
)


def _panel(page: Any, styles: Styles, panel: type[Sheet], row: int, left: int, fill: str) -> None:
    for index, column in enumerate(panel.columns, left):
        page.set_column(index, index, column.width, styles.cell(column))
        page.write_string(row, index, column.name, styles.header(column, fill))


def add_start(page: Any, styles: Styles, buttons: bool) -> None:
    page.hide_gridlines(2)
    page.set_landscape()
    page.fit_to_pages(1, 0)
    page.set_column(0, 0, 2)
    page.set_row(0, 36)
    page.write_string(0, 1, "Game Master's Desk", styles(bold=True, font_size=20, font_color=NAVY))
    for row, step in enumerate(_STEPS_WITH_BUTTONS if buttons else _STEPS_IN_A_TERMINAL, 1):
        page.write_string(row, 1, step, styles(font_color=SLATE if row == 4 else "black"))
    if buttons:
        page.set_row(6, 32)
        for index, button in enumerate(BUTTONS):
            size = {"width": _BUTTON_WIDTH, "height": _BUTTON_HEIGHT}
            place = {"x_offset": index * (_BUTTON_WIDTH + 8), **size}
            page.insert_button(6, 1, {"macro": button.macro, "caption": button.caption, **place})
    top, report_column = 8 if buttons else 6, len(StandingsPanel.columns) + 2
    _panel(page, styles, TurnPanel, top, 1, NAVY)
    for index in range(1, len(TurnPanel.columns) + 1):
        page.write_blank(top + 1, index, None, styles(bold=True, font_size=12, align="left"))
    _panel(page, styles, StandingsPanel, top + 3, 1, NAVY)
    page.set_column(report_column - 1, report_column - 1, 3)
    _panel(page, styles, ReportPanel, top + 3, report_column, RED)


def add_update(page: Any, styles: Styles) -> None:
    _panel(page, styles, UpdatePanel, 0, 0, NAVY)
    page.write_comment(0, 1, UpdatePanel.text.help, {"width": 260, "font_size": 10})
    page.freeze_panes(1, 0)


def wordings(switches: Switches) -> list[tuple[str, str]]:
    """An example of each order that a game takes, and what it does."""
    found = []
    for system in (None, *filter(switches.has, System)):
        path = resources.TEMPLATES / "wordings" / f"{(system or 'every game').lower()}.csv"
        if path.is_file():
            with path.open(encoding="utf-8", newline="") as file:
                found += [(row["Order"], row["Meaning"]) for row in csv.DictReader(file)]
    return found


def effects() -> list[tuple[str, str]]:
    numbers = [(f"{words} N", meaning) for words, (_, meaning) in NUMBERS.items()]
    traits = [(words, meaning) for words, (_, meaning) in TRAITS.items()]
    sign = (
        "N, +N or -N",
        "With a sign the number is added; with none it replaces what the unit had.",
    )
    return [
        sign,
        *numbers,
        ("damage to UNIT N", "The HP that a hit takes from that one type."),
        *traits,
    ]


def add_help(page: Any, styles: Styles, content: Content) -> None:
    switches = content.layout().switches
    page.hide_gridlines(2)
    page.fit_to_pages(1, 0)
    page.set_column(0, 0, 52, styles(valign="top", text_wrap=True))
    page.set_column(1, 1, 100, styles(valign="top", text_wrap=True))
    described: list[type[Sheet]] = [TurnPanel, *content.sheets(), UpdatePanel]
    sheets = [(sheet.title, sheet.purpose) for sheet in described]
    colours = [
        (
            "Dark header",
            "Yours to edit. Whatever you type between turns is the truth from then on.",
        ),
        ("Grey header", "Filled in by gmtools."),
        (
            "Your own columns and sheets",
            "Add any you like. gmtools never deletes, moves or sorts a row.",
        ),
    ]
    row = 0
    for heading, lines in (
        ("Writing orders", wordings(switches)),
        *(
            [("Effects, for Unit Types and Upgrades", effects())]
            if switches.has(System.DICE)
            else []
        ),
        ("Sheets", sheets),
        ("Columns", colours),
    ):
        page.write_row(row, 0, (heading, ""), styles(bold=True, font_color="white", bg_color=NAVY))
        for number, (term, meaning) in enumerate(lines, row + 1):
            page.write_string(number, 0, term)
            page.write_string(number, 1, meaning)
        row += len(lines) + 2
