"""The odds of a battle by the dice, from its sides as typed: exact on land, by trials at sea."""

import math
import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import count, product
from operator import mul
from typing import NamedTuple

from gmtools import english, limits
from gmtools.core.game import Game
from gmtools.core.prospects import Basis, Contest, Flotilla
from gmtools.core.rule_values.dice_combat import AirRules, LandRules, SeaRules
from gmtools.core.units import STOCKS, Arm
from gmtools.mechanics.dice_combat.land_battle import Army
from gmtools.mechanics.dice_combat.sea_battle import Squadron, Vessel, fight
from gmtools.mechanics.dice_combat.typed_sides import DiceSide, Modifiers
from gmtools.problems import InputError


@dataclass(frozen=True)
class Odds:
    """Probabilities from 0 to 1, and each side's expected losses by the name of what is lost.

    `margin` is half the width of the 95% interval after `runs` battles; both are 0 if exact.
    `modifiers` are sentences on those of the GM's that have counted.
    """

    attacker: float
    defender: float
    draw: float
    attacker_losses: dict[str, float]
    defender_losses: dict[str, float]
    runs: int = 0
    margin: float = 0.0
    modifiers: tuple[str, ...] = ()

    @property
    def details(self) -> list[str]:
        """Sentences on each side's losses, and on how sure the figures are."""
        sides = ("attacker", self.attacker_losses), ("defender", self.defender_losses)
        losses = (
            f"On average the {side} loses "
            + english.join(f"{number:,.2f} {what}" for what, number in lost.items())
            + "."
            for side, lost in sides
            if lost
        )
        margin = (
            f"From {self.runs:,} battles: within {self.margin * 100:.1f} points, 19 times in 20."
        )
        return [*self.modifiers, *losses, margin if self.runs else "These figures are exact."]


MOST_WITH_AIR = 100
DEFAULT_RUNS = 2_500
"""Enough for two percentage points either way."""
_SHIPS_TRIED, _FEWEST_RUNS = 50_000, 100
"""Over all the runs for a battle that has been fought, so that great fleets do not take minutes."""
_NEGLIGIBLE = 1e-16
Endings = dict[tuple[int, int], float]
"""The chance of each pair of attackers and defenders left."""


class _Outlook(NamedTuple):
    """The attacker's chance, and what each side loses on average."""

    wins: float
    attackers: float
    defenders: float
    attacking_helicopters: float
    defending_helicopters: float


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


def _endings(attackers: int, defenders: int, chance: float) -> Endings:
    """A fight at fixed odds, until one side has none."""
    if not attackers or not defenders:
        return {(attackers, defenders): 1.0}
    won = {(left, 0): p for left, p in _races(defenders, attackers, chance)}
    return won | {(0, left): p for left, p in _races(attackers, defenders, 1 - chance)}


def _outlooks(
    attacker: Army, defender: Army, morale_lead: int, die: int, stride: int
) -> Callable[[int, int, int, int], _Outlook]:
    """What is to be expected with so many armies left on each side, and then helicopters.

    The odds of a round hold until a side's helicopters run out. With none left, a step ends
    when a side has lost `stride` armies.
    """
    unaided = morale_lead + attacker.bonus - defender.bonus

    @cache
    def outlook(a: int, d: int, a_helped: int, d_helped: int) -> _Outlook:
        if not a or not d:
            return _Outlook(float(not d), 0, 0, 0, 0)
        lead = unaided + attacker.support * bool(a_helped) - defender.support * bool(d_helped)
        most = limits.COUNT if a_helped or d_helped else stride
        ours, theirs = min(a, a_helped or most), min(d, d_helped or most)
        wins = attackers = defenders = a_downed = d_downed = 0.0
        for (a_left, d_left), p in _endings(ours, theirs, _round_won(die, lead)).items():
            a_lost, d_lost = ours - a_left, theirs - d_left
            a_down, d_down = a_helped and a_lost, d_helped and d_lost
            later = outlook(a - a_lost, d - d_lost, a_helped - a_down, d_helped - d_down)
            wins += p * later.wins
            attackers += p * (a_lost + later.attackers)
            defenders += p * (d_lost + later.defenders)
            a_downed += p * (a_down + later.attacking_helicopters)
            d_downed += p * (d_down + later.defending_helicopters)
        return _Outlook(wins, attackers, defenders, a_downed, d_downed)

    return outlook


def _mean(weighted: list[tuple[float, _Outlook]]) -> _Outlook:
    chances, outlooks = zip(*weighted, strict=True)
    return _Outlook(*(sum(map(mul, chances, each)) for each in zip(*outlooks, strict=True)))


