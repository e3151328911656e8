"""What the hall sees of an event, worked out once for each change, and the answers to the pages that poll for it.

An answer carries a mark in `X-Seen`, which the page sends back with its next poll: the book's stamp, a dot, and the
version of what that page shows. Where nothing is new to the page, the answer is 204 with a fresh mark.
"""

import re
import threading
import time
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from hashlib import sha256
from http import HTTPStatus
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar
from uuid import UUID

from django.db import Error, connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import get_language

from rankbook.club.book.lock import Stamps, stamps
from rankbook.club.book.records import games_by_id
from rankbook.club.database import snapshot
from rankbook.club.events.pairings import PairingView, released_pairings
from rankbook.club.events.prospects import Prospects
from rankbook.club.events.results import reports_since
from rankbook.club.events.state import EventState, disputes_in, state_of
from rankbook.club.lessons.teaching import current_pairings
from rankbook.model.games import EventId, in_bulk
from rankbook.model.players import PlayerId
from rankbook.tournament.standings.table import Standings
from rankbook.web.events.pages import Entrant, people

ValueT = TypeVar("ValueT")
SEEN = "X-Seen"
_MOST_EVENTS, _MOST_WATCHES = 16, 20_000
_MOMENT = 0.05
"""Seconds for which polls share one reading of the stamps, which is half of what an unchanged poll costs."""
_POLL = re.compile(rb"GET (/hall/\S{1,200}) HTTP/1\.[01]\r\n(?:.+\n)*?(?i:x-seen): (\w+)\.([\w-]+)\r\n(?:.+\r\n)*\r\n")
_UNCHANGED = "HTTP/1.1 204 No Content\r\nCache-Control: no-store\r\nConnection: close\r\nX-Seen: {}\r\n\r\n"

Basis: TypeAlias = Callable[["HallView"], Hashable]
"""Gives the same for as long as results have not changed a page. It may read only the view's fields."""


@dataclass
class _Kept(Generic[ValueT]):
    turn: threading.Lock = field(default_factory=threading.Lock)
    version: Hashable = field(default_factory=object)
    value: ValueT | None = None


class Fragment(NamedTuple):
    """The part of a page that is refreshed."""

    version: str
    html: Callable[[], str]
    basis: Basis


class _Watch(NamedTuple):
    latest: "_Kept[HallView]"
    stamp_besides_results: UUID
    basis: Basis
    answered: Hashable


_watches: dict[tuple[str, str], _Watch] = {}
"""By the address and the version of the pages that were answered."""


@dataclass(frozen=True)
class HallView:
    """An event at one stamp of the book. Requests share it, so nothing in it may be changed."""

    stamps: Stamps
    state: EventState
    reported: Mapping[int, int]
    """The id of each game's latest report."""
    last_report: int
    settled: tuple[int, int]
    """The last round whose results are all in, and their latest report: a version for what follows from them."""
    last_report_earlier: int
    """Of the rounds before the one in play, on which the ratings that the hall shows rest."""
    _kept: dict[Hashable, _Kept[Any]] = field(default_factory=dict)
    """Handed on to the next view while only results change."""

    def once(self, name: Hashable, make: Callable[[], ValueT], version: Hashable = None) -> ValueT:
        """Kept until anything but a result changes. What results change needs a `version` that says so."""
        kept = self._kept.get(name) or self._kept.setdefault(name, _Kept())
        with kept.turn:
            if kept.version != version:
                with in_bulk():
                    kept.value, kept.version = make(), version
            value: ValueT = kept.value  # type: ignore[assignment]  # it has been made
            return value

    def shared(self, template: str, context: Callable[[], dict[str, Any]], basis: Basis, of: str = "") -> Fragment:
        """What is the same for everybody who reads one language."""

        def draw() -> tuple[str, str]:
            html = render_to_string(template, {"title": self.state.managed.event.name, "state": self.state} | context())
            return digest(html), html

        version, html = self.once((template, of, get_language()), draw, basis(self))
        return Fragment(version, lambda: html, basis)

    @property
    def names(self) -> dict[PlayerId, str]:
        """For the pages that need no sign-in."""
        return self.once("names", lambda: self.state.hall_names)

    @property
    def entrants(self) -> dict[PlayerId, Entrant]:
        """By those names."""
        return self.once("entrants", lambda: people(self.state, self.names))

    def pairings(self, round: int) -> list[PairingView]:
        def with_results() -> list[PairingView]:
            released = self.once(("released", round), lambda: released_pairings(self.state, round))
            games = {game.id: game for game in self.state.tournament.rounds.get(round, ())}
            for index, it in enumerate(released):
                for game in it.games:
                    if games[game.id] is not game:
                        now = [games[each.id] for each in it.games]
                        released[index] = replace(it.as_played(now), table=it.table)
            return list(released)

        return self.once(("pairings", round), with_results, self.last_report)

    @property
    def current(self) -> list[PairingView]:
        """As `current_pairings`."""
        if self.state.is_lesson:
            return self.once("current", lambda: current_pairings(self.state), self.last_report)
        return self.pairings(self.state.released)

    @property
    def seats(self) -> dict[PlayerId, PairingView]:
        """Of those who have one now."""
        return self.once("seats", lambda: {id: it for it in self.current for id in it.players}, self.last_report)

    @property
    def standings(self) -> Standings:
        """After the last settled round."""
        return self.once("standings", lambda: self.state.standings(after=self.settled[0]), self.settled)

    @property
    def prospects(self) -> Prospects:
        return self.once("prospects", lambda: Prospects(self.state))

    def seen_by(self, request: HttpRequest) -> str:
        """The version that a polling page has."""
        return request.headers.get(SEEN, "").partition(".")[2]

    def mark(self, request: HttpRequest, version: str, basis: Basis) -> str:
        """For a page that is sent this version. Its polls can from now on be answered ahead of Django."""
        if len(_watches) >= _MOST_WATCHES:
            _watches.clear()
        watch = _Watch(_latest(self.state.id), self.stamps.stamp_besides_results, basis, basis(self))
        _watches[request.get_full_path()[:300], version] = watch
        return f"{self.stamps.stamp.hex}.{version}"

    def answer(self, request: HttpRequest, fragment: Fragment) -> HttpResponse:
        """To a poll."""
        version, html, basis = fragment
        headers = {SEEN: self.mark(request, version, basis)}
        if self.seen_by(request) == version:
            return HttpResponse(status=HTTPStatus.NO_CONTENT, headers=headers)
        return HttpResponse(html(), headers=headers)

    def page(self, request: HttpRequest, template: str, fragment: Fragment, **context: Any) -> HttpResponse:
        """The whole page, with its fragment as `fresh`, or the answer to its poll."""
        if SEEN in request.headers:
            return self.answer(request, fragment)
        seen = self.mark(request, fragment.version, fragment.basis)
        own = {"title": self.state.managed.event.name, "fresh": fragment.html(), "seen": seen}
        return render(request, template, own | {"state": self.state} | context)


