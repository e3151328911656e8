"""Several results at once give what they would one by one."""

import errno
from contextlib import suppress

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from rankbook.club.book import games as recording
from rankbook.club.book import group_commit
from rankbook.club.book.cache import live, replay_worker, verifying
from rankbook.club.book.games import Submission, record_each, record_games
from rankbook.club.book.models import AuditEntry, GameRow, PlayerRow
from rankbook.club.book.operation import operation
from rankbook.model.reasons import Refusal
from tests.club.book import TEACHER

pytestmark = pytest.mark.django_db


def game(white, black, result="1-0", **more):
    return Submission(white, black, result, {}, **more)


def names():
    return sorted(PlayerRow.objects.values_list("name", "number"))


def test_a_player_added_or_numbered_by_one_game_is_known_to_the_next():
    record_games(TEACHER, [game("Ann", "Bo")])
    games = [game("Ann", "Cy", white_id="7"), game("Cy", "Annie", black_id="7"), game("Ann", "Bo", white_id="8")]
    first, second, third = (recorded.game for recorded in record_games(TEACHER, games))
    assert (second.white_id, second.black_id) == (first.black_id, first.white_id) != (first.black_id, third.white_id)
    assert names() == [("Ann", "7"), ("Ann", "8"), ("Bo", ""), ("Cy", "")]
    logged = AuditEntry.objects.filter(action="audit.game_recorded").order_by("id").values_list("subject", flat=True)
    assert list(logged)[1:] == [first.id, second.id, third.id]


def test_a_key_repeated_side_by_side_records_one_game():
    first, again = record_games(TEACHER, [game("Ann", "Bo", key="k")] * 2)
    assert (first.is_new, again.is_new, again.game.id) == (True, False, GameRow.objects.get().id)


def test_a_refused_game_leaves_nothing_and_does_not_touch_the_others():
    games = [game("Ann", "Bo", key="k"), game("Di", "Di"), game("Ann", "Bo", "0-1", key="k"), game("Bo", "Cy")]
    with operation(TEACHER):
        outcomes = record_each(TEACHER, games)
    assert [it.reason.key if isinstance(it, Refusal) else it.game.white.name for it in outcomes] == [
        "Ann",
        "file.self_play",
        "book.key_reused",
        "Bo",
    ]
    assert (GameRow.objects.count(), [name for name, _ in names()]) == (2, ["Ann", "Bo", "Cy"])


def test_more_games_take_no_more_queries():
    def queries(count, run):
        with CaptureQueriesContext(connection) as made:
            record_games(TEACHER, [game(f"White {n}", f"Black {n}", key=f"{run}{n}") for n in range(count)])
        return len(made)

    queries(12, "first")
    assert queries(2, "few") == queries(12, "many")


def test_a_lone_refused_game_is_tried_once(monkeypatch):
    tried, check = [], recording.check_players
    monkeypatch.setattr(recording, "check_players", lambda row: (tried.append(row.white.name), check(row)))
    with operation(TEACHER):
        (refusal,) = record_each(TEACHER, [game("Di", "Di")])
    assert (refusal.reason.key, tried) == ("file.self_play", ["Di"])


def side_by_side(monkeypatch, first, *others):
    """What each caller gets when the others are waiting as the first takes the lock. They wake up in turn."""
    jobs = [group_commit._Write(TEACHER, submission) for submission in (first, *others)]
    group_commit._waiting.extend(jobs[1:])
    answers = []
    for job in jobs:
        monkeypatch.setattr(group_commit, "_Write", lambda *_, job=job: job)
        try:
            answers.append(group_commit.record_together(TEACHER, job.game).game.white.name)
        except Exception as error:
            answers.append(type(error))
        with suppress(ValueError):
            group_commit._waiting.remove(job)
    return answers


def failing_once_di_is_there(monkeypatch, module, name, error):
    usual = getattr(module, name)

    def failing(*arguments, **options):
        if PlayerRow.objects.filter(name="Di").exists():
            raise error
        return usual(*arguments, **options)

    monkeypatch.setattr(module, name, failing)


@pytest.mark.parametrize("place", range(3))
@pytest.mark.parametrize("step", [(recording, "check_players"), (recording, "_add"), (live, "follow")])
def test_a_bug_that_one_game_meets_fails_nobody_elses(monkeypatch, step, place):
    failing_once_di_is_there(monkeypatch, *step, ZeroDivisionError())
    games, expected = [game("Ann", "Bo"), game("Bo", "Cy")], ["Ann", "Bo"]
    games.insert(place, game("Di", "Ann"))
    expected.insert(place, ZeroDivisionError)
    assert side_by_side(monkeypatch, *games) == expected
    assert (GameRow.objects.count(), [name for name, _ in names()]) == (2, ["Ann", "Bo", "Cy"])
    assert verifying.verify() == []


def test_a_failing_disk_is_everybodys_answer(monkeypatch):
    failing_once_di_is_there(monkeypatch, live, "follow", OSError(errno.ENOSPC, "No room"))
    assert side_by_side(monkeypatch, game("Ann", "Bo"), game("Di", "Ann")) == [OSError, OSError]
    assert GameRow.objects.count() == 0


def test_a_bug_after_the_commit_records_nothing_twice(monkeypatch):
    monkeypatch.setattr(group_commit.transaction, "on_commit", lambda then, **_: then())  # a test never commits
    failing_once_di_is_there(monkeypatch, replay_worker, "attend", ZeroDivisionError())
    assert side_by_side(monkeypatch, game("Ann", "Bo"), game("Di", "Ann")) == [ZeroDivisionError, "Di"]
    assert GameRow.objects.count() == 2
