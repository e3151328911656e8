from concurrent.futures import ThreadPoolExecutor
from contextlib import closing as closed
from functools import partial

import pytest
from django.db import connection

from rankbook.club.book.merging import merge_players
from rankbook.club.book.models import GameRow
from rankbook.club.book.players import add_player
from rankbook.club.book.privacy import erase_player
from rankbook.club.config import database_url
from rankbook.club.events import attendance, closing, drafts, pairing_process, planning, rounds
from rankbook.club.events.entering import sign_up
from rankbook.club.events.models import ManagedEvent, PairingRow, SignUp
from rankbook.club.events.state import state_of
from rankbook.model.events import System
from rankbook.model.games import Result
from rankbook.model.players import NOBODY
from rankbook.model.reasons import Refusal
from rankbook.tournament.systems import dutch
from rankbook.wording import say
from tests.club.book import TEACHER, id_of, load
from tests.events.hall import Hall

pytestmark = pytest.mark.django_db
FOUR = "Ann 15k; Bo 15k; Cy 12k; Di 12k"


def refused(key):
    return pytest.raises(Refusal, check=lambda refusal: refusal.reason.key == key)


def seat_together(hall, index, white, black=None, **terms):
    two = id_of(white), id_of(black) if black else NOBODY
    return drafts.change_pairing(TEACHER, hall.id, hall.now.draft.version, index, *two, **terms)


def test_a_double_click_pairs_and_releases_once():
    hall = Hall(FOUR)
    drafts.make_draft(TEACHER, hall.id, 1)
    version = hall.now.draft.version
    drafts.make_draft(TEACHER, hall.id, 1)
    for _ in range(2):
        rounds.release(TEACHER, hall.id, 1, version)
    drafts.make_draft(TEACHER, hall.id, 1)
    assert (hall.now.released, hall.now.draft, GameRow.objects.count()) == (1, None, 2)
    assert all(say(seat.reason) for seat in hall.seats())


def test_a_draft_is_not_released_after_the_attendance_changed():
    hall = Hall(FOUR)
    hall.draft()
    attendance.set_present(TEACHER, hall.id, id_of("Bo"), 1, present=False)
    with refused("day.draft_stale"):
        hall.release()
    assert "Bo" not in " ".join(hall.chart(hall.draft()))


def test_a_change_by_hand_says_what_it_breaks_and_outlives_pairing_again():
    hall = Hall(f"{FOUR}; Ed 13k; Flo 13k")
    hall.play()
    met = [hall.now.tournament.name(player) for player in hall.seats()[0].players]
    hall.draft()
    broken = seat_together(hall, 0, *met, handicap=4, komi=0.5)
    assert "pairing.rematch" in [breach.reason.key for breach in broken if breach.serious]
    (kept,) = [seat for seat in hall.draft() if seat.by_hand]
    assert (kept.white, kept.black, kept.handicap) == (*map(id_of, met), 4)
    assert hall.chart([kept])[0] not in hall.chart(hall.draft(keep_changes=False))


@pytest.mark.parametrize("index", range(3))
def test_any_change_by_hand_leaves_everybody_one_seat(index):
    hall = Hall(f"{FOUR}; Ed 13k")
    is_bye = hall.draft()[index].is_bye
    for white, black in (("Ann", "Ed"), ("Ed", "Ann"), ("Cy", "Bo"), ("Di", "Cy")):
        seat_together(hall, index, white, None if is_bye else black)
        seats = drafts.draft_pairings(hall.now)
        assert sorted(player for seat in seats for player in seat.players) == sorted(hall.now.present)
        assert id_of(white) in seats[index].players


def test_unpairing_keeps_the_results_of_tables_that_stay():
    hall = Hall(f"{FOUR}; Ed 13k; Flo 13k")
    hall.play()
    rounds.unpair(TEACHER, hall.id, 1)
    assert hall.now.released == 0
    first, second, _ = drafts.draft_pairings(hall.now)
    drafts.change_pairing(TEACHER, hall.id, hall.now.draft.version, 0, first.white, second.black)
    hall.release()
    assert hall.results() == ["*", "*", "1-0"]


def test_only_the_latest_round_is_unpaired_and_a_second_click_takes_no_other():
    hall = Hall(FOUR)
    hall.play()
    hall.play()
    with refused("day.unpair_latest"):
        rounds.unpair(TEACHER, hall.id, 1)
    for _ in range(2):
        rounds.unpair(TEACHER, hall.id, 2)
    assert hall.now.released == 1


