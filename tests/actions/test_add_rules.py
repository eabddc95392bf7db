"""Rules come from a pack or from another workbook, and nothing of the GM's is overwritten."""

import shutil
from pathlib import Path

import openpyxl
import pytest
from typer.testing import CliRunner

import gmtools
from gmtools import InputError, excel
from gmtools.cli import app
from gmtools.hosts import files
from gmtools.workbook import rule_packs
from tests.actions.own_game import RULES, own_game
from tests.support.books import cells, records, table, type_in
from tests.support.games import cell, edited, report
from tests.support.live import LiveBook

RELEASED = Path(__file__).parent.parent / "released" / "games"
SEVEN = ("Stats", "Actions", "Events", "Modifiers", "Votes", "Projects", "Pairs")
PACK = {
    "pack.toml": 'title = "Mines"\nabout = "Ore on the map."',
    "Stats.csv": 'Stat,Of,Each Turn\nOre,Territory,\nSteel,,"SUMOF(""territories"", [Each.Ore])"',
    "Actions.csv": "Action,Wording,Success\nSmelt,smelt {Alloy},add [Chosen.Yield] to [Steel]",
    "Territories.csv": "Territory,Ore\nChile,4\nAtlantis,9",
    "lists/Alloys.csv": "Alloy,Yield\nBronze,2\nInvar,5",
}


@pytest.fixture(autouse=True)
def _a_pack(monkeypatch, tmp_path):
    monkeypatch.setenv("GMTOOLS_DEBUG", "1")
    monkeypatch.setattr(rule_packs, "_PACKS", tmp_path / "packs")
    (tmp_path / "packs/mines/lists").mkdir(parents=True)
    for name, text in PACK.items():
        (tmp_path / "packs/mines" / name).write_text(text, encoding="utf-8")


@pytest.fixture(scope="module")
def theirs(tmp_path_factory):
    return own_game(tmp_path_factory.mktemp("theirs") / "theirs.xlsx")


@pytest.fixture
def mine(tmp_path):
    return own_game(tmp_path / "mine.xlsx", {})


def released(name, folder):
    return Path(shutil.copy(next((RELEASED / name).glob("*.xls?")), folder))


def column(book, title, header):
    return {
        next(iter(row.values())): row[header] for row in table(book, title) if row[header] != ""
    }


def filled(sheets):
    return {(s, r, c, x) for s in sheets for r in sheets[s] for c, x in sheets[s][r].items()}


def test_a_pack_brings_its_rules_lists_and_starting_values_and_they_play(mine):
    done = gmtools.add_rules(mine, "Mines")
    assert done.summary == "From mines: added 2 stats, 1 action, 1 column and 1 list."
    assert done.backup.exists() and column(mine, "Territories", "Ore") == {"Chile": 4}
    owner = column(mine, "Territories", "Owner")["Chile"]
    type_in(mine, "Orders", [{"Nation": owner, "Order": "smelt invar"}])
    gmtools.resolve(mine)
    assert column(mine, "Nations", "Steel")[owner] == 4 + 5


def test_adding_a_pack_again_writes_nothing(mine):
    gmtools.add_rules(mine, "mines")
    before, again = mine.read_bytes(), gmtools.add_rules(mine, "mines")
    assert again.summary == "From mines: added nothing. The game already had 5 rows."
    assert (again.clashes, again.backup, mine.read_bytes()) == ((), None, before)


def test_what_differs_is_named_and_kept(tmp_path):
    given = {
        "Stats": [{"Stat": "steel", "Start": "7"}],
        "Territories": [{"Territory": "Chile", "Ore": 1}],
        "Metals": [{"Alloy": "Bronze", "Yield": 3}],
    }
    book = own_game(tmp_path / "game.xlsx", given)
    before, done = cells(book), gmtools.add_rules(book, "mines")
    assert [clash.message.partition(" differs")[0] for clash in done.clashes] == [
        "your stat steel",
        "your column Ore",
        "your alloy Bronze",
    ]
    assert column(book, "Metals", "Yield") == {"Bronze": 3, "Invar": 5}
    lost = {sheet for sheet, *_ in filled(before) - filled(cells(book))}
    assert lost <= {"Help", "Journal"} and "Alloys" not in cells(book)


