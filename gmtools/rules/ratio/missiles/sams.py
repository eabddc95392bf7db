"""MG-44: SAMs, which fire without an order at missiles and at raiding aircraft."""

import math
from collections import Counter
from fractions import Fraction

from gmtools import english
from gmtools.model.catalogue import RatedUnit, Trait, describe
from gmtools.model.game import Game, Territory
from gmtools.model.military import Stance
from gmtools.rules.ratio.missiles import launching
from gmtools.rules.ratio.missiles.launching import Wave
from gmtools.rules.state import Turn


def defenders(game: Game, target: Territory, attacker: str) -> list[str]:
    """The owner, and then the attacker's other enemies that have anything there."""
    present = dict.fromkeys(stack.nation for stack in game.military.at(target.name))
    enemies = [n for n in present if n != target.owner and game.diplomacy.at_war(attacker, n)]
    return [target.owner, *enemies] if target.owner else enemies


def _in_range(game: Game, target: Territory, attacker: str) -> list[tuple[str, RatedUnit]]:
    """Each defender's kinds of SAM that reach the target. The longest-ranged are kept for last."""
    kinds = sorted(game.military.with_trait(Trait.SAM), key=lambda sam: sam.range_km)
    return [
        (nation, sam)
        for nation in defenders(game, target, attacker)
        for sam in kinds
        if nation != attacker
        and not game.military.stance(nation, Stance.HOLD_FIRE, target.name)
        and any(
            launching.reaches(game, sam, site, target)
            for site in launching.launchers(game, nation, sam)
        )
    ]


def _fire(game: Game, nation: str, sam: RatedUnit, wanted: int) -> int:
    number = min(wanted, game.military.count(nation, sam.name))
    launching.spend(game, nation, sam, number)
    return number


def intercept(turn: Turn, wave: Wave) -> tuple[Counter[str], str]:
    """One SAM goes up for each missile. Gives those that were fired, and the working."""
    game, order, ruling = turn.game, wave.order, wave.order.ruling
    target, fired = game.territories[order.command.target], Counter[str]()
    if ruling.forced is not None:
        wave.flying = wave.fired if ruling.forced else 0
        return fired, f"{wave}: by the GM's ruling, {'all' if ruling.forced else 'none'} land."
    for nation, sam in _in_range(game, target, order.nation):
        fired[sam.name] += _fire(game, nation, sam, wave.fired - fired.total())
    if not fired.total():
        return fired, f"{wave}: no SAM is fired at them."
    chance = max(0, min(100, game.rules.missiles.interception - ruling.modifier))
    identity = ("SAM", order.nation, target.name, order.command.missile.name)
    salvo = [
        o
        for o in turn.orders_of(order.nation, type(order.command))
        if o.command.target == target.name
    ]
    stream = turn.dice.stream(*identity, rerolls=ruling.rerolls, orders=salvo)
    dice = stream.rolled_by(target.owner, needs=chance)
    stopped = sum(dice.roll(100) <= chance for _ in range(fired.total()))
    wave.flying -= stopped
    sams = describe(fired.items(), game.military.catalogue)
    return fired, f"{wave}: {stopped:,} stopped by {sams}, each on {chance} or less on d100."


def flak(turn: Turn, land: Territory, raider: str, needed: Fraction) -> tuple[int, str]:
    """Fire SAMs at aircraft until their attack comes to `needed`. Gives it, and what was fired."""
    game, points, fired = turn.game, 0, []
    for nation, sam in _in_range(game, land, raider):
        wanted = math.ceil((needed - points) / sam.attack) if sam.attack else 0
        if number := _fire(game, nation, sam, max(0, wanted)):
            points += number * sam.attack
            fired.append(sam.counted(number))
    return points, english.join(fired)
