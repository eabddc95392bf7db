"""The commands that take in the players' posts, play a turn, and work out a battle's odds."""

import json
import sys
from dataclasses import asdict
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import typer

import gmtools
from gmtools.cli.answer import offer_to_answer
from gmtools.cli.common import (
    BOOK,
    DONE_IN_PART,
    IN_FULL,
    Lists,
    argument,
    flag,
    for_each,
    listed,
    option,
    reporting,
    show_progress,
    tell,
    warn,
)

if TYPE_CHECKING:
    from gmtools.actions.add_orders import Received
    from gmtools.calculators.dice_odds import Odds

_STDIN = Path("-")
_BOOKS = argument("BOOK...", "Games' workbooks.")
_UNTIL = option("Stop after this stage.")


def orders(
    book: Path = BOOK,
    files: list[Path] | None = argument(
        "FILE...",
        "Posts, threads or folders of them; - is stdin. With none, the Inbox sheet.",
        None,
        allow_dash=True,
    ),
    nation: str | None = option(
        "Whose posts these are. Otherwise a file's name or its headings tell."
    ),
    add: bool = flag("--add", "Keep the nations' earlier orders, and add these."),
    replace: bool = flag(
        "--replace", "Drop what the nations posted before, unless these repeat it."
    ),
    dry_run: bool = flag("--dry-run", "Show how the posts read, and change nothing."),
) -> None:
    """Turn the players' posts into rows on Orders, and list those that need your word."""
    if nation is not None and not (files and nation.strip()):
        raise typer.BadParameter("it takes a name, and goes with a FILE.", param_hint="--nation")
    if add and replace:
        raise typer.BadParameter("it does not go with --add.", param_hint="--replace")
    from gmtools.actions.add_orders import add_orders, read_inbox
    from gmtools.hosts.text_files import decode_post

    with reporting(book):
        if files:
            text = decode_post(sys.stdin.buffer.read()) if _STDIN in files else None
            paths = [path for path in files if path != _STDIN]
            done = add_orders(
                book, *paths, text=text, nation=nation, add=add, replace=replace, dry_run=dry_run
            )
        else:
            done = read_inbox(book, add=add, replace=replace, dry_run=dry_run)
    _print_received(book, done, dry_run)


def collect(
    book: Path = BOOK,
    dry_run: bool = flag("--dry-run", "Show how the posts read, and change nothing."),
) -> None:
    """Fetch this turn's posts from where Settings says, and turn them into rows on Orders."""
    with reporting(book):
        done = gmtools.collect(book, dry_run=dry_run, progress=show_progress)
    _print_received(book, done, dry_run)
    if done.failures:
        raise typer.Exit(DONE_IN_PART if done.backup else 1)


def _print_received(book: Path, done: "Received", dry_run: bool) -> None:
    with reporting(book):
        for nation_row in done.sign_ups:
            print(f"  {nation_row.row:>4}  {nation_row}")
        for row in done.rows:
            reading = f"? {row.order}" if row.question else row.read_as
            print(f"  {row.row:>4}  {row.nation}: {reading}{' [secret]' if row.secret else ''}")
        summary = done.summary + (" A dry run: nothing was written." if dry_run else "")
        warn(done.remarks, book)
        notes = (*listed(done.questions), *done.roll_call)
        tell(book, summary, (f"  {note}" for note in notes), done.backup)
    if done.questions and not dry_run:
        offer_to_answer(book)


class _Stage(StrEnum):
    ECONOMY = "economy"
    BATTLES = "battles"
    EXPANSION = "expansion"


def check(books: list[Path] = _BOOKS, in_full: bool = IN_FULL) -> None:
    """List every problem at once, each with its cell. Changes nothing."""
    Lists.in_full |= in_full

    def work(book: Path) -> None:
        checked = gmtools.check(book)
        warn(checked.warnings, book)
        tell(book, checked.summary)

    for_each(books, work, sys.stdout)


def resolve(
    books: list[Path] = _BOOKS,
    dry_run: bool = flag("--dry-run", "Tell what would happen, and change nothing."),
    until: _Stage | None = _UNTIL,
    output: Path | None = option("Save to this file, and leave BOOK as it is."),
    allow_empty: bool = flag("--allow-empty", "Resolve a turn with no orders, or no new ones."),
) -> None:
    """Resolve the turn, or the rest of it, in place and after a backup."""
    if output and len(books) > 1:
        raise typer.BadParameter("it takes one book at a time.", param_hint="--output")

    def work(book: Path) -> None:
        if dry_run:
            _print_preview(book, until, sheet=False)
            return
        done = gmtools.resolve(book, until=until, output=output, allow_empty=allow_empty)
        warn(done.warnings, book)
        errata = done.errata or "For the public, all came out as it did before the undo."
        tell(done.saved or book, done.summary, [] if done.errata is None else [errata], done.backup)

    # A book that is named twice, perhaps by a wildcard, must not pass two turns.
    for_each(list({book.resolve(): book for book in books}.values()), work)


def preview(
    book: Path = BOOK,
    until: _Stage | None = _UNTIL,
    sheet: bool = flag("--sheet", "Write it on the Preview sheet."),
) -> None:
    """Show all that resolving would do, with the real dice."""
    with reporting(book):
        _print_preview(book, until, sheet)


