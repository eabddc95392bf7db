"""TN-01: the sequence of a turn."""

from collections.abc import Sequence
from copy import deepcopy

from gmtools.dice import Dice, Source
from gmtools.model.commands import Command
from gmtools.model.events import Rolls
from gmtools.model.game import Game
from gmtools.model.orders import Order
from gmtools.model.records import Memo, StageRecord
from gmtools.model.stages import Stage
from gmtools.model.systems import System
from gmtools.rules import (
    accounts,
    admission,
    covert,
    dossiers,
    offers,
    powers,
    rulings,
    spending,
    standings,
    systems,
    tension,
    territory,
    victory,
)
from gmtools.rules.diplomacy import gifts
from gmtools.rules.diplomacy import sequence as diplomacy
from gmtools.rules.gm import decrees
from gmtools.rules.players import conduct, joining
from gmtools.rules.society import blocs, satisfaction
from gmtools.rules.state import Turn


def catch_up(turn: Turn) -> None:
    """Before any stage: follow through on what the GM has typed since the last."""
    conduct.enforce(turn)
    joining.settle_claims(turn)
    territory.review_nations(turn)
    blocs.review(turn)


def pay_income(turn: Turn) -> None:
    """Opens the economy stage, in the midst of the GM's orders: after land, and before money."""
    systems.combat(turn.game).deliver(turn)
    powers.rank(turn)
    systems.paymaster(turn.game)(turn)


def economy(turn: Turn) -> None:
    combat = systems.combat(turn.game)
    combat.maintain(turn)
    diplomacy.conduct(turn)
    territory.review_nations(turn)
    combat.regulate(turn)
    gifts.exchange(turn)
    spending.spend(turn, {**combat.sellers, **covert.SELLERS})
    accounts.close(turn)
    satisfaction.take_note(turn)


def battles(turn: Turn) -> None:
    systems.combat(turn.game).fight(turn)
    territory.review_nations(turn)
    satisfaction.take_note(turn)


def expansion(turn: Turn) -> None:
    combat, switches = systems.combat(turn.game), turn.game.switches
    offers.settle(turn)
    if switches.has(System.COVERT):
        covert.wage(turn)
    if switches.has(System.SATISFACTION):
        satisfaction.take_note(turn)
        satisfaction.settle(turn, combat)
    blocs.rotate(turn)
    joining.draw_powers(turn)
    if switches.has(System.DEFCON):
        powers.announce_changes(turn)
        tension.review(turn)
    conduct.note_absences(turn)
    if switches.has(System.IP):
        victory.announce(turn)
    combat.stand_down(turn)


STEPS = {Stage.ECONOMY: economy, Stage.BATTLES: battles, Stage.EXPANSION: expansion}


def resolve_stage(
    game: Game, orders: Sequence[Order[Command]], stage: Stage, memo: Memo, dice: Source
) -> StageRecord:
    """Play one stage, changing `game` and `memo`. The last stage moves on to the next turn."""
    turn = Turn(game, orders, Dice(dice), memo)
    outcomes = dict(memo.outcomes)
    catch_up(turn)
    admission.admit(turn, stage)
    decrees.enact(turn, pay_income if stage is Stage.ECONOMY else None)
    STEPS[stage](turn)
    rulings.log(turn, outcomes)
    events = (*turn.events, *map(Rolls.of, turn.dice.used()))
    if stage is not Stage.EXPANSION:
        return StageRecord(game.turn, stage, events, deepcopy(memo))
    record = StageRecord(
        game.turn, stage, events, memo, standings.snapshot(game), dossiers.compile_all(turn)
    )
    game.turn += 1
    return record
