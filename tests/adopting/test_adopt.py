"""A GM's own workbook becomes a game, and stays their workbook."""

import io
import shutil

import openpyxl
import pytest
from typer.testing import CliRunner

import gmtools
from gmtools.actions.adopt import adopt
from gmtools.cli import app
from gmtools.hosts.xlsx.book import XlsxBook
from gmtools.workbook.gamebook import GameBook
from tests.support import strict
from tests.support.books import cells, table, type_in
from tests.support.games import cell, edited, problems
from tests.support.kept import (
    COUNTRIES,
    PROVINCES,
    changed_parts,
    contents,
    kept_book,
    looks,
    lost_cells,
    plain_book,
)

STATS, ORDERS = "Who's who", "Orders (gmtools)"


@pytest.fixture(scope="module")
def _adopted(tmp_path_factory):
    book = kept_book(tmp_path_factory.mktemp("kept") / "kept.xlsx")
    return book.read_bytes(), adopt(book)


@pytest.fixture
def adopted(_adopted, tmp_path):
    return shutil.copy(_adopted[1].saved, tmp_path / "kept.xlsx")


def mapped(done):
    return {taken.ours: (taken.yours, dict(taken.columns)) for taken in done.taken}


def order(book, *orders):
    with edited(book) as workbook:
        for row, (nation, text) in enumerate(orders, 2):
            workbook[ORDERS].cell(row, 2, nation)
            workbook[ORDERS].cell(row, 3, text)


def test_usual_names_are_recognised_and_lookalikes_are_not(_adopted):
    done = _adopted[1]
    nations = {"Player": "Played by", "Colour": "Color", "Bloc": "Alliance", "Armies": "Army"}
    land = {"Territory": "Province", "Kind": "Type", "Owner": "Country", "Borders": "Neighbors"}
    assert mapped(done) == {
        "Nations": (STATS, {"Nation": "Country", **nations}),
        "Territories": ("Sheet2", land),
        "Satisfaction": (STATS, {"Nation": "Country", "Satisfaction": "Morale (%)"}),
    }
    assert [taken.rows for taken in done.taken] == [3, 6, 3]
    assert not done.to_mend
    left_alone = {w.where.partition("!")[2][0] for w in done.warnings if "left alone" in w.message}
    assert {"E", "I"} <= left_alone  # Capital lists cities, and Status is not a standing.


def test_all_that_was_there_stays(_adopted):
    before, done = _adopted
    after = done.saved.read_bytes()
    assert done.backup.read_bytes() == before
    assert not lost_cells(before, after) and not strict.faults(after)
    assert looks(before).items() <= looks(after, most=400).items()
    assert changed_parts(before, after) == {
        *("[Content_Types].xml", "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml"),
    }
    book = openpyxl.load_workbook(io.BytesIO(after))
    assert book.sheetnames[:6] == [STATS, "Sheet2", "Settings", "orders", "Start", "Archive"]
    assert book.defined_names["NationNames"].value == "Start!$A$1"
    assert book.defined_names["NationNames_2"].value.startswith("'Who''s who'!$B$4:")
    assert "NationNames_2" in {v.formula1 for v in book[ORDERS].data_validations.dataValidation}
    more = [header.value for header in book["Nations (more)"][1]]
    assert more[:2] == ["Nation", "Capital (gmtools)"] and "Armies" not in more


def test_the_added_sheets_look_like_those_of_a_new_game(adopted, tmp_path):
    new = openpyxl.load_workbook(gmtools.new(tmp_path / "new.xlsx", blank=True))
    book = openpyxl.load_workbook(adopted)

    def look(sheet):
        formats = [(r.sqref, [c.dxf for c in r.rules]) for r in sheet.conditional_formatting]
        return (
            [(c.value, c.comment.text, repr(c.font), repr(c.fill)) for c in sheet[1]],
            [
                (d.width, d.number_format, repr(d.alignment))
                for d in sheet.column_dimensions.values()
            ],
            [(v.sqref, v.type) for v in sheet.data_validations.dataValidation],
            (len(sheet.tables), sheet.freeze_panes, repr(formats)),
        )

    for ours, theirs in (("Orders", ORDERS), ("Fleets", "Fleets"), ("Dice Log", "Dice Log")):
        assert look(book[theirs]) == look(new[ours])
    assert book["Archive (gmtools)"].sheet_state == "hidden"


