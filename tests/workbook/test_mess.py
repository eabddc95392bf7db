"""A workbook as people really keep one reads like a clean one."""

import unicodedata

import openpyxl
import pytest

import gmtools
from tests.support import strict
from tests.support.books import cells, table, type_in
from tests.support.games import cell, edited, game_file, order_rows, stories

SHEETS = ("Orders", "Nations", "Territories", "IP", "Satisfaction", "Settings", "Rules")
SHEETS += ("Economy Log", "Battle Log")


def title_rows(sheet):
    sheet.insert_rows(1, 3)
    sheet["A1"], sheet["A2"], sheet["B2"] = sheet.title, "Turn", 5
    sheet.merge_cells("A1:D1")


def margins(sheet):
    sheet.insert_rows(1)
    sheet.insert_cols(1)


def empty_rows(sheet):
    sheet.insert_rows(3, 2)
    sheet["A3"] = "\u00a0"


def reversed_columns(sheet):
    for row in sheet.iter_rows():
        for spot, value in zip(row, [spot.value for spot in row][::-1], strict=True):
            spot.value = value


def own_columns(sheet):
    sheet.insert_cols(2)
    sheet["B1"], sheet["B2"], sheet["B40"] = "My Notes", "#REF!", "a thought"


def other_spelling(sheet):
    for header in sheet[1]:
        header.value = f" {header.value.upper().replace(' ', '_')}\u00a0"
    sheet.title = f"{sheet.title.lower()} "


def stray_spaces(sheet):
    for spot in (spot for row in sheet.iter_rows(min_row=2) for spot in row):
        if spot.value is not None:
            spot.value = f" {spot.value}\u00a0".replace(", ", ";\u00a0")


def totals_and_a_second_header(sheet):
    sheet.append([header.value for header in sheet[1]])
    sheet.append(["Total", "=SUM(B2:B3)"])


def hidden(sheet):
    sheet.sheet_state = "hidden"
    sheet.row_dimensions[2].hidden = sheet.column_dimensions["B"].hidden = True


MESSES = [title_rows, margins, empty_rows, reversed_columns, own_columns, other_spelling]
MESSES += [stray_spaces, totals_and_a_second_header, hidden]


@pytest.mark.parametrize("mess", MESSES)
@pytest.mark.slow
@pytest.mark.sweep(3)
def test_a_mess_plays_two_turns_like_the_clean_book(game_xlsx, tmp_path, mess):
    messy = tmp_path / "messy.xlsx"
    messy.write_bytes(game_xlsx.read_bytes())
    with edited(messy) as book:
        for title in SHEETS:
            book[title].tables.clear()
            mess(book[title])
    for _ in range(2):
        clean, found = (gmtools.resolve(book, allow_empty=True) for book in (game_xlsx, messy))
        assert found.events == clean.events
        assert len(found.warnings) == len(clean.warnings)
    assert len(cells(messy)) == len(cells(game_xlsx))


@pytest.mark.parametrize(
    ("title", "header", "typed", "number_format"),
    [
        ("IP", "Bonus", "6 IP", "General"),
        ("IP", "Bonus", "6₪", "General"),
        ("IP", "Bonus", "６", "@"),
        ("IP", "Bonus", 6, '0 "days";[Red]-0\\d'),
        ("IP", "Bonus", 6, "[$₪-he-IL] #,##0.00_);[Red](0.00E+00)"),
        ("Satisfaction", "Satisfaction", "100%", "General"),
        ("Satisfaction", "Satisfaction", 1, "0%"),
        ("Satisfaction", "Satisfaction", "=2/2", "0.0%"),
        ("Nations", "Capital", "CHILÉ", "General"),
    ],
)
@pytest.mark.sweep(2)
def test_a_value_as_people_type_it(game_xlsx, tmp_path, title, header, typed, number_format):
    clean = gmtools.resolve(game_xlsx, dry_run=True).events
    with edited(game_xlsx) as book:
        spot = cell(book[title], header, "Andes")
        spot.value, spot.number_format = typed, number_format
    assert gmtools.resolve(game_xlsx, dry_run=True).events == clean


