"""=ODDS_LAND and its kin: our VBA in the model of Excel, then xlwings' own call of a function."""

import re

import pytest
import xlwings as xw
from pyopenvba.interpreter._objects import VBAObject, method

import gmtools
from gmtools import excel
from tests.support.excel import windows
from tests.support.games import cell, edited
from tests.support.live import LiveBook

RULE = "Land battle die"
XLWINGS = """Public server As Object
Sub Serve(given)
    Set server = given
End Sub
Function GMToolsConfig(key)
    GMToolsConfig = "python.exe"
End Function
Function GMToolsFileExists(path)
    GMToolsFileExists = True
End Function
Function GMToolsCallPython(name, arguments)
    GMToolsCallPython = server.CallUDF(name, arguments)
End Function"""


class Server(VBAObject):
    """Stands in for xlwings' DLL and COM server."""

    def __init__(self, live):
        self.live, self.asked = live, []

    @method(name="CallUDF")
    def call(self, name, arguments):
        self.asked.append(name)
        return from_python(self.live, name, *arguments.items)


def from_python(live, name, *arguments):
    book = windows.Dispatch(live, live.workbook)
    ((answer,),) = xw.udfs.call_udf("gmtools.excel", name, arguments, book)
    return answer


@pytest.fixture(autouse=True)
def _as_on_windows(monkeypatch):
    """Elsewhere xlwings' decorator does nothing."""
    monkeypatch.setattr(windows.engine(), "BOOK_CALLER", None)
    monkeypatch.setattr(xw.udfs, "udf_modules", {})
    excel._read_once.cache_clear()
    for function in (excel.odds, excel.rule_cells):
        xw.udfs.xlfunc(function)


def opened(path):
    live = LiveBook(path)
    xw.main.sys.argv = ["-c"]  # The server is told its workbook with each call.
    live.excel.add_module(live.macros["GMTools"], name="GMTools")
    live.excel.add_module(XLWINGS, name="GMToolsXlwings")
    live.excel.interpreter.run("Serve", [server := Server(live)])
    return live, server


def rule(live, name):
    row = next(row for row, cells in live.cells()["Rules"].items() if name in cells.values())
    return live.cell("Rules", "Value", row)


def test_the_figures_and_what_is_wrong_with_a_question(game_xlsm):
    live, _ = opened(game_xlsm)

    def odds(attack="2 armies", figure="attacker"):
        return live.excel.run("ODDS_LAND", attack, "1 army", figure)

    assert (odds(), odds(figure="Defender")) == pytest.approx((0.7375, 0.2625), abs=1e-4)
    assert odds(2) == odds()
    assert "dragons" in odds("2 dragons") and "attacker, defender or draw" in odds(figure="x")
    assert len(odds(", ".join(["2 dragons"] * 50), figure="attacker " * 50)) <= 255
    assert live.excel.run("ODDS_SEA", "Cruiser", "Destroyer") == pytest.approx(0.6726, abs=0.03)


def test_a_ratio_game_on_onedrive(tmp_path):
    live, _ = opened(gmtools.new(tmp_path / "game.xlsm", preset="ratio", blank=True))
    live.fullname = "https://d.docs.live.net/0123456789abcdef/game.xlsm"
    assert live.excel.run("ODDS_RATIO", "30 infantry", "5 infantry", "outcome") == "advance"
    assert "ODDS_RATIO" in live.excel.run("ODDS_LAND", "30 infantry", "5 infantry")


@pytest.mark.slow
def test_an_unsaved_rule_counts_and_python_is_asked_only_after_a_change(game_xlsm, tmp_path):
    live, server = opened(game_xlsm)

    def odds():
        return live.excel.run("ODDS_LAND", "2 armies", "1 army")

    def by_a_saved_copy():
        live.app.ActiveWorkbook.SaveCopyAs(str(copy := tmp_path / "copy.xlsm"))
        return gmtools.odds_land("2 armies", "1 army", book=copy).attacker

    stock = odds()
    live.vba('Worksheets("Help").Range("Z1") = 4\nWorksheets("Orders").Range("C2") = "pass"')
    assert odds() == stock and server.asked == ["rule_cells", "odds"]
    live.vba(f'{rule(live, RULE)}.Formula = "=Help!Z1"')
    assert stock != (first := odds()) == by_a_saved_copy()
    live.vba('Worksheets("Help").Range("Z1") = 6')
    assert first != odds() == by_a_saved_copy()
    live.vba(f'{rule(live, RULE)}.Value = "many"')
    assert re.match(r"Mend this: Rules!\w+: .*many", odds())


def test_the_macros_of_the_last_release_get_the_rules_on_screen_too(game_xlsm):
    live, _ = opened(game_xlsm)
    question = (str(game_xlsm), "land", "2 armies", "1 army", "attacker")
    assert from_python(live, "odds", *question) == pytest.approx(0.7375, abs=1e-4)
    live.vba(f"{rule(live, RULE)}.Value = 4")
    assert from_python(live, "odds", *question) != pytest.approx(0.7375, abs=1e-4)


def test_the_value_of_a_formula_of_the_gms_own_is_never_asked_for(game_xlsm):
    """It may depend on the odds, and Excel would then warn of a circular reference."""
    with edited(game_xlsm) as book:
        book["Nations"]["Z1"], book["Nations"]["Z2"] = "Risk", "=Help!Z1*100"
        (armies := cell(book["Nations"], "Armies", 2)).value = "=1+1"
    live, _ = opened(game_xlsm)
    watched = from_python(live, "rule_cells", str(game_xlsm), "now").splitlines()
    assert f"Nations\t{armies.coordinate}" in watched and live.calls["Value"] == 1
