"""Small exact models of the stock battles, written from the rules and sharing no code with them."""

from collections import Counter
from functools import cache

import icepool

MORALE = icepool.Die([-2, 0, 2, 2, 2, 3])


@cache
def opposed(lead):
    """The chances that d20 + lead beats, ties and loses to a d20."""
    margin = icepool.d20 + lead - icepool.d20
    return tuple(float(margin.probability(sign, 0)) for sign in (">", "==", "<"))


@cache
def _melee(attackers, defenders, lead):
    """The attacker's chance, and the armies that each side can expect to lose."""
    if not attackers or not defenders:
        return float(not defenders), 0.0, 0.0
    win, tie, _ = opposed(lead)
    p = win / (1 - tie)
    won, lost = _melee(attackers, defenders - 1, lead), _melee(attackers - 1, defenders, lead)
    chance, ours, theirs = (p * a + (1 - p) * b for a, b in zip(won, lost, strict=True))
    return chance, ours + 1 - p, theirs + p


def land(attackers, defenders, lead=0):
    leads = MORALE - MORALE + lead
    return [
        sum(float(leads.probability(n)) * _melee(attackers, defenders, n)[i] for n in leads)
        for i in range(3)
    ]


def duel(first, second, lead=0, carrier=False):
    """One ship against one, each as (HP, damage, reach): the chances of win, loss and draw."""
    ranges = range(1, 11) if carrier else [1]
    afloat = {(first[0], second[0], distance): 1 / len(ranges) for distance in ranges}
    ends = Counter()
    for _ in range(100):
        following = Counter()
        for (one, other, distance), p in afloat.items():
            dealt, taken = (ship[1] if distance <= ship[2] else 0 for ship in (first, second))
            hits = (one, other - dealt), (one - taken, other - dealt), (one - taken, other)
            for (a, b), q in zip(hits, opposed(lead), strict=True):
                if a <= 0 or b <= 0:
                    ends[a <= 0, b <= 0] += p * q
                    continue
                x, y = (1 / 6 if 2 * hp < ship[0] else 0 for hp, ship in ((a, first), (b, second)))
                ends[True, True] += p * q * x * y
                ends[True, False] += p * q * x * (1 - y)
                ends[False, True] += p * q * (1 - x) * y
                following[a, b, max(1, distance - 1)] += p * q * (1 - x) * (1 - y)
        afloat = following
    return ends[False, True], ends[True, False], 1 - ends[False, True] - ends[True, False]
