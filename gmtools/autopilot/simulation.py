"""Plays a game on, in memory and by the rules alone, with every nation on autopilot."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from gmtools.autopilot.plans import orders_for
from gmtools.core.dice import keyed_roll, keyed_source, turn_key
from gmtools.core.game import Game, Progress, Stance
from gmtools.core.orders import Command, Order, Stage
from gmtools.core.records import StageRecord, TurnScratch
from gmtools.core.systems import System
from gmtools.turn.sequence import resolve_stage

_DRAWN = (Stance.DEFENSIVE, Stance.EXPANSIONIST, Stance.AGGRESSIVE)


class PlayedTurn(NamedTuple):
    """`record` is that of the last stage, with the events of all three."""

    orders: Sequence[Order[Command]]
    record: StageRecord


def drawn_stances(game: Game, seed: str) -> dict[str, Stance]:
    """Players play to win, so one that has no Stance is given one by lot.

    In a game that names no player, any nation may come to have one.
    """
    key, nations = turn_key(seed, 0), game.nations_in_play()
    players = {n.name for n in nations if n.player} or {n.name for n in nations}
    return {
        n.name: n.stance or _DRAWN[keyed_roll(key, n.name, 1, len(_DRAWN)) - 1]
        for n in nations
        if n.stance or n.name in players
    }


def play_turn(
    game: Game, seed: str, stances: Mapping[str, Stance], given: Sequence[Order[Command]] = ()
) -> PlayedTurn:
    """A nation that has no stance is defensive. The `given` orders come before the autopilot's."""
    played = {n.name: stances.get(n.name, Stance.DEFENSIVE) for n in game.nations_in_play()}
    played = {name: stance for name, stance in played.items() if stance is not Stance.PASSIVE}
    orders, memo = [*given, *orders_for(game, seed, played)], TurnScratch()
    dice = keyed_source(seed, game.turn)
    records = [resolve_stage(game, orders, stage, memo, dice, briefs=False) for stage in Stage]
    record = replace(records[-1], events=tuple(e for each in records for e in each.events))
    game.pending[:] = (row for row in game.pending if row.progress is Progress.WAITING)
    if game.own.rulebook:
        game.own.rulebook.go_on_from(record)
    return PlayedTurn(orders, record)


def play(game: Game, seed: str, stances: Mapping[str, Stance], turns: int) -> Iterator[PlayedTurn]:
    """Changes the game. With no GM at hand, DEFCON follows tension, and no victory ends it."""
    systems = game.switches.systems | {System.AUTOPILOT}
    game.switches = replace(game.switches, systems=systems, automatic_defcon=True)
    game.last_turn, game.ongoing = None, []
    for _ in range(turns):
        yield play_turn(game, seed, stances)
