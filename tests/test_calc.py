"""A real LibreOffice Calc on a virtual screen: our toolbar, clicked, and xlwings' API over UNO."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
from openpyxl.comments import Comment
from PIL import ImageGrab

import gmtools
from gmtools import excel
from gmtools.hosts import files
from gmtools.hosts.calc_book import CalcBook
from gmtools.hosts.xlsx.package import Package
from gmtools.hosts.xlsx.structure import Structure
from gmtools.workbook.buttons import BUTTONS
from tests.hosts.formulas.books import changed
from tests.support import office
from tests.support.books import cells, type_in
from tests.support.calc_engine import CalcThroughXlwings
from tests.support.discord import stand_in
from tests.support.discord.game import PLAYERS, posts_of, seat
from tests.support.forums import Board, Post, XenForo, at
from tests.support.games import cell, edited, game_file, order_rows, report
from tests.support.office import SCREEN, wait_for
from tests.support.web_server import serving

HAS_RESULT = "result = document.CurrentController.hasInfobar('gmtools')"
GREEN, YELLOW, RED = (223, 242, 191), (254, 239, 179), (255, 186, 186)
TYPE_A_FORMULA = """
document.Sheets.getByName("Try").getCellRangeByName("A2").FormulaLocal = "=1+2"
"""
FILTER_OUT_BRAZIL = """
table = document.DatabaseRanges.getByName("OrdersTable")
field = uno.createUnoStruct("com.sun.star.sheet.TableFilterField", Field=1, StringValue="Brazil")
field.Operator = uno.Enum("com.sun.star.sheet.FilterOperator", "NOT_EQUAL")
table.FilterDescriptor.setFilterFields((field,))
table.refresh()
"""


def command(env, *arguments):
    line = [sys.executable, "-m", "gmtools", *arguments]
    return subprocess.run(line, env=env, capture_output=True, text=True, check=False)


@pytest.fixture(scope="module")
def discord():
    with stand_in.running() as running:
        yield running


@pytest.fixture(scope="module")
def calc(tmp_path_factory, discord):
    if missing := office.missing():
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(f"This needs the Debian packages {', '.join(missing)}")
    env = office.environment(tmp_path_factory.mktemp("home of Пётр O'Hara"))
    env |= {"GMTOOLS_DISCORD_API": discord.address, "GMTOOLS_DISCORD_TOKEN": stand_in.TOKEN}
    done = command(env, "setup")
    assert done.returncode == 0, done.stderr
    with office.Office(env) as running:
        yield running


def press(calc, caption, times=1):
    """Click, and wait for the bar that tells the result."""
    if calc.run(HAS_RESULT):
        calc.run("document.CurrentController.removeInfobar('gmtools')")
    calc.click(caption, lambda: calc.run(HAS_RESULT), times)


def on_screen(calc, folder):
    calc.save_copy((folder / "on screen.xlsx").as_uri())
    return cells(folder / "on screen.xlsx")


def twin_of(path):
    return shutil.copy(path, path.with_name("twin.xlsx"))


def dialog(calc, caption):
    """Click, and give the window of the question or the message that comes."""
    search = "search", "--onlyvisible", "--name", "^gmtools$"
    return calc.click(caption, lambda: calc.xdotool(*search)).strip()


def test_the_toolbar_has_every_button_and_doctor_finds_it(calc, game_xlsx):
    calc.show(game_xlsx)
    assert len({tuple(calc.place_of(button.caption)) for button in BUTTONS}) == len(BUTTONS)
    assert "ok    Calc toolbar" in command(calc.env, "doctor").stdout


@pytest.mark.slow
def test_read_inbox_signs_up_and_takes_orders_as_the_terminal_does(calc, tmp_path):
    post = "Nation: Inca\nClaims: Peru, Ecuador\nHistory: We rose.\nOrders:\nbuild 1 army"
    path = game_file(tmp_path / "game.xlsx", {"Inbox": [{"Nation": "ana", "Post": post}]})
    twin = twin_of(path)
    calc.show(path)
    press(calc, "Read Inbox")
    assert [row.nation for row in gmtools.read_inbox(twin).sign_ups] == ["Inca"]
    shown, saved = on_screen(calc, tmp_path), cells(twin)
    for title in ("Nations", "News", "Orders", "Inbox", "Sign-up Log"):
        assert shown[title] == saved[title]


@pytest.mark.slow
def test_simulate_is_waited_for_and_writes_only_its_report(calc, tmp_path):
    settings = {"Simulate Turns": 10, "Simulate Runs": 2}
    path = game_file(tmp_path / "game.xlsx", {"Settings": settings})
    calc.show(path)
    before = on_screen(calc, tmp_path)
    calc.click("Simulate", lambda: (tmp_path / "game-playtest.html").exists())
    wait_for(lambda: calc.run(HAS_RESULT))
    after = on_screen(calc, tmp_path)
    assert {name for name in after if after[name] != before[name]} == {"Start"}
    assert "2 games of 10 turns" in str(report(after["Start"]))


def test_a_click_resolves_the_turn_to_the_cells_that_the_terminal_leaves(calc, tmp_path):
    names = {"=x": "Ecuador", "007": "Falklands", "1-2": "Uruguay", "'x %0A é": "Colombia"}
    given = {
        "Nations": [{"Nation": name, "Capital": land} for name, land in names.items()],
        "Territories": [{"Territory": land, "Owner": name} for name, land in names.items()],
        "Orders": order_rows((name, "build 1 army") for name in names),
    }
    path = game_file(tmp_path / "Zoë's game.xlsx", given)
    with edited(path) as book:
        del book["Dice Log"], book["Archive"]
        book["Nations"].protection.sheet = True
        for header in ("Turn", "Result"):
            cell(book["Orders"], header, 2).comment = Comment("mine", "GM")
    twin = twin_of(path)
    calc.show(path)
    before = on_screen(calc, tmp_path)
    press(calc, "Resolve Turn", times=2)
    gmtools.resolve(twin)
    assert on_screen(calc, tmp_path) == cells(twin)
    orders = openpyxl.load_workbook(tmp_path / "on screen.xlsx")["Orders"]
    assert cell(orders, "Result", 2).comment.text == "mine"
    assert len(files.backups_of(path)) == 1
    assert not calc.xdotool("search", "--onlyvisible", "--name", "^gmtools$"), "a second resolve"
    assert calc.run("result = document.Sheets.getByName('Nations').isProtected()")
    assert not calc.run("result = document.Sheets.getByName('Archive').IsVisible")
    assert calc.tables("Event Log")["EventLogTable"][2] == max(cells(twin)["Event Log"])
    calc.dispatch(".uno:Undo")
    assert on_screen(calc, tmp_path) == before


@pytest.mark.slow
def test_stages_undo_and_export_leave_the_same_cells_too(calc, game_xlsx, tmp_path):
    twin = twin_of(game_xlsx)
    calc.show(game_xlsx)
    for caption in ("Economy", "Battles", "Undo", "Expansion"):
        press(calc, caption)
    for stage in ("economy", "battles"):
        gmtools.resolve(twin, until=stage)
    gmtools.undo(twin)
    gmtools.resolve(twin)
    assert on_screen(calc, tmp_path) == cells(twin)
    press(calc, "Export Update")
    lines = [row.get(2, "") for row in on_screen(calc, tmp_path)["Update"].values()]
    assert lines[1:] == gmtools.export(twin).splitlines()


@pytest.mark.slow
def test_calc_shows_and_the_toolbar_reads_what_a_formula_is_now(calc, game_xlsx, tmp_path):
    """The file starts with a wrong saved value, as a program that does not calculate leaves it."""
    with edited(game_xlsx) as book:
        spot = cell(book["IP"], "Bonus", 2)
        spot.value = '=PRODUCT(1,VLOOKUP("Turn",Settings!A:B,2,FALSE))+1'
    twin = twin_of(game_xlsx)
    shown = f"result = document.Sheets['IP']['{spot.coordinate}'].Value"
    part = Structure(Package(data := game_xlsx.read_bytes())).sheets["IP"]
    game_xlsx.write_bytes(changed(data, part, "</f><v(/>|></v>)", "</f><v>1</v>"))
    calc.show(game_xlsx)
    assert calc.run(shown) == 1
    press(calc, "Resolve Turn")
    gmtools.resolve(twin)
    assert on_screen(calc, tmp_path)["Economy Log"] == cells(twin)["Economy Log"]
    assert calc.run(shown) == 7
    saved = shutil.copy(tmp_path / "on screen.xlsx", tmp_path / "saved.xlsx")
    gmtools.resolve(saved, allow_empty=True)
    calc.show(saved)
    assert calc.run(shown) == 8


def test_a_problem_links_to_its_cell(calc, game_xlsx, tmp_path):
    type_in(game_xlsx, "Unit Types", [{"Unit": "Army", "Cost": "dear"}])
    calc.show(game_xlsx)
    press(calc, "Check")
    start = on_screen(calc, tmp_path)["Start"]
    assert report(start)[1][0] == "Unit Types!C2"
    row, column = next((r, c) for r in start for c in start[r] if start[r][c] == "Unit Types!C2")
    calc.xdotool("mousemove", *calc.cell_on_screen(row, column))
    calc.xdotool("keydown", "ctrl", "click", 1, "keyup", "ctrl")
    selected = "result = document.CurrentSelection.AbsoluteName"
    wait_for(lambda: calc.run(selected) == "$'Unit Types'.$C$2", 30)


@pytest.mark.slow
def test_filtered_rows_get_their_own_values_and_stay_hidden(calc, game_xlsx, tmp_path):
    twin = twin_of(game_xlsx)
    calc.show(game_xlsx)
    calc.run(FILTER_OUT_BRAZIL)
    press(calc, "Resolve Turn")
    gmtools.resolve(twin)
    assert on_screen(calc, tmp_path) == cells(twin)
    shown = "result = [document.Sheets['Orders'].Rows.getByIndex(n).IsVisible for n in (2, 3)]"
    assert calc.run(shown) == [True, False]


@pytest.mark.slow
def test_an_edit_that_calc_refuses_takes_the_others_back(calc, game_xlsx, tmp_path):
    calc.show(game_xlsx)
    before = on_screen(calc, tmp_path)
    lines = ["cells\tOrders\t1\t6\t'new\t#2", "cells\tNo Such Sheet\t0\t0\t#1", "done"]
    assert "nothing was changed" in calc.basic("FailureOfEdits", lines)
    assert on_screen(calc, tmp_path) == before


@pytest.mark.slow
def test_a_password_stops_the_turn_and_is_named(calc, game_xlsx, tmp_path):
    calc.show(game_xlsx)
    calc.run("document.Sheets.getByName('Nations').protect('secret')")
    before = on_screen(calc, tmp_path)
    press(calc, "Resolve Turn")
    after = on_screen(calc, tmp_path)
    assert report(after.pop("Start"))[1][0] == "Nations" and before.pop("Start")
    assert after == before


@pytest.mark.slow
def test_an_empty_turn_takes_a_yes(calc, game_xlsx, tmp_path):
    gmtools.resolve(game_xlsx)
    calc.show(game_xlsx)
    calc.xdotool("windowfocus", "--sync", dialog(calc, "Resolve Turn"), "key", "alt+y")
    wait_for(lambda: calc.run(HAS_RESULT))
    assert report(on_screen(calc, tmp_path)["Start"])[0][1] == "Turn 6 is resolved."


@pytest.mark.slow
def test_send_asks_and_delivers_to_the_stand_in_for_discord(calc, discord, tmp_path):
    server = seat(discord, PLAYERS)
    gmtools.resolve(book := game_file(tmp_path / "game.xlsx", server.cells))
    calc.show(book)
    question = dialog(calc, "Send")
    assert discord.texts(server.updates) == []
    calc.xdotool("windowfocus", "--sync", question, "key", "alt+y")
    wait_for(lambda: calc.run(HAS_RESULT))
    assert len(on_screen(calc, tmp_path)["Deliveries"]) == 1 + 5
    press(calc, "Send")
    assert discord.texts(server.inbox["Cuba"]) == posts_of(book, "Cuba")


@pytest.mark.slow
def test_collect_fetches_a_thread_as_the_terminal_does(calc, tmp_path):
    posts = [Post("che", "build 1 army"), Post("che", "=1+1", at(16)), Post("bo", "Good luck!")]
    with serving(Board(XenForo(), posts)) as server:
        settings = {"Thread": server.url + XenForo.address, "Deadline": "14 March 2026 UTC"}
        typed = {"Settings": settings, "Nations": [{"Nation": "Cuba", "Player": "che"}]}
        twin = twin_of(path := game_file(tmp_path / "game.xlsx", typed))
        calc.show(path)
        press(calc, "Collect")
        press(calc, "Collect")
        assert [post.status for post in gmtools.collect(twin).set_apart] == ["not a player", "late"]
    shown, saved = on_screen(calc, tmp_path), cells(twin)
    assert (shown["Orders"], shown["Collected"]) == (saved["Orders"], saved["Collected"])


def in_view(calc):
    return calc.run("result = document.CurrentSelection.AbsoluteName").replace("$", "")


def bar_colour(calc):
    """Whichever of LibreOffice's three runs across the screen."""
    screen = ImageGrab.grab(xdisplay=calc.env["DISPLAY"]).convert("RGB")
    counts = {colour: count for count, colour in screen.getcolors(SCREEN[0] * SCREEN[1])}
    return next((c for c in (GREEN, YELLOW, RED) if counts.get(c, 0) > SCREEN[0] * 10), None)


