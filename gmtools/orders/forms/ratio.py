"""The wordings for combat by ratio."""

from collections.abc import Iterator

from gmtools.model.commands.sea import CloseCanal, OpenCanal
from gmtools.model.game import Game
from gmtools.orders import details, phases
from gmtools.orders.forces import unit_slot
from gmtools.orders.forms import missiles, nuclear, operations, recruiting, sea, standing
from gmtools.orders.forms.words import Form
from gmtools.orders.grammar import Phrase, Slot

FORMS: tuple[Form, ...] = (
    *recruiting.FORMS,
    *operations.FORMS,
    *nuclear.FORMS,
    *standing.FORMS,
    *missiles.FORMS,
    *(form for form in sea.FORMS if form.make in (CloseCanal, OpenCanal)),
)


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
        "details": details.details_slot(),
        "places": details.places,
        "trick": details.trick,
        "phases": phases.phases,
        "phase_list": phases.phase_list,
        "no_place": _no_place,
        "anything": _anything,
        "seas": lambda phrase, at: [(at, seas)],
    }
