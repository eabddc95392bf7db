"""What a turn costs in calls to Excel, and what it leaves of the GM's own set-up there."""

import shutil

import pytest
import xlwings as xw
from typer.testing import CliRunner

import gmtools
from gmtools import excel
from gmtools.cells import Area, GrowTable, SetCell
from gmtools.cli import app
from gmtools.hosts.excel.book import ExcelBook
from gmtools.hosts.xlsx.book import XlsxBook
from tests.support.books import cells, records, sample_file, type_in
from tests.support.games import busy_game, cell, edited, game_file, order_rows, report
from tests.support.live import LiveBook

AUTOMATIC, MANUAL = -4105, -4135
both_systems = pytest.mark.parametrize("mac", [False, True], ids=["windows", "mac"])


@pytest.fixture(autouse=True)
def _show_faults(monkeypatch):
    monkeypatch.setenv("GMTOOLS_DEBUG", "1")


def crowd(size):
    """Every other nation builds, so the cells that change are scattered, and every fourth gives an
    order that is refused, which takes a line and a link in the report."""
    names = [f"Nation {n}" for n in range(size)]
    orders = [(name, "build 1 army") for name in names[::2]]
    orders += [(name, "attack Falklands with 900 armies") for name in names[::4]]
    return {
        "Nations": [{"Nation": n, "Capital": f"Isle of {n}", "Armies": 1} for n in names],
        "Territories": [{"Territory": f"Isle of {n}", "Owner": n} for n in names],
        "IP": [{"Nation": n, "Bonus": 5} for n in names],
        "Satisfaction": [{"Nation": n, "Satisfaction": 90} for n in names],
        "Orders": order_rows(orders),
    }


def calls_for(path, mac):
    live = LiveBook(path, mac)
    excel.press("resolve_turn")
    assert " is resolved" in report(live.cells()["Start"])[0][1]
    return live.calls.total()


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return sample_file(tmp_path_factory.mktemp("demo") / "demo.xlsm")


@both_systems
@pytest.mark.parametrize("has_macros", [True, False], ids=["macros", "no macros"])
@pytest.mark.sweep(3)
def test_the_demo_resolves_in_under_a_thousand_calls_touching_only_what_changes(
    demo, mac, has_macros, tmp_path
):
    live = LiveBook(shutil.copy(demo, tmp_path / "demo.xlsm"), mac)
    if not has_macros:
        live.macros.clear()
    before = live.cells()
    excel.press("resolve_turn")
    assert live.calls.total() < 1000
    after = live.cells()
    twin = cells(gmtools.resolve(demo, output=tmp_path / "twin.xlsm").saved)
    assert {**after, "Start": None} == {**twin, "Start": None}
    assert touched(live) == changed(before, after)


def touched(live):
    areas = ((sheet, Area.parse(address)) for sheet, address in live.writes)
    return {
        (sheet, row, column)
        for sheet, area in areas
        for row in range(area.top, area.bottom + 1)
        for column in range(area.left, area.right + 1)
    }


def changed(before, after):
    old, new = (
        {(s, r, c, v) for s in book for r in book[s] for c, v in book[s][r].items()}
        for book in (before, after)
    )
    return {cell[:3] for cell in old ^ new}


@pytest.fixture(scope="module")
def sizes(tmp_path_factory):
    """One turn in a small game, in one with ten times the rows, and after a long campaign."""
    folder = tmp_path_factory.mktemp("sizes")
    long = busy_game(crowd(24)).in_memory()
    for _ in range(30):
        gmtools.resolve(long)
        type_in(long, "Orders", crowd(24)["Orders"])
    late = game_file(folder / "long.xlsm", crowd(24))
    host = XlsxBook(late.read_bytes())
    for name in set(long.sheet_names()) & set(host.sheet_names()) - {"Start"}:
        old, rows = host.read(name).filled, long.read(name).filled
        places = {(r, c) for grid in (old, rows) for r in grid for c in grid[r]}
        edits = [SetCell(name, r, c, rows.get(r, {}).get(c)) for r, c in sorted(places)]
        host.apply([GrowTable(name, 1, 1, max(2, *rows), {}), *edits])
    late.write_bytes(host.data)
    small, big = (game_file(folder / f"{size}.xlsm", crowd(size)) for size in (24, 240))
    for path in (small, big):
        gmtools.resolve(path)
        type_in(path, "Orders", crowd(int(path.stem))["Orders"])
    return small, big, late


