"""The wordings for attacks by the dice."""

from gmtools.model.commands.war import Airstrike, Attack, Nuke
from gmtools.orders.forms.words import THE, TO, WITH, form, incomplete

ATTACK = (
    "(attack|atk|invade|assault|storm|conquer|take|seize|capture|land (in|on|at)"
    "|[launch an] [amphibious] (attack on|assault on|invasion of))"
)
_WAY = f"(from {{origin:territory}} | (from|via|using|aboard) {THE} {{origin:fleet}} | by sea)"
_TARGET = f"{{territory}} [{_WAY}]"
ALL = f"(all|every|[the] rest|[all] {THE} remaining) [of] {THE} [available]"
ARMIES = f"({{armies:number}} [x|of (our|my|the)] (army|armies|armys) | {ALL} [army|armies|troops])"
_WING = "([air] (wing|wings)|airwing|airwings|aw)"
WINGS = f"({{wings:number}} [x] {_WING} | {{all_wings:ahead}} {ALL} {_WING})"
FORCES = (
    f"({ARMIES} [([,] and|,|+|plus|with|supported by) {WINGS}] | {WINGS} (and|,|+) {ARMIES}"
    " | {all_wings:ahead} everything)"
)
NUKES = "({count:number} [x] | the) (nuke|nukes|nuclear weapon|nuclear weapons)"


def _attack(
    territory: str, armies: int | None = None, wings: int = 0, all_wings: str = "", origin: str = ""
) -> Attack:
    """Armies have no place on the map, so an `origin` changes nothing."""
    return Attack(territory, armies, None if all_wings else wings)


def _strike(territory: str, wings: int | None = None, all_wings: str = "") -> Airstrike:
    return Airstrike(territory, wings)


def _sweep(territory: str, wings: int | None = None, all_wings: str = "") -> Airstrike:
    return Airstrike(territory, wings, sweep=True)


_STRIKE = "((airstrike|air strike|air raid) [on|against]|bomb|strike|raid)"

FORMS = (
    form(f"{ATTACK} {_TARGET} [[,] {WITH}|,|:] {FORCES}", _attack),
    form(f"{ATTACK} {{territory}} {WITH} {FORCES} {_WAY}", _attack),
    form(f"{ATTACK} {{territory}} {WITH} {{armies:number}}", _attack),
    form(
        f"(send|march|land) {FORCES} (into|against|at|in|on|{TO} [{ATTACK}]) {{territory}}", _attack
    ),
    form(f"[use|have] {FORCES} ([to|will] {ATTACK}|{TO}) {{territory}}", _attack),
    incomplete(
        f"{ATTACK} {{territory}}",
        "this does not say how many armies go. Write attack {territory} with 2 armies,"
        " or with all armies.",
    ),
    form(
        f"({_STRIKE}|attack) [[the] (fleet|fleets|ships) in] {{territory}} {WITH} {WINGS}", _strike
    ),
    form(f"[send|use] {WINGS} [to] ({_STRIKE}|attack|against) {{territory}}", _strike),
    incomplete(
        f"({_STRIKE}|attack) {THE} {{fleet}} {WITH} {WINGS}",
        "a raid is on a sea zone, since fleets move first. Name the zone where {fleet} will be.",
    ),
    form(f"(sweep|fighter sweep) [over] {{territory}} {WITH} {WINGS}", _sweep),
    incomplete(
        f"{_STRIKE} {{territory}}",
        "this does not say how many wings go. Write airstrike {territory} with 2 air wings.",
    ),
    form(f"(nuke|nuclear strike on) {{territory}} [{WITH} {NUKES}]", Nuke),
    form(f"(fire|launch|drop|use) {NUKES} (at|on|against) {{territory}}", Nuke),
    form("(fire|launch|drop) nuke (at|on|against) {territory}", Nuke),
)
