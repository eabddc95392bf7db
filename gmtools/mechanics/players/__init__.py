"""CW-01 to CW-06: joining the game, and leaving it."""

from gmtools.core.columns import FieldColumn
from gmtools.core.game import Conduct
from gmtools.mechanics.players import conduct

ORDERS = (conduct.NOTE,)
COLUMNS = (
    FieldColumn(
        Conduct,
        "strikes",
        "Strikes",
        "Raise it by one to give a strike. The third is a ban.",
        10,
        after="Bombed Upgrades",
    ),
    FieldColumn(
        Conduct,
        "strikes_applied",
        "Strikes Applied",
        "Those that have been acted on.",
        16,
        after="Strikes",
    ),
    FieldColumn(
        Conduct,
        "suspended_until",
        "Suspended Until",
        "The last turn of a suspension. Clear it to pardon.",
        17,
        after="Strikes Applied",
    ),
    FieldColumn(
        Conduct, "absent", "Absent", "Turns in a row with no orders.", 10, after="Suspended Until"
    ),
)
