from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from rankbook.club.book import games, lists, ratings
from rankbook.club.book.cache import verifying
from rankbook.club.book.club import edit_club
from rankbook.club.book.merging import merge_players
from rankbook.club.book.models import GameRow, RatingList
from rankbook.club.book.players import add_player
from rankbook.club.book.privacy import erase_player, export_player
from rankbook.club.book.signals import chores_due
from rankbook.club.book.undoing import undo
from rankbook.club.ladders import challenges, managing, reading, signals
from rankbook.club.ladders.models import ChallengeRow, LadderCache, LadderRow, MemberRow, MoveRow, Outcome
from rankbook.club.ladders.reading import ladder_page, up_to_date
from rankbook.club.ladders.turns import Denied
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Refusal
from rankbook.rulebooks import load_rulebook
from rankbook.wording import say
from tests.club.book import TEACHER, elo, id_of, new_list, play
from tests.ladders.club import ANYBODY, beats, challenge, new_ladder, order
from tests.said import Said, says

pytestmark = pytest.mark.usefixtures("clock")


def denial(action, *arguments):
    with pytest.raises(Denied) as caught:
        action(*arguments)
    return caught.value


@pytest.fixture
def heard():
    """The ladders' signals, by name."""
    sent, names = [], {signal: name for name, signal in vars(signals).items() if hasattr(signal, "connect")}
    del names[signals.Signal]

    def receive(signal, **_):
        sent.append(names[signal])

    for signal in names:
        signal.connect(receive)
    yield sent
    for signal in names:
        signal.disconnect(receive)


def test_a_result_counts_once_the_opponent_confirms_it(heard):
    ladder = new_ladder("Ann Bo Cy Di")
    game = challenge(ladder, "Di", "Bo")
    challenges.report(TEACHER, game.id, id_of("Di"), id_of("Di"))
    challenges.report(TEACHER, game.id, id_of("Di"), id_of("Di"))
    assert (order(ladder), GameRow.objects.count()) == ("Ann Bo Cy Di", 0)
    assert denial(challenges.report, TEACHER, game.id, id_of("Cy"), id_of("Di")).code == "not-their-game"
    played = challenges.report(TEACHER, game.id, id_of("Bo"), id_of("Di")).game
    assert (order(ladder), played.white.name, played.result, played.kind) == ("Ann Di Bo Cy", "Di", "1-0", "ladder")
    assert denial(challenges.report, TEACHER, game.id, id_of("Bo"), id_of("Di")).code == "no-challenge"
    assert heard == ["challenge_issued", "result_reported", "challenge_ended"]


def test_a_dispute_waits_for_the_organiser_past_the_deadline(clock):
    ladder = new_ladder("Ann Bo Cy")
    game = challenge(ladder, "Cy", "Ann")
    challenges.report(TEACHER, game.id, id_of("Cy"), id_of("Cy"))
    assert challenges.report(TEACHER, game.id, id_of("Ann"), None).disputed
    clock.wait(days=30)
    assert order(up_to_date(ladder)) == "Ann Bo Cy"
    challenges.settle(TEACHER, game.id, Outcome.DRAW)
    assert order(ladder) == "Ann Cy Bo"


def test_the_defender_forfeits_at_the_deadline_though_nobody_looks(clock, heard):
    ladder = new_ladder("Ann Bo Cy", results__win="swap")
    game = challenge(ladder, "Cy", "Ann")
    clock.wait(days=14, seconds=-1)
    chores_due.send(None)
    assert order(ladder) == "Ann Bo Cy"
    clock.wait(hours=5)
    chores_due.send(None)
    ended = ChallengeRow.objects.get()
    assert (order(ladder), ended.outcome, ended.ended, ended.game) == ("Cy Bo Ann", "forfeit", game.deadline, None)
    assert heard[-1] == "challenge_ended"


def test_the_absent_are_warned_once_and_then_removed(clock, heard):
    ladder = new_ladder("Ann Bo Cy Di", "ogs-ladder", **ANYBODY)
    game = challenge(ladder, "Di", "Ann")
    managing.set_holiday(TEACHER, id_of("Bo"), True)
    clock.wait(days=11)
    managing.note_online([id_of("Di")])
    for _ in range(3):
        clock.wait(days=1)
        chores_due.send(None)
    assert heard.count("absence_warned") == 2
    assert denial(challenge, ladder, "Cy", "Di").code == "not-above"  # which shows that Cy is online
    clock.wait(days=1)
    chores_due.send(None)
    assert (order(ladder), heard.count("player_removed")) == ("Bo Cy Di", 1)
    game.refresh_from_db()
    assert game.standard and game.gamepoints


