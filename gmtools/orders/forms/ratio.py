"""The wordings for combat by ratio."""

from gmtools.model.game import Game
from gmtools.orders.forces import unit_slot
from gmtools.orders.forms import missiles, recruiting
from gmtools.orders.forms.words import Form
from gmtools.orders.grammar import Slot

FORMS: tuple[Form, ...] = (*recruiting.FORMS, *missiles.FORMS)


def slots(game: Game) -> dict[str, Slot]:
    """The slots that these forms need, beyond those of every game."""
    return {"rated": unit_slot(game.military.catalogue)}
