"""Publishing to a school's web space, with the families' sealed pages."""

import json
import logging
import re
import ssl
import zipfile
from dataclasses import replace
from io import BytesIO

import pytest
from django.db import transaction
from django.test import Client
from pypdf import PdfReader

from rankbook.club import backups
from rankbook.club.awards import issuing
from rankbook.club.awards.models import Certificate
from rankbook.club.book import households, merging, players, privacy
from rankbook.club.book.club import edit_club, prepare
from rankbook.club.book.games import record_game
from rankbook.club.book.models import AuditEntry, Cache, Club, PlayerRow
from rankbook.club.book.undoing import undo
from rankbook.club.events import closing
from rankbook.club.fees import payments
from rankbook.club.publishing import families, hosts, mirror, sealing, site, web_space
from rankbook.club.publishing.hosts import Destination, Way
from rankbook.club.seasons.planning import create_season
from rankbook.model.reasons import Refusal
from rankbook.web.public.pages import SWITCHES
from rankbook.web.website import publisher
from rankbook.web.website.files import publish, site_files
from tests.club.awards import certificate_of, correct, fee_of, spring_cup
from tests.club.book import TEACHER, elo, id_of, march, play
from tests.events.hall import Hall
from tests.events.test_cups import CupHall, refusal_of
from tests.events.test_teams import League
from tests.ladders.club import ANYBODY, new_ladder
from tests.web.receivers import tls_for_loopback
from tests.web.test_public import PRIVATE, on_disk, words
from tests.web.web_spaces import PASSWORD, USER, ftps_server, sftp_server

pytestmark = pytest.mark.django_db
ADDRESS = "https://school.example/go/"


@pytest.fixture(autouse=True)
def laptop(settings, tmp_path, monkeypatch):
    settings.BOUND, settings.DATA_FOLDER = ("127.0.0.1", 8000), tmp_path / "book"
    settings.DATA_FOLDER.mkdir()
    monkeypatch.setattr(hosts, "_PAUSES", (0.0,))


@pytest.fixture
def sftp(tmp_path):
    with sftp_server(tmp_path / "sftp") as host:
        yield host


@pytest.fixture
def ftps(tmp_path, monkeypatch):
    _, certificate = tls_for_loopback(tmp_path)
    monkeypatch.setattr(hosts, "_trusting_this_computer", lambda: ssl.create_default_context(cafile=certificate))
    with ftps_server(tmp_path / "ftps", certificate, tmp_path / "key.pem") as host:
        yield host


