"""What a scene holds, and that each thing in it shows in the right place."""

import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from gmtools.core.events import GM_ONLY, Battle, Handover, Means, Side, Victor
from gmtools.core.records import FleetFigures, Snapshot
from gmtools.core.units import describe
from gmtools.reports.map import symbols
from gmtools.reports.map.atlas import Atlas, Place
from gmtools.reports.map.painter import Painter
from gmtools.reports.map.scene import FleetMark, scene_of
from gmtools.reports.map.symbols import ALARM

RED, BLUE = (255, 0, 0), (0, 0, 255)
STATE = Snapshot("A game", None, (), {"West": "Red"}, (), ())
COLUMNS = {"West": slice(0, 200), "Bay": slice(200, 400), "East": slice(400, 600)}


def scene(*events, **changes):
    return scene_of(replace(STATE, **changes), events, "Turn 1", {"Red": RED, "Blue": BLUE}, str)


def battle(place, **more):
    side = Side(nations=(), forces="", losses="")
    facts = {"attacker": side, "defender": side, "victor": Victor.DRAW}
    return Battle(rule="", story="", theatre="", place=place, **facts, **more)


def handover(old, new, **more):
    facts = {"territory": "West", "old_owner": old, "new_owner": new, "means": Means.CESSION}
    return Handover(rule="", story="", **facts, **more)


def painted(shown, names=False):
    """Three squares in a row, without the legend."""
    labels = np.repeat(np.arange(1, 4, dtype=np.uint16), 200)[None].repeat(200, axis=0)
    places = {
        n: Place(name, name == "Bay", (200 * n - 100, 100)) for n, name in enumerate(COLUMNS, 1)
    }
    atlas = Atlas(labels, places)
    data = Painter(atlas, atlas.whole, 600, names).png(shown)
    return np.asarray(Image.open(io.BytesIO(data)))[:200]


def holding(pixels, colour):
    near = np.abs(pixels.astype(int) - colour).max(axis=2) < 20
    return {name for name, part in COLUMNS.items() if near[:, part].sum() > 20}


def test_secrets_never_reach_a_scene():
    hidden = FleetFigures("Ghost", "Blue", "Bay", "2 Submarine", "")
    events = battle("Bay", audience=("Red",)), handover("Blue", "Red", audience=GM_ONLY)
    assert scene(*events, fleets=(hidden,)) == scene()


def test_a_fleet_is_a_block_in_its_zone_that_counts_only_known_ships():
    known = describe(["Frigate"] * 1200 + ["Type 42 Destroyer", "Cruiser", "Cruiser"])
    shown = scene(fleets=(FleetFigures("First", "Blue", "Bay", f"9 Submarines, {known}", known),))
    assert shown.fleets == {"Bay": [FleetMark("Blue", 1203)]}
    assert holding(painted(shown), BLUE) == {"Bay"}


def test_hundreds_of_fleets_stay_inside_their_zone():
    fleets = tuple(
        FleetFigures(str(n), "Blue", "Bay", "1 Frigate", "1 Frigate") for n in range(300)
    )
    assert holding(painted(scene(fleets=fleets)), BLUE) == {"Bay"}


@pytest.mark.parametrize("place", ["Bay", "East"])
def test_a_battle_is_marked_on_land_or_sea(place):
    assert holding(painted(scene(battle(place))), ALARM) == {place}


def test_land_that_changed_hands_has_stripes_of_its_first_owner():
    shown = scene(handover("Blue", ""), handover("", "Red"))
    assert holding(painted(shown), BLUE) == holding(painted(shown), RED) == {"West"}


def test_a_change_that_was_overruled_or_reversed_is_not_shown():
    assert scene(handover("", "Blue")).former == {}
    assert scene(handover("Red", "Blue"), handover("Blue", "Red")).former == {}


@pytest.mark.parametrize(
    "change", [{"wasteland": frozenset({"East"})}, {"capitals": {"Blue": "East"}}]
)
def test_wasteland_and_capitals_change_only_their_territory(change):
    differs = (painted(scene()) != painted(replace(scene(), **change))).any(axis=2)
    assert differs[:, 400:].sum() > 40 and not differs[:, :396].any()


def test_names_are_written_on_land_and_sea():
    differs = (painted(scene()) != painted(scene(), names=True)).any(axis=2)
    assert all(differs[:, part].sum() > 40 for part in COLUMNS.values())


def test_accents_and_cyrillic_are_drawn_with_no_system_font(monkeypatch):
    monkeypatch.setattr(symbols, "_SYSTEM_FONTS", ())
    assert all(map(symbols.can_write, ["Côte d’Ivoire", "Łódź", "Việt Nam", "СССР", "Ελλάς"]))
    assert symbols.text_image("Pará", 20).tobytes() != symbols.text_image("Para", 20).tobytes()
    assert not symbols.can_write("中国")
    assert symbols.measure("Peru 🦙", 20) == symbols.measure("Peru", 20)
