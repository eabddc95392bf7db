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
    diplomacy,
    gifts,
    industry,
    offers,
    powers,
    spending,
    standings,
    territory,
)
from gmtools.rules.land import invasions
from gmtools.rules.state import Turn


def economy(turn: Turn) -> None:
    industry.deliver_shipyards(turn)
    powers.rank(turn)
    industry.pay_income(turn)
    diplomacy.conduct(turn)
    territory.review_nations(turn)
    gifts.exchange(turn)
    spending.spend(turn)
    accounts.close(turn)


def battles(turn: Turn) -> None:
    invasions.fight(turn)
    territory.review_nations(turn)


def expansion(turn: Turn) -> None:
    offers.settle(turn)
    powers.announce_changes(turn)


STEPS = {Stage.ECONOMY: economy, Stage.BATTLES: battles, Stage.EXPANSION: expansion}


def resolve_stage(
    game: Game, orders: Sequence[Order[Command]], stage: Stage, memo: Memo, dice: Source
) -> StageRecord:
    """Play one stage, changing `game` and `memo`. The last stage moves on to the next turn."""
    turn = Turn(game, orders, Dice(dice), memo)
    territory.review_nations(turn)  # The GM may have moved land by hand.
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
