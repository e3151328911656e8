"""Fees by household, child, school and event, and a household's account."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Any

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from rankbook.club.accounts.rights import Right
from rankbook.club.awards import fees, statements
from rankbook.club.awards.fees import Fee
from rankbook.club.awards.holders import by_school
from rankbook.club.awards.models import Receipt
from rankbook.club.book.aliases import ids_of
from rankbook.club.book.models import EventRow
from rankbook.club.book.names import search_words
from rankbook.club.publishing.families import family_of, household_key
from rankbook.formats.tables import csv_bytes, xlsx_bytes
from rankbook.model.players import name_key
from rankbook.web.awards.events import event_page
from rankbook.web.awards.forms import PaymentForm
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.asking import finds, number_in, player_or_404, search_in
from rankbook.web.shell.downloads import file_named
from rankbook.web.shell.forms import posted, refusals
from rankbook.web.shell.paging import page_of

_GROUPINGS: dict[str, Callable[[Fee], Hashable]] = {
    "household": lambda fee: household_key(fee.held.player),
    "child": lambda fee: fee.held.player.id,
    "school": lambda fee: name_key(fee.held.school),
    "event": lambda fee: fee.held.certificate.event_id,
}


@needs(Right.ORGANISE)
def index(request: HttpRequest) -> HttpResponse:
    return render(request, "awards/fees.html", {"title": _("Fees"), **_ledger(request, fees.fees())})


@needs(Right.ORGANISE)
def of_event(request: HttpRequest, pk: int) -> HttpResponse:
    event, listed = get_object_or_404(EventRow, pk=pk), fees.fees(event=pk)
    schools = by_school(fee.held for fee in listed)
    return event_page(request, "event_fees", event, schools=schools, **_ledger(request, listed))


@needs(Right.ORGANISE)
def fee_list(request: HttpRequest, pk: int) -> FileResponse:
    event, school = get_object_or_404(EventRow, pk=pk), request.GET.get("school")
    return file_named(statements.fee_list_pdf(pk, school), event, school, _("fees"), ending="pdf")


@needs(Right.ORGANISE)
def export(request: HttpRequest) -> FileResponse:
    event = get_object_or_404(EventRow, pk=asked) if (asked := number_in(request, "event")) else None
    table = statements.fees_table(fees.fees(event=event.id if event else None, school=request.GET.get("school")))
    content, ending = (csv_bytes(table), "csv") if request.GET.get("to") == "csv" else (xlsx_bytes([table]), "xlsx")
    return file_named(content, event, request.GET.get("school"), _("fees"), ending=ending)


@needs(Right.ORGANISE)
def account(request: HttpRequest, pk: int) -> HttpResponse:
    player = player_or_404(pk)
    children = [player] if player.erased else family_of(player.id).children
    listed, form = fees.fees(players=[child.id for child in children]), PaymentForm(posted(request))
    if form.is_valid():
        ids = (fee.held.certificate.id for fee in listed)
        if not (ticked := [id for id in ids if str(id) in request.POST.getlist("certificate")]):
            form.add_error(None, _("Tick the fees first."))
        else:
            with refusals(form):
                messages.success(request, _settle(request, ticked, form.cleaned_data))
                return redirect("awards:account", pk)
    receipts = Receipt.objects.filter(payments__certificate__player__in=ids_of(each.id for each in children))
    context = {
        "title": player.household or player.name,
        "children": children,
        "fees": listed,
        "totals": fees.totals(listed),
        "is_owing": any(fee.due for fee in listed),
        "only_refunds": all(fee.due <= 0 for fee in listed),
        "has_waived": any(fee.waived for fee in listed),
        "form": form,
        "receipts": [(each, statements.receipt_total(each)) for each in receipts.distinct().order_by("-id")],
    }
    return render(request, "awards/account.html", context)


@needs(Right.ORGANISE)
def receipt(request: HttpRequest, pk: int) -> FileResponse:
    return file_named(statements.receipt_pdf(get_object_or_404(Receipt, pk=pk)), _("receipt"), pk, ending="pdf")


@needs(Right.ORGANISE)
@require_POST
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    lines = statements.receipt_lines(get_object_or_404(Receipt, pk=pk))
    fees.cancel_receipt(actor_of(request), pk)
    messages.success(request, _("The receipt is cancelled."))
    return redirect("awards:account", lines[0][0].player.id)


def _settle(request: HttpRequest, certificates: list[int], payment: dict[str, str]) -> str:
    if "waive" in request.POST or "charge" in request.POST:
        fees.waive(actor_of(request), certificates, waived := "waive" in request.POST)
        return _("Waived.") if waived else _("Charged again.")
    made = fees.take_payment(actor_of(request), certificates, **payment)
    return _("Recorded on receipt no. %(number)d.") % {"number": made.id}


def _ledger(request: HttpRequest, listed: list[Fee]) -> dict[str, Any]:
    """Those who owe come first."""
    by = asked if (asked := request.GET.get("by", "")) in _GROUPINGS else "household"
    search, groups = search_in(request), defaultdict(list)
    for fee in listed:
        groups[_GROUPINGS[by](fee)].append(fee)
    rows = [_row(by, group) for group in groups.values()]
    rows = [row for row in rows if finds(search, row["search"])]
    rows.sort(key=lambda row: (not row["due"], row["search"]))
    return {"by": by, "page": page_of(request, rows), "totals": fees.totals(listed), "any": bool(listed)}


def _row(by: str, group: list[Fee]) -> dict[str, Any]:
    certificate, player, school = group[0].held
    children = ", ".join(dict.fromkeys(fee.held.player.name for fee in group))
    earned = ", ".join(fee.held.certificate.earned for fee in group)
    account = reverse("awards:account", args=[player.id])
    if by == "event":
        name, detail, url = certificate.event.name, "", reverse("awards:event-fees", args=[certificate.event_id])
    elif by == "school":
        name, detail, url = school or _("No school given"), "", ""
    elif by == "household" and player.household:
        name, detail, url = player.household, children, account
    else:
        name, detail, url = player.name, " · ".join(filter(None, (earned, school))), account
    figures = {"totals": fees.totals(group), "due": sum(fee.due for fee in group)}
    return {"name": name, "detail": detail, "url": url, "search": " ".join(search_words(f"{name} {detail}"))} | figures
