"""Only the sheets that a formula can reach are calculated, and its value is still current."""

import io

import pytest
import xlsxwriter

from gmtools.cells import SetCell
from gmtools.hosts.xlsx.book import XlsxBook
from gmtools.hosts.xlsx.package import Package
from gmtools.hosts.xlsx.reach import reachable
from gmtools.hosts.xlsx.rewording import reworded
from gmtools.hosts.xlsx.structure import Structure

FAR = "Tom's & Co"
ALL = {"Home", "Near", FAR, "Heavy"}


def workbook(formula):
    with xlsxwriter.Workbook(data := io.BytesIO(), {"in_memory": True}) as book:
        book.add_worksheet("Home").write("A1", formula)
        book.add_worksheet("Near").write("A1", "='Tom''s & Co'!A2")
        table = {"name": "Prices", "columns": [{"header": "Cost"}], "data": [[1]]}
        book.add_worksheet(FAR).add_table("A1:A2", table)
        book.add_worksheet("Heavy").write("A1", "=Near!A1")
        book.define_name("Rate", "=Near!$A$1")
    return data.getvalue()


@pytest.mark.parametrize(
    ("formula", "sheets"),
    [
        ("=SUM(B1:B9)+5", {"Home"}),
        ("=Near!A1", {"Home", "Near", FAR}),
        ("=SUM(Prices[Cost])", {"Home", FAR}),
        ("=IFERROR(INDEX(Prices[],1,1),0)", {"Home", FAR}),
        ('=IFERROR(SUM(prices)*(LEN("Prices")<7),0)', {"Home", FAR}),
        ("=Rate", {"Home", "Near", FAR}),
        ('=INDIRECT("Ne"&"ar!A1")', ALL),
    ],
)
def test_a_value_is_current_through_any_kind_of_reference(formula, sheets):
    host = XlsxBook(workbook(formula))
    host.apply([SetCell(FAR, 2, 1, 5)])
    assert reachable(Structure(Package(host.data)), "Home") == sheets
    assert host.read("Home").value(1, 1) == 5


def test_a_run_of_sheets_reaches_those_between():
    assert reachable(Structure(Package(workbook("=SUM(Near:Heavy!A1)"))), "Home") == ALL


def test_an_error_that_excel_may_not_share_says_how_to_get_past_it():
    found = XlsxBook(workbook('="five"+1')).read("Home").value(1, 1)
    assert "#VALUE!" in found.why and "save the workbook there" in found.why


def test_the_calculator_is_spared_conditional_formats():
    rule = (
        b'<conditionalFormatting sqref="A:A"><cfRule type="uniqueValues"/></conditionalFormatting>'
    )
    assert reworded(b"<sheetData/>" + rule + b"<drawing/>" + rule, []) == b"<sheetData/><drawing/>"
