"""TN-01: the sequence of a turn."""

from collections.abc import Sequence

from gmtools.dice import Dice, Source
from gmtools.model.commands import Command
from gmtools.model.events import EVERYONE, GM_ONLY, Rolls
from gmtools.model.game import Game
from gmtools.model.orders import Order
from gmtools.model.records import Memo, StageRecord
from gmtools.model.stages import Stage
from gmtools.rules import (
    accounts,
    admission,
    campaign,
    diplomacy,
    gifts,
    industry,
    nukes,
    offers,
    powers,
    spending,
    standings,
    tension,
    territory,
    upgrades,
    victory,
)
from gmtools.rules.air import raids
from gmtools.rules.land import invasions
from gmtools.rules.players import conduct, joining
from gmtools.rules.sea import canals, engagements, movement, transfers, upkeep
from gmtools.rules.state import Turn


def catch_up(turn: Turn) -> None:
    """Before any stage: follow through on what the GM has typed since the last."""
    conduct.enforce(turn)
    joining.settle_claims(turn)
    territory.review_nations(turn)


def economy(turn: Turn) -> None:
    industry.deliver_shipyards(turn)
    upgrades.deliver(turn)
    powers.rank(turn)
    industry.pay_income(turn)
    canals.deliver_tolls(turn)
    upkeep.pay(turn)
    diplomacy.conduct(turn)
    territory.review_nations(turn)
    canals.regulate(turn)
    gifts.exchange(turn)
    spending.spend(turn)
    accounts.close(turn)


def battles(turn: Turn) -> None:
    transfers.carry_out(turn)
    moved = movement.sail(turn)
    upkeep.repair(turn, moved)
    beaten = engagements.fight(turn)
    committed = campaign.plan(turn, beaten)
    nukes.fire(committed)
    raids.fly(committed)
    invasions.fight(committed)
    territory.review_nations(turn)


def expansion(turn: Turn) -> None:
    offers.settle(turn)
    joining.draw_powers(turn)
    powers.announce_changes(turn)
    tension.review(turn)
    conduct.note_absences(turn)
    victory.announce(turn)
    upkeep.end_of_turn(turn)


STEPS = {Stage.ECONOMY: economy, Stage.BATTLES: battles, Stage.EXPANSION: expansion}


def resolve_stage(
    game: Game, orders: Sequence[Order[Command]], stage: Stage, memo: Memo, dice: Source
) -> StageRecord:
    """Play one stage, changing `game` and `memo`. The last stage moves on to the next turn."""
    turn = Turn(game, orders, Dice(dice), memo)
    catch_up(turn)
    admission.admit(turn, stage)
    STEPS[stage](turn)
    events = (*turn.events, *_rolls(turn.dice))
    if stage is not Stage.EXPANSION:
        return StageRecord(game.turn, stage, events, memo)
    record = StageRecord(game.turn, stage, events, memo, standings.snapshot(game))
    game.turn += 1
    return record


def _rolls(dice: Dice) -> list[Rolls]:
    logged = []
    for stream in dice.used():
        story = ", ".join(f"d{sides}={result}" for sides, result in stream.rolls)
        if more := stream.count - len(stream.rolls):
            story += f", and {more:,} more"
        logged.append(
            Rolls(
                rule="TN-03",
                story=story,
                audience=GM_ONLY if stream.secret else EVERYONE,
                label=stream.label,
                dice=tuple(stream.rolls),
            )
        )
    return logged
