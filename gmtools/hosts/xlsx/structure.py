"""The workbook part: its list of sheets, new sheets, and the order to recalculate."""

from functools import cached_property
from itertools import chain, count

from lxml import etree

from gmtools.cells import AddSheet, Area
from gmtools.hosts.xlsx import xml
from gmtools.hosts.xlsx.package import SAVE_AS, Package
from gmtools.hosts.xlsx.tables import tables_on
from gmtools.hosts.xlsx.write_cells import SheetPatch
from gmtools.problems import InputError, Problem

_ORDER = (
    *("fileVersion", "fileSharing", "workbookPr", "workbookProtection", "bookViews", "sheets"),
    *("functionGroups", "externalReferences", "definedNames", "calcPr"),
)
_NEW_SHEET = f"""<worksheet xmlns="{xml.MAIN}" xmlns:r="{xml.RELATIONSHIPS}"><dimension ref="A1"/>\
<sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft"\
 state="frozen"/></sheetView></sheetViews><sheetData></sheetData></worksheet>""".encode()


class Structure:
    def __init__(self, package: Package) -> None:
        self.package = package
        parts = package.linked("", "officeDocument")
        if not parts or not parts[0].endswith(".xml"):
            raise InputError(f"This file is not an .xlsx or .xlsm workbook. {SAVE_AS}.")
        self.part, self.root = parts[0], package.parse(parts[0])
        if self.root.tag != xml.tag("workbook"):
            strict = etree.QName(self.root).localname == "workbook"
            what = "in Excel's Strict Open XML format" if strict else "not a workbook"
            raise InputError(f"This file is {what}. {SAVE_AS}.")
        links = package.links(self.part)
        self.sheets = {
            xml.unescape(sheet.get("name", "")): link.part
            for sheet in self.root.iter(xml.tag("sheet"))
            if (link := links.get(sheet.get(xml.RELATIONSHIP_ID, ""))) and link.kind == "worksheet"
        }

    @property
    def calculation(self) -> dict[str, str]:
        """The workbook's settings for it."""
        calc = self.root.find(xml.tag("calcPr"))
        return {} if calc is None else dict(calc.items())

    @property
    def titles(self) -> list[str]:
        """Of every tab, a chart's too, in their order."""
        return [xml.unescape(sheet.get("name", "")) for sheet in self.root.iter(xml.tag("sheet"))]

    def section(self, name: str) -> xml.Element:
        """A child of the workbook's root, made if need be. Call `save` after changing it."""
        return xml.child(self.root, name, _ORDER)

    def save(self) -> None:
        self.package.write(self.part, self.root)

    def recalculate_on_load(self) -> None:
        calc = self.section("calcPr")
        if calc.get("fullCalcOnLoad") not in xml.TRUE:
            calc.set("fullCalcOnLoad", "1")
            self.save()

    def list_sheet(self, title: str, root: xml.Element, hidden: bool) -> str:
        """Make a worksheet the last tab, and give its part."""
        if title.casefold() in map(str.casefold, self.titles):
            message = "gmtools has to add a sheet of this name, which a chart has. Rename yours."
            raise InputError([Problem(title, message)])
        part, link = self.package.add(self.part, "worksheet", root)
        sheets = self.section("sheets")
        number = max((xml.number(sheet, "sheetId") for sheet in sheets), default=0) + 1
        entry = etree.SubElement(sheets, xml.tag("sheet"), name=title, sheetId=str(number))
        if hidden:
            entry.set("state", "hidden")
        entry.set(xml.RELATIONSHIP_ID, link)
        self.save()
        self.sheets[title] = part
        return part

    def names_in_use(self) -> set[str]:
        """Tables and named ranges share one set of names, in any letter case."""
        names = (name.get("name", "") for name in self.root.iter(xml.tag("definedName")))
        tables = (table.get("displayName", "") for table in self._tables)
        return {name.casefold() for name in (*names, *tables)}

    @cached_property
    def _tables(self) -> list[xml.Element]:
        return [t.root for part in self.sheets.values() for t in tables_on(self.package, part)]

    def enrol_table(self, table: xml.Element, name: str) -> None:
        """Give a new table a number and a name that no other has."""
        number = max((xml.number(other, "id") for other in self._tables), default=0) + 1
        name = free_name(name, self.names_in_use())
        table.attrib.update({"id": str(number), "name": name, "displayName": name})
        self._tables.append(table)

    def add_sheet(self, new: AddSheet) -> None:
        """A plain table, for when there is no model to copy."""
        patch = SheetPatch(_NEW_SHEET, 1)
        root = patch.window.root
        for column, (header, width) in enumerate(new.widths.items(), 1):
            patch.widen(column, width)
            patch.set_value(1, column, header)
        part = self.list_sheet(new.sheet, root, new.hidden)
        table = _new_table(list(new.widths))
        self.enrol_table(table, "gmtools")
        _, table_link = self.package.add(part, "table", table)
        table_parts = etree.SubElement(root, xml.tag("tableParts"), count="1")
        etree.SubElement(table_parts, xml.tag("tablePart"), {xml.RELATIONSHIP_ID: table_link})
        self.package.write(part, patch.to_bytes())


def free_name(name: str, taken: set[str]) -> str:
    """The name, or else the first numbered one like it that is not `taken`."""
    names = chain([name], (f"{name}_{number}" for number in count(2)))
    return next(name for name in names if name.casefold() not in taken)


def _new_table(headers: list[str]) -> xml.Element:
    area = str(Area(1, 1, 2, len(headers)))
    table = xml.parse(f'<table xmlns="{xml.MAIN}" ref="{area}"/>'.encode())
    etree.SubElement(table, xml.tag("autoFilter"), ref=area)
    columns = etree.SubElement(table, xml.tag("tableColumns"), count=str(len(headers)))
    for column, header in enumerate(headers, 1):
        etree.SubElement(columns, xml.tag("tableColumn"), id=str(column), name=header)
    etree.SubElement(table, xml.tag("tableStyleInfo"), name="TableStyleMedium2", showRowStripes="1")
    return table
