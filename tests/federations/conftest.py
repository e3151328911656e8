import pytest

from rankbook.formats.federation_lists import Federation


@pytest.fixture(autouse=True)
def _own_lists(settings, tmp_path, monkeypatch):
    """No test shares a list with another, or can reach a federation."""
    settings.DATA_FOLDER = tmp_path
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for federation in Federation:
        monkeypatch.setenv(f"RANKBOOK_LIST_{federation.name}", "nowhere")
