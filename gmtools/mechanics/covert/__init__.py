"""RC-50 to RC-53: the covert war, as a turn calls on it."""

from gmtools.core import territory
from gmtools.core.combat import Sellers
from gmtools.core.turn_context import Turn
from gmtools.mechanics.covert import detection, missions, rebellion
from gmtools.mechanics.covert.orders import CounterIntelligence, FundRebels, Invest

SELLERS: Sellers = {
    CounterIntelligence: detection.keep_watch,
    FundRebels: rebellion.fund,
    Invest: rebellion.invest,
}


def wage(turn: Turn) -> None:
    missions.run(turn)
    rebellion.rise(turn)
    territory.review_nations(turn)
