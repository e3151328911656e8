from datetime import date
from html.parser import HTMLParser

import pytest
from django.urls import reverse

from rankbook.club.awards.judging import verdicts_of
from rankbook.club.book import lists, players, privacy
from rankbook.model.events import Sport
from rankbook.model.ranks import Rank
from rankbook.rulebooks import load_rulebook, parse_rulebook, preset_names, preset_text
from rankbook.rulebooks.outline import differences
from rankbook.wording import say
from tests.club.book import TEACHER, elo, id_of, new_list, play, table
from tests.web.people import client_of

pytestmark = pytest.mark.django_db


class Form(HTMLParser):
    """A page's fields, sent as a browser would send them."""

    def __init__(self, client, url, reply=None):
        super().__init__()
        self.client, self.url, self.reply = client, url, reply or client.get(url)
        self.values, self.wrong, self._open = {}, [], None
        self.feed(self.reply.text)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "input" and (given.get("type") != "checkbox" or "checked" in given):
            self.values[given["name"]] = given.get("value", "").replace("\n", "\r\n")
        if tag in ("select", "textarea"):
            self._name = given["name"]
        self._open = self._name if tag == "textarea" or "selected" in given else None
        self.wrong += [given["name"]] if "aria-invalid" in given else []

    def handle_data(self, data):
        if self._open:
            self.values[self._open], self._open = data, None

    def press(self, action, typed=None):
        reply = self.client.post(self.url, self.values | (typed or {}) | {"action": action})
        return Form(self.client, self.url, reply)


def editor(path):
    return Form(client_of("organiser"), f"/rulebooks/{path}")


def cup(name, day):
    """Ann wins three of five."""
    play("Ann-Bo 1-0, Ann-Cy 1-0, Ann-Di 1-0, Ann-Ed 0-1, Ann-Flo 0-1", day, event=name, sport=Sport.GO)


def anns_certificates():
    return [str(v.certificate) for v in verdicts_of(None) if v.wins == 3]


@pytest.fixture
def go_school():
    lists.adopt_rulebook(TEACHER, None, load_rulebook("cga"))
    for name in ("Ann", "Bo", "Cy", "Di", "Ed", "Flo"):
        players.add_player(TEACHER, name, rank=Rank.parse("20k"))
    cup("First", 1)


def test_a_table_is_tried_on_real_games_and_adopted_from_a_day(go_school):
    review = editor("certificates/").press("review", {"certificates:3:3": "17k", "certificates:8:3": "12k"})
    (change,) = review.reply.context["changes"]
    assert (change.player.name, str(change.before), str(change.after)) == ("Ann", "15k", "17k")
    assert len(lists.editions_of(None)) == 1
    assert review.press("adopt", {"start": "2025-03-02"}).reply.status_code == 302
    cup("Second", 9)
    assert anns_certificates() == ["15k", "12k"]
    assert "# What counts as a win." in lists.editions_of(None)[-1].text


def test_past_awards_change_only_on_purpose(go_school):
    review = editor("certificates/").press("review", {"certificates:3:3": "17k"})
    shown = review.press("adopt", {"start": "2025-03-01"})
    (change,) = shown.reply.context["changes"]
    assert (change.player.name, str(change.after), anns_certificates()) == ("Ann", "17k", ["15k"])
    shown.press("adopt")
    assert anns_certificates() == ["17k"]


def test_a_change_is_confirmed_beside_the_figures_for_its_own_day():
    play("Ann-Bo 1-0", day=1)
    play("Cy-Di 1-0", day=9)
    review = editor("lists/elo/").press("review", {"k": "40"})
    assert len(review.reply.context["changes"]) == 4
    shown = review.press("adopt", {"start": "2025-03-05"})
    assert {each.player.name: each.change for each in shown.reply.context["changes"]} == {"Cy": 10, "Di": -10}
    assert len(lists.editions_of(elo().id)) == 1
    shown.press("adopt")
    assert table(elo()) == {"Cy": 1520, "Ann": 1510, "Bo": 1490, "Di": 1480}


@pytest.mark.parametrize(("typed", "ks"), [({}, [20, 32, 40]), ({"throughout": "on"}, [20, 32, 32])])
def test_a_change_dated_before_another_says_where_it_ends(typed, ks):
    play("Ann-Bo 1-0")
    editor("lists/elo/").press("review", {"k": "40"}).press("adopt", {"start": "2025-11-01"})
    shown = editor("lists/elo/").press("review", {"k": "32"}).press("adopt", {"start": "2025-10-01"})
    assert shown.reply.context["later"].start == date(2025, 11, 1)
    assert [say(each) for each in shown.reply.context["differences"]] == ["K: 20 → 32"]
    if typed:
        shown = shown.press("adopt", typed)
    shown.press("adopt", typed)
    assert [each.rulebook.settings.k for each in lists.editions_of(elo().id)] == ks
    assert ("It ends on 1 Nov 2025" in shown.client.get("/rulebooks/").text) == (not typed)


