"""Which rows of which table are taken for the nations, in sheets as GMs lay them out."""

import pytest

from gmtools.workbook.adoption.plan import Planner
from gmtools.workbook.memory_book import MemoryBook
from gmtools.workbook.sheets.world import Nations
from gmtools.workbook.table_view import open_view
from tests.support.layouts import LAND, NATIONS, turned

HEAD, ANDES, BRAZIL, PLATA = NATIONS
ACROSS = turned(NATIONS)
FIGURES = [9, None, 11, 630]


def beside(left, right):
    return [
        [*(left[n] if n < len(left) else [None] * 6), None, *row] for n, row in enumerate(right)
    ]


def planned(sheets):
    cells = {
        title: {n: {c: v for c, v in enumerate(row, 1) if v} for n, row in enumerate(rows, 1)}
        for title, rows in sheets.items()
    }
    planner = Planner(book := MemoryBook(cells), list(sheets), "Game", None)
    return book, planner, planner.plan({}, ())


SHEETS = {
    "an empty column within": [[*row[:2], None, *row[2:]] for row in NATIONS],
    "empty rows within": [HEAD, [], ANDES, [], BRAZIL, [], PLATA],
    "across, with sections": [*ACROSS[:2], [], ["MILITARY"], *ACROSS[2:]],
    "across, with a total": turned([*NATIONS, ["Sum of all", None, *FIGURES]]),
    "across, under blocs": [[None, "WEST", None, "EAST"], *ACROSS],
    "across, under a title": turned([["Turn 6", *HEAD[1:]], *NATIONS[1:]]),
    "land straight below": [*NATIONS, *LAND],
    "land above": [*LAND, [], ["Nations"], [], *NATIONS],
    "notes below": [*NATIONS, [], ["Remember to post on Friday"], ["Ask bo"]],
    "news below": [*NATIONS, [], ["Date", "Headline"], ["May", "War"]],
    "settings below": [*NATIONS, [], ["Turn", 6], ["DEFCON", 3]],
    "notes beside": beside(NATIONS, [["Notes"], ["a"], ["b"], ["c"], ["d"]]),
    "a header for each section": [["WEST"], HEAD, ANDES, BRAZIL, [], ["EAST"], HEAD, PLATA],
    "a section for each": [HEAD, ["NATO"], ANDES, ["Warsaw Pact"], BRAZIL, ["Neither"], PLATA],
    "a total on top": [HEAD, ["Everybody", None, *FIGURES], ANDES, BRAZIL, PLATA],
    "a subtotal": [HEAD, ANDES, BRAZIL, ["The two", None, 6, None, 8, 420], ["Others"], PLATA],
    "units under the headers": [HEAD, [None, None, "(divisions)", "%"], ANDES, BRAZIL, PLATA],
    "dashes under the headers": [HEAD, [None, None, None, None, "-", "-"], ANDES, BRAZIL, PLATA],
    "a waiting list": [*([b, a, *c] for a, b, *c in NATIONS), ["Waiting list:"], ["di"]],
}


@pytest.mark.parametrize("name", SHEETS)
def test_the_nations_are_found_and_nothing_else(name):
    book, _, plan = planned({"Sheet1": SHEETS[name]})
    found = plan.matches[Nations]
    labels = {column: found.label(column) for column in found.positions}
    view, _ = open_view(book, "Sheet1", Nations, found.view.layout, labels)
    assert [name for _, name in view.names()] == ["Andes", "Brazil", "Plata"]
    assert {column.name for column in found.positions} >= {"Player", "Armies"}


def test_a_nation_whose_one_figure_is_the_sum_of_two_others_is_no_total():
    rows = [HEAD[:3], ["USA", "al", 2], ["USSR", "bo", 3], ["China", None, 5]]
    assert len(planned({"Sheet1": rows})[2].matches[Nations].rows) == 3


def test_provinces_with_a_type_and_an_owner_are_no_forces():
    plan = planned({"Sheet1": [row[:3] for row in LAND]})[2]
    assert [sheet.title for sheet in plan.matches] == ["Territories"]


def test_of_a_tab_for_each_turn_only_the_latest_is_taken():
    _, _, plan = planned({f"Turn {turn}": NATIONS for turn in (9, 10, 8)})
    assert {found.title for found in plan.matches.values()} == {"Turn 10"}
    assert plan.content.settings["Turn"] == 10


@pytest.mark.parametrize(
    ("rows", "where"),
    [
        (beside(NATIONS[:3], [HEAD, PLATA]), "Sheet1!H1"),
        ([*NATIONS[:3], [], ["Country", "Army"], ["Plata", 3]], "Sheet1!A5"),
    ],
)
def test_a_second_table_of_nations_is_not_passed_over_in_silence(rows, where):
    _, planner, plan = planned({"Sheet1": rows})
    assert [hint.where for hint in planner.hints(plan)] == [where]
