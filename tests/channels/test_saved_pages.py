"""Saved pages of a forum, and exports from Discord."""

import json
import plistlib
import quopri

import pytest

import gmtools
from gmtools.channels.forums.pages import read_page
from gmtools.workbook.new_book.content import from_preset
from tests.posts.desk import post as paste
from tests.posts.desk import rows
from tests.support.books import table, type_in
from tests.support.campaigns import refusal
from tests.support.forums import FORUMS, NationStates, PhpBB, Post, XenForo, at, lines

each_forum = pytest.mark.parametrize("forum", FORUMS, ids=lambda forum: type(forum).__name__)
CHANNEL = "1480000000000000005"
UPDATE = "<b>Orders for turn&nbsp;3 are open.</b>"


def take(book, page, **options):
    return gmtools.add_orders(book, text=page, **options)


@each_forum
def test_who_posted_when(forum):
    page = forum.page([Post("Dom <Pedro>", "a", at(12, 23, 30), at(13, 1, 5)), Post("é", "b")])
    first, second = read_page(page).posts
    assert (first.author, first.time, first.edited) == ("Dom <Pedro>", at(12, 23, 30), at(13, 1, 5))
    assert (second.id, second.author, second.text, second.edited) == ("102", "é", "b", None)


@each_forum
def test_quotes_strike_outs_and_spoilers_count_and_signatures_do_not(forum, book):
    inner = "build 1 frigate" + forum.spoiler("More", forum.quote("x", "build 9 armies"))
    html = (
        forum.quote("dom_pedro", forum.quote("x", "nuke Peru") + "[/QUOTE]<br>nuke Bolivia")
        + f"<ul><li>{forum.strike('build 5 armies')} build 2 armies</li>\n"
        + "<li>offer 1 IP to\n <b>Côte d&#039;Ivoire</b></li></ul>"
        + forum.spoiler("Secret orders", f"build a nuke<br />\n{inner}")
        + "offer 1 IP to Peru"
    )
    done = take(book, forum.page([Post("gm", UPDATE, at(10)), Post("condor", html)]))
    assert rows(book) == [
        "build 2 armies",
        "offer 1 IP to Côte d'Ivoire",
        "!build a nuke",
        "!build 1 frigate",
        "offer 1 IP to Peru",
    ]
    assert not done.questions


@pytest.mark.parametrize(
    "hidden",
    [
        '<span class="bbCodeInlineSpoiler">{}</span>',
        '<span style="color: rgb(255, 255, 255)">{}</span>',
        '<span style="font-size: 9px">{}</span>',
        '<div><input type="button" value="Show"><div style="display:none">{}</div></div>',
        "<details><summary>Spoiler</summary>{}</details>",
        '<dl class="spoiler"><dt>Owl</dt><dd style="display: none">{}</dd></dl>',
        '<div class="spoiler"><div class="spoiler-header">Spoiler</div>{}</div>',
        XenForo().spoiler("", "{}"),
    ],
)
def test_what_a_page_hides_is_never_entered_as_public(hidden, book):
    take(
        book, XenForo().page([Post("condor", f"build 2 armies<br>{hidden.format('build a nuke')}")])
    )
    assert rows(book) == ["build 2 armies", "!build a nuke"]


def test_tables_code_and_previews_of_links(book):
    html = (
        "<table><tr><th>Item</th><th>Qty</th></tr>\n<tr><td>Frigate</td><td>2</td></tr></table>"
        '<div class="bbCodeBlock bbCodeBlock--code"><div class="bbCodeBlock-title">Code:</div>'
        "<pre><code>build 1 army\noffer 1 IP to Peru</code></pre></div>"
        '<div class="bbCodeBlock bbCodeBlock--unfurl">nuke Peru</div>'
    )
    done = take(book, XenForo().page([Post("condor", html)]))
    assert [r.read_as for r in done.rows] == [
        "build 2 frigates",
        "build 1 army",
        "offer 1 IP to Peru",
    ]


def test_a_post_that_nests_very_deeply_hides_no_other(book):
    deep = "<div>" * 600 + "x" + "</div>" * 600
    take(book, XenForo().page([Post("dom_pedro", deep), Post("condor", "build 2 armies")]))
    assert rows(book) == ["build 2 armies"]


