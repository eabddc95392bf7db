"""Puts a sea battle into words, a line for each hour."""

from collections.abc import Iterator, Sequence

from gmtools import english
from gmtools.model.events import Battle, Side, Victor
from gmtools.model.fleets import describe
from gmtools.rules.sea.battle import CLOSE_RANGE, Exchange, Hour, Result, Squadron, Vessel
from gmtools.rules.sea.contact import Contact, Navy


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
    working = [] if forced else [*contact.working, *_hours(names, result.hours)]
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


def _hours(names: tuple[str, str], hours: Sequence[Hour]) -> Iterator[str]:
    if hours:
        yield (
            f"In each pair the ship of {names[0]} comes first. Its roll includes any support"
            " (CW-46)."
        )
    for number, hour in enumerate(hours, 1):
        distance = f", range {hour.distance}" if hours[0].distance > CLOSE_RANGE else ""
        morale = [
            f" {name} is shaken, and {'breaks off' if broke else 'fights on'} (CW-50)."
            for name, broke in zip(names, hour.morale, strict=True)
            if broke is not None
        ]
        yield (
            f"Hour {number}{distance}:"
            f" {'; '.join(map(_exchange, hour.exchanges))}.{''.join(morale)}"
        )


def _exchange(exchange: Exchange) -> str:
    duel = exchange.duel
    return " v ".join(
        _ship(*details)
        for details in zip(
            (duel.first, duel.second),
            exchange.dice,
            (duel.first_bonus, duel.second_bonus),
            exchange.taken,
            exchange.left,
            strict=True,
        )
    )


def _ship(vessel: Vessel, die: int, bonus: int, taken: int, left: int) -> str:
    fate = "" if not taken else f" (hit, {left} HP left)" if left else " (sunk)"
    return f"{vessel.label} rolls {die}{f'{bonus:+}' if bonus else ''}{fate}"