def test_a_workbook_gives_its_rules_and_what_they_read_but_not_its_state(mine, theirs):
    gmtools.add_rules(mine, theirs)
    for title in ("Stats", "Actions", "Events", "Modifiers", "Technologies"):
        assert table(mine, title) == table(theirs, title)
    assert [row["Motion"] for row in table(mine, "Votes")] == ["Sanctions"]
    assert not table(mine, "Projects") and "Diary" not in cells(mine)
    assert column(mine, "Territories", "Copper") == {"Chile": 4}
    assert not column(mine, "Territories", "Unrest")
    assert not column(mine, "Nations", "Techs") and not column(mine, "Nations", "Stability")
    settings = column(mine, "Settings", "Value")
    assert (settings["Money"], settings["Tax"]) == ("Gold", 3)
    book = openpyxl.load_workbook(mine)
    assert not any(spot.data_type == "f" for sheet in book for row in sheet for spot in row)
    assert gmtools.check(mine).summary.startswith("No problems.")


def test_a_sheet_that_is_read_by_its_ranges_keeps_its_layout(mine, tmp_path):
    stats = [{"Stat": "Rate", "Equals": "1"}]
    source = own_game(tmp_path / "source.xlsx", {"Stats": stats})
    with edited(source) as book:
        sheet = book.create_sheet("My Rates")
        sheet["B2"], sheet["C4"], sheet["C5"] = "Rates", 7, "=C4*2"
        cell(book["Stats"], "Equals", 2).value = "SUM('My Rates'!C4:C5)"
        next(r for r in book["Settings"] if r[0].value == "Dice Secret")[1].value = None
    done = gmtools.add_rules(mine, source)
    assert cells(mine)["My Rates"] == {2: {2: "Rates"}, 4: {3: 7}, 5: {3: 14}}
    assert "My Rates!C5 come as their values" in done.warnings[0].message
    assert gmtools.try_formula(mine, "[Rate]").answers[0].value == 21


def test_nothing_is_written_if_a_rule_would_be_faulty(tmp_path):
    book = own_game(tmp_path / "game.xlsx", {"Stats": [{"Stat": "Steel", "Equals": "2"}]})
    before = book.read_bytes()
    with pytest.raises(InputError, match=r"mines, action Smelt, Success: .*Steel"):
        gmtools.add_rules(book, "mines")
    assert book.read_bytes() == before and not files.backups_of(book)


@pytest.mark.parametrize(
    ("source", "message"),
    [("mnies", "Did you mean mines?"), ("gone.xlsx", "gone.xlsx: "), (None, "no rules of its own")],
)
def test_a_bad_source_is_named(mine, source, message):
    result = CliRunner().invoke(app, ["add-rules", str(mine), source or str(mine)])
    assert result.exit_code == 1 and message in result.output


def test_with_no_pack_the_terminal_lists_them_and_an_older_workbook_gains_the_sheets(tmp_path):
    book = released("combined", tmp_path)
    before = cells(book)
    result = CliRunner().invoke(app, ["add-rules", str(book)])
    assert "Mines. Ore on the map." in result.output
    after, sheets = cells(book), openpyxl.load_workbook(book)
    assert list(after)[len(before) :] == [*SEVEN, "Rule Packs", "Try", "Help (gmtools)"]
    assert after["Help"] == before["Help"]
    added = records(after["Settings"])[len(records(before["Settings"])) :]
    assert {"Date", "Money", "Orders Off"} <= {row["Setting"] for row in added}
    stats = sheets["Stats"]
    assert stats.column_dimensions["F"].number_format == "@" and stats["F1"].comment
    assert any("Territory" in rule.formula1 for rule in stats.data_validations.dataValidation)


