import re
from io import BytesIO
from types import SimpleNamespace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from pypdf import PdfReader

from rankbook.club.awards.models import Certificate
from rankbook.club.book.players import add_player, edit_player
from rankbook.club.events import closing, federation, planning
from rankbook.club.events.models import ManagedEvent
from rankbook.model.events import System
from rankbook.web.events import links
from rankbook.web.events.kinds import TEMPLATES
from tests.club.book import TEACHER, id_of
from tests.events.hall import Hall
from tests.web.people import client_of

pytestmark = pytest.mark.django_db
FOUR = "Ann Quill 15k, Maple School; Bo Quill 15k, Maple School; Cy Reed 12k; Di Reed 12k"


@pytest.fixture
def teacher():
    return client_of("organiser")


def as_shown(form):
    return {field.name: "" if field.value() in (None, False) else field.value() for field in form}


def texts(reply):
    return " ".join(page.extract_text() for page in PdfReader(BytesIO(reply.getvalue())).pages)


@pytest.mark.parametrize("template", TEMPLATES)
def test_each_template_runs_to_the_end_and_its_settings_save_unchanged(teacher, template):
    url = f"/events/new/{template}/"
    given = as_shown(teacher.get(url).context["form"]) | {"name": "Cup", "sport": "go", "novice_size": 13}
    given["rounds"] = 3
    teacher.post(teacher.post(url, given).url, {"text": "Ann 5k\nBo 6k\nCy 7k"})
    hall = Hall.__new__(Hall)
    hall.id = ManagedEvent.objects.get().pk
    before = hall.now.tournament.event
    url = f"/events/{hall.id}/settings/"
    assert teacher.post(url, as_shown(teacher.get(url).context["form"])).status_code == 302
    assert hall.now.tournament.event == before
    for _ in range(3):
        hall.play()
    assert not hall.now.rounds_left
    assert "The event is closed" in teacher.post(f"/events/{hall.id}/finish/", follow=True).text
    for format in federation.FILES[hall.now.tournament.sport]:
        file = teacher.get(f"/events/{hall.id}/files/{format}/").getvalue().decode()
        assert set(re.findall(r"\b(?:Ann|Bo|Cy)\b", file)) == {"Ann", "Bo", "Cy"}


def test_players_come_from_the_club_and_from_a_spreadsheet(teacher):
    hall, member = Hall(FOUR), add_player(TEACHER, "Ed Member", certificate="9k")
    teacher.post(f"/events/{hall.id}/entries/pick/", {"player": member.id})
    sheet = SimpleUploadedFile("class.csv", "Nom;Prénom;Rang\nÉté;Flo;20k\n".encode("cp1252"))
    page = teacher.post(f"/events/{hall.id}/entries/add/", {"file": sheet}, follow=True).text
    assert re.search("Ed Member.*9k.*Été Flo.*20k", page, re.S)


def test_a_list_with_a_bad_line_enters_nobody_and_stays_typed(teacher):
    hall = Hall(FOUR)
    page = teacher.post(f"/events/{hall.id}/entries/add/", {"text": "Ed 9k\nFlo 9kk"}).text
    assert "line 2" in page and "Ed 9k" in page and len(hall.now.present) == 4


def test_the_print_outs_name_the_players(teacher):
    hall = Hall(FOUR)
    hall.play()
    for sheet in ("rounds/1/pairings", "rounds/1/slips", "wall-chart", "name-cards"):
        assert "Ann Quill" in texts(teacher.get(f"/events/{hall.id}/{sheet}.pdf"))


