"""Setup: connects the buttons in Excel, and the toolbar in Calc, to this installation."""

import sys
from collections.abc import Iterator
from pathlib import Path

from gmtools.actions.books import PathLike
from gmtools.hosts import files, outputs, wiring
from gmtools.hosts.calc import extension, installing
from gmtools.hosts.xlsx.package import Package
from gmtools.problems import InputError, Problem
from gmtools.workbook.buttons import STEPS
from gmtools.workbook.making import macros

NO_SPREADSHEET = (
    "There is no Excel on this system, and LibreOffice Calc was not found. Install LibreOffice"
    " (not as a Snap or Flatpak) and run gmtools setup, or use gmtools resolve."
)


def toolbar() -> extension.Extension:
    groups = [
        [extension.Tool(button.verb, button.verb.macro, button.caption) for button in step.buttons]
        for step in STEPS
    ]
    return extension.build(groups, wiring.windowless(sys.executable))


def setup() -> Iterator[str]:
    """Tells of each thing as it is done. A failure with one program does not stop the other."""
    unopkg, problems = installing.find_unopkg(), list[Problem]()
    if not wiring.has_excel() and not unopkg:
        raise InputError(NO_SPREADSHEET)
    try:
        if wiring.has_excel():
            with outputs.replacing(config := wiring.config_file(sys.platform)) as kept:
                written = wiring.wire(sys.platform, sys.executable)
            yield from (f"Wrote {path}" for path in written)
            yield from map(str, outputs.told(config, kept))
            yield "Excel: the buttons in any game's .xlsm now use this installation."
    except InputError as error:
        problems += error.problems
    try:
        if unopkg:
            installing.install(unopkg, toolbar())
            yield "LibreOffice Calc: the gmtools toolbar is installed. If Calc is open, restart it."
    except InputError as error:
        problems += error.problems
    if problems:
        raise InputError(problems)


def macros_in(data: bytes) -> dict[str, str]:
    """A workbook's VBA modules by name."""
    Package(data)  # Says what is wrong with a file that is no workbook.
    return macros.modules_in(data)


def renew_macros(book: PathLike) -> str:
    """Give a workbook this version's macros, after a backup. The GM's own stay."""
    path = Path(book)
    data = files.read_bytes(path)
    if "GMTools" not in (present := macros_in(data)):
        return "It has no gmtools macros to renew. Calc's toolbar needs none."
    if macros.versions(present) == macros.versions(macros.modules()):
        return "Its macros are up to date."
    files.check_writable(path)
    package = Package(data)
    (workbook,) = package.linked("", "officeDocument")
    package.write(package.linked(workbook, "vbaProject")[0], macros.vba_project(data))
    backup = outputs.write_workbook(path, package.to_bytes(), "new macros", path, data)
    return f"Its macros are renewed. Backup: {backup}"
