"""The commands that check the dice."""

from pathlib import Path
from typing import Annotated

import typer

from gmtools.cli.arguments import Book
from gmtools.cli.output import reporting


def verify(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...",
            help="The saved posts of an update and of the one before, in any order; - is stdin.",
            readable=False,
            allow_dash=True,
        ),
    ],
) -> None:
    """Check posted dice against the earlier commitment. It needs no workbook."""
    from gmtools.actions import verifying

    with reporting():
        found = verifying.verify(*files)
        print(found)
    if not found.ok:
        raise typer.Exit(1)


def commitment(book: Book) -> None:
    """Print the commitment to this turn's dice, to post before the first turn's orders."""
    from gmtools.actions import fairness

    with reporting(book):
        print(fairness.commitment(book))


def luck(
    book: Book,
    turn: Annotated[int | None, typer.Option(help="One turn, in place of the whole game.")] = None,
) -> None:
    """Show how each nation's public dice have fallen, against what was to be expected."""
    from gmtools.actions import fairness
    from gmtools.reports.dice.luck import as_text

    with reporting(book):
        print(as_text(fairness.luck(book, turn=turn)))
