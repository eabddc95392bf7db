"""Puts a sea battle into words, with its outcome and losses."""

from collections.abc import Sequence

from gmtools import english
from gmtools.model.events import Battle, Side, Victor
from gmtools.model.fleets import describe
from gmtools.rules.dice_combat.sea import hour_by_hour
from gmtools.rules.dice_combat.sea.battle import Result, Squadron
from gmtools.rules.dice_combat.sea.contact import Contact, Navy


def report(
    zone: str, contact: Contact, first: Squadron, second: Squadron, result: Result, forced: bool
) -> Battle:
    sides = _side(contact.attackers, first), _side(contact.defenders, second)
    names = english.join(sides[0].nations), english.join(sides[1].nations)
    victor = {(False, True): Victor.ATTACKER, (True, False): Victor.DEFENDER}.get(result.defeated)
    surprise = ", taking it by surprise" if contact.advantage else ""
    opening = (
        f"The navy of {names[0]} ({sides[0].forces}) engages that of {names[1]} ({sides[1].forces})"
        f" in {zone}{surprise}."
    )
    ending = _ending(names, (first, second), result, forced)
    losses = [
        f"{name} {'lose' if len(side.nations) > 1 else 'loses'} {side.losses}"
        for name, side in zip(names, sides, strict=True)
        if side.losses != "none"
    ]
    toll = english.sentence("; ".join(losses)) if losses else "No ship is sunk."
    working = [] if forced else [*contact.working(), *hour_by_hour.lines(names, result.hours)]
    return Battle(
        rule="TN-06" if forced else "CW-47",
        story=f"{english.sentence(opening)} {english.sentence(ending)} {toll}",
        theatre="Sea",
        place=zone,
        attacker=sides[0],
        defender=sides[1],
        victor=victor or Victor.DRAW,
        working=tuple(working),
    )


def _side(navies: Sequence[Navy], squadron: Squadron) -> Side:
    return Side(
        nations=tuple(navy.nation for navy in navies),
        forces=describe(vessel.unit for vessel in squadron.vessels),
        losses=describe(vessel.unit for vessel in squadron.vessels if not vessel.hp) or "none",
    )


def _ending(
    names: tuple[str, str], squadrons: tuple[Squadron, Squadron], result: Result, forced: bool
) -> str:
    fates = [
        f"the navy of {name} {'breaks off' if any(v.hp for v in squadron.vessels) else 'is sunk'}"
        for name, squadron, defeated in zip(names, squadrons, result.defeated, strict=True)
        if defeated
    ]
    if forced:
        return f"By the GM's ruling, {fates[0]}"
    if not result.duration:
        return "Neither side can harm the other"
    after = f"After {english.count(result.duration, 'hour')}"
    if len(fates) == 1:
        return f"{after} {fates[0]}"
    return f"{after} it is a draw" + (f": {english.join(fates)}" if fates else "")