@pytest.mark.slow
def test_a_press_goes_to_its_result_and_the_bar_shows_if_the_turn_waits(calc, game_xlsx):
    calc.show(game_xlsx)
    press(calc, "Preview")
    assert in_view(calc) == "Preview.A1"
    press(calc, "Resolve Turn")
    assert in_view(calc) == "Start.A1"
    wait_for(lambda: bar_colour(calc) == GREEN, 10)
    post = "Orders:\nattack Peur with 2 armies\nfrobnicate the navy"
    for column, header in cells(game_xlsx)["Inbox"][1].items():
        typed = {"Nation": "Cuba", "Post": post}.get(header, "")
        calc.run(f"document.Sheets['Inbox'].getCellByPosition({column - 1}, 1).String = {typed!r}")
    press(calc, "Read Inbox")
    assert in_view(calc) == "Orders.B8"
    assert calc.run("result = list(document.CurrentController)[-1].FirstVisibleRow") == 5
    wait_for(lambda: bar_colour(calc) == YELLOW, 10)
    press(calc, "Check")
    assert in_view(calc) == "Start.A1"
    wait_for(lambda: bar_colour(calc) == RED, 10)


@pytest.mark.slow
def test_copy_post_puts_one_post_on_the_clipboard_as_plain_text(calc, game_xlsx):
    type_in(game_xlsx, "Settings", {"Post Limit": 900, "Game": 'Холодная 100% "war"'})
    gmtools.resolve(game_xlsx)
    first, *_, last = gmtools.export_posts(game_xlsx).posts
    calc.show(game_xlsx)
    press(calc, "Export Update")
    press(calc, "Copy Post")
    assert calc.clipboard() == {"text/plain;charset=utf-16": first.strip("\n")}
    calc.run("document.CurrentController.select(document.Sheets['Update']['B900'])")
    press(calc, "Copy Post")
    assert calc.clipboard() == {"text/plain;charset=utf-16": last.strip("\n")}