@pytest.mark.parametrize("name", ["combined", "adopted", "mid-turn", "buttons"])
def test_the_gms_own_stats_sheet_is_left_alone_through_resolve_and_undo(name, tmp_path):
    book = released(name, tmp_path)
    own = {"Stats": [("Stat", "Start", "Min"), ("Tanks", 3, 1)], "Events": [("Event",), ("Expo",)]}
    workbook = openpyxl.load_workbook(book, keep_vba=name == "buttons")
    for title, rows in own.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    workbook["Settings"].append(("Date", "the day we began"))
    workbook.save(book)
    kept = {title: cells(book)[title] for title in own}
    added = gmtools.add_rules(book, "mines").added_sheets
    assert {"Stats (gmtools)", "Events (gmtools)", "Actions"} <= set(added)
    before, turn = cells(book), gmtools.resolve(book, allow_empty=True).turn
    assert "the day we began" not in gmtools.export(book, turn=turn)
    gmtools.undo(book)
    after = cells(book)
    assert all(after[title] == before[title] for title in ("Stats (gmtools)", "Actions"))
    assert {title: after[title] for title in own} == kept
    assert [row["Setting"] for row in records(after["Settings"])].count("Date") == 1


@pytest.mark.slow
def test_adopt_adds_none_of_the_sheets_and_takes_none_of_the_gms(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.title = "Nations"
    workbook.active.append(("Nation", "Player"))
    workbook.active.append(("Chile", "Ana"))
    for row in (("Project", "Nation", "Cost"), ("Dam [draft]", "Chile", 5)):
        (
            workbook["Projects"] if "Projects" in workbook else workbook.create_sheet("Projects")
        ).append(row)
    workbook.save(book := tmp_path / "own.xlsx")
    kept = cells(book)["Projects"]
    added = gmtools.adopt(book).added_sheets
    assert "Rule Packs" in added and not any(title.startswith(SEVEN) for title in added)
    assert "Projects (gmtools)" in gmtools.add_rules(book, "mines").added_sheets
    gmtools.resolve(book, allow_empty=True)
    gmtools.undo(book)
    assert cells(book)["Projects"] == kept and not table(book, "Projects (gmtools)")


@pytest.mark.slow
def test_a_workbook_in_memory_takes_rules_from_another(tmp_path, theirs):
    workbook = openpyxl.load_workbook(released("iotcw", tmp_path))
    gmtools.add_rules(workbook, openpyxl.load_workbook(theirs))
    formula = cell(workbook["Stats"], "Each Turn", 2)
    assert (formula.value, formula.data_type) == (RULES["Stats"][0]["Each Turn"], "s")
    assert workbook["Stats"].column_dimensions["F"].number_format == "@"
    assert gmtools.check(workbook).summary.startswith("No problems.")


@pytest.mark.parametrize("mac", [False, True], ids=["windows", "mac"])
@pytest.mark.sweep(2)
def test_the_button_adds_the_sheets_and_then_what_is_chosen_on_rule_packs(tmp_path, theirs, mac):
    book = released("buttons", tmp_path)
    twin = shutil.copy(book, tmp_path / "twin.xlsm")
    shutil.copy(theirs, tmp_path)
    live = LiveBook(book, mac)
    excel.press("add_rules")
    assert live.sheet("Stats").Range("F900").NumberFormat == "@"
    assert records(live.cells()["Rule Packs"])[0]["Pack"] == "mines"
    live.vba(
        'With Worksheets("Rule Packs")\n.Range("A3") = "theirs.xlsx"\n.Range("B2:B3") ='
        ' "yes"\nEnd With'
    )
    excel.press("add_rules")
    done, after = gmtools.add_rules(twin, "mines", theirs), live.cells()
    assert report(after["Start"])[0][1].endswith(done.summary.partition("From mines")[2])
    assert [row["Add"] for row in records(after["Rule Packs"])] == ["", ""]
    for title in (*SEVEN, "Alloys", "Technologies", "Territories", "Help (gmtools)"):
        assert after[title] == cells(twin)[title]


@pytest.mark.slow
def test_todays_macros_give_a_new_sheet_its_notes_and_dropdowns(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.title = "Nations"
    workbook.active.append(("Nation", "Player"))
    workbook.active.append(("Chile", "Ana"))
    workbook.save(tmp_path / "own.xlsx")
    live = LiveBook(gmtools.adopt(tmp_path / "own.xlsx", output=tmp_path / "own.xlsm").saved)
    excel.press("add_rules")
    stats = live.sheet("Stats")
    assert stats.Range("B1").Font.Bold and stats.Range("B1").Comment.Text() == "Nation if blank."
    assert stats.Range("B5").Validation.Formula1 == "Nation,Territory,Pair,World"
