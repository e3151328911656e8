"""Players who register themselves."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from rankbook.club.accounts import registering
from rankbook.club.accounts.models import Registration, User
from rankbook.club.accounts.people import add_user
from rankbook.club.book.models import AuditEntry, PlayerRow
from rankbook.club.book.players import add_player
from rankbook.club.book.privacy import erase_player
from rankbook.club.book.signals import chores_due
from rankbook.club.outbox.models import Message
from tests.club.book import TEACHER
from tests.said import says
from tests.web.people import PASSWORD, person
from tests.web.test_mail import path_in, received, smtp  # noqa: F401 (a fixture)

pytestmark = pytest.mark.django_db
ANN = {"name": "Ann Ash", "username": "Ann", "password": PASSWORD, "email": "ann@example.org"}
SETTINGS = "/people/registration/"


def link(owner, admission, **more):
    owner.post(SETTINGS, {"admission": admission, **more})
    return f"/account/register/{registering.access_policy().registration_key}/"


def sign_in(username="ann"):
    return Client().post("/account/sign-in/", {"username": username, "password": PASSWORD})


def decide(owner, **choice):
    return owner.post(f"{SETTINGS}{Registration.objects.get().pk}/", choice)


@pytest.fixture
def confirmation(smtp, owner):  # noqa: F811
    """Registers Ann, and gives the path in her mail."""

    def registered(**changes):
        Client().post(link(owner, "email"), ANN | changes)
        received(smtp)
        return path_in(smtp.got[-1])

    return registered


def test_the_link_works_only_while_the_owner_allows_it(owner):
    assert Client().get("/account/register/guess/").status_code == 400
    first = link(owner, "approval")
    assert first in owner.get(SETTINGS).text and Client().get(first).status_code == 200
    assert Client().post(link(owner, "closed"), ANN).status_code == 400
    assert link(owner, "approval") == first != link(owner, "approval", renew="")
    assert Client().post(first, ANN).status_code == 400 and not Registration.objects.exists()
    assert says(owner.post(SETTINGS, {"admission": "email"}).text, "accounts.needs_mail")


def test_a_stranger_is_nobody_until_an_owner_lets_them_in_as_a_player(owner, organiser):
    Client().post(link(owner, "approval"), ANN | {"role": "owner"})
    assert says(sign_in().text, "accounts.awaits_owner") and not PlayerRow.objects.exists()
    assert ["waits to be let in" in client.get("/").text for client in (owner, organiser)] == [True, False]
    decide(owner, who="new")
    user = User.objects.get(username="ann")
    assert (user.role, user.player.name, sign_in().url, Registration.objects.count()) == ("player", "Ann Ash", "/", 0)


def test_the_owner_is_offered_the_record_and_cannot_give_it_twice(owner):
    record = add_player(TEACHER, "Ash Ann", born="2014")
    for username, status in (("ann", 302), ("impostor", 200)):
        Client().post(link(owner, "approval"), ANN | {"username": username})
        page = owner.get(f"{SETTINGS}{Registration.objects.get().pk}/").text
        assert "2014" in page and " checked" not in page
        assert decide(owner, who=record.id).status_code == status
    assert decide(owner, who="new", other="Ash Ann").status_code == 200
    owner.post(f"{SETTINGS}turn-down/", {"applicant": Registration.objects.get().pk})
    assert ([user.username for user in record.accounts.all()], Registration.objects.count()) == (["ann"], 0)


def test_erasure_removes_a_waiting_registration_under_any_of_the_childs_names(owner):
    record = add_player(TEACHER, "Ann Ash", aliases=["Annie Ash"], native_name="林安")
    path = link(owner, "approval")
    for number, name in enumerate(("Ash Ann", "Annie Ash", "林安", "Ann Ash Elm")):
        Client().post(path, ANN | {"name": name, "username": f"ann{number}", "email": f"{number}@example.org"})
    assert Registration.objects.count() == 4
    erase_player(TEACHER, record.id)
    assert Registration.objects.get().name == "Ann Ash Elm"


def test_a_confirmed_address_and_the_password_let_a_newcomer_in_once(confirmation):
    path, phone = confirmation(), Client()
    assert "ann@example.org" in sign_in().text and path.split("/")[-2] not in str(list(Message.objects.values()))
    assert phone.get(path).status_code == phone.post(path, {"password": "another"}).status_code == 200
    assert not PlayerRow.objects.exists()
    assert phone.post(path, {"password": PASSWORD}).url == "/" and phone.get("/ladders/").status_code == 200
    assert Client().post(path, {"password": PASSWORD}).status_code == 400
    erase_player(TEACHER, PlayerRow.objects.get().id)
    assert "ann" not in str([*User.objects.values("name", "username", "email"), *AuditEntry.objects.values()]).lower()


@pytest.mark.parametrize(
    ("address", "had_account", "linked"),
    [
        ("Ann@example.org", False, True),
        ("", False, False),
        ("mum@example.org", False, False),
        ("ann@example.org", True, False),
    ],
)
def test_a_name_alone_never_gets_a_record(confirmation, address, had_account, linked):
    User.objects.filter(pk=person("owner").pk).update(email="olive@example.org")
    record = add_player(TEACHER, "Ann Ash", email=address)
    if had_account:
        add_user(name="Ann", username="banned", password=PASSWORD, role="player", player=record.id)
        record.accounts.update(is_active=False)
    Client().post(confirmation(), {"password": PASSWORD})
    assert (record.accounts.filter(is_active=True).exists(), PlayerRow.objects.count()) == (linked, 1)
    assert registering.waiting().exists() == Message.objects.filter(address="olive@example.org").exists() != linked


def test_a_mistyped_address_is_mended_by_its_registrant_alone(confirmation, owner):
    wrong = confirmation(email="ann@exmaple.org")
    assert says(
        Client().post(link(owner, "email"), ANN | {"password": "four other words"}).text, "accounts.username_taken"
    )
    assert [Client().get(path).status_code for path in (confirmation(), wrong)] == [200, 400]


def test_registering_is_throttled_and_what_is_never_finished_is_forgotten(smtp, owner, monkeypatch):  # noqa: F811
    url = link(owner, "email")
    for number in range(52):
        Client().post(url, ANN | {"username": f"ann{number}", "email": f"{max(number, 4)}@example.org"})
    assert (Registration.objects.filter(email="4@example.org").count(), Registration.objects.count()) == (3, 48)
    tomorrow = timezone.now() + timedelta(days=1)
    monkeypatch.setattr(timezone, "now", lambda: tomorrow)
    chores_due.send(None)
    assert (Registration.objects.count(), Message.objects.count()) == (0, 0)


def test_somebody_whose_access_was_taken_away_does_not_come_back_under_another_name(confirmation, owner):
    Client().post(confirmation(), {"password": PASSWORD})
    User.objects.filter(username="ann").update(is_active=False)
    Client().post(confirmation(name="Zed Quill", username="zed", email="ANN@example.org"), {"password": PASSWORD})
    assert (User.objects.filter(username="zed").exists(), registering.waiting().count()) == (False, 1)
    assert "no longer has access" in owner.get(f"{SETTINGS}{Registration.objects.get().pk}/").text


def test_registering_over_and_over_floods_nobodys_mailbox(smtp, owner):  # noqa: F811
    url = link(owner, "email")
    for number in range(7):
        Client().post(url, ANN, REMOTE_ADDR=f"192.0.2.{number}")
        received(smtp)
    assert len(smtp.got) == 5


def test_a_username_that_outgrows_its_column_when_it_is_folded_is_refused(owner):
    page = Client().post(link(owner, "approval"), ANN | {"username": "ß" * 100})
    assert list(page.context["form"].errors) == ["username"] and not Registration.objects.exists()