@pytest.mark.slow
def test_a_turn_is_played_in_the_gms_own_cells_and_undone(adopted):
    order(adopted, ("Andes", "build 1 army"), ("Brazil", "declare war on Côte Plata"))
    before = adopted.read_bytes()
    assert gmtools.resolve(adopted).turn == 7  # As their own Settings sheet has it.
    after = adopted.read_bytes()
    assert contents(after)[STATS, 4, 6] == 5
    assert 0.5 < contents(after)[STATS, 5, 7] <= 1  # Formatted as a percentage.
    lost = lost_cells(before, after)
    theirs = {at for at in lost if "gmtools" not in at[0] and at[0] not in ("IP", "Journal")}
    assert theirs <= {(STATS, 4, 6), *((STATS, row, 7) for row in (4, 5, 6))}
    gmtools.undo(adopted)
    lost = lost_cells(before, adopted.read_bytes())
    assert not {at for at in lost if "Start" not in at[0] and at[0] != "Journal"}
    assert not strict.faults(adopted.read_bytes())


@pytest.mark.slow
def test_adopting_twice_changes_nothing(adopted, game_xlsx, game_xlsm):
    for book in (adopted, game_xlsx, game_xlsm):
        before, done = book.read_bytes(), adopt(book)
        assert not done.changed and not done.backup and book.read_bytes() == before


def correct(book, sheet, column, yours):
    with edited(book) as workbook:
        rows = workbook["gmtools Mapping"].iter_rows()
        next(r for r in rows if (r[0].value, r[1].value) == (sheet, column))[2].value = yours


def test_the_mapping_sheet_is_honoured(adopted):
    correct(adopted, "Nations", "Armies", "gdp")
    correct(adopted, "Satisfaction", "Satisfaction", "none")
    order(adopted, ("Andes", "build 1 army"), ("Brazil", "declare war on Andes"))
    gmtools.resolve(adopted)
    row = cells(adopted)[STATS][4]
    assert (row[6], row[7], row[11]) == (4, 0.9, 121)


def test_a_sheet_or_column_that_was_renamed_is_asked_after(adopted):
    with edited(adopted) as book:
        book["Sheet2"].title = "Land"
        book[STATS]["F3"], book[STATS]["F4"] = "Legions", 9  # So it is not surely the same.
    found = problems(adopted)
    assert "gmtools Mapping" in found.pop("Sheet2")
    assert "no Army column" in found.popitem()[1] and not found
    adopt(adopted, mapping={"Nations.Armies": "legions", "Territories": "Land"})
    assert gmtools.resolve(adopted, allow_empty=True).turn == 7


def test_adopting_again_puts_back_no_empty_column_for_one_that_is_lost_or_renamed(game_xlsx):
    with edited(game_xlsx) as book:
        cell(book["Nations"], "Armies", 1).value = "Divisions"
        cell(book["Orders"], "Secret", 1).value = "Private"
    done = adopt(game_xlsx)
    assert not done.added_columns
    assert ["no Secret column any more" in problem.message for problem in done.to_mend] == [True]


@pytest.mark.slow
def test_flags_correct_the_guesses(tmp_path):
    sheets = {"A": [["Realm", "Tint", "Army"], ["Andes", "red", 3]], "Countries": COUNTRIES}
    book = plain_book(tmp_path / "book.xlsx", sheets)
    flags = ["nations=a", "Nations.Country=Realm", "Nations.Colour=Tint", "Nations.Armies=none"]
    command = ["adopt", str(book), *(word for flag in flags for word in ("--map", flag))]
    before, dry = book.read_bytes(), CliRunner().invoke(app, [*command, "--dry-run"])
    assert "Nations is your A" in dry.stdout and "is your Tint" in dry.stdout
    assert "Army" not in dry.stdout and book.read_bytes() == before
    assert CliRunner().invoke(app, command).exit_code == 0
    assert "Armies" in cells(book)["Nations (more)"][1].values()


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ({"mapping": {"Nations.Colur": "Color"}}, "Nations.Colour"),
        ({"mapping": {"Nations": "Nowhere"}}, "There are Countries and Notes"),
        ({"mapping": {"Nations": "Notes"}}, "no Nation column"),
        ({"mapping": {"Nations.Colour": "Tint"}}, 'no column "Tint"'),
        ({"mapping": {"Fleets.Zone": "Sea"}}, "Name the sheet too"),
        ({"mapping": {"Dice Log": "Notes"}}, "cannot be a sheet of yours"),
        ({"output": "other.ods"}, "must end in"),
        ({"preset": "chess"}, "No preset"),
    ],
)
def test_a_wrong_request_gets_advice(tmp_path, arguments, advice):
    book = plain_book(tmp_path / "book.xlsx", {"Countries": COUNTRIES, "Notes": [["Hello"]]})
    before = book.read_bytes()
    with pytest.raises(gmtools.InputError, match=advice):
        adopt(book, **arguments)
    assert book.read_bytes() == before