@both_systems
@pytest.mark.slow
@pytest.mark.sweep(2)
def test_neither_a_big_game_nor_a_long_campaign_costs_more_calls(sizes, mac):
    small, big, long = (calls_for(path, mac) for path in sizes)
    one_read = 4  # The two ends of a short log come in one piece.
    one_sheet = 40  # The big game's refusals are too many for Start, and go on Problems.
    assert small < 1000 and long <= small + one_read and big <= small + one_read + one_sheet


def test_a_merged_title_over_a_long_sheet_costs_few_calls(game_xlsx):
    fill = '.Range("A2:L500") = 1\n.Range("A3:L3").ClearContents\n.Range("A1:L1").Merge'
    live, host = own_sheet(game_xlsx, fill)
    live.calls.clear()
    grid = host.read("Own")
    assert [grid.value(3, column) for column in range(1, 13)] == [None] * 12
    assert live.calls["MergeCells"] <= 1 + 2 * 9, "500 rows are halved nine times"


def test_percentages_are_told_apart_in_a_column_of_mixed_formats(game_xlsx):
    _, host = own_sheet(game_xlsx, '.Range("A1:A40") = 1\n.Range("A3,A30:A32").NumberFormat = "0%"')
    grid = host.read("Own")
    asked = [*range(10, 41), *range(1, 10)]
    assert [row for row in asked if grid.is_percent(row, 1)] == [30, 31, 32, 3]


def test_old_log_rows_are_not_read(game_xlsx):
    live = LiveBook(game_file(game_xlsx.with_name("old.xlsx"), {"Event Log": [{"Turn": 1}] * 400}))
    excel.press("resolve_turn")
    assert not live.rows_read["Event Log"] & set(range(60, 350))
    assert max(live.rows_read["Event Log"]) > 401


def own_sheet(path, statements, mac=False):
    live = LiveBook(path, mac)
    live.vba(f'Worksheets.Add.Name = "Own"\nWith Worksheets("Own")\n{statements}\nEnd With')
    live.calls.clear()
    live.writes.clear()
    return live, ExcelBook(xw.Book.caller())


@pytest.mark.parametrize("game", ["game_xlsx", "game_xlsm"])
def test_cells_between_scattered_changes_are_not_touched(request, game):
    typed = {2: "=1+1", 4: "1/2/1960", 6: "'007", 8: "#N/A", 10: "2.5", 12: "TRUE", 14: "'=x"}
    live, host = own_sheet(
        request.getfixturevalue(game),
        "\n".join(f'.Cells({r}, 1) = "{t}"' for r, t in typed.items()),
    )
    before = live.cells()["Own"]
    host.apply([SetCell("Own", row, 1, "new") for row in range(1, 40, 2)])
    assert live.cells()["Own"] == {**before, **{row: {1: "new"} for row in range(1, 40, 2)}}
    assert touched(live) == {("Own", row, 1) for row in range(1, 40, 2)}


def test_on_a_mac_the_macro_gets_past_a_filter_in_a_few_calls(game_xlsm):
    fill = "For n = 1 To 60\n.Cells(n, 1) = n Mod 2\n.Cells(n, 2) = 0\nNext"
    live, host = own_sheet(game_xlsm, f'{fill}\n.Range("A1:B60").AutoFilter 1, "1"', mac=True)
    host.apply([SetCell("Own", row, 2, row) for row in range(2, 61)])
    assert [row[2] for row in live.cells()["Own"].values()][1:] == list(range(2, 61))
    assert (live.calls["run_VB_macro"], live.calls["set value"]) == (3, 0)


def test_what_a_macro_gets_wrong_is_put_right(game_xlsm):
    live, host = own_sheet(game_xlsm, "")
    live.macros["GMToolsCells"] = live.macros["GMToolsCells"].replace("Val(", "1 + Val(")
    host.apply([SetCell("Own", 1, 1, 2.5), SetCell("Own", 2, 1, True), SetCell("Own", 3, 1, "x")])
    assert live.cells()["Own"] == {1: {1: 2.5}, 2: {1: True}, 3: {1: "x"}}
    assert live.calls["set Value"] == 1


def test_a_filtered_block_takes_one_write_and_the_filter_stays(game_xlsx):
    fill = "For n = 1 To 60\n.Cells(n, 1) = n Mod 2\n.Cells(n, 2) = 0\nNext"
    live, host = own_sheet(game_xlsx, f'{fill}\n.Range("A1:B60").AutoFilter 1, "1"')
    host.apply([SetCell("Own", row, 2, row) for row in range(2, 61)])
    assert live.calls["set Value"] == 1
    assert [row[2] for row in live.cells()["Own"].values()][1:] == list(range(2, 61))
    rows = (live.sheet("Own").Range(f"A{row}").EntireRow for row in (2, 3))
    assert [row.Hidden for row in rows] == [True, False]


