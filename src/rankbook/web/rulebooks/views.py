from typing import Any

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from rankbook.club.accounts.rights import Right
from rankbook.club.book import lists
from rankbook.club.book.models import RatingList
from rankbook.model.reasons import Refusal
from rankbook.rulebooks import Rulebook, parse_rulebook
from rankbook.web.lists.presets import presets, short_name
from rankbook.web.rulebooks import adopting
from rankbook.web.rulebooks.editor import Editor
from rankbook.web.shell.access import needs
from rankbook.web.shell.club import club_of

_LONGEST_RULEBOOK = 200_000


@needs(Right.ORGANISE)
def index(request: HttpRequest) -> HttpResponse:
    owners = [
        (each, adopting.history(list(each.editions.all()))) for each in RatingList.objects.prefetch_related("editions")
    ]
    certificates = adopting.history(lists.editions_of(None))
    shown: list[tuple[RatingList | None, Any]] = [*owners]
    if certificates or club_of(request).only_sport != "chess":
        shown.insert(0, (None, certificates))
    return render(request, "rulebooks/index.html", {"title": _("Rulebooks"), "owners": shown})


@needs(Right.ORGANISE)
def edit(request: HttpRequest, slug: str | None = None) -> HttpResponse:
    """A list's rules or, with no list, the certificate rules. The draft travels with the form: none is stored."""
    rating_list = get_object_or_404(RatingList, slug=slug) if slug else None
    editions = lists.editions_of(rating_list.id if rating_list else None)
    latest = editions[-1].rulebook if editions else presets()["cga"]
    copies = {name: short_name(name) for name, book in presets().items() if book.engine == latest.engine}
    copied, action = request.GET.get("copy", ""), request.POST.get("action", "")
    page = {"title": str(rating_list or _("Certificate rules")), "list": rating_list, "editions": editions}
    if request.method != "POST":
        editor = Editor(presets()[copied] if copied in copies else latest)
    elif action in ("adopt", "download", "reopen"):
        draft = _draft(request, latest.engine)
        if action == "download":
            headers = {"Content-Disposition": content_disposition_header(True, f"{slug or 'certificates'}.toml")}
            return HttpResponse(draft.text, "application/toml; charset=utf-8", headers=headers)
        if action == "adopt":
            return adopting.adopt(request, rating_list, draft)
        editor = Editor(draft)
    else:
        editor = Editor(_draft(request, latest.engine), request.POST)
        if action != "review":
            editor.change_rows(action)
        elif edited := editor.rulebook():
            return adopting.review(request, rating_list, edited)
    return render(request, "rulebooks/edit.html", {"editor": editor, "copies": copies, "copied": copied, **page})


def _draft(request: HttpRequest, engine: str) -> Rulebook:
    """Only the editor writes this field, so a wrong one is no mistake of the teacher's."""
    text = request.POST.get("draft", "")[:_LONGEST_RULEBOOK].replace("\r\n", "\n")
    try:
        draft = parse_rulebook(text, _("Our own"))
    except Refusal as refusal:
        raise BadRequest from refusal
    if draft.engine != engine:
        raise BadRequest
    return next((book for book in presets().values() if book.text == text), draft)
