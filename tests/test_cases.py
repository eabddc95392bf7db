import pytest

from gmtools.reports.template_engine import NAMES
from gmtools.workbook.new_book.book import make_workbook
from tests.support import cases
from tests.support.books import small_game

CASES = cases.load_cases()


def name_of(case):
    return f"{case['rule']} {case['title']}"


each_case = pytest.mark.parametrize("case", CASES, ids=name_of)


def content_of(case):
    return small_game(case.get("given"), case.get("preset", "iotcw"))


@pytest.mark.parametrize(
    "case", [c for c in CASES if any("twin" in step for step in cases.steps_of(c))], ids=name_of
)
@pytest.mark.slow
def test_others_get_the_same_without_the_secret(case, tmp_path):
    """TN-10."""
    template = tmp_path / "all.j2"
    template.write_text("\n".join(f"{{{{ {name} }}}}" for name in NAMES), "utf-8")
    cases.compare_with_twin(case, template)


@each_case
@pytest.mark.slow
@pytest.mark.sweep(5)
def test_pure_rules_stage_by_stage_with_the_rows_upside_down(case):
    """TN-01, TN-02."""
    book = content_of(case).in_memory()
    turned = {"Nations", "Territories", "IP", "Diplomacy", "Fleets", "Pending", "Forces", "Blocs"}
    if "problems" not in str(case):  # Those name their cells.
        turned |= {"Stats", "Actions", "Events", "Modifiers", "Votes", "Projects", "Pairs"}
    for title in turned & set(book.sheets):
        header, *rows = book.sheets[title].values()
        book.sheets[title] = dict(enumerate([header, *reversed(rows)], 1))
    cases.play(case, book, cases.resolve_by_stages)


@each_case
def test_through_resolve(case, tmp_path):
    """In a real file for every 40th case, since that is slow, and for any that needs a backup."""
    book, needs_a_backup = tmp_path / "game.xlsx", "hours_later" in str(case)
    if needs_a_backup or CASES.index(case) % 40 == 0:
        book.write_bytes(make_workbook(content_of(case), buttons=False))
    else:
        book = content_of(case).in_memory()
    cases.play(case, book, cases.resolve_by_door)
