"""The posts on the Update sheet."""

from itertools import groupby
from typing import NamedTuple

from gmtools.cells import Host, ScrollPosition, address
from gmtools.reports.long_posts import CUT
from gmtools.workbook.panels import Panel
from gmtools.workbook.sheets.panels import UpdatePanel


class PostOnSheet(NamedTuple):
    """`view` selects its lines."""

    text: str
    view: ScrollPosition

    @property
    def where(self) -> str:
        return address(self.view.sheet, self.view.row, self.view.column)


def posts_on(host: Host) -> list[PostOnSheet]:
    """The posts on the Update sheet, as the GM may since have edited them."""
    if (panel := Panel.find(host, UpdatePanel)) is None:
        return []
    lines, posts = panel.texts(UpdatePanel.text), []
    for is_cut, rows in groupby(lines, lambda row: lines[row].strip() == CUT):
        if not is_cut and (written := [row for row in rows if lines[row].strip()]):
            span = range(written[0], written[-1] + 1)
            view = ScrollPosition(
                panel.title, span[0], span[0], panel.position(UpdatePanel.text), len(span)
            )
            posts.append(PostOnSheet("\n".join(lines[row] for row in span), view))
    return posts
