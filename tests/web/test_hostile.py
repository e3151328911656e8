"""Every page, download and answer of the API, found by following links, in a club whose every name is hostile."""

import csv
import html
import io
import re
import zipfile
from collections import Counter
from urllib.parse import urljoin, urlsplit
from xml.etree import ElementTree

import pytest
from django.apps import apps
from django.test import Client, override_settings
from django.urls import Resolver404, resolve, reverse
from pypdf import PdfReader

from rankbook.club.accounts.rights import Right
from rankbook.club.book import players, privacy
from rankbook.club.book.models import GameRow
from rankbook.club.events import closing, planning
from rankbook.club.events.models import ManagedEvent
from rankbook.club.outbox.models import Webhook
from rankbook.web.shell.access import Unsigned, access_of
from tests.club.book import TEACHER
from tests.events.hall import Hall
from tests.web.hostile import HostileClub
from tests.web.test_access import ROUTES

pytestmark = pytest.mark.django_db

LINK = re.compile(r'\b(?:href|src|action|formaction|hx-get|value(?==\"http))="([^"]+)"')
FOR_ORGANISERS = ("2016-07-19", "parent@home", "Marshside", "Tibbs", "Cheque", "Copied from")
OF_ANN = ("Quillfeather", "林小竹", "Valleyview", "Otters", "pupil-7731")
OF_OTHERS = ("Birch", "Ed Eng", "Newcomer")
OFTEN = {"public:page": 25, "events:file": 12, "events:show": 5}
"""How many addresses of a route are opened, if not two."""


@pytest.fixture
def club(monkeypatch, settings, tmp_path):
    settings.DATA_FOLDER = tmp_path
    monkeypatch.setenv("RANKBOOK_SMTP_URL", "smtp+plain://127.0.0.1")  # mail is queued, and nothing sends it
    monkeypatch.setenv("RANKBOOK_URL", "http://testserver")
    monkeypatch.setenv("RANKBOOK_MAIL_FROM", "club@club.example")
    return HostileClub()


def get(club, role, url):
    headers = {"Authorization": f"Bearer {club.tokens[role]}"} if role in club.tokens else {}
    with override_settings(BOUND=("127.0.0.1", 8361) if url == reverse("setup:restore") else None):
        return club.clients[role].get(url, headers=headers)


def unlinked(club):
    """The API, and the pages that only a secret or a script leads to."""
    known = {"player": club.ann, "game": GameRow.objects.earliest("id").id, "event": club.closed.id}
    for name, samples, access in ROUTES:
        if access is Unsigned.TOKEN:
            slug = club.ladder.slug if "/ladders/" in reverse(name, kwargs=samples) else "elo"
            values = samples | known | {"slug": slug, "challenge": club.challenge.id}
            if special := {"teams": club.league, "bracket": club.cup}.get(name.rpartition("_")[2]):
                values["event"] = special.id
            query = f"?one={club.ann}&other={club.others[0]}" if name == "api:read_matchup" else ""
            yield reverse(name, kwargs={key: values[key] for key in samples}) + query
    yield from (reverse(name, args=[club.closed.id]) for name in ("fees:list", "awards:champions"))
    yield from (club.upload, "/healthz", "/account/forgotten/")
    yield from (f"/account/join/{club.invitation}/", f"/account/reset/{club.reset}/", "/account/sign-in/")
    yield from (f"/players/{club.ann}/", f"/families/{club.ann}/", "/players/suggest/?q=quill", "/public/")
    yield from ("/players/my-rank/", f"/letters/{club.letter}/", f"/families/write/?to=event:{club.closed.id}")
    yield from (f"/events/{hall.id}/rounds/" for hall in (club.running, club.closed, club.chess))
    yield f"/hall/sign-up/{club.running.now.managed.sign_up_key}/"
    yield from (f"/events/{club.running.id}/{page}/" for page in (f"entries/{club.ann}", "rounds/1/latecomer"))
    yield from (f"/account/register/{club.registration_key}/", f"/account/confirm/{club.confirmation}/", club.pasted)
    yield from map(reverse, ("account:code", "account:set-up-factor", "account:recovery-codes", "tokens:created"))
    yield from map(reverse, ("users:link", "setup:restore", "federations:progress", "lessons:index", "seasons:index"))
    yield reverse("outbox:set-up-mail")
    yield from (reverse("home:search") + f"?q={words}" for words in ("quill", "<zq>"))
    yield reverse("advice:suggestions", args=[club.running.id])
    yield reverse("events:search-list", args=[club.chess.id]) + "?listed=zq+ed"
    yield reverse("events:match-list", args=[club.chess.id, "fide"])
    yield from map(reverse, ("advice:schools", "advice:received", "exchange:index", "exchange:entry-list"))
    yield from (reverse("exchange:dans"), reverse("exchange:event", args=[club.closed.id]))
    yield from (reverse("lessons:tables", args=[club.lesson]), reverse("lessons:rename"))
    yield from (reverse("events:team-kinds"), reverse("events:teams", args=[club.league.id]))
    yield reverse("events:lineup", args=[club.league.id, 2, min(club.league.now.teams.teams)])
    yield from (reverse("events:show", args=[hall.id]) for hall in (club.closed, club.league, club.cup))


