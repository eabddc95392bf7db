"""TN-16, TN-17: the samples' orders do the same under a met condition, or as standing ones."""

from dataclasses import replace

import pytest

import gmtools
from gmtools.core.dice import keyed_source
from gmtools.core.orders import Note, Stage
from gmtools.mechanics.conditions.conditions import US, Holds, Several
from gmtools.mechanics.conditions.orders import Cancel, Conditional, EveryTurn, Holder
from gmtools.mechanics.ratio_combat.standing_orders import SetStance
from gmtools.posts.orders.order_cell import OrderCellReader
from gmtools.turn.sequence import resolve_stage
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.new_book.samples import Sample


def is_plain(order):
    is_special = isinstance(order.command, Note | Holder | Cancel)
    return order.author and not (order.forced_by or is_special)


def surely(game, command):
    """A nation holds a territory, or it does not."""
    land = min(name for name, place in game.territories.items() if not place.is_sea)
    return Conditional(Several((Holds(US, land), Holds(US, land, False)), True), (command,))


def every_turn(game, command):
    return EveryTurn((command,))


def public_news(book, wrap):
    loaded = GameBook(book)
    game, dice = loaded.game, keyed_source("samples", loaded.game.turn)
    orders = [
        replace(order, command=wrap(game, order.command)) if is_plain(order) else order
        for order in loaded.orders.orders
    ]
    records = [resolve_stage(game, orders, stage, loaded.memo, dice) for stage in Stage]
    return [event for record in records for event in record.events if event.seen_by(None)]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["after-the-fall", "autumn-war", "crises-1954", "southern-cross"])
@pytest.mark.sweep(4)
def test_each_order_reads_back_and_gives_the_same_news(name):
    sample = Sample.named(name)
    book = sample.content().in_memory()
    for turn in sample.turns:
        sample.type_turn(book, turn)
        loaded = GameBook(book)
        commands = [order.command for order in loaded.orders.orders if is_plain(order)]
        reader = OrderCellReader(loaded.names, map(str, commands))
        plain = public_news(book, lambda game, command: command)
        for wrap in (surely, every_turn):
            for command in (c for c in commands if wrap is surely or not isinstance(c, SetStance)):
                whole = wrap(loaded.game, command)
                assert reader.read(str(whole)).commands == (whole,)
            assert public_news(book, wrap) == plain, (turn, wrap.__name__)
        gmtools.resolve(book)
