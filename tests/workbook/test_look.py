"""What a GM sees on opening a new workbook, and the page that describes its sheets."""

from itertools import groupby

import openpyxl
import pytest

import gmtools
from gmtools.workbook.new_book.tables import GREEN, NAVY, PINK, SLATE
from tests.support.books import type_in
from tests.support.games import cell
from tools import sheet_reference


def colours(sheet, spot):
    """The fill that each conditional format would give a cell, by its formula."""
    return {
        rule.formula[0]: f"#{rule.dxf.fill.bgColor.rgb[2:]}"
        for ranges in sheet.conditional_formatting
        if spot.coordinate in ranges.sqref
        for rule in ranges.rules
        if rule.dxf.fill
    }


def test_the_sheet_reference_is_current():
    written = sheet_reference.PAGE.read_text(encoding="utf-8")
    assert written == sheet_reference.page(), "run: python -m tools.sheet_reference"


def test_headers_tell_the_gms_columns_from_those_that_are_filled_in(game_xlsx):
    orders = openpyxl.load_workbook(game_xlsx)["Orders"]
    fills = [f"#{cell(orders, name, 1).fill.fgColor.rgb[2:]}" for name in ("Order", "Result")]
    assert fills == [NAVY, SLATE]


def test_statuses_and_bands_are_coloured_far_below_the_last_row(game_xlsx):
    book = openpyxl.load_workbook(game_xlsx)
    status = cell(book["Orders"], "Status", 5000)
    assert colours(book["Orders"], status)[f'${status.column_letter}2="refused"'] == PINK
    figure, state = (cell(book["Satisfaction"], name, 5000) for name in ("Satisfaction", "State"))
    assert colours(book["Satisfaction"], figure)[f'${state.column_letter}2="calm"'] == GREEN


@pytest.mark.parametrize(
    ("preset", "has", "lacks", "wording"),
    [("iotcw", "Fleets", "Forces", "armies"), ("ratio", "Forces", "Fleets", "infantry")],
)
def test_a_preset_has_only_its_own_sheets_and_wordings(tmp_path, preset, has, lacks, wording):
    book = openpyxl.load_workbook(gmtools.new(tmp_path / "game.xlsx", preset=preset, blank=True))
    assert has in book and lacks not in book
    assert any(wording in str(term.value) for term in book["Help"]["B"])
    assert not any(spot.data_type == "f" for sheet in book for row in sheet for spot in row)


def test_each_table_repeats_its_header_in_print(game_xlsx):
    gmtools.resolve(game_xlsx)
    shown = [s for s in openpyxl.load_workbook(game_xlsx) if s.sheet_state == "visible"]
    assert {sheet.print_title_rows for sheet in shown[1:]} == {"$1:$1"}


def test_the_tabs_of_a_turn_come_first_and_each_colour_stands_together(game_xlsx):
    shown = [s for s in openpyxl.load_workbook(game_xlsx) if s.sheet_state == "visible"]
    runs = [list(run) for _, run in groupby(shown, lambda s: s.sheet_properties.tabColor.rgb)]
    assert len(runs) == len({run[0].sheet_properties.tabColor.rgb for run in runs}) == 6
    first = ["Start", "Inbox", "Orders", "Preview", "News", "Messages", "Update"]
    assert [sheet.title for sheet in runs[0]] == first


def test_start_links_to_every_sheet_and_to_one_that_a_turn_adds(game_xlsx):
    type_in(game_xlsx, "Orders", [{"Nation": "Cuba", "Order": "every turn: rest on armies"}])
    gmtools.resolve(game_xlsx)
    book = openpyxl.load_workbook(game_xlsx)
    links = {c.value: c.hyperlink.location for c in book["Start"]["O"] if c.hyperlink}
    shown = [s.title for s in book.worksheets[1:] if s.sheet_state == "visible"]
    assert links == {title: f"'{title}'!A1" for title in shown} and "Ongoing Orders" in links
