"""Programs keep working: `surface.txt` may gain lines, but loses none."""

from pathlib import Path

from tests.promises.surface import surface

PINNED = set(Path(__file__).with_name("surface.txt").read_text("utf-8").splitlines())


def test_all_that_was_promised_is_still_there():
    assert sorted(PINNED - surface()) == []


def test_nothing_becomes_public_by_accident():
    """To promise it for good, rewrite the list with `python -m tests.promises.surface`."""
    assert sorted(surface() - PINNED) == []
