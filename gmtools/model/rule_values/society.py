"""The numbers for the treasury, trade, satisfaction and blocs."""

from dataclasses import dataclass
from fractions import Fraction

from gmtools.model.rule_values.declaring import HOUSE, RULEBOOK, chance, fraction, value


def _points(name: str, default: int, meaning: str, rule: str = "MG-11", source: str = HOUSE) -> int:
    return value(
        rule, name, default, source, f"Points of satisfaction {meaning}", -100, 100, percent=True
    )


def _level(rule: str, name: str, default: int, meaning: str, source: str = RULEBOOK) -> int:
    return value(rule, name, default, source, meaning, high=100, percent=True)


@dataclass(frozen=True)
class TreasuryRules:
    starting: int = value(
        "MG-01",
        "Starting treasury",
        300,
        RULEBOOK,
        "In place of a first income, where Treasury is blank",
    )
    upgrade_cost: int = value("MG-03", "Economy upgrade cost", 30, RULEBOOK, "In shekels")
    upgrade_gain: int = value(
        "MG-03", "Economy upgrade gain", 5, RULEBOOK, "Added to Income, from next turn"
    )
    upgrades_a_turn: int = value("MG-03", "Economy upgrades a turn", 3, HOUSE, "At most")
    rebuilding: int = chance(
        "RC-44",
        "Rebuilding price",
        50,
        RULEBOOK,
        "Of an upgrade's cost, for income lost to bombing",
    )
    partners: int = value("MG-04", "Trade partners", 3, RULEBOOK, "At most")
    trade_share: int = chance("MG-04", "Trade share", 5, RULEBOOK, "Of each partner's Income")
    grudge: int = value(
        "MG-06", "Trade ban after war", 3, RULEBOOK, "Turns after that of the peace"
    )


@dataclass(frozen=True)
class SatisfactionRules:
    battle_won: int = _points("Battle won", 2, "for each")
    battle_lost: int = _points("Battle lost", -3, "for each")
    territory_lost: int = _points("Territory lost", -5, "for each")
    nuked: int = _points("Nuclear strike suffered", -20, "for each")
    forced: int = _points("Forced demand", -5, "for each order that a bloc leader forces")
    propaganda_cost: int = value("MG-12", "Propaganda cost", 50, RULEBOOK, "In shekels")
    propaganda_ip: int = value("MG-12", "Propaganda cost in IP", 2, HOUSE, "Under the IP economy")
    propaganda_high: int = _level(
        "MG-12", "Propaganda works well from", 85, "Satisfaction at the start of the turn"
    )
    propaganda_low: int = _level(
        "MG-12", "Propaganda backfires under", 60, "Satisfaction at the start of the turn"
    )
    propaganda_good: int = _points(
        "Propaganda at its best", 10, "when it works well", "MG-12", RULEBOOK
    )
    propaganda_fair: int = _points("Propaganda in between", 5, "otherwise", "MG-12", RULEBOOK)
    propaganda_bad: int = _points(
        "Propaganda backfiring", -5, "when it backfires", "MG-12", RULEBOOK
    )
    calm: int = _level("MG-13", "Protests under", 85, "Satisfaction")
    protests: int = _level("MG-13", "Mass protests under", 60, "Satisfaction")
    turmoil: int = _level("MG-13", "Chaos under", 40, "Satisfaction")
    protest_cost: int = chance("MG-13", "Income lost to protests", 10, HOUSE, "Each turn")
    turmoil_cost: int = chance("MG-13", "Income lost to mass protests", 25, HOUSE, "Each turn")
    chaos_cost: int = chance("MG-13", "Income lost to chaos", 50, HOUSE, "Each turn")
    turmoil_desertion: int = chance(
        "MG-13", "Desertion in mass protests", 10, HOUSE, "Of ground units, each turn"
    )
    chaos_desertion: int = chance(
        "MG-13", "Desertion in chaos", 25, HOUSE, "Of ground units, each turn"
    )
    fall_per_point: Fraction = fraction(
        "MG-13",
        "Regime falls per point",
        "2.5",
        HOUSE,
        "Percent chance a turn, for each point into chaos",
        percent=True,
    )
    after_fall: int = _level(
        "MG-13", "Satisfaction after a fall", 60, "Under the new regime", HOUSE
    )
    influence_cost: int = value("MG-14", "Influence cost", 80, RULEBOOK, "Shekels for each step")
    influence_ip: int = value(
        "MG-14", "Influence cost in IP", 3, HOUSE, "For each step, under the IP economy"
    )
    influence_step: int = value(
        "MG-14", "Influence step", 5, RULEBOOK, "Points of satisfaction", 1, 100, percent=True
    )
    influence_cap: int = _level(
        "MG-14", "Most influence", 20, "Points that one country can lose to it in a turn"
    )


@dataclass(frozen=True)
class BlocRules:
    permission: int = value(
        "MG-21",
        "Permission lasts",
        3,
        HOUSE,
        "Further turns in which a leader's permission can be used",
    )
