"""The numbers for missile and nuclear technology, and for firing missiles."""

from dataclasses import dataclass

from gmtools.model.rule_values.declaring import HOUSE, RULEBOOK, chance, value


@dataclass(frozen=True)
class MissileRules:
    top_tier: int = value("MG-40", "Highest tier", 5, RULEBOOK, "Of either technology")
    missile_tier_cost: int = value("MG-40", "Missile tier cost", 300, RULEBOOK, "For each tier")
    nuclear_tier_cost: int = value("MG-40", "Nuclear tier cost", 500, RULEBOOK, "For each tier")
    tier_wait: int = value(
        "MG-40", "Turns between tiers", 2, RULEBOOK, "To pass between two upgrades of one track"
    )
    needs_permission: bool = value(
        "MG-41",
        "Nuclear tier needs permission",
        True,
        RULEBOOK,
        "From the bloc's leader, or for a non-aligned country from the GM",
    )
    interception: int = chance(
        "MG-44", "SAM stops a missile", 50, HOUSE, "The chance of each that is fired"
    )
    points_a_defence: int = value(
        "MG-44",
        "Missile points to destroy 1 defence",
        10,
        HOUSE,
        "Of the attack that lands, for each point of defence value",
        low=1,
    )
    nuclear_ruin: int = chance(
        "MG-44", "Income lost to a nuclear hit", 100, HOUSE, "Of the territory's share"
    )
