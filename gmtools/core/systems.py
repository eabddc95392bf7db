"""The rule systems, which a GM switches on and off. A preset is only a choice of them."""

from dataclasses import dataclass
from enum import StrEnum


class System(StrEnum):
    IP = "IP"
    TREASURY = "Treasury"
    OWN_MONEY = "Own"
    DICE = "Dice"
    RATIO = "Ratio"
    DEFCON = "DEFCON"
    EXPANSION = "Expansion"
    SATISFACTION = "Satisfaction"
    BLOCS = "Blocs"
    COVERT = "Covert"
    REBELS = "Rebels"
    """It has no switch of its own, and comes with either satisfaction or covert action."""
    AUTOPILOT = "Autopilot"

    @property
    def noun(self) -> str:
        nouns = {
            System.IP: "Industry Points",
            System.TREASURY: "treasury",
            System.OWN_MONEY: "money of your own",
            System.DICE: "dice combat",
            System.RATIO: "ratio combat",
            System.DEFCON: "DEFCON",
            System.COVERT: "covert action",
        }
        return nouns.get(self, self.lower())


@dataclass(frozen=True, slots=True)
class Switches:
    systems: frozenset[System] = frozenset(
        {System.IP, System.DICE, System.DEFCON, System.EXPANSION}
    )
    automatic_defcon: bool = False
    power_draw: bool = True

    def has(self, system: System | None) -> bool:
        """None is what every game has."""
        return system is None or system in self.systems

    @property
    def defcon(self) -> bool:
        return System.DEFCON in self.systems

    @property
    def expansion(self) -> bool:
        return System.EXPANSION in self.systems
