"""What a turn asks of a combat system. There are two: by the dice, and by ratio."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from gmtools.model.commands import Command
from gmtools.model.game import Game, Nation
from gmtools.model.orders import Order
from gmtools.model.records import FleetFigures
from gmtools.rules.state import Turn

Sellers = Mapping[type[Command], Callable[[Turn, Order[Any]], None]]
"""Who takes the payment for each kind of order."""


@dataclass(frozen=True)
class Combat:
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
