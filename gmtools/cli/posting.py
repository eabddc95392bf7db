"""The commands that write what is posted."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from gmtools import english
from gmtools.cli.arguments import Book
from gmtools.cli.output import reporting, warn
from gmtools.problems import InputError

_FORMATS = "bbcode, phpbb, markdown, discord, reddit, wiki, html or text"
Turn = Annotated[int | None, typer.Option(help="A past turn, in place of the last resolved.")]
Limit = Annotated[
    int | None, typer.Option(min=0, help="The most characters in a post, or 0 for no limit.")
]


def _check_formats(names: Iterable[str]) -> None:
    from gmtools.reports.markup import markup_for

    try:
        for name in names:
            markup_for(name)
    except InputError as error:
        raise typer.BadParameter(str(error), param_hint="--format") from None


def export(
    book: Book,
    turn: Turn = None,
    format: Annotated[
        str | None, typer.Option(help=f"{_FORMATS}. By default Update Format, or bbcode.")
    ] = None,
    nation: Annotated[str | None, typer.Option(help="This nation's private briefing.")] = None,
    gm: Annotated[bool, typer.Option("--gm", help="Everything, secrets included.")] = False,
    template: Annotated[Path | None, typer.Option(help="Your own template.")] = None,
    limit: Limit = None,
    output: Annotated[Path | None, typer.Option(help="Write to this file.")] = None,
) -> None:
    """Write the update, ready to post."""
    from gmtools.actions.exporting import export_posts

    if nation is not None and gm:
        raise typer.BadParameter("choose either --nation or --gm.")
    _check_formats([] if format is None else [format])
    with reporting(book):
        made = export_posts(
            book,
            turn=turn,
            format=format,
            nation=nation,
            gm=gm,
            template=template,
            limit=limit,
            output=output,
        )
        print(f"Wrote {output}\n" if output else made.text, end="")
        warn(made.warnings)
        if len(made.posts) > 1:
            posts = english.count(len(made.posts), "post")
            print(f'It takes {posts}. Cut it at each "cut here" line.', file=sys.stderr)


def publish(
    book: Book,
    output: Annotated[
        Path | None, typer.Option(metavar="DIR", help="By default a folder beside the workbook.")
    ] = None,
    turn: Turn = None,
    format: Annotated[
        list[str] | None, typer.Option(help=f"{_FORMATS}. Repeat it for several, or write all.")
    ] = None,
    limit: Limit = None,
) -> None:
    """Write the posts, briefings, map, charts, page and stats of a turn to one folder."""
    from gmtools.actions import publishing
    from gmtools.core.publishing import Format

    formats = [*Format] if "all" in (format or ()) else format or []
    _check_formats(formats)
    with reporting(book):
        made = publishing.publish(book, output, turn=turn, formats=formats, limit=limit)
        warn(made.warnings)
        print(made.summary)
        print(f"Share with all:     {made.folder / 'public'}")
        print(f"Send each its own:  {made.folder / 'private'}")
        print(f"Keep to yourself:   {made.folder / 'gm'}")


def template(
    kind: Annotated[str, typer.Argument(metavar="[KIND]", help="update or briefing.")] = "update",
    output: Annotated[Path | None, typer.Option(help="By default KIND.j2, here.")] = None,
) -> None:
    """Copy a built-in template out, for you to edit."""
    from gmtools.actions.templating import SETTINGS, copy_template

    if kind not in SETTINGS:
        raise typer.BadParameter(f"use {english.join(SETTINGS, 'or')}.", param_hint="KIND")
    with reporting():
        path = copy_template(kind, output)
        print(f"Wrote {path}. Put it beside the workbook, and edit it in any text editor.")
        print(f"To use it, write {path.name} as {SETTINGS[kind].name} on Settings.")
