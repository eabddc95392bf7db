"""CW-22: gaining neutral land without a fight."""

from gmtools.core.cell_kinds import LEVEL
from gmtools.core.columns import Column
from gmtools.core.game import Territory
from gmtools.core.record_sheets import ColumnGroup
from gmtools.core.systems import System
from gmtools.mechanics.expansion import offers

ORDERS = (offers.OFFER,)


class ExpansionOnTerritories(ColumnGroup[Territory]):
    record, needs = Territory, System.EXPANSION

    garrison = Column(
        "Garrison",
        LEVEL,
        "Armies that defend it while neutral. Blank is as on Rules.",
        after="Shipyard",
    )


COLUMNS = (ExpansionOnTerritories,)