@pytest.mark.slow
def test_correct_asks_and_leaves_the_cells_that_the_terminal_does(calc, game_xlsx, tmp_path):
    gmtools.resolve(game_xlsx)
    with edited(game_xlsx) as book:
        cell(book["Orders"], "Order", 2).value = "build 2 armies"
    twin = twin_of(game_xlsx)
    calc.show(game_xlsx)
    calc.xdotool("windowfocus", "--sync", dialog(calc, "Correct"), "key", "alt+y")
    wait_for(lambda: calc.run(HAS_RESULT))
    gmtools.correct(twin)
    assert on_screen(calc, tmp_path) == cells(twin)


@pytest.mark.parametrize("name", ["game.ods", ""])
def test_another_format_or_an_unsaved_document_is_backed_up_too(game_xlsx, name, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: game_xlsx.parent)
    document = game_xlsx.with_name(name) if name else None
    if document:
        document.write_bytes(b"as last saved")
    backup = gmtools.resolve(CalcBook(game_xlsx.read_bytes(), document)).backup
    assert backup.read_bytes() == game_xlsx.read_bytes() and backup.suffix == ".xlsx"
    if document:
        assert [old.read_bytes() for _, old in files.backups_of(document)] == [b"as last saved"]
    else:
        assert backup.is_relative_to(game_xlsx.with_name("gmtools-output"))


