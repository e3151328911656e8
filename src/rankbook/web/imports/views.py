from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from rankbook.club.accounts.rights import Right
from rankbook.club.book.importing import uploads
from rankbook.club.book.models import EventRow, GameRow, Import
from rankbook.club.book.players import present_players
from rankbook.club.book.undoing import undo_import
from rankbook.web.imports.forms import UploadForm
from rankbook.web.shell.access import actor_of, needs, signed_in
from rankbook.web.shell.club import club_of
from rankbook.web.shell.forms import posted
from rankbook.web.shell.paging import page_of

_MOST_EVENTS = 20


@needs(Right.ORGANISE)
def index(request: HttpRequest) -> HttpResponse:
    uploads.sweep()
    form = UploadForm(posted(request), request.FILES or None)
    form.offer(club_of(request).only_sport)
    if form.is_valid():
        key = uploads.keep(signed_in(request).pk, form.cleaned_data["results"], form.cleaned_data["sheet"])
        return redirect("exchange:receive" if form.has_signed_file() else "imports:check", key)
    page = page_of(request, Import.objects.order_by("-id"), 20)
    return render(request, "imports/index.html", {"title": _("Import"), "form": form, "page": page, "step": 1})


@needs(Right.ORGANISE)
def show(request: HttpRequest, pk: int) -> HttpResponse:
    source = get_object_or_404(Import, pk=pk)
    played = EventRow.objects.filter(id__in=GameRow.objects.filter(source=source).values("event"))
    context = {
        "title": _("Undone import") if source.undone else _("Imported"),
        "source": source,
        "events": (played | EventRow.objects.filter(source=source)).order_by("-last_day")[:_MOST_EVENTS],
        "page": page_of(request, present_players().filter(source=source), 120),
    }
    return render(request, "imports/show.html", context)


@needs(Right.ORGANISE)
@require_POST
def undo(request: HttpRequest, pk: int) -> HttpResponse:
    undo_import(actor_of(request), get_object_or_404(Import, pk=pk).id)
    messages.success(request, _("The import is undone."))
    return redirect("imports:index")
