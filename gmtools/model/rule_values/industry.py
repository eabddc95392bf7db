"""The numbers for industry and expansion."""

from dataclasses import dataclass

from gmtools.model.rule_values.declaring import HOUSE, RULEBOOK, chance, value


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