def test_a_latecomer_takes_the_bye_away():
    hall = Hall("Ann 15k; Bo 15k; Cy 15k")
    bye = hall.release()[-1].white
    hall.enter("Di 10k")
    rounds.add_table(TEACHER, hall.id, 1, bye, id_of("Di"))
    added = hall.seats()[-1]
    assert (added.table, added.white, added.black, added.handicap) == (2, id_of("Di"), bye, 4)
    assert hall.results() == ["*", "*"]


def test_two_results_for_a_table_are_a_dispute_that_stops_the_next_round():
    hall = Hall("Ann 15k; Bo 15k")
    (seat,) = hall.release()
    hall.report(seat, "1-0", device="one")
    hall.report(seat, "0-1", device="other", seen="1-0")
    assert (hall.results(), hall.now.disputes) == (["1-0"], {seat.game: [Result.BLACK_WINS]})
    with refused("day.disputes_open"):
        hall.draft()
    with refused("day.disputes_open"):
        closing.close(TEACHER, hall.id)
    hall.report(seat, "1-0", seen="1-0")
    assert (hall.results(), hall.now.disputes) == (["1-0"], {})
    hall.report(seat, "0-1", device="one", seen="1-0")
    assert hall.results() == ["1-0"]


def test_an_organiser_does_not_overwrite_a_result_that_they_have_not_seen():
    hall = Hall("Ann 15k; Bo 15k")
    (seat,) = hall.release()
    hall.report(seat, "1-0", device="phone")
    hall.report(seat, "0-1")
    assert (hall.results(), [*hall.now.disputes]) == (["1-0"], [seat.game])


def test_a_volunteer_corrects_their_own_tap_until_the_next_round():
    hall = Hall(FOUR)
    seat, other = hall.release()
    hall.report(seat, "1-0", device="phone", key="first")
    hall.report(seat, "0-1", device="phone", seen="1-0")
    hall.report(seat, "1-0", device="phone", key="first")
    hall.report(other, "1-0")
    assert (hall.results(), hall.now.disputes) == (["0-1", "1-0"], {})
    hall.release()
    hall.report(seat, "1-0", device="phone", seen="0-1")
    assert (GameRow.objects.get(id=seat.game).result, [*hall.now.disputes]) == ("0-1", [seat.game])


def test_a_result_reaches_no_other_event():
    ours, theirs = Hall(FOUR), Hall(FOUR, day=2)
    with refused("day.no_such_table"):
        ours.report(theirs.release()[0], "1-0")


def test_an_event_closes_over_an_open_game_only_when_told():
    hall = Hall(FOUR)
    played, left = hall.release()
    hall.report(played, "1-0")
    with refused("day.games_open"):
        closing.close(TEACHER, hall.id)
    closing.close(TEACHER, hall.id, unplayed=frozenset({left.game}))
    assert hall.results() == ["1-0", "-/-"]
    with refused("day.closed"):
        hall.report(left, "1-0", seen="-/-")
    closing.reopen(TEACHER, hall.id)
    hall.report(left, "1-0", seen="-/-")
    assert hall.results() == ["1-0", "1-0"]


@pytest.mark.parametrize("sport", ["go", "chess"])
def test_a_round_robin_of_five_takes_five_rounds(sport):
    hall = Hall("Ann; Bo; Cy; Di; Ed", System.ROUND_ROBIN, sport=sport, rounds=None)
    while hall.now.rounds_left:
        hall.play()
    assert (
        hall.now.released,
        len({frozenset(game.players) for game in hall.now.tournament.games if game.was_played}),
    ) == (5, 10)


def test_a_large_field_is_paired_in_another_process_to_the_same_effect(monkeypatch):
    hall = Hall(f"{FOUR}; Ed 13k", System.MCMAHON)
    here = hall.draft()
    monkeypatch.setattr(pairing_process, "LARGE_FIELD", 2)
    monkeypatch.setattr(pairing_process, "pair", None)
    assert hall.draft() == here
    hall.release()
    with refused("pairing.results_missing"):
        hall.draft()


def test_an_imported_event_goes_on_from_its_last_round():
    rows = "event,round,white,black,result\nOpen,1,Ann,Bo,1-0\nOpen,1,Cy,Di,1-0\n"
    (event,) = load(rows, sport="chess").events.values()
    planning.take_over(TEACHER, event)
    drafts.make_draft(TEACHER, event, 2)
    rounds.release(TEACHER, event, 2, state_of(event).draft.version)
    assert {id_of("Ann"), id_of("Cy")} in [set(game.players) for game in state_of(event).tournament.rounds[2]]