def digest(*parts: object) -> str:
    return sha256(repr(parts).encode()).hexdigest()[:20]


def hall_view(event: EventId) -> HallView:
    """As the book now stands. It costs one query while nothing changes, and a few more after results."""
    kept = _latest(event)
    if (view := kept.value) and view.stamps == stamps():
        return view
    with kept.turn, snapshot(), in_bulk():
        now, view = stamps(), kept.value
        if view is None or view.stamps.stamp_besides_results != now.stamp_besides_results:
            state, reported = state_of(event), dict(reports_since(event, 0))
            last, lasting = max(reported.values(), default=0), _lasting(view, now)
            earlier = _last_report(state, reported, state.released - 1)
            view = HallView(now, state, reported, last, _settled(state, reported), earlier, lasting)
        elif view.stamps != now:
            view = _with_new_results(replace(view, stamps=now))
        kept.value = view
        return view


@lru_cache(maxsize=_MOST_EVENTS)
def _latest(event: EventId) -> _Kept[HallView]:
    return _Kept()


def _lasting(view: HallView | None, now: Stamps) -> dict[Hashable, _Kept[Any]]:
    """What a new round leaves as it was, since that is when everybody is waiting."""
    if view and view.state.released and view.stamps.stamp_besides_rounds == now.stamp_besides_rounds:
        return {name: view._kept[name] for name in ("names", "prospects") if name in view._kept}
    return {}


def _with_new_results(view: HallView) -> HallView:
    state = view.state
    if not (reported := dict(reports_since(state.id, view.last_report))):
        return view
    fresh = games_by_id(reported)
    games = tuple(fresh.get(game.id or 0, game) for game in state.tournament.games)
    state = replace(state, tournament=replace(state.tournament, games=games), disputes=disputes_in([state.id]))
    last, reported = max(reported.values()), {**view.reported, **reported}
    corrected = (reported[id] for id, game in fresh.items() if (game.round or 0) < state.released)
    settled, earlier = _settled(state, reported), max(corrected, default=view.last_report_earlier)
    return replace(view, state=state, reported=reported, last_report=last, settled=settled, last_report_earlier=earlier)


def _settled(state: EventState, reported: Mapping[int, int]) -> tuple[int, int]:
    return state.settled_through, _last_report(state, reported, state.settled_through)


def _last_report(state: EventState, reported: Mapping[int, int], through: int) -> int:
    games = (game for number, games in state.tournament.rounds.items() if number <= through for game in games)
    return max((reported.get(game.id or 0, 0) for game in games), default=0)


@lru_cache(maxsize=1)
def _stamps_during(moment: float) -> Stamps:
    return stamps()


def answer_unchanged(request: bytes) -> bytes | None:
    """The whole answer to a poll for which nothing is new, or None to leave the request to Django.

    The thread that reads the sockets calls it, so it waits for no lock and makes one query at most. It answers only
    pages that this process has answered: after a restart the wall's QR code may be another, with the book as it was.
    """
    if not (poll := _POLL.fullmatch(request)):
        return None
    path, stamp, version = (part.decode("latin-1") for part in poll.groups())
    if not (watch := _watches.get((path, version))):
        return None
    try:
        now = _stamps_during(time.monotonic() // _MOMENT)
    except Error:  # Django will meet it too, and say what is wrong
        connection.close()
        return None
    if watch.stamp_besides_results != now.stamp_besides_results:
        return None
    if stamp != now.stamp.hex:
        view = watch.latest.value
        if not (view and view.stamps == now and watch.basis(view) == watch.answered):
            return None
    return _UNCHANGED.format(f"{now.stamp.hex}.{version}").encode()
