"""The pages that keep one player's record."""

import pytest

from rankbook.club.awards import issuing
from rankbook.club.awards.holdings import holding
from rankbook.club.awards.judging import verdicts_of
from rankbook.club.awards.matchups import matchup
from rankbook.club.book import players, undoing
from rankbook.club.book.club import the_club
from rankbook.club.book.models import AuditEntry, Guardian, PlayerRow
from rankbook.club.book.ratings import listings
from rankbook.club.publishing.families import give_link
from tests.club.awards import spring_cup, states
from tests.club.book import TEACHER, id_of, load, new_list, play, table, wall_chart
from tests.web.queries import queries
from tests.web.test_api import holder

pytestmark = pytest.mark.django_db


def row(name):
    return PlayerRow.objects.get(name=name)


def send(client, name, page, /, **answers):
    return client.post(f"/players/{id_of(name)}/{page}/", answers)


def as_shown(client, name, page):
    form = client.get(f"/players/{id_of(name)}/{page}/").context["form"]
    return {field.name: field.value() for field in form if field.value()}


def test_a_player_moves_in_with_a_certificate_and_a_title(organiser):
    new_list("sca")
    organiser.post("/players/new/", {"name": "Ann", "certificate": "15 kyu", "titles": ["CC"], "aliases": "A.\nAnnie"})
    ann = players.details_of(PlayerRow.objects.get())
    assert (str(ann["certificate"]), ann["titles"], ann["aliases"]) == ("15k", ["CC"], ["A.", "Annie"])


@pytest.mark.parametrize("page", ["edit", "start", "membership"])
def test_saving_a_form_as_it_was_shown_changes_nothing(organiser, page):
    details = {"rank": "9k", "rating": 1234.5, "aliases": ["Annie"], "titles": ["XX"], "born": "2015"}
    ann = players.add_player(TEACHER, "Lin Ann", family_first=True, school="Hill", household="Oak", **details)
    assert send(organiser, "Lin Ann", page, **as_shown(organiser, "Lin Ann", page)).status_code == 302
    assert [entry.action for entry in undoing.entries(player=ann.id)] == ["audit.player_added"]


def test_a_namesake_is_asked_about_and_needs_no_number(organiser):
    players.add_player(TEACHER, "Ann")
    reply = organiser.post("/players/new/", {"name": "ann", "school": "Riverbend"})
    assert [each.name for each in reply.context["alike"]] == ["Ann"] and 'value="Riverbend"' in reply.text
    assert PlayerRow.objects.count() == 1
    organiser.post("/players/new/", {"name": "ann", "school": "Riverbend", "namesake": "on"})
    assert len({each.uid for each in PlayerRow.objects.all()}) == 2


def test_the_31st_of_february_is_refused_beside_its_field(organiser):
    assert list(organiser.post("/players/new/", {"name": "Ann", "born": "2015-02-31"}).context["form"].errors) == [
        "born"
    ]


@pytest.mark.parametrize("page", ["raise", "adjust"])
def test_a_raise_sets_the_rank_everywhere_and_leaves_the_past(organiser, page):
    cup, strength = spring_cup(), new_list("strength", sport="go")
    issuing.issue_event(TEACHER, cup)
    past = verdicts_of(None), states(cup), listings(strength)
    answers = {"rank": "12k", "day": "2025-03-01", "why": "Summer camp", "rating_list": strength.id}
    assert send(organiser, "Di Dunn", page, **answers).status_code == 302
    assert str(holding(row("Di Dunn")).entry) == "12k"
    assert matchup(strength, id_of("Di Dunn"), id_of("Bo Ash")).white.name == "Di Dunn"
    assert "12" in organiser.get(f"/family/{give_link(TEACHER, id_of('Di Dunn')).secret}/").text
    assert "Summer camp" in organiser.get(f"/players/{id_of('Di Dunn')}/").text
    assert (verdicts_of(None), states(cup), listings(strength)) == past
    assert send(organiser, "Di Dunn", page, **answers).context["form"].errors


def test_a_rank_below_the_certificate_that_was_earned_is_no_raise(organiser):
    spring_cup()
    assert send(organiser, "Ann Ash", "raise", rank="17k", day=the_club().today(), why="Keen").context["form"].errors


def test_a_certificate_from_elsewhere_is_held_from_its_day_and_undermines_none(organiser):
    issuing.issue_event(TEACHER, cup := spring_cup())
    past = verdicts_of(None), states(cup)
    send(organiser, "Cy Cole", "certificate", rank="9k", day="2025-02-01", issuer="Lakeside Go Club")
    now = holding(row("Cy Cole"))
    assert (str(now.held), str(now.entry)) == ("9k", "9k")
    assert [each.where for each in now.gained if each.elsewhere] == ["Lakeside Go Club"]
    assert (verdicts_of(None), states(cup)) == past


