from datetime import UTC, date, datetime

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from rankbook.club.awards.issuing import correction_effects
from rankbook.club.book import club, events, games, lists, players, ratings, signals, undoing
from rankbook.club.book.cache import replay_worker
from rankbook.club.book.cache.verifying import repair, verify
from rankbook.club.book.models import AuditEntry, EventRow, GameRow, PlayerRow
from rankbook.club.book.operation import operation
from rankbook.club.book.preview import preview_correction
from rankbook.club.book.records import event_record
from rankbook.model.events import Apart, Entry, Scoring, Setup, System
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Refusal
from rankbook.rulebooks import load_rulebook
from rankbook.rules.elo import elo_reason
from rankbook.wording import say
from tests.club.book import TEACHER, as_in_a_server, elo, elo_with, id_of, load, march, play, table, wall_chart

pytestmark = pytest.mark.django_db


@pytest.fixture
def moves():
    heard = []

    def listen(moves, **_):
        heard.append({move.player: round(move.after.rating) for move in moves})

    signals.ratings_moved.connect(listen)
    yield heard
    signals.ratings_moved.disconnect(listen)


def test_a_result_adds_its_players_and_shows_at_once():
    play("Ann-Bo 1-0")
    assert table() == {"Ann": 1510, "Bo": 1490}
    play("ann-BO 1/2-1/2")
    assert table() == {"Ann": 1509.4, "Bo": 1490.6}


def test_games_count_in_play_order_whenever_they_arrive():
    play("Ann-Bo 0-1", day=2)
    play("Ann-Bo 1-0", day=1)
    assert wall_chart() == "Ann-Bo 1-0, Ann-Bo 0-1"
    assert table() == {"Bo": 1500.6, "Ann": 1499.4}


def test_a_key_records_a_game_once_and_no_other_game():
    first, again = (games.record_game(TEACHER, "Ann", "Bo", "1-0", key="table 1") for _ in range(2))
    assert (first.is_new, again.is_new, again.game.id) == (True, False, first.game.id)
    with pytest.raises(Refusal, match="key_reused"):
        games.record_game(TEACHER, "Ann", "Bo", "0-1", key="table 1")
    assert wall_chart() == "Ann-Bo 1-0"


@pytest.mark.parametrize(
    ("white", "black", "result", "details", "message"),
    [
        ("Ann", "ANN", "1-0", {}, "both sides"),
        ("Ann", "Bo", "perhaps", {}, '"perhaps" cannot be the result'),
        ("Ann", None, "1-0", {}, "needs two players"),
        ("Ann", "Bo", "bye", {}, "one player alone"),
        (" ", "Bo", "1-0", {}, "name is missing"),
        ("A" * 201, "Bo", "1-0", {}, "longer than 200"),
        ("Ann", "Bo", "1-0", {"komi": float("nan")}, "cannot be the komi"),
        ("Ann", "Bo", "1-0", {"round": 10**6}, "cannot be the round"),
        ("Ann", "Bo", "1-0", {"date": "2025-02-30"}, "cannot be the date"),
        ("Ann", "Bo", "1-0", {"white_rank": "3kk"}, '"3kk" cannot be'),
        ("Ann", 999, "1-0", {}, "no longer in the record book"),
    ],
)
def test_a_refused_game_leaves_nothing_behind(white, black, result, details, message):
    with pytest.raises(Refusal) as refusal:
        games.record_game(TEACHER, white, black, result, **details)
    assert message in say(refusal.value)
    assert [model.objects.count() for model in (GameRow, PlayerRow, EventRow, AuditEntry)] == [0, 0, 0, 0]


def test_namesakes_are_told_apart_by_number():
    games.record_game(TEACHER, "Mei", "Mei", "1-0", white_id="1", black_id="2")
    with pytest.raises(Refusal, match="which_player"):
        play("Mei-Bo 1-0")
    assert games.record_game(TEACHER, "Mei", "Bo", "1-0", white_id="2").game.white.number == "2"


def test_today_is_the_clubs_own(monkeypatch):
    monkeypatch.setattr("django.utils.timezone.now", lambda: datetime(2025, 3, 1, 20, tzinfo=UTC))
    club.edit_club(TEACHER, time_zone="Asia/Shanghai")
    assert games.record_game(TEACHER, "Ann", "Bo", "1-0").game.date == march(2)
    with pytest.raises(Refusal, match="value_wrong"):
        club.edit_club(TEACHER, time_zone="Middle/Earth")


