"""Reads a side such as `5 armies with Armored Spearhead, +1` or `Cruiser (5 HP), 2 Frigate`."""

import re
from dataclasses import dataclass, replace

from gmtools import limits
from gmtools.core.game import Game, Nation
from gmtools.core.grammar import Phrase
from gmtools.core.slots import number
from gmtools.core.units import Arm, Ship, Stats
from gmtools.names import NameIndex, closest, tidy, tokens
from gmtools.posts.orders import ships_and_effects
from gmtools.posts.orders.vocabulary import Vocabulary
from gmtools.problems import Unreadable, quote

_SIDE = "side"
_BRACKETS = re.compile(r"\(([^()]*)\)")
_MODIFIER = re.compile(r"(?:^|(?<=[\s,]))([-+]\d{1,3})(?=\s*(?:,|$|with\b|and\b))")


@dataclass(frozen=True)
class Forces:
    """`game` has one nation, which holds the side's upgrades."""

    game: Game
    ships: list[Ship]
    modifier: int

    def count(self, arm: Arm) -> int:
        return self.game.nations[_SIDE].forces[arm]

    def stats(self, unit: str | Arm) -> Stats:
        return self.game.stats(_SIDE, unit)


def read_forces(text: str, game: Game) -> Forces:
    """The name of one of the game's nations stands for its upgrades."""
    names, side, text = Vocabulary(game), Nation(_SIDE), tidy(text).replace("−", "-")
    modifier = sum(map(int, _MODIFIER.findall(text)))
    listed = re.sub(r"\bwith\b", ",", _MODIFIER.sub("", text), flags=re.IGNORECASE)
    listed = _BRACKETS.sub(lambda m: f", {m[1]}" if names.upgrades.named(m[1]) else m[0], listed)
    units, chosen, held = [], list[str](), list[str]()
    for entry in ships_and_effects.entries(
        listed, [*game.unit_types, *game.upgrades, *game.nations]
    ):
        if names.upgrades.named(entry):
            chosen.append(names.upgrades.find(entry))
        elif names.nations.named(entry):
            held += game.nations[names.nations.find(entry)].upgrades
        elif not names.units.named(entry) and (meant := _upgrade_meant(entry, game)):
            raise Unreadable(f"no upgrade {quote(entry)}. Did you mean {meant}?")
        else:
            units.append(_in_digits(entry, game, names.units))
    if not units:
        raise Unreadable("this names no units. Write, say, 5 armies, or Cruiser, 2 Frigate.")
    _check_one_each(chosen, game)
    side.upgrades = (*chosen, *held)
    forces = Forces(replace(game, nations={_SIDE: side}), [], modifier)
    for entry in units:
        _add(forces, entry, names.units)
    return forces


def _in_digits(entry: str, game: Game, units: NameIndex) -> str:
    """`5` and `five armies` are both 5 armies."""
    if entry.isdecimal():
        return f"{entry} {game.unit_of(Arm.ARMY).name}"
    word, _, unit = entry.partition(" ")
    counts = [count for _, count in number(Phrase(word, tokens(word), {}), 0)]
    return f"{counts[0]} {unit}" if counts and units.named(unit) and word.isalpha() else entry


def _upgrade_meant(entry: str, game: Game) -> str | None:
    return closest(entry, game.upgrades, 80, whole=True)


def _check_one_each(upgrades: list[str], game: Game) -> None:
    first: dict[str, str] = {}
    for name in upgrades:
        unit = game.upgrades[name].unit
        if first.setdefault(unit, name) != name:
            raise Unreadable(
                f"{first[unit]} and {name} are both for the {unit}, which has one upgrade at most"
                " (CW-16). Name one."
            )


def _add(forces: Forces, entry: str, units: NameIndex) -> None:
    count, unit, notes = ships_and_effects.read_entry(entry, units)
    types = forces.game.unit_types
    if (arm := types[unit].arm) is Arm.SHIP:
        listed = ships_and_effects.read_ships(
            entry, units, types, lambda unit: forces.stats(unit).hp
        )
        forces.ships.extend(ship for ship in listed if not ship.unpaid)
    elif arm is Arm.NUKE:
        raise Unreadable("nukes are no part of a battle's odds. Take them out of the list.")
    elif notes:
        raise Unreadable(f"{quote(entry)} has brackets, which are for a ship's HP. Take them out.")
    else:
        forces.game.nations[_SIDE].forces[arm] += count
    if forces.count(arm) > limits.COUNT:
        raise Unreadable(f"this is over the limit of {limits.COUNT:,} units in a count.")
    if len(forces.ships) > limits.SHIPS_IN_A_FLEET:
        raise Unreadable(
            f"this is over the limit of {limits.SHIPS_IN_A_FLEET:,} ships in one list."
        )
