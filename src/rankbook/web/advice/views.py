"""Advice for children, classes and schools."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.contrib import messages
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from rankbook.analysis.advice.advising import ChildAdvice
from rankbook.analysis.advice.comparison import GroupComparison
from rankbook.analysis.advice.flags import Flag
from rankbook.club.accounts.rights import Right
from rankbook.club.advice.advising import ClubAdvice, whole_advice
from rankbook.club.advice.returned import TOPIC, SchoolPart, part_for, returned_advice, schools_in, send_part
from rankbook.club.awards import printing
from rankbook.club.awards.holdings import Holding
from rankbook.club.book.households import outsiders
from rankbook.club.book.models import PlayerRow
from rankbook.club.exchange.identity import is_association
from rankbook.documents.progress_report import progress_pdf
from rankbook.model.reasons import Refusal
from rankbook.web.advice import entries
from rankbook.web.advice.progress_report import progress_report
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.answers import file_named
from rankbook.web.shell.asking import finds, page_of, player_or_404, search_in
from rankbook.web.shell.club import club_of
from rankbook.web.shell.words import language, refusals_told, say
from rankbook.web.shell.working import worked_out

BADGES = {
    Flag.STUCK: (gettext_lazy("Stuck"), "gold"),
    Flag.UNDER_RANKED: (gettext_lazy("Under-ranked"), "info"),
    Flag.INFLATED: (gettext_lazy("Inflated"), "bad"),
}


class _Row(NamedTuple):
    player: PlayerRow
    advice: ChildAdvice
    holding: Holding

    @property
    def can_be_raised(self) -> bool:
        entry = self.holding.entry
        return bool(entry and self.advice.entry_rank.level > entry.level)

    @property
    def flags(self) -> list[tuple[object, ...]]:
        return [(*BADGES[flag], evidence) for flag, evidence in self.advice.flags.items()]


def advice_for(request: HttpRequest) -> ClubAdvice:
    return worked_out(request, whole_advice, _("Advice"), "advice/base.html")


def advice_page(request: HttpRequest, template: str, advice: ClubAdvice, context: Mapping[str, object]) -> HttpResponse:
    """With what the tabs need."""
    tabs = {"advice": advice, "sends": is_association(), "returned": returned_advice()}
    return render(request, template, {"title": _("Advice"), **tabs, **context})


@needs(Right.ORGANISE)
def children(request: HttpRequest) -> HttpResponse:
    advice, search = advice_for(request), search_in(request)
    rows = [_Row(advice.players[child.player], child, advice.holdings[child.player]) for child in advice.children]
    rows.sort(key=lambda row: Flag.STUCK not in row.advice.flags)
    others = set(outsiders(club_of(request).today()).values_list("player", flat=True))
    own = [row for row in rows if row.player.id not in others]
    counts = Counter(str(flag).replace("-", "_") for row in own for flag in row.advice.flags)
    counts["look"] = sum(bool(row.advice.check) for row in own)
    counts["unsure"] = sum(bool(row.advice.doubt) for row in own) - counts["look"]
    counts["sure"] = sum(not row.advice.doubt and not row.advice.anchor for row in own)
    counts["others"] = len(rows) - len(own)
    found = [row for row in rows if finds(search, f"{row.player.search} {row.player.school_class} {row.player.school}")]
    page = page_of(request, found if search else own)
    return advice_page(request, "advice/children.html", advice, {"counts": counts, "page": page})


@needs(Right.ORGANISE)
def groups(request: HttpRequest) -> HttpResponse:
    advice = advice_for(request)
    kinds = [
        (title, [(group, BADGES[group.flag] if group.flag else None) for group in found])
        for title, found in ((_("Classes"), advice.classes), (_("Schools"), advice.schools))
        if found
    ]
    return advice_page(request, "advice/groups.html", advice, {"kinds": kinds})


@needs(Right.READ)
def progress(request: HttpRequest, pk: int) -> HttpResponse:
    player = _player(pk)
    context = {"title": _("Progress report"), "player": player, "report": progress_report(club_of(request), player)}
    return render(request, "advice/progress.html", context)


@needs(Right.READ)
def progress_file(request: HttpRequest, pk: int) -> FileResponse | HttpResponse:
    player, paper = _player(pk), printing.style().paper
    report = progress_report(club_of(request), player)
    try:
        pdf = progress_pdf(report, paper, language())
    except Refusal as refusal:
        messages.error(request, say(refusal))
        return redirect("advice:progress", player.id)
    return file_named(pdf, report.title, report.name, ending="pdf")


def _player(pk: int) -> PlayerRow:
    return get_object_or_404(PlayerRow, pk=player_or_404(pk).id, erased=False)


# Schools and classes compared with each other, and the part of an association's advice that a school gets back.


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


app_name = "advice"
urlpatterns = [
    path("", children, name="index"),
    path("groups/", groups, name="groups"),
    path("schools/", compared, name="schools"),
    path("schools/send/", send, name="send"),
    path("received/", received, name="received"),
    path("entries/<int:pk>/", entries.suggestions, name="suggestions"),
    path("entries/<int:pk>/<int:player>/", entries.accept, name="accept"),
    path("progress/<int:pk>/", progress, name="progress"),
    path("progress/<int:pk>/report.pdf", progress_file, name="progress-pdf"),
]
