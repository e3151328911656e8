"""Classes, and the lessons of one."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

from django import forms
from django.contrib import messages
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.http import urlencode
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from rankbook.club.accounts.rights import Right
from rankbook.club.awards.printing import style
from rankbook.club.book.models import PlayerRow
from rankbook.club.book.players import present_players
from rankbook.club.events.planning import findings_of
from rankbook.club.events.state import EventState
from rankbook.club.lessons import classes, teaching
from rankbook.club.lessons.classes import TaughtClass, rename_class
from rankbook.club.lessons.teaching import current_pairings, lesson_pairings
from rankbook.documents.event_sheets import PrintOut, round_pdf
from rankbook.model.events import Sport
from rankbook.model.games import Result
from rankbook.model.players import PlayerId
from rankbook.tournament.draw import Draw
from rankbook.web.events.board import card, take_tap
from rankbook.web.events.finish import download
from rankbook.web.events.pages import found, people
from rankbook.web.shell.access import actor_of, needs, rights_of
from rankbook.web.shell.asking import number, page_of
from rankbook.web.shell.club import club_of
from rankbook.web.shell.forms import PlayerField, optional_text, posted, refusals
from rankbook.web.shell.words import SPORTS, language, refusals_told

_MOST_TICKED = 60
"""A longer list is a whole club, of which few come to one lesson."""
_LESSONS_SHOWN = 8


class RollForm(forms.Form):
    came = forms.TypedMultipleChoiceField(coerce=int, required=False)
    visitor = PlayerField(label=_("Somebody from another class"), required=False)

    def __init__(self, data: Any, pupils: Sequence[PlayerRow], ticked: Collection[PlayerId], **initial: object) -> None:
        super().__init__(data, initial={"came": list(ticked), **initial})
        self.pupils = pupils
        field: Any = self.fields["came"]
        field.choices = [(row.id, row.name) for row in pupils]

    def rows(self) -> list[tuple[PlayerRow, bool, str]]:
        """Each pupil, whether they are ticked, and what tells them from a namesake."""
        ticked, names = set(map(str, self["came"].value() or ())), Counter(row.key for row in self.pupils)
        return [
            (row, str(row.id) in ticked, (row.number or f"{row.school} #{row.id}") if names[row.key] > 1 else "")
            for row in self.pupils
        ]

    def present(self) -> list[PlayerId]:
        return list(filter(None, (*self.cleaned_data["came"], self.cleaned_data["visitor"])))


class LessonForm(RollForm):
    sport = forms.TypedChoiceField(label=_("Game"), choices=SPORTS, coerce=Sport)
    size = forms.TypedChoiceField(label=_("Board"), choices=[(it, f"{it}×{it}") for it in (19, 13, 9)], coerce=int)
    time_control = optional_text(_("Time control"), 300, help_text=_("Minutes + seconds a move."))


class ClassNameForm(forms.Form):
    name = forms.CharField(label=pgettext_lazy("of a thing", "Name"), max_length=100)


@needs(Right.ORGANISE)
def index(request: HttpRequest) -> HttpResponse:
    listed = classes.classes(club_of(request).today())
    rows = [(taught, listed[taught], last) for taught, last in classes.last_lessons(listed).items()]
    context = {"title": gettext("Lessons"), "rows": rows, "offers_all": TaughtClass() not in listed}
    return render(request, "lessons/index.html", context)


@needs(Right.ORGANISE)
def start(request: HttpRequest) -> HttpResponse:
    taught, club = _class_in(request), club_of(request)
    last, pupils = taught.lessons().first(), taught.pupils(club.today())
    if last and not last.closed and last.first_day == club.today():
        came = set(map(number, request.POST.getlist("came")))
        if request.method == "POST" and (request.POST.get("visitor") or came != set(found(last.id).present)):
            messages.warning(request, _("Today's lesson had begun already. Check the ticks under “Who came”."))
        return redirect("lessons:tables", last.id)
    played = Counter(row.sport for row in pupils if row.sport)
    sport = last.sport if last else club.only_sport or max(Sport, key=played.__getitem__)
    expected = taught.expected(club.today())
    ticked = expected if taught.name or len(expected) <= _MOST_TICKED else set()
    terms = {"size": (last and last.size) or 19, "time_control": last.time_control if last else ""}
    form = LessonForm(posted(request), pupils, ticked, sport=sport, **terms)
    title = gettext("%(name)s lesson") % {"name": taught} if str(taught) else gettext("Club lesson")
    if form.is_valid():
        with refusals(form):
            given = {name: form.cleaned_data[name] for name in ("sport", "size", "time_control")}
            name = f"{title[:280]} {club.today()}"
            return redirect(
                "lessons:tables", teaching.start_lesson(actor_of(request), taught, name, form.present(), **given)
            )
    schools = sorted({row.school for row in pupils if row.school})
    context = {"title": title, "form": form, "taught": taught, "schools": schools if len(schools) > 1 else []}
    return render(request, "lessons/start.html", context)


@needs(Right.ORGANISE)
def register(request: HttpRequest) -> HttpResponse:
    taught = _class_in(request)
    page = page_of(request, taught.lessons(), _LESSONS_SHOWN)
    shown = list(page)
    lines = classes.register(taught, shown, club_of(request).today())
    context = {"title": str(taught) or gettext("Everybody"), "page": page, "lessons": shown, "lines": lines}
    return render(request, "lessons/register.html", context | {"taught": taught})


@needs(Right.ORGANISE)
def rename(request: HttpRequest) -> HttpResponse:
    taught = _class_in(request)
    form = ClassNameForm(posted(request), initial={"name": taught.name})
    if form.is_valid():
        with refusals(form):
            renamed = rename_class(actor_of(request), taught, form.cleaned_data["name"])
            query = urlencode({"class": renamed.name, "school": renamed.school})
            return redirect(f"{reverse('lessons:register')}?{query}")
    lead = _("Its pupils and its attendance go with it.")
    context = {"title": gettext("Rename the class"), "lead": lead, "form": form, "cancel": reverse("lessons:index")}
    return render(request, "shell/form_page.html", context)


@needs(Right.RECORD)
def tables(request: HttpRequest, pk: int) -> HttpResponse:
    state, decides = _lesson(pk), Right.ORGANISE in rights_of(request)
    if request.method == "POST":
        take_tap(request, actor_of(request), pk, decides=decides)
        if "HX-Request" not in request.headers:
            return redirect("lessons:tables", pk)
        state = found(pk)
    known, lesson = people(state), teaching.lesson_of(pk)
    now, earlier = lesson_pairings(state)
    context = {
        "state": state,
        "round": state.released,
        "decides": decides,
        "tables": [card(state, seat, known) for seat in now],
        "earlier": [card(state, seat, known) for seat in earlier],
        "board_template": "lessons/board.html",
        "table_tools": "lessons/cancel.html",
        "waiting": [known[player].name for player in teaching.waiting(state)],
        "played": sum(game.result is not Result.UNFINISHED for game in state.tournament.games),
        "lesson": lesson,
        "at_once": teaching.pairs_at_once(state, lesson, club_of(request).today()),
    }
    if "HX-Request" in request.headers:
        return render(request, "lessons/board.html", context)
    return _page(request, state, "tables", context | {"findings": findings_of(state)})


@needs(Right.RECORD)
def sheet(request: HttpRequest, pk: int) -> FileResponse:
    state = _lesson(pk)
    draw = Draw.of(state.coming, current_pairings(state))
    pdf = round_pdf(state.tournament, draw, [PrintOut.TABLES], paper=style().paper, language=language())
    return download(state, pdf, "tables")


@needs(Right.ORGANISE)
@require_POST
def change(request: HttpRequest, pk: int) -> HttpResponse:
    actor, given = actor_of(request), request.POST
    _lesson(pk)
    with refusals_told(request):
        if "pair" in given:
            teaching.pair_waiting(actor, pk, number(given["pair"]))
        elif "cancel" in given:
            teaching.cancel_game(actor, pk, number(given["cancel"]))
        elif "paused" in given:
            teaching.set_paused(actor, pk, paused=bool(given["paused"]))
        elif "end" in given:
            teaching.end_lesson(actor, pk)
    return redirect("lessons:tables", pk)


@needs(Right.ORGANISE)
def roll(request: HttpRequest, pk: int) -> HttpResponse:
    state, lesson = _lesson(pk), teaching.lesson_of(pk)
    entries, taught = state.tournament.entries, TaughtClass.of(lesson)
    listed = {*entries, *(row.id for row in taught.pupils(state.tournament.first_day or club_of(request).today()))}
    ticked = [player for player, entry in entries.items() if entry.confirmed]
    form = RollForm(posted(request), list(present_players().filter(id__in=listed)), ticked)
    if form.is_valid():
        with refusals(form):
            # Only what was changed on this page, which another teacher's may have overtaken.
            seen, here = set(map(number, request.POST.getlist("seen"))), form.present()
            teaching.set_attendance(actor_of(request), pk, [it for it in here if it not in seen], seen - set(here))
            return redirect("lessons:tables", pk)
    return _page(request, state, "roll", {"form": form, "seen": ticked, "taught": taught})


def _class_in(request: HttpRequest) -> TaughtClass:
    name, school = (request.GET.get(part, "").replace("\0", "") for part in ("class", "school"))
    return TaughtClass(name[:100], school[:200])


def _lesson(pk: int) -> EventState:
    if not (state := found(pk)).is_lesson:
        raise Http404
    return state


def _page(request: HttpRequest, state: EventState, tab: str, context: dict[str, Any]) -> HttpResponse:
    frame = {"title": str(state.managed.event), "event": state.managed.event, "state": state, "tab": tab}
    return render(request, f"lessons/{tab}.html", frame | context)


app_name = "lessons"
urlpatterns = [
    path("lessons/", index, name="index"),
    path("lessons/start/", start, name="start"),
    path("lessons/register/", register, name="register"),
    path("lessons/rename/", rename, name="rename"),
    path("events/<int:pk>/lesson/tables.pdf", sheet, name="sheet"),
    path("events/<int:pk>/lesson/", tables, name="tables"),
    path("events/<int:pk>/lesson/change/", change, name="change"),
    path("events/<int:pk>/lesson/who-came/", roll, name="roll"),
]
