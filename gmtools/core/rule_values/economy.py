"""The numbers for industry, expansion, the treasury, trade, satisfaction and blocs."""

from dataclasses import dataclass
from fractions import Fraction

from gmtools.core.rule_values.declaration import HOUSE, RULEBOOK, chance, fraction, value


@dataclass(frozen=True)
class YieldRules:
    per_territory: int = value("CW-10", "IP per territory", 1, RULEBOOK, "Yielded each turn")
    per_wasteland: int = value("CW-10", "IP per wasteland", 0, HOUSE, "Yielded each turn")


@dataclass(frozen=True)
class IndustryRules:
    capital_shipyard: int = value(
        "CW-12", "Capital shipyard", 2, RULEBOOK, "Level of a coastal capital whose cell is blank"
    )
    coastal_shipyard: int = value(
        "CW-12", "Coastal shipyard", 1, RULEBOOK, "Level of other coasts whose cell is blank"
    )
    shipyard_cost: int = value("CW-12", "Shipyard cost", 3, RULEBOOK, "IP for one more level")
    top_shipyard: int = value("CW-12", "Top shipyard level", 3, RULEBOOK, "No shipyard goes higher")
    shipyard_wait: int = value(
        "CW-12", "Shipyard wait", 1, RULEBOOK, "Turns until a new level arrives", low=1
    )
    upgrade_cost: int = value(
        "CW-16", "Upgrade cost", 2, RULEBOOK, "IP, where Upgrades names no Cost"
    )
    upgrade_wait: int = value("CW-16", "Upgrade wait", 1, RULEBOOK, "Turns until it arrives", low=1)


@dataclass(frozen=True)
class ExpansionRules:
    garrison: int = value("CW-20", "Neutral garrison", 1, HOUSE, "Armies, where Garrison is blank")
    liberation_by_land: int = chance(
        "CW-21", "Liberation by land", 50, RULEBOOK, "An invaded neutral joins a bordering enemy"
    )
    liberation_by_sea: int = chance(
        "CW-21", "Liberation by sea", 30, RULEBOOK, "It joins an enemy with a fleet offshore"
    )
    chance_per_ip: int = chance(
        "CW-22", "Offer chance per IP", 10, RULEBOOK, "Each IP offered adds"
    )
    max_chance: int = chance("CW-22", "Best offer chance", 80, RULEBOOK, "No offer does better")
    offer_needs_border: bool = value(
        "CW-22", "Offers need a border", False, HOUSE, "Whether a nation may only court neighbours"
    )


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
    nuked: int = _points("Nuclear strike suffered", -20, "for a turn that has any")
    nuked_further: int = _points("Further territory nuked", -5, "for each after a turn's first")
    forced: int = _points("Forced demand", -5, "for each order that a bloc leader forces")
    regained: int = _points("Satisfaction regained", 2, "in a turn of peace with no other change")
    regained_up_to: int = _level("MG-11", "Regained up to", 85, "Satisfaction", HOUSE)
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
    treasury_lost: int = chance("MG-13", "Treasury lost in a fall", 50, HOUSE, "With the regime")
    troops_lost: int = chance(
        "MG-13", "Ground units lost in a fall", 50, HOUSE, "With the regime, rounded down"
    )
    turmoil_rebels: int = value(
        "MG-13", "Rebels in mass protests", 1, HOUSE, "Strength each turn, in a drawn territory"
    )
    chaos_rebels: int = value(
        "MG-13", "Rebels in chaos", 2, HOUSE, "Strength each turn, in a drawn territory"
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
class RebelRules:
    secession: int = value(
        "RC-52", "Secession margin", 5, HOUSE, "Rebels over the garrison, at which land secedes", 1
    )
    propaganda_cut: int = value(
        "RC-53", "Rebels lost to propaganda", 1, HOUSE, "In each of the nation's territories"
    )
    investment_price: int = value(
        "RC-53", "Local investment", 30, HOUSE, "What it costs to win over one point of rebels", 1
    )
    garrison_times: int = value(
        "RC-53", "Garrison against rebels", 2, HOUSE, "So many times the rebels remove a point", 1
    )
    investment_ip: int = value(
        "RC-53", "Local investment in IP", 1, HOUSE, "The same, under the IP economy", 1
    )


@dataclass(frozen=True)
class BlocRules:
    quorum: int = value(
        "MG-23",
        "Members for a leader's powers",
        3,
        HOUSE,
        "In a bloc that was founded in play, its leader included",
    )
    permission: int = value(
        "MG-21",
        "Permission lasts",
        3,
        HOUSE,
        "Further turns in which a leader's permission can be used",
    )
