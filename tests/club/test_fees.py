"""The ledger. Each certificate of the Spring Cup costs $10."""

from datetime import date
from io import BytesIO

import pytest
from pypdf import PdfReader

from rankbook.club.awards import issuing
from rankbook.club.awards.models import Certificate
from rankbook.club.book import events, lists, merging, players, privacy, undoing
from rankbook.club.book.club import the_club
from rankbook.club.book.models import Import, PlayerRow
from rankbook.club.fees import accounts, payments, statements
from rankbook.club.fees.models import LedgerLine, Receipt, Remittance
from rankbook.model.reasons import Refusal
from rankbook.rulebooks import load_rulebook, parse_rulebook
from tests.club.awards import certificate_of, correct, fee_of, spring_cup
from tests.club.book import TEACHER, id_of, load
from tests.said import says

pytestmark = pytest.mark.django_db


@pytest.fixture
def issued():
    event = spring_cup()
    issuing.issue_event(TEACHER, event)
    return event


def figures(name, entry=False):
    """Charged, paid, waived, due and to refund, in dollars."""
    fee = fee_of(name, entry)
    return tuple(amount / 100 for amount in (fee.charged, fee.paid, fee.waived, fee.due, fee.to_refund))


def pay(*names, entry=False, **details):
    return payments.take_payment(TEACHER, [fee_of(name, entry).id for name in names], **details)


def refused(act, *arguments, **more):
    before = LedgerLine.objects.count()
    with pytest.raises(Refusal) as caught:
        act(*arguments, **more)
    assert LedgerLine.objects.count() == before
    return caught.value.reason.key


def pages(pdf):
    return [" ".join(page.extract_text().split()) for page in PdfReader(BytesIO(pdf)).pages]


def replace_cys_by_one_of(price):
    """Cy's third win earns 15k in place of 18k."""
    text = load_rulebook("cga").text.replace("5k = 15", f"15k = {price}\n5k = 15")
    lists.adopt_rulebook(TEACHER, None, parse_rulebook(text, "dearer"))
    correct("Ann Ash", "Cy Cole", "0-1")
    assert issuing.replace(TEACHER, certificate_of("Cy Cole").id).fee == price * 100


def issue_afresh(event, name):
    issuing.issue_event(TEACHER, event, only=[f"{id_of(name)}:"])


def test_a_household_pays_on_one_receipt_and_a_cancelled_one_keeps_its_number(issued):
    receipt = pay("Ann Ash", "Bo Ash", payer="Pat Ash", method="Cash")
    assert refused(pay, "Ann Ash") == "fees.nothing_due"
    payments.waive(TEACHER, [fee_of("Cy Cole").id])
    assert accounts.totals(accounts.fees(event=issued))[:5] == ("$30", "$20", "$10", "$0", "$0")
    (page,) = pages(statements.receipt_pdf(receipt))
    assert ("Pat Ash" in page, "Total $20" in page, "With thanks" in page) == (True, True, True)
    before = list(LedgerLine.objects.order_by("id").values())
    payments.cancel_receipt(TEACHER, receipt.id)
    assert list(LedgerLine.objects.order_by("id").values())[: len(before)] == before
    assert accounts.totals(accounts.fees())[:5] == ("$30", "$0", "$10", "$20", "$0")
    assert refused(payments.cancel_receipt, TEACHER, receipt.id) == "fees.cancelled_already"
    assert pay("Ann Ash").id == receipt.id + 1
    assert "cancelled" in pages(statements.receipt_pdf(receipt))[0]


def test_a_part_payment_goes_to_the_oldest_fee_first(issued):
    pay("Bo Ash", "Ann Ash", amount=1250)
    assert (figures("Ann Ash"), figures("Bo Ash")) == ((10, 10, 0, 0, 0), (10, 2.5, 0, 7.5, 0))
    assert accounts.withheld(accounts.fees()) == {certificate_of(name).id for name in ("Bo Ash", "Cy Cole")}
    assert refused(pay, "Bo Ash", amount=751) == "fees.too_much"
    assert refused(pay, "Bo Ash", amount=0) == "fees.bad_amount"
    assert refused(pay, "Bo Ash", day=date(9999, 1, 1)) == "fees.day_to_come"


