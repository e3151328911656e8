"""Other schools: whom this book trusts, the files that it sends and receives, and an association's pages."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from rankbook.club.accounts.rights import Right
from rankbook.club.advice import returned
from rankbook.club.awards.holdings import holdings
from rankbook.club.awards.models import EventHost
from rankbook.club.awards.printing import edit_stationery, the_stationery
from rankbook.club.awards.status import State, event_awards
from rankbook.club.book.events import LOOSE_GAMES, latest_events
from rankbook.club.book.households import outsiders
from rankbook.club.book.importing import uploads
from rankbook.club.book.models import EventRow, PlayerRow
from rankbook.club.book.players import present_players
from rankbook.club.book.records import counted_games
from rankbook.club.database import snapshot
from rankbook.club.exchange import association, identity, receiving, sending
from rankbook.club.exchange.association import is_dan
from rankbook.club.exchange.children import cga_numbers, questions, set_cga_numbers
from rankbook.club.exchange.identity import Trust, check_key, trust_in
from rankbook.club.exchange.models import Sender, Sent
from rankbook.club.fees.accounts import written
from rankbook.formats.exchange import EntryList, Envelope, EventFile, Notice, fingerprint, is_exchange_file, read_letter
from rankbook.formats.tables import xlsx_bytes
from rankbook.model.games import in_bulk
from rankbook.model.players import PlayerId
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason, Refusal
from rankbook.web.imports.review import ReviewForm
from rankbook.web.shell.access import actor_of, needs, signed_in
from rankbook.web.shell.answers import file_named
from rankbook.web.shell.asking import number
from rankbook.web.shell.club import club_of
from rankbook.web.shell.forms import posted, refusals
from rankbook.web.shell.words import refusals_told, tell
from rankbook.web.shell.working import worked_out


class EntryListForm(forms.Form):
    event = forms.CharField(
        label=gettext_lazy("The event"),
        help_text=gettext_lazy("A later list for the same event corrects this one."),
        max_length=200,
    )
    player = forms.TypedMultipleChoiceField(
        label=gettext_lazy("Children"),
        coerce=int,
        error_messages={"required": gettext_lazy("Tick the children who will play.")},
    )

    def __init__(self, data: Any, players: Iterable[PlayerRow]) -> None:
        super().__init__(data)
        field: Any = self.fields["player"]
        field.choices = [(row.id, row.name) for row in players]


class CgaNumbersForm(forms.Form):
    def __init__(self, data: Any, players: Iterable[PlayerRow]) -> None:
        super().__init__(data, prefix="cga")
        rows = {row.id: row for row in players}
        known = cga_numbers(rows)
        for id, row in rows.items():
            self.fields[str(id)] = forms.CharField(label=row.name, initial=known[id], required=False, max_length=40)

    def numbers(self) -> dict[PlayerId, str]:
        """Of the fields that were sent."""
        return {int(id): number for id, number in self.cleaned_data.items() if self.add_prefix(id) in self.data}


class TakingForm(forms.Form):
    """What is asked about a file besides who its children are."""

    trust = forms.BooleanField(
        label=gettext_lazy("They have read me this fingerprint, and it is the same"),
        error_messages={"required": gettext_lazy("Check the fingerprint with the sender, and then tick this.")},
    )

    def __init__(self, data: Any, *, is_trusted: bool) -> None:
        super().__init__(data)
        if is_trusted:
            del self.fields["trust"]


# What a file holds, for `exchange/contents.html`: the sender and the receiver see the same.


def contents(file: EntryList | EventFile | Notice) -> dict[str, Any]:
    if isinstance(file, Notice):
        return {"file": file}
    issued, fees = defaultdict(list), ""
    if isinstance(file, EventFile):
        for certificate in file.certificates:
            issued[certificate.child].append(certificate)
        fees = written([(total.currency, total.charged) for total in file.fees]) if file.fees else ""
    children = sorted(file.numbered.items(), key=lambda item: (item[1].school, item[1].name))
    return {
        "file": file,
        "children": [(child, issued[number]) for number, child in children],
        "standing": sum(not each.revoked for listed in issued.values() for each in listed),
        "revoked": sum(bool(each.revoked) for listed in issued.values() for each in listed),
        "fees": fees,
    }


# A school's side: whom it trusts, and the two files that it sends.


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


# A signed file that was dropped on Import or on an event: who sent it, what it holds, and who its children are.


@needs(Right.ORGANISE)
def receive(request: HttpRequest, key: UUID) -> HttpResponse:
    """Several files come up one after another. One that is refused, or has nothing new, is passed over."""
    if not (upload := uploads.find(signed_in(request).pk, key)):
        messages.info(request, _("That file has been taken, or has expired. If it is not in the book, send it again."))
        return redirect("imports:index")
    place, event = upload.answers.get("place", 0), number(request.GET.get("event", "")) or None
    if request.method == "POST" and request.POST.get("place") != str(place):
        return redirect(request.get_full_path())  # these answers are about the file before
    name, taken, is_advice = upload.names[place], receiving.Taken([]), False
    with refusals_told(request):
        if not is_exchange_file(content := upload.content(place)):
            raise Refusal(Reason("exchange.other_file", name=name))
        check_key((letter := read_letter(content, name)).sender)
        if why := receiving.nothing_new(letter, event):
            tell(request, messages.INFO, [why])
        elif "skip" not in request.POST:
            outcome = _ask(request, letter, name, event, place)
            if isinstance(outcome, HttpResponse):
                return outcome
            tell(request, messages.SUCCESS, (taken := outcome).notes)
            is_advice = isinstance(letter.content, Notice) and letter.content.topic == returned.TOPIC
    if place + 1 < len(upload.names):
        upload.answers["place"] = place + 1
        upload.save()
        return redirect(request.get_full_path())
    upload.discard()
    if is_advice:
        return redirect("advice:received")
    if event and taken.event in (None, event):
        return redirect("events:entries", event)
    return redirect("awards:event", taken.event) if taken.event else redirect("imports:index")


def _ask(
    request: HttpRequest, letter: Envelope, name: str, event: int | None, place: int
) -> HttpResponse | receiving.Taken:
    file, trust = letter.content, trust_in(letter.sender)
    form = TakingForm(posted(request), is_trusted=trust is Trust.TRUSTED)
    review = ReviewForm(posted(request), {} if isinstance(file, Notice) else questions(letter.sender, file.numbered))
    del review.fields["guests"]
    context: dict[str, Any] = {"title": _("A file from %(sender)s") % {"sender": letter.sender.title}}
    if isinstance(file, EntryList):
        hosting = latest_events().filter(day__isnull=False, closed=False)
        context |= {"hosting": hosting, "event": hosting.filter(id=event or 0).first()}
    if all([form.is_valid(), review.is_valid()]):
        with refusals(form):
            replies = receiving.Replies(form.cleaned_data.get("trust", False), review.answers(), event=event)
            return receiving.receive(actor_of(request), letter, name, replies)
    context |= {"letter": letter, "form": form, "review": review, "place": place, "trust": trust}
    return render(request, "exchange/receive.html", context | contents(file))


# An association's home, and its dan players.


def home(request: HttpRequest, *, lacks_copy: bool) -> HttpResponse:
    """What Home is for an association's organisers."""
    context = {"title": club_of(request).name or _("Schools"), "schools": association.schools()}
    return render(request, "exchange/association.html", context | {"lacks_copy": lacks_copy})