@pytest.mark.parametrize("forum", [XenForo(), PhpBB()])
def test_a_conversation_is_secret_and_the_gms_replies_are_no_orders(forum, book):
    take(book, forum.page([Post("gm", UPDATE, at(10))]))
    said = [("condor", "nuke Peru", 9), ("condor", "build a nuke", 11), ("gm", "build 1 army?", 12)]
    posts = [Post(*each[:2], at(each[2])) for each in (*said, ("condor", "also build 1 army", 13))]
    done = take(book, forum.page(posts, private=True), nation="Andes")
    assert rows(book) == ["!build a nuke", "!also build 1 army"]
    assert not done.set_apart


def test_a_nation_can_be_named_for_the_one_author_who_is_not_known(book):
    done = take(book, XenForo().page([Post("gaucho", "build 1 army")]), nation="Plata")
    assert [row.nation for row in done.rows] == ["Plata"]


def test_telegrams(book):
    def telegram(number, header, text):
        return (
            f'<div class="tg" id="tgid-{number}"><div class="tg_headers">{header}</div><time'
            f' data-epoch="{int(at(12).timestamp())}">now</time><div class="tgmsg"><p>{text}</p>'
            '<p class="replyline">Reply</p></div></div>'
        )

    type_in(book, "Nations", [{"Nation": "Plata", "Player": "New Gaucho"}])
    link = '<a class="nlink" href="nation=new_gaucho">The Republic of New Gaucho</a>'
    take(book, telegram(2, f"→ {link}", "build a nuke") + telegram(1, link, "build 1 army"))
    assert [row["Order"] for row in table(book, "Orders")] == ["build 1 army"]


def test_the_tags_of_nationstates_in_a_pasted_post(book):
    text = (
        "[box][align=center][b]Orders[/b][/align][floatright][img]x[/img][/floatright]\n"
        "declare war on [nation=short+noflag]Brazil[/nation]\n[tab=30]build 1 army[/tab][/box]"
    )
    assert not paste(book, text).questions
    assert rows(book) == ["declare war on Brazil", "build 1 army"]


def test_pages_in_any_order_and_however_a_browser_saves_them(book, tmp_path):
    posts = [Post("condor", "nuke Peru", at(9)), Post("gm", UPDATE, at(10))]
    posts += [
        Post("condor", "offer 1 IP to Côte d'Ivoire"),
        Post("dom_pedro", "build 1 army", at(13)),
    ]
    for number, post in enumerate(posts, 1):
        post.id = number
    one, two, three = (XenForo().page(part).encode() for part in (posts[:2], posts[2:3], posts[3:]))
    (tmp_path / "z.html").write_bytes(one)
    (tmp_path / "Brazil.mhtml").write_bytes(
        b"From: <Saved by Blink>\r\nMIME-Version: 1.0\r\nContent-Type: multipart/related;"
        b' boundary="b"\r\n\r\n--b\r\nContent-Type: text/html\r\n'
        b"Content-Transfer-Encoding: quoted-printable\r\n\r\n"
        + quopri.encodestring(two)
        + b"\r\n--b--\r\n"
    )
    archive = {"WebMainResource": {"WebResourceData": three}}
    (tmp_path / "a.webarchive").write_bytes(plistlib.dumps(archive, fmt=plistlib.FMT_BINARY))
    (tmp_path / "z_files").mkdir()
    done = gmtools.add_orders(book, tmp_path)
    assert [(row.nation, row.order) for row in done.rows] == [
        ("Andean Union", "offer 1 IP to Côte d'Ivoire"),
        ("Brazil", "build 1 army"),
    ]
    type_in(book, "Settings", {"Saved Pages": str(tmp_path)})
    assert gmtools.collect(book).summary.startswith("Posts: 2 read before.")


def test_an_older_copy_of_a_page_does_not_undo_an_edit(book):
    old = XenForo().page([Post("condor", "build 1 army")])
    for page in (old, XenForo().page([Post("condor", "build 2 armies", edited=at(13))]), old):
        take(book, page)
    assert rows(book) == ["build 2 armies"]


def test_a_post_that_was_pasted_is_not_entered_again_from_its_page(book):
    paste(book, "build 2 armies\nnuke Peru")
    take(book, XenForo().page([Post("condor", lines("build 2 armies\nnuke Peru"))]))
    assert rows(book) == ["build 2 armies", "nuke Peru"]


def test_a_board_that_names_no_zone_is_taken_to_be_in_the_gms(book):
    type_in(book, "Settings", {"Deadline": "12 March 2026 6:30 Chicago"})
    forum = NationStates()
    page = forum.page([Post("condor", "build 1 army", at(12, 12))]).replace(forum.foot, "")
    done = take(book, page)
    assert [post.status for post in done.set_apart] == ["late"]
    assert "taken as America/Chicago" in str(done.remarks)