def _print_preview(book: Path, until: _Stage | None, sheet: bool) -> None:
    seen = gmtools.preview(book, until=until, sheet=sheet)
    warn(seen.warnings, book)
    tell(book, seen.summary + ("" if sheet else " Nothing was written."))
    for line in () if sheet else seen.lines:
        mark = "" if line.seen_by in ("", "everyone") else " [not public]"
        whose = f"{line.nation}: " if line.topic == "Order" else ""
        print(f"  {line.rule or line.topic:<5}  {whose}{line.story}{mark}")
        for step in line.working:
            print(f"           {step}")


def undo(
    book: Path = BOOK,
    turn: int | None = option("Take back this turn and all after it."),
) -> None:
    """Take back the last resolve, and lose nothing that you have typed since."""
    with reporting(book):
        done = gmtools.undo(book, turn=turn)
        warn(done.warnings, book)
        tell(book, done.summary, done.advice, done.backup)


def correct(
    book: Path = BOOK,
    turn: int | None = option("By default, the earliest whose orders you have changed."),
) -> None:
    """Play a past turn again as its orders now stand, and all after it, with one erratum."""
    with reporting(book):
        done = gmtools.correct(book, turn=turn)
        warn(done.warnings, book)
        tell(book, done.summary, filter(None, [done.errata]), done.backup)


COMMANDS = (collect, orders, check, preview, resolve, undo, correct)

odds_app = typer.Typer(
    help="Work out a battle's odds, without touching any game.", no_args_is_help=True
)

_FORCES = "such as '5 armies with Human Wave, +1' or 'Cruiser (5 HP), 2 Frigate'."
_RATED = "such as '6 armor, 10 infantry, escort 4 MF, blitzkrieg, quality 1.2'."
_ATTACK = option(f"The attacker, {_FORCES}", ..., metavar="FORCES")
_DEFEND = option("The defender, written the same way.", ..., metavar="FORCES")
_PRESET = option("Use this preset's stock rules.")
_RULES = option("Use this workbook's units and house rules.")
_JSON = flag("--json", "Print one JSON object.")
_LONG_RUN = 20_000
"""From so many runs, the progress bar is shown even where stderr is no terminal."""


def _chosen_preset(preset: str | None, book: Path | None, default: str) -> str:
    if preset and book:
        raise typer.BadParameter("choose either --preset or --book.")
    return preset or default


@odds_app.command()
def land(
    attack: str = _ATTACK,
    defend: str = _DEFEND,
    preset: str | None = _PRESET,
    book: Path | None = _RULES,
    runs: int = option("Not needed: land odds are exact.", 1, min=1),
    as_json: bool = _JSON,
) -> None:
    """The exact odds of a land battle."""
    rules = _chosen_preset(preset, book, "iotcw")
    with reporting(book):
        _show(gmtools.odds_land(attack, defend, preset=rules, book=book), as_json)
    if runs > 1:
        print("Land odds are exact, so --runs changes nothing.", file=sys.stderr)


@odds_app.command()
def sea(
    attack: str = _ATTACK,
    defend: str = _DEFEND,
    preset: str | None = _PRESET,
    book: Path | None = _RULES,
    runs: int = option("Battles to fight, at sea.", 2_500, min=1, max=10_000_000),
    as_json: bool = _JSON,
) -> None:
    """The odds of a sea battle, once the fleets have met with no Tactical Advantage."""
    from rich.console import Console
    from rich.progress import Progress

    rules, console = _chosen_preset(preset, book, "iotcw"), Console(stderr=True)
    shown = console.is_terminal or runs >= _LONG_RUN
    progress = Progress(console=console, transient=console.is_terminal, disable=not shown)
    advance = partial(progress.advance, progress.add_task("Fighting", total=runs))
    with reporting(book), progress:
        odds = gmtools.odds_sea(attack, defend, preset=rules, book=book, runs=runs, advance=advance)
    _show(odds, as_json)


@odds_app.command()
def ratio(
    attack: str = option(f"The attacker, {_RATED}", ..., metavar="FORCES"),
    defend: str = _DEFEND,
    preset: str | None = _PRESET,
    book: Path | None = _RULES,
    runs: int = option("Not needed: nothing is sampled.", 1, min=1),
    as_json: bool = _JSON,
) -> None:
    """A battle by ratio: its working, its outcome, and what the next band would take."""
    rules = _chosen_preset(preset, book, "ratio")
    with reporting(book):
        odds = gmtools.odds_ratio(attack, defend, preset=rules, book=book)
    if as_json:
        _print_json(asdict(odds))
        return
    print(*odds.working, "", odds.summary, sep="\n")
    print(f"Losses: the attacker {odds.attacker_losses}; the defender {odds.defender_losses}.")
    print(odds.advice)


def _print_json(odds: dict[str, object]) -> None:
    """`modifiers` is there only when some have counted."""
    print(json.dumps({key: x for key, x in odds.items() if x or key != "modifiers"}))


def _show(odds: "Odds", as_json: bool) -> None:
    if as_json:
        _print_json(asdict(odds))
        return
    chances = {"Attacker wins": odds.attacker, "Defender wins": odds.defender, "Draw": odds.draw}
    for outcome, chance in chances.items():
        print(f"{outcome:<14}{chance:7.1%}")
    print(*odds.details, sep="\n")
