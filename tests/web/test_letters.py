"""Writing to families, and their slips."""

import re
from base64 import b64decode
from datetime import date, timedelta
from io import BytesIO

import pytest
import segno
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from PIL import Image

from rankbook.club import opening
from rankbook.club.awards import issuing
from rankbook.club.book import households, merging, players, privacy, undoing
from rankbook.club.book.models import AuditEntry, Guardian, Import
from rankbook.club.fees import payments
from rankbook.club.letters import drafting, sending
from rankbook.club.letters.drafting import Mailing
from rankbook.club.letters.models import Letter
from rankbook.club.outbox import delivery
from rankbook.club.outbox.models import Message
from rankbook.club.publishing import families, sealing, site, web_space
from rankbook.club.publishing.hosts import Destination, Way
from rankbook.club.publishing.models import FamilyLink
from rankbook.model.games import Result
from rankbook.model.reasons import Reason, Refusal
from rankbook.web.website.publisher import publish_now
from rankbook.wording import say
from tests.club.awards import SPRING, certificate_of, chess_open, correct, fee_of, spring_cup
from tests.club.book import TEACHER, id_of, load
from tests.web.outbox import deliver_waiting
from tests.web.queries import queries
from tests.web.test_hostile import everything_stored
from tests.web.test_mail import CLUB, queue, smtp  # noqa: F401 (a fixture)

pytestmark = pytest.mark.django_db
ASH, COLE = "ash@example.org", "cole@example.org"


@pytest.fixture
def box(smtp):  # noqa: F811
    return smtp


@pytest.fixture
def cup():
    """Ann and Bo Ash have two guardians with one address. Cy Cole's is in his details, and the rest have none."""
    issuing.issue_event(TEACHER, event := spring_cup(SPRING.replace("2025-03-01", str(date.today() - timedelta(2)))))
    households.add_guardian(TEACHER, id_of("Ann Ash"), name="Pat Ash", email=ASH)
    households.add_guardian(TEACHER, id_of("Bo Ash"), name="Sam Ash", email=ASH.title())
    players.edit_player(TEACHER, id_of("Cy Cole"), email=COLE)
    return f"/families/write/?to=event:{event}"


def send(client, url):
    """Reads the preview and presses the button. Gives what was posted."""
    client.post(url, posted := {"act": "send", "stamp": client.get(url).context["stamp"]})
    return posted


def arrived(box):
    """The letters since the last look, by address."""
    deliver_waiting()
    mails = {mail["To"]: mail for mail in box.got}
    assert len(mails) == len(box.got)
    box.got.clear()
    return mails


def text(mail):
    return mail.get_body().get_content().replace("\r\n", "\n").strip()


def attached(mail):
    return [part.get_filename() for part in mail.iter_attachments()]


def link_of(name):
    return families.family_of(id_of(name)).links[0].secret


def standings(client, url):
    rows = client.get(url).context["rows"]
    return {it.draft.contact.address: it.draft.standing for row in rows for it in row["letters"]}


def test_each_address_gets_one_letter_about_its_own_children(cup, box, organiser):
    payments.take_payment(TEACHER, [fee_of("Cy Cole").id])
    send(organiser, cup)
    mails = arrived(box)
    assert mails.keys() == {ASH, COLE}
    ash, cole = text(mails[ASH]), text(mails[COLE])
    assert all(word in ash for word in ("Ann Ash", "15 kyu", "Bo Ash", "$10", f"{CLUB}/family/{link_of('Bo Ash')}/"))
    assert ("Cole" in ash, "Ash" in cole, "$" in cole, link_of("Cy Cole") in cole) == (False, False, False, True)
    assert attached(mails[COLE]) == [f"{certificate_of('Cy Cole').serial}.pdf"]
    assert f"{certificate_of('Bo Ash').serial}.pdf" not in attached(mails[ASH])
    assert not re.search(f"Ash|{link_of('Bo Ash')}", str([*Message.objects.values(), *Letter.objects.values()]))


