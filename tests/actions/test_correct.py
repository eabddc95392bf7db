"""TN-20: one step mends a past turn and plays forward, with one erratum that hides no change."""

import pytest

import gmtools
from tests.support.books import table, type_in
from tests.support.campaigns import begun, game_cells, play, refusal, retype, value
from tests.support.games import game_file


def three_turns(first_order, given=None):
    book = begun({"Settings": {"Update Format": "text"}} | (given or {}))
    play(book, ("Andes", first_order))
    type_in(book, "Nations", [{"Nation": "Cuba", "Armies": 9}])
    play(book, ("Brazil", "build 1 air wing"))
    play(book, ("Plata", "build 1 army"))
    return book


def test_a_corrected_game_is_the_one_that_the_right_order_would_have_given():
    book = three_turns("build 2 armies")
    retype(book, "Orders", "Andes", Order="build 5 armies")
    done = gmtools.correct(book)
    assert (done.turns, done.questions) == ((5, 6, 7), ())
    assert value(book, "Nations", "Andes", "Armies") == 4 + 5
    assert game_cells(book) == game_cells(three_turns("build 5 armies"))


def test_there_is_one_erratum_and_it_has_the_standings_of_each_turn():
    book = three_turns("build 2 armies")
    retype(book, "Orders", "Andes", Order="build 5 armies")
    errata = gmtools.correct(book).errata
    assert errata.casefold().count("errata for") == 1 and "turns 5 to 7" in errata.casefold()
    assert errata.count("Armies 9") == 3 and "Brazil" not in errata
    assert [row["Text"] for row in table(book, "Errata")] == list(filter(None, errata.split("\n")))


def test_a_later_turn_whose_standings_differ_is_not_said_to_be_as_before():
    book = three_turns("build 2 armies")
    gmtools.undo(book, turn=5)
    retype(book, "Orders", "Andes", Order="build 5 armies")
    *_, last = (gmtools.resolve(book) for _ in range(3))
    assert last.turn == 7 and "Andes: " in last.errata and "Armies 9" in last.errata


def test_what_was_typed_for_the_present_waits_until_the_end():
    book = three_turns("build 1 army")
    retype(book, "Orders", "Andes", Order="rest on armies")
    type_in(book, "Unit Types", [{"Unit": "Army", "Cost": 2}])
    type_in(book, "Orders", [{"Nation": "Cuba", "Order": "build 3 armies"}])
    gmtools.correct(book)
    assert value(book, "Nations", "Andes", "Armies") == 4 + 8
    assert value(book, "Unit Types", "Army", "Cost") == 2
    assert [table(book, "Orders")[-1][name] for name in ("Turn", "Status")] == [8, ""]


def test_it_stops_at_a_question_and_goes_on_when_that_is_answered():
    book = begun()
    play(book, ("Andes", "build 2 armies"))
    type_in(book, "Nations", [{"Nation": "Andes", "Armies": 20}])
    play(book, ("Plata", "build 1 army"))
    retype(book, "Orders", "Andes", Order="build 5 armies")
    done = gmtools.correct(book)
    assert done.turns == (5,) and "leaves it at 9" in done.questions[0].message
    type_in(book, "Nations", [{"Nation": "Andes", "Armies": 23}])
    assert gmtools.correct(book).turns == (6,)
    assert (value(book, "Nations", "Andes", "Armies"), value(book, "Settings", "Turn")) == (23, 7)


def test_a_file_is_saved_once_or_not_at_all(tmp_path):
    book = game_file(tmp_path / "game.xlsx")
    gmtools.resolve(book), gmtools.resolve(book, allow_empty=True)
    backups, before = set(tmp_path.rglob("*.xlsx")), book.read_bytes()
    done = gmtools.correct(book, turn=5)
    assert (done.turns, done.errata) == ((5, 6), "")
    assert set(tmp_path.rglob("*.xlsx")) - backups == {done.backup}
    assert done.backup.read_bytes() == before
    type_in(book, "Orders", [{"Turn": 5, "Nation": "Cuba", "Order": "attack Narnia with 1 army"}])
    before = book.read_bytes()
    with pytest.raises(gmtools.InputError, match="Narnia"):
        gmtools.correct(book)
    assert book.read_bytes() == before


def test_an_order_that_was_left_out_of_a_past_turn_is_added_to_it():
    book = three_turns("build 2 armies")
    type_in(book, "Orders", [{"Turn": 6, "Nation": "Andes", "Order": "build 1 army"}])
    assert "Correct" in "".join(refusal(book, gmtools.check).values())
    assert gmtools.correct(book).turns == (6, 7)
    assert value(book, "Nations", "Andes", "Armies") == 4 + 2 + 1


def test_with_nothing_mended_it_says_what_to_do():
    assert "nothing to correct" in refusal(three_turns("pass"), gmtools.correct)[""]


@pytest.mark.parametrize("typed_when", ["before", "after"])
def test_errata_keep_private_stats_private(typed_when):
    """TN-10."""
    private = {"Private Stats": "Armies"}
    book = three_turns("build 2 armies", {"Settings": private} if typed_when == "before" else None)
    type_in(book, "Settings", private)
    retype(book, "Orders", "Andes", Order="build 5 armies")
    assert gmtools.correct(book).errata == ""


def test_errata_do_not_quote_an_order_that_has_been_made_secret():
    """TN-10."""
    book = three_turns("build 1 nuke")
    assert "nuke" in gmtools.export(book, turn=5).casefold()
    retype(book, "Orders", "Andes", Secret="yes")
    assert "nuke" not in gmtools.correct(book).errata.casefold()
    assert "Andes builds" not in gmtools.export(book, turn=5)
    assert value(book, "Nations", "Andes", "Nukes") == 1


@pytest.mark.parametrize("mark", [{"Secret": "yes"}, {"Order": "SECRET: build 1 nuke"}])
@pytest.mark.parametrize("verb", [gmtools.export, gmtools.check, gmtools.resolve])
def test_a_mark_of_secrecy_after_the_resolve_is_not_ignored(mark, verb):
    """TN-10."""
    book = begun()
    play(book, ("Andes", "build 1 nuke"))
    retype(book, "Orders", "Andes", **mark)
    type_in(book, "Orders", [{"Nation": "Cuba", "Order": "pass"}])
    assert "resolved with it in the open" in refusal(book, verb)["Orders!D2"]
