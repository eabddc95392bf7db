"""MG-13: the bands of satisfaction, and what unrest costs."""

from enum import StrEnum

from gmtools.model.events import Flow
from gmtools.model.game import Game, Nation
from gmtools.model.money import Money, percent_of
from gmtools.model.rule_values.society import SatisfactionRules
from gmtools.model.systems import System
from gmtools.rules import accounts
from gmtools.rules.state import Turn


class Band(StrEnum):
    CALM = "calm"
    PROTESTS = "protests"
    TURMOIL = "mass protests"
    CHAOS = "chaos"


def band(satisfaction: int, rules: SatisfactionRules) -> Band:
    """MG-10: a boundary value belongs to the band above it."""
    floors = {Band.CALM: rules.calm, Band.PROTESTS: rules.protests, Band.TURMOIL: rules.turmoil}
    return next((band for band, floor in floors.items() if satisfaction >= floor), Band.CHAOS)


def income_lost(game: Game, nation: Nation, income: Money) -> Money:
    """IP is rounded down, which is in the nation's favour."""
    rules = game.rules.satisfaction
    if not game.switches.has(System.SATISFACTION):
        return 0
    costs = {
        Band.PROTESTS: rules.protest_cost,
        Band.TURMOIL: rules.turmoil_cost,
        Band.CHAOS: rules.chaos_cost,
    }
    lost = percent_of(income, costs.get(band(nation.satisfaction, rules), 0))
    return lost if game.switches.has(System.TREASURY) else int(lost)


def cut_income(turn: Turn, nation: Nation, income: Money) -> None:
    game = turn.game
    if lost := income_lost(game, nation, income):
        cause = band(nation.satisfaction, game.rules.satisfaction)
        story = f"{nation.name} loses {game.money(lost)} of its income to {cause}"
        accounts.post(turn, nation.name, Flow.INCOME, -lost, "MG-13", story)


def desertion(satisfaction: int, rules: SatisfactionRules) -> int:
    """The percentage of ground units that go."""
    rates = {Band.TURMOIL: rules.turmoil_desertion, Band.CHAOS: rules.chaos_desertion}
    return rates.get(band(satisfaction, rules), 0)
