"""Small resolved turns, and what each reader of one receives."""

import io
import re

import gmtools
from gmtools.actions.publish import publish
from tests.support.books import cells, small_game, type_in
from tests.support.games import busy_game

HOSTILE = (
    *("[b]x[/PLAIN]", "@everyone", "<script>", "{{x}}", "a|b", "../x"),
    *("**_`x`_**", "1960. =Sum", "-3 ''[[y]]'' ~~~~", "CON", "$x$ u/spez [/code] 中国"),
)


def resolved(given=None):
    """Turn 5 of `busy_game`."""
    book = busy_game(given).in_memory()
    gmtools.resolve(book)
    return book


def hostile_turn():
    """Each hostile name is a nation that builds, and the first attacks the second."""
    lands = [f"Isle {letter}" for letter in "ABCDEFGHIJK"]
    given = {
        "Settings": {"Game": "<i>[u]*Game*"},
        "Nations": [{"Nation": name, "Armies": 3, "Status": "Active"} for name in HOSTILE],
        "Territories": [
            {"Territory": land, "Owner": name, "Borders": "Isle A" * (land != "Isle A")}
            for land, name in zip(lands, HOSTILE, strict=True)
        ],
        "Diplomacy": [{"Nation": HOSTILE[0], "Other": HOSTILE[1], "Relation": "War"}],
        "Orders": [{"Nation": name, "Order": "build 1 army"} for name in HOSTILE[:4]],
        "News": [{"Headline": name, "Text": f"{name}\n    {name}"} for name in HOSTILE],
    }
    book = small_game(given).in_memory()
    type_in(book, "Orders", [{"Nation": HOSTILE[0], "Order": "attack Isle B with 1 army"}])
    gmtools.resolve(book)
    return book


def published(book, folder, **options):
    """Each file's bytes, by its name within the folder."""
    written = publish(book, folder, **options).files
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in written}


def words_in(name, data):
    """All the text of a published file."""
    if name.endswith(".xlsx"):
        return str(cells(io.BytesIO(data)))
    return "" if name.endswith(".png") else re.sub(r"base64,[\w+/=]+", "", data.decode())
