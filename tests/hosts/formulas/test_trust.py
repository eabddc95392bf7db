"""When a saved value is used. Each is planted here as 99, so that a recalculation would show."""

from datetime import datetime

import pytest

from gmtools.cells import AddSheet, Faulty, GrowTable, SetCell
from gmtools.hosts.xlsx.book import XlsxBook
from gmtools.problems import InputError
from tests.hosts.formulas import books
from tests.hosts.formulas.books import STOPS, changed, read, with_calculation
from tests.support import strict
from tests.support.calc import hide_from_gmtools

HOME = "xl/worksheets/sheet1.xml"
BEYOND = "=ROMAN(Data!A2)"
"""ironcalc is not trusted with it."""


@pytest.fixture(autouse=True)
def _no_libreoffice(monkeypatch):
    hide_from_gmtools(monkeypatch)


def workbook(*formulas, saved=datetime(2001, 1, 1)):
    def fill(book):
        home, data, _ = (book.add_worksheet(title) for title in ("Home", "Data", "Other"))
        for row, formula in enumerate(formulas):
            home.write_formula(row, 0, formula, None, 99)
        columns = [{"header": "Cost"}, {"header": "Size"}]
        data.add_table("A1:B3", {"name": "Prices", "columns": columns, "data": [[4, 1], [5, 2]]})
        book.define_name("Cost", "=Data!$A$2")
        book.define_name("Twice", "=Cost*2")
        book.define_name("Beside", "=Data!B1")
        book.define_name("Endless", "=Endless+1")
        book.set_properties({"created": saved})

    return books.written(fill)


def by_excel(*formulas, **options):
    return books.marked_as_excels(workbook(*formulas, **options))


def after(data, *writes):
    for edits in writes:
        (host := XlsxBook(data)).apply(edits)
        data = host.data
    return data


def write(sheet, row, column, value=6):
    return [SetCell(sheet, row, column, value)]


@pytest.mark.parametrize(
    ("formula", "touching", "apart"),
    [
        ("=Data!A2", ("Data", 2, 1), ("Data", 3, 1)),
        ("=SUM(data!$A:$A)", ("Data", 900, 1), ("Data", 2, 2)),
        ("=SUM(Data!2:3)", ("Data", 3, 70), ("Data", 4, 1)),
        ("=SUM(Data!C5:BZ900)", ("Data", 900, 78), ("Data", 901, 78)),
        ("=Twice", ("Data", 2, 1), ("Data", 3, 1)),
        ("=A2", ("Data", 2, 2), ("Data", 3, 2)),
        ("=SUM(Prices[Size])", ("Data", 3, 2), ("Data", 3, 1)),
        ("=SUM(Prices)", ("Data", 3, 2), ("Data", 4, 1)),
        ("=SUM(Data:Other!C1)", ("Other", 1, 3), ("Home", 1, 3)),
        ("=OFFSET(Data!A1,5,5)", ("Data", 6, 6), ("Other", 6, 6)),
        ("=SUM(Data!A2:INDEX(Data!F1:F9,9))", ("Data", 5, 3), ("Other", 5, 3)),
        ('=SUMIF(Data!A2:A3,">0",Other!A1)', ("Other", 2, 1), ("Home", 2, 5)),
        ('=INDIRECT("Data!A"&1+1)', ("Data", 2, 1), ("Other", 2, 1)),
        ("=LOOKUP(2,1/(Data!A2:A3>0),Data!B2:B3)", ("Data", 3, 2), ("Data", 4, 2)),
        ("=LET(_xlpm.n,Data!A2,_xlpm.n*2)", ("Data", 2, 1), ("Data", 3, 1)),
        ('=LEN("Other!A1")+Data!A2', ("Data", 2, 1), ("Other", 1, 1)),
        ("=Data!A2+RANDBETWEEN(1,6)", ("Data", 2, 1), ("Other", 1, 1)),
        ("=Data!A2+[1]Other!A1", ("Data", 2, 1), ("Other", 1, 1)),
    ],
)
def test_a_saved_value_lasts_until_a_cell_that_it_reads_is_written(formula, touching, apart):
    data = after(by_excel(formula, "=Beside"), write(*apart), write(*apart, 7))
    assert read(data, "Home", 1) == 99
    data = after(data, write(*touching), write(*apart, 8))
    assert read(data, "Home", 1) != 99
    assert books.saved_column(data, "Home")[1] == ""


@pytest.mark.parametrize(
    "formula",
    [
        "=INDIRECT(Data!C1)",
        "=MyMacro()",
        "=Endless",
        "=1+",
        "=LET(_xlpm.r,Data!A1,OFFSET(_xlpm.r,1,1))",
    ],
)
def test_what_may_read_any_cell_lasts_until_any_is_written(formula):
    assert read(by_excel(formula), "Home", 1) == 99
    assert read(after(by_excel(formula), write("Other", 9, 9)), "Home", 1) == STOPS


def test_a_table_that_grows_and_a_new_sheet_count_as_changes():
    data = by_excel("=ROWS(Prices[Cost])", "=COLUMNS(Prices[])", "=SUM(New!A:A)")
    assert read(after(data, [GrowTable("Data", 1, 1, 5, {})]), "Home", 1) == 4
    wider = after(data, [GrowTable("Data", 1, 1, 3, {3: "More"}), *write("Data", 1, 3, "More")])
    assert [read(wider, "Home", row) for row in (1, 2)] == [99, 3]
    assert read(after(data, [AddSheet("New", {"One": 9}, hidden=False)]), "Home", 3) == 0


