"""Copies whole sheets, with their look, out of a workbook that gmtools has just made."""

import re
from collections.abc import Mapping
from copy import deepcopy
from functools import cached_property
from itertools import count

from lxml import etree

from gmtools.hosts.xlsx import xml
from gmtools.hosts.xlsx.package import links_part, relative
from gmtools.hosts.xlsx.reading import INLINE, VALUE
from gmtools.hosts.xlsx.structure import Structure, free_name
from gmtools.hosts.xlsx.styles import StyleMerger
from gmtools.hosts.xlsx.window import CELL, ROW

_FORMULAS = tuple(map(xml.tag, ("f", "formula", "formula1", "formula2")))
_TEXT_SHEET_OR_NAME = re.compile(r""""[^"]*"|(?:'((?:[^']|'')+)'|([\w.]+))!|([\w.]+)""")
_SHAPE_BLOCKS = re.compile(rb"""(idmap[^>]*?data=["'])([\d, ]+)""")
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

    def _define(self, name: str, formula: str) -> None:
        section = self._book.section("definedNames")
        etree.SubElement(section, xml.tag("definedName"), name=name).text = formula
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
