"""Home's list of what needs doing, the search box, and Help."""

import re

import pytest
from django.urls import resolve, reverse

from rankbook.club.awards import issuing
from rankbook.club.book.club import edit_club
from rankbook.club.book.lists import create_list
from rankbook.club.book.models import EventRow, PlayerRow, RatingList
from rankbook.club.publishing.site import edit_site
from rankbook.rulebooks import load_rulebook
from rankbook.web.manual.views import PAGES, files
from rankbook.web.navigation import ENTRIES
from tests.club.awards import certificate_of, spring_cup
from tests.club.book import TEACHER
from tests.web.people import client_of

pytestmark = pytest.mark.django_db


def test_home_lists_certificates_to_issue_and_then_their_fees(organiser):
    event = spring_cup()
    assert "/waiting/" in organiser.get("/").text and 'href="/fees/"' not in organiser.get("/").text
    assert organiser.get("/waiting/").context["ready"] == [(EventRow.objects.get(id=event), 3)]
    issuing.issue_event(TEACHER, event)
    shown = organiser.get("/waiting/").context
    assert (shown["ready"], shown["owed"].due, 'href="/fees/"' in organiser.get("/").text) == ([], "$30", True)


def test_one_box_finds_a_child_an_event_or_a_serial_number(organiser):
    issuing.issue_event(TEACHER, spring_cup())
    ann = certificate_of("Ann Ash")

    def found(text, client=organiser):
        context = client.get("/search/", {"q": text}).context
        return [
            str(getattr(it, "serial", it))
            for kind in ("players", "events", "certificates")
            for it in context.get(kind) or ()
        ]

    assert (found("ASH"), found("cup spríng"), found(" , ")) == (["Ann Ash", "Bo Ash"], ["Spring Cup"], [])
    assert found(ann.serial.lower().replace("-", " ")) == [ann.serial]
    assert found(ann.serial, client_of("player")) == []


def test_the_menu_has_at_most_eight_entries_and_help_for_every_page():
    assert len(ENTRIES) <= 8
    assert {resolve(reverse(page.route)).namespace for entry in ENTRIES for page in entry.pages} <= PAGES.keys()


@pytest.mark.parametrize(("kind", "sport", "is_shown"), [("go-school", "go", True), ("adult-club", "chess", False)])
def test_adults_who_play_chess_are_asked_for_no_household_or_board_size(owner, kind, sport, is_shown):
    edit_club(TEACHER, kind=kind, sports=[sport])
    marks = {"players:add": 'name="household"', "lists:create": 'name="size"', "public:settings": 'href="/families/"'}
    assert {mark in owner.get(reverse(route)).text for route, mark in marks.items()} == {is_shown}
    assert owner.post(reverse("players:add"), {"name": "Ann Ash", "another": "yes"}).status_code == 302


def test_help_opens_a_page_and_a_heading_that_exist(organiser):
    assert reverse("manual:for", args=["fees:index"]) in organiser.get("/fees/").text
    for route, target in PAGES.items():
        page = organiser.get(reverse("manual:for", args=[route]), follow=True)
        heading = target.partition("#")[2]
        assert page.status_code == 200 and (not heading or f'id="{heading}"' in page.text), target


def test_the_contents_lead_to_every_page_but_the_maintainers(organiser):
    listed = [name for _, pages in organiser.get("/manual/").context["tasks"] for _, name in pages]
    assert listed[0] == "first-event.md"
    assert {name for name in files() if name.endswith(".md")} ^ set(listed) == {"architecture.md", "pages.md"}


def test_the_manual_serves_its_own_files_alone(organiser):
    assert organiser.get("/manual/../README.md").status_code == 404
    for name in files():
        reply = organiser.get(f"/manual/{name}")
        assert reply.status_code == 200 and (reply.streaming or " style=" not in reply.text)


def test_a_list_that_is_only_kept_for_the_api_is_offered_only_where_it_is_named(owner):
    create_list(TEACHER, "Ours", load_rulebook("strength"))
    spring_cup()
    elo, ann = RatingList.objects.get(slug="elo"), PlayerRow.objects.get(name="Ann Ash")

    def offers_elo(route, *arguments, **query):
        return f"{elo}<" in re.sub(r"\s+<", "<", owner.get(reverse(route, args=arguments), query).text)

    assert not any(
        [offers_elo("calculator:index"), offers_elo("players:adjust", ann.id), offers_elo("public:settings")]
    )
    assert [each.slug for each, _ in owner.get(reverse("rulebooks:index")).context["owners"] if each] == ["strength"]
    edit_site(TEACHER, lists=[elo.id])
    assert offers_elo("calculator:index", list="elo") and offers_elo("public:settings")
