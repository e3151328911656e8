import pytest

from tests.exchange.books import Books


@pytest.fixture
def books(db):
    return Books()
