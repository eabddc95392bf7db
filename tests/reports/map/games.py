"""Invented games to draw."""

import csv
from collections import Counter

import numpy as np
from PIL import Image, ImageDraw

from gmtools.reports.map.atlas import FOLDER
from gmtools.workbook.new_book.content import from_preset


def world_rows(name):
    with (FOLDER / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def empty_world():
    content = from_preset("iotcw", blank=True)
    content.add_folder(FOLDER)
    content.settings.update({"Game": "An invented game", "Dice Secret": "for the map", "DEFCON": 2})
    return content


def crowded_world(nations=25):
    """The countries of 1954 that have the most territories, with no colours."""
    content, owners = empty_world(), world_rows("owners-1954.csv")
    largest = [name for name, _ in Counter(r["Country"] for r in owners).most_common(nations)]
    content.merge("Nations", [{"Nation": name, "Armies": 10} for name in largest])
    held = [row for row in owners if row["Country"] in largest]
    content.merge(
        "Territories", [{"Territory": r["Territory"], "Owner": r["Country"]} for r in held]
    )
    return content


POINTS = {
    "Arn": "50,50",
    "Bel": "150,50",
    "Cor": "50,150",
    "Dun": "150,150; 300,150",
    "Gulf": "250,50",
}
BORDERS = {
    "Arn": "Bel, Cor",
    "Bel": "Arn, Dun, Gulf",
    "Cor": "Arn, Dun",
    "Dun": "Bel, Cor, Gulf",
    "Gulf": "Bel, Dun",
}
"""Arn and Dun, like Bel and Cor, meet only at a corner."""
GULF = (150, 200, 250)


def own_picture(scale=1, line=2, ink="black"):
    """Four squares, Arn and Bel over Cor and Dun, and to their right a gulf with Dun's island."""
    image = Image.new("RGB", (400 * scale, 200 * scale), GULF)
    draw = ImageDraw.Draw(image)
    for x, y, fill in ((0, 0, "white"), (100, 0, "navy"), (0, 100, "red"), (100, 100, "yellow")):
        draw.rectangle([side * scale for side in (x, y, x + 100, y + 100)], fill)
    for ends in ((100, 0, 100, 200), (200, 0, 200, 200), (0, 100, 200, 100)):
        draw.line([end * scale for end in ends], ink, line)
    draw.ellipse([side * scale for side in (270, 125, 330, 175)], "green", ink, line)
    return image


def own_game(points=None):
    content = from_preset("iotcw", blank=True)
    content.settings.update({"Dice Secret": "for the map", "Map Image": "own.png"})
    content.merge("Nations", [{"Nation": "North", "Colour": "teal"}])
    content.merge("Nations", [{"Nation": "South", "Colour": "orange"}])
    owners = {"Bel": "North", "Dun": "South"}
    rows = [
        {"Territory": name, "Owner": owners.get(name), "Map Points": text}
        for name, text in (POINTS | (points or {})).items()
    ]
    content.merge("Territories", rows)
    content.merge("Territories", [{"Territory": "Gulf", "Kind": "Sea"}])
    return content


def painted_world():
    """The world as a GM might paint it, half size with smoothed black lines, and its game."""
    with Image.open(FOLDER / "labels.png") as image:
        labels = np.asarray(image)
    rows = world_rows("Territories.csv")
    fills = np.random.default_rng(1).integers(90, 256, (len(rows) + 1, 3), np.uint8)
    fills[[0, *(n for n, row in enumerate(rows, 1) if row["Kind"] == "Sea")]] = GULF
    pixels = fills[labels]
    lines = (labels != np.roll(labels, 1, 0)) | (labels != np.roll(labels, 1, 1))
    pixels[lines | np.roll(lines, -1, 0) | np.roll(lines, -1, 1)] = 0
    content = crowded_world()
    content.settings["Map Image"] = "own.png"
    for row, anchor in zip(content.tables["Territories"], world_rows("anchors.csv"), strict=True):
        row.update(
            {"Borders": None, "Map Points": f"{int(anchor['X']) // 2},{int(anchor['Y']) // 2}"}
        )
    return Image.fromarray(pixels).reduce(2), content
