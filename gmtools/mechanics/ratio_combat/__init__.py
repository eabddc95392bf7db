"""RC-01 to RC-47, MG-30 to MG-44: combat by the ratio of points."""

from gmtools.core.columns import FieldColumn
from gmtools.core.game import Nation
from gmtools.core.systems import System

COLUMNS = (
    FieldColumn(
        Nation,
        "quality",
        "Quality",
        "Multiplies its forces' points. 1 if blank.",
        10,
        after="Income",
        needs=System.RATIO,
    ),
    FieldColumn(
        Nation,
        "missile_tier",
        "Missile Tier",
        "From 0 to 5.",
        13,
        after="Quality",
        needs=System.RATIO,
    ),
    FieldColumn(
        Nation,
        "nuclear_tier",
        "Nuclear Tier",
        "From 0 to 5.",
        13,
        after="Missile Tier",
        needs=System.RATIO,
    ),
)
