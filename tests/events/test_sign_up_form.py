"""What a family is asked, and what becomes of the answers."""

import pytest
from django.test import Client

from rankbook.club.book.households import household_of
from rankbook.club.book.players import add_player, find_player
from rankbook.club.book.privacy import export_player
from rankbook.club.events import entering
from rankbook.club.events.models import SignUp
from rankbook.club.fees import accounts, payments
from rankbook.club.publishing.site import unlisted_players
from rankbook.model.events import System
from tests.club.book import TEACHER, id_of
from tests.events.hall import Hall
from tests.web.people import client_of

pytestmark = pytest.mark.django_db
ANSWERS = {
    "name": "Ed Elm",
    "rank": "12k",
    "born": "2016",
    "certificate": "14k",
    "egf_pin": "12345678",
    "guardian_name": "Pat Elm",
    "guardian_email": "pat@example.org",
    "may_be_named": "no",
}


def link(hall, *questions):
    given = {"signing_up": "1", "asking": "", "asks": questions}
    client_of("organiser").post(f"/events/{hall.id}/hall/", given)
    return f"/hall/sign-up/{hall.now.managed.sign_up_key}/"


def asked(url):
    return set(Client().get(url).context["form"].fields) - {"name", "school"}


def test_only_what_the_organiser_chose_is_asked_or_kept():
    url = link(Hall("Ann 9k"), "federation")
    assert asked(url) == {"rank", "egf_pin", "aga_id"}
    Client().post(url, ANSWERS)
    assert list(SignUp.objects.values_list("egf_pin", "born", "guardian_name")) == [("12345678", "", "")]


def test_a_section_by_age_asks_for_the_year_of_birth():
    hall = Hall("Ann 900", System.DUTCH, sport="chess", sections=["U10", "Open"])
    assert asked(link(hall, "federation", "certificate")) == {"rating", "fide_id", "born"}


@pytest.mark.parametrize(
    ("wrong", "field"),
    [({"born": "2999"}, "born"), ({"guardian_email": ""}, "guardian_phone"), ({"may_be_named": ""}, "may_be_named")],
)
def test_a_missing_or_impossible_answer_is_pointed_out(wrong, field):
    url = link(Hall("Ann 9k"), *entering.Question)
    assert list(Client().post(url, ANSWERS | wrong).context["form"].errors) == [field]


def test_the_answers_are_exported_while_they_wait_and_then_reach_the_book():
    hall, ed = Hall("Ann 9k"), add_player(TEACHER, "Ed Elm").id
    Client().post(link(hall, *entering.Question), ANSWERS)
    assert export_player(TEACHER, ed)["sign_ups"][0]["guardian_email"] == "pat@example.org"
    entering.approve(TEACHER, hall.id, [SignUp.objects.get().id])
    entered = hall.now.tournament.players[ed]
    assert (entered.born, entered.egf_pin) == ("2016", "12345678")
    assert list(household_of(find_player(ed)).guardians.values_list("name", "email")) == [
        ("Pat Elm", "pat@example.org")
    ]
    assert unlisted_players() == {ed} and not SignUp.objects.exists()


def test_the_form_gives_the_price_and_the_check_in_says_who_has_paid():
    hall = Hall("Ann 9k; Bo 9k")
    payments.set_entry_fee(TEACHER, hall.id, 500, "$")
    assert "$5" in Client().get(link(hall)).text
    payments.take_payment(TEACHER, [accounts.entry_fees(hall.id)[id_of("Ann")].id])
    page = client_of("owner").get(f"/events/{hall.id}/rounds/1/attendance/")
    assert [(person.name, fee.due) for person, _, _, fee in page.context["rows"]] == [("Ann", 0), ("Bo", 500)]
    assert "$5 paid" in page.text and "$5 due" in page.text
