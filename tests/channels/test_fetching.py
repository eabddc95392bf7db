"""Collecting from a thread on a web server that the test starts."""

import pytest

import gmtools
from gmtools import excel, limits
from gmtools.channels.forums import fetching
from tests.posts.desk import rows
from tests.support.books import records, type_in
from tests.support.campaigns import refusal
from tests.support.forums import FORUMS, Board, Post, XenForo, at
from tests.support.live import LiveBook
from tests.support.web_server import serving


def thread():
    """Nine pages of earlier turns, the update on the tenth, and this turn up to the twelfth."""
    old = [Post("condor", "nuke Peru", at(9)) for _ in range(95)]
    talk = [Post("gm", "Bump.", at(11)) for _ in range(14)]
    update = Post("gm", "<b>Orders for turn 3 are open.</b>", at(10))
    return [
        *old,
        update,
        Post("condor", "build 2 armies", at(11)),
        *talk,
        Post("dom_pedro", "nuke Peru"),
    ]


def collect(book, server, address=XenForo.address):
    type_in(book, "Settings", {"Thread": server.url + address})
    return gmtools.collect(book)


def pages_seen(server, forum=FORUMS[0]):
    paths = [visit.path for visit in server.visits if visit.path != "/robots.txt"]
    server.visits.clear()
    return [forum.number_in(path, Board.size) for path in paths]


@pytest.mark.parametrize(
    "forum",
    [*FORUMS[:2], *(pytest.param(f, marks=pytest.mark.slow) for f in FORUMS[2:])],
    ids=lambda forum: type(forum).__name__,
)
def test_a_thread_is_read_back_to_the_update_and_the_next_time_no_further(forum, book):
    board = Board(forum, thread())
    with serving(board) as server:
        done = collect(book, server, forum.address)
        assert [(row.nation, row.order) for row in done.rows] == [
            ("Andean Union", "build 2 armies"),
            ("Brazil", "nuke Peru"),
        ]
        assert not done.set_apart
        assert [str(remark) for remark in done.remarks] == [
            "The posts before gm's update of Tuesday 10 March 2026, 12:00 UTC were not read."
            " To see them, give an earlier time as Collect From on Settings."
        ]
        assert all(v.command == "GET" and "Cookie" not in v.headers for v in server.visits)
        assert server.visits[0].headers["User-Agent"].startswith("gmtools/")
        assert pages_seen(server, forum) == [1, 12, 11, 10, 9, 8, 7, 6]
        board.posts[96].html, board.posts[96].edited = "build 3 armies", at(13)
        assert gmtools.collect(book).summary.startswith("Posts: 1 edited and 1 read before.")
        assert pages_seen(server, forum) == [1, 12, 11, 10]
    assert sorted(rows(book)) == ["build 3 armies", "nuke Peru"]


def test_an_opening_post_that_is_pinned_to_every_page_ends_nothing(book):
    type_in(book, "Settings", {"Collect From": "10 March 2026 UTC"})
    with serving(Board(XenForo(), thread(), pinned=True)) as server:
        assert len(collect(book, server).rows) == 2


@pytest.mark.parametrize(("link", "found"), [("page-10#post-197", 2), ("page-12", 1)])
def test_with_no_update_the_address_says_where_to_start(link, found, book):
    posts = thread()
    posts[95].html = "Turn 3, go!"
    with serving(Board(XenForo(), posts)) as server:
        assert len(collect(book, server, XenForo.address + link).rows) == found


def test_an_address_of_a_later_page_loses_no_post_since_the_update(book):
    with serving(Board(XenForo(), thread())) as server:
        assert len(collect(book, server, f"{XenForo.address}page-12").rows) == 2


def test_it_pauses_as_long_as_the_site_asks(book, monkeypatch):
    pauses, board = [], Board(XenForo(), thread()[95:97], robots="User-agent: *\nCrawl-delay: 9")
    monkeypatch.setattr(fetching.time, "sleep", pauses.append)

    def busy_once(visit):
        return visit.reply("", 429, Retry_After=20) if len(server.visits) == 2 else board(visit)

    with serving(busy_once) as server:
        assert len(collect(book, server).rows) == 1
    assert pauses == pytest.approx([0, 9, 20], abs=3)


def off_site(visit):
    page = XenForo().page(thread()[:10], 1, 2)
    visit.reply(page.replace('href="/threads', 'href="http://127.0.0.1:1/threads'))


def second_page_fails(visit):
    return visit.reply("", 500) if "page-11" in visit.path else Board(XenForo(), thread())(visit)


@pytest.mark.parametrize(
    ("answer", "told"),
    [
        (lambda v: v.reply('<html data-template="login"><body>x</body></html>', 403), "a login"),
        (lambda v: v.reply('<body id="phpbb"><form id="login"></form></body>'), "a login"),
        (lambda v: v.reply("<title>Just a moment...</title>", 403), "only a browser can pass"),
        (lambda v: v.reply("", 403), "blocks gmtools"),
        (lambda v: v.reply("", 404), "no public thread"),
        (lambda v: v.reply("", 429, Retry_After=3600), "busy or down"),
        (lambda v: v.reply(b"\x89PNG\0"), "no posts of XenForo 2 or phpBB 3"),
        (lambda v: v.connection.close(), "broke off"),
        (Board(XenForo(), thread(), robots="User-agent: *\nDisallow: /threads/"), "asks programs"),
        (off_site, "link to another site"),
        (second_page_fails, "error 500"),
    ],
)
def test_when_it_cannot_be_read_nothing_is_written_and_saving_is_explained(answer, told, book):
    with serving(answer) as server:
        type_in(book, "Settings", {"Thread": server.url + XenForo.address})
        said = str(refusal(book, gmtools.collect))
    assert told in said and "Ctrl+S" in said and "Settings!B" in said


def test_an_address_with_a_password_is_not_used(book):
    with serving(Board(XenForo(), thread())) as server:
        type_in(book, "Settings", {"Thread": server.url.replace("//", "//gm:hush@")})
        assert "hush" not in str(refusal(book, gmtools.collect))
    assert not server.visits


def test_it_gives_up_at_the_limit_of_pages(book, monkeypatch):
    monkeypatch.setattr(limits, "PAGES_OF_A_THREAD", 3)
    with serving(Board(XenForo(), thread())) as server:
        type_in(book, "Settings", {"Thread": server.url + XenForo.address})
        assert "within 3 pages" in str(refusal(book, gmtools.collect))
    assert len(server.visits) == 3


@pytest.mark.slow
def test_the_button_in_the_model_of_excel_keeps_posts_and_times_as_text(game_xlsx):
    posts = [Post("fidel", "build 1 army"), Post("fidel", "=1+1", at(16))]
    type_in(game_xlsx, "Nations", [{"Nation": "Cuba", "Player": "fidel"}])
    with serving(Board(XenForo(), posts)) as server:
        settings = {"Thread": server.url + XenForo.address, "Deadline": "2026-03-14 UTC"}
        type_in(game_xlsx, "Settings", settings)
        live = LiveBook(game_xlsx)
        excel.press("collect")
        excel.press("collect")
    found = [(r["Status"], r["Posted"], r["Text"]) for r in records(live.cells()["Collected"])]
    assert found == [
        ("entered", "2026-03-12 12:00:00+00:00", ""),
        ("late", "2026-03-16 12:00:00+00:00", "=1+1"),
    ]
    assert live.app.Worksheets("Collected").Range("F3").Value == "=1+1"
