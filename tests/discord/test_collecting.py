"""Collect reads Discord, and the reminders and receipts tell players what it made of that."""

from datetime import timedelta

import pytest
from typer.testing import CliRunner

import gmtools
from gmtools import times
from gmtools.cli import app
from tests.support.books import table, type_in
from tests.support.discord.game import type_at


def orders(book):
    rows = (row for row in table(book, "Orders") if not row["Status"])
    return [(row["Nation"], row["Order"], row["Secret"]) for row in rows]


@pytest.fixture
def say(discord, server):
    """After the update that opens turn 6, and after an order that was for turn 5."""
    discord.say(server.orders, server.users["Plata"], "disband 1 army")
    discord.say(server.updates, discord.bot, "**Orders for turn 6 are open.**")

    def say(nation, text, private=False, **more):
        channel = server.inbox[nation] if private else server.orders
        return discord.say(channel, server.users[nation], text, **more)

    return say


def test_players_are_known_by_id_in_every_channel(discord, server, book, say):
    say("Andes", f"declare war on <@{server.users['Cuba']}>")
    say("Andes", f"build 1 army\nHello, <@&{server.role}> of <#{server.orders}>!", private=True)
    say("Brazil", "", private=True, files={"message.txt": b"build 2 armies", "plan.png": b"?"})
    say("Cuba", "build 3 armies", type=6)  # A notice that they pinned something.
    discord.say(server.orders, discord.add_user("che", display="che"), "disband 1 army")
    discord.say(server.orders, discord.gm, "build 9 armies, says nobody")
    discord.say(server.inbox["Plata"], discord.bot, "build 1 army: done")
    discord.say(server.updates, server.users["Plata"], "build 4 armies")
    done = gmtools.collect(book)
    entered = [
        ("Andes", "declare war on Cuba", ""),
        ("Andes", "build 1 army", "yes"),
        ("Andes", "note: Hello, @role of #channel!", "yes"),
        ("Brazil", "build 2 armies", "yes"),
    ]
    assert orders(book) == entered and [post.author for post in done.set_apart] == ["che"]
    assert 'Brazil has posted "plan.png"' in str(done.warnings)
    gmtools.collect(book)
    assert orders(book) == entered


@pytest.mark.slow
def test_an_edit_is_picked_up(discord, book, say):
    message = say("Cuba", "build 1 army")
    gmtools.collect(book)
    message |= {"content": "build 2 armies", "edited_timestamp": discord.clock.isoformat()}
    gmtools.collect(book)
    assert orders(book) == [("Cuba", "build 2 armies", "")]


@pytest.mark.slow
def test_empty_text_is_the_intent_and_never_an_empty_turn(discord, book, say):
    say("Andes", "build 1 army")
    say("Brazil", "build 2 armies", private=True)
    discord.has_intent = False  # The bot's flags have not caught up.
    assert "turn on Message Content Intent" in str(gmtools.collect(book).warnings)
    assert orders(book) == [("Brazil", "build 2 armies", "yes")]
    discord.has_intent = True
    gmtools.collect(book)
    assert ("Andes", "build 1 army", "") in orders(book)


def test_when_discord_is_down_it_is_tried_for_one_channel_only(discord, book):
    discord.befall("", 503, times=99)
    before = book.read_bytes()
    with pytest.raises(gmtools.InputError, match="status 503"):
        gmtools.collect(book)
    assert len(discord.requests) == 4 and book.read_bytes() == before


def test_a_file_that_discord_does_not_keep_is_not_fetched(discord, book, say):
    from tests.support.web_server import serving

    with serving(lambda visit: visit.reply("build 1 army")) as other:
        say("Andes", "", files={"orders.txt": b""})["attachments"][0]["url"] = other.url
        assert "which gmtools cannot read" in str(gmtools.collect(book).warnings)
    assert other.visits == [] and orders(book) == []


