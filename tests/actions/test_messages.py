"""The players' questions on Messages, and the GM's answers in their briefings."""

import pytest

import gmtools
from gmtools.actions.buttons import press
from gmtools.actions.publish import export_posts
from gmtools.posts.items import note
from gmtools.posts.pasted_text import PostParser
from tests.posts.desk import post
from tests.support.books import cells, small_game, table, type_in
from tests.support.players.sheets import copy_of, header_of

ASKED, ANSWER = "where's my frigate?", "It lies off Valparaiso."
POST = f"build 1 army\n{ASKED}"


@pytest.fixture(autouse=True)
def questions_are_known(monkeypatch):
    """Whatever the reader makes of these posts, a line with a question mark asks the GM."""
    read = PostParser.read

    def with_questions(self, pastes):
        for each in (posts := read(self, pastes)):
            for at, item in enumerate(each.items):
                if item.text.endswith("?") and not item.asks_the_gm:
                    each.items[at] = note(item.text)
                    each.items[at].asks_the_gm = True
        return posts

    monkeypatch.setattr(PostParser, "read", with_questions)


@pytest.fixture
def book():
    post(book := small_game().in_memory(), POST)
    return book


def write(book, name, value, row=2):
    book.sheets["Messages"][row][header_of(book, "Messages")[name]] = value


def resolve(book, **options):
    return gmtools.resolve(book, allow_empty=True, **options)


def briefing(book, nation="Andes", **options):
    return gmtools.export(book, nation=nation, format="text", **options)


def turns_with(book, words, last):
    return [turn for turn in range(5, last + 1) if words in briefing(book, turn=turn)]


def about_messages(result):
    return [str(w) for w in result.warnings if w.where.startswith("Messages")]


def test_a_question_is_listed_and_stops_nothing(book):
    assert table(book, "Messages") == [
        {"Turn": 5, "Nation": "Andes", "Question": ASKED, "Answer": "", "Briefing": ""}
    ]
    received = post(book, "Can I build a canal?", "Cuba")
    assert not received.questions
    for result in (received, gmtools.check(book), resolve(book), export_posts(book)):
        (told,) = about_messages(result)
        assert told.startswith("Messages!D2: 2 questions wait for your answer")
    write(book, "Answer", ANSWER)
    write(book, "Answer", "Skip", row=3)
    assert not about_messages(export_posts(book))
    assert "From the GM" not in briefing(book, "Cuba")


def test_start_counts_the_questions_that_wait(tmp_path):
    path = tmp_path / "game.xlsx"
    gmtools.new(path, blank=True)
    type_in(path, "Nations", [{"Nation": "Andes", "Player": "ann", "Capital": "Chile"}])
    type_in(path, "Territories", [{"Territory": "Chile", "Owner": "Andes"}])
    post(path, POST)
    assert "you (1 question on Messages)" in cells(path)["Start"][2].values()
    resolve(path)
    assert "you (1 question on Messages) and everyone" in cells(path)["Start"][2].values()


def test_the_same_post_lists_nothing_twice(book):
    post(book, POST)
    post(book, f"build 1 air wing\n{ASKED}", add=True)
    write(book, "Question", "Where is the frigate?")
    write(book, "Answer", ANSWER)
    post(book, POST)
    resolve(book)
    post(book, POST)
    assert len(table(book, "Messages")) == 1


def test_a_question_that_is_asked_again_has_a_new_row_only_once_it_was_answered(book):
    resolve(book)
    post(book, ASKED)
    assert len(table(book, "Messages")) == 1
    write(book, "Answer", ANSWER)
    resolve(book)
    post(book, ASKED)
    assert [row["Turn"] for row in table(book, "Messages")] == [5, 7]


def test_an_answer_is_in_one_briefing_of_one_nation(book):
    write(book, "Answer", ANSWER)
    resolve(book)
    assert f"You asked:\n> {ASKED}\n\n{ANSWER}\n" in briefing(book)
    assert briefing(book).count(ASKED) == 1
    for other in (None, "Cuba"):
        assert ASKED not in briefing(book, other) and ANSWER not in briefing(book, other)
    assert ANSWER in gmtools.export(book, gm=True)
    assert not about_messages(resolve(book))
    assert turns_with(book, ANSWER, 6) == [5]


