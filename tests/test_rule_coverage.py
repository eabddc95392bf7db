"""Every rule has a case and a row in the manual, and every value on Rules is named there."""

import re
from pathlib import Path

import pytest

from gmtools.model.rule_values import RULE_VALUES
from tests.support.cases import load_cases, rules_of

MANUAL = Path(__file__).parent.parent / "docs" / "rules"
SPANS = {
    "TN": [(1, 13), (20, 20)],
    "CW": [(1, 6), (10, 16), (20, 22), (30, 36), (40, 50), (60, 80), (85, 88), (90, 93)],
    "MG": [(1, 6), (10, 14), (20, 24), (30, 35), (40, 44)],
    "RC": [(1, 12), (20, 30), (40, 47), (50, 53)],
}


def ids(book):
    return {f"{book}-{n:02}" for first, last in SPANS[book] for n in range(first, last + 1)}


@pytest.fixture(scope="module")
def manual():
    return "\n".join(page.read_text(encoding="utf-8") for page in sorted(MANUAL.glob("*.md")))


@pytest.fixture(scope="module")
def tested():
    """TN-20 is about undoing turns, which a case cannot do. See tests/actions."""
    return {"TN-20", *(rule for case in load_cases() for rule in rules_of(case))}


@pytest.mark.parametrize("book", SPANS)
def test_every_rule_has_a_case(book, tested):
    assert sorted(ids(book) - tested) == []


@pytest.mark.parametrize("book", SPANS)
def test_every_rule_has_a_row_in_the_manual(book, manual):
    rows = set(re.findall(rf"(?m)^\| ({book}-\d+) \|", manual))
    assert sorted(rows) == sorted(ids(book))


@pytest.mark.parametrize("book", SPANS)
def test_every_value_on_the_rules_sheet_is_named_in_the_manual(book, manual):
    text = " ".join(manual.split())
    assert [v.name for v in RULE_VALUES if v.rule.startswith(book) and v.name not in text] == []


def test_cases_and_values_cite_only_rules_that_exist(tested):
    known = set().union(*map(ids, SPANS))
    assert sorted((tested | {value.rule for value in RULE_VALUES}) - known) == []
