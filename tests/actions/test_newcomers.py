"""A player who joins or takes over: the catch-up, and the fair start that the GM is shown."""

import pytest
from typer.testing import CliRunner

import gmtools
from gmtools.actions.turn_reports import TurnReports
from gmtools.cli import app
from gmtools.reports.catch_up import MOST_OF_THE_NATION
from tests.reports.turns import published
from tests.support.books import sample_file, table, type_in
from tests.support.campaigns import begun, play, value
from tests.support.games import game_file, order_rows

PLAYERS = [
    {"Nation": name, "Player": name.lower()} for name in ("Andes", "Brazil", "Plata", "Cuba")
]
NEWLAND = {"Nation": "Newland", "Player": "zed", "Claims": "Uruguay"}


def catch_up(book, nation, **options):
    text = gmtools.export(book, nation=nation, catch_up=True, format="text", **options)
    return " ".join(text.split())


def newcomers(book, turn=None):
    return TurnReports(book, turn, None, None).newcomers()


def test_a_catch_up_follows_a_renamed_nation_and_has_its_wars_and_promises():
    book = begun({"Nations": PLAYERS})
    play(book, ("Andes", "ally with Cuba"), ("Cuba", "ally with Andes"))
    play(book, ("Brazil", "declare war on Andes"), ("GM", "rename Andes to Inca"))
    play(book, ("Inca", "make peace with Brazil"), ("Plata", "ally with Inca"))
    text = catch_up(book, "Inca")
    assert "Turn 5: Andes and Cuba form an alliance." in text
    assert "Turn 6: Brazil declares war on Andes." in text
    assert "At war with: Brazil (since turn 6)." in text
    assert "Allied with: Cuba." in text
    assert "Your peace proposal awaits the answer of Brazil" in text
    assert "Plata has proposed an alliance." in text
    assert "peace" not in catch_up(book, "Andes", turn=6)
    assert newcomers(book) == set()


def test_another_nations_secrets_change_no_word_of_it():
    texts = []
    for secret in ("pass", "SECRET: build 2 armies", "SECRET: give 2 IP to Plata"):
        book = begun({"Nations": PLAYERS})
        play(book, ("Brazil", secret))
        play(book)
        texts.append(catch_up(book, "Andes"))
    assert len(set(texts)) == 1


def test_it_tells_of_a_union_and_of_a_puppet():
    book = begun({"Nations": PLAYERS})
    play(book, ("GM", "merge Plata into Andes"), ("GM", "make Cuba a puppet of Andes"))
    play(book)
    assert "Your puppets: Cuba." in (text := catch_up(book, "Andes"))
    assert "Plata" in text.partition("Your wars")[0]
    assert "Allied with" not in text
    assert "Your overlord: Andes." in catch_up(book, "Cuba")


def test_a_secret_pact_is_in_its_parties_catch_ups_alone():
    book = begun({"Nations": PLAYERS})
    pact = "SECRET: non-aggression pact with "
    play(book, ("Andes", pact + "Cuba"), ("Cuba", pact + "Andes"), ("Brazil", "guarantee Andes"))
    play(book, ("Andes", "sell 1 army to Plata for 2 IP"))
    text = catch_up(book, "Andes")
    assert "the secret non-aggression pact between Andes and Cuba (since turn 5)." in text
    assert "the guarantee of Andes by Brazil (since turn 5)." in text
    assert "(not public)" in text
    assert "Andes offers to sell 1 army to Plata for 2 IP, until turn 7." in text
    assert "pact" not in catch_up(book, "Brazil")


def test_who_gets_one():
    play(book := begun({"Nations": PLAYERS}))
    assert newcomers(book) == set()
    type_in(book, "Nations", [{"Nation": "Cuba", "Player": "Ana"}, NEWLAND])
    type_in(book, "Nations", [{"Nation": "Plata", "Player": ""}])
    assert newcomers(book) == {"Cuba", "Newland"}
    play(book, ("GM", "replace the player of Brazil with Bo"))
    assert newcomers(book) == {"Cuba", "Newland", "Brazil"}
    assert "Your nation is new to the game. You hold 1 territory." in catch_up(book, "Newland")
    play(book)
    assert (newcomers(book), len(newcomers(book, 6))) == (set(), 3)


