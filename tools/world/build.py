"""The whole build, and the files that it writes."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from gmtools.names import alphabetical
from gmtools.reports.map import atlas, outlines
from tools.world import projection
from tools.world.borders import Pairs, all_borders
from tools.world.centres import Position, positions
from tools.world.drawing import draw_land
from tools.world.inputs import items, place, table
from tools.world.shapes import land_shapes
from tools.world.waters import add_seas

Rows = Iterable[Sequence[object]]


def build(natural_earth: Path, folder: Path) -> None:
    owners = {row["Territory"]: row["Country"] for row in table("lands")}
    lands = alphabetical(owners)
    names = lands + alphabetical(row["Territory"] for row in table("seas"))
    numbers = {name: number for number, name in enumerate(names, start=1)}

    shapes = land_shapes(natural_earth)
    labels = add_seas(draw_land(shapes, numbers), numbers)
    borders = all_borders(shapes, labels, names)
    found = positions(labels, names)

    folder.mkdir(parents=True, exist_ok=True)
    Image.fromarray(labels.astype(np.uint16)).save(folder / "labels.png", optimize=True)
    atlas.save_runs(labels.astype(np.uint16), folder)
    (folder / outlines.STOCK).write_bytes(outlines.trace(labels.astype(np.uint16)) + b"\n")
    _write(
        folder / "Territories.csv",
        "Territory,Kind,Borders,Aliases,Latitude,Longitude",
        _territories(found, borders),
    )
    _write(folder / "Canals.csv", "Canal,Territory,Seas", ([*c.values()] for c in table("canals")))
    _write(folder / "owners-1954.csv", "Territory,Country", ((n, owners[n]) for n in lands))
    _write(folder / "anchors.csv", "Territory,X,Y", ((n, *found[n].anchor) for n in names))
    _write(folder / "regions.csv", "Region,Left,Top,Right,Bottom", _regions())


def _territories(found: dict[str, Position], borders: Pairs) -> Rows:
    aliases = {row["Territory"]: items(row["Aliases"]) for row in table("lands") + table("seas")}
    seas = {row["Territory"] for row in table("seas")}
    for name, position in found.items():
        yield (
            name,
            "Sea" if name in seas else "Land",
            ", ".join(other for other in found if frozenset((name, other)) in borders),
            ", ".join(aliases[name]),
            *(f"{degrees:z.2f}" for degrees in position.centre),
        )


def _regions() -> Rows:
    for region in table("regions"):
        corners = (place(region["North West"]), place(region["South East"]))
        yield (region["Region"], *projection.pixel(corners[0]), *projection.pixel(corners[1]))


def _write(path: Path, header: str, rows: Rows) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header.split(","), *rows])
