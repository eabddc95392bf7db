"""Send: each text arrives once, in order and in its own place, whatever happens on the way."""

import shutil

import pytest
from typer.testing import CliRunner

import gmtools
from gmtools.cli import app
from gmtools.hosts.files import BACKUP_FOLDER, exclusive
from tests.support.books import table, type_in
from tests.support.discord.game import PLAYERS, posts_of, type_at

POSTS = "POST /channels/.*/messages"


def run(*arguments, typed=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=typed)


def everything(discord, server):
    return {name: discord.texts(id) for name, id in {"": server.updates, **server.inbox}.items()}


@pytest.fixture(scope="module")
def expected(_files):
    return {name: posts_of(_files.resolved, name or None) for name in ("", *PLAYERS)}


@pytest.mark.slow
def test_it_lists_and_asks_and_a_second_press_sends_nothing(discord, server, book, expected):
    before = book.read_bytes()
    for flags, typed, status in ((["--dry-run"], "y\n", 0), ([], "n\n", 1), ([], "", 1)):
        result = run("send", book, *flags, typed=typed)
        assert result.exit_code == status
        assert "Andes (@ana, in #andes): briefing" in result.output
        assert "Brazil (@bruno, directly): briefing" in result.output
    assert gmtools.send(book).is_declined
    assert book.read_bytes() == before and not any(r.startswith("POST") for r in discord.requests)

    assert run("send", book, typed="y\n").exit_code == 0
    assert everything(discord, server) == expected and discord.pinged == []
    assert discord.attached(server.inbox["Cuba"]) == {"file.png": b"Briefing for Cuba"}
    rows = [(row["What"], row["Nation"], row["Status"]) for row in table(book, "Deliveries")]
    assert rows == [("update", "", "sent"), *(("briefing", n, "sent") for n in sorted(PLAYERS))]

    (elsewhere := book.parent / "another GM").mkdir()
    copy = shutil.copy(book, elsewhere / "mailed.xlsx")
    assert gmtools.send(copy, yes=True).summary == "Sent nothing. 5 texts had gone before."
    assert everything(discord, server) == expected and copy.read_bytes() == book.read_bytes()


def test_limits_faults_and_lost_replies_repeat_and_skip_nothing(
    discord, server, book, expected, pauses
):
    discord.befall("GET /guilds", 503)
    discord.befall(POSTS, 429, wait=7.5)
    discord.befall(POSTS, 502, lands=True)
    discord.befall(POSTS, "drop", skip=1, lands=True)
    discord.befall(POSTS, "drop", skip=2)
    discord.befall(POSTS, "garbage", skip=2, lands=True)
    assert gmtools.send(book, yes=True).failures == ()
    assert not any(mishap.times for mishap in discord.mishaps)
    assert everything(discord, server) == expected
    assert max(pauses) == pytest.approx(7.5, abs=0.5)


def test_a_closed_inbox_stops_no_other_and_gets_its_briefing_later(discord, server, book, expected):
    discord.closed.add(server.users["Brazil"])
    result = run("send", book, "--yes")
    assert result.exit_code == 3 and "Brazil did not arrive: this player takes no" in result.output
    assert everything(discord, server) == expected | {"Brazil": []}
    discord.closed.clear()
    assert gmtools.send(book, yes=True).summary == "Sent 1 briefing. 4 texts had gone before."
    assert everything(discord, server) == expected


@pytest.mark.parametrize("lands", [True, False])
@pytest.mark.slow
def test_after_a_lasting_outage_the_bot_looks_whether_its_post_arrived(
    discord, server, book, expected, lands
):
    discord.befall(POSTS, 500, times=99, skip=1, lands=lands)
    done = gmtools.send(book, yes=True)
    assert "5 texts could not be sent" in done.summary
    assert [row["Status"] for row in table(book, "Deliveries")] == ["unsure", "unsure"]
    discord.mishaps, discord.nonces = [], {}  # Discord forgets a nonce in minutes.
    assert gmtools.send(book, yes=True).failures == ()
    assert everything(discord, server) == expected


@pytest.mark.slow
def test_a_long_rate_limit_is_not_waited_for(discord, server, book, expected, pauses):
    discord.befall(POSTS, 429, skip=1, wait=1_200)
    (failure,) = gmtools.send(book, yes=True).failures
    assert "wait for about 20 minutes" in failure.message and pauses == []
    assert "the rest of the update" in gmtools.send(book, yes=True).listed[0]
    assert everything(discord, server) == expected


