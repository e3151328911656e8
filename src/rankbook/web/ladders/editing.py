"""An organiser's pages."""

from io import BytesIO
from typing import Any

from django import forms
from django.contrib import messages
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext, gettext_lazy, pgettext_lazy
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from rankbook.club.accounts.rights import Right
from rankbook.club.ladders import managing
from rankbook.club.ladders.managing import preset_for, with_values
from rankbook.club.ladders.models import LadderRow
from rankbook.club.ladders.reading import log_of, up_to_date
from rankbook.formats.tables import csv_bytes
from rankbook.model.events import Sport
from rankbook.rulebooks import Rulebook, parse_rulebook
from rankbook.rules.ladder.settings import LadderSettings
from rankbook.web.ladders.visitors import ladder_at
from rankbook.web.lists.presets import short_name
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.club import club_of
from rankbook.web.shell.forms import PlayerField, described, posted, refusals
from rankbook.web.shell.words import SPORTS

_OPTIONS = {
    "win": "results.win",
    "draw": "results.draw",
    "places": "reach.places",
    "deadline_days": "results.deadline_days",
    "confirm_days": "results.confirm_days",
    "size": "game.size",
}
"""The key of the rulebook that each field sets."""


class NewLadderForm(forms.Form):
    name = forms.CharField(label=pgettext_lazy("of a thing", "Name"), max_length=200)
    sport = forms.ChoiceField(label=gettext_lazy("Game"), choices=list(SPORTS.items()))
    rules = forms.ChoiceField(
        label=gettext_lazy("Rules to start from"),
        initial="club-ladder",
        widget=forms.RadioSelect,
        choices=[
            (
                "club-ladder",
                described(
                    gettext_lazy("Club ladder"),
                    gettext_lazy("Over the board. Anybody joins; challenges have a deadline."),
                ),
            ),
            (
                "ogs-ladder",
                described(
                    gettext_lazy("Server ladder"),
                    gettext_lazy("As on game servers. It goes by ratings, and removes the absent."),
                ),
            ),
        ],
    )

    def rulebook(self) -> Rulebook:
        return preset_for(self.cleaned_data["rules"], self.cleaned_data["sport"])


class LadderForm(forms.Form):
    name = forms.CharField(label=pgettext_lazy("of a thing", "Name"), max_length=200)
    win = forms.ChoiceField(
        label=gettext_lazy("When the lower player wins"),
        widget=forms.RadioSelect,
        choices=[
            (
                "leapfrog",
                described(
                    gettext_lazy("Leapfrog"),
                    gettext_lazy("They take the loser's place, and those between move down one."),
                ),
            ),
            ("swap", described(gettext_lazy("Swap"), gettext_lazy("The two change places, and nobody else moves."))),
        ],
    )
    draw = forms.ChoiceField(
        label=gettext_lazy("After a draw"),
        widget=forms.RadioSelect,
        choices=[
            ("nothing", gettext_lazy("Nobody moves")),
            ("close_up", gettext_lazy("The lower player moves to just below the other")),
            ("leapfrog", gettext_lazy("The lower player moves to just above the other")),
        ],
    )
    places = forms.IntegerField(
        label=gettext_lazy("Range"), help_text=gettext_lazy("Places up that anybody may challenge."), min_value=1
    )
    deadline_days = forms.FloatField(
        label=gettext_lazy("Deadline in days"),
        help_text=gettext_lazy("Then the defender forfeits. 0 for never."),
        min_value=0,
    )
    confirm_days = forms.FloatField(
        label=gettext_lazy("Days to answer a report"),
        help_text=gettext_lazy("Then it counts. 0 for never."),
        min_value=0,
    )
    size = forms.IntegerField(
        label=gettext_lazy("Board size"),
        help_text=gettext_lazy("0 leaves it to the players."),
        min_value=0,
        max_value=99,
    )
    text = forms.CharField(
        label=gettext_lazy("The whole rulebook"),
        help_text=gettext_lazy("In TOML. A choice that you change above takes the place of its line here."),
        max_length=200_000,
        widget=forms.Textarea({"class": "code", "rows": 18, "spellcheck": "false"}),
    )

    def __init__(self, data: Any, ladder: LadderRow) -> None:
        values = {field: getattr(getattr(ladder.settings, key.split(".")[0]), field) for field, key in _OPTIONS.items()}
        values |= {field: f"{values[field]:g}" for field in ("deadline_days", "confirm_days")}
        super().__init__(data, initial={"name": ladder.name, "text": ladder.rules, **values})
        if ladder.sport == Sport.CHESS:
            del self.fields["size"]

    def rulebook(self) -> Rulebook:
        written = parse_rulebook(self.cleaned_data["text"].replace("\r\n", "\n") + "\n", gettext("The whole rulebook"))
        written.settings_as(LadderSettings)
        changed = [field for field in self.changed_data if field in _OPTIONS]
        return with_values(written, {_OPTIONS[field]: self.cleaned_data[field] for field in changed})


class MemberForm(forms.Form):
    player = PlayerField(label=gettext_lazy("Player"))


# An organiser's pages.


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
            position = managing.join(actor_of(request), ladder.id, form.cleaned_data["player"])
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
