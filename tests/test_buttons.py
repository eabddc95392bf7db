"""Each verb behind a button, pressed through xlwings on the model of Excel."""

from pathlib import Path

import openpyxl
import pytest

import gmtools
from gmtools import excel
from gmtools.actions import dice_checks
from tests.support.books import cells, records, sample_file, type_in
from tests.support.games import edited, game_file, report
from tests.support.live import LiveBook


@pytest.fixture(autouse=True)
def _show_faults(monkeypatch):
    monkeypatch.setenv("GMTOOLS_DEBUG", "1")


def press(live, verb):
    excel.press(verb)
    return report(live.cells()["Start"])


def beneath(start, header):
    """The cells under a header on Start."""
    top, column = next((r, c) for r in start for c, text in start[r].items() if text == header)
    return [start[row].get(column, "") for row in sorted(start) if row > top]


def test_read_inbox_makes_orders_and_start_says_who_is_missing(game_xlsx):
    gmtools.resolve(game_xlsx)
    assert beneath(cells(game_xlsx)["Start"], "Waiting For")[0] == "everyone"
    type_in(game_xlsx, "Inbox", [{"Nation": "Cuba", "Post": "- build 1 army"}])
    live = LiveBook(game_xlsx)
    excel.press("read_inbox")
    assert records(live.cells()["Orders"])[-1]["Nation"] == "Cuba"
    start = live.cells()["Start"]
    assert beneath(start, "Orders In")[0] == "1 of 4"
    assert beneath(start, "Waiting For")[0] == "Andes, Brazil and Plata"
    assert (
        dict(zip(beneath(start, "Nation"), beneath(start, "Orders"), strict=True))["Cuba"] == "sent"
    )


def test_preview_changes_only_its_sheet_and_start(game_xlsx):
    live = LiveBook(game_xlsx)
    before = live.cells()
    excel.press("preview")
    assert {s for s, rows in live.cells().items() if rows != before[s]} == {"Preview", "Start"}
    assert live.links("Start")["Preview"] == "'Preview'!A1"


@pytest.mark.slow
def test_resolve_undo_resolve_leaves_the_cells_that_the_terminal_does(game_xlsx):
    live = LiveBook(game_xlsx)
    nations = live.cells()["Nations"]
    excel.press("resolve_turn")
    gmtools.resolve(game_xlsx)
    once = live.cells()
    assert press(live, "undo")[0][1].startswith("Turn 5 is undone")
    gmtools.undo(game_xlsx)
    assert live.cells() == cells(game_xlsx) and live.cells()["Nations"] == nations
    excel.press("resolve_turn")
    assert live.cells() == once


@pytest.mark.parametrize(("answer", "turn"), [("no", 6), ("yes", 7)])
def test_an_empty_turn_takes_a_yes(game_xlsx, answer, turn):
    gmtools.resolve(game_xlsx)
    live = LiveBook(game_xlsx)
    live.answer = answer
    excel.press("resolve_turn")
    assert len(live.questions) == 1
    assert beneath(live.cells()["Start"], "Turn")[0] == turn


def to_cells(links):
    """Start also links to the top of each sheet."""
    return {text: place for text, place in links.items() if not place.endswith("!A1")}


def test_each_problem_links_to_its_cell_until_it_is_mended(game_xlsx):
    live = LiveBook(game_xlsx)
    spot = live.cell("Unit Types", "Cost", 3)
    live.vba(f'{spot}.Value = "dear"')
    excel.press("check")
    assert to_cells(live.links("Start")) == {"Unit Types!C3": "'Unit Types'!C3"}
    live.vba(f"{spot}.Value = 3")
    excel.press("check")
    assert set(to_cells(live.links("Start")).values()) == {"'Orders'!C7"}


def test_the_terminal_leaves_links_too(game_xlsx):
    def links():
        start = openpyxl.load_workbook(game_xlsx)["Start"]
        return {c.value: c.hyperlink.location for row in start for c in row if c.hyperlink}

    gmtools.resolve(game_xlsx)
    assert to_cells(links()) == {"Orders!C7": "'Orders'!C7"}
    gmtools.resolve(game_xlsx, allow_empty=True)
    assert "Orders!C7" not in links() and None not in links()


def test_odds_answers_each_row_and_names_the_bad_one(game_xlsx):
    with edited(game_xlsx) as book:
        for row in (
            ["2 armies", "1 army"],
            ["2 armies", "3 dragons"],
            ["Cruiser", "Destroyer"],
        ):
            book["Odds"].append(row)
    live = LiveBook(game_xlsx)
    headline, (place, message) = press(live, "odds")
    land, bad, sea = records(live.cells()["Odds"])
    assert land["Outcome"].startswith(("Attacker wins 73.7%", "Attacker wins 73.8%"))
    assert float(sea["Outcome"].split()[2].rstrip("%,")) == pytest.approx(67.3, abs=3)
    assert headline[1] == "Worked out 2 battles." and place.startswith("Odds!")
    assert "dragons" in message and bad["Details"] == message and not bad["Outcome"]


def test_in_a_ratio_game_the_odds_are_a_ratio(tmp_path):
    path = gmtools.new(tmp_path / "game.xlsx", preset="ratio", blank=True)
    with edited(path) as book:
        book["Odds"].append(["30 infantry", "5 infantry"])
    live = LiveBook(path)
    excel.press("odds")
    assert records(live.cells()["Odds"])[0]["Outcome"].startswith("Advance")


def test_a_workbook_with_no_odds_sheet_is_given_one(game_xlsx):
    with edited(game_xlsx) as book:
        del book["Odds"]
    live = LiveBook(game_xlsx)
    assert press(live, "odds")[1][0] == "Odds"
    assert "Attacker" in live.cells()["Odds"][1].values()


@pytest.mark.slow
def test_map_and_publish_write_beside_the_workbook_and_link_there(tmp_path):
    path = sample_file(tmp_path / "game.xlsx")
    gmtools.resolve(path)
    live = LiveBook(path)
    excel.press("map")
    assert ("Open the picture", "game-map.png") in report(live.cells()["Start"])
    assert Path(live.links("Start")["Open the picture"]).read_bytes().startswith(b"\x89PNG")
    excel.press("publish")
    folder = Path(live.links("Start")["Open the folder"])
    assert folder.parent.parent == tmp_path and any((folder / "private").iterdir())
    live.fullname = str(path.rename(tmp_path / "moved.xlsx"))
    excel.press("publish")
    assert Path(live.links("Start")["Open the folder"]).parent.name == "moved-published"


def test_the_posted_dice_are_verified_from_a_sheet(tmp_path):
    path = game_file(tmp_path / "game.xlsx")
    live = LiveBook(path)
    commitment = press(live, "luck")[1][1]
    assert commitment == dice_checks.commitment(path)
    assert "no dice appendix" in press(live, "verify")[1][1]
    gmtools.resolve(path)
    posted = [commitment, *gmtools.export(path, format="text").splitlines()]
    with edited(path) as book:
        for row, line in enumerate(posted, 2):
            book["Verify"].cell(row, 1, line).data_type = "s"
    headline, verdict = press(LiveBook(path), "verify")
    assert headline[1] == "The posted dice hold." and "fits its commitment" in verdict[1]


def test_a_button_of_another_version_is_named(game_xlsx):
    assert "gmtools doctor" in press(LiveBook(game_xlsx), "time_travel")[1][1]
