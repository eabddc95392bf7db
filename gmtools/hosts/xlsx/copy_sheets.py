"""Copies whole sheets, with their cell formats, from a workbook that gmtools made into another."""

import re
from collections.abc import Mapping
from copy import deepcopy
from functools import cached_property
from itertools import count

from lxml import etree

from gmtools.hosts.xlsx import xml
from gmtools.hosts.xlsx.package import links_part, relative
from gmtools.hosts.xlsx.read_cells import INLINE, VALUE
from gmtools.hosts.xlsx.row_window import CELL, ROW
from gmtools.hosts.xlsx.structure import Structure, free_name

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


_FORMULAS = tuple(map(xml.tag, ("f", "formula", "formula1", "formula2")))
_TEXT_SHEET_OR_NAME = re.compile(r""""[^"]*"|(?:'((?:[^']|'')+)'|([\w.]+))!|([\w.]+)""")
_SHAPE_BLOCKS = re.compile(rb"""(idmap[^>]*?data=["'])([\d, ]+)""")
_PRINT_TITLES = "_xlnm.Print_Titles"
_SHAPE = re.compile(rb"(_x0000_s)(\d+)")
_SHAPES_IN_A_BLOCK = 1024


def _prefix(title: str) -> str:
    """How a formula names a sheet."""
    return "'" + title.replace("'", "''") + "'!"


class Transplant:
    """`titles` says what the donor's sheets are called in the book, where that differs.

    `names` gives other formulas for the donor's named ranges, which are copied as they are needed.
    """

    def __init__(
        self,
        donor: Structure,
        book: Structure,
        titles: Mapping[str, str],
        names: Mapping[str, str] | None = None,
    ) -> None:
        self._donor, self._book, self._titles = donor, book, titles
        self._styles = StyleMerger(donor, book)
        self._donor_names = list(donor.root.iter(xml.tag("definedName")))
        self._given = names
        self._names: dict[str, str] = {}

    @cached_property
    def _strings(self) -> xml.Element:
        package = self._donor.package
        return package.parse(package.linked(self._donor.part, "sharedStrings")[0])

    def copy(self, title: str) -> None:
        source, place = self._donor.sheets[title], self._donor.titles.index(title)
        root = self._donor.package.parse(source)
        self._adapt(root)
        hidden = self._donor.section("sheets")[place].get("state") == "hidden"
        part = self._book.list_sheet(self._titles.get(title, title), root, hidden)
        self._copy_links(source, part)
        self._styles.save()
        for name in self._donor_names:
            if (name.get("name"), name.get("localSheetId")) == (_PRINT_TITLES, str(place)):
                last = str(len(self._book.section("sheets")) - 1)
                self._define(_PRINT_TITLES, self._reworded(name.text or ""), localSheetId=last)

    def _adapt(self, root: xml.Element) -> None:
        for element in root.iter(xml.tag("sheetPr"), xml.tag("sheetView")):
            element.attrib.pop("codeName", None)
            element.attrib.pop("tabSelected", None)
        for element in root.iter(CELL, ROW, xml.tag("col")):
            attribute = "s" if element.tag in (CELL, ROW) else "style"
            if style := element.get(attribute):
                element.set(attribute, self._styles.cell_style(style))
            if element.get("t") == "s":
                self._inline(element)
        for element in root.iter(xml.tag("cfRule")):
            self._restyle(element)
        for formula in root.iter(*_FORMULAS):
            formula.text = self._reworded(formula.text or "")
        for link in root.iterfind(f"{xml.tag('hyperlinks')}/*[@location]"):
            link.set("location", self._reworded(link.get("location", "")))

    def _inline(self, cell: xml.Element) -> None:
        item = self._strings[int(cell.findtext(VALUE, "0"))]
        del cell[:]
        cell.set("t", "inlineStr")
        etree.SubElement(cell, INLINE).extend(deepcopy(piece) for piece in item)

    def _restyle(self, element: xml.Element) -> None:
        for attribute, number in element.items():
            if attribute.casefold().endswith("dxfid"):
                element.set(attribute, self._styles.overlay(number))

    def _reworded(self, formula: str) -> str:
        def reword(match: re.Match[str]) -> str:
            sheet = (match[1] or match[2] or "").replace("''", "'")
            if sheet in self._titles:
                return _prefix(self._titles[sheet])
            return self._name(match[3]) if match[3] else match[0]

        return _TEXT_SHEET_OR_NAME.sub(reword, formula)

    def _name(self, word: str) -> str:
        """What a word of a formula is in the book. A named range is defined there on first use."""
        theirs = [name.text or "" for name in self._donor_names if name.get("name") == word]
        if theirs and word not in self._names:
            formula = (self._given or {}).get(word) or self._reworded(theirs[0])
            defined = self._book.root.iter(xml.tag("definedName"))
            # With no formulas given, the book is a game already and the name is gmtools' own.
            alike = (n for n in defined if self._given is None or n.text == formula)
            ours = [name for n in alike if (name := n.get("name", "")).partition("_")[0] == word]
            self._names[word] = max(ours, default=free_name(word, self._book.names_in_use()))
            if not ours:
                self._define(self._names[word], formula)
        return self._names.get(word, word)

    def _define(self, name: str, formula: str, **scope: str) -> None:
        section = self._book.section("definedNames")
        etree.SubElement(section, xml.tag("definedName"), scope, name=name).text = formula
        self._book.save()

    def _copy_links(self, source: str, part: str) -> None:
        """Bring all that a part refers to, under the same relationship ids."""
        donor, package = self._donor.package, self._book.package
        if links_part(source) not in donor:
            return
        listing, links = donor.parse(links_part(source)), donor.links(source)
        for entry in listing:
            if link := links.get(entry.get("Id", "")):
                copy = package.free_name(link.part)
                package.write(copy, self._content(link.kind, donor.read(link.part)))
                package.declare(copy, donor.media_type(link.part))
                entry.set("Target", relative(copy, part))
                self._copy_links(link.part, copy)
        package.write(links_part(part), listing)

    def _content(self, kind: str, data: bytes) -> bytes:
        if kind == "vmlDrawing":
            return self._renumbered(data)
        if kind != "table":
            return data
        table = xml.parse(data)
        self._book.enrol_table(table, table.get("displayName", "gmtools"))
        for element in table.iter(etree.Element):
            self._restyle(element)
        return xml.serialise(table)

    @cached_property
    def _shape_blocks(self) -> "count[int]":
        """Notes and buttons are numbered in blocks, of which no two sheets may share one."""
        package = self._book.package
        drawings = (package.read(part) for part in package.parts() if part.endswith(".vml"))
        lists = b" ".join(found for data in drawings for _, found in _SHAPE_BLOCKS.findall(data))
        return count(max(map(int, re.findall(rb"\d+", lists)), default=0) + 1)

    def _renumbered(self, drawing: bytes) -> bytes:
        block = next(self._shape_blocks)
        first = block * _SHAPES_IN_A_BLOCK
        drawing = _SHAPE_BLOCKS.sub(lambda m: b"%s%d" % (m[1], block), drawing)
        return _SHAPE.sub(
            lambda m: b"%s%d" % (m[1], first + int(m[2]) % _SHAPES_IN_A_BLOCK), drawing
        )
