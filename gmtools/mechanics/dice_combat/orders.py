"""The orders of combat by the dice, and their wordings."""

from dataclasses import replace
from fractions import Fraction
from functools import partial

from gmtools import english
from gmtools.core.canals import CANAL
from gmtools.core.combat import Build
from gmtools.core.grammar import AT, BUILD, IP, REST, THE, TO, WITH, form, incomplete
from gmtools.core.orders import Command, Purchase, Stage, StatedPrice
from gmtools.core.units import Arm, UnitType
from gmtools.mechanics.diplomacy.wars import Hostility
from gmtools.names import fold
from gmtools.problems import Unreadable


class Adopt(Purchase):
    upgrade: str

    is_once_only = True

    def __str__(self) -> str:
        return f"{'rest on' if self.last else 'adopt'} {self.upgrade}"


def _so_many(number: int | None, noun: str) -> str:
    """None is all that are not yet committed."""
    return f"all {english.plural(noun)}" if number is None else english.count(number, noun)


class Attack(Hostility):
    armies: int | None
    wings: int | None = 0

    def __str__(self) -> str:
        wings = "" if self.wings == 0 else f" and {_so_many(self.wings, 'air wing')}"
        return f"attack {self.territory} with {_so_many(self.armies, 'army')}{wings}"


class Defend(Command):
    territory: str
    armies: int | None = None

    stage = Stage.BATTLES
    rolls_dice = True

    def __str__(self) -> str:
        return f"defend {self.territory} with {_so_many(self.armies, 'army')}"


class Airstrike(Hostility):
    """A `sweep` only seeks out the air wings that defend the place."""

    wings: int | None = None
    sweep: bool = False

    def __str__(self) -> str:
        verb = "sweep" if self.sweep else "airstrike"
        return f"{verb} {self.territory} with {_so_many(self.wings, 'air wing')}"


class Nuke(Hostility):
    count: int = 1

    def __str__(self) -> str:
        return f"nuke {self.territory}" + (f" with {self.count:,} nukes" if self.count > 1 else "")


class Move(Command):
    fleet: str
    zone: str

    stage = Stage.BATTLES
    rolls_dice = True
    reads_as = "move {fleet} to {zone}"


class Hold(Command):
    """Changes nothing, but gives a ruling on the fleet's battles a row to stand in."""

    fleet: str

    stage = Stage.BATTLES
    rolls_dice = True
    reads_as = "hold {fleet}"


class Repair(Purchase):
    fleet: str

    reads_as = "repair {fleet}"


class Transfer(Command):
    """With no `unit`, ships of any type; with no `count`, all of them."""

    source: str
    target: str
    unit: UnitType | None = None
    count: int | None = None
    damaged: bool = False

    stage = Stage.BATTLES

    @property
    def founds(self) -> str:
        return self.target

    @property
    def noun(self) -> str:
        return ("damaged " if self.damaged else "") + (self.unit.noun if self.unit else "ship")

    def __str__(self) -> str:
        return f"transfer {_so_many(self.count, self.noun)} from {self.source} to {self.target}"