@pytest.mark.slow
def test_reminders_and_receipts_tell_each_only_their_own(discord, server, book, say, monkeypatch):
    type_in(book, "Settings", {"Deadline": "14 March 2127 20:00 UTC"})
    say("Andes", "build 1 army\nattack Puro with 2 armies")
    say("Brazil", "build 2 armies", private=True)
    say("Cuba", "Good luck, everyone!")
    (question,) = gmtools.collect(book).questions
    typed = ["note: watch this one", "event: a great victory", "evnt: a plot against them"]
    type_in(book, "Orders", [{"Nation": "Brazil", "Order": order} for order in typed])
    type_at(book, "Orders!E8", "fail")

    done = gmtools.send(book, yes=True, reminders=True, receipts=True)
    assert done.summary == "Sent 2 reminders and 2 receipts."
    got = {nation: "\n".join(discord.texts(inbox)) for nation, inbox in server.inbox.items()}
    assert "read as:\n\n- build 1 army\n" in got["Andes"] and "fail" not in got["Andes"]
    assert "the GM will look at them:\n\n- attack Puro with 2 armies" in got["Andes"]
    assert "read as:\n\n- build 2 armies (secret)\n\nThis does not say" in got["Brazil"]
    assert "Orders close on Friday 14 March 2127, 20:00 UTC." in got["Plata"]
    assert "No orders have come yet from Cuba." in got["Cuba"] and "Good luck" in got["Cuba"]
    assert len(discord.texts(server.updates)) == 1

    type_at(book, question.where.replace("!E", "!C"), "attack Peru with 2 armies")
    type_at(book, question.where.replace("!C", "!E"), None)
    done = gmtools.send(book, yes=True, reminders=True, receipts=True)
    assert [text.title for text in done.delivered] == ["Receipt for Andes"]
    tomorrow = times.now() + timedelta(days=1)
    monkeypatch.setattr(times, "now", lambda: tomorrow)
    assert gmtools.send(book, yes=True, reminders=True).summary == "Sent 2 reminders."


def test_a_forums_gm_gets_the_same_to_copy(game_xlsx):
    type_at(game_xlsx, "Orders!B7", "Plata")
    text = CliRunner().invoke(app, ["remind", str(game_xlsx)]).output
    assert "No orders have come yet from:\n\n[LIST]\n[*]Cuba\n[/LIST]" in text
    assert "===== Receipt for Brazil: send it only to its player =====" in text
    assert "[*]offer 2 IP to Uruguay\n[*]declare war on Plata\n" in text
    with pytest.raises(gmtools.InputError, match="this game is not on Discord"):
        gmtools.send(game_xlsx, yes=True, reminders=True)


def test_threads_are_read_with_their_channel(discord, server, book, say):
    def thread(name, parent, nation, text, type=11, archived=False):
        id = discord.add_channel(name, type=type, parent=parent)
        discord.channels[id]["thread_metadata"]["archived"] = archived
        discord.say(id, server.users[nation], text)
        return id

    say("Cuba", "build 1 army")
    thread("turn 6", server.orders, "Andes", "build 2 armies", archived=True)
    thread("hush", server.orders, "Brazil", "build 3 armies", type=12, archived=True)
    thread("plans", server.inbox["Plata"], "Plata", "build 4 armies")
    thread("chat", server.updates, "Cuba", "build 5 armies")
    discord.hidden.add(thread("shut", server.orders, "Cuba", "build 6 armies", type=12))
    result = CliRunner().invoke(app, ["collect", str(book)])
    assert orders(book) == [
        ("Cuba", "build 1 army", ""),
        ("Andes", "build 2 armies", ""),
        ("Brazil", "build 3 armies", "yes"),
        ("Plata", "build 4 armies", "yes"),
    ]
    assert result.exit_code == 0 and 'cannot read the thread "shut"' in result.stderr
    assert "reading Discord Orders..." in result.stderr


def test_a_channel_that_fails_is_told_by_the_exit_status(discord, server, book, say):
    say("Cuba", "build 1 army")
    discord.hidden.add(server.inbox["Andes"])
    result = CliRunner().invoke(app, ["collect", str(book)])
    assert result.exit_code == 3 and "1 new. 1 source could not be read." in result.stdout
