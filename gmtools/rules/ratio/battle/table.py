"""RC-03, RC-04: from a ratio to its outcome and each side's losses."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from gmtools.model.rule_values.ratio import TableRules


class Band(StrEnum):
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
        return self in (Band.ADVANCE, Band.OVERRUN, Band.WALKOVER)

    @property
    def lost(self) -> bool:
        return self in (Band.COUNTER, Band.ROUTED, Band.REPULSED)

    @property
    def outcome(self) -> str:
        return Band.ADVANCE.value if self.won else self.value


@dataclass(frozen=True)
class Verdict:
    """The shares are of each type of unit, from 0 to 1."""

    attack: Fraction
    defence: Fraction
    band: Band
    attacker_share: Fraction
    defender_share: Fraction


def _band(attack: Fraction, defence: Fraction, rules: TableRules) -> Band:
    tests = (
        (attack > defence * rules.walkover, Band.WALKOVER),
        (attack > defence * rules.overrun, Band.OVERRUN),
        (attack >= defence * rules.advance, Band.ADVANCE),
        (defence > attack * rules.counter, Band.COUNTER),
        (defence > attack * rules.rout, Band.ROUTED),
        (defence > attack * rules.repulse, Band.REPULSED),
    )
    return next((band for holds, band in tests if holds), Band.STALEMATE)


def _sliding(
    ratio: Fraction, foot: Fraction, top: Fraction, rules: TableRules
) -> tuple[Fraction, Fraction]:
    """The winner's and the loser's percentages, which are linear in the winner's ratio."""
    along = (ratio - foot) / (top - foot) if top > foot else Fraction(0)
    return (
        rules.winner_narrow + (rules.winner_wide - rules.winner_narrow) * along,
        rules.loser_narrow + (rules.loser_wide - rules.loser_narrow) * along,
    )


def judge(attack: Fraction, defence: Fraction, rules: TableRules) -> Verdict:
    """A side with no points loses to any that has some. None against none costs nothing."""
    if not attack and not defence:
        return Verdict(attack, defence, Band.STALEMATE, Fraction(0), Fraction(0))
    band = _band(attack, defence, rules)
    percents: tuple[Fraction | int, ...]
    if band is Band.ADVANCE:
        percents = _sliding(attack / defence, rules.advance, rules.overrun, rules)
    elif band is Band.REPULSED:
        percents = _sliding(defence / attack, rules.repulse, rules.rout, rules)[::-1]
    else:
        percents = {
            Band.WALKOVER: (0, 100),
            Band.OVERRUN: (rules.winner_crushing, 100),
            Band.STALEMATE: (rules.stalemate, rules.stalemate),
            Band.ROUTED: (rules.routed, rules.winner_crushing),
            Band.COUNTER: (100, 0),
        }[band]
    return Verdict(attack, defence, band, Fraction(percents[0]) / 100, Fraction(percents[1]) / 100)


def overruled(verdict: Verdict, forced: bool | None, rules: TableRules) -> Verdict:
    """TN-06: `succeed` makes any other outcome the narrowest win, and `fail` a win a stalemate."""
    if forced is None or verdict.band.won is forced:
        return verdict
    winner, loser = Fraction(rules.winner_narrow, 100), Fraction(rules.loser_narrow, 100)
    even = Fraction(rules.stalemate, 100)
    terms = (Band.ADVANCE, winner, loser) if forced else (Band.STALEMATE, even, even)
    return Verdict(verdict.attack, verdict.defence, *terms)


def next_band(verdict: Verdict, rules: TableRules) -> tuple[Band, Fraction, bool] | None:
    """The band above, the attacker's points at its foot, and whether it takes more than those."""
    steps = {
        Band.COUNTER: (Band.ROUTED, 1 / rules.counter, False),
        Band.ROUTED: (Band.REPULSED, 1 / rules.rout, False),
        Band.REPULSED: (Band.STALEMATE, 1 / rules.repulse, False),
        Band.STALEMATE: (Band.ADVANCE, rules.advance, False),
        Band.ADVANCE: (Band.OVERRUN, rules.overrun, True),
        Band.OVERRUN: (Band.WALKOVER, rules.walkover, True),
    }
    if verdict.band not in steps or not verdict.defence:
        return None
    band, ratio, beyond = steps[verdict.band]
    return band, ratio * verdict.defence, beyond
