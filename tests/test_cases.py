import pytest

from gmtools.workbook.making.book import make_workbook
from tests.support import cases
from tests.support.books import small_game

each_case = pytest.mark.parametrize(
    "case", cases.load_cases(), ids=lambda case: f"{case['rule']} {case['title']}"
)


def content_of(case):
    return small_game(case.get("given"), case.get("preset", "iotcw"))


@each_case
def test_pure_rules(case):
    cases.play(case, content_of(case).in_memory(), cases.resolve_by_rules)


@each_case
def test_stage_by_stage_with_the_rows_upside_down(case):
    """TN-01, TN-02."""
    book = content_of(case).in_memory()
    turned = {"Nations", "Territories", "IP", "Diplomacy", "Fleets", "Pending", "Forces", "Blocs"}
    for title in turned & set(book.sheets):
        header, *rows = book.sheets[title].values()
        book.sheets[title] = dict(enumerate([header, *reversed(rows)], 1))
    cases.play(case, book, cases.resolve_by_stages)


@each_case
def test_real_file(case, tmp_path):
    path = tmp_path / "game.xlsx"
    path.write_bytes(make_workbook(content_of(case), buttons=False))
    cases.play(case, path, cases.resolve_by_door)
