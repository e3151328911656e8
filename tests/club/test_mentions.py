import pytest

from rankbook.club.book.mentions import Mentions

NAMES = Mentions(["Zoë O'Neil", "林小竹", "さくら 星野", "Player 12", ""])


@pytest.mark.parametrize(
    "text",
    [
        "Copied from “Zoe O’Neil”!",
        "[oneil_zoe]2025.sgf",
        "ZoeONeil+Bo.sgf",
        "Well played, O'Neil, Zoë",
        "Zoë O'Neil's sheet",
        "林小竹对王小马",
        "さくら星野さん",
        "player12.pgn",
    ],
)
def test_a_name_is_found_however_it_is_set_in_a_text(text):
    assert NAMES(text)


@pytest.mark.parametrize("text", ["", "Zoe Cup", "Zoey O'Neil", "林小", "Player 123", "Zoe beat Sam O'Neil"])
def test_part_of_a_name_is_not_the_name(text):
    assert not NAMES(text)


def test_stored_values_are_searched_and_their_keys_are_not():
    short = Mentions(["Al", "Name"])
    assert not short.within({"name": "Finals in the hall", "parts": [3, None]})
    assert short.within({"parts": [{"who": "Al"}]})
