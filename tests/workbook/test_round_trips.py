"""A game among the GM's own things, and after other programs have saved it."""

import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.worksheet.table import TableColumn, TableFormula

import gmtools
from gmtools.hosts.xlsx.package import Package
from gmtools.hosts.xlsx.structure import Structure
from tests.support import strict
from tests.support.books import cells, table, type_in
from tests.support.games import cell, edited, order_rows, problems, where

NEXT_ORDERS = order_rows([("Andes", "attack Ecuador with 2 armies"), ("Cuba", "build 1 army")])


def add_column(sheet, header, formula):
    (own,) = sheet.tables.values()
    column = len(own.tableColumns) + 1
    declared = TableColumn(99, name=header, calculatedColumnFormula=TableFormula(attr_text=formula))
    own.tableColumns.append(declared)
    for row in range(1, max(sheet.max_row, 2) + 1):
        last = sheet.cell(row, column, f"={formula}" if row > 1 else header)
    own.ref = own.autoFilter.ref = f"A1:{last.coordinate}"


def test_new_and_resolved_books_have_no_fault(game_xlsm):
    assert not strict.faults(game_xlsm.read_bytes())
    gmtools.resolve(game_xlsm)
    assert not strict.faults(game_xlsm.read_bytes())


@pytest.mark.slow
def test_the_gms_own_things_come_through(game_xlsm):
    with edited(game_xlsm) as book:
        own = book.create_sheet("My Notes", 0)
        own.append(["Armies", "=SUM(Nations!F:F)", 3])
        chart = BarChart()
        chart.add_data(Reference(own, 2, 1, 3, 1))
        own.add_chart(chart, "E2")
        add_column(book["Nations"], "Mine", "ROW()*2")
        add_column(book["Economy Log"], "Mine", "ROW()*3")
        book["Start"]["P3"] = "my note"
    before, old_cells = game_xlsm.read_bytes(), cells(game_xlsm)
    done = gmtools.resolve(game_xlsm)

    package = Package(before)
    sheets = {Structure(package).sheets[edit.sheet] for edit in done.edits}
    ours = sheets | {part for sheet in sheets for part in package.linked(sheet, "table")}
    old, new = strict.parts(before), strict.parts(game_xlsm.read_bytes())
    assert {"xl/vbaProject.bin", "xl/charts/chart1.xml"} <= old.keys() == new.keys()
    assert {name for name in old if old[name] != new[name]} <= ours
    assert strict.faults(game_xlsm.read_bytes()) <= strict.faults(before)
    assert b"legacyDrawing" in new[Structure(package).sheets["Start"]]
    edits, new_cells = {edit[:3] for edit in done.edits}, cells(game_xlsm)
    for title, rows in old_cells.items():
        for at, value in (((r, c), v) for r, line in rows.items() for c, v in line.items()):
            assert (title, *at) in edits or new_cells[title][at[0]][at[1]] == value
    assert {row["Mine"] for row in table(game_xlsm, "Nations")} == {"=ROW()*2"}
    assert {row["Mine"] for row in table(game_xlsm, "Economy Log")} == {"=ROW()*3"}


def test_stage_by_stage_leaves_the_cells_of_the_whole_turn(game_xlsx, tmp_path):
    whole = gmtools.resolve(game_xlsx, output=tmp_path / "whole.xlsx").saved
    for stage in ("economy", "battles", None):
        gmtools.resolve(game_xlsx, until=stage)
    # The Journal has an entry for each resolve, so that each can be undone.
    assert cells(game_xlsx) | {"Journal": None} == cells(whole) | {"Journal": None}
    assert gmtools.export(game_xlsx, gm=True) == gmtools.export(whole, gm=True)


def assert_plays_on_alike(original, copy):
    for book in (original, copy):
        type_in(book, "Orders", NEXT_ORDERS)
        assert gmtools.resolve(book).turn == 6
    assert cells(copy) == cells(original)
    assert gmtools.export(copy, turn=5) == gmtools.export(original, turn=5)
    assert not strict.faults(copy.read_bytes())


@pytest.mark.slow
def test_a_game_saved_by_libreoffice_plays_on(game_xlsx, tmp_path, libreoffice):
    gmtools.resolve(game_xlsx)
    assert_plays_on_alike(game_xlsx, *libreoffice.convert([game_xlsx], tmp_path / "saved"))


def test_a_game_saved_by_openpyxl_plays_on(game_xlsx, tmp_path):
    gmtools.resolve(game_xlsx)
    openpyxl.load_workbook(game_xlsx).save(tmp_path / "copy.xlsx")
    assert_plays_on_alike(game_xlsx, tmp_path / "copy.xlsx")


def test_a_formula_that_we_must_write_is_never_overwritten(game_xlsx):
    with edited(game_xlsx) as book:
        (spot := cell(book["Settings"], "Value", "Turn")).value = "=2+3"
    assert "holds a formula" in problems(game_xlsx)[where(spot)]
    with pytest.raises(gmtools.InputError, match="holds a formula"):
        gmtools.check(game_xlsx)
