import os
import shutil

import pytest

from tests.support import calc
from tests.support.games import game_file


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
