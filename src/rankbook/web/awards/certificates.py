"""The club's certificates, and one of them."""

from django.contrib import messages
from django.db.models import Q
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from rankbook.club.accounts.rights import Right
from rankbook.club.awards import issuing, printing
from rankbook.club.awards.holders import Held, holders
from rankbook.club.awards.models import PICTURES, Certificate
from rankbook.club.awards.pending import pending
from rankbook.club.awards.printing import preview_png
from rankbook.club.awards.serials import tidy_serial
from rankbook.club.awards.status import line_of
from rankbook.club.book.events import latest_events
from rankbook.club.book.lists import editions_of
from rankbook.club.book.models import EventRow, PlayerRow
from rankbook.club.book.players import search_players
from rankbook.club.fees.accounts import fee_for
from rankbook.club.publishing.site import the_site
from rankbook.documents.certificates import Design, name_problems
from rankbook.model.ranks import Rank
from rankbook.model.reasons import Reason, Refusal
from rankbook.web.awards.forms import DesignForm, RevokeForm
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.answers import file_named
from rankbook.web.shell.asking import number, page_of, search_in
from rankbook.web.shell.club import club_of
from rankbook.web.shell.forms import posted, refusals
from rankbook.web.shell.words import refusals_told
from rankbook.web.shell.working import worked_out

_MOST_EVENTS = 10


@needs(Right.ORGANISE)
def index(request: HttpRequest) -> HttpResponse:
    rows = Certificate.objects.order_by("-id")
    if search := search_in(request):
        found = search_players(search).order_by()
        rows = rows.filter(Q(player__in=found) | Q(serial__startswith=tidy_serial(search) or "none"))
    ready, flagged = worked_out(request, pending, _("Certificates"), "awards/base.html")
    page = page_of(request, rows, 30)
    unissued = latest_events().filter(id__in=ready)[: None if "all" in request.GET else _MOST_EVENTS]
    context = {
        "title": _("Certificates"),
        "flagged": flagged,
        "flagged_ids": {line.certificate.id for line in flagged if line.certificate},
        "ready": [(event, ready[event.id]) for event in unissued],
        "more_ready": len(ready) - len(unissued),
        "page": page,
        "issued": holders(rows.filter(id__in=[row.id for row in page])),
        "search": search,
        "has_rules": bool(editions_of(None)),
    }
    return render(request, "awards/index.html", context)


@needs(Right.ORGANISE)
def flags(request: HttpRequest) -> HttpResponse:
    flagged = worked_out(request, pending, _("Certificates")).flagged
    return render(request, "awards/flag_notice.html", {"flag_count": len(flagged)})


@needs(Right.ORGANISE)
def show(request: HttpRequest, pk: int) -> HttpResponse:
    certificate, player, school = _held(pk)
    line = line_of(certificate)
    context = {
        "title": player.name,
        "certificate": certificate,
        "player": player,
        "school": school,
        "line": line,
        "problems": name_problems([printing.award_of(certificate, player, club_of(request))]),
        "fee": fee_for(certificate),
        "site": the_site(),
    }
    return render(request, "awards/show.html", context)


@needs(Right.ORGANISE)
def picture(request: HttpRequest, pk: int) -> FileResponse:
    certificate, player, _school = _held(pk)
    return file_named(printing.preview_png(certificate, player), certificate.serial, ending="png")


@needs(Right.ORGANISE)
def reprint(request: HttpRequest, pk: int) -> FileResponse:
    held = _held(pk)
    return file_named(printing.club_pdf([held]), held.player.name, held.certificate.earned, ending="pdf")


@needs(Right.ORGANISE)
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    certificate, player, _school = _held(pk)
    form, back = RevokeForm(posted(request)), way_back(request, reverse("awards:show", args=[pk]))
    if form.is_valid():
        with refusals(form):
            issuing.revoke(actor_of(request), pk, form.cleaned_data["why"])
            messages.success(request, _("The certificate is revoked."))
            if (fee := fee_for(certificate)) and fee.to_refund:
                owed = _("The family had paid for it, so %(amount)s is to be refunded: see Fees.")
                messages.warning(request, owed % {"amount": fee.totals.to_refund})
            return redirect(back)
    context = {
        "title": _("Revoke %(earned)s from %(name)s?") % {"earned": certificate.earned, "name": player.name},
        "lead": _("It stays on record, its serial number no longer verifies, and its fee is no longer due."),
        "submit": _("Revoke"),
    }
    return render(request, "shell/form_page.html", context | {"form": form, "danger": True, "cancel": back})


@needs(Right.ORGANISE)
@require_POST
def keep(request: HttpRequest, pk: int) -> HttpResponse:
    issuing.keep(actor_of(request), pk)
    messages.success(request, _("The certificate stands."))
    return redirect("awards:show", pk)


@needs(Right.ORGANISE)
@require_POST
def replace(request: HttpRequest, pk: int) -> HttpResponse:
    new = issuing.replace(actor_of(request), pk)
    messages.success(request, _("The old certificate is revoked, and this one is issued in its place."))
    return redirect("awards:show", new.id)


@needs(Right.ORGANISE)
@require_POST
def settle(request: HttpRequest) -> HttpResponse:
    """The decisions on a list of flags."""
    with refusals_told(request):
        if "keep" in request.POST:
            issuing.keep(actor_of(request), number(request.POST["keep"]))
            messages.success(request, _("The certificate stands."))
        else:
            flagged = [number(each) for each in request.POST.get("follow", "").split()]
            replaced, revoked = issuing.follow_results(actor_of(request), flagged)
            if not (replaced or revoked):
                raise Refusal(Reason("awards.not_flagged"))
            done = _("Certificates replaced: %(replaced)d. Revoked, with none in their place: %(revoked)d.")
            messages.success(request, done % {"replaced": replaced, "revoked": revoked})
    return redirect(way_back(request, reverse("awards:index")))


def way_back(request: HttpRequest, usual: str) -> str:
    """The page that asked for a decision, if it is one of ours."""
    asked = request.POST.get("next") or request.GET.get("next", "")
    return asked if asked.startswith("/") and url_has_allowed_host_and_scheme(asked, None) else usual


def _held(pk: int) -> Held:
    if not (found := holders(Certificate.objects.filter(id=pk))):
        raise Http404
    return found[0]


@needs(Right.ORGANISE)
def edit(request: HttpRequest) -> HttpResponse:
    initial = vars(printing.the_stationery()) | {"given_first": str(club_of(request).given_first)}
    form = DesignForm(posted(request), request.FILES or None, initial=initial)
    if form.is_valid():
        with refusals(form):
            printing.edit_stationery(actor_of(request), **form.changes())
            messages.success(request, _("Saved. Certificates print like this from now on, reprints too."))
            return redirect("awards:design")
    pictures = {place: image.data_uri for place in PICTURES if (image := printing.picture(place))}
    context = {"title": _("Certificate design"), "form": form, "pictures": pictures, "site": the_site()}
    return render(request, "awards/design.html", context)


@needs(Right.ORGANISE)
def sample(request: HttpRequest) -> FileResponse:
    """A made-up certificate on the club's stationery."""
    club = club_of(request)
    certificate = Certificate(event=EventRow(name=_("Spring Tournament")), date=club.today(), serial="0000-0000-0000")
    if club.only_sport == "chess":
        certificate.title = _("Chess Champion")
    else:
        certificate.rank = Rank.parse("15k")
    player = PlayerRow(name="Sample Alex", given_name="Alex", family_name="Sample")
    design = next((each for each in Design if each == request.GET.get("design")), None)
    return file_named(preview_png(certificate, player, design, ppi=70), "sample", ending="png")
