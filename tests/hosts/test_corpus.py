"""The reader and the patcher on other people's workbooks, from the folder GMTOOLS_CORPUS names."""

import datetime
import io
from contextlib import suppress

import openpyxl
import pytest
from openpyxl.utils.escape import unescape

from gmtools.cells import AddSheet, Area, Faulty, GrowTable, SetCell
from gmtools.hosts.xlsx.book import XlsxBook
from gmtools.hosts.xlsx.formulas.saved import Trust, trust_in
from gmtools.hosts.xlsx.package import Package
from gmtools.hosts.xlsx.structure import Structure
from gmtools.problems import InputError
from tests.hosts.formulas.books import with_calculation
from tests.support import strict
from tests.support.calc import hide_from_gmtools
from tests.support.corpus import FILES, READABLE, needs_corpus
from tests.support.kept import contents, formula_cells

pytestmark = needs_corpus
NEW_SHEET = "Added & <New>"
every_workbook = pytest.mark.parametrize("path", READABLE, ids=lambda path: path.stem)


def styles(data):
    sheets = openpyxl.load_workbook(io.BytesIO(data)).worksheets
    return {(s.title, *at): tuple(c._style or ()) for s in sheets for at, c in s._cells.items()}


def edits_for(data):
    """On the first sheet and each with a table: change cells, add rows and a column."""
    host, edits = XlsxBook(data), [AddSheet(NEW_SHEET, {"One": 9, "Two": 9}, hidden=False)]
    edits += [GrowTable(NEW_SHEET, 1, 1, 3, {}), SetCell(NEW_SHEET, 3, 2, "=text")]
    for number, sheet in enumerate(openpyxl.load_workbook(io.BytesIO(data)).worksheets):
        name, areas = sheet.title, [Area.parse(table.ref) for table in sheet.tables.values()]
        if number and not areas:
            continue
        headers = {area.top for area in areas}
        old = [at for at, c in sheet._cells.items() if at[0] not in headers and c.value is not None]
        batches = [
            [SetCell(name, *at, new)] for at, new in zip(old, ["a", "007", None], strict=False)
        ]
        batches.append([SetCell(name, sheet.max_row + 9, c, " é\n_x0041_ ") for c in (3, 1)])
        batches.append([SetCell(name, sheet.max_row + 9, 99, 2.5)])
        for top, left, bottom, right in areas[:1]:
            grow = GrowTable(name, top, left, bottom + 2, {right + 1: "Extra"})
            cells = [(top, right + 1, "Extra"), (bottom + 2, right + 1, True)]
            batches.append([grow, *(SetCell(name, *cell) for cell in cells)])
        edits += [edit for batch in batches if not host.obstacles(batch) for edit in batch]
    return edits


def patched(path):
    host = XlsxBook(path.read_bytes())
    host.apply(edits := edits_for(path.read_bytes()))
    return host.data, edits


@every_workbook
def test_our_reader_agrees_with_openpyxl(path):
    data = path.read_bytes()
    host, theirs = XlsxBook(data, is_fresh=True), contents(data, data_only=True)
    never_calculated = contents(data).keys() - theirs.keys()
    ours = {
        (name, row, column): cells[column]
        for name in host.sheet_names()
        for row, cells in host.read(name).filled.items()
        for column in cells
        if (name, row, column) not in never_calculated and cells[column] != ""
    }
    assert ours.keys() == theirs.keys()
    for place, value in theirs.items():
        if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
            assert "date" in ours[place].why
        elif isinstance(ours[place], Faulty):
            assert value in ours[place].why
        else:
            assert ours[place] in (value, unescape(str(value))), place


@every_workbook
def test_a_patch_changes_what_it_says_and_nothing_else(path):
    before, (after, edits) = path.read_bytes(), patched(path)
    assert strict.faults(after) <= strict.faults(before)

    package = Package(before)
    book = Structure(package)
    sheets = [book.sheets[edit.sheet] for edit in edits if edit.sheet != NEW_SHEET]
    touched = {*sheets, *(table for part in sheets for table in package.linked(part, "table"))}
    touched |= {book.part, "xl/_rels/workbook.xml.rels", "[Content_Types].xml"}
    new_parts = strict.parts(after)
    dropped = contents(before, data_only=True).keys() - contents(after, data_only=True).keys()
    dropped &= formula_cells(before)
    touched |= {book.sheets[title] for title, _, _ in dropped}
    assert {n for n, part in strict.parts(before).items() if new_parts[n] != part} <= touched

    wanted = {edit[:3]: edit.value for edit in edits if isinstance(edit, SetCell)}
    for data_only in (False, True):
        old, new = contents(before, data_only), contents(after, data_only)
        may_differ = wanted.keys() | (dropped if data_only else set())
        assert all(new[place] == value for place, value in old.items() if place not in may_differ)
    for place, value in wanted.items():
        assert value == (unescape(new[place]) if isinstance(value, str) else new.get(place))
    assert styles(before).items() - styles(after).items() <= {
        item for item in styles(before).items() if wanted.get(item[0]) == "Extra"
    }


@pytest.mark.slow
def test_what_ironcalc_is_trusted_with_agrees_with_the_values_that_excel_saved(monkeypatch):
    hide_from_gmtools(monkeypatch)
    pairs = {}
    for path in READABLE:
        data = path.read_bytes()
        if trust_in(Structure(Package(data))) is Trust.FULL and (cells := formula_cells(data)):
            saved, anew = XlsxBook(data), XlsxBook(with_calculation(data, 'calcMode="manual"'))
            grids = {title: (anew.read(title), saved.read(title)) for title, _, _ in cells}
            for title, *at in cells:
                with suppress(InputError):
                    pairs[path.name, title, *at] = tuple(grid.value(*at) for grid in grids[title])
    print(f"{len(pairs)} formulas were trusted to ironcalc.")
    assert {at: (a, b) for at, (a, b) in pairs.items() if a != pytest.approx(b, rel=1e-13)} == {}


def test_a_strict_file_gets_advice():
    for path in set(FILES) - set(READABLE):
        with pytest.raises(InputError, match=r"Strict.*save it as"):
            XlsxBook(path.read_bytes())


@pytest.mark.slow
def test_libreoffice_opens_every_patched_workbook(libreoffice, tmp_path):
    for path in READABLE:
        (tmp_path / path.name).write_bytes(patched(path)[0])
    for saved in libreoffice.convert([tmp_path / p.name for p in READABLE], tmp_path / "saved"):
        assert XlsxBook(saved.read_bytes()).read(NEW_SHEET).value(3, 2) == "=text", saved.name
