"""The map on the public page, in Chromium."""

import io
import math

import pytest
from PIL import Image

import gmtools
from gmtools.actions.new_game import create
from tests.reports import own_games
from tests.reports.map.games import BORDERS, GULF, empty_world, own_game, own_picture
from tests.reports.web.browsing import (
    PHONE,
    facts,
    find,
    fits,
    press_on,
    saved,
    spot,
)
from tests.support.campaigns import play

TEAL, ORANGE = (0, 128, 128), (255, 165, 0)


def three_turns(andes="Andes", plata="Plata"):
    """Andes takes Bolivia in turn 1 and Paraguay from Plata in turn 3, each by a ruling."""
    content = empty_world()
    content.settings["Use Satisfaction"] = "yes"
    nations = (andes, "teal", "Peru", 9), (plata, "orange", "Uruguay", 2)
    headers = "Nation", "Colour", "Capital", "Armies"
    content.merge("Nations", [dict(zip(headers, nation, strict=True)) for nation in nations])
    owners = {"Peru": andes, "Uruguay": plata, "Paraguay": plata}
    content.merge("Territories", [{"Territory": t, "Owner": n} for t, n in owners.items()])
    book = content.in_memory()
    won = {"Ruling": "succeed"}
    own_games.play(book, (andes, "attack Bolivia with 5 armies", won))
    own_games.play(book, (plata, "build 1 army", {"Secret": "yes"}))
    war = (andes, f"declare war on {plata}", {"Ruling": "allow"})
    return own_games.play(book, war, (andes, "attack Paraguay with 3 armies", won))


@pytest.fixture(scope="module")
def war(tmp_path_factory):
    return saved(three_turns(), tmp_path_factory.mktemp("map"))


def colour_at(page, name):
    """As the eye sees it, with the names out of the way."""
    x, y = spot(page, name)
    clip = {"x": x, "y": y, "width": 1, "height": 1}
    picture = page.screenshot(clip=clip, style=".leaflet-marker-pane { display: none }")
    return Image.open(io.BytesIO(picture)).convert("RGB").getpixel((0, 0))


def test_a_tap_on_a_place_tells_its_owner_borders_and_history(visit, war):
    page = visit(war, PHONE)
    panel = press_on(page, "Bolivia")
    assert panel.locator("h3").inner_text() == "Bolivia"
    assert "Held by Andes" in panel.inner_text()
    assert {"Paraguay", "Peru"} <= set(facts(panel)["Borders"].split(", "))
    assert facts(panel)["At war with"] == "Plata"
    assert "Turn 1. To Andes." in panel.locator("li").all_inner_texts()[-1]
    panel.get_by_role("button", name="Paraguay").click()
    assert "Turn 3. To Andes, from Plata." in panel.inner_text()
    assert fits(page)


def test_the_slider_shows_each_turn_as_it_was(visit, war):
    page = visit(war)
    panel = find(page, "paraguay")
    page.get_by_role("slider", name="Turn").press("ArrowLeft")
    assert page.locator(".turns output").inner_text().startswith("Turn 2")
    assert colour_at(page, "Paraguay") == ORANGE
    assert "Held by Plata" in panel.inner_text()
    assert "Turn 3" not in panel.inner_text()
    assert facts(panel)["Armies"] == "2"  # The third was built in secret.
    assert page.locator(".arrow").count() == 0
    page.get_by_role("button", name="The turn before").click()
    assert page.locator(".arrow").count() == 1


@pytest.mark.slow
def test_an_arrow_runs_from_the_attacker_and_leads_to_the_battle(visit, war):
    page = visit(war)
    start, end = spot(page, "Bolivia"), spot(page, "Paraguay")
    ends = page.locator(".arrow").evaluate(
        """arrow => [0, 0.5, 1].map(part => arrow.getPointAtLength(part * arrow.getTotalLength()))
        .map(point => point.matrixTransform(arrow.getScreenCTM())).map(({x, y}) => [x, y])"""
    )
    assert math.dist(start, ends[0]) < math.dist(start, ends[2]) > math.dist(end, ends[2])
    page.mouse.click(*ends[1])
    page.locator(".panel").get_by_role("button", name="How it was fought").click()
    assert page.locator(":focus").inner_text().startswith("Paraguay:")


