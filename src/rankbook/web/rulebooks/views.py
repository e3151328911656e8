"""The club's rulebooks, and changing one."""

from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from typing import Any, NamedTuple, TypeVar

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from rankbook.club.accounts.rights import Right
from rankbook.club.advice import trials
from rankbook.club.book import lists
from rankbook.club.book.cache.replay import blank_system
from rankbook.club.book.models import Edition, RatingList
from rankbook.club.book.operation import operation
from rankbook.club.book.ratings import shown_lists
from rankbook.model.reasons import Reason, Refusal
from rankbook.rulebooks import Rulebook, parse_rulebook
from rankbook.rulebooks.outline import differences
from rankbook.web.lists.presets import presets, short_name
from rankbook.web.rulebooks.editor import Editor
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.club import club_of
from rankbook.web.shell.forms import DateInput, refusals
from rankbook.web.shell.tags import day
from rankbook.web.shell.words import translate
from rankbook.web.shell.working import worked_out


class NewRulebookForm(forms.Form):
    start = forms.DateField(
        label=gettext_lazy("In force from"),
        help_text=gettext_lazy(
            "Earlier games keep the rules they had. Leave it empty to work out the whole history again."
        ),
        required=False,
        widget=DateInput(),
    )
    throughout = forms.BooleanField(
        label=gettext_lazy("Put these rules in place of the later editions too"), required=False
    )
    seen = forms.DateField(required=False, widget=forms.HiddenInput)
    """With `seen_throughout`, the choice for which the page showed its figures."""
    seen_throughout = forms.BooleanField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: QueryDict | None, start: date = date.min, throughout: bool = False) -> None:
        shown = {"start": None if start == date.min else start, "seen": start.isoformat()}
        super().__init__(data, initial=shown | {"throughout": throughout, "seen_throughout": throughout})


# The last step of a change of rules, whichever page it began on: what changes, what follows, and from when.


TrialT = TypeVar("TrialT")
_MOST_CHANGES = 200


class _Timing(NamedTuple):
    """What adopting from a day means. A teacher confirms only what they have seen."""

    replaces: Edition | None
    later: list[Edition]
    since: date | None
    """The day, where there are results from then on."""


def history(editions: list[Edition]) -> list[tuple[Edition, list[Reason]]]:
    """Each edition with what it changed."""
    return [
        (edition, differences(editions[number - 1].rulebook, edition.rulebook) if number else [])
        for number, edition in enumerate(editions)
    ]


def review(
    request: HttpRequest, rating_list: RatingList | None, draft: Rulebook, start: date | None = None
) -> HttpResponse:
    """Shows the figures for `start`: by default the first day that has no results."""
    editions = lists.editions_of(rating_list.id if rating_list else None)
    last = trials.last_result(rating_list)
    is_fit = rating_list is not None and not blank_system(editions[0]).exact
    if start is None or is_fit:
        today = club_of(request).today()
        start = max(today, last + timedelta(days=1)) if editions and last and last < date.max else today
        start = max(start, editions[-1].start) if is_fit else start
    return _page(request, rating_list, draft, NewRulebookForm(None, start), start)


def adopt(request: HttpRequest, rating_list: RatingList | None, draft: Rulebook) -> HttpResponse:
    form = NewRulebookForm(request.POST)
    if not form.is_valid():
        return _page(request, rating_list, draft, form, form.cleaned_data.get("seen") or club_of(request).today())
    start, throughout = form.cleaned_data["start"] or date.min, form.cleaned_data["throughout"]
    timing, seen = _timing(rating_list, start), form.cleaned_data["seen"]
    if not seen or timing != _timing(rating_list, seen) or throughout != form.cleaned_data["seen_throughout"]:
        form = NewRulebookForm(None, start, throughout)
        return _page(request, rating_list, draft, form, start, throughout=throughout, moved=True)
    with refusals(form):
        with operation(actor_of(request)) as op:
            for each in [start, *(edition.start for edition in timing.later if throughout)]:
                lists.adopt_rulebook(op.actor, rating_list.id if rating_list else None, draft, each)
        messages.success(request, _adopted(draft, start, [] if throughout else timing.later))
        return redirect("rulebooks:index")
    return _page(request, rating_list, draft, form, start, throughout=throughout)


