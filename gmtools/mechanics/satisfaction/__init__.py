"""MG-10 to MG-14: how content a people is, and what can be done about it."""

from gmtools.mechanics.satisfaction import changes, propaganda_and_influence

ORDERS = (
    propaganda_and_influence.PROPAGANDA,
    propaganda_and_influence.INFLUENCE,
    changes.HISTORICAL_EVENT,
)
