"""The last step of a change of rules, whichever page it began on: what changes, what follows, and from when."""

from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from typing import Any, NamedTuple, TypeVar

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from rankbook.club.advice import trials
from rankbook.club.book import lists
from rankbook.club.book.cache.replay import blank_system
from rankbook.club.book.models import Edition, RatingList
from rankbook.club.book.operation import operation
from rankbook.model.reasons import Reason
from rankbook.rulebooks import Rulebook
from rankbook.rulebooks.differences import differences
from rankbook.web.rulebooks.forms import StartForm
from rankbook.web.shell.access import actor_of
from rankbook.web.shell.club import club_of
from rankbook.web.shell.forms import refusals
from rankbook.web.shell.tags import day
from rankbook.web.shell.words import translate
from rankbook.web.shell.working import worked_out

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
    return _page(request, rating_list, draft, StartForm(None, start), start)


def adopt(request: HttpRequest, rating_list: RatingList | None, draft: Rulebook) -> HttpResponse:
    form = StartForm(request.POST)
    if not form.is_valid():
        return _page(request, rating_list, draft, form, form.cleaned_data.get("seen") or club_of(request).today())
    start, throughout = form.cleaned_data["start"] or date.min, form.cleaned_data["throughout"]
    timing, seen = _timing(rating_list, start), form.cleaned_data["seen"]
    if not seen or timing != _timing(rating_list, seen) or throughout != form.cleaned_data["seen_throughout"]:
        form = StartForm(None, start, throughout)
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
    form: StartForm,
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
