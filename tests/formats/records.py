"""Reads a small file as the commands do, and shows its games as text."""

import pytest

from rankbook.formats.reading import read_sources
from rankbook.formats.source import ReadOptions, Source
from rankbook.model.reasons import Refusal


def read(data, name="club.txt", **options):
    return read_sources([Source.of(data, name, ReadOptions(**options))])


def shown(record):
    """Like "2: Ann-Bo 1-0", with the round where there is one."""
    return [
        f"{game.round or ''}: {'-'.join(record.players[one].name for one in game.players)} {game.result}".lstrip(": ")
        for game in record.games
    ]


def notes(record):
    return [note.reason.key for note in record.notes]


def problems(data, name="club.txt"):
    with pytest.raises(Refusal) as refusal:
        read(data, name)
    return [(problem.reason.key, problem.place.line) for problem in refusal.value.problems]
