"""TN-10, OR-15: twin games that differ only in what is hidden publish the same bytes."""

import pytest

import gmtools
from gmtools.actions.turn_reports import TurnReports
from gmtools.core.publishing import Format
from gmtools.reports.dice_appendix import appendix
from gmtools.reports.template_engine import Edition, variables
from gmtools.reports.view import Reader, TurnView
from tests.reports.own_games import action, game, play, section, text
from tests.reports.turns import published

SECRET = {"Secret": "yes"}
OPEN = ("Andes", "research science"), ("Andes", "stir up Bahia"), ("Plata", "gamble")
RULES = {
    "Stats": [
        {"Stat": "Score", "Equals": "10 * [Spies] + [Territories]"},
        {"Stat": "Spies"},
        {"Stat": "Lead", "Equals": '2 * [Spies] - SUMOF("nations", [Each.Spies])'},
    ],
    "Actions": [
        action("Spy", "train spies", "add 2 to [Spies]", Cost="3", Chance="99", Takes="1"),
        action("Bribe", "bribe fate", Cost="[Doom] - 2", Needs="[Doom] > 3"),
    ],
    "Events": [
        {"Event": "Plot", "If": "[Stability] < 30", "Chance": "99", "Seen By": "Owner"},
        {"Event": "Tick", "For": "World", "Effects": "add [Clock] to [Clock]"},
    ],
    "Projects": [{"Project": "Bomb", "Nation": "Cuba", "Cost": "50", "Secret": "yes"}],
}
TWINS = {
    "hidden values": (
        {
            "Nations": [{"Nation": "Cuba", "Stability": 12}, {"Nation": "Andes", "Doom": 6}],
            "Territories": [{"Territory": "Havana", "Oil": 9}, {"Territory": "Peru", "Oil": 4}],
            "Pairs": [{"Nation": "Cuba", "Other": "Andes", "Stat": "Grudge", "Value": 3}],
            "Settings": {"Clock": 11},
        },
        (),
    ),
    "secret actions": (
        {},
        [
            ("Cuba", words, SECRET)
            for words in (
                *("train spies", "embargo Andes", "court Plata", "stir up Havana", "gamble"),
                *("proclaim Onward", "hold a parade", "invest 4 in Bomb", "research science"),
                "event: Windfall, Spies +3",
            )
        ]
        + [("GM", "give Cuba 5 Spies", SECRET)],
    ),
}


def received(book, folder):
    """Each published file, and all that a template, the history or a map could give each reader."""
    found = published(book, folder, formats=["markdown"])
    for turn in (5, None):
        past = TurnReports(book, turn, None, None).past
        for nation in (None, "Andes", "Brazil", "Plata"):
            edition = Edition(
                TurnView(past, Reader(nation)), Format.TEXT, True, appendix(past.record)
            )
            found[f"variables of {nation} in {turn}"] = repr(variables(edition))
    for name, frame in vars(gmtools.history(book, public=True)).items():
        found[f"history of {name}"] = name == "tables" or frame.to_csv()
    found["oil map"] = gmtools.draw_map(book, stat="Oil", nation="Andes", width=500).data
    return found


def played(given, orders):
    return play(play(game(RULES | given), *OPEN, *orders), *OPEN)


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return received(played({}, ()), tmp_path_factory.mktemp("plain"))


@pytest.mark.parametrize("secret", TWINS)
def test_only_the_gm_and_the_owner_see_a_difference(secret, plain, tmp_path):
    twin = received(played(*TWINS[secret]), tmp_path)
    assert {"public/chart-of-gold.png", "public/map-of-unrest.png", "public/index.html"} <= {*twin}
    differing = {name for name in plain | twin if plain.get(name) != twin.get(name)}
    own = {"private/Cuba.md", "private/Cuba.html"}
    assert {name for name in differing if not name.startswith("gm/")} == own
    assert "gm/gm-edition.html" in differing


def test_a_nation_still_sees_what_its_own_secrets_make_of_an_equals():
    stats = {"Stats": [{"Stat": "Lead", "Equals": '3 * [Tech] - SUMOF("nations", [Each.Tech])'}]}
    book = play(game(stats), *((n, "research science", SECRET) for n in ("Cuba", "Plata")))
    assert {"Tech 1 0", "Lead 2 0"} <= {*section(text(book, nation="Cuba"), "Your nation")}
    assert gmtools.history(book).nations.set_index("Nation").Lead["Cuba"] == 1
