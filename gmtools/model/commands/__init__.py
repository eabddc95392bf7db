"""What an order can ask for. A command's text is the wording shown under Read As."""

from dataclasses import dataclass
from typing import ClassVar

from gmtools import english as english
from gmtools.model.stages import Stage
from gmtools.model.systems import System
from gmtools.model.units import UnitType as UnitType


@dataclass(frozen=True)
class Command:
    stage: ClassVar[Stage] = Stage.ECONOMY
    """The stage in which the command is first acted on."""
    rolls_dice: ClassVar[bool] = False
    needs: ClassVar[System | None] = None
    """The system without which the command is refused."""
    from_the_gm: ClassVar[bool] = False
    any_stage: ClassVar[bool] = False
    """Whether it is acted on in whichever stage comes next."""

    @property
    def can_be_secret(self) -> bool:
        """TN-10: false for what all would see anyway, such as a battle, a treaty or a border."""
        return True

    @property
    def secret_by_default(self) -> bool:
        return False

    @property
    def founds(self) -> str:
        """The name of a fleet that the command may bring into being."""
        return ""


@dataclass(frozen=True)
class Note(Command):
    """Words for the GM, or an order that the GM has ruled to skip unread."""

    def __str__(self) -> str:
        return "note"


@dataclass(frozen=True)
class Purchase(Command):
    """A command that is paid for. With `rest`, it takes what the others leave (TN-09)."""

    @property
    def rest(self) -> bool:
        return False
