"""An association's home, and its dan players."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from rankbook.club.accounts.rights import Right
from rankbook.club.awards.models import EventHost
from rankbook.club.book.events import latest_events
from rankbook.club.book.models import EventRow
from rankbook.club.exchange import association, identity
from rankbook.club.exchange.children import set_cga_numbers
from rankbook.formats.tables import xlsx_bytes
from rankbook.web.exchange.forms import CgaNumbersForm
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.asking import number
from rankbook.web.shell.club import club_of
from rankbook.web.shell.downloads import file_named
from rankbook.web.shell.forms import posted, refusals
from rankbook.web.shell.notices import refusals_told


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
