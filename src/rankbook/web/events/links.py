"""The links and QR codes by which the hall reaches an event."""

from typing import Literal
from urllib.parse import urlsplit

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from rankbook.club.accounts.rights import Right
from rankbook.club.events.models import ManagedEvent
from rankbook.club.events.planning import edit_hall, renew_key
from rankbook.club.events.sign_ups import Question, questions
from rankbook.club.fees.accounts import entry_price
from rankbook.model.events import Sport
from rankbook.web.events import network
from rankbook.web.events.entry_forms import QUESTIONS
from rankbook.web.events.pages import found, page
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.addresses import only_this_computer, shared_url
from rankbook.web.shell.notices import refusals_told

_KEYS: tuple[Literal["hall_key", "volunteer_key", "sign_up_key"], ...] = ("hall_key", "volunteer_key", "sign_up_key")


@needs(Right.ORGANISE)
def hall(request: HttpRequest, pk: int) -> HttpResponse:
    state = found(pk)
    if request.method == "POST":
        with refusals_told(request):
            _change(request, pk)
        return redirect("events:hall", pk)
    day = state.day
    routes = {"family": day.hall_key, "wall": day.hall_key, "volunteer": day.volunteer_key, "sign-up": day.sign_up_key}
    urls = {
        name.replace("-", "_"): shared_url(request, reverse(f"hall:{name}", args=[key])) for name, key in routes.items()
    }
    is_here = network.can_let_in() and only_this_computer(request.build_absolute_uri())
    host = urlsplit(urls["wall"]).hostname
    others = [it for it in network.networks() if it.address != host] if is_here else []
    unreachable = only_this_computer(urls["wall"])
    asked, is_go = questions(state), state.tournament.sport is Sport.GO
    asks = [(it, label, it in asked) for it, label in QUESTIONS.items() if is_go or it is not Question.CERTIFICATE]
    context = {"urls": urls, "unreachable": unreachable, "networks": others, "host": host, "asks": asks}
    return page(request, state, "hall", "hall", price=entry_price(pk), **context)


@needs(Right.RECORD)
def wall(request: HttpRequest, pk: int) -> HttpResponse:
    """Where a wall screen that is signed in finds its new address."""
    return redirect("hall:wall", get_object_or_404(ManagedEvent, pk=pk).hall_key)


def _change(request: HttpRequest, pk: int) -> None:
    actor, given = actor_of(request), request.POST
    if "announcement" in given:
        edit_hall(actor, pk, announcement="" if "clear" in given else given["announcement"])
    if "full_names" in given:
        edit_hall(actor, pk, full_names=bool(given["full_names"]))
    if "signing_up" in given:
        edit_hall(actor, pk, signing_up=bool(given["signing_up"]))
    if "asking" in given:
        edit_hall(actor, pk, sign_up_asks=[it.value for it in Question if it in given.getlist("asks")])
        messages.success(request, _("Saved."))
    for key in _KEYS:
        if given.get("renew") == key:
            renew_key(actor, pk, key)
            messages.success(request, _("There is a new link. The old one no longer works."))
    if address := given.get("address"):
        network.let_phones_in(address)
        edit_hall(actor, pk, address=address)
        messages.success(request, _("Phones on the same network can now open the codes below."))
