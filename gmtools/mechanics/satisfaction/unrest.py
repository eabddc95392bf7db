"""MG-13: the bands of satisfaction, and what unrest costs."""

from enum import StrEnum

from gmtools.core import accounts
from gmtools.core.events import Flow
from gmtools.core.game import Game, Nation
from gmtools.core.money import Money, percent_of
from gmtools.core.rule_values.economy import SatisfactionRules
from gmtools.core.systems import System
from gmtools.core.turn_context import Turn


class UnrestBand(StrEnum):
    CALM = "calm"
    PROTESTS = "protests"
    TURMOIL = "mass protests"
    CHAOS = "chaos"


def band(satisfaction: int, rules: SatisfactionRules) -> UnrestBand:
    """MG-10: a boundary value belongs to the band above it."""
    floors = {
        UnrestBand.CALM: rules.calm,
        UnrestBand.PROTESTS: rules.protests,
        UnrestBand.TURMOIL: rules.turmoil,
    }
    return next((band for band, floor in floors.items() if satisfaction >= floor), UnrestBand.CHAOS)


def income_lost(game: Game, nation: Nation, income: Money) -> Money:
    """IP is rounded down, which is in the nation's favour."""
    rules = game.rules.satisfaction
    if not game.switches.has(System.SATISFACTION):
        return 0
    costs = {
        UnrestBand.PROTESTS: rules.protest_cost,
        UnrestBand.TURMOIL: rules.turmoil_cost,
        UnrestBand.CHAOS: rules.chaos_cost,
    }
    lost = percent_of(income, costs.get(band(nation.satisfaction, rules), 0))
    return lost if game.switches.has(System.TREASURY) else int(lost)


def cut_income(turn: Turn, nation: Nation, income: Money) -> None:
    """MG-13: take from a nation's accounts the part of its income that unrest costs."""
    game = turn.game
    if lost := income_lost(game, nation, income):
        cause = band(nation.satisfaction, game.rules.satisfaction)
        story = f"{nation.name} loses {game.money(lost)} of its income to {cause}"
        accounts.post(turn, nation.name, Flow.INCOME, -lost, "MG-13", story)


def desertion(satisfaction: int, rules: SatisfactionRules) -> int:
    """The percentage of ground units that go."""
    rates = {UnrestBand.TURMOIL: rules.turmoil_desertion, UnrestBand.CHAOS: rules.chaos_desertion}
    return rates.get(band(satisfaction, rules), 0)
