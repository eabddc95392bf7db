"""TN-01: the three stages of a turn."""

from enum import StrEnum


class Stage(StrEnum):
    ECONOMY = "economy"
    BATTLES = "battles"
    EXPANSION = "expansion"

    @property
    def number(self) -> int:
        return list(Stage).index(self)