def walk(club):
    """The owner's answers, by address."""
    waiting, answers, opened = ["/", *unlinked(club)], {}, Counter()
    for url in waiting:
        try:
            route = resolve(urlsplit(url).path).view_name
        except Resolver404:
            continue
        kind = route, tuple(re.findall(r"[?&](\w+)=", url))
        if url in answers or "language=" in url or opened[kind] >= OFTEN.get(route, 2):
            continue
        opened[kind] += 1
        answers[url] = reply = get(club, "owner", url)
        reply.body = reply.getvalue()
        links = LINK.findall(reply.body.decode()) if "html" in reply["Content-Type"] else []
        for link in [*map(html.unescape, links), reply.get("Location", "")]:
            target = urlsplit(urljoin(url, link))
            if target.netloc in ("", "testserver") and not target.scheme.startswith("data"):
                waiting.append(target._replace(scheme="", netloc="", fragment="").geturl())
    return answers


def parts(name, content):
    """A file, or those inside a workbook or another archive."""
    if not content.startswith(b"PK"):
        return {name: content}
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {member: archive.read(member) for member in archive.namelist()}


def escapes(reply):
    """The ways in which a name in this answer has become more than text."""
    if "zq" in reply.get("Content-Disposition", "").lower() and re.search(
        r"[/\\]|%2F|%5C", reply["Content-Disposition"]
    ):
        yield "a path in the file's name"
    name = reply.get("Content-Disposition", "").rstrip('"') or reply["Content-Type"].partition(";")[0]
    for part, content in parts(name, reply.body).items():
        text = content.decode(errors="replace")
        if part.endswith(("html", "svg", "svg+xml")) and re.search(r"<zq>|<script>|>1337#", text):
            yield f"markup in {part}"
        if part.endswith("xml") and any(re.search(r"(^|})(zq|f)$", it.tag) for it in ElementTree.XML(content).iter()):
            yield f"an element or a formula in {part}"
        if part.endswith("csv") and any(it[:1] == "=" for row in csv.reader(io.StringIO(text)) for it in row):
            yield f"a formula in {part}"
        if not part.endswith(("html", "csv")) and re.search(r"^X-Zq", text, re.MULTILINE):
            yield f"a line of its own in {part}"


def everything_stored():
    """But for the stamps that any operation renews, and the reminder to print."""

    def rows(model):
        names = (field.attname for field in model._meta.concrete_fields)
        facts = (name for name in names if not name.startswith(("stamp", "to_print")))
        return list(model._base_manager.order_by("pk").values(*facts))

    return {model._meta.label: rows(model) for model in apps.get_models()}


def found(words, text):
    return [word for word in words if word.casefold() in text.casefold()]


def flaws(url, reply):
    """Of the owner's answer."""
    yield from escapes(reply)
    if ("frame-ancestors 'none'" in reply["Content-Security-Policy"]) == url.startswith("/public/embed/"):
        yield "framing"
    if (reply["Cache-Control"], reply["Referrer-Policy"]) != ("no-store", "same-origin") and "-assets/" not in url:
        yield "caching or referrer"


def leaks(club, url, secrets):
    """To the strongest of those who lack a right. `test_access` shows that the organisers' pages refuse them."""
    access = access_of(resolve(urlsplit(url).path).func)
    roles = {Unsigned.PUBLIC: ["stranger"], Unsigned.TOKEN: ["stranger", "volunteer"]}.get(access, ["volunteer"])
    for role in [] if access in (Right.ORGANISE, Right.OWN) else roles:
        hidden = [*FOR_ORGANISERS, *(secret for secret in secrets if secret not in url)]
        if role == "stranger":
            hidden += OF_OTHERS if club.family in url else OF_ANN + OF_OTHERS
        text = text_of(get(club, role, url).getvalue())
        yield from (f"{word} to a {role}" for word in found(hidden, text))


