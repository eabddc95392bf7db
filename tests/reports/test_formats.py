"""The formats, read back by real parsers, and their posts."""

import html
import re
from collections import Counter
from functools import cache
from urllib.parse import unquote

import bbcode
import lxml.html
import mwparserfromhell
import pytest
from markdown_it import MarkdownIt

import gmtools
from gmtools.actions.publish import export_posts
from gmtools.core.publishing import Format
from gmtools.reports.formats import FORMATS
from gmtools.reports.long_posts import split
from tests.reports.turns import HOSTILE, hostile_turn, resolved
from tests.samples.replay import replay

XENFORO = ("b", "i", "size", "list", "table", "tr", "th", "td", "spoiler", "quote", "url")
PHPBB = ("b", "i", "size", "list", "quote", "url")
NATIONSTATES = (*PHPBB, "table", "tr", "td", "spoiler")
POSTED = [format for format in Format if format != "html"]
hostile = cache(hostile_turn)


def read_bbcode(text, tags, literal):
    """The text that shows, and the tags that the parser saw. It must be balanced."""
    parser = bbcode.Parser(install_defaults=False)
    for tag in (*tags, literal, "u"):
        parser.add_simple_formatter(tag, "%(value)s")
    shown, seen, stack = [], Counter(), []
    for kind, tag, _, source in parser.tokenize(text):
        if stack[-1:] == [literal] and (kind, tag) != (parser.TOKEN_TAG_END, literal):
            shown.append(source)
        elif kind == parser.TOKEN_TAG_START:
            stack.append(tag)
            seen[tag] += 1
        elif kind == parser.TOKEN_TAG_END:
            assert stack.pop() == tag
        else:
            shown.append(source)
    assert not stack
    return "".join(shown), seen


def read_html(text):
    tree = lxml.html.fromstring(re.sub(r"(?s)(?<=</main>).*(?=</body>)", "", text))
    return tree.text_content(), Counter(element.tag for element in tree.iter())


def read_markdown(text):
    return read_html(f"<div>{MarkdownIt().enable(['table', 'strikethrough']).render(text)}</div>")


def read_wiki(text):
    tree = mwparserfromhell.parse(text)
    others = (*tree.filter_templates(), *tree.filter_wikilinks(), *tree.filter_external_links())
    seen = Counter(str(tag.tag) for tag in tree.filter_tags()) + Counter(map(type, others))
    assert "~~~" not in text
    return html.unescape(text), seen


READERS = {
    "bbcode": lambda text: read_bbcode(text, XENFORO, "plain"),
    "phpbb": lambda text: read_bbcode(text, PHPBB, "code"),
    "nationstates": lambda text: read_bbcode(text, NATIONSTATES, "code"),
    "markdown": read_markdown,
    "discord": read_markdown,
    "reddit": read_markdown,
    "wiki": read_wiki,
    "html": read_html,
    "text": lambda text: (text, Counter()),
}


def sampler(markup, name):
    """The name in every place where a template can put one."""
    blocks = (
        *(markup.title(name), markup.heading(name), markup.bold(name), markup.prose(name)),
        *(markup.bullets([name]), markup.details("Rolls", [name]), markup.code([name])),
        markup.table([name, "Land"], [[name, name]]),
    )
    return "\n\n".join(blocks)


@pytest.mark.parametrize("format", Format)
@pytest.mark.parametrize("name", HOSTILE)
def test_a_hostile_name_shows_as_typed_and_adds_no_markup(format, name):
    def read(text):
        shown, seen = READERS[format](f"<div>{text}</div>" if format == "html" else text)
        return shown.replace("\u200b", ""), {tag: n for tag, n in seen.items() if tag != "plain"}

    if format == "bbcode":  # Inside CODE, which this parser is not told of, nothing is a tag.
        text, tame = (
            re.sub(r"(?s)\[CODE\].*\[/CODE\]", "", sampler(FORMATS[format], n)) for n in (name, "x")
        )
    else:
        text, tame = (sampler(FORMATS[format], n) for n in (name, "x"))
    (shown, seen), (_, expected) = read(text), read(tame)
    assert seen == expected
    assert shown.count(name) == (9 if format == "bbcode" else 10)


