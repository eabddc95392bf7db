"""What the two combat systems share: what a turn asks of them, and who fights as one side."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from gmtools.core.game import Game, Nation
from gmtools.core.orders import Command, Order
from gmtools.core.records import FleetFigures
from gmtools.core.relations import Diplomacy
from gmtools.core.turn_context import Turn

Sellers = Mapping[type[Command], Callable[[Turn, Order[Any]], None]]
"""Who takes the payment for each kind of order."""


@dataclass(frozen=True)
class CombatSystem:
    deliver: Callable[[Turn], None]
    """Things that are due arrive, before income."""
    maintain: Callable[[Turn], None]
    """Upkeep, after income."""
    regulate: Callable[[Turn], None]
    """Standing orders, after diplomacy and before any spending."""
    sellers: Sellers
    fight: Callable[[Turn], None]
    """The whole battles stage."""
    desert: Callable[[Game, Nation, int], tuple[str, str]]
    """Takes a percentage of the ground units, rounded down. Names the known, and the hidden."""
    stand_down: Callable[[Turn], None]
    """The last thing in a turn."""
    strength: Callable[[Game, Nation], dict[str, tuple[int, int]]]
    """For the standings: under each heading, all that the nation has and what is known of it."""
    fleets: Callable[[Game], list[FleetFigures]]
    """For the map and the update."""


def group(diplomacy: Diplomacy, largest_first: Iterable[str]) -> list[list[str]]:
    """Each joins the first side whose leader is its ally and which holds no enemy of its own."""
    sides: list[list[str]] = []
    for nation in largest_first:
        for side in sides:
            if diplomacy.allied(side[0], nation) and not any(
                diplomacy.at_war(n, nation) for n in side
            ):
                side.append(nation)
                break
        else:
            sides.append([nation])
    return sides
