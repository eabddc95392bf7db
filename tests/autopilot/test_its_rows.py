"""AP-02, AP-03: the autopilot's rows on Orders, through preview, resolve, undo and correction."""

import pytest
from typer.testing import CliRunner

import gmtools
from gmtools import excel
from gmtools.actions.new_game import create
from gmtools.cli import app
from gmtools.workbook.new_book.content import from_preset
from tests.support.books import cells, records, small_game, table, type_in
from tests.support.campaigns import game_cells, play, refusal, retype, value
from tests.support.games import order_rows
from tests.support.live import LiveBook
from tests.support.players.sheets import copy_of

BUILD = "build 7 armies"
"""Andes' answer to Brazil's 10."""


def content(autopilot="yes"):
    """Andes is defensive, Plata expands, and the others have players."""
    nations = [
        {"Nation": "Brazil", "Player": "Bo", "Armies": 10},
        {"Nation": "Cuba", "Player": "Cy"},
        {"Nation": "Plata", "Stance": "expansionist", "Armies": 6},
    ]
    given = {"Nations": nations, "IP": [{"Nation": "Andes", "Bonus": 5}]}
    return small_game(given | {"Settings": {"Autopilot": autopilot}, "Rules": {"Arms budget": 100}})


@pytest.fixture
def book():
    return content().in_memory()


def its_orders(book):
    rows = table(book, "Orders")
    return [(r["Turn"], r["Nation"], r["Order"]) for r in rows if r["Autopilot"]]


@pytest.mark.parametrize(
    ("preset", "blank", "is_on"),
    [("mapgame", False, True), ("ratio", False, True), ("mapgame", True, False)],
)
def test_it_is_on_in_new_games_of_1954(preset, blank, is_on):
    """AP-01."""
    assert (from_preset(preset, blank=blank).settings.get("Autopilot") == "yes") == is_on


def test_a_row_for_a_later_turn_does_not_renumber_its_rows(book):
    type_in(book, "Orders", order_rows([("Cuba", "pass")]))
    plain = copy_of(book)
    type_in(book, "Orders", [{"Turn": 6, "Nation": "Cuba", "Order": "pass"}])
    numbers = []
    for each in (plain, book):
        gmtools.resolve(each)
        numbers.append([row["Priority"] for row in table(each, "Orders") if row["Autopilot"]])
    assert numbers[0] == numbers[1] and numbers[0][0] == 2


def test_preview_resolve_stages_and_a_redo_agree(book):
    type_in(book, "Orders", order_rows([("Cuba", "pass")]))
    before, staged = game_cells(book), copy_of(book)
    previewed = str(gmtools.preview(book, sheet=False))
    assert BUILD in previewed and "Against Brazil" in previewed and game_cells(book) == before
    gmtools.resolve(book)
    after = game_cells(book)
    assert (5, "Andes", BUILD) in its_orders(book)
    for stage in ("economy", "battles", "expansion"):
        gmtools.resolve(staged, until=stage)
    assert table(staged, "Orders") == table(book, "Orders")
    assert table(staged, "Nations") == table(book, "Nations")
    gmtools.undo(book)
    assert not its_orders(book) and game_cells(book)["Nations"] == before["Nations"]
    gmtools.resolve(book)
    assert game_cells(book) == after


def test_mending_a_players_order_changes_none_of_its_own(book):
    play(book, ("Brazil", "build 1 army"))
    given = its_orders(book)
    retype(book, "Orders", "Brazil", Order="declare war on Plata")
    gmtools.correct(book)
    assert its_orders(book) == given and table(book, "Diplomacy")


def test_its_orders_can_be_laid_out_and_ruled_on(book):
    planned = gmtools.plan_autopilot(book)
    assert (BUILD, "Against Brazil") in [(each.order, each.reason) for each in planned.orders]
    assert gmtools.plan_autopilot(book).orders == planned.orders
    assert "no orders" in str(refusal(book)), "TN-11"
    retype(book, "Orders", BUILD, Ruling="skip")
    play(book)
    assert len(its_orders(book)) == len(planned.orders)
    assert not value(book, "Nations", "Andes", "Armies")
    gmtools.undo(book)
    assert its_orders(book) == [(5, each.nation, each.order) for each in planned.orders]
    gmtools.resolve(book)
    assert not value(book, "Nations", "Andes", "Armies")


def test_a_ruling_after_the_resolve_is_a_correction(book):
    play(book)
    play(book)
    armies = value(book, "Nations", "Andes", "Armies")
    row = next(r for r in book.sheets["Orders"].values() if BUILD in r.values())
    row[next(c for c, name in book.sheets["Orders"][1].items() if name == "Ruling")] = "skip"
    assert gmtools.correct(book)
    assert value(book, "Nations", "Andes", "Armies") < armies


def test_a_row_that_the_gm_rewrites_is_the_gms(book):
    gmtools.plan_autopilot(book)
    retype(book, "Orders", BUILD, Order="build 1 army")
    play(book)
    assert value(book, "Nations", "Andes", "Armies") == 1


def test_a_row_that_it_no_longer_wants_is_skipped(book):
    gmtools.plan_autopilot(book)
    type_in(book, "Nations", [{"Nation": "Andes", "Player": "Ana"}])
    play(book)
    (row,) = (row for row in table(book, "Orders") if row["Nation"] == "Andes")
    assert row["Status"] == "skipped" and "no longer" in row["Result"]


def test_it_can_be_switched_on_in_a_game_under_way():
    book = content("no").in_memory()
    assert "Set Autopilot to yes" in str(refusal(book, gmtools.plan_autopilot))
    play(book)
    type_in(book, "Settings", {"Autopilot": "yes"})
    play(book)
    assert (6, "Andes", "build 3 armies") in its_orders(book), "half of its 7 IP"
    assert "Arms budget" in str(table(book, "Rules"))
    gmtools.undo(book)
    assert not its_orders(book)


def test_a_stance_that_is_none_of_the_four_is_a_problem(book):
    type_in(book, "Nations", [{"Nation": "Andes", "Stance": "furious"}])
    assert "defensive" in str(refusal(book, gmtools.check))


def test_an_allys_war_is_at_the_top_of_the_briefing(book):
    """AP-06."""
    type_in(book, "Diplomacy", [{"Nation": "Cuba", "Other": "Andes", "Relation": "Alliance"}])
    play(book, ("Brazil", "declare war on Andes"))
    briefing = gmtools.export(book, nation="Cuba", format="text")
    assert "Brazil" in briefing[:400] and "an ally is attacked" in briefing[:400].lower()


@pytest.mark.slow
def test_the_terminal_and_the_button_lay_out_the_same_rows(tmp_path):
    path = create(tmp_path / "game.xlsx", content())
    live = LiveBook(path)
    excel.press("autopilot")
    result = CliRunner().invoke(app, ["autopilot", str(path)])
    assert f"Andes: {BUILD} (Against Brazil)" in result.output
    assert records(live.cells()["Orders"]) == table(path, "Orders")
    excel.press("resolve_turn")  # TN-11 asks, and the answer is no.
    assert live.cells()["Nations"] == cells(path)["Nations"]
