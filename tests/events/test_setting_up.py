"""An event's settings, its entries as they change, and its one home in the pages."""

import pytest
from django.test import Client

from rankbook.club.book.events import create_event, edit_event
from rankbook.club.events import attendance, closing, entries, planning
from rankbook.club.events.attendance import Whereabouts
from rankbook.club.events.models import ManagedEvent
from rankbook.club.events.state import state_of
from rankbook.model.events import HandicapRule, RuleSet, System
from rankbook.model.ranks import Rank
from tests.club.book import TEACHER, id_of
from tests.events.hall import Hall
from tests.web.people import client_of

pytestmark = pytest.mark.django_db
FOUR = "Ann 15k; Bo 15k; Cy 12k; Di 12k"


@pytest.fixture
def teacher():
    return client_of("organiser")


def send(client, url, **changes):
    form = client.get(url).context["form"]
    shown = {field.name: "" if field.value() is None or field.value() is False else field.value() for field in form}
    return client.post(url, shown | changes)


def test_a_mcmahon_takes_its_handicap_rules_and_clock(teacher):
    handicap = {"handicap": "1", "ceiling": 6, "none_above": "2k", "by_score": "1"}
    clock = {"minutes": 40, "overtime": "BYO_YOMI", "seconds": 20}
    send(teacher, "/events/new/mcmahon/", name="Open", bar="1d", rule_set="aga", **handicap, **clock)
    id = ManagedEvent.objects.get().pk
    event = state_of(id).tournament.event
    assert (event.setup.handicap, event.setup.rule_set) == (HandicapRule(6, 1, Rank.parse("2k"), True), RuleSet.AGA)
    assert (event.time_control, event.rating_class) == ("40 min, byo-yomi 20 s", "B")
    send(teacher, f"/events/{id}/settings/")
    assert state_of(id).tournament.event == event
    assert "moves" in send(teacher, f"/events/{id}/settings/", overtime="CANADIAN").context["form"].errors


@pytest.mark.parametrize(
    ("clock", "name"),
    [
        ("60 min, byo-yomi 20 s", "A"),
        ("60 min, byo-yomi 15 s", "B"),
        ("45+15", "A"),
        ("30+10", "B"),
        ("20+5", "C"),
        ("25 min, then 20 moves in 100 s", "C"),
        ("15+30", ""),
        ("25+0", ""),
    ],
)
def test_the_egf_class_follows_the_clock_unless_it_was_set(clock, name):
    hall = Hall(FOUR, System.MCMAHON, time_control="30+10")
    planning.replan_event(TEACHER, hall.id, time_control=clock)
    assert hall.now.tournament.event.rating_class == name
    edit_event(TEACHER, hall.id, rating_class="D")
    planning.replan_event(TEACHER, hall.id, time_control="50+20")
    assert hall.now.tournament.event.rating_class == "D"


def test_a_form_has_only_its_own_systems_settings(teacher):
    def fields(template):
        return teacher.get(f"/events/new/{template}/").context["form"].fields.keys()

    assert not fields("children") & {"bar", "handicap", "komi", "fide_rated", "bye", "club_gap"}
    assert not fields("academy") & {"bar", "handicap", "size", "overtime", "rule_set", "novice_size"}
    assert fields("mcmahon") - fields("swiss") == {"bar", "floor", "by_score", "absence"}


@pytest.mark.parametrize(
    ("system", "sport", "picked"),
    [(System.MCMAHON, "go", ["NBW", "SODOSM"]), (System.DUTCH, "chess", ["DE", "SB"]), (System.DUTCH, "chess", [])],
)
def test_tie_breaks_are_picked_from_a_list(teacher, system, sport, picked):
    hall = Hall(FOUR, system, sport=sport)
    url, given = f"/events/{hall.id}/settings/", {f"tiebreak{n + 1}": [*picked, *[""] * 4][n] for n in range(4)}
    for _ in range(2):
        assert send(teacher, url, **given).status_code == 302
        assert [it.code for it in hall.now.standings().tiebreaks] == picked
    assert list(send(teacher, url, tiebreak1="NONSENSE").context["form"].errors) == ["tiebreak1"]


def test_a_mcmahon_lists_its_players_by_strength_with_their_starting_scores(teacher):
    hall = Hall("Ann 25k; Bo 3d; Cy 5k; Di 1d", System.MCMAHON)
    send(teacher, f"/events/{hall.id}/settings/", bar="1d", floor="20k")
    rows = teacher.get(f"/events/{hall.id}/entries/").context["rows"]
    assert [(row["person"].name, row["start"]) for row in rows] == [("Bo", 30), ("Di", 30), ("Cy", 25), ("Ann", 10)]


