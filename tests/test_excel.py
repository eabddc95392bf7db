"""The buttons' functions, through xlwings' own engines, on the model of Excel."""

import re
from contextlib import suppress

import openpyxl
import pytest
import xlwings as xw

import gmtools
from gmtools import excel
from gmtools.actions import check_and_resolve as resolving
from gmtools.cells import SetCell
from gmtools.hosts import files
from gmtools.hosts.excel.book import ExcelBook
from tests.support.books import cells, records, type_in
from tests.support.games import (
    cell,
    edited,
    game_file,
    order_rows,
    problems,
    report,
    stories,
    where,
)
from tests.support.live import LiveBook

HOSTILE = ["=x", "=1+1", "+3", "007", "1e5", "(5)", "1-2", "3/4", "'x", "''", "TRUE", "#N/A", "5%"]
both_systems = pytest.mark.parametrize("mac", [False, True], ids=["windows", "mac"])


@pytest.fixture(autouse=True)
def _show_faults(monkeypatch):
    monkeypatch.setenv("GMTOOLS_DEBUG", "1")


def but_start(found):
    return {title: rows for title, rows in found.items() if title != "Start"}


def table_areas(path):
    sheets = openpyxl.load_workbook(path).worksheets
    return {s.title: [t.ref for t in s.tables.values()] for s in sheets if s.tables}


def assert_doors_agree(path, live):
    excel.press("resolve_turn")
    gmtools.resolve(path)
    assert live.cells() == cells(path)
    assert live.tables() == table_areas(path)


@both_systems
def test_resolve_turn_leaves_the_same_cells_as_the_file_door(game_xlsm, mac, capfd):
    live = LiveBook(game_xlsm, mac)
    assert_doors_agree(game_xlsm, live)
    assert report(live.cells()["Start"])[0][1].startswith("Turn 5 is resolved.")
    assert live.app.ScreenUpdating and live.app.DisplayAlerts
    assert capfd.readouterr().err == ""


@pytest.mark.slow
def test_the_stage_buttons_match_the_file_door_and_end_as_the_whole_turn(game_xlsm, tmp_path):
    whole = gmtools.resolve(game_xlsm, output=tmp_path / "whole.xlsm").saved
    live = LiveBook(game_xlsm)
    for stage in ("economy", "battles", "expansion"):
        excel.press(f"resolve_{stage}")
        gmtools.resolve(game_xlsm, until=stage)
        assert live.cells() == cells(game_xlsm)
    by_stages, at_once = live.cells(), cells(whole)
    del by_stages["Journal"], at_once["Journal"]  # Each stage can be undone by itself.
    assert by_stages == at_once


def test_check_changes_only_the_report(game_xlsm):
    live = LiveBook(game_xlsm)
    before = live.cells()
    excel.press("check")
    assert but_start(live.cells()) == but_start(before)
    lines = report(live.cells()["Start"])
    assert lines[0] == ("", "No problems. Turn 5 has 6 orders.")
    assert any("Falklands" in message for _, message in lines)


@pytest.mark.parametrize("has_the_sheet", [True, False])
def test_export_update_puts_the_post_on_a_sheet(game_xlsx, has_the_sheet):
    path = game_xlsx
    if not has_the_sheet:
        with edited(path) as book:
            del book["Update"]
    gmtools.resolve(path)
    live = LiveBook(path)
    excel.press("export_update")
    lines = [row["Text"] for row in records(live.cells()["Update"])]
    assert lines == gmtools.export(path).splitlines()
    assert live.app.ActiveSheet.Name == "Update"


def test_export_before_any_turn_says_so(game_xlsm):
    live = LiveBook(game_xlsm)
    excel.press("export_update")
    assert "No turn has been resolved" in report(live.cells()["Start"])[1][1]


