"""The patcher on small workbooks that each hold one trap."""

import io
import re

import openpyxl
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from gmtools.cells import AddSheet, GrowTable, SetCell
from gmtools.hosts import cell_rules
from gmtools.hosts.xlsx.book import XlsxBook
from gmtools.problems import InputError, Problem
from tests.support import strict

SHEET = "xl/worksheets/sheet1.xml"
GROW = [GrowTable("S", 1, 1, 6, {}), SetCell("S", 6, 1, "new")]


def workbook(extra=lambda book, sheet: None, **table):
    """A table over A1:B4 of the sheet S."""
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        sheet = book.add_worksheet("S")
        options = {"columns": [{"header": "Name"}, {"header": "Count"}], **table}
        sheet.add_table("A1:B4", {"data": [["a", 1], ["b", 2]], **options})
        extra(book, sheet)
    return buffer.getvalue()


def rewritten(data, change):
    parts = strict.parts(data)
    return strict.packed({**parts, SHEET: change(parts[SHEET].decode())})


def after(data, edits):
    host = XlsxBook(data)
    host.apply(edits)
    assert not strict.faults(host.data)
    return openpyxl.load_workbook(io.BytesIO(host.data))["S"]


def prefixed(text):
    return re.sub(r"<(/?)(?=[a-z])", r"<\1x:", text).replace('xmlns="', 'xmlns:x="')


DIALECTS = {
    "plain": lambda text: text,
    "prefixed": prefixed,
    "unnumbered": lambda text: re.sub(r'(<row|<c) r="\w+"', r"\1", text),
    "half numbered": lambda text: text.replace('<row r="2"', "<row"),
    "indented": lambda text: text.replace("><row", ">\n  <row").replace("><c ", ">\n   <c "),
    "utf-16": lambda text: text.replace("UTF-8", "UTF-16").encode("utf-16"),
    "odd dimension": lambda text: text.replace('dimension ref="A1:B4"', 'dimension ref="1:4"'),
}
VALUES = st.none() | st.booleans() | st.integers(-(10**9), 10**9) | st.floats(-1e9, 1e9)
TEXTS = st.text(min_size=1) | st.sampled_from(["_x000D_", "_x005F_x0041_", "\r\n", "]]>", " "])


@pytest.mark.parametrize("dialect", DIALECTS)
@settings(max_examples=15, derandomize=True, deadline=None, database=None)
@given(st.dictionaries(st.tuples(st.integers(2, 7), st.integers(1, 4)), VALUES | TEXTS))
def test_cells_read_back_as_set(dialect, cells):
    host = XlsxBook(rewritten(workbook(), DIALECTS[dialect]))
    host.apply([SetCell("S", *at, value) for at, value in cells.items()])
    old = {(1, 1): "Name", (1, 2): "Count", (2, 1): "a", (2, 2): 1, (3, 1): "b", (3, 2): 2}
    rows = host.read("S").filled.items()
    found = {(row, column): value for row, line in rows for column, value in line.items()}
    assert found == {at: value for at, value in (old | cells).items() if value is not None}
    assert not strict.faults(host.data)


def test_a_long_sheet_reads_whole_and_in_part():
    host = XlsxBook(workbook(lambda _, sheet: sheet.write_column(4, 0, range(5, 5001))))
    assert sorted(host.read("S").filled) == [1, 2, 3, *range(5, 5001)]
    assert host.read("S", 1999, 4002).filled == {n: {1: n} for n in range(1999, 4003)}
    assert host.last_row("S") == 5000


def test_a_growing_table_takes_its_formulas_dropdowns_and_colours_along():
    def extra(book, sheet):
        sheet.data_validation("A2:A4", {"validate": "list", "source": ["a", "b"]})
        sheet.conditional_format("B2:B4", {"type": "data_bar"})

    columns = [{"header": "Name"}, {"header": "Size", "formula": '=LEN(A2)+$D$1+LEN("B2")'}]
    sheet = after(workbook(extra, columns=columns), GROW)
    assert sheet.tables["Table1"].ref == "A1:B6"
    assert sheet["B6"].value == '=LEN(A6)+$D$1+LEN("B2")'
    assert str(sheet.data_validations.dataValidation[0].sqref) == "A2:A6"
    assert [str(rule.sqref) for rule in sheet.conditional_formatting] == ["B2:B6"]


