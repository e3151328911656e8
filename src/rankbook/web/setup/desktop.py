"""Opening and quitting a Rankbook that was started from the Start menu, and so has no window of its own."""

import signal
import threading
from _thread import interrupt_main

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from rankbook.club import safekeeping
from rankbook.club.accounts.links import first_run_link
from rankbook.club.accounts.rights import Right
from rankbook.web.settings import setting
from rankbook.web.shell.access import needs, public
from rankbook.web.shell.addresses import can_quit

_SECONDS_FOR_THE_LAST_PAGE = 2


@public
def start(request: HttpRequest, key: str) -> HttpResponse:
    """The key is in a file beside the book, so whoever has it could set the club up anyway."""
    is_ours = setting("DESKTOP_KEY") and constant_time_compare(key, setting("DESKTOP_KEY"))
    if is_ours and (secret := first_run_link()):
        return redirect("setup:first-run", secret)
    return redirect("home:index")


@needs(Right.RECORD)
@require_POST
def quit_rankbook(request: HttpRequest) -> HttpResponse:
    if not can_quit(request):
        raise Http404
    trouble = safekeeping.back_up_changes()
    threading.Timer(_SECONDS_FOR_THE_LAST_PAGE, interrupt_main, [signal.SIGTERM]).start()  # SIGINT may be ignored
    return render(request, "setup/stopped.html", {"title": _("Rankbook has stopped"), "trouble": trouble})
