import pytest

from gmtools.channels.forums import fetching
from tests.posts.world import new_book


@pytest.fixture
def book():
    return new_book()


@pytest.fixture(autouse=True)
def _no_pauses(monkeypatch):
    monkeypatch.setattr(fetching, "PAUSE", 0)
