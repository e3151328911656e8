from dataclasses import replace

import pytest
from django.test import Client
from django.urls import reverse

from rankbook.club.book.models import EventRow
from rankbook.club.events import attendance, drafts, rounds
from rankbook.club.events.planning import replan_event
from rankbook.model.events import KeizerRules, System
from rankbook.model.reasons import Refusal
from tests.club.book import TEACHER
from tests.events.hall import Hall
from tests.web.people import client_of

pytestmark = pytest.mark.django_db


def chess(count, system, rounds):
    names = "; ".join(f"{chr(65 + n) * 3} Player, {2000 - 10 * n}" for n in range(count))
    return Hall(names, system, sport="chess", rounds=rounds)


def change(hall, **changes):
    replan_event(TEACHER, hall.id, setup=replace(hall.now.tournament.setup, **changes))


def letters(hall, seats):
    return ["".join(hall.now.tournament.name(player)[0] for player in seat.players) for seat in seats]


def test_two_keizer_evenings_give_the_worked_scores_on_every_page():
    hall, teacher = chess(5, System.KEIZER, 30), client_of("organiser")
    ids = {hall.now.tournament.name(player)[0]: player for player in hall.now.tournament.entries}
    first = hall.release()
    assert letters(hall, first) == ["BA", "DC", "E"]
    hall.report(first[0], "1-0")
    hall.report(first[1], "1/2-1/2")
    attendance.check_in_all(TEACHER, hall.id, present=False)
    for letter in "ABCE":
        attendance.set_present(TEACHER, hall.id, ids[letter], 2, present=True)
    for seat in hall.release()[:2]:
        hall.report(seat, "1-0" if seat.white in (ids["A"], ids["C"]) else "0-1")
    scores = {row.player: row.score for row in hall.now.standings().rows}
    assert [scores[ids[letter]] for letter in "CBADE"] == [11.5, 11, 7, 6.05, 3]
    wall = Client().get(reverse("hall:wall", args=[hall.now.managed.hall_key]))
    assert b"6.05" in wall.content
    assert b"6.05" in teacher.get(reverse("events:show", args=[hall.id])).content
    assert teacher.get(reverse("events:chart", args=[hall.id])).getvalue().startswith(b"%PDF")
    for page in ("finish", "settings", "entries"):
        assert teacher.get(reverse(f"events:{page}", args=[hall.id])).status_code == 200


def test_a_keizer_draft_warns_only_of_a_rematch_that_comes_too_soon():
    hall = chess(2, System.KEIZER, 30)
    hall.play()
    hall.draft()
    assert [it.reason.key for it in drafts.warnings(hall.now)] == ["pairing.rematch"]
    change(hall, keizer=KeizerRules(rematch_after=0))
    hall.draft()
    assert drafts.warnings(hall.now) == []


def test_each_choice_shows_its_own_settings_and_a_keizer_season_has_no_last_day():
    teacher = client_of("organiser")
    forms = {key: teacher.get(reverse("events:start", args=[key])).context["form"] for key in ("keizer", "academy")}
    assert [("baku" in it.fields, "absent_credit" in it.fields) for it in forms.values()] == [
        (False, True),
        (True, False),
    ]
    typed = {field.name: field.value() for field in forms["keizer"] if field.value() not in (None, False)}
    teacher.post(
        reverse("events:start", args=["keizer"]), typed | {"name": "Mondays", "sport": "chess", "bye_credit": 67}
    )
    event = EventRow.objects.get(name="Mondays")
    assert (event.end, event.setup.keizer) == (None, KeizerRules(bye=0.67))


def test_baku_pairs_the_worked_round_and_is_fixed_once_it_has_counted():
    hall = chess(14, System.DUTCH, 9)
    change(hall, baku=True)
    assert letters(hall, hall.release()) == ["AE", "FB", "CG", "HD", "IL", "MJ", "KN"]
    stored = [(len(it.players), it.points, it.last_round) for it in hall.now.tournament.setup.acceleration]
    assert stored == [(8, 1, 3), (8, 0.5, 5)]
    with pytest.raises(Refusal) as refused:
        change(hall, baku=False)
    assert refused.value.reason.key == "day.acceleration_fixed"
    rounds.unpair(TEACHER, hall.id, 1)
    change(hall, baku=False)
    assert letters(hall, hall.draft())[0] == "AH"
