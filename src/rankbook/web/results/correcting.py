"""A game's own page, and changing it in two steps: see what follows, then confirm."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from rankbook.club.accounts.rights import Right
from rankbook.club.awards.effects import CertificateEffect, correction_effects
from rankbook.club.book import audit
from rankbook.club.book.admitting import day_doubt
from rankbook.club.book.games import correct_game
from rankbook.club.book.models import GameRow
from rankbook.club.book.preview import Preview, preview_correction
from rankbook.web.results.forms import ChangeForm, WhyForm
from rankbook.web.results.showing import game_lines, log_page
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.club import club_of
from rankbook.web.shell.forms import note_scale, posted, refusals
from rankbook.web.shell.working import worked_out


@needs(Right.ORGANISE)
def game(request: HttpRequest, pk: int) -> HttpResponse:
    row = get_object_or_404(GameRow, pk=pk)
    return _page(request, "game", row, title=_("A game"), **log_page(request, audit.entries(game=row.id)))


@needs(Right.ORGANISE)
def change(request: HttpRequest, pk: int) -> HttpResponse:
    row = get_object_or_404(GameRow, pk=pk)
    form = ChangeForm(posted(request), row)
    if form.is_valid() and "back" not in request.POST:
        if form.has_changed():
            with refusals(form):
                return _confirmed(request, row, form.changes(), title=_("Check the correction"), form=form)
        else:
            form.add_error(None, _("Nothing differs from the game as it is recorded."))
    return _page(request, "change", row, title=_("Change a game"), form=form)


@needs(Right.ORGANISE)
def void(request: HttpRequest, pk: int) -> HttpResponse:
    """With `?restore`, the reverse."""
    row = get_object_or_404(GameRow, pk=pk)
    voiding = "restore" not in request.GET
    title = _("Void this game") if voiding else _("Restore this game")
    return _confirmed(request, row, {"void": voiding}, title=title, submit=title, danger=voiding)


def _confirmed(request: HttpRequest, row: GameRow, changes: dict[str, Any], **context: Any) -> HttpResponse:
    reason = WhyForm(request.POST if "confirm" in request.POST else None)
    if reason.is_valid():
        correct_game(actor_of(request), row.id, why=reason.cleaned_data["why"], **changes)
        messages.success(request, _("Done, and the ratings follow. If that was a mistake, undo it below."))
        return redirect("results:game", row.id)

    def foreseen() -> tuple[Preview, list[CertificateEffect]]:
        preview = preview_correction(row.id, **changes)
        return preview, correction_effects(preview.game)

    preview, certificates = worked_out(request, foreseen, context["title"], "results/base.html")
    if "form" in context and "confirm" not in request.POST:
        note_scale(request, context["form"])
    if changes.get("date"):
        context["doubt"] = day_doubt(changes["date"], club_of(request).today(), row.event)
    return _page(request, "preview", row, preview=preview, certificates=certificates, reason=reason, **context)


def _page(request: HttpRequest, template: str, row: GameRow, **context: Any) -> HttpResponse:
    return render(request, f"results/{template}.html", {"game": row, "lines": game_lines([row]), **context})
