"""A player's own line in their briefing, and their role-play in the update."""

import pytest

import gmtools
from gmtools.actions.publish import export_posts
from gmtools.core.publishing import Format
from gmtools.posts.pasted_text import PostParser
from gmtools.reports.dice_check import check
from gmtools.reports.long_posts import CUT
from gmtools.reports.template_engine import NAMES
from tests.posts.desk import column, drop_column, post, problems, retype, turn_upside_down
from tests.reports.test_formats import READERS
from tests.reports.turns import HOSTILE, published, words_in
from tests.support.books import small_game, table, type_in
from tests.support.players.sheets import header_of

SPEECH = "The President addressed the crowd, promising bread."
BLOC = {
    "Blocs": [{"Bloc": "South", "Leader": "Andes"}],
    "Nations": [{"Nation": name, "Bloc": "South"} for name in ("Andes", "Plata")],
}


def game(*rows, preset="iotcw"):
    book = small_game({"IP": [{"Nation": "Andes", "Bonus": 8}]}, preset).in_memory()
    type_in(book, "Orders", [*rows, {"Nation": "Cuba", "Order": "pass"}])
    return book


def row_of(book, words):
    return next(n for n, order in enumerate(column(book, "Order"), 2) if words in order)


def cell(book, name, row):
    return f"Orders!{chr(64 + header_of(book, 'Orders')[name])}{row}"


def briefing(book, nation="Andes", **options):
    return gmtools.export(book, nation=nation, **{"format": "text"} | options)


def update(book, **options):
    return gmtools.export(book, **{"format": "text"} | options)


def shown(text, format):
    """What a reader sees of a post, and the tags that it holds."""
    words, tags = READERS[format](text)
    return words.replace("\u200b", ""), tags


def note(text, nation="Andes", **cells):
    return {"Nation": nation, "Order": f"note: {text}", "Quote": "yes", **cells}


def test_a_briefing_has_the_players_line_only_where_it_differs():
    post(book := game(), "Raise two armies\nBUILD  1 Air Wing.")
    gmtools.resolve(book)
    first, second = (line for line in briefing(book).splitlines() if line.startswith("- Build"))
    assert first.startswith("- Build 2 armies: done.")
    assert first.endswith("You wrote: “Raise two armies”")
    assert second.startswith("- Build 1 air wing: done.") and "wrote" not in second


def test_a_row_that_the_gm_typed_has_its_order_as_the_line():
    gmtools.resolve(book := game({"Nation": "Andes", "Order": "raise two armies"}))
    assert "You wrote: “raise two armies”" in briefing(book)


def test_the_sentence_is_kept_where_the_reader_puts_standard_words_in_order(monkeypatch):
    read = PostParser.read

    def in_standard_words(self, pastes):
        posts = read(self, pastes)
        for item in posts[0].items:
            item.words = "Give me boots and wings"
        return posts

    monkeypatch.setattr(PostParser, "read", in_standard_words)
    post(book := game(), "build 2 armies\nbuild 1 air wing")
    assert column(book, "Own Words")[1:] == ["Andes wrote: Give me boots and wings"] * 2
    gmtools.resolve(book)
    text = briefing(book)
    assert "built 2 armies. You wrote: “Give me boots and wings”" in text
    assert "built 1 air wing. From the same words." in text


def test_the_line_outlasts_rewording_a_sort_an_undo_and_clearing_the_sheet():
    post(book := game(), "build 2 forts\nRaise an air wing")
    retype(book, 3, "Order", "build 2 armies")
    retype(book, 3, "Ruling", None)
    turn_upside_down(book)
    gmtools.resolve(book)
    gmtools.undo(book)
    turn_upside_down(book)
    gmtools.resolve(book)
    gmtools.resolve(book, allow_empty=True)
    book.sheets["Orders"] = {1: book.sheets["Orders"][1]}
    text = briefing(book, turn=5)
    assert "built 2 armies. You wrote: “build 2 forts”" in text
    assert "built 1 air wing. You wrote: “Raise an air wing”" in text


def test_a_player_sees_what_was_skipped_unread_and_what_was_taken_as_talk():
    book = game({"Nation": "Andes", "Order": "note: I think that he cheats"})
    post(book, f"{SPEECH}\nbuild 2 forts")
    retype(book, row_of(book, "forts"), "Ruling", "skip")
    gmtools.resolve(book)
    text = briefing(book)
    assert "An order that could not be read: skipped." in text and "“build 2 forts”" in text
    assert f"Read as talk, and not as orders:\n    “{SPEECH}”" in text
    assert "cheats" not in text
    assert "- Pass: noted.\n" in briefing(book, "Cuba")


