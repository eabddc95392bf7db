"""Units of the ratio catalogue, as orders and cells name them."""

from collections.abc import Iterator, Mapping
from functools import partial

from gmtools.model.catalogue import RatedUnit
from gmtools.names import NameIndex, closest
from gmtools.orders.grammar import Phrase, Slot
from gmtools.orders.slots import name_slot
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
