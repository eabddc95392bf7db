"""A column of units that cannot be taken is never passed over in silence."""

import openpyxl
import pytest

import gmtools


@pytest.mark.parametrize(
    ("preset", "cells", "sheet"),
    [("combined", ["C1"], "Fleets"), ("ratio", ["C1", "E1"], "Forces")],
)
def test_each_is_named_with_its_cell(preset, cells, sheet, tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "Countries"
    book.active.append(["Country", "Played By", "Frigates", "Cruisers", "Infantry", "Festivals"])
    book.active.append(["Andes", "condor", 2, 0, 5, 3])
    book.active.append(["Brazil", "pedro", 1, 0, 6, 9])
    book.save(path := tmp_path / "mine.xlsx")
    warnings = gmtools.adopt(path, preset=preset, dry_run=True).warnings
    named = [warning.where for warning in warnings if f"Enter them on {sheet}" in warning.message]
    assert named == [f"Countries!{cell}" for cell in cells]