def test_the_preview_is_what_arrives_and_in_each_guardians_language(cup, box, organiser, monkeypatch):
    monkeypatch.delenv("RANKBOOK_URL")
    households.add_guardian(TEACHER, id_of("Ann Ash"), name="Mamie", email="mamie@example.org", language="fr")
    rows = organiser.get(cup).context["rows"]
    shown = {it.draft.contact.address: it.text for row in rows for it in row["letters"]}
    send(organiser, cup)
    mails = arrived(box)
    assert {address: text(mail) for address, mail in mails.items()} == shown
    subject = Reason("mail.subject", club="Rankbook", subject=Reason("letters.certificate_subject"))
    assert (mails["mamie@example.org"]["Subject"], mails[ASH]["Subject"]) == (say(subject, "fr"), say(subject, "en"))
    assert mails["mamie@example.org"]["Content-Language"] == "fr"
    assert ("http" in shown[ASH], FamilyLink.objects.exists()) == (False, False), "no link would open at home"


@pytest.mark.parametrize("reminder", ["", "&again=on"])
def test_a_double_click_and_a_reload_send_nothing_twice(cup, box, organiser, reminder):
    posted = send(organiser, url := cup + reminder)
    organiser.post(url, posted)
    assert (Message.objects.count(), set(standings(organiser, url).values())) == (2, {"waiting"})
    assert len(arrived(box)) == 2
    organiser.post(url, posted)
    assert arrived(box) == {}


def test_only_news_or_a_reminder_goes_again_whichever_way_the_family_is_reached(cup, box, organiser):
    for name, taught in (("Ann Ash", "Otters"), ("Bo Ash", "Seals")):
        players.edit_player(TEACHER, id_of(name), school_class=taught)
    otters, seals = "/families/write/?to=class:Otters", "/families/write/?to=class:Seals"
    send(organiser, otters)
    assert "15 kyu" in (first := text(arrived(box)[ASH])) and "20 kyu" not in first
    send(organiser, cup)
    assert "20 kyu" in (second := text(arrived(box)[ASH])) and "15 kyu" not in second
    Message.objects.all().delete()  # as after two weeks
    for url in (otters, seals, cup, "/families/write/?to=members"):
        send(organiser, url)
    assert arrived(box) == {}
    payments.take_payment(TEACHER, [fee_of("Cy Cole").id])
    send(organiser, cup)
    assert {address: len(attached(mail)) for address, mail in arrived(box).items()} == {COLE: 1}
    send(organiser, seals + "&again=on")
    assert arrived(box).keys() == {ASH}


def test_two_households_with_one_address_get_one_letter(cup, box, organiser):
    households.add_guardian(TEACHER, id_of("Cy Cole"), email=ASH)
    send(organiser, cup)
    (mail,) = arrived(box).values()
    assert link_of("Cy Cole") in text(mail) and link_of("Ann Ash") in text(mail)


def test_a_change_after_the_preview_sends_nothing(cup, box):
    mailing = Mailing([id_of("Ann Ash"), id_of("Cy Cole")])
    stamp = drafting.preview(mailing).stamp
    players.edit_player(TEACHER, id_of("Cy Cole"), email="other@example.org")
    with pytest.raises(Refusal, match=r"letters\.changed"):
        sending.write_letters(TEACHER, mailing, stamp)
    assert not Message.objects.exists()


def test_of_two_teachers_who_send_at_one_moment_the_second_is_refused(cup, box, monkeypatch):
    families.give_missing_links(TEACHER)
    one, both = Mailing([id_of("Cy Cole")]), Mailing([id_of("Ann Ash"), id_of("Cy Cole")])
    stamps, heading = [drafting.preview(each).stamp for each in (one, both)], drafting.heading

    def overtaken(*arguments):
        monkeypatch.setattr(drafting, "heading", heading)
        sending.write_letters(TEACHER, one, stamps[0])
        return heading(*arguments)

    monkeypatch.setattr(drafting, "heading", overtaken)
    with pytest.raises(Refusal, match=r"letters\.changed"):
        sending.write_letters(TEACHER, both, stamps[1])
    assert arrived(box).keys() == {COLE}