@pytest.mark.parametrize("preset", ["iotcw", "mapgame", "ratio"])
def test_nations_alone_get_the_world(tmp_path, preset):
    rows = [["Name", "Player", "Colour", "Provinces"], ["Gran Peru", "al", "red", "peru, Bolivia"]]
    book = plain_book(tmp_path / "book.xlsx", {"Sheet1": rows})
    assert not adopt(book, preset=preset).to_mend
    gmtools.resolve(book, allow_empty=True)
    land = table(book, "Territories")
    assert len(land) > 300
    assert {row["Territory"] for row in land if row["Owner"]} == {"Peru", "Bolivia"}


def test_territories_alone_give_the_nations(tmp_path):
    book = plain_book(tmp_path / "book.xlsx", {"Map": PROVINCES})
    assert not adopt(book).to_mend
    assert [row["Nation"] for row in table(book, "Nations")] == ["Andes", "Brazil", "Côte Plata"]


@pytest.mark.slow
def test_a_workbook_with_no_nations_is_not_adopted_unless_a_new_game_is_asked_for(tmp_path):
    sales = [["Region", "Country", "Player"], *([["North", "Peru", "al"]] * 9)]
    book = plain_book(tmp_path / "book.xlsx", {"Sales": sales, "GDP": [["Country"], ["Peru"]]})
    before, refused = book.read_bytes(), CliRunner().invoke(app, ["adopt", str(book)])
    assert refused.exit_code == 1 and book.read_bytes() == before
    assert "no game to adopt" in refused.stderr and '--map "Nations=GDP"' in refused.stderr
    done = CliRunner().invoke(app, ["adopt", str(book), "--map", "Nations=none"])
    assert "a new game, with no nation of yours" in done.stdout and "adopted" not in done.stdout
    assert not {part for part in changed_parts(before, book.read_bytes()) if "sheets/" in part}
    assert any("no nations yet" in warning.message for warning in gmtools.check(book).warnings)


def test_their_own_settings_orders_and_fleets_are_played(tmp_path):
    sheets = {
        "Nations": [["Nation", "Armies", "Capital"], ["Andes", 4, "Chile"]],
        "Territories": [
            row if row[2] in ("Andes", "Country", None) else row[:2] for row in PROVINCES
        ],
        "Settings": [["Setting", "Value"], ["Turn", 3], ["Use Blocs", "no"]],
        "Navy": [["Name", "Owner", "Sea", "Ships"], ["Red", "Andes", "South Atlantic", "Frigate"]],
        "Moves": [["Country", "Action", "Result"], ["Andes", "build 1 army", "we shall see"]],
    }
    book = plain_book(tmp_path / "book.xlsx", sheets)
    assert mapped(adopt(book)).keys() == {"Nations", "Territories", "Settings", "Fleets", "Orders"}
    gmtools.resolve(book)
    (move,) = table(book, "Moves")
    assert (move["Result"], move["Status"], move["Turn"]) == ("we shall see", "done", 3)
    assert table(book, "Settings")[0]["Value"] == 4 and "Blocs" not in cells(book)


def test_a_slip_is_listed_and_does_not_stop_the_adoption(tmp_path):
    land = [*PROVINCES, ["Quito", "Land", "Andez", "Peru"]]
    book = plain_book(tmp_path / "book.xlsx", {"Countries": COUNTRIES, "Provinces": land})
    (problem,) = adopt(book).to_mend
    assert problem.where == "Provinces!C8" and "Did you mean Andes?" in problem.message


