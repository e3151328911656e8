import pytest


@pytest.fixture(autouse=True)
def _own_lists(settings, tmp_path, monkeypatch):
    """No test shares a list with another."""
    settings.DATA_FOLDER = tmp_path
    monkeypatch.setenv("no_proxy", "127.0.0.1")
