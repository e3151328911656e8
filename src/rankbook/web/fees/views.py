"""Fees: what is due, payments and statements."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from decimal import Decimal
from functools import cache
from typing import Any, NamedTuple

from django import forms
from django.contrib import messages
from django.db.models import Max
from django.http import FileResponse, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from rankbook.club.accounts.rights import Right
from rankbook.club.awards.holders import Schools, by_school
from rankbook.club.book.models import EventRow, PlayerRow
from rankbook.club.book.names import search_words
from rankbook.club.database import snapshot
from rankbook.club.fees import accounts, payments, statements
from rankbook.club.fees.accounts import Fee, FeeSum
from rankbook.club.fees.models import EntryPrice, LedgerLine, Receipt, Remittance
from rankbook.club.publishing.families import family_of
from rankbook.formats.tables import csv_bytes, xlsx_bytes
from rankbook.model.games import in_bulk
from rankbook.model.players import name_key
from rankbook.web.awards.events import event_page
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.answers import file_named
from rankbook.web.shell.asking import finds, number_in, page_of, player_or_404, search_in
from rankbook.web.shell.club import club_of
from rankbook.web.shell.forms import DateInput, optional_text, posted, refusals
from rankbook.web.shell.words import refusals_told


class AmountField(forms.DecimalField):
    """Cleaned to hundredths."""

    def __init__(self, label: Any, *, least: str = "0.01", required: bool = False, help_text: Any = "") -> None:
        super().__init__(
            label=label,
            min_value=Decimal(least),
            max_digits=9,
            decimal_places=2,
            required=required,
            help_text=help_text,
        )

    def clean(self, value: Any) -> int | None:
        amount = super().clean(value)
        return None if amount is None else int(amount * 100)


class PaymentForm(forms.Form):
    amount = AmountField(gettext_lazy("Amount"), help_text=gettext_lazy("Leave it empty for all that is ticked."))
    day = forms.DateField(label=gettext_lazy("Date"), widget=DateInput, required=False)
    payer = optional_text(gettext_lazy("Received from"))
    method = optional_text(gettext_lazy("Method"), 100, widget=forms.TextInput({"list": "methods"}))
    seen = forms.IntegerField(required=False)


class EntryFeeForm(forms.Form):
    amount = AmountField(
        gettext_lazy("Entry fee"),
        least="0",
        help_text=gettext_lazy("Everybody entered is charged it. Empty means free."),
    )
    currency = optional_text(gettext_lazy("Currency"), 20)


class RemittanceForm(forms.Form):
    amount = AmountField(gettext_lazy("Amount"), required=True)
    currency = optional_text(gettext_lazy("Currency"), 20)
    day = forms.DateField(label=gettext_lazy("Date"), widget=DateInput)
    event = forms.TypedChoiceField(label=gettext_lazy("Event"), coerce=int, empty_value=None, required=False)
    note = optional_text(gettext_lazy("Note"))
    seen = forms.IntegerField(required=False)

    def __init__(self, data: QueryDict | None, events: Iterable[EventRow], initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        choices = [("", gettext_lazy("No event in particular")), *((event.id, str(event)) for event in events)]
        self.fields["event"].choices = choices  # type: ignore[attr-defined]


# Fees by household, child, school and event; a household's ledger; and what was passed on.


_GROUPINGS = ("household", "child", "school", "event")


@needs(Right.ORGANISE)
def index(request: HttpRequest) -> HttpResponse:
    ledger = _ledger(request, None)
    passes_on = LedgerLine.objects.exclude(certificate=None).exists() or Remittance.objects.exists()
    return render(request, "fees/index.html", {"title": _("Fees"), "passes_on": passes_on, **ledger})


@needs(Right.ORGANISE)
def of_event(request: HttpRequest, pk: int) -> HttpResponse:
    event, price = get_object_or_404(EventRow, pk=pk), EntryPrice.objects.filter(event=pk).first()
    currency = price.currency if price else payments.usual_currency(club_of(request).today())
    shown = price and accounts.written([("", price.amount)])
    form = EntryFeeForm(posted(request), initial={"amount": shown, "currency": currency})
    if form.is_valid():
        with refusals(form):
            payments.set_entry_fee(
                actor_of(request), pk, form.cleaned_data["amount"] or 0, form.cleaned_data["currency"]
            )
            if amount := accounts.entry_price(pk):
                messages.success(request, _("Everybody who is entered is charged %(amount)s.") % {"amount": amount})
            else:
                messages.success(request, _("The entry is free."))
            return redirect("fees:event", pk)
    context = {"form": form, "price": accounts.entry_price(pk), "schools": by_school(accounts.fees(event=pk))}
    return event_page(request, "fees/event.html", event, **context, **_ledger(request, pk))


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
    initial = {"day": today, "currency": payments.usual_currency(today)}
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


class _Child(NamedTuple):
    id: int
    name: str
    search: str
    school: str
    household: str
    household_row: int | None


class _Rows:
    """The fees of a ledger's rows, and the rows' names. It reads no fee in full, as there may be ten years of them."""

    def __init__(self, by: str, listed: list[FeeSum], event: int | None) -> None:
        self._by, children = by, PlayerRow.objects.values_list(*_Child._fields)
        if event:
            children = children.filter(id__in={fee.player for fee in listed})
        self._children = {} if by == "event" else {row[0]: _Child(*row) for row in children}
        self._events = dict(EventRow.objects.filter(id__in={fee.event for fee in listed}).values_list("id", "name"))
        self._schools = Schools(() if by == "event" else self._events)
        school_key = cache(name_key)
        keys: dict[str, Callable[[FeeSum], Hashable]] = {
            "household": lambda fee: self._children[fee.player].household_row or -fee.player,
            "child": lambda fee: fee.player,
            "school": lambda fee: school_key(self._school(fee)),
            "event": lambda fee: fee.event,
        }
        groups = defaultdict(list)
        for fee in listed:
            groups[keys[by](fee)].append(fee)
        self.groups = list(groups.values())

    def names(self, group: list[FeeSum]) -> tuple[str, str]:
        """A row's name, and the line under it."""
        first = group[0]
        if self._by == "event":
            return self._events[first.event], ""
        if self._by == "school":
            return self._school(first) or _("No school given"), ""
        children = sorted({self._children[fee.player] for fee in group}, key=lambda child: (child.search, child.id))
        named = ", ".join(child.name for child in children)
        return (children[0].household, named) if self._is_household(group) else (named, self._school(group[-1]))

    def shown(self, groups: list[list[FeeSum]], event: int | None) -> list[dict[str, Any]]:
        """A child's row also lists their certificates."""
        of_children = self._by in ("household", "child")
        alone = [group[0].player for group in groups if of_children and not self._is_household(group)]
        earned = defaultdict(list)
        for fee in accounts.fees(event=event, players=alone):
            if fee.certificate:
                earned[fee.player.id].append(fee.certificate.earned)
        rows = []
        for group in groups:
            (name, detail), first = self.names(group), group[0]
            url = reverse("fees:account", args=[first.player]) if of_children else ""
            url = reverse("fees:event", args=[first.event]) if self._by == "event" else url
            detail = " · ".join(filter(None, (", ".join(earned[first.player]), detail)))
            rows.append({"name": name, "detail": detail, "url": url, "totals": accounts.totals(group)})
        return rows

    def _is_household(self, group: list[FeeSum]) -> bool:
        return self._by == "household" and bool(self._children[group[0].player].household)

    def _school(self, fee: FeeSum) -> str:
        return self._schools.entered(fee.player, fee.event) or self._children[fee.player].school