def test_the_receipt_for_a_part_payment_says_what_was_left_even_once_that_is_paid(issued):
    part, rest = pay("Ann Ash", amount=300), pay("Ann Ash")
    assert [says(pages(statements.receipt_pdf(each))[0], "fees.in_part", left="$7") for each in (part, rest)] == [
        True,
        False,
    ]


def test_a_page_that_is_sent_twice_records_one_part_payment(issued):
    seen = LedgerLine.objects.latest("id").id
    pay("Ann Ash", amount=400, seen=seen)
    assert refused(pay, "Ann Ash", amount=400, seen=seen) == "fees.changed_meanwhile"


def test_a_waived_fee_stays_waived_when_its_certificate_is_revoked_and_issued_afresh(issued):
    payments.waive(TEACHER, [fee_of("Bo Ash").id])
    issuing.revoke(TEACHER, certificate_of("Bo Ash").id)
    assert [fee.balance for fee in accounts.every_fee(players=[id_of("Bo Ash")])] == [0]
    issue_afresh(issued, "Bo Ash")
    assert figures("Bo Ash") == (10, 0, 10, 0, 0)
    payments.charge_again(TEACHER, [fee_of("Bo Ash").id])
    issuing.revoke(TEACHER, certificate_of("Bo Ash").id)
    issue_afresh(issued, "Bo Ash")
    assert figures("Bo Ash") == (10, 0, 0, 10, 0)


def test_waiving_the_balance_of_a_dearer_certificate_waives_only_the_balance(issued):
    pay("Cy Cole")
    replace_cys_by_one_of(15)
    assert figures("Cy Cole") == (15, 10, 0, 5, 0)
    assert payments.waive(TEACHER, [fee_of("Cy Cole").id]) == "$5"
    assert figures("Cy Cole") == (15, 10, 5, 0, 0)
    issuing.revoke(TEACHER, certificate_of("Cy Cole").id)
    assert figures("Cy Cole") == (0, 10, 0, 0, 10)


@pytest.mark.parametrize(("waived", "price", "then"), [(1000, 15, (15, 0)), (400, 15, (9, 6)), (400, 5, (0, 5))])
def test_a_familys_share_does_not_rise_after_a_waiver(issued, waived, price, then):
    payments.waive(TEACHER, [fee_of("Cy Cole").id], amount=waived)
    replace_cys_by_one_of(price)
    assert figures("Cy Cole")[2:4] == then


def test_one_familys_refund_hides_no_debt(issued):
    pay("Ann Ash", "Bo Ash")
    issuing.revoke(TEACHER, certificate_of("Bo Ash").id)
    totals = accounts.totals(accounts.fees())
    assert (totals.due, totals.to_refund, totals.owes, totals.is_owed) == ("$10", "$10", True, True)
    assert "Due To refund" in (summary := pages(statements.fee_list_pdf(issued))[0])
    assert "Total 3 $20 $20 $0 $10 $10" in summary


def test_only_a_waived_fee_is_charged_again(issued):
    assert refused(payments.charge_again, TEACHER, [fee_of("Ann Ash").id]) == "fees.nothing_waived"


def test_a_refund_prints_as_one_and_must_be_cancelled_before_the_payment(issued):
    paid = pay("Bo Ash")
    issuing.revoke(TEACHER, certificate_of("Bo Ash").id)
    refund = pay("Bo Ash", payer="Pat Ash")
    (page,) = pages(statements.receipt_pdf(refund))
    assert all(words in page for words in (f"Refund no. {refund.id}", "Paid to Pat Ash", "Total $10"))
    assert not any(words in page for words in ("−", "thanks"))
    assert refused(payments.cancel_receipt, TEACHER, paid.id) == "fees.refunded_since"
    payments.cancel_receipt(TEACHER, refund.id)
    payments.cancel_receipt(TEACHER, paid.id)
    assert accounts.fees(players=[id_of("Bo Ash")]) == []


