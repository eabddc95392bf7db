"""The workbook part: its list of sheets, new sheets, and the order to recalculate."""

from lxml import etree

from gmtools.cells import AddSheet, Area
from gmtools.hosts.xlsx import xml
from gmtools.hosts.xlsx.package import SAVE_AS, Package
from gmtools.hosts.xlsx.patching import SheetPatch
from gmtools.hosts.xlsx.tables import tables_on
from gmtools.problems import InputError, Problem

_BEFORE_CALC_PR = ("sheets", "functionGroups", "externalReferences", "definedNames")
_NEW_SHEET = f"""<worksheet xmlns="{xml.MAIN}" xmlns:r="{xml.RELATIONSHIPS}"><dimension ref="A1"/>\
<sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft"\
 state="frozen"/></sheetView></sheetViews><cols/><sheetData></sheetData></worksheet>""".encode()


class Structure:
    def __init__(self, package: Package) -> None:
        self.package = package
        parts = package.linked("", "officeDocument")
        if not parts or not parts[0].endswith(".xml"):
            raise InputError(f"This file is not an .xlsx or .xlsm workbook. {SAVE_AS}.")
        self.part, self._root = parts[0], package.parse(parts[0])
        if self._root.tag != xml.tag("workbook"):
            strict = etree.QName(self._root).localname == "workbook"
            what = "in Excel's Strict Open XML format" if strict else "not a workbook"
            raise InputError(f"This file is {what}. {SAVE_AS}.")
        links = package.links(self.part)
        self.sheets = {
            xml.unescape(sheet.get("name", "")): link.part
            for sheet in self._root.iter(xml.tag("sheet"))
            if (link := links.get(sheet.get(xml.RELATIONSHIP_ID, ""))) and link.kind == "worksheet"
        }

    @property
    def freshly_calculated(self) -> bool:
        """Whether Excel itself saved the file last, with every formula up to date."""
        calc = self._root.find(xml.tag("calcPr"))
        if calc is None or calc.get("calcMode") == "manual":
            return False
        return "calcId" in calc.attrib and calc.get("fullCalcOnLoad") not in ("1", "true")

    def recalculate_on_load(self) -> None:
        calc = self._root.find(xml.tag("calcPr"))
        if calc is None:
            calc = etree.SubElement(self._root, xml.tag("calcPr"))
            [*self._root.iterchildren(*map(xml.tag, _BEFORE_CALC_PR))][-1].addnext(calc)
        if calc.get("fullCalcOnLoad") not in ("1", "true"):
            calc.set("fullCalcOnLoad", "1")
            self.package.write(self.part, self._root)

    def add_sheet(self, new: AddSheet) -> None:
        names = (sheet.get("name", "").casefold() for sheet in self._root.iter(xml.tag("sheet")))
        if new.sheet.casefold() in names:
            message = "gmtools has to add a sheet of this name, which a chart has. Rename yours."
            raise InputError([Problem(new.sheet, message)])
        patch = SheetPatch(_NEW_SHEET, 1)
        root = patch.window.root
        for column, (header, width) in enumerate(new.widths.items(), 1):
            span = {"min": str(column), "max": str(column), "width": str(width), "customWidth": "1"}
            etree.SubElement(next(root.iter(xml.tag("cols"))), xml.tag("col"), span)
            patch.set_value(1, column, header)
        part, link = self.package.add(self.part, "worksheet", root)
        _, table_link = self.package.add(part, "table", self._new_table(list(new.widths)))
        table_parts = etree.SubElement(root, xml.tag("tableParts"), count="1")
        etree.SubElement(table_parts, xml.tag("tablePart"), {xml.RELATIONSHIP_ID: table_link})
        self.package.write(part, patch.to_bytes())

        sheets = next(self._root.iter(xml.tag("sheets")))
        number = max(int(sheet.get("sheetId", 0)) for sheet in sheets) + 1
        entry = etree.SubElement(sheets, xml.tag("sheet"), name=new.sheet, sheetId=str(number))
        if new.hidden:
            entry.set("state", "hidden")
        entry.set(xml.RELATIONSHIP_ID, link)
        self.package.write(self.part, self._root)
        self.sheets[new.sheet] = part

    def _new_table(self, headers: list[str]) -> xml.Element:
        others = [t.root for part in self.sheets.values() for t in tables_on(self.package, part)]
        number = max((int(other.get("id", 0)) for other in others), default=0) + 1
        taken = {other.get("displayName", "").casefold() for other in others}
        name = next(n for i in range(number, 1 << 20) if (n := f"gmtools_{i}") not in taken)
        area = str(Area(1, 1, 2, len(headers)))
        table = xml.parse(f'<table xmlns="{xml.MAIN}"/>'.encode())
        table.attrib.update({"id": str(number), "name": name, "displayName": name, "ref": area})
        etree.SubElement(table, xml.tag("autoFilter"), ref=area)
        columns = etree.SubElement(table, xml.tag("tableColumns"), count=str(len(headers)))
        for column, header in enumerate(headers, 1):
            etree.SubElement(columns, xml.tag("tableColumn"), id=str(column), name=header)
        etree.SubElement(
            table, xml.tag("tableStyleInfo"), name="TableStyleMedium2", showRowStripes="1"
        )
        return table