def test_joining_goes_by_a_glicko_list_of_every_board():
    ladder, ranks = new_ladder(preset="ogs-ladder", game__size=13), new_list("igs", size=19)
    play("Ann-Bo 1-0", size=9)
    assert denial(managing.join, TEACHER, ladder.id, id_of("Ann")).code == "too-few-games"
    play("Ann-Bo 0-1", size=19)
    assert [managing.join(TEACHER, ladder.id, id_of(name)) for name in ("Ann", "Bo")] == [1, 2]
    game = beats(ladder, "Bo", "Ann")
    assert (game.game.size, game.gamepoints) == (13, False)
    assert [ratings.listings(each)[id_of("Bo")].games for each in (ladder.rating_list, elo())] == [
        3,
        3,
    ]
    assert ratings.player_rating(ranks, id_of("Bo")).total_changes == 1
    with pytest.raises(Refusal, match="list_in_use"):
        lists.delete_list(TEACHER, ladder.rating_list_id)


def test_a_challenge_stays_admitted_when_the_ratings_that_it_consulted_are_corrected():
    ladder = new_ladder(
        "Ann Bo Cy Di", "ogs-ladder", reach__places=1, reach__percent=0, reach__rating_offset=0, **ANYBODY
    )
    (first,) = play("Ann-Di 1-0")
    assert denial(challenge, ladder, "Di", "Ann").code == "out-of-reach"
    games.correct_game(TEACHER, first, result="0-1")
    beats(ladder, "Di", "Ann")
    games.correct_game(TEACHER, first, result="1-0")
    verifying.repair()
    assert order(up_to_date(ladder)) == "Di Ann Bo Cy"


def test_correcting_a_ladder_game_corrects_the_ladder():
    ladder = new_ladder("Ann Bo Cy Di")
    first = beats(ladder, "Cy", "Ann")
    beats(ladder, "Di", "Bo")
    assert order(ladder) == "Cy Ann Di Bo"
    correction = games.correct_game(TEACHER, first.game_id, result="0-1")
    assert order(ladder) == "Ann Di Bo Cy"
    undo(TEACHER, correction.id)
    assert order(ladder) == "Cy Ann Di Bo"
    games.void_game(TEACHER, first.game_id)
    assert order(ladder) == "Ann Di Bo Cy"


def test_everybody_is_told_why_not_and_from_when_on_the_clubs_clock(clock):
    edit_club(TEACHER, time_zone="Asia/Tokyo")
    ladder = new_ladder("Ann Bo Cy Di Ed Flo Gus")
    clock.wait(seconds=20)
    challenges.settle(TEACHER, challenge(ladder, "Flo", "Ed").id, Outcome.WIN, id_of("Ed"))
    challenge(ladder, "Gus", "Di")
    managing.set_holiday(TEACHER, id_of("Cy"), True)
    denials = [rung.denied for rung in ladder_page(ladder, id_of("Flo")).rungs]
    codes = ["out-of-reach", None, "on-holiday", "incoming-full", "too-soon", "not-above", "not-above"]
    assert [each and each.code for each in denials] == codes
    assert denials[4].until == clock.now + timedelta(days=6)
    assert says(denials[4], "ladder.too_soon", time="2025-04-07 18:01")


def test_a_subscriber_has_no_limit_and_nigiri_gives_both_colours():
    ladder = new_ladder(" ".join(f"P{n}" for n in range(40)), "ogs-ladder", reach__percent=100, **ANYBODY)
    issued = [challenge(ladder, "P39", f"P{n}") for n in range(3)]
    assert denial(challenge, ladder, "P39", "P3").code == "outgoing-full"
    managing.mark_subscriber(TEACHER, id_of("P39"), True)
    issued += [challenge(ladder, "P39", f"P{n}") for n in range(3, 39)]
    assert {game.challenger_is_white for game in issued} == {True, False}


def test_a_standard_games_result_is_not_taken_for_the_pairs_new_challenge():
    ladder = new_ladder("Ann Bo")
    old = challenge(ladder, "Bo", "Ann")
    managing.withdraw(TEACHER, ladder.id, id_of("Bo"))
    managing.join(TEACHER, ladder.id, id_of("Bo"))
    new = challenge(ladder, "Bo", "Ann")
    assert challenges.settle(TEACHER, old.id, Outcome.WIN, id_of("Bo")).game.kind == ""
    assert order(ladder) == "Ann Bo"
    challenges.settle(TEACHER, new.id, Outcome.WIN, id_of("Bo"))
    assert order(ladder) == "Bo Ann"


