"""One small turn with a little of everything, for tests of how a workbook is read and saved."""

from contextlib import contextmanager

import openpyxl
import pytest

import gmtools
from gmtools.actions.new_game import create
from tests.support.books import small_game

ORDERS = (
    ("Andes", "build 1 army"),
    ("Andes", "attack Peru with 3 armies"),
    ("Brazil", "offer 2 IP to Uruguay"),
    ("Brazil", "declare war on Plata"),
    ("Plata", "attack Paraguay with 2 armies"),
    ("Cuba", "attack Falklands with 9 armies"),
)
ARMIES = {"Andes": 4, "Brazil": 2, "Plata": 3, "Cuba": 1}
TURN = 5


def order_rows(orders=ORDERS):
    return [{"Nation": nation, "Order": order} for nation, order in orders]


def busy_game(given=None):
    content = small_game(
        {
            "Settings": {"Use Satisfaction": "yes"},
            "Nations": [{"Nation": name, "Armies": count} for name, count in ARMIES.items()],
            "IP": [{"Nation": name, "Bonus": 6} for name in ARMIES],
            "Satisfaction": [{"Nation": name, "Satisfaction": 100} for name in ARMIES],
            "Orders": order_rows(),
        }
    )
    for title, rows in (given or {}).items():
        if title in ("Settings", "Rules"):
            getattr(content, title.lower()).update(rows)
        else:
            content.merge(title, rows)
    return content


def game_file(path, given=None):
    return create(path, busy_game(given))


def stories(book):
    """All that resolving the turn would tell, without resolving it."""
    return [event.story for event in gmtools.resolve(book, dry_run=True).events]


@contextmanager
def edited(path):
    """The workbook in openpyxl, which saves it afterwards as a GM's own script would."""
    workbook = openpyxl.load_workbook(path, keep_vba=path.suffix == ".xlsm")
    yield workbook
    workbook.save(path)


def cell(sheet, header, row):
    """An openpyxl cell by its column's header. `row` is a number, or what its first cell says."""
    column = next(c.column for c in sheet[1] if c.value == header)
    if isinstance(row, str):
        row = next(c.row for c in sheet["A"] if c.value == row)
    return sheet.cell(row, column)


def where(found):
    return f"{found.parent.title}!{found.coordinate}"


def report(start):
    """The lines of the report on Start, from that sheet's `cells`, as (where, message)."""
    top, left = next((r, c) for r in start for c, text in start[r].items() if text == "Where")
    right = next(column for column, text in start[top].items() if text == "Message")
    lines = (start[row] for row in sorted(start) if row > top and right in start[row])
    return [(line.get(left, ""), line[right]) for line in lines]


def problems(book):
    """What stops a resolve, which must leave the file as it is."""
    before = book.read_bytes()
    with pytest.raises(gmtools.InputError) as caught:
        gmtools.resolve(book)
    assert book.read_bytes() == before
    return {problem.where: problem.message for problem in caught.value.problems}
