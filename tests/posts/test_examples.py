"""Every example of an order that a player is shown can be read."""

import re
from functools import cache
from pathlib import Path

import pytest

from gmtools.core.systems import Switches, System
from gmtools.posts.pasted_text import Paste, PostParser
from gmtools.turn.systems import order_kinds
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.new_book.content import from_preset

PAGE = Path(__file__).parents[2] / "docs/players/orders.md"
PRESETS = ("iotcw", "combined", "mapgame", "ratio")
CAPITALS = {"Brazil": "Bahia", "Chile": "Atacama", "Poland": "Poland", "Andes": "Cuba"}
NEUTRALS = ("Peru", "Bolivia", "Panama", "Bavaria", "Bohemia", "Albania", "Sicily", "Suez")
SEAS = ("Caribbean Sea", "North Pacific", "North Sea", "Baltic Sea", "North Atlantic")


@cache
def desk(preset):
    content = from_preset(preset, blank=True)
    content.settings["Dice Secret"] = "examples"
    content.merge("Nations", [{"Nation": n, "Capital": c} for n, c in CAPITALS.items()])
    owners = {**{c: n for n, c in CAPITALS.items()}, **dict.fromkeys(NEUTRALS)}
    content.merge(
        "Territories",
        [{"Territory": t, "Owner": n, "Borders": ", ".join(SEAS)} for t, n in owners.items()]
        + [{"Territory": sea, "Kind": "Sea"} for sea in SEAS],
    )
    canals = ("Panama", "Suez")
    content.merge(
        "Canals", [{"Canal": c, "Territory": c, "Seas": ", ".join(SEAS[:2])} for c in canals]
    )
    if preset in PRESETS[:2]:
        fleets = ("Red Fleet", "Blue Fleet")
        content.merge("Fleets", [{"Fleet": f, "Nation": "Andes", "Zone": SEAS[0]} for f in fleets])
    content.merge("Votes", [{"Motion": "Test Ban"}])
    content.merge("Projects", [{"Project": "Aswan Dam"}])
    return PostParser(GameBook(content.in_memory()).game)


def rows(text, preset):
    (post,) = desk(preset).read([Paste(text, "Andes", trusted=True)])
    return post.items


def tables():
    """Each row of the page's tables, with the presets that its heading names."""
    for section in PAGE.read_text(encoding="utf-8").split("\n## "):
        presets = re.findall("`(.+?)`", section.partition("\n")[0]) or PRESETS
        for first, second in re.findall(r"^\| (`.+?`) \|(.*)\|$", section, re.MULTILINE):
            for text in re.findall("`(.+?)`", first):
                yield from ((text, p, second.strip(), "It reads as" in section) for p in presets)


@pytest.mark.parametrize(("text", "preset"), [row[:2] for row in tables() if not row[3]])
def test_an_order_on_the_page_is_one_order(text, preset):
    (row,) = rows(text, preset)
    assert (row.is_order, row.question) == (True, "")


@pytest.mark.parametrize(("text", "preset", "reading"), [row[:3] for row in tables() if row[3]])
def test_a_post_on_the_page_reads_as_it_says(text, preset, reading):
    shown = ("?" if r.question else "secret: " * r.secret + r.reading for r in rows(text, preset))
    assert "; ".join(shown) == reading


def help_sheet():
    kinds = (
        kind for s in (System.DICE, System.RATIO) for kind in order_kinds(Switches(frozenset({s})))
    )
    return dict.fromkeys(text for kind in kinds for text in kind.examples)


@pytest.mark.parametrize("text", list(help_sheet()))
def test_a_wording_on_the_help_sheet_is_read_in_a_post(text):
    def is_read(preset):
        found = rows(text, preset)
        return all(r.entry and not r.held and r.is_note == text.startswith("note") for r in found)

    assert any(map(is_read, PRESETS))
