"""The token and the webhook: where they are kept, where they go, and what Doctor says."""

import logging
import socket
import zipfile

import keyring
import pytest
from keyring.backend import KeyringBackend
from typer.testing import CliRunner

import gmtools
from gmtools.channels.discord import api, credentials
from gmtools.cli import app
from tests.support.books import type_in
from tests.support.discord import description
from tests.support.discord.game import posts_of, type_at
from tests.support.discord.stand_in import HISTORY, TOKEN, WEBHOOK_TOKEN
from tests.support.web_server import serving


def run(*arguments, typed=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=typed)


class InMemory(KeyringBackend):
    priority, kept = 0, None

    def get_password(self, service, name):
        return self.kept.get((service, name))

    def set_password(self, service, name, secret):
        self.kept[service, name] = secret


@pytest.fixture
def ring(monkeypatch, discord):
    monkeypatch.delenv("GMTOOLS_DISCORD_TOKEN")
    old, new = keyring.get_keyring(), InMemory()
    new.kept = {}
    keyring.set_keyring(new)
    yield new.kept
    keyring.set_keyring(old)


def test_the_guides_way_from_nothing_to_a_sound_game(discord, server, book, ring):
    assert "press New Application" in run("doctor", "--discord").output
    wrong = run("setup", "--discord", typed="a-client-secret\n")
    assert wrong.exit_code == 1 and "no bot token" in wrong.output and not ring
    assert run("setup", "--discord", typed=f' "Bot {TOKEN}"\r\n').exit_code == 0
    assert discord.requests == [] and list(ring.values()) == [TOKEN]

    discord.flags = 0
    discord.overwrite(server.orders, discord.bot, deny=HISTORY)
    found = run("doctor", "--discord", book)
    assert found.exit_code == 1 and "turn on Message Content Intent" in found.output
    assert "in #orders, your bot lacks Read Message History" in found.output
    # View Channel, Send Messages, Attach Files, Read Message History, Send Messages in Threads.
    assert f"&permissions={2**10 + 2**11 + 2**15 + 2**16 + 2**38}\n" in found.output

    discord.flags = 1 << 19
    discord.overwrite(server.orders, discord.bot)
    found = run("doctor", "--discord", book)
    assert found.exit_code == 0 and "Andes: @ana, in #andes" in found.output
    assert TOKEN not in found.output and all(r.startswith("GET") for r in discord.requests)


def test_with_no_keyring_nothing_is_stored_and_the_variable_is_named():
    result = run("setup", "--discord", typed=TOKEN)
    assert result.exit_code == 1 and "GMTOOLS_DISCORD_TOKEN" in result.output


def test_a_wrong_token_is_told_once(discord, book, monkeypatch):
    monkeypatch.setenv("GMTOOLS_DISCORD_TOKEN", f"old-{TOKEN}")
    with pytest.raises(gmtools.InputError, match="does not accept your bot's token"):
        gmtools.send(book, yes=True)
    assert len(discord.requests) == 1


@pytest.fixture
def no_ids(book, server):
    blank = {"Discord ID": "", "Discord Channel": ""}
    type_in(book, "Nations", [{"Nation": nation, **blank} for nation in server.users])
    return book


def test_a_webhook_alone_posts_the_update_and_only_its_own_games(discord, server, no_ids, ring):
    credentials.store(discord.add_webhook(another := discord.add_channel("another-game")))
    assert "no webhook of this channel" in str(gmtools.send(no_ids, yes=True).failures)
    credentials.store(discord.add_webhook(server.updates))
    credentials.store(discord.add_webhook(another))
    discord.befall("POST /webhooks", 429)
    assert gmtools.send(no_ids, yes=True).failures == ()
    assert discord.texts(server.updates) == posts_of(no_ids) and discord.texts(another) == []
    assert discord.attached(server.updates) == {"file.png": b"Update"}
    assert gmtools.send(no_ids, yes=True, reminders=True).summary == "Sent 1 reminder."
    assert "- Brazil (bruno)" in discord.texts(server.updates)[-1] and discord.pinged == []