@pytest.mark.slow
def test_it_is_published_with_the_briefing_and_exported_by_a_template(tmp_path):
    gmtools.resolve(book := game_file(tmp_path / "game.xlsx", {"Nations": PLAYERS}))
    type_in(book, "Nations", [{"Nation": "Cuba", "Player": "Ana"}])
    (tmp_path / "c.j2").write_text("{{ reader }}: {{ catch_up.growth[:8] }}", encoding="utf-8")
    type_in(book, "Settings", {"Catch-up Template": "c.j2"})
    files = {
        name: data for name, data in published(book, tmp_path / "out").items() if "catch" in name
    }
    assert files == {"private/Cuba.catch-up.bbcode.txt": b"Cuba: You hold\n"}
    command = ["export", str(book), "--catch-up"]
    assert CliRunner().invoke(app, [*command, "--nation", "cuba"]).stdout == "Cuba: You hold\n"
    assert CliRunner().invoke(app, command).exit_code == 2


@pytest.mark.slow
def test_it_stays_short_in_a_long_game():
    book = begun({"Nations": PLAYERS})
    for _ in range(20):
        play(
            book,
            ("Andes", "ally with Cuba"),
            ("Cuba", "ally with Andes"),
        )
        play(book, ("Cuba", "break alliance with Andes"))
    text = gmtools.export(book, nation="Andes", catch_up=True, format="text")
    assert text.count("alliance") == MOST_OF_THE_NATION
    assert "This leaves out 25 lesser events." in text


def fair_start(book, verb=gmtools.check):
    notes = [warning.message for warning in verb(book).warnings]
    (start,) = (place for place, note in enumerate(notes) if "joins late" in note)
    return notes[start], notes[start + 1 :]


def test_the_median_leaves_out_secret_armies_and_counts_the_gms_stats():
    armies = zip(PLAYERS, (1, 6, 8, 9), (0, 3, 0, 0), (10, 20, 30, 40), strict=True)
    given = {
        "Nations": [
            *(
                row | {"Armies": n, "Hidden": f"{h} armies" * bool(h), "Unrest": u}
                for row, n, h, u in armies
            ),
            NEWLAND,
        ],
        "Stats": [{"Stat": "Unrest", "Start": 50}, {"Stat": "Twice", "Equals": "2 * [Unrest]"}],
    }
    book = begun(given)
    told, orders = fair_start(book, gmtools.preview)
    assert "Armies 0 against 3, Unrest 50 against 20." in told
    assert orders[-2:] == ["grant 3 armies to Newland", "take 30 Unrest from Newland"]
    type_in(book, "Orders", order_rows(("GM", order) for order in orders))
    assert fair_start(book)[1] == []
    gmtools.resolve(book)
    assert [value(book, "Nations", "Newland", column) for column in ("Armies", "Unrest")] == [3, 20]
    assert not [w for w in gmtools.check(book).warnings if "joins late" in w.message]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["demo", "crises-1954", "autumn-war", "after-the-fall"])
@pytest.mark.sweep(2)
def test_every_order_that_is_offered_can_be_carried_out(name, tmp_path):
    sample_file(book := tmp_path / "game.xlsx", name)
    gmtools.resolve(book)
    lands = [row for row in table(book, "Territories") if row["Kind"] != "Sea"]
    capitals = {row["Capital"] for row in table(book, "Nations")}
    land = next(
        r["Territory"] for r in lands if r["Territory"] not in capitals and "Sea" in r["Borders"]
    )
    type_in(book, "Territories", [{"Territory": land, "Owner": "Newland"}])
    type_in(book, "Nations", [{"Nation": "Newland", "Player": "zed"}])
    _, orders = fair_start(book)
    type_in(book, "Orders", order_rows(("GM", order) for order in orders))
    assert (len(orders) > 2, fair_start(book)[1]) == (True, [])
    gmtools.resolve(book, allow_empty=True)
    assert [row["Status"] for row in table(book, "Orders") if row["Order"] in orders] == [
        "done"
    ] * len(orders)