def test_the_editions_and_the_log_say_what_changed():
    review = editor(f"lists/{new_list('sca').slug}/").press("review", {"established.k": "24"})
    review.press("adopt")
    for page in ("/rulebooks/", "/lists/sca/rules/", reverse("results:log")):
        assert "K under 1400: 40 → 24" in review.client.get(page).text


@pytest.mark.parametrize(
    ("preset", "old", "new", "said"),
    [
        ("sca", "reached = 1400, k = 30", "reached = 1400, k = 28", ["K from 1400: 30 → 28"]),
        ("sca", "performance = 1550", "performance = 1600", ["Titles › CA › Performance: 1550 → 1600"]),
        ("sca", "unknown_is_rated = true", "unknown_is_rated = false", ["Rated time › Unknown is rated: yes → no"]),
        ("cga", '["",       "18k",', '["20k", "18k",', ["Certificates › 20k › 1 win: – → 20k"]),
        ("cga", "5k = 15", "10k = 12\n5k = 15.0  # dearer", ["Fees › 10k: – → 12"]),
    ],
)
def test_a_difference_names_its_setting(preset, old, new, said):
    edited = parse_rulebook(preset_text(preset).replace(old, new), "ours")
    assert [say(each) for each in differences(load_rulebook(preset), edited)] == said


def test_a_trial_lists_no_erased_player(go_school):
    privacy.erase_player(TEACHER, id_of("Ann"))
    assert editor("certificates/").press("review", {"certificates:3:3": "17k"}).reply.context["changes"] == []
    moved = editor("lists/elo/").press("review", {"k": "40"}).reply.context["changes"]
    assert sorted(each.player.name for each in moved) == ["Bo", "Cy", "Di", "Ed", "Flo"]


def test_a_list_is_tried_without_moving_a_rating():
    play("Ann-Bo 1-0")
    before = table(elo())
    review = editor("lists/elo/").press("review", {"k": "40"})
    assert {each.player.name: each.change for each in review.reply.context["changes"]} == {"Ann": 10, "Bo": -10}
    assert "k = 40        # the most" in review.press("download").reply.text
    assert review.press("reopen").values["k"] == "40"
    review.press("adopt")
    assert (table(elo()), lists.editions_of(elo().id)[-1].rulebook.settings.k) == (before, 40)


@pytest.mark.parametrize("rules", [name for name in preset_names() if load_rulebook(name).is_rating_system])
def test_every_preset_comes_through_its_form_unchanged(rules):
    play("Ann-Bo 1-0")
    review = editor(f"lists/{new_list(rules).slug}/").press("review")
    assert (review.reply.context["draft"].text, review.reply.context["changes"]) == (load_rulebook(rules).text, [])


def test_a_mistake_is_marked_and_nothing_typed_is_lost():
    typed = {"dan.margin": "lots", "fees:1:1": "-3", "title": "<b>Ours</b>"}
    again = editor("certificates/").press("review", typed)
    assert again.wrong == ["dan.margin", "fees:1:0", "fees:1:1"]
    assert {name: again.values[name] for name in typed} == typed
    assert "<b>Ours" not in again.reply.text


def test_rows_and_rounds_are_added():
    form = editor("certificates/?copy=cga-tables").press("add:fees:1", {"games": "6"}).press("remove:fees:4")
    settings = form.press("review", {"fees:1:0": "15k", "fees:1:1": "12"}).reply.context["draft"].settings
    assert {str(rank): fee for rank, fee in settings.fees.items()} == {"25k": 10, "15k": 12, "5k": 15}
    assert settings.certificates["14k"] == ("", "12k", "10k", "10k", "9k", "9k")


def test_the_finer_steps_are_there_to_start_from():
    assert "?copy=cga-finer" in editor("certificates/").reply.text
    settings = editor("certificates/?copy=cga-finer").press("review").reply.context["draft"].settings
    assert settings.certificates["15k-11k"] == ("", "", "up 1", "up 2", "up 3")


def test_a_draft_of_another_kind_is_refused():
    assert editor("lists/elo/").press("adopt", {"draft": load_rulebook("sca").text}).reply.status_code == 400