@both_systems
def test_problems_land_on_start_and_go_once_mended(game_xlsx, mac):
    live = LiveBook(game_xlsx, mac)
    typed = {2: "#N/A", 3: "=1/0", 4: "1-2", 5: "lots"}
    spots = {row: live.cell("Nations", "Armies", row) for row in typed}
    live.vba("\n".join(f'{spots[row]}.Value = "{text}"' for row, text in typed.items()))
    before = live.cells()
    excel.press("resolve_turn")
    assert but_start(live.cells()) == but_start(before)
    headline, *lines = report(live.cells()["Start"])
    assert headline[1] == "4 problems, and nothing was changed."
    for (place, message), row, cause in zip(
        lines, typed, ["#N/A", "#DIV/0!", "date", "not a number"], strict=True
    ):
        assert place.startswith("Nations!") and place.endswith(str(row)) and cause in message
    assert not files.backups_of(game_xlsx)

    live.vba("\n".join(f"{spot}.Clear" for spot in spots.values()))
    excel.press("check")
    assert not any(place.startswith("Nations") for place, _ in report(live.cells()["Start"]))


def test_an_error_that_xlwings_does_not_know_is_no_number(game_xlsx):
    live = LiveBook(game_xlsx)
    live.vba(f'{live.cell("IP", "Bonus", 2)}.Formula2 = "=SEQUENCE(3)"')
    excel.press("check")
    assert "holds an error" in report(live.cells()["Start"])[1][1]


def test_a_formula_is_read_afresh_when_calculation_is_manual(game_xlsx):
    live = LiveBook(game_xlsx)
    live.vba(
        f'{live.cell("IP", "Bonus", 2)}.Formula = "=Z1"\nApplication.Calculation = -4135\n'
        'Worksheets("IP").Range("Z1").Value = "many"'
    )
    excel.press("check")
    assert '"many" is not a number' in report(live.cells()["Start"])[1][1]


def test_a_formula_that_we_must_write_stops_the_turn(game_xlsx):
    live = LiveBook(game_xlsx)
    live.vba(f'{live.cell("Orders", "Status", 2)}.Formula = "=1+3"')
    before = live.cells()
    excel.press("resolve_turn")
    assert but_start(live.cells()) == but_start(before)
    place, message = report(live.cells()["Start"])[1]
    assert place.startswith("Orders!") and "holds a formula" in message
    assert not files.backups_of(game_xlsx)


@pytest.mark.parametrize(
    ("statement", "advice"),
    [
        (".ListObjects(1).ShowTotals = True", "Total Row"),
        ('.Range("A4:B4").Merge', "merged"),
        ('.Protect "secret"', "unprotect"),
    ],
)
@pytest.mark.parametrize("game", ["game_xlsx", "game_xlsm"])
def test_what_is_in_the_way_is_named_and_nothing_changes(request, game, statement, advice):
    live = LiveBook(request.getfixturevalue(game))
    live.vba(f'Worksheets("Economy Log"){statement}')
    before = but_start(live.cells()), live.tables()
    excel.press("resolve_turn")
    assert (but_start(live.cells()), live.tables()) == before
    place, message = report(live.cells()["Start"])[1]
    assert place.startswith("Economy Log!") and advice in message


def test_changing_one_of_two_merged_owners_is_refused(game_xlsx):
    with edited(game_xlsx) as book:
        book["Territories"].tables.clear()
        peru, below = (cell(book["Territories"], "Owner", name) for name in ("Peru", "Ecuador"))
        book["Territories"].merge_cells(f"{peru.coordinate}:{below.coordinate}")
    live = LiveBook(game_xlsx)
    excel.press("resolve_turn")
    assert dict(report(live.cells()["Start"])[1:]) == problems(game_xlsx)
    assert "Unmerge" in problems(game_xlsx)[where(peru)]


def test_with_start_protected_the_message_pops_up(game_xlsx):
    LiveBook(game_xlsx).vba('Worksheets("Start").Protect "secret"')
    with pytest.raises(SystemExit, match="unprotect"):
        excel.press("resolve_turn")


def fail_on_write(live, number, lasting=False):
    count = iter(range(1, 10**6))

    def before_write(_):
        if (n := next(count)) == number or (lasting and n > number):
            raise OSError("Call was rejected by callee")

    live.before_write = before_write