def test_next_years_event_of_the_same_name_is_another():
    days = (march(1), march(2), date(2026, 3, 1))
    first, second, third = (games.record_game(TEACHER, "Ann", "Bo", "1-0", event="Open", date=d).game for d in days)
    assert first.event_id == second.event_id != third.event_id


def test_a_correction_is_foreseen_logged_and_undone():
    wrong, _ = play("Ann-Bo 1-0, Bo-Cy 1-0")
    play("Di-Ed 1-0")
    before = table()
    (effect,) = preview_correction(wrong, result="0-1").lists
    assert table() == before
    entry = games.correct_game(TEACHER, wrong, result="0-1", why="Slip misread")
    assert {each.player.name: round(each.after.rating, 1) for each in effect.players} == {
        name: table()[name] for name in ("Ann", "Bo", "Cy")
    }
    assert (entry.actor, entry.user, entry.why, entry.before) == ("Ms Teacher", 7, "Slip misread", {"result": "1-0"})
    assert (
        say(undoing.described(undoing.entries(game=wrong))[0][1]) == "Corrected a game in Club games to Ann – Bo, 0-1."
    )
    undoing.undo(TEACHER, entry.id)
    assert table() == before
    with pytest.raises(Refusal, match="undone_already"):
        undoing.undo(TEACHER, entry.id)


def test_an_undo_never_overwrites_a_later_correction():
    (game,) = play("Ann-Bo 1-0")
    first = games.correct_game(TEACHER, game, result="0-1")
    games.correct_game(TEACHER, game, result="1/2-1/2")
    with pytest.raises(Refusal, match="changed_since"):
        undoing.undo(TEACHER, first.id)


def test_a_void_game_counts_nowhere_until_it_is_restored():
    game, _ = play("Ann-Bo 1-0, Cy-Di 0-1")
    entry = games.void_game(TEACHER, game)
    assert (wall_chart(), table()["Ann"]) == ("Cy-Di 0-1", 1500)
    undoing.undo(TEACHER, entry.id)
    assert table()["Ann"] == 1510


def test_the_preview_names_the_certificates_that_would_change():
    lists.adopt_rulebook(TEACHER, None, load_rulebook("cga"))
    rounds = "".join(f"{n},Ann,Child {n},{'1-0' if n <= 3 else '0-1'},15k,15k\n" for n in range(1, 6))
    load("round,white,black,result,white_rank,black_rank\n" + rounds)
    effects = correction_effects(preview_correction(GameRow.objects.get(round=1).id, result="0-1").game)
    assert [f"{each.player} {each.before} to {each.after}" for each in effects] == [
        "Ann 10k to 13k",
        "Child 1 None to 15k",
    ]


def test_only_new_results_are_announced(moves):
    (game,) = play("Ann-Bo 1-0", day=5)
    assert moves == [{id_of("Ann"): 1510, id_of("Bo"): 1490}]
    undoing.undo(TEACHER, games.correct_game(TEACHER, game, result="0-1").id)
    for result in ("*", "1-0"):
        load(f"date,event,white,black,result\n2025-04-01,Cup,Ann,Bo,{result}\n")
    lists.adopt_rulebook(TEACHER, elo().id, elo_with(40))
    assert (len(moves), table()["Ann"]) == (1, 1537.7)


def test_a_late_result_announces_everybody_whom_it_moves(moves):
    play("Bo-Cy 1-0, Di-Ed 1-0", day=5)
    play("Ann-Bo 1-0", day=1)
    assert moves[2:] == [{id_of("Ann"): 1510, id_of("Bo"): 1500, id_of("Cy"): 1490}]


def test_a_paired_game_is_announced_when_it_gets_its_result(moves):
    first, _ = play("Ann-Bo *, Cy-Di *")
    assert moves == []
    games.correct_game(TEACHER, first, result="0-1")
    assert moves == [{id_of("Ann"): 1490, id_of("Bo"): 1510}]


