import pytest

from tests.web.people import client_of


@pytest.fixture
def owner(db):
    """A test client, signed in as the owner."""
    return client_of("owner")


@pytest.fixture
def organiser(db):
    return client_of("organiser")
