"""The page on which a newcomer gives their own rank."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from rankbook.club.accounts.rights import Right
from rankbook.club.book.declaring import declare_rank
from rankbook.model.reasons import Reason, Refusal
from rankbook.web.shell.access import actor_of, needs, own_player
from rankbook.web.shell.forms import RankField, note_scale, posted, refusals


class _RankForm(forms.Form):
    rank = RankField(label=_("Go rank"), help_text=_("Such as 12k or 1d, or BC for the beginners' class."))


@needs(Right.READ)
def declare(request: HttpRequest) -> HttpResponse:
    form = _RankForm(posted(request))
    if form.is_valid():
        with refusals(form):
            if not (player := own_player(request)):
                raise Refusal(Reason("ladders.no_player"))
            declare_rank(actor_of(request), player, form.cleaned_data["rank"])
            messages.success(request, _("Saved."))
            note_scale(request, form)
            return redirect("players:show", player)
    lead = _("Make a fair estimate. It is shown with a question mark until your games have settled it.")
    return render(request, "shell/form_page.html", {"title": _("Give your rank"), "lead": lead, "form": form})
