"""The public pages, and the owner's choice of them."""

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.html import format_html
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_safe

from rankbook.club.accounts.rights import Right
from rankbook.club.awards.serials import tidy_serial
from rankbook.club.book.club import the_club
from rankbook.club.book.models import RatingList
from rankbook.club.database import snapshot
from rankbook.club.ladders.models import LadderRow
from rankbook.club.ladders.replay import ensure_caches
from rankbook.club.publishing.models import FamilyLink
from rankbook.club.publishing.site import edit_site, the_site, tidy_address, verification_path
from rankbook.club.seasons.models import SeasonPlan
from rankbook.model.reasons import Reason, Refusal
from rankbook.web.public import drawing
from rankbook.web.public.pages import EMBEDDED, PublicSite, list_path
from rankbook.web.public.people import names_going_out
from rankbook.web.shell.access import actor_of, needs, public
from rankbook.web.shell.addresses import shared_url
from rankbook.web.shell.asking import page_of
from rankbook.web.shell.forms import described, offer_shown_lists, posted, refusals
from rankbook.web.shell.middleware import POLICY

PAGES = {
    "under_way": described(
        gettext_lazy("The event under way"),
        gettext_lazy("Its pairings, standings, bracket and teams. This tells where a player is that day."),
    ),
    "titles": described(
        gettext_lazy("Title holders"), gettext_lazy("Who holds each chess title, and each dan certificate.")
    ),
    "events": described(gettext_lazy("Event results"), gettext_lazy("The standings of every event, round by round.")),
    "seasons": described(gettext_lazy("Seasons"), gettext_lazy("Each season's table.")),
    "ladders": described(gettext_lazy("Ladders"), gettext_lazy("Who stands where on each ladder.")),
    "players": described(
        gettext_lazy("Players"), gettext_lazy("A page each, with their graph, certificates and latest games.")
    ),
    "verification": described(
        gettext_lazy("Check a certificate"), gettext_lazy("For somebody who has its serial number or QR code.")
    ),
    "families": described(
        gettext_lazy("Family pages"),
        gettext_lazy("Each is encrypted, and opens only with that family's link. The site needs HTTPS."),
    ),
}
_OLD_LINKS = gettext_lazy(
    "The links that families have already lead to %(address)s. Unless that forwards to the new address, hand them "
    "out again."
)
_TITLES_IN = {
    "go": described(gettext_lazy("Title holders"), gettext_lazy("Who holds each dan certificate.")),
    "chess": described(gettext_lazy("Title holders"), gettext_lazy("Who holds each title.")),
}


class SiteForm(forms.Form):
    lists = forms.ModelMultipleChoiceField(
        RatingList.objects.all(), label=gettext_lazy("Live lists"), required=False, widget=forms.CheckboxSelectMultiple
    )
    pages = forms.MultipleChoiceField(
        label=gettext_lazy("Other pages"), choices=PAGES, required=False, widget=forms.CheckboxSelectMultiple
    )
    address = forms.CharField(
        label=gettext_lazy("Public address"),
        required=False,
        widget=forms.TextInput({"inputmode": "url", "placeholder": "https://example.org/ratings/"}),
        help_text=gettext_lazy(
            "Where these pages will be on the web. Once it is set, certificates carry a QR code that leads there, "
            "so choose an address that will last."
        ),
    )

    def offer(self, chosen: list[str]) -> None:
        """Only the pages that this club could have, and those that are on."""
        has = {
            "seasons": SeasonPlan.objects.filter(removed=False).exists(),
            "ladders": LadderRow.objects.exists(),
            "families": the_club().has_families,
        }
        labels = PAGES | ({"titles": _TITLES_IN[sport]} if (sport := the_club().only_sport) else {})
        field = self.fields["pages"]
        assert isinstance(field, forms.MultipleChoiceField)
        field.choices = [(name, label) for name, label in labels.items() if has.get(name, True) or name in chosen]


_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml", "png": "image/png", "jpg": "image/jpeg"}
_FRAME = '<iframe src="{}" title="{}" width="100%" height="600" frameborder="0"></iframe>'


