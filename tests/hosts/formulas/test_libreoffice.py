"""Recalculating with an installed LibreOffice, and what it is not believed about."""

import sys
from pathlib import Path

import pytest

from gmtools.cells import SetCell
from gmtools.hosts import programs
from gmtools.hosts.xlsx.book import XlsxBook
from gmtools.hosts.xlsx.formulas import libreoffice_copy as office
from gmtools.problems import InputError
from tests.hosts.formulas import books
from tests.hosts.formulas.books import STOPS, changed, read, saved_column, through_calc
from tests.support import strict
from tests.support.calc import hide_from_gmtools

HOME = "xl/worksheets/sheet1.xml"
posix = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")


def workbook(*formulas, extra=lambda book, home: None):
    """Each formula has the saved value 99."""

    def fill(book):
        home, data = book.add_worksheet("Home"), book.add_worksheet("Data")
        for row, formula in enumerate(formulas):
            home.write_formula(row, 0, formula, None, 99)
        data.add_table("A1:A3", {"name": "Prices", "data": [[4], [5]]})
        extra(book, home)

    return books.written(fill)


@pytest.mark.slow
def test_without_ironcalc_libreoffice_does_its_work(libreoffice, monkeypatch):
    monkeypatch.setitem(sys.modules, "ironcalc", None)
    monkeypatch.setitem(sys.modules, "gmtools.hosts.xlsx.formulas.engine", None)
    data = workbook("=SUM(Data!A2:A3)")
    assert read(data, "Home", 1) == 9
    hide_from_gmtools(monkeypatch)
    assert read(data, "Home", 1) == STOPS
    assert read(books.marked_as_excels(data), "Home", 1) == 99


@pytest.mark.slow
def test_what_libreoffice_is_and_is_not_believed_about(libreoffice):
    expected = {
        "=ROMAN(Data!A2)": "VI",
        "=ROMAN(Data!A3)": 99,
        "=MyMacro(5)": STOPS,
        "=IFERROR(NOSUCHFUNCTION(Data!A2),0)": STOPS,
        "=A4+1": STOPS,
        "=Data!A2+RANDBETWEEN(1,6)": STOPS,
        "=IFERROR([1]Far!A1*Data!A2,0)": STOPS,
        "=RANDBETWEEN(1,6)": 99,
        "=ROMAN(A8+Data!A2)": "CV",
        "=IFERROR(PRODUCT(Prices[#Data]),0)": 30,
        "=IFERROR(PRODUCT(Whole),0)": 30,
        '=ROMAN(Data!A2)&IF(ISBLANK(B1),"?",".")&B1': "VI.",
        "=ROMAN(Data!A2)&B2&ISTEXT(B2)*1": "VI0071",
        "=IFERROR(NoSuchName,0)": STOPS,
    }

    def extra(book, home):
        book.define_name("Whole", "=Prices[#Data]")
        home.write_formula("B1", '=IF(Data!A3>0,"",1)', None, "text")
        home.write_formula("B2", "=TEXT(Data!A3,1)", None, "007")

    data = changed(workbook(*expected, extra=extra), HOME, "<v>text</v>", "<v></v>")
    host = XlsxBook(books.marked_as_excels(data))
    host.apply([SetCell("Data", 2, 1, 6)])
    assert {f: read(host, "Home", row) for row, f in enumerate(expected, 1)} == expected


@pytest.mark.slow
def test_shared_formulas_arrays_that_outgrow_their_cells_and_circles(libreoffice):
    def extra(_, home):
        home.write_dynamic_array_formula("C1:C2", "=OFFSET(Data!A1,1,0,2,1)*2")
        home.write_dynamic_array_formula("D1:D2", "=ROW(Data!A1:A3)*Data!A3")
        home.write_dynamic_array_formula("E1", "=PRODUCT(Data!A2:A3+1)")
        home.write_formula("F1", "=F1+Data!A3")

    data = workbook("=ROMAN(Data!A2)", "=ROMAN(Data!A3)", extra=extra)
    data = changed(data, HOME, r"<f>(ROMAN\(Data!A2)", r'<f t="shared" ref="A1:A2" si="0">\1')
    data = changed(data, HOME, r"<f>ROMAN\(Data!A3\)</f>", '<f t="shared" si="0"/>')
    host = XlsxBook(books.with_calculation(data, 'calcId="191029" iterate="1"'))
    host.apply([SetCell("Data", 3, 1, 9)])
    assert [read(host, "Home", row) for row in (1, 2)] == [99, "IX"]
    assert [read(host, "Home", row, 3) for row in (1, 2)] == [8, 18]
    assert [read(host, "Home", 1, column) for column in (4, 5, 6)] == [STOPS, 50, STOPS]


