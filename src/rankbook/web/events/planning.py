"""Starting an event, and its settings."""

from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from rankbook.club.accounts.rights import Right
from rankbook.club.book.models import Club
from rankbook.club.events import planning
from rankbook.model.events import Sport, System
from rankbook.web.events.kinds import CUP, TEAM_TEMPLATES, TEMPLATES, form_for
from rankbook.web.events.pages import found, page
from rankbook.web.events.setup_form import ClockForm
from rankbook.web.shell.access import actor_of, needs
from rankbook.web.shell.asking import number
from rankbook.web.shell.club import club_of, usage_of
from rankbook.web.shell.forms import note_scale, posted, refusals
from rankbook.web.shell.words import tell

_SWITCHES = ("novices_apart", "schools_apart")


@needs(Right.ORGANISE)
def new(request: HttpRequest) -> HttpResponse:
    sports, children = club_of(request).sports, usage_of(request).children
    templates = {key: it for key, it in TEMPLATES.items() if not sports or it.event.sport in (None, *sports)}
    cards = {key: (it.title, it.about, it.icon, reverse("events:start", args=[key])) for key, it in templates.items()}
    if not children:
        cards.pop("children", None)
    about = _("Tap who came, and then the winners. Whoever has finished is paired again at once.")
    lesson = _("Lesson"), about, "book", reverse("lessons:index")
    about = _("Teams play board against board: one match, a league or a Swiss.")
    matches = [
        (CUP.title, CUP.about, CUP.icon, reverse("events:start", args=["cup"])),
        (_("Team match or league"), about, "flag", reverse("events:team-kinds")),
    ]
    season = [cards.pop("keizer")]
    about = _("Events that you choose add up to one table, with prizes.")
    season.append((_("Season's table"), about, "graph", reverse("seasons:create")))
    purposes = {
        _("Hold a tournament"): list(cards.values()),
        **({_("Teach a class"): [lesson]} if children else {}),
        _("Play a cup or a team match"): matches,
        _("Run a season"): season,
    }
    return render(request, "events/new.html", {"title": _("New event"), "purposes": purposes})


@needs(Right.ORGANISE)
def create(request: HttpRequest, template: str) -> HttpResponse:
    if not (kind := {**TEMPLATES, **TEAM_TEMPLATES, "cup": CUP}.get(template)):
        raise Http404
    club, event = club_of(request), kind.event
    event = replace(
        event, start=club.today(), sport=event.sport or (Sport(club.only_sport) if club.only_sport else None)
    )
    form = form_for(event)(posted(request), event, club.today())
    if form.is_valid():
        with refusals(form):
            day = planning.plan_event(actor_of(request), **form.given("name", "sections", *_SWITCHES), **form.plan())
            note_scale(request, form)
            return redirect("events:add", day.pk)
    fixed = {"system": event.setup.system, **({"sport": event.sport} if event.sport else {})}
    shown = _findings(club, {name: form[name].value() for name in form.fields} | fixed)
    context = {"title": kind.title, "about": kind.about, "form": form}
    return render(request, "events/create.html", context | {"fixed": fixed, "findings": shown})


@needs(Right.ORGANISE)
def settings(request: HttpRequest, pk: int) -> HttpResponse:
    state = found(pk)
    tournament, day = state.tournament, state.managed
    event = tournament.with_setup(system=tournament.system).event
    event = replace(event, sport=tournament.sport)
    form = form_for(event)(posted(request), event, club_of(request).today(), day)
    if form.is_valid():
        with refusals(form):
            notes = planning.replan_event(actor_of(request), pk, **form.given(*_SWITCHES), **form.plan())
            messages.success(request, _("Saved."))
            tell(request, messages.INFO, notes)
            note_scale(request, form)
            return redirect("events:settings", pk)
    fixed = {"system": tournament.system, "sport": tournament.sport, "players": len(tournament.entries)}
    return page(request, state, "settings", "settings", form=form, fixed=fixed, findings=planning.findings_of(state))


@needs(Right.ORGANISE)
def findings(request: HttpRequest) -> HttpResponse:
    """Of a form as it is being filled in."""
    return render(request, "events/findings.html", {"findings": _findings(club_of(request), request.GET.dict())})


@needs(Right.ORGANISE)
@require_POST
def take_over(request: HttpRequest, pk: int) -> HttpResponse:
    planning.take_over(actor_of(request), pk)
    return redirect("events:current", pk)


def _findings(club: Club, typed: dict[str, Any]) -> list[planning.PlanCheck]:
    text = {name: str(typed.get(name) or "")[:300] for name in ("sport", "system", "time_control", "rounds", "players")}
    if text["sport"] not in tuple(Sport) or text["system"] not in tuple(System):
        return []
    if "minutes" in typed:
        text["time_control"] = clock.clock() if (clock := ClockForm(typed)).is_valid() else ""
    players = number(text["players"])
    rounds = number(text["rounds"]) or (players - 1) * (2 if typed.get("twice") else 1)
    return planning.findings(text["sport"], System(text["system"]), club.today(), text["time_control"], rounds, players)
