"""Small ladders in a club, and a clock that tests can wind on."""

from datetime import UTC, datetime, timedelta

from rankbook.club.book.players import add_player
from rankbook.club.ladders import challenges, managing
from rankbook.club.ladders.models import Outcome
from rankbook.club.ladders.reading import ladder_page
from rankbook.rulebooks import load_rulebook
from tests.club.book import TEACHER, id_of

ANYBODY = {"joining__games": 0, "joining__confidence": 0}


class Clock:
    def __init__(self):
        self.now = datetime(2025, 4, 1, 9, tzinfo=UTC)

    def wait(self, **span):
        self.now += timedelta(**span)


def new_ladder(names="", preset="club-ladder", **values):
    """`names` join in order. A value's key has "__" for the dot."""
    changed = {key.replace("__", "."): value for key, value in values.items()}
    ladder = managing.create_ladder(TEACHER, "Club", managing.with_values(load_rulebook(preset), changed), "go")
    for name in names.split():
        managing.join(TEACHER, ladder.id, add_player(TEACHER, name).id)
    return ladder


def order(ladder):
    return " ".join(rung.player.name for rung in ladder_page(ladder).rungs)


def challenge(ladder, name, opponent):
    return challenges.challenge(TEACHER, ladder.id, id_of(name), id_of(opponent))


def beats(ladder, name, opponent):
    return challenges.settle(TEACHER, challenge(ladder, name, opponent).id, Outcome.WIN, id_of(name))
