"""The GM's page for a forum: each text to post, with its recipient and a Copy button."""

from collections.abc import Collection, Sequence
from hashlib import blake2b
from typing import NamedTuple
from urllib.parse import quote

from jinja2 import Environment, StrictUndefined

from gmtools.actions.outgoing import PICTURES, Outgoing
from gmtools.cells import Host
from gmtools.channels.feeds import PHPBB
from gmtools.channels.forums.addresses import Link, message_link, thread_address
from gmtools.channels.web import host_of
from gmtools.core.publishing import Format, Paper
from gmtools.hosts.file_names import file_names
from gmtools.names import fold
from gmtools.reports import TEMPLATES
from gmtools.reports.markup import Markup
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.sheets.collected import Collected
from gmtools.workbook.sheets.rules import GAME, THREAD

PAGE = "gm/copy-and-post.html"


class _Card(NamedTuple):
    """Each of `posts` has the key of its tick, which changes with its text or its player."""

    paper: Outgoing
    posts: list[tuple[str, str]]
    link: Link | None
    attachments: list[Link]


def _profiles(tables: GameTables) -> dict[str, str]:
    """phpBB addresses a member by number, which is known once a post of theirs is collected."""
    rows = tables.apart(Collected).rows
    return {
        row[Collected.author].casefold(): row[Collected.profile].lstrip("#")
        for row in rows
        if row[Collected.post].startswith(PHPBB)
    }


def markup_among(markups: Sequence[Markup], usual: Markup) -> Markup | None:
    """The one that the page is for. HTML is not pasted, so it needs none."""
    posted = [markup for markup in markups if markup.format is not Format.HTML]
    return usual if usual in posted else next(iter(posted), None)


def copy_page(
    host: Host, papers: Sequence[Outgoing], format: Format, files: Collection[str] = ()
) -> str:
    """The papers are of one turn. `files` are those that are published beside it."""
    tables = GameTables(host)
    thread = thread_address(tables.settings[THREAD])
    subject = ", ".join(filter(None, (tables.settings[GAME], f"turn {papers[0].turn or 1}")))
    names = file_names([*dict.fromkeys(paper.nation for paper in papers if paper.nation)])
    profiles = _profiles(tables) if "viewtopic" in thread else {}

    def card(paper: Outgoing) -> _Card:
        link = Link("Copy and open the thread", thread) if host_of(thread) else None
        wanted = {"the map": "public/map.png", "the map with names": "public/map-named.png"}
        if paper.paper in PICTURES:
            wanted = {"the map": PICTURES[paper.paper]}
        elif paper.nation:
            profile = profiles.get(paper.player.casefold(), "")
            to = message_link(thread, format, paper.player, profile, f"{subject}: {paper.nation}")
            link = to if paper.player else None
            stem = f"private/{names[paper.nation]}"
            wanted = {f"the page of {paper.nation}": f"{stem}.html", "its close-up": f"{stem}.png"}
        found = wanted.items() if paper.paper is not Paper.CATCH_UP else ()
        attachments = [Link(words, quote(f"../{file}")) for words, file in found if file in files]
        keys = (f"{subject} {paper.title} {fold(paper.player)} {post}" for post in paper.posts)
        digests = (blake2b(key.encode(), digest_size=8).hexdigest() for key in keys)
        return _Card(paper, list(zip(digests, paper.posts, strict=True)), link, attachments)

    has_players = any(paper.player for paper in papers)
    wanted = [p for p in papers if p.player or not (p.nation and has_players)]
    source = (TEMPLATES / "copy-page.html").read_text(encoding="utf-8")
    engine = Environment(autoescape=True, trim_blocks=True, undefined=StrictUndefined)
    return engine.from_string(source).render(
        title=subject,
        cards=list(map(card, wanted)),
        without_a_player=len({p.nation for p in papers} - {p.nation for p in wanted}),
        lacks_a_thread=not thread and format in (Format.BBCODE, Format.PHPBB),
    )
