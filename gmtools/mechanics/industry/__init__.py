"""CW-10, CW-12, TN-19: income in Industry Points, shipyards, and disbanding units."""

from gmtools.mechanics.industry import disbanding, income_and_shipyards

ORDERS = (
    income_and_shipyards.UPGRADE_SHIPYARD,
    disbanding.DISBAND_BY_DICE,
    disbanding.DISBAND_BY_RATIO,
)
