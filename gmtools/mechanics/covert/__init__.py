"""RC-50 to RC-53: sabotage, assassination and rebellion, and what counters them."""

from gmtools.mechanics.covert import detection, missions, rebellion

ORDERS = (
    missions.MISSION,
    detection.COUNTER_INTELLIGENCE,
    rebellion.FUND_REBELS,
    rebellion.INVEST,
)
