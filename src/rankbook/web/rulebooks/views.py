from datetime import date, timedelta
from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from rankbook.club.accounts.rights import Right
from rankbook.club.advice import trials
from rankbook.club.book import lists
from rankbook.club.book.cache.replay import blank_system
from rankbook.club.book.models import RatingList
from rankbook.model.reasons import Refusal
from rankbook.rulebooks import Rulebook, parse_rulebook
from rankbook.web.lists.presets import presets, short_name
from rankbook.web.rulebooks.editor import Editor
from rankbook.web.rulebooks.forms import StartForm
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.club import club_of
from rankbook.web.shell.forms import refusals
from rankbook.web.shell.tags import day

_MOST_CHANGES = 200
_LONGEST_RULEBOOK = 200_000


@needs(Right.ORGANISE)
def index(request: HttpRequest) -> HttpResponse:
    owners = [(each, list(each.editions.all())) for each in RatingList.objects.prefetch_related("editions")]
    certificates = lists.editions_of(None)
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
            return _review(request, rating_list, draft, page, adopting=True)
        editor = Editor(draft)
    else:
        editor = Editor(_draft(request, latest.engine), request.POST)
        if action != "review":
            editor.change_rows(action)
        elif edited := editor.rulebook():
            return _review(request, rating_list, edited, page, adopting=False)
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


def _review(
    request: HttpRequest, rating_list: RatingList | None, draft: Rulebook, page: dict[str, Any], *, adopting: bool
) -> HttpResponse:
    today, last = club_of(request).today(), trials.last_result(rating_list) if page["editions"] else None
    is_fit = rating_list is not None and not blank_system(page["editions"][0]).exact
    start = max(today, last + timedelta(days=1)) if last and last < date.max else today
    form = StartForm(request.POST if adopting else None, None if is_fit else last, initial={"start": start})
    if form.is_valid():
        with refusals(form):
            start = form.cleaned_data["start"]
            lists.adopt_rulebook(actor_of(request), rating_list.id if rating_list else None, draft, start)
            messages.success(
                request, _("“%(title)s” applies from %(day)s.") % {"title": draft.title, "day": day(start)}
            )
            return redirect("rulebooks:index")
    changes: list[Any]
    if rating_list:
        page["effect"] = effect = trials.try_on_list(rating_list, draft)
        changes = effect.players
    else:
        page["trial"] = trial = trials.try_on_certificates(draft)
        changes = trial.changes
    page |= {"changes": changes[:_MOST_CHANGES], "count": len(changes), "more": max(len(changes) - _MOST_CHANGES, 0)}
    return render(request, "rulebooks/review.html", {"form": form, "draft": draft, "is_fit": is_fit, **page})
