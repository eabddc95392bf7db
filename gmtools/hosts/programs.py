"""Runs another program: with no console, for a limited time, and never waiting in silence."""

import logging
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple

FIRST_NOTICE, NEXT_NOTICE = 3.0, 15.0
"""In seconds."""
_NO_CONSOLE = 0x0800_0000 if sys.platform == "win32" else 0
"""Windows' CREATE_NO_WINDOW. Without it, a program that pythonw.exe starts opens a console."""
_log = logging.getLogger("gmtools")


class Finished(NamedTuple):
    """`output` has both stdout and stderr."""

    status: int
    output: bytes


def run(command: Sequence[str], name: str, patience: int, cwd: Path | None = None) -> Finished:
    """Raises OSError if it cannot start, and TimeoutError after `patience` seconds.

    The output goes to a file, since a pipe stays open for as long as any child of the program runs.
    """
    with tempfile.TemporaryFile() as output:
        with start(command, output, cwd) as process:
            try:
                status = _wait(process, name, patience)
            finally:
                if process.poll() is None:
                    stop(process)
        output.seek(0)
        return Finished(status, output.read())


def start(
    command: Sequence[str], output: IO[bytes], cwd: Path | None = None
) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        command,
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        stdout=output,
        stderr=output,
        start_new_session=True,
        creationflags=_NO_CONSOLE,
    )


def _wait(process: subprocess.Popen[bytes], name: str, patience: int) -> int:
    """Unless a program has set up logging otherwise, the notices go to stderr."""
    end, pause = time.monotonic() + patience, FIRST_NOTICE
    while True:
        with suppress(subprocess.TimeoutExpired):
            return process.wait(min(pause, end - time.monotonic()))
        if (left := end - time.monotonic()) <= 0:
            raise TimeoutError(f"{name} did not finish in {patience} seconds")
        _log.warning("Waiting for %s, for up to %d more seconds.", name, round(left))
        pause = NEXT_NOTICE


def stop(process: subprocess.Popen[bytes]) -> None:
    """With its children, since soffice, unopkg and Windows' python.exe are only launchers."""
    with suppress(OSError, subprocess.TimeoutExpired):
        if sys.platform == "win32":
            subprocess.run(
                ["taskkill", "/F", "/T", "/PID", str(process.pid)],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                creationflags=_NO_CONSOLE,
                timeout=10,
                check=False,
            )
        else:
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()


def find_in_libreoffice(name: str) -> Path | None:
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
