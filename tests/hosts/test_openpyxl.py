"""The API on an openpyxl Workbook. The same call on its file says what should happen."""

import dataclasses
import io
import secrets
import shutil
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.drawing.image import Image
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.formula import ArrayFormula
from openpyxl.worksheet.table import Table, TableColumn, TableFormula

import gmtools
from gmtools.actions.new_game import create
from gmtools.cells import SetCell
from gmtools.hosts import programs
from gmtools.hosts.openpyxl_book import _Changer
from gmtools.hosts.xlsx.book import XlsxBook
from tests.hosts.formulas.books import marked_as_excels
from tests.reports.map.games import own_game, own_picture
from tests.support import strict
from tests.support.books import table, type_in
from tests.support.games import ORDERS, cell, edited, game_file, stories, where
from tests.support.kept import kept_book
from tests.support.scripted import assert_alike, described, saved


def both(verb, workbook, path, *arguments, **options):
    """Call it on each, and give the one result."""
    ours, theirs = (verb(book, *arguments, **options) for book in (workbook, path))
    if dataclasses.is_dataclass(theirs):
        no_files = {field: None for field in ("saved", "backup") if hasattr(theirs, field)}
        theirs = dataclasses.replace(theirs, **no_files)
    assert ours == theirs
    return ours


def refusal(verb, workbook, *arguments, **options):
    """The problems, which must leave the Workbook as it is."""
    before = described(workbook)
    with pytest.raises(gmtools.InputError) as caught:
        verb(workbook, *arguments, **options)
    assert described(workbook) == before
    return {problem.where: problem.message for problem in caught.value.problems}


@pytest.fixture
def workbook(game_xlsx):
    return openpyxl.load_workbook(game_xlsx)


@pytest.fixture
def no_libreoffice(monkeypatch):
    monkeypatch.setattr(programs, "find_in_libreoffice", lambda name: None)


@pytest.mark.slow
def test_a_turn_from_posts_to_undo(workbook, game_xlsx, tmp_path):
    books, orders = (workbook, game_xlsx), workbook["Orders"]
    turn = cell(workbook["Settings"], "Value", "Turn")
    both(gmtools.add_orders, *books, text="build 1 army", nation="Cuba", add=True)
    both(gmtools.check, *books)
    both(gmtools.commitment, *books)
    both(gmtools.preview, *books)
    both(gmtools.resolve, *books, until="economy")
    both(gmtools.resolve, *books)
    assert (turn.value, cell(orders, "Status", 2).value) == (6, "done")
    assert_alike(*books)
    both(gmtools.export, *books, gm=True)
    both(gmtools.luck, *books)
    both(lambda book: gmtools.odds_land("2 armies", "1 army", book=book), *books)
    ours, theirs = (gmtools.publish(b, tmp_path / str(n)).files for n, b in enumerate(books))
    assert [(f.name, f.read_bytes()) for f in ours] == [(f.name, f.read_bytes()) for f in theirs]
    ours, theirs = map(gmtools.history, books)
    pd.testing.assert_frame_equal(ours.events, theirs.events)
    pd.testing.assert_frame_equal(ours.tables["Nations"], theirs.tables["Nations"])
    both(gmtools.undo, *books)
    both(gmtools.undo, *books)
    assert turn.value == 5
    assert_alike(*books)


@pytest.mark.slow
def test_a_past_turn_is_corrected_whole_or_not_at_all(workbook, game_xlsx):
    books = workbook, game_xlsx
    for _ in range(2):
        both(gmtools.resolve, *books, allow_empty=True)
        shutil.rmtree(game_xlsx.with_name("gmtools-backups"))  # Or the next turn comes too soon.
    order = cell(workbook["Orders"], "Order", 2)
    order.value = "build 2 armies"
    turn = cell(workbook["Orders"], "Turn", 2)
    was, turn.value = turn.value, "soon"
    assert where(turn) in refusal(gmtools.correct, workbook, turn=5)
    turn.value = was
    file = XlsxBook(game_xlsx.read_bytes())
    file.apply([SetCell("Orders", order.row, order.column, order.value)])
    game_xlsx.write_bytes(file.data)
    correction = both(gmtools.correct, *books)
    assert correction.turns == (5, 6) and correction.errata
    assert "2 armies" in cell(workbook["Orders"], "Read As", 2).value
    both(gmtools.undo, *books, turn=5)
    assert_alike(*books)