@pytest.mark.slow
def test_it_works_by_keyboard_alone(visit, war):
    page = visit(war)
    page.get_by_role("searchbox").focus()
    page.keyboard.type("south yem")  # An alias.
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    assert page.locator(":focus").inner_text() == "Aden"
    find(page, "Peru")
    page.get_by_role("button", name="Close the details").press("Enter")
    apart = spot(page, "Bolivia")[0] - spot(page, "Peru")[0]
    page.locator(".frame").press("Equal")
    assert spot(page, "Bolivia")[0] - spot(page, "Peru")[0] == pytest.approx(2 * apart, abs=3)
    page.keyboard.press("Enter")
    assert page.locator(".panel h3").inner_text() == "Peru"
    before = spot(page, "Peru")[0]
    page.keyboard.press("ArrowRight")
    page.wait_for_function("!explorer.drawing.map._panAnim?._inProgress")
    assert spot(page, "Peru")[0] < before


@pytest.mark.slow
def test_each_layer_is_told_in_words_as_well_as_in_colour(visit, war):
    page = visit(war)
    find(page, "Peru")
    layers = page.get_by_label("Show", exact=False).and_(page.locator("select"))
    assert layers.locator("option").all_inner_texts() == ["Nations", "Wars", "Unrest"]
    assert colour_at(page, "Peru") == TEAL
    for layer, words in (("Nations", "Andes"), ("Wars", "At war"), ("Unrest", "Calm")):
        layers.select_option(label=layer)
        assert page.locator(".name", has_text="Peru").first.inner_text() == f"★ Peru\n{words}"
    assert colour_at(page, "Peru") != TEAL
    assert "Calm" in page.locator(".key").inner_text()


@pytest.mark.slow
def test_only_the_gm_has_layers_of_hidden_stats(visit, tmp_path):
    book = own_games.game({"Territories": [{"Territory": "Peru", "Oil": 7}]})
    own_games.play(book, ("Andes", "stir up Peru"))
    public, gm = visit(saved(book, tmp_path)), visit(saved(book, tmp_path, "gm", gm=True))
    assert "Oil (hidden)" in gm.locator(".tools option").all_inner_texts()
    assert not any("Oil" in title for title in public.locator(".tools option").all_inner_texts())
    assert facts(find(gm, "Peru"))["Oil"] == "7"
    assert "Oil" not in facts(find(public, "Peru"))
    public.locator(".tools select").select_option(label="Unrest")
    assert public.locator(".name", has_text="Peru").first.inner_text().endswith("Peru\n3")


@pytest.mark.slow
def test_it_works_on_the_gms_own_picture(visit, tmp_path):
    own_picture().save(tmp_path / "own.png")
    content = own_game()
    content.merge("Territories", [{"Territory": t, "Borders": b} for t, b in BORDERS.items()])
    create(book := tmp_path / "game.xlsx", content)
    play(book, ("North", "pass"))
    page = visit(saved(book, tmp_path))
    page.get_by_role("button", name="Show the whole map").click()
    page.wait_for_function("document.querySelector('.frame img').complete")
    assert [colour_at(page, name) for name in ("Bel", "Dun")] == [TEAL, ORANGE]
    assert colour_at(page, "Gulf") == pytest.approx(GULF, abs=4)
    assert facts(press_on(page, "Cor"))["Borders"] == "Arn, Dun"


@pytest.mark.slow
def test_hostile_names_are_only_text_on_the_map(visit, tmp_path):
    name = "</script><img src=x>"
    page = visit(saved(three_turns(name), tmp_path))
    page.mouse.move(*spot(page, "Peru"))
    assert name in page.locator(".leaflet-tooltip").inner_text()
    assert find(page, "</scr").locator("h3").inner_text() == name
    assert page.locator("#explorer img").count() == 0


@pytest.mark.slow
def test_the_dice_of_a_page_verify_though_its_map_tells_of_earlier_battles(war):
    assert gmtools.verify(war).ok
