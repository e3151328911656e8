from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from rankbook.club.accounts.people import may_undo
from rankbook.club.accounts.rights import Right
from rankbook.club.book import audit, undoing
from rankbook.club.book.models import AuditEntry
from rankbook.web.results.showing import log_page
from rankbook.web.shell.access import actor_of, needs, signed_in
from rankbook.web.shell.addresses import own_path
from rankbook.web.shell.notices import refusals_told

_SUBJECTS = {
    "corrections": ("game_corrected", "game_voided", "adjusted", "undone"),
    "results": ("game_recorded", "game_decided", "imported"),
    "players": ("player_added", "player_edited", "player_merged", "player_exported", "player_erased"),
}


@needs(Right.ORGANISE)
def index(request: HttpRequest) -> HttpResponse:
    tabs = {"": _("Everything"), "corrections": _("Corrections"), "results": _("Results"), "players": _("Players")}
    shown, entries = request.GET.get("show", ""), audit.entries()
    if shown in _SUBJECTS:
        actions = Q(action__in=[f"audit.{action}" for action in _SUBJECTS[shown]])
        entries = entries.filter(actions | Q(action__startswith="people.") if shown == "players" else actions)
    context = {"title": _("Audit log"), "tabs": tabs, "shown": shown, **log_page(request, entries)}
    return render(request, "results/audit.html", context)


@needs(Right.RECORD)
@require_POST
def undo(request: HttpRequest, pk: int) -> HttpResponse:
    entry = get_object_or_404(AuditEntry, pk=pk)
    if not may_undo(signed_in(request), entry):
        raise PermissionDenied
    with refusals_told(request):
        undoing.undo(actor_of(request), entry.id)
        messages.success(request, _("Undone."))
    return redirect(own_path(request.POST.get("next", ""), "results:index"))