@pytest.mark.slow
def test_a_system_switched_on_later_keeps_off_their_sheets_and_looks_right(tmp_path):
    sheets = {"Countries": [["Country", "Morale"], ["Andes", 80]], "Blocs": [["Lego"], ["Duplo"]]}
    book = plain_book(tmp_path / "book.xlsx", sheets)
    adopt(book, preset="iotcw")
    type_in(book, "Settings", {"Use Blocs": "yes", "Use Satisfaction": "yes"})
    gmtools.resolve(book, allow_empty=True)
    saved = openpyxl.load_workbook(book)
    assert list(saved["Blocs"].values) == [("Lego",), ("Duplo",)]
    assert "Satisfaction" not in saved.sheetnames  # Their Morale column serves.
    header, model = saved["Blocs (gmtools)"]["A1"], saved["Fleets"]["A1"]
    assert header.comment and repr(header.fill) == repr(model.fill)
    assert not strict.faults(book.read_bytes())


@pytest.mark.slow
def test_libreoffice_saves_an_adopted_book_that_plays_on(adopted, tmp_path, libreoffice):
    order(adopted, ("Andes", "attack Peru with 3 armies"))
    (saved,) = libreoffice.convert([adopted], tmp_path / "saved")
    assert gmtools.resolve(saved).events == gmtools.resolve(adopted).events


@pytest.mark.slow
def test_orders_gain_only_the_columns_of_every_turn_and_past_a_merged_header(tmp_path):
    moves = [["Country", "Action", "Notes"], ["Andes", "build 1 army"]]
    book = plain_book(tmp_path / "book.xlsx", {"Countries": COUNTRIES, "Moves": moves})
    with edited(book) as workbook:
        workbook["Moves"].merge_cells("C1:E1")
    adopt(book)
    added = {column: text for column, text in cells(book)["Moves"][1].items() if column > 3}
    assert added == dict(
        enumerate(("Turn", "Ruling", "Priority", "Read As", "Status", "Result"), 6)
    )
    gmtools.resolve(book)
    assert len(cells(book)["Moves"][1]) == 9 and cells(book)["Moves"][2][10]


def test_more_nations_than_the_limit_are_refused(tmp_path):
    rows = [["Country"], *([f"N{number}"] for number in range(2001))]
    with pytest.raises(gmtools.InputError, match="limit of 2,000"):
        adopt(plain_book(tmp_path / "book.xlsx", {"Countries": rows}))


def test_an_import_goes_to_the_gms_own_sheet_and_columns(adopted, tmp_path):
    (file := tmp_path / "more.csv").write_text(
        "Nation,Armies,Morale,GDP\nBrazil,7,60,1\nIca,1,50,2"
    )
    assert not gmtools.import_csv(adopted, file).to_mend
    rows = cells(adopted)[STATS]
    assert [rows[5][column] for column in (2, 6, 7, 11)] == ["Brazil", 7, 0.6, 1]
    assert [rows[7][column] for column in (2, 6, 11)] == ["Ica", 1, 2]
    assert GameBook(XlsxBook(adopted.read_bytes())).game.nations["Ica"].satisfaction == 50


def test_a_faction_beside_the_nations_name_is_its_bloc(tmp_path):
    workbook = openpyxl.Workbook()
    for row in (("Nation Name", "Player", "Faction"), ("France", "amy", "NATO")):
        workbook.active.append(row)
    workbook.save(tmp_path / "kept.xlsx")
    columns = mapped(adopt(tmp_path / "kept.xlsx"))["Nations"][1]
    assert columns == {"Nation": "Nation Name", "Player": "Player", "Bloc": "Faction"}


@pytest.mark.slow
def test_a_grid_of_relations_is_not_passed_over_in_silence(tmp_path):
    workbook = openpyxl.Workbook()
    for row in (("Country", "Player"), ("France", "amy"), ("Poland", "bob")):
        workbook.active.append(row)
    grid = workbook.create_sheet("Relations")
    for row in ((None, "France", "Poland"), ("France", None, "War")):
        grid.append(row)
    workbook.save(tmp_path / "kept.xlsx")
    (warning,) = (w for w in adopt(tmp_path / "kept.xlsx").warnings if w.where == "Relations")
    assert "copy that to gmtools' Diplomacy sheet" in warning.message
