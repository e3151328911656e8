"""What a family opens. The secret in the link is all that lets them in."""

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from rankbook.club.awards.holders import holders
from rankbook.club.awards.models import Certificate
from rankbook.club.awards.printing import held_pdf
from rankbook.club.fees import accounts
from rankbook.club.publishing.families import family_behind
from rankbook.web.family import letters, links
from rankbook.web.family.facts import family_facts
from rankbook.web.family.showing import FamilyPages
from rankbook.web.shell.access import public
from rankbook.web.shell.answers import file_named
from rankbook.web.shell.errors import error_page


@public
@require_safe
def page(request: HttpRequest, secret: str) -> HttpResponse:
    if (family := family_behind(secret)) is None:
        text = _("It may have been replaced, or copied only in part. Ask your child's teacher for the new link.")
        return error_page(request, 404, _("This link does not work"), text)
    return HttpResponse(FamilyPages.served(family_facts([family])[0], secret))


@public
@require_safe
def certificate(request: HttpRequest, secret: str, serial: str) -> FileResponse:
    children = [child.id for child in family.children] if (family := family_behind(secret)) else []
    own = Certificate.objects.filter(serial=serial, revoked=None, player__in=children)
    if not (held := holders(own.exclude(id__in=accounts.withheld(accounts.fees(players=children))))):
        raise Http404
    return file_named(held_pdf(held), held[0].player.name, held[0].certificate.earned, ending="pdf")


app_name = "family"
urlpatterns = [
    path("families/", links.index, name="index"),
    path("families/slips/", links.slips, name="slips"),
    path("families/write/", letters.write, name="write"),
    path("letters/<uuid:key>/", letters.opt_out, name="opt-out"),
    path("families/<int:pk>/", links.show, name="link"),
    path("families/<int:pk>/page.html", links.copy, name="copy"),
    path("family/<slug:secret>/", page, name="page"),
    path("family/<slug:secret>/certificates/<slug:serial>.pdf", certificate, name="certificate"),
]