UNITS = "([x] {count:number} [x] [new|more|additional|extra] {unit} | {unit} x {count:number})"
_PLACE = f"({AT} {{place:territory}} | {AT} {THE} capital)"
_FLEET = "((for|into|to join|[,] and add (it|them) to|->) ({fleet:any_fleet} | [a] new fleet))"
WHERE = f"[{_PLACE} [{_FLEET}] | {_FLEET} [{_PLACE}]]"
ATTACK = (
    "(attack|atk|invade|assault|storm|conquer|take|seize|capture|land (in|on|at)"
    "|[launch an] [amphibious] (attack on|assault on|invasion of))"
)
_WAY = f"(from {{_origin:territory}} | (from|via|using|aboard) {THE} {{_origin:fleet}} | by sea)"
_ATTACKED = f"{{territory}} [{_WAY}]"
ALL = f"(all|every|[the] rest|[all] {THE} remaining) [of] {THE} [available]"
ARMIES = f"({{armies:number}} [x|of (our|my|the)] (army|armies|armys) | {ALL} [army|armies|troops])"
_WING = "([air] (wing|wings)|airwing|airwings|aw)"
WINGS = f"({{wings:number}} [x] {_WING} | {{_all:ahead}} {ALL} {_WING})"
_SUPPORT = WINGS.replace("_all:", "all_wings:")
FORCES = (
    f"({ARMIES} [([,] and|,|+|plus|with|supported by) {_SUPPORT}] | {_SUPPORT} (and|,|+) {ARMIES}"
    " | {all_wings:ahead} everything)"
)
NUKES = "({count:number} [x] | the) (nuke|nukes|nuclear weapon|nuclear weapons)"
_STRIKE = "((airstrike|air strike|air raid) [on|against]|bomb|strike|raid)"
FLEET = "[our|my] {fleet}"
SHIPS = (
    "[{count:number} [x]|all [the|our|my]|the] [{damaged:ahead} damaged]"
    " ({written:ahead} {unit}|ships|ship)"
)
_VIA = f"(via|through|by way of) {THE} ({{via:territory}} | {CANAL})"
_SOURCE = f"from {THE} {{source:fleet}}"
_TARGET = f"({TO}|into) {{target:any_fleet}}"


def _build(
    unit: UnitType,
    count: int | None = None,
    budget: int | None = None,
    place: str = "",
    fleet: str = "",
) -> Build[UnitType] | None:
    if unit.arm is Arm.SHIP:
        return Build(unit, count, budget, place, fleet)
    return None if fleet else Build(unit, count, budget)  # The others have no place on the map.


def _is_plural(unit: UnitType, written: str) -> bool:
    return any(f"{written} ".startswith(f"{fold(plural)} ") for plural in unit.plurals())


def _budget(
    unit: UnitType, written: str, budget: int, place: str = "", fleet: str = ""
) -> Build[UnitType] | None:
    """The sum is a budget in `3 IP - armies`, and a price in `4 IP - cruiser`."""
    if _is_plural(unit, written):
        return _build(unit, None, budget, place, fleet)
    one = _build(unit, 1, None, place, fleet) if budget == unit.cost else None
    return one and replace(one, stated_price=StatedPrice(Fraction(budget), 1))


def _one(unit: UnitType, written: str, place: str = "", fleet: str = "") -> Build[UnitType] | None:
    if _is_plural(unit, written):
        raise Unreadable(f"this does not say how many. Write, say, build 2 {unit.noun_plural}.")
    return _build(unit, 1, None, place, fleet)


BUILDS = (
    form(f"{BUILD} {UNITS} {WHERE}", _build),
    form(f"{UNITS} {WHERE}", _build, bare=True),
    form(f"{BUILD} {{written:ahead}} {{unit}} {WHERE}", _one),
    form(
        f"(spend|put) ({{budget:number}} {IP} | ₪ {{budget:number}}) (on|into) {{unit}} {WHERE}",
        _build,
    ),
    form(
        f"[{BUILD}] {{budget:number}} {IP} [on|for|into|of|worth of|:|->] {{written:ahead}}"
        f" {{unit}} {WHERE}",
        _budget,
    ),
    form(f"{BUILD} {{unit}} (:|=) {{count:number}}", _build),
    form(f"{REST} {{unit}} {WHERE}", _build),
)
ADOPTIONS = (
    form(
        "(adopt [upgrade]|research|develop|switch to|upgrade to|upgrade :) {upgrade} [upgrade]"
        f" [[for {THE}] {{_unit:unit}}]",
        Adopt,
    ),
    form("(buy|purchase) {upgrade} upgrade", Adopt),
    form(f"upgrade {THE} {{_unit:unit}} (to|with|:) {{upgrade}}", Adopt),
    form(f"{REST} {{upgrade}}", partial(Adopt, last=True)),
)


