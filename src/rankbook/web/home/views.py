"""Home, and the search box."""

from datetime import timedelta

from django.db import DatabaseError, InterfaceError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils import timezone
from django.utils.translation import gettext as _

from rankbook.club import safekeeping
from rankbook.club.accounts.links import open_links
from rankbook.club.accounts.models import Link, User
from rankbook.club.accounts.rights import Right
from rankbook.club.awards.models import Certificate
from rankbook.club.awards.pending import pending
from rankbook.club.awards.printing import unprinted
from rankbook.club.awards.serials import tidy_serial
from rankbook.club.book.club import the_club
from rankbook.club.book.events import LOOSE_GAMES, latest_events
from rankbook.club.book.models import ClubKind
from rankbook.club.book.names import search_words
from rankbook.club.book.players import find_player, present_players, search_players
from rankbook.club.book.raising import may_declare
from rankbook.club.book.ratings import summaries
from rankbook.club.book.records import counted_games
from rankbook.club.events.planning import under_way
from rankbook.club.fees import accounts
from rankbook.club.publishing import web_space
from rankbook.web.exchange import views
from rankbook.web.ladders.views import cards, disputes_to_settle
from rankbook.web.settings import is_own_computer, setting
from rankbook.web.shell.access import needs, public, signed_in
from rankbook.web.shell.asking import finds, search_in
from rankbook.web.shell.club import club_of
from rankbook.web.shell.working import worked_out
from rankbook.web.users.views import applicants

_NEW_FOR = timedelta(days=14)
_LEADERS = 5
_LATEST_EVENTS = 5
_MOST_FOUND = 20
_SHORTEST_SERIAL = 4


@needs(Right.READ)
def index(request: HttpRequest) -> HttpResponse:
    backups = safekeeping.arrangement() if _minds_backups(request) else None
    lacks_copy = bool(backups and safekeeping.lacks_copy(backups))
    if club_of(request).kind == ClubKind.ASSOCIATION and Right.ORGANISE in signed_in(request).rights:
        return views.home(request, lacks_copy=lacks_copy)
    running = under_way()
    events = latest_events().exclude(name=LOOSE_GAMES).exclude(id__in=[event.id for event in running])
    player = signed_in(request).player_id
    context = {
        "title": _("Home"),
        "players": present_players().count(),
        "has_games": counted_games().exists(),
        "is_new_and_alone": timezone.now() - signed_in(request).joined < _NEW_FOR and _is_alone(),
        "under_way": running,
        "events": events.filter(lesson=None)[:_LATEST_EVENTS],
        "summaries": summaries(_LEADERS),
        "disputes": disputes_to_settle(request),
        "lacks_copy": lacks_copy,
        "is_site_stuck": Right.ORGANISE in signed_in(request).rights and web_space.is_stuck(),
        "needs_first_copy": backups and not backups.copied_at,
        "applicants": applicants(request),
        "ladders": cards(request) if player else [],
        "may_declare": player and may_declare(find_player(player)),
    }
    return render(request, "home/index.html", context)


@needs(Right.ORGANISE)
def waiting(request: HttpRequest) -> HttpResponse:
    """It may have to judge events, so it follows the page."""
    (ready, flagged), to_print = worked_out(request, pending, _("To do")), unprinted()
    events = latest_events().filter(id__in=ready, finished=True)[:_LATEST_EVENTS]
    others = latest_events().filter(id__in=to_print.keys() - {event.id for event in events})[:_LATEST_EVENTS]
    context = {
        "flag_count": len(flagged),
        "ready": [(event, ready[event.id]) for event in events],
        "to_print": [(event, to_print[event.id]) for event in others],
        "owed": accounts.totals(accounts.fee_sums()),
    }
    return render(request, "home/waiting.html", context)


@needs(Right.READ)
def search(request: HttpRequest) -> HttpResponse:
    context = {"title": _("Look up"), "search": (text := search_in(request)), "most": _MOST_FOUND}
    if search_words(text):
        names = latest_events().exclude(name=LOOSE_GAMES).values_list("id", "name")
        events = [id for id, name in names if finds(text, name)][: _MOST_FOUND + 1]
        context |= {"players": search_players(text)[: _MOST_FOUND + 1], "events": latest_events().filter(id__in=events)}
        if Right.ORGANISE in signed_in(request).rights and len(serial := tidy_serial(text)) >= _SHORTEST_SERIAL:
            found = Certificate.objects.filter(serial__startswith=serial).select_related("player", "event")
            context["certificates"] = found[:_MOST_FOUND]
    return render(request, "home/search.html", context)


def _minds_backups(request: HttpRequest) -> bool:
    return Right.ORGANISE in signed_in(request).rights and is_own_computer() and not setting("DEMO")


def _is_alone() -> bool:
    return User.objects.count() == 1 and not open_links(Link.Purpose.INVITATION).exists()


@public
def health(request: HttpRequest) -> HttpResponse:
    try:
        the_club()
    except (DatabaseError, InterfaceError):
        return HttpResponse("The database does not answer.\n", status=503, content_type="text/plain")
    return HttpResponse("ok\n", content_type="text/plain")


app_name = "home"
urlpatterns = [
    path("", index, name="index"),
    path("waiting/", waiting, name="waiting"),
    path("search/", search, name="search"),
    path("healthz", health, name="health"),
]
