"""CW-32: armies that do not attack defend."""

import heapq
from collections import Counter
from collections.abc import Sequence

from gmtools.model.game import Nation
from gmtools.model.units import Arm
from gmtools.names import fold
from gmtools.rules.hostilities import Front
from gmtools.rules.state import Turn


def deploy(turn: Turn, fronts: Sequence[Front]) -> None:
    """Deal each nation's idle armies to its attacked land. All who march or defend are seen."""
    attacking: Counter[str] = Counter()
    attacked: dict[str, list[Front]] = {}
    for front in fronts:
        attacking.update({c.nation: c.armies for c in front.contingents.values()})
        if front.contingents and front.land.owner:
            attacked.setdefault(front.land.owner, []).append(front)
    for nation in turn.game.nations_in_play():
        idle = nation.forces[Arm.ARMY] - attacking[nation.name]
        if nation.name in attacked:
            _deal(nation, idle, attacked[nation.name])
            idle = 0
        nation.hidden[Arm.ARMY] = min(nation.hidden[Arm.ARMY], idle)


def _deal(nation: Nation, armies: int, fronts: Sequence[Front]) -> None:
    """One at a time to where they are most outnumbered; ties go to the capital, then by name."""
    needs = [
        (f.garrison - f.attackers, f.land.name != nation.capital, fold(f.land.name), index)
        for index, f in enumerate(fronts)
    ]
    heapq.heapify(needs)
    for _ in range(armies):
        lead, not_capital, name, index = needs[0]
        fronts[index].defenders += 1
        heapq.heapreplace(needs, (lead + 1, not_capital, name, index))
