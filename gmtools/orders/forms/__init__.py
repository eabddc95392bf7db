"""The wordings of every order, and the commands that they stand for."""

from gmtools.model.systems import Switches, System
from gmtools.orders.forms import covert, diplomacy, industry, ratio, sea, society, war
from gmtools.orders.forms.words import Form

_SHARED = (*industry.OFFERS, *diplomacy.FORMS, *society.FORMS, *covert.FORMS)
_COMBAT = {System.DICE: (*industry.FORMS, *war.FORMS, *sea.FORMS), System.RATIO: ratio.FORMS}


def forms_for(switches: Switches) -> tuple[Form, ...]:
    """The combat systems share their verbs. Any other's orders are read even when it is off."""
    return (
        *_SHARED,
        *(form for system, forms in _COMBAT.items() if switches.has(system) for form in forms),
    )
