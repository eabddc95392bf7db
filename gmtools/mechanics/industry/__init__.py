"""CW-10, CW-12, TN-19: income in Industry Points, shipyards, and disbanding units."""

from gmtools.core.columns import FieldColumn
from gmtools.core.game import Territory
from gmtools.mechanics.industry import disbanding, income_and_shipyards

ORDERS = (
    income_and_shipyards.UPGRADE_SHIPYARD,
    disbanding.DISBAND_BY_DICE,
    disbanding.DISBAND_BY_RATIO,
)
COLUMNS = (
    FieldColumn(
        Territory, "wasteland", "Wasteland", "Wasteland yields no IP.", 13, after="Sympathy"
    ),
)
