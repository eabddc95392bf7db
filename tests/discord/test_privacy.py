"""A briefing goes only where no other player can read it."""

import shutil
from pathlib import Path

import pytest

import gmtools
from gmtools.problems import Unreadable
from gmtools.workbook.sheets.discord import CHANNEL, USER
from tests.support.books import type_in
from tests.support.discord.game import type_at
from tests.support.discord.stand_in import ADMINISTRATOR, ATTACH, TOKEN, VIEW
from tests.support.games import edited

RELEASED = Path(__file__).parent.parent / "released" / "games"
ID = "1234567890123456789"


def held(book):
    """Why each nation would get nothing, by cell, and the nations that would get theirs."""
    done = gmtools.send(book, dry_run=True)
    return " | ".join(p.message for p in done.failures), [x.split()[0] for x in done.listed[1:]]


def open_to_all(discord, server, own):
    discord.overwrite(own, discord.id)


def open_to_players(discord, server, own):
    discord.overwrite(own, server.role, allow=VIEW)


def open_to_one(discord, server, own):
    discord.overwrite(own, server.users["Cuba"], allow=VIEW)


def one_role_denies_and_another_allows(discord, server, own):
    discord.members[server.users["Cuba"]].append(allies := discord.add_role("Allies"))
    discord.overwrite(own, allies, allow=VIEW)
    discord.overwrite(own, server.role, deny=VIEW)


def open_to_one_who_has_left(discord, server, own):
    open_to_one(discord, server, own)
    del discord.members[server.users["Cuba"]]


def closed_to_its_player(discord, server, own):
    discord.overwrite(own, server.users["Andes"])


def closed_to_the_bot(discord, server, own):
    discord.hidden.add(own)


def no_files(discord, server, own):
    discord.overwrite(own, discord.bot, allow=VIEW, deny=ATTACH)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (open_to_all, "everyone on the server can read #andes"),
        (open_to_one, "the player of Cuba can read #andes"),
        *(
            pytest.param(*case, marks=pytest.mark.slow)
            for case in [
                (open_to_players, "the player of Brazil, Plata and Cuba can read #andes"),
                (one_role_denies_and_another_allows, "the player of Cuba can read #andes"),
                (open_to_one_who_has_left, "the player of Cuba can read #andes"),
                (closed_to_its_player, "@ana cannot read #andes"),
                (closed_to_the_bot, "your bot cannot see this channel"),
                (no_files, "your bot lacks Attach Files."),
            ]
        ),
    ],
)
def test_a_channel_that_will_not_do_is_refused_alone(discord, server, book, change, words):
    change(discord, server, server.inbox["Andes"])
    why, others = held(book)
    assert words in why and others == ["Brazil", "Cuba", "Plata"]


def test_even_with_a_yes_nothing_is_put_there(discord, server, book):
    open_to_players(discord, server, server.inbox["Andes"])
    (failure,) = gmtools.send(book, yes=True).failures
    assert failure.where.startswith("Nations!") and discord.texts(server.inbox["Andes"]) == []


@pytest.mark.slow
def test_an_administrator_or_owner_reads_all_but_the_gm_may_play(discord, server, book):
    discord.members[server.users["Cuba"]].append(discord.add_role("Mods", ADMINISTRATOR))
    assert held(book)[1] == ["Brazil", "Cuba"]
    discord.members[server.users["Cuba"]], discord.owner = [], server.users["Cuba"]
    assert held(book)[1] == ["Brazil", "Cuba"]
    discord.gm = discord.owner
    assert held(book) == ("", ["Andes", "Brazil", "Cuba", "Plata"])


def test_a_member_who_is_shut_out_by_name_cannot_read(discord, server, book):
    open_to_players(discord, server, own := server.inbox["Andes"])
    for nation in ("Brazil", "Plata", "Cuba"):
        discord.overwrite(own, server.users[nation], deny=VIEW)
    assert held(book)[0] == ""


@pytest.mark.slow
def test_a_private_thread_is_as_open_as_its_channel(discord, server, book):
    threads = {
        "Andes": discord.add_channel("aside", type=12, parent=server.orders),
        "Plata": discord.add_channel("turn-5", type=11, parent=server.inbox["Plata"]),
        "Cuba": server.updates,
        "Brazil": discord.add_channel("voice", only=[server.users["Brazil"]], type=2),
    }
    type_in(book, "Nations", [{"Nation": n, "Discord Channel": id} for n, id in threads.items()])
    why, others = held(book)
    assert others == ["Plata"] and "the channel of the thread #aside" in why
    assert "is the game's public channel" in why and "no text channel" in why