@pytest.mark.parametrize(("reset", "key"), [(True, "entries.handicap_reset"), (False, "entries.handicap_kept")])
def test_a_new_rank_during_a_game_changes_its_handicap_or_says_that_it_did_not(reset, key):
    hall = Hall("Ann 15k; Bo 15k")
    (before,) = hall.release()
    (note,) = entries.edit_entry(TEACHER, hall.id, before.black, rank=Rank.parse("11k"), reset_handicap=reset)
    (after,) = hall.seats()
    assert note.key == key and note.figures["stones"] > 1
    expected = (before.black, note.figures["stones"]) if reset else (before.white, 0)
    assert (after.white, after.handicap) == expected
    assert str(hall.now.tournament.games[0].rank(before.black)) == "11k"


@pytest.mark.parametrize(
    ("answer", "paired", "asked_again"),
    [(Whereabouts.HERE, True, False), (Whereabouts.AWAY, False, True), (Whereabouts.LEFT, False, False)],
)
def test_a_forfeit_is_asked_about(teacher, answer, paired, asked_again):
    hall = Hall(FOUR)
    one, other = hall.release()
    hall.report(one, "+/-")
    hall.report(other, "1-0")
    url = f"/events/{hall.id}/rounds/2/attendance/"
    assert [person.id for person, _ in teacher.get(url).context["forfeits"]] == [one.black]
    assert not teacher.post(url, {"player": one.black, "forfeit": answer.value}, follow=True).context["forfeits"]
    assert (one.black in hall.now.present) == paired
    hall.play()
    assert (one.black in attendance.open_forfeits(hall.now)) == asked_again


def test_a_child_who_withdrew_stays_withdrawn_to_the_end(teacher):
    hall = Hall(f"{FOUR}; Ed 9k", rounds=3)
    hall.play()
    attendance.withdraw(TEACHER, hall.id, id_of("Ann"))
    for _ in range(2):
        hall.play()
        rows = teacher.get(f"/events/{hall.id}/entries/").context["rows"]
        assert [row["person"].name for row in rows if row["withdrawn"]] == ["Ann"]


def test_a_late_entry_leads_on_to_the_round_to_come(teacher):
    hall = Hall(FOUR)
    hall.play()
    hall.enter("Ed 9k")
    assert f"/events/{hall.id}/rounds/2/attendance/" in teacher.get(f"/events/{hall.id}/entries/").text


def test_a_disputed_result_is_being_checked():
    hall = Hall("Ann 15k; Bo 15k")
    (seat,) = hall.release()
    hall.report(seat, "1-0", device="one")
    hall.report(seat, "0-1", device="other")
    hall_url = f"/hall/{hall.now.managed.hall_key}/"
    for view in ("wall/?show=tables", f"{seat.white}/"):
        page = Client().get(hall_url + view).text
        assert "Being checked" in page and "1-0" not in page and "Won" not in page and "Has earned" not in page
    assert Client().get(hall_url + "wall/?show=standings").context["standings"].round == 0


def test_what_is_under_way_leads_the_one_list_and_home(teacher):
    over, running, imported = Hall(FOUR), Hall(FOUR, day=8), create_event(TEACHER, "Elsewhere")
    for hall in (over, running):
        hall.play()
    closing.close(TEACHER, over.id)
    for url in ("/", "/events/"):
        assert [(it.id, it.round) for it in teacher.get(url).context["under_way"]] == [(running.id, 1)]
    assert {row[0].id for row in teacher.get("/events/").context["rows"]} == {over.id, imported.id}


def test_old_bookmarks_lead_to_the_new_home(teacher):
    id = Hall(FOUR).id
    for old, new in (
        ("", ""),
        ("new/mcmahon/", "new/mcmahon/"),
        (f"{id}/", f"{id}/rounds/1/attendance/"),
        (f"{id}/players/{id_of('Ann')}/", f"{id}/entries/{id_of('Ann')}/"),
        (f"{id}/finish/?ages=10", f"{id}/finish/?ages=10"),
    ):
        reply = teacher.get(f"/day/{old}", follow=True)
        assert (reply.status_code, reply.redirect_chain[-1][0]) == (200, f"/events/{new}")


def test_an_unlikely_year_is_questioned_once(teacher):
    url, typed = "/events/new/children/", {"name": "Cup", "novice_size": 9, "start": "2062-03-01"}
    assert 'name="sure"' in send(teacher, url, **typed).text and not ManagedEvent.objects.exists()
    send(teacher, url, **typed, sure="on")
    url = f"/events/{ManagedEvent.objects.get().pk}/edit/"
    assert send(teacher, url, place="Hall").status_code == 302
    assert 'name="sure"' in send(teacher, url, start="1926-03-01").text


@pytest.mark.parametrize("role", ["organiser", "volunteer"])
def test_a_round_is_shown_in_the_events_frame(role):
    hall = Hall(FOUR)
    hall.release()
    page = client_of(role).get(f"/events/{hall.id}/rounds/", follow=True)
    assert page.redirect_chain[-1][0] == f"/events/{hall.id}/rounds/1/" and f'href="/events/{hall.id}/"' in page.text
