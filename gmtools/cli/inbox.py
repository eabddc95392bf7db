"""The commands that take in the players' posts."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from gmtools.cli.arguments import Book
from gmtools.cli.output import name_backup, reporting, warn

_STDIN = Path("-")


def orders(
    book: Book,
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="FILE...",
            help="Posts, threads or folders of them; - is stdin. With none, the Inbox sheet.",
            readable=False,
            allow_dash=True,
        ),
    ] = None,
    nation: Annotated[
        str | None,
        typer.Option(help="Whose posts these are. Otherwise a file's name or its headings tell."),
    ] = None,
    add: Annotated[
        bool, typer.Option("--add", help="Keep the nations' earlier orders, and add these.")
    ] = False,
    replace: Annotated[
        bool,
        typer.Option(
            "--replace", help="Drop what the nations posted before, unless these repeat it."
        ),
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show how the posts read, and change nothing.")
    ] = False,
) -> None:
    """Turn the players' posts into rows on Orders, and list those that need your word."""
    if nation is not None and not (files and nation.strip()):
        raise typer.BadParameter("it takes a name, and goes with a FILE.", param_hint="--nation")
    if add and replace:
        raise typer.BadParameter("it does not go with --add.", param_hint="--replace")
    from gmtools.actions.ordering import add_orders, read_inbox
    from gmtools.hosts.posts import decode

    with reporting(book):
        if files:
            text = decode(sys.stdin.buffer.read()) if _STDIN in files else None
            paths = [path for path in files if path != _STDIN]
            done = add_orders(
                book, *paths, text=text, nation=nation, add=add, replace=replace, dry_run=dry_run
            )
        else:
            done = read_inbox(book, add=add, replace=replace, dry_run=dry_run)
        for row in done.rows:
            reading = f"? {row.order}" if row.question else row.read_as
            print(f"  {row.row:>4}  {row.nation}: {reading}{' [secret]' if row.secret else ''}")
        print(f"{book}: {done.summary}" + (" A dry run: nothing was written." if dry_run else ""))
        for line in (*done.questions, *done.roll_call):
            print(f"  {line}")
        warn(done.remarks, book)
        name_backup(done.backup)
