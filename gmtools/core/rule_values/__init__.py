"""Every number in the rules, declared once. The Rules sheet has a row for each."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from fractions import Fraction
from typing import Any, TypeVar

from gmtools.core.rule_values.autopilot import AutopilotRules
from gmtools.core.rule_values.declaration import RuleValue
from gmtools.core.rule_values.dice_combat import (
    AirRules,
    FleetRules,
    LandRules,
    NukeRules,
    SeaRules,
)
from gmtools.core.rule_values.economy import (
    BlocRules,
    ExpansionRules,
    IndustryRules,
    RebelRules,
    SatisfactionRules,
    TreasuryRules,
    YieldRules,
)
from gmtools.core.rule_values.nations import (
    DefconRules,
    PlayerRules,
    PowerRules,
    TensionRules,
    TreatyRules,
    VictoryRules,
)
from gmtools.core.rule_values.ratio_combat import CovertRules, MissileRules, RatioRules
from gmtools.core.systems import Switches, System

G = TypeVar("G")


def _for(system: System, group: G) -> G:
    """A group of values that matter only while a system is on."""
    return field(default=group, metadata={"needs": system})


@dataclass(frozen=True)
class Rules:
    treaties: TreatyRules = TreatyRules()
    players: PlayerRules = PlayerRules()
    powers: PowerRules = _for(System.DEFCON, PowerRules())
    industry: IndustryRules = _for(System.DICE, IndustryRules())
    yields: YieldRules = _for(System.IP, YieldRules())
    expansion: ExpansionRules = _for(System.EXPANSION, ExpansionRules())
    land: LandRules = _for(System.DICE, LandRules())
    air: AirRules = _for(System.DICE, AirRules())
    fleets: FleetRules = _for(System.DICE, FleetRules())
    sea: SeaRules = _for(System.DICE, SeaRules())
    nukes: NukeRules = _for(System.DICE, NukeRules())
    defcon: DefconRules = _for(System.DEFCON, DefconRules())
    tension: TensionRules = _for(System.DEFCON, TensionRules())
    victory: VictoryRules = _for(System.IP, VictoryRules())
    treasury: TreasuryRules = _for(System.TREASURY, TreasuryRules())
    satisfaction: SatisfactionRules = _for(System.SATISFACTION, SatisfactionRules())
    rebels: RebelRules = _for(System.REBELS, RebelRules())
    blocs: BlocRules = _for(System.BLOCS, BlocRules())
    ratio: RatioRules = _for(System.RATIO, RatioRules())
    missiles: MissileRules = _for(System.RATIO, MissileRules())
    covert: CovertRules = _for(System.COVERT, CovertRules())
    autopilot: AutopilotRules = _for(System.AUTOPILOT, AutopilotRules())


def _declared_in(
    group: Any, needs: System | None
) -> Iterator[tuple[RuleValue, System | None, int | Fraction]]:
    """A group holds values, and may hold further groups."""
    for member in fields(group):
        if "declared" in member.metadata:
            yield member.metadata["declared"], needs, getattr(group, member.name)
        else:
            yield from _declared_in(
                getattr(group, member.name), member.metadata.get("needs", needs)
            )


_NEEDS = {declared: needs for declared, needs, _ in _declared_in(Rules(), None)}
RULE_VALUES = tuple(sorted(_NEEDS, key=lambda each: (_NEEDS[each] is System.AUTOPILOT, each.rule)))


def values_in_play(switches: Switches) -> list[RuleValue]:
    return [declared for declared in RULE_VALUES if switches.has(_NEEDS[declared])]


def values_of(rules: Rules, switches: Switches) -> dict[RuleValue, int | Fraction]:
    """Each value that is in play, as these rules have it."""
    found = _declared_in(rules, None)
    return {declared: value for declared, needs, value in found if switches.has(needs)}


def _changed(group: Any, values: Mapping[str, object]) -> Any:
    changes = {}
    for member in fields(group):
        stock, declared = getattr(group, member.name), member.metadata.get("declared")
        changes[member.name] = (
            values.get(declared.name, stock) if declared else _changed(stock, values)
        )
    return replace(group, **changes)


def rules_from(values: Mapping[str, object]) -> Rules:
    """The stock rules, with the named values changed."""
    rules: Rules = _changed(Rules(), values)
    return rules