@pytest.mark.slow
def test_a_workbook_with_a_new_name_does_not_roll_the_old_games_dice(workbook):
    name, secret = (cell(workbook["Settings"], "Value", row) for row in ("Game", "Dice Secret"))
    gmtools.resolve(workbook)
    name.value = "Another Game"
    problems = refusal(gmtools.resolve, workbook, allow_empty=True)
    assert "give its dice away" in problems[where(secret)]
    secret.value = "a new long phrase for the other game"
    assert gmtools.resolve(workbook, allow_empty=True).turn == 6


def test_no_file_is_written_and_the_scripts_own_save_is_a_game(workbook, game_xlsx, tmp_path):
    before = game_xlsx.read_bytes()
    resolution = gmtools.resolve(workbook)
    assert (resolution.saved, resolution.backup) == (None, None)
    assert list(tmp_path.iterdir()) == [game_xlsx] and game_xlsx.read_bytes() == before
    workbook.save(game_xlsx)
    gmtools.undo(game_xlsx)
    assert gmtools.resolve(game_xlsx).events == resolution.events


@pytest.mark.slow
def test_what_only_reads_leaves_it_alone(workbook):
    saved(workbook)  # openpyxl's first save differs from all its later ones.
    before = strict.parts(saved(workbook))
    modified = workbook.properties.modified
    gmtools.check(workbook)
    gmtools.preview(workbook)
    gmtools.resolve(workbook, dry_run=True)
    gmtools.add_orders(workbook, text="build 1 army", nation="Cuba", dry_run=True)
    assert workbook.properties.modified == modified
    after = strict.parts(saved(workbook))
    assert {part for part in before | after if before[part] != after[part]} <= {"docProps/core.xml"}


@pytest.mark.slow
def test_sheets_and_columns_that_are_missing_are_added(game_xlsx, tmp_path):
    with edited(game_xlsx) as stripped:
        for title in ("Inbox", "Preview", "Battle Log", "Archive", "Journal"):
            del stripped[title]
        del stripped["Help"]  # Its rows move, and openpyxl saves their heights as if set by hand.
    books = openpyxl.load_workbook(game_xlsx), game_xlsx
    (tmp_path / "more.csv").write_text("Nation,Player,Motto\nCuba,ana,Onward\n", encoding="utf-8")
    both(gmtools.import_csv, *books, tmp_path / "more.csv")
    both(gmtools.read_inbox, *books)
    both(gmtools.preview, *books, sheet=True)
    both(gmtools.resolve, *books)
    assert books[0]["Archive"].sheet_state == "hidden"
    assert_alike(*books)


@pytest.mark.slow
def test_a_gms_own_workbook_is_adopted(tmp_path, monkeypatch):
    monkeypatch.setattr(secrets, "token_urlsafe", lambda length: "the same secret for both")
    path = kept_book(tmp_path / "kept.xlsx")
    with edited(path) as named:
        named["Settings"].append(["Game", "The Andean Game"])
    workbook = openpyxl.load_workbook(path)
    assert "Territories" not in workbook
    assert both(gmtools.adopt, workbook, path).to_mend == ()
    assert_alike(workbook, path)
    both(gmtools.resolve, workbook, path, allow_empty=True)
    assert_alike(workbook, path)


@pytest.mark.slow
def test_the_files_that_settings_names_are_in_the_current_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    own_picture().save("own.png")
    (tmp_path / "mine.j2").write_text("My own update", encoding="utf-8")
    path = create(tmp_path / "game.xlsx", own_game(None))
    type_in(path, "Settings", {"Update Template": "mine.j2"})
    books = openpyxl.load_workbook(path), path
    assert both(gmtools.draft_borders, *books).borders
    both(gmtools.map_png, *books)
    both(gmtools.check, *books)
    both(gmtools.resolve, *books, allow_empty=True)
    assert both(gmtools.export, *books).strip() == "My own update"


@pytest.mark.slow
def test_text_stays_text(workbook, game_xlsx):
    texts = ["=1+1", "#N/A", "007", "TRUE", "1-2", "_x0041_"]
    lines = ["Nation,Player", *(f"N{n},{text}" for n, text in enumerate(texts))]
    (file := game_xlsx.with_name("new.csv")).write_text("\n".join(lines), encoding="utf-8")
    both(gmtools.import_csv, workbook, game_xlsx, file)
    players = [cell(workbook["Nations"], "Player", f"N{n}") for n in range(len(texts))]
    assert [(c.value, c.data_type) for c in players[:-1]] == [(text, "s") for text in texts[:-1]]
    assert list(gmtools.history(workbook).tables["Nations"].Player[-len(texts) :]) == texts
    assert_alike(workbook, game_xlsx)


