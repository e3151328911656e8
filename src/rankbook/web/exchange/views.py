"""A school's side: whom it trusts, and the two files that it sends."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from rankbook.club.accounts.rights import Right
from rankbook.club.awards.holdings import holdings
from rankbook.club.awards.models import EventHost
from rankbook.club.awards.stationery import edit_stationery, the_stationery
from rankbook.club.awards.status import State, event_awards
from rankbook.club.book.events import LOOSE_GAMES, latest_events
from rankbook.club.book.membership import outsiders
from rankbook.club.book.models import EventRow, PlayerRow
from rankbook.club.book.players import present_players
from rankbook.club.book.records import counted_games
from rankbook.club.database import snapshot
from rankbook.club.exchange import identity, sending
from rankbook.club.exchange.association import is_dan
from rankbook.club.exchange.children import set_cga_numbers
from rankbook.club.exchange.models import Sender, Sent
from rankbook.formats.exchange import fingerprint
from rankbook.model.bulk import in_bulk
from rankbook.model.ranks import Rank
from rankbook.web.exchange.contents import contents
from rankbook.web.exchange.forms import CgaNumbersForm, EntryListForm
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.club import club_of
from rankbook.web.shell.downloads import file_named
from rankbook.web.shell.forms import posted, refusals
from rankbook.web.shell.notices import refusals_told
from rankbook.web.shell.working import worked_out

_LATEST_EVENTS = 8


@needs(Right.ORGANISE)
def index(request: HttpRequest) -> HttpResponse:
    ours = latest_events().exclude(name=LOOSE_GAMES).exclude(id__in=EventHost.objects.values("event"))
    events = list(ours.filter(id__in=counted_games().values("event"))[:_LATEST_EVENTS])
    sent = {row.event_id: row for row in Sent.objects.filter(event__in=events)}
    context = {
        "title": _("Other schools"),
        "ourselves": identity.ourselves(),
        "senders": [(row, fingerprint(row.key)) for row in Sender.objects.filter(is_trusted=True).order_by("name")],
        "events": [(row, sent.get(row.id)) for row in events],
        "partner": the_stationery().partner,
    }
    return render(request, "exchange/index.html", context)


@needs(Right.ORGANISE)
@require_POST
def distrust(request: HttpRequest, pk: int) -> HttpResponse:
    sender = get_object_or_404(Sender, pk=pk)
    identity.stop_trusting(actor_of(request), sender.id)
    messages.success(request, _("%(name)s is no longer trusted. What came from them stays.") % {"name": sender})
    return redirect("exchange:index")


@needs(Right.ORGANISE)
@require_POST
def partner(request: HttpRequest, pk: int) -> HttpResponse:
    sender = get_object_or_404(Sender, pk=pk, is_association=True)
    with refusals_told(request):
        edit_stationery(actor_of(request), partner=sender.name)
        messages.success(request, _("Your certificates now name %(name)s.") % {"name": sender})
    return redirect("exchange:index")


@needs(Right.ORGANISE)
def entry_list(request: HttpRequest) -> HttpResponseBase:
    members = present_players().exclude(id__in=outsiders(club_of(request).today()))
    form = EntryListForm(posted(request), members if request.method == "POST" else ())
    context = {"title": _("Send an entry list"), "form": form}
    if form.is_valid() and "change" not in request.POST:
        with refusals(form):
            name, players = form.cleaned_data["event"], form.cleaned_data["player"]
            if "download" in request.POST:
                content = sending.send_entry_list(actor_of(request), name, players)
                return file_named(content, club_of(request).name, name, _("entry list"), ending="json")
            shown = contents(sending.entry_list(name, players)) | {"ourselves": identity.ourselves()}
            return render(request, "exchange/entry_list.html", context | shown)

    def ranked() -> list[tuple[PlayerRow, Rank | None]]:
        with snapshot(), in_bulk():
            held = holdings(members)
        return [(row, held[row.id].entry) for row in members]

    listed = worked_out(request, ranked, _("Send an entry list"), "exchange/base.html")
    ticked = set(request.POST.getlist("player"))
    rows = [(row, rank, str(row.id) in ticked) for row, rank in listed]
    return render(request, "exchange/tick.html", context | {"members": rows})


@needs(Right.ORGANISE)
def event(request: HttpRequest, pk: int) -> HttpResponseBase:
    row = get_object_or_404(EventRow, pk=pk)
    with refusals_told(request):
        file = sending.event_file(pk)
        dans = [child.ids[0] for child in file.children if child.rank and is_dan(child.rank)]
        form = CgaNumbersForm(posted(request), present_players().filter(uid__in=dans))
        if form.is_valid():
            set_cga_numbers(actor_of(request), form.numbers())
            return file_named(sending.send_event(actor_of(request), pk), row, _("event file"), ending="json")
        sent, awards = Sent.objects.filter(event=row).first(), event_awards(pk)
        context = {
            "title": _("Send %(event)s to other schools") % {"event": row},
            "event": row,
            "form": form,
            "sent": sent,
            "is_outdated": sent and sending.is_outdated(sent, file),
            "unsettled": len(awards.having(State.READY, State.WAITING, State.FLAGGED)),
            "ourselves": identity.ourselves(),
        }
        return render(request, "exchange/event.html", context | contents(file))
    return redirect("events:show", pk)
