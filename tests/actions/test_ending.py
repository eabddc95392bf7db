"""TN-23: the end of a game, and its chronicle."""

import io
import re
import shutil
from copy import deepcopy

import lxml.html
import pytest
from PIL import Image

import gmtools
from gmtools.actions import chronicle
from gmtools.actions.turn_pictures import TurnCharts, TurnMaps
from gmtools.actions.turn_reports import TurnReports
from gmtools.posts.orders.order_cell import OrderCellReader
from gmtools.problems import Unreadable
from gmtools.reports.dice_check import check
from gmtools.reports.formats import FORMATS, markup_for
from gmtools.workbook import archive
from gmtools.workbook.gamebook import GameBook
from tests.released.test_games import BOOKS
from tests.reports.turns import HOSTILE, hostile_turn
from tests.support.books import cells, small_game, table, type_in

NUKES = {"Rules": {"Lead in nukes": 2}}


@pytest.fixture(autouse=True)
def without_pictures(request, monkeypatch):
    """They are slow to draw, so only the test of a released game has them."""
    if "released" not in request.node.name:
        monkeypatch.setattr(TurnMaps, "political", None)
        monkeypatch.setattr(TurnCharts, "public", [])


def play(book, *orders):
    """Each is `Nation: order`, with a ruling after ` => `."""
    rows = (re.fullmatch(r"(.+?): (.+?)(?: => (.+))?", order).groups() for order in orders)
    type_in(
        book, "Orders", [dict(zip(("Nation", "Order", "Ruling"), r, strict=True)) for r in rows]
    )
    return gmtools.resolve(book, allow_empty=True)


def new_game(given=None):
    return small_game(given).in_memory()


def files(book, format="text", limit=None):
    made = chronicle.files(TurnReports(book, None, None, limit), [markup_for(format)])
    return {name.removeprefix("public/"): data.decode() for name, data in made.items()}


def told(book):
    return files(book)["chronicle.txt"]


@pytest.fixture(scope="module")
def read():
    land = [{"Territory": "Peru", "Owner": "Trinidad and Tobago"}]
    book = new_game({"Nations": [{"Nation": "Trinidad and Tobago"}], "Territories": land})
    reader = OrderCellReader(GameBook(book).names, ())
    return lambda text: reader.read(text, from_the_gm=True)


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("End the game.", ""),
        ("GM: game over!", ""),
        ("this is the last turn", ""),
        ("end the game because I am moving house", " (I am moving house)"),
        ("Brazil wins the game", " with Brazil as the winner"),
        ("end the game: Brazil wins", " with Brazil as the winner"),
        ("end the game (winner: Brazil)", " with Brazil as the winner"),
        ("end the game because Brazil has won", " with Brazil as the winner"),
        ("the game is over, winners: Cuba, Andes", " with Andes and Cuba as the winners"),
        (
            "end the game, Trinidad and Tobago and Cuba win",
            " with Cuba and Trinidad and Tobago as the winners",
        ),
        ("end the game in a draw", " with no winner"),
        ("end the game and reveal the secrets", ", and reveal the secrets"),
        ("end the game but do not reveal the secrets", ", and keep the secrets"),
        (
            "reveal all secrets and end the game with Cuba as winner (well played)",
            " with Cuba as the winner, and reveal the secrets (well played)",
        ),
    ],
)
def test_the_wordings_of_the_order(read, text, reading):
    cell = read(text)
    assert ([str(c) for c in cell.commands], cell.secret) == ([f"GM: end the game{reading}"], False)
    assert read(str(cell.commands[0])).commands == cell.commands


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("end the game after turn 20", "a condition or a time"),
        ("end the game next turn", "End After Turn"),
        ("end the game if Cuba falls", "not clear"),
        ("do not end the game", "not clear"),
        ("end the game: Brasill wins", "Did you mean Brazil"),
        ("end the game because Cuba deserves to win it", "not clear"),
        ("end the game and grant 2 armies to Cuba", "not clear"),
        ("grant 2 armies to Cuba and end the game", "not clear"),
        ("grant 2 armies to Cuba, end the game", "more of the order"),
        ("rename Cuba to Luna and end the game", "not clear"),
        ("end the game, never reveal the secrets", "not clear"),
    ],
)
def test_an_order_that_is_in_doubt_is_asked_about(read, text, complaint):
    with pytest.raises(Unreadable, match=complaint):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "grant 2 armies to Cuba because it offered to end the game",
        "rename Cuba to Game Over",
        "roll 2d6 for who wins the game",
    ],
)
def test_another_order_that_speaks_of_the_end_ends_nothing(read, text):
    (command,) = read(text).commands
    assert str(command).startswith(f"GM: {text[:14]}")


