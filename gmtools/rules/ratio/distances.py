"""MG-44: how far apart two places are."""

import math

from gmtools.model.game import Territory

EARTH_RADIUS_KM = 6371
KM_IN_A_MILE = 1.609344


def km(one: Territory, other: Territory) -> int | None:
    """Between their centres, to the nearest kilometre; None if either has no centre."""
    length = _great_circle(one, other)
    return None if length is None else round(length)


def miles(one: Territory, other: Territory) -> int | None:
    length = _great_circle(one, other)
    return None if length is None else round(length / KM_IN_A_MILE)


def _great_circle(one: Territory, other: Territory) -> float | None:
    if one.centre is None or other.centre is None:
        return None
    north, east, other_north, other_east = map(math.radians, (*one.centre, *other.centre))
    haversine = (
        math.sin((other_north - north) / 2) ** 2
        + math.cos(north) * math.cos(other_north) * math.sin((other_east - east) / 2) ** 2
    )
    return 2 * EARTH_RADIUS_KM * math.asin(min(1, math.sqrt(haversine)))


def adjoin(one: Territory, other: Territory) -> bool:
    """The same place, or bordering ones, which are always in range."""
    return one.name == other.name or other.name in one.borders


def within_km(one: Territory, other: Territory, reach: float) -> bool:
    length = km(one, other)
    return adjoin(one, other) or (length is not None and length <= reach)


def within_miles(one: Territory, other: Territory, reach: float) -> bool:
    length = miles(one, other)
    return adjoin(one, other) or (length is not None and length <= reach)
