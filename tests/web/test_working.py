"""Pages that say that they are working, and pages whose cost must not follow the size of the book."""

import re
from concurrent.futures import Future
from datetime import timedelta
from html import unescape

import pytest
from django.db import connection
from django.utils import timezone

from rankbook.club.advice import advising
from rankbook.club.awards import issuing, printing
from rankbook.club.awards.holders import holders
from rankbook.club.awards.models import Certificate
from rankbook.club.book import games, players
from rankbook.club.book.cache.replay import Replay
from rankbook.club.book.merging import merge_players
from rankbook.club.book.models import GameRow
from rankbook.club.book.preview import rehearse
from rankbook.club.events.entries import edit_entry
from rankbook.club.fees import accounts, payments
from rankbook.model.ranks import Rank
from rankbook.web.events import entering
from rankbook.web.shell import working
from tests.club.awards import certificate_of, fee_of, spring_cup
from tests.club.book import TEACHER, id_of, play
from tests.events.hall import Hall

pytestmark = pytest.mark.django_db
HTMX = {"HX-Request": "true"}


class HeldBack(list):
    """Stands in for the threads: a job runs when the test says so, and in the test's own transaction."""

    def __call__(self, job, work):
        self.append((job.answer, work))

    def finish(self):
        answer, work = self.pop(0)
        try:
            answer.set_result(work())
        except Exception as error:
            answer.set_exception(error)


@pytest.fixture
def jobs(monkeypatch):
    monkeypatch.setattr(working, "_jobs", working._Jobs())
    monkeypatch.setattr(working, "_PATIENCE", 0)
    monkeypatch.setattr(working, "_begin", held := HeldBack())
    return held


def again(client, page):
    """Repeats the request as the notice does."""
    ((form, inside),) = re.findall(r"<form([^>]*data-working[^>]*)>(.*?)</form>", page.text, re.DOTALL)
    ((method, url),) = re.findall(r'hx-(get|post)="([^"]*)"', form)
    fields = {name: unescape(value) for name, value in re.findall(r'name="([^"]*)" value="([^"]*)"', inside)}
    return getattr(client, method)(unescape(url), fields, headers=HTMX)


def test_every_slow_page_says_that_it_is_working_and_then_answers(organiser, jobs):
    spring_cup()
    hall, ann, bo = Hall("Ann Ash; Bo Ash", day=20), id_of("Ann Ash"), id_of("Bo Ash")
    for url in (
        *("/advice/", "/advice/groups/", "/advice/schools/", "/advice/received/", f"/advice/entries/{hall.id}/"),
        *("/waiting/", "/certificates/", "/certificates/flags/", "/schools/entry-list/"),
        *(f"/players/{ann}/merge/{bo}/", f"/results/{GameRow.objects.earliest('id').id}/void/"),
        f"/events/{hall.id}/entries/add/?strengths",
    ):
        page = organiser.get(url)
        assert (url, again(organiser, page).status_code, len(jobs)) == (url, 204, 1)
        jobs.finish()
        done = again(organiser, page)
        assert (url, done.status_code, "asked-at" in done.text, jobs) == (url, 200, False, [])


def test_an_answer_begun_before_a_change_is_not_shown_to_one_who_asks_after_it(organiser, jobs):
    event = spring_cup()
    first = organiser.get("/certificates/")
    answer, work = jobs.pop()
    stale = work()
    issuing.issue_event(TEACHER, event)
    second = organiser.get("/certificates/")
    assert jobs == []
    answer.set_result(stale)
    assert again(organiser, second).status_code == 204
    jobs.finish()
    assert [len(again(organiser, page).context["ready"]) for page in (second, first)] == [0, 1]


def test_a_posted_preview_is_repeated_with_what_was_typed_and_saves_nothing(organiser, jobs):
    spring_cup()
    game = GameRow.objects.filter(result="1-0").earliest("id")
    form = organiser.get(url := f"/results/{game.id}/change/").context["form"]
    typed = {field.name: "" if field.value() is None else field.value() for field in form}
    page = organiser.post(url, typed | {"result": "0-1"})
    jobs.finish()
    assert again(organiser, page).context["preview"].game.result == "0-1"
    assert GameRow.objects.get(id=game.id).result == "1-0"


def test_a_refusal_reaches_the_page_that_waited(organiser, jobs):
    spring_cup()
    page = organiser.get(f"/players/{id_of('Ann Ash')}/merge/{id_of('Di Dunn')}/")
    jobs.finish()
    assert again(organiser, page).context["form"].non_field_errors()