def _strike(die: int, lead: int, fatal_margin: int) -> tuple[float, float]:
    """The chances that one air wing hits, and that it is shot down."""
    margins = _margins(die, lead).items()
    return sum(p for m, p in margins if m > 0), sum(p for m, p in margins if m <= -fatal_margin)


def _raid(
    attack: DiceSide, defence: DiceSide, rules: AirRules, own: Modifiers
) -> tuple[Endings, float]:
    """CW-36: the chances of the defender's armies and wings left, and the wings the raid loses."""
    armies, wings = defence.count(Arm.ARMY), defence.count(Arm.AIR_WING)
    sent = 0 if attack.stats(Arm.AIR_WING).army_support else attack.count(Arm.AIR_WING)
    if not sent:
        return {(armies, wings): 1.0}, 0.0
    lead = own.wings(attack, Arm.AIR_WING) - own.wings(defence, Arm.AIR_WING) if wings else 0
    dogfight = _round_won(rules.die, lead)
    lead = own.wings(attack, Arm.ARMY) - defence.stats(Arm.ARMY).against_air
    hit, downed = _strike(rules.die, lead, rules.fatal_margin)
    after: Endings = {}
    lost = 0.0
    for (strikers, wings_left), p in _endings(sent, wings, dogfight).items():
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


def chances_by_size(attacker: Army, defender: Army, rules: LandRules) -> Iterator[float]:
    """The chance of winning with 1 army, with 2 and so on, where the attacker has no air wings."""
    leads, needed = _morale_leads(rules), defender.units
    if defender.helicopters or not needed:
        found = {x: _outlooks(attacker, defender, x, rules.die, limits.COUNT) for x in leads}
        for size in count(1):
            start = size, needed, 0, defender.helicopters
            yield sum(p * found[lead](*start).wins for lead, p in leads.items())
    unaided = attacker.bonus - defender.bonus
    rounds, total = [(p, _round_won(rules.die, x + unaided)) for x, p in leads.items()], 0.0
    for lost in count():  # Each further army adds the wins that cost just so many.
        total += sum(p * _binomial(needed - 1 + lost, lost, 1 - won) * won for p, won in rounds)
        yield total


def _morale_leads(rules: LandRules) -> dict[int, float]:
    leads = Counter(a - d for a, d in product(rules.morale, repeat=2))
    return {lead: ways / leads.total() for lead, ways in leads.items()}


def land_odds(attack: DiceSide, defence: DiceSide, game: Game) -> Odds:
    """The exact odds of a land battle, with the air raid that may come before it."""
    rules, own = game.rules.land, Modifiers(game, attack, defence)
    attacker, whole = own.army(attack), own.army(defence)
    if not attacker.units:
        raise InputError('The attacker has no armies. Write, say, --attack "5 armies".')
    counts = [side.count(arm) for side in (attack, defence) for arm in (Arm.ARMY, Arm.AIR_WING)]
    if (attack.count(Arm.AIR_WING) or whole.helicopters) and max(counts) > MOST_WITH_AIR:
        raise InputError(
            f"With air wings, the odds are worked out for up to {MOST_WITH_AIR} of each unit."
        )
    raided, wings_lost = _raid(attack, defence, game.rules.air, own)
    # A raid on helicopters leads to thousands of endgames, which share their work round by round.
    stride = 1 if whole.helicopters and len(raided) > 1 else limits.COUNT
    weighted = []
    for lead, share in _morale_leads(rules).items():
        outlook = _outlooks(attacker, whole, lead, rules.die, stride)
        for (armies, wings), p in raided.items():
            start = attacker.units, armies, attacker.helicopters, wings if whole.support else 0
            weighted.append((p * share, outlook(*start)))
    mean = _mean(weighted)
    bombed = sum(p * (whole.units - armies) for (armies, _), p in raided.items())
    downed = sum(p * (defence.count(Arm.AIR_WING) - wings) for (_, wings), p in raided.items())
    ours = {"armies": mean.attackers, "air wings": wings_lost + mean.attacking_helicopters}
    theirs = {"armies": bombed + mean.defenders, "air wings": downed + mean.defending_helicopters}
    wins = min(mean.wins, 1.0)
    return Odds(wins, 1 - wins, 0.0, _shown(ours), _shown(theirs), modifiers=own.named)


def _shown(losses: dict[str, float]) -> dict[str, float]:
    return {name: lost for name, lost in losses.items() if lost or name == "armies"}