@public
@require_safe
def page(request: HttpRequest, path: str = "") -> HttpResponse:
    path += "index.html" if path.endswith("/") or not path else ""
    if path.startswith("ladders/") and the_site().ladders:
        ensure_caches()
    with snapshot():
        site = PublicSite(served=True)
        if path.startswith(drawing.FOLDER):
            return _asset(path, site)
        if path == "verify/index.html" and site.site.verification and (typed := request.GET.get("serial")):
            return redirect("public:page", verification_path(tidy_serial(typed) or "0"))
        if (html := site.html(path)) is not None:
            answer = HttpResponse(html)
        elif path.startswith("verify/") and site.site.verification:
            return HttpResponse(site.unknown_serial(path), status=404)
        else:
            raise Http404
    if path.startswith(f"{EMBEDDED}/"):
        answer["Content-Security-Policy"] = POLICY.replace("frame-ancestors 'none'", "frame-ancestors *")
    return answer


@needs(Right.OWN)
def settings(request: HttpRequest) -> HttpResponse:
    shown = PublicSite()
    pages = [name for name in PAGES if getattr(shown.site, name)]
    form = SiteForm(posted(request), initial={"lists": shown.lists, "pages": pages, "address": shown.site.address})
    form.offer(pages)
    offer_shown_lists(form["lists"])
    if form.is_valid():
        with refusals(form, "address"):
            chosen = form.cleaned_data
            if "families" in chosen["pages"]:
                _check_address_for_families(request, tidy_address(chosen["address"]))
            if "names_seen" not in request.POST and (
                {*chosen["lists"]} - {*shown.lists} or {*chosen["pages"]} - {*pages, "families"}
            ):
                wanted = chosen | {
                    "lists": [it.id for it in chosen["lists"]],
                    "address": tidy_address(chosen["address"]),
                }
                return redirect(f"{reverse('public:names')}?{urlencode(wanted, doseq=True)}")
            switches = {name: name in chosen["pages"] for name in PAGES}
            lists, before = [it.id for it in chosen["lists"]], shown.site
            site = edit_site(actor_of(request), lists=lists, address=chosen["address"], **switches)
            if before.families and site.address != before.address and FamilyLink.objects.exists():
                messages.warning(request, _OLD_LINKS % {"address": before.address})
            messages.success(request, _("Saved. The site on the web changes when it is next published."))
            return redirect("public:settings")
    address = shown.site.address or shared_url(request, reverse("public:home"))
    frames = [(each, format_html(_FRAME, address + list_path(EMBEDDED, each), str(each))) for each in shown.lists]
    context = {"title": _("Public pages"), "form": form, "shown": shown, "frames": frames}
    return render(request, "public/settings.html", context)


@needs(Right.OWN)
def names(request: HttpRequest) -> HttpResponse:
    """The step before a page is turned on, with the choices in its address, or before the pages are downloaded."""
    wanted = [(name, value) for name in SiteForm.base_fields for value in request.GET.getlist(name)]
    is_open = PublicSite().is_open or the_site().families
    context = {"title": _("Names as they will go out"), "wanted": wanted, "is_open": is_open}
    return render(request, "public/going_out.html", context | {"page": page_of(request, names_going_out(), 500)})


def _check_address_for_families(request: HttpRequest, address: str) -> None:
    """The record book's own /public/ has no sealed pages, so links that led there would not work."""
    if not address:
        raise Refusal(Reason("publishing.families_need_address"))
    if address.partition("://")[2] == request.get_host() + reverse("public:home"):
        raise Refusal(Reason("publishing.families_served"))


def _asset(path: str, site: PublicSite) -> HttpResponse:
    """The family pages need the stylesheet too, whether or not anything is public."""
    content = drawing.fixed().get(path) or (drawing.logo().get(path) if site.is_open else None)
    if content is None:
        raise Http404
    return HttpResponse(content, _TYPES[path.rpartition(".")[2]], headers={"Cache-Control": "max-age=300"})


app_name = "public"
urlpatterns = [
    path("publishing/", settings, name="settings"),
    path("publishing/names/", names, name="names"),
    path("public/", page, name="home"),
    path("public/<path:path>", page, name="page"),
]
