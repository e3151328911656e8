"""What strangers and families can see, live and in the published files."""

import html
import re
import zipfile
from io import BytesIO
from posixpath import dirname, join, normpath

import pytest
from django.test import Client

from rankbook.club.awards import issuing, printing
from rankbook.club.awards.models import Certificate
from rankbook.club.book import lists, merging, players, privacy
from rankbook.club.book.models import PlayerRow, RatingList
from rankbook.club.fees import payments
from rankbook.club.publishing import families, mirror, site
from rankbook.documents.images import check_image
from rankbook.model.reasons import Refusal
from rankbook.web.public import pages, people
from rankbook.web.website.files import publish, site_files
from tests.club.awards import certificate_of, chess_open, correct, fee_of, spring_cup
from tests.club.book import TEACHER, elo, id_of, load, play

pytestmark = pytest.mark.django_db

SWITCHES = ("titles", "events", "players", "verification")
PRIVATE = {
    "number": "pupil-7731",
    "print_name": "Annabelle Quillfeather",
    "native_name": "林小竹",
    "school": "Hidden Valley Primary",
    "school_class": "Otters 4B",
    "household": "Quillfeather-Marsh",
    "country": "Ruritania",
    "born": "2016-07-19",
    "email": "parent@quill.example",
    "egf_pin": "18822991",
    "aga_id": "77113355",
    "ffg_licence": "99887766",
    "fide_id": "55443322",
}


def open_everything():
    site.edit_site(TEACHER, lists=[each.id for each in RatingList.objects.all()], **dict.fromkeys(SWITCHES, True))


def words(content):
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", content)).split())


def seen(path, client=None):
    reply = (client or Client()).get(path)
    assert reply.status_code == 200
    return words(reply.text)


def on_disk(folder):
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    return {name: path.read_bytes() for name, path in files.items() if name != mirror.MANIFEST}


@pytest.fixture
def cup():
    issuing.issue_event(TEACHER, event := spring_cup())
    return event


def test_served_pages_read_the_players_once_for_each_change(cup, monkeypatch):
    readings, read = [], people.present_players
    monkeypatch.setattr(people, "present_players", lambda: readings.append(1) or read())
    open_everything()
    assert all("Ann A." in seen(path) for path in (f"/public/events/{cup}.html", "/public/players/"))
    site.set_unlisted(TEACHER, id_of("Ann Ash"), True)
    assert ("Ann A." in seen(f"/public/events/{cup}.html"), len(readings)) == (False, 2)


def test_nothing_published_holds_a_private_detail(cup, owner, tmp_path):
    issuing.issue_event(TEACHER, chess_open())
    ann = id_of("Ann Ash")
    players.edit_player(TEACHER, ann, name="Annie Quillfeather", **PRIVATE)
    load("date,white,black,result\n2025-05-01,Annie Quillfeather,Bo Ash,1-0\n", "Annie_Quillfeather.csv", sport="chess")
    lists.adjust(TEACHER, elo().id, ann, rating=1400, why="Upset by the divorce")
    payments.take_payment(TEACHER, [fee_of("Cy Cole").id], payer="Grandma Tibbs", method="Cheque 4417")
    issuing.revoke(TEACHER, certificate_of("Bo Ash").id, "Caught copying moves")
    printing.edit_stationery(TEACHER, signatory="Olive Inkwell")
    site.set_unlisted(TEACHER, id_of("Flo Fay"), True)
    secrets = [
        *PRIVATE.values(),
        *PlayerRow.objects.values_list("name", flat=True).exclude(name__startswith="Pawn"),
        *("Quillfeather", "Ann Ash", "Flo F", "Maple School", "Birch School", "2016", "divorce", "Tibbs", "4417"),
        *("copying", "Inkwell", "$10", TEACHER.label, "Owner Example", families.give_link(TEACHER, ann).secret),
    ]
    open_everything()
    publish(tmp_path)
    files = on_disk(tmp_path)
    with zipfile.ZipFile(BytesIO(b"".join(owner.get("/publishing/site.zip").streaming_content))) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == files
    switcher = re.compile(rb'<nav class="languages.*?</nav>\n')
    assert {path: switcher.sub(b"", owner.get(f"/public/{path}").content) for path in files} == files
    everything = html.unescape("\n".join(f"{path}\n{content.decode()}" for path, content in files.items())).casefold()
    assert [
        name for name in ("Annie Q.", "Star P.", "Chess Conqueror", "Spring Cup") if name.casefold() not in everything
    ] == []
    assert [secret for secret in secrets if secret.casefold() in everything] == []


