"""GMs' kinds of formula after our own writes. Each agrees with LibreOffice, or stops.

What is expected comes from LibreOffice alone, on a workbook that was written with the new cells.
"""

from pathlib import Path

import pytest

from gmtools.cells import GrowTable, SetCell
from gmtools.hosts.xlsx.book import XlsxBook
from tests.hosts.formulas import books
from tests.hosts.formulas.books import STOPS, agrees, saved_column, through_calc, value_in
from tests.support import strict
from tests.support.calc import hide_from_gmtools

LINES = Path(__file__).with_name("usual.txt").read_text(encoding="utf-8").splitlines()
FORMULAS = {
    line.removeprefix("+ ").replace("Who", nation): line.startswith("+")
    for line in LINES
    if line and not line.startswith("#")
    for nation in ('"Andes"', "Nations!$A$3")
}
SHEETS = {
    "Nations": [
        ["Nation", "Armies", "Treasury", "Approval # 1", "Bloc", "Active"],
        ["Andes", 4, 120, 0.9, "West", True],
        ["Brazil", 2, 300, 0.85, "East", False],
        ["Côte Plata", 3, 210, 1, "West", True],
        ["Cuba", 0, 50, 0.4, None, True],
    ],
    "Land": [
        ["Territory", "Owner", "Worth", "Kind", "Notes", "As text"],
        ["Chile", "Andes", 3, "Land", "Port, copper", "3"],
        ["Bolivia", "Andes", 1, "Land", "tin", 3],
        ["Peru", "Brazil", 2, "Land", "oil, port", None],
        ["Bahia", "Brazil", 5, "Land", "OIL", 4],
        ["Uruguay", None, 2, "Land", None, None],
        ["Atlantic", None, 0, "Sea", None, None],
        ["Havana", "Cuba", 4, "Land", "sugar, port", None],
    ],
    "Settings": [["Turn", 5], ["Rate", 0.15]],
}
WRITES = [
    {("Nations", 2, 2): 7, ("Nations", 2, 3): 245, ("Nations", 2, 4): 0.6, ("Nations", 3, 4): 0.29},
    {("Land", 4, 2): "Andes", ("Land", 6, 2): "Brazil", ("Land", 3, 5): "tin, oil, port"},
    {("Nations", 6, 1): "Plata", ("Nations", 6, 2): 9, ("Nations", 6, 3): 75, ("Land", 8, 3): 6},
    {("Settings", 1, 2): 6, ("Nations", 2, 6): False, ("Land", 2, 6): "8", ("Land", 5, 5): None},
]
OWN = {
    "A1": "=Nations!B2*2",
    "A2": "=A1+Turn",
    "A3": "=A2*COUNTIF(Land!B:B,Nations!A2)",
    "A4": '=COUNTIF(Land!B2:B9,"<>Andes")',
    "A5": '=IF(Rate>1,"high","")',
    "A6": "=LOOKUP(2,1/(D1:D4<300),E1:E4)",
    "B1": "=SUM(D1:D4)",
}
NAMES = {
    "Turn": "=Settings!$B$1",
    "Rate": "=Settings!$B$2",
    "Doubled": "=Nations!$B$2*2",
    "Income": '=SUMIF(Owners,"Andes",Land!$C$2:$C$50)',
    "Owners": "=Land!$B$2:$B$50",
    "Growing": "=OFFSET(Nations!$B$1,1,0,COUNT(Nations!$B:$B),1)",
    "Local": "=Settings!$B$2",
    "Tried!Local": "=Nations!$C$2",
    "'Tom''s & Co'!Local": "=Nations!$B$2",
}


