"""The wordings for standing orders."""

from functools import partial
from typing import Any

from gmtools.model.catalogue import NUKES, RatedUnit, Trait
from gmtools.model.commands.ratio import SetStance
from gmtools.model.military import Stance
from gmtools.orders.forms.words import AT, THE, Form, form

_HEAD = "[standing (order|orders) [:]]"
_WHERE = (
    f"[({AT}|along) {{place:territory}}|everywhere|on (all|every) (borders|border|fronts|front)]"
)
_TROOPS = f"[[all|{{many:number}}] {THE} ({{who:rated}}|troops|forces|units|aircraft|planes)]"
_STOP = "(cancel|stop|end|no more|no longer|do not|dont|never|no)"
_SUPERIOR = (
    "((from|before|if (attacked by|facing|faced with)) [a|any] (superior|stronger)"
    " (force|forces|enemy)"
    "|(if|when) (outnumbered|outmatched|losing|attacked))"
)
_RETREAT = "(withdraw|retreat|fall back)"
_AIR_NUKES = "((anti aircraft|aa) nukes|nuclear (sams|anti aircraft missiles))"
_NUKES = "[tactical] (nukes|nuke|nuclear weapons|warheads)"
_IF = "((if|when) [we are] (invaded|attacked)|against (invaders|any invasion|bombers|air raids))"
_IF_THERE = "(if|when) {place:territory} is (invaded|attacked)"
_SAMS = f"[all] {THE} (sams|sam sites)"
_LIMIT = "[[up to|at most] {limit:number}]"

_WORDS = {
    Stance.DIG_IN: f"{_TROOPS} (dig in|digs in|digging in|entrench) {_TROOPS}",
    Stance.DISPERSE: f"(disperse|dispersing|dispersal|spread out) {_TROOPS}",
    Stance.SPARE_PLANES: "[keep|send] asw (planes|aircraft) (against|on|for) ships",
    Stance.HOLD_FIRE: f"[{_SAMS} [to|:|,]] (hold|holding) [sam|their|our] fire",
}
_ENDINGS: dict[Stance | None, str] = {
    **dict(_WORDS.items()),
    Stance.WITHDRAW: f"({_RETREAT}|withdrawing|withdrawal|retreating) [{_SUPERIOR}]",
    Stance.NUKES: f"[use|using] {_NUKES} [{_IF}]",
    Stance.AIR_NUKES: f"[use|using] {_AIR_NUKES} [{_IF}]",
    Stance.SEQUENCE: "sea phases",
    None: f"[all] {THE} standing orders",
}


def _set(
    stance: Stance | None, who: RatedUnit | None = None, many: int = 0, **found: Any
) -> SetStance:
    """Naming the troops adds nothing: the order is for all that it can bear on."""
    return SetStance(stance, **found)


def _nukes(
    warhead: RatedUnit | None = None, limit: int = 0, place: str = "", written: str = ""
) -> SetStance | None:
    if warhead and NUKES.isdisjoint(warhead.traits):
        return None
    if warhead and Trait.AIR_NUKE in warhead.traits:
        return SetStance(Stance.AIR_NUKES, place, limit=limit)
    plain = written.removeprefix("tactical ").startswith(("nuke", "warhead"))
    return SetStance(Stance.NUKES, place, limit=limit, warhead=None if plain else warhead)


def _standing(source: str, stance: Stance | None, **meaning: Any) -> Form:
    return form(f"{_HEAD} {source}", partial(_set, stance, **meaning))


_WEAPON = f"{_LIMIT} {THE} ({{written:ahead}} [tactical] {{warhead:rated}}|{_NUKES})"
FORMS = (
    *(_standing(f"{words} {_WHERE}", stance) for stance, words in _WORDS.items()),
    _standing("fortify {place:territory}", Stance.DIG_IN),
    _standing(f"{{who:rated}} {AT} {{place:territory}} (dig|digs) in", Stance.DIG_IN),
    _standing(
        f"{_RETREAT} ({_SUPERIOR} {_WHERE}|({AT}|from) {{place:territory}} {_SUPERIOR})",
        Stance.WITHDRAW,
    ),
    form(f"{_HEAD} use {_WEAPON} ({_WHERE} [,] {_IF}|{_IF} {_WHERE}|{_IF_THERE})", _nukes),
    form(f"{_HEAD} ({_IF}|{_IF_THERE}) [,] use {_WEAPON}", _nukes),
    form(f"{_HEAD} defend [{{place:territory}}] with {_WEAPON}", _nukes),
    _standing(f"use {_LIMIT} {_AIR_NUKES} {_WHERE} [{_IF}]", Stance.AIR_NUKES),
    _standing(f"(sea phases {_WHERE} [:] {{phases:phase_list}})", Stance.SEQUENCE),
    _standing(f"([at sea|{AT} {{place:territory}}] [,|:] {{phases}})", Stance.SEQUENCE),
    _standing(
        f"{{phases}} (at sea|in (sea|naval) battles|{AT} {{place:territory}})", Stance.SEQUENCE
    ),
    *(_standing(f"{_STOP} {words} {_WHERE}", s, in_force=False) for s, words in _ENDINGS.items()),
    _standing(
        f"(stand and fight|stand fast|hold at all costs) {_WHERE}", Stance.WITHDRAW, in_force=False
    ),
    _standing(f"(do not|dont) (fire|use) {_SAMS} {_WHERE}", Stance.HOLD_FIRE),
    _standing(
        f"[{_SAMS} [to|:|,]] (fire at will|resume firing) {_WHERE}",
        Stance.HOLD_FIRE,
        in_force=False,
    ),
    _standing("hold {place:territory} at all costs", Stance.WITHDRAW, in_force=False),
    _standing(f"concentrate {_TROOPS} {_WHERE}", Stance.DISPERSE, in_force=False),
)
