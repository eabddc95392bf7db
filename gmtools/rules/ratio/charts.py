"""MG-35, CW-42: how far a nation's ships have to sail."""

from gmtools.model.game import Game
from gmtools.rules.dice_combat.sea import canals, routes


def waters(game: Game, place: str) -> list[str]:
    """The zone itself, or those off a coast."""
    territory = game.territories[place]
    return [place] if territory.is_sea else game.coasts(territory)


def open_exits(game: Game, nation: str, zone: str) -> list[str]:
    return sorted(
        leg.zone
        for leg in routes.exits(game, zone)
        if not leg.canal or canals.is_open(game, game.canals[leg.canal], nation)
    )


class Chart:
    """One nation's distances, in zones. None is no open way."""

    def __init__(self, game: Game, nation: str) -> None:
        self._game, self._nation = game, nation
        self._from: dict[str, dict[str, int]] = {}

    def _reach(self, start: str) -> dict[str, int]:
        if start not in self._from:
            steps, queue = {start: 0}, [start]
            for zone in queue:
                for sea in open_exits(self._game, self._nation, zone):
                    if sea not in steps:
                        steps[sea] = steps[zone] + 1
                        queue.append(sea)
            self._from[start] = steps
        return self._from[start]

    def steps(self, start: str, goal: str, calling_at: str = "") -> int | None:
        """Any of the three may be a coast, which stands for the nearest of its zones."""
        game, lengths = self._game, []
        for stop in waters(game, calling_at or goal):
            reach = self._reach(stop)
            legs = [[reach[z] for z in waters(game, end) if z in reach] for end in (start, goal)]
            if all(legs):
                lengths.append(min(legs[0]) + min(legs[1]))
        return min(lengths, default=None)
