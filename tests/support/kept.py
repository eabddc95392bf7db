"""An invented workbook such as a GM keeps by hand, and a check that nothing in one was lost."""

import io

import openpyxl
import xlsxwriter

from tests.support import strict

COUNTRIES = [
    ["Country", "Played by", "Color", "Capital", "Army", "Morale (%)", "Alliance", "Status",
     "Territories", "GDP"],
    ["Andes", "ana", "red", "Santiago", 4, 0.9, "Pacific Pact", "at peace", "two", 120],
    ["Brazil", "bo", "green", "Rio", 2, 0.85, None, "at peace", "one", 300],
    ["Côte Plata", "cy", "#2255AA", "Buenos Aires", 3, 1, "Pacific Pact", "arming", "one", 210],
]  # fmt: skip
PROVINCES = [
    ["Province", "Type", "Country", "Neighbors"],
    ["Chile", "Land", "Andes", "Bolivia; Peru; Argentina"],
    ["Bolivia", "Inland", "Andes", "Peru; Bahia"],
    ["Bahia", "Land", "Brazil", "South Atlantic"],
    ["Argentina", "Land", "Côte Plata", "South Atlantic"],
    ["Peru", "Land", "Neutral", None],
    ["South Atlantic", "Ocean", None, None],
]


def plain_book(path, sheets):
    """`sheets` has the rows of each, by title."""
    with xlsxwriter.Workbook(path) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return path


def kept_book(path):
    """With title rows, a table, a filter, formulas, a chart, and four of gmtools' own titles."""
    with xlsxwriter.Workbook(path) as book:
        bold, percent = book.add_format({"bold": True}), book.add_format({"num_format": "0%"})
        stats = book.add_worksheet("Who's who")
        stats.merge_range("B1:F1", "The Andean Game", bold)
        stats.write_row("B3", COUNTRIES[0], bold)
        for number, row in enumerate(COUNTRIES[1:], 3):
            stats.write_row(number, 1, row)
            stats.write(number, 6, row[5], percent)
        stats.autofilter("B3:K6")
        stats.write("B8", "Total")
        stats.write_formula("K8", "=SUM(K4:K6)", None, 630)
        stats.write_comment("B4", "Away in May")
        chart = book.add_chart({"type": "bar"})
        chart.add_series({"values": ["Who's who", 3, 10, 5, 10]})
        stats.insert_chart("B11", chart)
        columns = [{"header": header} for header in PROVINCES[0]]
        table = {"name": "OrdersTable", "columns": columns, "data": PROVINCES[1:]}
        book.add_worksheet("Sheet2").add_table("A1:D7", table)
        settings = book.add_worksheet("Settings")
        settings.write_column("A1", ["Forum", "Turn:"])
        settings.write_column("B1", ["example.org", 7])
        shop = book.add_worksheet("orders")
        for number, row in enumerate([["Order", "Country"], ["Dice", "Spain"], ["Mug", "Wales"]]):
            shop.write_row(number, 0, row)
        book.add_worksheet("Start").write("A1", "Read me first")
        book.add_worksheet("Archive").write_row("A1", ["Turn", "Stage", "Part", "Data"])
        book.define_name("NationNames", "=Start!$A$1")
    return path


def contents(data, data_only=False):
    """Every filled cell, by sheet, row and column."""
    return {
        (sheet.title, *at): vars(c.value) if hasattr(c.value, "ref") else c.value
        for sheet in openpyxl.load_workbook(io.BytesIO(data), data_only=data_only).worksheets
        for at, c in sheet._cells.items()
        if c.value not in (None, "")
    }


def looks(data, most=40):
    return {
        (sheet.title, *at): (repr(c.font), repr(c.fill), repr(c.border), c.number_format)
        for sheet in openpyxl.load_workbook(io.BytesIO(data)).worksheets
        for at, c in list(sheet._cells.items())[:most]
    }


def formula_cells(data):
    return {
        (sheet.title, *at)
        for sheet in openpyxl.load_workbook(io.BytesIO(data)).worksheets
        for at, cell in sheet._cells.items()
        if cell.data_type == "f"
    }


def lost_cells(before, after):
    """Those whose value, formula or saved value is no longer there."""
    pairs = ((contents(before, saved), contents(after, saved)) for saved in (False, True))
    return {at for old, new in pairs for at, value in old.items() if new.get(at) != value}


def changed_parts(before, after):
    new = strict.parts(after)
    return {name for name, part in strict.parts(before).items() if new.get(name) != part}
