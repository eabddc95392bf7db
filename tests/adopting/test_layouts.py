"""One game in each layout is adopted, played in the GM's own cells, and undone."""

import shutil

import pytest

import gmtools
from gmtools import excel
from gmtools.cells import SetCell, position
from gmtools.hosts.xlsx.book import XlsxBook
from gmtools.workbook.gamebook import GameBook
from tests.support import strict
from tests.support.books import cells, type_in
from tests.support.games import edited, problems
from tests.support.kept import changed_parts
from tests.support.layouts import LAYOUTS, NATIONS, laid_out
from tests.support.live import LiveBook

QUICK = ("across above a list", "side by side")
TURNS = [
    [("Andes", "build 2 armies"), ("GM", "GM: give Peru to Brazil")],
    [("Brazil", "declare war on Plata"), ("GM", "GM: split Altiplano from Andes with Bolivia")],
    [("GM", "GM: rename Plata to Pampas"), ("GM", "GM: give Altiplano 1 army")],
]


def game_in(book):
    return GameBook(XlsxBook(book.read_bytes())).game


def give(book, orders):
    type_in(book, "Orders", [{"Nation": nation, "Order": order} for nation, order in orders])


def crossing(sheet, one, other):
    """The cell in the row of one text and the column of the other, in the table that has both."""
    places = [(row, column, text) for row in sheet for column, text in sheet[row].items()]
    pairs = [(a, b) for a in places if a[2] == one for b in places if b[2] == other]
    pairs += [(b, a) for a, b in pairs]
    pairs = [(a, b) for a, b in pairs if a[0] > b[0] and a[1] < b[1]]
    a, b = min(pairs, key=lambda pair: (pair[1][1] - pair[0][1], pair[0][0] - pair[1][0]))
    return sheet[a[0]].get(b[1])


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=() if name in QUICK else pytest.mark.slow) for name in LAYOUTS],
)
@pytest.mark.slow
@pytest.mark.sweep(2)
def test_three_turns_in_their_own_cells_are_undone_exactly(tmp_path, name):
    book = laid_out(tmp_path / "kept.xlsx", LAYOUTS[name])
    original, titles = book.read_bytes(), list(LAYOUTS[name])
    assert not gmtools.adopt(book).to_mend
    if name != "dashes":  # There, capitals are filled in.
        assert not {
            part for part in changed_parts(original, book.read_bytes()) if "sheets/" in part
        }
    game = game_in(book)
    assert game.turn == 6 and len(game.territories) == 6
    assert [(n.name, n.player, n.satisfaction, n.capital) for n in game.nations.values()] == [
        ("Andes", "ana", 90, "Chile"),
        ("Brazil", "bo", 85, "Bahia"),
        ("Plata", "cy", 100, "Argentina"),
    ]
    before = []
    for orders in TURNS:
        give(book, orders)
        before.append(cells(book))
        told = [event.story for event in gmtools.resolve(book).events]
        assert orders is not TURNS[0] or any("Andes draws 7 IP" in story for story in told)
    played = cells(book)
    nations, land = played[titles[0]], played[titles[-1]]
    assert crossing(nations, "Pampas", "Army") == 3 and crossing(nations, "Altiplano", "Army")
    assert crossing(nations, "Andes", "Army") + crossing(nations, "Altiplano", "Army") == 4 + 2 + 1
    owners = {name: each.owner for name, each in game_in(book).territories.items()}
    assert [owners[n] for n in ("Peru", "Bolivia", "Argentina")] == [
        "Brazil",
        "Altiplano",
        "Pampas",
    ]
    assert "Altiplano" in {text for row in land.values() for text in row.values()}
    assert not strict.faults(book.read_bytes())
    for was in reversed(before):
        gmtools.undo(book)
        now = cells(book)
        ours = [title for title in was if title.endswith("(more)") or title in ("IP", "Diplomacy")]
        assert {t: now[t] for t in (*titles, *ours)} == {t: was[t] for t in (*titles, *ours)}


@pytest.fixture(scope="module")
def _stacked(tmp_path_factory):
    book = laid_out(tmp_path_factory.mktemp("stacked") / "kept.xlsx", LAYOUTS["stacked"])
    return gmtools.adopt(book).saved


@pytest.fixture
def stacked(_stacked, tmp_path):
    """Nations in A3:F6, then PROVINCES in A9 above the land."""
    return shutil.copy(_stacked, tmp_path / "kept.xlsx")


def retype(book, title, typed):
    host = XlsxBook(book.read_bytes())
    host.apply([SetCell(title, *position(at), value) for at, value in typed.items()])
    book.write_bytes(host.data)


def test_the_tables_are_found_wherever_they_are_moved(stacked):
    before = game_in(stacked)
    with edited(stacked) as book:
        book["Game"].insert_rows(8, 60)
        book["Game"].insert_rows(5, 2)
        book["Game"].insert_cols(1, 2)
        book["Game"]["C6"] = "MINOR POWERS"
        book["Game"]["C71"] = "Provinces, 1961"
    after = game_in(stacked)
    assert (after.nations, after.territories) == (before.nations, before.territories)


