"""RC-50 to RC-53: sabotage, assassination and rebellion, and what counters them."""

from gmtools.core.columns import FieldColumn
from gmtools.core.game import Nation, Territory
from gmtools.core.systems import System
from gmtools.mechanics.covert import detection, missions, rebellion

ORDERS = (
    missions.MISSION,
    detection.COUNTER_INTELLIGENCE,
    rebellion.FUND_REBELS,
    rebellion.INVEST,
)
COLUMNS = (
    FieldColumn(
        Nation,
        "government",
        "Government",
        "A democracy pays a price when its agents are caught. Blank is a dictatorship.",
        14,
        after="Nuclear Tier",
        needs=System.RATIO,
    ),
    FieldColumn(
        Nation,
        "covert_skill",
        "Covert Skill",
        "Levels above or below the usual.",
        13,
        after="Government",
        needs=System.COVERT,
        bounds=(-10, 10),
    ),
    FieldColumn(
        Territory,
        "rebels",
        "Rebels",
        "Each point ties down one ground unit.",
        10,
        after="Wealth",
        needs=System.COVERT,
    ),
)