@pytest.mark.slow
def test_a_player_with_no_id_might_have_any_role(discord, server, book):
    discord.overwrite(server.inbox["Andes"], discord.add_role("Andean"), allow=VIEW)
    type_in(book, "Nations", [{"Nation": "Cuba", "Discord ID": ""}])
    why, others = held(book)
    assert others == ["Brazil", "Plata"]
    assert "whether the player of Cuba can read #andes" in why and "Cuba has no Discord ID" in why
    type_in(book, "Nations", [{"Nation": "Cuba", "Discord ID": "none"}])
    assert held(book) == ("", ["Andes", "Brazil", "Plata"])


@pytest.mark.slow
def test_an_id_in_the_wrong_row_is_noticed(server, book):
    def give(**players):
        rows = [{"Nation": n, "Discord ID": server.users[of]} for n, of in players.items()]
        type_in(book, "Nations", rows)
        return held(book)

    why, others = give(Brazil="Cuba", Cuba="Brazil")
    assert "the Discord ID of @che, who is the Player of Cuba" in why
    assert others == ["Andes", "Plata"]
    why, others = give(Cuba="Cuba")
    assert "Cuba has this Discord ID too" in why and others == ["Andes", "Plata"]


@pytest.mark.slow
def test_a_replaced_player_gets_nothing_more_and_the_new_one_catches_up(discord, server, book):
    gmtools.send(book, yes=True)
    type_in(book, "Nations", [{"Nation": "Cuba", "Player": "celia"}])
    (failure,) = gmtools.send(book, dry_run=True).failures
    assert "this is still the Discord ID of che" in failure.message
    with pytest.raises(gmtools.InputError, match="still the Discord ID of che"):
        gmtools.collect(book)
    type_at(book, failure.message.removesuffix(".").split()[-1], "celia")
    assert held(book)[0] == ""
    type_in(book, "Nations", [{"Nation": "Cuba", "Discord ID": discord.add_user("celia")}])
    titles = [text.title for text in gmtools.send(book, yes=True).delivered]
    assert titles == ["Catch-up for Cuba", "Briefing for Cuba"]


@pytest.mark.slow
def test_a_renamed_nation_does_not_get_its_briefing_twice(book):
    gmtools.send(book, yes=True)
    type_at(book, "Nations!A3", "Amazonia")
    done = gmtools.send(book, yes=True)
    assert (done.delivered, done.failures) == ((), ())


@pytest.mark.parametrize(
    ("kind", "typed"),
    [
        *((USER, typed) for typed in (ID, f" '{ID}\u00a0", f"<@{ID}>", f"<@!{ID}>")),
        (CHANNEL, f"https://ptb.discord.com/channels/1/{ID}/"),
        (CHANNEL, f"discord.com/channels/1/{ID}/77"),
        (CHANNEL, f"<#{ID}>"),
    ],
)
def test_ids_as_people_paste_them(kind, typed):
    assert kind.read(typed) == ID


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        (1.23456789012345e18, "has rounded"),
        ("1.23457E+18", "has rounded"),
        (TOKEN.replace(".for.", "-and-more.middle.") + "-and-more", "looks like a token"),
        (f"https://discord.com/api/webhooks/{ID}/abc", "looks like a token"),
        (f"https://elsewhere.invalid/channels/1/{ID}", "no Discord channel"),
        (f"{ID}/../../users/@me", "no Discord channel"),
        ("#orders", "no Discord channel"),
    ],
)
def test_a_cell_can_give_nothing_but_digits_and_is_never_quoted(typed, words):
    with pytest.raises(Unreadable, match=words) as caught:
        CHANNEL.read(typed)
    assert str(typed) not in str(caught.value)


@pytest.mark.slow
def test_a_faulty_cell_stops_no_turn_and_no_other_nation(open_book):
    type_in(open_book, "Nations", [{"Nation": "Cuba", "Discord ID": 1.23456789012345e18}])
    gmtools.resolve(open_book)
    why, others = held(open_book)
    assert "has rounded" in why and others == ["Andes", "Brazil", "Plata"]


@pytest.mark.slow
def test_a_workbook_of_the_last_release_takes_the_column_that_the_guide_adds(discord, tmp_path):
    book = shutil.copy(RELEASED / "combined" / "combined.xlsx", tmp_path / "old.xlsx")
    with edited(book) as workbook:
        nations = workbook["Nations"]
        nations.cell(1, column := nations.max_column + 1, "discord id")
        nations.cell(2, column, discord.add_user("newcomer"))
    assert "(@newcomer, directly): briefing" in gmtools.send(book, dry_run=True).listed[0]


@pytest.mark.slow
def test_a_replaced_player_must_be_shut_out_of_the_nations_channel(discord, server, book):
    gmtools.send(book, yes=True)
    discord.overwrite(server.inbox["Andes"], new := discord.add_user("alba"), allow=VIEW)
    type_in(book, "Nations", [{"Nation": "Andes", "Player": "alba", "Discord ID": new}])
    assert "ana, who played here before, can still read #andes" in held(book)[0]
    discord.overwrite(server.inbox["Andes"], server.users["Andes"], deny=VIEW)
    assert held(book)[0] == ""
