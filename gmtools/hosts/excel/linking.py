"""Makes links in a live sheet. They are a convenience, so one that Excel refuses is left out."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from gmtools.cells import SetLink, reference
from gmtools.hosts.excel.sheet import LiveSheet
from gmtools.hosts.excel.writing import stretches
from gmtools.hosts.runs import fields

_MOST_WITHOUT_MACROS = 100
"""Each then takes several calls."""


def set_links(sheet: LiveSheet, links: Sequence[SetLink]) -> None:
    parts = (part for link in links for part in (reference(link.row, link.column), *_target(link)))
    if sheet.bridge.macro("LinkCells", sheet.name, fields(*parts)):
        return
    for area in stretches({(link.row, link.column): None for link in links}):
        with suppress(Exception):
            sheet.bridge.clear_links(sheet.cells(area))
    for link in [link for link in links if link.target][:_MOST_WITHOUT_MACROS]:
        file, place = _target(link)
        with suppress(Exception):
            sheet.cell(link.row, link.column).add_hyperlink(
                file or f"#{place}", link.text, link.text
            )


def _target(link: SetLink) -> tuple[str, str]:
    """A file, or else a place in the workbook."""
    return (str(link.target), "") if isinstance(link.target, Path) else ("", link.target or "")
