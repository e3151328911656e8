from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from rankbook.club.accounts.rights import Right
from rankbook.club.awards import stationery
from rankbook.club.awards.models import PICTURES, Certificate
from rankbook.club.awards.printing import preview_png
from rankbook.club.book.models import EventRow, PlayerRow
from rankbook.club.publishing.site import the_site
from rankbook.documents.certificates import Design
from rankbook.model.ranks import Rank
from rankbook.web.awards.forms import DesignForm
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.club import club_of
from rankbook.web.shell.downloads import file_named
from rankbook.web.shell.forms import posted, refusals


@needs(Right.ORGANISE)
def edit(request: HttpRequest) -> HttpResponse:
    initial = vars(stationery.the_stationery()) | {"given_first": str(club_of(request).given_first)}
    form = DesignForm(posted(request), request.FILES or None, initial=initial)
    if form.is_valid():
        with refusals(form):
            stationery.edit_stationery(actor_of(request), **form.changes())
            messages.success(request, _("Saved. Certificates print like this from now on, reprints too."))
            return redirect("awards:design")
    pictures = {place: image.data_uri for place in PICTURES if (image := stationery.picture(place))}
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
