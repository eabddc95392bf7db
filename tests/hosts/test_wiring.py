import csv
from pathlib import Path

import pytest
import xlwings

from gmtools.hosts.wiring import wire
from gmtools.problems import InputError


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    for variable in ("LOCALAPPDATA", "APPDATA", "USERPROFILE"):
        monkeypatch.delenv(variable, raising=False)
    return tmp_path


def entries(path):
    return dict(csv.reader(path.read_text(encoding="utf-8").splitlines()))


def test_windows_gets_a_file_of_its_own(home):
    python = r"D:\My Games\.venv\Scripts\python.exe"
    (config,) = wire("win32", python)
    assert config == home / ".gmtools" / "gmtools.conf"
    assert entries(config) == {"INTERPRETER_WIN": python, "ADD_WORKBOOK_TO_PYTHONPATH": "false"}


def test_a_user_name_outside_ascii_becomes_a_variable(monkeypatch):
    monkeypatch.setenv("USERPROFILE", r"C:\Users\Пётр")
    (config,) = wire("win32", r"c:\users\Пётр\gm\python.exe")
    assert entries(config)["INTERPRETER_WIN"] == r"%USERPROFILE%\gm\python.exe"


def test_a_mac_also_gets_the_script_that_the_macro_calls(home):
    wire("darwin", "/old/bin/python")
    config, script = wire("darwin", "/Users/gm/.venv/bin/python")
    assert config == home / "Library/Containers/com.microsoft.Excel/Data/gmtools.conf"
    assert entries(config)["INTERPRETER_MAC"] == "/Users/gm/.venv/bin/python"
    assert script.name == f"xlwings-{xlwings.__version__}.applescript"
    assert "VbaHandler" in script.read_text(encoding="utf-8", errors="replace")


def test_a_folder_that_cannot_be_made_is_reported(home):
    (home / ".gmtools").touch()
    with pytest.raises(InputError, match="could not be wired"):
        wire("win32", r"C:\python.exe")