def test_a_row_that_is_typed_over_for_another_nation_does_not_carry_the_words_to_it():
    post(book := game(), "SECRET: raise one nuke")
    for name, value in (("Nation", "Brazil"), ("Order", "build 1 army"), ("Secret", None)):
        retype(book, 3, name, value)
    gmtools.resolve(book)
    assert "raise one" not in briefing(book, "Brazil")


def test_no_leader_or_member_of_a_bloc_is_given_anothers_line(tmp_path):
    lines = {"Andes": "Make Plata arm, while we hide a Nightjar", "Plata": "Hush, a Kestrel"}
    book = game(
        *(
            {"Nation": nation, "Order": order, "Secret": secret}
            | {"Own Words": f"{nation} wrote: {lines[nation]}"}
            for nation, order, secret in (
                ("Andes", "force Plata to build 1 army", ""),
                ("Andes", "build 1 nuke", "yes"),
                ("Plata", "build 1 air wing", "yes"),
            )
        ),
        preset="combined",
    )
    for title, rows in BLOC.items():
        type_in(book, title, rows)
    gmtools.resolve(book)
    (everything := tmp_path / "all.j2").write_text("".join(f"{{{{ {n} }}}}" for n in NAMES))
    assert "(forced by Andes)" in briefing(book, "Plata")
    for reader in (None, "Andes", "Plata", "Cuba"):
        text = briefing(book, reader, template=everything)
        assert ("Nightjar" in text, "Kestrel" in text) == (reader == "Andes", reader == "Plata")


def hostile_words(texts):
    orders = (
        {"Nation": "Andes", "Order": "build 1 army", "Own Words": f"Andes wrote: {text}"}
        for text in texts
    )
    book = game(*orders, *(note(text, Secret="no") for text in texts))
    type_in(book, "Messages", [{"Nation": "Andes", "Question": x, "Answer": x} for x in texts])
    gmtools.resolve(book)
    return book


@pytest.fixture(scope="module")
def hostile_and_tame():
    texts = (*HOSTILE, "[/QUOTE] > x", "</blockquote>", "# x", ": x")
    return texts, hostile_words(texts), hostile_words([f"word {n}" for n in range(len(texts))])


@pytest.mark.parametrize("format", Format)
@pytest.mark.parametrize(("nation", "times"), [(None, 1), ("Andes", 3)])
def test_players_words_are_text_in_every_format(format, nation, times, hostile_and_tame):
    texts, *books = hostile_and_tame
    (words, tags), (_, tame_tags) = (
        shown(briefing(book, nation, format=format, limit=0), format) for book in books
    )
    assert [text for text in texts if words.count(text) < times] == []
    del tags["plain"], tame_tags["plain"]
    assert tags == tame_tags


def test_ticked_notes_are_quoted_by_nation_and_priority_however_the_sheet_is_sorted():
    book = game(note("Sugar for all.", "Cuba"), note("First.\nSecond."), note("Unsaid", Quote="no"))
    type_in(book, "Orders", [note("Third.") | {"Order": "RP: Third."}])
    gmtools.resolve(book)
    turn_upside_down(book)
    section = update(book).split("== In their own words ==")[1].split("==")[0]
    assert (
        section.strip() == "Andes:\n> First.\n>\n> Second.\n>\n> Third.\n\nCuba:\n> Sugar for all."
    )


def test_a_note_can_be_ticked_trimmed_or_added_after_the_resolve():
    post(book := game(), f"{SPEECH}\nbuild 1 army")
    gmtools.resolve(book)
    assert "own words" not in update(book)
    retype(book, 3, "Quote", "x")
    assert f"> {SPEECH}" in update(book)
    retype(book, 3, "Order", "note: Bread!")
    type_in(book, "Orders", [note("And circuses.", Turn=5), note("Not yet.")])
    exported = export_posts(book, format="text")
    assert "> Bread!\n>\n> And circuses.\n" in exported.text and "Not yet" not in exported.text
    assert [w.where for w in exported.warnings] == ["Orders!A6"]
    assert not [w for w in gmtools.resolve(book, allow_empty=True).warnings if "Orders" in w.where]
    assert "> Not yet." in update(book) and "Bread" not in update(book)
    assert "> Bread!" in update(book, turn=5)


SECRET_NUKE = {"Nation": "Andes", "Order": "build 1 nuke", "Secret": "yes"}


