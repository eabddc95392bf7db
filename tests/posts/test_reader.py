"""One Order cell, as the GM might type or paste it."""

from functools import cache

import pytest

from gmtools.posts.orders.order_cell import OrderCellReader
from gmtools.posts.orders.vocabulary import Vocabulary
from gmtools.problems import Unreadable
from gmtools.workbook.gamebook import GameBook
from tests.posts.world import content, game


@cache
def reader(preset):
    return OrderCellReader(Vocabulary(game(preset)), ())


def read(text, preset="iotcw"):
    entry = reader(preset).read(text)
    return "!" * entry.secret + "; ".join(map(str, entry.commands))


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("**build 2 armies**", "build 2 armies"),
        ("[B]build[/B] <b>2</b> armies", "build 2 armies"),
        ("[*]2 IP - 2x Armies", "build 2 armies"),
        ("~~nuke Peru~~ nuke Iraq", "nuke Iraq"),
        ("[SPOILER=Secret]build a nuke[/SPOILER]", "!build 1 nuke"),
        ("[SECRET] build a nuke", "!build 1 nuke"),
        ("[b]Secret:[/b] build a nuke", "!build 1 nuke"),
        ("3IP -> Peru", "offer 3 IP to Peru"),
        ("offer ₪3 to Peru, spend ₪2 on armies", "offer 3 IP to Peru; spend 2 IP on armies"),
        ("+2 armies", "build 2 armies"),
        ("upgrade Cuba shipyard to lvl 2", "upgrade shipyard at Cuba to level 2"),
        ("upgrade Cuba to level 3", "upgrade shipyard at Cuba to level 3"),
        ("build a level 3 shipyard at Cuba", "upgrade shipyard at Cuba to level 3"),
        ("adopt Aegis destroyers", "adopt Aegis"),
        ("adopt Fighters for our air wings", "adopt Fighters"),
        ("buy the Fighters upgrade", "adopt Fighters"),
        ("build a frigate and add it to Red Fleet", "build 1 frigate for Red Fleet"),
        (
            "split 1 frigate from Red Fleet into B Fleet",
            "transfer 1 frigate from Red Fleet to B Fleet",
        ),
        (
            "move 1 frigate to B Fleet from Red Fleet",
            "transfer 1 frigate from Red Fleet to B Fleet",
        ),
        ("attack Peru with 3 armies via Red Fleet", "attack Peru with 3 armies"),
        ("invade Peru by sea with 3 armies", "attack Peru with 3 armies"),
        ("build 2 armies\nnuke Peru", "build 2 armies; nuke Peru"),
        ("We are moving Red Fleet to the Caribbean, please.", "move Red Fleet to Caribbean Sea"),
        ("We will NOT attack Chile.", "note"),
        ("note: <unclosed [s] markup", "note"),
    ],
)
def test_a_cell_is_read(text, reading):
    assert read(text) == reading


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("attack Peur with 2 armies", "Did you mean Peru?"),
        ("offer 2 IP to Irak", "Did you mean Iraq?"),
        ("build 2 forts", "This game has armies"),
        ("build armies", "how many"),
        ("move Red Fleet to Caribbean Sea via Cuba", "shortest way"),
        ("attack Red Fleet", "fight unasked"),
        ("airstrike Red Fleet with 2 air wings", "Name the zone"),
        ("close Panama to Brazil", "add a row there"),
        ("build 0 armies", "cannot be a count"),
        ("build 1,000,001 armies", "cannot be a count"),
        ("give 0 IP to Brazil", '"0" cannot be a sum. Use a whole number from 1'),
        ("attack Peru with 3 armies, or maybe not", "condition"),
        ("nuke Peru next turn", "when it is to happen"),
        ("[s]nuke Peru[/s]", "struck out"),
        ("[quote]nuke Peru", "not clear"),
        ("invaded Peru with 3 armies", "not an order"),
        ("The President addressed the crowd", "not an order"),
        ("...", "no order"),
        ("build 1 army, " * 40, "too long"),
    ],
)
def test_a_cell_is_asked_about(text, complaint):
    with pytest.raises(Unreadable, match=complaint):
        read(text)


def readings_with(rows, text):
    made = content()
    for sheet, row in rows.items():
        made.merge(sheet, [row])
    entry = OrderCellReader(Vocabulary(GameBook(made.in_memory()).game), ()).read(text)
    return list(map(str, entry.commands))


@pytest.mark.parametrize("name", ["[b]X[/b]", "a|b", "**x**", "~~x~~", "R&amp;D", "`x` y"])
def test_a_name_may_look_like_markup(name):
    rows = {
        "Nations": {"Nation": name, "Player": "ann"},
        "Territories": {"Territory": f"{name} Isle", "Owner": name},
    }
    text = f"[i]ally with {name.upper()}[/i]; nuke {name} Isle"
    assert readings_with(rows, text) == [f"ally with {name}", f"nuke {name} Isle"]


@pytest.mark.parametrize("verb", ["close", "open"])
def test_a_canal_order_may_list_nations(verb):
    rows = {
        "Territories": {"Territory": "Pacific", "Kind": "Sea"},
        "Canals": {"Canal": "Panama", "Territory": "Chile", "Seas": "Caribbean Sea, Pacific"},
    }
    assert readings_with(rows, f"{verb} Panama to Brazil, Plata and Republic of Cuba") == [
        f"{verb} Panama to {nation}" for nation in ("Brazil", "Plata", "Republic of Cuba")
    ]
