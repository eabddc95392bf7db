"""Setup and doctor, for Windows and macOS, in a temporary home."""

import csv
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from types import SimpleNamespace

import pytest
import xlwings
from pyopenvba import ExcelFile
from typer.testing import CliRunner

from gmtools.actions import setup as setting_up
from gmtools.cli import app
from gmtools.hosts import button_config, calc_extension, files, programs
from gmtools.hosts.button_config import wire
from gmtools.problems import InputError
from gmtools.workbook.new_book import macros
from tests.support.books import cells
from tests.support.games import edited, game_file


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    (folder := tmp_path / "home").mkdir()
    monkeypatch.setattr(Path, "home", lambda: folder)
    monkeypatch.setattr(calc_extension, "find_unopkg", lambda: None)
    for variable in ("LOCALAPPDATA", "APPDATA", "USERPROFILE"):
        monkeypatch.delenv(variable, raising=False)
    return folder


@pytest.fixture
def system(monkeypatch):
    def become(platform, python=sys.executable):
        for module in (button_config, setting_up, setting_up):
            monkeypatch.setattr(
                module, "sys", SimpleNamespace(platform=platform, executable=python)
            )

    return become


def run(*arguments):
    done = CliRunner().invoke(app, list(map(str, arguments)))
    return done.exit_code, done.output


def entries(path):
    return dict(csv.reader(path.read_text(encoding="utf-8").splitlines()))


def to_mend(book):
    return {
        finding.link: finding.remedy for finding in setting_up.examine_book(book) if finding.remedy
    }


def test_windows_gets_a_file_of_its_own_and_xlwings_keeps_its(home):
    (theirs := home / ".xlwings").mkdir()
    (theirs / "xlwings.conf").write_bytes(b"mine")
    python = r"D:\My Games\.venv\Scripts\python.exe"
    (config,) = wire("win32", python)
    assert config == home / ".gmtools" / "gmtools.conf"
    assert entries(config) == {"INTERPRETER_WIN": python, "ADD_WORKBOOK_TO_PYTHONPATH": "false"}
    assert (theirs / "xlwings.conf").read_bytes() == b"mine"


def test_a_user_name_outside_ascii_becomes_a_variable(monkeypatch):
    monkeypatch.setenv("USERPROFILE", r"C:\Users\Пётр")
    (config,) = wire("win32", r"c:\users\Пётр\gm\python.exe")
    assert entries(config)["INTERPRETER_WIN"] == r"%USERPROFILE%\gm\python.exe"


def test_a_path_that_vba_could_not_read_is_refused(home, monkeypatch):
    monkeypatch.setattr(button_config.locale, "getencoding", lambda: "cp1252")
    with pytest.raises(InputError, match="plain English"):
        wire("win32", r"D:\Игры\python.exe")
    assert not any(home.iterdir())


def test_a_mac_also_gets_the_script_that_the_macro_calls(home):
    wire("darwin", "/old/bin/python")
    config, script = wire("darwin", "/Users/gm/.venv/bin/python")
    assert config == home / "Library/Containers/com.microsoft.Excel/Data/gmtools.conf"
    assert entries(config)["INTERPRETER_MAC"] == "/Users/gm/.venv/bin/python"
    assert script.name == f"xlwings-{xlwings.__version__}.applescript"
    assert "VbaHandler" in script.read_text(encoding="utf-8", errors="replace")


@pytest.mark.skipif(sys.platform == "win32", reason="This needs a POSIX shell")
def test_a_mac_path_with_a_space_is_reached_through_a_launcher(tmp_path):
    link = tmp_path / "Zoë's (games) python"
    link.symlink_to(sys.executable)
    python = entries(wire("darwin", str(link))[0])["INTERPRETER_MAC"]
    unquoted = f'{python} -c "import sys; print(sys.executable)"'
    said = subprocess.run(unquoted, shell=True, capture_output=True, check=True, encoding="utf-8")
    assert said.stdout.strip() == str(link)


def test_a_folder_that_cannot_be_made_is_reported(home):
    (home / ".gmtools").touch()
    with pytest.raises(InputError, match="could not be wired"):
        wire("win32", r"C:\python.exe")


def test_a_mac_that_guards_excels_folder_gets_advice(monkeypatch):
    def refuse(path, data):
        raise PermissionError(1, "Operation not permitted")

    monkeypatch.setattr(Path, "write_bytes", refuse)
    with pytest.raises(InputError, match="Full Disk Access"):
        wire("darwin", "/usr/bin/python")


def test_with_no_spreadsheet_program_setup_says_what_to_do(system, home):
    system("linux")
    status, said = run("setup")
    assert status == 1 and "Install LibreOffice" in said and not any(home.iterdir())


