"""Every problem at once, each with its cell and what to do, and the file as it was."""

import datetime
import random
import zipfile

import pytest

import gmtools
from gmtools import limits
from gmtools.hosts.xlsx.package import Package
from gmtools.hosts.xlsx.structure import Structure
from tests.support import strict
from tests.support.books import type_in
from tests.support.games import cell, edited, problems, where

TYPED = [
    ("Nations", "Armies", 2, "lots", "in digits"),
    ("Nations", "Armies", 3, "#N/A", "#N/A"),
    ("Nations", "Armies", 4, -2, "negative"),
    ("Nations", "Armies", 5, datetime.date(2026, 1, 2), "date"),
    ("Nations", "Air Wings", 2, 2.5, "whole number"),
    ("Nations", "Air Wings", 3, "1.200", "could be 1200"),
    ("Nations", "Air Wings", 4, limits.COUNT + 1, "1,000,000"),
    ("Nations", "Air Wings", 5, "=1/0", "#DIV/0!"),
    ("Nations", "Nation", 6, "ANDES", "also in row 2"),
    ("Nations", "Capital", 3, "Bahai", "Did you mean Bahia?"),
    ("Territories", "Owner", 2, "Andez", "Did you mean Andes?"),
    ("Orders", "Order", 3, "attack Peur with 3 armies", "Did you mean Peru?"),
    ("Orders", "Nation", 4, None, "no Nation"),
    ("Satisfaction", "Satisfaction", 2, 140, "100 or less"),
    ("Settings", "Value", "DEFCON", True, "not a number"),
]


def test_all_problems_come_at_once(game_xlsx):
    expected = {}
    with edited(game_xlsx) as book:
        for title, header, row, value, advice in TYPED:
            (spot := cell(book[title], header, row)).value = value
            expected[where(spot)] = advice
    found = problems(game_xlsx)
    assert found.keys() == expected.keys()
    for place, advice in expected.items():
        assert advice in found[place]


def test_missing_sheets_and_columns_come_at_once(game_xlsx):
    with edited(game_xlsx) as book:
        book["Nations"].title = "Natoins"
        del book["IP"]
        (misspelt := cell(book["Territories"], "Owner", 1)).value = "Ownr"
        book["Territories"].cell(2, misspelt.column).value = "Cuba"  # So it is not surely the same.
        (doubled := cell(book["Orders"], "Result", 1)).value = "order"
        book["Satisfaction"].delete_rows(1)
    found = problems(game_xlsx)
    assert '"Natoins"' in found.pop("Nations")
    assert "no such sheet" in found.pop("IP")
    assert "rename it Owner" in found.pop(where(misspelt))
    assert "a second Order column" in found.pop(where(doubled))
    assert "no header row" in found.pop("Satisfaction!A1")
    assert not found


OLE = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(512)
"""How both an .xls file and a workbook with a password begin."""


def with_part(name, change):
    return lambda data: strict.packed({**(p := strict.parts(data)), name: change(p[name])})


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        (lambda _: b"", "is empty"),
        (lambda _: b"Nation,Armies\nAndes,3\n", "not a workbook"),
        (lambda _: OLE, ".xls file, or has a password"),
        (lambda _: strict.packed({"content.xml": b"<a/>"}), "OpenDocument"),
        (lambda _: strict.packed({"notes.txt": b"hello"}), "not an .xlsx"),
        (lambda data: data[: len(data) // 2], "cut short"),
        (with_part("xl/worksheets/sheet1.xml", lambda part: part[:-900]), "damaged"),
        (with_part("xl/sharedStrings.xml", lambda part: part[:900]), "damaged"),
        (with_part("_rels/.rels", lambda p: p.replace(b"book.xml", b"book.bin")), "not an .xlsx"),
        (
            with_part("xl/workbook.xml", lambda p: p.replace(b"schemas.openxml", b"purl.")),
            "Strict Open XML",
        ),
    ],
)
def test_a_file_that_is_no_workbook_gets_advice(game_xlsx, change, advice):
    game_xlsx.write_bytes(change(game_xlsx.read_bytes()))
    assert advice in problems(game_xlsx)[""]


@pytest.mark.slow
def test_a_damaged_file_is_refused_or_read_and_never_a_fault(game_xlsx):
    whole, dice, refused = strict.parts(game_xlsx.read_bytes()), random.Random(1), 0
    names = [name for name in whole if not name.endswith(".vml") and "comments" not in name]
    for _ in range(40):
        name = dice.choice(names)
        pieces = whole[name].split(b'"')
        pieces[dice.randrange(1, len(pieces), 2)] = dice.choice([b"", b"x", b"-1", b"99999999"])
        game_xlsx.write_bytes(strict.packed({**whole, name: b'"'.join(pieces)}))
        try:
            gmtools.check(game_xlsx)
        except gmtools.InputError:
            refused += 1
    assert refused


@pytest.mark.parametrize(
    ("title", "header", "limit"),
    [
        ("Nations", "Nation", limits.NATIONS),
        ("Territories", "Territory", limits.TERRITORIES),
        ("Orders", "Order", limits.ORDERS_IN_A_TURN),
    ],
)
def test_too_many_rows_are_refused_with_the_limit(game_xlsx, title, header, limit):
    type_in(game_xlsx, title, [{header: f"n{number}"} for number in range(limit)])
    assert f"limit of {limit:,}" in problems(game_xlsx)[title]


def test_too_large_a_file_is_refused_with_the_limit(game_xlsx):
    with game_xlsx.open("r+b") as file:
        file.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(gmtools.InputError, match="limit of 100 MB"):
        gmtools.check(game_xlsx)
    game_xlsx.unlink()


def test_a_file_that_unpacks_too_far_is_refused_with_the_limit(game_xlsx):
    with zipfile.ZipFile(game_xlsx, "a") as book:
        book.writestr("xl/media/huge.bmp", b"")
        book.getinfo("xl/media/huge.bmp").file_size = limits.UNPACKED_BYTES
    assert "limit of 1 GB" in problems(game_xlsx)[""]


@pytest.mark.parametrize("title", ["Nations", "Orders"])
def test_a_sheet_far_over_its_limit_is_refused_without_being_read(game_xlsx, title):
    """The rows in the middle would be reported as damage."""
    data = game_xlsx.read_bytes()
    row = '<row r="{0}"><c r="A{0}"><v>5</v></c><c r="C{0}"><v>{1}</v></c></row>'
    rows = "".join(row.format(n, n if n > 9_000 else "?") for n in range(99, 75_000)).encode()
    longer = with_part(
        Structure(Package(data)).sheets[title],
        lambda part: part.replace(b"</sheetData>", rows + b"</sheetData>"),
    )
    game_xlsx.write_bytes(longer(data))
    assert "than the limit of" in problems(game_xlsx)[title]
