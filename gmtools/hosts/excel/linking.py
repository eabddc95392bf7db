"""Makes links in a live sheet. They are a convenience, so one that Excel refuses is left out."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import xlwings as xw

from gmtools.cells import SetCell, SetLink
from gmtools.hosts.excel.reading import span
from gmtools.hosts.runs import by_sheet, runs

_MOST_LINKS = 100
"""Excel takes them only one at a time."""


def set_links(book: xw.Book, links: Sequence[SetLink]) -> None:
    for name, cells in by_sheet([SetCell(*link[:3], None) for link in links]).items():
        for run in runs(cells):
            with suppress(Exception):
                api = span(book.sheets[name], run.area).api
                (getattr(api, "ClearHyperlinks", None) or api.clear_hyperlinks)()  # Windows, Mac.
    for link in [link for link in links if link.target][:_MOST_LINKS]:
        address = str(link.target) if isinstance(link.target, Path) else f"#{link.target}"
        with suppress(Exception):
            cell = book.sheets[link.sheet].range((link.row, link.column))
            cell.add_hyperlink(address, link.text, link.text)
