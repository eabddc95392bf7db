"""After an undo, Discord gets what has changed since the playing that it was told."""

import pytest

import gmtools
from tests.support.books import type_in
from tests.support.discord.game import posts_of, type_at

DECLARES_WAR, BUILDS = "Orders!E5", "Orders!E2"
"""The Ruling cells of two orders."""


def replay(book, cell, ruling):
    gmtools.undo(book)
    type_at(book, cell, ruling)
    gmtools.resolve(book)


def titles(done):
    return [text.title for text in done.delivered]


@pytest.mark.slow
def test_the_errata_and_the_briefings_that_changed_go_once(discord, server, book):
    gmtools.send(book, yes=True)
    told = len(discord.texts(server.updates))
    replay(book, DECLARES_WAR, "skip")
    done = gmtools.send(book, yes=True)
    assert done.listed[0].startswith("Everyone (#updates): errata for turn 5")
    errata = "\n".join(discord.texts(server.updates)[told:])
    assert "## Errata for turn 5" in errata and "- Brazil and Plata are not at war." in errata
    assert "[B]" not in errata and "Update" not in titles(done)
    fresh = posts_of(book, "Brazil")
    preface = "**This replaces the earlier briefing for turn 5.**"
    assert discord.texts(server.inbox["Brazil"])[-len(fresh) - 1 :] == [preface, *fresh]
    again = gmtools.send(book, yes=True)
    assert again.summary == "Sent nothing. 6 texts had gone before."


@pytest.mark.slow
def test_a_turn_that_was_never_sent_needs_no_errata(discord, server, book):
    replay(book, DECLARES_WAR, "skip")
    gmtools.send(book, yes=True)
    assert gmtools.send(book, yes=True).delivered == ()
    assert discord.texts(server.updates) == posts_of(book)


@pytest.mark.slow
def test_a_playing_that_nobody_saw_is_never_quoted(discord, server, book):
    gmtools.send(book, yes=True)
    told = len(discord.texts(server.updates))
    replay(book, DECLARES_WAR, "skip")
    replay(book, BUILDS, "skip")
    gmtools.send(book, yes=True)
    preface, *posts = discord.texts(server.updates)[told:]
    assert preface == "**This replaces the earlier update for turn 5.**" and posts == posts_of(book)
    assert gmtools.send(book, yes=True).delivered == ()


@pytest.mark.slow
def test_correcting_an_earlier_turn_sends_the_errata_of_each(book):
    gmtools.send(book, yes=True)
    type_in(book, "Orders", [{"Nation": "Cuba", "Order": "build 1 army"}])
    gmtools.resolve(book)
    gmtools.send(book, yes=True)
    gmtools.undo(book)
    done = gmtools.send(book, yes=True)
    assert done.delivered == () and "Turn 6 was sent, and is undone" in str(done.warnings)
    gmtools.resolve(book)
    assert gmtools.send(book, yes=True).delivered == ()
    type_at(book, DECLARES_WAR, "skip")
    gmtools.correct(book)
    public = [(t.turn, t.title) for t in gmtools.send(book, yes=True).delivered if not t.nation]
    assert public == [(5, "Errata"), (6, "Errata")]
    assert gmtools.send(book, yes=True).delivered == ()
