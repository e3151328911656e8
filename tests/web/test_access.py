"""Every route, as every role. Routes are discovered, so a new one is walked without being listed here."""

import re
from pathlib import Path
from uuid import UUID

import pytest
from django.http import HttpResponse
from django.test import Client
from django.urls import URLResolver, get_resolver, path, reverse

import rankbook.web
from rankbook.club.accounts.models import User
from rankbook.club.accounts.rights import Right
from rankbook.web import urls
from rankbook.web.shell.access import Unsigned, access_of
from tests.web.people import client_of

pytestmark = pytest.mark.django_db

# Opening a route to strangers is a decision, so it is made twice: in the view, and here.
PUBLIC = {
    "account:code",
    "account:confirm",
    "account:join",
    "account:register",
    "account:reset",
    "account:sign-in",
    "account:sign-out",
    "hall:child",
    "hall:family",
    "hall:sign-up",
    "hall:volunteer",
    "hall:wall",
    "family:certificate",
    "family:opt-out",
    "family:page",
    "home:health",
    "outbox:forgotten",
    "public:home",
    "public:page",
    "setup:first-run",
    "setup:first-restore",
    "setup:locked-out",
    "setup:start",
}
ROLES = {
    Right.READ: {"owner", "organiser", "volunteer", "player"},
    Right.RECORD: {"owner", "organiser", "volunteer"},
    Right.ORGANISE: {"owner", "organiser"},
    Right.OWN: {"owner"},
}
SAMPLES = {"IntConverter": 987, "UUIDConverter": UUID(int=1)}


def routes(resolver=None, prefix="", converters=None):
    for entry in (resolver or get_resolver()).url_patterns:
        known = (converters or {}) | entry.pattern.converters
        if isinstance(entry, URLResolver):
            yield from routes(entry, f"{prefix}{entry.namespace}:" if entry.namespace else prefix, known)
        else:
            samples = {name: SAMPLES.get(type(converter).__name__, "sample") for name, converter in known.items()}
            yield prefix + entry.name, samples, access_of(entry.callback)


ROUTES = list(routes())
SIGNED = [pytest.param(*route, id=route[0]) for route in ROUTES if isinstance(route[2], Right)]


def test_every_route_declares_its_access():
    assert [name for name, _, access in ROUTES if access is None] == []


def test_only_the_intended_routes_are_open_to_strangers():
    assert {name for name, _, access in ROUTES if access is Unsigned.PUBLIC} == PUBLIC
    assert all(name.startswith("api:") for name, _, access in ROUTES if access is Unsigned.TOKEN)


def test_only_the_owner_decides_who_has_access():
    assert {access for name, _, access in ROUTES if name.startswith(("users:", "tokens:"))} == {Right.OWN}


@pytest.mark.parametrize(("name", "samples", "right"), SIGNED)
def test_a_route_admits_its_roles_and_nobody_else(name, samples, right):
    url = reverse(name, kwargs=samples)
    for method in ("get", "post"):
        reply = getattr(Client(), method)(url)
        assert (reply.status_code, reply.url.partition("?")[0]) == (302, "/account/sign-in/")
        statuses = {role: getattr(client_of(role), method)(url).status_code for role in ROLES[Right.READ]}
        assert {role for role, status in statuses.items() if status != 403} == ROLES[right], statuses


@pytest.mark.parametrize("name", sorted(PUBLIC))
def test_a_public_route_answers_a_stranger_without_failing(name):
    url = reverse(name, kwargs=next(samples for known, samples, _ in ROUTES if known == name))
    assert max(Client().get(url).status_code, Client().post(url).status_code) < 500


def test_a_route_that_declares_nothing_is_refused_even_to_the_owner(owner, settings):
    class Urls:
        urlpatterns = (path("forgotten/", lambda request: HttpResponse("private")), *urls.urlpatterns)

    settings.ROOT_URLCONF = Urls
    assert owner.get("/forgotten/").status_code == 403


def test_somebody_who_has_left_is_signed_out_at_once(organiser):
    User.objects.update(is_active=False)
    assert organiser.get("/").status_code == 302


def test_a_fragment_asked_for_after_the_session_ended_sends_the_whole_page_to_sign_in():
    reply = Client().get("/people/", headers={"HX-Request": "true", "HX-Current-URL": "http://testserver/people/?q=a"})
    assert reply["HX-Redirect"] == "/account/sign-in/?next=/people/%3Fq%3Da"


def test_the_menu_shows_only_what_the_role_may_open(owner, organiser):
    assert ['href="/people/"' in client.get("/results/log/").text for client in (owner, organiser)] == [True, False]


def test_pages_cannot_be_framed_cached_or_made_to_run_foreign_script(owner):
    for reply in (owner.get("/"), owner.get("/nowhere/"), Client().get("/account/sign-in/")):
        policy = reply["Content-Security-Policy"]
        assert "default-src 'self';" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
        assert reply["Cache-Control"] == "no-store"


def test_no_template_has_what_the_security_policy_would_block():
    blocked = re.compile(
        r"""\sstyle=|<style|<script(?![^>]*\s(src=|type="application/json))|\son[a-z]+=|hx-on|src=["']http"""
    )
    templates = list(Path(rankbook.web.__file__).parent.glob("*/templates/**/*.html"))
    assert len(templates) > 20
    markup = {
        file: re.sub("{% comment %}.*?{% endcomment %}|{%.*?%}", "", file.read_text("utf-8")) for file in templates
    }
    assert [file.name for file, text in markup.items() if blocked.search(text)] == []


def test_a_form_from_another_site_changes_nothing(owner):
    strict = Client(enforce_csrf_checks=True)
    strict.cookies = owner.cookies
    reply = strict.post("/tokens/new/", {"name": "Intruder", "scopes": "read"})
    assert reply.status_code == 403 and "out of date" in reply.text
    assert "Intruder" not in owner.get("/tokens/").text
