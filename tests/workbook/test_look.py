"""What a GM sees on opening a new workbook, and the page that describes its sheets."""

import openpyxl
import pytest

import gmtools
from gmtools.workbook.new_book.tables import GREEN, NAVY, PINK, SLATE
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


def test_no_sheet_has_the_print_titles_that_make_calc_draw_page_breaks(game_xlsx):
    assert not any(sheet.print_titles for sheet in openpyxl.load_workbook(game_xlsx))
