"""Reads the units, places and details that stand in the orders of combat by ratio."""

from collections.abc import Iterator, Mapping
from functools import partial

from gmtools.core.game import Game
from gmtools.core.grammar import Phrase, Slot
from gmtools.core.military import RatedUnit
from gmtools.core.slots import name_slot
from gmtools.mechanics.ratio_combat import (
    operation_details,
)
from gmtools.names import NameIndex, closest
from gmtools.problems import quote

_FORMATIONS = {
    f"{word}{ending}"
    for word in ("division", "div", "squadron", "sqn", "unit", "wing")
    for ending in ("", "s")
}


def catalogue_index(catalogue: Mapping[str, RatedUnit]) -> NameIndex:
    named = ((unit.name, unit.spellings()) for unit in catalogue.values())
    return NameIndex("unit", named, "Use a name from the Unit Types sheet.")


def _no_such_unit(catalogue: Mapping[str, RatedUnit], text: str) -> str:
    """Likeness is of whole names, or `M` would be near to any word with an m in it."""
    spellings = {s: unit.name for unit in catalogue.values() for s in unit.spellings()}
    near = closest(text, spellings, whole=True)
    advice = f"Did you mean {spellings[near]}?" if near else "Use a name from the Unit Types sheet."
    return f"no unit {quote(text)}. {advice}"


def unit_slot(catalogue: Mapping[str, RatedUnit]) -> Slot:
    """`armor`, `armor divisions` or `divisions of armor`."""
    plain = name_slot(
        catalogue_index(catalogue), catalogue.__getitem__, partial(_no_such_unit, catalogue)
    )

    def slot(phrase: Phrase, at: int) -> Iterator[tuple[int, object]]:
        if phrase.word(at) in _FORMATIONS and phrase.word(at + 1) == "of":
            at += 2
        for end, unit in plain(phrase, at):
            yield end, unit
            if phrase.word(end) in _FORMATIONS:
                yield end + 1, unit

    return slot


def _no_place(phrase: Phrase, at: int) -> Iterator[tuple[int, object]]:
    """A nation, unless a territory goes by the same name."""
    places = {end for end, found in phrase.slots["territory"](phrase, at) if isinstance(found, str)}
    yield from (found for found in phrase.slots["nation"](phrase, at) if found[0] not in places)


def _anything(phrase: Phrase, at: int) -> Iterator[tuple[int, object]]:
    """Takes the rest of the order, and captures all of it as typed."""
    if at < len(phrase.tokens):
        yield len(phrase.tokens), phrase.text


def slots(game: Game) -> dict[str, Slot]:
    """The slots that these forms need, beyond those of every game."""
    seas = frozenset(place.name for place in game.territories.values() if place.is_sea)
    return {
        "rated": unit_slot(game.military.catalogue),
        "details": operation_details.details_slot(),
        "places": operation_details.places,
        "trick": operation_details.trick,
        "phases": operation_details.phases,
        "phase_list": operation_details.phase_list,
        "no_place": _no_place,
        "anything": _anything,
        "seas": lambda phrase, at: [(at, seas)],
    }