def test_the_halls_pages_show_no_private_detail():
    hall = Hall(FOUR)
    edit_player(TEACHER, id_of("Ann Quill"), born="2016-05-31", email="ann@example.org", household="Quills")
    hall.play()
    day = hall.now.managed
    views = ("", f"{id_of('Ann Quill')}/", "wall/?show=names", "wall/?show=tables", "wall/?show=standings")
    paths = [f"/hall/results/{day.volunteer_key}/", *(f"/hall/{day.hall_key}/{view}" for view in views)]
    for page in (Client().get(path).text for path in paths):
        assert "Ann Q." in page and not re.search("Quill|Maple|2016-05|example.org", page)
    planning.edit_hall(TEACHER, hall.id, full_names=True)
    assert all("Ann Quill" in Client().get(path).text for path in paths)


def test_a_key_opens_one_page_of_one_event_until_it_is_renewed():
    hall, other = Hall(FOUR), Hall("Ed 9k; Flo 9k", day=2)
    day, tap = hall.now.managed, {"game": hall.release()[0].game, "result": "1-0", "seen": "*"}
    assert Client().post(f"/hall/results/{day.hall_key}/", tap).status_code == 404
    assert Client().post(f"/hall/results/{other.now.managed.volunteer_key}/", tap).status_code == 400
    assert Client().get(f"/hall/{day.hall_key}/{id_of('Ed')}/").status_code == 404
    assert hall.results() == ["*", "*"]
    Client().post(f"/hall/results/{day.volunteer_key}/", tap)
    assert hall.results() == ["1-0", "*"]
    planning.renew_key(TEACHER, hall.id, "volunteer_key")
    old = Client().get(f"/hall/results/{day.volunteer_key}/")
    assert old.status_code == 404 and "Ask the organiser" in old.text


def test_a_draft_is_hidden_from_the_hall():
    hall = Hall(FOUR)
    hall.draft()
    assert "Table" not in Client().get(f"/hall/{hall.now.managed.hall_key}/").text


def test_a_family_signs_up_and_a_raised_rank_is_flagged(teacher):
    hall = Hall(FOUR)
    add_player(TEACHER, "Ed Member", certificate="9k")
    teacher.post(f"/events/{hall.id}/hall/", {"signing_up": "1"})
    reply = Client().post(
        f"/hall/sign-up/{hall.now.managed.sign_up_key}/", {"name": "Ed Member", "rank": "3k"}, follow=True
    )
    assert "Thank you" in reply.text
    assert "Stronger than the club's 9k" in teacher.get(f"/events/{hall.id}/entries/").text
    teacher.post(f"/events/{hall.id}/entries/sign-ups/", {"approve": hall.now.managed.sign_ups.get().id})
    assert str(hall.now.tournament.rank(id_of("Ed Member"))) == "3k"


def test_phones_are_let_in_on_request_and_again_after_a_restart_on_the_same_network(settings, monkeypatch):
    def on_network(address):
        ips = [SimpleNamespace(ip=ip) for ip in ("127.0.0.1", "169.254.0.9", address)]
        monkeypatch.setattr(links.ifaddr, "get_adapters", lambda: [SimpleNamespace(nice_name="Wi-Fi", ips=ips)])
        monkeypatch.setattr(links, "_listening", set())
        settings.NETWORK_URL = ""

    served, hall, teacher = [], Hall(FOUR), client_of("organiser")
    monkeypatch.setattr(links, "_serve", lambda *where: served.append(where))
    settings.BOUND, url, here = ("127.0.0.1", 8361), f"/events/{hall.id}/hall/", {"HTTP_HOST": "127.0.0.1:8361"}
    on_network("192.168.1.20")
    assert "Let phones in" in teacher.get(url, **here).text and links.resume() == ""
    teacher.post(url, {"address": "192.168.1.20"}, **here)
    assert f"http://192.168.1.20:8361/hall/{hall.now.managed.hall_key}/" in teacher.get(url, **here).text
    on_network("192.168.1.20")
    assert links.resume() == "http://192.168.1.20:8361"
    on_network("10.0.0.7")
    assert (links.resume(), served) == ("", [("192.168.1.20", 8361)] * 2)


