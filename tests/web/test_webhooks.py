import runpy
import socket
import sys
from datetime import timedelta
from pathlib import Path

import pytest
from django.utils import timezone

from rankbook.club.book import games
from rankbook.club.book.cache.verifying import repair
from rankbook.club.book.operation import operation
from rankbook.club.book.players import add_player
from rankbook.club.book.privacy import erase_player
from rankbook.club.ladders import challenges
from rankbook.club.ladders.models import Outcome
from rankbook.club.outbox import posting
from rankbook.club.outbox.delivery import deliver_due, forget_old
from rankbook.club.outbox.models import Message, Topic, Webhook
from rankbook.club.outbox.posting import checked_addresses, target_of
from rankbook.club.outbox.webhooks import add_webhook
from rankbook.model.reasons import Refusal
from tests.club.book import TEACHER, id_of, load, new_list, play
from tests.said import says
from tests.web.outbox import challenged, deliver_waiting
from tests.web.receivers import tls_for_loopback, web_receiver
from tests.web.test_api import holder

pytestmark = pytest.mark.django_db
EXAMPLE = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "game_server.py"))


@pytest.fixture
def receiver(monkeypatch):
    monkeypatch.setenv("RANKBOOK_WEBHOOK_NETWORKS", "127.0.0.1")
    with web_receiver() as server:
        yield server


@pytest.fixture
def names(monkeypatch):
    """A resolver that asks nobody. A name's list gives one answer for each look-up, and then its last for ever."""
    answers = {"127.0.0.1": [["127.0.0.1"]]}

    def resolve(host, port, *more, **options):
        if host not in answers:
            raise socket.gaierror("unknown")
        addresses = answers[host].pop(0) if answers[host][1:] else answers[host][0]
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (address, port)) for address in addresses]

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    return answers


def listen(receiver, *topics):
    return add_webhook(TEACHER, receiver.url, topics or [Topic.GAME_RECORDED])


def heard(receiver):
    deliver_due()
    return [(event["type"], event["data"]) for event in receiver.events()]


def test_the_signature_is_that_of_the_standards_own_library():
    secret = "whsec_cmFua2Jvb2sgdGVzdCBzZWNyZXQsIDMyIGJ5dGVzISE="
    headers = posting.signed_headers(secret, "msg_1", 1740000000, b'{"type":"test"}')
    assert headers["webhook-signature"] == "v1,jwYFKCXtCLKmqez5gFpsQOYrVkTsZqsH0fVpObJ6NAo="


def test_a_result_and_its_correction_arrive_once_and_the_example_checks_their_signatures(receiver):
    webhook = listen(receiver, Topic.GAME_RECORDED, Topic.GAME_CORRECTED)
    games.correct_game(TEACHER, *play("Ann-Bo 1-0", white_id="41"), result="0-1")
    deliver_due()
    deliver_waiting()
    events = [EXAMPLE["webhook_event"](webhook.secret, *request) for request in receiver.got]
    assert [(it["type"], it["data"]["result"]) for it in events] == [
        ("game.recorded", "1-0"),
        ("game.corrected", "0-1"),
    ]
    assert events[0]["data"]["white"] == {"id": id_of("Ann"), "name": "Ann", "number": "41"}
    headers, body = receiver.got[0]
    with pytest.raises(ValueError, match="not from Rankbook"):
        EXAMPLE["webhook_event"](webhook.secret, headers, body.replace(b"1-0", b"0-1"))


def test_a_challenge_and_its_end_arrive(receiver):
    listen(receiver, Topic.CHALLENGE_ISSUED, Topic.CHALLENGE_ENDED)
    challenges.settle(TEACHER, challenged().id, Outcome.WIN, id_of("Bo Sample"))
    (first, issued), (second, ended) = heard(receiver)
    assert (first, issued["defender"]["name"], issued["outcome"]) == ("challenge.issued", "Ann Example", None)
    assert (second, ended["id"], ended["winner"]["name"]) == ("challenge.ended", issued["id"], "Bo Sample")


def test_a_games_and_a_challenges_data_are_what_the_api_answers(receiver):
    listen(receiver, Topic.GAME_RECORDED, Topic.CHALLENGE_ENDED)
    ended = challenges.settle(TEACHER, challenged().id, Outcome.WIN, id_of("Bo Sample"), komi=7)
    paths = (f"games/{ended.game_id}", f"ladders/{ended.ladder.slug}/challenges/{ended.id}")
    assert [data for _, data in heard(receiver)] == [holder().get(f"/api/v1/{path}").json() for path in paths]