def text_of(content):
    if content.startswith(b"%PDF"):
        return " ".join(page.extract_text() for page in PdfReader(io.BytesIO(content)).pages)
    return html.unescape(content.decode(errors="replace"))


def unopened(club, answers):
    """The routes that show something, and that the walk has not seen. Give the club what leads to them."""
    opened = {resolve(urlsplit(url).path).route for url, reply in answers.items() if reply.status_code == 200}
    for name, samples, _ in ROUTES:
        url = reverse(name, kwargs=samples)
        if resolve(url).route not in opened and get(club, "owner", url).status_code != 405:
            yield name


def test_names_stay_text_and_details_reach_only_those_with_the_right(club):
    before, answers = everything_stored(), walk(club)
    changed = {table for table, rows in everything_stored().items() if rows != before[table]}
    keys = ManagedEvent.objects.values_list("hall_key", "volunteer_key", "sign_up_key")
    secrets = [*(key for three in keys for key in three), club.family, Webhook.objects.get().secret]
    secrets += [club.registration_key, club.confirmation]
    wrong = [(url, it) for url, reply in answers.items() for it in (*flaws(url, reply), *leaks(club, url, secrets))]
    assert wrong == []
    leading_on = {
        "day:index",
        "day:moved",
        "events:current",
        "events:wall",
        "events:correct",
        "manual:for",
        "setup:locked-out",
        "setup:start",
    }
    in_a_new_book = {"setup:first-run", "setup:first-restore"}
    with_a_second_book = {"advice:send", "exchange:receive", "exchange:dan-results"}
    missed = set(unopened(club, answers)) ^ {"api:api-root", *in_a_new_book, *with_a_second_book, *leading_on}
    assert not missed, " ".join(sorted(missed))
    upkeep = {"sessions.Session", "accounts.Token", "book.AuditEntry", "awards.PendingCounts"}
    assert changed <= upkeep, "opening a page changes no fact"
    shown = " ".join(text_of(reply.body) for reply in answers.values() if "pdf" not in reply["Content-Type"])
    assert found(words := [*FOR_ORGANISERS, *OF_ANN, *OF_OTHERS], shown) == words


def test_erasure_reaches_every_table(club):
    change = {"content_type": "application/json", "headers": {"Authorization": f"Bearer {club.tokens['owner']}"}}
    change["headers"]["Idempotency-Key"] = "once"
    assert (
        club.clients["owner"].patch(f"/api/v1/players/{club.ann}", {"country": "Ruritania"}, **change).status_code
        == 200
    )
    players.edit_player(TEACHER, club.ann, name="Ann Inkhorn")
    words = ("Inkhorn", "Ruritania", *OF_ANN, *FOR_ORGANISERS)

    def holders():
        return {table: held for table, rows in everything_stored().items() if (held := found(words, str(rows)))}

    assert {
        "idempotency.KeptAnswer",
        "outbox.Message",
        "day.PairingRow",
        "day.SignUp",
        "fees.Receipt",
    } < holders().keys()
    privacy.erase_player(TEACHER, club.ann)
    assert holders() == {}


def test_no_page_takes_a_form_from_another_site(owner):
    strict = Client(enforce_csrf_checks=True)
    strict.cookies = owner.cookies
    pages = [reverse(name, kwargs=samples) for name, samples, access in ROUTES if access is not Unsigned.TOKEN]
    assert [url for url in pages if "out of date" not in strict.post(url).text] == []
    assert owner.post("/api/v1/players", {"name": "Intruder"}, content_type="application/json").status_code == 401


def test_once_an_event_is_closed_its_codes_change_nothing_and_the_volunteers_shows_nobody():
    hall = Hall("Ann Ash 9k; Bo Birch 9k", rounds=1)
    planning.edit_hall(TEACHER, hall.id, signing_up=True)
    day, phone, game = hall.now.managed, Client(), hall.release()[0].game
    phone.post(results := f"/hall/results/{day.volunteer_key}/", {"game": game, "result": "1-0", "seen": "*"})
    assert "Ann A." in phone.get(results).text
    closing.close(TEACHER, hall.id)
    before = everything_stored()
    assert phone.post(results, {"game": game, "result": "0-1", "seen": "1-0"}).status_code == 400
    phone.post(f"/hall/sign-up/{day.sign_up_key}/", {"name": "Late Comer", "rank": "9k"})
    assert everything_stored() == before and "Ann A." not in phone.get(results).text
