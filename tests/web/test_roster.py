import re

import pytest

from rankbook.club.book import players
from rankbook.club.book.merging import likely_duplicates
from rankbook.club.book.models import EventRow, PlayerRow
from tests.club.book import TEACHER, elo, id_of, play, table
from tests.web.people import client_of
from tests.web.queries import queries

pytestmark = pytest.mark.django_db


def found(client, **query):
    return [player.name for player in client.get("/players/", query).context["page"]]


def test_the_index_ignores_case_and_accents_and_narrows_by_group(organiser):
    players.add_player(TEACHER, "Zoë Marigold", school="Hill", school_class="Acorns", household="Quiet Lane")
    players.add_player(TEACHER, "Zoe Brook", school="Hill", school_class="Cedars")
    assert found(organiser, q="ZOE") == ["Zoe Brook", "Zoë Marigold"]
    assert found(organiser, q="zoë", school_class="Cedars") == ["Zoe Brook"]
    assert found(organiser, household="Quiet Lane") == ["Zoë Marigold"]


def test_households_are_for_organisers_alone():
    players.add_player(TEACHER, "Ann", household="Quiet Lane")
    players.add_player(TEACHER, "Bo")
    volunteer = client_of("volunteer")
    assert "Quiet Lane" not in volunteer.get("/players/").text
    assert found(volunteer, household="Quiet Lane") == ["Ann", "Bo"]


def test_an_adjustment_needs_its_reason_and_moves_the_rating(organiser):
    play("Ann-Bo 1-0")
    url, answers = f"/players/{id_of('Ann')}/adjust/", {"rating_list": elo().id, "rating": 1800, "day": "2025-04-01"}
    assert list(organiser.post(url, answers).context["form"].errors) == ["why"]
    assert "Summer camp" in organiser.post(url, answers | {"why": "Summer camp"}, follow=True).text
    assert table()["Ann"] == 1800


def test_near_names_are_suggested_unless_they_have_met():
    play("Hazell-Cy 1-0, Hazelle-Di 1-0, Emilio-Emilia 1-0")
    assert [(one.name, other.name) for one, other in likely_duplicates()] == [("Hazell", "Hazelle")]
    assert likely_duplicates(id_of("Cy")) == []


def test_export_then_erasure_which_needs_the_name_typed(organiser):
    play("Zoë-Bo 1-0")
    zoe = id_of("Zoë")
    assert organiser.post(f"/players/{zoe}/export/").json()["player"]["name"] == "Zoë"
    organiser.post(f"/players/{zoe}/privacy/", {"name": "Bo"})
    assert "Zoë" in table()
    organiser.post(f"/players/{zoe}/privacy/", {"name": "zoe"})
    assert [url for url in ("/players/", "/results/", "/results/log/") if "Zoë" in organiser.get(url).text] == []


def test_queries_do_not_grow_with_the_rows(organiser):
    def grow(rounds):
        for number in rounds:
            play(f"Ann-Bo{number} 1-0, Hazel{number}-Hazell{number} 1-0", event="Cup", round=number + 1)
            play(f"Juniper{number}-Ann 1-0, Junipers{number}-Ann 0-1", event=f"Open {number}")
        ann = id_of("Ann")
        pages = ["/players/", "/players/duplicates/", f"/players/{ann}/history/", "/results/", "/results/new/"]
        pages += ["/results/log/", "/events/", "/events/{}/", "/events/{}/games/", f"/events/{{}}/players/{ann}/"]
        cup = EventRow.objects.get(name="Cup").id
        return {page: queries(organiser, page.format(cup)) for page in pages}

    assert grow(range(2)) == grow(range(2, 8))


def test_a_page_left_open_does_not_undo_another_teachers_change(organiser):
    play("Ann-Bo 1-0")
    url = f"/players/{id_of('Ann')}/edit/"

    def save(page):
        seen = re.search(r'name="seen" value="(.*?)"', page.text)[1]
        return organiser.post(url, {"name": "Ann", "school": "Oak", "school_class": "", "seen": seen})

    opened = organiser.get(url)
    players.edit_player(TEACHER, id_of("Ann"), school_class="Acorns")
    warned = save(opened)
    assert list(warned.context["form"].errors) == ["school_class"] and "changed this to “Acorns”" in warned.text
    assert save(warned).status_code == 302
    assert PlayerRow.objects.values_list("school", "school_class").get(name="Ann") == ("Oak", "")
