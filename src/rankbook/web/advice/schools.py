"""Schools and classes compared with each other, and the part of an association's advice that a school gets back."""

from collections.abc import Sequence
from typing import NamedTuple

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from rankbook.analysis.advice.comparison import GroupComparison
from rankbook.club.accounts.rights import Right
from rankbook.club.advice.advising import ClubAdvice
from rankbook.club.advice.returned import TOPIC, SchoolPart, part_for, returned_advice, schools_in, send_part
from rankbook.club.exchange.identity import is_association
from rankbook.web.advice.views import BADGES, advice_for, advice_page
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.downloads import file_named
from rankbook.web.shell.notices import refusals_told

_SHORTEST_AXIS = 6
"""In ranks each way, so that a small difference looks small."""


class _Drawn(NamedTuple):
    """A group with its figure and range, as places along an axis that has nought in the middle."""

    group: GroupComparison
    figure: str
    low: str
    middle: str
    high: str


def _drawn(groups: Sequence[GroupComparison]) -> list[_Drawn]:
    reach = max([_SHORTEST_AXIS, *(abs(end) for group in groups for end in (group.low, group.high))])
    return [
        _Drawn(
            group,
            f"{group.difference:+.1f}".replace("-", "−") if round(group.difference, 1) else "0",
            *(f"{50 + 48 * ranks / reach:.1f}%" for ranks in (group.low, group.difference, group.high)),
        )
        for group in groups
    ]


def _shown(part: SchoolPart, advice: ClubAdvice) -> dict[str, object]:
    """Those who need the teacher's eye come first."""
    children = [
        (advice.players[player], child, [BADGES[flag] for flag in child.flags])
        for player, child in part.children.items()
        if player in advice.players
    ]
    children.sort(key=lambda line: (not line[1].flags, not line[1].checked, line[0].search))
    return {"drawn": _drawn([part.comparison] if part.comparison else []), "children": children}


@needs(Right.ORGANISE)
def compared(request: HttpRequest) -> HttpResponse:
    advice = advice_for(request)
    found = ((_("Schools"), advice.schools_compared), (_("Classes"), advice.classes_compared))
    kinds = [(title, _drawn(groups)) for title, groups in found if groups]
    return advice_page(request, "advice/schools.html", advice, {"kinds": kinds})


@needs(Right.ORGANISE)
def send(request: HttpRequest) -> FileResponse | HttpResponse:
    """Lists the schools, shows what one's file will hold, and on POST makes it."""
    if not is_association():
        raise Http404
    if not (school := request.GET.get("school", "")):
        advice = advice_for(request)
        return advice_page(request, "advice/send.html", advice, {"schools": schools_in(advice).items()})
    with refusals_told(request):
        if request.method == "POST":
            return file_named(send_part(actor_of(request), school), school, TOPIC, ending="json")
        advice = advice_for(request)
        context = {"school": school, "part": _shown(part_for(advice, school), advice)}
        return advice_page(request, "advice/send.html", advice, context)
    return redirect("advice:send")


@needs(Right.ORGANISE)
def received(request: HttpRequest) -> HttpResponse:
    advice = advice_for(request)
    files = [(each, each.part and _shown(each.part, advice)) for each in returned_advice()]
    return advice_page(request, "advice/received.html", advice, {"files": files})
