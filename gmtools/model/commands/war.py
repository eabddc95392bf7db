"""Commands to attack by the dice: on land, from the air and with nukes."""

from dataclasses import dataclass

from gmtools import english
from gmtools.model.commands import Command
from gmtools.model.stages import Stage


@dataclass(frozen=True)
class Hostility(Command):
    territory: str

    stage = Stage.BATTLES
    can_be_secret = False
    rolls_dice = True


def _so_many(number: int | None, noun: str) -> str:
    """None is all that are not yet committed."""
    return f"all {english.plural(noun)}" if number is None else english.count(number, noun)


@dataclass(frozen=True)
class Attack(Hostility):
    armies: int | None
    wings: int | None = 0

    def __str__(self) -> str:
        wings = "" if self.wings == 0 else f" and {_so_many(self.wings, 'air wing')}"
        return f"attack {self.territory} with {_so_many(self.armies, 'army')}{wings}"


@dataclass(frozen=True)
class Airstrike(Hostility):
    """A `sweep` only seeks out the air wings that defend the place."""

    wings: int | None
    sweep: bool = False

    def __str__(self) -> str:
        verb = "sweep" if self.sweep else "airstrike"
        return f"{verb} {self.territory} with {_so_many(self.wings, 'air wing')}"


@dataclass(frozen=True)
class Nuke(Hostility):
    count: int = 1

    def __str__(self) -> str:
        return f"nuke {self.territory}" + (f" with {self.count:,} nukes" if self.count > 1 else "")
