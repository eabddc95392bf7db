"""A workbook file as a zip of parts. A part that is not replaced is copied byte for byte."""

import io
import posixpath
import zipfile
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree

from gmtools import limits
from gmtools.hosts.xlsx import xml
from gmtools.problems import InputError

_CONTENT_TYPES = "[Content_Types].xml"
_RELATIONSHIP_LIST = "http://schemas.openxmlformats.org/package/2006/relationships"
_OLE_SIGNATURE = bytes.fromhex("d0cf11e0")
SAVE_AS = "Open it in Excel or Calc and save it as an Excel Workbook (.xlsx)"


class Link(NamedTuple):
    kind: str
    part: str


def damaged(detail: str) -> InputError:
    return InputError(
        f"The file is damaged ({detail}). Go back to a backup, or repair it in Excel."
    )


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
        self._zip = _open_zip(data)
        self._entries = {info.filename.casefold(): info for info in self._zip.infolist()}
        self._replaced: dict[str, tuple[str, bytes]] = {}

    def __contains__(self, part: str) -> bool:
        return part.casefold() in self._entries or part.casefold() in self._replaced

    def parts(self) -> list[str]:
        added = (name for key, (name, _) in self._replaced.items() if key not in self._entries)
        return [*(info.filename for info in self._entries.values()), *added]

    def read(self, part: str) -> bytes:
        if replaced := self._replaced.get(part.casefold()):
            return replaced[1]
        try:
            return self._zip.read(self._entries[part.casefold()])
        except KeyError:
            raise damaged(f"{part} is missing") from None
        except Exception:  # zipfile passes on whatever its decompressors raise.
            raise damaged(f"{part} cannot be unpacked") from None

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
        if _links_part(part) not in self:
            return {}
        folder = posixpath.dirname(part)
        return {
            link.get("Id", ""): Link(
                link.get("Type", "").rpartition("/")[2],
                _part_at(folder, link.get("Target", "")),
            )
            for link in self.parse(_links_part(part)).iterchildren(etree.Element)
            if link.get("TargetMode") != "External"
        }

    def linked(self, part: str, kind: str) -> list[str]:
        return [link.part for link in self.links(part).values() if link.kind == kind]

    def add(self, parent: str, kind: str, content: xml.Element) -> tuple[str, str]:
        """Add a worksheet or a table, and give its part name and its relationship id."""
        stem = f"/xl/{kind}s/{kind.removeprefix('work')}"
        part = next(p for n in range(1, 1 << 20) if (p := f"{stem}{n}.xml"[1:]) not in self)
        self.write(part, content)
        types = self.parse(_CONTENT_TYPES)
        media = f"application/vnd.openxmlformats-officedocument.spreadsheetml.{kind}+xml"
        override = etree.QName(etree.QName(types).namespace, "Override")
        etree.SubElement(types, override, PartName=f"/{part}", ContentType=media)
        self.write(_CONTENT_TYPES, types)

        links_part = _links_part(parent)
        empty = f'<Relationships xmlns="{_RELATIONSHIP_LIST}"/>'.encode()
        links = self.parse(links_part) if links_part in self else xml.parse(empty)
        taken = {link.get("Id") for link in links}
        link_id = next(i for n in range(1, 1 << 20) if (i := f"rId{n}") not in taken)
        attributes = {"Id": link_id, "Type": f"{xml.RELATIONSHIPS}/{kind}", "Target": f"/{part}"}
        etree.SubElement(links, f"{{{_RELATIONSHIP_LIST}}}Relationship", attributes)
        self.write(links_part, links)
        return part, link_id

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for part in self.parts():
                original = self._entries.get(part.casefold())
                info = zipfile.ZipInfo(
                    part, original.date_time if original else (1980, 1, 1, 0, 0, 0)
                )
                archive.writestr(info, self.read(part), zipfile.ZIP_DEFLATED, compresslevel=3)
        return buffer.getvalue()


def _part_at(folder: str, target: str) -> str:
    return posixpath.normpath(posixpath.join("/", folder, unquote(target)))[1:]


def _links_part(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")