@pytest.mark.slow
def test_an_old_value_that_calc_kept_and_saved_is_found_out(libreoffice, tmp_path, monkeypatch):
    (data,) = through_calc(libreoffice, tmp_path, workbook("=Data!A2*2", "=PRODUCT(Data!A2:A3)"))
    assert saved_column(data, "Home") == {1: 99, 2: 99}
    host = XlsxBook(data)
    assert [read(host, "Home", row) for row in (2, 1)] == [20, 8]
    assert [warning.where for warning in host.warnings] == ["Home!A2"]
    host.apply([SetCell("Data", 9, 9, 1)])
    assert saved_column(host.data, "Home") == {1: "", 2: ""}
    hide_from_gmtools(monkeypatch)
    assert read(data, "Home", 1) == 8


def stand_in(monkeypatch, folder, script):
    (program := folder / "soffice").write_text(f"#!/bin/sh\n{script}\n", encoding="utf-8")
    program.chmod(0o755)
    monkeypatch.setattr(programs, "find_in_libreoffice", lambda name: program)


@posix
@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("exit 1", "gave no result"),
        ('mkdir "$7"; echo rubbish > "$7/book.xlsx"', "gave no result"),
        ("sleep 600", "did not finish in 1 seconds"),
    ],
)
def test_a_libreoffice_that_fails_stops_the_reading(script, said, monkeypatch, tmp_path):
    stand_in(monkeypatch, tmp_path, script)
    monkeypatch.setattr(office, "PATIENCE", 1 if "sleep" in script else 60)
    with pytest.raises(InputError, match=f"Home!A1: .*{said}. Open the workbook"):
        XlsxBook(workbook("=ROMAN(Data!A2)")).read("Home").value(1, 1)


@posix
def test_libreoffice_gets_no_macros_no_links_and_its_own_profile(game_xlsm, monkeypatch, tmp_path):
    profile = '"$(dirname "$8")/profile/user/registrymodifications.xcu"'
    stand_in(monkeypatch, tmp_path, f'cp "$8" {profile} "{tmp_path}"; echo "$1" > "{tmp_path}/env"')
    formulas = '<c r="Y1"><f>ROMAN(4)</f></c><c r="Z1"><f>_xlfn.WEBSERVICE(A1)</f></c></row>'
    data = changed(game_xlsm.read_bytes(), HOME, "(?s)^(.*?)</row>", rf"\1{formulas}")
    assert read(data, "Start", 1, 25) == STOPS
    given = strict.parts((tmp_path / "book.xlsx").read_bytes())
    assert strict.parts(data)["xl/vbaProject.bin"] and not given["xl/vbaProject.bin"]
    assert b"ROMAN" in given[HOME] and b"WEBSERVICE" not in given[HOME]
    assert "DisableMacrosExecution" in (tmp_path / "registrymodifications.xcu").read_text("utf-8")
    assert (tmp_path / "env").read_text("utf-8").startswith("-env:UserInstallation=file:")


@pytest.mark.parametrize(
    "place",
    ["LibreOffice/program/soffice.com", "Applications/LibreOffice.app/Contents/MacOS/soffice"],
)
def test_it_is_found_where_windows_and_macos_keep_it(place, monkeypatch, tmp_path):
    if Path("/Applications/LibreOffice.app").exists():
        pytest.skip("this Mac has its own")
    for name in ("PROGRAMFILES", "PROGRAMFILES(X86)", "HOME", "USERPROFILE", "PATH"):
        monkeypatch.setenv(name, str(tmp_path))
    assert programs.find_in_libreoffice("soffice") is None
    (program := tmp_path / place).parent.mkdir(parents=True)
    program.touch()
    assert programs.find_in_libreoffice("soffice") == program