def test_cells_merged_down_a_column_all_say_the_same(game_xlsx):
    clean = stories(game_xlsx)
    with edited(game_xlsx) as book:
        for title, header in (("Territories", "Owner"), ("Orders", "Nation")):
            book[title].tables.clear()
            first, last = (cell(book[title], header, row).coordinate for row in (2, 3))
            book[title].merge_cells(f"{first}:{last}")
    assert stories(game_xlsx) == clean


def test_a_name_in_a_list_may_hold_a_comma(tmp_path):
    given = {
        "Territories": [
            {"Territory": "Peru, Upper", "Owner": "Cuba"},
            {"Territory": "Falklands", "Borders": "peru,upper, South Atlantic"},
        ],
        "Orders": order_rows([("Cuba", "attack Falklands with 1 army")]),
    }
    told = stories(game_file(tmp_path / "game.xlsx", given))
    assert any(story.startswith("Cuba attacks Falklands") for story in told)


def test_rows_past_a_tables_end_are_read(game_xlsx):
    clean = stories(game_xlsx)
    with edited(game_xlsx) as book:
        for title in ("Orders", "Nations", "Territories"):
            (excel_table,) = book[title].tables.values()
            excel_table.ref = excel_table.autoFilter.ref = (
                f"{excel_table.ref.rstrip('0123456789')}2"
            )
    assert stories(game_xlsx) == clean
    gmtools.resolve(game_xlsx)
    assert not strict.faults(game_xlsx.read_bytes())


def test_a_column_that_we_fill_comes_back_inside_the_table(game_xlsx):
    with edited(game_xlsx) as book:
        sheet = book["IP"]
        (excel_table,) = sheet.tables.values()
        position = excel_table.column_names.index("Lost")
        del excel_table.tableColumns[position]
        sheet.delete_cols(position + 1)
        excel_table.ref = excel_table.autoFilter.ref = sheet.dimensions
    gmtools.resolve(game_xlsx)
    (excel_table,) = openpyxl.load_workbook(game_xlsx)["IP"].tables.values()
    assert excel_table.tableColumns[-1].name == "Lost"
    assert not strict.faults(game_xlsx.read_bytes())


def test_sorted_and_filtered_tables_read_the_same(game_xlsx):
    clean = stories(game_xlsx)
    with edited(game_xlsx) as book:
        for sheet in (book[title] for title in ("Nations", "Territories", "IP", "Rules")):
            (excel_table,) = sheet.tables.values()
            for row, values in enumerate(list(sheet.values)[:0:-1], 2):
                for column, value in enumerate(values, 1):
                    sheet.cell(row, column).value = value
            excel_table.autoFilter.add_filter_column(0, [sheet["A2"].value])
            sheet.row_dimensions.group(3, sheet.max_row, hidden=True)
    assert stories(game_xlsx) == clean
    gmtools.resolve(game_xlsx)
    assert not strict.faults(game_xlsx.read_bytes())


@pytest.mark.parametrize("name", ["Россия", "中华", "ישראל", "भारत", "Việt Nam"])
def test_a_name_in_another_script_is_found_in_any_case_or_form(tmp_path, name):
    typed = unicodedata.normalize("NFD", name.upper())
    given = {
        "Nations": [{"Nation": name, "Armies": "1,200", "Status": "Active"}],
        "Territories": [{"Territory": "Falklands", "Owner": typed}],
        "Orders": order_rows([(typed, "declare war on Cuba")]),
    }
    book = game_file(tmp_path / "game.xlsx", given)
    gmtools.resolve(book)
    row = table(book, "Nations")[-1]
    assert (row["Nation"], row["Territories"]) == (name, 1)
    assert name in {relation["Nation"] for relation in table(book, "Diplomacy")}


def test_a_blank_cell_that_shows_a_percentage_is_written_as_one(game_xlsx, tmp_path):
    type_in(game_xlsx, "Orders", order_rows([("Cuba", "GM: take 30 satisfaction from Cuba")]))
    clean = gmtools.resolve(game_xlsx, output=tmp_path / "clean.xlsx").saved
    with edited(game_xlsx) as book:
        for row in range(2, 6):
            spot = cell(book["Satisfaction"], "Satisfaction", row)
            spot.value, spot.number_format = None, "0%"
    gmtools.resolve(game_xlsx)
    plain, shown = (
        [r["Satisfaction"] for r in table(b, "Satisfaction")] for b in (clean, game_xlsx)
    )
    assert min(plain) < 100
    assert [round(100 * (share or 1)) for share in shown] == plain
