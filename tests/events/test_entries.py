from dataclasses import replace

import pytest

from rankbook.club.book.players import add_player
from rankbook.club.events import attendance, closing, entering, entries, planning
from rankbook.club.events.pasted import read_pasted
from rankbook.model.events import System
from rankbook.model.games import Result
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Refusal
from rankbook.wording import say
from tests.club.book import TEACHER, id_of, new_list
from tests.events.hall import Hall, prospects

pytestmark = pytest.mark.django_db
FOUR = "Ann 15k; Bo 15k; Cy 12k; Di 12k"


def entry(hall, name):
    return hall.now.tournament.entries[id_of(name)]


def present(hall):
    return sorted(map(hall.now.tournament.name, hall.now.present))


def test_the_entry_rank_is_the_certificate_earned_last_time_and_can_only_be_raised():
    first = Hall("Ann 15k; Bo 15k")
    first.play(winner=id_of("Ann"))
    first.play(winner=id_of("Ann"))
    closing.close(TEACHER, first.id)
    add_player(TEACHER, "Cy", certificate="9k")
    second = Hall("Ann; Cy 20k", day=8)
    assert [str(entry(second, name).rank) for name in ("Ann", "Cy")] == ["13k", "9k"]
    assert "holds the 9k certificate" in say(second.notes[1])
    with pytest.raises(Refusal, match="rank_too_low"):
        entries.edit_entry(TEACHER, second.id, id_of("Ann"), rank=Rank.parse("14k"))
    second.release()
    entries.edit_entry(TEACHER, second.id, id_of("Ann"), rank=Rank.parse("11k"))
    assert str(second.now.tournament.games[0].rank(id_of("Ann"))) == "11k"


def test_whoever_has_not_checked_in_is_left_out_until_they_come():
    hall = Hall(FOUR)
    attendance.check_in_all(TEACHER, hall.id, present=False)
    for name in ("Ann", "Bo"):
        attendance.set_present(TEACHER, hall.id, id_of(name), 1, present=True)
    hall.play()
    attendance.set_present(TEACHER, hall.id, id_of("Cy"), 2, present=True)
    assert (present(hall), entry(hall, "Cy").absent) == (["Ann", "Bo", "Cy"], {1})


def test_an_absence_lasts_a_round_and_a_withdrawal_outlasts_added_rounds():
    hall = Hall(f"{FOUR}; Ed 9k; Flo 9k", System.SWISS, rounds=3)
    hall.play()
    attendance.set_present(TEACHER, hall.id, id_of("Ann"), 2, present=False)
    attendance.withdraw(TEACHER, hall.id, id_of("Bo"))
    attendance.plan_rounds(TEACHER, hall.id, id_of("Cy"), {2: Result.HALF_BYE})
    assert present(hall) == ["Di", "Ed", "Flo"]
    hall.play()
    planning.replan_event(TEACHER, hall.id, setup=replace(hall.now.tournament.setup, rounds=4))
    assert (present(hall), entry(hall, "Bo").absent) == (["Ann", "Cy", "Di", "Ed", "Flo"], {2, 3, 4})


def test_those_kept_apart_do_not_meet():
    hall = Hall("Ann 15k; Bo 15k; Cy 15k; Di 15k")
    for other in ("Bo", "Cy", "Di"):
        entries.keep_apart(TEACHER, hall.id, id_of("Ann"), [id_of(other)])
        assert f"Ann-{other}" not in hall.chart(hall.draft())


def test_a_sign_up_enters_nobody_until_it_is_approved():
    hall = Hall(FOUR)
    with pytest.raises(Refusal, match="sign_up_closed"):
        entering.sign_up(hall.id, "Ed")
    planning.edit_hall(TEACHER, hall.id, signing_up=True)
    for name in ("Ed", "ed", "Flo"):
        entering.sign_up(hall.id, name, rank="9k")
    ed, flo = hall.now.managed.sign_ups.all()
    assert len(present(hall)) == 4
    entering.approve(TEACHER, hall.id, [ed.id])
    entering.decline(TEACHER, hall.id, [flo.id])
    assert (present(hall)[4:], str(entry(hall, "Ed").rank), hall.now.managed.sign_ups.count()) == (["Ed"], "9k", 0)


def test_a_family_is_told_what_the_next_win_earns():
    hall = Hall("Ann 17k; Bo 17k")
    hall.play(winner=id_of("Ann"))
    told = [[say(reason) for reason in prospects(hall.now, id_of(name))] for name in ("Ann", "Bo")]
    assert told == [
        ["Has earned the 17k certificate so far.", "2 more wins earn the 14k certificate."],
        ["The next win earns the 17k certificate."],
    ]


def test_in_chess_a_family_is_told_what_a_win_does_to_the_rating():
    new_list("sca", sport="chess")
    hall = Hall("Ann 1200; Bo 1200", System.DUTCH, sport="chess", time_control="10+0")
    hall.release()
    assert "from 1200 to 1220" in say(*prospects(hall.now, id_of("Bo")))


def test_a_second_list_fills_in_missing_ranks_and_changes_no_other():
    hall = Hall("Ann; Bo 15k")
    entering.add_list(TEACHER, hall.id, read_pasted("Ann 18k\nBo 9k", "list"), ["list"])
    assert [str(entry(hall, name).rank) for name in ("Ann", "Bo")] == ["18k", "15k"]
