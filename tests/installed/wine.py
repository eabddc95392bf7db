"""A Windows with Python and uv on it, under Wine. Wine is not Windows, and has no Excel.

It needs Debian's wine and binutils, and micromamba to fetch conda-forge's Windows Python.
"""

import os
import shutil
import subprocess
import sys
from contextlib import ExitStack

from uv import find_uv_bin

from tests.support.office import wait_for

USER = "Пётр O'Neil"
"""The ANSI code page here is 1252, which has no Cyrillic."""
PYTHON = "3.14"
PATIENCE = 300
_LEFT_OUT = "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=d"
_HOLDS_THE_DESKTOP = """
import ctypes, pathlib, sys
ctypes.windll.user32.GetDesktopWindow()
pathlib.Path("started").touch()
sys.stdin.read()
"""


def _linux(*command, **options):
    """A download that fails is tried once more."""
    for _ in range(2):
        done = subprocess.run(command, capture_output=True, timeout=PATIENCE, **options)
        if not done.returncode:
            return done.stdout
    raise AssertionError(f"{command} failed: {done.stderr.decode(errors='replace')}")


class Windows(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.drive = folder / "drive_c"
        self.home = self.drive / "users" / USER
        self.tool = self.home / "AppData/Roaming/uv/tools/gmtools"
        self.python = self.tool / "Scripts/python.exe"
        self._folder = folder
        self._env = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),  # Wine links Documents and Desktop to it.
            "USER": USER,
            "LC_ALL": "C.UTF-8",
            "WINEPREFIX": str(folder),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": _LEFT_OUT,
            "WINEPATH": rf"C:\Python;C:\uv\bin;C:\users\{USER}\.local\bin",
            "UV_OFFLINE": "1",
            "UV_FIND_LINKS": r"C:\wheels",
        }

    def start(self, wheel):
        self.callback(self._quietly, "wineserver", "--kill", check=False)
        self._quietly("wine", "wineboot", "--init")
        self._quietly("wine", "winecfg", "-v", "win10")
        drivers = r"HKCU\Software\Wine\Drivers"
        self._quietly("wine", "reg", "add", drivers, "/v", "Graphics", "/d", "null", "/f")
        self._fetch_python()
        self._fetch_packages(wheel)
        self._quietly("wineserver", "--wait")
        self._start_services()
        self._env["WINEDLLOVERRIDES"] += ";ucrtbase=n,b"  # numpy needs Microsoft's C library.

    def _quietly(self, *command, check=True):
        silent = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        subprocess.run(command, env=self._env, check=check, timeout=PATIENCE, **silent)

    def _fetch_python(self):
        python = self.drive / "Python"
        source = ["--channel", "conda-forge", "--platform", "win-64", f"python={PYTHON}"]
        _linux("micromamba", "create", "--quiet", "--yes", "--prefix", python, *source)
        shutil.rmtree(python / "lib", ignore_errors=True)  # Wine would take it for Lib.
        (python / "DLLs/_wmi.pyd").unlink()  # Wine 8 cannot run it, and Python does without.
        for library in python.glob("Library/bin/*.dll"):
            if not (python / library.name).exists():
                shutil.copy(library, python)
        # Programs written in Rust take random numbers from a library that Wine 8 lacks.
        exports = self._folder / "random.def"
        exports.write_text("EXPORTS ProcessPrng = advapi32.SystemFunction036\n", encoding="ascii")
        library = self.drive / "windows/system32/bcryptprimitives.dll"
        _linux("ld", "-m", "i386pep", "--dll", "--entry", "0", "--output", library, exports)

    def _fetch_packages(self, wheel):
        """Nothing under Wine uses the network."""
        uv, wanted = find_uv_bin(), self._folder / "wanted.txt"
        target = ["--python-platform", "windows", "--python-version", PYTHON]
        _linux(uv, "pip", "install", *target, "--target", self.drive / "uv", "uv")
        listed = [*target, "--no-emit-package", "gmtools", "--output-file", wanted]
        _linux(uv, "pip", "compile", *listed, "-", input=bytes(wheel))
        target = ["--platform", "win_amd64", "--python-version", PYTHON, "--no-deps"]
        download = [sys.executable, "-m", "pip", "download", *target, "--requirement", wanted]
        _linux(*download, "--dest", self.drive / "wheels")

    def _start_services(self):
        """If a test's program started them, they would hold its pipes open after it had ended."""
        holder = subprocess.Popen(
            ["wine", r"C:\Python\python.exe", "-c", _HOLDS_THE_DESKTOP],
            env=self._env,
            cwd=self.drive,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.callback(holder.stdin.close)
        wait_for((self.drive / "started").exists)
        self._quietly("wine", "net", "start", "rpcss", check=False)  # It may be running already.

    def path(self, path):
        """As Windows names a file."""
        inside = path.is_relative_to(self.drive)
        named = f"C:/{path.relative_to(self.drive)}" if inside else f"Z:{path}"
        return named.replace("/", "\\")

    def run(self, *command, cwd=None, status=0, env=None):
        """Gives all that a program said. It is found on Windows' PATH."""
        words = [word if isinstance(word, str) else self.path(word) for word in command]
        done = subprocess.run(
            ["wine", *words],
            env=self._env | (env or {}),
            cwd=cwd or self.home,
            input=b"",
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=PATIENCE,
        )
        said = done.stdout.decode("utf-8", "replace").replace("\r\n", "\n")
        assert done.returncode == status, said
        return said
