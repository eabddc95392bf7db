"""What the items of one list of builds have in common."""

import re
from collections.abc import Sequence
from dataclasses import replace

from gmtools.model.catalogue import Domain
from gmtools.model.commands import Command
from gmtools.model.commands.recruiting import Recruit
from gmtools.model.game import Game
from gmtools.names import tokens
from gmtools.orders.forms.industry import BUILD
from gmtools.orders.forms.words import REST
from gmtools.orders.grammar import Pattern

_ITEM = re.compile(r"[\s,]*(?:,|\band\b|&)\s*(?!then\b)(.+)", re.IGNORECASE)
_VERBS = Pattern(f"{BUILD}|lay|{REST}").first_words()


def _goes_on(wording: str) -> bool:
    item = _ITEM.match(wording)
    return item is not None and tokens(item[1])[0].word not in _VERBS


def with_shared_places(
    commands: Sequence[Command], wordings: Sequence[str], game: Game
) -> tuple[Command, ...]:
    """`build 6 armor, 10 infantry at Bohemia` builds both there.

    Each wording starts with the comma or the word that joins it to the one before.
    """
    shared, place = list(commands), ""
    for at, command in reversed(list(enumerate(commands))):
        if not isinstance(command, Recruit) or "capital" in wordings[at].casefold():
            place = ""
            continue
        place = command.place or place
        if place and (command.unit.domain is Domain.SEA or not game.territories[place].is_sea):
            shared[at] = replace(command, place=place)
        place = place if _goes_on(wordings[at]) else ""
    return tuple(shared)
