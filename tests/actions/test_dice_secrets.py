"""TN-03: no player can foresee a die, from a posted key, the samples or another game."""

import hashlib
import hmac
import re
import shutil

import pytest

import gmtools
from gmtools.actions.dice_secrets import SAMPLE_SECRETS
from gmtools.core.events import DiceKey, Rolls
from gmtools.workbook.new_book.samples import Sample, sample_names
from tests.support.books import sample_file, type_in
from tests.support.campaigns import begun, play, retype, value
from tests.support.games import order_rows

OFFERS = ("Andes", "offer 2 IP to Peru"), ("Brazil", "offer 2 IP to Uruguay")


def key_of(secret, words):
    return hmac.new(secret.encode(), words.encode(), "sha256").hexdigest()


def first_d100(key, label):
    return int(key_of(key, f"{label}#1"), 16) % 100 + 1


def rolls(resolution):
    return {e.label: e.dice[0][1] for e in resolution.events if isinstance(e, Rolls)}


def posted_key(resolution):
    return next(event.key for event in resolution.events if isinstance(event, DiceKey))


def test_after_an_undo_a_changed_order_rolls_on_a_fresh_key_and_the_rest_as_before(tmp_path):
    book = begun()
    promise = gmtools.commitment(book)
    first = rolls(play(book, *OFFERS))
    fresh_promise = gmtools.undo(book).commitment
    retype(book, "Orders", "Andes", Order="offer 3 IP to Peru")
    again = rolls(play(book, ("Plata", "offer 1 IP to Paraguay")))
    old, fresh = (key_of("rule cases", f"public turn 5{end}") for end in ("", " fresh 1"))
    assert first["offer Andes Peru"] == first_d100(old, "offer Andes Peru")
    assert again == {
        "offer Andes Peru": first_d100(fresh, "offer Andes Peru"),
        "offer Plata Paraguay": first_d100(fresh, "offer Plata Paraguay"),
        "offer Brazil Uruguay": first["offer Brazil Uruguay"],
    }
    assert hashlib.sha256(fresh.encode()).hexdigest() in fresh_promise
    (thread := tmp_path / "thread.txt").write_text(
        "\n".join([promise, fresh_promise, gmtools.export(book)]), encoding="utf-8"
    )
    assert (found := gmtools.verify(thread)).ok, str(found)


def test_each_further_change_has_a_key_of_its_own_and_a_change_back_has_its_old_die():
    book = begun()
    found = [rolls(play(book, OFFERS[0]))["offer Andes Peru"]]
    for sum_ in (3, 4, 2, 3):
        gmtools.undo(book)
        retype(book, "Orders", "Andes", Order=f"offer {sum_} IP to Peru")
        found.append(rolls(gmtools.resolve(book))["offer Andes Peru"])
    ends = "", " fresh 1", " fresh 2", "", " fresh 1"
    keys = (key_of("rule cases", f"public turn 5{end}") for end in ends)
    assert found == [first_d100(key, "offer Andes Peru") for key in keys]


def test_the_next_dice_secret_breaks_no_commitment():
    book = begun({"Settings": {"Next Dice Secret": "another long phrase"}})
    assert posted_key(play(book)) == key_of("rule cases", "public turn 5")
    assert value(book, "Settings", "Next Dice Secret") == ""
    promise = re.search(r"commitment for turn 6: (\w+)", gmtools.export(book))[1]
    done = play(book)
    assert posted_key(done) == key_of("another long phrase", "public turn 6")
    assert hashlib.sha256(posted_key(done).encode()).hexdigest() == promise
    assert "changes the dice key" not in gmtools.export(book)


def test_every_sample_secret_is_known_to_be_public():
    assert {Sample.named(n).content().settings["Dice Secret"] for n in sample_names()} == {
        *SAMPLE_SECRETS
    }


def test_a_game_played_on_from_the_demo_has_a_secret_of_its_own(tmp_path):
    books = [sample_file(tmp_path / f"{name}.xlsx") for name in "ab"]
    for book in books:
        gmtools.resolve(book)
    secrets = {value(book, "Settings", "Dice Secret") for book in books}
    assert len(secrets) == 2 and secrets.isdisjoint(SAMPLE_SECRETS)


def test_a_sample_secret_lasts_one_turn_and_its_successor_survives_an_undo():
    book = begun({"Settings": {"Dice Secret": SAMPLE_SECRETS[0]}})
    play(book)
    secret = value(book, "Settings", "Dice Secret")
    gmtools.undo(book), gmtools.resolve(book)
    assert value(book, "Settings", "Dice Secret") == secret != SAMPLE_SECRETS[0]


@pytest.fixture
def original(tmp_path):
    return gmtools.new(tmp_path / "First.xlsx", seed="the first game's secret")


def copy_named(book, name):
    copy = book.with_stem(name)
    shutil.copy(book, copy)
    type_in(copy, "Settings", {"Game": name})
    return copy


def test_a_copy_of_an_unplayed_game_under_a_new_name_gets_its_own_secret(original):
    copies = [copy_named(original, name) for name in ("Second", "Third")]
    promised = gmtools.commitment(copies[0])
    keys = [posted_key(gmtools.resolve(book, allow_empty=True)) for book in (*copies, original)]
    assert len(set(keys)) == 3 and keys[2] == key_of("the first game's secret", "public turn 1")
    assert hashlib.sha256(keys[0].encode()).hexdigest() in promised


def test_a_copy_of_a_played_game_under_a_new_name_is_asked_for_one(original):
    gmtools.resolve(original, allow_empty=True)
    copy = copy_named(original, "Second")
    with pytest.raises(gmtools.InputError, match='the Dice Secret of "First"'):
        gmtools.resolve(copy, allow_empty=True)
    type_in(copy, "Settings", {"Dice Secret": "the second game's secret"})
    done = gmtools.resolve(copy, allow_empty=True)
    assert posted_key(done) == key_of("the second game's secret", "public turn 2")


def test_a_game_that_only_takes_a_new_name_keeps_its_dice(original):
    gmtools.resolve(original, allow_empty=True)
    type_in(original, "Settings", {"Game": "A Better Title"})
    type_in(original, "Orders", order_rows([("GM", "note: a new title")]))
    done = gmtools.resolve(original, allow_empty=True)
    assert posted_key(done) == key_of("the first game's secret", "public turn 2")


def test_copies_under_one_file_name_in_two_folders_part_ways(tmp_path):
    books = [tmp_path / folder / "game.xlsx" for folder in ("First", "Second")]
    for book in books:
        book.parent.mkdir()
    shutil.copy(gmtools.new(books[0]), books[1])
    for book in books:
        type_in(book, "Settings", {"Game": book.parent.name})
    assert gmtools.commitment(books[0]) != gmtools.commitment(books[1])
