"""Which language a page, a published site and an e-mail come in."""

import re
from datetime import date

import pytest
from django.test import Client

from rankbook.club.awards import issuing, printing
from rankbook.club.book.club import edit_club
from rankbook.club.book.events import create_event
from rankbook.club.book.models import RatingList
from rankbook.club.outbox import mail, smtp
from rankbook.club.publishing import site
from rankbook.model.reasons import Refusal
from rankbook.web.website.files import site_files
from tests.club.awards import chess_open, spring_cup
from tests.club.book import TEACHER, id_of

pytestmark = pytest.mark.django_db

SIGN_IN = "/account/sign-in/"


def language_of(path, accept="", client=None):
    reply = (client or Client()).get(path, headers={"Accept-Language": accept})
    return re.search('<html lang="(.*?)">', reply.text)[1]


@pytest.fixture
def public():
    issuing.issue_event(TEACHER, event := spring_cup())
    site.edit_site(TEACHER, lists=[each.id for each in RatingList.objects.all()], events=True)
    return event


@pytest.mark.parametrize(
    ("accept", "expected"),
    [
        ("fr-CA,en;q=0.5", "fr"),
        ("de,en;q=0.9,fr;q=0.8", "en"),
        ("zh-TW,zh;q=0.9,en;q=0.8", "zh-hant"),
        ("zh-HK", "zh-hant"),
        ("de,fr;q=0", "zh-hans"),
        ("", "zh-hans"),
        ("?;", "zh-hans"),
    ],
)
def test_the_browser_chooses_and_otherwise_the_club(accept, expected):
    edit_club(TEACHER, language="zh_Hans")
    assert language_of(SIGN_IN, accept) == expected


def test_a_stranger_switches_and_keeps_the_page_and_the_choice(owner):
    stranger = Client()
    assert 'href="?next=%2Fevents%2F&amp;language=fr"' in stranger.get(f"{SIGN_IN}?next=/events/").text
    assert "Mot de passe" in stranger.get(f"{SIGN_IN}?language=fr").text
    assert language_of(SIGN_IN, "zh-CN", stranger) == language_of(f"{SIGN_IN}?language=xx", "", stranger) == "fr"
    stranger.get(f"{SIGN_IN}?language=en", headers={"Sec-Fetch-Dest": "iframe"})
    assert language_of(SIGN_IN, "", stranger) == "fr"
    assert "密码" in stranger.get(f"{SIGN_IN}?language=zh_Hans").text
    assert "密碼" in stranger.get(f"{SIGN_IN}?language=zh_Hant").text


def test_served_pages_have_a_switcher_and_published_ones_are_in_the_clubs_language(public, owner):
    assert "?language=fr" in Client().get("/public/").text
    edit_club(TEACHER, language="fr")
    home = site_files()["index.html"].decode()
    assert "Classements et résultats" in home
    assert "?language=" not in home


def test_mail_and_a_new_design_are_in_the_clubs_language(monkeypatch):
    monkeypatch.setenv("RANKBOOK_SMTP_URL", "smtp+plain://127.0.0.1:1")
    monkeypatch.setenv("RANKBOOK_MAIL_FROM", "club@example.org")
    edit_club(TEACHER, language="fr")
    sent = []
    monkeypatch.setattr(smtp, "send", lambda test, server: sent.append(test))
    mail.send_test("teacher@example.org")
    assert sent[0].subject.endswith("Essai") and sent[0].body.startswith("Rankbook peut envoyer")
    assert printing.style().language == "fr"
    with pytest.raises(Refusal):
        edit_club(TEACHER, language="de")


def test_french_commas_stay_out_of_attributes(public, owner):
    event = chess_open()
    paths = [f"/players/{id_of('Ann Ash')}/", f"/events/{event}/", "/rulebooks/certificates/", "/events/new/mcmahon/"]
    for path in paths:
        reply = owner.get(path, headers={"Accept-Language": "fr"})
        assert (reply.status_code, reply["Content-Language"]) == (200, "fr")
        assert (
            re.findall(r'\s(?:value|href|width|min|max|step|r|c?[xy]\d?)="[^" ]*\d[,\xa0\u202f]\d[^"]*"', reply.text)
            == []
        )


def test_the_events_list_tells_june_from_july_in_french(organiser):
    for month in (6, 7):
        create_event(TEACHER, f"Cup {month}", start=date(2025, month, 1))
    page = organiser.get("/events/", headers={"Accept-Language": "fr"}).text
    assert re.findall(r'class="leaf"[^>]*><span>(.*?)<', page) == ["juil.", "juin"]