def test_a_crash_leaves_enough_behind_to_go_on(discord, server, book, expected, monkeypatch):
    """It comes after the third post has arrived, and before gmtools has heard so."""
    from gmtools.channels import web

    before, request = book.read_bytes(), web.request

    def crashing(*arguments, **more):
        reply = request(*arguments, **more)
        if sum(map(len, everything(discord, server).values())) == 3:
            raise KeyboardInterrupt
        return reply

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(web, "request", crashing)
        gmtools.send(book, yes=True)
    assert book.read_bytes() == before
    (file,) = (book.parent / BACKUP_FOLDER).glob("*.deliveries")
    file.write_bytes(file.read_bytes() + b'\n{"number":3,"tu')
    discord.nonces.clear()
    assert gmtools.send(book, yes=True).failures == ()
    assert everything(discord, server) == expected


@pytest.mark.slow
def test_a_workbook_that_cannot_take_the_record_repeats_nothing(discord, server, book, expected):
    lock = book.with_name(".~lock.game.xlsx#")
    done = gmtools.send(book, yes=lambda _: lock.touch() or True)
    assert "the next Send will list these here" in done.warnings[-1].message
    with pytest.raises(gmtools.InputError, match="is open in LibreOffice"):
        gmtools.send(book, yes=True)
    lock.unlink()
    assert gmtools.send(book, yes=True).delivered == ()
    assert len(table(book, "Deliveries")) == 5 and everything(discord, server) == expected


def test_two_cannot_send_at_once(book):
    with exclusive(f"sending from {book.resolve()}"), pytest.raises(gmtools.InputError) as caught:
        gmtools.send(book, yes=True)
    assert "Another gmtools is sending" in str(caught.value)


@pytest.mark.slow
def test_a_changed_text_goes_again_only_on_the_gms_word(discord, server, book, expected):
    type_in(book, "Messages", [{"Nation": n, "Answer": f"For {n}."} for n in ("Andes", "Cuba")])
    discord.closed.add(server.users["Cuba"])
    gmtools.send(book, yes=True)
    assert [row["Briefing"] for row in table(book, "Messages")] == [5, ""]
    type_in(book, "Messages", [{"Nation": "Andes", "Answer": "And one thing more."}])
    done = gmtools.send(book, yes=True)
    assert done.delivered == () and "Briefing for Andes" in done.warnings[-1].message
    type_at(book, done.warnings[-1].where, "again")
    assert [text.title for text in gmtools.send(book, yes=True).delivered] == ["Briefing for Andes"]
    assert "And one thing more." in "".join(discord.texts(server.inbox["Andes"]))
    assert gmtools.send(book, yes=True).delivered == ()


@pytest.mark.slow
def test_a_text_that_changed_while_half_sent_starts_again_and_says_so(discord, server, book):
    discord.befall(POSTS, 429, skip=1, wait=1_200)
    gmtools.send(book, yes=True)
    type_in(book, "News", [{"Turn": 5, "Section": "Opening", "Text": "Hear ye, @everyone."}])
    gmtools.send(book, yes=True)
    _, preface, *posts = discord.texts(server.updates)
    assert preface == "**This replaces the earlier update for turn 5.**" and posts == posts_of(book)


def test_an_empty_bucket_is_waited_for_before_discord_has_to_say_so(discord, book, pauses):
    discord.headers = {"X_RateLimit_Remaining": 0, "X_RateLimit_Reset_After": 30}
    gmtools.send(book, dry_run=True)
    assert pauses and all(25 < seconds <= 30 for seconds in pauses)


@pytest.mark.slow
def test_a_second_gms_older_copy_sends_only_what_is_missing(discord, server, book, expected):
    (elsewhere := book.parent / "another GM").mkdir()
    copy = shutil.copy(book, elsewhere / "game.xlsx")
    discord.closed.add(server.users["Brazil"])
    gmtools.send(book, yes=True)
    discord.closed.clear()
    done = gmtools.send(copy, yes=True)
    assert done.summary == "Sent 1 briefing. 4 texts had gone before."
    assert (
        "another copy may be in use" in str(done.warnings) and len(table(copy, "Deliveries")) == 5
    )
    assert everything(discord, server) == expected
    assert gmtools.send(book, yes=True).delivered == ()
    assert everything(discord, server) == expected