@pytest.mark.parametrize(("platform", "broken"), [("win32", 1), ("darwin", 2)])
@pytest.mark.slow
def test_doctor_is_content_after_setup_and_not_before(system, game_xlsm, platform, broken):
    system(platform)
    status, said = run("doctor", game_xlsm)
    assert status == 1 and said.count("MEND") == said.count("Run: gmtools setup") == broken
    assert run("setup")[0] == 0
    status, said = run("doctor", game_xlsm)
    assert status == 0 and "MEND" not in said


def test_doctor_finds_a_python_that_has_gone(system):
    wire("win32", r"C:\gone\python.exe")
    system("win32")
    found = {finding.link: finding.state for finding in setting_up.examine_computer()}
    assert "another Python" in found["Config"] and "is gone" in found["Python"]


@pytest.mark.skipif(sys.platform == "win32", reason="This needs a POSIX shell")
def test_doctor_says_that_it_waits_for_a_python_that_hangs(system, tmp_path, monkeypatch, caplog):
    (python := tmp_path / "python").write_text("#!/bin/sh\nsleep 600", encoding="utf-8")
    python.chmod(0o755)
    system("linux", str(python))
    monkeypatch.setattr(programs, "FIRST_NOTICE", 0.1)
    monkeypatch.setattr(setting_up, "_PATIENCE", 1)
    status, said = run("doctor")
    assert status == 1 and "did not load gmtools in 1 seconds" in said and "is gone" not in said
    assert "Waiting for Python" in caplog.text


def test_a_workbook_holds_nothing_of_the_computer_that_made_it(game_xlsm):
    with zipfile.ZipFile(game_xlsm) as book:
        parts = b"".join(map(book.read, book.namelist()))
    code = "".join(macros.modules_in(game_xlsm.read_bytes()).values())
    assert sys.prefix not in code and sys.prefix.encode() not in parts


def test_doctor_finds_what_stops_one_workbooks_buttons(system, game_xlsm):
    system("win32")
    with edited(game_xlsm) as book:
        book.create_sheet("notes.py")
    path = shutil.copy(game_xlsm, game_xlsm.with_name("a=b.xlsm"))
    Path(f"{path}:Zone.Identifier").write_bytes(b"[ZoneTransfer]\r\nZoneId=3\r\n")
    path.with_name("gmtools.conf").write_bytes(b'"INTERPRETER_WIN",""\r\n')
    found = to_mend(path)
    assert set(found) == {"Download", "Name", "Sheets", "Config"} and "Unblock" in found["Download"]


def test_setup_renews_old_macros_and_nothing_else(system, tmp_path, monkeypatch):
    system("win32")
    old = macros.modules()
    old["GMToolsXlwings"] = old["GMToolsXlwings"].replace(xlwings.__version__, "0.1.0")
    old["Mine"] = "Sub Hello()\r\nEnd Sub\r\n"
    with monkeypatch.context() as then:
        then.setattr(macros, "modules", lambda: old)
        path = game_file(tmp_path / "old.xlsm")
    before = cells(path)
    assert "gmtools setup" in to_mend(path)["Macros"]
    assert run("setup", path)[0] == 0
    assert not to_mend(path) and cells(path) == before and len(files.backups_of(path)) == 1
    assert "Sub Hello" in macros.modules_in(path.read_bytes())["Mine"]


@pytest.mark.parametrize("command", ["setup", "doctor"])
def test_a_file_that_is_no_workbook_is_named(system, tmp_path, command):
    system("win32")
    (path := tmp_path / "game.xlsm").write_bytes(b"hello")
    status, said = run(command, path)
    assert status == 1 and "game.xlsm" in said and "fault" not in said


@pytest.mark.parametrize(("own", "stays"), [("Beep", False), ('RunPython "import mine"', True)])
def test_setup_drops_the_old_xlwings_module_unless_the_gm_calls_it(system, tmp_path, own, stays):
    system("win32")
    (released,) = (Path(__file__).parents[1] / "released/games/buttons").glob("*.xlsm")
    path = shutil.copy(released, tmp_path / "old.xlsm")
    with ExcelFile(path) as book:
        book.vba_project().add_module("Mine", f"Sub Hello()\r\n{own}\r\nEnd Sub\r\n")
        book.save()
    assert run("setup", path)[0] == 0
    found = macros.modules_in(path.read_bytes())
    assert {"Mine", *macros.modules()} <= set(found) and ("xlwings" in found) == stays
    assert macros.versions(found) == macros.versions(macros.modules())
