"""Installs the extension with LibreOffice's own unopkg, and asks it what is installed."""

import os
import re
import sys
import tempfile
from pathlib import Path

from gmtools.hosts import libreoffice, programs
from gmtools.hosts.calc.extension import IDENTIFIER, Extension
from gmtools.problems import InputError

_PATIENCE = 180


def find_unopkg() -> Path | None:
    return libreoffice.find_program("unopkg")


def _run(unopkg: Path, command: str, *arguments: str) -> programs.Finished:
    """unopkg has root install for all users."""
    scope = ["--shared"] if sys.platform != "win32" and os.geteuid() == 0 else []
    try:
        return programs.run([str(unopkg), command, *scope, *arguments], "LibreOffice", _PATIENCE)
    except OSError as error:
        raise InputError(f"LibreOffice's unopkg could not be run: {error}") from None


def _text(output: bytes) -> str:
    """On Windows it writes UTF-16."""
    return output.replace(b"\0", b"").decode("utf-8", "replace")


def install(unopkg: Path, extension: Extension) -> None:
    with tempfile.TemporaryDirectory() as folder:
        package = Path(folder, "gmtools.oxt")
        package.write_bytes(extension.data)
        done = _run(unopkg, "add", "--force", str(package))
    if done.status:
        said = " ".join(_text(done.output).split())
        raise InputError(
            f"LibreOffice did not take the toolbar. Close it, and run gmtools setup again. ({said})"
        )


def installed_version(unopkg: Path) -> str | None:
    found = re.search(r"Version: (\S+)", _text(_run(unopkg, "list", IDENTIFIER).output))
    return found[1] if found else None
