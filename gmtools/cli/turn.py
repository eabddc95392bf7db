"""The commands that take in the players' posts and play a turn."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

import gmtools
from gmtools.cli.common import Book, for_each, name_backup, reporting, warn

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
    from gmtools.actions.add_orders import add_orders, read_inbox
    from gmtools.hosts.text_files import decode_post

    with reporting(book):
        if files:
            text = decode_post(sys.stdin.buffer.read()) if _STDIN in files else None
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


Books = Annotated[
    list[Path], typer.Argument(metavar="BOOK...", help="Games' workbooks.", readable=False)
]


class _Stage(StrEnum):
    ECONOMY = "economy"
    BATTLES = "battles"
    EXPANSION = "expansion"


Until = Annotated[_Stage | None, typer.Option(help="Stop after this stage.")]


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
    until: Until = None,
    output: Annotated[
        Path | None, typer.Option(help="Save to this file, and leave BOOK as it is.")
    ] = None,
    allow_empty: Annotated[
        bool, typer.Option("--allow-empty", help="Resolve a turn with no orders, or no new ones.")
    ] = False,
) -> None:
    """Resolve the turn, or the rest of it, in place and after a backup."""
    if output and len(books) > 1:
        raise typer.BadParameter("it takes one book at a time.", param_hint="--output")

    def work(book: Path) -> None:
        if dry_run:
            _print_preview(book, until, sheet=False)
            return
        done = gmtools.resolve(book, until=until, output=output, allow_empty=allow_empty)
        warn(done.warnings, book)
        print(f"{done.saved or book}: {done.summary}")
        if done.errata is not None:
            print(done.errata or "For the public, all came out as it did before the undo.")
        name_backup(done.backup)

    # A book that is named twice, perhaps by a wildcard, must not pass two turns.
    for_each(list({book.resolve(): book for book in books}.values()), work)


def preview(
    book: Book,
    until: Until = None,
    sheet: Annotated[bool, typer.Option("--sheet", help="Write it on the Preview sheet.")] = False,
) -> None:
    """Show all that resolving would do, with the real dice."""
    with reporting(book):
        _print_preview(book, until, sheet)


def _print_preview(book: Path, until: _Stage | None, sheet: bool) -> None:
    seen = gmtools.preview(book, until=until, sheet=sheet)
    warn(seen.warnings, book)
    print(f"{book}: {seen.summary}" + ("" if sheet else " Nothing was written."))
    if sheet:
        return
    for line in seen.lines:
        mark = "" if line.seen_by in ("", "everyone") else " [not public]"
        whose = f"{line.nation}: " if line.topic == "Order" else ""
        print(f"  {line.rule or line.topic:<5}  {whose}{line.story}{mark}")
        for step in line.working:
            print(f"           {step}")


def undo(
    book: Book,
    turn: Annotated[int | None, typer.Option(help="Take back this turn and all after it.")] = None,
) -> None:
    """Take back the last resolve, and lose nothing that you have typed since."""
    with reporting(book):
        done = gmtools.undo(book, turn=turn)
        warn(done.warnings, book)
        print(f"{book}: {done.summary}")
        for advice in done.advice:
            print(advice.message)
        name_backup(done.backup)


def correct(
    book: Book,
    turn: Annotated[
        int | None, typer.Option(help="By default, the earliest whose orders you have changed.")
    ] = None,
) -> None:
    """Play a past turn again as its orders now stand, and all after it, with one erratum."""
    with reporting(book):
        done = gmtools.correct(book, turn=turn)
        warn(done.warnings, book)
        print(f"{book}: {done.summary}")
        if done.errata:
            print(done.errata)
        name_backup(done.backup)
