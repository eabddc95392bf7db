"""The wordings for the covert war."""

from functools import partial

from gmtools.model.catalogue import Domain, RatedUnit
from gmtools.model.commands.covert import Aim, CounterIntelligence, FundRebels, Invest, Mission
from gmtools.orders.forms.words import AT, REST, THE, WITH, form, incomplete
from gmtools.problems import Unreadable

SABOTAGE = "(sabotage|blow up)"
TARGET = "({target:territory}|{target:nation})"
TEAMS = f"[{WITH} {{teams:number}} [covert] (team|teams|agent|agents)]"
INDUSTRY = (
    "[the|a] (industry|income|economy|factory|factories|bridge|bridges|dam|dams|railway|railways"
    "|infrastructure)"
)
MILITARY = "[the|a] (military [site|sites|base|bases|installations]|communications)"
WATCH = "(counter intelligence|counterintelligence|counter espionage|counter intel|counterintel)"
REBELS = "[the|a] (rebels|rebellion|revolt|insurgents|insurgency|guerrillas|uprising)"
BACK = "(fund|support|arm|aid|supply|back|feed|start|incite|stir up|foment)"
SUM = "{amount:money}"
SPEND = f"[spend|put] {SUM} (on|into|for|to)"


def _facility(target: str, unit: RatedUnit, teams: int = 1) -> Mission:
    if unit.domain is not Domain.BUILDING:
        raise Unreadable(f"saboteurs cannot destroy {unit.noun_plural}. Aim at military sites.")
    return Mission(target, Aim.FACILITY, teams, unit.name)


FORMS = (
    form(f"{SABOTAGE} [{INDUSTRY} ({AT}|of)] {TARGET} {TEAMS}", partial(Mission, aim=Aim.INCOME)),
    form(f"{SABOTAGE} {MILITARY} ({AT}|of) {TARGET} {TEAMS}", partial(Mission, aim=Aim.MILITARY)),
    form(f"{SABOTAGE} {TARGET} {INDUSTRY} {TEAMS}", partial(Mission, aim=Aim.INCOME)),
    form(f"{SABOTAGE} {TARGET} {MILITARY} {TEAMS}", partial(Mission, aim=Aim.MILITARY)),
    form(f"{SABOTAGE} [the|a|an] {{unit:rated}} {AT} {TARGET} {TEAMS}", _facility),
    form(
        f"(assassinate [[the] (leader|president|premier) (of|in)]|kill [the] leader of)"
        f" {{target:nation}} [leader] {TEAMS}",
        partial(Mission, aim=Aim.LEADER),
    ),
    form(f"({SPEND} {WATCH} | [fund|buy] {WATCH} [:|{WITH}|for] {SUM})", CounterIntelligence),
    form(f"{REST} {WATCH}", CounterIntelligence),
    incomplete(f"[fund|buy] {WATCH}", "this names no sum. Write spend 20 on counter-intelligence."),
    form(f"{BACK} {REBELS} in {{territory}} [{WITH}|for|:|,] {SUM}", FundRebels),
    form(f"(({SPEND}|{REST}) {REBELS} | send {SUM} to {REBELS}) in {{territory}}", FundRebels),
    incomplete(
        f"{BACK} {REBELS} in {{territory}}",
        "this names no sum. Write, say, fund rebels in {territory} with 40.",
    ),
    form(f"(invest {SUM} in | ({SPEND}|{REST}) [local] investment in) {{territory}}", Invest),
    form(f"invest in {THE} {{territory}} [{WITH}|:|,] {SUM}", Invest),
)