def test_new_rules_apply_from_now_on(clock):
    ladder = new_ladder("Ann Bo Cy Di")
    beats(ladder, "Cy", "Ann")
    clock.wait(days=40)
    values = {"results.win": "swap", "leaving.absent_days": 10}
    managing.edit_ladder(TEACHER, ladder.id, "Club", managing.with_values(load_rulebook("club-ladder"), values))
    ladder.refresh_from_db()
    beats(ladder, "Di", "Cy")
    assert order(ladder) == "Di Ann Bo Cy"


def test_a_players_positions_include_being_passed():
    ladder = new_ladder("Ann Bo Cy Di Ed")
    beats(ladder, "Ed", "Bo")
    managing.withdraw(TEACHER, ladder.id, id_of("Ann"))
    beats(ladder, "Cy", "Ed")
    managing.remove(TEACHER, ladder.id, id_of("Cy"))
    managing.join(TEACHER, ladder.id, id_of("Cy"))
    assert [position for _, position in reading.positions_of(ladder, id_of("Cy"))] == [3, 4, 3, 1, None, 4]


def test_a_merged_duplicate_hands_over_its_place_until_the_merge_is_undone():
    ladder = new_ladder("Ann Bo Cy")
    with pytest.raises(Refusal, match="merge_both"):
        merge_players(TEACHER, id_of("Bo"), id_of("Ann"))
    merge = merge_players(TEACHER, id_of("Bo"), add_player(TEACHER, "Robert", subscriber=True).id)
    assert denial(managing.join, TEACHER, ladder.id, id_of("Robert")).code == "already-on-ladder"
    beats(ladder, "Robert", "Ann")
    assert order(ladder) == "Robert Ann Cy"
    undo(TEACHER, merge.id)
    assert order(ladder) == "Bo Ann Cy"


def test_an_erased_player_leaves_and_is_named_nowhere():
    ladder = new_ladder("Ann Bo Cy")
    beats(ladder, "Bo", "Ann")
    challenge(ladder, "Cy", "Bo")
    assert [line["action"] for line in export_player(TEACHER, id_of("Bo"))["ladders"]][:3] == [
        "join",
        "challenge",
        "win",
    ]
    erase_player(TEACHER, id_of("Bo"))
    told = [say(each.reason) for each in reading.happenings(reading.notable_facts(ladder))]
    assert order(ladder) == "Ann Cy" and not ladder.challenges.filter(ended=None)
    assert "Bo" not in str([told, reading.log_of(ladder)])


@pytest.mark.parametrize(
    ("model", "damage", "words"),
    [
        (LadderCache, {"order": b"short"}, Said("ladders.verify_positions")),
        (MemberRow, {"on_holiday": True}, Said("ladders.verify_members", names=("Ann", "Bo"))),
        (MoveRow, {"after": 7}, Said("ladders.verify_moves")),
    ],
)
def test_verify_finds_a_wrong_cache_and_repair_mends_it(model, damage, words):
    new_ladder("Ann Bo")
    model.objects.update(**damage)
    (problem,) = verifying.verify()
    assert says(problem, words)
    verifying.repair()
    assert verifying.verify() == []


def test_an_action_takes_the_same_queries_however_long_the_log(clock):
    ladder = new_ladder("Ann Bo")

    def climb():
        clock.wait(days=7)
        with CaptureQueriesContext(connection) as captured:
            beats(ladder, *reversed(order(ladder).split()))
        return [query["sql"] for query in captured]

    early, *_, late = [climb() for _ in range(12)][1:]
    assert len(early) == len(late)
    assert not any(sql.startswith("SELECT") and '"ladders_fact"' in sql for sql in late)


def test_on_a_new_server_two_newcomers_can_establish_each_other():
    for _ in range(2):
        managing.set_up_server(TEACHER, "Ranks")
    assert [(row.slug, row.settings.game.size) for row in LadderRow.objects.all()] == [
        ("19x19", 19), ("13x13", 13), ("9x9", 9),
    ]  # fmt: skip
    assert list(RatingList.objects.exclude(slug="elo").values_list("slug", flat=True)) == ["igs", "glicko2"]
    ranks, ann = RatingList.objects.get(slug="igs"), add_player(TEACHER, "Ann", rank=Rank.parse("5k")).id
    add_player(TEACHER, "Bo", rank=Rank.parse("5k"))
    play(", ".join(["Ann-Bo 1-0, Ann-Bo 0-1"] * 9))
    assert ratings.listings(ranks)[ann].provisional
    play("Ann-Bo 1-0, Ann-Bo 0-1")
    assert not ratings.listings(ranks)[ann].provisional
