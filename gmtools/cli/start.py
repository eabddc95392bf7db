"""The commands that start a game, take over a GM's own, or connect the buttons."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import typer

import gmtools
from gmtools import english
from gmtools.cells import column_letters
from gmtools.cli.common import argument, check_choice, flag, for_each, option, reporting, tell, warn
from gmtools.problems import Problem

if TYPE_CHECKING:
    from gmtools.actions.adopt import Adoption
    from gmtools.actions.import_csv import Imported
    from gmtools.workbook.adoption.matches import Taken

_DRY_RUN = flag("--dry-run", "Show the mapping, and change nothing.")
_MAP_SHEETS, _MAP_COLUMNS = (
    option(f"Correct a guess: {examples}. Repeatable.", None, "--map", metavar="OURS=YOURS")
    for examples in ("Nations=Sheet1, Nations.Colour=Flag, Orders=none", "Colour=Flag")
)
_TABLE_SUFFIXES = (".csv", ".tsv", ".txt")
_MOST_LISTED = 30
_PRESETS = "combined, iotcw, mapgame, ratio, or custom for rules of your own"


def demo(
    folder: Path = argument("[DIR]", "Where to put it.", Path("gmtools-demo")),
    sample: str = option("Which game, such as cold-war-1960.", "demo"),
    turn: int | None = option("Which of its turns, if not the last."),
    unresolved: bool = flag("--unresolved", "Enter the turn's orders, and leave it to you."),
    xlsx: bool = flag("--xlsx", "A plain workbook, for LibreOffice Calc's toolbar."),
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
    book: Path = argument("BOOK", "An .xlsm for Excel's buttons, or an .xlsx for Calc."),
    preset: str = option(f"The rules to play by: {_PRESETS}.", "combined"),
    blank: bool = flag("--blank", "No map and no nations."),
    seed: str | None = option("The dice secret, in place of a random one."),
) -> None:
    """Start a game in a new workbook."""
    from gmtools.workbook.new_book.content import preset_names

    check_choice(preset, preset_names(), "--preset")
    with reporting(book):
        gmtools.new(book, preset=preset, blank=blank, seed=seed)
        print(f"Made {book}. Open it, and begin at its Start sheet.")


def _pairs(given: list[str] | None) -> dict[str, str]:
    if any("=" not in pair for pair in given or ()):
        advice = 'write OURS=YOURS, as in "Nations.Colour=Flag".'
        raise typer.BadParameter(advice, param_hint="--map")
    return dict(pair.split("=", 1) for pair in given or ())


def adopt(
    book: Path = argument("BOOK", "Your workbook, or a CSV file to start from."),
    preset: str | None = option("The rules to play by, as for new.", show_default="combined"),
    output: Path | None = option("Save to this file instead. An .xlsm gets the buttons."),
    corrections: list[str] | None = _MAP_SHEETS,
    stat: list[str] | None = option("Make this column of yours a stat. May be repeated."),
    keep_figures: bool = typer.Option(
        True, "--keep-figures/--use-rules", help="Where your Income differs from the rules."
    ),
    dry_run: bool = _DRY_RUN,
) -> None:
    """Make the workbook that you already keep into a game workbook."""
    from gmtools.actions.adopt import adopt
    from gmtools.workbook.new_book.content import preset_names

    if preset is not None:
        check_choice(preset, preset_names(), "--preset")
    mapping = _pairs(corrections)
    with reporting(book):
        if book.suffix.casefold() in _TABLE_SUFFIXES:
            target = output or book.with_suffix(".xlsx")
            made = gmtools.new_from_csv(
                target, book, preset=preset or "combined", mapping=mapping, dry_run=dry_run
            )
            _show_taken(made.taken)
            _close(target, made.summary, made, dry_run)
        else:
            done = adopt(
                book,
                preset=preset,
                output=output,
                mapping=mapping,
                stats=stat or (),
                keep_figures=keep_figures,
                dry_run=dry_run,
            )
            _show_adoption(done, output or book, dry_run)


def import_(
    book: Path = argument("BOOK", "A game's workbook."),
    file: Path = argument("FILE", "A CSV file."),
    sheet: str | None = option("Nations or Territories, if the file does not show which."),
    corrections: list[str] | None = _MAP_COLUMNS,
    encoding: str | None = option("For an old file in another script, such as cp1251."),
    dry_run: bool = _DRY_RUN,
) -> None:
    """Add a CSV file of nations or territories to a game, and update those that it has."""
    mapping = _pairs(corrections)
    with reporting(file):
        done = gmtools.import_csv(
            book, file, sheet=sheet, mapping=mapping, encoding=encoding, dry_run=dry_run
        )
        _show_taken(done.taken)
        _close(book, done.summary, done, dry_run)


def _show_taken(tables: Sequence["Taken"]) -> None:
    for table in tables:
        rows = english.some(table.rows, "column" if table.across else "row")
        place = (
            f"column {column_letters(table.header_row)}"
            if table.across
            else f"row {table.header_row}"
        )
        print(f"{table.ours} is your {table.yours} (headers in {place}, {rows})")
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
        if done.is_new_game:
            outcome = (
                f"{'would get' if dry_run else 'now has'} a new game, with no nation of yours."
            )
        print(
            "To correct the mapping, edit the sheet gmtools Mapping, or run this again with --map."
        )
    _close(book, outcome, done, dry_run)


def _close(book: Path, outcome: str, done: "Adoption | Imported", dry_run: bool) -> None:
    warn(_shortened(done.warnings))
    outcome += " This was a dry run: nothing was written." if dry_run else ""
    heading = f"Mend {english.count(len(done.to_mend), 'problem')} before the next turn:"
    lines = [f"  {problem}" for problem in _shortened(done.to_mend)]
    tell(book, outcome, [heading, *lines] if lines else [], done.backup)


def _shortened(problems: Sequence[Problem]) -> list[Problem]:
    more = len(problems) - _MOST_LISTED
    rest = [Problem("", f"And {more:,} more. gmtools check lists them all.")] if more > 0 else []
    return [*problems[:_MOST_LISTED], *rest]


def setup(
    books: list[Path] | None = argument("[BOOK]...", "Also renew the macros in these.", None),
    discord: bool = flag("--discord", "Store your bot's token or a webhook's address, instead."),
) -> None:
    """Wire Excel's buttons, and Calc's toolbar, to this installation."""
    from gmtools.actions.setup import renew_macros, setup

    if discord:
        return _store_secret()
    for_each(books or [], lambda book: print(f"{book}: {renew_macros(book)}"))
    with reporting():
        for line in setup():
            print(line, flush=True)
    return None


def _store_secret() -> None:
    """It is never an argument, which the terminal would keep in its history."""
    from gmtools.actions.sending.set_up import store_secret

    prompt = "Paste your bot's token, or a webhook's address. It will not show"
    typed = typer.prompt(prompt, hide_input=True) if sys.stdin.isatty() else sys.stdin.readline()
    with reporting():
        print(store_secret(typed))


def doctor(
    books: list[Path] | None = argument("[BOOK]...", "Also check the macros in these.", None),
    discord: bool = flag("--discord", "Ask Discord about your bot, channels and players, instead."),
) -> None:
    """Check each link from the buttons to this Python, and say how to mend it."""
    from gmtools.actions.setup import Finding, examine_book, examine_computer

    if discord:
        from gmtools.actions.sending.set_up import examine_bot, examine_game

    broken: list[Finding] = []

    def show(findings: Iterable[Finding]) -> None:
        for finding in findings:
            line = f"{'MEND' if finding.remedy else 'ok':<6}{finding.link:<14}{finding.state}"
            if finding.remedy:
                broken.append(finding)
                line += f"\n{'':<20}{finding.remedy}"
            print(line, flush=True)  # The next link may take a while.

    with reporting():
        show(examine_bot() if discord else examine_computer())
    for_each(books or [], lambda book: show((examine_game if discord else examine_book)(book)))
    if broken:
        raise typer.Exit(1)
    print("Nothing to mend." if books else "Nothing to mend. Name a workbook to check it as well.")


COMMANDS = (demo, new, adopt, import_, setup, doctor)
