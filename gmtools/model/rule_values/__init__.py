"""Every number in the rules, declared once. The Rules sheet has a row for each."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from gmtools.model.rule_values.declaring import RuleValue
from gmtools.model.rule_values.industry import ExpansionRules, IndustryRules
from gmtools.model.rule_values.nations import (
    DefconRules,
    PlayerRules,
    PowerRules,
    TensionRules,
    TreatyRules,
    VictoryRules,
)
from gmtools.model.rule_values.war import AirRules, FleetRules, LandRules, NukeRules, SeaRules


@dataclass(frozen=True)
class Rules:
    treaties: TreatyRules = TreatyRules()
    players: PlayerRules = PlayerRules()
    powers: PowerRules = PowerRules()
    industry: IndustryRules = IndustryRules()
    expansion: ExpansionRules = ExpansionRules()
    land: LandRules = LandRules()
    air: AirRules = AirRules()
    fleets: FleetRules = FleetRules()
    sea: SeaRules = SeaRules()
    nukes: NukeRules = NukeRules()
    defcon: DefconRules = DefconRules()
    tension: TensionRules = TensionRules()
    victory: VictoryRules = VictoryRules()


def _declarations() -> Iterator[tuple[str, str, RuleValue]]:
    for group in fields(Rules):
        for member in fields(getattr(Rules, group.name)):
            yield group.name, member.name, member.metadata["declared"]


RULE_VALUES = tuple(sorted((declared for _, _, declared in _declarations()), key=lambda v: v.rule))


def rules_from(values: Mapping[str, int | bool]) -> Rules:
    """The stock rules, with the named values changed."""
    changes: dict[str, dict[str, Any]] = {}
    for group, member, declared in _declarations():
        if declared.name in values:
            changes.setdefault(group, {})[member] = values[declared.name]
    return Rules(**{g: replace(getattr(Rules, g), **changed) for g, changed in changes.items()})
