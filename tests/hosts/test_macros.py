"""The VBA project of a new .xlsm, read back by olevba and run in pyOpenVBA's model of Excel."""

import os
import re
import subprocess
import sys
import zipfile
from datetime import datetime, timedelta
from pathlib import Path
from uuid import uuid4

import pytest
import xlwings
from lxml import etree
from oletools.olevba import VBA_Parser
from pyopenvba.apps.excel import ExcelApplication

from gmtools import excel
from gmtools.workbook.buttons import Verb
from gmtools.workbook.new_book import macros

PROMISED = {
    *("Try Formula", "Add Rules", "Import"),
    *("Read Inbox", "Check", "Preview", "Resolve Turn", "Economy", "Battles", "Expansion"),
    *("Undo", "Odds", "Map", "Export Update", "Publish", "Luck", "Verify", "Copy Post", "Correct"),
    *("Roll", "Dispute", "Autopilot", "Simulate", "Collect", "Send", "Remind"),
}
XLWINGS = """Public Sub GMToolsRunPython(PythonCommand As String)
    Debug.Print PythonCommand
End Sub
Function GMToolsConfig(configKey As String)
    GMToolsConfig = CStr(Worksheets("Help").Range("Z1").Value)
End Function
Function GMToolsFileExists(ByVal FileSpec As String) As Boolean
    GMToolsFileExists = InStr(FileSpec, "gone") = 0
End Function
Function MsgBox(prompt, buttons, title)
    Debug.Print "MsgBox " & prompt
End Function"""
"""Stands in for xlwings' module. A cell holds what its configuration would say."""
NOON = datetime(2030, 1, 1, 12)


def modules(path):
    parser = VBA_Parser(str(path))
    found = {name: code for _, _, name, code in parser.extract_macros()}
    parser.close()
    return found


def buttons(path):
    """Each form-control button's macro, by its caption."""
    with zipfile.ZipFile(path) as book:
        drawings = [etree.fromstring(book.read(n)) for n in book.namelist() if n.endswith(".vml")]
    return {
        "".join(data.getparent().find("{*}textbox").itertext()).strip(): data.findtext(
            "{*}FmlaMacro"
        ).removeprefix("[0]!")
        for drawing in drawings
        for data in drawing.iterfind(".//{*}ClientData[@ObjectType='Button']")
    }


@pytest.fixture
def model(game_xlsm):
    app = ExcelApplication.open(game_xlsm, with_vba=False)
    app.add_module(modules(game_xlsm)["GMTools.bas"], name="GMTools")
    app.add_module(XLWINGS, name="GMToolsXlwings")
    configure(app, "C:/python.exe")
    return app


def run(app, statement):
    name = f"Step{uuid4().hex[:8]}"
    app.add_module(f"Sub {name}()\n{statement}\nEnd Sub", name=f"Module{name}")
    app.run(name)


def configure(app, python):
    run(app, f'Worksheets("Help").Range("Z1").Value = "{python}"')


def click(app, macro, seconds):
    """The commands that Python is given."""
    app.freeze_clock(NOON + timedelta(seconds=seconds))
    before = len(app.console)
    app.run(macro)
    return app.console[before:]


def test_the_modules_read_back(game_xlsm):
    found = modules(game_xlsm)
    assert 'PROJECT_NAME As String = "gmtools"' in found["GMToolsXlwings.bas"]
    assert "Private Function RunPython" in found["GMToolsXlwings.bas"]
    assert "runpython install" not in found["GMToolsXlwings.bas"], "a GM has no xlwings command"
    assert 'StatusBar = "Running..."' in found["GMToolsXlwings.bas"], "IsSecondClick relies on it"
    assert found["GMToolsDictionary.cls"].startswith('Attribute VB_Name = "GMToolsDictionary"')
    assert "Attribute VB_Base" in found["GMToolsDictionary.cls"]
    with zipfile.ZipFile(game_xlsm) as book:
        parts = b"".join(book.read(name) for name in book.namelist() if name.endswith(".xml"))
    assert b"macroEnabled.main+xml" in parts
    for code_name in re.findall(rb'codeName="(\w+)"', parts):
        assert f"{code_name.decode()}.cls" in found


def test_each_button_reaches_python_with_a_verb_of_its_own(game_xlsm, model, monkeypatch):
    pressed, found = [], buttons(game_xlsm)
    monkeypatch.setattr(excel, "press", pressed.append)
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    for number, macro in enumerate(found.values()):
        (command,) = click(model, macro, 10 * number)
        assert not set(command) & set('"|$`%\\'), "cmd.exe, sh or the AppleScript would eat it"
        exec(command, {})
    assert set(found) == PROMISED
    assert sorted(pressed) == sorted(Verb)