def test_the_last_update_opens_no_turn_and_its_dice_still_verify():
    book = new_game({"Nations": [{"Nation": "Andes", "Armies": 3}]})
    play(book, "Andes: pass")
    before = gmtools.export(book, format="text")
    done = play(book, "Andes: attack Peru with 3 armies", "Andes: ally with Cuba", "GM: game over")
    assert "The game is over" in done.summary
    texts = [gmtools.export(book, format="text", **r) for r in ({}, {"nation": "Cuba"}, {"gm": 1})]
    assert not [text for text in texts if re.search("Turn 7|for turn 7|will have", text)]
    assert check([before, texts[0]]).ok
    assert gmtools.export(book, format="text", turn=5) == before


def test_a_game_that_is_over_takes_no_orders_until_it_is_reopened():
    book = new_game()
    play(book, "GM: end the game")
    ended = deepcopy(cells(book))
    for verb in (
        gmtools.resolve,
        gmtools.preview,
        lambda b: gmtools.add_orders(b, text="Cuba: pass"),
    ):
        with pytest.raises(gmtools.InputError, match=r"Settings!B\d+: the game ended with turn 5"):
            verb(book)
    with pytest.raises(gmtools.InputError, match="the game ended with turn 5"):
        gmtools.roll(book, "2d6", "luck")
    assert "turn 6" not in gmtools.export(book, nation="Cuba", catch_up=True)
    assert cells(book) == ended
    assert gmtools.check(book).summary == "No problems. The game ended with turn 5."
    type_in(book, "Settings", {"End After Turn": None})
    assert "Dice commitment for turn 6" in gmtools.export(book)
    assert play(book, "Cuba: pass").turn == 6
    type_in(book, "Settings", {"End After Turn": 5})
    with pytest.raises(gmtools.InputError, match="cannot end with turn 5, since turn 6 has been"):
        gmtools.check(book)


def test_undo_reopens_the_game():
    book = new_game()
    type_in(book, "Orders", [{"Nation": "GM", "Order": "end the game and reveal the secrets"}])
    settings = table(book, "Settings")
    gmtools.resolve(book)
    gmtools.undo(book)
    assert table(book, "Settings") == settings
    assert gmtools.check(book).summary == "No problems. Turn 5 has 1 order."


def test_an_order_between_stages_ends_the_game_and_a_correction_keeps_it_so():
    book = new_game()
    play(book, "Andes: build 1 army")
    gmtools.resolve(book, until="battles", allow_empty=True)
    play(book, "GM: Cuba wins the game")
    ended = told(book)
    assert "Cuba wins by the GM's word" in ended
    gmtools.correct(book, turn=5)
    assert told(book) == ended


def test_a_turn_on_settings_ends_the_game_when_it_comes():
    book = new_game({"Settings": {"End After Turn": 6}})
    assert "over" not in play(book).summary and files(book) == {}
    assert "The game is over" in play(book).summary
    assert "Andes, Brazil, Cuba and Plata win at the head of the standings" in told(book)


def test_a_victory_asks_whether_to_end_and_one_cell_answers():
    book, question = new_game(NUKES), "does the game end with this victory? If so, write 5"
    assert question in str(play(book, "Plata: build 2 nukes => allow").warnings)
    update = gmtools.export_posts(book)
    assert question in str(update.warnings) and "Orders for turn 6 are open" in update.text
    type_in(book, "Settings", {"End After Turn": 5})
    update = gmtools.export_posts(book)
    assert not update.warnings
    assert "The game is over. Plata wins" in update.text and "turn 6" not in update.text


def test_a_win_by_the_gms_own_rule_counts_if_the_next_turn_is_the_last():
    rule = {"Action": "Moon Landing", "Wording": "land on the moon", "Success": "win"}
    book = new_game({"Actions": [rule]})
    play(book, "Cuba: land on the moon", "GM: rename Cuba to Luna")
    play(book, "GM: end the game")
    assert "The game is over. Luna wins by Moon Landing." in told(book)


def game_of_secrets(with_them):
    note = {"Turn": 5, "Text": "Plata is up to something.", "Seen By": "GM"}
    letter = {"Turn": 5, "Text": "A word in your ear.", "Seen By": "Cuba"}
    book = new_game({**NUKES, "News": [note, letter] * with_them})
    type_in(book, "Territories", [{"Territory": "Peru", "Owner": "Andes"}])
    secrets = "Plata: SECRET: build 2 nukes => allow", "Plata: note: between us", "Cuba: nuke Chile"
    play(book, "Andes: build 1 army", *secrets * with_them)
    return book, play(book, "GM: end the game")


def test_a_secret_changes_no_byte_of_the_chronicle_and_its_victory_is_told_to_the_gm_alone():
    (book, done), (twin, _) = game_of_secrets(True), game_of_secrets(False)
    assert "a victory that rests on a secret does not count" in str(done.warnings)
    assert files(book) == files(twin)
    assert gmtools.export(book) == gmtools.export(twin)
    assert "Andes wins at the head of the standings" in told(book)