@pytest.mark.parametrize(("lands", "answer"), [(True, "arrived"), (False, "missing")])
@pytest.mark.slow
def test_a_webhook_cannot_look_so_the_gm_is_asked(
    discord, server, no_ids, monkeypatch, lands, answer
):
    monkeypatch.delenv("GMTOOLS_DISCORD_TOKEN")
    monkeypatch.setenv("GMTOOLS_DISCORD_WEBHOOK", discord.add_webhook(server.updates))
    type_in(no_ids, "Settings", {"Discord Updates": ""})
    discord.befall("POST /webhooks", "drop", lands=lands)
    gmtools.send(no_ids, yes=True)
    (question,) = gmtools.send(no_ids, yes=True).failures
    assert "post 1 of the update may have arrived" in question.message
    type_at(no_ids, question.where, answer)
    assert gmtools.send(no_ids, yes=True).failures == ()
    assert discord.texts(server.updates) == posts_of(no_ids)


def test_no_secret_reaches_a_message_a_log_or_a_file(discord, server, book, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("GMTOOLS_DISCORD_WEBHOOK", discord.add_webhook(server.updates))
    discord.hidden.add(server.updates)
    for pattern, secret in (("POST /webhooks", WEBHOOK_TOKEN), ("POST /channels", TOKEN)):
        discord.befall(pattern, lambda echo=secret: (400, {"code": 0, "message": f"Bad {echo}"}))
    result = run("send", book, "--yes")
    assert result.output.count("Discord refuses with status 400: Bad …") == 2
    written = [result.output.encode(), caplog.text.encode()]
    for file in (path for path in book.parent.rglob("*") if path.is_file()):
        written.append(file.read_bytes())
        if file.suffix == ".xlsx":
            with zipfile.ZipFile(file) as parts:
                written += map(parts.read, parts.namelist())
    assert not any(secret.encode() in data for data in written for secret in (TOKEN, WEBHOOK_TOKEN))


def test_a_redirect_is_not_followed(discord, book):
    with serving(lambda visit: visit.reply("{}")) as other:
        discord.headers = {"Location": other.url}
        discord.befall("", 307, times=99)
        with pytest.raises(gmtools.InputError, match="status 307"):
            gmtools.send(book, yes=True)
    assert other.visits == []


@pytest.mark.parametrize(
    "address",
    [
        f"https://elsewhere.invalid/api/webhooks/{10**18}/{WEBHOOK_TOKEN}",
        f"https://discord.com.elsewhere.invalid/api/webhooks/{10**18}/{WEBHOOK_TOKEN}",
        f"https://discord.com/api/webhooks/{10**18}/{WEBHOOK_TOKEN}/../..",
    ],
)
def test_only_discords_own_webhooks_are_taken(address, monkeypatch):
    monkeypatch.setenv("GMTOOLS_DISCORD_WEBHOOK", address)
    with pytest.raises(gmtools.InputError, match="holds no webhook's address") as caught:
        credentials.given_webhook()
    assert WEBHOOK_TOKEN not in str(caught.value)


def test_without_a_stand_in_a_test_can_reach_nothing(monkeypatch):
    with pytest.raises(gmtools.InputError, match="can name only this computer"):
        api.address()
    monkeypatch.setenv("GMTOOLS_DISCORD_API", "https://elsewhere.invalid/api")
    with pytest.raises(gmtools.InputError, match="can name only this computer"):
        api.address()


@pytest.mark.slow
def test_no_other_verb_touches_the_network(open_book, monkeypatch, tmp_path):
    def refuse(*arguments, **more):
        pytest.fail("A connection was about to be opened.")

    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    for verb in ("check", "remind", "preview", "resolve", "export", "publish", "undo"):
        assert run(verb, open_book).exit_code == 0


@pytest.mark.skipif(not description.PATH, reason="GMTOOLS_DISCORD_SPEC names no file")
def test_the_description_would_catch_a_wrong_request_or_reply():
    def faults(path="/channels/1/messages", query=(), token="x", **body):
        facts = dict(query), token, "application/json", body
        return description.faults_of_request("POST", path, *facts)

    assert faults(content="a", nonce="n" * 25) == []
    assert faults(nonce="n" * 26) and faults(text="a") and faults(token=None)
    assert faults("/channels/1/posts") and faults(query={"wait": "true"})
    assert description.faults_of_reply("GET", "/channels/1/messages", 200, [{"id": "1"}])
    assert description.faults_of_reply("GET", "/users/@me", 429, {"code": 0, "message": ""})
