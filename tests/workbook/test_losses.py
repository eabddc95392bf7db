"""A column or a row that a workbook had is never read as blank when it is lost."""

from functools import cache
from pathlib import Path

import pytest

import gmtools
from gmtools.hosts.xlsx.book import XlsxBook
from gmtools.workbook.sheets import TABLES
from tests.support.books import cells, sample_file, table, type_in
from tests.support.campaigns import begun, delete_row, play, refusal, retype, value
from tests.support.games import cell, edited, problems, where
from tests.support.invariants.slips import delete_column, rename_column, stopped_by, told
from tests.support.players.sheets import copy_of, header_of

FROZEN = Path(__file__).parents[1] / "released" / "games"
GAMES = ("combined", "mapgame", "ratio")
"""Between them they have every system."""


@cache
def frozen(name, format_version):
    """The release's game, with the next turn's orders. In format 2, today's gmtools has seen it."""
    host, book = XlsxBook(next((FROZEN / name).glob("*.xls?")).read_bytes()), begun()
    book.sheets = {
        title: {n: dict(r) for n, r in rows.items()} for title, rows in cells(host).items()
    }
    if format_version == 2:
        gmtools.resolve(book), gmtools.undo(book)
    assert value(book, "Settings", "Format Version") == format_version
    return book


def slips(name, format_version):
    """Each column that no earlier game has is renamed in one format, and deleted in the other."""
    original, oldest = frozen(name, format_version), frozen(name, 1)
    earlier = [frozen(game, format_version) for game in GAMES[: GAMES.index(name)]]
    for title in (sheet.title for sheet in TABLES if sheet.title in original.sheets):
        tried = {column for game in earlier for column in header_of(game, title)}
        old = header_of(oldest, title)
        for column in (c for c in header_of(original, title) if c not in tried):
            is_renamed = bool((old.get(column, 0) + format_version) % 2)
            for renames in [is_renamed] if column in old else [True, False]:
                yield title, column, renames


@pytest.mark.parametrize("format_version", [1, 2])
@pytest.mark.parametrize("name", GAMES)
@pytest.mark.slow
@pytest.mark.sweep(3)
def test_no_column_of_any_sheet_changes_the_turn_in_silence(name, format_version):
    original = frozen(name, format_version)
    expected = told(gmtools.resolve(original, dry_run=True))
    for title, column, renames in slips(name, format_version):
        book = copy_of(original)
        if renames:
            rename_column(book, title, column, "Mine")
        else:
            delete_column(book, title, column)
        found, done = stopped_by(book, dry_run=True)
        if found:
            said = " ".join(p.message for p in found if p.where.startswith((title, f"'{title}")))
            assert column in said or (title == "Journal" and "damaged" in said), (column, found)
        else:
            assert told(done) == expected, (title, column)


def test_the_demos_secret_nuke_is_not_printed_when_its_column_is_renamed(tmp_path):
    book = sample_file(tmp_path / "demo.xlsx")
    with edited(book) as workbook:
        (header := cell(workbook["Orders"], "Secret", 1)).value = "Private"
    assert problems(book) == {
        where(header): 'no Secret column any more. If "Private" is it, rename it Secret.'
    }


def test_the_gms_own_columns_stay_theirs_when_a_new_format_has_ours_of_the_same_names():
    book = copy_of(frozen("combined", 1))
    rows = book.sheets["Orders"]
    first = max(rows[1]) + 1
    for number, row in rows.items():
        row |= dict(enumerate(["Priority", "Source"] if number == 1 else ["high", "a PM"], first))
    for _ in range(2):
        gmtools.add_orders(book, text="build 1 air wing", nation="Andes", add=True)
        gmtools.resolve(book)
    *old, new = table(book, "Orders")[:-1]
    assert {(row["Priority"], row["Source"]) for row in old} == {("high", "a PM")}
    assert (new["Priority"], new["Source"]) == ("", "") and new["Priority (gmtools)"]
    assert table(book, "Orders")[-1]["Source (gmtools)"]


def test_a_misspelt_header_stops_a_workbook_that_gmtools_has_never_seen():
    book = begun(orders=[("Cuba", "pass")])
    delete_row(book, "Settings", "Format Version")
    rename_column(book, "Orders", "Secret", "Secrett")
    assert 'If "Secrett" is it' in refusal(book)["Orders!D1"]


@pytest.fixture
def book():
    book = begun(
        {"Satisfaction": [{"Nation": "Cuba", "Satisfaction": 86}], "Rules": {"Home area": 5}}
    )
    play(book)
    type_in(book, "Orders", [{"Nation": "Andes", "Order": "build 1 army"}])
    return book


def test_a_renamed_column_that_holds_what_it_held_is_followed_for_good(book):
    rename_column(book, "Nations", "Armies", "Divisions")
    said = [warning.message for warning in gmtools.resolve(book).warnings]
    assert 'you renamed Armies to "Divisions", and gmtools reads it under that name.' in said
    assert "renamed" not in str(play(book, ("Andes", "build 2 armies")).warnings)
    assert value(book, "Nations", "Andes", "Divisions") == 4 + 1 + 2


