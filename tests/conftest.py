import gc
import os
import shutil
from collections import Counter

import pytest

from tests.support import calc
from tests.support.games import game_file

SLOWEST = (
    "tests/test_calc.py",
    "tests/test_cases.py",
    "tests/properties/",
    "tests/samples/test_replays.py",
    "tests/workbook/test_losses.py",
    "tests/adopting/test_corpus.py",
    "tests/hosts/formulas/",
    "tests/released/",
)
"""These start first, so that no worker is left with a long file at the end."""


def pytest_configure():
    gc.set_threshold(200_000)  # As the command does: there are many objects and few cycles.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Many tests start a Python of their own.
    # No test may reach Discord, or the secrets of whoever runs it. gmtools refuses this address
    # without opening a connection, so only a test that has started a stand-in gets further.
    os.environ |= {"GMTOOLS_DISCORD_API": "nowhere", "GMTOOLS_DISCORD_TOKEN": ""}
    os.environ |= {"GMTOOLS_DISCORD_WEBHOOK": ""}
    os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"


@pytest.hookimpl(wrapper=True, optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since the one that clicks in Calc mostly waits."""
    return (yield) + 1


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Of the cases of a test that is marked `sweep(3)`, two in three are marked `exhaustive`."""
    seen = Counter()
    for item in items:
        if sweep := item.get_closest_marker("sweep"):
            if seen[item.function] % sweep.args[0]:
                item.add_marker("exhaustive")
            seen[item.function] += 1

    def rank(item):
        return next((n for n, s in enumerate(SLOWEST) if item.nodeid.startswith(s)), len(SLOWEST))

    items.sort(key=rank)
    gc.freeze()


@pytest.fixture(scope="session")
def _made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    return {suffix: game_file(folder / f"game{suffix}") for suffix in (".xlsx", ".xlsm")}


@pytest.fixture
def game_xlsx(_made, tmp_path):
    """A file of `tests.support.games.busy_game`, ready to resolve."""
    return shutil.copy(_made[".xlsx"], tmp_path / "game.xlsx")


@pytest.fixture
def game_xlsm(_made, tmp_path):
    return shutil.copy(_made[".xlsm"], tmp_path / "game.xlsm")


@pytest.fixture(scope="session")
def libreoffice(tmp_path_factory):
    if not calc.PROGRAM:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(
            "LibreOffice Calc is not installed"
        )
    return calc.LibreOffice(tmp_path_factory.mktemp("libreoffice"))


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(
            "Chromium is not installed"
        )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)
