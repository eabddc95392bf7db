"""The terminal commands through gmtools.exe, under Wine, for a user with a Cyrillic name."""

import shutil

import pytest

from gmtools.hosts import files
from tests.installed import readme
from tests.installed.wine import USER
from tests.support.books import sample_file, table
from tests.support.games import edited

HOLDS = """
import subprocess, sys, time
held = open(sys.argv[1], "rb")
sys.exit(subprocess.call(["gmtools", "resolve", sys.argv[1]]))
"""
HOLDS_ALONE = """
import subprocess, sys, win32file
held = win32file.CreateFile(sys.argv[1], win32file.GENERIC_READ, 0, None, 3, 0, None)
sys.exit(subprocess.call(["gmtools", "resolve", sys.argv[1]]))
"""
LETS_GO = """
import pathlib, subprocess, sys, time
held = open(sys.argv[1], "rb")
resolving = subprocess.Popen(["gmtools", "resolve", sys.argv[1]])
while resolving.poll() is None and not any(pathlib.Path().glob(".gmtools-*.tmp")):
    time.sleep(0.005)
time.sleep(0.5)
held.close()
sys.exit(resolving.wait())
"""
WITH_NO_CONSOLE = """
import pathlib, subprocess, sys
pythonw = pathlib.Path(sys.executable).with_name("pythonw.exe")
start = "import sys; assert sys.stdout is sys.stderr is None; " + sys.argv[1]
sys.exit(subprocess.call([pythonw, "-c", start, *sys.argv[2:]], creationflags=8))
"""
"""8 is DETACHED_PROCESS."""


@pytest.fixture(scope="module")
def unresolved(tmp_path_factory):
    return sample_file(tmp_path_factory.mktemp("demo") / "demo.xlsm")


@pytest.fixture
def book(windows, unresolved, tmp_path):
    (folder := windows.home / tmp_path.name).mkdir()
    return shutil.copy(unresolved, folder / "Холодная война.xlsm")


def turn(book):
    return next(row["Value"] for row in table(book, "Settings") if row["Setting"] == "Turn")


def test_the_install_is_small(windows):
    size = readme.size(windows.tool)
    print(f"On Windows the install takes {size / 1e6:.0f} MB.")
    assert size < readme.LARGEST_INSTALL


def test_the_demo_gives_what_is_stored_for_it(windows):
    assert "Turn 7 is resolved" in windows.run(*readme.command("gmtools demo"))
    book = windows.home / "gmtools-demo" / "demo.xlsm"
    found = windows.run("gmtools", "doctor", book)
    assert "Nothing to mend" in found and USER in found
    windows.run("gmtools", "undo", book)
    assert turn(book) == 7
    windows.run("gmtools", "resolve", book)
    windows.run("gmtools", "publish", book, "--format", "markdown", "--output", "Выпуск")
    assert readme.differences_from_the_sample(windows.home / "Выпуск") == []


def test_doctor_finds_a_broken_pywin32(windows):
    library = windows.tool / "Lib/site-packages/win32/win32gui.pyd"
    away = library.rename(library.with_name("away"))
    try:
        found = windows.run("gmtools", "doctor", status=1)
    finally:
        away.rename(library)
    assert "No module named 'win32gui'" in found and "--reinstall" in found


@pytest.mark.parametrize("holder", [HOLDS, HOLDS_ALONE], ids=["shared", "alone"])
def test_a_workbook_that_another_program_holds_is_said_to_be_held(windows, book, holder):
    before = book.read_bytes()
    said = windows.run(windows.python, "-c", holder, book, status=1)
    assert "another program has it open" in said and "Close it there" in said
    assert book.read_bytes() == before and not files.backups_of(book)


def test_a_short_hold_is_waited_out(windows, book):
    windows.run(windows.python, "-c", LETS_GO, book, cwd=book.parent)
    assert turn(book) == 8


def test_a_formula_is_worked_out_with_no_console(windows, book):
    with edited(book) as workbook:
        (cell,) = (row[1] for row in workbook["Settings"].iter_rows() if row[0].value == "Game")
        cell.value = '="Game "&SUM(1900,54)'
    main = "from gmtools.cli import main; main()"
    windows.run(windows.python, "-c", WITH_NO_CONSOLE, main, "resolve", book)
    posted = book.with_name("update.txt")
    windows.run(windows.python, "-c", WITH_NO_CONSOLE, main, "export", book, "--output", posted)
    assert "Game 1954" in "".join(p.read_text("utf-8") for p in book.parent.glob("update*"))


def test_calcs_toolbar_is_answered_with_no_console(windows, book):
    """The toolbar starts pythonw.exe on a folder that holds its request and a copy of the book."""
    shutil.copy(book, book.with_name("copy.xlsx"))
    book.with_name("request.txt").write_text(f"resolve_turn\nno\n{windows.path(book)}", "utf-8")
    press = "import pathlib, gmtools.calc; gmtools.calc.press(pathlib.Path(sys.argv[1]))"
    windows.run(windows.python, "-c", WITH_NO_CONSOLE, press, book.parent)
    last = book.with_name("reply.txt").read_text("utf-8").rpartition("\n")[2]
    assert last.startswith("done") and "Turn 7 is resolved" in last
