"""A press under Wine, from the button's macro to the cells, with a stand-in for Excel.

The workbook's own VBA finds the configuration that setup wrote, and starts Python through cmd.exe.
That Python is the installed one, with the real xlwings and pywin32, and it reaches the stand-in
over COM. The names of the user and of the workbook are outside the ANSI code page.
"""

import json
import shutil
from types import SimpleNamespace

import pytest

import gmtools
from gmtools.hosts import files
from tests.installed import readme
from tests.support.books import cells, sample_file

BYTECODE = "Lib/site-packages/gmtools/__pycache__"
STEPS = {
    "odds": 'Debug.Print ODDS_LAND("2 armies", "1 army"): Debug.Print ODDS_LAND(5, 3, "defender")',
    "resolve": "PressResolveTurn",
    "publish": "PressPublish",
    "undo": "PressUndo",
    "copy": "Call PressResolveTurn: Call PressExportUpdate: Call PressCopyPost",
    "failure": "GMToolsRunPython \"raise SystemExit('No luck')\"",
}


def run(windows, book, steps):
    """What happened at each step, and the workbook after it."""
    stand_in = [windows.python, "-B", "-m", "tests.installed.stand_in"]
    windows.run(*stand_in, book, *steps.values(), cwd=readme.ROOT)
    told = json.loads(book.with_name("steps.json").read_bytes())
    assert [fault for step in told for fault in step["faults"]] == []
    return {
        name: SimpleNamespace(**step, book=book.with_name(f"step-{number}.xlsm"))
        for number, (name, step) in enumerate(zip(steps, told, strict=True))
    }


@pytest.fixture(scope="module")
def book(windows):
    (folder := windows.home / "Мои игры").mkdir()
    return sample_file(folder / "Холодная война & мир.xlsm")


@pytest.fixture(scope="module")
def steps(windows, book):
    shutil.rmtree(windows.tool / BYTECODE, ignore_errors=True)
    return run(windows, book, STEPS)


@pytest.fixture
def on_linux(book, tmp_path):
    """The stand-in never saves over the workbook, so it is still unresolved."""
    return shutil.copy(book, tmp_path / book.name)


def but_start(book):
    """Start has the press's report, with paths in it."""
    return {title: rows for title, rows in cells(book).items() if title != "Start"}


def test_resolve_gives_the_turn_that_is_stored_for_the_demo(windows, steps, on_linux, tmp_path):
    pressed = steps["resolve"]
    assert pressed.popups == pressed.dialogs == []
    (command,) = pressed.commands
    assert command.startswith("cmd.exe") and windows.path(windows.python) in command
    assert "Turn 7 is resolved" in str(cells(pressed.book)["Start"])
    gmtools.publish(pressed.book, tmp_path / "out", formats="markdown")
    assert readme.differences_from_the_sample(tmp_path / "out") == []
    gmtools.resolve(on_linux)
    assert but_start(pressed.book) == but_start(on_linux)
    print(f"Resolve made {pressed.calls} COM calls, and took {pressed.seconds:.1f} s.")
    assert 0 < pressed.calls < 1000


def test_resolve_first_backs_up_what_was_open(steps, book):
    _, first = files.backups_of(book)[0]
    assert "before turn 7" in first.name and but_start(first) == but_start(book)


def test_publish_writes_the_posts_beside_the_workbook(steps, book, on_linux, tmp_path):
    gmtools.resolve(on_linux)
    gmtools.publish(on_linux, tmp_path / "out")
    folders = (book.with_name(f"{book.stem}-published") / "turn-7", tmp_path / "out")
    ours, theirs = ({p.name: p.read_text("utf-8") for p in f.glob("*/*.txt")} for f in folders)
    assert len(ours) > 10 and ours == theirs


def test_copy_post_puts_the_first_post_on_the_clipboard(steps, on_linux):
    gmtools.resolve(on_linux)
    first = gmtools.export_posts(on_linux).posts[0].strip("\n")
    assert steps["copy"].clipboard == first.replace("\n", "\r\n")


def test_undo_leaves_what_it_leaves_in_a_file(steps, on_linux):
    gmtools.resolve(on_linux)
    gmtools.undo(on_linux)
    assert but_start(steps["undo"].book) == but_start(on_linux)


def test_the_odds_formulas_are_answered_through_xlwings_dll(steps):
    """The exact chances are 0.7375 and 0.2627."""
    assert list(map(float, steps["odds"].printed)) == pytest.approx([0.7375, 0.2627], abs=1e-4)


def test_what_python_says_as_it_fails_is_shown_and_its_log_deleted(windows, steps):
    (popup,) = steps["failure"].popups
    assert popup.startswith("No luck")
    assert not list(windows.home.glob("**/Temp/xlwings-*.log"))


def test_a_press_leaves_bytecode_for_the_next(windows, steps):
    """uv compiles nothing, and xlwings would start Python with -B."""
    assert list((windows.tool / BYTECODE).glob("excel.*.pyc"))


def test_the_terminal_finds_a_workbook_that_is_open(windows, on_linux):
    before = on_linux.read_bytes()
    (lock := on_linux.with_name(f"~${on_linux.name}")).touch()
    typed = f'gmtools resolve ""{windows.path(on_linux)}""'
    step = f'Debug.Print CreateObject("WScript.Shell").Run("{typed}", 0, True)'
    done = run(windows, on_linux, {"resolve": step})["resolve"]
    assert list(map(int, done.printed)) == [0] and on_linux.read_bytes() == before
    lock.unlink()
    gmtools.resolve(on_linux)
    assert but_start(done.book) == but_start(on_linux)


def test_before_setup_a_button_says_what_to_run(windows, on_linux):
    config = windows.home / ".gmtools" / "gmtools.conf"
    away = config.rename(config.with_name("away"))
    try:
        pressed = run(windows, on_linux, {"check": "PressCheck"})["check"]
    finally:
        away.rename(config)
    assert not pressed.commands and "not set up" in str(pressed.dialogs)
