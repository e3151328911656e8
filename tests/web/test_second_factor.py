"""The second factor, one's devices, and what ends with somebody's access."""

import re
from datetime import UTC, date, datetime, timedelta

import pyotp
import pytest
from django.contrib.sessions.models import Session
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from rankbook.club.accounts import links
from rankbook.club.accounts.models import Alert, Device, Link, Token, User
from rankbook.club.accounts.tokens import create_token, find_token
from rankbook.club.book.club import edit_club
from rankbook.club.book.models import AuditEntry
from rankbook.club.outbox.models import Message, Topic, Webhook
from rankbook.club.outbox.webhooks import add_webhook, edit_webhook
from rankbook.model.reasons import Refusal
from tests.club.book import TEACHER
from tests.ladders.club import Clock
from tests.said import says
from tests.web.people import PASSWORD, client_of, person

pytestmark = pytest.mark.usefixtures("clock")
CODE = "/account/sign-in/code/"
IPHONE = (
    "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) "
    "Version/17.5 Mobile/15E148 Safari/604.1"
)


@pytest.fixture
def clock(db, monkeypatch):
    clock = Clock()
    monkeypatch.setattr(timezone, "now", lambda: clock.now)
    return clock


def shown_secret(page):
    return re.search(r'id="secret" readonly value="([^"]+)', page.text)[1]


def set_up(client, clock):
    """The person's app, and their recovery codes."""
    app = pyotp.TOTP(shown_secret(client.get("/account/second-factor/new/")))
    page = client.post("/account/second-factor/new/", {"code": app.at(clock.now), "password": PASSWORD}, follow=True)
    clock.wait(minutes=1)
    return app, re.findall(r"<code>([\w-]{19})</code>", page.text)


def after_password(username="owner", **headers):
    client = Client(headers=headers)
    client.post("/account/sign-in/?next=/ladders/", {"username": username, "password": PASSWORD})
    return client


def is_in(client):
    return client.get("/ladders/").status_code == 200


def test_the_password_alone_no_longer_signs_in_and_no_code_works_twice(owner, clock):
    other = client_of("owner")
    app, _ = set_up(owner, clock)
    first, second = after_password(), after_password()
    assert [is_in(each) for each in (owner, other, first)] == [True, False, False]
    assert first.post(CODE, {"code": app.at(clock.now - timedelta(minutes=5))}).status_code == 200
    assert first.post(CODE, {"code": app.at(clock.now)}).url == "/ladders/"
    assert says(second.post(CODE, {"code": app.at(clock.now)}).text, "accounts.used_code")
    assert (is_in(first), is_in(second)) == (True, False)


@pytest.mark.parametrize("wrong", [{"code": "12345６"}, {"password": "wrong"}])
def test_it_is_switched_on_only_by_the_apps_code_and_the_password(owner, clock, wrong):
    app = pyotp.TOTP(shown_secret(owner.get("/account/second-factor/new/")))
    page = owner.post("/account/second-factor/new/", {"code": app.at(clock.now), "password": PASSWORD} | wrong)
    assert (shown_secret(page), person("owner").totp_secret) == (app.secret, "")


def test_a_recovery_code_works_once_and_is_shown_once(owner, clock):
    _, codes = set_up(owner, clock)
    assert owner.get("/account/second-factor/codes/").url == "/account/"
    assert len(codes) == 10 and codes[0] not in str(
        [*User.objects.values(), *map(Session.get_decoded, Session.objects.all())]
    )
    assert "9 recovery codes left" in after_password().post(CODE, {"code": codes[0].upper()}, follow=True).text
    assert after_password().post(CODE, {"code": codes[0]}).status_code == 200


def test_guessing_codes_is_stopped_whatever_the_address_and_the_password(owner, clock):
    app, _ = set_up(owner, clock)
    for number in range(5):
        after_password().post(CODE, {"code": "000000"}, REMOTE_ADDR=f"192.0.2.{number}")
    assert says(after_password().post(CODE, {"code": app.at(clock.now)}).text, "accounts.codes_throttled")
    clock.wait(minutes=16)
    assert after_password().post(CODE, {"code": app.at(clock.now)}).status_code == 302


