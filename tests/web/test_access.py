"""Every route, as every role. Routes are discovered, so a new one is walked without being listed here."""

import re
import socket
from copy import deepcopy
from pathlib import Path
from uuid import UUID

import pytest
from django.db import transaction
from django.http import HttpResponse
from django.test import Client
from django.urls import URLResolver, get_resolver, path, reverse

import rankbook.web
from rankbook.club.accounts import registering
from rankbook.club.accounts.models import Alert, Link, Token, User
from rankbook.club.accounts.rights import Right
from rankbook.club.accounts.tokens import SCOPES
from rankbook.club.awards.models import Certificate
from rankbook.club.book.club import edit_club
from rankbook.club.book.games import record_game
from rankbook.club.book.models import AuditEntry, GameRow, Guardian, Import
from rankbook.club.exchange.models import Sender
from rankbook.club.fees.models import Receipt
from rankbook.club.fees.payments import pass_on
from rankbook.club.outbox.models import Webhook
from rankbook.web import urls
from rankbook.web.shell.access import Unsigned, access_of
from tests.club.book import TEACHER
from tests.web.hostile import HostileClub
from tests.web.people import client_of
from tests.web.test_api import holder, operations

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
WEAKEST = {Right.READ: "player", Right.RECORD: "volunteer", Right.ORGANISE: "organiser", Right.OWN: "owner"}
# So is opening one to players or volunteers.
BELOW_ORGANISERS = {
    Right.READ: {
        "account": "devices dismiss factor index recovery-codes set-up-factor sign-out-device",
        "advice": "progress progress-pdf",
        "calculator": "index ranks",
        "day": "index moved",
        "events": "card games index show",
        "home": "index search",
        "ladders": "challenge game games history holiday index join member report rulebook rules show withdraw",
        "lists": "index show",
        "manual": "contents for page",
        "outbox": "address",
        "players": "declare index show suggest",
        "results": "index",
        "seasons": "index show",
    },
    Right.RECORD: {
        "events": "cards chart current results sheet wall",
        "lessons": "sheet tables",
        "results": "record undo",
        "seasons": "sheet",
        "setup": "quit",
    },
}
UNUSUAL_SCOPES = {
    **dict.fromkeys(("GET /players/1/export", "GET /ladders/1/log"), Right.ORGANISE),
    **dict.fromkeys(("POST /games", "POST /games/batch", "POST /presence", "PUT /players/1/holiday"), Right.RECORD),
    **dict.fromkeys(("POST /ladders/1/members", "DELETE /ladders/1/members/1"), Right.RECORD),
    **dict.fromkeys((f"POST /ladders/1/challenges{end}" for end in ("", "/1/reports", "/1/result")), Right.RECORD),
    "DELETE /ladders/1/challenges/1/reports/1": Right.RECORD,
}
"""Otherwise reading takes `read`, and any change `organise`."""
ONLY_ON_A_LAPTOP = {"setup:quit", "setup:restore"}
NOT_ROLLED_BACK = {"federations:download", "federations:remove", "imports:cancel", "players:privacy"}
"""They change files, so they come last."""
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


def test_every_route_declares_its_access():
    assert [name for name, _, access in ROUTES if access is None] == []


def test_only_the_intended_routes_are_open_to_strangers():
    assert {name for name, _, access in ROUTES if access is Unsigned.PUBLIC} == PUBLIC
    assert all(name.startswith("api:") for name, _, access in ROUTES if access is Unsigned.TOKEN)


def test_only_the_owner_decides_who_has_access():
    assert {access for name, _, access in ROUTES if name.startswith(("users:", "tokens:"))} == {Right.OWN}


def test_only_the_intended_routes_are_open_to_players_and_volunteers():
    for right, intended in BELOW_ORGANISERS.items():
        assert {name for name, _, access in ROUTES if access is right} == {
            f"{subject}:{page}" for subject, pages in intended.items() for page in pages.split()
        }


@pytest.fixture
def club(monkeypatch, settings, tmp_path):
    settings.DATA_FOLDER = tmp_path
    monkeypatch.setenv("RANKBOOK_SMTP_URL", "smtp+plain://127.0.0.1")  # mail is queued, and nothing sends it
    monkeypatch.setenv("RANKBOOK_URL", "http://testserver")
    monkeypatch.setenv("RANKBOOK_MAIL_FROM", "club@club.example")
    return HostileClub()


