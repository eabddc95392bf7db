"""The commands that draw the map and read a GM's own."""

from pathlib import Path
from typing import Annotated

import typer

import gmtools
from gmtools.cli.arguments import Book
from gmtools.cli.output import name_backup, reporting, warn

Picture = Annotated[
    Path | None,
    typer.Option(help="A map of your own, in place of Map Image on Settings.", readable=False),
]


def map(
    book: Book,
    output: Annotated[Path, typer.Option(help="A .png, or a .gif to animate all the turns.")],
    turn: Annotated[
        int | None, typer.Option(help="As this turn left it, in place of as it now stands.")
    ] = None,
    region: Annotated[
        str | None, typer.Option(help="A close-up of a continent, nation, territory or sea.")
    ] = None,
    names: Annotated[bool, typer.Option("--names", help="Name every territory and sea.")] = False,
    image: Picture = None,
    width: Annotated[int | None, typer.Option(help="In pixels.", min=400, max=8000)] = None,
) -> None:
    """Paint the political map."""
    with reporting(book):
        drawn = gmtools.draw_map(
            book, output=output, turn=turn, region=region, names=names, image=image, width=width
        )
        warn(drawn.warnings, book)
        print(f"Wrote {output} ({drawn.caption.lower()})")


def borders(
    book: Book,
    image: Picture = None,
    wrap: Annotated[
        bool, typer.Option("--wrap", help="The picture's right edge meets its left.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List the borders, and leave BOOK as it is.")
    ] = False,
    output: Annotated[
        Path | None, typer.Option(help="Save to this file, and leave BOOK as it is.")
    ] = None,
) -> None:
    """Fill in blank Borders on Territories from a map of your own."""
    with reporting(book):
        draft = gmtools.draft_borders(book, image=image, wrap=wrap, dry_run=dry_run, output=output)
        warn(draft.warnings, book)
        if dry_run:
            print(f"{book}: a dry run. The workbook is as it was. These would be drafted:")
            for territory, neighbours in draft.borders.items():
                print(f"  {territory}: {', '.join(neighbours)}")
        else:
            print(f"{output or book}: {draft.summary}")
        name_backup(draft.backup)
