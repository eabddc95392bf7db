"""An .xlsm gains the buttons, and keeps the macros that it had."""

import io
import re

import pytest
import xlsxwriter
from oletools.olevba import VBA_Parser
from pyopenvba import ExcelFile

import gmtools
from gmtools.actions.adopt import adopt
from gmtools.workbook.new_book import macros
from tests.support import strict
from tests.support.books import cells
from tests.support.kept import changed_parts, kept_book, lost_cells

OWN_MACRO = 'Public Sub Greet()\r\n    MsgBox "Hello"\r\nEnd Sub\r\n'


def modules(path):
    """As olevba reads them, once pyOpenVBA has found the project sound."""
    with ExcelFile(path) as book:
        assert not book.validate()
    parser = VBA_Parser(str(path))
    found = {name.rpartition(".")[0]: code for _, _, name, code in parser.extract_macros()}
    parser.close()
    return found


def buttons(path):
    drawings = (data for name, data in strict.parts(path.read_bytes()).items() if ".vml" in name)
    return sum(drawing.count(b"FmlaMacro>") // 2 for drawing in drawings)


def with_macros(path, own):
    with xlsxwriter.Workbook(plain := io.BytesIO()) as book:
        book.add_worksheet("Notes").insert_button("B2", {"macro": "Greet"})
    parts, kind = strict.parts(plain.getvalue()), b"vnd.ms-excel.sheet.macroEnabled"
    parts["[Content_Types].xml"] = parts["[Content_Types].xml"].replace(
        b"vnd.openxmlformats-officedocument.spreadsheetml.sheet.main", kind + b".main"
    )
    path.write_bytes(strict.packed(parts))
    with ExcelFile(path) as book:
        project = book.add_vba_project()
        for name in own:
            project.add_module(name, OWN_MACRO)
        book.save()
    return path


@pytest.mark.slow
def test_a_plain_workbook_gains_the_buttons_of_a_new_game(tmp_path, game_xlsm):
    book = kept_book(tmp_path / "kept.xlsx")
    before, saved = book.read_bytes(), adopt(book, output=tmp_path / "kept.xlsm").saved
    after, ours = saved.read_bytes(), modules(game_xlsm)
    assert book.read_bytes() == before and not lost_cells(before, after)
    assert (
        not strict.faults(after) and b"macroEnabled" in strict.parts(after)["[Content_Types].xml"]
    )
    assert modules(saved) == {name: code for name, code in ours.items() if "Sheet" not in name}
    assert buttons(saved) == buttons(game_xlsm) > 0
    assert "xl/worksheets/sheet5.xml" not in changed_parts(before, after)
    assert not adopt(saved).changed


@pytest.mark.slow
def test_its_own_macros_stay(tmp_path, game_xlsm):
    book = with_macros(tmp_path / "own.xlsm", ["Mine", "Dictionary", "xlwings"])
    before, theirs, done = book.read_bytes(), modules(book), adopt(book, preset="combined")
    assert theirs.items() < modules(book).items() and "GMTools" in modules(book)
    assert not any("VBA module" in warning.message for warning in done.warnings)
    assert buttons(book) == buttons(game_xlsm) + 1
    assert not {part for part in changed_parts(before, book.read_bytes()) if "sheets/" in part}
    assert not strict.faults(book.read_bytes())


def test_macros_are_never_dropped_for_an_xlsx(tmp_path):
    with pytest.raises(gmtools.InputError, match="cannot keep the workbook's macros"):
        adopt(with_macros(tmp_path / "own.xlsm", ["Mine"]), output=tmp_path / "own.xlsx")


def test_macros_that_cannot_be_read_are_left_as_they_are(tmp_path):
    book = with_macros(tmp_path / "own.xlsm", ["Mine"])
    book.write_bytes(strict.packed({**strict.parts(book.read_bytes()), "xl/vbaProject.bin": b"?"}))
    done = adopt(book, preset="combined")
    assert "No buttons were added" in done.warnings[0].message and "Orders" in done.added_sheets
    assert strict.parts(book.read_bytes())["xl/vbaProject.bin"] == b"?"


@pytest.mark.slow
def test_a_game_without_buttons_gains_them_and_plays_the_same(game_xlsx, tmp_path):
    saved = adopt(game_xlsx, output=tmp_path / "buttons.xlsm").saved
    assert buttons(saved) and "GMTools" in modules(saved)
    assert not lost_cells(game_xlsx.read_bytes(), saved.read_bytes())
    assert gmtools.resolve(saved).events == gmtools.resolve(game_xlsx).events
    assert cells(saved)["Start (gmtools)"] != cells(saved)["Start"]
    assert not strict.faults(saved.read_bytes())


def test_code_names_in_another_script_give_no_garbled_modules(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as book:
        book.set_vba_name("ЭтаКнига")
        book.add_worksheet().set_vba_name("Лист1")
        book.add_worksheet().set_vba_name("Notes")
    found = modules(adopt(path, preset="combined", output=tmp_path / "book.xlsm").saved)
    assert found.keys() == {"ThisWorkbook", "Notes", *macros.modules()}


@pytest.mark.slow
def test_a_workbook_whose_xml_has_prefixes_gains_the_buttons(tmp_path):
    """As the Open XML SDK and ClosedXML write it."""
    with xlsxwriter.Workbook(plain := io.BytesIO()) as book:
        book.add_worksheet("Notes").set_vba_name("Jottings")
    parts = strict.parts(plain.getvalue())
    for name in ("xl/workbook.xml", "xl/worksheets/sheet1.xml"):
        parts[name] = re.sub(rb"<(/?)(?=\w)", rb"<\1x:", parts[name]).replace(
            b"xmlns=", b"xmlns:x="
        )
    (path := tmp_path / "mine.xlsx").write_bytes(strict.packed(parts))
    adopt(path, preset="iotcw", output=(made := tmp_path / "mine.xlsm"))
    assert {"GMTools", "ThisWorkbook", "Jottings"} <= set(modules(made)) and buttons(made)
    assert not strict.faults(made.read_bytes())