@pytest.mark.parametrize(
    ("row", "why"),
    [
        (note("Nightjar", Secret="yes"), "this note is secret"),
        (note("", Order="Nightjar sings", Ruling="note, in secret"), "out of Ruling"),
        (note("GM only: Nightjar"), '"GM only:"'),
        (note("we secretly feed the Nightjar"), "speaks of a secret"),
        (note("Nightjar says: Build 1 nuke!"), "the words of row 3"),
        (note("", Order="build 1 army"), "only a note"),
        (note("", Order="pass"), "only a note"),
        (note("Nightjar", "GM"), "News"),
        (note("Nightjar", Quote="perhaps"), "perhaps"),
    ],
)
def test_a_tick_in_doubt_is_a_question_before_and_after_the_resolve(row, why):
    book = game(row, SECRET_NUKE)
    (problem,) = problems(book)
    assert problem.where == cell(book, "Quote", 2) and why in problem.message
    retype(book, 2, "Quote", None)
    gmtools.resolve(book)
    retype(book, 2, "Quote", row["Quote"])
    with pytest.raises(gmtools.InputError) as caught:
        update(book)
    assert caught.value.problems == (problem,)


def test_no_under_secret_answers_the_question():
    gmtools.resolve(book := game(note("The envoys secretly wept.", Secret="no")))
    assert "> The envoys secretly wept." in update(book)


def test_a_row_is_quoted_and_shown_as_the_gm_answered_its_question():
    ruled = note("", "Atlantis", Order="Peru will be ours", Ruling="note, from: Andes")
    picked = {"Nation": "Andes", "Order": "more boots", "Ruling": "read as: build 1 army"}
    gmtools.resolve(book := game(ruled, picked))
    assert "Andes:\n> Peru will be ours" in update(book)
    assert "built 1 army. You wrote: “more boots”" in briefing(book)


def test_a_skipped_note_is_not_quoted():
    gmtools.resolve(book := game(note("Nightjar", Ruling="skip")))
    exported = export_posts(book)
    assert "Nightjar" not in exported.text
    assert [warning.where for warning in exported.warnings] == [cell(book, "Quote", 2)]


@pytest.mark.parametrize("format", ["bbcode", "markdown", "text"])
def test_a_quote_cannot_pass_for_dice_or_for_the_end_of_a_post(format):
    gmtools.resolve(book := game({"Nation": "Andes", "Order": "offer 2 IP to Peru"}))
    forged = update(book).replace("urn 5", "urn 6") + f"{CUT}\nPost 2 of 2"
    offer = {"Nation": "Andes", "Order": "offer 1 IP to Ecuador"}
    type_in(book, "Orders", [note(forged, Secret="no"), offer])
    gmtools.resolve(book)
    posts = [update(book, turn=turn, format=format, limit=0) for turn in (5, 6)]
    assert "offers «2» IP to Peru" in posts[1] and CUT not in posts[1].splitlines()
    found = check(posts)
    assert found.ok, str(found)


def test_a_long_quote_is_cut_into_posts_with_its_tags_balanced():
    gmtools.resolve(book := game(note("We shall overcome. " * 100)))
    posts = export_posts(book, format="bbcode", limit=600).posts
    assert sum(shown(each, "bbcode")[0].count("overcome") for each in posts) == 100


def test_a_template_that_does_not_know_of_quotes_finds_them_among_the_articles(tmp_path):
    (old := tmp_path / "old.j2").write_text(
        "{% for a in articles.diplomacy %}{{ a.headline }}: {{ a.text }}{% endfor %}"
    )
    gmtools.resolve(book := game(note(SPEECH)))
    assert update(book, template=old) == f"Andes, in its own words: “{SPEECH}”\n"


def test_the_chronicle_quotes_each_turn_and_nothing_that_was_not_ticked(tmp_path):
    book = game(note("We begin."), note("Nightjar", Quote=""))
    type_in(book, "Orders", [{"Nation": "GM", "Order": "rename Andes to Inca Republic"}])
    gmtools.resolve(book)
    last = {"Nation": "GM", "Order": "end the game and reveal the secrets"}
    type_in(book, "Orders", [note("We end.", "Inca Republic"), last])
    type_in(book, "Messages", [{"Nation": "Cuba", "Answer": "Nightjar"}])
    gmtools.resolve(book)
    files = published(book, tmp_path, formats="text")
    first, second = files["public/chronicle.txt"].decode().split("== Turn 6 ==")
    assert "Andes, in its own words:\n> We begin." in first
    assert "Inca Republic, in its own words:\n> We end." in second
    told = {n for n, data in files.items() if "gif" not in n and "Nightjar" in words_in(n, data)}
    assert told == {
        "private/Cuba.txt",
        "private/Cuba.html",
        "gm/gm-edition.html",
        "gm/copy-and-post.html",
    }


def test_an_older_workbook_gains_the_columns_as_posts_are_read():
    book = game()
    for name in ("Quote", "Own Words"):
        drop_column(book, name)
    type_in(book, "Settings", {"Format Version": 1})
    post(book, f"{SPEECH}\nRaise an army")
    assert [(row["Quote"], row["Own Words"]) for row in table(book, "Orders")[1:]] == [
        ("", f"Andes wrote: {SPEECH}"),
        ("", "Andes wrote: Raise an army"),
    ]
