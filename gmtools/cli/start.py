"""The commands that start a game, take over a GM's own, or connect the buttons."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import gmtools
from gmtools import english
from gmtools.cli.common import check_choice, for_each, name_backup, reporting, warn
from gmtools.problems import Problem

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
    from gmtools.workbook.new_book.samples import sample_names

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
    from gmtools.workbook.new_book.content import preset_names

    check_choice(preset, preset_names(), "--preset")
    with reporting(book):
        gmtools.new(book, preset=preset, blank=blank, seed=seed)
        print(f"Made {book}. Open it, and begin at its Start sheet.")


if TYPE_CHECKING:
    from gmtools.actions.adopt import Adoption
    from gmtools.actions.import_csv import Imported
    from gmtools.workbook.adoption.matches import Taken

DryRun = Annotated[bool, typer.Option("--dry-run", help="Show the mapping, and change nothing.")]
_TABLE_SUFFIXES = (".csv", ".tsv", ".txt")
_MOST_LISTED = 30


def _pairs(given: list[str] | None) -> dict[str, str]:
    if any("=" not in pair for pair in given or ()):
        raise typer.BadParameter(
            'write OURS=YOURS, as in "Nations.Colour=Flag".', param_hint="--map"
        )
    return dict(pair.split("=", 1) for pair in given or ())


def adopt(
    book: Annotated[
        Path,
        typer.Argument(
            metavar="BOOK", help="Your workbook, or a CSV file to start from.", readable=False
        ),
    ],
    preset: Annotated[
        str | None, typer.Option(help="The rules to play by, as for new.", show_default="combined")
    ] = None,
    output: Annotated[
        Path | None, typer.Option(help="Save to this file instead. An .xlsm gets the buttons.")
    ] = None,
    corrections: Annotated[
        list[str] | None,
        typer.Option(
            "--map",
            metavar="OURS=YOURS",
            help="Correct a guess: Nations=Sheet1, Nations.Colour=Flag, Orders=none. Repeatable.",
        ),
    ] = None,
    dry_run: DryRun = False,
) -> None:
    """Make the workbook that you already keep into a game workbook."""
    from gmtools.actions.adopt import adopt
    from gmtools.actions.import_csv import new_from_csv
    from gmtools.workbook.new_book.content import preset_names

    if preset is not None:
        check_choice(preset, preset_names(), "--preset")
    mapping = _pairs(corrections)
    with reporting(book):
        if book.suffix.casefold() in _TABLE_SUFFIXES:
            target = output or book.with_suffix(".xlsx")
            made = new_from_csv(
                target, book, preset=preset or "combined", mapping=mapping, dry_run=dry_run
            )
            _show_import(made, target, dry_run)
        else:
            done = adopt(book, preset=preset, output=output, mapping=mapping, dry_run=dry_run)
            _show_adoption(done, output or book, dry_run)


def import_(
    book: Annotated[
        Path, typer.Argument(metavar="BOOK", help="A game's workbook.", readable=False)
    ],
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A CSV file.", readable=False)],
    sheet: Annotated[
        str | None, typer.Option(help="Nations or Territories, if the file does not show which.")
    ] = None,
    corrections: Annotated[
        list[str] | None,
        typer.Option(
            "--map", metavar="OURS=YOURS", help="Correct a guess: Colour=Flag. Repeatable."
        ),
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(help="For an old file in another script, such as cp1251.")
    ] = None,
    dry_run: DryRun = False,
) -> None:
    """Add a CSV file of nations or territories to a game, and update those that it has."""
    from gmtools.actions.import_csv import import_csv

    mapping = _pairs(corrections)
    with reporting(file):
        done = import_csv(
            book, file, sheet=sheet, mapping=mapping, encoding=encoding, dry_run=dry_run
        )
        _show_import(done, book, dry_run)


def _show_taken(tables: Sequence["Taken"]) -> None:
    for table in tables:
        rows = english.some(table.rows, "row")
        print(f"{table.ours} is your {table.yours} (headers in row {table.header_row}, {rows})")
        for ours, yours in table.columns.items():
            print(f"  {ours:<14} is your {yours}")


def _show_adoption(done: "Adoption", book: Path, dry_run: bool) -> None:
    _show_taken(done.taken)
    added = "Would add" if dry_run else "Added"
    for title, headers in done.added_columns.items():
        print(f"{added} columns to {title}: {', '.join(headers)}")
    if done.added_sheets:
        print(f"{added} sheets: {', '.join(done.added_sheets)}")
    if done.added_buttons:
        print(f"{added} the buttons. Before you first press one, run: gmtools setup")
    outcome = "a game already, with nothing to add."
    if done.changed:
        outcome = "ready to adopt." if dry_run else "adopted."
        print(
            "To correct the mapping, edit the sheet gmtools Mapping, or run this again with --map."
        )
    _close(book, outcome, done, dry_run)


def _show_import(done: "Imported", book: Path, dry_run: bool) -> None:
    _show_taken(done.taken)
    _close(book, done.summary, done, dry_run)


def _close(book: Path, outcome: str, done: "Adoption | Imported", dry_run: bool) -> None:
    warn(_shortened(done.warnings))
    print(f"{book}: {outcome}" + (" This was a dry run: nothing was written." if dry_run else ""))
    if done.to_mend:
        print(f"Mend {english.count(len(done.to_mend), 'problem')} before the next turn:")
        print("\n".join(f"  {problem}" for problem in _shortened(done.to_mend)))
    name_backup(done.backup)


def _shortened(problems: Sequence[Problem]) -> list[Problem]:
    more = len(problems) - _MOST_LISTED
    rest = [Problem("", f"And {more:,} more. gmtools check lists them all.")] if more > 0 else []
    return [*problems[:_MOST_LISTED], *rest]


if TYPE_CHECKING:
    from gmtools.actions.setup import Finding


def _books(help: str) -> typer.models.ArgumentInfo:
    info: typer.models.ArgumentInfo = typer.Argument(metavar="[BOOK]...", help=help, readable=False)
    return info


def setup(
    books: Annotated[list[Path] | None, _books("Also renew the macros in these.")] = None,
) -> None:
    """Wire Excel's buttons, and Calc's toolbar, to this installation."""
    from gmtools.actions.setup import renew_macros, setup

    for_each(books or [], lambda book: print(f"{book}: {renew_macros(book)}"))
    with reporting():
        for line in setup():
            print(line, flush=True)


def doctor(
    books: Annotated[list[Path] | None, _books("Also check the macros in these.")] = None,
) -> None:
    """Check each link from the buttons to this Python, and say how to mend it."""
    from gmtools.actions.setup import examine_book, examine_computer

    broken: list[Finding] = []

    def show(findings: "Iterable[Finding]") -> None:
        for finding in findings:
            line = f"{'MEND' if finding.remedy else 'ok':<6}{finding.link:<14}{finding.state}"
            if finding.remedy:
                broken.append(finding)
                line += f"\n{'':<20}{finding.remedy}"
            print(line, flush=True)  # The next link may take a while.

    with reporting():
        show(examine_computer())
    for_each(books or [], lambda book: show(examine_book(book)))
    if broken:
        raise typer.Exit(1)
    print("Nothing to mend." if books else "Nothing to mend. Name a workbook to check it as well.")
