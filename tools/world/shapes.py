"""Natural Earth's provinces, regrouped into the outlines of our land territories."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import shapefile
import shapely
from shapely.geometry import shape
from shapely.geometry.base import BaseGeometry

from tools.world.inputs import BuildError, items, places, table

PROVINCES = Path("cultural", "ne_10m_admin_1_states_provinces_lakes.shp")
_OMITTED = ""
_TOUCHING = 1e-4
_SHORTEST_BORDER = 0.008
"""In degrees, about 900 m. Lands that meet at a point, or nearly so, are no neighbours."""


class Province(NamedTuple):
    country: str
    names: tuple[str, ...]
    """Its own name, its region's and its part of the country's: the narrowest first."""
    outline: BaseGeometry


def land_shapes(natural_earth: Path) -> dict[str, BaseGeometry]:
    provinces = _provinces(natural_earth / PROVINCES)
    claims = _claims()
    known = {(p.country, name) for p in provinces for name in (*p.names, None)}
    if unknown := [claim for claim in claims if claim not in known]:
        raise BuildError(f"Natural Earth has no {unknown}.")
    parts = defaultdict(list)
    for province in provinces:
        parts[_claimant(province, claims)].append(province.outline)
    del parts[_OMITTED]
    shapes = {name: shapely.union_all(outlines) for name, outlines in parts.items()}
    for cut in table("cuts"):
        _cut(shapes, cut["From"], cut["To"], cut["Outline"])
    return shapes


def land_borders(shapes: dict[str, BaseGeometry]) -> set[frozenset[str]]:
    """The pairs whose outlines share a line. Pixels would also join lands across a strait."""
    names = list(shapes)
    pieces, owners = shapely.get_parts(list(shapes.values()), return_index=True)
    lengths: dict[frozenset[str], float] = defaultdict(float)
    near = shapely.STRtree(pieces).query(pieces, "dwithin", _TOUCHING)
    for a, b in near.T:
        if owners[a] < owners[b]:
            pair = frozenset((names[owners[a]], names[owners[b]]))
            lengths[pair] += pieces[a].boundary.intersection(pieces[b].boundary).length
    return {pair for pair, length in lengths.items() if length >= _SHORTEST_BORDER}


def _provinces(path: Path) -> list[Province]:
    if not path.is_file():
        raise BuildError(f"No file {path}. Give the folder that holds Natural Earth's cultural/.")
    with shapefile.Reader(str(path)) as reader:
        return [
            Province(
                entry.record["adm0_a3"],
                tuple(entry.record[field] for field in ("name", "region", "geonunit")),
                shapely.make_valid(shape(entry.shape), method="structure"),
            )
            for entry in reader.iterShapeRecords(fields=["adm0_a3", "name", "region", "geonunit"])
        ]


def _claims() -> dict[tuple[str, str | None], str]:
    """Territories by country and province. No province stands for the rest of the country."""
    claims: dict[tuple[str, str | None], str] = {}
    for row in table("lands") + table("omitted"):
        for part in items(row["Made of"], "+"):
            country, _, provinces = part.partition(":")
            for province in items(provinces, "|") if provinces else (None,):
                if (country, province) in claims:
                    raise BuildError(f"{country} {province or ''} is listed twice.")
                claims[country, province] = row.get("Territory", _OMITTED)
    return claims


def _claimant(province: Province, claims: dict[tuple[str, str | None], str]) -> str:
    for name in (*province.names, None):
        if (province.country, name) in claims:
            return claims[province.country, name]
    raise BuildError(f"{province.country}:{province.names[0]} is in no territory.")


def _cut(shapes: dict[str, BaseGeometry], source: str, target: str, outline: str) -> None:
    knife = shapely.Polygon([(p.longitude, p.latitude) for p in places(outline)])
    piece = shapes[source].intersection(knife)
    shapes[source] = shapes[source].difference(knife)
    shapes[target] = shapes[target].union(piece) if target in shapes else piece
