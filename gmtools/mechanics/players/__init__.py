"""CW-01 to CW-06: joining the game, and leaving it."""

from gmtools.mechanics.players import conduct

ORDERS = (conduct.NOTE,)
