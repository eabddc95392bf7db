"""Seats a game's players on the stand-in, as a GM who follows the guide would."""

from types import SimpleNamespace

import gmtools
from gmtools.cells import SetCell, position
from gmtools.hosts.xlsx.book import XlsxBook
from tests.support.discord.stand_in import TOKEN

PLAYERS = {"Andes": "ana", "Brazil": "bruno", "Plata": "pilar", "Cuba": "che"}


def wire(monkeypatch, stand_in):
    monkeypatch.setenv("GMTOOLS_DISCORD_API", stand_in.address)
    monkeypatch.setenv("GMTOOLS_DISCORD_TOKEN", TOKEN)


def seat(stand_in, players):
    """Every other player has a private channel. `inbox` is where each nation's briefing belongs."""
    updates, orders = stand_in.add_channel("updates"), stand_in.add_channel("orders")
    role, users, inbox, rows = stand_in.add_role("Players"), {}, {}, []
    for number, (nation, player) in enumerate(players.items()):
        user = users[nation] = stand_in.add_user(player, roles=[role])
        rows.append({"Nation": nation, "Player": player, "Discord ID": user})
        if number % 2:
            inbox[nation] = stand_in.inbox(user)
        else:
            inbox[nation] = stand_in.add_channel(nation.lower().replace(" ", "-"), only=[user])
            rows[-1]["Discord Channel"] = stand_in.link(inbox[nation])
    settings = {"Discord Updates": stand_in.link(updates), "Discord Orders": stand_in.link(orders)}
    cells = {"Settings": settings, "Nations": rows}
    return SimpleNamespace(
        updates=updates, orders=orders, role=role, users=users, inbox=inbox, cells=cells
    )


def posts_of(book, nation=None, turn=None):
    """What Export gives for Discord, which trims each post."""
    posts = gmtools.export_posts(book, format="discord", nation=nation, turn=turn).posts
    return [post.strip() for post in posts]


def type_at(book, cell, text):
    """Type in a cell that a message has named."""
    sheet, _, reference = cell.partition("!")
    host = XlsxBook(book.read_bytes())
    host.apply([SetCell(sheet, *position(reference), text)])
    book.write_bytes(host.data)