def _adopted(draft: Rulebook, start: date, later: list[Edition]) -> str:
    figures = {"title": translate(draft.title), "day": day(start)}
    if start == date.min:
        said = _("“%(title)s” applies from the beginning.") % figures
    else:
        said = _("“%(title)s” applies from %(day)s.") % figures
    if not later:
        return said
    until = {"title": translate(later[0].rulebook.title), "day": day(later[0].start)}
    return " ".join((said, _("It ends on %(day)s, when the later edition “%(title)s” takes over.") % until))


def _timing(rating_list: RatingList | None, start: date) -> _Timing:
    editions, last = lists.editions_of(rating_list.id if rating_list else None), trials.last_result(rating_list)
    replaces = next((each for each in reversed(editions) if each.start <= start), None)
    reaches_back = start == date.min or (last is not None and start <= last)
    return _Timing(replaces, [each for each in editions if each.start > start], start if reaches_back else None)


def _page(
    request: HttpRequest,
    rating_list: RatingList | None,
    draft: Rulebook,
    form: NewRulebookForm,
    start: date,
    *,
    throughout: bool = False,
    moved: bool = False,
) -> HttpResponse:
    """A day that no result has reached would change nothing yet, so the figures are then for the whole history."""
    editions, timing = lists.editions_of(rating_list.id if rating_list else None), _timing(rating_list, start)
    tried = [Edition(name=draft.name, text=draft.text, start=timing.since or date.min)]
    if timing.since:
        tried = [*(each for each in editions if each.start < start), *tried, *(() if throughout else timing.later)]
    page: dict[str, Any] = {
        "title": str(rating_list or _("Certificate rules")),
        "list": rating_list,
        "action": reverse("rulebooks:list", args=[rating_list.slug])
        if rating_list
        else reverse("rulebooks:certificates"),
        "form": form,
        "draft": draft,
        "differences": differences(timing.replaces.rulebook, draft) if timing.replaces else None,
        "since": timing.since,
        "later": timing.later[0] if timing.later else None,
        "moved": moved,
        "is_fit": rating_list is not None and not blank_system(editions[0]).exact,
    }

    def awaited(trial: Callable[[], TrialT]) -> TrialT:
        return worked_out(request, trial, page["title"], "rulebooks/base.html")

    changes: list[Any]
    if rating_list:
        page["effect"] = effect = awaited(partial(trials.try_on_list, rating_list, tried))
        changes = effect.players
    else:
        page["trial"] = trial = awaited(partial(trials.try_on_certificates, tried))
        changes = trial.changes
    page |= {"changes": changes[:_MOST_CHANGES], "count": len(changes), "more": max(len(changes) - _MOST_CHANGES, 0)}
    return render(request, "rulebooks/review.html", page)


_LONGEST_RULEBOOK = 200_000


@needs(Right.ORGANISE)
def index(request: HttpRequest) -> HttpResponse:
    in_use = RatingList.objects.filter(Q(id__in=shown_lists()) | Q(ladders__isnull=False)).distinct()
    owners = [(each, history(list(each.editions.all()))) for each in in_use.prefetch_related("editions")]
    certificates = history(lists.editions_of(None))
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
            return adopt(request, rating_list, draft)
        editor = Editor(draft)
    else:
        editor = Editor(_draft(request, latest.engine), request.POST)
        if action != "review":
            editor.change_rows(action)
        elif edited := editor.rulebook():
            return review(request, rating_list, edited)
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


app_name = "rulebooks"
urlpatterns = [
    path("", index, name="index"),
    path("certificates/", edit, name="certificates"),
    path("lists/<slug:slug>/", edit, name="list"),
]
