"""Fees by household, child, school and event; a household's ledger; and what was passed on."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Any

from django.contrib import messages
from django.db.models import Max
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from rankbook.club.accounts.rights import Right
from rankbook.club.book.models import EventRow
from rankbook.club.book.names import search_words
from rankbook.club.fees import accounts, charging, payments, statements
from rankbook.club.fees.accounts import Fee
from rankbook.club.fees.models import EntryPrice, Receipt, Remittance
from rankbook.club.publishing.families import family_of, household_key
from rankbook.formats.tables import csv_bytes, xlsx_bytes
from rankbook.model.players import name_key
from rankbook.web.awards.events import event_page
from rankbook.web.fees.forms import EntryFeeForm, PaymentForm, RemittanceForm
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.asking import finds, number_in, player_or_404, search_in
from rankbook.web.shell.club import club_of
from rankbook.web.shell.downloads import file_named
from rankbook.web.shell.forms import posted, refusals
from rankbook.web.shell.notices import refusals_told
from rankbook.web.shell.paging import page_of

_GROUPINGS: dict[str, Callable[[Fee], Hashable]] = {
    "household": lambda fee: household_key(fee.player),
    "child": lambda fee: fee.player.id,
    "school": lambda fee: name_key(fee.school),
    "event": lambda fee: fee.event.id,
}


@needs(Right.ORGANISE)
def index(request: HttpRequest) -> HttpResponse:
    listed = accounts.fees()
    passes_on = any(not fee.is_entry for fee in listed) or Remittance.objects.exists()
    return render(request, "fees/index.html", {"title": _("Fees"), "passes_on": passes_on, **_ledger(request, listed)})


@needs(Right.ORGANISE)
def of_event(request: HttpRequest, pk: int) -> HttpResponse:
    event, price = get_object_or_404(EventRow, pk=pk), EntryPrice.objects.filter(event=pk).first()
    currency = price.currency if price else charging.usual_currency(club_of(request).today())
    shown = price and accounts.written([("", price.amount)])
    form = EntryFeeForm(posted(request), initial={"amount": shown, "currency": currency})
    if form.is_valid():
        with refusals(form):
            charging.set_entry_fee(
                actor_of(request), pk, form.cleaned_data["amount"] or 0, form.cleaned_data["currency"]
            )
            if amount := accounts.entry_price(pk):
                messages.success(request, _("Everybody who is entered is charged %(amount)s.") % {"amount": amount})
            else:
                messages.success(request, _("The entry is free."))
            return redirect("fees:event", pk)
    listed = accounts.fees(event=pk)
    context = {"form": form, "price": accounts.entry_price(pk), "schools": accounts.by_school(listed)}
    return event_page(request, "fees/event.html", event, **context, **_ledger(request, listed))


@needs(Right.ORGANISE)
def fee_list(request: HttpRequest, pk: int) -> FileResponse:
    event, school = get_object_or_404(EventRow, pk=pk), request.GET.get("school")
    return file_named(statements.fee_list_pdf(pk, school), event, school, _("fees"), ending="pdf")


@needs(Right.ORGANISE)
def export(request: HttpRequest) -> FileResponse:
    event = get_object_or_404(EventRow, pk=asked) if (asked := number_in(request, "event")) else None
    listed = accounts.fees(event=event.id if event else None, school=request.GET.get("school"))
    if request.GET.get("to") == "csv":
        content, ending = csv_bytes(statements.fees_table(listed)), "csv"
    else:
        content, ending = xlsx_bytes([statements.fees_table(listed), statements.lines_table(listed)]), "xlsx"
    return file_named(content, event, request.GET.get("school"), _("fees"), ending=ending)


@needs(Right.ORGANISE)
def account(request: HttpRequest, pk: int) -> HttpResponse:
    player = player_or_404(pk)
    children = [player] if player.erased else family_of(player.id).children
    every = accounts.every_fee(players=[child.id for child in children])
    listed = [fee for fee in every if fee.is_listed]
    form = PaymentForm(posted(request), initial={"day": club_of(request).today()})
    ticked = [fee.id for fee in every if str(fee.id) in request.POST.getlist("fee")]
    if form.is_valid():
        with refusals(form):
            if said := _settle(request, form, listed, ticked):
                messages.success(request, said)
                return redirect("fees:account", pk)
            form.add_error(None, _("Tick the fees first."))
    if (totals := accounts.totals(listed)).is_owed:
        form.fields["payer"].label = _("Received from, or paid to") if totals.owes else _("Paid to")
    context = {
        "title": player.household or player.name,
        "children": children,
        "fees": listed,
        "ticked": ticked if form.is_bound else [fee.id for fee in listed if fee.balance],
        "totals": totals,
        "form": form,
        "seen": max((fee.lines[-1].id for fee in every), default=0),
        "receipts": statements.receipts_of(every),
        "statement": statements.statement(every),
    }
    return render(request, "fees/account.html", context)


@needs(Right.ORGANISE)
def receipt(request: HttpRequest, pk: int) -> FileResponse:
    return file_named(statements.receipt_pdf(get_object_or_404(Receipt, pk=pk)), _("receipt"), pk, ending="pdf")


@needs(Right.ORGANISE)
@require_POST
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    first = get_object_or_404(Receipt, pk=pk).lines.earliest("id")
    with refusals_told(request):
        payments.cancel_receipt(actor_of(request), pk)
        messages.success(request, _("The receipt is cancelled."))
    return redirect("fees:account", first.player_id)


@needs(Right.ORGANISE)
def passed_on(request: HttpRequest) -> HttpResponse:
    (events, whole), today = statements.passed_on(), club_of(request).today()
    initial = {"day": today, "currency": charging.usual_currency(today)}
    form = RemittanceForm(posted(request), [each.event for each in events if each.event], initial)
    if form.is_valid():
        with refusals(form):
            made = payments.pass_on(actor_of(request), **form.cleaned_data)
            amount = accounts.written([(made.currency, made.amount)])
            messages.success(request, _("Recorded %(amount)s as passed on.") % {"amount": amount})
            return redirect("fees:passed-on")
    rows = Remittance.objects.filter(reverses=None).select_related("event", "reversal").order_by("-date", "-id")
    context = {
        "title": _("Passed on to the association"),
        "events": events,
        "whole": whole,
        "form": form,
        "seen": Remittance.objects.aggregate(last=Max("id", default=0))["last"],
        "remittances": [(row, accounts.written([(row.currency, row.amount)])) for row in rows],
    }
    return render(request, "fees/passed_on.html", context)


@needs(Right.ORGANISE)
@require_POST
def cancel_remittance(request: HttpRequest, pk: int) -> HttpResponse:
    with refusals_told(request):
        payments.cancel_remittance(actor_of(request), get_object_or_404(Remittance, pk=pk).id)
        messages.success(request, _("The record is cancelled."))
    return redirect("fees:passed-on")


def _settle(request: HttpRequest, form: PaymentForm, listed: list[Fee], ticked: list[int]) -> str:
    """Says what was done: nothing, if no fee was named."""
    actor, typed = actor_of(request), form.cleaned_data
    if again := [fee.id for fee in listed if str(fee.id) == request.POST.get("charge")]:
        return _("%(amount)s is due again.") % {"amount": payments.charge_again(actor, again, seen=typed["seen"])}
    if not ticked:
        return ""
    if "waive" in request.POST:
        waived = payments.waive(actor, ticked, amount=typed["amount"], day=typed["day"], seen=typed["seen"])
        return _("Waived %(amount)s.") % {"amount": waived}
    made = statements.summary_of(payments.take_payment(actor, ticked, **typed))
    said = (
        _("Refunded %(amount)s on no. %(number)d.")
        if made.is_refund
        else _("Recorded %(amount)s on receipt no. %(number)d.")
    )
    return said % {"amount": made.total, "number": made.receipt.id}


def _ledger(request: HttpRequest, listed: list[Fee]) -> dict[str, Any]:
    """Those who owe come first, then those who are owed."""
    by = asked if (asked := request.GET.get("by", "")) in _GROUPINGS else "household"
    search, groups = search_in(request), defaultdict(list)
    for fee in listed:
        groups[_GROUPINGS[by](fee)].append(fee)
    found = [group for group in groups.values() if not search or finds(search, " ".join(_names(by, group)))]
    found.sort(
        key=lambda group: (
            not any(fee.due for fee in group),
            not any(fee.to_refund for fee in group),
            search_words(_names(by, group)[0]),
        )
    )
    page = page_of(request, found)
    rows = [_row(by, group) for group in page]
    return {"by": by, "page": page, "rows": rows, "totals": accounts.totals(listed), "any": bool(listed)}


def _names(by: str, group: list[Fee]) -> tuple[str, str]:
    """A row's name, and the line under it."""
    first = group[0]
    if by == "event":
        return first.event.name, ""
    if by == "school":
        return first.school or _("No school given"), ""
    children = ", ".join(dict.fromkeys(fee.player.name for fee in group))
    if by == "household" and first.player.household:
        return first.player.household, children
    earned = ", ".join(fee.certificate.earned for fee in group if fee.certificate)
    return children, " · ".join(filter(None, (earned, first.school)))


def _row(by: str, group: list[Fee]) -> dict[str, Any]:
    (name, detail), first = _names(by, group), group[0]
    url = (
        reverse("fees:event", args=[first.event.id])
        if by == "event"
        else reverse("fees:account", args=[first.player.id])
    )
    return {"name": name, "detail": detail, "url": "" if by == "school" else url, "totals": accounts.totals(group)}
