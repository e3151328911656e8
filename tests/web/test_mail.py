import re
import socket
import threading
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from rankbook.club import credentials
from rankbook.club.accounts.models import User
from rankbook.club.book.players import add_player
from rankbook.club.book.privacy import erase_player, export_player
from rankbook.club.config import can_mail_links
from rankbook.club.ladders import challenges, managing
from rankbook.club.ladders.upkeep import tend_ladders
from rankbook.club.outbox import delivery
from rankbook.club.outbox.delivery import deliver_due
from rankbook.club.outbox.mail import send_test, set_up
from rankbook.club.outbox.models import Message
from rankbook.club.outbox.smtp import Encryption, MailServer, mail_server
from rankbook.model.reasons import Refusal
from rankbook.rulebooks import load_rulebook
from tests.club.book import TEACHER, id_of
from tests.web.outbox import challenged, deliver_waiting
from tests.web.people import PASSWORD, client_of, person
from tests.web.receivers import mail_receiver, tls_for_loopback, until
from tests.web.test_hostile import everything_stored

pytestmark = pytest.mark.django_db
CLUB = "https://club.example.org"


@pytest.fixture
def smtp(monkeypatch):
    with mail_receiver() as server:
        monkeypatch.setenv("RANKBOOK_SMTP_URL", f"smtp+plain://club:p%40ss@127.0.0.1:{server.port}")
        monkeypatch.setenv("RANKBOOK_MAIL_FROM", "Our Club <club@example.org>")
        monkeypatch.setenv("RANKBOOK_URL", CLUB)
        yield server


def received(smtp):
    deliver_due()
    return [(mail["To"], mail["Subject"].strip()) for mail in smtp.got]


def queue(address="me@example.org"):
    Message.objects.create(address=address, subject="Hello")


def path_in(mail):
    return re.search(rf"{CLUB}(\S+)", mail.get_content())[1]


def forgot(name):
    return Client().post("/account/forgotten/", {"name": name}, headers={"Host": "elsewhere.example"})


def test_the_defender_hears_of_a_challenge_and_of_a_reported_result(smtp, owner):
    challenges.report(TEACHER, challenged(email="ann@example.org").id, id_of("Bo Sample"), None)
    assert received(smtp) == [
        ("ann@example.org", "Rankbook: Bo S. challenges you"),
        ("ann@example.org", "Rankbook: Bo S. has reported your game"),
    ]
    assert "Friday" in owner.get(path_in(smtp.got[0])).text
    assert smtp.sign_ins[0] == ("club", "p@ss")


def test_an_absent_player_is_warned_and_told_of_the_removal(smtp, monkeypatch):
    rules = managing.with_values(load_rulebook("club-ladder"), {"leaving.absent_days": 30, "leaving.warning_days": 7})
    ladder = managing.create_ladder(TEACHER, "金曜", rules, "go")
    managing.join(TEACHER, ladder.id, add_player(TEACHER, "Ann", email="ann@example.org").id)
    start = timezone.now()
    for days in (24, 25, 31):
        monkeypatch.setattr(timezone, "now", lambda days=days: start + timedelta(days))
        tend_ladders()
    assert [subject for _, subject in received(smtp)] == [
        "Rankbook: Your place on “金曜” is at risk",
        "Rankbook: You are no longer on “金曜”",
    ]


def test_everything_works_without_a_mail_server(owner):
    challenged(email="ann@example.org")
    assert (forgot("owner").url, Message.objects.count()) == ("/account/sign-in/", 0)
    assert "No mail server" in owner.get("/mail/").text
    assert "by e-mail" not in Client().get("/account/sign-in/").text


def test_a_cell_that_is_no_plain_address_is_not_written_to(smtp):
    challenged(email="ann@example.org, Bcc: other@example.org")
    assert received(smtp) == []


def test_a_forgotten_password_is_reset_by_a_link_that_is_stored_nowhere(smtp, owner):
    player = client_of("player")
    assert "Give your address" in player.get("/account/").text
    assert player.post("/account/address/", {"address": "me@example.org", "password": "wrong"}).status_code == 200
    player.post("/account/address/", {"address": "me@example.org", "password": PASSWORD})
    assert "by e-mail" in Client().get("/account/sign-in/").text
    assert len({forgot(name).url for name in ("Me@example.org", "player", "nobody")}) == 1
    assert received(smtp) == [("me@example.org", "Rankbook: Choose a new password")]
    assert path_in(smtp.got[0]).split("/")[-2] not in str(list(Message.objects.values()))
    Client().post(path_in(smtp.got[0]), {"password": "four other words"})
    assert User.objects.get(username="player").check_password("four other words")


