"""Which sheets a sheet's formulas can depend on, so that the others need not be calculated."""

import html
import re
from collections.abc import Iterator

from gmtools.hosts.xlsx import xml
from gmtools.hosts.xlsx.structure import Structure
from gmtools.hosts.xlsx.tables import tables_on

FORMULA = re.compile(rb"(<(?:[\w.-]+:)?f(?:\s[^>]*)?(?<!/)>)([^<]+)")
"""Its opening tag, and its text."""
_ANY_SHEET = re.compile(r"indirect\(|:[\w.]+!|:[^'!\n]+'!")
"""A reference that is put together from text, or one across a run of sheets."""


def _formulas(book: Structure, title: str) -> str:
    data = book.package.read(book.sheets[title])
    if b"\0" in data[:8]:
        data = xml.serialise(xml.parse(data))
    found = b"\n".join({text for _, text in FORMULA.findall(data)})
    return html.unescape(found.decode("utf-8", "replace")).casefold()


def _mentions(book: Structure) -> Iterator[tuple[str, str | None, str]]:
    """What a formula may mention, with the sheet that it is on or the formula that it is."""
    for title, part in book.sheets.items():
        yield title.replace("'", "''"), title, ""
        for table in tables_on(book.package, part):
            yield table.root.get("displayName", ""), title, ""
    for name in book.root.iter(xml.tag("definedName")):
        yield name.get("name", ""), None, (name.text or "").casefold()


def reachable(book: Structure, start: str) -> frozenset[str]:
    """It may give too many, and never too few."""
    sheets, unread, left = {start}, [_formulas(book, start)], list(_mentions(book))
    while unread:
        text = unread.pop()
        if _ANY_SHEET.search(text):
            return frozenset(book.sheets)
        for mention in [m for m in left if m[0].casefold() in text]:
            left.remove(mention)
            _, title, formula = mention
            unread.append(_formulas(book, title) if title and title not in sheets else formula)
            sheets |= {title} if title else set()
    return frozenset(sheets)
