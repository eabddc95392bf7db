"""Brings one workbook's cell formats into another, after those that it has."""

from copy import deepcopy

from lxml import etree

from gmtools.hosts.xlsx import xml
from gmtools.hosts.xlsx.structure import Structure

_ORDER = ("numFmts", "fonts", "fills", "borders", "cellStyleXfs", "cellXfs", "cellStyles", "dxfs")
_FIRST_OWN_FORMAT = 164
_PARTS_OF_A_STYLE = {"fontId": "fonts", "fillId": "fills", "borderId": "borders"}
_DEFAULTS = {"fonts": 1, "fills": 2, "borders": 1, "cellStyleXfs": 1, "cellXfs": 1, "cellStyles": 1}
"""How many entries at the head of each list stand for no formatting."""


def _shape(element: xml.Element) -> tuple[object, ...]:
    return element.tag, tuple(sorted(element.items())), *map(_shape, element)


class StyleMerger:
    """Each method takes a number in the donor, and gives the same format's number here."""

    def __init__(self, donor: Structure, book: Structure) -> None:
        self._package = book.package
        self._from = donor.package.parse(donor.package.linked(donor.part, "styles")[0])
        parts = book.package.linked(book.part, "styles")
        if not parts:
            empty = xml.parse(f'<styleSheet xmlns="{xml.MAIN}"/>'.encode())
            parts = [book.package.add(book.part, "styles", empty)[0]]
        self._part, self._root = parts[0], book.package.parse(parts[0])
        self._styles = {"0": "0"}
        self._known: dict[str, dict[tuple[object, ...], int]] = {}
        for name, defaults in _DEFAULTS.items():
            for entry in self._entries(self._from, name)[len(self._own(name)) : defaults]:
                self._append(name, deepcopy(entry))

    @staticmethod
    def _entries(root: xml.Element, name: str) -> list[xml.Element]:
        return root.findall(f"{xml.tag(name)}/*")

    def _own(self, name: str) -> list[xml.Element]:
        return self._entries(self._root, name)

    def _append(self, name: str, entry: xml.Element) -> int:
        section = xml.child(self._root, name, _ORDER)
        section.append(entry)
        section.set("count", str(count := len(self._own(name))))
        return count - 1

    def _index(self, name: str, entry: xml.Element) -> str:
        if name not in self._known:
            self._known[name] = {_shape(other): n for n, other in enumerate(self._own(name))}
        known, shape = self._known[name], _shape(entry)
        if shape not in known:
            known[shape] = self._append(name, entry)
        return str(known[shape])

    def _theirs(self, name: str, number: str) -> xml.Element:
        return deepcopy(self._entries(self._from, name)[int(number)])

    def _number_format(self, number: str) -> str:
        theirs = {
            f.get("numFmtId"): f.get("formatCode", "") for f in self._entries(self._from, "numFmts")
        }
        if number not in theirs:
            return number
        ours = {f.get("formatCode"): f.get("numFmtId", "") for f in self._own("numFmts")}
        if theirs[number] not in ours:
            used = (xml.number(f, "numFmtId") for f in self._root.iter(xml.tag("numFmt")))
            free = ours[theirs[number]] = str(max((*used, _FIRST_OWN_FORMAT - 1)) + 1)
            entry = etree.Element(xml.tag("numFmt"), numFmtId=free, formatCode=theirs[number])
            self._append("numFmts", entry)
        return ours[theirs[number]]

    def cell_style(self, number: str) -> str:
        if number not in self._styles:
            style = self._theirs("cellXfs", number)
            for attribute, name in _PARTS_OF_A_STYLE.items():
                theirs = self._theirs(name, style.get(attribute, "0"))
                style.set(attribute, self._index(name, theirs))
            style.set("numFmtId", self._number_format(style.get("numFmtId", "0")))
            style.set("xfId", "0")
            self._styles[number] = self._index("cellXfs", style)
        return self._styles[number]

    def overlay(self, number: str) -> str:
        """What a conditional format or a table column lays over a cell's style."""
        overlay = self._theirs("dxfs", number)
        for code in overlay.iter(xml.tag("numFmt")):
            code.set("numFmtId", self._number_format(code.get("numFmtId", "0")))
        return self._index("dxfs", overlay)

    def save(self) -> None:
        self._package.write(self._part, self._root)
