"""The commands for countries that play themselves."""

from pathlib import Path

import gmtools
from gmtools import limits
from gmtools.cli.common import BOOK, flag, option, reporting, tell, warn


def autopilot(
    book: Path = BOOK, dry_run: bool = flag("--dry-run", "List the orders, and change nothing.")
) -> None:
    """Put this turn's orders of the countries with no player on Orders, to rule on."""
    with reporting(book):
        done = gmtools.plan_autopilot(book, dry_run=dry_run)
        for each in done.orders:
            print(f"  {each.row:>4}  {each.nation}: {each.order} ({each.reason})")
        warn(done.warnings, book)
        tell(book, done.summary, backup=done.backup)


def simulate(
    book: Path = BOOK,
    turns: int | None = option(f"Of each game, up to {limits.SIMULATED_TURNS}. By default 20."),
    runs: int | None = option(f"How many games, up to {limits.SIMULATED_RUNS}. By default 10."),
    output: Path | None = option("The page to write. By default it is beside BOOK."),
) -> None:
    """Play copies of the game on autopilot, and report on its balance. Changes nothing."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    bar = Progress(console=console, transient=console.is_terminal)
    task = bar.add_task("Playing", visible=False)

    def progress(done: int, total: int) -> None:
        bar.start()
        bar.update(task, completed=done, total=total, visible=True)

    with reporting(book):
        try:
            done = gmtools.simulate(book, turns=turns, runs=runs, output=output, progress=progress)
        finally:
            if bar.live.is_started:
                bar.stop()
        warn(done.warnings, book)
        tell(book, done.summary, [*(f"  {each}" for each in done.findings), f"Page: {done.page}"])


COMMANDS = (autopilot, simulate)
