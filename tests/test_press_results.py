"""Where a press leaves the GM, what it keeps, and how a post gets to the clipboard."""

import sys
from unittest.mock import MagicMock

import pytest

import gmtools
from gmtools import excel
from gmtools.hosts import files
from gmtools.hosts.excel import sheet as bridge
from tests.support.books import cells, records, type_in
from tests.support.games import ORDERS, report
from tests.support.live import LiveBook

both_systems = pytest.mark.parametrize("mac", [False, True], ids=["windows", "mac"])
FIRST_FREE_ROW = len(ORDERS) + 2


@pytest.fixture(autouse=True)
def _show_faults(monkeypatch):
    monkeypatch.setenv("GMTOOLS_DEBUG", "1")


def in_view(live):
    return live.app.ActiveSheet.Name, live.app.Selection.Address.replace("$", "")


def orders_view(live):
    live.sheet("Orders").Activate()
    return live.app.ActiveWindow.ScrollRow, live.app.Selection.Row


@both_systems
@pytest.mark.slow
def test_each_press_goes_to_its_result(game_xlsm, mac):
    type_in(game_xlsm, "Inbox", [{"Nation": "Cuba", "Post": "- build 1 army"}])
    live = LiveBook(game_xlsm, mac)
    results = {"read_inbox": "Orders", "check": "Start", "preview": "Preview", "odds": "Odds"}
    results |= {"resolve_turn": "Start", "export_update": "Update", "luck": "Start"}
    for verb, sheet in results.items():
        live.sheet("Fleets").Activate()
        excel.press(verb)
        assert (verb, in_view(live)[0]) == (verb, sheet)
    assert live.app.ScreenUpdating


def test_a_press_that_fails_goes_to_its_problems(game_xlsx):
    live = LiveBook(game_xlsx)
    live.vba(f'{live.cell("Nations", "Armies", 2)}.Value = "lots"\nWorksheets("Odds").Activate')
    excel.press("preview")
    assert in_view(live) == ("Start", "A1")


@both_systems
@pytest.mark.slow
def test_orders_opens_at_the_turn_that_is_now_to_be_played(game_xlsx, mac):
    live = LiveBook(game_xlsx, mac)
    excel.press("resolve_turn")
    assert orders_view(live) == (FIRST_FREE_ROW - 2, FIRST_FREE_ROW)
    live.vba(
        f'{live.cell("Inbox", "Nation", 2)} = "Cuba"\n{live.cell("Inbox", "Post", 2)} = "pass"'
    )
    live.sheet("Orders").Range("A2").Select()
    excel.press("read_inbox")
    assert in_view(live) == ("Orders", f"B{FIRST_FREE_ROW}")
    excel.press("undo")
    assert orders_view(live)[1] == 2


@both_systems
@pytest.mark.slow
def test_correct_asks_and_then_leaves_the_cells_that_the_terminal_does(game_xlsm, mac):
    gmtools.resolve(game_xlsm)
    live, saved = LiveBook(game_xlsm, mac), game_xlsm.with_name("mended.xlsm")
    live.vba(f'{live.cell("Orders", "Order", 2)}.Value = "build 2 armies"')
    live.app.ActiveWorkbook.SaveCopyAs(str(saved))
    before = live.cells()
    excel.press("correct")
    assert {**live.cells(), "Start": None} == {**before, "Start": None}
    live.answer = "yes"
    excel.press("correct")
    gmtools.correct(saved)
    assert live.cells() == cells(saved) and live.cells()["Nations"] != before["Nations"]
    assert len(live.questions) == 2 and "turn 5 again" in live.questions[0]
    assert cells(files.backups_of(game_xlsm)[-1][1])["Nations"] == before["Nations"]


@pytest.mark.slow
def test_every_press_that_changes_more_than_start_makes_one_backup(game_xlsx):
    type_in(game_xlsx, "Inbox", [{"Nation": "Cuba", "Post": "- build 1 army"}])
    live, wrote = LiveBook(game_xlsx), []
    live.sheet("Odds").Range("A2:B2").Value = [["2 armies", "1 army"]]
    verbs = ["read_inbox", "check", "preview", "odds", "odds", "resolve_turn", "export_update"]
    for verb in [*verbs, "export_update", "luck", "undo"]:
        before, kept = live.cells(), files.backups_of(game_xlsx)
        excel.press(verb)
        made = [cells(path) for _, path in files.backups_of(game_xlsx)[len(kept) :]]
        has_written = {**live.cells(), "Start": None} != {**before, "Start": None}
        assert made == [before] * has_written, verb
        wrote += [verb] * has_written
    assert wrote == ["read_inbox", "preview", "odds", "resolve_turn", "export_update", "undo"]


def test_export_keeps_the_gms_changes_to_the_post_in_a_backup_that_it_names(game_xlsx):
    gmtools.resolve(game_xlsx)
    live = LiveBook(game_xlsx)
    excel.press("export_update")
    fresh = live.cells()["Update"]
    live.vba('With Worksheets("Update")\n.Range("B3") = "Mine"\n.Range("A5") = ""\nEnd With')
    mine = live.cells()["Update"]
    excel.press("export_update")
    backup = files.backups_of(game_xlsx)[-1][1]
    assert live.cells()["Update"] == fresh and cells(backup)["Update"] == mine != fresh
    assert any(backup.name in message for _, message in report(live.cells()["Start"]))


@pytest.fixture
def clipboard(monkeypatch):
    """What each system's clipboard is given."""
    texts, windows = [], MagicMock()
    windows.SetClipboardText = lambda text, kind: texts.append(text.replace("\r\n", "\n"))
    monkeypatch.setitem(sys.modules, "win32clipboard", windows)
    pbcopy = MagicMock(run=lambda line, input, **_: texts.append(input.decode("utf-8")))
    monkeypatch.setattr(bridge, "subprocess", pbcopy)
    return texts


@both_systems
@pytest.mark.slow
def test_copy_post_copies_the_post_that_the_cursor_is_in(game_xlsm, mac, clipboard):
    type_in(game_xlsm, "Settings", {"Post Limit": 900})
    gmtools.resolve(game_xlsm)
    posts = [post.strip("\n") for post in gmtools.export_posts(game_xlsm).posts]
    live = LiveBook(game_xlsm, mac)
    excel.press("copy_post")
    assert "Export Update first" in report(live.cells()["Start"])[1][1] and not clipboard
    excel.press("export_update")
    tops = [int(where.removeprefix("Update!B")) for where, _ in report(live.cells()["Start"])[1:]]
    for top in tops:
        live.sheet("Update").Range(f"A{top + 1}").Select()
        excel.press("copy_post")
    assert clipboard == posts and len(posts) > 1
    assert in_view(live) == ("Update", f"B{tops[-1]}:B{len(records(live.cells()['Update'])) + 1}")

    live.vba('Worksheets("Update").Range("B2") = "Привет, ""all"""\nWorksheets("Start").Activate')
    excel.press("copy_post")
    assert clipboard[-1].split("\n") == ['Привет, "all"', *posts[0].split("\n")[1:]]
    assert report(live.cells()["Start"])[0][1].startswith(f"Post 1 of {len(posts)} is copied")


def test_a_clipboard_that_another_program_holds_is_reported(game_xlsx, clipboard):
    gmtools.resolve(game_xlsx)
    live = LiveBook(game_xlsx)
    excel.press("export_update")
    sys.modules["win32clipboard"].OpenClipboard.side_effect = OSError("Access is denied")
    excel.press("copy_post")
    assert "clipboard is busy" in report(live.cells()["Start"])[1][1] and not clipboard
