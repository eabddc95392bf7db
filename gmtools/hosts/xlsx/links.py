"""Links from a cell to another place in the workbook."""

from collections.abc import Sequence

from lxml import etree

from gmtools.cells import Edit, SetLink, reference
from gmtools.hosts.xlsx import xml

_BEFORE_LINKS = (
    *("sheetData", "sheetCalcPr", "sheetProtection", "protectedRanges", "scenarios", "autoFilter"),
    *("sortState", "dataConsolidate", "customSheetViews", "mergeCells", "phoneticPr"),
    *("conditionalFormatting", "dataValidations"),
)


def set_links(sheet: xml.Element, edits: Sequence[Edit]) -> None:
    """Only a program makes links to files, so here those are left out."""
    targets = {reference(e.row, e.column): e.target for e in edits if isinstance(e, SetLink)}
    if not targets:
        return
    links = sheet.find(xml.tag("hyperlinks"))
    if links is None:
        links = etree.SubElement(sheet, xml.tag("hyperlinks"))
        [*sheet.iterchildren(*map(xml.tag, _BEFORE_LINKS))][-1].addnext(links)
    links[:] = [link for link in links if link.get("ref") not in targets]
    for ref, target in targets.items():
        if isinstance(target, str):
            etree.SubElement(links, xml.tag("hyperlink"), ref=ref, location=target)
    if not len(links):
        sheet.remove(links)
