"""The first turn of the 25-player sample, from its players' messages to their briefings."""

from datetime import UTC, datetime, timedelta

import pytest
from typer.testing import CliRunner

import gmtools
from gmtools import times
from gmtools.actions.new_game import create
from gmtools.cli import app
from gmtools.workbook.new_book.samples import Sample
from tests.support.books import table, type_in
from tests.support.discord.game import seat, type_at

POSTS, PAGES = "POST /channels/.*/messages", "GET /channels/.*/messages"


def run(*arguments, typed=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=typed)


def published(folder, pattern):
    """The posts that Publish wrote, trimmed as Discord trims them."""
    text = "".join(path.read_text(encoding="utf-8") for path in sorted(folder.glob(pattern)))
    return "".join(text.replace(f"{'-' * 20} cut here {'-' * 20}", "").split())


@pytest.mark.slow
def test_25_players_from_channel_to_briefings_with_no_paste(discord, tmp_path):
    content = Sample.named("cold-war-1960").content()
    players = {row["Nation"]: row["Player"] for row in content.tables["Nations"]}
    server = seat(discord, players)
    content.settings |= server.cells["Settings"]
    content.merge("Nations", server.cells["Nations"])
    book = create(tmp_path / "game.xlsx", content)
    assert len(players) == 25

    posted = []
    for number, (nation, user) in enumerate(server.users.items()):
        is_secret = number % 3 == 0
        posted.append((nation, order := f"build {number % 2 + 1} armies", "yes" * is_secret))
        discord.say(server.inbox[nation] if is_secret else server.orders, user, order)
        for _ in range(9):  # So that the channel takes three pages.
            discord.say(server.orders, discord.gm, "Noted.")

    discord.has_intent, discord.flags = False, 0
    assert "turn on Message Content Intent" in run("collect", book).output
    discord.has_intent, discord.flags = True, 1 << 19
    for skip, kind in ((1, 429), (2, 500), (3, "drop")):
        discord.befall(PAGES, kind, skip=skip)
    assert run("collect", book).exit_code == 0
    assert discord.requests.count(f"GET /channels/{server.orders}/messages") > 3
    rows = [(row["Nation"], row["Order"], row["Secret"]) for row in table(book, "Orders")]
    assert sorted(rows) == sorted(posted)
    assert run("resolve", book).exit_code == 0

    closed = ("Soviet Union", "Britain")
    discord.closed.update(server.users[nation] for nation in closed)
    for skip, kind, lands in (
        (1, 429, 0),
        (3, 502, 1),
        (9, "drop", 1),
        (14, "drop", 0),
        (20, 503, 0),
    ):
        discord.befall(POSTS, kind, times=2, skip=skip, lands=lands)
    first = run("send", book, typed="y\n")
    assert first.exit_code == 3 and "Sent the update and 23 briefings." in first.output
    assert not any(mishap.times for mishap in discord.mishaps)
    discord.closed.clear()
    assert "Sent 2 briefings. 24 texts had gone before." in run("send", book, "--yes").output

    folder = gmtools.publish(book, tmp_path / "out", formats="discord").folder
    assert "".join("".join(discord.texts(server.updates)).split()) == published(
        folder, "public/update*"
    )
    map_png = (folder / "public" / "map.png").read_bytes()
    assert discord.attached(server.updates) == {
        "map-turn-1.png": map_png,
        "map-named-turn-1.png": (folder / "public/map-named.png").read_bytes(),
    }
    for nation, inbox in server.inbox.items():
        arrived = "".join("".join(discord.texts(inbox)).split())
        assert arrived == published(folder, f"private/{nation}.discord.md"), nation
        own = [folder / "private" / f"{nation}{suffix}" for suffix in (".html", ".png")]
        files = sorted(discord.attached(inbox).values())
        assert files == sorted(path.read_bytes() for path in own if path.exists()) != []
    assert discord.pinged == [] and discord.texts(server.orders) == []


@pytest.mark.slow
def test_the_last_update_comes_with_the_chronicle(discord, server, open_book):
    type_in(open_book, "Orders", [{"Nation": "GM", "Order": "GM: end the game"}])
    gmtools.resolve(open_book)
    assert gmtools.send(open_book, yes=True).failures == ()
    assert b"the chronicle" in discord.attached(server.updates)["chronicle.html"]


@pytest.mark.slow
def test_before_the_first_turn_the_rules_the_form_and_the_briefings_go(discord, server, open_book):
    assert (
        gmtools.send(open_book, yes=True).summary
        == "Sent the rules, the sign-up form and 4 briefings."
    )
    assert gmtools.send(open_book, yes=True).delivered == ()
    folder, inbox = gmtools.publish(open_book, formats="discord").folder, server.inbox["Brazil"]
    arrived = "".join("".join(discord.texts(inbox)).split())
    assert arrived == published(folder, "private/Brazil.discord.md")
    opening = "".join(
        published(folder, f"public/{name}.discord.md") for name in ("rules", "sign-up")
    )
    assert "".join("".join(discord.texts(server.updates)).split()) == opening
    assert list(discord.attached(server.updates)) == ["map-named.png", "map-free-land.png"]
    assert "<h2>Sign-up form</h2>" in (folder / "gm/copy-and-post.html").read_text("utf-8")
    assert discord.attached(inbox) == {"Brazil.png": (folder / "private/Brazil.png").read_bytes()}


@pytest.mark.slow
def test_two_turns_in_a_row_with_a_weekly_deadline(discord, server, book, monkeypatch):
    def say(nation, text, days=0):
        discord.clock += timedelta(days)
        return discord.say(server.orders, server.users[nation], text)

    def collected():
        done = gmtools.collect(book)
        return [(r.nation, r.order) for r in done.rows], [p.status for p in done.set_apart]

    discord.clock = datetime(2026, 3, 9, 12, tzinfo=UTC)  # A Monday.
    monkeypatch.setattr(times, "now", lambda: discord.clock)
    type_in(book, "Settings", {"Deadline": "Sunday 20:00", "Time Zone": "UTC-5"})
    for sunday, early in ((15, []), (22, ["before the update"])):
        assert gmtools.send(book, yes=True).summary == "Sent the update and 4 briefings."
        assert f"close on Sunday {sunday} March" in "".join(discord.texts(server.updates))
        edited, deleted = say("Andes", "build 1 army"), say("Cuba", "build 1 army")
        assert collected() == ([("Andes", "build 1 army"), ("Cuba", "build 1 army")], early)
        edited |= {"content": "build 2 armies", "edited_timestamp": discord.clock.isoformat()}
        discord.messages[server.orders].remove(deleted)
        say("Brazil", "build 3 armies", days=7)
        assert collected() == ([("Andes", "build 2 armies")], [*early, "late"])
        with pytest.raises(gmtools.InputError, match="its post has been deleted") as asked:
            gmtools.resolve(book)
        type_at(book, asked.value.problems[0].where, "skip")
        say("Plata", "build 4 armies")
        gmtools.resolve(book)
