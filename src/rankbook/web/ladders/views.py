from datetime import date, datetime
from typing import Any, cast

from django.db.models import F
from django.db.models.lookups import Exact
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from rankbook.club.accounts.rights import Right
from rankbook.club.ladders import history as past
from rankbook.club.ladders.managing import dated_ahead
from rankbook.club.ladders.models import LadderRow
from rankbook.club.ladders.reading import LadderPage, MemberView, bouts, disputes, ladder_page, open_games, up_to_date
from rankbook.model.players import PlayerId
from rankbook.web.ladders.cards import cards
from rankbook.web.ladders.visitors import ladder_at, player_at, represented
from rankbook.web.shell.access import needs, own_player, rights_of
from rankbook.web.shell.asking import search_in
from rankbook.web.shell.graph import Graph, Point, draw
from rankbook.web.shell.paging import page_of
from rankbook.web.shell.tags import figure, moment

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
        "happenings": past.happenings(past.notable_facts(ladder)[:_LATEST]),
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
        "happenings": past.happenings(past.notable_facts(ladder).filter(challenge=bout.row)),
    }
    return _page(request, "game", ladder, context)


@needs(Right.READ)
def history(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = up_to_date(ladder_at(slug))
    page = page_of(request, past.notable_facts(ladder))
    return _page(request, "history", ladder, {"page": page, "happenings": past.happenings(page)})


@needs(Right.READ)
def rules(request: HttpRequest, slug: str) -> HttpResponse:
    ladder = ladder_at(slug)
    return _page(request, "rules", ladder, {"rules": ladder.settings, "terms": ladder.settings.game})


@needs(Right.READ)
def member(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    ladder, player = up_to_date(ladder_at(slug)), player_at(pk)
    found, page = ladder_page(ladder, player, limit=1), page_of(request, past.notable_facts(ladder, player), 20)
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
        "happenings": past.happenings(page),
        "bouts": games,
        "called_off": called_off,
        "made_standard": sum(not game.row.standard for game in games) - called_off,
    }
    return _page(request, "member", ladder, context)


def _graph(ladder: LadderRow, player: PlayerId) -> tuple[Graph | None, int | None]:
    """With their best position. The line runs on to today while they are on the ladder."""
    changes = past.positions_of(ladder, player)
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
