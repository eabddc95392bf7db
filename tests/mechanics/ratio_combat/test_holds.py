"""MG-33, against trying every way to load the ships."""

from functools import cache
from itertools import product

from gmtools.core.military import Domain, RatedUnit
from gmtools.mechanics.ratio_combat.cargo import left_over

SIZES = (2, 3, 6)
UNITS = [RatedUnit(f"Size {size}", Domain.GROUND, 1, places=size) for size in SIZES]


@cache
def fits(counts, ships, room):
    if not ships:
        return not any(counts)
    return any(
        fits(tuple(count - n for count, n in zip(counts, load, strict=True)), ships - 1, room)
        for load in product(*(range(count + 1) for count in counts))
        if sum(n * size for n, size in zip(load, SIZES, strict=True)) <= room
    )


def test_the_1954_units_fit_whenever_any_loading_would():
    for room, ships, counts in product((10, 20), (1, 2, 3), product(range(7), repeat=3)):
        ship = RatedUnit("Ship", Domain.SEA, 1, carries=room)
        left = left_over(dict(zip(UNITS, counts, strict=True)), {ship: ships})
        assert (not left) is fits(counts, ships, room), (room, ships, counts)
