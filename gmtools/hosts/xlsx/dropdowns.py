"""Gives cells of a worksheet part the dropdown that looks its list up by their row."""

from collections.abc import Iterator
from copy import deepcopy

from lxml import etree

from gmtools.cells import LAST_COLUMN, LAST_ROW, Area, OfferChoices, column_letters, column_number
from gmtools.hosts import cell_rules
from gmtools.hosts.cell_rules import CHOICES_NAME, WIDTH_FOR_CHOICES
from gmtools.hosts.xlsx import xml
from gmtools.hosts.xlsx.structure import Structure
from gmtools.hosts.xlsx.write_cells import BEFORE_LINKS, SheetPatch

_RULE, _FORMULA = xml.tag("dataValidation"), xml.tag("formula1")


def offer_choices(book: Structure, patch: SheetPatch, offer: OfferChoices) -> None:
    """A cell that has a validation of the GM's keeps it."""
    _define_name(book, offer)
    root = patch.window.root
    column = Area(offer.header_row + 1, offer.column, LAST_ROW, offer.column)
    rules = [rule for rule in root.iter("{*}dataValidation") if _covers_any(rule, column)]
    if not any(rule.findtext(_FORMULA) == CHOICES_NAME for rule in rules):
        _widen(patch, offer.column)
    for rule in rules:
        is_only_there = all(area.left == area.right == offer.column for area in _areas(rule))
        if is_only_there and cell_rules.is_usual_list(rule.findtext(_FORMULA) or "", offer):
            xml.child(rule, "formula1", ["formula1"]).text = CHOICES_NAME
    taken = [area for rule in rules for area in _areas(rule) if area.overlaps(column)]
    free = list(_gaps(column, taken))
    if any(area.holds(row, offer.column) for area in free for row in offer.rows):
        ours = _our_rule(root, rules)
        ours.set("sqref", " ".join([*ours.get("sqref", "").split(), *map(str, free)]))


def cells_with_choices(sheet: xml.Element) -> list[Area]:
    ours = (rule for rule in sheet.iter(_RULE) if rule.findtext(_FORMULA) == CHOICES_NAME)
    return [area for rule in ours for area in _areas(rule)]


def _areas(rule: xml.Element) -> Iterator[Area]:
    """Excel keeps some rules in an extension, with their cells in an element."""
    for ref in (rule.get("sqref") or rule.findtext("{*}sqref") or "").replace("$", "").split():
        first, _, last = ref.partition(":")
        if first.isalpha():
            yield Area(1, column_number(first), LAST_ROW, column_number(last or first))
        elif first.isdecimal():
            yield Area(int(first), 1, int(last or first), LAST_COLUMN)
        else:
            yield Area.parse(ref)


def _covers_any(rule: xml.Element, cells: Area) -> bool:
    return any(area.overlaps(cells) for area in _areas(rule))


def _gaps(column: Area, taken: list[Area]) -> Iterator[Area]:
    top = column.top
    for area in sorted(taken):
        if area.top > top:
            yield column._replace(top=top, bottom=area.top - 1)
        top = max(top, area.bottom + 1)
    if top <= column.bottom:
        yield column._replace(top=top)


def _our_rule(sheet: xml.Element, rules: list[xml.Element]) -> xml.Element:
    """Made if need be. It shows no error, so anything may be typed."""
    for rule in rules:
        if rule.findtext(_FORMULA) == CHOICES_NAME:
            return rule
    section = xml.child(sheet, "dataValidations", BEFORE_LINKS)
    rule = etree.SubElement(section, _RULE, type="list", allowBlank="1")
    etree.SubElement(rule, _FORMULA).text = CHOICES_NAME
    section.set("count", str(len(section)))
    return rule


def _define_name(book: Structure, offer: OfferChoices) -> None:
    """In a file, a name's relative row is written as seen from row 1."""
    formula = cell_rules.choices_formula(
        offer,
        own_row=lambda column: f"!${column_letters(column)}1",
        top=lambda column: f"!${column_letters(column)}$1",
        columns=lambda first, last: f"!${column_letters(first)}:${column_letters(last)}",
    )
    names = book.section("definedNames")
    known = (n for n in names if n.get("name", "").casefold() == CHOICES_NAME.casefold())
    if (name := next(known, None)) is None:
        name = etree.SubElement(names, xml.tag("definedName"), name=CHOICES_NAME)
    name.text = formula
    book.save()


def _widen(patch: SheetPatch, column: int) -> None:
    """Excel's dropdown is only as wide as its cell. Columns that share a format are parted."""
    patch.widen(column, WIDTH_FOR_CHOICES)
    for span in list(patch.window.root.iterfind(f"{xml.tag('cols')}/*")):
        first, last = xml.number(span, "min"), xml.number(span, "max")
        if first <= column <= last and float(span.get("width", 0)) < WIDTH_FOR_CHOICES:
            for low, high, put in (
                (first, column - 1, span.addprevious),
                (column + 1, last, span.addnext),
            ):
                if low <= high:
                    put(other := deepcopy(span))
                    other.attrib.update({"min": str(low), "max": str(high)})
            alone = {"min": str(column), "max": str(column), "customWidth": "1"}
            span.attrib.update({**alone, "width": str(WIDTH_FOR_CHOICES)})
