"""The organiser's pages for fees, and what the family reads of them."""

import pytest

from rankbook.club.awards import issuing
from rankbook.club.book import events, players
from rankbook.club.fees import accounts, payments
from rankbook.club.fees.models import Receipt, Remittance
from rankbook.club.publishing.families import give_link
from tests.club.awards import certificate_of, fee_of, spring_cup
from tests.club.book import TEACHER, id_of
from tests.said import says

pytestmark = pytest.mark.django_db


@pytest.fixture
def event():
    issuing.issue_event(TEACHER, held := spring_cup())
    return held


def body(reply):
    assert reply.status_code == 200
    return b"".join(reply.streaming_content)


def rows(client, by):
    found = client.get("/fees/", {"by": by}).context["rows"]
    return [(row["name"], row["totals"].due, row["totals"].to_refund) for row in found]


def test_a_household_pays_on_one_receipt_and_cannot_settle_anothers_fee(organiser, event):
    url, every = f"/fees/players/{id_of('Bo Ash')}/", [fee.id for fee in accounts.fees()]
    assert "Tick the fees first" in organiser.post(url, {}).text
    organiser.post(url, {"fee": every, "payer": "Pat Ash"})
    assert says(organiser.post(url, {"fee": every}).text, "fees.nothing_due")
    assert body(organiser.get(f"/fees/receipts/{Receipt.objects.get().id}.pdf")).startswith(b"%PDF")
    issuing.revoke(TEACHER, certificate_of("Bo Ash").id)
    assert {by: rows(organiser, by) for by in ("household", "child", "school", "event")} == {
        "household": [("Cy Cole", "$10", "$0"), ("Ash", "$0", "$10")],
        "child": [("Cy Cole", "$10", "$0"), ("Bo Ash", "$0", "$10"), ("Ann Ash", "$0", "$0")],
        "school": [("Birch School", "$10", "$0"), ("Maple School", "$0", "$10")],
        "event": [("Spring Cup", "$10", "$10")],
    }
    assert "Settled" not in organiser.get("/fees/", {"by": "event"}).text


def test_a_part_payment_is_not_repeated_by_a_reload_and_the_family_reads_the_rest(organiser, client, event):
    url = f"/fees/players/{id_of('Cy Cole')}/"
    sent = {"fee": fee_of("Cy Cole").id, "amount": "2.50", "seen": organiser.get(url).context["seen"]}
    assert [organiser.post(url, sent).status_code for _ in range(2)] == [302, 200]
    page = client.get(f"/family/{give_link(TEACHER, id_of('Cy Cole')).secret}/").text
    assert ("<b>$7.50</b>" in page, "$2.50 paid" in page) == (True, True)


def test_a_payment_is_refused_whole_if_a_ticked_fee_was_dropped_meanwhile(organiser, event):
    url = f"/fees/players/{id_of('Ann Ash')}/"
    sent = {"fee": [fee_of("Ann Ash").id, fee_of("Bo Ash").id], "seen": organiser.get(url).context["seen"]}
    issuing.revoke(TEACHER, certificate_of("Bo Ash").id)
    assert (organiser.post(url, sent).status_code, Receipt.objects.count()) == (200, 0)


def test_revoking_a_certificate_that_was_paid_for_says_what_is_to_be_refunded(organiser, event):
    payments.take_payment(TEACHER, [fee_of("Cy Cole").id], amount=400)
    for name, told in (("Cy Cole", True), ("Bo Ash", False)):
        page = organiser.post(f"/certificates/{certificate_of(name).id}/revoke/", {"why": "Misread"}, follow=True)
        assert ("$4 is to be refunded" in page.text) == told


def test_a_waiver_has_the_date_that_was_typed(organiser, event):
    organiser.post(f"/fees/players/{id_of('Cy Cole')}/", {"fee": fee_of("Cy Cole").id, "waive": 1, "day": "2025-04-01"})
    assert str(fee_of("Cy Cole").lines[-1].date) == "2025-04-01"


def test_a_family_that_is_owed_as_much_as_it_owes_is_not_asked_to_pay(organiser, client, event):
    link = f"/family/{give_link(TEACHER, id_of('Ann Ash')).secret}/"
    payments.take_payment(TEACHER, [fee_of("Bo Ash").id])
    assert "Please pay" in client.get(link).text
    issuing.revoke(TEACHER, certificate_of("Bo Ash").id)
    assert ("Please pay" in (page := client.get(link).text), page.count("<b>$10</b>")) == (False, 2)
    assert "Record the payment or refund" in organiser.get(f"/fees/players/{id_of('Ann Ash')}/").text


def test_a_waived_fee_is_charged_again_while_another_is_due(organiser, event):
    url, ann = f"/fees/players/{id_of('Ann Ash')}/", fee_of("Ann Ash").id
    organiser.post(url, {"fee": ann, "waive": "yes"})
    assert f'name="charge" value="{ann}"' in organiser.get(url).text
    assert "$10 is due again." in organiser.post(url, {"charge": ann}, follow=True).text
    assert organiser.post(url, {"charge": ann}).context["form"].errors
    assert accounts.totals(accounts.fees()).due == "$30"


def test_an_entry_fee_is_set_on_the_events_tab_and_holds_back_no_certificate(organiser, client, event):
    events.enter(TEACHER, event, id_of("Cy Cole"))
    payments.take_payment(TEACHER, [fee_of("Cy Cole").id])
    organiser.post(f"/events/{event}/fees/", {"amount": "4.5", "currency": "$"})
    assert fee_of("Cy Cole", entry=True).due == 450
    link = f"/family/{give_link(TEACHER, id_of('Cy Cole')).secret}/"
    assert "<b>$4.50</b>" in client.get(link).text
    assert client.get(f"{link}certificates/{certificate_of('Cy Cole').serial}.pdf").status_code == 200
    organiser.post(f"/events/{event}/fees/", {"amount": "", "currency": "$"})
    assert accounts.entry_fees(event) == {}


def test_fees_passed_on_are_recorded_once_and_cancelled(organiser, event):
    sent = {"amount": "25", "currency": "$", "day": "2025-04-01", "event": event, "seen": 0}
    assert [organiser.post("/fees/passed-on/", sent).status_code for _ in range(2)] == [302, 200]
    assert organiser.get("/fees/passed-on/").context["whole"].passed_on == "$25"
    page = organiser.post(f"/fees/passed-on/{Remittance.objects.get().id}/cancel/", follow=True)
    assert (page.context["whole"].passed_on, "Cancelled" in page.text) == ("$0", True)


def test_the_export_keeps_a_name_from_running_as_a_formula(organiser, event):
    players.edit_player(TEACHER, id_of("Cy Cole"), household="=1+1")
    sheet = body(organiser.get("/fees/export/", {"to": "csv", "event": event, "school": "Birch School"})).decode()
    serial = certificate_of("Cy Cole").serial
    assert sheet.splitlines()[1:] == [
        f"Spring Cup,2025-03-01,Birch School,'=1+1,Cy Cole,18k,{serial},no,$,10.0,0.0,0.0,10.0,,0.0,certificate"
    ]
    assert body(organiser.get("/fees/export/")).startswith(b"PK")