def test_a_promotion_arrives_once_and_no_replay_repeats_it(receiver):
    new_list("igs")
    for name in ("Ann", *(f"Rival{n}" for n in range(15))):
        add_player(TEACHER, name, rank="5k", games=100)
    listen(receiver, Topic.RANK_CHANGED)
    played = [play(f"Ann-Rival{n} 1-0", day=n + 1, handicap=0, komi=6.5)[0] for n in range(15)]
    games.correct_game(TEACHER, played[0], moves=200)
    repair()
    ranks = [(data["before"], data["after"]) for _, data in heard(receiver) if data["player"]["name"] == "Ann"]
    assert ranks and ranks[0][0] == "5k" and len(set(ranks)) == len(ranks)


def test_a_title_arrives_once(receiver):
    new_list("sca")
    for name in ("Ann", *(f"Rival{n}" for n in range(19))):
        add_player(TEACHER, name, rating=1300)
    listen(receiver, Topic.TITLE_EARNED)
    play(", ".join(f"Ann-Rival{n} 1-0" for n in range(19)), event="Open")
    play("Ann-Rival0 1-0", day=9)
    repair()
    titles = [data["title"] for _, data in heard(receiver) if data["player"]["name"] == "Ann"]
    assert titles == ["CC", "CA"]


def test_an_import_and_a_change_that_is_rolled_back_send_nothing(receiver):
    listen(receiver, *Topic)
    load("date,white,black,result\n2025-03-01,Ann,Bo,1-0\n")
    with pytest.raises(Refusal), operation(TEACHER):
        play("Ann-Bo 1-0, Cy-Cy 1-0")
    assert heard(receiver) == []


def test_a_failure_is_tried_again_under_the_same_id_and_at_last_given_up(receiver, owner):
    webhook, receiver.status = listen(receiver), 500
    play("Ann-Bo 1-0")
    deliver_due()
    assert len(receiver.got) == 1
    for _ in range(12):
        deliver_waiting()
    assert len(receiver.got) == 10 and "Given up" in owner.get(f"/webhooks/{webhook.id}/").text
    receiver.status = 200
    owner.post(f"/webhooks/{webhook.id}/retry/")
    deliver_due()
    assert len({headers["webhook-id"] for headers, _ in receiver.got}) == 1 and Message.objects.get().sent


def test_a_message_whose_sender_died_is_sent_when_the_claim_runs_out(receiver, monkeypatch):
    listen(receiver)
    play("Ann-Bo 1-0")
    with monkeypatch.context() as crash, pytest.raises(SystemExit):
        crash.setattr(posting, "post", lambda *_: sys.exit())
        deliver_due()
    assert heard(receiver) == []
    deliver_waiting()
    assert len(receiver.got) == 1


def test_gone_switches_the_webhook_off(receiver):
    listen(receiver)
    receiver.status = 410
    play("Ann-Bo 1-0, Cy-Di 1-0")
    deliver_waiting()
    assert (len(receiver.got), Webhook.objects.get().active) == (1, False)


def test_a_receiver_that_drips_is_cut_off_and_holds_up_no_other(receiver, monkeypatch):
    monkeypatch.setattr(posting, "_SECONDS_TO_ANSWER", 2)
    with web_receiver() as slow:
        slow.status = "drip"
        stuck, _ = listen(slow), listen(receiver)
        play("Ann-Bo 1-0, Cy-Di 1-0, Ed-Flo 1-0")
        assert (len(heard(receiver)), len(slow.got), stuck.messages.exclude(sent=None).count()) == (3, 1, 0)


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.5.5", "192.168.1.9", "169.254.7.7"),
        *("100.64.3.3", "192.0.0.99", "224.0.0.9"),
        *("::", "::1", "fe80::7%eth0", "fd00::7", "fec0::7", "ff0e::7"),
        *("::10.1.2.3", "::ffff:127.0.0.1", "64:ff9b::a01:203", "2002:a01:203::1"),
    ],
)
def test_a_name_with_any_private_address_is_refused(names, address):
    names["hook.test"] = [["11.22.33.44", address]]
    with pytest.raises(Refusal, match="private_address"):
        checked_addresses(target_of("https://hook.test/"))


def test_public_addresses_and_allowed_networks_pass(names, monkeypatch):
    monkeypatch.setenv("RANKBOOK_WEBHOOK_NETWORKS", "10.1.0.0/16, fd00::/8")
    names["hook.test"] = [addresses := ["11.22.33.44", "2a00:1::1", "10.1.2.3", "fd00::7"]]
    assert checked_addresses(target_of("https://hook.test/")) == addresses


