"""Reads a side such as `5 armies with Armored Spearhead, +1` or `Cruiser (5 HP), 2 Frigate`."""

import re
from dataclasses import dataclass, replace

from gmtools import limits
from gmtools.model.fleets import Ship
from gmtools.model.game import Game, Nation
from gmtools.model.units import Arm, Stats
from gmtools.names import tidy
from gmtools.orders import ships
from gmtools.orders.vocabulary import Vocabulary
from gmtools.problems import Unreadable

_SIDE = "side"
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
    names, side, text = Vocabulary(game), Nation(_SIDE), tidy(text)
    modifier = sum(map(int, _MODIFIER.findall(text)))
    units = []
    for entry in ships.entries(
        re.sub(r"\bwith\b", ",", _MODIFIER.sub("", text), flags=re.IGNORECASE)
    ):
        if upgrades := names.upgrades.named(entry):
            side.upgrades = (*upgrades, *side.upgrades)
        elif nations := names.nations.named(entry):
            side.upgrades += game.nations[nations[0]].upgrades
        else:
            units.append(f"{entry} {game.unit_of(Arm.ARMY).name}" if entry.isdecimal() else entry)
    forces = Forces(replace(game, nations={_SIDE: side}), [], modifier)
    for entry in units:
        count, unit, _ = ships.read_entry(entry, names.units)
        if (arm := game.unit_types[unit].arm) is Arm.SHIP:
            forces.ships.extend(
                ships.read_ships(entry, names.units, game.unit_types, lambda u: forces.stats(u).hp)
            )
        else:
            side.forces[arm] += count
    if max(side.forces.values(), default=0) > limits.COUNT:
        raise Unreadable(f"this is over the limit of {limits.COUNT:,} units in a count.")
    return forces
