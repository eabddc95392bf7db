"""A LibreOffice with a window on a screen of its own, to be clicked on and looked into.

Its home, its profile and its folder of shared extensions are all temporary.
"""

import json
import os
import select
import shutil
import signal
import subprocess
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from tests.support.calc import PROGRAM

SYSTEM_PYTHON = "/usr/bin/python3"
SCREEN = (1440, 900)
_NO_GREETINGS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc">
<prop oor:name="ShowTipOfTheDay"><value>false</value></prop>
<prop oor:name="FirstRun"><value>false</value></prop></item>
<item oor:path="/org.openoffice.Setup/Product">
<prop oor:name="ooSetupLastVersion"><value>99.0</value></prop></item>
</oor:items>"""


def missing():
    """The Debian packages that are needed and are not there."""
    found = {"libreoffice-calc": PROGRAM, "xvfb": shutil.which("Xvfb")}
    found["xdotool"] = shutil.which("xdotool")
    found["python3-uno"] = Path("/usr/lib/python3/dist-packages/uno.py").is_file()
    return [package for package, there in found.items() if not there]


def environment(home):
    profile = home / ".config/libreoffice/4/user"
    profile.mkdir(parents=True, exist_ok=True)
    (profile / "registrymodifications.xcu").write_text(_NO_GREETINGS, encoding="utf-8")
    return {
        **os.environ,
        "HOME": str(home),
        "XDG_CONFIG_HOME": str(home / ".config"),
        "UNO_SHARED_PACKAGES": (home / "shared").as_uri(),
        "UNO_SHARED_PACKAGES_CACHE": (home / "shared/cache").as_uri(),
        "SAL_USE_VCLPLUGIN": "gen",
        "LC_ALL": "C.UTF-8",
    }


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.25)
    return found


@contextmanager
def _process(command, **options):
    with subprocess.Popen(command, start_new_session=True, text=True, **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)


class Office(ExitStack):
    """Any other method is one of the driver's."""

    def __init__(self, env):
        super().__init__()
        self._last_clicked = None
        size = "{}x{}x24".format(*SCREEN)
        quiet = {"stderr": subprocess.DEVNULL, "stdout": subprocess.PIPE}
        screen = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", size, "-dpi", "96"]
        display = self.enter_context(_process(screen, **quiet)).stdout.readline().strip()
        self.env, pipe = {**env, "DISPLAY": f":{display}"}, f"gmtools{uuid4().hex}"
        office = [PROGRAM, "--norestore", "--nologo", "--nodefault"]
        self.enter_context(
            _process([*office, f"--accept=pipe,name={pipe};urp;"], env=self.env, **quiet)
        )
        driver = [SYSTEM_PYTHON, "-E", Path(__file__).with_name("uno_driver.py"), pipe]
        self._driver = self.enter_context(
            _process(driver, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        )

    def __getattr__(self, name):
        def call(*arguments):
            print(json.dumps([name, *arguments]), file=self._driver.stdin, flush=True)
            assert select.select([self._driver.stdout], [], [], 240)[0], "a dialog is in the way"
            reply = json.loads(self._driver.stdout.readline())
            if "error" in reply:
                raise OSError(reply["error"])
            return reply["result"]

        return call

    def xdotool(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(command, env=self.env, capture_output=True, text=True).stdout

    def show(self, path):
        self.open(path.as_uri())
        window = "document.CurrentController.Frame.ContainerWindow"
        self.run(f"{window}.setPosSize(0, 0, {SCREEN[0]}, {SCREEN[1]}, 15)")

    def place_of(self, caption):
        """The middle of a toolbar button on the screen, once it is there."""
        return wait_for(lambda: self.button(caption))

    def click(self, caption, until, times=1):
        """Click, and give what `until` finds. A window that is still settling may miss a click.

        The toolbar takes the same button again within two seconds for a double click.
        """
        if caption == self._last_clicked:
            time.sleep(2.5)
        self._last_clicked = caption
        for seconds in (20, 20, 80):
            self.xdotool("mousemove", *self.place_of(caption), "sleep", 0.2)
            self.xdotool("mousemove", *self.place_of(caption), "click", "--repeat", times, 1)
            with suppress(AssertionError):
                return wait_for(until, seconds)
        raise AssertionError(f"nothing came of a click on {caption}")