def test_a_result_that_comes_during_an_update_is_announced_once_and_alone(moves, monkeypatch):
    (old,) = play("Ann-Bo 1-0")
    as_in_a_server(monkeypatch, long_replays=True)
    games.correct_game(TEACHER, old, result="0-1")
    play("Cy-Di 1-0", day=2)
    assert len(moves) == 1
    replay_worker.catch_up()
    repair()
    assert moves[1:] == [{id_of("Cy"): 1510, id_of("Di"): 1490}]


def test_a_server_shows_a_new_result_at_once_however_long_the_history(monkeypatch):
    play("Ann-Bo 1-0")
    as_in_a_server(monkeypatch, long_replays=True)
    for defer_replay, pair in ((False, "Cy-Di"), (True, "Ed-Flo")):
        with operation(TEACHER) as op:
            op.defer_replay = defer_replay
            play(f"{pair} 1-0", day=2)
    assert (table()["Cy"], table()["Ed"], replay_worker.is_updating(elo().id)) == (1510, 1510, False)


@pytest.mark.parametrize(("defer_replay", "shown"), [(False, 1490), (True, 1510)])
def test_a_server_does_a_short_replay_before_it_answers_unless_deferred(monkeypatch, defer_replay, shown):
    (game,) = play("Ann-Bo 1-0")
    as_in_a_server(monkeypatch)
    with operation(TEACHER) as op:
        op.defer_replay = defer_replay
        games.correct_game(TEACHER, game, result="0-1")
    assert (table()["Ann"], replay_worker.is_updating(elo().id)) == (shown, defer_replay)


def test_a_replay_of_elo_gives_each_kind_of_game_its_reason():
    load("", roster="name,rating,as_of\nAnn,1600,2025-03-02\nBo,1500,\nCy,1500,\n")
    play("Bo-Cy 1-0, Cy-Bo 1/2-1/2, Bo-Cy *, Ann-Bo 1-0")
    play("Ann-Bo 0-1, Bo-Cy 0-1", day=3)
    lists.adjust(TEACHER, elo().id, id_of("Bo"), why="Moved up", rating=1700, day=march(2))
    assert verify() == []
    live = ratings.stored_changes(elo(), id_of("Bo"))
    assert [change.reason.key.removeprefix("rating.") for change in live] == [
        *("elo", "elo", "unfinished", "elo", "adjusted", "elo", "elo")
    ]
    assert live[0].reason == elo_reason(1, 1500, 0.5, 20, 10)


def test_a_batch_is_all_or_nothing():
    with pytest.raises(Refusal), operation(TEACHER):
        play("Ann-Bo 1-0, Cy-Cy 1-0")
    with operation(TEACHER):
        play("Di-Ed 1-0, Di-Flo 1-0")
    assert (wall_chart(), verify()) == ("Di-Ed 1-0, Di-Flo 1-0", [])


def test_recording_takes_no_more_queries_as_history_grows():
    def queries():
        with CaptureQueriesContext(connection) as captured:
            play("Ann-Bo 1-0", day=20)
        return len(captured)

    play("Ann-Bo 1-0", day=20)
    early = queries()
    load("date,white,black,result\n" + "".join(f"2025-03-02,P{n},P{n + 1},1-0\n" for n in range(700)))
    assert queries() == early
    assert elo().cache.checkpoints.count() > 1


def test_an_event_keeps_its_setup_and_entries():
    ann, bo = (players.add_player(TEACHER, name).id for name in ("Ann", "Bo"))
    setup = Setup(System.MCMAHON, 5, ("MMS",), Scoring(bar=Rank.parse("2d")), apart=(Apart(frozenset({ann, bo})),))
    event = events.create_event(TEACHER, "Spring", setup=setup, start=march(1)).id
    events.enter(TEACHER, event, ann, rank="12k", section="Juniors", absent={2}, school="Hill")
    entry = events.edit_event(TEACHER, event, setup=Setup(System.SWISS))
    undoing.undo(TEACHER, entry.id)
    stored = event_record(event).events[event]
    assert stored.setup == setup
    assert stored.entries == {ann: Entry(rank=Rank.parse("12k"), club="Hill", section="Juniors", absent=frozenset({2}))}
    events.remove_entry(TEACHER, event, ann)
    play("Ann-Bo 1-0", event=event)
    with pytest.raises(Refusal, match="event_has_games"):
        events.delete_event(TEACHER, event)


def test_the_migrations_are_those_of_the_models():
    call_command("makemigrations", check=True, dry_run=True, verbosity=0)
