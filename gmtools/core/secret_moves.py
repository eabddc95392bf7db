"""TN-10: known units that have moved in secret, and that others still believe to be where they
were. Each such move has a row on Pending, until the units are seen.
"""

from collections.abc import Iterator

from gmtools.core.events import Battle
from gmtools.core.game import Awaited, Game, Pending, Progress
from gmtools.core.turn_context import Turn

_TO = " → "


def unseen(game: Game) -> Iterator[tuple[Pending, str, str]]:
    """Each row, with where its units are thought to be, and where they are."""
    for row in game.waiting(Awaited.SECRET_MOVE):
        thought, _, place = row.details.partition(_TO)
        if thought in game.territories and place in game.territories:
            yield row, thought, place


def record(game: Game, nation: str, unit: str, way: tuple[str, str], count: int) -> None:
    """Call this before they move. Those that were built in secret go first, and need no row."""
    left = count - sum(stack.hidden for stack in game.military.of_unit(nation, unit, way[0]))
    parts = []
    for row, thought, place in unseen(game):
        if left > 0 and (row.nation, row.subject, place) == (nation, unit, way[0]):
            parts.append((thought, moved := min(left, row.amount)))
            _keep(row, row.amount - moved)
            left -= moved
    for thought, moved in (*parts, (way[0], left)):
        if moved > 0 and thought != way[1]:
            row = Pending(game.turn, nation, Awaited.SECRET_MOVE, unit, secret=True, amount=moved)
            row.details = f"{thought}{_TO}{way[1]}"
            game.pending.append(row)


def review(turn: Turn) -> None:
    """After the battles. Units are seen if they leave openly, or if either place is fought over."""
    fields = {event.place for event in turn.events if isinstance(event, Battle)}
    for row, thought, place in unseen(turn.game):
        stacks = turn.game.military.of_unit(row.nation, row.subject, place)
        there = sum(stack.count - stack.hidden for stack in stacks)
        _keep(row, min(row.amount, there) if fields.isdisjoint((thought, place)) else 0)


def _keep(row: Pending, amount: int) -> None:
    if amount:
        row.amount = amount
    else:
        row.progress = Progress.DONE
