import pytest
from django.utils import timezone

from rankbook.club.ladders import replay
from tests.ladders.club import Clock


@pytest.fixture
def clock(db, monkeypatch):
    """Whatever a test does to its ladders, their caches must end equal to a replay."""
    clock = Clock()
    monkeypatch.setattr(timezone, "now", lambda: clock.now)
    yield clock
    assert replay.verify() == []