def test_every_published_link_leads_to_a_published_file_and_none_to_a_serial_number(cup, monkeypatch):
    monkeypatch.setattr(pages, "_LINES_ON_A_PAGE", 4)
    logo = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle r="4"/><script>x()</script></svg>'
    printing.edit_stationery(TEACHER, pictures={"logo": check_image(logo, "logo.svg")})
    open_everything()
    files, serials = site_files(), list(Certificate.objects.values_list("serial", flat=True))
    links = {
        normpath(join(dirname(path), link))
        for path, content in files.items()
        if path.endswith(".html")
        for link in re.findall(r'(?:href|src|action)="([^"]*)"', content.decode())
    }
    assert links <= files.keys()
    assert files.keys() - links == {f"verify/{serial}.html" for serial in serials}
    assert [path for path in files for serial in serials if serial.encode() in files[path] and serial not in path] == []
    assert b"<script" not in files["rankbook-assets/logo.svg"]


@pytest.mark.parametrize("switch", [None, "lists", *SWITCHES])
def test_each_page_is_off_until_the_owner_turns_it_on(cup, switch):
    paths = {
        "lists": ["lists/elo.html", "embed/elo.html"],
        "titles": ["titles.html"],
        "events": ["events/", f"events/{cup}.html"],
        "players": ["players/", f"players/{id_of('Ann Ash')}.html"],
        "verification": ["verify/", f"verify/{certificate_of('Ann Ash').serial}.html"],
    }
    site.edit_site(TEACHER, **({"lists": [elo().id]} if switch == "lists" else {switch: True} if switch else {}))
    every = ["", *(path for some in paths.values() for path in some)]
    shown = [path for path in every if Client().get(f"/public/{path}").status_code == 200]
    assert shown == (["", *paths[switch]] if switch else [])


def test_only_the_live_list_may_be_framed(cup):
    open_everything()
    policies = {path: Client().get(f"/public/{path}")["Content-Security-Policy"] for path in site_files()}
    assert [path for path, policy in policies.items() if "frame-ancestors 'none'" not in policy] == ["embed/elo.html"]


def test_a_serial_number_verifies_however_it_is_typed_and_a_near_one_does_not(cup):
    open_everything()
    serial = certificate_of("Ann Ash").serial
    found = Client().get("/public/verify/", {"serial": f"no. {serial.lower().replace('-', ' ')}"}, follow=True)
    assert "is genuine" in words(found.text) and "Awarded to Ann A. Rank 15 kyu in Go" in words(found.text)
    assert Client().get(f"/public/verify/{serial[:-1]}U.html").status_code == 404


def test_publishing_again_removes_an_erased_players_pages_and_nothing_of_the_academys(cup, tmp_path):
    open_everything()
    publish(tmp_path)
    (tmp_path / "players" / "coaches.html").write_text("<p>Ours</p>", encoding="utf-8")
    before, ann = on_disk(tmp_path), certificate_of("Ann Ash")
    privacy.erase_player(TEACHER, ann.player_id)
    assert publish(tmp_path).removed == 2
    after = on_disk(tmp_path)
    assert before.keys() - after.keys() == {f"players/{ann.player_id}.html", f"verify/{ann.serial}.html"}
    assert not any(b"Ann A" in content or b"Erased" in content for content in after.values())
    site.edit_site(TEACHER, lists=[], **dict.fromkeys(SWITCHES, False))
    publish(tmp_path)
    assert [path for path in on_disk(tmp_path) if path.endswith(".html")] == ["players/coaches.html"]


def test_publishing_refuses_a_private_club_and_a_folder_with_somebody_elses_home_page(cup, tmp_path):
    with pytest.raises(Refusal) as private:
        publish(tmp_path)
    open_everything()
    (tmp_path / "index.html").write_text("<h1>Our academy</h1>", encoding="utf-8")
    with pytest.raises(Refusal) as taken:
        publish(tmp_path)
    assert [private.value.reason.key, taken.value.reason.key] == ["publishing.nothing_public", "publishing.not_ours"]
    assert on_disk(tmp_path) == {"index.html": b"<h1>Our academy</h1>"}


@pytest.mark.parametrize(
    "typed", ["javascript://x", "a b.org", "x.org/?a=1", "https://", "x.org:port", "x.org/" + "a" * 160]
)
def test_a_public_address_that_a_qr_code_cannot_lead_to_is_refused(owner, typed):
    reply = owner.post("/publishing/", {"address": typed, "pages": ["titles"]})
    assert (reply.status_code, site.the_site().titles) == (200, False)


def test_the_owner_sees_every_name_as_it_will_go_out_before_a_page_is_turned_on(owner):
    for name in ("Ann Quill (Gr 3)", "Bo", "Cy Reed"):
        players.add_player(TEACHER, name)
    site.set_unlisted(TEACHER, id_of("Cy Reed"), True)
    page = owner.post("/publishing/", {"pages": ["titles"], "lists": [elo().id]}, follow=True)
    assert [(it.shown, it.is_whole) for it in page.context["page"]] == [("Bo", True), ("Ann Q.", False), ("", False)]
    assert not site.the_site().titles
    owner.post("/publishing/", dict(page.context["wanted"]) | {"names_seen": ""})
    assert (site.the_site().titles, list(site.public_lists())) == (True, [elo()])
    owner.post("/publishing/", {"lists": [elo().id]})
    assert not site.the_site().titles


