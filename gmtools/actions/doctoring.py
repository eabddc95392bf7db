"""Doctor: checks each link between a button and this Python, and says how to mend it."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from gmtools.actions.books import PathLike
from gmtools.actions.wiring import NO_SPREADSHEET, macros_in, toolbar
from gmtools.hosts import files, programs, wiring
from gmtools.hosts.calc import installing
from gmtools.hosts.xlsx.book import XlsxBook
from gmtools.problems import InputError
from gmtools.workbook.making import macros

_SET_UP = "Run: gmtools setup"
_TOO_SLOW = (
    "A virus scanner can make the first start slow, so run gmtools doctor again. If it is no"
    " quicker, install gmtools again."
)
_LOAD_BRIDGE = (
    "import sys; bridges = {'win32': 'xlwings._xlwindows', 'darwin': 'xlwings._xlmac'};"
    " __import__(bridges.get(sys.platform, 'sys'))"
)
"""xlwings itself loads without a word when pywin32 or appscript is broken."""
_PATIENCE = 60


class Finding(NamedTuple):
    """`remedy` is empty if the link is sound."""

    link: str
    state: str
    remedy: str = ""


def examine_computer() -> Iterator[Finding]:
    unopkg = installing.find_unopkg()
    if wiring.has_excel():
        yield from _excel(sys.platform)
    else:
        yield _python(sys.executable, "gmtools.calc")
    if unopkg:
        yield _toolbar(unopkg)
    elif not wiring.has_excel():
        yield Finding("Calc toolbar", "There is nowhere to put it.", NO_SPREADSHEET)


def _excel(platform: str) -> Iterator[Finding]:
    config = wiring.config_file(platform)
    interpreter = wiring.configured_interpreter(platform, config)
    if not interpreter:
        yield Finding("Config", f"{config} is missing, or names no Python.", _SET_UP)
    elif interpreter != wiring.as_configured(platform, sys.executable):
        yield Finding("Config", f"{config} names another Python than {sys.executable}.", _SET_UP)
    else:
        yield Finding("Config", str(config))
    yield _python(wiring.expanded(interpreter or sys.executable), "gmtools.excel")
    if platform == "darwin":
        yield _mac_script()


def _mac_script() -> Finding:
    script = wiring.mac_script(wiring.xlwings_version())
    if script.is_file():
        return Finding("Mac script", str(script))
    return Finding("Mac script", f"{script} is missing.", _SET_UP)


def _python(interpreter: str, door: str) -> Finding:
    """Started as a button starts it: afresh, and from its own folder."""
    command = [interpreter, "-c", f"import {door}; {_LOAD_BRIDGE}"]
    try:
        done = programs.run(command, "Python", _PATIENCE, cwd=Path(interpreter).parent)
    except TimeoutError:
        state = f"{interpreter} did not load gmtools in {_PATIENCE} seconds."
        return Finding("Python", state, _TOO_SLOW)
    except OSError:
        return Finding("Python", f"{interpreter} is gone, or does not start.", _SET_UP)
    if done.status:
        cause = done.output.decode("utf-8", "replace").strip().rpartition("\n")[2]
        remedy = f"Install gmtools again, with --reinstall at the end of the line. {_SET_UP}"
        return Finding("Python", f"{interpreter} cannot load gmtools ({cause}).", remedy)
    return Finding("Python", interpreter)


def _toolbar(unopkg: Path) -> Finding:
    try:
        installed = installing.installed_version(unopkg)
    except InputError as error:
        return Finding("Calc toolbar", str(error), f"Close LibreOffice. {_SET_UP}")
    if installed is None:
        return Finding("Calc toolbar", "It is not installed.", _SET_UP)
    if installed != toolbar().version:
        return Finding("Calc toolbar", "It belongs to another gmtools, or an older one.", _SET_UP)
    return Finding("Calc toolbar", "It is installed, and runs this Python.")


def examine_book(book: PathLike) -> Iterator[Finding]:
    """Raises InputError if the file is no workbook."""
    path = Path(book)
    data = files.read_bytes(path)
    sheets, found = XlsxBook(data).sheet_names(), macros.versions(macros_in(data))
    if "MACRO" not in found:
        advice = f'For Excel\'s buttons: gmtools adopt "{path}" --output "{path.stem} 2.xlsm"'
        yield Finding("Macros", f"It has none of gmtools', and Calc's toolbar needs none. {advice}")
        return
    versions = f"Version {found['MACRO']}, with xlwings {found.get('XLWINGS', 'missing')}"
    if found == macros.versions(macros.modules()):
        yield Finding("Macros", f"{versions}.")
    else:
        remedy = f'Close the workbook. Run: gmtools setup "{path}"'
        yield Finding("Macros", f"{versions}, which is not what this gmtools makes.", remedy)
    if wiring.is_blocked(path):
        remedy = "If you trust the sender: right-click the file, Properties, tick Unblock, OK."
        yield Finding("Download", "Windows blocks the macros of this file.", remedy)
    else:
        yield Finding("Download", "The file is not blocked.")
    yield from _xlwings_limits(path, sheets)


def _xlwings_limits(path: Path, sheets: list[str]) -> Iterator[Finding]:
    if "=" in path.name:
        yield Finding("Name", 'xlwings cannot find a workbook with "=" in its name.', "Rename it.")
    for sheet in sheets:
        if sheet.endswith(".py"):
            yield Finding("Sheets", f"xlwings takes {sheet} for code.", "Rename that sheet.")
        elif sheet.casefold() == wiring.CONFIG_NAME:
            yield Finding("Config", f"The sheet {sheet} overrules setup.", "Rename that sheet.")
    beside = path.with_name(wiring.CONFIG_NAME)
    if wiring.has_excel() and wiring.configured_interpreter(sys.platform, beside) is not None:
        yield Finding("Config", f"{beside} overrules setup.", "Move that file away.")
