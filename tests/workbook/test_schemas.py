"""Every kind of workbook that gmtools writes fits the Office Open XML schemas."""

import re

import pytest
from openxml_audit import FileFormat, OpenXmlValidator

import gmtools
from gmtools.actions.adopt import adopt
from tests.hosts.formulas.books import changed
from tests.support.books import sample_file
from tests.support.kept import kept_book

INLINE_TEXT = "Excel_InlineStrCells"
"""A warning that Excel will store the text another way when it saves. The schemas allow both."""


def errors(book):
    found = OpenXmlValidator(file_format=FileFormat.MICROSOFT_365).validate(book).errors
    return [str(error) for error in found if error.id != INLINE_TEXT]


@pytest.mark.parametrize(("preset", "name"), [("iotcw", "new.xlsm"), ("combined", "new.xlsx")])
@pytest.mark.slow
def test_a_new_workbook(tmp_path, preset, name):
    gmtools.new(tmp_path / name, preset=preset)
    assert errors(tmp_path / name) == []


@pytest.mark.slow
def test_the_demo_resolved_its_stats_and_the_demo_undone(tmp_path):
    book = sample_file(tmp_path / "demo.xlsm")
    gmtools.resolve(book)
    assert errors(book) == []
    gmtools.publish(book, tmp_path / "out")
    # The standard lets a font's parts come in any order, such as openpyxl's. The checker does not.
    found = errors(tmp_path / "out" / "public" / "stats.xlsx")
    assert [
        e for e in found if not re.search(r"/font\[\d+\]: Unexpected element '(b|color)'", e)
    ] == []
    gmtools.undo(book)
    assert errors(book) == []


@pytest.mark.parametrize("suffix", [".xlsx", ".xlsm"])
@pytest.mark.slow
def test_an_adopted_workbook_before_and_after_a_turn(tmp_path, suffix):
    book = adopt(kept_book(tmp_path / "kept.xlsx"), output=tmp_path / f"game{suffix}").saved
    assert errors(book) == []
    gmtools.resolve(book, allow_empty=True)
    assert errors(book) == []


@pytest.mark.parametrize(
    ("pattern", "fault"),
    [("<sheetData>", "<mergeCells/><sheetData>"), ('<row r="3"', '<row r="three"')],
    ids=["out of order", "not a number"],
)
def test_the_check_sees_a_fault(tmp_path, pattern, fault):
    book = kept_book(tmp_path / "kept.xlsx")
    assert errors(book) == []
    book.write_bytes(changed(book.read_bytes(), "xl/worksheets/sheet1.xml", pattern, fault))
    assert errors(book)
