from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from rankbook.club.accounts.rights import Right
from rankbook.club.awards.serials import tidy_serial
from rankbook.club.database import snapshot
from rankbook.club.ladders.replay import ensure_caches
from rankbook.club.publishing.site import edit_site, the_site, tidy_address, verification_path
from rankbook.model.reasons import Reason, Refusal
from rankbook.web.public import assets
from rankbook.web.public.forms import PAGES, SiteForm
from rankbook.web.public.pages import EMBEDDED, PublicSite, list_path
from rankbook.web.public.people import names_going_out
from rankbook.web.shell.access import actor_of, needs, public
from rankbook.web.shell.addresses import shared_url
from rankbook.web.shell.forms import posted, refusals
from rankbook.web.shell.headers import POLICY
from rankbook.web.shell.paging import page_of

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
        if path.startswith(assets.FOLDER):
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
            edit_site(actor_of(request), lists=[it.id for it in chosen["lists"]], address=chosen["address"], **switches)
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
    content = assets.fixed().get(path) or (assets.logo().get(path) if site.is_open else None)
    if content is None:
        raise Http404
    return HttpResponse(content, _TYPES[path.rpartition(".")[2]], headers={"Cache-Control": "max-age=300"})
