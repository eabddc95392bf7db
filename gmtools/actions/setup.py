"""Setup connects the buttons to this installation, and Doctor checks each link of that."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from gmtools.actions.open_book import PathLike
from gmtools.hosts import button_config, calc_extension, files, outputs, programs
from gmtools.hosts.calc_extension import Tool
from gmtools.hosts.xlsx.book import XlsxBook
from gmtools.hosts.xlsx.package import Package
from gmtools.problems import Findings, InputError
from gmtools.workbook.buttons import GROUPS
from gmtools.workbook.new_book import macros

NO_SPREADSHEET = (
    "There is no Excel on this system, and LibreOffice Calc was not found. Install LibreOffice"
    " (not as a Snap or Flatpak) and run gmtools setup, or use gmtools resolve."
)


def toolbar() -> calc_extension.Extension:
    """Calc's extension, with a tool for each button, set to run this Python."""
    groups = [[Tool(b.verb, b.verb.macro, b.caption) for b in group] for group in GROUPS]
    return calc_extension.build(groups, button_config.windowless(sys.executable))


def setup() -> Iterator[str]:
    """Tells of each thing as it is done. A failure with one program does not stop the other."""
    unopkg, findings = calc_extension.find_unopkg(), Findings()
    if not button_config.has_excel() and not unopkg:
        raise InputError(NO_SPREADSHEET)
    if button_config.has_excel():
        with findings.gathering():
            with outputs.replacing(config := button_config.config_file(sys.platform)) as kept:
                written = button_config.wire(sys.platform, sys.executable)
            yield from (f"Wrote {path}" for path in written)
            yield from map(str, outputs.told(config, kept))
            yield "Excel: the buttons in any game's .xlsm now use this installation."
    if unopkg:
        with findings.gathering():
            calc_extension.install(unopkg, toolbar())
            yield "LibreOffice Calc: the gmtools toolbar is installed. If Calc is open, restart it."
    findings.stop_on_problems()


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
    """What Doctor finds about Python, Excel and Calc, before it looks at any workbook."""
    unopkg = calc_extension.find_unopkg()
    if button_config.has_excel():
        yield from _excel(sys.platform)
    else:
        yield _python(sys.executable, "gmtools.calc")
    if unopkg:
        yield _toolbar(unopkg)
    elif not button_config.has_excel():
        yield Finding("Calc toolbar", "There is nowhere to put it.", NO_SPREADSHEET)


def _excel(platform: str) -> Iterator[Finding]:
    config = button_config.config_file(platform)
    interpreter = button_config.configured_interpreter(platform, config)
    if not interpreter:
        yield Finding("Config", f"{config} is missing, or names no Python.", _SET_UP)
    elif interpreter != button_config.as_configured(platform, sys.executable):
        yield Finding("Config", f"{config} names another Python than {sys.executable}.", _SET_UP)
    else:
        yield Finding("Config", str(config))
    yield _python(button_config.expanded(interpreter or sys.executable), "gmtools.excel")
    if platform == "darwin":
        script = button_config.mac_script()
        state = (str(script), "") if script.is_file() else (f"{script} is missing.", _SET_UP)
        yield Finding("Mac script", *state)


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
        installed = calc_extension.installed_version(unopkg)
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
    if button_config.is_blocked(path):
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
        elif sheet.casefold() == button_config.CONFIG_NAME:
            yield Finding("Config", f"The sheet {sheet} overrules setup.", "Rename that sheet.")
    beside = path.with_name(button_config.CONFIG_NAME)
    named = button_config.has_excel() and button_config.configured_interpreter(sys.platform, beside)
    if isinstance(named, str):
        yield Finding("Config", f"{beside} overrules setup.", "Move that file away.")
