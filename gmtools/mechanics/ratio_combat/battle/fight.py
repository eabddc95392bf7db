"""RC-01 to RC-06: one battle's points, the table of ratios, its losses and its working."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from fractions import Fraction

from gmtools.core.adjusted import Adjusted
from gmtools.core.dice import Roller, RollWording
from gmtools.core.events import Battle, Victor
from gmtools.core.military import Domain, Feature, RatedUnit, Rating, Trait
from gmtools.core.orders import Ruling
from gmtools.core.prospects import Basis, Prospects
from gmtools.core.rule_values.ratio_combat import RatioRules, TableRules
from gmtools.core.turn_context import grouped
from gmtools.mechanics.ratio_combat.battle.forces import Body, Party, remove, total


class RatioBand(StrEnum):
    """From the attacker's worst to its best."""

    COUNTER = "counter-advance"
    ROUTED = "routed"
    REPULSED = "repulsed"
    STALEMATE = "stalemate"
    ADVANCE = "advance"
    OVERRUN = "overrun"
    WALKOVER = "walkover"

    @property
    def won(self) -> bool:
        return self in (RatioBand.ADVANCE, RatioBand.OVERRUN, RatioBand.WALKOVER)

    @property
    def lost(self) -> bool:
        return self in (RatioBand.COUNTER, RatioBand.ROUTED, RatioBand.REPULSED)

    @property
    def victor(self) -> Victor:
        return Victor.ATTACKER if self.won else Victor.DEFENDER if self.lost else Victor.DRAW


@dataclass(frozen=True)
class TableResult:
    """The shares are of each type of unit, from 0 to 1. In a `mutual` attack both sides attack."""

    attack: Fraction
    defence: Fraction
    band: RatioBand
    attacker_share: Fraction = Fraction(0)
    defender_share: Fraction = Fraction(0)
    mutual: bool = False


def _band(attack: Fraction, defence: Fraction, rules: TableRules) -> RatioBand:
    tests = (
        (attack > defence * rules.walkover, RatioBand.WALKOVER),
        (attack > defence * rules.overrun, RatioBand.OVERRUN),
        (attack >= defence * rules.advance, RatioBand.ADVANCE),
        (defence > attack * rules.counter, RatioBand.COUNTER),
        (defence > attack * rules.rout, RatioBand.ROUTED),
        (defence > attack * rules.repulse, RatioBand.REPULSED),
    )
    return next((band for holds, band in tests if holds), RatioBand.STALEMATE)


def _sliding(
    ratio: Fraction, foot: Fraction, top: Fraction, rules: TableRules
) -> tuple[Fraction, Fraction]:
    """The winner's and the loser's percentages, which are linear in the winner's ratio."""
    along = (ratio - foot) / (top - foot) if top > foot else Fraction(0)
    return (
        rules.winner_narrow + (rules.winner_wide - rules.winner_narrow) * along,
        rules.loser_narrow + (rules.loser_wide - rules.loser_narrow) * along,
    )


def judge(attack: Fraction, defence: Fraction, rules: TableRules) -> TableResult:
    """A side with no points loses to any that has some. None against none costs nothing."""
    if not attack and not defence:
        return TableResult(attack, defence, RatioBand.STALEMATE)
    band = _band(attack, defence, rules)
    percents: tuple[Fraction | int, ...]
    if band is RatioBand.ADVANCE:
        percents = _sliding(attack / defence, rules.advance, rules.overrun, rules)
    elif band is RatioBand.REPULSED:
        percents = _sliding(defence / attack, rules.repulse, rules.rout, rules)[::-1]
    else:
        percents = {
            RatioBand.WALKOVER: (0, 100),
            RatioBand.OVERRUN: (rules.winner_crushing, 100),
            RatioBand.STALEMATE: (rules.stalemate, rules.stalemate),
            RatioBand.ROUTED: (rules.routed, rules.winner_crushing),
            RatioBand.COUNTER: (100, 0),
        }[band]
    ours, theirs = (Fraction(each, 100) for each in percents)
    return TableResult(attack, defence, band, ours, theirs)


def judge_mutual(ours: Fraction, theirs: Fraction, rules: TableRules) -> TableResult:
    """Where both sides attack, the table takes the stronger for the attacker."""
    if ours >= theirs:
        return replace(judge(ours, theirs, rules), mutual=True)
    seen = judge(theirs, ours, rules)
    band = dict(zip(RatioBand, reversed(RatioBand), strict=True))[seen.band]
    return TableResult(ours, theirs, band, seen.defender_share, seen.attacker_share, True)


