"""The GM's page of texts to post, in Chromium, and a turn of 25 players that ends on it."""

from urllib.parse import parse_qs, unquote, urlsplit

import lxml.html
import pytest
from typer.testing import CliRunner

import gmtools
from gmtools.actions.new_game import create
from gmtools.channels.forums.addresses import message_link
from gmtools.cli import app
from gmtools.core.publishing import Format
from gmtools.reports.long_posts import joined
from tests.posts.world import content
from tests.support.books import table, type_in
from tests.support.forums import Board, PhpBB, Post, XenForo, at
from tests.support.web_server import serving

ODD_NAME = "</textarea><script>alert(1)</script> & 'é'"


@pytest.fixture
def open_page(browser):
    context = browser.new_context(permissions=["clipboard-read"])
    troubles = []

    def visit(path):
        page = context.new_page()
        page.on("request", lambda r: r.url == path.as_uri() or troubles.append(r.url))
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("dialog", lambda dialog: troubles.append(dialog.message))
        page.goto(path.as_uri())
        return page

    yield visit
    context.close()
    assert troubles == []


def clipboard(page):
    page.bring_to_front()
    return page.evaluate("navigator.clipboard.readText()")


@pytest.mark.slow
def test_copy_open_and_tick(open_page, book, tmp_path):
    news = [{"Text": "Words of the GM. " * 700}, {"Text": ODD_NAME, "Seen By": "Brazil"}]
    type_in(book, "News", news)
    type_in(book, "Nations", [{"Nation": "Brazil", "Player": ODD_NAME}])
    gmtools.resolve(book, allow_empty=True)
    with serving(lambda visit: visit.reply("A form")) as server:
        type_in(book, "Settings", {"Thread": f"{server.url}/forum/threads/cold-war.77/page-3"})
        path = gmtools.publish(book, tmp_path).copy_page
        page = open_page(path)
        assert page.locator("h2").all_inner_texts() == [
            "Update",
            *(f"Briefing for {name}" for name in ("Andean Union", "Brazil", "Republic of Cuba")),
        ]
        posts = gmtools.export_posts(book).posts
        page.get_by_role("button", name=f"Copy post 2 of {len(posts)}").click()
        assert clipboard(page) == posts[1]
        card = page.locator("section", has_text="Briefing for Brazil")
        with page.expect_popup() as opened:
            card.get_by_role("link", name="Copy and open a conversation").click()
        opened.value.wait_for_load_state()
    address = urlsplit(opened.value.url)
    assert (address.path, parse_qs(address.query)["to"]) == ("/forum/conversations/add", [ODD_NAME])
    assert clipboard(page) == gmtools.export(book, nation="Brazil")
    assert page.get_by_role("status").inner_text().endswith(f"Brazil, for {ODD_NAME} alone.")
    attached = card.get_by_role("link", name="the page of Brazil").get_attribute("href")
    assert (path.parent / unquote(attached)).samefile(tmp_path / "private/Brazil.html")

    card.get_by_label("Done").check()
    page.get_by_label("Done").first.check()
    page.reload()
    assert page.locator("#progress").inner_text() == f"2 of {len(posts) + 3} done"
    page.evaluate("document.execCommand = () => false; navigator.clipboard.writeText = null")
    card.get_by_role("button").click()
    assert "Not copied" in page.get_by_role("status").inner_text()
    assert card.locator("textarea").is_visible()

    type_in(book, "News", [{"Turn": 3, "Text": "One thing more.", "Seen By": "Brazil"}])
    gmtools.publish(book, tmp_path)
    page.reload()
    assert (
        page.get_by_label("Done").first.is_checked() and not card.get_by_label("Done").is_checked()
    )