def _addresses(club):
    """Of each route that takes a sign-in, with things that exist."""
    ann, ladder, owner = club.ann, club.ladder.slug, User.objects.get(username="owner")
    edit_club(TEACHER, kind="association")
    Sender.objects.create(uid=UUID(int=1), name="Union", key="00", is_association=True)
    first = {
        model: model.objects.earliest("id").id
        for model in (Certificate, GameRow, Guardian, Import, Receipt, Sender, Token, Webhook)
    }
    record_game(User.objects.get(username="volunteer").actor, *club.others[:2], "1-0", sport="go")
    own_result = AuditEntry.objects.latest("id").id
    pks = {  # by route, or else by subject
        **dict.fromkeys(("players", "family", "advice", "fees:account"), ann),
        **dict.fromkeys(("ladders:member", "ladders:remove", "ladders:subscriber"), ann),
        **dict.fromkeys(("events", "advice:suggestions", "advice:accept"), club.running.id),
        **dict.fromkeys(("fees", "exchange:event", "awards:event", "awards:issue", "awards:names"), club.closed.id),
        **dict.fromkeys(("awards:preview", "awards:event-pdf", "awards:champions"), club.closed.id),
        **dict.fromkeys(("events:teams", "events:lineup"), club.league.id),
        **dict.fromkeys(("events:search-list", "events:match-list", "events:enter-listed"), club.chess.id),
        **dict.fromkeys(("fees:receipt", "fees:cancel"), first[Receipt]),
        "events:correct": club.cup.id,
        "lessons": club.lesson,
        "seasons": club.season,
        "ladders": club.challenge.id,
        "awards": first[Certificate],
        "results": first[GameRow],
        "results:undo": own_result,
        "imports": first[Import],
        "exchange": first[Sender],
        "tokens": first[Token],
        "outbox": first[Webhook],
        "users": User.objects.get(username="quillfeather").id,
        "users:approve": registering.waiting().get().id,
        "users:withdraw": Link.objects.filter(purpose=Link.Purpose.INVITATION).earliest("id").id,
        "account": owner.alerts.create(about=owner, kind=Alert.Kind.CODES_GUESSED).id,
        "fees:cancel-remittance": pass_on(TEACHER, 100, "$").id,
    }
    parts = {"player": ann, "other": club.others[0], "guardian": first[Guardian], "round": 1, "team": 1, "index": 0}
    parts |= {"federation": "fide", "number": "990000011", "format": "h9", "sheet": "pairings", "name": "fees.md"}
    parts |= {"route": "fees:index", "rest": f"{club.running.id}/", "slug": "elo", "template": "children"}
    parts["key"] = club.upload.split("/")[2]
    special = {
        "ladders": {"slug": ladder, "template": "boards"},
        "events:review": {"key": club.pasted.split("/")[-2]},
        **{f"events:{step}": {"round": 2} for step in ("attendance", "draft", "change", "release", "lineup")},
    }
    queries = {"awards:preview": f"?line={ann}:"}
    for name, samples, right in ROUTES:
        if isinstance(right, Right):
            subject = name.partition(":")[0]
            known = parts | {"pk": pks.get(name, pks.get(subject))} | special.get(name, special.get(subject, {}))
            yield name, reverse(name, kwargs={part: known[part] for part in samples}) + queries.get(name, ""), right


def test_each_route_admits_its_roles_and_nobody_else(club, monkeypatch):
    """Whoever is admitted must find the thing, since a 404 would prove nothing. Rights nest, so one role will do."""
    monkeypatch.setattr(socket, "getaddrinfo", _no_network)
    clients, wrong = club.clients | {"organiser": client_of("organiser")}, []
    posted = {"ruling": "draw", "winner": "draw", "opponent": club.ann}

    def answer(role, method, url):
        client, cookies = clients[role], deepcopy(clients[role].cookies)
        with transaction.atomic():
            reply = client.get(url) if method == "get" else client.post(url, posted)
            transaction.set_rollback(True)
        client.cookies = cookies
        return reply

    for name, url, right in sorted(_addresses(club), key=lambda it: it[0] in NOT_ROLLED_BACK):
        method, weakest = "get", WEAKEST[right]
        if (status := answer(weakest, method, url).status_code) == 405:
            status = answer(weakest, method := "post", url).status_code
        if status in (403, 404) and name not in ONLY_ON_A_LAPTOP:
            wrong.append((name, weakest, status))
        if not answer("stranger", "post", url).get("Location", "").startswith("/account/sign-in/"):
            wrong.append((name, "stranger"))
        turned_away = ROLES[Right.READ] - ROLES[right]
        wrong += [(name, role) for role in turned_away if answer(role, method, url).status_code != 403]
    assert not wrong, str(wrong)


def _no_network(*_, **__):
    raise OSError


def test_each_operation_of_the_api_takes_one_scope(db):
    holders, needed = {right: holder(right) for right in SCOPES}, {}
    for method, url in operations():
        assert Client().generic(method, url).status_code == 401
        (needed[f"{method} {url.removeprefix('/api/v1')}"],) = (
            right for right, client in holders.items() if client.generic(method, url).status_code != 403
        )
    usual = {route: Right.READ if route.startswith("GET") else Right.ORGANISE for route in needed}
    assert {route: right for route, right in needed.items() if right != usual[route]} == UNUSUAL_SCOPES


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
