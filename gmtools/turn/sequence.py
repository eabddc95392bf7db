"""TN-01, TN-07: the sequence of a turn, and of its diplomacy."""

from collections.abc import Sequence
from copy import deepcopy

from gmtools.core import accounts, territory
from gmtools.core.dice import Dice, DiceSource
from gmtools.core.events import Rolls, Topic
from gmtools.core.game import Game
from gmtools.core.orders import Command, Order, Stage, Status
from gmtools.core.records import StageRecord, TurnScratch
from gmtools.core.relations import Bond
from gmtools.core.systems import System
from gmtools.core.turn_context import Refused, Turn
from gmtools.mechanics import covert
from gmtools.mechanics.blocs import membership
from gmtools.mechanics.decrees import execution
from gmtools.mechanics.defcon import limits, tension
from gmtools.mechanics.diplomacy import gifts, treaties, wars
from gmtools.mechanics.diplomacy.orders import EndTrade, LeaveAlliance
from gmtools.mechanics.diplomacy.treaties import let_proposals_lapse
from gmtools.mechanics.expansion import offers
from gmtools.mechanics.players import new_nations
from gmtools.mechanics.players.conduct import enforce, note_absences
from gmtools.mechanics.satisfaction import changes
from gmtools.mechanics.treasury import trade
from gmtools.turn import admission, briefing_facts, rulings, spending, standings, systems


def conduct(turn: Turn) -> None:
    """Treaties come before wars, so that a new ally can be defended at once."""
    _end(turn, LeaveAlliance, Bond.ALLIANCE, "alliance")
    _end(turn, EndTrade, Bond.TRADE, "trade")
    wars.acknowledge_standing_wars(turn)
    treaties.make_peace(turn)
    treaties.form_alliances(turn)
    membership.conduct(turn)
    trade.make_deals(turn)
    treaties.cede_land(turn)
    wars.declare(turn)
    let_proposals_lapse(turn)


def _end(turn: Turn, kind: type[LeaveAlliance | EndTrade], bond: Bond, noun: str) -> None:
    diplomacy = turn.game.diplomacy
    standing = diplomacy.pairs(bond)
    for order in turn.open_orders(kind):
        nation, other = order.nation, order.command.other
        with turn.judging(order):
            if (nation, other) not in standing and (other, nation) not in standing:
                raise Refused("TN-07", f"{nation} has no {noun} with {other}")
            if not turn.fails_by_ruling(order):
                if diplomacy.end(nation, other, bond, turn.game.turn):
                    story = f"{nation} ends its {noun} with {other}"
                    turn.tell(Topic.DIPLOMACY, "TN-07", story, nation)
                turn.settle(order, Status.DONE, f"The {noun} with {other} is over")


def catch_up(turn: Turn) -> None:
    """Before any stage: follow through on what the GM has typed since the last."""
    enforce(turn)
    new_nations.settle_claims(turn)
    territory.review_nations(turn)
    membership.review(turn)


def pay_income(turn: Turn) -> None:
    """Opens the economy stage, in the midst of the GM's orders: after land, and before money."""
    systems.combat(turn.game).deliver(turn)
    limits.rank(turn)
    systems.income_rule(turn.game)(turn)


def economy(turn: Turn) -> None:
    combat = systems.combat(turn.game)
    combat.maintain(turn)
    conduct(turn)
    territory.review_nations(turn)
    combat.regulate(turn)
    gifts.exchange(turn)
    spending.spend(turn, {**combat.sellers, **covert.SELLERS})
    accounts.close(turn)
    changes.take_note(turn)


def battles(turn: Turn) -> None:
    systems.combat(turn.game).fight(turn)
    territory.review_nations(turn)
    changes.take_note(turn)


def expansion(turn: Turn) -> None:
    combat, switches = systems.combat(turn.game), turn.game.switches
    offers.settle(turn)
    if switches.has(System.COVERT):
        covert.wage(turn)
    if switches.has(System.SATISFACTION):
        changes.take_note(turn)
        changes.settle(turn, combat)
    membership.rotate(turn)
    new_nations.draw_powers(turn)
    if switches.has(System.DEFCON):
        limits.announce_changes(turn)
        tension.review(turn)
    note_absences(turn)
    if switches.has(System.IP):
        standings.announce(turn)
    combat.stand_down(turn)


STEPS = {Stage.ECONOMY: economy, Stage.BATTLES: battles, Stage.EXPANSION: expansion}


def resolve_stage(
    game: Game, orders: Sequence[Order[Command]], stage: Stage, memo: TurnScratch, dice: DiceSource
) -> StageRecord:
    """Play one stage, changing `game` and `memo`. The last stage moves on to the next turn."""
    turn = Turn(game, orders, Dice(dice), memo)
    outcomes = dict(memo.outcomes)
    catch_up(turn)
    admission.admit(turn, stage)
    execution.enact(turn, pay_income if stage is Stage.ECONOMY else None)
    STEPS[stage](turn)
    rulings.log(turn, outcomes)
    events = (*turn.events, *map(Rolls.of, turn.dice.used()))
    if stage is not Stage.EXPANSION:
        tension.take_note(turn)
        return StageRecord(game.turn, stage, events, deepcopy(memo))
    record = StageRecord(
        game.turn, stage, events, memo, standings.snapshot(game), briefing_facts.compile_all(turn)
    )
    game.turn += 1
    return record
