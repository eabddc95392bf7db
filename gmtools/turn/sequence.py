"""TN-01, TN-07: the sequence of a turn."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace

from gmtools.core import accounts, secret_moves, territory, upkeep
from gmtools.core.dice import Dice, DiceSource
from gmtools.core.events import OF_NATIONS, Handover, Rolls
from gmtools.core.game import Game
from gmtools.core.order_kinds import Step
from gmtools.core.orders import Command, Order, Stage
from gmtools.core.records import StageRecord, TurnScratch
from gmtools.core.systems import System
from gmtools.core.turn_context import Turn
from gmtools.mechanics.blocs import membership
from gmtools.mechanics.covert import rebellion
from gmtools.mechanics.decrees import execution, gm_dice
from gmtools.mechanics.defcon import limits, tension
from gmtools.mechanics.diplomacy import obligations, wars
from gmtools.mechanics.diplomacy.treaties import let_proposals_lapse
from gmtools.mechanics.industry import income_and_shipyards
from gmtools.mechanics.nations import puppets
from gmtools.mechanics.own_rules import briefings
from gmtools.mechanics.own_rules import sequence as own_rules
from gmtools.mechanics.players import grievances, new_nations
from gmtools.mechanics.players.conduct import enforce, note_absences
from gmtools.mechanics.satisfaction import unrest
from gmtools.turn import (
    briefing_facts,
    conditional_orders,
    given_orders,
    ongoing_orders,
    rulings,
    standings,
    steps,
    systems,
)
from gmtools.turn.conditional_orders import judge


def carry_out(turn: Turn, *sequence: Step) -> None:
    """TN-16: before each step, the conditions of its orders are judged."""
    for step in sequence:
        judge(turn, step)
        steps.carry_out(turn, step)


def catch_up(turn: Turn) -> None:
    """Before any stage: follow through on what the GM has typed since the last."""
    enforce(turn)
    new_nations.settle_claims(turn)
    territory.review_nations(turn)
    membership.review(turn)
    puppets.review(turn)
    own_rules.begin_stage(turn)


def pay_income(turn: Turn) -> None:
    """Opens the economy stage, in the midst of the GM's orders: after land, and before money."""
    deliver(turn)
    earn(turn)


def deliver(turn: Turn) -> None:
    income_and_shipyards.deliver_shipyards(turn)
    systems.combat(turn.game.switches).deliver(turn)
    limits.fix_classes(turn)


def earn(turn: Turn) -> None:
    upkeep.assess(turn)
    systems.income_rule(turn.game)(turn)
    own_rules.change_stats(turn)
    puppets.pay_tribute(turn)


def economy(turn: Turn) -> None:
    """The rest of the first stage, once income is paid: upkeep, diplomacy, gifts and spending."""
    systems.combat(turn.game.switches).maintain(turn)
    own_rules.bring_due(turn)
    diplomacy(turn)
    own_rules.react(turn, after_spending=False)
    judge(turn, Step.SPENDING)
    own_rules.act(turn, steps.spend)
    own_rules.complete_projects(turn)
    _follow_rules(turn, given_orders.take_up(turn, but_of_events=True))
    own_rules.react(turn)
    _follow_rules(turn, given_orders.take_up(turn))
    own_rules.pass_over(turn)
    let_proposals_lapse(turn)
    carry_out(turn, Step.AFTER_SPENDING)
    accounts.close(turn)
    unrest.note_battles_and_losses(turn)


def _follow_rules(turn: Turn, given: Sequence[Order[Command]]) -> None:
    """OR-06: so that a war that a rule declares is on at once, and what it builds is there."""
    if given:
        steps.admit(again := replace(turn, orders=given), Stage.ECONOMY)
        diplomacy(again)
        own_rules.act(again, steps.spend)
        own_rules.complete_projects(again)


def diplomacy(turn: Turn) -> None:
    """All that comes between upkeep and spending."""
    carry_out(turn, Step.ENDINGS)
    wars.acknowledge_standing_wars(turn)
    # Treaties come before wars, so that a new ally can be defended at once.
    carry_out(turn, Step.TREATIES, Step.BLOCS, Step.TRADE, Step.CESSIONS)
    carry_out(turn, Step.NATIONS, Step.WARS)
    territory.review_nations(turn)
    membership.part_enemies(turn)
    puppets.review(turn)
    systems.combat(turn.game.switches).follow_diplomacy(turn)
    carry_out(turn, Step.BEFORE_SPENDING, Step.GIFTS)