@pytest.mark.slow
def test_a_table_grows_with_its_formulas_and_dropdowns(game_xlsx):
    with edited(game_xlsx) as workbook:
        orders = workbook["Orders"]
        (listed,) = orders.tables.values()
        last, column = len(ORDERS) + 1, len(listed.tableColumns) + 1
        letter, length = get_column_letter(column), TableFormula(attr_text="LEN(C2)")
        orders.cell(1, column, "Length")
        listed.tableColumns.append(
            TableColumn(column, name="Length", calculatedColumnFormula=length)
        )
        listed.ref = listed.autoFilter.ref = f"A1:{letter}{last}"
        orders.add_data_validation(DataValidation("whole", sqref=f"{letter}2:{letter}{last}"))
    books = openpyxl.load_workbook(game_xlsx), game_xlsx
    orders = books[0]["Orders"]
    (listed,), rule = orders.tables.values(), orders.data_validations.dataValidation[-1]
    both(gmtools.add_orders, *books, text="build 1 army", nation="Cuba", add=True)
    assert orders.cell(last + 1, column).value == f"=LEN(C{last + 1})"
    assert (listed.ref, rule.sqref) == (f"A1:{letter}{last + 1}", f"{letter}2:{letter}{last + 1}")
    assert_alike(*books)


@pytest.mark.slow
def test_a_link_on_start_goes_with_its_warning(game_xlsx):
    books = openpyxl.load_workbook(game_xlsx), game_xlsx

    def links():
        return {c.hyperlink.location for row in books[0]["Start"] for c in row if c.hyperlink}

    before = links()
    both(gmtools.add_orders, *books, text="attack Peur with 1 army", nation="Cuba", add=True)
    assert links() > before
    both(gmtools.add_orders, *books, text="build 1 army", nation="Cuba", replace=True)
    assert links() == before
    assert_alike(*books)


@pytest.mark.slow
def test_a_formula_is_worked_out_afresh_each_time(workbook, tmp_path, no_libreoffice):
    bonus = cell(workbook["IP"], "Bonus", "Andes")
    bonus.value = "=Mine!A1*2"
    mine = workbook.create_sheet("Mine")
    mine.sheet_state = "veryHidden"
    for number in (1, 4):
        mine["A1"] = number
        typed = game_file(
            tmp_path / f"{number}.xlsx", {"IP": [{"Nation": "Andes", "Bonus": 2 * number}]}
        )
        assert stories(workbook) == stories(typed)
    gmtools.resolve(workbook)
    assert (bonus.value, mine.sheet_state) == ("=Mine!A1*2", "veryHidden")


def test_the_old_numbers_of_an_array_formula_are_not_read(workbook, no_libreoffice):
    mine = workbook.create_sheet("Mine")
    mine["A1"], mine["A2"] = ArrayFormula("A1:A2", "=B1:B2*2"), 99
    (bonus := cell(workbook["IP"], "Bonus", "Andes")).value = "=Mine!A2"
    as_excel_left_it = openpyxl.load_workbook(io.BytesIO(marked_as_excels(saved(workbook))))
    problems = refusal(gmtools.resolve, as_excel_left_it)
    assert list(problems) == [where(bonus)]
    assert "give gmtools its path" in problems[where(bonus)]


@pytest.mark.slow
def test_libreoffice_works_out_what_ironcalc_may_not(workbook, libreoffice):
    expected = stories(workbook)
    cell(workbook["IP"], "Bonus", "Andes").value = '=SUMPRODUCT(LEN(REPT("a",{2,4})))'
    assert stories(workbook) == expected


def test_a_formula_that_would_be_overwritten_stops_the_turn(workbook):
    (turn := cell(workbook["Settings"], "Value", "Turn")).value = "=5"
    assert "holds a formula" in refusal(gmtools.resolve, workbook)[where(turn)]


def test_a_date_where_a_number_belongs_is_named(workbook):
    (armies := cell(workbook["Nations"], "Armies", "Andes")).value = datetime(1960, 3, 4)
    assert "date" in refusal(gmtools.resolve, workbook)[where(armies)]


