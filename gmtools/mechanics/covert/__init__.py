"""RC-50 to RC-53: sabotage, assassination and rebellion, and what counters them."""

from gmtools.core.cell_kinds import COUNT, Choice, Whole
from gmtools.core.columns import Column, nations_column
from gmtools.core.game import Government, Nation, Territory
from gmtools.core.record_sheets import ColumnGroup
from gmtools.core.systems import System
from gmtools.mechanics.covert import detection, missions, rebellion

ORDERS = (
    missions.MISSION,
    detection.COUNTER_INTELLIGENCE,
    rebellion.FUND_REBELS,
    rebellion.INVEST,
)


class CovertOnNations(ColumnGroup[Nation]):
    record, needs = Nation, System.COVERT

    government = Column(
        "Government",
        Choice(Government.DICTATORSHIP),
        "A democracy pays a price when its agents are caught. Blank is a dictatorship.",
        14,
        after="Nuclear Tier",
        needs=System.RATIO,
    )
    covert_skill = Column("Covert Skill", Whole(0, -10, 10), "Levels above or below the usual.", 13)


class CovertOnTerritories(ColumnGroup[Territory]):
    record, needs = Territory, System.COVERT

    rebels = Column(
        "Rebels",
        COUNT,
        "Each point ties down one ground unit.",
        10,
        after="Wealth",
        needs=System.REBELS,
    )
    sympathy = nations_column("Sympathy", "Nations that its people favour.", 22)


COLUMNS = (CovertOnNations, CovertOnTerritories)
