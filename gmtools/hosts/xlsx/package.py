"""A workbook file as a zip of parts. A part that is not replaced is copied byte for byte."""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from copy import copy
from itertools import chain, count
from typing import NamedTuple
from urllib.parse import unquote

import deflate
from lxml import etree

from gmtools import limits
from gmtools.hosts.xlsx import xml
from gmtools.problems import InputError

_CONTENT_TYPES = "[Content_Types].xml"
_RELATIONSHIP_LIST = "http://schemas.openxmlformats.org/package/2006/relationships"
_OLE_SIGNATURE = bytes.fromhex("d0cf11e0")
_HEADER_LENGTH, _LEVEL = 30, 1
_NO_DATE = (1980, 1, 1, 0, 0, 0)
_USUAL_NAMES = {
    "worksheet": "xl/worksheets/sheet1.xml",
    "table": "xl/tables/table1.xml",
    "styles": "xl/styles.xml",
}
SAVE_AS = "Open it in Excel or Calc and save it as an Excel Workbook (.xlsx)"


class Link(NamedTuple):
    kind: str
    part: str


def damaged(detail: str) -> InputError:
    """The error for a file that is no sound workbook."""
    return InputError(
        f"The file is damaged ({detail}). Go back to a backup, or repair it in Excel."
    )


@contextmanager
def reading(sheet: str) -> Iterator[None]:
    """Turns a failure to parse a sheet, within this block, into a message for the GM."""
    try:
        yield
    except (etree.XMLSyntaxError, ValueError, IndexError):
        raise damaged(f"the sheet {sheet} cannot be read") from None


def _open_zip(data: bytes) -> zipfile.ZipFile:
    if data.startswith(_OLE_SIGNATURE):
        raise InputError(
            f"This is an old .xls file, or has a password. {SAVE_AS} with no password."
        )
    if not data.startswith(b"PK"):
        what = "is not a workbook" if data else "is empty"
        raise InputError(f"This file {what}. gmtools reads .xlsx and .xlsm files.")
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise damaged("it is cut short") from None
    if sum(info.file_size for info in archive.infolist()) > limits.UNPACKED_BYTES:
        raise InputError("The file unpacks to more than the limit of 1 GB.")
    if "content.xml" in archive.namelist():
        raise InputError(f"This is an OpenDocument file. {SAVE_AS}.")
    return archive