@pytest.mark.parametrize("format", Format)
def test_hostile_nations_stay_text_in_a_whole_update(format):
    text = gmtools.export(hostile(), format=format, limit=0)
    shown, seen = READERS[format](text)
    assert all(shown.replace("\u200b", "").count(name) >= 3 for name in HOSTILE)
    assert (seen["u"], seen["script"]) == (0, 0)
    if format in ("discord", "reddit", "markdown", "phpbb", "nationstates"):
        assert "@everyone" not in text


@cache
def demo():
    return replay("demo")[0]


def words(format, posts):
    shown = (READERS[format](post)[0] for post in posts)
    return Counter(word for text in shown for word in re.findall(r"[^\W_]+", text))


@pytest.mark.parametrize("format", POSTED)
@pytest.mark.parametrize("limit", [500, 2000])
@pytest.mark.sweep(3)
def test_posts_fit_are_numbered_and_balanced_and_lose_nothing(format, limit):
    for book in (demo(), hostile()):
        (whole,) = export_posts(book, format=format, limit=0).posts
        posts = export_posts(book, format=format, limit=limit).posts
        assert len(whole) / limit <= len(posts) <= 2 * len(whole) / limit + 1
        for number, post in enumerate(posts, 1):
            assert len(post) <= limit
            assert post.startswith(f"Post {number} of {len(posts)}\n")
            assert post.count("```") % 2 == 0
            if format == "wiki":
                assert (post.count("{|"), post.count("<div")) == (
                    post.count("|}"),
                    post.count("</div"),
                )
        assert not words(format, [whole]) - words(format, posts)


@pytest.mark.parametrize("format", ["bbcode", "markdown", "reddit", "wiki"])
def test_a_table_that_is_cut_has_its_headers_in_each_post(format):
    markup = FORMATS[format]
    table = markup.table(["Nation", "Land"], [[f"Country {n}", n] for n in range(100)])
    seen = [READERS[format](post)[1] for post in split(table + "\n", markup, 600)]
    assert len(seen) > 2
    assert {(post["table"], post["th"]) for post in seen} == {(1, 2)}
    assert sum(post["td"] for post in seen) == 200


