"""The stats that a GM may keep private. A kind of force goes by its heading in the standings."""

import re
from collections.abc import Iterable

from gmtools import english
from gmtools.names import squeeze

INCOME, SATISFACTION, FLEETS, SHIPS, NUKES = "Income", "Satisfaction", "Fleets", "Ships", "Nukes"
POSITIONS = "Positions"
"""Where forces on land are, and what they are told to do. It is private with any of them."""
FORCES = "Forces"
_WITH_FLEETS = frozenset(map(squeeze, (FLEETS, SHIPS, FORCES)))


def hides_fleets(typed: Iterable[str]) -> bool:
    """Whether these Private Stats keep the fleets out of all that is public."""
    return any(not spellings(word).isdisjoint(_WITH_FLEETS) for word in stats_in(typed))


def stats_in(typed: Iterable[str]) -> list[str]:
    """Each stat of the Private Stats setting, as it was typed."""
    words = (word.strip() for text in typed for word in re.split(r"(?i) and |&|/", text))
    return list(filter(None, words))


def spellings(word: str) -> set[str]:
    return {squeeze(word), squeeze(english.plural(word))}
