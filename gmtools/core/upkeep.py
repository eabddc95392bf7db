"""OR-11: the upkeep that the GM's modifiers add, whether or not a nation has ships to keep."""

from gmtools.core import accounts
from gmtools.core.adjusted import Adjusted, adjust, log_in_full
from gmtools.core.events import Flow, Topic
from gmtools.core.game import Game
from gmtools.core.money import exact
from gmtools.core.own_state import Adjustable
from gmtools.core.turn_context import Turn


def upkeep_of(game: Game, nation: str, forecast: bool = False) -> Adjusted:
    """CW-14: what a nation's ships cost each turn, with its modifiers."""
    ships = sum(game.stats(nation, s.unit).upkeep for f in game.afloat(nation) for s in f.ships)
    return adjust(game, Adjustable.UPKEEP, nation, ships, forecast=forecast)


def assess(turn: Turn) -> None:
    """Before income is paid and stats change, so that it is what the briefings foretold."""
    for nation in turn.earners() if turn.game.modifies(Adjustable.UPKEEP) else ():
        turn.upkeep[nation.name] = upkeep_of(turn.game, nation.name)


def pay_additions(turn: Turn) -> None:
    """Before any ship is paid for, as far as the funds go. What is left unpaid is no debt."""
    money = turn.game.money
    for nation, upkeep in turn.upkeep.items():
        log_in_full(turn, nation, upkeep, Topic.INDUSTRY)
        if (due := upkeep.added) <= 0:
            continue
        funds, causes = max(0, accounts.funds(turn, nation)), upkeep.as_told_to(nation)
        paid = min(due, funds)
        seeming = max(0, sum(line.published for line in upkeep.itemised()))
        story = f"{nation} pays {money(paid)} of upkeep: {causes}"
        hidden = exact(paid - min(seeming, funds))
        accounts.post(turn, nation, Flow.UPKEEP, paid, "OR-11", story, hidden)
        if paid < due:
            story = f"{nation} cannot pay the other {money(due - paid)} of its upkeep"
            turn.tell(Topic.INDUSTRY, "OR-11", story, nation, (nation,))
