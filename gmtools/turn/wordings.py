"""The wordings of every order, and the commands that they stand for."""

from gmtools.core import canals
from gmtools.core.systems import Switches, System
from gmtools.core.wordings import Form
from gmtools.mechanics.blocs.orders import BLOC_FORMS
from gmtools.mechanics.covert.orders import COVERT_FORMS
from gmtools.mechanics.dice_combat import wordings
from gmtools.mechanics.diplomacy import orders
from gmtools.mechanics.expansion import offers
from gmtools.mechanics.ratio_combat.wordings import RATIO_FORMS
from gmtools.mechanics.satisfaction import propaganda_and_influence
from gmtools.mechanics.treasury import income, trade

_SHARED = (
    *offers.OFFERS,
    *orders.DIPLOMACY_FORMS,
    *income.ECONOMY_FORMS,
    *trade.TRADE_FORMS,
    *propaganda_and_influence.SATISFACTION_FORMS,
    *BLOC_FORMS,
    *COVERT_FORMS,
)
_COMBAT = {
    System.DICE: (
        *wordings.PURCHASE_FORMS,
        *wordings.ATTACK_FORMS,
        *wordings.FLEET_FORMS,
        *canals.CANAL_FORMS,
    ),
    System.RATIO: RATIO_FORMS,
}


def forms_for(switches: Switches) -> tuple[Form, ...]:
    """The combat systems share their verbs. Any other's orders are read even when it is off."""
    return (
        *_SHARED,
        *(form for system, forms in _COMBAT.items() if switches.has(system) for form in forms),
    )
