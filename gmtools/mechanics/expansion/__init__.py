"""CW-22: gaining neutral land without a fight."""

from gmtools.mechanics.expansion import offers

ORDERS = (offers.OFFER,)
