"""An organiser's pages."""

from io import BytesIO

from django.contrib import messages
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from rankbook.club.accounts.rights import Right
from rankbook.club.ladders import managing, members
from rankbook.club.ladders.history import log_of
from rankbook.club.ladders.reading import up_to_date
from rankbook.formats.tables import csv_bytes
from rankbook.web.ladders.forms import LadderForm, MemberForm, NewLadderForm
from rankbook.web.ladders.visitors import ladder_at
from rankbook.web.lists.presets import short_name
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.club import club_of
from rankbook.web.shell.forms import posted, refusals


@needs(Right.ORGANISE)
def create(request: HttpRequest) -> HttpResponse:
    form = NewLadderForm(posted(request), initial={"sport": club_of(request).only_sport})
    if form.is_valid():
        with refusals(form):
            name, sport = form.cleaned_data["name"], form.cleaned_data["sport"]
            ladder = managing.create_ladder(actor_of(request), name, form.rulebook(), sport)
            messages.success(request, _("The ladder is open. These are its rules, which you can change."))
            return redirect("ladders:rules", ladder.slug)
    context = {"title": _("New ladder"), "form": form, "submit": _("Create"), "cancel": reverse("ladders:index")}
    return render(request, "shell/form_page.html", context)


@needs(Right.ORGANISE)
@require_POST
def add_template(request: HttpRequest, template: str) -> HttpResponse:
    if template == "server":
        managing.set_up_server(actor_of(request), short_name("igs"))
        messages.success(request, _("The club has the three ladders, and server ranks that suit newcomers."))
    elif template == "boards":
        managing.add_board_ladders(actor_of(request))
        messages.success(request, _("The club has a ladder for each board."))
    else:
        raise Http404
    return redirect("ladders:index")


@needs(Right.ORGANISE)
def edit(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = ladder_at(slug)
    form = LadderForm(posted(request), ladder)
    if form.is_valid():
        with refusals(form):
            managing.edit_ladder(actor_of(request), ladder.id, form.cleaned_data["name"], form.rulebook())
            messages.success(request, _("Saved."))
            return redirect("ladders:rules", slug)
    lead = _("New rules apply from now on, and a new deadline applies to open challenges too. Positions stay.")
    context = {"title": _("Change the ladder"), "lead": lead, "form": form, "ladder": ladder}
    return render(request, "ladders/form.html", context | {"cancel": reverse("ladders:rules", args=[slug])})


@needs(Right.ORGANISE)
@require_POST
def delete(request: HttpRequest, slug: str) -> HttpResponse:
    managing.delete_ladder(actor_of(request), ladder_at(slug).id)
    messages.success(request, _("The ladder is deleted."))
    return redirect("ladders:index")


@needs(Right.ORGANISE)
@require_POST
def mend_dates(request: HttpRequest, slug: str) -> HttpResponse:
    managing.mend_dates(actor_of(request), ladder_at(slug).id)
    messages.success(request, _("Nothing on this ladder is dated in the future now."))
    return redirect("ladders:show", slug)


@needs(Right.ORGANISE)
def add_member(request: HttpRequest, slug: str) -> HttpResponse:
    ladder, form = ladder_at(slug), MemberForm(posted(request))
    if form.is_valid():
        with refusals(form, "player"):
            position = members.join(actor_of(request), ladder.id, form.cleaned_data["player"])
            messages.success(request, _("Joined at position %(position)s.") % {"position": position})
            return redirect("ladders:add", slug)
    context = {
        "title": _("Add a player to %(ladder)s") % {"ladder": ladder},
        "lead": _("Each starts at the bottom, so add the strongest first. Players who can sign in join by themselves."),
        "form": form,
        "submit": _("Add"),
        "cancel": reverse("ladders:show", args=[slug]),
    }
    return render(request, "shell/form_page.html", context)


@needs(Right.ORGANISE)
def log(request: HttpRequest, slug: str) -> FileResponse:
    table = log_of(up_to_date(ladder_at(slug)))
    return FileResponse(BytesIO(csv_bytes(table)), as_attachment=True, filename=f"{slug}-log.csv")


@needs(Right.READ)
def rulebook(request: HttpRequest, slug: str) -> FileResponse:
    return FileResponse(BytesIO(ladder_at(slug).rules.encode()), as_attachment=True, filename=f"{slug}.toml")
