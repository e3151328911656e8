from datetime import date, timedelta

import pytest

from rankbook.club.book import events, games, undoing
from rankbook.club.book.club import the_club
from rankbook.club.book.models import EventRow, GameRow
from rankbook.club.events import rounds
from rankbook.club.events.round_days import round_days, set_round_days
from tests.club.book import TEACHER, load, march
from tests.events.hall import Hall
from tests.events.test_rounds import FOUR
from tests.web.people import client_of

pytestmark = pytest.mark.django_db
EIGHT = f"{FOUR}; Ed 13k; Flo 13k; Gus 14k; Hal 14k"


def held(start, end, played=1, players=FOUR):
    hall = Hall(players)
    events.edit_event(TEACHER, hall.id, start=start, end=end)
    for _ in range(played):
        hall.play()
    return hall


def days():
    """Of the games, by round."""
    return [day for _, day in sorted(set(GameRow.objects.filter(void=False).values_list("round", "date")))]


@pytest.mark.parametrize("years", [36, -1, -36])
def test_rounds_follow_an_event_whose_year_is_corrected(years):
    today = the_club().today()
    typed = today + timedelta(days=365 * years)
    hall = held(typed, typed, 2)
    events.edit_event(TEACHER, hall.id, start=today, end=today)
    hall.play()
    assert days() == [today] * 3
    assert EventRow.objects.values_list("first_day", "last_day").get() == (today, today)


def test_undoing_an_events_new_days_puts_every_round_back():
    hall = held(march(1), march(5), 3)
    edit = events.edit_event(TEACHER, hall.id, start=march(20), end=march(21))
    assert days() == [march(20), march(21), march(21)]
    undoing.undo(TEACHER, edit.id)
    assert days() == [march(1), march(2), march(3)]


def test_a_postponement_leaves_what_was_played():
    today = the_club().today()
    hall, later = held(today, today), today + timedelta(days=7)
    events.edit_event(TEACHER, hall.id, start=later, end=later)
    hall.release()
    assert days() == [today, later]


@pytest.mark.parametrize(("last", "expected"), [(2, [1, 1, 1, 2, 2]), (29, [1, 8, 15, 22, 29])])
def test_rounds_that_are_typed_in_afterwards_are_spread_over_the_events_days(last, expected):
    held(march(1), march(last), 5, EIGHT)
    assert days() == list(map(march, expected))


def test_the_page_moves_a_round_with_its_games_and_plans_another():
    hall, client = held(march(1), march(1)), client_of("organiser")
    games.correct_game(TEACHER, hall.seats()[0].game, date=march(9))
    url, asked = f"/events/{hall.id}/days/", {"round1": march(3), "round2": march(4)}
    assert client.post(url, asked).status_code == 200 and days() == [march(1), march(9)]  # over a year ago
    assert client.post(url, asked | {"sure": "on"}).status_code == 302
    hall.release()
    assert days() == [march(3), march(9), march(4)]


def test_results_that_are_set_aside_keep_their_rounds_day():
    hall, client = held(march(1), march(1)), client_of("organiser")
    rounds.unpair(TEACHER, hall.id, 1)
    assert "round1" in client.post(f"/events/{hall.id}/days/", {}).context["form"].errors
    set_round_days(TEACHER, hall.id, {1: march(2)})
    hall.release()
    assert (days(), hall.results()) == ([march(2)], ["1-0", "1-0"])


def test_an_imported_round_has_a_day_too_and_its_change_is_undone():
    load("event,round,white,black,result\nOpen,1,Ann,Bo,1-0\nOpen,2,Bo,Ann,1-0\n")
    event = EventRow.objects.get()
    change = set_round_days(TEACHER, event.id, {1: march(1), 2: march(2)})
    assert (round_days(event), EventRow.objects.get().last_day) == ({1: march(1), 2: march(2)}, march(2))
    undoing.undo(TEACHER, change.id)
    assert (days(), EventRow.objects.get().last_day) == ([date.min] * 2, None)