@pytest.mark.parametrize(
    ("extra", "edits", "where", "message"),
    [
        (lambda s: s.write("B2", "=1+1"), [SetCell("S", 2, 2, 5)], "B2", cell_rules.FORMULA),
        (lambda s: s.merge_range("D9:E9", ""), [SetCell("S", 9, 5, 5)], "E9", cell_rules.MERGED),
        (lambda s: s.merge_range("D1:D9", ""), [SetCell("S", 1, 4, 5)], "D1", cell_rules.MERGED),
        (
            lambda s: s.write_dynamic_array_formula("D1:D9", "=SEQUENCE(9)"),
            [SetCell("S", 9, 4, 5)],
            "D9",
            cell_rules.SPILL,
        ),
        (lambda s: s.merge_range("B5:C5", "note"), GROW, "B5", cell_rules.UNFIT_FOR_A_TABLE),
        (
            lambda s: s.write_array_formula("B5:B6", "{=ROW(1:2)}"),
            GROW,
            "B5",
            cell_rules.UNFIT_FOR_A_TABLE,
        ),
        (lambda s: s.add_table("B6:C8"), GROW, "B6", cell_rules.CROWDED),
    ],
)
def test_what_is_in_the_way_is_named(extra, edits, where, message):
    host = XlsxBook(data := workbook(lambda _, sheet: extra(sheet)))
    with pytest.raises(InputError) as caught:
        host.apply(edits)
    assert caught.value.problems == (Problem(f"S!{where}", message),)
    assert host.data == data


def test_a_tick_that_calc_saved_as_a_formula_may_be_changed():
    data = workbook(lambda _, sheet: sheet.write_formula("B2", "=TRUE()", None, True))
    assert after(data, [SetCell("S", 2, 2, False)])["B2"].value is False


def test_a_sparkline_in_a_growing_table_stays_in_its_one_cell():
    def extra(_, sheet):
        sheet.add_table("D1:D2")
        sheet.add_sparkline("D2", {"range": "S!B2:B3"})

    host = XlsxBook(workbook(extra))
    host.apply([GrowTable("S", 1, 4, 5, {})])
    assert b"<xm:sqref>D2</xm:sqref>" in strict.parts(host.data)[SHEET]


def test_a_totals_row_stops_new_rows_and_allows_a_new_column():
    columns = [{"header": "Name"}, {"header": "Count", "total_function": "sum"}]
    data = workbook(total_row=True, columns=columns)
    row = [GrowTable("S", 1, 1, 4, {}), SetCell("S", 4, 2, 1)]
    assert XlsxBook(data).obstacles(row) == [Problem("S!A4", cell_rules.TOTALS)]
    column = [GrowTable("S", 1, 1, 3, {3: "More"}), SetCell("S", 1, 3, "More")]
    assert after(data, column).tables["Table1"].ref == "A1:C4"


def test_a_new_sheet_does_not_take_a_chart_sheets_name():
    def extra(book, _):
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": "=S!$B$2:$B$3"})
        book.add_chartsheet("update").set_chart(chart)

    with pytest.raises(InputError, match="Rename yours"):
        XlsxBook(workbook(extra)).apply([AddSheet("Update", {"Line": 9}, hidden=False)])


def test_a_list_of_edits_may_grow_between_asking_and_applying():
    host, edits = XlsxBook(workbook()), [SetCell("S", 2, 2, 7)]
    assert not host.obstacles(edits)
    edits.append(SetCell("S", 3, 2, 8))
    host.apply(edits)
    assert host.read("S").value(3, 2) == 8


def test_the_check_for_faults_finds_some():
    swapped = rewritten(workbook(), lambda text: text.replace('r="B2"', 'r="A2"'))
    renamed = rewritten(workbook(), lambda text: text.replace("<v>0</v>", "<v>2</v>"))
    assert strict.faults(swapped) == {f"{SHEET}: cell (2, 1) is out of place"}
    assert strict.faults(renamed) == {"Table1 does not match its headers"}
