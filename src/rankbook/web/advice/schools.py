"""Schools and classes compared with each other."""

from collections.abc import Sequence
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from rankbook.analysis.advice.comparison import GroupComparison
from rankbook.club.accounts.rights import Right
from rankbook.club.advice.advising import club_advice
from rankbook.web.shell.access import needs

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
            f"{round(group.difference):+}".replace("-", "−") if round(group.difference) else "0",
            *(f"{50 + 48 * ranks / reach:.1f}%" for ranks in (group.low, group.difference, group.high)),
        )
        for group in groups
    ]


@needs(Right.ORGANISE)
def compared(request: HttpRequest) -> HttpResponse:
    advice = club_advice()
    found = ((_("Schools"), advice.schools_compared), (_("Classes"), advice.classes_compared))
    kinds = [(title, _drawn(groups)) for title, groups in found if groups]
    return render(request, "advice/schools.html", {"title": _("Advice"), "advice": advice, "kinds": kinds})