def overruled(verdict: TableResult, forced: bool | None, rules: TableRules) -> TableResult:
    """TN-06: `succeed` makes any other outcome the narrowest win, and `fail` a win a stalemate."""
    if forced is None or verdict.band.won is forced:
        return verdict
    winner, loser = Fraction(rules.winner_narrow, 100), Fraction(rules.loser_narrow, 100)
    even = Fraction(rules.stalemate, 100)
    terms = (RatioBand.ADVANCE, winner, loser) if forced else (RatioBand.STALEMATE, even, even)
    return TableResult(verdict.attack, verdict.defence, *terms)


def next_band(verdict: TableResult, rules: TableRules) -> tuple[RatioBand, Fraction, bool] | None:
    """The band above, the attacker's points at its foot, and whether it takes more than those."""
    if verdict.mutual:
        rules = replace(rules, counter=rules.walkover, rout=rules.overrun, repulse=rules.advance)
    steps = {
        RatioBand.COUNTER: (RatioBand.ROUTED, 1 / rules.counter, False),
        RatioBand.ROUTED: (RatioBand.REPULSED, 1 / rules.rout, False),
        RatioBand.REPULSED: (RatioBand.STALEMATE, 1 / rules.repulse, verdict.mutual),
        RatioBand.STALEMATE: (RatioBand.ADVANCE, rules.advance, False),
        RatioBand.ADVANCE: (RatioBand.OVERRUN, rules.overrun, True),
        RatioBand.OVERRUN: (RatioBand.WALKOVER, rules.walkover, True),
    }
    if verdict.band not in steps or not verdict.defence:
        return None
    band, ratio, beyond = steps[verdict.band]
    return band, ratio * verdict.defence, beyond


_STEP = Fraction(1, 2)
"""The stock thresholds are all multiples of it."""


_PART_ROLL = RollWording(
    "; d{sides} rolls {roll}, and {needed} or less loses one", ("land", "air", "sea", "nuke")
)
_UNTOLD_PART = RollWording("; d{sides} rolls {roll} for a part of a unit", _PART_ROLL.streams)
PART_DIE = 100


def arm_of(unit: RatedUnit) -> Domain:
    """Whose modifiers it has: the navy's, the air force's, or else the army's."""
    return unit.domain if unit.domain in (Domain.SEA, Domain.AIR) else Domain.GROUND


def number(value: Fraction | int, places: int = 4) -> str:
    """`57.5`, with no more decimals than it has, nor than `places`."""
    return f"{float(value):,.{places}f}".rstrip("0").rstrip(".")


def percent(share: Fraction) -> str:
    return f"{number(share * 100, 2)}%"


def _short(value: Fraction) -> str:
    """Two decimals, or more where two would make it look like a threshold that it is not."""
    for places in (2, 4):
        if round(value, places) % _STEP or not value % _STEP:
            return number(value, places)
    return number(value, 8)


def ratio(ours: Fraction, theirs: Fraction) -> str:
    """`2.4:1` or `1:3`."""
    if not ours or not theirs:
        return "all to nothing" if ours else "nothing to all"
    return f"{_short(ours / theirs)}:1" if ours >= theirs else f"1:{_short(theirs / ours)}"


def verdict_in_words(verdict: TableResult) -> str:
    """`24 to 10 is 2.4:1: advance`."""
    attack, defence = verdict.attack, verdict.defence
    return f"{number(attack)} to {number(defence)} is {ratio(attack, defence)}: {verdict.band}"


@dataclass(frozen=True)
class Advantage:
    """A bonus on a body's rating (RC-01), or a multiplier on its points."""

    why: str
    plus: int = 0
    times: Fraction = Fraction(1)


Edges = Callable[[Body], Iterable[Advantage]]
Flak = Callable[[int], tuple[int, str]]
"""MG-44: given the points that would destroy a raid, those of the SAMs fired, and their working."""