def test_an_interruption_leaves_it_as_it_was(workbook, monkeypatch):
    del workbook["Battle Log"]
    before, update = described(workbook), _Changer.update_ranges

    def interrupted(changer, sheet, model):
        update(changer, sheet, model)
        if sheet.title == "Battle Log":
            raise KeyboardInterrupt

    monkeypatch.setattr(_Changer, "update_ranges", interrupted)
    with pytest.raises(KeyboardInterrupt):
        gmtools.resolve(workbook)
    assert described(workbook) == before


def test_the_scripts_own_things_come_through(workbook):
    mine, chart = workbook.create_sheet("Mine", 0), BarChart()
    for row in (["Old", "When"], [0.1 + 0.2, datetime(1960, 3, 4)]):
        mine.append(row)
    mine.add_table(Table(displayName="Mine", ref="A1:B2"))
    own_picture().save(picture := io.BytesIO(), "PNG")
    mine.add_image(Image(picture), "D1")
    chart.add_data(Reference(mine, 1, 1, 1, 2))
    workbook.create_chartsheet("Chart", 1).add_chart(chart)
    gmtools.resolve(workbook)
    gmtools.undo(workbook)
    mine["A1"] = "New"
    assert list(mine.values)[1] == (0.1 + 0.2, datetime(1960, 3, 4))
    parts = strict.parts(data := saved(workbook))
    assert {"xl/media/image1.png", "xl/charts/chart1.xml"} <= set(parts)
    assert openpyxl.load_workbook(io.BytesIO(data))["Mine"].tables["Mine"].column_names[0] == "New"


def test_keep_vba_keeps_the_macros_and_the_buttons(game_xlsm):
    before = strict.parts(game_xlsm.read_bytes())
    with edited(game_xlsm) as workbook:
        gmtools.resolve(workbook)
    after = strict.parts(game_xlsm.read_bytes())

    def buttons(parts):
        return sum(part.count(b'ObjectType="Button"') for part in parts.values())

    assert after["xl/vbaProject.bin"] == before["xl/vbaProject.bin"]
    assert buttons(after) == buttons(before) > 0
    assert table(game_xlsm, "Orders")[0]["Status"] == "done"


@pytest.mark.parametrize("data_only", [False, True])
def test_a_read_only_workbook_is_read_as_its_file_is(game_xlsx, data_only):
    with edited(game_xlsx) as workbook:
        cell(workbook["IP"], "Bonus", "Andes").value = "=2+1"
    workbook = openpyxl.load_workbook(game_xlsx, read_only=True, data_only=data_only)
    both(gmtools.preview, workbook, game_xlsx)
    for verb in (gmtools.resolve, gmtools.undo, gmtools.read_inbox, gmtools.adopt):
        with pytest.raises(gmtools.InputError, match="without read_only"):
            verb(workbook)
    assert workbook["Nations"]["A1"].value == "Nation"
    workbook.close()
    with pytest.raises(gmtools.InputError, match="has been closed"):
        gmtools.check(workbook)


@pytest.mark.slow
def test_what_cannot_be_done_is_said(workbook, game_xlsx, tmp_path):
    for verb in (gmtools.resolve, gmtools.adopt):
        assert "never saves" in refusal(verb, workbook, output=tmp_path / "out.xlsx")[""]
    gmtools.resolve(workbook)
    assert "Give an output" in refusal(gmtools.publish, workbook)[""]
    workbook.create_sheet("Mine")["A1"] = datetime.now(UTC)
    for book, message in (
        (workbook, "timezones"),
        (openpyxl.load_workbook(game_xlsx, data_only=True), "without data_only"),
        (openpyxl.Workbook(write_only=True), "write_only"),
        (workbook["Orders"], "not Worksheet"),
    ):
        with pytest.raises(gmtools.InputError, match=message):
            gmtools.check(book)
    assert list(tmp_path.iterdir()) == [game_xlsx]


def test_no_verb_imports_openpyxl_for_a_file(game_xlsx):
    script = """
import sys, gmtools, gmtools.actions.buttons, gmtools.calc, gmtools.excel
verbs = {name: getattr(gmtools, name) for name in gmtools.__all__}
for name in ("check", "resolve", "export", "undo"):
    verbs[name](sys.argv[1])
sys.exit("openpyxl" in sys.modules)
"""
    subprocess.run(
        [sys.executable, "-c", script, game_xlsx], cwd=Path(__file__).parents[2], check=True
    )
