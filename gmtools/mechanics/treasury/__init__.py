"""MG-01 to MG-06: an economy of shekels that are kept from turn to turn."""

from gmtools.mechanics.treasury import income, trade

ORDERS = (
    income.UPGRADE_ECONOMY,
    trade.TRADE,
)
