"""Playtests a game: copies of it are played on autopilot, and a page tells what came of them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from gmtools import english, limits
from gmtools.actions.open_book import Book, OpenBook, PathLike, folder_at_home
from gmtools.autopilot import simulation
from gmtools.core.orders import Stage
from gmtools.hosts import outputs, workers
from gmtools.problems import InputError, Problem
from gmtools.reports.playtest import Run, sum_up
from gmtools.workbook.copied_book import copy_of
from gmtools.workbook.gamebook import GameBook
from gmtools.workbook.memory_book import MemoryBook
from gmtools.workbook.sheets.rules import SIMULATE_RUNS, SIMULATE_TURNS


@dataclass(frozen=True)
class Simulated:
    """`findings` are the page's chief results, and `runs` the figures of each game."""

    summary: str
    page: Path
    findings: tuple[str, ...]
    runs: tuple[Run, ...]
    warnings: tuple[Problem, ...]


class _Job(NamedTuple):
    book: MemoryBook
    turns: int
    number: int


def _run(job: _Job, advance: workers.Tick) -> Run:
    """Its dice come from its number alone, and so tell nothing of the real game's."""
    game, seed = GameBook(job.book, with_orders=False).game, f"playtest {job.number}"
    stances = simulation.drawn_stances(game, seed)

    def turns() -> Iterator[simulation.PlayedTurn]:
        try:
            for played in simulation.play(game, seed, stances, job.turns):
                yield played
                advance()
        except InputError as error:
            when = f"in turn {game.turn} of simulated game {job.number + 1}"
            raise InputError(
                [Problem(p.where, f"{when}: {p.message}") for p in error.problems]
            ) from None

    return sum_up(game, stances, turns(), with_story=not job.number)


def _check_size(turns: int, runs: int, nations: int) -> None:
    for what, number, most in (
        ("turns", turns, limits.SIMULATED_TURNS),
        ("runs", runs, limits.SIMULATED_RUNS),
    ):
        if not (isinstance(number, int) and 1 <= number <= most):
            raise InputError(f"A simulation has from 1 to {most:,} {what}, and not {number}.")
    if not nations:
        raise InputError("There is no nation to play. Add a few on Nations, each with some land.")
    if (size := turns * runs * nations) > limits.SIMULATED_SIZE:
        raise InputError(
            f"Turns × runs × nations is {size:,}, over the limit of {limits.SIMULATED_SIZE:,}. Ask"
            " for fewer turns or runs."
        )


def simulate(
    book: Book,
    *,
    turns: int | None = None,
    runs: int | None = None,
    output: PathLike | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Simulated:
    """Play `runs` copies of the game for so many `turns`, and write the page to `output`.

    By default the numbers are those on Settings, and the page goes beside the workbook, which is
    not changed. `progress` is told the turns that are played so far, and how many there will be.
    """
    from gmtools.reports.playtest_page import findings, playtest_page  # The runs need no Pillow.

    opened = OpenBook(book)
    loaded = GameBook(opened.host, with_orders=False)
    game, file = loaded.game, opened.origin
    if loaded.next_stage is not Stage.ECONOMY:
        raise InputError(
            f"Turn {game.turn} is half resolved. Finish it or undo it, and then simulate."
        )
    turns = loaded.settings[SIMULATE_TURNS] if turns is None else turns
    runs = loaded.settings[SIMULATE_RUNS] if runs is None else runs
    holders = {land.owner for land in game.territories.values()}
    _check_size(
        turns, runs, sum(n.name in holders or bool(n.claims) for n in game.nations_in_play())
    )
    beside = file.with_name(f"{file.stem}-playtest.html") if file else None
    page = Path(output) if output else beside or folder_at_home() / "playtest.html"
    if page.suffix.casefold() not in (".html", ".htm"):
        raise InputError(f"The playtest is a web page, so end its name in .html, not {page.name}.")
    copied, done, total = copy_of(opened.host), iter(range(1, turns * runs + 1)), turns * runs
    progress(0, total)
    jobs = [_Job(copied, turns, number) for number in range(runs)]
    played = workers.on_all_cores(_run, jobs, lambda: progress(next(done), total))
    notes = outputs.write(page, playtest_page(game, played).encode("utf-8"))
    games = f"{english.count(runs, 'game')} of {english.count(turns, 'turn')}"
    summary = f"The autopilot has played {games}. Your game has not changed."
    return Simulated(
        summary, page, tuple(findings(played)), tuple(played), (*opened.warnings(), *notes)
    )