def test_the_wait_for_a_code_ends_with_time_or_a_new_password_and_a_reset_link_does_not_skip_it(owner, clock):
    app, _ = set_up(owner, clock)
    late = after_password()
    clock.wait(minutes=11)
    stale, resetting = after_password(), Client()
    link = links.mailed_reset_link(person("owner"))
    assert resetting.post(f"/account/reset/{link}/", {"password": "four other words"}).url == CODE
    assert not is_in(resetting)
    answers = [each.post(CODE, {"code": app.at(clock.now)}).url for each in (late, stale, resetting)]
    assert answers == ["/account/sign-in/", "/account/sign-in/", "/"]


def test_an_owner_requires_it_of_staff_who_then_get_no_other_page(owner, organiser, clock):
    assert says(
        owner.post("/people/second-factor/", {"required": "yes"}, follow=True).text, "accounts.own_factor_first"
    )
    set_up(owner, clock)
    owner.post("/people/second-factor/", {"required": "yes"})
    assert {organiser.get("/").url, organiser.post("/ladders/new/").url} == {"/account/second-factor/new/"}
    assert is_in(client_of("volunteer"))
    _, codes = set_up(organiser, clock)
    off = {"wish": "off", "password": PASSWORD, "code": codes[0]}
    assert says(organiser.post("/account/second-factor/", off).text, "accounts.factor_stays") and is_in(organiser)
    owner.post(f"/people/{person('organiser').pk}/second-factor/")
    assert after_password("organiser").get("/").url == "/account/second-factor/new/"


def test_moving_it_or_switching_it_off_takes_a_code(owner, clock):
    old, codes = set_up(owner, clock)
    assert owner.get("/account/second-factor/new/").url == "/account/second-factor/"
    assert owner.post(f"/people/{person('owner').pk}/second-factor/").status_code == 404
    owner.post("/account/second-factor/", {"wish": "move", "password": PASSWORD, "code": old.at(clock.now)})
    new, _ = set_up(owner, clock)
    for code, secret in ((codes[0], new.secret), (new.at(clock.now), "")):
        owner.post("/account/second-factor/", {"wish": "off", "password": PASSWORD, "code": code})
        assert person("owner").totp_secret == secret


def test_one_sees_ones_own_devices_and_signs_one_out(owner, organiser):
    phone = after_password(**{"User-Agent": IPHONE})
    page, device = owner.get("/account/devices/").text, Device.objects.get(agent=IPHONE)
    assert ("Mobile Safari · iOS" in page, page.count("last used"), device.session_id in page) == (True, 2, False)
    organiser.post("/account/devices/sign-out/", {"device": device.pk})
    assert is_in(phone)
    owner.post("/account/devices/sign-out/", {"device": device.pk})
    assert (is_in(phone), is_in(owner)) == (False, True)
    after_password()
    owner.post("/account/", {"current": PASSWORD, "password": "four other words"})
    assert owner.get("/account/devices/").text.count("last used") == 1


def test_a_token_works_to_the_end_of_its_last_day_on_the_clubs_clock(clock):
    edit_club(TEACHER, time_zone="Asia/Tokyo")
    secret = create_token("Server", until=date(2025, 4, 2))
    clock.now = datetime(2025, 4, 2, 14, 59, 59, tzinfo=UTC)
    assert find_token(secret)
    clock.wait(seconds=1)
    assert Client().get("/api/v1/lists", headers={"Authorization": f"Bearer {secret}"}).status_code == 401
    for day in (date(2025, 4, 2), date.max):
        with pytest.raises(Refusal, match="token_until"):
            create_token("Server", until=day)