@pytest.mark.parametrize("asked", ["nan", "inf", "-1", "soon", "9e99"])
def test_a_time_that_cannot_be_is_a_first_asking(organiser, jobs, asked):
    page = organiser.get("/certificates/", {"asked-at": asked}, headers=HTMX)
    jobs.finish()
    assert "ready" in again(organiser, page).context


@pytest.mark.parametrize("fails", [False, True])
def test_the_thread_hands_back_what_the_work_gives_or_raises(fails):
    working._begin(working._Job("", 0, answer := Future()), lambda: 1 / (not fails))
    assert isinstance(answer.exception(30), ZeroDivisionError) if fails else answer.result(30) == 1


def test_advice_is_kept_through_fees_and_entries_and_not_through_a_correction():
    issuing.issue_event(TEACHER, spring_cup())
    hall, ann = Hall("Ann Ash; Bo Ash", day=20), id_of("Ann Ash")
    kept = advising.club_advice()
    payments.take_payment(TEACHER, [fee_of("Cy Cole").id])
    edit_entry(TEACHER, hall.id, ann, rank=Rank.parse("9k"))
    assert advising.club_advice() is kept
    games.correct_game(TEACHER, GameRow.objects.filter(result="1-0").earliest("id").id, result="0-1")
    assert advising.club_advice() is not kept
    players.edit_player(TEACHER, ann, name="Anna Ash")
    assert advising.club_advice().players[ann].name == "Anna Ash"


def test_a_rehearsal_replays_nothing_inside_its_transaction(monkeypatch):
    play("Ann-Bo 1-0, Anne-Cy 1-0")
    outside, depths, replay = len(connection.atomic_blocks), [], Replay.play
    monkeypatch.setattr(Replay, "play", lambda *given: depths.append(len(connection.atomic_blocks)) or replay(*given))
    ann, anne = id_of("Ann"), id_of("Anne")
    (lines, *_), _, _ = rehearse(TEACHER, lambda: merge_players(TEACHER, anne, ann), list)
    assert lines.after[ann].rating > lines.before[ann].rating
    assert set(depths) == {outside}


def test_the_databases_sums_are_the_fees_own_and_whole_book_pages_read_no_settled_line(organiser, monkeypatch):
    issuing.issue_event(TEACHER, spring_cup())
    payments.waive(TEACHER, [fee_of("Ann Ash").id], amount=250)
    payments.take_payment(TEACHER, [fee_of("Bo Ash").id])
    payments.cancel_receipt(TEACHER, payments.take_payment(TEACHER, [fee_of("Cy Cole").id]).id)
    for name in ("Bo Ash", "Cy Cole"):
        issuing.revoke(TEACHER, certificate_of(name).id)

    def figures(listed):
        return sorted((it.charged, it.waived, it.paid, it.due, it.to_refund) for it in listed)

    assert figures(accounts.fee_sums()) == figures(accounts.fees()) == [(0, 0, 1000, 0, 1000), (1000, 250, 0, 750, 0)]
    payments.take_payment(TEACHER, [it.id for it in accounts.fees() if it.to_refund])
    assert figures(accounts.fee_sums()) == figures(accounts.fees()) == [(0, 0, 0, 0, 0), (1000, 250, 0, 750, 0)]
    monkeypatch.setattr(accounts, "Fee", None)
    for url in ("/waiting/", "/fees/", "/fees/?by=school", "/fees/?by=event", "/fees/passed-on/"):
        assert organiser.get(url).status_code == 200


def test_the_ranks_of_a_long_list_to_pick_from_follow_the_page(organiser, monkeypatch):
    spring_cup()
    url = f"/events/{Hall('Ann Ash', day=20).id}/entries/add/"
    at_once = organiser.get(url).context["members"]
    monkeypatch.setattr(entering, "_MOST_JUDGED_AT_ONCE", 2)
    page = organiser.get(url).context
    assert {rank for _, rank in page["members"]} == {""} != {rank for _, rank in at_once}
    assert organiser.get(f"{url}?{page['strengths_query']}").context["members"] == at_once


def test_home_lists_certificates_until_the_club_opens_them_for_printing(organiser):
    issuing.issue_event(TEACHER, event := spring_cup())

    def listed():
        return [(held.id, count) for held, count in organiser.get("/waiting/").context["to_print"]]

    printing.held_pdf(holders(Certificate.objects.all())[:1])  # as a family downloads it
    assert listed() == [(event, 3)]
    organiser.get(f"/events/{event}/certificates.pdf", {"school": "Birch School"})
    assert listed() == [(event, 2)]
    issuing.revoke(TEACHER, certificate_of("Bo Ash").id)
    assert listed() == [(event, 1)]
    Certificate.objects.update(issued=timezone.now() - timedelta(days=31))
    assert listed() == []
