"""Several results at once give what they would one by one."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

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
