"""Games that the first release made go on as they would have."""

import re
import shutil
import zipfile
from pathlib import Path

import pytest

import gmtools
from gmtools.core.rule_values import rules_from
from gmtools.workbook import settings
from tests.support.books import cells

HERE = Path(__file__).parent
BOOKS = {path.stem: path for path in sorted(HERE.glob("games/*/*.xls?"))}
each_game = pytest.mark.parametrize("name", BOOKS)

DICE = re.compile(r"Dice (?:key|commitment) for turn \d+: \w+|T\d+\.\d+ .+?: .*d\d+[\d ]+")
STANDINGS = re.compile(r"Standings.*?\[table\](.*?)\[/table\]", re.DOTALL | re.IGNORECASE)
PANELS = {"Start", "Help", "Journal"}
"""gmtools rewrites these as it pleases."""
RECORDS = {"Archive", "Inbox", "News", "Errata"}
PLAYED_WITH = {"Rules", "Unit Types", "Upgrades", "My notes"}
"""None of these games has an order that changes them."""


def copy_of(name, folder):
    return Path(shutil.copy(BOOKS[name], folder))


def sheets(book):
    """A formula counts as its text, since its value follows the game."""
    return cells(book)


def posted(name):
    files = BOOKS[name].parent.glob("posted/turn-*.txt")
    return {int(f.stem.removeprefix("turn-")): f.read_text(encoding="utf-8") for f in sorted(files)}


def outcome(update):
    """The dice and the standings. The words around them are free to improve."""
    dice, standings = DICE.findall(update), STANDINGS.search(update)
    assert len(dice) >= 2 and standings
    return dice, standings[1]


@pytest.fixture(scope="module", autouse=True)
def without_newer_rules():
    """A mended rule applies to these games too. At 0 it is idle, so that all else is compared."""
    newer = ("Satisfaction regained", "Rebels in mass protests", "Rebels in chaos")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            settings, "rules_from", lambda typed: rules_from(typed | dict.fromkeys(newer, 0))
        )
        yield


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """Each game with its next turn resolved, on first use."""
    folder, done = tmp_path_factory.mktemp("played"), {}

    def get(name):
        if name not in done:
            book = copy_of(name, folder)
            turn = gmtools.resolve(book).turn
            done[name] = book, turn, gmtools.export(book)
        return done[name]

    return get


def test_all_the_games_are_here():
    assert len(BOOKS) == 10


@each_game
def test_the_next_turn_comes_out_as_it_did_in_the_release(name, played):
    expected = BOOKS[name].with_name("next.txt").read_text(encoding="utf-8")
    (dice, standings), (old_dice, old_standings) = outcome(played(name)[2]), outcome(expected)
    if name == "demo":  # Anyone can read its secret, so the turn after gets another.
        assert dice.pop() != old_dice.pop()
    assert (dice, standings) == (old_dice, old_standings)


@each_game
def test_a_resolve_loses_no_sheet_row_or_header_and_rewrites_no_log(name, played):
    before, after = sheets(BOOKS[name]), sheets(played(name)[0])
    assert [title for title in after if title in before] == list(before)
    for title in before.keys() - PANELS:
        old, new = before[title], after[title]
        assert old.keys() <= new.keys(), title
        is_kept = title.endswith(" Log") or title in PLAYED_WITH | RECORDS
        for row in old if is_kept else [min(old)]:
            assert old[row].items() <= new[row].items(), (title, row)


def test_the_macros_and_the_gms_own_cells_are_kept(played):
    def part(book, name):
        with zipfile.ZipFile(book) as package:
            return package.read(name)

    macros = "xl/vbaProject.bin"
    assert part(played("buttons")[0], macros) == part(BOOKS["buttons"], macros)
    own = cells(played("adopted")[0])
    assert (own["Countries"][4][7], own["Countries"][4][8]) == ("Long live Andes", "=E4*2")
    assert own["My notes"][2] == {1: "Armies in all", 2: "=SUM(Countries!E4:E7)"}


