"""Other people's workbooks, from the folder GMTOOLS_CORPUS names: adopt, add a game, play, undo."""

import shutil

import pytest
from lxml import etree

import gmtools
from gmtools.actions.adopt import adopt
from gmtools.hosts.xlsx.book import XlsxBook
from gmtools.mechanics.dice_combat import DiceOnNations
from gmtools.workbook.game_tables import GameTables
from gmtools.workbook.new_book.content import from_preset
from gmtools.workbook.sheets.rules import Settings
from gmtools.workbook.sheets.world import Nations, Orders, Territories
from tests.support import strict
from tests.support.corpus import READABLE, needs_corpus
from tests.support.kept import changed_parts

pytestmark = needs_corpus
INDEXES = {"[Content_Types].xml", "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml"}


def add_a_game(book):
    """Gives the titles of the sheets that hold it, which the workbook may have made its own."""
    tables = GameTables(host := XlsxBook(book.read_bytes()))
    tables[Nations].append(
        {Nations.nation: "Andes", Nations.capital: "Bolivia", DiceOnNations.armies: 4}
    )
    tables[Orders].append({Orders.nation: "Andes", Orders.order: "attack Peru with 3 armies"})
    host.apply(tables.edits())
    book.write_bytes(host.data)
    return [tables.naming.find(sheet) for sheet in (Nations, Territories, Orders, Settings)]


def two_territories(preset, blank):
    content = from_preset(preset, blank=True)
    content.merge(
        "Territories", [{"Territory": "Bolivia", "Borders": "Peru"}, {"Territory": "Peru"}]
    )
    return content


def values(book, titles):
    host = XlsxBook(book.read_bytes())
    return {title: host.read(title).filled for title in titles}


@pytest.mark.parametrize("path", READABLE, ids=lambda path: path.stem)
@pytest.mark.slow
@pytest.mark.sweep(4)
def test_nothing_is_lost(path, tmp_path, monkeypatch):
    """Every fifth gets the whole world, since most of the time would go into reading that."""
    if path not in READABLE[::5]:
        monkeypatch.setattr("gmtools.workbook.adoption.plan.from_preset", two_territories)
    before, book = path.read_bytes(), shutil.copyfile(path, tmp_path / path.name)
    done = adopt(book, preset="iotcw")
    assert not done.taken and not done.to_mend
    typed = values(book, add_a_game(book))
    assert any("attacks Peru" in event.story for event in gmtools.resolve(book).events)
    assert changed_parts(before, book.read_bytes()) <= INDEXES
    gmtools.undo(book)
    after = book.read_bytes()
    assert values(book, typed) == typed
    assert changed_parts(before, after) <= INDEXES
    assert strict.faults(after) <= strict.faults(before)
    for name in ("cellXfs", "fonts", "fills", "borders", "dxfs", "sheets", "definedNames"):
        old = entries(before, name)
        assert entries(after, name)[: len(old)] == old


def entries(data, name):
    parts = strict.parts(data)
    roots = (etree.fromstring(parts[part]) for part in INDEXES if part in parts)
    lists = (found for root in roots for found in root.iterfind(f"{{*}}{name}/*"))
    return [etree.tostring(entry, method="c14n") for entry in lists]


@pytest.mark.slow
@pytest.mark.exhaustive
def test_libreoffice_opens_some_of_them(tmp_path, libreoffice, monkeypatch):
    """Every fifth, since each takes two seconds."""
    monkeypatch.setattr("gmtools.workbook.adoption.plan.from_preset", two_territories)
    books = [shutil.copyfile(path, tmp_path / path.name) for path in READABLE[::5]]
    for book in books:
        adopt(book, preset="iotcw")
        add_a_game(book)
        gmtools.resolve(book)
        gmtools.undo(book)
    for saved in libreoffice.convert(books, tmp_path / "saved"):
        assert "Turn 1 has 1 order" in gmtools.check(saved).summary, saved.name