def test_a_reset_never_goes_to_an_address_that_an_organiser_can_edit(smtp):
    User.objects.filter(id=person("owner").id).update(player=add_player(TEACHER, "Ann", email="ann@example.org"))
    forgot("owner")
    assert received(smtp) == []


@pytest.mark.parametrize(("answer", "arrives"), [("451 later", 1), ("550 no such\0person", 0)])
def test_mail_is_tried_again_unless_the_address_is_refused_for_good(smtp, owner, answer, arrives):
    smtp.answers["RCPT"] = answer
    queue()
    assert received(smtp) == [] and answer[:3] in owner.get("/mail/").text
    del smtp.answers["RCPT"]
    deliver_waiting()
    assert len(smtp.got) == arrives


def test_the_password_is_not_sent_to_a_server_that_offers_no_encryption(smtp, monkeypatch):
    monkeypatch.setenv("RANKBOOK_SMTP_URL", f"smtp://club:secret@127.0.0.1:{smtp.port}")
    challenged(email="ann@example.org")
    assert (received(smtp), smtp.sign_ins) == ([], [])
    assert Message.objects.get().trouble.key == "outbox.not_offered"


def test_smtps_needs_a_certificate_that_is_trusted(smtp, tmp_path, monkeypatch):
    tls, certificate = tls_for_loopback(tmp_path)
    with mail_receiver(tls) as secure:
        monkeypatch.setenv("RANKBOOK_SMTP_URL", f"smtps://127.0.0.1:{secure.port}")
        challenged(email="ann@example.org")
        assert received(secure) == []
        monkeypatch.setenv("SSL_CERT_FILE", certificate)
        deliver_waiting()
        assert len(secure.got) == 1


def test_mail_is_exported_with_its_player_and_erased_with_either(smtp):
    challenged(email="ann@example.org")
    assert [mail["to"] for mail in export_player(TEACHER, id_of("Ann Example"))["mail"]] == ["ann@example.org"]
    erase_player(TEACHER, id_of("Bo Sample"))
    (called_off,) = Message.objects.all()
    assert "Bo" not in called_off.subject + called_off.body
    erase_player(TEACHER, id_of("Ann Example"))
    assert not Message.objects.exists()


@pytest.mark.parametrize("setting", ["RANKBOOK_SMTP_URL", "RANKBOOK_MAIL_FROM"])
def test_a_wrong_setting_is_refused_without_showing_it(smtp, monkeypatch, setting):
    monkeypatch.setenv(setting, "club:secret@nowhere")
    with pytest.raises(Refusal, match="bad_") as refusal:
        mail_server()
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize(("verdict", "tried_again"), [("554 looks like spam", False), ("452 no room", True)])
def test_a_refusal_of_one_mails_text_holds_no_other_back(smtp, owner, verdict, tried_again):
    smtp.verdicts = [verdict]
    for name in ("first", "second"):
        queue(f"{name}@example.org")
    deliver_due()
    first, second = Message.objects.order_by("id")
    assert (first.trouble.key, bool(first.due), bool(second.sent)) == ("outbox.text_refused", tried_again, True)
    assert verdict in (page := owner.get("/mail/").text) and "b&#x27;" not in page


@pytest.mark.parametrize(
    ("verb", "answer", "key"),
    [
        ("AUTH", "535 no", "sign_in_refused"),
        ("MAIL", "550 not you", "sender_refused"),
        ("MAIL", "451 busy", "no_answer"),
        ("QUIT", "500 what", None),
    ],
)
def test_the_mail_servers_own_trouble_is_named_and_tried_again(smtp, verb, answer, key):
    smtp.answers[verb] = answer
    queue()
    deliver_due()
    mail = Message.objects.get()
    assert (mail.trouble and mail.trouble.key, bool(mail.due)) == (key and f"outbox.{key}", bool(key))