@pytest.mark.parametrize(
    ("path", "form", "model"),
    [
        ("/tokens/new/", {"name": "Site", "scopes": "read"}, Token),
        ("/people/invite/", {"name": "Vi", "role": "owner"}, Link),
    ],
)
def test_reloading_a_new_secrets_page_makes_no_other(owner, path, form, model):
    page = owner.post(path, form, follow=True)
    again = owner.get(page.redirect_chain[-1][0], follow=True)
    assert shown_secret(page) not in again.text and model.objects.count() == 1


@pytest.mark.parametrize(
    ("path", "form", "model"),
    [
        ("/tokens/new/", {"name": "Site", "scopes": "read"}, Token),
        ("/people/invite/", {"name": "Vi", "role": "owner"}, Link),
    ],
)
def test_a_double_click_makes_one_secret_and_still_shows_it(owner, path, form, model):
    def opened():
        return form | {"csrfmiddlewaretoken": re.search(r'middlewaretoken" value="(\w+)', owner.get(path).text)[1]}

    owner.post(path, sent := opened())
    secret = shown_secret(owner.post(path, sent, follow=True))
    assert secret not in owner.post(path, sent, follow=True).text and model.objects.count() == 1
    model.objects.all().delete()
    assert shown_secret(owner.post(path, opened(), follow=True)) != secret


def test_nobody_is_invited_twice(owner):
    for name in ("Vi Vane", "vi  vane"):
        page = owner.post("/people/invite/", {"name": name, "role": "owner"})
    assert says(page.text, "accounts.invited_already") and Link.objects.count() == 1


@pytest.mark.parametrize("change", [{"role": "owner"}, {"role": "organiser", "active": "on"}])
def test_a_former_owners_tokens_and_spare_invitation_end(owner, change):
    second = person("owner", "second")
    secrets = [create_token("Theirs", by=second.actor), create_token("Ours", by=person("owner").actor)]
    for name in (second.name, "Somebody Else"):
        links.invite(name, "owner", person("owner"))
    assert "“Theirs”" in owner.get(f"/people/{second.pk}/").text
    assert "no longer work: “Theirs”" in owner.post(f"/people/{second.pk}/", change, follow=True).text
    assert [bool(find_token(secret)) for secret in secrets] == [False, True]
    assert [link.name for link in Link.objects.all()] == ["Somebody Else"]


def test_a_mailbox_alone_does_not_choose_both_the_password_and_the_required_factor(owner, organiser, clock):
    set_up(owner, clock)
    early = links.mailed_reset_link(person("organiser"))
    owner.post("/people/second-factor/", {"required": "yes"})
    assert Client().post(f"/account/reset/{early}/", {"password": "four other words"}).status_code == 400
    assert person("organiser").check_password(PASSWORD) and owner.get("/people/").text.count("No second factor") == 1
    for link, onward in (
        (links.reset_link(person("organiser"), person("owner")), "/account/second-factor/new/"),
        (links.mailed_reset_link(person("owner")), CODE),
    ):
        reply = Client().post(f"/account/reset/{link}/", {"password": "four other words"}, follow=True)
        assert reply.redirect_chain[-1][0] == onward


def test_an_invited_organiser_sets_the_required_factor_up_before_anything_else(owner, clock):
    set_up(owner, clock)
    owner.post("/people/second-factor/", {"required": "yes"})
    link, newcomer = links.invite("Vi Vane", "organiser", person("owner")), Client()
    newcomer.post(f"/account/join/{link}/", {"name": "Vi Vane", "username": "vi", "password": PASSWORD})
    assert newcomer.get("/players/").url == "/account/second-factor/new/"
    set_up(newcomer, clock)
    assert is_in(newcomer)


def test_a_move_to_a_new_phone_that_was_left_unfinished_takes_a_code_again(owner, clock):
    old, _ = set_up(owner, clock)
    owner.post("/account/second-factor/", {"wish": "move", "password": PASSWORD, "code": old.at(clock.now)})
    new = pyotp.TOTP(shown_secret(owner.get("/account/second-factor/new/")))
    clock.wait(minutes=31)
    reply = owner.post("/account/second-factor/new/", {"code": new.at(clock.now), "password": PASSWORD})
    assert (reply.url, person("owner").totp_secret) == ("/account/second-factor/", old.secret)