def test_a_name_that_turns_to_loopback_after_it_was_added_gets_nothing(receiver, names, monkeypatch):
    names["hook.test"] = [["127.0.0.1"]]
    add_webhook(TEACHER, f"http://hook.test:{receiver.port}/", [Topic.GAME_RECORDED])
    monkeypatch.delenv("RANKBOOK_WEBHOOK_NETWORKS")
    play("Ann-Bo 1-0")
    assert (heard(receiver), Message.objects.get().trouble.key) == ([], "outbox.private_address")


def test_the_name_is_not_looked_up_again_between_the_check_and_the_connection(receiver, names):
    names["hook.test"] = [["127.0.0.1"], ["127.0.0.1"], []]
    add_webhook(TEACHER, f"http://hook.test:{receiver.port}/", [Topic.GAME_RECORDED])
    play("Ann-Bo 1-0")
    assert len(heard(receiver)) == 1 and receiver.got[0][0]["host"] == f"hook.test:{receiver.port}"


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_a_redirect_is_not_followed(receiver, status):
    with web_receiver() as inner:
        receiver.status, receiver.location = status, inner.url
        listen(receiver)
        play("Ann-Bo 1-0")
        assert (len(heard(receiver)), inner.got, Message.objects.get().trouble.key) == (1, [], "outbox.redirected")


def test_https_needs_a_certificate_that_is_trusted(receiver, tmp_path, monkeypatch):
    tls, certificate = tls_for_loopback(tmp_path)
    with web_receiver(tls) as secure:
        add_webhook(TEACHER, secure.url.replace("http:", "https:"), [Topic.GAME_RECORDED])
        play("Ann-Bo 1-0")
        assert heard(secure) == [] and Message.objects.get().trouble.key == "outbox.bad_certificate"
        monkeypatch.setenv("SSL_CERT_FILE", certificate)
        deliver_waiting()
        assert len(secure.got) == 1 and Message.objects.get().sent


@pytest.mark.parametrize(
    "url", ["hook.test", "ftp://hook.test:21/", "http://me:pw@hook.test/", "http://a b/", "http://[", "http://a:99999"]
)
def test_an_address_that_is_none_is_refused(url):
    with pytest.raises(Refusal, match="bad_url"):
        target_of(url)


def test_erasure_and_age_clear_the_outbox(receiver):
    listen(receiver)
    play("Ann-Bo 1-0, Cy-Ann 1-0, Cy-Di 1-0")
    erase_player(TEACHER, id_of("Ann"))
    forget_old()
    assert "Di" in Message.objects.get().body
    Message.objects.update(created=timezone.now() - timedelta(days=15))
    forget_old()
    assert not Message.objects.exists()


def test_the_owner_adds_tests_edits_and_removes_a_webhook(receiver, owner, monkeypatch):
    form = {"url": receiver.url, "topics": ["rank.changed"]}
    with monkeypatch.context() as strict:
        strict.delenv("RANKBOOK_WEBHOOK_NETWORKS")
        assert "RANKBOOK_WEBHOOK_NETWORKS" in owner.post("/webhooks/new/", form).text
    page = owner.post("/webhooks/new/", form).url
    assert Webhook.objects.get().secret in owner.get(page).text
    owner.post(f"{page}test/")
    assert heard(receiver) == [("test", {})] and "Sent" in owner.get(page).text
    owner.post(f"{page}edit/", form)
    assert "Switched off" in owner.get("/webhooks/").text
    owner.post(f"{page}remove/")
    assert "No webhooks" in owner.get("/webhooks/").text


def test_the_log_names_the_game_the_message_and_the_attempt(receiver, owner):
    webhook, receiver.status = listen(receiver), 500
    (game,) = play("Ann-Bo 1-0")
    deliver_due()
    deliver_waiting()
    page = owner.get(f"/webhooks/{webhook.id}/").text
    assert all(words in page for words in (f"Game {game}: Ann – Bo", receiver.got[0][0]["webhook-id"], "Attempt 2."))


def test_a_webhook_that_is_off_promises_no_new_attempt(receiver, owner):
    webhook, receiver.status = listen(receiver), 410
    play("Ann-Bo 1-0")
    deliver_due()
    page = owner.post(f"/webhooks/{webhook.id}/retry/", follow=True).text
    assert (says(page, "outbox.switched_off"), "Try the failed" in page, Message.objects.get().due) == (
        True,
        False,
        None,
    )
