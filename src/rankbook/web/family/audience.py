"""Whose families get a letter or a slip."""

from datetime import date
from typing import Any

from django.db.models import Q
from django.http import HttpRequest
from django.utils.translation import gettext as _

from rankbook.club.book.households import with_status
from rankbook.club.book.models import EntryRow, EventRow, Status
from rankbook.club.book.players import present_players
from rankbook.club.book.records import counted_games
from rankbook.club.lessons.classes import TaughtClass, classes
from rankbook.club.publishing.families import families
from rankbook.model.games import EventId
from rankbook.model.players import PlayerId
from rankbook.web.shell.club import club_of
from rankbook.web.shell.tags import day

_MOST_EVENTS = 30


class Audience:
    """What `?to=` asks for: `members`, `class:NAME`, `event:ID`, `family:` and a child's id, or else nobody."""

    def __init__(self, request: HttpRequest, default: str = "") -> None:
        self._today = club_of(request).today()
        self.key, self.name = request.GET.get("to", default).replace("\0", "")[:200], ""
        self.event: EventId | None = None
        self.players: list[PlayerId] = []
        kind, _colon, which = self.key.partition(":")
        id = int(which) if which.isdecimal() and len(which) < 10 else 0
        if self.key == "members":
            self.name, self.players = _("All members"), _members(self._today)
        elif kind == "class" and which:
            self.name, self.players = which, [child.id for child in TaughtClass(which).pupils(self._today)]
        elif kind == "event" and (event := EventRow.objects.filter(id=id).first()):
            self.name, self.event, self.players = _labelled(event), id, _players_at(id)
        elif kind == "family" and (found := families([id])):
            children = found[0].children
            self.name, self.players = ", ".join(map(str, children)), [child.id for child in children]
        else:
            self.key = ""

    def choices(self) -> list[tuple[str, Any]]:
        """With the latest events, and whatever has been asked for."""
        latest = EventRow.objects.filter(first_day__isnull=False, lesson=None).order_by("-first_day", "-id")
        groups = {
            _("Classes"): {f"class:{it.name}": it.name for it in classes(self._today) if it.name and not it.school},
            _("Events"): {f"event:{it.id}": _labelled(it) for it in latest[:_MOST_EVENTS]},
        }
        single = {"": _("Choose…"), "members": _("All members")}
        if not any(self.key in group for group in (single, *groups.values())):
            single[self.key] = self.name
        return [*single.items(), *((label, list(group.items())) for label, group in groups.items() if group)]


def _members(today: date) -> list[PlayerId]:
    return list(with_status(present_players(), today).filter(status=Status.MEMBER).values_list("id", flat=True))


def _labelled(event: EventRow) -> str:
    return f"{event.name} · {day(event.first_day)}" if event.first_day else event.name


def _players_at(event: EventId) -> list[PlayerId]:
    games = counted_games().filter(event=event)
    entered = Q(id__in=EntryRow.objects.filter(event=event).values("player"))
    came = present_players().filter(entered | Q(id__in=games.values("white")) | Q(id__in=games.values("black")))
    return list(came.values_list("id", flat=True))
