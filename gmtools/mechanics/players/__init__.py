"""CW-01 to CW-06: joining the game, and leaving it."""

from gmtools.core.cell_kinds import COUNT, OPTIONAL_COUNT, Choice
from gmtools.core.columns import Column
from gmtools.core.game import Nation, Stance
from gmtools.core.record_sheets import ColumnGroup
from gmtools.core.systems import System
from gmtools.mechanics.players import conduct

ORDERS = (conduct.NOTE,)


class PlayersOnNations(ColumnGroup[Nation]):
    record, within = Nation, "conduct"

    strikes = Column(
        "Strikes",
        COUNT,
        "Raise it by one to give a strike. The third is a ban.",
        10,
        after="Bombed Upgrades",
    )
    strikes_applied = Column("Strikes Applied", COUNT, "Those that have been acted on.", 16)
    suspended_until = Column(
        "Suspended Until", OPTIONAL_COUNT, "The last turn of a suspension. Clear it to pardon.", 17
    )
    absent = Column("Absent", COUNT, "Turns in a row with no orders.", 10)


class AutopilotOnNations(ColumnGroup[Nation]):
    record, needs = Nation, System.AUTOPILOT

    stance = Column(
        "Stance",
        Choice(Stance.BLANK, unlisted=(Stance.BLANK,)),
        "How the autopilot plays it. Blank is defensive. Beside a Player, it defends the nation in"
        " turns with no orders.",
        14,
        after="Player",
    )


COLUMNS = (PlayersOnNations, AutopilotOnNations)
