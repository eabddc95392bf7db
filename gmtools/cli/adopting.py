"""The commands that take over a GM's own workbook or tables."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gmtools import english
from gmtools.cli.arguments import check_choice
from gmtools.cli.output import name_backup, reporting, warn
from gmtools.problems import Problem

if TYPE_CHECKING:
    from gmtools.actions.adopting import Adoption
    from gmtools.actions.importing import Imported
    from gmtools.workbook.adopting.matching import Taken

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
    from gmtools.actions import adopting, importing
    from gmtools.workbook.making.content import preset_names

    if preset is not None:
        check_choice(preset, preset_names(), "--preset")
    mapping = _pairs(corrections)
    with reporting(book):
        if book.suffix.casefold() in _TABLE_SUFFIXES:
            target = output or book.with_suffix(".xlsx")
            made = importing.new_from_csv(
                target, book, preset=preset or "combined", mapping=mapping, dry_run=dry_run
            )
            _show_import(made, target, dry_run)
        else:
            done = adopting.adopt(
                book, preset=preset, output=output, mapping=mapping, dry_run=dry_run
            )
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
    from gmtools.actions.importing import import_csv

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