def test_a_table_is_never_written_into_the_next(stacked):
    retype(stacked, "Game", {"A7": "Cuba", "B7": "di", "A8": "Haiti", "B8": "ed"})
    give(stacked, [("GM", "GM: split Altiplano from Andes with Bolivia")])
    assert "Insert 2 empty rows before this row" in problems(stacked)["Game!A9"]


def test_a_lost_end_is_asked_after(stacked):
    retype(stacked, "Game", {"A9": "The map"})
    assert '"PROVINCES", which is gone' in problems(stacked)["Game"]


def test_a_name_that_is_changed_on_one_sheet_alone_is_asked_after(stacked):
    retype(stacked, "Game", {"A5": "Brasilia", "C13": "Brasilia"})
    assert "If you renamed it to Brasilia" in problems(stacked)["Nations (more)!A3"]
    retype(stacked, "Nations (more)", {"A3": "Brasilia"})
    retype(stacked, "IP", {"A4": "Brasilia"})
    assert game_in(stacked).nations["Brasilia"].capital == "Bahia"


def test_an_income_that_is_typed_later_is_not_passed_over_in_silence(stacked):
    assert not [w for w in gmtools.check(stacked).warnings if "differs" in w.message]
    retype(stacked, "Game", {"E4": 9})
    (warning,) = (w for w in gmtools.check(stacked).warnings if w.where == "Game!E4")
    assert "9 for Andes where they give 7" in warning.message and "to 7 for" in warning.message


def test_a_sign_up_and_a_stat_go_into_their_table(stacked):
    assert not gmtools.adopt(stacked, stats=["gdp"]).to_mend
    give(stacked, [("GM", "GM: give Andes 5 GDP")])
    gmtools.add_sign_ups(stacked, text="Nation: Inca\nPlayer: di\nClaims: Peru")
    gmtools.resolve(stacked)
    sheet = cells(stacked)["Game"]
    assert sheet[4][6] == 125 and (sheet[7][1], sheet[7][2], sheet[15][3]) == ("Inca", "di", "Inca")
    with pytest.raises(gmtools.InputError, match="You have Income and GDP"):
        gmtools.adopt(stacked, stats=["GNP"])


def test_what_would_change_the_game_is_told_while_adopting(tmp_path):
    rows = [
        ["Country", "Army", "Money", "Upkeep", "Provinces"],
        ["Gran Peru", ("=2+2", 4), 50, 9, "Peru, Bolivia, Atlantis"],
        ["Plata", 3, 10, None, "Paraguay, Uruguay (capital), Peru"],
    ]
    book = laid_out(tmp_path / "kept.xlsx", {"Game": {"A1": [["Turn 3, DEFCON 4"]], "A2": rows}})
    told = [str(warning) for warning in gmtools.adopt(book).warnings]
    for start in (
        "Game!B3: gmtools writes Army when a turn changes it",
        "Game!C2: these rules make no use of your Money",
        "Game!D3: your Upkeep differs from the rules: 9 for Gran Peru",
        "Game!E3: the map has no Atlantis",
        "Game!E4: Peru is listed here, but the game has it as held by Gran Peru",
    ):
        assert any(text.startswith(start) for text in told), told
    game = game_in(book)
    assert (game.turn, game.defcon) == (3, 4)
    assert [nation.capital for nation in game.nations.values()] == ["Peru", "Uruguay"]


def test_the_rules_can_be_asked_for_in_place_of_their_income(tmp_path):
    book = laid_out(tmp_path / "kept.xlsx", LAYOUTS["across"])
    done = gmtools.adopt(book, keep_figures=False)
    assert any("7 for Andes where they give 2" in warning.message for warning in done.warnings)
    assert not any(nation.bonus for nation in game_in(book).nations.values())


def test_provinces_that_stand_under_a_nations_name_are_its_own(tmp_path):
    land = [["Province", "Neighbors"], ["Andes"], ["Peru", "Chile"], ["Chile", "Brazil"]]
    land += [["Brazil"], ["Brazil", "Peru"]]
    book = laid_out(tmp_path / "kept.xlsx", {"Game": {"A1": NATIONS[:3], "H1": land}})
    assert not gmtools.adopt(book).to_mend
    owners = {name: each.owner for name, each in game_in(book).territories.items()}
    assert owners == {"Peru": "Andes", "Chile": "Andes", "Brazil": "Brazil"}


@pytest.mark.slow
def test_the_model_of_excel_writes_a_table_that_runs_across_as_a_file_is_written(tmp_path):
    book = laid_out(tmp_path / "kept.xlsx", LAYOUTS["across above a list"])
    book = gmtools.adopt(book, output=tmp_path / "kept.xlsm").saved
    give(book, [*TURNS[0], *TURNS[1]])
    live = LiveBook(book, mac=False)
    excel.press("resolve_turn")
    gmtools.resolve(book)
    assert live.cells() == cells(book) and cells(book)["Game"][2][5] == "Altiplano"
