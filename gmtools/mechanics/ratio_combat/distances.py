"""MG-35, MG-44, CW-42: how far apart two places are, and how far a nation's ships have to sail."""

import math
from itertools import product

from gmtools.core import canals
from gmtools.core.game import Game, Territory

EARTH_RADIUS_KM = 6371
KM, MILE = 1.0, 1.609344


def between(one: Territory, other: Territory, unit: float = KM) -> int | None:
    """From centre to centre, to the nearest unit. None if either has no latitude and longitude."""
    if one.centre is None or other.centre is None:
        return None
    north, east, other_north, other_east = map(math.radians, (*one.centre, *other.centre))
    haversine = (
        math.sin((other_north - north) / 2) ** 2
        + math.cos(north) * math.cos(other_north) * math.sin((other_east - east) / 2) ** 2
    )
    return round(2 * EARTH_RADIUS_KM * math.asin(min(1, math.sqrt(haversine))) / unit)


def adjoin(one: Territory, other: Territory) -> bool:
    """The same place, or bordering ones, which are always in range."""
    return one.name == other.name or other.name in one.borders


def within(one: Territory, other: Territory, reach: float, unit: float) -> bool:
    length = between(one, other, unit)
    return adjoin(one, other) or (length is not None and length <= reach)


def waters(game: Game, place: str) -> list[str]:
    """The zone itself, or those off a coast."""
    territory = game.territories[place]
    return [place] if territory.is_sea else game.coasts(territory)


class Chart:
    """One nation's distances, in zones. None is no open way."""

    def __init__(self, game: Game, nation: str) -> None:
        self._game, self._nation = game, nation
        self._from: dict[str, dict[str, int]] = {}

    def _reach(self, start: str) -> dict[str, int]:
        if start not in self._from:
            self._from[start] = canals.steps_from(self._game, self._nation, start)
        return self._from[start]

    def closures(self, start: str, goal: str) -> str:
        """TN-04: says which closed canals make the way longer, if any do."""
        game = self._game
        if all(canals.is_open(game, canal, self._nation) for canal in game.canals.values()):
            return ""
        steps = self.steps(start, goal)
        for ends in product(waters(game, start), waters(game, goal)):
            way = canals.shortest(game, *ends, lambda canal: 0)
            if way is not None and (steps is None or len(way) < steps):
                return canals.in_the_way(game, self._nation, *ends)
        return ""

    def steps(self, start: str, goal: str, calling_at: str = "") -> int | None:
        """Any of the three may be a coast, which stands for the nearest of its zones."""
        game, lengths = self._game, []
        for stop in waters(game, calling_at or goal):
            reach = self._reach(stop)
            legs = [[reach[z] for z in waters(game, end) if z in reach] for end in (start, goal)]
            if all(legs):
                lengths.append(min(legs[0]) + min(legs[1]))
        return min(lengths, default=None)