@pytest.mark.parametrize("number", [1, 25])
def test_a_failure_midway_takes_everything_back(game_xlsx, number):
    with edited(game_xlsx) as book:
        del book["Dice Log"]
    live = LiveBook(game_xlsx)
    live.vba(
        'With Worksheets("Economy Log").ListObjects(1).ListColumns.Add\n'
        '.DataBodyRange.Formula = "=ROW()"\nEnd With\n'
        'With Worksheets("Orders").ListObjects(1)\n.ListColumns("Read As").Delete\nEnd With'
    )
    live.vba(
        f'{live.cell("Orders", "Result", 2)}.Value = "#N/A"\n'
        f'{live.cell("Orders", "Result", 3)}.Value = "1/2/1960"\n'
        f'{live.cell("Orders", "Result", 4)}.Value = "\'007"'
    )
    before = but_start(live.cells()), live.tables()
    fail_on_write(live, number)
    excel.press("resolve_turn")
    assert (but_start(live.cells()), live.tables()) == before
    assert "nothing was changed" in report(live.cells()["Start"])[0][1]
    assert live.app.ScreenUpdating


def test_a_failure_that_cannot_be_taken_back_says_so_and_keeps_the_backup(game_xlsx):
    fail_on_write(LiveBook(game_xlsx), 10, lasting=True)
    with pytest.raises(SystemExit, match="only partly changed"):
        excel.press("resolve_turn")
    assert len(files.backups_of(game_xlsx)) == 1


@pytest.mark.parametrize("game", ["game_xlsx", "game_xlsm"])
@pytest.mark.parametrize("text_rows", ["", "A1:A99", "A3:A6"])
def test_hostile_text_stays_text(request, game, text_rows):
    live = LiveBook(request.getfixturevalue(game))
    live.vba('Worksheets.Add.Name = "Own"')
    if text_rows:
        live.vba(f'Worksheets("Own").Range("{text_rows}").NumberFormat = "@"')
    texts = [
        *HOSTILE,
        " padded ",
        "two\nlines",
        "a\tB9:B9\t%09",
        "long " * 4000,
        "#1",
        "?1",
        "Пётр",
    ]
    ExcelBook(xw.Book.caller()).apply([SetCell("Own", n, 1, t) for n, t in enumerate(texts, 1)])
    assert live.sheet("Own").Range(f"A1:A{len(texts)}").Value == tuple((t,) for t in texts)
    assert game == "game_xlsx" or live.calls["set Value"] == 0, "the macro should need no help"


@both_systems
def test_a_post_too_long_for_excel_to_give_as_a_formula_is_read(game_xlsx, mac):
    post = "The harvest was good. " * 500 + "\nOrders:\nbuild 3 armies"
    posts = [{"Nation": "Andes", "Post": "build 1 air wing"}, {"Nation": "Cuba", "Post": post}]
    type_in(game_xlsx, "Inbox", posts)
    live = LiveBook(game_xlsx, mac)
    excel.press("read_inbox")
    assert {"build 1 air wing", "build 3 armies"} <= {
        row["Order"] for row in records(live.cells()["Orders"])
    }


def test_read_inbox_signs_a_player_up_and_takes_their_orders(game_xlsx):
    post = "Nation: Inca\nColour: gold\nClaims: Peru, Ecuador\nOrders:\nbuild 1 army"
    type_in(game_xlsx, "Inbox", [{"Nation": "ana", "Post": post}])
    live = LiveBook(game_xlsx)
    excel.press("read_inbox")
    sheets = {title: records(live.cells()[title]) for title in ("Nations", "Orders", "Sign-up Log")}
    assert [sheets["Nations"][-1][c] for c in ("Player", "Claims")] == ["ana", "Peru, Ecuador"]
    assert ("Inca", "build 1 army") in [(row["Nation"], row["Order"]) for row in sheets["Orders"]]
    assert [row["Post"] for row in sheets["Sign-up Log"]] == [post]


def test_hostile_names_come_through_a_turn(tmp_path):
    names = {"=x": "Ecuador", "+3": "Colombia", "007": "Falklands", "1-2": "Uruguay", "'x": "Peru"}
    given = {
        "Nations": [{"Nation": name, "Capital": land} for name, land in names.items()],
        "Territories": [{"Territory": land, "Owner": name} for name, land in names.items()],
        "Orders": order_rows((name, "build 1 army") for name in names),
    }
    path = game_file(tmp_path / "game.xlsx", given)
    live = LiveBook(path)
    assert_doors_agree(path, live)
    assert set(names) <= {row["Nation"] for row in records(live.cells()["Economy Log"])}