@pytest.fixture(params=["sftp", "ftps"])
def host(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def www(tmp_path):
    (folder := tmp_path / "www").mkdir()
    return folder


@pytest.fixture
def first_of_march(monkeypatch):
    monkeypatch.setattr(Club, "today", lambda club: march(1))


def open_list():
    play("Ann-Bo 1-0")
    site.edit_site(TEACHER, lists=[elo().id], players=True)


def open_everything():
    families.give_missing_links(TEACHER)
    site.edit_site(TEACHER, lists=[elo().id], address=ADDRESS, families=True, **dict.fromkeys(SWITCHES, True))


def secret_of(name):
    return families.give_link(TEACHER, id_of(name)).secret


def unsealed(folder, secret):
    path = folder / sealing.path_of(secret)
    return sealing.opened(path.read_bytes(), sealing.key_of(secret)) if path.exists() else None


def family_page(folder, secret):
    return (content := unsealed(folder, secret)) and words(json.loads(content)["html"])


def test_a_server_gets_only_what_changed_and_keeps_the_schools_own_files(host):
    open_list()
    (host.www / "players").mkdir()
    theirs = {"about.html": b"<p>About us</p>", "players/coaches.html": b"<p>Ours</p>"}
    for path, content in theirs.items():
        (host.www / path).write_bytes(content)
    web_space.set_up(TEACHER, host.destination, PASSWORD)
    told = []
    first = publisher.publish_now(told.append)
    assert on_disk(host.www) == site_files() | theirs
    assert told[-1] == ("sending", first.sent - 1, first.sent)
    uploads = host.uploads
    assert (publisher.publish_now().sent, host.uploads) == (0, uploads)
    before = site_files()
    site.set_unlisted(TEACHER, id_of("Bo"), True)
    done, after = publisher.publish_now(), site_files()
    assert (done.removed, done.sent) == (1, sum(before[path] != after[path] for path in after))
    assert on_disk(host.www) == after | theirs


def test_a_cut_in_the_middle_of_a_file_is_survived(host):
    open_list()
    web_space.set_up(TEACHER, host.destination, PASSWORD)
    host.cut_after(3)
    publisher.publish_now()
    assert host.was_cut and on_disk(host.www) == site_files()


def test_after_a_lasting_cut_no_page_is_half_there_and_the_next_run_goes_on(host):
    open_list()
    web_space.set_up(TEACHER, host.destination, PASSWORD)
    host.cut_after(5, stays_down=True)
    assert refusal_of(publisher.publish_now) == "publishing.cut"
    arrived = {path: content for path, content in on_disk(host.www).items() if path != mirror.DRAFT}
    assert len(arrived) == 4 and arrived.items() <= site_files().items()
    host.is_down = False
    assert publisher.publish_now().sent == len(site_files()) - 4
    assert on_disk(host.www) == site_files()


def test_the_test_of_a_connection_says_what_is_wrong_and_keeps_nothing(host):
    def trouble(password=PASSWORD, **changes):
        return refusal_of(web_space.set_up, TEACHER, replace(host.destination, **changes), password)

    assert trouble("guess") == "publishing.wrong_password"
    assert trouble("") == "publishing.needs_password"
    assert trouble(server="not a name") == "publishing.server_wrong"
    with pytest.raises(Refusal) as refused:
        web_space.set_up(TEACHER, replace(host.destination, folder="public_html"), PASSWORD)
    assert (refused.value.reason.key, refused.value.reason.figures["names"]) == ("publishing.wrong_folder", "www")
    (host.www / "index.html").write_bytes(b"<h1>Our school</h1>")
    assert trouble() == "publishing.not_ours"
    host.is_down = True
    assert trouble() == "publishing.unreachable"
    assert (web_space.web_space().destination, list(on_disk(host.www))) == (None, ["index.html"])


def test_no_password_goes_to_a_server_that_is_not_trusted(sftp, ftps, monkeypatch):
    monkeypatch.setattr(hosts, "_trusting_this_computer", ssl.create_default_context)
    places = (*(replace(sftp.destination, host_key=key) for key in ("", "SHA256:another")), ftps.destination)
    assert [refusal_of(web_space.set_up, TEACHER, place, PASSWORD) for place in places] == [
        "publishing.host_key_new",
        "publishing.host_key_changed",
        "publishing.bad_certificate",
    ]
    assert sftp.passwords + ftps.passwords == []


def test_the_owner_trusts_a_server_once_and_its_password_is_in_no_backup_page_or_log(sftp, owner, caplog, tmp_path):
    caplog.set_level(logging.DEBUG)
    open_list()
    server = f"sftp://{USER}@{sftp.destination.server_and_port}/"
    typed = {"way": "sftp", "server": server, "user": USER, "password": PASSWORD, "folder": "~/www/"}
    shown = owner.post("/publishing/web-space/", typed).context["host_key"].figures["fingerprint"]
    assert owner.post("/publishing/web-space/", typed | {"host_key": shown}).status_code == 302
    assert owner.post("/publishing/web-space/", typed | {"password": ""}).status_code == 302
    assert web_space.web_space().destination == sftp.destination
    owner.post("/publishing/status/")
    assert owner.get("/publishing/status/").context["is_busy"]
    publisher.Watch().look(0)
    assert owner.get("/publishing/status/").context["is_current"] and (sftp.www / "index.html").exists()
    backups.dump(backup := BytesIO())
    with zipfile.ZipFile(backup) as archive:
        dumped = b"".join(map(archive.read, archive.namelist()))
    assert b"publishing.web_space_set" in dumped
    pages = [owner.get(path).text for path in ("/publishing/web-space/", "/publishing/status/")]
    assert [text for text in (dumped.decode(), caplog.text, *pages) if "tr0mbone" in text] == []
    assert [path for path, content in on_disk(tmp_path / "book").items() if b"tr0mbone" in content] == [
        "passwords.json"
    ]
    owner.post("/publishing/web-space/forget/")
    assert not any(b"tr0mbone" in content for content in on_disk(tmp_path / "book").values())


def test_a_hosted_clubs_owner_reaches_neither_the_servers_disk_nor_its_network(sftp, owner, settings, www):
    settings.BOUND = None
    typed = {"way": "sftp", "server": sftp.destination.server_and_port, "user": USER, "password": PASSWORD}
    for form in (typed | {"host_key": sftp.destination.host_key}, {"way": "folder", "folder": str(www)}):
        assert owner.post("/publishing/web-space/", form).context["form"].errors
    assert (web_space.web_space().destination, sftp.passwords) == (None, [])


def test_a_public_server_checks_the_address_again_at_each_publishing(sftp, monkeypatch):
    open_list()
    web_space.set_up(TEACHER, sftp.destination, PASSWORD)
    monkeypatch.setenv("RANKBOOK_URL", "https://club.example")
    assert (refusal_of(publisher.publish_now), len(sftp.passwords)) == ("outbox.private_address", 1)


def test_a_folder_must_exist_apart_from_the_book_and_hold_no_other_books_site(www, tmp_path):
    open_list()
    (www / mirror.OWN_FOLDER).mkdir()
    (www / mirror.MANIFEST).write_bytes(sealing.sealed(b"{}", bytes(32)))
    folders = (tmp_path / "absent", "relative", tmp_path, www)
    assert [refusal_of(web_space.set_up, TEACHER, Destination(Way.FOLDER, str(it))) for it in folders] == [
        f"publishing.{key}" for key in ("no_folder", "no_folder", "own_folder", "another_book")
    ]


@pytest.mark.parametrize("name", ["index.php", "Index.html", "Default.aspx"])
def test_a_folder_with_the_schools_own_home_page_is_refused(www, name):
    (www / name).write_text("Welcome to our school")
    assert refusal_of(web_space.set_up, TEACHER, Destination(Way.FOLDER, str(www))) == "publishing.has_home_page"


def test_a_file_in_other_capitals_is_the_same_file_on_windows_and_so_is_not_replaced(www):
    site.edit_site(TEACHER, titles=True)
    (www / "Titles.html").write_text("Our champions")
    assert (refusal_of(publish, www), list(on_disk(www))) == ("publishing.not_ours", ["Titles.html"])


def test_an_older_copy_of_the_book_does_not_bring_a_replaced_link_back_unless_the_owner_insists(www, owner):
    play("Ann-Bo 1-0")
    open_everything()
    web_space.set_up(TEACHER, Destination(Way.FOLDER, str(www)))
    astray = secret_of("Ann")
    with transaction.atomic():  # on the new laptop, or after the backup
        new = families.replace_link(TEACHER, id_of("Ann")).secret
        publisher.publish_now()
        transaction.set_rollback(True)
    play("Ann-Bo 0-1", day=2)
    watch = publisher.Watch()
    for now in (0, 10):
        watch.look(now)
    assert (unsealed(www, astray), web_space.web_space().trouble["key"]) == (None, "publishing.site_is_ahead")
    assert owner.get("/").context["is_site_stuck"]
    owner.post("/publishing/status/")
    watch.look(20)
    assert refusal_of(publisher.publish_now) == "publishing.site_is_ahead" and unsealed(www, new)
    assert 'name="overrule"' in owner.get("/publishing/status/").text
    owner.post("/publishing/status/", {"overrule": ""})
    watch.look(30)
    assert unsealed(www, astray) and not (unsealed(www, new) or web_space.web_space().overrules)
    assert not owner.get("/").context["is_site_stuck"]


def test_the_owner_is_told_what_a_move_leaves_behind(www, owner, tmp_path):
    def warnings(path, form):
        return sum(it.level_tag == "warning" for it in owner.post(path, form, follow=True).context["messages"])

    play("Ann-Bo 1-0")
    families.give_missing_links(TEACHER)
    addresses = (ADDRESS, ADDRESS, "https://new.example/")
    assert [warnings("/publishing/", {"pages": "families", "address": it}) for it in addresses] == [0, 0, 1]
    web_space.set_up(TEACHER, Destination(Way.FOLDER, str(www)))
    publisher.publish_now()
    (other := tmp_path / "other").mkdir()
    assert [warnings("/publishing/web-space/", {"way": "folder", "folder": it}) for it in (www, other)] == [0, 1]


def test_a_guest_and_a_child_who_has_left_have_no_public_page(first_of_march):
    play("Ann-Bo 1-0")
    play("Ann-Cy 1-0")
    site.edit_site(TEACHER, players=True)
    for name, status in (("Bo", "guest"), ("Cy", "left")):
        households.set_membership(TEACHER, [id_of(name)], status)
    pages = {path for path in site_files() if path.startswith("players/")}
    assert pages == {"players/index.html", f"players/{id_of('Ann')}.html"}


def test_a_schools_pages_hold_every_language_and_a_large_ones_only_the_familys(www, monkeypatch):
    def languages(name):
        content = json.loads(unsealed(www, secret_of(name)))
        return re.findall('class="version" lang="(.*?)"', content["html"].lower()), content["follows_browser"]

    play("Ann-Bo 1-0")
    households.add_guardian(TEACHER, id_of("Bo"), name="Mamie", language="fr")
    open_everything()
    publish(www)
    assert languages("Ann") == (["en", "fr", "zh-hans", "zh-hant"], True)
    assert languages("Bo") == (["fr", "en", "zh-hans", "zh-hant"], False)
    monkeypatch.setattr("rankbook.web.website.files.MOST_IN_EVERY_LANGUAGE", 1)
    publish(www)
    assert (languages("Ann")[0], languages("Bo")[0]) == (["en"], ["fr", "en"])


def test_an_imported_event_is_closed_and_its_certificates_issued_with_one_press(owner):
    url = f"/events/{spring_cup()}/files/"
    assert owner.get(url).context["unissued"] == 3
    owner.post(url)
    owner.post(url, {"reopen": ""})
    assert not Certificate.objects.exists()
    for _ in range(2):
        owner.post(url, {"issue": ""})
    assert (Certificate.objects.count(), owner.get(url).context["event"].closed) == (3, True)


def test_a_rank_glued_to_a_given_name_does_not_make_the_family_name_public():
    child = players.add_player(TEACHER, "Quill Annie10k", given_name="Annie10k", family_name="Quill")
    assert child.public_name == "Annie Q."


def test_a_page_that_is_lost_or_damaged_on_the_host_is_sent_again(www):
    open_list()
    publish(www)
    (www / f"players/{id_of('Ann')}.html").unlink()
    (page := www / f"players/{id_of('Bo')}.html").write_bytes(page.read_bytes()[:500])
    assert publish(www).sent == 2 and on_disk(www) == site_files()


def test_it_waits_quietly_while_offline_but_never_repeats_a_refused_password(sftp, caplog, monkeypatch):
    open_list()
    web_space.set_up(TEACHER, sftp.destination, PASSWORD)
    watch, sftp.is_down = publisher.Watch(), True
    for now in (0, 10):
        watch.look(now)
    assert web_space.web_space().trouble["key"] == "publishing.unreachable"
    sftp.is_down = False
    watch.look(20)
    assert not (sftp.www / "index.html").exists()
    watch.look(70)
    assert (on_disk(sftp.www), web_space.web_space().trouble) == (site_files(), None)
    assert [record for record in caplog.records if record.name.startswith(("rankbook", "paramiko"))] == []
    monkeypatch.setattr("tests.web.web_spaces.PASSWORD", "changed at the host")
    play("Ann-Bo 0-1", day=2)
    sftp.passwords.clear()
    for now in (80, 90, 1000, 5000):
        watch.look(now)
    assert (len(sftp.passwords), web_space.web_space().trouble["key"]) == (1, "publishing.wrong_password")


def test_closing_an_event_is_all_it_takes_for_a_familys_link_to_show_the_certificate(www):
    hall = Hall("Ann Ash, 20k; Cy Cole, 20k", rounds=1)
    open_everything()
    web_space.set_up(TEACHER, Destination(Way.FOLDER, str(www)))
    hall.play(id_of("Ann Ash"))
    watch, secret = publisher.Watch(), secret_of("Ann Ash")
    for now in (0, 10):
        watch.look(now)
    assert "New certificate" not in family_page(www, secret)
    closing.finish(TEACHER, hall.id)
    for now in (20, 30):
        watch.look(now)
    assert "New certificate 20 kyu in Go" in family_page(www, secret)
    assert json.loads(unsealed(www, secret))["certificates"] == {}
    payments.take_payment(TEACHER, [fee_of("Ann Ash").id])
    publisher.publish_now()
    paper = json.loads(unsealed(www, secret))["certificates"][certificate_of("Ann Ash").serial]
    assert "Ann Ash" in PdfReader(BytesIO(unsealed(www, paper["secret"]))).pages[0].extract_text()


def test_a_change_does_not_wait_behind_the_certificates(www, monkeypatch):
    def typeset(awards, *paper):
        players.add_player(TEACHER, f"Newcomer to {awards[0].name}")
        return b"%PDF"

    issuing.issue_event(TEACHER, spring_cup())
    payments.take_payment(TEACHER, [fee_of(name).id for name in ("Ann Ash", "Cy Cole")])
    open_everything()
    web_space.set_up(TEACHER, Destination(Way.FOLDER, str(www)))
    monkeypatch.setattr("rankbook.web.website.files.certificates_pdf", typeset)
    monkeypatch.setattr(mirror, "_SECONDS_BETWEEN_MANIFESTS", -1)
    watch, sealed = publisher.Watch(), []
    for now in (0, 10, 20, 30):
        watch.look(now)
        sealed.append(len(list(www.glob("family/*"))))
    assert sealed == [0, 6, 6, 7]


def test_straight_after_an_upgrade_the_site_has_its_ratings():
    spring_cup()
    open_everything()
    before = {path: content for path, content in site_files().items() if path.endswith(".html")}
    Cache.objects.update(version="0.0.1")
    prepare()
    assert before.items() <= site_files().items()


def test_a_replaced_link_a_move_and_an_erasure_take_effect_at_the_next_publish(www):
    issuing.issue_event(TEACHER, spring_cup())
    payments.take_payment(TEACHER, [fee_of("Ann Ash").id])
    open_everything()
    publish(www)
    old, cole = secret_of("Ann Ash"), secret_of("Cy Cole")
    (paper,) = json.loads(unsealed(www, old))["certificates"].values()
    new = families.replace_link(TEACHER, id_of("Ann Ash")).secret
    households.move_to_household(TEACHER, id_of("Bo Ash"), id_of("Cy Cole"))
    publish(www)
    assert (unsealed(www, old), unsealed(www, paper["secret"])) == (None, None)
    assert ["Bo Ash" in family_page(www, secret) for secret in (new, cole)] == [False, True]
    for name in ("Ann Ash", "Bo Ash"):
        privacy.erase_player(TEACHER, id_of(name))
    publish(www)
    assert unsealed(www, new) is None
    assert [name for name in ("Ann", "Bo ", "Cy Cole") if name in family_page(www, cole)] == ["Cy Cole"]
    site.edit_site(TEACHER, families=False)
    publish(www)
    assert [path for path in on_disk(www) if path.startswith("family")] == []


def test_after_any_change_the_site_is_what_a_first_publish_would_make(www, monkeypatch):
    monkeypatch.setattr("rankbook.web.website.files.certificates_pdf", lambda *paper: repr(paper).encode())
    event = spring_cup()
    create_season(TEACHER, name="Spring", event_ids=[event])
    open_everything()
    ann, di = id_of("Ann Ash"), id_of("Di Dunn")
    changes = {
        "nothing": lambda: None,
        "issuing": lambda: issuing.issue_event(TEACHER, event),
        "a payment": lambda: payments.take_payment(TEACHER, [fee_of("Ann Ash").id]),
        "a correction": lambda: correct("Cy Cole", "Di Dunn", "0-1"),
        "its undo": lambda: undo(TEACHER, AuditEntry.objects.filter(action="audit.game_corrected").latest("id").id),
        "an opponent's name": lambda: players.edit_player(TEACHER, di, display_name="Dee"),
        "a printed name": lambda: players.edit_player(TEACHER, ann, print_name="Annabel Ash"),
        "a language": lambda: households.add_guardian(TEACHER, ann, name="Gil Ash", language="fr"),
        "a revocation": lambda: issuing.revoke(TEACHER, certificate_of("Cy Cole").id),
        "never name": lambda: site.set_unlisted(TEACHER, di, True),
        "a game": lambda: record_game(TEACHER, "Ann Ash", "Dido", "1-0", date=march(9)),
        "a merge": lambda: merging.merge_players(TEACHER, id_of("Dido"), di),
        "the club's name": lambda: edit_club(TEACHER, name="Maple Go"),
    }
    for what, change in changes.items():
        change()
        publish(www)
        there, fresh = on_disk(www), site_files()
        assert [path for path in there | fresh if there.get(path) != fresh.get(path)] == [], what


def test_the_host_learns_nothing_private_from_any_page_or_sealed_file(www, first_of_march):
    hall = Hall("Annie Quillfeather, 20k; Cy Colebrook, 20k; Flo Fayweather, 20k", rounds=1)
    annie = id_of("Annie Quillfeather")
    players.edit_player(TEACHER, annie, **PRIVATE)
    households.add_guardian(TEACHER, annie, name="Grandma Tibbs", email="tibbs@example.org")
    site.set_unlisted(TEACHER, id_of("Flo Fayweather"), True)
    create_season(TEACHER, name="Spring", event_ids=[hall.id])
    new_ladder("Ed_Englefield", **ANYBODY)
    players.edit_player(TEACHER, id_of("Ed_Englefield"), name="Ed Englefield")
    hall.play(annie)
    open_everything()
    private = [
        *PRIVATE.values(),
        "Quillf",
        "Colebrook",
        "Englefield",
        "Flo F",
        "Tibbs",
        "%PDF-1.",
        secret_of("Cy Colebrook"),
    ]
    for step in (lambda: None, lambda: closing.finish(TEACHER, hall.id)):
        step()
        publish(www)
        files = on_disk(www) | {mirror.MANIFEST: (www / mirror.MANIFEST).read_bytes()}
        everything = b"\n".join(path.encode() + content for path, content in files.items())
        assert [it for it in private if it.encode() in everything] == []
        assert b"Annie Q." in files["now/index.html"] and b"Ed E." in files["ladders/index.html"]
        assert {len(content) for path, content in files.items() if path.endswith(".bin")} == {sealing.BLOCK}
    assert Certificate.objects.exists() and b"Annie Q." in files["seasons/index.html"]


@pytest.mark.parametrize(("switch", "folder"), [("under_way", "now"), ("ladders", "ladders"), ("seasons", "seasons")])
def test_the_event_under_way_the_ladders_and_the_seasons_are_each_off_until_turned_on(first_of_march, switch, folder):
    (hall := Hall("Ann Ash, 20k; Cy Cole, 20k")).release()
    create_season(TEACHER, name="Spring", event_ids=[hall.id])
    new_ladder("Ed", **ANYBODY)
    site.edit_site(TEACHER, **dict.fromkeys(set(SWITCHES) - {switch}, True))
    assert Client().get(f"/public/{folder}/").status_code == 404
    assert [path for path in site_files() if path.startswith(folder)] == []
    site.edit_site(TEACHER, **{switch: True})
    assert Client().get(f"/public/{folder}/").status_code == 200 and f"{folder}/index.html" in site_files()


def test_a_draft_is_not_shown_and_a_bracket_and_teams_have_public_names(first_of_march):
    site.edit_site(TEACHER, under_way=True)
    players.edit_player(TEACHER, (cup := CupHall(4)).ids["Ann"], name="Ann Quillfeather")
    cup.draft()
    assert f"now/{cup.id}.html" not in site_files()
    cup.favourites_win()
    page = site_files()[f"now/{cup.id}.html"].decode()
    assert 'class="bracket"' in page and "Ann Q." in page and "Quillf" not in page


def test_a_team_event_under_way_names_no_child_in_full(first_of_march):
    site.edit_site(TEACHER, under_way=True)
    (league := League(3)).play()
    page = site_files()[f"now/{league.id}.html"].decode()
    assert "Cedar" in page and [name for name in PlayerRow.objects.values_list("name", flat=True) if name in page] == []
