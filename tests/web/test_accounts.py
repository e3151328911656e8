import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from rankbook.club.accounts import links
from rankbook.club.accounts.models import Attempt, Link, Token, User
from rankbook.club.accounts.tokens import find_token
from rankbook.model.reasons import Refusal
from tests.said import says
from tests.web.people import PASSWORD, client_of, person
from tests.web.queries import queries

pytestmark = pytest.mark.django_db
VERA = {"name": "Vera Volunteer", "username": "Vera", "password": PASSWORD}


def sign_in(username, password=PASSWORD, address="127.0.0.1", onward=""):
    form = {"username": username, "password": password}
    return Client().post(f"/account/sign-in/?next={onward}", form, REMOTE_ADDR=address)


def secret_in(reply):
    reply = reply.client.get(reply.url) if reply.status_code == 302 else reply
    return re.search(r'id="secret" readonly value="([^"]+)"', reply.text)[1]


def invitation(owner, role="volunteer", name="Vera Volunteer"):
    return secret_in(owner.post("/people/invite/", {"name": name, "role": role}))


def test_a_username_is_recognised_as_a_phone_types_it():
    person("owner", "olive")
    assert sign_in(" Olive ").url == "/"


def test_a_wrong_password_keeps_the_username_and_does_not_say_which_was_wrong():
    person("owner", "olive")
    for username in ("olive", "nobody"):
        text = sign_in(username, "wrong").text
        assert says(text, "accounts.wrong_password") and f'value="{username}"' in text


@pytest.mark.parametrize(("onward", "lands"), [("/people/", "/people/"), ("//example.org", "/"), ("users:index", "/")])
def test_signing_in_leads_only_to_our_own_pages(onward, lands):
    person("owner")
    assert sign_in("owner", onward=onward).url == lands


def test_five_wrong_passwords_stop_that_device_for_a_quarter_of_an_hour_and_no_other():
    person("owner")
    for _ in range(5):
        assert says(sign_in("owner", "wrong").text, "accounts.wrong_password")
    assert says(sign_in("OWNER").text, "accounts.throttled", count=15)
    assert sign_in("owner", address="127.0.0.2").status_code == 302
    Attempt.objects.update(time=timezone.now() - timedelta(minutes=15))
    assert sign_in("owner").status_code == 302


def test_guessing_from_many_addresses_or_at_many_names_is_stopped_too():
    person("owner")
    for number in range(50):
        sign_in("owner", "wrong", f"127.0.1.{number}")
        sign_in(f"name {number}", "wrong", "127.0.0.9")
    assert "Too many" in sign_in("owner", address="127.0.0.3").text
    assert "Too many" in sign_in(person("organiser").username, address="127.0.0.9").text


def test_an_invitation_admits_one_person_with_its_role_and_is_stored_only_as_a_hash(owner):
    url = invitation(owner)
    assert url.split("/")[-2] not in str(list(Link.objects.values()))
    guest = Client()
    assert guest.post(url, VERA | {"role": "owner"}).url == "/"
    assert (User.objects.get(username="vera").role, guest.get("/").status_code) == ("volunteer", 200)
    assert "used already" in Client().post(url, VERA | {"username": "second"}).text


@pytest.mark.parametrize(
    ("typed", "said"), [({"username": "OWNER"}, "already signs in"), ({"password": "password"}, "too common")]
)
def test_a_refused_form_keeps_what_was_typed_and_the_invitation(owner, typed, said):
    url = invitation(owner)
    text = Client().post(url, VERA | {"name": "Vera V."} | typed).text
    assert said in text and 'value="Vera V."' in text
    assert Client().post(url, VERA).status_code == 302


def test_an_expired_or_withdrawn_invitation_is_dead(owner):
    withdrawn, expired = invitation(owner), invitation(owner, name="Val")
    owner.post(f"/people/invitations/{Link.objects.earliest('pk').pk}/withdraw/")
    assert [Client().get(url).status_code for url in (withdrawn, expired)] == [400, 200]
    Link.objects.update(expires=timezone.now())
    assert Client().get(expired).status_code == 400


def test_a_link_serves_only_its_own_purpose(owner):
    assert Client().get(invitation(owner).replace("/join/", "/reset/")).status_code == 400


def test_of_two_who_opened_one_link_only_the_first_joins():
    link = links.find_link(Link.Purpose.FIRST_RUN, links.first_run_link())
    links.join(link, **VERA)
    with pytest.raises(Refusal):
        links.join(link, **VERA | {"username": "second"})
    assert (User.objects.count(), links.first_run_link()) == (1, None)


def test_a_reset_link_sets_the_password_and_signs_other_devices_out(owner, organiser):
    url = secret_in(owner.post(f"/people/{person('organiser').pk}/reset/"))
    assert organiser.get("/").status_code == 200
    Client().post(url, {"password": "four quite new words"})
    assert organiser.get("/").status_code == 302
    assert [sign_in("organiser", tried).status_code for tried in (PASSWORD, "four quite new words")] == [200, 302]
    assert Client().get(url).status_code == 400


def test_changing_ones_password_takes_the_old_one(owner):
    assert says(
        owner.post("/account/", {"current": "wrong", "password": "four quite new words"}).text,
        "accounts.wrong_password",
    )
    owner.post("/account/", {"current": PASSWORD, "password": "four quite new words"})
    assert (owner.get("/").status_code, sign_in("owner", "four quite new words").status_code) == (200, 302)


@pytest.mark.parametrize("change", [{"role": "organiser", "active": "on"}, {"role": "owner"}])
def test_the_only_owner_cannot_step_down(owner, change):
    assert "only owner" in owner.post(f"/people/{person('owner').pk}/", change).text
    assert owner.get("/people/").status_code == 200


def test_the_invitations_of_a_former_owner_stop_working(owner):
    url = invitation(client_of("owner", "second"), role="owner")
    owner.post(f"/people/{person('owner', 'second').pk}/", {"role": "organiser", "active": "on"})
    assert Client().get(url).status_code == 400


def test_a_link_for_a_phone_has_the_address_on_the_network(owner, settings):
    settings.NETWORK_URL = "http://laptop.test:8361"
    reply = owner.post("/people/invite/", {"name": "Vera", "role": "player"}, headers={"Host": "127.0.0.1:8361"})
    reply = owner.get(reply.url)
    assert secret_in(reply).startswith("http://laptop.test:8361/account/join/") and 'class="qr"' in reply.text


def test_a_token_is_shown_once_and_can_be_revoked(owner):
    secret = secret_in(owner.post("/tokens/new/", {"name": "Website", "scopes": ["read"]}))
    assert find_token(secret).rights == {"read"}
    assert secret not in owner.get("/tokens/").text + str(list(Token.objects.values()))
    owner.post(f"/tokens/{Token.objects.get().pk}/revoke/")
    assert find_token(secret) is None


def test_queries_do_not_grow_with_people_invitations_or_tokens(owner):
    def grow(names):
        for name in names:
            person("player", name)
            invitation(owner, name=name)
            owner.post("/tokens/new/", {"name": name, "scopes": ["read"]})
        return [queries(owner, url) for url in ("/people/", "/tokens/")]

    assert grow("a") == grow("bcdef")