def test_a_column_of_the_gms_own_is_not_taken_for_one_that_is_gone(book):
    header = book.sheets["Nations"][1]
    header[max(header) + 1] = "Army"
    gmtools.resolve(book)
    delete_column(book, "Nations", "Armies")
    assert "no Armies column any more" in "".join(refusal(book, allow_empty=True).values())


@pytest.mark.parametrize(
    ("title", "name", "held"),
    [
        ("Satisfaction", "Cuba", "Satisfaction 86"),
        ("IP", "Cuba", "Bonus 6"),
        ("Settings", "DEFCON", "Value 2"),
        ("Rules", "Home area", "Value 5"),
    ],
)
def test_a_lost_row_stops_the_turn_and_says_what_it_held(book, title, name, held):
    delete_row(book, title, name)
    assert refusal(book) == {title: f"the row for {name} is gone. Type it in again, with {held}."}


def test_a_lost_row_of_the_release_stops_the_turn():
    book = copy_of(frozen("mapgame", 1))
    nation = next(r["Nation"] for r in table(book, "Satisfaction") if r["Satisfaction"] != 100)
    delete_row(book, "Satisfaction", nation)
    assert f"the row for {nation} is gone" in refusal(book)["Satisfaction"]


def test_a_lost_sheet_that_had_rows_stops_the_turn(book):
    type_in(book, "Diplomacy", [{"Nation": "Cuba", "Other": "Andes", "Relation": "War"}])
    gmtools.resolve(book)
    book.sheets["Treaties"] = book.sheets.pop("Diplomacy")
    assert '"Treaties" is it' in refusal(book, allow_empty=True)["Diplomacy"]


def test_the_gm_is_told_of_a_war_that_has_gone_with_its_row(book):
    type_in(book, "Diplomacy", [{"Nation": "Cuba", "Other": "Andes", "Relation": "War"}])
    gmtools.resolve(book)
    delete_row(book, "Diplomacy", "War")
    (warning,) = gmtools.check(book).warnings
    assert warning.message == "you removed 1 row, now out of the game: Cuba, Andes, War."


def under_nations(book, row):
    type_in(book, "Nations", [row])
    problems, _ = stopped_by(book)
    return problems[0].message if problems else [row["Nation"] for row in table(book, "IP")]


@pytest.mark.parametrize(
    "text", ["Sum", "TOTAL:", "Grand total", "Max", "Waiting list", "Note: ask Cy"]
)
def test_a_total_or_a_note_is_no_nation(book, text):
    assert under_nations(book, {"Nation": text, "Armies": 10}) == [
        "Andes",
        "Brazil",
        "Plata",
        "Cuba",
    ]


@pytest.mark.parametrize(
    "row",
    [
        {"Nation": "Ask Cy about the canal"},
        {"Nation": "Insgesamt", "Armies": 10},
        {"Nation": "Others"},
    ],
)
def test_a_row_that_may_be_either_is_asked_about(book, row):
    assert "does not look like a nation" in under_nations(book, row)


def test_a_nation_renamed_on_nations_alone_is_followed():
    book = begun({"Nations": [{"Nation": "Cuba", "Player": "Fidelio"}]})
    play(book)
    retype(book, "Nations", "Cuba", Nation="Antilles")
    done = play(book, ("Cuba", "build 2 armies"))
    assert "you renamed Cuba to Antilles" in "".join(warning.message for warning in done.warnings)
    assert value(book, "Nations", "Antilles", "Armies") == 1 + 2
    assert value(book, "Territories", "Havana", "Owner") == "Antilles"


def test_a_nation_renamed_in_another_place_alone_is_not_mistaken_for_a_rival(book):
    retype(book, "Satisfaction", "Cuba", Nation="Brazilia")
    said = "".join(refusal(book).values())
    assert "Did you mean Cuba?" in said and "Brazil?" not in said


@pytest.mark.parametrize("turn", [None, 5])
def test_nothing_is_exported_while_private_stats_is_lost(turn):
    book = begun({"Settings": {"Private Stats": "Forces"}})
    play(book)
    delete_row(book, "Settings", "Private Stats")
    assert "Private Stats is gone" in refusal(book, gmtools.export, turn=turn)["Settings"]


def test_a_cleared_satisfaction_is_not_read_as_100(book):
    retype(book, "Satisfaction", "Cuba", Satisfaction=None)
    assert list(refusal(book).values()) == ["this cell is blank. Type its figure. It was 86."]


def test_a_lost_row_is_missed_even_when_the_journal_is_gone(book):
    del book.sheets["Journal"]
    delete_row(book, "Satisfaction", "Cuba")
    assert "the row for Cuba is gone" in refusal(book)["Satisfaction"]


def test_old_news_is_not_dated_anew_when_its_turn_column_is_lost(book):
    type_in(book, "News", [{"Turn": 5, "Headline": "Old news"}])
    rename_column(book, "News", "Turn", "When")
    gmtools.resolve(book)
    assert "no Turn column any more" in refusal(book, gmtools.export)["News!A1"]
