from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from rankbook.analysis.advice.children import ChildAdvice
from rankbook.analysis.advice.flags import Flag
from rankbook.club.accounts.rights import Right
from rankbook.club.advice.advising import ClubAdvice, whole_advice
from rankbook.club.advice.returned import returned_advice
from rankbook.club.awards import stationery
from rankbook.club.awards.holdings import Holding
from rankbook.club.book.membership import outsiders
from rankbook.club.book.models import PlayerRow
from rankbook.club.exchange.identity import is_association
from rankbook.documents.progress_report import progress_pdf
from rankbook.model.reasons import Refusal
from rankbook.web.advice.progress_report import progress_report
from rankbook.web.shell.access import needs
from rankbook.web.shell.asking import finds, player_or_404, search_in
from rankbook.web.shell.club import club_of
from rankbook.web.shell.downloads import file_named
from rankbook.web.shell.paging import page_of
from rankbook.web.shell.words import language, say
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
    player, paper = _player(pk), stationery.style().paper
    report = progress_report(club_of(request), player)
    try:
        pdf = progress_pdf(report, paper, language())
    except Refusal as refusal:
        messages.error(request, say(refusal))
        return redirect("advice:progress", player.id)
    return file_named(pdf, report.title, report.name, ending="pdf")


def _player(pk: int) -> PlayerRow:
    return get_object_or_404(PlayerRow, pk=player_or_404(pk).id, erased=False)