def test_a_familys_link_shows_its_own_children_until_it_is_replaced(cup):
    old = families.give_link(TEACHER, id_of("Bo Ash")).secret
    assert families.give_link(TEACHER, id_of("Ann Ash")).secret == old
    page = seen(f"/family/{old}/")
    assert [
        part for part in ("Ann Ash", "Bo Ash", "against Cy C.", "$20", "That earns 15 kyu") if part not in page
    ] == []
    assert "2 wins 13 kyu certificate" in page and "Cole" not in page
    new = families.replace_link(TEACHER, id_of("Ann Ash")).secret
    assert [Client().get(f"/family/{secret}/").status_code for secret in (old, new)] == [404, 200]


def test_a_family_opens_only_its_own_certificates_and_only_once_they_are_paid_for(cup):
    secret, certificates = families.give_link(TEACHER, id_of("Ann Ash")).secret, Certificate.objects.order_by("id")
    payments.take_payment(TEACHER, [fee_of(name).id for name in ("Ann Ash", "Cy Cole")])
    replies = {it.player.name: Client().get(f"/family/{secret}/certificates/{it.serial}.pdf") for it in certificates}
    assert {name: reply.status_code for name, reply in replies.items()} == {
        "Ann Ash": 200,
        "Cy Cole": 404,
        "Bo Ash": 404,
    }


def test_a_link_follows_a_merge_and_outlives_the_erasure_of_one_child_but_not_of_all(cup):
    ash, cole = (f"/family/{families.give_link(TEACHER, id_of(name)).secret}/" for name in ("Ann Ash", "Cy Cole"))
    play("Cyrus-Di 1-0")
    merging.merge_players(TEACHER, id_of("Cy Cole"), id_of("Cyrus"))
    assert "Cyrus Go certificate 18 kyu" in seen(cole)
    privacy.erase_player(TEACHER, id_of("Ann Ash"))
    assert ("Bo Ash" in seen(ash), "Ann" in seen(ash)) == (True, False)
    privacy.erase_player(TEACHER, id_of("Bo Ash"))
    assert Client().get(ash).status_code == 404


def test_the_page_to_send_home_needs_no_server(cup, organiser):
    secret = families.give_link(TEACHER, id_of("Ann Ash")).secret
    page = b"".join(organiser.get(f"/families/{id_of('Ann Ash')}/page.html").streaming_content).decode()
    assert ("Bo Ash" in page, secret in page) == (True, False)
    assert [link for link in re.findall(r'(?:href|src)="([^"]*)"', page) if not link.startswith(("data:", "#"))] == []


def test_a_family_is_told_of_a_certificate_that_is_earned_but_not_of_one_that_was_revoked():
    event = spring_cup()
    url = f"/family/{families.give_link(TEACHER, id_of('Cy Cole')).secret}/"
    assert "18 kyu in Go Earned. The school has yet to issue it." in seen(url)
    issuing.issue_event(TEACHER, event)
    assert "18 kyu in Go Spring Cup" in seen(url) and "yet to issue" not in seen(url)
    issuing.revoke(TEACHER, certificate_of("Cy Cole").id)
    assert "18 kyu in Go" not in seen(url)


def test_the_family_page_and_the_progress_report_follow_the_teachers_decisions(organiser):
    issuing.issue_event(TEACHER, spring_cup())
    correct("Ann Ash", "Di Dunn", "0-1")
    issuing.keep(TEACHER, certificate_of("Ann Ash").id)
    issuing.revoke(TEACHER, certificate_of("Bo Ash").id)
    page = seen(f"/family/{families.give_link(TEACHER, id_of('Ann Ash')).secret}/")
    ann, bo = page.rsplit("Bo Ash", 1)
    assert "Go certificate 15 kyu" in ann and "15 kyu certificate" not in ann and "13 kyu certificate" in ann
    assert "Go certificate The first is still to come." in bo
    assert page.count("Beginners start") == 1
    reports = (organiser.get(f"/advice/progress/{id_of(name)}/").context["report"] for name in ("Ann Ash", "Bo Ash"))
    assert [[row[0] for row in report.awards.rows] for report in reports] == [["15k"], []]


def test_a_season_of_club_games_shows_its_latest_month_first():
    rows = "2025-03-04,Club,Ann Ash,Old Foe,1-0\n2025-11-04,Club,Ann Ash,New Foe,1-0\n"
    load("date,event,white,black,result\n" + rows, sport="go")
    page = seen(f"/family/{families.give_link(TEACHER, id_of('Ann Ash')).secret}/")
    assert page.index("against New F.") < page.index("against Old F.")
