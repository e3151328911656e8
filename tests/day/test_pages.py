import re
from io import BytesIO
from types import SimpleNamespace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from pypdf import PdfReader

from rankbook.club.awards.models import Certificate
from rankbook.club.book.players import add_player, edit_player
from rankbook.club.day import closing, planning
from rankbook.club.day.models import Day
from rankbook.model.events import System
from rankbook.web.day import network
from rankbook.web.day.setup_form import TEMPLATES
from tests.club.book import TEACHER, id_of
from tests.day.hall import Hall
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
    url = f"/day/new/{template}/"
    given = as_shown(teacher.get(url).context["form"]) | {"name": "Cup", "sport": "go", "novice_size": 13}
    teacher.post(teacher.post(url, given).url, {"text": "Ann 5k\nBo 6k\nCy 7k"})
    hall = Hall.__new__(Hall)
    hall.id = Day.objects.get().pk
    before = hall.now.tournament.event
    url = f"/day/{hall.id}/settings/"
    assert teacher.post(url, as_shown(teacher.get(url).context["form"])).status_code == 302
    assert hall.now.tournament.event == before
    hall.play()
    assert "The event is closed" in teacher.post(f"/day/{hall.id}/finish/", follow=True).text
    for format in closing.FILES[hall.now.tournament.sport]:
        assert b"Ann" in teacher.get(f"/day/{hall.id}/files/{format}/").getvalue()


def test_players_come_from_the_club_and_from_a_spreadsheet(teacher):
    hall, member = Hall(FOUR), add_player(TEACHER, "Ed Member", certificate="9k")
    teacher.post(f"/day/{hall.id}/players/pick/", {"player": member.id})
    sheet = SimpleUploadedFile("class.csv", "Nom;Prénom;Rang\nÉté;Flo;20k\n".encode("cp1252"))
    page = teacher.post(f"/day/{hall.id}/players/add/", {"file": sheet}, follow=True).text
    assert re.search("Ed Member.*9k.*Été Flo.*20k", page, re.S)


def test_a_list_with_a_bad_line_enters_nobody_and_stays_typed(teacher):
    hall = Hall(FOUR)
    page = teacher.post(f"/day/{hall.id}/players/add/", {"text": "Ed 9k\nFlo 9kk"}).text
    assert "line 2" in page and "Ed 9k" in page and len(hall.now.present) == 4


def test_the_print_outs_name_the_players(teacher):
    hall = Hall(FOUR)
    hall.play()
    for sheet in ("rounds/1/pairings", "rounds/1/slips", "wall-chart", "name-cards"):
        assert "Ann Quill" in texts(teacher.get(f"/day/{hall.id}/{sheet}.pdf"))


def test_the_halls_pages_show_no_private_detail():
    hall = Hall(FOUR)
    edit_player(TEACHER, id_of("Ann Quill"), born="2016-05-31", email="ann@example.org", household="Quills")
    hall.play()
    day = hall.now.day
    views = ("", f"{id_of('Ann Quill')}/", "wall/?show=names", "wall/?show=tables", "wall/?show=standings")
    paths = [f"/hall/results/{day.volunteer_key}/", *(f"/hall/{day.hall_key}/{view}" for view in views)]
    for page in (Client().get(path).text for path in paths):
        assert "Ann Q." in page and not re.search("Quill|Maple|2016-05|example.org", page)
    planning.edit_hall(TEACHER, hall.id, full_names=True)
    assert all("Ann Quill" in Client().get(path).text for path in paths)


def test_a_key_opens_one_page_of_one_event_until_it_is_renewed():
    hall, other = Hall(FOUR), Hall("Ed 9k; Flo 9k", day=2)
    day, tap = hall.now.day, {"game": hall.release()[0].game, "result": "1-0", "seen": "*"}
    assert Client().post(f"/hall/results/{day.hall_key}/", tap).status_code == 404
    assert Client().post(f"/hall/results/{other.now.day.volunteer_key}/", tap).status_code == 400
    assert Client().get(f"/hall/{day.hall_key}/{id_of('Ed')}/").status_code == 404
    assert hall.results() == ["*", "*"]
    Client().post(f"/hall/results/{day.volunteer_key}/", tap)
    assert hall.results() == ["1-0", "*"]
    planning.renew_key(TEACHER, hall.id, "volunteer_key")
    assert Client().get(f"/hall/results/{day.volunteer_key}/").status_code == 404


def test_a_draft_is_hidden_from_the_hall():
    hall = Hall(FOUR)
    hall.draft()
    assert "Table" not in Client().get(f"/hall/{hall.now.day.hall_key}/").text


def test_a_family_signs_up_and_a_raised_rank_is_flagged(teacher):
    hall = Hall(FOUR)
    add_player(TEACHER, "Ed Member", certificate="9k")
    teacher.post(f"/day/{hall.id}/hall/", {"signing_up": "1"})
    reply = Client().post(
        f"/hall/sign-up/{hall.now.day.sign_up_key}/", {"name": "Ed Member", "rank": "3k"}, follow=True
    )
    assert "Thank you" in reply.text
    assert "Stronger than the club's 9k" in teacher.get(f"/day/{hall.id}/players/").text
    teacher.post(f"/day/{hall.id}/players/sign-ups/", {"approve": hall.now.day.sign_ups.get().id})
    assert str(hall.now.tournament.rank(id_of("Ed Member"))) == "3k"


def test_phones_are_let_in_on_request_and_again_after_a_restart_on_the_same_network(settings, monkeypatch):
    def on_network(address):
        ips = [SimpleNamespace(ip=ip) for ip in ("127.0.0.1", "169.254.0.9", address)]
        monkeypatch.setattr(network.ifaddr, "get_adapters", lambda: [SimpleNamespace(nice_name="Wi-Fi", ips=ips)])
        monkeypatch.setattr(network, "_listening", set())
        settings.NETWORK_URL = ""

    served, hall, teacher = [], Hall(FOUR), client_of("organiser")
    monkeypatch.setattr(network, "_serve", lambda *where: served.append(where))
    settings.BOUND, url, here = ("127.0.0.1", 8361), f"/day/{hall.id}/hall/", {"HTTP_HOST": "127.0.0.1:8361"}
    on_network("192.168.1.20")
    assert "Let phones in" in teacher.get(url, **here).text and network.resume() == ""
    teacher.post(url, {"address": "192.168.1.20"}, **here)
    assert f"http://192.168.1.20:8361/hall/{hall.now.day.hall_key}/" in teacher.get(url, **here).text
    on_network("192.168.1.20")
    assert network.resume() == "http://192.168.1.20:8361"
    on_network("10.0.0.7")
    assert (network.resume(), served) == ("", [("192.168.1.20", 8361)] * 2)


def test_closing_issues_certificates_at_a_rating_tournament_alone(teacher):
    halls = Hall(FOUR), Hall("Ed 9k; Flo 9k", System.MCMAHON, day=2)
    for hall in halls:
        hall.play()
        teacher.post(f"/day/{hall.id}/finish/")
    assert [Certificate.objects.filter(event=hall.id).count() for hall in halls] == [2, 0]
    assert "Quill Ann" in teacher.get(f"/day/{halls[0].id}/files/h9/").getvalue().decode()