@needs(Right.ORGANISE)
def dans(request: HttpRequest) -> HttpResponse:
    events = _received()
    players = association.dan_players([row.id for row in events])
    form = CgaNumbersForm(posted(request), (each.player for listed in players.values() for each in listed))
    if form.is_valid():
        with refusals(form):
            set_cga_numbers(actor_of(request), form.numbers())
            messages.success(request, _("Saved."))
            return redirect("exchange:dans")
    context = {
        "title": _("Dan players"),
        "events": [(row, players[row.id]) for row in events if row.id in players],
        "unnumbered": len({each.player for listed in players.values() for each in listed if not each.number}),
        "form": form,
        "rated": [(school, len(children)) for school, children in association.ratings_by_school().items()],
        "ourselves": identity.ourselves(),
    }
    return render(request, "exchange/dans.html", context)


@needs(Right.ORGANISE)
def results(request: HttpRequest) -> HttpResponseBase:
    ticked = set(map(number, request.GET.getlist("event")))
    if not (events := [row.id for row in _received() if row.id in ticked]):
        messages.info(request, _("Tick the events to submit."))
        return redirect("exchange:dans")
    club = club_of(request)
    content = xlsx_bytes([association.dan_results(events)])
    return file_named(content, club.name, _("dan results"), club.today(), ending="xlsx")


@needs(Right.ORGANISE)
@require_POST
def ratings(request: HttpRequest) -> HttpResponseBase:
    school = request.POST.get("school", "")
    with refusals_told(request):
        return file_named(association.send_ratings(actor_of(request), school), school, _("ratings"), ending="json")
    return redirect("exchange:dans")


def _received() -> list[EventRow]:
    return list(latest_events().filter(id__in=EventHost.objects.values("event")))


app_name = "exchange"
urlpatterns = [
    path("", index, name="index"),
    path("<int:pk>/distrust/", distrust, name="distrust"),
    path("<int:pk>/partner/", partner, name="partner"),
    path("entry-list/", entry_list, name="entry-list"),
    path("events/<int:pk>/", event, name="event"),
    path("files/<uuid:key>/", receive, name="receive"),
    path("dans/", dans, name="dans"),
    path("dans/results/", results, name="dan-results"),
    path("dans/ratings/", ratings, name="ratings"),
]