@pytest.mark.slow
def test_a_python_that_cannot_start_says_what_to_run(calc, game_xlsx, tmp_path):
    (launcher,) = Path(calc.env["HOME"]).rglob("launch.py")
    calc.show(game_xlsx)
    hidden = launcher.rename(tmp_path / launcher.name)
    try:
        window = dialog(calc, "Preview")
        assert "gmtools setup" in calc.dialog_text()
        calc.xdotool("windowfocus", "--sync", window, "key", "Return")
    finally:
        hidden.rename(launcher)


@pytest.mark.slow
def test_xlwings_drives_the_live_document_through_a_turn(calc, game_xlsx, tmp_path, monkeypatch):
    monkeypatch.setenv("GMTOOLS_DEBUG", "1")
    with edited(game_xlsx) as book:
        del book["Dice Log"]
    twin = twin_of(game_xlsx)
    calc.show(game_xlsx)
    book = CalcThroughXlwings(calc, game_xlsx)
    excel.press("resolve_turn")
    gmtools.resolve(twin)
    assert {**on_screen(calc, tmp_path), "Start": None} == {**cells(twin), "Start": None}
    assert book.app.calculation == "automatic" and book.sheets.active.name == "Start"


@pytest.mark.slow
def test_add_rules_gives_an_older_workbook_its_sheets_and_try_answers(calc, tmp_path):
    older = Path(__file__).parent / "released/games/iotcw/iotcw.xlsx"
    path = Path(shutil.copy(older, tmp_path))
    twin = twin_of(path)
    calc.show(path)
    press(calc, "Add Rules")
    gmtools.add_rules(twin)
    shown, expected = on_screen(calc, tmp_path), cells(twin)
    assert {**shown, "Start": None} == {**expected, "Start": None}
    stats = openpyxl.load_workbook(tmp_path / "on screen.xlsx")["Stats"]
    assert stats["F1"].comment.text.startswith("Added before spending")
    assert "Territory" in stats.data_validations.dataValidation[0].formula1
    calc.run(TYPE_A_FORMULA)
    press(calc, "Try Formula")
    answers = on_screen(calc, tmp_path)["Try"]
    assert (answers[2][1], answers[3][6]) == ("=1+2", "3")