def test_a_merged_player_keeps_their_table_and_its_reason():
    hall = Hall(FOUR)
    reasons = [seat.reason for seat in hall.release()]
    merge_players(TEACHER, id_of("Ann"), add_player(TEACHER, "Anna").id)
    assert [seat.reason for seat in hall.seats()] == reasons
    assert "Anna" in " ".join(hall.chart(hall.seats()))


def test_erasure_leaves_no_name_in_reasons_announcements_or_sign_ups():
    hall = Hall("Zoë Quill 15k; Bo 10k; Cy 3k")
    hall.play()
    hall.draft()
    planning.edit_hall(TEACHER, hall.id, announcement="ZOË QUILL to the desk", signing_up=True)
    sign_up(hall.id, "zoë quill")

    def stored():
        return [str(list(model.objects.values())).lower() for model in (ManagedEvent, PairingRow, SignUp)]

    assert all("quill" in text for text in stored())
    erase_player(TEACHER, id_of("Zoë Quill"))
    assert not any("quill" in text for text in stored())
    assert all(say(seat.reason) for seat in hall.seats())


@pytest.mark.skipif(not database_url(), reason="Threads cannot share SQLite's test database, which is in memory.")
@pytest.mark.django_db(transaction=True)
def test_workers_that_race_release_once_and_lose_no_result():
    def race(*calls):
        def run(call):
            with closed(connection):
                call()

        with ThreadPoolExecutor(len(calls)) as workers:
            list(workers.map(run, calls))

    hall = Hall("Ann 15k; Bo 15k")
    race(*[partial(drafts.make_draft, TEACHER, hall.id, 1)] * 3)
    race(*[partial(rounds.release, TEACHER, hall.id, 1, hall.now.draft.version)] * 3)
    (seat,) = hall.seats()
    race(partial(hall.report, seat, "1-0", device="one"), partial(hall.report, seat, "0-1", device="other"))
    assert sorted([*hall.results(), *hall.now.disputes[seat.game]]) == ["0-1", "1-0"]


@pytest.mark.parametrize("system", [System.GROUPS, System.MCMAHON, System.DUTCH])
def test_schoolmates_never_meet_if_the_organiser_says_so(system):
    strong, weak, sport = ("1900", "1100", "chess") if system is System.DUTCH else ("2k", "14k", "go")
    players = f"Ann {strong}, Oak; Bo {strong}, Oak; Cy {weak}, Elm; Di {weak}, Elm"
    hall = Hall(players, system, sport=sport, rounds=2, schools_apart=True)
    for _ in range(2):
        assert "Ann-Bo" not in hall.chart(hall.draft())
        hall.play()
    rounds.unpair(TEACHER, hall.id, 2)
    assert "pairing.kept_apart" in [breach.reason.key for breach in seat_together(hall, 0, "Ann", "Bo")]


def test_a_dutch_draft_is_judged_without_pairing_it_again(monkeypatch):
    def departs():
        return any("FIDE" in say(it.reason) or "Dutch" in say(it.reason) for it in drafts.warnings(hall.now))

    paired, pair = [], dutch.pair_dutch
    monkeypatch.setattr(dutch, "pair_dutch", lambda *given: paired.append(1) or pair(*given))
    hall = Hall("Ann 1400; Bo 1300; Cy 1200; Di 1100", System.DUTCH, sport="chess", rounds=3)
    hall.draft()
    assert not departs()
    seat_together(hall, 0, "Ann", "Bo")
    assert departs() and len(paired) == 1
    hall.release()
    rounds.unpair(TEACHER, hall.id, 1)
    assert departs() and departs() and len(paired) == 2


def test_a_round_that_the_dutch_rules_cannot_pair_still_gets_a_draft():
    hall = Hall("Ann 1400; Bo 1300; Cy 1200; Di 1100", System.DUTCH, sport="chess")
    for _ in range(3):
        hall.play()
    assert len(hall.draft()) == 2 and "day.no_dutch_pairing" in str(hall.now.draft.notes)
    assert [breach.reason.key for breach in drafts.warnings(hall.now) if breach.serious] == ["pairing.rematch"] * 2
    hall.play()
    assert len(hall.draft()) == 2 and sum(row.score for row in hall.now.standings().rows) == 8