def test_a_waiting_letter_follows_a_replaced_link_a_payment_and_a_revocation(cup, box, organiser):
    send(organiser, cup)
    old = link_of("Cy Cole")
    families.replace_link(TEACHER, id_of("Cy Cole"))
    payments.take_payment(TEACHER, [fee_of("Cy Cole").id])
    families.withdraw_link(TEACHER, id_of("Ann Ash"))
    issuing.revoke(TEACHER, certificate_of("Ann Ash").id)
    mails = arrived(box)
    assert link_of("Cy Cole") in (cole := text(mails[COLE])) and old not in cole and "$" not in cole
    assert "/family/" not in (ash := text(mails[ASH])) and "15 kyu" not in ash and "20 kyu" in ash
    assert standings(organiser, cup)[COLE] == "told"


def test_a_certificate_that_a_correction_has_flagged_is_not_announced(cup, box, organiser):
    send(organiser, url := cup + "&chosen=yes&about=certificates")
    correct("Cy Cole", "Di Dunn", Result.BLACK_WINS)
    assert arrived(box).keys() == {ASH}
    first = organiser.get(url).context["rows"][0]["tidings"]
    assert (first.children[0].name, first.doubtful) == ("Cy Cole", True)


def test_an_erased_child_is_in_no_letter_and_a_sibling_keeps_theirs(cup, box, organiser):
    send(organiser, cup)
    for name in ("Ann Ash", "Cy Cole"):
        privacy.erase_player(TEACHER, id_of(name))
    assert COLE not in str(everything_stored())
    (mail,) = arrived(box).values()
    assert "Bo Ash" in text(mail) and not re.search("Ann|Erased", text(mail))
    assert len(privacy.export_player(TEACHER, id_of("Bo Ash"))["letters"]) == 1
    privacy.erase_player(TEACHER, id_of("Bo Ash"))
    assert (Letter.objects.count(), Message.objects.count()) == (0, 0)


def test_a_letter_does_not_go_to_an_address_that_is_no_longer_the_familys(cup, box, organiser):
    send(organiser, cup)
    players.edit_player(TEACHER, id_of("Cy Cole"), email="mended@example.org")
    households.move_to_household(TEACHER, id_of("Ann Ash"), None)
    mails = arrived(box)
    assert mails.keys() == {ASH} and "Ann" not in text(mails[ASH])
    assert standings(organiser, cup)["mended@example.org"] == "ready"


def test_a_waiting_letter_follows_a_merge(cup, box, organiser):
    send(organiser, cup)
    kept = players.add_player(TEACHER, "Cyrus Cole", email=COLE)
    merging.merge_players(TEACHER, id_of("Cy Cole"), kept.id)
    assert "Cyrus Cole" in text(arrived(box)[COLE])


def test_a_refused_letter_holds_none_back_and_arrives_once_if_both_retried_and_written_again(cup, box, organiser):
    box.verdicts = ["554 looks like spam"]
    send(organiser, cup)
    assert arrived(box).keys() == {COLE}
    assert "554 looks like spam" in organiser.get(cup).text
    send(organiser, cup)
    delivery.retry(None)
    assert arrived(box).keys() == {ASH}


def test_letters_can_be_called_back_and_other_mail_goes_first(cup, box, organiser):
    send(organiser, cup)
    organiser.post(cup, {"act": "call-back"})
    assert arrived(box) == {}
    send(organiser, cup)
    queue("urgent@example.org")
    delivery.deliver_due()
    assert [mail["To"] for mail in box.got] == ["urgent@example.org", ASH, COLE]


