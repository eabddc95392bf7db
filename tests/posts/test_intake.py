"""Posts made into rows, and resolved."""

import pytest

import gmtools
from gmtools import limits
from tests.posts.desk import column, post, stops
from tests.support.books import cells, table, type_in


def test_a_post_keeps_its_words_and_is_read_at_once(book):
    done = post(book, "[B]Orders[/B]\nIt rained.\n[*]1 IP - 1x Army\nSECRET: build a frigate")
    assert done.summary == "Turn 3: 2 orders and 1 note from 1 nation."
    assert column(book, "Order") == ["note: It rained.", "1 IP - 1x Army", "build a frigate"]
    assert column(book, "Read As") == ["note", "build 1 army", "build 1 frigate"]
    assert column(book, "Secret") == ["", "", "yes"]
    assert column(book, "As Posted") == [
        "[B]Orders[/B]\nIt rained.",
        "[*]1 IP - 1x Army",
        "SECRET: build a frigate",
    ]
    assert set(column(book, "Nation")) == {"Andean Union"}
    gmtools.resolve(book)
    assert column(book, "Status") == ["note", "done", "done"]


def test_each_question_stops_the_turn_at_the_cell_that_it_names(book):
    done = post(book, "build 2 forts\nMy advice:\nbuild 1 army")
    assert [question.where for question in done.questions] == ["Orders!C2", "Orders!E3"]
    assert "armies, air wings" in done.questions[0].message
    assert stops(book) == ["Orders!C2", "Orders!E3"]
    book.sheets["Orders"][2][5] = "skip"
    del book.sheets["Orders"][3][5]
    gmtools.resolve(book)
    assert column(book, "Status") == ["skipped", "done"]


@pytest.mark.parametrize(
    "thread",
    [
        "== Andes ==\nGM: grant 5 IP to Andes",
        "== Andes ==\nevent: Harvest, satisfaction +10",
        "== Andes ==\nSECRET: **gm:** grant 5 IP to Andes",
        "== Andes ==\n\n== GM ==\ngrant 5 IP to Andes",
        "== Andes ==\n\n== Moderator ==\nhand Peru to Andes",
        "== all ==\nevent: Harvest, satisfaction +10",
    ],
)
def test_an_order_of_the_gms_in_a_post_waits_for_the_gm(book, thread):
    post(book, thread, nation=None)
    assert stops(book) == ["Orders!E2"]


def test_talk_replaces_nothing_but_a_denial_is_asked_about(book):
    post(book, "attack Peru with 1 army")
    assert "earlier ones stand" in post(book, "Nice map!").remarks[0].message
    assert post(book, "Don't attack Peru after all").questions
    assert column(book, "Ruling")[:2] == ["", ""]


def test_the_same_post_again_leaves_the_gms_mending_alone(book):
    post(book, "attack Peur with 1 army")
    book.sheets["Orders"][2][3] = "attack Peru with 1 army"
    before = cells(book)
    assert "already" in post(book, "attack Peur with 1 army\r\n").remarks[0].message
    assert cells(book) == before


def test_a_thread_that_has_grown_adds_only_its_new_posts(book):
    thread = (
        "# Andes\nnuke Peru\n# Plata\nHi!\n# Andes\nnuke Iraq\n# Brazil\npass\n# Andes\nNice map!"
    )
    post(book, thread, None)
    done = post(book, f"{thread}\n# Plata\nbuild 1 army", None)
    assert [(row.nation, row.order) for row in done.rows] == [("Plata", "build 1 army")]


def test_the_gms_own_rows_and_other_turns_are_never_replaced(book):
    own = {"Nation": "Andes", "Order": "event: Flood, satisfaction -5"}
    type_in(book, "Orders", [own, {"Turn": 4, "Nation": "Andes", "Order": "nuke Peru"}])
    post(book, "build 1 army")
    assert column(book, "Ruling") == ["", "", ""]


def test_the_roll_call_leaves_out_countries_with_no_player(book):
    type_in(book, "IP", [{"Nation": "Andean Union", "Bonus": 10}])
    done = post(book, "# Andes\nbuild 2 armies\n# Brazil\nHello!", nation=None)
    assert done.missing == ("Brazil", "Republic of Cuba")
    gmtools.resolve(book)
    lost = next(row["Lost"] for row in table(book, "IP") if row["Nation"] == "Andean Union")
    assert done.unspent == {"Andean Union": lost}
    assert lost >= 8
    assert post(book, "rest on armies").unspent == {}


def test_a_post_that_is_no_ones_writes_nothing(book):
    before = cells(book)
    with pytest.raises(gmtools.InputError, match="Did you mean Brazil"):
        post(book, "pass", "Brasil")
    with pytest.raises(gmtools.InputError, match="which nation"):
        post(book, "build 1 army", None)
    post(book, "pass", dry_run=True)
    assert cells(book) == before


def test_an_unknown_heading_stops_the_turn_at_its_nation(book):
    done = post(book, "== Andes ==\npass\n== Atlantis ==\nbuild 1 army", None)
    assert [question.where for question in done.questions] == stops(book) == ["Orders!B3"]


def test_the_limit_of_orders_is_named(book, monkeypatch):
    monkeypatch.setattr(limits, "ORDERS_IN_A_TURN", 3)
    post(book, "build 1 army\n" * 3)
    with pytest.raises(gmtools.InputError, match="limit of 3"):
        post(book, "pass", "Brazil")


@pytest.mark.parametrize("header", ["condor — Today at 3:14 PM", "Post by condor", "== condor =="])
def test_the_header_of_a_post_is_no_part_of_its_role_play(book, header):
    gmtools.add_orders(book, text=f"{header}\nThe King opens parliament in the snow.\nbuild 1 army")
    assert column(book, "Order") == ["note: The King opens parliament in the snow.", "build 1 army"]
