"""A small game whose four players are on a stand-in for Discord."""

import shutil
from types import SimpleNamespace

import pytest

import gmtools
from tests.support.discord.game import PLAYERS, seat, wire
from tests.support.discord.stand_in import running
from tests.support.games import game_file


@pytest.fixture
def pauses(monkeypatch):
    """The seconds that gmtools has asked to wait. It does not."""
    asked = []
    monkeypatch.setattr("gmtools.channels.discord.api.sleep", asked.append)
    return asked


@pytest.fixture
def discord(monkeypatch, pauses, tmp_path):
    monkeypatch.setenv("GMTOOLS_DEBUG", "1")
    monkeypatch.setenv("HOME", str(tmp_path))
    with running() as stand_in:
        wire(monkeypatch, stand_in)
        yield stand_in


@pytest.fixture(scope="session")
def _files(tmp_path_factory):
    """Every stand-in gives out the same ids, so one workbook serves them all."""
    folder = tmp_path_factory.mktemp("on discord")
    with running() as stand_in:
        opened = game_file(folder / "open.xlsx", seat(stand_in, PLAYERS).cells)
    gmtools.resolve(resolved := shutil.copy(opened, folder / "resolved.xlsx"))
    return SimpleNamespace(opened=opened, resolved=resolved)


@pytest.fixture
def server(discord):
    return seat(discord, PLAYERS)


@pytest.fixture
def book(_files, server, tmp_path):
    """Turn 5 has just been resolved."""
    return shutil.copy(_files.resolved, tmp_path / "game.xlsx")


@pytest.fixture
def open_book(_files, server, tmp_path):
    """Turn 5 has its orders."""
    return shutil.copy(_files.opened, tmp_path / "game.xlsx")


@pytest.fixture(autouse=True)
def _small_attachments(monkeypatch, request):
    """Maps and pages take long to make, and the whole turn's test sends real ones."""
    if "test_whole_turn" not in request.node.nodeid:
        monkeypatch.setattr(
            "gmtools.actions.send.attachments", lambda _, text: {"file.png": text.title.encode()}
        )
