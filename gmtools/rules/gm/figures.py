"""TN-06: the GM grants or takes money and stats. Each returns the lot that changed hands."""

from dataclasses import replace

from gmtools import limits
from gmtools.model.commands import decrees as c
from gmtools.model.commands.decrees import Figure
from gmtools.model.events import EVERYONE, Flow
from gmtools.model.game import Game, Nation, Territory
from gmtools.model.money import Money
from gmtools.model.records import Mood
from gmtools.model.systems import System
from gmtools.rules import accounts, secret_advances
from gmtools.rules.gm.lots import Lot, Terms
from gmtools.rules.society import satisfaction
from gmtools.rules.state import Refused, Turn

_SYSTEMS = {
    Figure.SATISFACTION: System.SATISFACTION,
    Figure.INCOME: System.TREASURY,
    Figure.MISSILE_TIER: System.RATIO,
    Figure.NUCLEAR_TIER: System.RATIO,
    Figure.COVERT_SKILL: System.COVERT,
    Figure.SHIPYARD: System.DICE,
}
_LEVELS = {
    Figure.MISSILE_TIER: ("missile_tier", 0, 5),
    Figure.NUCLEAR_TIER: ("nuclear_tier", 0, 5),
    Figure.COVERT_SKILL: ("covert_skill", -10, 10),
    Figure.SHIPYARD: ("shipyard", 0, limits.COUNT),
}
"""The attribute that holds each, and its lowest and highest value."""


def money(turn: Turn, grant: c.GrantMoney, terms: Terms, story: str) -> Lot:
    lot, flow = Lot(grant.quantity), Flow.RECEIVED
    if grant.taking:
        flow, funds = Flow.GIVEN if terms.source else Flow.LOST, accounts.funds(turn, grant.nation)
        if funds < lot.count:
            reason = f"{grant.nation} has only {grant.so_many(funds)} to pay with"
            lot = Lot(funds, shortfall=terms.fall_short(funds, reason))
    accounts.post(turn, grant.nation, flow, lot.count, "TN-06", story)
    return lot


def figure(turn: Turn, grant: c.GrantFigure, lot: Lot, terms: Terms) -> Lot:
    game, nation = turn.game, turn.game.nations[grant.nation]
    if not game.switches.has(system := _SYSTEMS[grant.figure]):
        raise Refused("TN-04", f"This game is played without {system.noun}")
    if grant.figure is Figure.SATISFACTION:
        return _satisfaction(turn, grant, lot, terms)
    if grant.figure is Figure.INCOME:
        return _income(nation, grant, lot, terms)
    holder = _shipyard(game, grant) if grant.figure is Figure.SHIPYARD else nation
    attribute, lowest, highest = _LEVELS[grant.figure]
    level = getattr(holder, attribute)
    lot = _within(grant, lot, terms, level, lowest if grant.taking else highest)
    setattr(holder, attribute, level + (-lot.count if grant.taking else lot.count))
    is_a_tier = grant.figure in (Figure.MISSILE_TIER, Figure.NUCLEAR_TIER)
    return _keep_secret_tiers(game, grant, lot, terms, level) if is_a_tier else lot


def _keep_secret_tiers(game: Game, grant: c.GrantFigure, lot: Lot, terms: Terms, tier: int) -> Lot:
    """`tier` is the nation's before the change."""
    hidden = min(tier, secret_advances.hidden(game, grant.nation, grant.figure.value))
    if grant.taking:
        lot = replace(lot, hidden=terms.share(lot.count, tier - hidden, hidden).hidden)
    hidden += int(-lot.hidden if grant.taking else lot.hidden)
    secret_advances.record(game, grant.nation, grant.figure.value, hidden)
    return lot


def _within(grant: c.GrantFigure, lot: Lot, terms: Terms, level: Money, limit: int) -> Lot:
    room = level - limit if grant.taking else limit - level
    if lot.count <= room:
        return lot
    way = "below" if grant.taking else "above"
    reason = f"The {grant.figure} of {grant.nation} is {level:,}, and cannot go {way} {limit:,}"
    return Lot(room, min(room, lot.hidden), shortfall=terms.fall_short(room, reason))


def _satisfaction(turn: Turn, grant: c.GrantFigure, lot: Lot, terms: Terms) -> Lot:
    """MG-11 sums a turn's changes and only then clamps them, but a move must lose no points."""
    if terms.source:
        so_far = sum(mood.points for mood in turn.memo.moods if mood.nation == grant.nation)
        level = turn.game.nations[grant.nation].satisfaction + so_far
        _within(grant, lot, terms, level, 0 if grant.taking else satisfaction.HIGHEST)
    points, cause = -grant.count if grant.taking else grant.count, grant.reason or "the GM's ruling"
    audience = (grant.nation,) if terms.secret else EVERYONE
    turn.memo.moods.append(Mood(grant.nation, points, cause, audience))
    return lot


def _income(nation: Nation, grant: c.GrantFigure, lot: Lot, terms: Terms) -> Lot:
    if not grant.taking:
        nation.income += lot.count
        nation.hidden_income += lot.hidden
        return lot
    lot, hidden = _within(grant, lot, terms, nation.income, 0), nation.hidden_income
    taken = terms.share(lot.count, max(0, nation.income - hidden), hidden)
    nation.income -= taken.count
    nation.hidden_income -= taken.hidden
    return replace(taken, shortfall=lot.shortfall)


def _shipyard(game: Game, grant: c.GrantFigure) -> Territory:
    land = game.territories.get(grant.place or game.nations[grant.nation].capital)
    if land is None or land.owner != grant.nation:
        raise Refused("CW-12", f"{grant.nation} does not hold {grant.place or 'a capital'}")
    if not game.coasts(land):
        raise Refused("CW-12", f"{land.name} has no shipyard on a coast")
    return land