def test_closing_issues_certificates_at_a_rating_tournament_alone(teacher):
    halls = Hall(FOUR), Hall("Ed 9k; Flo 9k", System.MCMAHON, day=2)
    for hall in halls:
        hall.play()
        teacher.post(f"/events/{hall.id}/finish/")
    assert [Certificate.objects.filter(event=hall.id).count() for hall in halls] == [2, 0]
    assert "Quill Ann" in teacher.get(f"/events/{halls[0].id}/files/h9/").getvalue().decode()


def test_a_game_without_komi_is_the_egds_handicap_one_and_does_not_set_the_events_komi(teacher):
    hall = Hall("Ann 4d; Bo 3d; Cy 2d; Di 1d; Ed 9k; Flo 9k")
    assert [seat.komi for seat in hall.draft()] == [0.5, 0.5, 7.5]
    hall.play()
    file = teacher.get(f"/events/{hall.id}/files/h9/").getvalue().decode()
    assert "KM[7.5]" in file and sorted(re.findall(r"/w(\d)", file)) == ["0", "1", "1"]


def test_prizes_go_by_age_and_by_as_many_pupils_as_the_organiser_says(teacher):
    hall = Hall("Ann 9k, Oak; Bo 9k, Oak; Cy 9k, Oak; Di 9k, Elm")
    hall.play(winner=id_of("Di"))
    assert "years of birth. Add them" in teacher.get(f"/events/{hall.id}/finish/?ages=10").text
    for name, born in (("Ann", "2020"), ("Bo", "2000"), ("Cy", "2000")):
        edit_player(TEACHER, id_of(name), born=born)
    for _ in range(2):
        hall.play(winner=id_of("Di"))

    def finish(**asked):
        return teacher.get(f"/events/{hall.id}/finish/", asked)

    def oak(**asked):
        return next(row.score for row in finish(**asked).context["clubs"] if row.club == "Oak")

    assert oak() == 3 > oak(team=1)
    division, rows = finish(ages="U10").context["podiums"][-1]
    assert (division.name, [person.name for _, person in rows]) == ("10k–6k U10", ["Ann"])
    assert "U10" in texts(teacher.get(f"/events/{hall.id}/wall-chart.pdf?ages=U10"))
    assert "Write age limits" in finish(ages="young").text


def test_children_with_one_short_name_are_told_apart_without_giving_a_name_away():
    hall = Hall(
        "Mei Ashgrove 9k; Mei Appleby 9k; Mei Bell 9k; Bo Li 9k; Bo Lu 9k; 王小明 9k; 王小红 9k; 王明 9k; 李小龙 9k"
    )
    expected = ["Mei As.", "Mei Ap.", "Mei B.", "Bo …i", "Bo …u", "王○明", "王○红", "○明", "李○○"]
    assert sorted(hall.now.hall_names.values()) == sorted(expected)


def test_a_family_sees_no_place_before_a_round_is_over_and_no_table_after_the_event():
    hall = Hall(FOUR)
    family, seats = f"/hall/{hall.now.managed.hall_key}/", hall.release()
    for seat in seats:
        assert "Place" not in Client().get(f"{family}{seats[0].white}/").text
        hall.report(seat, "1-0")
    assert "Place 1" in Client().get(f"{family}{seats[0].white}/").text and "Table 1" in Client().get(family).text
    closing.close(TEACHER, hall.id)
    assert "Table 1" not in Client().get(family).text


def test_advice_without_games_waits_on_the_entrys_own_page(teacher):
    hall = Hall(FOUR)
    assert "Enter at" not in teacher.get(f"/advice/entries/{hall.id}/").text
    assert "Enter at 17k" in teacher.get(f"/advice/entries/{hall.id}/?player={id_of('Ann Quill')}").text


def test_an_entry_rank_typed_in_chinese_is_told_the_scale(teacher):
    url = f"/events/{Hall(FOUR).id}/entries/{id_of('Cy Reed')}/"
    assert "4级 in China" in teacher.post(url, {"rank": "11级"}, follow=True).text
