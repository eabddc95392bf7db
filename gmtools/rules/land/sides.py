"""CW-34: who fights beside whom, who goes first, and who bears the losses."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from gmtools.rules.land.fronts import Contingent, Front
from gmtools.rules.state import Turn

Allies = list[Contingent]
"""One side, its largest contingent first."""


def line_up(turn: Turn, front: Front) -> list[Allies]:
    """The sides that attack a territory, in drawn order."""
    diplomacy, place = turn.game.diplomacy, front.land.name

    def leader_suits(side: Allies, nation: str) -> bool:
        enemies = any(diplomacy.at_war(member.nation, nation) for member in side)
        return diplomacy.allied(side[0].nation, nation) and not enemies

    sides: list[Allies] = []
    for contingent in _largest_first(turn, front):
        if side := next((side for side in sides if leader_suits(side, contingent.nation)), None):
            side.append(contingent)
        else:
            sides.append([contingent])
    by_leader = {side[0].nation: side for side in sides}
    return [by_leader[leader] for leader in turn.dice.drawn_order(by_leader, "attack", place)]


def _largest_first(turn: Turn, front: Front) -> list[Contingent]:
    """Ties are drawn only among those who have an ally here: for the rest they do not matter."""
    diplomacy, contingents = turn.game.diplomacy, front.contingents
    ranked: list[str] = []
    by_size = sorted(contingents, key=lambda nation: (-contingents[nation].armies, nation))
    for _, group in groupby(by_size, key=lambda nation: contingents[nation].armies):
        tied = list(group)
        allies = [n for n in tied if any(diplomacy.allied(n, other) for other in contingents)]
        ranked += turn.dice.drawn_order(allies, "lead", front.land.name)
        ranked += [nation for nation in tied if nation not in allies]
    return [contingents[nation] for nation in ranked]


def share_losses(side: Sequence[Contingent], losses: int) -> Counter[str]:
    """Allies lose armies by turns, the largest first, for as long as each has any."""
    lost: Counter[str] = Counter()
    while losses:
        standing = [c for c in side if lost[c.nation] < c.armies][:losses]
        laps = min(losses // len(standing), *(c.armies - lost[c.nation] for c in standing))
        for contingent in standing:
            lost[contingent.nation] += laps
        losses -= laps * len(standing)
    return lost
