"""The commands that deliver a turn to Discord, and that remind players."""

from pathlib import Path

import typer

import gmtools
from gmtools.cli.common import (
    BOOK,
    DONE_IN_PART,
    flag,
    listed,
    option,
    reporting,
    show_progress,
    tell,
    warn,
)


def _agrees(question: str) -> bool:
    """The end of the input, as in a script, is a no."""
    try:
        return input(f"{question} [y/N] ").strip().casefold() in ("y", "yes")
    except (EOFError, KeyboardInterrupt):
        print("\nTo send without being asked, add --yes.")
        return False


def _has_agreed(question: str) -> bool:
    print(f"{question} yes", flush=True)
    return True


def send(
    book: Path = BOOK,
    dry_run: bool = flag("--dry-run", "List what would go to whom, and send nothing."),
    yes: bool = flag("--yes", "Send without asking."),
    reminders: bool = flag("--reminders", "Remind those who have given no orders, instead."),
    receipts: bool = flag("--receipts", "Tell each player how their orders were read, instead."),
) -> None:
    """Post the update to Discord, and deliver each briefing. Nothing goes twice."""
    with reporting(book):
        done = gmtools.send(
            book,
            yes=_has_agreed if yes else _agrees,
            dry_run=dry_run,
            reminders=reminders,
            receipts=receipts,
            progress=show_progress,
        )
        for line in done.listed if dry_run else ():
            print(line)
        warn(done.warnings, book)
        tell(book, done.summary, (f"  {each}" for each in listed(done.failures)), done.backup)
    if done.failures or done.is_declined:
        raise typer.Exit(DONE_IN_PART if done.delivered or done.backup else 1)


def remind(
    book: Path = BOOK,
    format: str | None = option("As for export. By default Update Format, or bbcode."),
) -> None:
    """Write a reminder of who has given no orders, and each other player's receipt, to copy."""
    from gmtools.actions.reminders import in_one_text

    with reporting(book):
        print(in_one_text(gmtools.remind(book, format=format)), end="")


COMMANDS = (send, remind)
