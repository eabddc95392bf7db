"""The course of a sea battle: a heading for each hour, and a line for each pair that can fight."""

from collections.abc import Iterator, Sequence

from gmtools import english
from gmtools.rules.dice_combat.sea.battle import (
    CLOSE_RANGE,
    Duel,
    Exchange,
    Hour,
    Vessel,
    damage_at,
    damage_dealt,
)

LINES_KEPT = 600
"""A battle of hundreds of ships is told pair by pair up to here, and then only by the hour."""


def lines(names: tuple[str, str], hours: Sequence[Hour]) -> Iterator[str]:
    told = 0
    for number, hour in enumerate(hours, 1):
        distance = f", range {hour.distance}" if hours[0].distance > CLOSE_RANGE else ""
        strength = f"{names[0]} has {hour.hp[0]:,} HP and {names[1]} {hour.hp[1]:,}"
        redrawn = number > 1 and hour.exchanges[0].duel is not hours[number - 2].exchanges[0].duel
        yield f"Hour {number}{distance}: {strength}.{' New pairs are drawn.' if redrawn else ''}"
        if told < LINES_KEPT:
            details = list(_pairs(hour, with_support=number == 1 or redrawn))
            yield from (f"• {detail}." for detail in details[: LINES_KEPT - told])
            told += len(details)
            if told >= LINES_KEPT:
                yield "The rest of the battle is told only by the hour."
        for name, broke in zip(names, hour.morale, strict=True):
            if broke is not None:
                yield f"• {name} is shaken, and {'breaks off' if broke else 'fights on'} (CW-50)."


def _pairs(hour: Hour, with_support: bool) -> Iterator[str]:
    if with_support:
        yield from (line for exchange in hour.exchanges for line in _support(exchange.duel))
    waiting = 0
    for exchange in hour.exchanges:
        one, other, distance = exchange.duel.first, exchange.duel.second, hour.distance
        if damage_at(one, other, distance) or damage_at(other, one, distance):
            yield _exchange(exchange, distance)
        else:
            waiting += 1
    if waiting:
        why = "out of range" if hour.distance > CLOSE_RANGE else "unable to do damage"
        yield f"{english.count(waiting, 'pair')} {'is' if waiting == 1 else 'are'} {why}"


def _title(vessel: Vessel) -> str:
    return f"{vessel.label} of {vessel.nation}"


def _support(duel: Duel) -> Iterator[str]:
    for spare in duel.spares:
        partner = duel.second if duel.spares_with_second else duel.first
        if spare.stats.support:
            yield f"{_title(spare)} supports {partner.label} with {spare.stats.support:+}"


def _exchange(exchange: Exchange, distance: int) -> str:
    """Told from the side of the higher roll."""
    duel = exchange.duel
    ships, bonuses = (duel.first, duel.second), (duel.first_bonus, duel.second_bonus)
    totals = [die + bonus for die, bonus in zip(exchange.dice, bonuses, strict=True)]
    high, low = (0, 1) if totals[0] >= totals[1] else (1, 0)
    score = " to ".join(
        f"{exchange.dice[n]}{bonuses[n]:+}" if bonuses[n] else str(exchange.dice[n])
        for n in (high, low)
    )
    winner, loser, left = ships[high], ships[low], exchange.left[low]
    if totals[0] == totals[1]:
        first, second = map(_fate, exchange.taken, exchange.left)
        fates = f"the first {first} and the second {second}"
        return f"{_title(winner)} ties with {loser.label}, {score}: {fates}"
    if not exchange.taken[low]:
        excuse = _excuse(winner, loser, distance)
        return f"{_title(winner)} outrolls {loser.label}, {score}, but {excuse}"
    if left:
        return f"{_title(winner)} hits {loser.label}, {score}, leaving it {left} HP"
    return f"{_title(winner)} sinks {loser.label}, {score}"


def _fate(taken: int, left: int) -> str:
    if not taken:
        return "is unharmed"
    return f"is left {left} HP" if left else "sinks"


def _excuse(ship: Vessel, target: Vessel, distance: int) -> str:
    if not damage_dealt(ship, target):
        return "cannot damage it"
    return "is too surprised to fire" if damage_at(ship, target, distance) else "is out of range"