@both_systems
def test_formulas_that_show_nothing_are_told_from_errors(game_xlsx, mac):
    fill = '.Range("A1:A30").Formula = "=IF(ROW()=7,1/0,"""")"'
    live, host = own_sheet(game_xlsx, fill, mac)
    grid = host.read("Own")
    assert [row for row in range(1, 31) if grid.value(row, 1)] == [7]
    assert live.calls["get value" if mac else "Value"] == 1


def test_protection_with_no_password_is_lifted_and_put_back(game_xlsx):
    live = LiveBook(game_xlsx)
    live.vba('Worksheets("Nations").Protect AllowSorting:=True\nWorksheets("Start").Protect')
    excel.press("resolve_turn")
    gmtools.resolve(game_xlsx)
    assert live.cells() == cells(game_xlsx)
    nations = live.sheet("Nations")
    assert nations.ProtectContents and live.sheet("Start").ProtectContents
    assert nations.Protection.AllowSorting and not nations.Protection.AllowFiltering


def test_a_mac_names_a_protected_sheet(game_xlsx):
    live = LiveBook(game_xlsx, mac=True)
    live.vba('Worksheets("Nations").Protect')
    excel.press("resolve_turn")
    place, message = report(live.cells()["Start"])[1]
    assert place.startswith("Nations!") and "unprotect" in message


def test_a_sorted_table_gets_each_value_in_its_own_row(game_xlsx):
    live = LiveBook(game_xlsx)
    sheet = 'Worksheets("Nations")'
    live.vba(f"{sheet}.UsedRange.ClearComments")  # The model cannot sort notes.
    live.vba(f'{sheet}.UsedRange.Sort {sheet}.Range("A1"), 2, Header:=1')
    excel.press("resolve_turn")
    gmtools.resolve(game_xlsx)
    rows = records(cells(game_xlsx)["Nations"])
    assert records(live.cells()["Nations"]) == sorted(rows, key=lambda r: r["Nation"], reverse=True)


@pytest.mark.parametrize("mode", [AUTOMATIC, MANUAL], ids=["automatic", "manual"])
def test_the_selection_and_the_calculation_mode_are_as_they_were(game_xlsx, mode):
    with edited(game_xlsx) as book:
        del book["Dice Log"]
    live, during = LiveBook(game_xlsx), set()
    live.vba('Worksheets("Fleets").Activate\nWorksheets("Fleets").Range("B3:C4").Select')
    live.app.Calculation = mode
    live.before_write = lambda _: during.add((live.app.Calculation, live.app.ScreenUpdating))
    excel.press("resolve_turn")
    assert during == {(MANUAL, False)}
    assert live.app.Calculation == mode and live.app.ScreenUpdating and live.app.EnableEvents
    live.sheet("Fleets").Activate()
    assert live.app.Selection.Address == "$B$3:$C$4"


def test_a_fraction_where_a_count_belongs_is_not_rounded(game_xlsx):
    with edited(game_xlsx) as book:
        cell(book["Nations"], "Armies", 2).value = 2.5
    live = LiveBook(game_xlsx)
    excel.press("check")
    assert "whole" in report(live.cells()["Start"])[1][1]


def test_the_terminal_resolves_a_book_that_is_open_in_excel_through_excel(game_xlsx, tmp_path):
    twin, saved = shutil.copy(game_xlsx, tmp_path / "twin.xlsx"), game_xlsx.read_bytes()
    live = LiveBook(game_xlsx)
    game_xlsx.with_name(f"~${game_xlsx.name}").touch()
    done = CliRunner().invoke(app, ["resolve", str(game_xlsx)])
    gmtools.resolve(twin)
    assert done.exit_code == 0 and "Save it there" in done.output and "None" not in done.output
    assert live.cells() == cells(twin) and game_xlsx.read_bytes() == saved


def test_a_namesake_in_another_folder_is_not_taken_for_it(game_xlsx, tmp_path):
    (tmp_path / "other").mkdir()
    LiveBook(shutil.copy(game_xlsx, tmp_path / "other" / game_xlsx.name))
    game_xlsx.with_name(f"~${game_xlsx.name}").touch()
    with pytest.raises(gmtools.InputError, match="open in Excel"):
        gmtools.resolve(game_xlsx)
