"""The wordings of every order, and the commands that they stand for."""

from collections.abc import Callable
from dataclasses import dataclass

from gmtools.model import commands as c
from gmtools.model.units import UnitType
from gmtools.names import fold
from gmtools.orders.grammar import Pattern
from gmtools.problems import Unreadable


@dataclass(frozen=True)
class Form:
    """`make` is called with the pattern's captures. A `bare` form has no verb."""

    pattern: Pattern
    make: Callable[..., c.Command]
    bare: bool = False


def form(source: str, make: Callable[..., c.Command], bare: bool = False) -> Form:
    return Form(Pattern(source), make, bare)


IP = "(ip|ips|industry points|industry point|industrial points)"
TO = "(to|->)"
AT = "(at|in|on)"
WITH = "(with|using|w [/])"
BUILD = "(build|buy|raise|recruit|train|construct|produce|purchase|muster|+)"
UNITS = "({count:number} [x] [new|more] {unit} | {unit} x {count:number})"
REST = (
    f"([spend|put|use] [all] [the|our|my] (rest|remainder|remaining|leftover|everything else)"
    f" [[of] [the|our|my] {IP}] (on|into|in|for|:|->) | (spend|put) (all|everything) [{IP}] on)"
)
SHIPYARD = "[the|our|my] (shipyard|yard|dockyard)"
SHIPYARD_AT = (
    f"({SHIPYARD} [{AT} ({{territory}} | [the|our|my] capital)]"
    f" | [the|our|my] ({{territory}}|capital) (shipyard|yard))"
)
ATTACK = "(attack|invade|assault|storm|conquer|take)"
ARMIES = (
    "({armies:number} [x] (army|armies)"
    " | (all|every|everything|[the] rest|[all] [the|our|my] remaining)"
    " [of] [the|our|my] [available] [army|armies])"
)
OTHER = "{other:nation}"
PROPOSE = "[form|sign|propose|accept|offer|make|join|agree to|conclude] [a|an|the]"
END = "(leave|end|break|cancel|quit|dissolve|stop) [the|our|my]"


def _one(unit: UnitType, written: str) -> c.Build:
    if any(f"{written} ".startswith(f"{fold(plural)} ") for plural in unit.plurals()):
        raise Unreadable(f"this does not say how many. Write, say, build 2 {unit.noun_plural}.")
    return c.Build(unit, 1)


def _attack(territory: str, armies: int | None = None) -> c.Attack:
    return c.Attack(territory, armies)


def _attack_without_armies(territory: str) -> c.Command:
    raise Unreadable(
        f"this does not say how many armies go. Write attack {territory} with 2 armies,"
        " or with all armies."
    )


def _offer_without_amount(territory: str) -> c.Command:
    raise Unreadable(f"this does not say how much. Write, say, offer 3 IP to {territory}.")


FORMS = (
    form(f"{BUILD} {UNITS}", c.Build),
    form(UNITS, c.Build, bare=True),
    form(f"{BUILD} {{written:ahead}} {{unit}}", _one),
    form(f"(spend|put) {{budget:number}} {IP} (on|into) {{unit}}", c.Build),
    form(f"{REST} {{unit}}", c.Build),
    form(f"(upgrade|improve|expand|enlarge) {SHIPYARD_AT}", c.UpgradeShipyard),
    form(f"{REST} [a] {SHIPYARD_AT}", lambda territory=None: c.UpgradeShipyard(territory, True)),
    form(f"(offer|bid|invest) {{ip:number}} [{IP}] ({TO}|for|in|on) {{territory}}", c.Offer),
    form(f"(offer|bribe|court) {{territory}} [{WITH}] {{ip:number}} [{IP}]", c.Offer),
    form(f"[spend] {{ip:number}} {IP} ({TO}|on|for) {{territory}}", c.Offer),
    form(f"{REST} [[a|an] (offer|offers) {TO}] {{territory}}", c.Offer),
    form(f"offer [the] (rest|remainder|remaining {IP}) {TO} {{territory}}", c.Offer),
    form(f"(offer|make an offer) {TO} {{territory}}", _offer_without_amount),
    form(f"(give|gift|send|donate|pay|transfer) {{amount:number}} {IP} {TO} {OTHER}", c.Give),
    form(f"(give|gift|send|pay) {OTHER} {{amount:number}} {IP}", c.Give),
    form(f"(declare war|declaration of war|dow|go to war) [on|against|with] {OTHER}", c.DeclareWar),
    form(f"(ally [ourselves] | {PROPOSE} alliance) [with|to|from] {OTHER}", c.Ally),
    form(f"({PROPOSE}|sue for) (peace [treaty]|ceasefire) (with|to|from) {OTHER}", c.MakePeace),
    form(f"{END} alliance with {OTHER}", c.LeaveAlliance),
    form(f"{END} (trade|trading) [deal|agreement] with {OTHER}", c.EndTrade),
    form(f"(cede|give|hand over|hand|surrender|transfer) {{territory}} {TO} {OTHER}", c.Cede),
    form(f"accept [[the] cession of] {{territory}} [from {OTHER}]", c.AcceptCession),
    form(f"{ATTACK} {{territory}} ({WITH}|,|:) {ARMIES}", _attack),
    form(f"{ATTACK} {{territory}} {WITH} {{armies:number}}", _attack),
    form(f"(send|march) {ARMIES} (into|against|at|{TO} [{ATTACK}]) {{territory}}", _attack),
    form(f"[use] {ARMIES} [to] {ATTACK} {{territory}}", _attack),
    form(f"{ATTACK} {{territory}}", _attack_without_armies),
)
