"""stats.xlsx, and the writer of plain values behind it."""

import io
import re
import time

import openpyxl
import pytest

import gmtools
from gmtools.hosts.values_book import values_workbook
from gmtools.hosts.xlsx.book import XlsxBook
from tests.support import strict
from tests.support.books import cells, sample_file, table


@pytest.mark.slow
def test_the_demos_stats_have_every_sheet_under_a_name_that_excel_takes(tmp_path):
    book = sample_file(tmp_path / "demo.xlsx")
    gmtools.resolve(book)
    path = gmtools.publish(book).folder / "public" / "stats.xlsx"
    stats = openpyxl.load_workbook(path)
    titles = ["Standings", "By Turn", "Territories", "Fleets", "Diplomacy", "Battles"]
    assert stats.sheetnames == titles
    for sheet in stats:
        assert re.fullmatch(r"(?i)(?!history$|')[^\\/?*:\[\]]{1,31}(?<!')", sheet.title)
        assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", sheet.dimensions)
        assert all(cell.font.bold for cell in sheet[1])
    assert not list(strict.faults(path.read_bytes()))

    def owners(workbook):
        return {r["Territory"]: r["Owner"] for r in table(workbook, "Territories") if r["Owner"]}

    assert owners(path) == owners(book)
    standings = {row["Nation"]: {"Turn": 7, **row} for row in table(path, "Standings")}
    assert {row["Nation"]: row for row in table(path, "By Turn")} == standings


def test_any_text_stays_the_same_text():
    texts = ["=1+1", "+1", "@A1", "#N/A", "007", "TRUE", "1-2", "'a", " a ", "a\r\nb", "\x00\x1b"]
    texts += ["_x0041_", "<&>", "\uffff", "🌍", "https://example.org", "<r>a & b</r>"]
    data = values_workbook("\x00<", {"Names": [{"=Name": text} for text in texts]})
    assert [row[1] for row in cells(XlsxBook(data))["Names"].values()] == ["=Name", *texts]
    column = openpyxl.load_workbook(io.BytesIO(data))["Names"]["A"]
    assert {(cell.data_type, cell.hyperlink) for cell in column} == {("s", None)}


def test_text_is_cut_to_what_a_cell_holds_and_never_inside_a_letter():
    data = values_workbook("", {"Long": [{"Text": "🌍" * 20_000}]})
    assert cells(XlsxBook(data))["Long"][2] == {1: "🌍" * 16_383}


def test_zero_is_kept_and_a_column_of_blanks_is_left_out():
    rows = [{"A": 0, "B": "", "C": None}, {"A": -1.5, "B": None, "C": "x"}]
    assert cells(XlsxBook(values_workbook("", {"Some": rows, "None": []}))) == {
        "Some": {1: {1: "A", 2: "C"}, 2: {1: 0}, 3: {1: -1.5, 2: "x"}},
        "None": {},
    }


def test_the_file_does_not_tell_when_it_was_made(monkeypatch):
    first = values_workbook("Game", {"Sheet": [{"A": 1}]})
    monkeypatch.setattr(time, "time", lambda: 2e9)
    assert values_workbook("Game", {"Sheet": [{"A": 1}]}) == first
    properties = openpyxl.load_workbook(io.BytesIO(first)).properties
    assert (properties.created.year, properties.modified.year) == (2000, 2000)
