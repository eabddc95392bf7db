"""Every rule in the manual has a case, and every value on Rules is named there."""

import re
from collections import Counter
from pathlib import Path

from gmtools.core.rule_values import RULE_VALUES
from tests.support.cases import load_cases, rules_of

TESTS = Path(__file__).parent
PAGES = sorted((TESTS.parent / "docs" / "rules").glob("*.md"))
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
RULES = Counter(re.findall(r"(?m)^\| ([A-Z]{2}-\d+) \|", MANUAL))
WITH_A_CASE = {rule for case in load_cases() for rule in rules_of(case)}


def test_every_rule_has_a_case_or_a_file_of_tests():
    """A rule such as undo, which no one turn can show, has a file that begins with its id."""
    starts = (path.read_text(encoding="utf-8")[3:8] for path in TESTS.rglob("test_*.py"))
    assert RULES and sorted(RULES.keys() - WITH_A_CASE - set(starts)) == []


def test_every_rule_that_a_case_or_a_value_cites_has_one_row_in_the_manual():
    cited = WITH_A_CASE | {value.rule for value in RULE_VALUES}
    assert sorted(rule for rule in cited | RULES.keys() if RULES[rule] != 1) == []


def test_every_value_on_the_rules_sheet_is_named_in_the_manual():
    text = " ".join(MANUAL.split())
    assert [value.name for value in RULE_VALUES if value.name not in text] == []
