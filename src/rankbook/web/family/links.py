"""Handing out, replacing and withdrawing families' links."""

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from rankbook.club.accounts.rights import Right
from rankbook.club.book.models import PlayerRow
from rankbook.club.book.operation import operation
from rankbook.club.publishing import families
from rankbook.club.publishing.families import Family
from rankbook.club.publishing.site import set_unlisted, unlisted_players
from rankbook.web.family.facts import family_facts
from rankbook.web.family.showing import FamilyPages
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.addresses import only_this_computer, shared_url
from rankbook.web.shell.asking import finds, search_in
from rankbook.web.shell.downloads import file_named
from rankbook.web.shell.paging import page_of
from rankbook.wording.languages import LANGUAGES


@needs(Right.ORGANISE)
def index(request: HttpRequest) -> HttpResponse:
    every, search = families.families(), search_in(request)
    found = [family for family in every if finds(search, _searched(family))]
    return render(
        request, "family/index.html", {"title": _("Family links"), "page": page_of(request, found), "any": every}
    )


@needs(Right.ORGANISE)
def slips(request: HttpRequest) -> HttpResponse:
    """A slip to cut out for each family. Posting first makes the links that are missing."""
    if request.method == "POST":
        families.give_missing_links(actor_of(request))
        return redirect("family:slips")
    linked = [(family, _url(request, family)) for family in families.families() if family.links]
    context = {"title": _("Slips for the families"), "slips": linked, "is_local": _is_local(request)}
    return render(request, "family/slips.html", context)


@needs(Right.ORGANISE)
def show(request: HttpRequest, pk: int) -> HttpResponse:
    family = families.family_of(get_object_or_404(PlayerRow, pk=pk).id)
    if request.method == "POST":
        if done := _act(request, family):
            messages.success(request, done)
        return redirect("family:link", pk)
    context = {
        "title": family.children[0].household or family.children[0].name,
        "family": family,
        "url": _url(request, family) if family.links else "",
        "is_local": _is_local(request),
        "unlisted": unlisted_players(),
    }
    return render(request, "family/link.html", context)


@needs(Right.ORGANISE)
def copy(request: HttpRequest, pk: int) -> FileResponse:
    family = families.family_of(get_object_or_404(PlayerRow, pk=pk).id)
    page, child = FamilyPages().copy(family_facts([family])[0], list(LANGUAGES)), family.children[0]
    return file_named(page.encode(), child.household or child.name, ending="html")


def _act(request: HttpRequest, family: Family) -> str:
    actor, player = actor_of(request), family.children[0].id
    match request.POST.get("act"):
        case "make":
            families.give_link(actor, player)
            return _("The link is ready.")
        case "replace":
            families.replace_link(actor, player)
            return _("The link is replaced. The old one no longer works.")
        case "withdraw":
            families.withdraw_link(actor, player)
            return _("The link no longer works.")
        case "unlist":
            with operation(actor):
                for child in family.children:
                    set_unlisted(actor, child.id, str(child.id) in request.POST.getlist("unlisted"))
            return _("Saved. A copy on a web host changes only when you publish it again.")
    return ""


def _url(request: HttpRequest, family: Family) -> str:
    return shared_url(request, reverse("family:page", args=[family.links[0].secret]))


def _is_local(request: HttpRequest) -> bool:
    return only_this_computer(shared_url(request, "/"))


def _searched(family: Family) -> str:
    return " ".join([*(child.search for child in family.children), family.children[0].household])
