"""XML as workbooks use it, and how they name cells and ranges."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from lxml import etree

from gmtools.cells import LAST_COLUMN, LAST_ROW, Area

Element = etree._Element
MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
RELATIONSHIP_ID = f"{{{RELATIONSHIPS}}}id"
TRUE = ("1", "true")

_DECLARATION = re.compile(rb"!(?<=<!)")
"""The rarer sign comes first, which is several times as quick to search for."""
_ESCAPED = re.compile(r"_x([0-9A-Fa-f]{4})_")
_NEEDS_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{1,4}_)|[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
"""Calc takes even a short one, as in big_x2_fan, for an escape."""


def tag(name: str) -> str:
    """An element's name in the namespace of worksheets."""
    return f"{{{MAIN}}}{name}"


TEXT, RUN = tag("t"), tag("r")


def parse(data: bytes) -> Element:
    """A part's root element. No entity is expanded, and nothing is fetched."""
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, huge_tree=True, remove_comments=True
    )
    return etree.fromstring(data, parser)


def serialise(root: Element) -> bytes:
    """An element as the bytes of a part."""
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)


def plain(data: bytes) -> bytes:
    """Without comments or CDATA, inside which a search of the bytes would find false tags."""
    return serialise(parse(data)) if _DECLARATION.search(data) else data


def child(parent: Element, name: str, order: Sequence[str]) -> Element:
    """The child of that name. If there is none it is made, where the schema's `order` wants it."""
    found = parent.find(tag(name))
    if found is None:
        earlier = {tag(other) for other in order[: order.index(name)]}
        at = max((n for n, other in enumerate(parent, 1) if other.tag in earlier), default=0)
        parent.insert(at, found := etree.SubElement(parent, tag(name)))
    return found


def number(element: Element, attribute: str) -> int:
    """An attribute as a whole number, or 0 if it is absent or is none."""
    text = element.get(attribute, "")
    return int(text) if text.isdecimal() else 0


def escape(text: str) -> str:
    """Text with the characters that XML cannot hold written as Excel does, such as _x0007_."""
    if text.isprintable() and "_x" not in text:
        return text
    return _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match.group()):04X}_", text)


def in_text(text: str) -> str:
    """As it stands between tags or in double quotes, in XML that is written without lxml."""
    return (
        text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace('"', "&#34;")
    )


def unescape(text: str) -> str:
    """The reverse of `escape`."""
    if "_x" not in text:
        return text
    plain = _ESCAPED.sub(lambda match: chr(int(match[1], 16)), text)
    return plain.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def string_in(item: Element) -> str:
    """The text of a shared or inline string, whether plain or in formatted runs."""
    if len(item) == 1 and (only := item[0]).tag == TEXT:
        return unescape(only.text or "")
    pieces = (
        child.text if child.tag == TEXT else child.findtext(TEXT) if child.tag == RUN else None
        for child in item
    )
    return unescape("".join(filter(None, pieces)))


WHOLE_SHEET = Area(1, 1, LAST_ROW, LAST_COLUMN)


class Cell(NamedTuple):
    sheet: str
    row: int
    column: int


class Range(NamedTuple):
    sheet: str
    area: Area

    @property
    def shape(self) -> tuple[int, int]:
        return self.area.bottom - self.area.top + 1, self.area.right - self.area.left + 1
