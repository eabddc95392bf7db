"""Turns of a game in which a nation's Bonus is a formula."""

import pytest

import gmtools
from gmtools.hosts import programs
from gmtools.hosts.xlsx.book import XlsxBook
from tests.hosts.formulas.books import marked_as_excels, through_calc
from tests.support.books import table, type_in
from tests.support.calc import hide_from_gmtools
from tests.support.games import cell, edited, order_rows, problems, stories, where

TURN = 'VLOOKUP("Turn",Settings!A:B,2,FALSE)'


def bonus(book):
    grid = XlsxBook(book.read_bytes()).read("IP")
    return grid.value(2, next(c for c, header in grid.filled[1].items() if header == "Bonus"))


def set_bonus(book, formula):
    with edited(book) as workbook:
        workbook.create_sheet("Mine").append([2, 3, 6])
        (spot := cell(workbook["IP"], "Bonus", 2)).value = formula
    return where(spot)


@pytest.mark.parametrize(
    "formula",
    [
        f"={TURN}+1",
        '=INDEX(SettingsTable[Value],MATCH("Turn",SettingsTable[Setting],0))+1',
        '=6+(COUNTIF(Orders!A:Z,"refused")>0)',
    ],
)
def test_a_formula_gives_its_current_value_with_no_program_between(
    game_xlsm, formula, capfd, monkeypatch
):
    hide_from_gmtools(monkeypatch)
    clean = stories(game_xlsm)
    set_bonus(game_xlsm, formula)
    assert stories(game_xlsm) == clean
    assert not [w for w in gmtools.resolve(game_xlsm).warnings if w.where.startswith("IP!")]
    assert bonus(game_xlsm) == 7
    assert table(game_xlsm, "IP")[0]["Bonus"] == formula
    assert capfd.readouterr() == ("", "")


def test_a_formula_that_nothing_can_work_out_stops_the_turn(game_xlsx, monkeypatch):
    hide_from_gmtools(monkeypatch)
    spot = set_bonus(game_xlsx, "=IFERROR(MyMacro(),0)")
    before = game_xlsx.read_bytes()
    assert "Open the workbook in Excel or Calc, save it" in problems(game_xlsx)[spot]
    with pytest.raises(gmtools.InputError, match=spot):
        gmtools.resolve(game_xlsx)
    assert game_xlsx.read_bytes() == before


@pytest.mark.parametrize("mark", [marked_as_excels, bytes], ids=["Excel's mark", "Calc"])
@pytest.mark.sweep(2)
def test_a_saved_value_lasts_through_orders_resolve_and_undo(
    game_xlsx, libreoffice, tmp_path, monkeypatch, mark
):
    extra = order_rows([("Cuba", "build 1 army")])
    set_bonus(game_xlsx, "=LOOKUP(2,1/(Mine!A1:C1>0),Mine!A1:C1)")
    game_xlsx.write_bytes(mark(*through_calc(libreoffice, tmp_path, game_xlsx.read_bytes())))
    hide_from_gmtools(monkeypatch)
    type_in(game_xlsx, "Orders", extra)
    first = gmtools.resolve(game_xlsx).events
    gmtools.undo(game_xlsx)
    assert gmtools.resolve(game_xlsx).events == first
    assert bonus(game_xlsx) == 6


@pytest.mark.slow
def test_libreoffice_keeps_a_formula_current_from_turn_to_turn(game_xlsx, libreoffice, monkeypatch):
    clean = stories(game_xlsx)
    spot = set_bonus(game_xlsx, f"=PRODUCT(1,{TURN})+1")
    assert [event.story for event in gmtools.resolve(game_xlsx).events] == clean
    assert bonus(game_xlsx) == 7
    hide_from_gmtools(monkeypatch)
    assert list(problems(game_xlsx)) == [spot]
    with pytest.raises(gmtools.InputError, match=spot):  # It must know if the figure has changed.
        gmtools.undo(game_xlsx)


def test_the_gms_own_column_is_not_worked_out(game_xlsx, monkeypatch):
    with edited(game_xlsx) as workbook:
        nations = workbook["Nations"]
        column = nations.max_column + 1
        nations.cell(1, column, "Mine")
        for row in range(2, 6):
            nations.cell(row, column, f"=ROMAN(LEN(A{row}))")
    monkeypatch.setattr(programs, "find_in_libreoffice", pytest.fail)
    assert gmtools.resolve(game_xlsx).turn == 5
