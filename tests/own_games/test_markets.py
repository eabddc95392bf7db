"""An invented game of grain, loans and elections, and a GM's first tries at its rules."""

import pytest

import gmtools
from tests.mechanics.own_rules.playing import game, play, problems
from tests.support.books import table

RULES = {
    "Settings": {"Money": "Pesos", "Turn": 1},
    "Stats": [
        {"Stat": "People", "Start": "1,000,000", "Becomes": "[People] * (1 + 2%)"},
        {"Stat": "Pesos", "Start": "100"},
        {"Stat": "Grain", "Start": "10"},
        {"Stat": "Tax Rate", "Start": "10%"},
        {"Stat": "Price", "Of": "World", "Start": "5", "Becomes": "[Price] + [Demand] / 10"},
        {"Stat": "Demand", "Of": "World", "Becomes": "0"},
        {"Stat": "Debt", "Of": "Pair", "Each Turn": "5% * [Debt]"},
    ],
    "Actions": [
        {"Action": "Buying", "Wording": "buy {amount} grain", "Cost": "[Amount] * [Price]"}
        | {"Success": "add [Amount] to [Grain] then add [Amount] to [Demand]"},
        {"Action": "Selling", "Wording": "sell {amount} grain", "Cost": "[Amount]"}
        | {"Paid In": "Grain", "Success": "add [Amount] * [Price] to [Pesos]"},
        {"Action": "Taxes", "Wording": "set taxes to {number}%"}
        | {"Success": "set [Tax Rate] to [Number]%"},
        {"Action": "Loan", "Wording": "lend {amount} pesos to {nation}", "Cost": "[Amount]"}
        | {"Success": "add [Amount] to [Target.Pesos] then add [Amount] to [Target.Their Debt]"},
    ],
    "Events": [
        {
            "Event": "Election",
            "If": "MOD([Turn], 2) = 0",
            "Effects": 'tell everyone "[Nation] votes."',
        }
    ],
}


def test_two_turns():
    book = game(**RULES)
    andes = ["set taxes to 25%", "spend the rest on grain"]
    play(book, Andes=andes, Brazil=["lend Plata 30 pesos", "lend 10 to Plata"])
    assert "Andes sets taxes to 25%" in gmtools.export(book)
    now = play(book, Andes=["sell all our grain"], Plata=["purchase 2 grain"])
    # 20 grain were bought at 5, so the price is 7, and 30 are sold at that.
    assert (now["Andes"]["Pesos"], now["Andes"]["Grain"]) == (210, 0)
    assert (now["Plata"]["Pesos"], now["Plata"]["People"]) == (126, 1_040_400)
    assert [(row["Nation"], row["Value"]) for row in table(book, "Pairs")] == [("Plata", 42)]
    update = gmtools.export(book)
    assert "Cuba votes." in update
    assert "Election in" not in update


def test_buying_is_never_taken_for_selling():
    book = game(**RULES | {"Actions": RULES["Actions"][1:2]})
    assert problems(book, Andes=["purchase 2 grain"])[0].where.startswith("Orders!")


@pytest.mark.parametrize(
    "given, advice",
    [
        ({"Events": [{"Event": "Poll", "When": "every 4 turns"}]}, "MOD([Turn], 4) = 0 under If"),
        (
            {
                "Stats": [
                    {"Stat": "Farms", "Of": "Territory"},
                    {"Stat": "Food", "Equals": 'SUMOF("territories", [Farms])'},
                ]
            },
            "Write, say, [Each.Farms].",
        ),
    ],
)
def test_a_first_try_is_told_what_to_write(given, advice):
    (problem,) = problems(game(**given))
    assert advice in problem.message


def test_a_lone_percentage_on_a_stat_of_no_known_size_is_doubted():
    book = game(Stats=[{"Stat": "Debt", "Of": "Pair", "Each Turn": "5%"}])
    assert any("Write 5% * [Debt]" in w.message for w in gmtools.check(book).warnings)
