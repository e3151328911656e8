"""The results of the round in play are rated in place, and the lists equal a fresh replay whatever their order."""

import random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from rankbook.club.book import ratings
from rankbook.club.book.cache import rebuild, replay_worker
from rankbook.club.book.cache.verifying import verify
from rankbook.club.book.models import Checkpoint
from rankbook.club.events import attendance, rounds
from rankbook.model.events import System
from rankbook.model.games import Result
from rankbook.rules.elo import Elo
from tests.club.book import TEACHER, as_in_a_server, elo, id_of, new_list, play
from tests.events.hall import Hall, entrants

pytestmark = pytest.mark.django_db


@pytest.fixture
def replays(monkeypatch):
    """The ids of the lists that were replayed beside the values on show."""
    found, run = [], rebuild._Build.run
    monkeypatch.setattr(rebuild._Build, "run", lambda build: (found.append(build.cache.pk), run(build)))
    return found


@pytest.mark.parametrize(("sport", "rules"), [("go", ["egf", "igs", "glicko2"]), ("chess", ["sca", "fide"])])
def test_results_in_any_order_take_no_replay_and_equal_one(sport, rules, replays, monkeypatch):
    for each in rules:
        new_list(each)
    chance, hall = random.Random(3), Hall(entrants(18, sport), System.SWISS, sport=sport, time_control="60+30")
    as_in_a_server(monkeypatch)
    replay_worker.catch_up()
    replays.clear()
    for round in (1, 2):
        if round == 2:
            attendance.plan_rounds(TEACHER, hall.id, id_of("Kaa Lee"), {4: Result.HALF_BYE})
        seats = hall.release()
        for number, seat in enumerate(chance.sample(seats, len(seats))):
            hall.report(seat, "1-0")
            if number % 4 == 0:
                replay_worker.catch_up()
                hall.report(seat, "*", seen="1-0")
                hall.report(seat, chance.choice(["0-1", "+/-"]))
            if number == 5:
                assert verify() == []
        assert verify() == []
    rounds.unpair(TEACHER, hall.id, 2)
    assert verify() == []
    hall.release()
    assert (verify(), replays) == ([], [])


def test_a_fit_takes_a_result_once_and_without_a_refit(replays):
    strength, hall = new_list("strength"), Hall(entrants(6, "go"), System.SWISS)
    hall.play()
    seat = hall.release()[1]
    replays.clear()
    hall.report(seat, "0-1")
    lines = ratings.listings(strength)
    assert ([lines[player].games for player in seat.players], replays) == ([2, 2], [])
    assert verify() == []


def test_a_result_plays_one_game_in_as_many_queries_whatever_the_hall(monkeypatch):
    counts, played, elo_play = [], [], Elo.play
    monkeypatch.setattr(Elo, "play", lambda system, game: (played.append(game.id), elo_play(system, game)))
    for day, size in ((1, 4), (2, 40)):
        hall = Hall(entrants(size, "chess"), System.SWISS, sport="chess", day=day)
        hall.play()
        seat = hall.release()[0]
        played.clear()
        with CaptureQueriesContext(connection) as queries:
            hall.report(seat, "1-0")
        assert set(played) <= {seat.game}
        assert ratings.stored_changes(elo(), seat.white)[-1].rated
        counts.append(len(queries))
        for other in hall.seats()[1:]:
            hall.report(other, "1-0")
    assert counts[0] == counts[1]


def test_a_rounds_checkpoint_goes_when_the_next_is_released():
    play("Ann-Bo 1-0")
    hall = Hall(entrants(8, "chess"), System.SWISS, sport="chess", day=2)
    for _ in range(4):
        hall.play()
    assert (Checkpoint.objects.filter(shown=True).count(), verify()) == (2, [])
