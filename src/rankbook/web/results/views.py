from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from rankbook.club.accounts.rights import Right
from rankbook.club.book import audit
from rankbook.club.book.admitting import new_game_doubts
from rankbook.club.book.aliases import kept_id, played_by
from rankbook.club.book.games import record_game
from rankbook.club.book.models import EventRow, GameRow, PlayerRow
from rankbook.club.book.operation import find
from rankbook.club.book.players import search_players
from rankbook.web.results.forms import RecordForm
from rankbook.web.results.showing import game_lines, games_page, log_lines
from rankbook.web.shell.access import actor_of, needs, rights_of, signed_in
from rankbook.web.shell.asking import number_in, search_in
from rankbook.web.shell.club import club_of
from rankbook.web.shell.forms import posted, refusals
from rankbook.web.shell.labels import RESULTS, SPORTS

_KEPT_FOR_THE_NEXT = ("event", "date", "round", "size", "time_control")
_ENTERING = ("audit.game_recorded", "audit.game_decided")
_OWN_LATEST = 5
_MOST_SEARCHED = 200


@needs(Right.READ)
def index(request: HttpRequest) -> HttpResponse:
    games = GameRow.objects.order_by("-position")
    if Right.ORGANISE not in rights_of(request):
        games = games.filter(void=False)
    if player := PlayerRow.objects.filter(id=number_in(request, "player") or 0).first():
        games = games.filter(played_by([kept_id(player.id)]))
    if search := search_in(request):
        ids = list(search_players(search).values_list("id", flat=True)[:_MOST_SEARCHED])
        games = games.filter(played_by(ids))
    context = {"title": _("Results"), "player": player, "search": search, **games_page(request, games)}
    return render(request, "results/index.html", context)


@needs(Right.RECORD)
def record(request: HttpRequest) -> HttpResponse:
    initial: dict[str, Any] = {name: request.GET[name] for name in (*_KEPT_FOR_THE_NEXT, "sure") if name in request.GET}
    if white := PlayerRow.objects.filter(id=number_in(request, "white") or 0).first():
        initial = {"white": white.id, "event": white.sport} | initial
    form = RecordForm(posted(request), club_of(request), initial)
    question: dict[str, Any] = {}
    if form.is_valid():
        with refusals(form):
            answers = dict(form.cleaned_data)
            sure, day = answers.pop("sure"), answers["date"].isoformat()
            event = None if answers["event"] in SPORTS else find(EventRow, int(answers["event"]))
            doubts = new_game_doubts(answers["date"], club_of(request).today(), event, sure_of_day=sure == day)
            if not doubts or request.POST.get("anyway") == _stamp(answers):
                _record(request, answers)
                kept = {name: value for name in _KEPT_FOR_THE_NEXT if (value := answers.get(name))}
                kept |= {"sure": day} if doubts or sure == day else {}
                return redirect(f"{request.path}?{urlencode(kept)}")
            question = {"doubts": doubts, "stamp": _stamp(answers)}
    own = audit.entries().filter(user=signed_in(request).pk, action__in=_ENTERING)[:_OWN_LATEST]
    context = {"title": _("Record a result"), "form": form, "log": log_lines(request, own), **question}
    return render(request, "results/record.html", context | {"has_players": PlayerRow.objects.exists()})


def _stamp(answers: dict[str, Any]) -> str:
    """Of what was asked about, so that an answer does not cover another day or event."""
    return f"{answers['date']} {answers['event']}"


def _record(request: HttpRequest, answers: dict[str, Any]) -> None:
    """The same form sent twice is one game. Changed and sent again, it is another."""
    event = answers["event"]
    where: dict[str, Any] = {"event": "", "sport": event} if event in SPORTS else {"event": int(event)}
    where["key"] = repr(answers)
    if answers["date"] == club_of(request).today():  # so that a table keeps the day of its round
        where["date"] = None
    game, is_new = record_game(actor_of(request), **answers | where)
    line = game_lines([game])[0]
    said = {"white": line.seats[0].player, "black": line.seats[1].player, "result": RESULTS[line.game.result]}
    if is_new:
        messages.success(request, _("Recorded %(white)s – %(black)s: %(result)s.") % said)
    else:
        messages.info(request, _("The book has this already: %(white)s – %(black)s: %(result)s.") % said)
