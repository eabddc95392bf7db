"""Which sheets and columns a workbook needs, for the systems that are switched on."""

from dataclasses import dataclass, field
from typing import Any

from gmtools.core.systems import Switches, System
from gmtools.workbook.schema import Column, Sheet


@dataclass(frozen=True)
class Layout:
    """What belongs to a system that is off is neither read nor written, and so is never lost.

    `laid_out` are the systems whose sheets the workbook has been given. Theirs must be there;
    those of any other system that is on are added.
    """

    switches: Switches = field(default_factory=Switches)
    laid_out: frozenset[System] = frozenset(System)

    def columns(self, sheet: type[Sheet]) -> tuple[Column[Any], ...]:
        in_play = self.switches.has
        return tuple(
            column for column in sheet.columns if in_play(sheet.needs) and in_play(column.needs)
        )

    def is_new(self, system: System | None) -> bool:
        return system is not None and self.switches.has(system) and system not in self.laid_out
