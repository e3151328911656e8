"""The ladders' pages, and their buttons."""

from datetime import date, datetime
from typing import Any, NamedTuple, cast

from django.contrib import messages
from django.db.models import F
from django.db.models.lookups import Exact
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from rankbook.club.accounts.rights import Right
from rankbook.club.ladders import challenges, managing, reading
from rankbook.club.ladders.managing import dated_ahead
from rankbook.club.ladders.models import LadderRow, Outcome
from rankbook.club.ladders.reading import (
    ChallengeView,
    LadderPage,
    MemberView,
    bouts,
    disputes,
    ladder_page,
    open_games,
    up_to_date,
)
from rankbook.club.ladders.replay import ensure_caches
from rankbook.model.players import PlayerId
from rankbook.model.reasons import Reason, Refusal
from rankbook.web.ladders.visitors import ladder_at, ladder_url, player_at, represented
from rankbook.web.shell.access import actor_of, needs, own_player, rights_of
from rankbook.web.shell.asking import page_of, search_in
from rankbook.web.shell.graph import Graph, Point, draw
from rankbook.web.shell.tags import figure, moment
from rankbook.web.shell.words import refusals_told

# Each ladder in brief, for the home page and the list of ladders.


_LEADERS = 5


class Card(NamedTuple):
    ladder: LadderRow
    found: LadderPage
    games: int
    """The visitor's unfinished ones."""


def cards(request: HttpRequest) -> list[Card]:
    """The visitor's own come first."""
    ensure_caches()
    player = own_player(request)
    found = [
        Card(
            ladder,
            ladder_page(ladder, player, limit=_LEADERS),
            len(open_games(ladder, player)) if player else 0,
        )
        for ladder in LadderRow.objects.select_related("rating_list")
    ]
    return sorted(found, key=lambda card: not (card.found.own and card.found.own.position))


def disputes_to_settle(request: HttpRequest) -> list[ChallengeView]:
    """What `ladders/disputes.html` takes."""
    return bouts(disputes()) if Right.ORGANISE in rights_of(request) else []


_RUNGS = 50
_LATEST = 6


@needs(Right.READ)
def index(request: HttpRequest) -> HttpResponse:
    return render(request, "ladders/index.html", {"title": _("Ladders"), "ladders": cards(request)})