def test_a_python_without_gmtools_says_what_to_run(model, tmp_path):
    (command,) = click(model, "PressCheck", 0)
    bare = [sys.executable, "-I", "-S", "-c", command]
    done = subprocess.run(bare, capture_output=True, text=True, cwd=tmp_path, check=False)
    assert "gmtools setup" in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("python", "statement", "advice"),
    [
        ("", "", "gmtools setup"),
        ("C:/gone/python.exe", "", "no longer at C:/gone/python.exe. Open a terminal and run"),
        ("C:/python.exe", 'Worksheets.Add.Name = "notes.py"', "notes.py. Rename"),
    ],
)
def test_a_button_that_cannot_reach_python_says_why(model, python, statement, advice):
    configure(model, python)
    run(model, statement)
    (said,) = click(model, "PressCheck", 0)
    assert said.startswith("MsgBox") and advice in said


def test_a_name_with_an_equals_sign_is_named(game_xlsm):
    app = ExcelApplication.open(game_xlsm.rename(game_xlsm.with_name("a=b.xlsm")), with_vba=False)
    app.add_module(modules(game_xlsm.with_name("a=b.xlsm"))["GMTools.bas"], name="GMTools")
    app.add_module(XLWINGS, name="GMToolsXlwings")
    assert "= in its name" in click(app, "PressCheck", 0)[0]


def test_a_double_click_runs_once(model):
    assert [len(click(model, "PressResolveTurn", second)) for second in (0, 0, 1, 3)] == [
        1,
        0,
        0,
        1,
    ]


@pytest.mark.parametrize("status", ["Running...", "gmtools: writing Orders (3 of 19)..."])
def test_a_mac_that_is_still_running_takes_no_click_for_a_minute(model, status):
    click(model, "PressResolveTurn", 0)
    assert model.application.vba_get("StatusBar") is False
    model.application.vba_set("StatusBar", status)
    assert [len(click(model, "PressResolveTurn", second)) for second in (30, 61)] == [0, 1]


def test_no_name_of_ours_can_clash_with_one_in_the_gms_macros(game_xlsm):
    """Such as FileExists or SheetExists. Those of the buttons are called with their module's."""
    declared = r"^ *(?:Public )?(?:Declare (?:PtrSafe )?)?(?:Function|Sub|Property \w+) (\w+)"
    ours = {name: code for name, code in modules(game_xlsm).items() if name.endswith(".bas")}
    public = {*re.findall(declared, code := "".join(ours.values()), re.M), *ours}
    public |= {*re.findall(r"^ *(?:Public|Global) Const (\w+)", code, re.M)}
    assert {"GMToolsRunPython", "ODDS_LAND", "PressCheck"} <= public
    assert {name for name in public if not name.startswith(("GMTools", "ODDS_", "Press"))} == set()
    assert all(macro.startswith("GMTools.Press") for macro in buttons(game_xlsm).values())


def built(model, start, **given):
    """The text that a statement of our copy of xlwings' module puts together."""
    lines = macros.modules()["GMToolsXlwings"].splitlines()
    (statement,) = (line.strip() for line in lines if line.strip().startswith(start))
    settings = "".join(f'Dim {name}\n{name} = "{value}"\n' for name, value in given.items())
    run(model, f"{settings}{statement}\nDebug.Print {statement.split()[0]}")
    return model.console[-1]


def test_on_windows_nothing_runs_before_our_command(model):
    given = {"RunCommand": "", "CondaCmd": "", "PythonInterpreter": "py", "PythonCommand": "ours()"}
    line = built(model, "RunCommand = CondaCmd", **given)
    assert line.split() == ["py", "-c", '"ours()"']


@pytest.mark.skipif(os.name != "posix", reason="This needs a POSIX shell")
def test_on_a_mac_xlwings_script_runs_our_command_in_place_of_its_own(model):
    command = "import sys; print('xlwings' in sys.modules, sys.argv[-1])"
    start = 'ParameterString = ParameterString + "|" + PythonInterpreter'
    python = built(
        model, start, ParameterString="", PythonInterpreter=sys.executable, PythonCommand=command
    )
    (script,) = Path(xlwings.__file__).parent.glob("*.applescript")
    follows = ' -B -u -W ignore -c \\"import xlwings.utils;'
    assert f'set ShellCommand to PythonInterpreter & "{follows}' in script.read_text("utf-8")
    line = f'{python.removeprefix("|")} -B -u -W ignore -c "import xlwings.utils" "--wb=a b.xlsm"'
    done = subprocess.run(["sh", "-c", line], capture_output=True, text=True, check=True)
    assert done.stdout == "False --wb=a b.xlsm\n"
