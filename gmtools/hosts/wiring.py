"""Tells the buttons which Python to run, in a configuration of gmtools' own."""

import os
import re
import shutil
import sys
from pathlib import Path

from gmtools.problems import InputError
from gmtools.resources import PROJECT_NAME


def config_file(platform: str, home: Path) -> Path:
    if platform == "darwin":
        return home / "Library/Containers/com.microsoft.Excel/Data" / f"{PROJECT_NAME}.conf"
    return home / f".{PROJECT_NAME}" / f"{PROJECT_NAME}.conf"


def _in_ascii(interpreter: str) -> str:
    """VBA reads the file in the ANSI code page, so a variable stands in for a user's name."""
    for variable in ("LOCALAPPDATA", "APPDATA", "USERPROFILE"):
        folder = os.environ.get(variable)
        if folder and interpreter.casefold().startswith(folder.casefold() + "\\"):
            return f"%{variable}%{interpreter[len(folder) :]}"
    return interpreter


def wire(platform: str = sys.platform, interpreter: str = sys.executable) -> list[Path]:
    """The interpreter's path stays unresolved: its link is what selects the environment."""
    if platform not in ("win32", "darwin"):
        raise InputError("The buttons need Excel, on Windows or macOS. Here, use gmtools resolve.")
    if platform == "darwin" and re.search(r"""[\s"'`$&|;()<>\\*?]""", interpreter):
        raise InputError(
            f"Excel for Mac cannot run a Python whose path has a space or a sign such as &,"
            f" as {interpreter} does. Install gmtools in another folder."
        )
    if platform == "darwin":
        entries = {"INTERPRETER_MAC": interpreter}
    else:
        entries = {"INTERPRETER_WIN": _in_ascii(interpreter)}
    entries["ADD_WORKBOOK_TO_PYTHONPATH"] = "false"  # Spares xlwings resolving OneDrive addresses.
    config = config_file(platform, Path.home())
    try:
        config.parent.mkdir(parents=True, exist_ok=True)
        lines = "".join(f'"{key}","{value}"\n' for key, value in entries.items())
        config.write_text(lines, encoding="utf-8" if platform == "darwin" else "locale")
        return [config, _install_mac_script()] if platform == "darwin" else [config]
    except (OSError, UnicodeEncodeError) as error:
        raise InputError(f"The buttons could not be wired up: {error}") from None


def _install_mac_script() -> Path:
    import xlwings

    script = Path(xlwings.__file__).with_name(f"xlwings-{xlwings.__version__}.applescript")
    folder = Path.home() / "Library/Application Scripts/com.microsoft.Excel"
    folder.mkdir(parents=True, exist_ok=True)
    return Path(shutil.copy(script, folder))
