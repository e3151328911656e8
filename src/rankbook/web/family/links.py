"""Handing out, replacing and withdrawing families' links."""

from base64 import b64encode
from io import BytesIO
from typing import NamedTuple

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from rankbook.club.accounts.rights import Right
from rankbook.club.book.models import Guardian, PlayerRow
from rankbook.club.book.operation import operation
from rankbook.club.letters import sending
from rankbook.club.publishing import families
from rankbook.club.publishing.families import Family
from rankbook.club.publishing.site import family_address, set_unlisted, the_site, unlisted_players
from rankbook.web.family.audience import Audience
from rankbook.web.family.facts import family_facts
from rankbook.web.family.showing import FamilyPages
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.addresses import only_this_computer, shared_url
from rankbook.web.shell.answers import file_named
from rankbook.web.shell.asking import finds, page_of, search_in
from rankbook.web.shell.club import club_of
from rankbook.web.shell.words import refusals_told, written_in
from rankbook.wording.languages import LANGUAGES, write_list


class Slip(NamedTuple):
    classes: str
    names: str
    invitation: str
    url: str
    code: str


@needs(Right.ORGANISE)
def index(request: HttpRequest) -> HttpResponse:
    every, search = families.families(), search_in(request)
    found = [family for family in every if finds(search, _searched(family))]
    return render(
        request, "family/index.html", {"title": _("Family links"), "page": page_of(request, found), "any": every}
    )


@needs(Right.ORGANISE)
def slips(request: HttpRequest) -> HttpResponse:
    """A slip to cut out for each member's family, class by class. Posting first makes the links that are missing."""
    players = Audience(request, "members").players
    if request.method == "POST":
        families.give_missing_links(actor_of(request), players)
        return redirect(request.get_full_path())
    site, server, club = the_site(), shared_url(request, "/"), club_of(request)
    spoken = dict(Guardian.objects.exclude(language="").order_by("-id").values_list("household", "language"))
    invitations = {}
    for code in {club.language, *spoken.values()}:
        with written_in(code):
            invitations[code] = _("Scan this for your family's page at %(club)s.") % {"club": club.name}
    chosen = set(players)

    def slip(family: Family) -> Slip:
        url, language = family_address(family.links[0], site, server), spoken.get(family.links[0].household_id)
        names = write_list([str(child) for child in family.children], language or club.language)
        taught = (it.school_class for it in family.children if it.school_class and it.id in chosen)
        invitation = invitations[language or club.language]
        return Slip(", ".join(dict.fromkeys(taught)), names, invitation, url, _small_qr_code(url))

    made = sorted((slip(family) for family in families.families(players) if family.links), key=lambda it: it.classes)
    context = {"title": _("Slips for the families"), "slips": made, "alt": _("QR code of the link")}
    return render(request, "family/slips.html", context | {"is_local": _is_local(request)})


def _small_qr_code(url: str) -> str:
    """As a picture's address, with a pixel for each square.

    The least error correction gives the fewest and largest squares. With a fixed mask and no SVG, a code takes a
    seventh of the time of the shell's.
    """
    import segno
    from PIL import Image, ImageOps

    squares = segno.make_qr(url, error="l", mask=2).matrix
    picture = Image.frombytes("P", (len(squares),) * 2, b"".join(squares))
    picture, png = ImageOps.expand(picture, border=4, fill=0), BytesIO()
    picture.putpalette(b"\xff\xff\xff\0\0\0")
    picture.save(png, "png", bits=1)
    return f"data:image/png;base64,{b64encode(png.getvalue()).decode()}"


@needs(Right.ORGANISE)
def show(request: HttpRequest, pk: int) -> HttpResponse:
    family = families.family_of(get_object_or_404(PlayerRow, pk=pk).id)
    if request.method == "POST":
        with refusals_told(request):
            if done := _act(request, family):
                messages.success(request, done)
        return redirect("family:link", pk)
    context = {
        "title": family.children[0].household or family.children[0].name,
        "family": family,
        "url": family_address(family.links[0], the_site(), shared_url(request, "/")) if family.links else "",
        "is_published": the_site().families,
        "contacts": sending.contacts_of(family.children[0].id),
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
            if the_site().families:
                return _("The link is replaced. The old one stops working when the site is next published.")
            return _("The link is replaced. The old one no longer works.")
        case "withdraw":
            families.withdraw_link(actor, player)
            if the_site().families:
                return _("The link stops working when the site is next published.")
            return _("The link no longer works.")
        case "stop" | "resume" as act:
            sending.set_opted_out(actor, player, request.POST.get("recipient", ""), act == "stop")
            return _("No more letters go to that address.") if act == "stop" else _("Letters go to that address again.")
        case "unlist":
            with operation(actor):
                for child in family.children:
                    set_unlisted(actor, child.id, str(child.id) in request.POST.getlist("unlisted"))
            return _("Saved. A copy on a web host changes only when you publish it again.")
    return ""


def _is_local(request: HttpRequest) -> bool:
    return not the_site().families and only_this_computer(shared_url(request, "/"))


def _searched(family: Family) -> str:
    return " ".join([*(child.search for child in family.children), family.children[0].household])
