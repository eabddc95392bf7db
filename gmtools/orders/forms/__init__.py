"""The wordings of every order, and the commands that they stand for."""

from gmtools.model.game import Switches
from gmtools.orders.forms import diplomacy, industry, sea, war
from gmtools.orders.forms.words import Form


def forms_for(switches: Switches) -> tuple[Form, ...]:
    return (*industry.FORMS, *diplomacy.FORMS, *war.FORMS, *sea.FORMS)