def export(*messages, kind="GuildTextChat"):
    def message(number, name, text, **more):
        author = {"id": f"9{len(name)}", "name": name, "nickname": "condor", "isBot": False}
        stamp = "2026-03-12T13:00:00.123+01:00"
        fields = {"type": "Default", "timestamp": stamp, "timestampEdited": None, **more}
        return {"id": f"148{number:016}", "content": text, "author": author, **fields}

    found = [message(n, *each[:2], **dict(each[2:])) for n, each in enumerate(messages)]
    channel = {"id": CHANNEL, "type": kind, "name": "orders"}
    return json.dumps({"guild": {"id": "1"}, "channel": channel, "messages": found}, indent=2)


def test_an_export_from_discord(book):
    type_in(book, "Settings", {"Deadline": "2026-03-12 12:00 UTC"})
    text = export(
        ("condor", "~~nuke Peru~~ build 1 army\n||build a nuke||"),
        ("condor", "Pinned a message.", ("type", "ChannelPinnedMessage")),
        ("impostor", "disband 1 army"),
        ("dom_pedro", "nuke Peru", ("timestampEdited", "2026-03-12T13:01:00+01:00")),
    )
    done = take(book, text)
    assert [(row.order, row.secret) for row in done.rows] == [
        ("build 1 army", 0),
        ("build a nuke", 1),
    ]
    assert [post.status for post in done.set_apart] == ["not a player", "edited late"]


def test_an_export_of_direct_messages_is_secret(book):
    take(book, export(("condor", "build a nuke"), kind="DirectTextChat"))
    assert rows(book) == ["!build a nuke"]


def test_an_export_of_a_nations_own_channel_is_secret(book):
    user = "1480000000000000096"
    type_in(book, "Nations", [{"Nation": "Brazil", "Discord ID": user, "Discord Channel": CHANNEL}])
    take(book, export(("condor", "build a nuke")).replace('"96"', f'"{user}"'))
    assert [(row["Nation"], row["Secret"]) for row in table(book, "Orders")] == [("Brazil", "yes")]


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (XenForo().page([Post("condor", "build 12 armies")]).partition("2 armies")[0], "cut short"),
        ('<html id="XF" data-template="login"><body>Log in</body></html>', "has no posts"),
        (export(("condor", "pass"))[:-20], "not a whole export"),
        ('{"messages": [{"id": 5}]}', "not a whole export"),
    ],
    ids=["half a page", "a login", "half an export", "other JSON"],
)
def test_a_file_that_is_not_whole_is_refused(text, told, book):
    assert told in str(refusal(book, gmtools.add_orders, text=text))


@pytest.mark.parametrize("forum", FORUMS[:2])
def test_sign_ups_and_then_the_first_orders_in_one_thread(forum):
    book = from_preset("iotcw", blank=False).in_memory()
    type_in(book, "Settings", {"Dice Secret": "pages"})
    form = lines("Nation: Andes\nColour: red\nClaims: Chile, Peru, Bolivia")
    posts = [Post("ana", form), Post("bo", forum.quote("ana", form) + "Nice one!")]
    done = gmtools.add_sign_ups(book, text=forum.page(posts))
    assert [(row.nation, row.player) for row in done.rows] == [("Andes", "ana")]
    done = take(book, forum.page([*posts, Post("ana", "build 1 army", at(13))]))
    assert [row.order for row in done.rows] == ["build 1 army"]


def test_exports_of_one_name_keep_their_own_secrecy_and_tell_of_a_file(book, tmp_path):
    """The second is of a thread in Brazil's channel."""
    user, file = "1480000000000000096", ("attachments", [{"fileName": "message.txt"}])
    type_in(book, "Nations", [{"Nation": "Brazil", "Discord ID": user, "Discord Channel": CHANNEL}])
    public = export(("condor", "build 1 army"), ("condor", "", file)).replace(CHANNEL, "7")
    thread = export(("condor", "build a nuke"), kind="GuildPublicThread").replace('"1480', '"1490')
    thread = thread.replace('"name": "orders"', f'"categoryId": "{CHANNEL}", "name": "orders"')
    for name, text in (("a.json", public), ("b.json", thread)):
        (tmp_path / name).write_text(text.replace('"96"', f'"{user}"'))
    done = gmtools.add_orders(book, tmp_path)
    assert {row.order: row.secret for row in done.rows} == {"build 1 army": 0, "build a nuke": 1}
    assert 'Brazil has posted "message.txt"' in str(done.remarks)