@dataclass
class Fight:
    """`reserves` are spent here. `fallen` counts the ground units that may return to them.

    `dice` gives each nation's. With none it is a forecast, and losses are rounded.
    """

    rules: RatioRules
    attacker: Party
    defender: Party
    ruling: Ruling = field(default_factory=Ruling)
    place: str = ""
    terrain: set[Feature] = field(default_factory=set)
    dice: Callable[[str], Roller] | None = None
    flak: Flak | None = None
    reserves: dict[str, Fraction] = field(default_factory=dict)
    fallen: Counter[str] = field(default_factory=Counter)
    working: list[str] = field(default_factory=list)
    proposals: list[str] = field(default_factory=list)
    blasts: list[Battle] = field(default_factory=list)
    """What each side's nukes did, as events of their own."""
    modified: list[Adjusted] = field(default_factory=list)
    """OR-11: the modifiers that have counted so far."""
    stream: str = ""
    """The name of its dice."""
    worth: dict[Body, Fraction] = field(default_factory=dict)
    """The points of one unit of each body, as it was last scored."""
    _verdicts: list[int] = field(default_factory=list)
    _edges: list[str] = field(default_factory=list)
    _veiled: dict[int, str] = field(default_factory=dict)

    @property
    def foes(self) -> dict[Party, Party]:
        """The attacker and then the defender, each with its enemy."""
        return {self.attacker: self.defender, self.defender: self.attacker}

    @property
    def is_veiled(self) -> bool:
        """OR-15: once a hidden modifier has counted, the public gets no figure that hangs on it."""
        return any(percent.is_secret for percent in self.modified)

    @property
    def public_working(self) -> tuple[str, ...]:
        lines = (self._veiled.get(at, line) for at, line in enumerate(self.working))
        return tuple(filter(None, lines))

    def prospects(self) -> Prospects:
        """What a reply to a dispute needs, beyond the working."""
        verdicts = tuple(self._veiled.get(at, self.working[at]) for at in self._verdicts)

        def basis(reader: str) -> Basis:
            own = (each.as_told_to(reader).in_a_sentence() for each in self.modified)
            return Basis(tuple(dict.fromkeys((*self._edges, *own))), verdicts=verdicts)

        return Prospects.of(basis, [self.stream], (), self.modified)

    def note(self, line: str, veiled: str | None = None) -> None:
        """`veiled` is what the public gets in its place, which may be nothing, if `is_veiled`."""
        if veiled is not None and self.is_veiled:
            self._veiled[len(self.working)] = veiled
        self.working.append(line)

    def at(self, ours: Fraction, theirs: Fraction) -> str:
        """` at 2.4:1` for a story, if everyone may know it."""
        return "" if self.is_veiled else f" at {ratio(ours, theirs)}"

    def propose(self, rule: str, proposal: str) -> None:
        """The rulebook leaves this to the moderators."""
        if (text := f"Proposal ({rule}): {proposal}.") not in self.proposals:
            self.proposals.append(text)

    def score(
        self,
        party: Party,
        bodies: Iterable[Body],
        kind: Rating,
        edges: Edges = lambda body: (),
        attacking: bool | None = None,
    ) -> Fraction:
        """RC-01: units x rating x quality x each multiplier, a line for each kind of unit."""
        alike: dict[tuple[str, RatedUnit, Fraction, Fraction, tuple[Advantage, ...]], list[Body]]
        alike = {}
        if attacking is None:
            attacking = party.attacking
        for body in bodies:
            if rating := body.unit.rating(kind, attacking):
                quality = Fraction(1) if kind is Rating.BOMBARDMENT else body.quality
                every = (*edges(body), *self._common_edges(party, body))
                alike.setdefault((body.nation, body.unit, rating, quality, every), []).append(body)
        points = Fraction(0)
        for (nation, unit, rating, quality, every), group in alike.items():
            count, (each, terms) = total(group), _terms(kind, rating, quality, every)
            line, veiled = f"{nation or party.name}: {unit.counted(count)} × {terms}", None
            if terms != _terms(kind, rating, Fraction(1), ())[1]:
                self._edges.append(f"{nation or party.name}, {unit.name}: {terms}.")
            arm = arm_of(unit)
            own = party.modifiers.get((nation, arm))
            if own and (arm is not Domain.GROUND or kind is Rating.GROUND):
                self.modified.append(own)
                veiled = f"{line}, with {own.as_told_to(None)}" if own.is_secret else None
                times = Fraction(own.value) / 100
                each, line = each * times, f"{line} × {number(times)} ({own})"
            points += count * each
            self.worth |= dict.fromkeys(group, each)
            self.note(f"{line} = {number(count * each)}", veiled)
        return points

    def _common_edges(self, party: Party, body: Body) -> Iterable[Advantage]:
        if party.surprise:
            yield Advantage("surprise", times=self.rules.naval.surprise)
            if party.attacking and body.has(Trait.FAST_ATTACK):
                yield Advantage("ambush", times=self.rules.naval.ambush)
        yield Advantage("ruling", body.bonus, body.scale)

    def compare(
        self, attack: Fraction, defence: Fraction, decisive: bool = False, mutual: bool = False
    ) -> TableResult:
        """A ruling of `succeed` or `fail` falls on the `decisive` phase."""
        verdict = (judge_mutual if mutual else judge)(attack, defence, self.rules.table)
        veiled = f"By the ratio of the points: {verdict.band} (RC-03)."
        self._verdicts.append(len(self.working))
        if attack or defence:
            self.note(f"{verdict_in_words(verdict)} (RC-03).", veiled)
        else:
            self.note("Neither side has any points, so there is no battle (RC-03).", veiled)
        ruled = overruled(verdict, self.ruling.forced if decisive else None, self.rules.table)
        if ruled is not verdict:
            self.note(f"By the GM's ruling it is taken as: {ruled.band} (TN-06).")
        return ruled

    def match(
        self, ours: Sequence[Body], theirs: Sequence[Body], kind: Rating, decisive: bool = False
    ) -> TableResult:
        """Score some of the attacker's units against some of the defender's, by one rating."""
        attack = self.score(self.attacker, ours, kind)
        defence = self.score(self.defender, theirs, kind)
        return self.compare(attack, defence, decisive, self.defender.attacking)

    def suffer(
        self,
        party: Party,
        bodies: Sequence[Body],
        share: Fraction,
        most: Fraction | int | None = None,
        in_points: bool = False,
    ) -> None:
        """RC-03, RC-06: lose a share of each type of unit, but no more than `most` in all.

        That is a number of units, or if `in_points` of the points that they last scored.
        """
        share = min(share, Fraction(1))
        if not share or not total(bodies):
            return
        if most is not None and not in_points and share * total(bodies) >= most:
            lost = self.destroy(bodies, int(most)) or "nothing"
            line = f"{party.name} would lose {percent(share)}, and is held to {lost}."
            self.note(line, f"{party.name} loses {lost}.")
            return
        for (nation, unit), alike in grouped(bodies, lambda b: (b.nation, b.unit)).items():
            due = share * total(alike)
            gone, how, die = self.rounded(due, nation, unit.domain is Domain.GROUND)
            each = max(self.worth.get(body, 0) for body in alike) if in_points else 1
            if most is not None and each:
                how += "; the limit is reached" if gone * each > most else ""
                gone = min(gone, most // each)
                most -= gone * each
            sum_ = f"{percent(share)} of {unit.counted(total(alike))} is {number(due, 2)}"
            lost = f"{gone:,}" if gone else "none"
            opening = f"{nation or party.name} loses {lost}"
            self.note(
                f"{opening}: {sum_}{how}.", f"{opening} of {unit.counted(total(alike))}{die}."
            )
            self.destroy(alike, gone)

    def rounded(
        self, due: Fraction, nation: str, replaceable: bool = False
    ) -> tuple[int, str, str]:
        """RC-06: the part of a unit is paid from reserves, or else is the chance of losing it.

        Gives the number, its working, and the working with nothing but the die.
        """
        whole, part = divmod(int(due * PART_DIE + Fraction(1, 2)), PART_DIE)
        if not part:
            return whole, "", ""
        if replaceable and self.reserves.get(nation, 0) >= Fraction(part, PART_DIE):
            self.reserves[nation] -= Fraction(part, PART_DIE)
            return whole, f"; reserves pay the {number(Fraction(part, PART_DIE))}", ""
        if self.dice is None:
            return whole + (2 * part >= PART_DIE), ", to the nearest unit", ""
        roll = self.dice(nation).roll(PART_DIE)
        how = _PART_ROLL(sides=PART_DIE, roll=roll, needed=part)
        return whole + (roll <= part), how, _UNTOLD_PART(sides=PART_DIE, roll=roll)

    def destroy(self, bodies: Sequence[Body], count: int) -> str:
        troops = [(body, body.count) for body in bodies if body.unit.domain is Domain.GROUND]
        lost = remove(bodies, count)
        for body, before in troops:
            self.fallen[body.nation] += before - body.count
        return lost


def _terms(
    kind: Rating, rating: Fraction, quality: Fraction, edges: Sequence[Advantage]
) -> tuple[Fraction, str]:
    """One unit's points, and how they come about."""
    bonuses = "".join(
        f" {'+' if e.plus > 0 else '-'} {abs(e.plus)} {e.why}" for e in edges if e.plus
    )
    text = f"({kind} {number(rating)}{bonuses})" if bonuses else f"{kind} {number(rating)}"
    text += "" if kind is Rating.BOMBARDMENT else f" × quality {number(quality)}"
    points = max(Fraction(0), rating + sum(edge.plus for edge in edges)) * quality
    for edge in edges:
        points *= edge.times
        text += f" × {number(edge.times)} {edge.why}" if edge.times != 1 else ""
    return points, text
