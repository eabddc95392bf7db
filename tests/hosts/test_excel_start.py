"""A Python that a button has started: what it loads, and what it does as it ends."""

import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import xlwings as xw

import gmtools
from gmtools import excel
from gmtools.actions import check_and_resolve as resolving
from gmtools.hosts import excel as excel_host
from tests.support.books import sample_file
from tests.support.excel import windows
from tests.support.games import report
from tests.support.live import LiveBook


def python(code, *arguments):
    line, root = [sys.executable, "-c", code, *map(str, arguments)], Path(__file__).parents[2]
    done = subprocess.run(line, capture_output=True, text=True, cwd=root, check=False)
    assert done.returncode == 0 and not done.stderr, done.stderr
    return done.stdout.splitlines()


@pytest.mark.slow
def test_only_a_press_that_draws_loads_numpy(tmp_path):
    code = """
import os, pathlib, sys
os.environ["GMTOOLS_DEBUG"] = "1"
import gmtools.excel
from gmtools.workbook.buttons import Verb
from tests.support.live import LiveBook

def heavy():
    return sorted({"numpy", "pandas", "matplotlib"} & set(sys.modules))

print(heavy())
sys.modules.update(numpy=None, pandas=None)  # Here alone the engine is imported after xlwings.
live = LiveBook(pathlib.Path(sys.argv[1]))
del sys.modules["numpy"], sys.modules["pandas"]
for verb in [verb for verb in Verb if verb not in (Verb.MAP, Verb.PUBLISH, Verb.SIMULATE)]:
    gmtools.excel.press(verb)
    assert not heavy(), verb
gmtools.excel.press("resolve_turn")
gmtools.excel.press("map")
print(heavy(), "drawn" in str(live.cells()["Start"]))
"""
    assert python(code, sample_file(tmp_path / "demo.xlsm")) == ["[]", "['numpy'] True"]


@pytest.mark.parametrize(
    ("start", "kills"),
    [
        ("pass", True),
        ("import gmtools.excel", False),
        (
            "import gmtools.hosts.excel.book as f; f.open_in_excel(Path('a'))",
            False,
        ),
    ],
    ids=["xlwings alone", "a button", "the terminal"],
)
@pytest.mark.slow
def test_other_programs_excels_are_not_killed_as_python_ends(start, kills):
    code = f"""
from pathlib import Path
from tests.support.excel import windows
windows.engine().Apps.cleanup = lambda: print("taskkill")
{start}
"""
    assert python(code) == ["taskkill"] * kills


@pytest.mark.slow
def test_on_a_mac_only_our_own_clean_up_macro_runs_as_python_ends(game_xlsm):
    code = """
import pathlib, sys
from tests.support.excel import mac
from tests.support.live import LiveBook
live = LiveBook(pathlib.Path(sys.argv[1]), mac=True)
live._run, mac.engine().is_excel_running = print, lambda: True
import gmtools.excel
"""
    assert python(code, game_xlsm, "--from_xl=1") == ["GMToolsXlwings.CleanUp"]


@pytest.fixture
def damage(monkeypatch):
    """As in https://github.com/mhammond/pywin32/issues/1694."""
    windows.engine()
    monkeypatch.setitem(sys.modules, "win32com", SimpleNamespace(__gen_path__=r"C:\Temp\gen_py\3"))

    def fail(*_, **__):
        raise AttributeError(
            "module 'win32com.gen_py.0002x0x1x9' has no attribute 'CLSIDToClassMap'"
        )

    return fail


ADVICE = r"delete the folder C:\\Temp\\gen_py\\3 and try again"


def test_a_damaged_pywin32_cache_is_named_wherever_it_shows(game_xlsx, damage, monkeypatch):
    live = LiveBook(game_xlsx)
    monkeypatch.setattr(resolving, "resolve", damage)
    excel.press("resolve_turn")
    assert r"C:\Temp\gen_py\3" in report(live.cells()["Start"])[1][1]
    monkeypatch.setattr(windows.engine(), "Dispatch", damage)
    with pytest.raises(SystemExit, match=ADVICE):
        excel.press("check")
    game_xlsx.with_name(f"~${game_xlsx.name}").touch()
    with pytest.raises(gmtools.InputError, match=ADVICE):
        gmtools.undo(game_xlsx)
    monkeypatch.setattr(excel_host, "import_module", damage)
    with pytest.raises(SystemExit, match=ADVICE):
        excel_host.load_for_excel()


def test_another_fault_is_not_blamed_on_that_cache(game_xlsx, damage, monkeypatch):
    LiveBook(game_xlsx)
    monkeypatch.setattr(xw.Book, "caller", lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        excel.press("check")
