"""CW-10, CW-12: an economy of Industry Points, which are spent in the turn that they are earned."""

from gmtools.mechanics.industry import income_and_shipyards

ORDERS = (income_and_shipyards.UPGRADE_SHIPYARD,)