@each_game
def test_posted_dice_verify_and_the_next_turn_fits_its_commitment(name, played, tmp_path):
    _, turn, update = played(name)
    (tmp_path / "next.txt").write_text(update, encoding="utf-8")
    found = gmtools.verify(BOOKS[name].parent / "posted", tmp_path / "next.txt")
    assert found.ok, str(found)
    assert [(t.turn, t.committed) for t in found.turns] == [
        (number, True) for number in (*posted(name), turn)
    ]


@each_game
def test_past_turns_export_as_they_were_posted(name, played):
    book, turn, _ = played(name)
    assert all(number < turn for number in posted(name))
    for number, update in posted(name).items():
        assert outcome(gmtools.export(book, turn=number)) == outcome(update)


@each_game
def test_undo_takes_back_a_resolve_of_today(name, played, tmp_path):
    book = Path(shutil.copy(played(name)[0], tmp_path))
    gmtools.undo(book)
    assert_same_game(book, BOOKS[name])


def test_a_landing_of_the_release_is_played_again_by_todays_rules_with_an_erratum(tmp_path):
    book = copy_of("ratio", tmp_path)
    undone = gmtools.undo(book)
    again = gmtools.resolve(book)
    assert again.turn == undone.turn and "Albania" in again.errata


@pytest.mark.parametrize("name", [name for name in BOOKS if name not in ("unplayed", "ratio")])
def test_a_resolve_of_the_release_is_undone_and_comes_out_the_same(name, tmp_path):
    book = copy_of(name, tmp_path)
    undone = gmtools.undo(book)
    again = gmtools.resolve(book, until=undone.stages[-1])
    assert again.turn == undone.turn and not again.errata
    assert_same_game(book, BOOKS[name])
    last = max(posted(name))
    assert outcome(gmtools.export(book, turn=last)) == outcome(posted(name)[last])


@each_game
def test_with_no_edit_the_workbook_gives_the_figures_that_its_last_turn_left(name, played):
    book, turn, update = played(name)
    assert update == gmtools.export(book, turn=turn)


def test_an_old_update_gives_the_defcon_that_the_gm_set_after_it():
    """The GM typed 4, 3 and 2 after turns 1, 2 and 3."""
    for turn, level in ((1, 4), (2, 3), (3, 2)):
        update = gmtools.export(BOOKS["iotcw"], turn=turn, format="text")
        assert f"stands at DEFCON {level}" in update and f"slides to DEFCON {level}" in update


def test_a_game_is_undone_to_its_start(tmp_path):
    book = copy_of("undone", tmp_path)
    assert [gmtools.undo(book).turn for _ in range(2)] == [2, 1]
    with pytest.raises(gmtools.InputError, match="nothing to undo"):
        gmtools.undo(book)


STATE = (
    *("Nations", "Territories", "Countries", "Provinces", "Fleets", "Forces", "Satisfaction"),
    *("Diplomacy", "Blocs", "Pending", "Rules"),
)


def assert_same_game(book, frozen):
    """In the columns that the release had. gmtools may have added rules and columns since."""
    old, new = sheets(frozen), sheets(book)
    for title in (title for title in STATE if title in old):
        width = max(column for row in old[title].values() for column in row)
        rows = {n: {c: v for c, v in row.items() if c <= width} for n, row in new[title].items()}
        rows = {n: row for n, row in rows.items() if row and (title != "Rules" or n in old[title])}
        assert rows == old[title], title


@pytest.mark.parametrize(("name", "nation"), [("combined", "Andes"), ("ratio", "Yugoslavia")])
@pytest.mark.parametrize("kind", ["update", "briefing"])
def test_a_gms_template_prints_the_same_facts(name, nation, kind):
    text = gmtools.export(
        BOOKS[name],
        turn=3,
        nation=nation if kind == "briefing" else None,
        template=HERE / f"templates/{kind}.j2",
        format="text",
        limit=0,
    )
    expected = (HERE / f"templates/{name}-{kind}.txt").read_text(encoding="utf-8")
    assert text.partition("THE FACTS\n")[2] == expected


@each_game
def test_a_gms_template_renders_every_game(name, played):
    book, turn, _ = played(name)
    text = gmtools.export(book, gm=True, template=HERE / "templates/update.j2")
    assert f", issue {turn}" in text and f"Dice commitment for turn {turn + 1}" in text
