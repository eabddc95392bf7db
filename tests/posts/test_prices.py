"""A price that a player writes is held against what the rules charge that very nation."""

import pytest

import gmtools
from gmtools.posts.pasted_text import Paste, PostParser
from gmtools.workbook.gamebook import GameBook
from tests.support.books import small_game, table, type_in

BOMBED = "mapgame", {"Nations": [{"Nation": "Andes", "Treasury": 900, "Bombed Upgrades": 2}]}
PLAIN = "iotcw", {"IP": [{"Nation": "Andes", "Bonus": 9}]}
TWO_FOR_ONE = {
    **PLAIN[1],
    "Upgrades": [{"Upgrade": "Levy", "Unit": "Army", "Effects": "units per purchase 2"}],
}
LEVY = "iotcw", {**TWO_FOR_ONE, "Nations": [{"Nation": "Andes", "Upgrades": "Levy"}]}
LEVY_DUE = (
    "iotcw",
    {
        **TWO_FOR_ONE,
        "Pending": [{"Due": 5, "Nation": "Andes", "Kind": "Upgrade", "Subject": "Levy"}],
    },
)


def book_with(setting, orders, nation="Andes"):
    book = small_game(setting[1], setting[0]).in_memory()
    type_in(book, "Orders", [{"Nation": nation, "Order": order} for order in orders])
    return book


def questions_in_a_post(setting, orders, nation="Andes"):
    parser = PostParser(GameBook(book_with(setting, [])).game)
    (post,) = parser.read([Paste("\n".join(orders), nation)])
    return [item.question for item in post.items if item.question]


@pytest.mark.parametrize(
    ("setting", "paid"),
    [
        (BOMBED, {"upgrade economy (15₪)": "15₪"}),
        (BOMBED, {"upgrade economy 3 times (60₪)": "60₪"}),
        (BOMBED, {"upgrade economy twice (30₪)": "30₪", "upgrade economy (30₪)": "30₪"}),
        (BOMBED, {"spend 15 on economy": "15₪"}),
        (BOMBED, {"spend 44 on economy": "30₪ for 2", "upgrade economy (30₪)": "30₪"}),
        (BOMBED, {"spend 60 on economy": "60₪ for 3"}),
        (LEVY, {"build 4 armies (2 IP)": "2 IP"}),
        (LEVY_DUE, {"build 3 armies (2 IP)": "2 IP"}),
    ],
)
def test_the_right_price_is_accepted_and_paid(setting, paid):
    assert questions_in_a_post(setting, paid) == []
    book = book_with(setting, paid)
    for stage in ("economy", "battles", "expansion"):  # The price has moved by the second.
        gmtools.resolve(book, until=stage)
    for row, price in zip(table(book, "Orders"), paid.values(), strict=True):
        assert row["Status"] == "done" and row["Result"].startswith(f"Paid {price}")


@pytest.mark.parametrize(
    ("setting", "nation", "orders", "price"),
    [
        (BOMBED, "Andes", ["upgrade economy (30₪)"], "15₪"),
        (BOMBED, "Andes", ["upgrade economy twice", "upgrade economy (15₪)"], "30₪"),
        (BOMBED, "Brazil", ["upgrade economy (15₪)"], "30₪"),
        (BOMBED, "Brazil", ["₪60 - upgrade economy"], "30₪"),
        (LEVY, "Andes", ["build 4 armies (4 IP)"], "2 IP"),
        (PLAIN, "Andes", ["5 IP - 2 armies"], "2 IP"),
        (PLAIN, "Andes", ["2 armies and a frigate (1 IP)"], "3 IP"),
    ],
)
def test_another_price_is_asked_about(setting, nation, orders, price):
    (question,) = questions_in_a_post(setting, orders, nation)
    assert f"it comes to {price}." in question
    with pytest.raises(gmtools.InputError) as caught:
        gmtools.resolve(book_with(setting, orders, nation))
    found = [(problem.where, problem.message) for problem in caught.value.problems]
    assert found == [(f"Orders!C{len(orders) + 1}", question)]


def test_a_budget_under_the_cheap_price_is_refused_with_that_price():
    book = book_with(BOMBED, ["spend 14 on economy"])
    gmtools.resolve(book)
    assert table(book, "Orders")[0]["Result"] == "It takes 15₪, which is more than 14₪ (MG-03)."


def test_a_fault_in_a_cell_that_a_price_depends_on_is_named():
    fleet = {"Fleet": "Red Fleet", "Nation": "Andes", "Zone": "Atlantis", "Ships": "Frigate"}
    book = book_with(("iotcw", {"Fleets": [fleet]}), ["move Red Fleet to Cape Horn (1 IP)"])
    with pytest.raises(gmtools.InputError) as caught:
        gmtools.resolve(book)
    assert [problem.where for problem in caught.value.problems] == ["Fleets!C2"]