@needs(Right.READ)
def show(request: HttpRequest, slug: str) -> HttpResponse:
    ladder, other = up_to_date(ladder_at(slug)), represented(request)
    viewer, search = other or own_player(request), search_in(request)
    asked = (page_of(request, range(10**9), _RUNGS).number - 1) * _RUNGS if "page" in request.GET else None
    found = ladder_page(ladder, viewer, search=search, offset=asked, limit=_RUNGS)
    page = page_of(request, range(found.total), _RUNGS).paginator.get_page(found.offset // _RUNGS + 1)
    if found.total and not found.rungs:
        found = ladder_page(ladder, viewer, search=search, offset=page.start_index() - 1, limit=_RUNGS)
    context: dict[str, Any] = {
        "found": found,
        "own": found.own,
        "page": page,
        "me": viewer,
        "rows": _rows(ladder, found),
        "acting": f"?as={other}" if other else "",
        "bouts": bouts(open_games(ladder, viewer)) if viewer else [],
        "happenings": reading.happenings(reading.notable_facts(ladder)[:_LATEST]),
    }
    if Right.ORGANISE in rights_of(request):
        context |= {"disputes": bouts(disputes().filter(ladder=ladder)), "dated_ahead": dated_ahead(ladder)}
    return _page(request, "show", ladder, context)


def _rows(ladder: LadderRow, found: LadderPage) -> list[dict[str, Any]]:
    """For `rungs.html`, whose own tags would take most of the page's time to work these out."""
    members_url = reverse("ladders:member", args=[ladder.slug, 0]).removesuffix("0/")
    label, question = _("Challenge %(name)s"), _("Challenge %(name)s?")
    headings = {
        "beyond": _("Out of reach until you climb"),
        "within": _("Within your reach"),
        "below": _("Below you: you can only challenge upwards"),
    }
    mine, reach = (found.own.position or 0, found.own.reach or 0) if found.own else (0, 0)
    rows = []
    for rung in found.rungs:
        position, player = rung.position or 0, rung.player
        part = "below" if position > mine else "beyond" if position < reach else "within"
        row = {
            "heading": mine and position != mine and headings.pop(part, ""),
            "heading_class": " within" if part == "within" else "",
            "own": position == mine,
            "top": position == 1,
            "position": str(position),
            "name": player.name,
            "url": f"{members_url}{player.id}/",
            "on_holiday": rung.on_holiday,
            "note": _note(rung, mine),
            "timed": rung.denied and rung.denied.code in ("already-playing", "too-soon"),
            "rating": "" if rung.rating is None else figure(rung.rating),
            "label": "",
        }
        if mine and not rung.denied:
            name = {"name": player.name}
            row |= {"id": str(player.id), "label": label % name, "question": question % name}
        rows.append(row)
    return rows


def _note(rung: MemberView, mine: int) -> str:
    """Why the viewer, at position `mine`, cannot challenge somebody above them. For onlookers, who is defending."""
    count = rung.incoming
    if not mine and count:
        return ngettext("Defending %(count)s challenge", "Defending %(count)s challenges", count) % {"count": count}
    if not rung.denied or (rung.position or 0) >= mine:
        return ""
    match rung.denied.code:
        case "already-playing":
            return _("You two have a game open")
        case "too-soon":
            time = rung.denied.reason.figures["time"]
            return _("Rematch from %(time)s") % {"time": moment(cast(datetime, time))}
        case "on-holiday":
            return _("Free once they are back")
        case "outgoing-full":
            return _("Finish one of your challenges first")
        case "incoming-full":
            full = ngettext("Free once their defence ends", "Free once one of their %(count)s defences ends", count)
            return full % {"count": count}
    return ""


@needs(Right.READ)
def games(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = up_to_date(ladder_at(slug))
    order = (Exact(F("reply"), "").asc(), F("reporter").desc(nulls_last=True), "id")
    page = page_of(request, ladder.challenges.filter(ended=None).order_by(*order))
    return _page(request, "games", ladder, {"page": page, "bouts": bouts(page)})


@needs(Right.READ)
def game(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    ladder = up_to_date(ladder_at(slug))
    (bout,) = bouts([get_object_or_404(ladder.challenges, pk=pk)])
    sides = {bout.challenger.id: bout.defender, bout.defender.id: bout.challenger}
    player = own_player(request)
    context = {
        "title": f"{bout.challenger} – {bout.defender}",
        "bout": bout,
        "terms": bout.row.terms,
        "opponent": sides.get(player or 0),
        "me": player,
        "answers": bout.answers if player in sides or Right.ORGANISE in rights_of(request) else [],
        "mine": next((each for each in bout.answers if each.player.id == player), None),
        "theirs": next((each for each in bout.answers if each.player.id != player), None),
        "happenings": reading.happenings(reading.notable_facts(ladder).filter(challenge=bout.row)),
    }
    return _page(request, "game", ladder, context)


@needs(Right.READ)
def history(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = up_to_date(ladder_at(slug))
    page = page_of(request, reading.notable_facts(ladder))
    return _page(request, "history", ladder, {"page": page, "happenings": reading.happenings(page)})


@needs(Right.READ)
def rules(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = ladder_at(slug)
    return _page(request, "rules", ladder, {"rules": ladder.settings, "terms": ladder.settings.game})


@needs(Right.READ)
def member(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    ladder, player = up_to_date(ladder_at(slug)), player_at(pk)
    found, page = ladder_page(ladder, player, limit=1), page_of(request, reading.notable_facts(ladder, player), 20)
    graph, best = _graph(ladder, player)
    games = bouts(open_games(ladder, player))
    voids = ladder.settings.leaving.games_after_removal == "void"
    called_off = sum(voids and not (game.row.standard or game.reporter) for game in games)
    context = {
        "title": found.own and found.own.player.name,
        "found": found,
        "own": found.own,
        "graph": graph,
        "best": best,
        "page": page,
        "happenings": reading.happenings(page),
        "bouts": games,
        "called_off": called_off,
        "made_standard": sum(not game.row.standard for game in games) - called_off,
    }
    return _page(request, "member", ladder, context)


def _graph(ladder: LadderRow, player: PlayerId) -> tuple[Graph | None, int | None]:
    """With their best position. The line runs on to today while they are on the ladder."""
    changes = reading.positions_of(ladder, player)
    held: list[tuple[date, int]] = [(timezone.localdate(time), position) for time, position in changes if position]
    if changes and changes[-1][1] and held[-1][0] < timezone.localdate():
        held.append((timezone.localdate(), held[-1][1]))
    points = [Point(day, position) for day, position in held]
    graph = draw(points, steps=True, falling=True, label=lambda level: figure(level) if level > 0 else "")
    return graph, min((position for _day, position in held), default=None)


def _page(request: HttpRequest, name: str, ladder: LadderRow, context: dict[str, Any]) -> HttpResponse:
    shared: dict[str, Any] = {
        "title": ladder.name,
        "ladder": ladder,
        "tab": name,
    }
    if "me" not in context:
        shared["me"] = represented(request) or own_player(request)
    return render(request, f"ladders/{name}.html", shared | context)


# The buttons. Each leads back to a page, which says what was done or why it could not be.


def _acting(request: HttpRequest) -> PlayerId:
    if player := represented(request) or own_player(request):
        return player
    raise Refusal(Reason("ladders.no_player"))


@needs(Right.READ)
@require_POST
def join(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = ladder_at(slug)
    with refusals_told(request):
        position = managing.join(actor_of(request), ladder.id, _acting(request))
        messages.success(request, _("Joined at position %(position)s.") % {"position": position})
    return redirect(ladder_url(request, ladder))


@needs(Right.READ)
@require_POST
def withdraw(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = ladder_at(slug)
    with refusals_told(request):
        managing.withdraw(actor_of(request), ladder.id, _acting(request))
        messages.success(request, _("Withdrawn from the ladder."))
    return redirect(ladder_url(request, ladder))


@needs(Right.READ)
@require_POST
def holiday(request: HttpRequest, slug: str) -> HttpResponse:
    ladder, away = ladder_at(slug), request.POST.get("away") == "yes"
    with refusals_told(request):
        managing.set_holiday(actor_of(request), _acting(request), away)
        messages.success(request, _("The holiday flag is set, on every ladder.") if away else _("Welcome back."))
    return redirect(ladder_url(request, ladder))


@needs(Right.READ)
@require_POST
def challenge(request: HttpRequest, slug: str) -> HttpResponse:
    ladder, opponent = ladder_at(slug), player_at(request.POST.get("opponent"))
    with refusals_told(request):
        game = challenges.challenge(actor_of(request), ladder.id, _acting(request), opponent)
        messages.success(request, _("The challenge is issued. Play the game, and then report its result here."))
        return redirect("ladders:game", slug, game.id)
    return redirect(ladder_url(request, ladder))


@needs(Right.READ)
@require_POST
def report(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    game, actor = get_object_or_404(ladder_at(slug).challenges, pk=pk), actor_of(request)
    said = request.POST.get("confirm") or request.POST.get("winner")
    with refusals_told(request):
        if said == "back":
            challenges.take_back(actor, pk, _acting(request))
            messages.success(request, _("Your answer is taken back."))
        elif said == "not-played":
            challenges.deny_played(actor, pk, _acting(request))
        else:
            winner = None if said == "draw" else player_at(said)
            if challenges.report(actor, pk, _acting(request), winner, confirming="confirm" in request.POST).ended:
                messages.success(request, _("The result is confirmed."))
    return redirect("ladders:game", slug, game.id)


@needs(Right.ORGANISE)
@require_POST
def settle(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    game = get_object_or_404(ladder_at(slug).challenges, pk=pk)
    outcome, _space, winner = request.POST.get("ruling", "").partition(" ")
    if outcome not in Outcome.values:
        raise Http404
    with refusals_told(request):
        challenges.settle(actor_of(request), game.id, Outcome(outcome), player_at(winner) if winner else None)
        messages.success(request, _("The game is settled."))
    return redirect("ladders:game", slug, game.id)


@needs(Right.ORGANISE)
@require_POST
def remove(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    with refusals_told(request):
        managing.remove(actor_of(request), ladder_at(slug).id, player_at(pk))
        messages.success(request, _("Removed from the ladder."))
    return redirect("ladders:show", slug)


@needs(Right.ORGANISE)
@require_POST
def subscriber(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    ladder = ladder_at(slug)
    managing.mark_subscriber(actor_of(request), player_at(pk), request.POST.get("subscriber") == "yes")
    return redirect("ladders:member", ladder.slug, pk)