@pytest.mark.parametrize("format", POSTED)
def test_long_prose_is_cut_between_sentences_and_a_long_word_anywhere(format):
    markup = FORMATS[format]
    posts = split(markup.prose("The [big] war goes on and on. " * 100), markup, 500)
    assert all(READERS[format](post)[0].rstrip().endswith("on and on.") for post in posts)
    posts = split(markup.bold("😀*" * 900), markup, 500)
    assert max(len(post.encode("utf-16-le")) // 2 for post in posts) <= 500
    assert "".join(READERS[format](post)[0] for post in posts).count("😀") == 900


def test_no_post_ends_on_a_heading():
    posts = export_posts(demo(), format="discord").posts
    assert max(map(len, posts)) <= 2000
    assert not [post for post in posts if post.splitlines()[-1].startswith("#")]


def test_a_templates_own_tags_are_balanced_too():
    text = "[HR]\n[CENTER][COLOR=red]" + "A line of the GM's.\n" * 60 + "[/COLOR][/CENTER]\n"
    for post in split(text, FORMATS["bbcode"], 500):
        assert read_bbcode(post, ("center", "color"), "plain")[1] == {"center": 1, "color": 1}


def test_post_limit_is_the_forums_and_never_raises_another_platforms():
    def longest(book, format=None):
        return max(map(len, export_posts(book, format=format).posts))

    news = [{"Text": "Words of the GM. " * 900}]
    assert 2000 < longest(resolved({"News": news})) <= 10_000
    roomy = resolved({"News": news, "Settings": {"Post Limit": "30,000"}})
    assert (longest(roomy) > 15_000, longest(roomy, "discord") <= 2000) == (True, True)
    tight = resolved({"News": news, "Settings": {"Post Limit": 900, "Update Format": "MediaWiki"}})
    assert max(longest(tight), longest(tight, "reddit")) <= 900
    assert "== Headlines ==" in gmtools.export(tight)
    with pytest.raises(gmtools.InputError, match=r"Settings!B\d+: 20 is too short"):
        gmtools.export(resolved({"Settings": {"Post Limit": 20}}))


LINKS = {
    "See https://example.org/a_b_c?x=1&y=2#z_.": "https://example.org/a_b_c?x=1&y=2#z_",
    "(at http://example.org/wiki/War_(1960)), *now*": "http://example.org/wiki/War_(1960)",
    "[b]www.example.org/~a/@everyone|**x[/b]": "https://www.example.org/~a/@everyone|**x",
}


def links_in(format, text):
    if format in ("bbcode", "phpbb", "nationstates"):
        return re.findall(r"(?i)\[url\](.*?)\[/url\]", re.sub(r"\[PLAIN\].*?\[/PLAIN\]", "", text))
    if format == "wiki":
        return [str(link.url) for link in mwparserfromhell.parse(text).filter_external_links()]
    return lxml.html.fromstring(text if format == "html" else MarkdownIt().render(text)).xpath(
        "//a/@href"
    )


@pytest.mark.parametrize("format", [format for format in Format if format != "text"])
@pytest.mark.parametrize(("line", "address"), LINKS.items())
def test_an_address_in_prose_is_a_link_to_that_address(format, line, address):
    for text in (FORMATS[format].prose(line), FORMATS[format].quotation([line])):
        assert list(map(unquote, links_in(format, text))) == [address]
        assert format in ("html", "wiki") or "@everyone" not in text


def test_a_link_in_news_reaches_the_update_and_is_never_cut():
    address = "https://example.org/" + "a_b/" * 40
    book = resolved({"News": [{"Text": f"Read {address} now. " * 9}]})
    posts = export_posts(book, format="discord", limit=500).posts
    assert [link for post in posts for link in links_in("discord", post)] == [address] * 9
    assert f"Read {address} now." in gmtools.export(book, format="text")


@pytest.mark.parametrize(
    "line", ["He *sighed*.", "_Pravda_ lies", "a `b` c", "> Go", "- one", "~~x~~"]
)
def test_xenforo_is_kept_from_taking_prose_for_markdown(line):
    assert FORMATS["bbcode"].prose(line) == f"[PLAIN]{line}[/PLAIN]"
    assert FORMATS["bbcode"].text("dom_pedro has -3") == "dom_pedro has -3"


def test_a_table_for_nationstates_repeats_its_first_row_and_a_telegram_has_none():
    markup = FORMATS["nationstates"]
    table = markup.table(["Nation", "Land"], [[f"Country {n}", n] for n in range(100)])
    for post in split(table + "\n", markup, 600):
        assert post.count("[table]\n[tr][td][b]Nation[/b][/td][td][b]Land[/b][/td][/tr]\n") == 1
    briefing = gmtools.export(demo(), format="nationstates", nation="Brazil", limit=0)
    assert set(READERS["nationstates"](briefing)[1]) <= {"b", "i", "u", "spoiler"}


def test_on_reddit_all_that_follows_a_post_fits_a_comment():
    def lengths(settings, **options):
        news = [{"Text": "Words of the GM. " * 1500, "Seen By": who} for who in ("", "", "Cuba")]
        book = resolved({"News": news, "Settings": {"Update Format": "reddit", **settings}})
        return list(map(len, export_posts(book, **options).posts))

    assert max(lengths({})) <= 10_000
    first, *comments = lengths({"Post Limit": 40_000})
    assert max(comments) <= 10_000 < first <= 40_000
    assert max(lengths({"Post Limit": 40_000}, nation="Cuba")) <= 10_000