def test_a_refund_is_set_against_what_is_due(issued):
    pay("Bo Ash", amount=400)
    issuing.revoke(TEACHER, certificate_of("Bo Ash").id)
    assert refused(pay, "Ann Ash", "Bo Ash", amount=601) == "fees.too_much"
    receipt = pay("Ann Ash", "Bo Ash", amount=500)
    assert (figures("Ann Ash"), figures("Bo Ash")) == ((10, 9, 0, 1, 0), (0, 0, 0, 0, 0))
    assert statements.summary_of(receipt)[1:] == ("$5", False, False)


def test_fee_lists_split_by_school(issued):
    summary, birch, maple = pages(statements.fee_list_pdf(issued))
    assert "Maple School 2 $20 $0 $0 $20 Total 3 $30" in summary
    assert ("Cy Cole" in birch, "Ash" in birch, "Ann Ash 15k $10" in maple) == (True, False, True)


def test_what_was_paid_counts_towards_a_replacement(issued):
    pay("Ann Ash")
    old = certificate_of("Ann Ash")
    correct("Ann Ash", "Di Dunn", "0-1")
    new = issuing.replace(TEACHER, old.id)
    assert (figures("Ann Ash"), fee_of("Ann Ash").certificate) == ((10, 10, 0, 0, 0), new)
    assert (accounts.fee_for(Certificate.objects.get(id=old.id)), accounts.fee_for(new).paid) == (None, 1000)


@pytest.fixture
def open_day():
    event = events.create_event(TEACHER, "Open Day").id
    events.enter(TEACHER, event, players.add_player(TEACHER, "Ann Ash").id)
    payments.set_entry_fee(TEACHER, event, 500, "€")
    return event


def test_an_entry_fee_follows_the_entries_and_the_price(open_day):
    events.enter(TEACHER, open_day, players.add_player(TEACHER, "Bo Ash").id)
    pay("Ann Ash", entry=True)
    assert {player: fee.due for player, fee in accounts.entry_fees(open_day).items()} == {
        id_of("Ann Ash"): 0,
        id_of("Bo Ash"): 500,
    }
    payments.set_entry_fee(TEACHER, open_day, 700, "€")
    assert (accounts.entry_price(open_day), figures("Ann Ash", True)) == ("€7", (7, 5, 0, 2, 0))
    for name in ("Ann Ash", "Bo Ash"):
        events.remove_entry(TEACHER, open_day, id_of(name))
    assert accounts.totals(accounts.fees())[:5] == ("€0", "€5", "€0", "€0", "€5")
    assert refused(events.delete_event, TEACHER, open_day) == "fees.event_has_receipts"


def test_an_event_for_which_nothing_was_paid_is_deleted_with_its_charges(open_day):
    events.delete_event(TEACHER, open_day)
    assert not LedgerLine.objects.exists()


def test_undoing_an_import_takes_its_entry_fees_with_it(open_day):
    load("place,name,rank,1\n1,Cy Cole,20k,2+\n2,Di Dunn,20k,1-\n", "Open Day.csv", events={0: open_day})
    assert accounts.totals(accounts.fees()).due == "€15"
    undoing.undo_import(TEACHER, Import.objects.get().id)
    assert (accounts.totals(accounts.fees()).due, PlayerRow.objects.count()) == ("€5", 1)


def test_a_child_entered_twice_pays_once_after_a_merge_and_as_before_after_its_undoing(open_day):
    events.enter(TEACHER, open_day, players.add_player(TEACHER, "Annie Ash").id)
    pay("Annie Ash", entry=True)
    merged = merging.merge_players(TEACHER, id_of("Annie Ash"), id_of("Ann Ash"))
    assert figures("Ann Ash", True) == (5, 5, 0, 0, 0)
    undoing.undo(TEACHER, merged.id)
    assert (figures("Ann Ash", True), figures("Annie Ash", True)) == ((5, 0, 0, 5, 0), (5, 5, 0, 0, 0))


