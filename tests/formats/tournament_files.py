"""Small helpers for the tests of tournament files."""

import pytest

from rankbook.formats.registry import read_recognised
from rankbook.formats.source import ReadOptions, Source
from rankbook.model.reasons import Refusal
from rankbook.wording import say


def read(content, name="event.txt", **options):
    """By content, as every command does, but before any joining or ordering."""
    return read_recognised(Source.of(content, name, ReadOptions(**options)))


def refused(content, name="event.txt"):
    with pytest.raises(Refusal) as caught:
        read(content, name)
    return say(caught.value)


def chart(record):
    """A line for each game: round, White, result, Black."""
    names = {number: player.name for number, player in record.players.items()}
    return [f"{g.round} {names[g.white]} {g.result} {names.get(g.black, '')}".strip() for g in record.games]