def test_correcting_a_starting_rank_shows_what_it_rewrites_first(organiser):
    spring_cup()
    past, entries = verdicts_of(None), AuditEntry.objects.count()
    (effect,) = send(organiser, "Cy Cole", "start", rank="12k").context["effects"].certificates
    assert (effect.player.name, str(effect.before)) == ("Cy Cole", "18k")
    assert (verdicts_of(None), AuditEntry.objects.count()) == (past, entries)
    send(organiser, "Cy Cole", "start", rank="12k", confirm="")
    assert [each.certificate for each in verdicts_of([id_of("Cy Cole")])] == [effect.after]


def test_each_game_has_its_own_starting_figures(organiser):
    sca, egf = new_list("sca"), new_list("egf")
    load("", roster="name,rank\nAnn,15k\n", sport="go")
    in_go = table(egf)
    organiser.post(f"/players/{id_of('Ann')}/start/?game=chess", {"rating": 1450})
    assert (table(sca), table(egf)) == ({"Ann": 1450}, in_go)


def test_a_merge_is_foreseen_keeps_the_chosen_name_and_can_be_undone(organiser):
    play("Hazell-Cy 1-0, Hazelle-Di 1-0")
    one, other = id_of("Hazell"), id_of("Hazelle")
    url = f"/players/{one}/merge/{other}/"
    assert url in organiser.get("/players/duplicates/").text
    page = organiser.get(url, {"keep": other}).context
    ((_, lines),) = page["lines"]
    assert ("Games", "1", "1") in page["compared"] and wall_chart() == "Hazell-Cy 1-0, Hazelle-Di 1-0"
    organiser.post(url, {"keep": other})
    assert [round(line.rating, 1) for line in lines] == [1510, 1510, table()["Hazelle"]]
    assert wall_chart() == "Hazelle-Cy 1-0, Hazelle-Di 1-0"
    organiser.post(f"/results/log/{undoing.entries()[0].id}/undo/")
    assert wall_chart() == "Hazell-Cy 1-0, Hazelle-Di 1-0"


def test_two_who_have_met_are_told_so_before_the_button(organiser):
    play("Ann-Bo 1-0")
    page = organiser.get(f"/players/{id_of('Ann')}/merge/{id_of('Bo')}/")
    assert page.context["form"].non_field_errors() and 'name="keep"' not in page.text


def test_a_household_keeps_its_guardians_and_its_link_when_a_child_moves(organiser):
    spring_cup()
    link = f"/family/{give_link(TEACHER, id_of('Ann Ash')).secret}/"
    contact = {"name": "Pat Ash", "phone": "555 0100", "email": "pat@example.org", "language": "fr"}
    for _reload in range(2):
        send(organiser, "Ann Ash", "household/guardians/new", **contact)
    assert list(Guardian.objects.values(*contact)) == [contact]
    send(organiser, "Ann Ash", "household", act="join", sibling="Cy Cole")
    shown = organiser.get(link).text
    assert [name for name in ("Ann Ash", "Bo Ash", "Cy Cole") if name in shown] == ["Bo Ash"]
    guardian = f"household/guardians/{Guardian.objects.get().id}"
    assert send(organiser, "Ann Ash", guardian, remove="").status_code == 404
    send(organiser, "Bo Ash", guardian, **contact | {"phone": "555 0199"})
    assert "555 0199" in organiser.get(f"/players/{id_of('Bo Ash')}/household/").text
    send(organiser, "Bo Ash", guardian, remove="")
    assert not Guardian.objects.exists()


def test_a_guest_leaves_the_list_by_page_and_comes_back_by_the_api(organiser):
    play("Ann-Bo 1-0")
    send(organiser, "Ann", "membership", status="guest", day="2025-03-01")
    assert list(table()) == ["Bo"]
    reply = holder().patch(f"/api/v1/players/{id_of('Ann')}", {"membership": "member"}, "application/json")
    assert (reply.json()["membership"], list(table())) == ("member", ["Ann", "Bo"])


def test_the_apis_list_of_players_takes_no_more_queries_for_more_of_them():
    def grown(numbers):
        for number in numbers:
            players.add_player(TEACHER, f"Ann {number}", rank="9k", school=f"School {number}")
        return queries(client, "/api/v1/players")

    client = holder()
    assert grown(range(2)) == grown(range(2, 8))
