"""Every number in the rules, declared once. The Rules sheet has a row for each."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, TypeVar

from gmtools import limits

T = TypeVar("T", int, bool)
RULEBOOK, HOUSE = "rulebook", "house"


@dataclass(frozen=True)
class RuleValue:
    rule: str
    name: str
    default: int | bool
    source: str
    meaning: str
    low: int
    high: int
    percent: bool


def value(
    rule: str,
    name: str,
    default: T,
    source: str,
    meaning: str,
    low: int = 0,
    high: int = limits.COUNT,
    percent: bool = False,
) -> T:
    declared = RuleValue(rule, name, default, source, meaning, low, high, percent)
    return field(default=default, metadata={"declared": declared})


def chance(rule: str, name: str, default: int, source: str, meaning: str) -> int:
    return value(rule, name, default, source, f"{meaning}, in percent", high=100, percent=True)


def _morale(face: int, modifier: int) -> int:
    meaning = f"Added to a side's battle rolls when its morale d6 shows {face}"
    return value("CW-30", f"Morale on a {face}", modifier, RULEBOOK, meaning, -100, 100)


def _defcon(power: str, act: str, level: int) -> int:
    meaning = f"A {power} may {act} at this DEFCON and below (0: never)"
    return value("CW-87", f"{power} may {act}", level, RULEBOOK, meaning, high=5)


@dataclass(frozen=True)
class PowerRules:
    major: int = value("CW-03", "Major Power size", 4, RULEBOOK, "Territories to be a Major Power")
    superpower: int = value(
        "CW-03", "Superpower size", 8, RULEBOOK, "Territories to be a Superpower"
    )


@dataclass(frozen=True)
class IndustryRules:
    per_territory: int = value("CW-10", "IP per territory", 1, RULEBOOK, "Yielded each turn")
    per_wasteland: int = value("CW-10", "IP per wasteland", 0, HOUSE, "Yielded each turn")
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


@dataclass(frozen=True)
class ExpansionRules:
    garrison: int = value("CW-20", "Neutral garrison", 1, HOUSE, "Armies, where Garrison is blank")
    liberation_by_land: int = chance(
        "CW-21", "Liberation by land", 50, RULEBOOK, "An invaded neutral joins a bordering enemy"
    )
    chance_per_ip: int = chance(
        "CW-22", "Offer chance per IP", 10, RULEBOOK, "Each IP offered adds"
    )
    max_chance: int = chance("CW-22", "Best offer chance", 80, RULEBOOK, "No offer does better")
    offer_needs_border: bool = value(
        "CW-22", "Offers need a border", False, HOUSE, "Whether a nation may only court neighbours"
    )


@dataclass(frozen=True)
class LandRules:
    morale_1: int = _morale(1, -2)
    morale_2: int = _morale(2, 0)
    morale_3: int = _morale(3, 2)
    morale_4: int = _morale(4, 2)
    morale_5: int = _morale(5, 2)
    morale_6: int = _morale(6, 3)
    die: int = value("CW-31", "Land battle die", 20, RULEBOOK, "Sides of the opposed die", 2, 100)

    @property
    def morale(self) -> tuple[int, ...]:
        """The modifier for each face of the morale die."""
        low, high = (self.morale_1, self.morale_2), (self.morale_5, self.morale_6)
        return (*low, self.morale_3, self.morale_4, *high)


@dataclass(frozen=True)
class DefconRules:
    regional_invades: int = _defcon("Regional Power", "invade neutrals", 5)
    major_invades: int = _defcon("Major Power", "invade neutrals", 4)
    superpower_invades: int = _defcon("Superpower", "invade neutrals", 3)
    regional_declares: int = _defcon("Regional Power", "declare war", 4)
    major_declares: int = _defcon("Major Power", "declare war", 3)
    superpower_declares: int = _defcon("Superpower", "declare war", 2)
    regional_defends: int = _defcon("Regional Power", "defend an ally", 4)
    major_defends: int = _defcon("Major Power", "defend an ally", 4)
    superpower_defends: int = _defcon("Superpower", "defend an ally", 4)


@dataclass(frozen=True)
class TreatyRules:
    patience: int = value(
        "TN-07", "Proposal lasts", 1, HOUSE, "Further turns in which the other nation can agree"
    )


@dataclass(frozen=True)
class Rules:
    treaties: TreatyRules = TreatyRules()
    powers: PowerRules = PowerRules()
    industry: IndustryRules = IndustryRules()
    expansion: ExpansionRules = ExpansionRules()
    land: LandRules = LandRules()
    defcon: DefconRules = DefconRules()


def _declarations() -> Iterator[tuple[str, str, RuleValue]]:
    for group in fields(Rules):
        for member in fields(getattr(Rules, group.name)):
            yield group.name, member.name, member.metadata["declared"]


RULE_VALUES = tuple(declared for _, _, declared in _declarations())


def rules_from(values: Mapping[str, int | bool]) -> Rules:
    """The stock rules, with the named values changed."""
    changes: dict[str, dict[str, Any]] = {}
    for group, member, declared in _declarations():
        if declared.name in values:
            changes.setdefault(group, {})[member] = values[declared.name]
    return Rules(**{g: replace(getattr(Rules, g), **changed) for g, changed in changes.items()})