def test_filtered_rows_get_their_own_values(game_xlsx):
    with edited(game_xlsx) as book:  # The model filters plain ranges only.
        book["Orders"].tables.clear()
        column = cell(book["Orders"], "Nation", 1).column
    live = LiveBook(game_xlsx)
    live.vba(f'Worksheets("Orders").UsedRange.AutoFilter {column}, "<>Brazil"')
    probe = live.sheet("Orders").Range("Z2:Z7")
    probe.Value = [[n] for n in range(6)]
    assert probe.Value != tuple((n,) for n in range(6)), "the filter should corrupt a block"
    for row in range(2, 8):
        live.sheet("Orders").Range(f"Z{row}").Value = ""
    assert_doors_agree(game_xlsx, live)


@pytest.mark.slow
def test_missing_sheets_and_columns_are_added_alike(game_xlsx):
    with edited(game_xlsx) as book:
        del book["Dice Log"], book["Archive"]
        book["Orders"].tables.clear()
        book["Orders"].delete_cols(cell(book["Orders"], "Status", 1).column)
    live = LiveBook(game_xlsx)
    assert_doors_agree(game_xlsx, live)
    assert not live.sheet("Archive").Visible


def test_merged_owners_and_percentages_read_as_in_a_file(game_xlsx):
    clean = stories(game_xlsx)
    with edited(game_xlsx) as book:
        land = book["Territories"]
        land.tables.clear()
        first, last = (cell(land, "Owner", name).coordinate for name in ("Bahia", "Amazon"))
        land.merge_cells(f"{first}:{last}")
        mood = cell(book["Satisfaction"], "Satisfaction", "Cuba")
        mood.value, mood.number_format = 1, "0%"
    live = LiveBook(game_xlsx)
    assert stories(ExcelBook(xw.Book.caller())) == clean
    assert_doors_agree(game_xlsx, live)


@both_systems
@pytest.mark.parametrize("outcome", ["done", "problem", "fault", "half written"])
def test_the_status_bar_tells_of_progress_and_is_given_back(game_xlsx, mac, outcome, monkeypatch):
    live = LiveBook(game_xlsx, mac)
    if outcome == "problem":
        live.vba(f'{live.cell("Nations", "Armies", 2)}.Value = "lots"')
    if outcome == "fault":
        monkeypatch.setattr(resolving, "resolve", lambda host, until: 1 / 0)
    if outcome == "half written":
        fail_on_write(live, 10, lasting=True)
    with suppress(ZeroDivisionError, SystemExit):
        excel.press("resolve_turn")
    *told, last = live.statuses
    assert told[0] == "gmtools: reading the workbook..." and last is False
    if outcome == "done":
        assert "gmtools: making a backup..." in told
        assert any(re.fullmatch(r"gmtools: writing Orders \(\d+ of \d+\)...", s) for s in told)


def test_a_second_click_while_the_first_is_at_work_does_nothing(tmp_path):
    later = {"Orders": [{"Turn": 6, "Nation": "Cuba", "Order": "build 1 army"}]}
    game_xlsx = game_file(tmp_path / "game.xlsm", later)
    live, clicks = LiveBook(game_xlsx, mac=True), []

    def click_again(written):
        if written.sheet.name == "Economy Log" and not clicks:
            clicks.append(written)
            excel.press("resolve_turn")

    live.before_write = click_again
    assert_doors_agree(game_xlsx, live)
    assert clicks


def test_a_fault_of_ours_is_reported_on_start(game_xlsx, monkeypatch):
    monkeypatch.delenv("GMTOOLS_DEBUG")
    monkeypatch.setattr(resolving, "resolve", lambda host, until: 1 / 0)
    live = LiveBook(game_xlsx)
    excel.press("resolve_turn")
    assert "ZeroDivisionError" in report(live.cells()["Start"])[1][1]
