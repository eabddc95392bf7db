import pytest

from tests.orders.world import new_book


@pytest.fixture
def book():
    return new_book()
