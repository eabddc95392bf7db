"""TN-10: an order that cannot be secret is never carried out under a mark of secrecy."""

import pytest

import gmtools
from tests.posts.desk import column, post, problems, retype, stops
from tests.support.books import type_in


@pytest.mark.parametrize(
    "text",
    [
        "SECRET: ally with Brazil",
        "ally with Brazil (secret)",
        "secretly ally with Brazil",
        "||ally with Brazil||",
        "Secret orders:\nally with Brazil",
    ],
)
def test_a_secret_alliance_in_a_post_is_asked_about_and_one_cell_answers(book, text):
    done = post(book, text)
    assert [question.where for question in done.questions] == stops(book) == ["Orders!D2"]
    retype(book, 2, "Secret", None)
    gmtools.resolve(book)
    assert "proposes an alliance" in gmtools.export(book)


@pytest.mark.parametrize(
    ("row", "cell"),
    [
        ({"Order": "SECRET: declare war on Brazil"}, "Orders!C2"),
        ({"Order": "SECRET: declare war on Brazil", "Secret": "no"}, "Orders!C2"),
        ({"Order": "declare war on Brazil", "Secret": "yes", "Ruling": "allow"}, "Orders!D2"),
        ({"Order": "build 1 army; declare war on Brazil", "Secret": "yes"}, "Orders!D2"),
    ],
)
def test_a_typed_one_stops_the_turn_at_its_mark_until_it_is_skipped(book, row, cell):
    type_in(book, "Orders", [{"Nation": "Andes", **row}])
    (problem,) = problems(book)
    assert (problem.where, "TN-10" in problem.message) == (cell, True)
    retype(book, 2, "Ruling", "skip")
    gmtools.resolve(book)
    assert column(book, "Status") == ["skipped"]


def test_between_stages_only_what_is_still_to_come_is_asked_about(book):
    post(book, "declare war on Brazil\nattack Peru with 1 army")
    gmtools.resolve(book, until="economy")
    retype(book, 2, "Secret", "yes")
    retype(book, 3, "Secret", "yes")
    assert stops(book) == ["Orders!D3"]


@pytest.mark.parametrize(
    ("row", "cell"),
    [
        ({"Order": "offer 1 IP to Peru", "Ruling": "+20 (secret)"}, "Orders!E2"),
        (
            {"Order": "offer 1 IP to Peru", "Ruling": "fail - a mole, don't tell anyone"},
            "Orders!E2",
        ),
        ({"Order": "event: Purge (GM only), satisfaction -10"}, "Orders!C2"),
    ],
)
def test_a_plea_for_secrecy_is_never_printed_with_what_it_was_to_hide(book, row, cell):
    type_in(book, "Orders", [{"Nation": "Andes", **row}])
    (problem,) = problems(book)
    assert problem.where == cell and "would be printed" in problem.message
