"""The world's picture agrees with its tables."""

import numpy as np
import pytest
from PIL import Image

from gmtools.reports.map.atlas import stock_world
from tests.world.shipped import BORDERS, FOLDER, LANDS, ROWS, listed, read

NAMES = [None, *ROWS]
ANCHORS = {row["Territory"]: (int(row["X"]), int(row["Y"])) for row in read("anchors")}
REGIONS = {
    row["Region"]: [int(row[edge]) for edge in ("Left", "Top", "Right", "Bottom")]
    for row in read("regions")
}


@pytest.fixture(scope="module")
def labels():
    with Image.open(FOLDER / "labels.png") as image:
        return np.array(image)


@pytest.fixture(scope="module")
def touching(labels):
    """Pairs of territories by how many pixel edges they share."""
    edges = []
    for a, b in ((labels, np.roll(labels, 1, axis=1)), (labels[1:], labels[:-1])):
        edge = (a != b) & (a > 0) & (b > 0)
        edges.append(np.sort(np.c_[a[edge], b[edge]], axis=1))
    pairs, counts = np.unique(np.concatenate(edges), axis=0, return_counts=True)
    return {frozenset((NAMES[a], NAMES[b])): n for (a, b), n in zip(pairs, counts, strict=True)}


def test_every_territory_is_large_enough_to_see(labels):
    sizes = np.bincount(labels.ravel())
    assert len(sizes) == len(NAMES)
    assert sizes[1:].min() >= 50


def test_each_anchor_is_well_inside_its_territory(labels):
    assert list(ANCHORS) == list(ROWS)
    for name, (x, y) in ANCHORS.items():
        assert (labels[y - 1 : y + 2, x - 1 : x + 2] == NAMES.index(name)).all(), name


def test_lands_that_visibly_touch_are_neighbours(touching):
    seen = [pair for pair, length in touching.items() if pair <= LANDS and length > 6]
    assert [(a, b) for a, b in seen if b not in BORDERS[a]] == []


def test_neighbours_touch_in_the_picture_unless_the_border_is_finer_than_a_pixel(touching):
    borders = {frozenset((name, other)) for name in ROWS for other in BORDERS[name]}
    fine = ["Azerbaijan, Turkey", "Botswana, Zambia", "Gibraltar, Gulf of Cádiz"]
    assert borders - touching.keys() <= {frozenset(listed(pair)) for pair in fine}


def test_regions_lie_within_the_picture(labels):
    height, width = labels.shape
    for name, (left, top, right, bottom) in REGIONS.items():
        assert 0 <= left < right <= width, name
        assert 0 <= top < bottom <= height, name


@pytest.mark.parametrize(
    ("region", "lands"),
    [
        ("Europe", "Iceland, Portugal, Malta, Moscow, Finland"),
        ("Africa", "Senegal, Tunisia, Somalia, Cape Province, Madagascar"),
        ("Asia", "Turkey, Chukotka, Java"),
        ("North America", "Alaska, Newfoundland, Panama"),
        ("South America", "Venezuela, Peru, Falkland Islands"),
        ("Oceania", "Western Australia, Fiji, New Zealand"),
        ("Middle East", "Egypt, Iran, Aden"),
        ("Caribbean", "Cuba, Panama, Lesser Antilles"),
    ],
)
def test_regions_show_their_lands(region, lands):
    left, top, right, bottom = REGIONS[region]
    for x, y in (ANCHORS[land] for land in listed(lands)):
        assert left < x < right
        assert top < y < bottom


def test_the_runs_that_gmtools_loads_are_the_same_picture(labels):
    assert np.array_equal(stock_world([]).labels, labels)
