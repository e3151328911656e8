"""A Rankbook that was started from the Start menu has no window: opening it, a forgotten password, and quitting."""

import signal
import threading
from _thread import interrupt_main

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from rankbook.club import safekeeping
from rankbook.club.accounts.links import first_run_link
from rankbook.club.accounts.people import owners
from rankbook.club.accounts.rights import Right
from rankbook.club.accounts.second_factor import let_back_in
from rankbook.club.book.operation import Actor
from rankbook.web.account.forms import ResetForm
from rankbook.web.account.sessions import admit
from rankbook.web.settings import setting
from rankbook.web.shell.access import needs, public
from rankbook.web.shell.addresses import can_quit
from rankbook.web.shell.forms import posted, refusals

_SECONDS_FOR_THE_LAST_PAGE = 2
_START_MENU = Actor("Start menu")


class LockedOutForm(ResetForm):
    lost_phone = forms.BooleanField(label=gettext_lazy("Also remove my second factor"), required=False)


def _is_ours(request: HttpRequest, key: str) -> bool:
    """The key is in a file beside the book, so whoever has it could change the book anyway. Each start has another."""
    return can_quit(request) and constant_time_compare(key, setting("DESKTOP_KEY"))


@public
def start(request: HttpRequest, key: str) -> HttpResponse:
    if _is_ours(request, key) and (secret := first_run_link()):
        return redirect("setup:first-run", secret)
    return redirect("home:index")


@public
def locked_out(request: HttpRequest, key: str) -> HttpResponse:
    """An owner chooses a new password. The page says their username, which they may have forgotten too."""
    if not (_is_ours(request, key) and (known := list(owners()))):
        return start(request, key)
    owner = next((each for each in known if str(each.pk) == request.GET.get("owner")), known[0])
    form = LockedOutForm(posted(request), user=owner)
    if not owner.totp_secret:
        del form.fields["lost_phone"]
    if form.is_valid():
        with refusals(form):
            said = form.cleaned_data
            let_back_in(_START_MENU, owner, said["password"], lost_phone=said.get("lost_phone", False))
            messages.success(request, _("Your password is changed."))
            return admit(request, owner, reverse("home:index"))
    context = {"title": _("Choose a new password"), "form": form, "owner": owner}
    return render(request, "setup/locked_out.html", context | {"others": [each for each in known if each != owner]})


@needs(Right.RECORD)
@require_POST
def quit_rankbook(request: HttpRequest) -> HttpResponse:
    if not can_quit(request):
        raise Http404
    trouble = safekeeping.back_up_changes()
    threading.Timer(_SECONDS_FOR_THE_LAST_PAGE, interrupt_main, [signal.SIGTERM]).start()  # SIGINT may be ignored
    return render(request, "setup/stopped.html", {"title": _("Rankbook has stopped"), "trouble": trouble})
