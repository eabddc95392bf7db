"""The VBA project of a new .xlsm, read back by olevba and run in pyOpenVBA's model of Excel."""

import re
import zipfile
from datetime import datetime, timedelta

import pytest
from lxml import etree
from oletools.olevba import VBA_Parser
from pyopenvba.apps.excel import ExcelApplication

from gmtools import excel

PROMISED = {
    "Check": "check",
    "Resolve Turn": "resolve_turn",
    "Resolve Economy": "resolve_economy",
    "Resolve Battles": "resolve_battles",
    "Resolve Expansion": "resolve_expansion",
    "Export Update": "export_update",
}
RUN_PYTHON = """Public Function RunPython(PythonCommand As String)
    Debug.Print PythonCommand
End Function"""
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
    app.add_module(RUN_PYTHON, name="xlwings")
    return app


def click(app, macro, seconds):
    """The commands that Python is given."""
    app.freeze_clock(NOON + timedelta(seconds=seconds))
    before = len(app.console)
    app.run(macro)
    return app.console[before:]


def test_the_modules_read_back(game_xlsm):
    found = modules(game_xlsm)
    assert 'PROJECT_NAME As String = "gmtools"' in found["xlwings.bas"]
    assert "Public Function RunPython" in found["xlwings.bas"]
    assert 'StatusBar = "Running..."' in found["xlwings.bas"], "IsSecondClick relies on it"
    assert found["Dictionary.cls"].startswith('Attribute VB_Name = "Dictionary"')
    assert "Attribute VB_Base" in found["Dictionary.cls"]
    with zipfile.ZipFile(game_xlsm) as book:
        parts = b"".join(book.read(name) for name in book.namelist() if name.endswith(".xml"))
    assert b"macroEnabled.main+xml" in parts
    for code_name in re.findall(rb'codeName="(\w+)"', parts):
        assert f"{code_name.decode()}.cls" in found


def test_each_button_reaches_a_python_function(game_xlsm, model):
    reached = {}
    for number, (caption, macro) in enumerate(buttons(game_xlsm).items()):
        (command,) = click(model, macro, 10 * number)
        reached[caption] = re.fullmatch(r"import gmtools.excel; gmtools.excel.(\w+)\(\)", command)[
            1
        ]
        assert callable(getattr(excel, reached[caption]))
    assert PROMISED.items() <= reached.items()


def test_a_double_click_runs_once(model):
    assert [len(click(model, "ResolveTurn", second)) for second in (0, 0, 1, 3)] == [1, 0, 0, 1]


def test_a_mac_that_is_still_running_takes_no_click_for_a_minute(model):
    click(model, "ResolveTurn", 0)
    model.application.vba_set("StatusBar", "Running...")
    assert [len(click(model, "ResolveTurn", second)) for second in (30, 61)] == [0, 1]
