"""The commands that write what is posted, draw the map, and check the dice."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

import gmtools
from gmtools import english
from gmtools.cli.common import Book, name_backup, reporting, warn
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
    from gmtools.actions.publish import export_posts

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
    from gmtools.actions.publish import publish
    from gmtools.core.publishing import Format

    formats = [*Format] if "all" in (format or ()) else format or []
    _check_formats(formats)
    with reporting(book):
        made = publish(book, output, turn=turn, formats=formats, limit=limit)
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
    from gmtools.actions.own_files import SETTINGS, copy_template

    if kind not in SETTINGS:
        raise typer.BadParameter(f"use {english.join(SETTINGS, 'or')}.", param_hint="KIND")
    with reporting():
        path = copy_template(kind, output)
        print(f"Wrote {path}. Put it beside the workbook, and edit it in any text editor.")
        print(f"To use it, write {path.name} as {SETTINGS[kind].name} on Settings.")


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
    from gmtools.actions import dice_checks

    with reporting():
        found = dice_checks.verify(*files)
        print(found)
    if not found.ok:
        raise typer.Exit(1)


def commitment(book: Book) -> None:
    """Print the commitment to this turn's dice, to post before the first turn's orders."""
    from gmtools.actions import dice_checks

    with reporting(book):
        print(dice_checks.commitment(book))


def luck(
    book: Book,
    turn: Annotated[int | None, typer.Option(help="One turn, in place of the whole game.")] = None,
) -> None:
    """Show how each nation's public dice have fallen, against what was to be expected."""
    from gmtools.actions import dice_checks
    from gmtools.reports.dice.appendix import luck_as_text

    with reporting(book):
        print(luck_as_text(dice_checks.luck(book, turn=turn)))