@pytest.fixture
def mailed(monkeypatch):
    """Gives the addresses written to since it was last asked. Nothing is sent."""
    monkeypatch.setenv("RANKBOOK_SMTP_URL", "smtp+plain://127.0.0.1:1")
    monkeypatch.setenv("RANKBOOK_MAIL_FROM", "club@example.org")
    for role in ("owner", "organiser", "player"):
        User.objects.filter(pk=person(role).pk).update(email=f"{role}@example.org")

    def names():
        found = sorted(message.address.partition("@")[0] for message in Message.objects.all())
        Message.objects.all().delete()
        return found

    return names


def alerts_on(client, path="/"):
    return re.findall(r'action="(/account/alerts/[^"]+)', client.get(path).text)


def test_a_first_set_up_is_told_to_the_holder_and_the_owner(owner, organiser, clock, mailed):
    set_up(organiser, clock)
    assert mailed() == ["organiser", "owner"]
    assert "was set up on" in after_password("organiser").get(CODE).text
    (dismiss,) = alerts_on(owner)
    organiser.post(dismiss)
    assert (len(alerts_on(owner, "/people/")), alerts_on(organiser)) == (1, [])
    assert owner.post(dismiss).url == "/" and not alerts_on(owner)
    set_up(client_of("player"), clock)
    assert (mailed(), alerts_on(owner)) == (["player"], [])


def test_guessing_codes_slows_to_one_a_day_is_told_and_keeps_no_recovery_code_out(owner, organiser, clock, mailed):
    _, codes = set_up(organiser, clock)
    Alert.objects.all().delete()
    assert mailed()
    began, hours = clock.now, []
    for _ in range(13):
        clock.now = max(clock.now, person("organiser").codes_from or clock.now)
        after_password("organiser").post(CODE, {"code": "not a code"})
        hours.append((clock.now - began) / timedelta(hours=1))
        if len(hours) == 5:
            assert mailed() == ["organiser", "owner"]
    assert hours == [0, 0, 0, 0, 0, 0.25, 0.75, 1.75, 3.75, 7.75, 15.75, 31.75, 55.75]
    holder = after_password("organiser")
    holder.post(CODE, {"code": "not a code"})
    assert person("organiser").wrong_codes == 13
    assert AuditEntry.objects.filter(action="accounts.person_codes_guessed").count() == 3
    holder.post(CODE, {"code": codes[0]})
    assert [len(alerts_on(each)) for each in (owner, holder)] == [1, 1] and len(alerts_on(holder, "/account/")) == 1
    assert (person("organiser").wrong_codes, person("organiser").codes_from) == (0, None)


def test_a_former_owners_webhooks_are_switched_off_and_say_why(owner, monkeypatch):
    monkeypatch.setenv("RANKBOOK_WEBHOOK_NETWORKS", "127.0.0.0/8")
    first, second, topics = person("owner"), person("owner", "second"), [Topic.GAME_RECORDED]
    theirs, _, changed, _ = (
        add_webhook(who.actor, f"http://127.0.0.1:1/{path}", topics)
        for who, path in ((second, "a"), (second, "a"), (first, "b"), (first, "c"))
    )
    edit_webhook(second.actor, changed.id, "http://127.0.0.1:1/d", topics, active=True)
    assert "are switched off: 127.0.0.1, 127.0.0.1." in owner.get(f"/people/{second.pk}/").text
    page = owner.post(f"/people/{second.pk}/", {"role": "organiser", "active": "on"}, follow=True)
    assert "are switched off: 127.0.0.1, 127.0.0.1." in page.text
    assert [webhook.active for webhook in Webhook.objects.order_by("id")] == [False, False, True]
    assert says(owner.get(reverse("outbox:webhook", args=[theirs.id])).text, "outbox.webhook_stopped")
