"""The commands that get a GM going."""

from pathlib import Path
from typing import Annotated

import typer

import gmtools
from gmtools.cli.arguments import check_choice
from gmtools.cli.output import reporting

Folder = Annotated[Path, typer.Argument(metavar="[DIR]", help="Where to put it.")]


def demo(
    folder: Folder = Path("gmtools-demo"),
    sample: Annotated[str, typer.Option(help="Which game, such as cold-war-1960.")] = "demo",
    turn: Annotated[int | None, typer.Option(help="Which of its turns, if not the last.")] = None,
    unresolved: Annotated[
        bool, typer.Option("--unresolved", help="Enter the turn's orders, and leave it to you.")
    ] = False,
    xlsx: Annotated[
        bool, typer.Option("--xlsx", help="A plain workbook, for LibreOffice Calc's toolbar.")
    ] = False,
) -> None:
    """Copy an invented game into a folder, resolve its turn and publish it."""
    from gmtools.workbook.making.samples import sample_names

    check_choice(sample, sample_names(), "--sample")
    with reporting(folder):
        made = gmtools.demo(
            folder, sample=sample, turn=turn, resolved=not unresolved, buttons=not xlsx
        )
        print(made.resolution.summary if made.resolution else "The turn is ready to resolve.")
        print(f"Open the workbook:  {made.book}")
        for update in made.updates:
            print(f"Read the update:    {update}")
        if made.map:
            print(f"See the map:        {made.map}")
        if made.page:
            print(f"See it all:         {made.page}")
        if not xlsx:
            print("Its buttons are Excel's. For LibreOffice Calc, run this again with --xlsx")


def new(
    book: Annotated[
        Path,
        typer.Argument(metavar="BOOK", help="An .xlsm for Excel's buttons, or an .xlsx for Calc."),
    ],
    preset: Annotated[
        str, typer.Option(help="The rules to play by: combined, iotcw, mapgame or ratio.")
    ] = "combined",
    blank: Annotated[bool, typer.Option("--blank", help="No map and no nations.")] = False,
    seed: Annotated[
        str | None, typer.Option(help="The dice secret, in place of a random one.")
    ] = None,
) -> None:
    """Start a game in a new workbook."""
    from gmtools.workbook.making.content import preset_names

    check_choice(preset, preset_names(), "--preset")
    with reporting(book):
        gmtools.new(book, preset=preset, blank=blank, seed=seed)
        print(f"Made {book}. Open it, and begin at its Start sheet.")
