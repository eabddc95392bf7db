"""TN-20: one step mends a past turn and plays forward, with one erratum that hides no change."""

import pytest

import gmtools
from tests.support.books import table, type_in
from tests.support.campaigns import begun, delete_row, game_cells, play, refusal, retype, value
from tests.support.games import cell, edited, game_file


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


def test_orders_that_were_tidied_away_are_no_mend_and_no_turn_is_played_without_them():
    book = three_turns("build 2 armies")
    delete_row(book, "Orders", "Plata")
    assert "Correct" not in str(gmtools.check(book).warnings)
    assert "nothing to correct" in refusal(book, gmtools.correct)[""]
    retype(book, "Orders", "Andes", Order="build 5 armies")
    lack = 'turn 7 was played with 1 order that this sheet no longer has: "build 1 army" of Plata.'
    with pytest.raises(gmtools.InputError, match=lack):
        gmtools.correct(book)
    assert [warning.message for warning in gmtools.undo(book).warnings] == [lack]


def test_an_order_that_is_given_to_another_nation_is_a_mend():
    book = three_turns("build 2 armies")
    retype(book, "Orders", "Andes", Nation="Brazil")
    assert gmtools.correct(book).turns == (5, 6, 7)
    assert [value(book, "Nations", n, "Armies") for n in ("Andes", "Brazil")] == [4, 2 + 2]


@pytest.mark.parametrize(
    ("order", "mend", "spent"),
    [
        ("offer 4 IP to Peru", {"Order": "offer 5 IP to Peru"}, 5),
        ("build 2 armies", {"Order": "build 5 armies"}, 5),
        ("build 2 armies", {"Ruling": "skip"}, 0),
    ],
)
def test_an_order_that_a_stage_has_acted_on_is_mended_only_by_playing_it_again(order, mend, spent):
    book = begun()
    play(book, ("Andes", order), until="economy")
    retype(book, "Orders", "Andes", **mend)
    (message,) = refusal(book).values()
    assert "press Correct" in message
    gmtools.correct(book), gmtools.resolve(book)
    assert (value(book, "IP", "Andes", "Spent"), value(book, "Settings", "Turn")) == (spent, 6)


@pytest.mark.slow
def test_a_formula_that_has_changed_is_asked_about_on_a_sheet_that_is_saved(tmp_path):
    book = game_file(tmp_path / "game.xlsx")
    gmtools.resolve(book)
    with edited(book) as workbook:
        cell(workbook["IP"], "Bonus", "Cuba").value = "=4+4"
    assert "cannot change a formula" in gmtools.correct(book, turn=5).questions[0].message
    with edited(book) as workbook:
        cell(workbook["Undo Questions"], "Done", 2).value = "yes"
    assert gmtools.correct(book).turns == (5,)


def test_errata_do_not_quote_an_order_that_is_made_secret_and_put_off():
    """TN-10."""
    book = begun()
    play(book, ("Andes", "build 1 nuke"))
    retype(book, "Orders", "Andes", Secret="yes", Turn=6)
    assert "nuke" not in gmtools.correct(book, turn=5).errata.casefold()


def test_errata_say_that_something_is_withdrawn_and_still_tell_what_is_no_secret():
    book = begun()
    play(book, ("Andes", "give 2 IP to Brazil"), ("Brazil", "give 1 IP to Cuba"))
    retype(book, "Orders", "Andes", Ruling="skip")
    retype(book, "Orders", "Brazil", Secret="yes")
    errata = gmtools.correct(book).errata
    assert "2 IP" in errata and "Cuba" not in errata and "is withdrawn" in errata


def test_a_word_that_only_begins_with_secret_is_no_mark():
    book = begun()
    play(book, ("Andes", "build 1 army"))
    retype(book, "Orders", "Andes", Order="build 1 army (for the Secretary)")
    assert "Andes" in gmtools.export(book)


def renamed_and_back():
    """Zanzibar stands after Plata in a list, and Cuba before it."""
    book = begun({"Settings": {"Update Format": "text"}})
    play(book, ("Cuba", "build 1 army"), ("GM", "rename Cuba to Zanzibar"))
    deeds = ("give 1 IP to Plata", "build 1 nuke", "ally with Plata")
    play(book, *(("Cuba", deed) for deed in deeds), ("Plata", "ally with Cuba"))
    return book


def test_a_nation_that_gets_its_name_back_has_no_other_line_in_the_erratum():
    book = renamed_and_back()
    retype(book, "Orders", "rename Cuba to Zanzibar", Ruling="skip")
    only_line = ["- From next turn Cuba is known as Zanzibar."]
    assert [s for s in gmtools.correct(book).errata.splitlines() if s[:1] == "-"] == only_line
    retype(book, "Orders", "rename Cuba to Zanzibar", Ruling=None)
    assert [s for s in gmtools.correct(book).errata.splitlines() if s[:1] == "-"] == only_line


def test_a_renamed_nations_order_that_is_made_secret_is_not_quoted():
    """TN-10."""
    book = renamed_and_back()
    retype(book, "Orders", "rename Cuba to Zanzibar", Ruling="skip")
    retype(book, "Orders", "build 1 nuke", Order="build 2 nukes", Secret="yes")
    errata = gmtools.correct(book).errata
    assert "is withdrawn" in errata and "nuke" not in errata.casefold()


def test_a_secret_does_not_hide_the_news_of_a_nation_whose_name_holds_its_owners():
    book = begun(
        {"Nations": [{"Nation": "New Cuba", "Capital": "Peru", "Armies": 1}]}
        | {"Territories": [{"Territory": "Peru", "Owner": "New Cuba"}]}
    )
    play(book, ("Cuba", "build 1 nuke"), ("GM", "grant New Cuba 2 armies"))
    retype(book, "Orders", "build 1 nuke", Secret="yes")
    retype(book, "Orders", "GM", Order="grant New Cuba 3 armies")
    assert "grants 2 armies to New Cuba" in gmtools.correct(book).errata
