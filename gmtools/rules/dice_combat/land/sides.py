"""CW-34: who fights beside whom, who goes first, and who bears the losses."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from gmtools.model.commands.war import Attack
from gmtools.model.orders import Order, Ruling
from gmtools.rules import coalitions
from gmtools.rules.hostilities import Contingent, Front
from gmtools.rules.state import Turn

Allies = list[Contingent]
"""One side, its largest contingent first."""


def line_up(turn: Turn, front: Front) -> list[Allies]:
    """The sides that attack a territory, in drawn order. One that the GM rules to win is first."""
    groups = coalitions.group(turn.game.diplomacy, _largest_first(turn, front))
    sides = {group[0]: [front.contingents[nation] for nation in group] for group in groups}
    drawn = turn.dice.drawn_order(
        sides, "attack", front.land.name, orders=lambda n: orders_of(sides[n])
    )
    return sorted((sides[leader] for leader in drawn), key=lambda side: not ruling_on(side).forced)


def orders_of(side: Allies) -> list[Order[Attack]]:
    return [order for contingent in side for order in contingent.orders]


def ruling_on(side: Allies) -> Ruling:
    return sum((contingent.ruling for contingent in side), Ruling())


def _largest_first(turn: Turn, front: Front) -> list[str]:
    """Ties are drawn only among those who have an ally here: for the rest they do not matter."""
    diplomacy, contingents = turn.game.diplomacy, front.contingents
    ranked: list[str] = []
    by_size = sorted(contingents, key=lambda nation: (-contingents[nation].armies, nation))
    for _, group in groupby(by_size, key=lambda nation: contingents[nation].armies):
        tied = list(group)
        allies = [n for n in tied if any(diplomacy.allied(n, other) for other in contingents)]
        ranked += turn.dice.drawn_order(
            allies, "lead", front.land.name, orders=lambda n: contingents[n].orders
        )
        ranked += [nation for nation in tied if nation not in allies]
    return ranked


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
