"""CW-41: the shortest open way from one sea zone to another."""

import heapq
from collections.abc import Callable, Iterator
from typing import NamedTuple

from gmtools.model.fleets import Canal
from gmtools.model.game import Game


class Leg(NamedTuple):
    zone: str
    canal: str = ""


def exits(game: Game, zone: str) -> Iterator[Leg]:
    """A canal is the only way between its seas, even if they also name each other as borders."""
    through = {
        sea: c.name for c in game.canals.values() if zone in c.seas for sea in c.seas if sea != zone
    }
    yield from (Leg(sea) for sea in game.coasts(game.territories[zone]) if sea not in through)
    yield from (Leg(sea, canal) for sea, canal in through.items())


def shortest(
    game: Game, start: str, goal: str, price: Callable[[Canal], int | None]
) -> list[Leg] | None:
    """Of routes equally short, the cheapest, then the first by name. A price of None is closed."""
    queue: list[tuple[int, int, tuple[Leg, ...]]] = [(0, 0, ())]
    reached = set()
    while queue:
        length, cost, legs = heapq.heappop(queue)
        zone = legs[-1].zone if legs else start
        if zone == goal:
            return list(legs)
        if zone not in reached:
            reached.add(zone)
            for leg in exits(game, zone):
                toll = price(game.canals[leg.canal]) if leg.canal else 0
                if toll is not None and leg.zone not in reached:
                    heapq.heappush(queue, (length + 1, cost + toll, (*legs, leg)))
    return None
