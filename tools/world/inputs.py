"""The tables that say how the world is divided."""

import csv
from pathlib import Path
from typing import NamedTuple

TABLES = Path(__file__).parent / "tables"


class BuildError(Exception):
    """The tables and Natural Earth do not agree."""


class Place(NamedTuple):
    latitude: float
    longitude: float


def table(name: str) -> list[dict[str, str]]:
    with (TABLES / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def items(text: str, separator: str = ";") -> list[str]:
    return [item.strip() for item in text.split(separator) if item.strip()]


def place(text: str) -> Place:
    """A latitude and a longitude, such as `36.1 -5.3`."""
    return Place(*map(float, text.split()))


def places(text: str) -> list[Place]:
    return [place(item) for item in items(text)]
