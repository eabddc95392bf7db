"""Collecting, from a source that is only a list of posts."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

import gmtools
from gmtools import times
from gmtools.actions import buttons, collect
from gmtools.channels.feeds import Feed, FetchedPost
from tests.posts.desk import rows
from tests.posts.world import new_book
from tests.support.books import cells, table, type_in
from tests.support.campaigns import refusal, retype

UPDATE = "[B]Orders for turn 3 are open.[/B]"


def at(day, hour=12, minute=0):
    return datetime(2026, 3, day, hour, minute, tzinfo=UTC)


class Table:
    """A game at turn 3, whose orders close on 14 March at 20:00 in New York, or 0:00 UTC."""

    def __init__(self):
        self.book, self.posts, self.now = new_book(), [], at(13)
        type_in(self.book, "Settings", {"Deadline": "14 March 2026 8pm", "Time Zone": "New York"})
        self.saved = []
        self.post("the_gm", UPDATE, at(10))

    def post(self, author, text, time=None, **more):
        number = str(len(self.posts))
        post = FetchedPost("Test", number, author, "", time or at(12), None, text)
        self.posts.append(replace(post, **more))
        return len(self.posts) - 1

    def edit(self, number, text, time):
        self.posts[number] = replace(self.posts[number], text=text, edited=time)

    def save(self, author, text, time):
        """A private message, in the folder of saved pages."""
        number = f"message {len(self.saved)}"
        self.saved.append(FetchedPost("Test", number, author, "", time, None, text, True))

    def feeds(self, *_):
        thread, saved = (sorted(p, key=lambda p: p.time)[::-1] for p in (self.posts, self.saved))
        return [Feed("the thread", "", thread), Feed("Orders", "", saved, is_saved=True)]

    def next_turn(self, time):
        """Resolve, and post the update."""
        self.now = time
        gmtools.resolve(self.book, allow_empty=True)
        self.post("the_gm", text := gmtools.export(self.book), time)
        return text.replace("[PLAIN]", "")

    def collect(self):
        return gmtools.collect(self.book)

    def apart(self):
        return [(post.author, post.status) for post in self.collect().set_apart]


@pytest.fixture
def game(monkeypatch):
    game = Table()
    monkeypatch.setattr(collect, "forum_feeds", game.feeds)
    monkeypatch.setattr(times, "now", lambda: game.now)
    return game


def test_collecting_again_adds_nothing(game):
    game.post("Condor", "build 2 armies\nWhat a day.")
    assert game.collect().summary.startswith("Posts: 1 new. Turn 3: 1 order")
    before = cells(game.book)
    assert game.collect().summary.startswith("Posts: 1 read before.")
    assert cells(game.book) == before


def test_an_edit_replaces_what_that_post_gave_and_no_more(game):
    first = game.post("condor", "build 2 armies\nSECRET: build a nuke\noffer 1 IP to Iraq")
    game.post("condor", "also build a frigate")
    game.collect()
    game.edit(first, "offer 1 IP to Iraq\nbuild 3 armies", at(13))
    assert not game.collect().questions
    assert sorted(rows(game.book)) == [
        "also build a frigate",
        "build 3 armies",
        "offer 1 IP to Iraq",
    ]


def test_an_edit_does_not_revive_what_a_later_post_replaced(game):
    first = game.post("condor", "build 2 armies\nnuke Peru")
    game.post("condor", "This replaces my earlier post.\nbuild 1 frigate")
    game.collect()
    game.edit(first, "build 2 armies\nnuke Peru\nSorry for the typo.", at(13))
    asked = [row.order for row in game.collect().rows if row.question]
    assert asked == ["build 2 armies", "nuke Peru"]


def test_late_posts_late_edits_and_strangers_are_set_apart(game):
    first = game.post("condor", "build 2 armies", at(15, 0, 0))
    game.collect()
    game.edit(first, "build 5 armies", at(15, 0, 1))
    game.post("dom_pedro", "build a nuke", at(15, 0, 1))
    game.post("cóndor", "disband 2 armies")
    game.post("Brazil", "nuke Peru")
    game.post("the_gm", "Two days left, all!")
    assert dict(game.apart()) == {
        "condor": "edited late",
        "dom_pedro": "late",
        "cóndor": "not a player",
        "Brazil": "not a player",
    }
    assert rows(game.book) == ["build 2 armies"]
    retype(game.book, "Collected", "condor", Take="yes")
    retype(game.book, "Collected", "dom_pedro", Take="no")
    retype(game.book, "Collected", "Test 4", Take="yes", Nation="Plata")
    assert game.apart() == [("cóndor", "not a player")]
    assert sorted(rows(game.book)) == ["build 5 armies", "nuke Peru"]


def test_a_yes_does_not_cover_words_that_came_after_it(game):
    late = game.post("condor", "build 2 armies", at(16))
    game.collect()
    retype(game.book, "Collected", "condor", Take="yes")
    game.edit(late, "nuke Peru", at(17))
    assert game.apart() == game.apart() == [("condor", "late")]


@pytest.mark.parametrize("last_dated_edit", [None, at(13)])
def test_an_undated_edit_that_is_found_after_the_deadline_is_set_apart(game, last_dated_edit):
    first = game.post("condor", "build 2 armies", edited=last_dated_edit)
    game.collect()
    game.edit(first, "build 5 armies", last_dated_edit)
    game.now = at(16)
    assert game.apart() == game.apart() == [("condor", "edited late")]


def test_a_stranger_who_turns_out_to_be_a_player_is_entered(game):
    game.post("gaucho", "build 2 armies")
    assert game.apart() == [("gaucho", "not a player")]
    type_in(game.book, "Nations", [{"Nation": "Plata", "Player": "ana, @Gaucho"}])
    assert [row.nation for row in game.collect().rows] == ["Plata"]


def test_the_turn_begins_at_the_first_update_and_no_quote_or_copy_of_it(game):
    game.post("condor", "nuke Peru", at(9))
    game.post("condor", "build 2 armies", at(11))
    game.post("dom_pedro", f"[QUOTE]{UPDATE}[/QUOTE]\nbuild a nuke")
    game.post("joker", UPDATE, at(13))
    assert game.apart() == [("joker", "not a player")]
    assert rows(game.book) == ["build 2 armies", "build a nuke"]


def test_the_next_turn_takes_only_what_is_new(game):
    game.post("condor", "build 2 armies")
    game.collect()
    gmtools.resolve(game.book)
    game.post("dom_pedro", "build 1 army", at(15))
    game.post("the_gm", UPDATE.replace("3", "4"), at(16))
    game.post("condor", "build 2 armies", at(17))
    assert "before turn 4 began" in str(refusal(game.book, gmtools.collect))
    type_in(game.book, "Settings", {"Deadline": "2026-03-21"})
    done = game.collect()
    assert [(row.order, row.question) for row in done.rows] == [("build 2 armies", "")]
    assert [post.status for post in done.set_apart] == ["before the update"]


def test_with_no_update_a_long_thread_needs_a_start(game):
    game.posts.clear()
    game.post("condor", "nuke Peru", datetime(2026, 1, 1, tzinfo=UTC))
    game.post("condor", "build 2 armies")
    assert "as Collect From" in str(refusal(game.book, gmtools.collect))
    type_in(game.book, "Settings", {"Collect From": "10 March 2026"})
    game.collect()
    assert rows(game.book) == ["build 2 armies"]


def test_a_private_message_is_secret_where_it_can_be(game):
    game.post("condor", "build a nuke\ndeclare war on Brazil", private=True)
    assert not game.collect().questions
    assert rows(game.book) == ["!build a nuke", "declare war on Brazil"]


def test_the_orders_of_a_deleted_post_wait_for_the_gm_unless_they_are_posted_again(game):
    game.post("condor", "build 2 armies\nWhat a day.")
    game.post("dom_pedro", "offer 1 IP to Iraq")
    game.collect()
    game.post("dom_pedro", "offer 1 IP to Iraq")
    deleted, _ = game.posts.pop(1), game.posts.pop(1)
    (question,) = game.collect().questions
    assert '"build 2 armies" waits for you' in question.message
    assert "its post has been deleted" in str(refusal(game.book))
    assert (done := game.collect()).remarks == done.set_apart == ()
    game.posts.append(deleted)  # A moderator had only hidden it.
    assert game.collect().rows == ()
    gmtools.resolve(game.book)


def test_a_post_that_is_deleted_and_posted_anew_is_replaced(game):
    game.post("condor", "build 2 armies\noffer 1 IP to Iraq")
    game.collect()
    game.post("condor", "build 3 armies\noffer 1 IP to Iraq")
    game.posts.pop(1)
    assert not game.collect().questions
    assert sorted(rows(game.book)) == ["build 3 armies", "offer 1 IP to Iraq"]


def test_the_button_collects(game):
    game.post("condor", "build 2 armies")
    assert buttons.press(game.book, "collect", bool).headline.startswith("Posts: 1 new.")
    assert [row["Status"] for row in table(game.book, "Collected")] == ["your update", "entered"]


def test_the_update_shows_the_next_deadline_and_never_the_last(game):
    def closing():
        made = gmtools.export_posts(game.book, format="text")
        return made.text.partition("are open.")[2].partition("\n")[0], str(made.warnings)

    game.post("condor", "build 2 armies")
    game.collect()
    gmtools.resolve(game.book)
    assert closing()[0] == "" and "this was turn 3's deadline" in closing()[1]
    type_in(game.book, "Settings", {"Deadline": "soon"})
    assert closing()[0] == "" and "The update shows no deadline" in closing()[1]
    type_in(game.book, "Settings", {"Deadline": "2026-03-21 20:00"})
    shown = " They close on Saturday 21 March 2026, 20:00 New York time (UTC-04:00)."
    assert closing() == (shown, "()")
    type_in(game.book, "Orders", [{"Nation": "Brazil", "Order": "pass"}])
    gmtools.resolve(game.book)
    assert "They close" not in gmtools.export(game.book, turn=3)


def test_a_gm_who_also_plays_gives_no_orders_in_the_update(game):
    game.posts.clear()
    game.post("dom_pedro", "nuke Peru", at(9))
    game.post("condor", "Post 1 of 3\n\nWe build 5 armies.", at(10, 1))
    game.post("condor", f"Post 2 of 3\n\n{UPDATE}", at(10, 2))
    game.post("condor", "Post 3 of 3\n\nbuild 4 armies", at(10, 3))
    game.post("condor", "build 2 armies")
    assert not game.apart()
    assert rows(game.book) == ["build 2 armies"]


def test_the_turn_warns_of_a_late_post_and_waits_for_one_that_was_taken(game):
    game.post("condor", "build 2 armies")
    game.post("dom_pedro", "build 1 army", at(16))
    game.collect()
    assert "leaves out 1 post of Brazil" in str(gmtools.check(game.book).warnings)
    retype(game.book, "Collected", "dom_pedro", Take="yes")
    assert "Press Collect" in str(refusal(game.book))
    game.collect()
    assert "Collected" not in str(gmtools.resolve(game.book).warnings)


def test_after_an_undo_a_late_post_can_be_taken_and_the_next_turns_are_left_alone(game):
    game.post("condor", "build 2 armies")
    game.post("dom_pedro", "build 1 army", at(16))
    game.collect()
    gmtools.resolve(game.book)
    type_in(game.book, "Settings", {"Deadline": "2026-03-21"})
    game.post("the_gm", UPDATE.replace("3", "4"), at(17))
    game.post("condor", "offer 1 IP to Peru", at(18))
    game.collect()
    gmtools.undo(game.book)
    game.post("el_barbudo", "nuke Peru", at(19))
    retype(game.book, "Collected", "dom_pedro", Take="yes")
    assert [(row.nation, row.order) for row in game.collect().rows] == [("Brazil", "build 1 army")]
    gmtools.resolve(game.book)
    assert [row.order for row in game.collect().rows] == ["nuke Peru"]


def test_an_edit_finds_its_orders_after_the_nation_is_renamed(game):
    first = game.post("condor", "build 2 armies")
    game.collect()
    retype(game.book, "Nations", "condor", Nation="Inca Realm", Aliases="Andean Union, Andes")
    game.edit(first, "build 3 armies", at(13))
    assert not game.collect().questions
    assert rows(game.book) == ["build 3 armies"]


def test_a_longer_deadline_lets_in_what_was_late(game):
    game.post("condor", "build 2 armies", edited=at(15, 1))
    game.post("dom_pedro", "build 1 army", at(15, 2))
    game.now = at(17)
    assert len(game.apart()) == 2
    type_in(game.book, "Settings", {"Deadline": "15 March 2026"})
    assert not game.apart()
    assert rows(game.book) == ["build 2 armies", "build 1 army"]


@pytest.mark.parametrize("sent", [at(11), at(15)], ids=["among last turn's", "after them"])
def test_a_message_that_is_saved_late_is_set_apart_and_counts_after_an_undo(game, sent):
    type_in(game.book, "Settings", {"Deadline": ""})
    game.save("condor", "build 2 armies", at(12))
    game.collect()
    game.next_turn(at(16))
    game.collect()
    game.save("dom_pedro", "build a nuke", sent)
    assert game.apart() == game.apart() == [("dom_pedro", "before the update")]
    gmtools.undo(game.book)
    retype(game.book, "Collected", "dom_pedro", Take="yes")
    assert [(row.nation, row.secret) for row in game.collect().rows] == [("Brazil", True)]
    gmtools.resolve(game.book)
    assert (done := game.collect()).rows == done.set_apart == ()


def test_in_the_first_turn_that_is_collected_the_gm_hears_of_an_older_message(game):
    game.collect()
    game.save("condor", "build a nuke", at(8))
    game.save("the_gm", "Noted.", at(9))
    assert "give an earlier time as Collect From" in str(game.collect().remarks)
    type_in(game.book, "Settings", {"Collect From": "7 March 2026"})
    assert game.apart() == [("condor", "before the update")]


def test_a_collect_before_the_update_says_so(game):
    game.collect()
    gmtools.resolve(game.book, allow_empty=True)
    assert "No update opens turn 4 yet" in str(game.collect().remarks)


def test_a_replaced_player_cannot_change_the_orders_by_an_edit(game):
    first = game.post("condor", "build 2 armies")
    game.collect()
    retype(game.book, "Nations", "condor", Player="llama")
    game.edit(first, "disband 2 armies", at(13))
    assert game.apart() == [("condor", "not a player")]
    assert rows(game.book) == ["build 2 armies"]


def test_a_weekly_deadline_moves_on_with_each_update_and_never_by_the_clock(game):
    type_in(game.book, "Settings", {"Deadline": "Saturday 20:00"})
    game.post("condor", "build 2 armies", at(15, 0, 0))
    game.post("dom_pedro", "build 1 army", at(15, 0, 1))
    game.now = at(23)
    assert game.apart() == [("dom_pedro", "late")]
    assert "They close on Saturday 28 March 2026, 20:00 New York" in game.next_turn(at(23))
    game.posts[-1] = replace(game.posts[-1], time=at(28))  # It lay unposted until that morning.
    game.post("condor", "build 1 army", at(28, 23))
    game.post("el_barbudo", "build 1 army", at(29, 1))
    assert game.apart() == [("el_barbudo", "late")]
    game.now = at(28, 22)
    assert "They close on Saturday 28 March" in gmtools.export(game.book, format="text")
    assert "Orders close on Saturday 28 March" in gmtools.remind(game.book)[0].posts[0]
    type_in(game.book, "Settings", {"Deadline": "Sunday 20:00"})
    assert not game.apart()


@pytest.mark.parametrize(("resolved", "closes"), [(at(12), "21 March"), (at(21), "28 March")])
@pytest.mark.slow
def test_a_weekly_deadline_is_not_last_turns_nor_within_a_day(game, resolved, closes):
    type_in(game.book, "Settings", {"Deadline": "Saturday 20:00"})
    game.collect()
    assert f"They close on Saturday {closes}" in game.next_turn(resolved)


def test_with_no_update_a_weekly_deadline_makes_nobody_late(game):
    game.posts.clear()
    type_in(game.book, "Settings", {"Deadline": "Saturday 20:00"})
    game.post("condor", "build 2 armies", at(16))
    done = game.collect()
    assert len(done.rows) == 1 and "no post counts as late" in str(done.remarks)
    type_in(game.book, "Settings", {"Collect From": "10 March 2026"})
    game.post("dom_pedro", "build 1 army", at(16))
    assert game.apart() == [("dom_pedro", "late")]
