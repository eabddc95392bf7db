"""Finds an installed LibreOffice, and has it recalculate a workbook without showing a window."""

import os
import shutil
import tempfile
from pathlib import Path

from gmtools.hosts import programs

PATIENCE = 120
"""In seconds."""
_SETTINGS = {
    ("Office.Calc/Formula/Load", "OOXMLRecalcMode"): "0",  # Always.
    ("Office.Calc/Content/Update", "Link"): "1",  # Never.
    ("Office.Common/Security/Scripting", "DisableMacrosExecution"): "true",
    ("Office.Common/Security/Scripting", "MacroSecurityLevel"): "3",
    ("Office.Common/Security/Scripting", "BlockUntrustedRefererLinks"): "true",
}


class Failure(Exception):
    """Its text completes "LibreOffice was tried, and …"."""


def find_program(name: str) -> Path | None:
    """One of LibreOffice's programs. Only on Linux are they usually on the PATH."""
    office = shutil.which("soffice") or shutil.which("libreoffice")
    programs = (os.environ.get(key) for key in ("PROGRAMFILES", "PROGRAMFILES(X86)"))
    applications = (Path("/Applications"), Path.home() / "Applications")
    folders = [
        *([Path(office).resolve().parent] if office else []),
        *(Path(folder, "LibreOffice", "program") for folder in programs if folder),
        *(folder / "LibreOffice.app/Contents/MacOS" for folder in applications),
    ]
    paths = (folder / f"{name}{suffix}" for folder in folders for suffix in (".com", ".exe", ""))
    launcher = Path(office) if office and name == "soffice" else None
    return next((path for path in paths if path.is_file()), launcher)


def recalculated(program: Path, workbook: bytes) -> bytes:
    """A profile of its own keeps it apart from the GM's settings, and from a Calc that is open."""
    try:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            folder = Path(scratch).resolve()
            _make_profile(folder / "profile")
            (folder / "book.xlsx").write_bytes(workbook)
            options = [f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
            options += ["--norestore", "--convert-to", "xlsx", "--outdir", str(folder / "out")]
            command = [str(program), *options, str(folder / "book.xlsx")]
            programs.run(command, "LibreOffice", PATIENCE)
            if not (result := folder / "out" / "book.xlsx").is_file():
                raise Failure("gave no result")
            return result.read_bytes()
    except TimeoutError:
        raise Failure(f"did not finish in {PATIENCE} seconds") from None
    except OSError as error:
        raise Failure(f"could not be run ({error.strerror or error})") from None


def _make_profile(folder: Path) -> None:
    items = "".join(
        f'<item oor:path="/org.openoffice.{path}"><prop oor:name="{name}" oor:op="fuse">'
        f"<value>{value}</value></prop></item>"
        for (path, name), value in _SETTINGS.items()
    )
    (folder / "user").mkdir(parents=True)
    (folder / "user" / "registrymodifications.xcu").write_text(
        f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>', "utf-8"
    )