@pytest.fixture
def twins(open_day):
    events.enter(TEACHER, open_day, players.add_player(TEACHER, "Annie Ash").id)
    return id_of("Annie Ash"), id_of("Ann Ash")


@pytest.mark.parametrize("let_off", ["Annie Ash", "Ann Ash"])
@pytest.mark.parametrize("price", [500, 300, 0])
def test_a_waiver_is_as_it_was_after_a_merge_is_undone(open_day, twins, let_off, price):
    payments.waive(TEACHER, [fee_of(let_off, True).id])
    merged = merging.merge_players(TEACHER, *twins)
    payments.set_entry_fee(TEACHER, open_day, price, "€")
    undoing.undo(TEACHER, merged.id)
    for name in ("Annie Ash", "Ann Ash"):
        waived = price / 100 * (name == let_off)
        assert figures(name, True) == (price / 100, 0, waived, price / 100 - waived, 0)


def test_a_waiver_given_during_a_merge_keeps_its_size_when_the_merge_is_undone(twins):
    merged = merging.merge_players(TEACHER, *twins)
    payments.waive(TEACHER, [fee_of("Ann Ash", True).id], amount=100)
    undoing.undo(TEACHER, merged.id)
    assert (figures("Ann Ash", True), figures("Annie Ash", True)) == ((5, 0, 1, 4, 0), (5, 0, 0, 5, 0))


def test_what_is_taken_back_during_a_merge_goes_with_its_line_when_the_merge_is_undone(twins):
    pay("Ann Ash", entry=True)
    payments.waive(TEACHER, [fee_of("Annie Ash", True).id], amount=100)
    mistaken = pay("Annie Ash", entry=True)
    merged = merging.merge_players(TEACHER, *twins)
    payments.cancel_receipt(TEACHER, mistaken.id)
    undoing.undo(TEACHER, merged.id)
    assert (figures("Ann Ash", True), figures("Annie Ash", True)) == ((5, 5, 0, 0, 0), (5, 0, 1, 4, 0))


def test_a_refund_during_a_merge_goes_back_to_the_child_who_had_paid(open_day, twins):
    pay("Annie Ash", entry=True)
    merged = merging.merge_players(TEACHER, *twins)
    payments.set_entry_fee(TEACHER, open_day, 300, "€")
    pay("Ann Ash", entry=True)
    undoing.undo(TEACHER, merged.id)
    assert (figures("Ann Ash", True), figures("Annie Ash", True)) == ((3, 0, 0, 3, 0), (3, 3, 0, 0, 0))


def test_what_a_child_paid_before_withdrawing_stays_theirs_when_a_merge_is_undone(open_day, twins):
    pay("Ann Ash", entry=True)
    events.remove_entry(TEACHER, open_day, id_of("Ann Ash"))
    undoing.undo(TEACHER, merging.merge_players(TEACHER, *twins).id)
    assert (figures("Annie Ash", True), figures("Ann Ash", True)) == ((5, 0, 0, 5, 0), (0, 5, 0, 0, 5))


def test_a_waiver_of_a_child_who_withdrew_goes_to_no_other_when_a_merge_is_undone(open_day):
    payments.waive(TEACHER, [fee_of("Ann Ash", True).id])
    events.remove_entry(TEACHER, open_day, id_of("Ann Ash"))
    events.enter(TEACHER, open_day, annie := players.add_player(TEACHER, "Annie Ash").id)
    undoing.undo(TEACHER, merging.merge_players(TEACHER, annie, id_of("Ann Ash")).id)
    assert figures("Annie Ash", True) == (5, 0, 0, 5, 0)


