"""The commands that play a turn."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

import gmtools
from gmtools.cli.output import for_each, warn

Books = Annotated[
    list[Path], typer.Argument(metavar="BOOK...", help="Games' workbooks.", readable=False)
]


class Until(StrEnum):
    ECONOMY = "economy"
    BATTLES = "battles"
    EXPANSION = "expansion"


def check(books: Books) -> None:
    """List every problem at once, each with its cell. Changes nothing."""

    def work(book: Path) -> None:
        checked = gmtools.check(book)
        warn(checked.warnings, book)
        print(f"{book}: {checked.summary}")

    for_each(books, work, sys.stdout)


def resolve(
    books: Books,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Tell what would happen, and change nothing.")
    ] = False,
    until: Annotated[Until | None, typer.Option(help="Stop after this stage.")] = None,
    output: Annotated[
        Path | None, typer.Option(help="Save to this file, and leave BOOK as it is.")
    ] = None,
    allow_empty: Annotated[
        bool, typer.Option("--allow-empty", help="Resolve a turn with no orders.")
    ] = False,
) -> None:
    """Resolve the turn, or the rest of it, in place and after a backup."""
    if output and len(books) > 1:
        raise typer.BadParameter("it takes one book at a time.", param_hint="--output")

    def work(book: Path) -> None:
        from gmtools.model.events import Entry, Rolls

        done = gmtools.resolve(
            book, until=until, dry_run=dry_run, output=output, allow_empty=allow_empty
        )
        warn(done.warnings, book)
        if dry_run:
            print(f"{book}: a dry run of turn {done.turn}. Nothing was written. This would happen:")
            for event in done.events:
                if not isinstance(event, Entry | Rolls):
                    mark = "" if event.audience is None else " [not public]"
                    print(f"  {event.rule}  {event.story}{mark}")
        else:
            print(f"{done.saved}: {done.summary}")
        if done.backup:
            print(f"Backup: {done.backup}", file=sys.stderr)

    # A book that is named twice, perhaps by a wildcard, must not pass two turns.
    for_each(list({book.resolve(): book for book in books}.values()), work)


COMMANDS = (check, resolve)