def test_with_no_server_a_family_opts_out_by_reply_and_that_holds_for_the_address(cup, box, organiser, monkeypatch):
    monkeypatch.delenv("RANKBOOK_URL")
    send(organiser, cup)
    page = f"/families/{id_of('Bo Ash')}/"
    ((contact, _),) = organiser.get(page).context["contacts"]
    organiser.post(page, {"act": "stop", "recipient": contact.recipient})
    (mail,) = arrived(box).values()
    assert (mail["To"], mail["List-Unsubscribe"]) == (COLE, "<mailto:club@example.org?subject=unsubscribe>")
    Guardian.objects.all().delete()
    households.add_guardian(TEACHER, id_of("Ann Ash"), email=ASH.upper())
    assert standings(organiser, cup + "&again=on")[ASH.upper()] == "opted out"
    organiser.post(page, {"act": "resume", "recipient": contact.recipient})
    assert standings(organiser, cup)[ASH.upper()] == "ready"


def test_on_a_server_a_family_opts_out_by_its_link_but_not_by_opening_it(cup, box, organiser):
    send(organiser, cup)
    path, again = re.search(r"/letters/\S+", text(arrived(box)[ASH]))[0], cup + "&again=on"
    assert "Ash" not in Client().get(path).text
    assert standings(organiser, again) == {ASH: "ready", COLE: "ready"}
    Client().post(path)
    assert standings(organiser, again) == {ASH: "opted out", COLE: "ready"}
    Client().post(path, {"act": "resume"})
    assert standings(organiser, again)[ASH] == "ready"


def test_a_letter_waits_until_the_web_space_has_its_link(cup, box, organiser, settings, tmp_path):
    settings.DATA_FOLDER, synced = tmp_path / "book", tmp_path / "site"
    for folder in (settings.DATA_FOLDER, synced):
        folder.mkdir()
    site.edit_site(TEACHER, address="https://school.example/go/", families=True)
    web_space.set_up(TEACHER, Destination(Way.FOLDER, str(synced)))
    publish_now()
    send(organiser, cup)
    assert arrived(box) == {}
    assert {(it.trouble.key, it.attempts) for it in Message.objects.all()} == {("letters.not_published", 0)}
    publish_now(lambda progress: progress[:2] == ("sending", 0) and families.replace_link(TEACHER, id_of("Cy Cole")))
    assert arrived(box).keys() == {ASH}, "a link that was made while the site was being sent is not on it"
    publish_now()
    assert (synced / sealing.path_of(text(arrived(box)[COLE]).partition("#")[2].split()[0])).exists()


def test_letters_that_were_waiting_in_a_backup_do_not_go_again_by_themselves(cup, box, organiser):
    send(organiser, cup)
    opening._begin_again()
    assert arrived(box) == {}
    assert {it.trouble.key for it in Message.objects.all()} == {"letters.restored"}
    send(organiser, cup)
    assert arrived(box).keys() == {ASH, COLE}


def test_the_teacher_is_not_urged_to_message_a_family_that_wants_no_letters(cup, box, organiser):
    before = organiser.get(cup).context["unreached"]
    ((contact, _),) = sending.contacts_of(id_of("Cy Cole"))
    sending.set_opted_out(TEACHER, id_of("Cy Cole"), contact.recipient, True)
    assert organiser.get(cup).context["unreached"] == before


def test_slips_for_every_family_are_for_members(cup, organiser):
    for name, status in (("Ed Eng", "guest"), ("Flo Fay", "left")):
        households.set_membership(TEACHER, [id_of(name)], status)
    slips = organiser.post("/families/slips/", follow=True).context["slips"]
    assert ([slip.names for slip in slips], FamilyLink.objects.count()) == (
        ["Ann Ash and Bo Ash", "Cy Cole", "Di Dunn"],
        3,
    )


def test_a_diploma_is_announced_and_a_cell_with_no_address_is_shown(box, organiser):
    issuing.issue_event(TEACHER, event := chess_open())
    players.edit_player(TEACHER, id_of("Star Pupil"), email="star@example.org")
    players.edit_player(TEACHER, id_of("Pawn A"), email="ask at the gate")
    send(organiser, url := f"/families/write/?to=event:{event}")
    (mail,) = arrived(box).values()
    assert certificate_of("Star Pupil").title in text(mail) and len(attached(mail)) == 1
    assert standings(organiser, url)["ask at the gate"] == "bad address"
    assert standings(organiser, "/families/write/?to=members&chosen=yes&about=certificates")[mail["To"]] == "nothing"


