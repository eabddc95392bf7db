"""What people really type is read as they mean it, or they are told how it is read."""

import io
import zipfile

import pytest

import gmtools
from gmtools.cells import SetCell
from gmtools.hosts.xlsx.book import XlsxBook
from gmtools.workbook.gamebook import GameBook
from tests.support import strict
from tests.support.books import cells, small_game, table, type_in
from tests.support.games import busy_game, cell, edited, stories


def typed(given):
    return small_game(given).in_memory()


@pytest.mark.parametrize("nothing", ["-", "—", "n/a", "N/A"])
def test_a_dash_is_nothing_and_stays_in_its_cell(nothing):
    columns = ("Player", "Air Wings", "Upgrades", "Aliases")
    book = typed(
        {
            "Nations": [{"Nation": "Andes", **dict.fromkeys(columns, nothing)}],
            "Territories": [{"Territory": "Peru", "Garrison": nothing, "Shipyard": nothing}],
            "Fleets": [{"Fleet": "Red", "Nation": "Andes", "Zone": nothing, "Ships": nothing}],
        }
    )
    game = GameBook(book).game
    andes, peru = game.nations["Andes"], game.territories["Peru"]
    assert not (andes.player or andes.upgrades or andes.aliases or game.fleets[0].ships)
    assert (peru.garrison, peru.shipyard) == (0, 0)
    gmtools.resolve(book, allow_empty=True)
    assert {table(book, "Nations")[0][column] for column in columns} == {nothing}


def test_a_dash_is_not_taken_for_a_stock_figure_or_a_choice():
    given = {
        "Rules": {"IP per territory": "-"},
        "Diplomacy": [{"Nation": "Andes", "Other": "Cuba", "Relation": "-"}],
    }
    with pytest.raises(gmtools.InputError) as error:
        GameBook(typed(given))
    assert [p.where.partition("!")[0] for p in error.value.problems] == ["Rules", "Diplomacy"]


@pytest.mark.parametrize("player", ["NPC", "(vacant)", "open", "?"])
def test_a_word_for_nobody_is_no_player(player):
    book = typed({"Nations": [{"Nation": "Andes", "Player": player}]})
    assert not GameBook(book).game.nations["Andes"].player


def test_a_player_called_max_is_no_total():
    book = typed({"Nations": [{"Nation": "Andes", "Player": "Max"}]})
    for row in book.sheets["Nations"].values():
        row[1], row[2] = row.get(2), row[1]
    assert GameBook(book).game.nations["Andes"].player == "Max"


@pytest.mark.parametrize(
    ("title", "row", "told"),
    [
        ("Territories", {"Territory": "Europe"}, "has only a name"),
        ("Unit Types", {"Unit": "Ships"}, "has only a name"),
        ("Stats", {"Stat": "ECONOMY"}, "has only a name"),
        ("News", {"Turn": 1960, "Text": "Peace breaks out."}, "waits for turn 1960"),
        ("Messages", {"Turn": 1960, "Nation": "Andes", "Answer": "Yes."}, "waits for turn 1960"),
        (
            "Fleets",
            {"Fleet": "Red", "Nation": "Andes", "Zone": "South Atlantic", "Ships": "Frigate (2)"},
            "read as the HP",
        ),
    ],
)
def test_a_doubtful_cell_gets_a_warning(title, row, told):
    done = gmtools.resolve(typed({title: [row]}), allow_empty=True, dry_run=True)
    assert [w.where.partition("!")[0] for w in done.warnings if told in w.message] == [title]


def test_an_income_that_is_typed_over_ours_is_not_lost_in_silence():
    unrest = {"Satisfaction": [{"Nation": "Brazil", "Satisfaction": 40}]}
    gmtools.resolve(book := busy_game(unrest).in_memory())
    assert not [w for w in gmtools.check(book).warnings if w.where.startswith("IP!")]
    due = table(book, "IP")[0]["Income"]
    book.apply([SetCell("IP", 2, 3, due + 4)])
    (warning,) = (w for w in gmtools.check(book).warnings if w.where == "IP!C2")
    assert warning.message.endswith("set its Bonus to 10.")
    book.apply([SetCell("IP", 2, 2, 1), SetCell("IP", 2, 3, due)])
    assert not [w for w in gmtools.check(book).warnings if w.where == "IP!C2"]


def test_a_section_and_formulas_past_the_last_name_are_passed_over(game_xlsx):
    clean = stories(game_xlsx)
    with edited(game_xlsx) as book:
        book["Nations"]["A7"], book["Territories"]["A30"] = "MINOR POWERS", "--- Asia ---"
        cell(book["IP"], "Bonus", 9).value = "=SUM(B2:B5)"
    assert stories(game_xlsx) == clean


def test_a_zip_whose_names_have_backslashes_is_read_and_saved(game_xlsx):
    clean, parts = stories(game_xlsx), strict.parts(game_xlsx.read_bytes())
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, part in parts.items():
            (info := zipfile.ZipInfo()).filename = name.replace("/", "\\")
            archive.writestr(info, part)
    assert b"xl\\workbook.xml" in packed.getvalue()
    game_xlsx.write_bytes(packed.getvalue())
    assert [event.story for event in gmtools.resolve(game_xlsx).events] == clean
    assert strict.parts(game_xlsx.read_bytes()).keys() == parts.keys()


@pytest.mark.slow
def test_a_name_like_an_escape_comes_back_whole_from_calc(game_xlsx, tmp_path, libreoffice):
    names = ["big_x2_fan", "a_x41_x42_b", "_x0041_", "x_xFF_"]
    nations = [row["Nation"] for row in table(game_xlsx, "Nations")]
    rows = [{"Nation": n, "Player": name} for n, name in zip(nations, names, strict=True)]
    type_in(game_xlsx, "Nations", rows)
    (saved,) = libreoffice.convert([game_xlsx], tmp_path / "saved")
    sheet = cells(XlsxBook(saved.read_bytes()), "Nations")["Nations"]
    assert [sheet[row][2] for row in range(2, 6)] == names