def test_an_answer_after_the_resolve_is_in_that_briefing_and_then_in_the_next(book):
    resolve(book)
    write(book, "Answer", ANSWER)
    assert ANSWER in briefing(book)
    sent = copy_of(book)
    (told,) = about_messages(resolve(book))
    assert told.startswith("Messages!E2") and "write 5 under Briefing" in told
    assert f"You asked in turn 5:\n> {ASKED}\n\n{ANSWER}\n" in briefing(book)
    resolve(book)
    assert turns_with(book, ANSWER, 7) == [6]
    write(sent, "Briefing", 5)
    resolve(sent)
    assert turns_with(sent, ANSWER, 6) == [5]


def test_the_publish_button_spares_the_next_briefing_a_repeat(book, tmp_path, monkeypatch):
    monkeypatch.setattr("gmtools.actions.post_buttons.folder_at_home", lambda: tmp_path)
    resolve(book)
    write(book, "Answer", ANSWER)
    report = press(book, "publish", lambda _: True)
    assert [note.where for note in report.notes if "of Andes" in note.message] == ["Messages!E2"]
    assert ANSWER in (tmp_path / "published/private/Andes.bbcode.txt").read_text("utf-8")
    resolve(book)
    assert turns_with(book, ANSWER, 6) == [5]


def test_the_answer_to_a_later_question_is_not_in_an_earlier_briefing(book):
    resolve(book)
    post(book, "Is it raining?")
    write(book, "Answer", "It pours.", row=3)
    assert "pours" not in briefing(book)


def test_undo_takes_back_the_briefing_and_correct_keeps_each_answer_in_its_turn(book):
    type_in(book, "Messages", [{"Nation": "Andes", "Answer": "Early."}])
    before = table(book, "Messages")
    resolve(book)
    gmtools.undo(book)
    assert table(book, "Messages") == before
    resolve(book)
    write(book, "Answer", ANSWER)
    resolve(book)
    type_in(book, "Messages", [{"Nation": "Andes", "Answer": "Late."}])
    gmtools.correct(book, turn=5)
    assert [row["Briefing"] for row in table(book, "Messages")] == [6, 5, 6]


def test_a_private_word_comes_before_the_answers_and_follows_a_renamed_nation(book):
    write(book, "Answer", ANSWER)
    words = [{"Nation": "andes", "Answer": "=Beware.\nTruly."}, {"Turn": 6, "Nation": "Andes"}]
    type_in(book, "Messages", [words[0], words[1] | {"Answer": "Later."}])
    type_in(book, "Orders", [{"Nation": "GM", "Order": "rename Andes to Inca Republic"}])
    resolve(book)
    text = briefing(book, "Inca Republic")
    assert "== From the GM ==\n\n=Beware.\n\nTruly.\n\nYou asked:" in text and "Later" not in text
    resolve(book)
    assert "Later." in briefing(book, "Inca Republic")


@pytest.mark.parametrize("nation", ["", "Andez", "Andes, Cuba", "Everyone"])
def test_a_word_for_no_one_nation_stops_check_and_publishing_but_not_the_turn(book, nation):
    type_in(book, "Messages", [{"Nation": nation, "Answer": "Beware."}])
    with pytest.raises(gmtools.InputError, match=r"^Messages!B3: "):
        gmtools.check(book)
    resolve(book)
    with pytest.raises(gmtools.InputError, match=r"^Messages!B3: "):
        gmtools.export(book)
    write(book, "Nation", "Cuba", row=3)
    assert "Beware." in briefing(book, "Cuba")


def test_a_lost_column_stops_no_turn_but_no_question_is_written_astray(book):
    del book.sheets["Messages"][1][header_of(book, "Messages")["Nation"]]
    post(book, "build 1 army", "Cuba")
    resolve(book)
    with pytest.raises(gmtools.InputError, match="no Nation column"):
        post(book, "Is it raining?", "Cuba")


def test_an_older_workbook_gains_the_sheet_beside_one_of_the_gms():
    book = small_game().in_memory()
    book.sheets["Messages"] = own = {1: {1: "From", 2: "Answer"}, 2: {1: "Ann", 2: "Maybe"}}
    book.sheets.pop("Journal", None)
    post(book, POST)
    assert book.sheets["Messages"] == own
    assert [row["Question"] for row in table(book, "Messages (gmtools)")] == [ASKED]


def test_a_template_that_does_not_know_of_messages_finds_them_among_the_articles(book, tmp_path):
    (old := tmp_path / "old.j2").write_text(
        "{% for a in articles.opening if a.private %}{{ a.headline }} {{ a.text }}{% endfor %}"
    )
    write(book, "Answer", ANSWER)
    resolve(book)
    assert briefing(book, template=old) == f"You asked: “{ASKED}” {ANSWER}\n"