def workbook(writes=()):
    def fill(book):
        tried = book.add_worksheet("Tried")
        pages = {title: book.add_worksheet(title) for title in SHEETS}
        columns = [{"header": header} for header in SHEETS["Nations"][0]]
        upkeep = "=NationsTable[[#This Row],[Armies]]*3"
        columns.append({"header": "Upkeep"})
        last = 5 if writes else 4
        pages["Nations"].add_table(0, 0, last, 6, {"name": "NationsTable", "columns": columns})
        for row in range(1, 5):
            pages["Nations"].write_formula(row, 6, upkeep, None, "")
        for title, rows in SHEETS.items():
            cells = {(r, c): v for r, line in enumerate(rows, 1) for c, v in enumerate(line, 1)}
            cells |= {at[1:]: v for write in writes for at, v in write.items() if at[0] == title}
            for (row, column), value in cells.items():
                pages[title].write(row - 1, column - 1, value)
        pages["Land"].set_row(2, options={"hidden": True})
        own = book.add_worksheet("Own")
        own.write("B2", "Nations")
        for cell, values in {"D1": [0, 100, 200, 400], "E1": [1, 2, 3, 4]}.items():
            own.write_column(cell, values)
        own.write_column("G1", ["Owner", "Andes"])
        own.write_array_formula("I1:I4", "{=Nations!B2:B5*Turn}", None, "")
        for cell, formula in OWN.items():
            own.write_formula(cell, formula, None, "")
        book.add_worksheet("Tom's & Co").write_formula("A1", "=Nations!B2", None, "")
        for name, formula in NAMES.items():
            book.define_name(name, formula)
        for row, formula in enumerate(FORMULAS):
            tried.write_formula(row, 0, formula, None, "")

    return books.written(fill)


def after_our_writes(data):
    """Each write is by a new run of gmtools, which knows only what is in the file."""
    for write in WRITES:
        host = XlsxBook(data)
        growth = [GrowTable("Nations", 1, 1, 6, {})] if ("Nations", 6, 1) in write else []
        host.apply([*growth, *(SetCell(*at, value) for at, value in write.items())])
        data = host.data
    return data


@pytest.fixture(scope="module")
def made(libreoffice, tmp_path_factory):
    folder = tmp_path_factory.mktemp("usual")
    before, after = through_calc(libreoffice, folder, workbook(), workbook(WRITES))
    return {
        "old": saved_column(before, "Tried"),
        "new": saved_column(after, "Tried"),
        "Calc": before,
        "Excel's mark": books.marked_as_excels(before),
        "no values": workbook(),
        "zeros": books.changed(workbook(), "xl/worksheets/sheet1.xml", "<v></v>", "<v>0</v>"),
    }


def stops(data, expected):
    """The formulas that stop. All the others must agree."""
    grid = XlsxBook(data).read("Tried")
    pairs = {f: (value_in(grid, "Tried", n), expected[n]) for n, f in enumerate(FORMULAS, 1)}
    assert {f: pair for f, pair in pairs.items() if pair[0] != STOPS and not agrees(*pair)} == {}
    stopped = {formula for formula, (ours, _) in pairs.items() if ours == STOPS}
    print(f"Of {len(FORMULAS)} formulas, {len(stopped)} stop.")
    return stopped


SAVERS = ["Excel's mark", "Calc", "no values", "zeros"]


@pytest.mark.slow
def test_the_writes_change_most_of_the_formulas(made):
    moved = [row for row, value in made["new"].items() if not agrees(value, made["old"][row])]
    assert len(FORMULAS) > 230 and len(moved) > 0.7 * len(FORMULAS)


@pytest.mark.parametrize("saver", SAVERS[:2])
def test_saved_values_are_read_without_libreoffice(made, saver, monkeypatch):
    hide_from_gmtools(monkeypatch)
    assert not stops(made[saver], made["old"])


@pytest.mark.parametrize("saver", SAVERS)
def test_without_libreoffice_each_agrees_or_stops(made, saver, monkeypatch):
    hide_from_gmtools(monkeypatch)
    stopped = stops(after_our_writes(made[saver]), made["new"])
    assert {formula for formula in stopped if FORMULAS[formula]} == set()
    if saver in SAVERS[:2]:
        assert not stopped.intersection(list(FORMULAS)[-6:])


@pytest.mark.parametrize("saver", SAVERS[:3])
@pytest.mark.sweep(3)
def test_with_libreoffice_each_agrees(made, saver):
    assert not stops(after_our_writes(made[saver]), made["new"])


def test_calc_shows_the_new_values_on_opening(made, libreoffice, tmp_path):
    written = [after_our_writes(made[saver]) for saver in SAVERS[:2]]
    assert strict.faults(written[0]) <= strict.faults(made[SAVERS[0]])
    for opened in through_calc(libreoffice, tmp_path, *written):
        shown = saved_column(opened, "Tried")
        assert [f for n, f in enumerate(FORMULAS, 1) if not agrees(shown[n], made["new"][n])] == []
