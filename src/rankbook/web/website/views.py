"""Setting the web space up, the button that publishes, and how far it is."""

from dataclasses import asdict
from datetime import datetime
from typing import Any

from django import forms
from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from rankbook.club.accounts.rights import Right
from rankbook.club.outbox.posting import Target, checked_addresses
from rankbook.club.publishing import web_space
from rankbook.club.publishing.hosts import PASSING, Destination, Way
from rankbook.club.publishing.site import the_site
from rankbook.model.reasons import Refusal
from rankbook.web.settings import is_own_computer
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.answers import file_named
from rankbook.web.shell.forms import described, optional_text, posted, refusals
from rankbook.web.website import publisher
from rankbook.web.website.files import site_zip

_WAYS = {
    Way.SFTP: described("SFTP", gettext_lazy("Most web hosts offer it. They may call it SSH.")),
    Way.FTPS: described("FTPS", gettext_lazy("FTP with explicit TLS. Plain FTP would give the password away.")),
    Way.FOLDER: described(gettext_lazy("A folder"), gettext_lazy("One that another program puts on the web.")),
}
_STAGES = {
    "making": gettext_lazy("Making the pages"),
    "removing": gettext_lazy("Removing what is no longer public"),
    "sending": gettext_lazy("Sending the pages"),
    "certificates": gettext_lazy("The pages are up. Sending the certificates"),
}
_LEFT_BEHIND = gettext_lazy(
    "The pages at %(place)s stay as they are, even if you erase a player or replace a link. Delete them there."
)
_ABOUT_THE_KEY = ("publishing.host_key_new", "publishing.host_key_changed")


class WebSpaceForm(forms.Form):
    way = forms.ChoiceField(label=gettext_lazy("Publish by"), choices=_WAYS, widget=forms.RadioSelect)
    server = optional_text(
        gettext_lazy("Server"), 260, help_text=gettext_lazy("Such as example.org, or example.org:2222 with a port.")
    )
    user = optional_text(gettext_lazy("User name"), widget=forms.TextInput({"autocomplete": "off"}))
    password = optional_text(
        gettext_lazy("Password"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}, render_value=True),
        help_text=gettext_lazy("It stays on this computer, and is in no backup. Leave it blank to keep the last one."),
    )
    folder = optional_text(
        gettext_lazy("Folder"), 500, help_text=gettext_lazy("The one that the public address shows.")
    )
    is_automatic = forms.BooleanField(
        label=gettext_lazy("Publish by itself after each round, class or correction"), required=False
    )

    def __init__(self, data: Any, space: web_space.WebSpace) -> None:
        place = space.destination
        initial = asdict(place) | {"server": place.server_and_port} if place else {"way": Way.SFTP}
        super().__init__(data, initial=initial | {"is_automatic": space.is_automatic or not place})
        if not is_own_computer():  # a hosted club's owner has no say over the server's disk
            ways = {way: label for way, label in _WAYS.items() if way != Way.FOLDER}
            self.fields["way"] = forms.ChoiceField(label=_("Publish by"), choices=ways, widget=forms.RadioSelect)


@needs(Right.OWN)
def set_up(request: HttpRequest) -> HttpResponse:
    space, host_key = web_space.web_space(), None
    form = WebSpaceForm(posted(request), space)
    if form.is_valid():
        typed, trusted = form.cleaned_data, request.POST.get("host_key", "")
        place = Destination(Way(typed["way"]), typed["folder"], typed["server"], 0, typed["user"], trusted)
        with refusals(form):
            if not is_own_computer():  # nor over the server's own network
                place = web_space.tidy(place)
                checked_addresses(Target(True, place.server, place.port, "/"))
            try:
                left = web_space.set_up(actor_of(request), place, typed["password"], is_automatic=typed["is_automatic"])
            except Refusal as refusal:
                if refusal.reason.key not in _ABOUT_THE_KEY:
                    raise
                host_key = refusal.reason
            else:
                messages.success(request, _("The connection works."))
                if left:
                    messages.warning(request, _LEFT_BEHIND % {"place": left})
                return redirect("public:settings")
    context = {"title": _("Your web space"), "form": form, "host_key": host_key, "space": space}
    return render(request, "website/set_up.html", context | {"trusted": request.POST.get("host_key", "")})


@needs(Right.OWN)
@require_POST
def forget(request: HttpRequest) -> HttpResponse:
    web_space.forget(actor_of(request))
    messages.success(request, _("The password is forgotten. What was published is still on the web."))
    return redirect("public:settings")


@needs(Right.OWN)
def status(request: HttpRequest) -> HttpResponse:
    """A card of the Public pages page. Posting publishes."""
    if request.method == "POST":
        publisher.ask(overrules="overrule" in request.POST)
        if "HX-Request" not in request.headers:
            return redirect("public:settings")
    space = web_space.web_space()
    is_busy = bool(space.destination) and (publisher.is_busy() or (space.is_wanted and not space.trouble))
    stage, done, total = space.progress if is_busy and space.progress else ("", 0, 0)
    context = {
        "space": space,
        "address": the_site().address,
        "is_busy": is_busy,
        "stage": _STAGES.get(stage, _("Connecting")),
        "done": done,
        "total": total,
        "is_current": space.published == publisher.state_of_book(),
        "published_at": space.published_at and datetime.fromisoformat(space.published_at),
        "is_waiting": bool(space.trouble and space.trouble["key"] in PASSING),
        "is_ahead": bool(space.trouble and space.trouble["key"] == "publishing.site_is_ahead"),
    }
    return render(request, "website/status.html", context)


@needs(Right.OWN)
def download(request: HttpRequest) -> FileResponse:
    return file_named(site_zip(), _("public pages"), ending="zip")


app_name = "website"
urlpatterns = [
    path("web-space/", set_up, name="set-up"),
    path("web-space/forget/", forget, name="forget"),
    path("status/", status, name="status"),
    path("site.zip", download, name="download"),
]
