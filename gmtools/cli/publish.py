"""The commands that write what is posted, draw the map, and check the dice."""

import sys
from collections.abc import Iterable
from pathlib import Path

import typer

import gmtools
from gmtools import english
from gmtools.cli.common import BOOK, argument, flag, option, reporting, tell, warn
from gmtools.problems import InputError

_FORMATS = "bbcode, phpbb, nationstates, markdown, discord, reddit, wiki, html or text"
_TURN = option("A past turn, in place of the last resolved.")
_LIMIT = option("The most characters in a post, or 0 for no limit.", min=0)
_PICTURE = option("A map of your own, in place of Map Image on Settings.", readable=False)


def _check_formats(names: Iterable[str]) -> None:
    from gmtools.reports.formats import markup_for

    try:
        for name in names:
            markup_for(name)
    except InputError as error:
        raise typer.BadParameter(str(error), param_hint="--format") from None


def export(
    book: Path = BOOK,
    turn: int | None = _TURN,
    format: str | None = option(f"{_FORMATS}. By default Update Format, or bbcode."),
    nation: str | None = option("This nation's private briefing."),
    gm: bool = flag("--gm", "Everything, secrets included."),
    catch_up: bool = flag("--catch-up", "With --nation: its story so far, for a new player."),
    template: Path | None = option("Your own template."),
    limit: int | None = _LIMIT,
    output: Path | None = option("Write to this file."),
) -> None:
    """Write the update, ready to post."""
    if nation is not None and gm:
        raise typer.BadParameter("choose either --nation or --gm.")
    if catch_up and nation is None:
        raise typer.BadParameter("--catch-up needs --nation.")
    _check_formats([] if format is None else [format])
    with reporting(book):
        made = gmtools.export_posts(
            book,
            turn=turn,
            format=format,
            nation=nation,
            gm=gm,
            catch_up=catch_up,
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
    book: Path = BOOK,
    output: Path | None = option("By default a folder beside the workbook.", metavar="DIR"),
    turn: int | None = _TURN,
    format: list[str] | None = option(f"{_FORMATS}. Repeat it for several, or write all."),
    limit: int | None = _LIMIT,
) -> None:
    """Write the posts, briefings, map, charts, page and stats of a turn to one folder."""
    from gmtools.core.publishing import Format

    formats = [*Format] if "all" in (format or ()) else format or []
    _check_formats(formats)
    with reporting(book):
        made = gmtools.publish(book, output, turn=turn, formats=formats, limit=limit)
        warn(made.warnings)
        print(made.summary)
        print(f"Share with all:     {made.folder / 'public'}")
        for advice, part in (("Send each its own:", "private"), ("Keep to yourself:", "gm")):
            if any(path.parent.name == part for path in made.files):
                print(f"{advice:20}{made.folder / part}")
        if made.copy_page:
            print(f"Copy and post from: {made.copy_page}")


def template(
    kind: str = argument("[KIND]", "update, briefing, catch-up or chronicle.", "update"),
    output: Path | None = option("By default KIND.j2, here."),
) -> None:
    """Copy a built-in template out, for you to edit."""
    from gmtools.actions.own_files import copy_template
    from gmtools.workbook.sheets.rules import TEMPLATES as SETTINGS

    if kind not in SETTINGS:
        raise typer.BadParameter(f"use {english.join(SETTINGS, 'or')}.", param_hint="KIND")
    with reporting():
        path = copy_template(kind, output)
        print(f"Wrote {path}. Put it beside the workbook, and edit it in any text editor.")
        print(f"To use it, write {path.name} as {SETTINGS[kind].name} on Settings.")


def files(
    book: Path = BOOK,
    output: Path | None = option(
        "Take them out to this folder, and leave BOOK as it is.", metavar="DIR"
    ),
) -> None:
    """Copy your templates and map into the workbook now, or out of it to edit."""
    with reporting(book):
        copied = gmtools.copy_files(book, output)
        warn(copied.warnings, book)
        tell(book, copied.summary, backup=copied.backup)


def map(
    book: Path = BOOK,
    output: Path = option("A .png, or a .gif to animate all the turns.", ...),
    turn: int | None = option("As this turn left it, in place of as it now stands."),
    region: str | None = option("A close-up of a continent, nation, territory or sea."),
    names: bool = flag("--names", "Name every territory and sea."),
    image: Path | None = _PICTURE,
    width: int | None = option("In pixels.", min=400, max=8000),
    stat: str | None = option("Shade the land by this stat of yours.", metavar="NAME"),
    nation: str | None = option("With --stat: as this nation alone may know it."),
    gm: bool = flag("--gm", "With --stat: its true values, hidden or not."),
) -> None:
    """Paint the political map, or one that is shaded by a stat."""
    with reporting(book):
        drawn = gmtools.draw_map(
            book,
            output=output,
            turn=turn,
            region=region,
            names=names,
            image=image,
            width=width,
            stat=stat,
            nation=nation,
            gm=gm,
        )
        warn(drawn.warnings, book)
        print(f"Wrote {output} ({drawn.caption.lower()})")


def borders(
    book: Path = BOOK,
    image: Path | None = _PICTURE,
    wrap: bool = flag("--wrap", "The picture's right edge meets its left."),
    dry_run: bool = flag("--dry-run", "List the borders, and leave BOOK as it is."),
    output: Path | None = option("Save to this file, and leave BOOK as it is."),
) -> None:
    """Fill in blank Borders on Territories from a map of your own."""
    with reporting(book):
        draft = gmtools.draft_borders(book, image=image, wrap=wrap, dry_run=dry_run, output=output)
        warn(draft.warnings, book)
        if dry_run:
            lines = (f"  {name}: {', '.join(others)}" for name, others in draft.borders.items())
            tell(book, "a dry run. The workbook is as it was. These would be drafted:", lines)
        else:
            tell(output or book, draft.summary, backup=draft.backup)


def verify(
    files: list[Path] = argument(
        "FILE...",
        "The saved posts of an update and of the one before, in any order; - is stdin.",
        allow_dash=True,
    ),
) -> None:
    """Check posted dice against the earlier commitment. It needs no workbook."""
    with reporting():
        found = gmtools.verify(*files)
        print(found)
    if not found.ok:
        raise typer.Exit(1)


def commitment(book: Path = BOOK) -> None:
    """Print the commitment to this turn's dice, to post before the first turn's orders."""
    with reporting(book):
        print(gmtools.commitment(book))


def luck(
    book: Path = BOOK,
    turn: int | None = option("One turn, in place of the whole game."),
) -> None:
    """Show how each nation's public dice have fallen, against what was to be expected."""
    from gmtools.reports.dice_appendix import luck_as_text

    with reporting(book):
        print(luck_as_text(gmtools.luck(book, turn=turn)))


COMMANDS = (export, publish, template, files, map, borders, verify, commitment, luck)