class Package:
    def __init__(self, data: bytes) -> None:
        self._data, self._zip = data, _open_zip(data)
        for info in self._zip.infolist():  # Some Windows programs write backslashes.
            info.filename = info.filename.replace("\\", "/")
        self._entries = {info.filename.casefold(): info for info in self._zip.infolist()}
        self._replaced: dict[str, tuple[str, bytes]] = {}

    def copy(self) -> "Package":
        """One that can be changed apart from this."""
        other = copy(self)
        other._replaced = dict(self._replaced)
        return other

    def __contains__(self, part: str) -> bool:
        return part.casefold() in self._entries or part.casefold() in self._replaced

    def parts(self) -> list[str]:
        added = (name for key, (name, _) in self._replaced.items() if key not in self._entries)
        return [*(info.filename for info in self._entries.values()), *added]

    def read(self, part: str) -> bytes:
        if replaced := self._replaced.get(part.casefold()):
            return replaced[1]
        if (info := self._entries.get(part.casefold())) is None:
            raise damaged(f"{part} is missing")
        with suppress(deflate.DeflateError):
            data = self._packed(info)
            if info.compress_type != zipfile.ZIP_STORED:
                data = deflate.deflate_decompress(data, info.file_size) if info.file_size else b""
            if deflate.crc32(data) == info.CRC:
                return bytes(data)
        raise damaged(f"{part} cannot be unpacked")

    def _packed(self, info: zipfile.ZipInfo) -> bytes | bytearray:
        """A part's own header ends in the lengths of two fields, and its bytes follow those."""
        end = info.header_offset + _HEADER_LENGTH
        name, extra = (int.from_bytes(self._data[n : n + 2], "little") for n in (end - 4, end - 2))
        start = end + name + extra
        return self._data[start : start + info.compress_size]

    def checksum(self, part: str) -> int:
        key = part.casefold()
        is_packed = key in self._entries and key not in self._replaced
        return self._entries[key].CRC if is_packed else deflate.crc32(self.read(part))

    def parse(self, part: str) -> xml.Element:
        try:
            return xml.parse(self.read(part))
        except etree.XMLSyntaxError:
            raise damaged(f"{part} cannot be read") from None

    def write(self, part: str, content: bytes | xml.Element) -> None:
        data = content if isinstance(content, bytes) else xml.serialise(content)
        self._replaced[part.casefold()] = (part, data)

    def links(self, part: str) -> dict[str, Link]:
        """The parts that one refers to, by relationship id. The package itself is part ""."""
        if links_part(part) not in self:
            return {}
        folder = posixpath.dirname(part)
        return {
            link.get("Id", ""): Link(
                link.get("Type", "").rpartition("/")[2],
                _part_at(folder, link.get("Target", "")),
            )
            for link in self.parse(links_part(part)).iterchildren(etree.Element)
            if link.get("TargetMode") != "External"
        }

    def linked(self, part: str, kind: str) -> list[str]:
        return [link.part for link in self.links(part).values() if link.kind == kind]

    def free_name(self, like: str) -> str:
        """A name for a new part, which differs from `like` only in its number."""
        stem, suffix = posixpath.splitext(like)
        names = (f"{stem.rstrip('0123456789')}{number}{suffix}" for number in count(1))
        return next(name for name in chain([like], names) if name not in self)

    def media_type(self, part: str) -> str:
        types = {
            (entry.get("PartName") or entry.get("Extension", "")).casefold(): entry
            for entry in self.parse(_CONTENT_TYPES).iterchildren(etree.Element)
        }
        entry = types.get(f"/{part}".casefold(), types.get(part.rpartition(".")[2].casefold()))
        return "" if entry is None else entry.get("ContentType", "")

    def declare(self, part: str, media_type: str) -> None:
        """Say what kind of part this is."""
        if self.media_type(part) == media_type:
            return
        types = self.parse(_CONTENT_TYPES)
        for entry in list(types):
            if entry.get("PartName", "").casefold() == f"/{part}".casefold():
                types.remove(entry)
        override = etree.QName(etree.QName(types).namespace, "Override")
        etree.SubElement(types, override, PartName=f"/{part}", ContentType=media_type)
        self.write(_CONTENT_TYPES, types)

    def link(self, parent: str, relation: str, part: str) -> str:
        """Have one part refer to another, and give the relationship's id."""
        listing = links_part(parent)
        empty = f'<Relationships xmlns="{_RELATIONSHIP_LIST}"/>'.encode()
        links = self.parse(listing) if listing in self else xml.parse(empty)
        taken = {link.get("Id") for link in links}
        link_id = next(i for n in count(1) if (i := f"rId{n}") not in taken)
        attributes = {"Id": link_id, "Type": relation, "Target": relative(part, parent)}
        etree.SubElement(links, f"{{{_RELATIONSHIP_LIST}}}Relationship", attributes)
        self.write(listing, links)
        return link_id

    def add(self, parent: str, kind: str, content: xml.Element) -> tuple[str, str]:
        """Add a worksheet, a table or the styles, and give its part name and relationship id."""
        part = self.free_name(_USUAL_NAMES[kind])
        self.write(part, content)
        media_type = f"application/vnd.openxmlformats-officedocument.spreadsheetml.{kind}+xml"
        self.declare(part, media_type)
        return part, self.link(parent, f"{xml.RELATIONSHIPS}/{kind}", part)

    def to_bytes(self) -> bytes:
        """Only the parts that were replaced are compressed again, by a library that is quick at it.

        zipfile cannot take bytes that are compressed already. So it is given them to store as they
        are, and each header is then put right.
        """
        if not self._replaced:
            return self._data
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for part in self.parts():
                old = self._entries.get(part.casefold())
                info = zipfile.ZipInfo(part, old.date_time if old else _NO_DATE)
                if old and part.casefold() not in self._replaced:
                    packed, facts = self._packed(old), (old.compress_type, old.CRC, old.file_size)
                else:
                    packed = deflate.deflate_compress(data := self.read(part), _LEVEL)
                    facts = zipfile.ZIP_DEFLATED, deflate.crc32(data), len(data)
                archive.writestr(info, packed)
                info.compress_type, info.CRC, info.file_size = facts
                buffer.seek(info.header_offset)
                buffer.write(info.FileHeader())
        return buffer.getvalue()


def _part_at(folder: str, target: str) -> str:
    return posixpath.normpath(posixpath.join("/", folder, unquote(target)))[1:]


def links_part(part: str) -> str:
    """The name of the part that lists the relationships of this one."""
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def relative(part: str, parent: str) -> str:
    """How `parent` names a part. Not every program can follow an absolute path."""
    return posixpath.relpath(f"/{part}", posixpath.dirname(f"/{parent}"))