SORT_BY_ORDER = """
field = uno.createUnoStruct("com.sun.star.table.TableSortField", Field=2, IsAscending=False)
fields = uno.Any("[]com.sun.star.table.TableSortField", (field,))
option = uno.createUnoStruct("com.sun.star.beans.PropertyValue", Name="SortFields", Value=fields)
uno.invoke(document.Sheets.getByName("Orders").getCellRangeByName("A2:M3"), "sort", ((option,),))
"""


def pick_first(calc, row):
    """Open the dropdown of a Ruling cell, and take its first entry with the keys."""
    cell = f"document.Sheets.getByName('Orders').getCellRangeByName('E{row}')"
    calc.run(f"document.CurrentController.select({cell})")
    calc.dispatch(".uno:DataSelect")
    calc.xdotool("sleep", 2, "key", "--delay", 300, "Down", "Home", "Return")
    return wait_for(lambda: calc.run(f"result = {cell}.String"), 20)


@pytest.mark.parametrize("by_the_toolbar", [True, False])
@pytest.mark.slow
def test_a_question_is_answered_from_its_dropdown_even_after_a_sort(calc, tmp_path, by_the_toolbar):
    path = game_file(tmp_path / "game.xlsx")
    with edited(path) as book:
        book["Orders"].delete_rows(2, 99)
    type_in(path, "Orders", order_rows([("Andes", "5 IP - 2 armies"), ("Cuba", "zonk, (z~z*)?")]))
    if not by_the_toolbar:
        gmtools.answer(path)
    calc.show(path)
    press(calc, "Check")
    calc.run(SORT_BY_ORDER)
    assert [pick_first(calc, row) for row in (3, 2)] == ["read as: build 2 armies", "note"]
    press(calc, "Check")
    assert report(on_screen(calc, tmp_path)["Start"])[0][1].startswith("No problems")
