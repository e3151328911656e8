"""API tokens."""

from django import forms
from django.contrib import messages
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy
from django.views.decorators.http import require_POST

from rankbook.club.accounts.models import Token
from rankbook.club.accounts.rights import Right
from rankbook.club.accounts.tokens import LONGEST_NAME, SCOPES, create_token, revoke_token
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.answers import make_once, show_once
from rankbook.web.shell.asking import page_of
from rankbook.web.shell.forms import DateInput, described, posted, refusals

_MEANINGS = {
    Right.READ: gettext_lazy("Fetch lists, games and events."),
    Right.RECORD: gettext_lazy("Send new results."),
    Right.ORGANISE: gettext_lazy("Correct results, and keep players and events."),
}


class TokenForm(forms.Form):
    name = forms.CharField(
        label=pgettext_lazy("of a thing", "Name"),
        help_text=gettext_lazy("The program that will use it, such as “Our website”."),
        max_length=LONGEST_NAME,
    )
    scopes = forms.TypedMultipleChoiceField(
        label=gettext_lazy("What it may do"),
        choices=[(scope, described(scope, _MEANINGS[scope])) for scope in SCOPES],
        coerce=Right,
        initial=[Right.READ],
        widget=forms.CheckboxSelectMultiple,
    )
    until = forms.DateField(
        label=gettext_lazy("Last day"),
        help_text=gettext_lazy("Leave it blank for a token with no end."),
        required=False,
        widget=DateInput,
    )


@needs(Right.OWN)
def index(request: HttpRequest) -> HttpResponse:
    tokens = Token.objects.select_related("maker").order_by(F("revoked").desc(nulls_first=True), "-created")
    return render(request, "tokens/index.html", {"title": _("API tokens"), "page": page_of(request, tokens)})


@needs(Right.OWN)
def create(request: HttpRequest) -> HttpResponse:
    form = TokenForm(posted(request))

    def make() -> dict[str, str]:
        return {"title": form.cleaned_data["name"], "secret": create_token(**form.cleaned_data, by=actor_of(request))}

    if form.is_valid():
        with refusals(form):
            return make_once(request, "tokens:created", make)
    page = {"title": _("New API token"), "submit": _("Create the token"), "cancel": reverse("tokens:index")}
    return render(request, "shell/form_page.html", {"form": form, **page})


@needs(Right.OWN)
def created(request: HttpRequest) -> HttpResponse:
    return show_once(request, "tokens/created.html", "tokens:index")


@needs(Right.OWN)
@require_POST
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    token = get_object_or_404(Token, pk=pk)
    revoke_token(token, by=actor_of(request))
    messages.success(request, _("“%(name)s” no longer works.") % {"name": token})
    return redirect("tokens:index")


app_name = "tokens"
urlpatterns = [
    path("", index, name="index"),
    path("new/", create, name="create"),
    path("created/", created, name="created"),
    path("<int:pk>/revoke/", revoke, name="revoke"),
]
