"""RC-50 to RC-53: the covert war, as a turn calls on it."""

from gmtools.model.commands.covert import CounterIntelligence, FundRebels, Invest
from gmtools.rules import territory
from gmtools.rules.combat import Sellers
from gmtools.rules.covert import detection, missions, rebellion
from gmtools.rules.state import Turn

SELLERS: Sellers = {
    CounterIntelligence: detection.keep_watch,
    FundRebels: rebellion.fund,
    Invest: rebellion.invest,
}


def wage(turn: Turn) -> None:
    missions.run(turn)
    rebellion.rise(turn)
    territory.review_nations(turn)