def _ledger(request: HttpRequest, event: int | None) -> dict[str, Any]:
    """Those who owe come first, then those who are owed."""
    by, search = asked if (asked := request.GET.get("by", "")) in _GROUPINGS else "household", search_in(request)
    with snapshot(), in_bulk():
        rows = _Rows(by, listed := accounts.fee_sums(event=event), event)
        found = [group for group in rows.groups if not search or finds(search, " ".join(rows.names(group)))]
        found.sort(
            key=lambda group: (
                not any(fee.due for fee in group),
                not any(fee.to_refund for fee in group),
                search_words(rows.names(group)[0]),
            )
        )
        page = page_of(request, found)
        shown = rows.shown(list(page), event)
    return {"by": by, "page": page, "rows": shown, "totals": accounts.totals(listed), "any": bool(listed)}


app_name = "fees"
urlpatterns = [
    path("events/<int:pk>/fees/", of_event, name="event"),
    path("events/<int:pk>/fees.pdf", fee_list, name="list"),
    path("fees/", index, name="index"),
    path("fees/export/", export, name="export"),
    path("fees/players/<int:pk>/", account, name="account"),
    path("fees/receipts/<int:pk>.pdf", receipt, name="receipt"),
    path("fees/receipts/<int:pk>/cancel/", cancel, name="cancel"),
    path("fees/passed-on/", passed_on, name="passed-on"),
    path("fees/passed-on/<int:pk>/cancel/", cancel_remittance, name="cancel-remittance"),
]