def test_a_calculated_column_counts_with_its_new_rows():
    def fill(book):
        book.add_worksheet("Home").write_formula("A1", "=SUM(Prices[Double])", None, 99)
        columns = [{"header": "Cost"}, {"header": "Double", "formula": "=Prices[@[Cost]]*2"}]
        book.add_worksheet("Data").add_table("A1:B2", {"name": "Prices", "columns": columns})

    edits = [GrowTable("Data", 1, 1, 3, {}), *write("Data", 2, 1, 4), *write("Data", 3, 1, 5)]
    assert read(after(books.marked_as_excels(books.written(fill)), edits), "Home", 1) == 18


def test_a_sheet_whose_formulas_are_not_reached_is_copied_byte_for_byte():
    for data in (by_excel(BEYOND), workbook(BEYOND)):
        twice = after(data, write("Data", 3, 1), write("Other", 1, 1))
        assert strict.parts(twice)[HOME] == strict.parts(data)[HOME]


def test_formulas_that_only_look_filled_down_each_read_their_own_cells():
    formulas = ('=Data!A2&"A2"&SUM({1,2})', '=Data!A3&"A2"&SUM({1,2})', '=Data!A4&"A4"&SUM({1,2})')
    assert [read(workbook(*formulas), "Home", row) for row in (1, 2, 3)] == ["4A23", "5A23", "A43"]


def test_a_shared_formula_reads_its_own_row():
    data = by_excel("=Data!A2*2", "=Data!A3*2")
    data = changed(data, HOME, r"<f>(Data!A2\*2)", r'<f t="shared" ref="A1:A2" si="0">\1')
    data = changed(data, HOME, r"<f>Data!A3\*2</f>", '<f t="shared" si="0"/>')
    data = after(data, write("Data", 3, 1))
    assert [read(data, "Home", row) for row in (1, 2)] == [99, 12]


@pytest.mark.parametrize(
    "settings",
    [
        'calcId="191029" fullCalcOnLoad="1"',
        'calcId="124519" fullCalcOnLoad="1"',
        'calcId="191029" calcCompleted="0"',
        'calcId="191029" calcMode="manual"',
        "",
    ],
)
def test_values_that_nothing_vouches_for_are_never_used(settings):
    data = with_calculation(workbook("=Data!A2", BEYOND), settings)
    for state in (data, after(data, write("Other", 1, 1))):
        assert [read(state, "Home", row) for row in (1, 2)] == [4, STOPS]


@pytest.mark.parametrize(
    ("settings", "step"),
    [('calcMode="manual"', "set calculation to automatic"), ("", "Recalculate Hard")],
)
def test_where_saving_is_not_enough_the_message_says_what_is(settings, step):
    grid = XlsxBook(with_calculation(workbook(BEYOND), settings)).read("Home")
    with pytest.raises(InputError, match=f"Home!A1: .* {step}"):
        grid.value(1, 1)


def test_a_change_behind_our_back_ends_the_trust_and_the_next_write_clears_the_values():
    data = after(by_excel(BEYOND), write("Other", 1, 1))
    data = changed(data, "xl/worksheets/sheet2.xml", "<v>4</v>", "<v>8</v>")
    assert read(data, "Home", 1) == STOPS
    assert books.saved_column(after(data, write("Other", 1, 1)), "Home") == {1: ""}


def test_the_date_is_good_for_the_day_on_which_it_was_saved():
    formulas = ("=TODAY()", "=A1+1", BEYOND)
    for saved, value in ((datetime.now().astimezone(), 99), (datetime(2001, 1, 1), STOPS)):
        stamp = f">{saved.isoformat()}</dcterms:modified>"
        data = changed(by_excel(*formulas), "docProps/core.xml", ">[^<]*</dcterms:modified>", stamp)
        assert [read(data, "Home", row) for row in (1, 2, 3)] == [value, value, 99]


def test_a_stale_formula_takes_the_saved_value_of_one_that_is_not():
    data = after(by_excel("=A2+Data!A3", BEYOND), write("Data", 3, 1))
    assert read(data, "Home", 1) == 99 + 6


def test_each_write_in_memory_is_seen_and_no_row_holds_a_stale_value():
    host = XlsxBook(by_excel("=Data!A2*2", '=IF(Data!A2>6,"","few")', BEYOND))
    for cost, remark in ((6, "few"), (7, ""), (4, "few")):
        host.apply(write("Data", 2, 1, cost))
        rows = host.read("Home").filled
        assert (rows[1], rows[2]) == ({1: cost * 2}, {1: remark})
        assert isinstance(rows[3][1], Faulty)


def test_a_running_total_may_be_long_and_a_circle_stops():
    chain = [f"=A{row + 1}+1" for row in range(1, 3000)]
    assert read(workbook(*chain, "=Data!A2"), "Home", 1) == 2999 + 4
    assert read(workbook("=IFERROR(A2,0)", "=A1+1"), "Home", 1) == STOPS


def test_xlookup_is_read_as_index_and_match():
    data = workbook("=XLOOKUP(5,Prices[Cost],Prices[Size])", "=XLOOKUP(6,Data!A:A,Data!B:B,-1)")
    assert [read(data, "Home", row) for row in (1, 2)] == [2, -1]


def test_a_formula_in_a_date_format_is_a_date():
    def fill(book):
        book.add_worksheet("Home").write("A1", "=1+2", book.add_format({"num_format": "d-mmm"}))

    assert "date" in XlsxBook(books.written(fill)).read("Home").value(1, 1).why