def test_a_mail_server_that_says_nothing_is_given_up_on(smtp, monkeypatch):
    monkeypatch.setattr("rankbook.club.outbox.smtp._SECONDS", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("RANKBOOK_SMTP_URL", f"smtp+plain://127.0.0.1:{silent.getsockname()[1]}")
        queue()
        deliver_due()
    assert Message.objects.get().trouble.key == "outbox.timed_out"


def test_a_webhook_is_sent_while_the_mail_server_hangs(monkeypatch):
    hanging, posted, threads = threading.Event(), threading.Event(), []
    monkeypatch.setattr(delivery, "_deliver_mail", hanging.wait)
    monkeypatch.setattr(delivery, "_deliver_webhooks", posted.set)
    monkeypatch.setattr(delivery, "_run", lambda deliver, _called: threads.append(deliver()))
    delivery.start()
    assert posted.wait(30)
    hanging.set()
    until(lambda: len(threads) == 2)


def test_the_test_button_sends_at_once_and_says_why_it_failed(smtp, owner):
    assert (owner.post("/mail/", {"address": "me@example.org"}).status_code, len(smtp.got)) == (302, 1)
    smtp.answers["RCPT"] = "550 no such person"
    assert "550 no such person" in owner.post("/mail/", {"address": "you@example.org"}).text
    assert not Message.objects.exists()


@pytest.fixture
def trusted(settings, tmp_path, monkeypatch):
    """A data folder of the test's own, and the context of a server whose certificate is trusted."""
    settings.DATA_FOLDER = tmp_path
    tls, certificate = tls_for_loopback(tmp_path)
    monkeypatch.setenv("SSL_CERT_FILE", certificate)
    return tls


def server_at(port, encryption=Encryption.STARTTLS, host="127.0.0.1", username="club", password="seven geese"):
    return MailServer(encryption, host, port, username, password, "club@example.org")


def why_not(server):
    with pytest.raises(Refusal) as refusal:
        set_up(TEACHER, server)
    assert mail_server() is None
    return refusal.value.reason.key.removeprefix("outbox.")


@pytest.mark.parametrize(("way", "encryption"), [("starttls", "smtp"), ("tls", "smtps")])
def test_an_owner_sets_mail_up_and_the_password_stays_out_of_the_book(owner, trusted, caplog, way, encryption):
    with mail_receiver(**{way: trusted}) as box:
        typed = {"address": "club@example.org", "host": "127.0.0.1", "port": box.port, "encryption": encryption}
        typed["username"] = "club"
        assert owner.post("/mail/server/", typed | {"password": "seven geese"}).status_code == 302
        assert owner.post("/mail/server/", typed).status_code == 302
        challenged(email="ann@example.org")
        assert [to for to, _ in received(box)] == ["club@example.org", "club@example.org", "ann@example.org"]
    assert (box.encrypted, set(box.sign_ins)) == ([True] * 3, {("club", "seven geese")})
    holders = [path.name for path in credentials.data_folder().iterdir() if b"seven geese" in path.read_bytes()]
    assert holders == [credentials.FILE]
    logged = [record.getMessage() for record in caplog.records if record.name != "mail.log"]
    assert "geese" not in f"{everything_stored()} {logged} {owner.get('/mail/server/').text}"
    owner.post("/mail/server/remove/")
    assert (mail_server(), credentials.password("mail", "club@127.0.0.1")) == (None, "")


def test_a_set_up_that_fails_says_why_and_is_not_kept(trusted, monkeypatch):
    with mail_receiver(starttls=trusted) as box, mail_receiver() as plain:
        assert why_not(server_at(box.port, Encryption.TLS)) == "no_tls"
        assert why_not(server_at(plain.port)) == "not_offered"
        assert why_not(server_at(plain.port, Encryption.NONE)) == "password_in_clear"
        assert why_not(server_at(box.port, password="")) == "needs_password"
        assert why_not(server_at(box.port, username="")) == "needs_user"
        assert why_not(server_at(box.port, password="sept oies \N{GOAT}")) == "not_ascii"
        assert why_not(server_at(box.port, host="smtp://127.0.0.1")) == "bad_host"
        assert (plain.sign_ins, box.sign_ins) == ([], [])
        box.answers["AUTH"] = "535 no"
        assert why_not(server_at(box.port)) == "wrong_password"
        monkeypatch.delenv("SSL_CERT_FILE")
        assert why_not(server_at(box.port)) == "bad_certificate"


def test_a_kept_password_goes_to_no_other_account(trusted):
    with mail_receiver(starttls=trusted) as box:
        set_up(TEACHER, server_at(box.port))
        with pytest.raises(Refusal, match="needs_password"):
            set_up(TEACHER, server_at(box.port, username="other", password=""))
        send_test("me@example.org")
    assert set(box.sign_ins) == {("club", "seven geese")}


def test_on_a_public_server_an_owners_mail_stays_out_of_private_networks(trusted, monkeypatch):
    monkeypatch.setenv("RANKBOOK_URL", CLUB)
    with mail_receiver(starttls=trusted) as box:
        assert (why_not(server_at(box.port)), can_mail_links()) == ("private_address", False)
        monkeypatch.setenv("RANKBOOK_WEBHOOK_NETWORKS", "127.0.0.1")
        set_up(TEACHER, server_at(box.port))
    assert can_mail_links()


def test_the_operators_server_is_neither_shown_nor_changed_in_settings(smtp, owner):
    assert "p@ss" not in owner.get("/mail/server/").text
    with pytest.raises(Refusal, match="operators_mail"):
        set_up(TEACHER, server_at(smtp.port))