def test_a_merge_is_not_undone_over_a_refund_of_what_both_had_paid(open_day, twins):
    pay("Ann Ash", "Annie Ash", entry=True)
    merged = merging.merge_players(TEACHER, *twins)
    payments.set_entry_fee(TEACHER, open_day, 0, "€")
    refund = pay("Ann Ash", entry=True)
    assert refused(undoing.undo, TEACHER, merged.id) == "fees.settled_as_one"
    payments.cancel_receipt(TEACHER, refund.id)
    undoing.undo(TEACHER, merged.id)
    assert figures("Ann Ash", True) == figures("Annie Ash", True) == (0, 5, 0, 0, 5)


def test_a_payment_made_during_a_merge_stays_with_its_fee_when_the_merge_is_undone(issued):
    payments.set_entry_fee(TEACHER, issued, 500, "$")
    events.enter(TEACHER, issued, id_of("Cy Cole"))
    merged = merging.merge_players(TEACHER, id_of("Cy Cole"), players.add_player(TEACHER, "Cyrus Cole").id)
    pay("Cyrus Cole")
    pay("Cyrus Cole", entry=True)
    undoing.undo(TEACHER, merged.id)
    assert (figures("Cy Cole"), figures("Cy Cole", True)) == ((10, 10, 0, 0, 0), (5, 5, 0, 0, 0))
    assert accounts.fees(players=[id_of("Cyrus Cole")]) == []


def test_currencies_are_never_added_up(open_day):
    issuing.issue_event(TEACHER, spring_cup())
    both = [fee.id for fee in accounts.fees(players=[id_of("Ann Ash")])]
    assert sorted(accounts.totals(accounts.fees()).due.split(" + ")) == ["$30", "€5"]
    assert refused(payments.take_payment, TEACHER, both, amount=100) == "fees.several_currencies"
    assert statements.summary_of(payments.take_payment(TEACHER, both)).total == "€5 + $10"


def test_what_is_passed_on_stands_beside_what_was_collected(issued):
    pay("Ann Ash", "Bo Ash")
    wrong = payments.pass_on(TEACHER, 9900, "$", event=issued, seen=0)
    assert refused(payments.pass_on, TEACHER, 9900, "$", event=issued, seen=0) == "fees.changed_meanwhile"
    payments.cancel_remittance(TEACHER, wrong.id)
    assert refused(payments.cancel_remittance, TEACHER, wrong.id) == "book.undone_already"
    payments.pass_on(TEACHER, 1500, "$", event=issued)
    payments.pass_on(TEACHER, 200, "$", day=the_club().today())
    by_event, whole = statements.passed_on()
    assert [each[1:] for each in by_event] == [("$30", "$20", "$15", "$5"), ("$0", "$0", "$2", "−$2")]
    assert whole[1:] == ("$30", "$20", "$17", "$3")
    issuing.revoke(TEACHER, certificate_of("Bo Ash").id)  # what is to be refunded is not the association's
    assert statements.passed_on()[1][1:] == ("$20", "$10", "$17", "−$7")


def test_erasure_finds_the_name_on_a_certificate_in_notes(issued):
    players.edit_player(TEACHER, id_of("Ann Ash"), print_name="Annika Quill")
    payments.pass_on(TEACHER, 1000, "$", note="For Annika Quill")
    issuing.revoke(TEACHER, certificate_of("Bo Ash").id, "Mixed up with Annika Quill")
    privacy.erase_player(TEACHER, id_of("Ann Ash"))
    assert "Quill" not in str([*Remittance.objects.values(), *Certificate.objects.values()])


def test_export_has_a_childs_lines_and_erasure_keeps_only_the_amounts(issued):
    pay("Ann Ash", payer="Pat Ash")
    payments.pass_on(TEACHER, 1000, "$", note="For Ann Ash")
    lines = privacy.export_player(TEACHER, id_of("Ann Ash"))["ledger"]
    assert [(line["kind"], line["amount"], line["payer"]) for line in lines] == [
        ("charge", 10, None),
        ("payment", 10, "Pat Ash"),
    ]
    privacy.erase_player(TEACHER, id_of("Ann Ash"))
    assert "Ash" not in str([*Receipt.objects.values(), *Remittance.objects.values()])
    assert accounts.totals(accounts.fees()).paid == "$10"
