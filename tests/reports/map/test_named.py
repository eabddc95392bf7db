"""The named map, and each nation's close-up."""

import io

import numpy as np
import pytest
from PIL import Image

import gmtools
from gmtools.actions.new_game import create
from gmtools.actions.turn_reports import TurnReports
from gmtools.reports.map.rasters import enlarge
from tests.reports.map.games import BORDERS, empty_world, own_game, own_picture
from tests.reports.turns import published
from tests.support.books import type_in

RED, BLUE, GREEN = (200, 30, 30), (30, 60, 200), (20, 140, 60)
HELD = {
    "Andes": (RED, ["Chile", "Bolivia"]),
    "Plata": (BLUE, ["Buenos Aires"]),
    "Benelux": (GREEN, ["Belgium", "Java"]),
}


def world(nations, orders=()):
    content = empty_world()
    for name in nations:
        colour, lands = HELD[name]
        row = {"Nation": name, "Colour": f"rgb{colour}", "Capital": lands[0], "Status": "Active"}
        content.merge("Nations", [row])
        content.merge("Territories", [{"Territory": land, "Owner": name} for land in lands])
    content.settings["Turn"] = 5
    type_in(book := content.in_memory(), "Orders", orders)
    gmtools.resolve(book, allow_empty=True)
    return book


def named_map(book):
    return TurnReports(book, None, None, None).maps.for_players.named


def pixels(png, colour):
    """How many have about this colour."""
    found = np.asarray(Image.open(io.BytesIO(png)).convert("RGB")).astype(int)
    return int((np.abs(found - colour).max(axis=2) < 10).sum())


@pytest.fixture(scope="module")
def south():
    return named_map(world(["Andes", "Plata"]))


def test_the_named_map_is_framed_on_the_nations_and_names_them_and_their_neighbours(south):
    (pane,) = south.panes
    wanted = {"Chile", "Bolivia", "Buenos Aires", "Peru", "Paraguay", "Uruguay", "Argentine Sea"}
    assert wanted <= pane.written.keys()
    assert not {"England", "Egypt", "Texas"} & pane.shown
    assert min(pixels(south.png, colour) for colour in (RED, BLUE)) > 10_000


@pytest.mark.slow
def test_a_close_up_is_of_the_homeland_and_names_even_its_smallest_neighbour():
    named = named_map(world(HELD))
    png = named.close_up("Benelux")
    assert Image.open(io.BytesIO(png)).size < (900, 900)
    assert pixels(png, GREEN) > 1000
    assert pixels(png, RED) == 0
    assert any({"Belgium", "Luxembourg"} <= pane.written.keys() for pane in named.panes)
    assert named.close_up("Atlantis") is None


def test_a_secret_fleet_changes_no_byte_of_any_map(south):
    order = {"Nation": "Andes", "Order": "build 1 frigate at Chile", "Secret": "yes"}
    secretive = named_map(world(["Andes", "Plata"], [order]))
    assert secretive.png == south.png
    assert secretive.close_up("Plata") == south.close_up("Plata")
    in_the_open = named_map(world(["Andes", "Plata"], [order | {"Secret": ""}]))
    assert in_the_open.png != south.png


def test_a_gms_own_map_is_named_too_before_the_first_turn_and_after(tmp_path):
    content = own_game()
    content.merge("Territories", [{"Territory": n, "Borders": b} for n, b in BORDERS.items()])
    content.settings["Power Draw"] = "no"
    own_picture().save(tmp_path / "own.png")
    book = create(tmp_path / "own.xlsx", content)
    opening = published(book, tmp_path / "opening")
    gmtools.resolve(book, allow_empty=True)
    files = published(book, tmp_path / "turn")
    assert {"public/map-free-land.png", "private/North.png"} <= set(opening)
    assert {"public/map-named.png", "private/North.png", "private/South.png"} <= set(files)
    assert set(named_map(book).panes[0].written) == set(BORDERS)


def test_enlarging_rounds_a_corner_and_keeps_a_straight_border_and_an_islet():
    labels = np.ones((20, 20), np.uint16)
    labels[10:, 10:], labels[3, 3] = 2, 3
    large = enlarge(labels, 4)
    assert (large[40, 40], large[44, 44]) == (1, 2)
    assert (large[39, 60], large[40, 60], large[60, 39], large[60, 40]) == (1, 2, 1, 2)
    assert (large[12:16, 12:16] == 3).all()
