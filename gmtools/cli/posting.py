"""The commands that write what is posted."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import gmtools
from gmtools.cli.output import reporting

Book = Annotated[Path, typer.Argument(metavar="BOOK", help="The game's workbook.", readable=False)]
Turn = Annotated[int | None, typer.Option(help="A past turn, in place of the last resolved.")]


def export(
    book: Book,
    turn: Turn = None,
    format: Annotated[
        str, typer.Option(help="bbcode, phpbb, markdown, discord, reddit, wiki, html or text.")
    ] = "bbcode",
    nation: Annotated[str | None, typer.Option(help="Add what this nation alone knows.")] = None,
    gm: Annotated[bool, typer.Option("--gm", help="Add everything, secrets included.")] = False,
    template: Annotated[Path | None, typer.Option(help="Your own jinja2 template.")] = None,
    output: Annotated[Path | None, typer.Option(help="Write to this file.")] = None,
) -> None:
    """Write the update, ready to post."""
    from gmtools.reports.markup import markup_for

    if nation and gm:
        raise typer.BadParameter("choose either --nation or --gm.")
    try:
        markup_for(format)
    except gmtools.InputError as error:
        raise typer.BadParameter(str(error), param_hint="--format") from None
    with reporting(book):
        text = gmtools.export(
            book, turn=turn, format=format, nation=nation, gm=gm, template=template, output=output
        )
        sys.stdout.write(f"Wrote {output}\n" if output else text)


COMMANDS = (export,)