_Z_95 = 1.96


class QuickDice:
    """Seeded, so that the same question always gets the same answer."""

    def __init__(self) -> None:
        self._random = random.Random(0).random

    def roll(self, sides: int) -> int:
        return int(self._random() * sides) + 1


def sea_odds(
    attack: DiceSide, defence: DiceSide, game: Game, runs: int, advance: Callable[[], None]
) -> Odds:
    """Given that the fleets meet, and that neither has Tactical Advantage."""
    sides, rules, own = (attack, defence), game.rules.sea, Modifiers(game, attack, defence)
    if not all(side.ships for side in sides) or any(
        side.count(arm) for side in sides for arm in STOCKS
    ):
        raise InputError('At sea each side is a list of ships, such as "Cruiser, 2 Frigate".')
    plans = [
        [(s.unit, stats := own.ship(side, s.unit), stats.hp - s.damage) for s in side.ships]
        for side in sides
    ]
    fleets = [
        Flotilla(tuple(plan), modifier=s.modifier) for plan, s in zip(plans, sides, strict=True)
    ]
    return replace(_sea_trials(fleets, rules, runs, advance), modifiers=own.named)


def _sea_trials(
    fleets: Sequence[Flotilla], rules: SeaRules, runs: int, advance: Callable[[], None]
) -> Odds:
    plans = [fleet.ships for fleet in fleets]
    dice, results = QuickDice(), Counter[tuple[bool, bool]]()
    losses = Counter[str](), Counter[str]()
    for _ in range(runs):
        first, second = ([Vessel(*ship) for ship in plan] for plan in plans)
        ones = Squadron(first, fleets[0].surprise, fleets[0].modifier)
        others = Squadron(second, fleets[1].surprise, fleets[1].modifier)
        results[fight(ones, others, rules, dice, dice, logged=False).defeated] += 1
        for lost, vessels, plan in zip(losses, (first, second), plans, strict=True):
            lost["ships"] += sum([not vessel.hp for vessel in vessels])
            lost["HP"] += sum([hp for _, _, hp in plan]) - sum([vessel.hp for vessel in vessels])
        advance()
    won, beaten = results[False, True] / runs, results[True, False] / runs
    draw = (results[True, True] + results[False, False]) / runs
    ours, theirs = ({name: total / runs for name, total in lost.items()} for lost in losses)
    margin = max(_margin(share, runs) for share in (won, beaten, draw))
    return Odds(won, beaten, draw, ours, theirs, runs, margin)


def _margin(share: float, runs: int) -> float:
    """Wilson's interval, which does not shrink to nothing when one side always wins."""
    spread = math.sqrt(share * (1 - share) / runs + (_Z_95 / runs / 2) ** 2)
    return _Z_95 * spread / (1 + _Z_95**2 / runs)


def odds_beforehand(basis: Basis) -> Iterator[str]:
    """Sentences on how a battle that has been fought was likely to go."""
    yield from map(_contest_in_words, basis.contests)
    if basis.sea_rules:
        ships = sum(len(fleet.ships) for fleet in basis.fleets)
        runs = max(_FEWEST_RUNS, min(DEFAULT_RUNS, _SHIPS_TRIED // ships))
        odds = _sea_trials(basis.fleets, basis.sea_rules, runs, lambda: None)
        yield (
            f"Once the fleets had met: attacker {odds.attacker:.1%}, defender {odds.defender:.1%},"
            f" a draw {odds.draw:.1%}. {' '.join(odds.details)}"
        )


def _contest_in_words(contest: Contest) -> str:
    sides = contest.attacker, contest.defender
    if contest.fatal_margin:
        hit, downed = _strike(contest.die, sides[0].bonus - sides[1].bonus, contest.fatal_margin)
        return f"{contest.title}: {hit:.1%} to hit, and {downed:.1%} to be shot down."
    one, other = (Army(f.units, [("", f.bonus)], f.helicopters, f.support) for f in sides)
    start = one.units, other.units, one.helicopters, other.helicopters
    leads = Counter(a - d for a, d in product(contest.morale, repeat=2))
    mean = _mean(
        [
            (ways / leads.total(), _outlooks(one, other, lead, contest.die, limits.COUNT)(*start))
            for lead, ways in leads.items()
        ]
    )
    wins = min(mean.wins, 1.0)
    return (
        f"{contest.title}: attacker {wins:.1%}, defender {1 - wins:.1%}. On average the attacker"
        f" loses {mean.attackers:,.2f} and the defender {mean.defenders:,.2f}."
    )