def test_without_mail_each_family_has_a_message_to_copy_with_its_published_link(cup, organiser):
    site.edit_site(TEACHER, address="https://school.example/go/", families=True)
    send(organiser, cup)
    assert not Message.objects.exists()
    organiser.post(cup, {"act": "links"})
    chats = {row["tidings"].children[0].name: row["chat"] for row in organiser.get(cup).context["rows"]}
    assert len(chats) == 5
    for name, chat in chats.items():
        assert re.findall(r"https\S+", chat) == [f"https://school.example/go/family.html#{link_of(name)}"]
    assert f"family.html#{link_of('Ann Ash')}" in organiser.get(f"/families/{id_of('Bo Ash')}/").text


@pytest.mark.parametrize("to", ["", "event:987", "event:x", "family:99999999999", "class:", "class:\0", "what"])
def test_an_unknown_class_or_event_is_nobody(cup, organiser, to):
    assert organiser.get("/families/write/", {"to": to}).context["rows"] == []
    organiser.post(f"/families/slips/?to={to}")
    assert not FamilyLink.objects.exists()


def enrol(first, last):
    rows = "".join(f"Kid {'abcdefghijklmnopqrstuvwxyz'[n] * 5},Otters,kid{n}@example.org\n" for n in range(first, last))
    load("name,class,email\n" + rows, f"pupils{first}.csv")


def test_undoing_the_import_of_the_children_withdraws_their_letters(box, organiser):
    enrol(0, 2)
    send(organiser, "/families/write/?to=class:Otters")
    undoing.undo_import(TEACHER, Import.objects.get().id)
    assert (arrived(box), Message.objects.count()) == ({}, 0)


def count_queries(action):
    with CaptureQueriesContext(connection) as captured:
        action()
    return len(captured)


def test_more_families_take_no_more_queries(box, organiser):
    counts, url = [], "/families/write/?to=class:Otters"
    for span in ((0, 2), (2, 26)):
        enrol(*span)
        making = count_queries(lambda: families.give_missing_links(TEACHER))
        pages = queries(organiser, "/families/slips/"), queries(organiser, url)
        counts.append((making, *pages, count_queries(lambda: send(organiser, url))))
    assert counts[0] == counts[1]
    logged = AuditEntry.objects.filter(action="publishing.link_made").values("player").distinct().count()
    assert (FamilyLink.objects.count(), Message.objects.count(), logged) == (26, 26, 26)


def test_links_are_made_a_few_at_a_time_so_that_other_writers_get_their_turn(monkeypatch):
    enrol(0, 5)
    monkeypatch.setattr(families, "_AT_ONCE", 2)
    made, operation = [], families.operation
    monkeypatch.setattr(
        families, "operation", lambda actor: made.append(FamilyLink.objects.count()) or operation(actor)
    )
    for _ in range(2):
        families.give_missing_links(TEACHER)
    assert (made, FamilyLink.objects.count()) == ([0, 2, 4], 5)


def test_a_class_gets_its_own_slips_whose_codes_hold_the_links(cup, organiser):
    players.edit_player(TEACHER, id_of("Bo Ash"), school_class="Seals")
    (slip,) = organiser.post("/families/slips/?to=class:Seals", follow=True).context["slips"]
    assert (slip.classes, slip.names, FamilyLink.objects.count()) == ("Seals", "Ann Ash and Bo Ash", 1)
    assert slip.url.endswith(f"/family/{link_of('Bo Ash')}/")
    segno.make_qr(slip.url, error="l", mask=2).save(segnos := BytesIO(), kind="png")
    ours = BytesIO(b64decode(slip.code.partition(",")[2]))
    assert Image.open(ours).convert("L").tobytes() == Image.open(segnos).convert("L").tobytes()