def battles(turn: Turn) -> None:
    """The second stage: moves, and then all fighting."""
    own_rules.bring_due(turn)
    judge(turn, Step.BATTLE_ACTIONS)
    own_rules.act(turn)
    if given_orders.take_up(turn):
        steps.admit(turn, Stage.BATTLES)
    systems.combat(turn.game.switches).follow_land(turn)
    carry_out(turn, Step.POSITIONS, Step.BATTLES)
    obligations.follow_battles(turn)
    secret_moves.review(turn)
    if turn.game.switches.has(System.AUTOPILOT):
        grievances.note(turn)
    territory.review_nations(turn)
    membership.part_enemies(turn)
    own_rules.react(turn)
    unrest.note_battles_and_losses(turn)


def expansion(turn: Turn) -> None:
    """The last stage: offers, covert action, satisfaction, and the reckoning of the turn."""
    combat, switches = systems.combat(turn.game.switches), turn.game.switches
    carry_out(turn, Step.OFFERS)
    judge(turn, Step.COVERT)
    if switches.has(System.REBELS):
        steps.carry_out(turn, Step.COVERT)
        territory.review_nations(turn)
    if switches.has(System.SATISFACTION):
        unrest.note_battles_and_losses(turn)
    carry_out(turn, Step.EVENTS)
    if switches.has(System.SATISFACTION):
        unrest.settle(turn, combat)
        rebellion.stir_up(turn)
        unrest.topple_regimes(turn, combat)
    own_rules.bring_due(turn)
    judge(turn, Step.LATE_ACTIONS)
    own_rules.act(turn)
    carry_out(turn, Step.VOTES)
    own_rules.count_votes(turn)
    carry_out(turn, Step.UNIONS)
    if any(isinstance(event, Handover) and event.means in OF_NATIONS for event in turn.events):
        combat.follow_diplomacy(turn)
    own_rules.react(turn, closing=True)
    puppets.review(turn)
    membership.rotate(turn)
    membership.part_enemies(turn)
    new_nations.draw_powers(turn)
    if switches.has(System.DEFCON):
        limits.announce_changes(turn)
        tension.review(turn)
    note_absences(turn)
    if switches.has(System.IP):
        standings.announce(turn)
    combat.stand_down(turn)


_STAGES = {Stage.ECONOMY: economy, Stage.BATTLES: battles, Stage.EXPANSION: expansion}


def resolve_stage(
    game: Game,
    orders: Sequence[Order[Command]],
    stage: Stage,
    memo: TurnScratch,
    dice: DiceSource,
    briefs: bool = True,
) -> StageRecord:
    """Play one stage, changing `game` and `memo`. The last stage moves on to the next turn.

    Without `briefs`, its record has nothing for the nations' briefings.
    """
    turn = Turn(game, orders, Dice(dice), memo, stage=stage)
    outcomes = dict(memo.outcomes)
    catch_up(turn)
    given_orders.resume(turn)
    given_orders.take_up(turn)
    ongoing_orders.begin_stage(turn)
    steps.admit(turn, stage)
    gm_dice.enact(turn)
    execution.enact(turn, pay_income if stage is Stage.ECONOMY else None)
    _STAGES[stage](turn)
    conditional_orders.end_stage(turn)
    ongoing_orders.end_stage(turn)
    own_rules.end_stage(turn)
    rulings.log(turn, outcomes)
    events = (*turn.events, *map(Rolls.of, turn.dice.used()))
    if stage is not Stage.EXPANSION:
        tension.take_note(turn)
        return StageRecord(game.turn, stage, events, deepcopy(memo))
    given_orders.take_up(turn, for_this_stage=False)
    world = own_rules.with_stats(turn, standings.closing_snapshot(game))
    dossiers = briefings.add_to(turn, briefing_facts.compile_all(turn)) if briefs else {}
    record = StageRecord(game.turn, stage, events, memo, world, dossiers)
    game.turn += 1
    return record
