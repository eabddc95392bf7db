"""The posts on the Update sheet, as they stand there with the GM's own changes."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from gmtools.cells import Host, View, address
from gmtools.reports.posts import CUT
from gmtools.workbook.panels import Panel
from gmtools.workbook.sheets.panels import UpdatePanel


class Post(NamedTuple):
    """`view` selects its lines."""

    text: str
    view: View

    @property
    def where(self) -> str:
        return address(self.view.sheet, self.view.row, self.view.column)


def has_text(host: Host) -> bool:
    panel = Panel.find(host, UpdatePanel)
    return bool(panel and host.last_row(panel.title) >= panel.row(1))


def posts_on(host: Host) -> list[Post]:
    if (panel := Panel.find(host, UpdatePanel)) is None:
        return []
    lines, posts = panel.texts(UpdatePanel.text), []
    for is_cut, rows in groupby(lines, lambda row: lines[row].strip() == CUT):
        if not is_cut and (written := [row for row in rows if lines[row].strip()]):
            span = range(written[0], written[-1] + 1)
            view = View(panel.title, span[0], span[0], panel.position(UpdatePanel.text), len(span))
            posts.append(Post("\n".join(lines[row] for row in span), view))
    return posts


def post_at(posts: Sequence[Post], cursor: tuple[str, int] | None) -> Post:
    """The post that the cursor is in or just above. On another sheet, the first."""
    sheet, row = cursor or ("", 0)
    if sheet != posts[0].view.sheet:
        return posts[0]
    return next((post for post in posts if row <= post.view.selected.bottom), posts[-1])
