"""The commands that connect the buttons to this Python."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gmtools.cli.output import for_each, reporting

if TYPE_CHECKING:
    from gmtools.actions.doctoring import Finding


def _books(help: str) -> typer.models.ArgumentInfo:
    info: typer.models.ArgumentInfo = typer.Argument(metavar="[BOOK]...", help=help, readable=False)
    return info


def setup(
    books: Annotated[list[Path] | None, _books("Also renew the macros in these.")] = None,
) -> None:
    """Wire Excel's buttons, and Calc's toolbar, to this installation."""
    from gmtools.actions import wiring

    for_each(books or [], lambda book: print(f"{book}: {wiring.renew_macros(book)}"))
    with reporting():
        for line in wiring.setup():
            print(line, flush=True)


def doctor(
    books: Annotated[list[Path] | None, _books("Also check the macros in these.")] = None,
) -> None:
    """Check each link from the buttons to this Python, and say how to mend it."""
    from gmtools.actions import doctoring

    broken: list[Finding] = []

    def show(findings: "Iterable[Finding]") -> None:
        for finding in findings:
            line = f"{'MEND' if finding.remedy else 'ok':<6}{finding.link:<14}{finding.state}"
            if finding.remedy:
                broken.append(finding)
                line += f"\n{'':<20}{finding.remedy}"
            print(line, flush=True)  # The next link may take a while.

    with reporting():
        show(doctoring.examine_computer())
    for_each(books or [], lambda book: show(doctoring.examine_book(book)))
    if broken:
        raise typer.Exit(1)
    print("Nothing to mend." if books else "Nothing to mend. Name a workbook to check it as well.")