@pytest.mark.parametrize(
    ("thread", "format", "profile", "address"),
    [
        ("/index.php?threads/x.7/", "bbcode", "", "/index.php?conversations/add&to=Big+Al&title=T"),
        ("/b/viewtopic.php?t=7", "phpbb", "12", "/b/ucp.php?i=pm&mode=compose&u=12"),
        ("/b/viewtopic.php?t=7", "phpbb", "", "/b/memberlist.php?mode=viewprofile&un=Big+Al"),
        ("", "nationstates", "", "www.nationstates.net/page=compose_telegram?tgto=big_al"),
        ("", "reddit", "", "www.reddit.com/message/compose/?to=Big+Al&subject=T"),
    ],
)
def test_each_forums_link(thread, format, profile, address):
    site = "https://forum.example" if thread else "https://"
    link = message_link(thread and site + thread, Format(format), "@Big Al", profile, "T")
    assert link.url == site + address


def test_a_thread_that_is_no_web_address_gives_no_link():
    assert message_link("javascript://x/threads/1", Format.BBCODE, "al", "", "T") is None


@pytest.mark.slow
@pytest.mark.parametrize("forum", [XenForo(), PhpBB()], ids=["XenForo", "phpBB"])
def test_25_players_go_from_the_thread_to_their_briefings(forum, open_page, tmp_path):
    """Each builds in the open, strikes an order out, quotes another and hides a nuke."""
    game, names = (
        content(),
        [f"Isle {letter}{letter.lower()}" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXY"],
    )
    players = {f"Free {name}": f"player_{n}" for n, name in enumerate(names)}
    game.tables["Nations"] = [
        {"Nation": n, "Player": p, "Status": "Active"} for n, p in players.items()
    ]
    game.tables["Territories"] = [{"Territory": name, "Owner": f"Free {name}"} for name in names]
    game.tables["IP"], game.tables["Fleets"] = [{"Nation": n, "Bonus": 30} for n in players], []
    posts = [
        Post("gm", "Old news.", at(2)),
        Post("gm", "<b>Orders for turn 3 are open.</b>", at(10)),
    ]
    for n, player in enumerate(players.values()):
        html = forum.quote("x", "build 9 armies") + f"{forum.strike('build 8 armies')}<br>"
        html += f"build {n % 3 + 2} armies" + forum.spoiler("Secret", "build 1 air wing")
        posts.append(Post(player, html, at(12, 1, n)))
    posts += [
        Post("onlooker", "build 7 armies", at(13)),
        Post("player_0", "build 6 armies", at(15)),
    ]

    def run(*words):
        result = CliRunner().invoke(app, [words[0], str(book), *map(str, words[1:])])
        assert result.exit_code == 0, result.output
        return result.output

    with serving(Board(forum, posts)) as server:
        format = "bbcode" if isinstance(forum, XenForo) else "phpbb"
        game.settings |= {"Thread": server.url + forum.address, "Update Format": format}
        game.settings |= {"Deadline": "14 March 2026 20:00 CET"}
        book = create(tmp_path / "game.xlsx", game)
        assert "Posts: 25 new and 2 set apart. Turn 3: 50 orders from 25 nations." in run("collect")
    run("resolve")
    assert [row["Armies"] for row in table(book, "Nations")] == [n % 3 + 2 for n in range(25)]
    path = tmp_path / "out/gm/copy-and-post.html"
    assert str(path) in run("publish", "--output", tmp_path / "out")
    page = open_page(path)
    cards = page.locator("section.private").all()
    for card, (nation, player) in zip(cards, players.items(), strict=True):
        query = parse_qs(urlsplit(card.locator(".opens").get_attribute("href")).query)
        assert query.get("to") == [player] or query["u"] == [str(len(player))]
        copied = []
        for button in card.get_by_role("button").all():
            button.click()
            copied.append(clipboard(page))
        (file,) = (tmp_path / "out/private").glob(f"{nation.replace(' ', '?')}.{format}.txt")
        assert joined(copied) == file.read_text("utf-8") and nation in copied[0].split("\n")[0]
    update = lxml.html.parse(path).xpath("//section[not(@class)]//textarea/text()")
    assert "1 air wing" not in "".join(update)