def _attack(
    territory: str, armies: int | None = None, wings: int = 0, all_wings: str = ""
) -> Attack:
    return Attack(territory, armies, None if all_wings else wings)


ATTACKS = (
    form(f"{ATTACK} {_ATTACKED} [[,] {WITH}|,|:] {FORCES}", _attack),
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
)
_DEFEND = "(defend|reinforce|garrison|guard|protect|help defend)"
DEFENCES = (
    form(f"({_DEFEND}|hold) {{territory}} {WITH} ({ARMIES}|{{armies:number}})", Defend),
    form(f"[send|use|post|keep] {ARMIES} [to|will] {_DEFEND} {{territory}}", Defend),
    form(f"(post|station) {ARMIES} {AT} {{territory}}", Defend),
)
AIRSTRIKES = (
    form(
        f"({_STRIKE}|attack) [[the] (fleet|fleets|ships) in] {{territory}} {WITH} {WINGS}",
        Airstrike,
    ),
    form(f"[send|use] {WINGS} [to] ({_STRIKE}|attack|against) {{territory}}", Airstrike),
    incomplete(
        f"({_STRIKE}|attack) {THE} {{fleet}} {WITH} {WINGS}",
        "a raid is on a sea zone, since fleets move first. Name the zone where {fleet} will be.",
    ),
    form(
        f"(sweep|fighter sweep) [over] {{territory}} {WITH} {WINGS}", partial(Airstrike, sweep=True)
    ),
    incomplete(
        f"{_STRIKE} {{territory}}",
        "this does not say how many wings go. Write airstrike {territory} with 2 air wings.",
    ),
)
NUCLEAR_STRIKES = (
    form(f"(nuke|nuclear strike on) {{territory}} [{WITH} {NUKES}]", Nuke),
    form(f"(fire|launch|drop|use) {NUKES} (at|on|against) {{territory}}", Nuke),
    form("(fire|launch|drop) nuke (at|on|against) {territory}", Nuke),
)


def _transfer(
    source: str,
    target: str,
    unit: UnitType | None = None,
    count: int | None = None,
    damaged: str = "",
    written: str = "",
) -> Transfer | None:
    if unit and unit.arm is not Arm.SHIP:
        return None
    one = unit and not _is_plural(unit, written)
    return Transfer(source, target, unit, count or (1 if one else None), bool(damaged))


MOVES = (
    form(
        f"(move|sail|send|deploy) {FLEET} [from {{_origin:territory}}] [{TO}|into]"
        f" {{zone:territory}}",
        Move,
    ),
    form(
        f"{FLEET} [:] [[will] (move|sail|go)|moves|sails|goes|heads] {TO} {{zone:territory}}", Move
    ),
    *(
        incomplete(
            f"(move|sail|send) {FLEET} {route}",
            "a fleet takes the shortest way that is open to it (CW-41). Write move {fleet} to"
            " {zone}, or name a zone on the way.",
        )
        for route in (f"{TO} {{zone:territory}} {_VIA}", f"{_VIA} {TO} {{zone:territory}}")
    ),
    incomplete(
        f"(attack|engage|sink) {THE} {{fleet}} [{WITH} [our|my] {{own:fleet}}]",
        "fleets at war fight unasked if they meet (CW-43). Move a fleet to the zone of {fleet}.",
    ),
)
HOLDS = (
    form(f"(hold|patrol with) {FLEET}", Hold),
    form(f"{FLEET} [:] (hold|holds|stay|stays|patrols) [position|put]", Hold),
)
REPAIRS = (form(f"(repair|refit|fix) {FLEET}", Repair),)
TRANSFERS = (
    form(
        f"(transfer|move|detach|split [off]) {SHIPS} ({_SOURCE} {_TARGET} | {_TARGET} {_SOURCE})",
        _transfer,
    ),
    form(f"merge {THE} {{source:fleet}} (into|with) {{target:fleet}}", Transfer),
)
