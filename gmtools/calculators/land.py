"""The exact odds of a land battle, and of the air raid that may come before it."""

import math
from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache, lru_cache
from itertools import product

from gmtools.calculators.forces import Forces
from gmtools.calculators.result import Odds
from gmtools.model.game import Game
from gmtools.model.rule_values.war import AirRules, LandRules
from gmtools.model.units import Arm
from gmtools.problems import InputError
from gmtools.rules import opposed
from gmtools.rules.land.battle import Force
from gmtools.rules.land.support import bombardment

MOST_WITH_AIR = 100
_NEGLIGIBLE = 1e-16
Endings = dict[tuple[int, int], float]
"""The chance of each pair of attackers and defenders left."""


@cache
def _margins(die: int, lead: int) -> dict[int, float]:
    return {gap + lead: (die - abs(gap)) / die**2 for gap in range(1 - die, die)}


@cache
def _round_won(die: int, lead: int) -> float:
    """Ties are rolled again, so only the other rolls count."""
    margins = _margins(die, lead)
    won, lost = (sum(p for margin, p in margins.items() if margin * sign > 0) for sign in (1, -1))
    return won / (won + lost)


def _binomial(tries: int, hits: int, chance: float) -> float:
    if chance in (0, 1):
        return float(hits == tries * chance)
    ways = math.lgamma(tries + 1) - math.lgamma(hits + 1) - math.lgamma(tries - hits + 1)
    return math.exp(ways + hits * math.log(chance) + (tries - hits) * math.log(1 - chance))


@lru_cache(maxsize=4096)
def _races(needed: int, lives: int, chance: float) -> list[tuple[int, float]]:
    """The chance of winning `needed` rounds with each number of lives left."""
    if not chance:
        return []
    likeliest = min(lives - 1, int((needed - 1) * (1 - chance) / chance))
    found = []
    for losses in (range(likeliest, -1, -1), range(likeliest + 1, lives)):
        for lost in losses:
            p = _binomial(needed - 1 + lost, lost, 1 - chance) * chance
            if p <= _NEGLIGIBLE:
                break  # It only falls further, away from the likeliest.
            found.append((lives - lost, p))
    return found


def _stretch(side: opposed.Side, left: int) -> int:
    """The units that a side can lose before its bonus changes, or it has none."""
    supported = side.supported - (side.units - left)
    return min(left, supported) if supported > 0 else left


def endings(attacker: opposed.Side, defender: opposed.Side, die: int) -> Endings:
    """A battle is at most three races at fixed odds, since each side's helicopters run out once."""
    ended: Endings = defaultdict(float)
    fighting = {(attacker.units, defender.units): 1.0}
    while fighting:
        following: Endings = defaultdict(float)
        for (a, d), p in fighting.items():
            if not a or not d:
                ended[a, d] += p
                continue
            chance = _round_won(die, attacker.bonus_with(a) - defender.bonus_with(d))
            ours, theirs = _stretch(attacker, a), _stretch(defender, d)
            for left, q in _races(theirs, ours, chance):
                following[a - ours + left, d - theirs] += p * q
            for left, q in _races(ours, theirs, 1 - chance):
                following[a - ours, d - theirs + left] += p * q
        fighting = following
    return ended


def _force(side: Forces, attacking: bool, rules: LandRules) -> Force:
    army, support = side.stats(Arm.ARMY), side.stats(Arm.AIR_WING).army_support
    modifiers = (
        ("upgrade", army.attack if attacking else army.defence),
        bombardment((side.stats(ship.unit) for ship in side.ships), rules),
        ("ruling", side.modifier),
    )
    return Force(
        side.count(Arm.ARMY), modifiers, side.count(Arm.AIR_WING) if support else 0, support
    )


def _raid(attack: Forces, defence: Forces, rules: AirRules) -> tuple[Endings, float]:
    """CW-36: the chances of the defender's armies and wings left, and the wings the raid loses."""
    armies, wings, stats = (
        defence.count(Arm.ARMY),
        defence.count(Arm.AIR_WING),
        attack.stats(Arm.AIR_WING),
    )
    sent = 0 if stats.army_support else attack.count(Arm.AIR_WING)
    interceptors = opposed.Side(wings, defence.stats(Arm.AIR_WING).against_air)
    margins = _margins(rules.die, stats.against_ground - defence.stats(Arm.ARMY).against_air)
    hit = sum(p for margin, p in margins.items() if margin > 0)
    downed = sum(p for margin, p in margins.items() if margin <= -rules.fatal_margin)
    after: Endings = {}
    lost = 0.0
    for (strikers, wings_left), p in endings(
        opposed.Side(sent, stats.against_air), interceptors, rules.die
    ).items():
        for hits in range(strikers + 1):
            state = max(0, armies - hits), wings_left
            after[state] = after.get(state, 0) + p * _binomial(strikers, hits, min(hit, 1))
        # A wing strikes only while the hits before it have left an army standing.
        strikes = sum(
            _binomial(n, hits, min(hit, 1))
            for n in range(strikers)
            for hits in range(min(n + 1, armies))
        )
        lost += p * (sent - strikers + strikes * downed)
    return after, lost


def land_odds(attack: Forces, defence: Forces, game: Game) -> Odds:
    rules = game.rules.land
    attacker, whole = _force(attack, True, rules), _force(defence, False, rules)
    if not attacker.armies:
        raise InputError('The attacker has no armies. Write, say, --attack "5 armies".')
    counts = [side.count(arm) for side in (attack, defence) for arm in (Arm.ARMY, Arm.AIR_WING)]
    if (attack.count(Arm.AIR_WING) or whole.helicopters) and max(counts) > MOST_WITH_AIR:
        raise InputError(
            f"With air wings, the odds are worked out for up to {MOST_WITH_AIR} of each unit."
        )
    raided, wings_lost = _raid(attack, defence, game.rules.air)
    leads = Counter(a - d for a, d in product(rules.morale, repeat=2))
    wins, ours, theirs = (
        0.0,
        {"armies": 0.0, "air wings": wings_lost},
        {"armies": 0.0, "air wings": 0.0},
    )
    fought = cache(endings)
    for (armies, wings), p in raided.items():
        defender = replace(whole, armies=armies, helicopters=wings if whole.support else 0)
        for lead, ways in leads.items():
            for (a, d), q in fought(
                attacker.with_morale(lead), defender.with_morale(0), rules.die
            ).items():
                chance = p * q * ways / leads.total()
                wins += chance * (d == 0)
                ours["armies"] += chance * (attacker.armies - a)
                ours["air wings"] += chance * attacker.helicopters_lost(a)
                theirs["armies"] += chance * (whole.armies - d)
                theirs["air wings"] += chance * (
                    defence.count(Arm.AIR_WING) - wings + defender.helicopters_lost(d)
                )
    wins = min(wins, 1.0)
    return Odds(wins, 1 - wins, 0.0, _shown(ours), _shown(theirs))


def _shown(losses: dict[str, float]) -> dict[str, float]:
    return {name: lost for name, lost in losses.items() if lost or name == "armies"}