def test_revealed_secrets_leave_out_what_is_the_gms_own():
    book, _ = game_of_secrets(True)
    type_in(book, "Settings", {"Reveal Secrets": "yes"})
    revealed = told(book).partition("The secrets revealed")[2]
    assert "Plata wins by Mutually Assured Obliteration." in told(book)
    assert re.search(r"In turn 5 --\n+- Plata builds 2 nukes", revealed)
    assert re.search(
        r"Income  Nukes .*\n.*\nPlata +2 +2 +2 ", revealed.partition("true figures")[2]
    )
    secret = next(r["Value"] for r in table(book, "Settings") if r["Setting"] == "Dice Secret")
    private = (
        secret,
        "up to something",
        "in your ear",
        "between us",
        "refused",
        "By hand",
        "only you",
    )
    assert not [words for words in private for text in files(book).values() if words in text]


def test_the_records_follow_a_nation_that_is_renamed():
    armies = [{"Nation": "Andes", "Armies": 1_300}, {"Nation": "Plata", "Armies": 2}]
    book = new_game({"Nations": armies})
    play(
        book,
        "Andes: ally with Cuba",
        "Cuba: ally with Andes",
        "Andes: declare war on Plata => allow",
    )
    play(
        book,
        "Andes: attack Argentina with 1200 armies => allow, succeed",
        "GM: rename Andes to Inca",
    )
    play(book, "Inca: make peace with Plata", "Plata: make peace with Inca", "GM: end the game")
    records = dict(re.findall(r"(?m)^- (.+?): (.+)$", told(book).partition("== Turn 5")[0]))
    assert records == {
        "Largest battle": "Argentina, in turn 6, where Inca sent 1,200 armies against 2 armies"
        " of Plata.",
        "Longest war": "Inca against Plata, for 2 turns from turn 5.",
        "Longest alliance": "Cuba with Inca, for 3 turns from turn 5.",
        "Largest empire": "Inca in turn 6, with 3 territories.",
        "Most peaceful": "Brazil and Cuba, with no war and no battle from first to last.",
    }


def test_names_and_news_stay_text_in_posts_that_fit():
    book = hostile_turn()
    type_in(book, "Settings", {"End After Turn": 5})
    made = files(book, "discord")
    page = lxml.html.fromstring(made.pop("chronicle.html"))
    assert len(page.xpath("//script")) == 1
    assert not [name for name in HOSTILE if name not in page.text_content()]
    assert len(made) > 1 and max(map(len, made.values())) <= 2_000
    assert "@everyone" not in "".join(made.values())


def test_a_gms_own_template_serves_every_format(tmp_path):
    path = gmtools.copy_template("chronicle", tmp_path)
    path.write_text(
        "{% for t in turns %}{{ bold(t.turn) }} {{ t['defcon'] }};{% endfor %}", "utf-8"
    )
    book = new_game({"Settings": {"Chronicle Template": str(path), "End After Turn": 6}})
    play(book), play(book)
    made = chronicle.files(TurnReports(book, None, None, None), list(FORMATS.values()))
    assert len(made) == len(FORMATS)
    assert made["public/chronicle.md"] == b"**5** 2;**6** 2;\n"


def test_each_turn_is_unpacked_no_more_often_in_a_longer_game(monkeypatch):
    book, unpacked, counts = new_game(), [], []
    unpack = archive.FinishedTurn.unpack
    monkeypatch.setattr(archive.FinishedTurn, "unpack", lambda t: unpacked.append(t) or unpack(t))
    for last in (6, 8, 10):
        type_in(book, "Settings", {"End After Turn": last})
        play(book), play(book)
        unpacked.clear()
        assert f"Turn {last}" in told(book)
        counts.append(len(unpacked))
    assert counts[2] - counts[1] == counts[1] - counts[0]


@pytest.mark.slow
def test_a_released_game_gets_its_chronicle_from_its_first_turn(tmp_path):
    book = tmp_path / "game.xlsx"
    shutil.copy(BOOKS["combined"], book)
    play(book, "GM: end the game and reveal the secrets")
    done = gmtools.publish(book, tmp_path / "out", formats="text")
    text = (done.folder / "public" / "chronicle.txt").read_text(encoding="utf-8")
    assert re.findall(r"== Turn (\d)", text) == ["1", "2", "3", "4"]
    assert all(words in text for words in ("Largest battle", "Luckiest nation", "In turn 1"))
    film = (done.folder / "public" / "chronicle.gif").read_bytes()
    assert Image.open(io.BytesIO(film)).n_frames == 4
    page = lxml.html.parse(done.chronicle)
    assert all(link.startswith(("data:", "#")) for link in page.xpath("//@src | //@href"))
    assert "Game over" in str(cells(book)["Start"])
    gmtools.undo(book)
    assert gmtools.check(book).summary.startswith("No problems. Turn 4 has")
