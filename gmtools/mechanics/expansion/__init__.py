"""CW-22: gaining neutral land without a fight."""

from gmtools.core.columns import FieldColumn
from gmtools.core.game import Territory
from gmtools.core.systems import System
from gmtools.mechanics.expansion import offers

ORDERS = (offers.OFFER,)
COLUMNS = (
    FieldColumn(
        Territory,
        "garrison",
        "Garrison",
        "Armies that defend it while neutral. Blank is as on Rules.",
        after="Shipyard",
        needs=System.EXPANSION,
    ),
)
