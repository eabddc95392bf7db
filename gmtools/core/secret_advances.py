"""TN-10: the upgrades and tiers that a nation gained in secret. Each has a row on Pending."""

from gmtools.core.game import Awaited, Game, Pending, Progress


def _rows(game: Game, nation: str, advance: str) -> list[Pending]:
    kept = game.waiting(Awaited.KEPT_SECRET)
    return [row for row in kept if (row.nation, row.subject) == (nation, advance)]


def hidden(game: Game, nation: str, advance: str) -> int:
    """How many of its tiers of one kind the public has not heard of, or 1 for such an upgrade."""
    return sum(row.amount or 1 for row in _rows(game, nation, advance))


def record(game: Game, nation: str, advance: str, count: int) -> None:
    """From now on, so many of them are hidden."""
    if count == hidden(game, nation, advance):
        return
    for row in _rows(game, nation, advance):
        row.progress = Progress.DONE
    if count:
        kept = Pending(game.turn, nation, Awaited.KEPT_SECRET, advance, secret=True, amount=count)
        game.pending.append(kept)
